const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** "A2 B1" as each issue's option, from 0. */
function optionsOf(deal) {
  return deal.split(" ").map((code) => Number(code.slice(1)) - 1);
}

function scoreOf({ scores }, deal) {
  return optionsOf(deal).reduce((sum, option, issue) => sum + scores[issue][option], 0);
}

function against(score, { threshold }) {
  const gap = Math.abs(score - threshold);
  return gap ? `${gap} ${score > threshold ? "above" : "below"} your threshold` : "exactly your threshold";
}

/** The package builder. It starts from the latest deal on the table. */
class Builder extends Composer {
  constructor(page, turn) {
    const { view } = turn;
    const latest = view.talk.findLast(({ deal }) => deal)?.deal;
    const start = view.issues.map((_, n) => [LETTERS[n], latest ? String(optionsOf(latest)[n] + 1) : "1"]);
    super(page, turn, { ...Object.fromEntries(start), message: "", plan: view.plan });
    const final = view.turn === view.turns;
    const action = final ? "Make the final proposal" : "Speak to the table";
    this.jump = "Go to my package ↓";
    this.tally = h("div.tally", { role: "status" });
    this.element = h("section.editor", { "aria-label": "Your package" },
      h("div.masthead", null, h("h2", null, final ? "Your final proposal" : "Your package"), this.status),
      view.last_word && h("p.notice", null, final ? "Only this proposal counts." : "This is the last time that you speak."),
      view.issues.map((issue, n) => this.issue(issue, n)),
      this.tally,
      this.field("message", "What you say to the table"),
      h("p.ph-note", null, "Two or three sentences. You may say what matters to you, but not your points or threshold."),
      view.steps.includes("plan") && !view.last_word && this.field("plan", "A private note for your next turn (optional)"),
      this.problem,
      h("button.primary.send", { onclick: () => (final ? this.confirm(action) : this.ready() && this.send()) }, action));
    this.count();
  }

  issue({ label, options }, n) {
    const points = this.turn.view.brief.scores[n];
    const labels = options.map((words, option) => [option + 1, [h("span.option", null, `${LETTERS[n]}${option + 1}: ${words}`), h("strong", null, String(points[option]))]]);
    return h("div.stacked.issue", null, this.choice(LETTERS[n], `${LETTERS[n]}: ${label}`, Object.fromEntries(labels)));
  }

  get deal() {
    return this.turn.view.issues.map((_, n) => LETTERS[n] + this.autosave.fields[LETTERS[n]]).join(" ");
  }

  change(name, value) {
    super.change(name, value);
    this.count();
  }

  count() {
    const { brief } = this.turn.view;
    const score = scoreOf(brief, this.deal);
    const words = `Worth ${score} to you: ${against(score, brief)} of ${brief.threshold}`;
    if (this.tally.textContent === words) return;
    this.tally.classList.toggle("short", score < brief.threshold);
    this.tally.replaceChildren(words);
  }

  needed() {
    return { message: "Please say something to the table." };
  }

  move() {
    const { message, plan } = this.autosave.fields;
    return { message, plan, deal: this.deal };
  }
}
