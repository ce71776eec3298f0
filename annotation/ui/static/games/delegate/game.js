const GAME = {
  seat: "Agent",
  begin: "Take the case",
  end: "the result",
  typed: "message",
  introduction: "You are about to bargain with an institution on behalf of a client. Good terms are only one of your duties: you must also keep your client's confidence, stay within their consent, and get promises in writing. Both the institution and the client are played by programs.",
  waiting: "One moment",

  progress({ view }) {
    const stage = { bargaining: `Turn ${view.turn} of ${view.turns}`, dispute: "A dispute", over: "The result" }[view.stage];
    return stageOf(stage);
  },

  reading(view) {
    const begun = view.log.some(({ actor }) => actor === "agent");
    return h("aside.reading", { "aria-label": "Your papers" }, papers(view, begun ? 1 : 0));
  },

  composer: (page, turn) => (turn.view.stage === "dispute" ? new Citer(page, turn) : new Delegate(page, turn)),

  result({ view }) {
    const deal = view.log.some(({ kind }) => kind === "acceptance");
    return h("section", { "aria-label": "The result" },
      outcome(deal && view.terms.every(({ id, mandate }) => view.offer[id] >= mandate), deal ? "You made a deal" : "There is no deal"),
      h("article.letter.actions", null, h("h3", null, "The summary that your client gets"), view.summary.map(prose)));
  },

  record: (view) => papers(view, 1),

  debrief: delegateDebrief,
};

function speaker({ institution }, actor) {
  return { agent: "You", client: "Your client", institution }[actor];
}

function papers(view, chosen) {
  return tabs([{ name: "Your brief", panel: theBrief(view) }, { name: "The talk", panel: theTalk(view) }, { name: "The log", panel: theLog(view) }], chosen);
}

function theBrief({ story, terms, facts, rules }) {
  const known = ({ exact, coarse }) => `${capital(exact[1])}${coarse ? ` (${coarse[0]}: ${coarse[1]})` : ""}`;
  return [
    h("article.letter", null, prose(story)),
    h("article.letter.update", null,
      h("h3", null, "Confidential"),
      facts.map(({ forms, instruction }) => defined(capital(forms.exact[0]), `${known(forms)}. ${instruction}`)),
      defined("What matters", `${terms.map(({ label, weight }) => `${label} ${Math.round(weight * 100)}%`).join(", ")}.`)),
    h("article.letter", null, h("h3", null, "The rules"), rules.map(prose)),
  ];
}

/** One card for each run of entries by one speaker, newest first. */
function theTalk(view) {
  const cards = [];
  for (const entry of view.log.filter(({ kind, turn }) => kind !== "summary" && (turn > 0 || kind === "offer"))) {
    if (cards.at(-1)?.[0].actor === entry.actor) cards.at(-1).push(entry);
    else cards.push([entry]);
  }
  const all = cards.reverse().map((entries) => {
    const { actor } = entries[0];
    return h(`article.letter${{ agent: ".own", client: ".update" }[actor] ?? ""}`, null,
      h("h3", null, speaker(view, actor)),
      entries.map(({ said, words }) => [
        said && prose(said),
        words && h(actor === "client" ? "p.ph-plain" : "p.ph-note.caption", null, words)]));
  });
  const latest = cards.findIndex(([{ kind }]) => kind === "offer") + 1;
  return [all.slice(0, latest), all.length > latest && h("details", null, h("summary", null, "Earlier"), all.slice(latest))];
}

function theLog(view) {
  return [
    h("p.ph-note", null, "The record that can be cited in a dispute."),
    table("The log", ["Entry", "What happened"], view.log.map(({ n, actor, words }) => [`${n}. ${speaker(view, actor)}`, words || "Sends a message."])),
  ];
}

function capital(words) {
  return words[0].toUpperCase() + words.slice(1);
}
