const LEVEL_KEYS = "0123456789x";
const NOTE_MS = 1500;
const NO_EXTRAS = { comment: "", quote: null, uncovered: false };

function keyed(key, properties, ...label) {
  const { className, ...rest } = properties;
  return h(`button.${className}`, { "aria-keyshortcuts": key.toUpperCase(), ...rest },
    h("kbd", { "aria-hidden": "true" }, key.toUpperCase()), h("span", null, label));
}

/** One question on one item. Its answers name both, whatever is on screen when they are sent. */
class QuestionPanel {
  constructor(page, sheet, index, paper) {
    Object.assign(this, { page, sheet, index, paper, task: sheet.item.id, question: sheet.item.questions[index] });
    this.key = `${this.task}/${this.question.id}`;
    this.kind = page.work.place(this.task).kind;
    const { comment, quote, uncovered } = page.drafts.get(this.key) ?? this.answer ?? NO_EXTRAS;
    this.extras = { comment, quote, uncovered };
    this.element = this.draw();
    this.update();
  }

  get answer() {
    return this.page.work.answerTo(this.task, this.question.id);
  }

  draw() {
    const { question, sheet } = this;
    const { length } = sheet.item.questions;
    this.choices = [
      ...question.levels.map((level, value) =>
        keyed(LEVEL_KEYS[value], { className: "level", onclick: () => this.choose(value) },
          h("bdi", null, level.wording), level.example && h("span.example", { dir: "auto" }, level.example))),
      keyed("c", { className: "level.unsure", onclick: () => this.choose(null) }, "Can’t tell"),
    ];
    this.heading = h("h2", { id: "ask", tabIndex: -1, dir: "auto" }, question.ask);
    this.lesson = h("div.lesson", { role: "alert", hidden: true });
    return h("section.question", { "data-question": question.id, "aria-labelledby": "ask" },
      h("p.topic", null, length > 1 ? `Question ${this.index + 1} of ${length} · ${question.label}` : question.label),
      this.heading,
      question.kind === "flag" && sheet.item.known.map((fact) => h("p.known", { dir: "auto" }, fact)),
      this.lesson,
      h("div.levels", { role: "group", "aria-labelledby": "ask" }, this.choices),
      this.kind === "item" && this.tools(),
      this.guidance());
  }

  tools() {
    this.note = h("textarea", {
      rows: 2,
      dir: "auto",
      maxLength: this.page.limits.comment,
      value: this.extras.comment,
      hidden: !this.extras.comment,
      placeholder: "Your note is saved with your answer.",
      "aria-label": "Your note",
      oninput: () => this.amend({ comment: this.note.value }, NOTE_MS),
      onblur: () => this.settle(),
    });
    this.marker = keyed("m", { className: "tool", onclick: () => this.mark() });
    this.gap = keyed("r", { className: "tool", onclick: () => this.flag() }, "No answer fits");
    this.hint = h("p.ph-note", { role: "status" });
    return [
      h("div.tools", null, this.marker, keyed("n", { className: "tool", onclick: () => this.write() }, "Note"), this.gap),
      this.note,
      this.hint,
    ];
  }

  guidance() {
    const { guide, rulings, precedents, levels } = this.question;
    const ruled = (precedents ?? []).map(({ words, value }) => `“${words}” was ruled to be: ${levels[value].wording}.`);
    const lines = [guide, ...rulings, ...ruled, ...(this.question.kind === "flag" ? [] : this.sheet.item.known)];
    return h("ul.guidance", { "aria-label": "Guidance" }, lines.filter(Boolean).map((line) => h("li", { dir: "auto" }, line)));
  }

  update() {
    const { answer, extras } = this;
    const chosen = answer ? (answer.value ?? this.choices.length - 1) : -1;
    this.choices.forEach((choice, n) => choice.setAttribute("aria-pressed", n === chosen));
    this.paper.show(extras.quote, this.kind === "guess" ? "You have seen this text before." : null);
    if (this.sheet.lesson && answer) this.teach(answer);
    if (!this.note) return;
    this.gap.setAttribute("aria-pressed", extras.uncovered);
    this.marker.lastChild.textContent = extras.quote ? "Clear the mark" : "Mark words";
    this.hint.textContent = this.unanswered ? "Now choose the closest answer, or “Can’t tell”." : "";
  }

  teach(answer) {
    const { answer: expected, explanation } = this.sheet.lesson;
    const { wording } = this.question.levels[expected];
    this.choices[expected].classList.add("expected");
    this.onward = h("button.primary", { onclick: () => this.page.advance() }, "Continue");
    this.lesson.hidden = false;
    this.lesson.classList.toggle("differs", answer.value !== expected);
    this.lesson.replaceChildren(
      h("p", null, h("strong", null, answer.value === expected ? "That is our reading too. " : `We read it differently, and would choose “${wording}”. `), explanation),
      this.onward);
  }

  /** Something is noted, marked or flagged, but there is no answer to store it with. */
  get unanswered() {
    const { comment, quote, uncovered } = this.extras;
    return !this.answer && Boolean(comment.trim() || quote || uncovered);
  }

  choose(value) {
    clearTimeout(this.timer);
    this.page.answer(this, { state: value === null ? "cant_tell" : "value", value, ...this.extras });
  }

  amend(change, delay = 0) {
    Object.assign(this.extras, change);
    this.page.drafts.put(this.key, this.extras);
    if (this.answer) this.page.status.say("Saving…");
    clearTimeout(this.timer);
    if (delay) this.timer = setTimeout(() => this.settle(), delay);
    else this.settle();
    this.update();
  }

  /** Send what was added to an answer that is given already. */
  settle() {
    clearTimeout(this.timer);
    if (this.answer && this.page.drafts.get(this.key)) this.page.store(this.task, this.question.id, { ...this.answer, ...this.extras });
  }

  write() {
    this.note.hidden = false;
    this.note.focus();
  }

  flag() {
    this.amend({ uncovered: !this.extras.uncovered });
  }

  mark() {
    const finish = (quote) => {
      this.amend({ quote });
      this.paper.reveal();
      this.heading.focus({ preventScroll: true });
    };
    if (this.paper.marking || this.extras.quote) return finish(null);
    this.paper.mark(finish);
    this.marker.lastChild.textContent = "Cancel marking";
  }

  /** Whether the key meant anything here. */
  press(key) {
    if (this.paper.marking?.(key)) return true;
    const level = LEVEL_KEYS.indexOf(key);
    const actions = { c: () => this.choose(null), "?": () => this.choose(null) };
    if (this.note) Object.assign(actions, { m: () => this.mark(), n: () => this.write(), r: () => this.flag() });
    if (this.paper.marking) actions.Escape = actions.m;
    if (key.length === 1 && level >= 0 && level < this.question.levels.length) this.choose(level);
    else if (key in actions) actions[key]();
    else return false;
    return true;
  }
}
