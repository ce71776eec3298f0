// The debrief: a few lessons first, and then the evidence for them.

function debriefOf(found) {
  const { debrief } = found;
  return [
    found.practice_judge && h("p.ph-note", null, "A practice-grade program read your drafts. Where it took your words amiss, trust your own reading."),
    h("div.cards", null, debrief.lessons.map(({ title, text, good }) =>
      h(`article.lesson${good ? ".good" : ""}`, null, h("h2", null, title), h("p.ph-plain", null, text)))),
    chapter("The words that lost a vote", null, debrief.lost.map(lostVote)),
    chapter("What you gave away unasked", "No letter in that round had asked for less on these points.", debrief.conceded.map(concession)),
    chapter("What you could have had", "Any one of these would still have had every vote.", debrief.unclaimed.map(unclaimed)),
    chapter("Your drafts against the zone of agreement",
      "Each ladder runs from the strongest wording down to none, and the numbers are your drafts. Green rungs are open to a text that all accept, if it meets the members' other conditions.",
      debrief.traces.map(ladder)),
    chapter("Each member's real instructions", "With what lay behind each paragraph of its last letter.", debrief.members.map(instructions)),
  ];
}

function quoted(caption, { wording, words }) {
  return [h("p.ph-note.caption", null, h("strong", null, caption), ` ${wording}`), words && h("blockquote.ph-plain", null, words)];
}

function lostVote({ who, needs, found, remedy }) {
  return h("article.card", null,
    h("h3", null, new Intl.ListFormat("en-GB").format(who)),
    h("p.ph-plain", null, `Needed ${needs}.`),
    found.map((reading) => quoted(`${reading.label}, in your text:`, reading)),
    h("div.remedy", null, remedy.map((reading, n) => quoted(n ? `And, on ${reading.label.toLowerCase()}:` : "What would have met it:", reading))));
}

function concession({ higher, lower, draft, free }) {
  return h("article.card", null,
    h("h3", null, higher.label),
    quoted(`Draft ${draft - 1}:`, higher),
    quoted(`Draft ${draft}:`, lower),
    h("p.ph-plain.caption", null, free ? "Keeping it would have cost you no vote." : "As it happens, a member would have refused it in the vote."));
}

function unclaimed({ higher, lower }) {
  return h("article.card", null, h("h3", null, higher.label), quoted("Your text:", lower), h("div.remedy", null, quoted("Within reach:", higher)));
}

function ladder({ label, rungs, words }) {
  const rung = ({ wording, in_zone, against, drafts }) =>
    h(`li${in_zone ? ".zone" : ""}`, null,
      h("span", null, wording, h("small", null, in_zone ? "✓ Open to all" : `✕ ${against.length ? `Refused by ${against.join(", ")}` : "Not open"}`)),
      h("span.pins", null, drafts.map((n) => h(`span.pin${n === words.length ? ".final" : ""}`, { role: "img", "aria-label": `Draft ${n}` }, String(n)))));
  const said = words.map((text, n) => text && [h("p.ph-note.caption", null, `Draft ${n + 1}`), h("blockquote.ph-plain", null, text)]);
  return h("article.card", null,
    h("h3", null, label),
    !rungs.some((one) => one.in_zone) && h("p.notice", null, "The deadlock was here: somebody refuses every rung."),
    h("ul.ladder", null, rungs.map(rung).reverse()),
    words.some(Boolean) && h("details", null, h("summary", null, "Your words"), said));
}

function instructions({ member, motive, accepted, needs, remarks }) {
  return h("article.card", null,
    h("header", null, h("h3", null, member), h(`span.stance.${accepted ? "accepts" : "rejects"}`, null, accepted ? "Accepted" : "Rejected")),
    h("p.ph-note", null, motive),
    h("ul.needs", null, needs.map(({ words, met }) =>
      h("li", null, h(`span.stance.${met ? "accepts" : "rejects"}`, null, met ? "✓ Met: " : "✕ Missed: "), words))),
    remarks.map((remark) => quoted(`${remark.label}:`, remark)));
}
