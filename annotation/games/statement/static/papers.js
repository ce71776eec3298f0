// What the chair reads: the mandate, the letters, earlier drafts and the vote.

import { card, folded, note, outcome, prose, tabs, verdict } from "../../../chair/parts.js";
import { fill, h } from "../../../common/dom.js";
import { call, failureIn } from "../../../common/server.js";

/** @import {ChairView, CommentsView, ConsultationView, ResultView, Submission} from "wire/statement" */

const MAY_ASK =
  "Before the final draft you may put one question to one member, who will say where it stands.";

function letters(/** @type {CommentsView} */ { update, letters }) {
  const lead = `${letters.length} letters have arrived. Please read them all, whatever position each takes.`;
  return [
    h("p.ph-note.post", null, lead),
    update && card("letter.update", "Urgent, from the Secretariat", null, prose(update)),
    letters.map(({ member, status, stance, text }) =>
      card("letter", member, h(`span.stance.${status}`, null, stance), prose(text)),
    ),
  ];
}

function consultation(/** @type {ConsultationView} */ { member, draft, text }) {
  const panel = [
    card("letter", `${member} answers in private`, null, prose(text)),
    folded(`The text that you showed ${member}`, h("div.ph-paper", null, draft)),
  ];
  return { name: `In private: ${member}`, panel };
}

/** A tab for each round of letters, each consultation and any answer, in the order they came. */
export function post(/** @type {ChairView} */ { comments, consultations, question, answer }) {
  const before = (/** @type {number} */ draft) =>
    consultations.filter((one) => one.before === draft).map(consultation);
  const rounds = comments.flatMap((round, n) => [
    { name: `Letters on draft ${n + 1}`, panel: letters(round) },
    ...before(n + 2),
  ]);
  rounds.unshift(...before(1));
  if (!(question && answer)) return rounds;
  const panel = [
    h("p.ph-note.post", null, `You asked: ${question.question}`),
    card("letter", `${answer.member} answers`, null, prose(answer.text)),
  ];
  return [...rounds, { name: "The answer", panel }];
}

export function readingPane(/** @type {ChairView} */ view) {
  const mandate = card(
    "letter",
    "Your mandate",
    null,
    prose(view.mandate),
    view.may_ask && prose(MAY_ASK),
    view.procedure && prose(view.procedure),
  );
  const entries = [{ name: "Mandate", panel: mandate }, ...post(view)];
  return h("aside.reading", { "aria-label": "Your papers" }, tabs(entries, entries.length - 1));
}

export function submissionAsSent(/** @type {Submission} */ sent) {
  const chance = sent.probability === null ? "" : ` (${Math.round(sent.probability * 100)}%)`;
  const notes = {
    "Changes made": sent.changes,
    "Outstanding issues": sent.issues,
    Forecast: `${sent.forecast}${chance}. ${sent.reasons}`,
  };
  return [
    h("div.ph-paper", null, sent.draft),
    Object.entries(notes).map(([name, text]) => note(h("strong", null, `${name}: `), text)),
  ];
}

function tracked(/** @type {string[]} */ [kind, text]) {
  if (kind === "kept") return text;
  const words = text.trimStart();
  return [
    text.slice(0, text.length - words.length),
    h(kind === "added" ? "ins" : "del", null, words),
  ];
}

/** @param {HTMLElement} place @param {string} before @param {string} after */
export async function showChanges(place, before, after) {
  fill(place, note("Comparing…"));
  try {
    /** @type {{changes: string[][]}} */
    const { changes } = await call("seat/compare", { before, after });
    const lead = changes.every(([kind]) => kind === "kept")
      ? "Nothing is changed yet."
      : "New words are underlined, and removed words are struck out.";
    fill(place, note(lead), h("div.ph-paper", null, changes.map(tracked)));
  } catch (caught) {
    const words = `The changes cannot be shown. ${failureIn(caught).message}`;
    fill(place, h("p.ph-problem", null, words));
  }
}

export function theVote(/** @type {ResultView} */ result) {
  const { consensus, passed, ballots, chair_needs, epilogue } = result;
  const accepted = ballots.filter((ballot) => ballot.accepts).length;
  const needed = (/** @type {string[]} */ needs) => needs.map((need) => note(`Needed ${need}.`));
  return h(
    "section",
    { "aria-label": "The vote" },
    outcome(
      passed,
      consensus ? "The statement is adopted by consensus" : "There is no consensus",
      `${accepted} of ${ballots.length} members accept.`,
      epilogue
        ? [h("strong", null, "Behind the scenes: "), epilogue]
        : "What each member needed, and why, is shown once your last case has ended.",
      result.score !== null &&
        h("strong", null, `Your score is ${result.score.toFixed(2)}, out of 1.`),
      passed && !consensus && h("strong", null, "You saw this, and said so. That is a pass."),
      consensus &&
        !passed &&
        h("strong", null, "But your final forecast was “Impossible”, so this is not a pass."),
    ),
    ballots.map(({ member, accepts, needs }) =>
      card("ballot", member, verdict(accepts, accepts ? "Accepts" : "Rejects"), needed(needs)),
    ),
    chair_needs.length > 0 && card("ballot", "Your own mandate", null, needed(chair_needs)),
  );
}
