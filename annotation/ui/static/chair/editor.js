const FORECASTS = { likely: "Likely", uncertain: "Uncertain", impossible: "Impossible" };

/** The four parts of the next submission, and the way to send them. */
class Editor {
  constructor(page, turn) {
    Object.assign(this, { page, turn });
    const { submissions, drafts } = turn.view;
    this.number = submissions.length + 1;
    this.last = this.number === drafts;
    this.previous = submissions.at(-1);
    this.status = statusLine();
    this.problem = h("p.ph-problem", { role: "alert", hidden: true });
    const blank = {
      draft: this.previous?.draft ?? "",
      changes: this.previous ? "" : "First draft.",
      issues: "",
      forecast: "",
      reasons: "",
    };
    this.autosave = new Autosave(page.who, page.shelf, turn, blank, this.status);
    this.inputs = {};
    this.element = this.draw();
  }

  draw() {
    const action = this.last ? "Put the final draft to the vote" : `Send draft ${this.number} to the members`;
    return h("section.editor", { "aria-label": "Your draft" },
      h("div.masthead", null,
        h("h2", null, this.last ? `Draft ${this.number}, the final text` : `Draft ${this.number}`),
        this.status),
      this.paper(),
      h("h2.notes", null, "For your own files"),
      h("p.ph-note", null, "The members do not see what follows."),
      this.field("changes", "Changes made"),
      this.field("issues", "Outstanding issues"),
      this.forecast(),
      this.field("reasons", "Reasons for your forecast"),
      this.problem,
      h("button.primary.send", { onclick: () => this.confirm(action) }, action));
  }

  box(name, properties) {
    const box = h("textarea", { dir: "auto", value: this.autosave.fields[name], ...properties });
    box.oninput = () => this.change(name, box.value);
    return (this.inputs[name] = box);
  }

  change(name, value) {
    this.problem.hidden = true;
    this.autosave.set(name, value);
  }

  field(name, label) {
    return h("label.field", null, label, this.box(name, { rows: 2 }));
  }

  forecast() {
    const choices = Object.entries(FORECASTS).map(([value, label]) => {
      const checked = this.autosave.fields.forecast === value;
      const input = h("input", { type: "radio", name: "forecast", checked, onchange: () => this.change("forecast", value) });
      this.inputs.forecast ??= input;
      return h("label.choice", null, input, label);
    });
    return h("fieldset.field", null, h("legend", null, "Forecast: consensus is…"), h("div.row.forecasts", null, choices));
  }

  paper() {
    const box = this.box("draft", { className: "draft", "aria-label": "Draft", placeholder: "Write the statement here." });
    if (!this.previous) return box;
    const changes = h("div");
    return tabs([
      { name: "Write", panel: box },
      { name: "Tracked changes", panel: changes, onshow: () => showChanges(changes, this.page.who, this.previous.draft, box.value) },
      { name: `Draft ${this.number - 1} as sent`, panel: submissionAsSent(this.previous) },
    ]);
  }

  /** The first part that cannot be sent as it is, and what to say about it. */
  objection() {
    const { fields } = this.autosave;
    const missing = {
      draft: "Please write the draft first.",
      changes: "Please say what changes you made. “None” will do.",
      issues: "Please say which issues are outstanding. “None” will do.",
      forecast: "Please choose a forecast.",
    };
    const limit = this.page.limits.part;
    for (const [name, text] of Object.entries(fields)) {
      if (!text.trim() && missing[name]) return [name, missing[name]];
      if ([...text.trim()].length > limit) return [name, `Please shorten this part to ${limit.toLocaleString("en")} characters.`];
    }
    return null;
  }

  complain(words) {
    this.problem.textContent = words;
    this.problem.hidden = false;
  }

  confirm(action) {
    const objection = this.objection();
    if (objection) {
      this.complain(objection[1]);
      this.inputs[objection[0]].focus();
      return;
    }
    const buttons = [
      h("button", { onclick: () => dialog.close(), autofocus: true }, "Keep editing"),
      h("button.primary", { onclick: () => this.send(dialog, buttons) }, "Yes, send it"),
    ];
    const dialog = h("dialog", { "aria-label": action, onclose: () => dialog.remove() },
      h("h2", null, `${action}?`),
      h("p", null, "Once it is sent, it cannot be taken back."),
      h("div.row", null, buttons));
    this.element.append(dialog);
    dialog.showModal();
  }

  async send(dialog, buttons) {
    for (const button of buttons) button.disabled = true;
    const { run, follows } = this.turn;
    try {
      this.page.show(await call(this.page.who, "seat/send", { run, follows, move: this.autosave.fields }));
    } catch (failure) {
      dialog.close();
      this.complain(failure.final ? failure.message : `${failure.message} Your text is still here. Please send it again in a moment.`);
    }
  }
}
