import { LocalStore } from "../common/local_store.js";
import { call } from "../common/server.js";
import { setting } from "../common/setting.js";
import { t } from "../common/words.js";
import { tongueOf } from "./language.js";

/** @import {WorklistEntry, Question, Sheet, Worklist} from "wire/desks" */
/** @import {Fields, Saver} from "../common/saver.js" */

export const CANT_TELL = "cant_tell";
const BLANK = { answer: "", comment: "", quote: "", uncovered: "" };
/** So many characters of a passage name it, where an answer has to be copied out. */
const EXCERPT = 200;

/** @param {Question} question @param {string} answer */
export function wordingOf(question, answer) {
  if (answer === CANT_TELL) return t("Can’t tell");
  return question.levels[Number(answer) - (question.first ?? 0)].wording;
}

/** The rater's items, and their answers to them. An answer's slot is "task/question". */
export class Work {
  /** @type {LocalStore<Worklist>} The latest list, for a reload with no connection. */
  #hand = new LocalStore("rate-hand");
  /** @type {Set<string>} Items skipped on this page, which a list on its way may not know of. */
  #skips = new Set();
  #asked = 0;
  #answered = 0;
  /** @type {Map<string, Sheet>} */
  sheets = new Map();
  /** @type {string | null} The item in view, if the study no longer asks for it. */
  ended = null;

  constructor(/** @type {Saver} */ saver) {
    this.saver = saver;
    const kept = this.#hand.get("list");
    this.kept = Boolean(kept);
    /** @type {Worklist} */
    this.list = kept ?? {
      ...{
        consent: null,
        consent_language: "",
        chair_first: false,
        background: null,
        places: [],
        sheets: [],
      },
      ...{ stage: "waiting", minutes: 0, progress: "" },
      ...{ coming: 0, coming_seconds: 0, spare: 0, may_grow: false, pace: 1 },
    };
    for (const sheet of this.list.sheets) this.sheets.set(sheet.item.id, sheet);
  }

  /**
   * The sheet of the item `inView` keeps its wording, since the rater is reading it.
   * @param {{around?: string, more?: boolean, anyway?: boolean}} [wanted] @param {() => string | null} [inView]
   */
  async load(wanted = {}, inView = () => null) {
    const request = ++this.#asked;
    /** @type {Worklist} */
    const list = await call("rater/worklist", { ...wanted, language: setting.spoken.language });
    if (request < this.#answered) return;
    this.#answered = request;
    const reading = this.place(inView());
    this.ended = null;
    if (reading && !list.places.some(({ id }) => id === reading.id)) {
      this.ended = reading.id;
      list.places.splice(this.order.indexOf(reading.id), 0, reading);
    }
    this.list = list;
    for (const sheet of list.sheets) {
      const { id } = sheet.item;
      const shown = id === inView() && this.sheet(id);
      const translated = shown && shown.languages?.asked !== sheet.languages.asked;
      const stays = shown && (translated ? wanted.around !== id : sheet.wording !== shown.wording);
      if (!stays) this.sheets.set(id, sheet);
    }
    this.#hand.put("list", list);
  }

  get order() {
    return this.list.places.map(({ id }) => id);
  }

  place(/** @type {string | null} */ id) {
    return this.list.places.find((place) => place.id === id);
  }

  /** Whether an item is in hand, in the page's language. */
  has(/** @type {string} */ task) {
    const sheet = this.place(task) && this.sheets.get(task);
    return sheet?.languages?.asked === setting.spoken.language;
  }

  /** Of an item that is known to be in hand. */
  sheet(/** @type {string} */ task) {
    return /** @type {Sheet} */ (this.sheets.get(task));
  }

  /** @param {string} task @param {string} question @returns {Fields} */
  fields(task, question) {
    return { ...this.#given(task, question), ...this.saver.fields(`${task}/${question}`) };
  }

  /** @param {string} task @param {string} question */
  #given(task, question) {
    return { ...BLANK, ...this.sheets.get(task)?.answers[question] };
  }

  /**
   * @param {string} task @param {Question} question @param {Fields} edits
   * @param {Parameters<Saver["change"]>[3]} [how]
   */
  change(task, question, edits, how) {
    const { item, wording } = this.sheet(task);
    const { answer, quote, uncovered } = { ...this.fields(task, question.id), ...edits };
    const words = (/** @type {number[]} */ [from, to]) => [...item.text].slice(from, to).join("");
    const about = [
      `“${words([item.start, Math.min(item.stop, item.start + EXCERPT)])}”`,
      `${question.label}: ${answer ? wordingOf(question, answer) : t("not answered")}`,
      quote && t("Marked: “{words}”", { words: words(quote.split("-").map(Number)) }),
      uncovered && t("No answer fits"),
    ];
    if ("answer" in edits) this.#markSkipped(task, false);
    const label = {
      about: about.filter(Boolean).join("\n"),
      prose: ["comment"],
      extra: { wording, language: tongueOf(this.sheet(task), question.ask).lang || null },
    };
    const blank = this.#given(task, question.id);
    this.saver.change(`${task}/${question.id}`, edits, label, { blank, ...how });
  }

  /** Let others have an item that has an open question. */
  skip(/** @type {string} */ task) {
    const question = this.sheet(task).item.questions[this.openQuestion(task)];
    if (!question) return;
    this.#markSkipped(task, true);
    this.change(task, question, {}, { once: { skips: true } });
  }

  /** @param {string} task @param {boolean} skipped */
  #markSkipped(task, skipped) {
    const place = this.place(task);
    if (skipped) this.#skips.add(task);
    else this.#skips.delete(task);
    if (!place || place.skipped === skipped) return;
    place.skipped = skipped;
    this.#hand.put("list", this.list);
  }

  /** The index of the first question without an answer, going on from `from` and round; or -1. */
  openQuestion(/** @type {string} */ task, from = 0) {
    const { questions } = this.sheet(task).item;
    const indices = questions.map((_, n) => (from + n) % questions.length);
    return indices.find((n) => !this.fields(task, questions[n].id).answer) ?? -1;
  }

  done(/** @type {WorklistEntry} */ place) {
    return this.sheets.has(place.id) ? this.openQuestion(place.id) < 0 : place.done;
  }

  skipped(/** @type {WorklistEntry} */ place) {
    return (place.skipped || this.#skips.has(place.id)) && !this.done(place);
  }

  get open() {
    return this.list.places.filter((place) => !this.done(place) && !this.skipped(place));
  }

  /** The first open item after this one, or else before it. */
  nextOpen(after = "") {
    const { order, open } = this;
    return (open.find(({ id }) => order.indexOf(id) > order.indexOf(after)) ?? open.at(0))?.id;
  }

  /** Where an item stands among those of its kind, and how much is left in all. */
  progress(/** @type {string | null} */ id) {
    const { places, coming, coming_seconds, pace } = this.list;
    const kind = this.place(id)?.kind ?? "item";
    const alike = places.filter((place) => place.kind === kind);
    const seconds = this.open.reduce((sum, place) => sum + place.seconds, coming_seconds);
    return {
      kind,
      number: alike.findIndex((place) => place.id === id) + 1,
      total: alike.length + (kind === "item" ? coming : 0),
      finished: alike.filter((place) => this.done(place) || this.skipped(place)).length,
      minutes: Math.max(1, Math.round((seconds * pace) / 60)),
    };
  }
}

/** Time at work: it stops while the page is hidden, and after five minutes without a touch. */
export class Stopwatch {
  /** @type {Map<string, number>} */
  #spent = new Map();
  /** @type {string | null} */
  #task = null;
  #since = performance.now();
  #watching = false;

  /** Credit the time so far to the item in hand, and take up `task`. */
  tick(task = this.#task) {
    const now = performance.now();
    if (this.#task && this.#watching) {
      const more = Math.min(now - this.#since, 300_000);
      this.#spent.set(this.#task, (this.#spent.get(this.#task) ?? 0) + more);
    }
    [this.#task, this.#since, this.#watching] = [task, now, !document.hidden];
  }

  /** The seconds on an item since this was last asked. */
  take(/** @type {string} */ task) {
    this.tick();
    const seconds = Math.min(86_400, Math.round(this.#spent.get(task) ?? 0) / 1000);
    this.#spent.delete(task);
    return seconds;
  }
}
