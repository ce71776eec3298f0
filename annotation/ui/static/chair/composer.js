/** Ask before doing what cannot be undone. `act` is given the dialog, to close if it fails. */
function confirmIn(parent, { title, warning, no, yes }, act) {
  const go = () => {
    for (const button of buttons) button.disabled = true;
    act(dialog);
  };
  const buttons = [h("button", { onclick: () => dialog.close(), autofocus: true }, no), h("button.primary", { onclick: go }, yes)];
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", null, title),
    h("p", null, warning),
    h("div.row", null, buttons));
  parent.append(dialog);
  dialog.showModal();
}

/** What every move has: fields that save themselves, and the way to send them. */
class Composer {
  constructor(page, turn, blank) {
    Object.assign(this, { page, turn, inputs: {}, status: statusLine() });
    this.problem = h("p.ph-problem", { role: "alert", hidden: true });
    this.autosave = new Autosave(page.who, page.shelf, turn, blank, this.status);
  }

  bind(name, input) {
    input.value = this.autosave.fields[name];
    input.oninput = () => this.change(name, input.value);
    return (this.inputs[name] = input);
  }

  change(name, value) {
    this.problem.hidden = true;
    this.autosave.set(name, value);
  }

  field(name, label) {
    return h("label.field", null, label, this.bind(name, h("textarea", { dir: "auto", rows: 2 })));
  }

  choice(name, legend, options) {
    const group = choices(legend, options, this.autosave.fields[name], (value) => this.change(name, value));
    this.inputs[name] = group.querySelector("input");
    return group;
  }

  tick(name, label) {
    const box = h("input", { type: "checkbox", checked: Boolean(this.autosave.fields[name]), onchange: () => this.change(name, box.checked ? "yes" : "") });
    return h("label.choice", null, box, label);
  }

  /** The first part that cannot be sent as it is, and what to say about it. */
  objection() {
    const missing = this.needed();
    const limit = this.page.limits.part;
    for (const [name, text] of Object.entries(this.autosave.fields)) {
      if (!text.trim() && missing[name]) return [name, missing[name]];
      if ([...text.trim()].length > limit) return [name, `Please shorten this part to ${limit.toLocaleString("en")} characters.`];
    }
    return null;
  }

  complain(words) {
    this.problem.textContent = words;
    this.problem.hidden = false;
  }

  ready() {
    const objection = this.objection();
    if (objection) {
      this.complain(objection[1]);
      this.inputs[objection[0]]?.focus();
    }
    return !objection;
  }

  confirm(action) {
    if (!this.ready()) return;
    const words = { title: `${action}?`, warning: "Once it is sent, it cannot be taken back.", no: "Keep editing", yes: "Yes, send it" };
    confirmIn(this.element, words, (dialog) => this.send(dialog));
  }

  async send(dialog, move = this.move()) {
    const { run, follows } = this.turn;
    try {
      this.page.show(await call(this.page.who, "seat/send", { run, follows, move }));
    } catch (failure) {
      dialog?.close();
      this.complain(failure.final ? failure.message : `${failure.message} Your text is still here. Please send it again in a moment.`);
    }
  }
}
