// The debrief: a few lessons first, and then the evidence for them.

import { card, chapter, folded, note, prose, verdict } from "../../../chair/parts.js";
import { h } from "../../../common/dom.js";

/** @import {ChairView, Debrief, Instructions, LostVote, ScoredWords, Rung, Step, Trace} from "wire/statement" */
/** @import {Found} from "../../../chair/page.js" */

export function debriefOf(/** @type {Found<ChairView, Debrief>} */ { debrief, practice_judge }) {
  const lessons = debrief.lessons.map(({ title, text, good }) =>
    h(`article.lesson.${good ? "good" : ""}`, null, h("h2", null, title), prose(text)),
  );
  return [
    practice_judge &&
      note(
        "A practice-grade program read your drafts. Where it took your words amiss, trust your own reading.",
      ),
    h("div.cards", null, lessons),
    chapter("The words that lost a vote", null, debrief.lost.map(lostVote)),
    chapter(
      "What you gave away unasked",
      "No letter in that round had asked for less on these points.",
      debrief.conceded.map(concession),
    ),
    chapter(
      "What you could have had",
      "Any one of these would still have had every vote.",
      debrief.unclaimed.map(unclaimed),
    ),
    chapter(
      "Your drafts against the zone of agreement",
      "Each ladder runs from the strongest wording down to none, and the numbers are your drafts. Green rungs are open to a text that all accept, if it meets the members' other conditions.",
      debrief.traces.map(ladder),
    ),
    chapter(
      "Each member's real instructions",
      "With what lay behind the things that it told you.",
      debrief.members.map(instructions),
    ),
  ];
}

/** @param {string} caption @param {ScoredWords} reading */
function quoted(caption, { wording, words }) {
  return [
    h("p.ph-note.caption", null, h("strong", null, caption), ` ${wording}`),
    words && h("blockquote.ph-plain", null, words),
  ];
}

function lostVote(/** @type {LostVote} */ { who, needs, warned, found, remedy }) {
  const remedies = remedy.map((reading, n) =>
    quoted(
      n ? `And, on ${reading.label.toLowerCase()}:` : "What would have met this need alone:",
      reading,
    ),
  );
  return card(
    "card",
    new Intl.ListFormat("en-GB").format(who),
    null,
    h("p.ph-plain", null, `Needed ${needs}.`),
    warned.map((reading) => quoted(`${reading.label}.`, reading)),
    found.map((reading) => quoted(`${reading.label}, in your text:`, reading)),
    h("div.remedy", null, remedies),
  );
}

function concession(/** @type {Step} */ { higher, lower, draft, free }) {
  const cost = free
    ? "Keeping it would have cost you no vote."
    : "As it happens, a member would have refused it in the vote.";
  return card(
    "card",
    higher.label,
    null,
    quoted(`Draft ${Number(draft) - 1}:`, higher),
    quoted(`Draft ${draft}:`, lower),
    h("p.ph-plain.caption", null, cost),
  );
}

function unclaimed(/** @type {Step} */ { higher, lower }) {
  const within = h("div.remedy", null, quoted("Within reach:", higher));
  return card("card", higher.label, null, quoted("Your text:", lower), within);
}

function ladder(/** @type {Trace} */ { label, rungs, words }) {
  const pin = (/** @type {number} */ n) =>
    h(
      `span.pin.${n === words.length ? "final" : ""}`,
      { role: "img", "aria-label": `Draft ${n}` },
      String(n),
    );
  const rung = (/** @type {Rung} */ { wording, in_zone, against, drafts }) => {
    const closed = against.length ? `Refused by ${against.join(", ")}` : "Not open";
    return h(
      `li.${in_zone ? "zone" : ""}`,
      null,
      h("span", null, wording, h("small", null, in_zone ? "✓ Open to all" : `✕ ${closed}`)),
      h("span.pins", null, drafts.map(pin)),
    );
  };
  const said = words.map(
    (text, n) =>
      text && [
        h("p.ph-note.caption", null, `Draft ${n + 1}`),
        h("blockquote.ph-plain", null, text),
      ],
  );
  return card(
    "card",
    label,
    null,
    !rungs.some((one) => one.in_zone) &&
      h("p.notice", null, "The deadlock was here: somebody refuses every rung."),
    h("ul.ladder", null, rungs.map(rung).reverse()),
    words.some(Boolean) && folded("Your words", said),
  );
}

function instructions(/** @type {Instructions} */ { member, motive, accepted, needs, remarks }) {
  const listed = needs.map(({ words, met }) =>
    h("li", null, verdict(met, met ? "✓ Met: " : "✕ Missed: "), words),
  );
  return card(
    "card",
    member,
    verdict(accepted, accepted ? "Accepted" : "Rejected"),
    note(motive),
    h("ul.needs", null, listed),
    remarks.map((remark) => quoted(`${remark.label}:`, remark)),
  );
}
