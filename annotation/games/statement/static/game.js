import { openSeat } from "../../../chair/page.js";
import { note, tabs } from "../../../chair/parts.js";
import { h } from "../../../common/dom.js";
import { debriefOf } from "./debrief.js";
import { Asker, Editor } from "./editor.js";
import { post, readingPane, submissionAsSent, theVote } from "./papers.js";

/** @import {ChairView, Debrief} from "wire/statement" */
/** @import {Game} from "../../../chair/page.js" */

/** @type {Game<ChairView, Debrief>} */
const GAME = {
  seat: "In the chair",
  begin: "Take the chair",
  end: "the vote",
  typed: "draft",
  introduction:
    "You are about to chair a negotiation on a joint statement. You will read a mandate, write a draft, and revise it in the light of the members' letters. Then they vote.",
  practiceJudge:
    "The members are simulated. A simple program reads your drafts for them, and it can misread unusual wording. It does best with plain, conventional English.",
  wayOut:
    "If you think that no text can succeed, send your final draft with the forecast “Impossible”.",
  waiting: "The members are reading your draft",

  progress({ view, to_move }) {
    const names = Array.from({ length: view.drafts }, (_, n) => `Draft ${n + 1}`);
    if (view.may_ask) names.splice(-1, 0, "Question");
    const done = view.submissions.length + (view.question ? 1 : 0);
    const consulting = view.consultations.some((one) => !one.text);
    const at = done - (to_move || view.result || consulting ? 0 : 1);
    const steps = [...names, "Vote"].map((name, n) =>
      h("li", n === at ? { "aria-current": "step" } : null, name),
    );
    return h("ol.steps", { "aria-label": "Progress" }, steps);
  },

  reading: readingPane,

  composer: (page, turn) => (turn.view.asking ? new Asker(page, turn) : new Editor(page, turn)),

  result: ({ view, practice_judge }) => [
    view.result && theVote(view.result),
    practice_judge &&
      note("A simple program read your draft for the members, and it can make mistakes."),
  ],

  record(view) {
    const drafts = view.submissions.map((sent, n) => ({
      name: `Draft ${n + 1}`,
      panel: submissionAsSent(sent),
    }));
    return tabs([...drafts, ...post(view)], drafts.length - 1);
  },

  debrief: debriefOf,
};

openSeat(GAME);
