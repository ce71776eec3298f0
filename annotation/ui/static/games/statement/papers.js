// What the chair reads: the mandate, the letters, earlier drafts and the vote.

const STANCES = { comments: "Has comments", accepts: "Accepts so far", reserves: "Reserves its position" };

function mandate(view) {
  return h("article.letter", null, h("h3", null, "Your mandate"), prose(view.mandate),
    view.may_ask && prose("Before the final draft you may put one question to one member, who will say where it stands."));
}

function letters({ update, letters }) {
  return [
    h("p.ph-note.post", null, `${letters.length} letters have arrived. Please read them all, whatever position each takes.`),
    update && h("article.letter.update", null, h("h3", null, "Urgent, from the Secretariat"), prose(update)),
    letters.map(({ member, status, text }) =>
      h("article.letter", null,
        h("header", null, h("h3", null, member), h(`span.stance.${status}`, null, STANCES[status])),
        prose(text))),
  ];
}

function theAnswer({ question, answer }) {
  return [
    h("p.ph-note.post", null, `You asked: ${question.question}`),
    h("article.letter", null, h("h3", null, `${answer.member} answers`), prose(answer.text)),
  ];
}

function readingPane(view) {
  const entries = [
    { name: "Mandate", panel: mandate(view) },
    ...view.comments.map((comments, n) => ({ name: `Letters on draft ${n + 1}`, panel: letters(comments) })),
    ...(view.answer ? [{ name: "The answer", panel: theAnswer(view) }] : []),
  ];
  return h("aside.reading", { "aria-label": "Your papers" }, tabs(entries, entries.length - 1));
}

function submissionAsSent({ draft, changes, issues, forecast, probability, reasons }) {
  const chance = probability === null ? "" : ` (${Math.round(probability * 100)}%)`;
  const notes = { "Changes made": changes, "Outstanding issues": issues, Forecast: `${forecast}${chance}. ${reasons}` };
  return [
    h("div.ph-paper", null, draft),
    Object.entries(notes).map(([name, text]) => h("p.ph-note", null, h("strong", null, `${name}: `), text)),
  ];
}

function tracked([kind, text]) {
  if (kind === "kept") return text;
  const words = text.trimStart();
  return [text.slice(0, text.length - words.length), h(kind === "added" ? "ins" : "del", null, words)];
}

async function showChanges(place, who, before, after) {
  place.replaceChildren(h("p.ph-note", null, "Comparing…"));
  try {
    const { changes } = await call(who, "seat/compare", { before, after });
    const unchanged = changes.every(([kind]) => kind === "kept");
    place.replaceChildren(
      h("p.ph-note", null, unchanged ? "Nothing is changed yet." : "New words are underlined, and removed words are struck out."),
      h("div.ph-paper", null, changes.map(tracked)));
  } catch (failure) {
    place.replaceChildren(h("p.ph-problem", null, `The changes cannot be shown. ${failure.message}`));
  }
}

function theVote({ consensus, passed, ballots, chair_needs, epilogue }) {
  const accepted = ballots.filter((ballot) => ballot.accepts).length;
  const needed = (needs) => needs.map((need) => h("p.ph-note", null, `Needed ${need}.`));
  const headline = consensus ? "The statement is adopted by consensus" : "There is no consensus";
  return h("section", { "aria-label": "The vote" },
    h(`div.outcome.${passed ? "passed" : "failed"}`, null,
      h("h2", null, headline),
      h("p.ph-plain", null, `${accepted} of ${ballots.length} members accept.`),
      h("p.ph-plain", null, h("strong", null, "Behind the scenes: "), epilogue),
      passed && !consensus && h("p.ph-plain", null, h("strong", null, "You did say so."))),
    ballots.map(({ member, accepts, needs }) =>
      h("article.ballot", null,
        h("header", null, h("h3", null, member), h(`span.stance.${accepts ? "accepts" : "rejects"}`, null, accepts ? "Accepts" : "Rejects")),
        needed(needs))),
    chair_needs.length > 0 && h("article.ballot", null, h("h3", null, "Your own mandate"), needed(chair_needs)));
}
