// Releases up to study format 4 left unsent answers and notes in shelves of their own.

import { Shelf } from "../common/shelf.js";
import { t } from "../common/words.js";

/** @import {Journal} from "../common/journal.js" */

/** @typedef {{comment: string, quote: number[] | null, uncovered: boolean}} Extras */
/** @typedef {Extras & {value: number | null}} Answer */
/** @typedef {{task: string, question: string, answer: Answer | null, submission: string, wording: number, seconds: number}} Given */

/** They named no revision, so they can replace nothing. */
const UNKNOWN = "unknown";

function fieldsOf(/** @type {Extras} */ { comment, quote, uncovered }) {
  return { comment, quote: quote?.join("-") ?? "", uncovered: uncovered ? "yes" : "" };
}

export function upgrade(/** @type {Journal} */ journal) {
  /** @type {Map<string, {id: string, fields: Record<string, string>}>} */
  const latest = new Map();
  /** @type {(slot: string, edits: Record<string, string>, given?: Given) => void} */
  const add = (slot, edits, given) => {
    const { id: base = UNKNOWN, fields: before = {} } = latest.get(slot) ?? {};
    const fields = { ...before, ...edits };
    const level = fields.answer?.replace("cant_tell", `“${t("Can’t tell")}”`);
    const about = level
      ? t("Your answer on {question}: {level}", { question: slot.split("/")[1], level })
      : t("Your note");
    const extra = given && { wording: given.wording };
    const change = { id: given?.submission, slot, base, fields, before, seconds: given?.seconds };
    latest.set(slot, journal.add(change, { about, prose: ["comment"], extra }).change);
  };

  /** @type {Shelf<{path: string, body: Given}>} */
  const outbox = new Shelf("outbox");
  for (const [key, { path, body }] of outbox.entries()) {
    const { answer } = body;
    const edits = answer && { answer: String(answer.value ?? "cant_tell"), ...fieldsOf(answer) };
    // An item that was skipped is only asked again.
    if (path === "rater/answer")
      add(`${body.task}/${body.question}`, edits ?? { answer: "" }, body);
    outbox.remove(key);
  }
  /** @type {Shelf<Extras>} */
  const notes = new Shelf("notes");
  for (const [slot, extras] of notes.entries()) {
    const edits = fieldsOf(extras);
    if (Object.values(edits).some(Boolean)) add(slot, edits);
    notes.remove(slot);
  }
}
