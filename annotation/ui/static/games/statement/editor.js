const FORECASTS = { likely: "Likely", uncertain: "Uncertain", impossible: "Impossible" };

/** Every move of the chair's carries a forecast. */
class Forecasting extends Composer {
  constructor(page, turn, blank) {
    super(page, turn, { ...blank, forecast: "", percent: "", reasons: "" });
  }

  forecast() {
    const percent = this.bind("percent", h("input.short", { type: "text", inputMode: "decimal" }));
    return [
      this.choice("forecast", "Forecast: consensus is…", FORECASTS),
      h("label.field", null, "Chance of consensus, from 0 to 100 (optional)", h("span.row", null, percent, "%")),
      this.field("reasons", "Reasons for your forecast (optional)"),
    ];
  }

  /** Null if none is given, and NaN if it is no percentage. */
  get probability() {
    const typed = this.autosave.fields.percent.replace("%", "").replace(",", ".").trim();
    if (!typed) return null;
    return /^\d+(\.\d+)?$/.test(typed) && typed <= 100 ? typed / 100 : NaN;
  }

  needed() {
    return { forecast: "Please choose a forecast." };
  }

  objection() {
    const unreadable = Number.isNaN(this.probability) && ["percent", "Please give the chance as a number from 0 to 100, or leave it empty."];
    return super.objection() ?? unreadable;
  }

  move() {
    const { forecast, reasons } = this.autosave.fields;
    return { forecast, reasons, probability: this.probability };
  }
}

/** The four parts of the next submission. */
class Editor extends Forecasting {
  constructor(page, turn) {
    const previous = turn.view.submissions.at(-1);
    super(page, turn, { draft: previous?.draft ?? "", changes: previous ? "" : "First draft.", issues: "" });
    this.previous = previous;
    this.number = turn.view.submissions.length + 1;
    this.jump = "Go to my draft ↓";
    this.element = this.draw(this.number === turn.view.drafts);
  }

  draw(last) {
    const action = last ? "Put the final draft to the vote" : `Send draft ${this.number} to the members`;
    return h("section.editor", { "aria-label": "Your draft" },
      h("div.masthead", null,
        h("h2", null, last ? `Draft ${this.number}, the final text` : `Draft ${this.number}`),
        this.status),
      this.paper(),
      h("h2.notes", null, "For your own files"),
      h("p.ph-note", null, "The members do not see these."),
      this.field("changes", "Changes made"),
      this.field("issues", "Outstanding issues"),
      this.forecast(),
      this.problem,
      h("button.primary.send", { onclick: () => this.confirm(action) }, action));
  }

  paper() {
    const box = this.bind("draft", h("textarea.draft", { dir: "auto", "aria-label": "Draft", placeholder: "Write the statement here." }));
    if (!this.previous) return box;
    const changes = h("div");
    return tabs([
      { name: "Write", panel: box },
      { name: "Tracked changes", panel: changes, onshow: () => showChanges(changes, this.page.who, this.previous.draft, box.value) },
      { name: `Draft ${this.number - 1} as sent`, panel: submissionAsSent(this.previous) },
    ]);
  }

  needed() {
    return {
      ...super.needed(),
      draft: "Please write the draft first.",
      changes: "Please say what changes you made. “None” will do.",
      issues: "Please say which issues are outstanding. “None” will do.",
    };
  }

  move() {
    const { draft, changes, issues } = this.autosave.fields;
    return { ...super.move(), draft, changes, issues };
  }
}

/** One question to one member, or none. The form holds a member as "to " and the name. */
class Asker extends Forecasting {
  constructor(page, turn) {
    super(page, turn, { whom: "", question: "" });
    const members = turn.view.comments.at(-1).letters.map(({ member }) => [`to ${member}`, member]);
    const send = () => this.confirm(this.member ? `Put your question to ${this.member}` : "Go on without asking");
    this.jump = "Go to my question ↓";
    this.question = this.field("question", "Your question");
    this.question.hidden = !this.member;
    this.element = h("section.editor", { "aria-label": "Your question" },
      h("div.masthead", null, h("h2", null, "Before the final draft"), this.status),
      h("p.ph-plain", null, "You may put one question to one member, who will say where it stands."),
      this.choice("whom", "Whom will you ask?", { ...Object.fromEntries(members), nobody: "Nobody" }),
      this.question,
      h("h2.notes", null, "For your own files"),
      h("p.ph-note", null, "How do matters stand, now that you have read the letters? The members do not see this."),
      this.forecast(),
      this.problem,
      h("button.primary.send", { onclick: send }, "Continue"));
  }

  get member() {
    const { whom } = this.autosave.fields;
    return whom.startsWith("to ") ? whom.slice(3) : null;
  }

  change(name, value) {
    super.change(name, value);
    this.question.hidden = !this.member;
  }

  needed() {
    return { ...super.needed(), whom: "Please choose a member, or “Nobody”.", question: this.member && "Please write your question." };
  }

  move() {
    return { ...super.move(), member: this.member, question: this.member ? this.autosave.fields.question : "" };
  }
}
