const DOUBLE_TAP = { ms: 400, pixels: 40 };
/** Ask for more once fewer than this many open items are in hand. */
const LOW_WATER = 8;
const TITLES = { practice: "Practice", item: "Item", guess: "Closing question" };

class RaterPage {
  constructor(root, { who, name, limits }) {
    Object.assign(this, { root, who, name, limits, history: [], stopwatch: new Stopwatch() });
    this.status = statusLine();
    this.problem = h("p.ph-problem", { role: "alert", hidden: true });
    this.drafts = new Shelf(who, "notes"); // What was added to a question and is not yet sent.
    this.settings = new Shelf(who, "settings");
    this.work = new Work(who, this.status, {
      onrefused: (body, failure) => this.refused(body, failure),
      onsent: () => this.started && this.work.open.length < LOW_WATER && this.replenish(),
    });
    root.addEventListener("click", (event) => this.tap(event), true);
    addEventListener("keydown", (event) => root.isConnected && this.key(event), true);
    document.addEventListener("visibilitychange", () => root.isConnected && this.awaken());
    root.classList.toggle("terse", !(this.settings.get("examples") ?? innerWidth >= 700));
  }

  async start() {
    await this.work.outbox.flush();
    if (await persist(this.root, () => this.work.load())) this.begin();
  }

  begin() {
    const { work } = this;
    if (work.list.consent) return this.present(consentScreen(this, work.list.consent));
    if (work.list.chair_first) return this.present(chairFirstScreen(this));
    this.started = true;
    // Notes that were typed just before the page was closed.
    for (const [key, extras] of this.drafts.entries()) {
      const [task, question] = key.split("/");
      const answer = work.sheets.has(task) && work.answerTo(task, question);
      if (answer) this.store(task, question, { ...answer, ...extras });
    }
    const begun = work.list.places.some((place) => work.done(place) || work.skipped(place));
    const first = work.sheets.get(work.nextOpen());
    if (begun || !first || first.item.questions.some(({ id }) => work.answerTo(first.item.id, id))) this.go(work.nextOpen());
    else this.present(guideScreen(this, first.item));
  }

  /** Get past the consent, or with none past the advice to chair first. */
  async agree(text) {
    try {
      if (text) await call(this.who, "rater/consent", { text });
      await this.work.load({ anyway: !text });
      this.begin();
    } catch (failure) {
      this.complain(`${failure.message} Please try again in a moment.`);
    }
  }

  // Keeping up with the server.

  async replenish(wanted = {}) {
    clearTimeout(this.retry);
    try {
      await this.work.load(wanted, () => this.task);
    } catch {
      if (this.closing) this.retry = setTimeout(() => this.replenish(), RETRY_MS);
      return false;
    }
    if (this.work.list.consent || this.work.list.chair_first) this.begin();
    else if (this.closing) this.go(this.work.nextOpen());
    else this.drawProgress?.();
    return true;
  }

  async lookForMore() {
    if (!(await this.replenish({ more: true }))) this.complain("There is no connection.");
    else if (this.closing) this.complain("There are no new items.");
  }

  /** Another tab or device may have gone on meanwhile. */
  async awaken() {
    this.stopwatch.tick();
    const { panel } = this;
    if (document.hidden) return panel?.settle();
    const before = panel?.answer;
    if (this.started && (await this.replenish()) && panel && panel === this.panel && !before && panel.answer) this.advance();
  }

  refused({ task, question, answer }, failure) {
    if (answer) this.drafts.put(`${task}/${question}`, { comment: answer.comment, quote: null, uncovered: answer.uncovered });
    if (task && task === this.task) this.panel.update();
    this.complain(`One answer could not be saved, and will be asked again. ${failure.message}`);
  }

  complain(words) {
    this.problem.textContent = words;
    this.problem.hidden = false;
  }

  // What the rater does.

  store(task, question, answer) {
    this.drafts.remove(`${task}/${question}`);
    this.work.give(task, question, answer, this.stopwatch.take(task));
  }

  answer(panel, answer) {
    const { task, index, question } = panel;
    const said = answer.value === null ? "Can’t tell" : question.levels[answer.value].wording;
    this.history.push({ task, index, question: question.id, before: panel.answer, said });
    this.store(task, question.id, answer);
    if (!panel.sheet.lesson) return this.advance();
    panel.update();
    this.drawProgress();
    panel.onward.focus();
    this.shownAt = performance.now();
  }

  advance() {
    const open = this.work.openQuestion(this.task, this.index + 1);
    // A question passed over earlier is not forced on the rater again.
    if (open > this.index) return this.go(this.task, open);
    if (open >= 0) this.work.skip(this.task);
    this.go(this.work.nextOpen(this.task));
  }

  undo() {
    const last = this.history.pop();
    if (!last) return;
    const { task, index, question, before } = last;
    const { comment, quote, uncovered } = this.work.answerTo(task, question) ?? NO_EXTRAS;
    this.store(task, question, before);
    if (!before) this.drafts.put(`${task}/${question}`, { comment, quote, uncovered });
    this.go(task, index);
  }

  forward() {
    const { panel, work, task } = this;
    // A note or a flag is not thrown away for want of an answer.
    if (panel.unanswered) return panel.choose(null);
    if (this.index + 1 < panel.sheet.item.questions.length) return this.go(task, this.index + 1);
    if (work.openQuestion(task) >= 0) work.skip(task);
    this.go(work.order[work.order.indexOf(task) + 1] ?? work.nextOpen(task));
  }

  back() {
    const { order } = this.work;
    if (this.task && this.index > 0) return this.go(this.task, this.index - 1);
    const previous = this.task ? order[order.indexOf(this.task) - 1] : order.at(-1);
    if (previous) this.go(previous, Infinity);
  }

  guide() {
    const { task, panel } = this;
    this.present(guideScreen(this, panel.sheet.item, task));
  }

  toggleExamples() {
    this.settings.put("examples", !this.root.classList.toggle("terse"));
    this.drawProgress();
  }

  key(event) {
    this.stopwatch.tick();
    const [target] = event.composedPath();
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (target.matches?.("textarea, input")) {
      if (target !== this.panel?.note || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
      event.preventDefault();
      return this.panel.heading.focus({ preventScroll: true });
    }
    // On a French or an Arabic keyboard the place of a key tells what its character does not.
    const byPlace = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
    const latin = /^[a-z0-9?]$/i.test(event.key);
    const key = latin ? event.key.toLowerCase() : (byPlace ?? event.key);
    const actions = { u: () => this.undo(), Backspace: () => this.undo() };
    if (this.closing || this.panel) actions.ArrowLeft = () => this.back();
    if (this.panel) Object.assign(actions, { ArrowRight: () => this.forward(), h: () => this.guide(), e: () => this.toggleExamples() });
    if (!target.matches?.("button, a, summary")) actions.Enter = () => this.root.querySelector("button.primary:not(.shrink)")?.click();
    // A key that is held down must not answer one item after another.
    const held = event.repeat && !this.paper?.marking;
    if (held && !(latin || byPlace || key === "Enter" || key in actions)) return;
    if (!held && !this.panel?.press(key)) {
      if (!(key in actions)) return;
      actions[key]();
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** The second half of a double tap would land on whatever has just taken the first one's place. */
  tap(event) {
    this.stopwatch.tick();
    if (!event.detail) return; // By a key or a screen reader.
    const before = this.lastTap;
    const near = before && Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) < DOUBLE_TAP.pixels;
    const soon = event.detail > 1 || event.timeStamp - before?.timeStamp < DOUBLE_TAP.ms;
    if (near && soon && this.shownAt >= before.timeStamp && event.timeStamp - before.timeStamp < 2 * DOUBLE_TAP.ms) {
      event.preventDefault();
      event.stopPropagation();
    } else this.lastTap = event;
  }

  // What is shown.

  /** Show a question of an item, by default its first open one; or without an item, the end. */
  async go(task, index) {
    const { work } = this;
    if (!task) return this.present(closingScreen(this), true);
    if (!work.sheets.has(task) && !((await this.replenish({ around: task })) && work.sheets.has(task))) {
      return this.complain("That item cannot be fetched just now. Please try again in a moment.");
    }
    if (!work.place(task)) return this.go(work.nextOpen());
    const sheet = work.sheets.get(task);
    const arriving = task !== this.task;
    this.leave();
    Object.assign(this, { task, index: Math.min(index ?? Math.max(0, work.openQuestion(task)), sheet.item.questions.length - 1) });
    this.stopwatch.tick(task);
    if (arriving) this.paper = Object.assign(new Paper(sheet.item), { onresize: () => (this.shownAt = performance.now()) });
    this.paper.enlarge(false);
    const before = this.root.querySelector(".question");
    this.panel = new QuestionPanel(this, sheet, this.index, this.paper);
    if (arriving) this.root.replaceChildren(this.desk());
    else before.replaceWith(this.panel.element);
    this.drawProgress();
    if (arriving) {
      this.paper.reveal();
      this.panel.heading.setAttribute("aria-describedby", `place ${this.paper.whole ? "paper" : "passage"}`);
    }
    this.panel.heading.focus({ preventScroll: true });
    // On a phone, a whole draft is read first: a few lines of it above the answers would mislead.
    const cramped = matchMedia("(hover: none) and (max-width: 699px)").matches && !this.paper.grow.hidden;
    if (arriving && cramped && this.paper.whole && this.index === 0 && !this.panel.answer) this.paper.enlarge(true);
  }

  leave() {
    this.panel?.settle();
    Object.assign(this, { panel: null, closing: false, shownAt: performance.now() });
    this.problem.hidden = true;
  }

  present(content, closing = false) {
    const again = closing && this.closing;
    this.leave();
    Object.assign(this, { task: null, paper: null, drawProgress: null, closing });
    this.stopwatch.tick(null);
    this.root.replaceChildren(content);
    arrive(this.root);
    if (closing && !again) this.work.outbox.flush().then(() => this.closing && this.replenish());
  }

  desk() {
    const title = h("h1", { id: "place" });
    const bar = h("progress", { "aria-label": "Items finished" });
    const left = h("span.ph-note");
    const last = h("span.last");
    const undo = keyed("u", { className: "tool", onclick: () => this.undo() }, "Undo");
    const back = keyed("←", { className: "tool", "aria-keyshortcuts": "ArrowLeft", onclick: () => this.back() }, "Back");
    const next = keyed("→", { className: "tool", "aria-keyshortcuts": "ArrowRight", onclick: () => this.forward() });
    const examples = h("button.quiet", { "aria-keyshortcuts": "E", onclick: () => this.toggleExamples() }, "Examples");
    this.drawProgress = () => {
      const { kind, number, total, finished, minutes } = this.work.progress(this.task);
      title.textContent = `${TITLES[kind]} ${number} of ${total}`;
      Object.assign(bar, { max: total, value: finished });
      left.textContent = kind === "guess" ? "Optional" : `About ${minutes} min left`;
      undo.disabled = this.history.length === 0;
      last.textContent = undo.disabled ? "" : `Last answer: ${this.history.at(-1).said}`;
      back.disabled = this.index === 0 && this.work.order[0] === this.task;
      next.lastChild.textContent = this.panel.answer ? "Next" : "Skip";
      examples.textContent = this.root.classList.contains("terse") ? "Examples" : "Hide examples";
    };
    return h("div.desk", { "data-item": this.task },
      h("div.top", null, title, h("div.progress", null, left, bar),
        examples, h("button.quiet", { "aria-keyshortcuts": "H", onclick: () => this.guide() }, "Guide")),
      h("div.columns", null, this.paper.element, this.panel.element),
      h("div.bottom", null, this.problem, h("div.row", null, back, undo, last, this.status, next)));
  }
}

export default once(RaterPage, "rater");
