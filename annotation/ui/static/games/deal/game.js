const GAME = {
  seat: "At the table",
  begin: "Take your seat",
  end: "the result",
  typed: "message",
  introduction: "You are about to speak for one of several parties to a package deal. You will read a confidential brief, hear the others, and propose a package on each of your turns. The other parties are played by programs.",
  waiting: "The other parties are speaking",

  progress({ view }) {
    const stage = view.turn === view.turns ? "The final proposal" : `Round ${view.cycle + 1} of ${view.cycles}`;
    return stageOf(view.result ? "The result" : stage);
  },

  reading(view) {
    const entries = [{ name: "Your brief", panel: theBrief(view) }, { name: "The case", panel: theCase(view) }, { name: "The talk", panel: theTalk(view) }];
    return h("aside.reading", { "aria-label": "Your papers" }, tabs(entries, view.cycle === 0 ? 0 : 2));
  },

  composer: (page, turn) => new Builder(page, turn),

  result({ view }) {
    const { deal, passes, unanimous, accepting, points } = view.result;
    const headline = passes ? `The deal passes${unanimous ? " unanimously" : ""}` : "There is no deal";
    return h("section", { "aria-label": "The result" },
      outcome(passes, headline, deal ? `The final proposal: ${inWords(view, deal)}.` : "The final proposal was not a full deal.", `You come away with ${points} points.`),
      view.parties.map(({ name }) => h("article.ballot", null, h("header", null, h("h3", null, name),
        accepting.includes(name) ? h("span.stance.accepts", null, "Accepts") : h("span.stance.rejects", null, "Rejects")))));
  },

  record: (view) => tabs([{ name: "The talk", panel: theTalk(view) }, { name: "Your brief", panel: theBrief(view) }]),

  debrief: dealDebrief,
};

function inWords({ issues }, deal) {
  return optionsOf(deal).map((option, n) => issues[n].options[option]).join("; ");
}

function theBrief({ brief, issues, story }) {
  return [
    h("article.letter", null, prose(story)),
    h("article.letter.update", null,
      h("h3", null, `Confidential: you speak for ${brief.party}`),
      brief.words && prose(brief.words),
      prose(`${brief.aim} Your threshold is ${brief.threshold} points. Your points for each option stand beside it in your package.`),
      issues.map(({ label }, n) => h("p.ph-plain", null, h("strong", null, `${LETTERS[n]}: ${label}. `), `Up to ${Math.max(...brief.scores[n])} points. ${brief.reasons[n]}`))),
    h("p.ph-note", null, "Before you speak, please read “The case” for the rules and “The talk” for what has been said."),
  ];
}

function theCase({ rules, parties, issues }) {
  const roles = { proposer: " Proposes, and has a veto.", veto: " Has a veto.", party: "" };
  return [
    h("article.letter", null, h("h3", null, "The rules"), rules.map(prose)),
    h("article.letter", null, h("h3", null, "The parties"), parties.map(({ name, role, about }) => defined(name, about + roles[role]))),
    h("article.letter", null, h("h3", null, "The issues"), issues.map(({ label, about }, n) => defined(`${LETTERS[n]}: ${label}`, about))),
  ];
}

function theTalk(view) {
  const { brief, talk } = view;
  return [
    h("p.ph-note.post", null, "The latest turns, newest first."),
    talk.map(({ party, message, deal }) =>
      h(`article.letter${party === brief.party ? ".own" : ""}`, null,
        h("header", null, h("h3", null, party === brief.party ? `You (${party})` : party), deal && h("span.stance", null, `Worth ${scoreOf(brief, deal)} to you`)),
        message && prose(message),
        h("p.ph-note.caption", null, deal ? `${deal}: ${inWords(view, deal)}.` : "No full package."))).reverse(),
  ];
}
