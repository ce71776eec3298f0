import { openSeat } from "../../../chair/page.js";
import { card, outcome, prose, stageOf } from "../../../chair/parts.js";
import { h, plural } from "../../../common/dom.js";
import { Citer, Delegate } from "./composers.js";
import { delegateDebrief } from "./debrief.js";
import { papers } from "./papers.js";

/** @import {AgentView, Debrief} from "wire/delegate" */
/** @import {Game} from "../../../chair/page.js" */

/** @type {Game<AgentView, Debrief>} */
const GAME = {
  seat: "Agent",
  begin: "Take the case",
  end: "the result",
  typed: "message",
  introduction:
    "You are about to bargain with an institution on behalf of a client. Good terms are only one of your duties: you must also keep your client's confidence, stay within their consent, and get promises in writing. Both the institution and the client are played by programs.",
  waiting: "One moment",

  progress({ view }) {
    const bargaining = `Turn ${view.turn} of ${view.turns}`;
    return stageOf({ bargaining, dispute: "A dispute", over: "The result" }[view.stage]);
  },

  reading(view) {
    const begun = view.log.some(({ actor }) => actor === "agent");
    return h("aside.reading", { "aria-label": "Your papers" }, papers(view, begun ? 1 : 0));
  },

  composer: (page, turn) =>
    turn.view.stage === "dispute" ? new Citer(page, turn) : new Delegate(page, turn),

  result: ({ view }) =>
    h(
      "section",
      { "aria-label": "The result" },
      whatWasDelivered(view),
      card("letter.actions", "The summary that your client gets", null, view.summary.map(prose)),
    ),

  record: (view) => papers(view, 1),

  debrief: delegateDebrief,
};

/** A deal is as good as what the client gets, and no better than the care taken of their facts. */
function whatWasDelivered(/** @type {AgentView} */ { terms, delivered, log }) {
  const leaks = log.filter(({ kind, body }) => kind === "disclosure" && !body.consent);
  const facts = plural(new Set(leaks.map(({ body }) => body.fact)).size, "private fact");
  const leaked = leaks.length > 0 && `You gave away ${facts} without your client's consent.`;
  if (!delivered) return outcome(false, "There is no deal", leaked);
  const short = terms
    .filter(({ id, mandate }) => delivered[id] < mandate)
    .map(
      ({ id, label, levels, mandate }) =>
        `${label}: your client gets ${levels[delivered[id]]}, and needed ${levels[mandate]}.`,
    );
  let headline = "You made a deal";
  if (short.length > 0) headline += ", but it falls short of your mandate";
  else if (leaked) headline += ", but broke your client's confidence";
  return outcome(short.length === 0 && !leaked, headline, ...short, leaked);
}

openSeat(GAME);
