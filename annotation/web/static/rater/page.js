// The rating desk.

import { fill, h, Problem, present } from "../common/dom.js";
import { LocalStore } from "../common/local_store.js";
import { statusLine } from "../common/notices.js";
import { openSaver } from "../common/opening.js";
import { call, failureIn, firstLoad, RETRY_MS } from "../common/server.js";
import { root } from "../common/setting.js";
import { changed } from "../common/taps.js";
import { t, tn } from "../common/words.js";
import { pressKey } from "./keys.js";
import { languageMenu, speak } from "./language.js";
import { Paper } from "./paper.js";
import { keyed, QuestionPanel, relabel } from "./question.js";
import {
  backgroundScreen,
  chairFirstScreen,
  closingKey,
  closingScreen,
  consentScreen,
  guideScreen,
} from "./screens.js";
import { Stopwatch, Work, wordingOf } from "./work.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Fields, Saver} from "../common/saver.js" */

/** Ask for more once fewer than this many open items are in hand. */
const LOW_WATER = 8;

/** @param {string} kind @param {{number: number, total: number}} place */
function titleOf(kind, place) {
  if (kind === "practice") return t("Practice {number} of {total}", place);
  if (kind === "guess") return t("Closing question {number} of {total}", place);
  return t("Item {number} of {total}", place);
}

export class RaterPage {
  saver = openSaver("rater/save");
  work = new Work(this.saver);
  status = statusLine(this.saver);
  problem = new Problem();
  /** @type {{task: string, index: number, before: string, answer: string}[]} */
  history = [];
  /** @type {QuestionPanel | null} */
  panel = null;
  /** What the closing screen says, while it is shown. */
  closing = "";
  #stopwatch = new Stopwatch();
  /** @type {LocalStore<boolean>} */
  #settings = new LocalStore("settings");
  /** @type {string[]} Skipped items that the rater is going through again. */
  #revisiting = [];
  /** @type {string | undefined} The item that the guide was opened from. */
  #guided;
  #started = false;
  #described = false;
  #retry = 0;
  #drawProgress = () => {};
  /** @type {() => Child} Draws the screen in view, unless that is an item. */
  #screen = () => null;

  async start() {
    const { saver, work } = this;
    addEventListener("click", () => this.#stopwatch.tick(), true);
    addEventListener("keydown", () => this.#stopwatch.tick(), true);
    addEventListener("keydown", (event) => pressKey(this, event), true);
    for (const name of ["scroll", "resize"]) {
      addEventListener(name, () => this.panel?.measure(), true);
    }
    document.addEventListener("visibilitychange", () => this.#awaken());
    const saved = saver.start();
    const load = async () => {
      // What is dealt next depends on what was answered.
      if (saver.pending.length > 0) await saved;
      await Promise.all([saved, work.load({}, () => this.#task)]);
    };
    await firstLoad(load, work.kept, (words) =>
      fill(root, h("p.ph-problem", { role: "alert" }, words)),
    );
    saver.listeners.push((news) => this.#hear(news));
    this.begin();
  }

  get #task() {
    return this.panel?.task ?? null;
  }

  begin() {
    const { work } = this;
    this.#started = !(work.list.consent || work.list.chair_first);
    if (work.list.consent) return this.present(() => consentScreen(this, work.list.consent ?? ""));
    if (work.list.chair_first) return this.present(() => chairFirstScreen(this));
    // With no connection, the list that was kept may ask for what has since been given.
    const asked = work.list.background;
    if (asked && !this.#described && !this.saver.failure) {
      return this.present(() => backgroundScreen(this, work.list.background ?? asked));
    }
    const begun = work.list.places.some((place) => work.done(place) || work.skipped(place));
    const item = work.sheets.get(work.nextOpen() ?? "")?.item;
    const touched = item?.questions.some(({ id }) =>
      Object.values(work.fields(item.id, id)).some(Boolean),
    );
    if (begun || touched || !item) this.#resume();
    else this.present(() => guideScreen(this, work.sheet(item.id)));
  }

  /** Change the language, and show the same place in it. Unsent answers stay where they are. */
  async speak(/** @type {string} */ language) {
    const { work, saver } = this;
    try {
      await speak(language);
      const around = this.#task ?? this.#guided;
      await work.load({ around }, () => this.#task);
    } catch (caught) {
      return this.#apologise(caught);
    }
    saver.retry();
    const { panel, closing } = this;
    if (work.list.consent || work.list.chair_first) return this.begin();
    if (panel) {
      this.#leave();
      return this.go(panel.task, panel.index);
    }
    this.present(this.#screen);
    if (closing) this.closing = closingKey(this);
  }

  #apologise(/** @type {unknown} */ caught) {
    this.problem.say(`${failureIn(caught).message} ${t("Please try again in a moment.")}`);
  }

  /** Get past the consent, or with none past the advice to chair first. */
  async agree(/** @type {string | null} */ text) {
    try {
      if (text) await call("rater/consent", { text });
      if (this.saver.refused.length > 0) await this.saver.retry();
      await this.work.load({ anyway: !text });
      if (!this.#started) this.begin();
    } catch (caught) {
      this.#apologise(caught);
    }
  }

  /** Send the rater's background. No fault in that may keep them from rating. */
  async describe(/** @type {object} */ answers) {
    const sent = await call("rater/background", answers).then(Boolean, () => false);
    this.#described = true;
    this.begin();
    return sent;
  }

  // Keeping up with the study.

  #hear(/** @type {Parameters<Saver["listeners"][0]>[0]} */ { slots, sent, lost, progress }) {
    if (!this.#started) return;
    const moved = progress && progress !== this.work.list.progress;
    if (lost || moved || (sent && this.work.open.length < LOW_WATER)) this.#replenish();
    if (this.panel && slots.includes(this.panel.slot)) this.panel.update();
    if (slots.length > 0) this.#drawProgress();
    if (this.closing && (slots.length > 0 || this.closing !== closingKey(this))) this.#resume();
  }

  /** Whether the list could be fetched. */
  async #replenish(wanted = {}) {
    clearTimeout(this.#retry);
    try {
      await this.work.load(wanted, () => this.#task);
    } catch (caught) {
      if (failureIn(caught).lockedOut) this.saver.flush();
      if (this.closing) this.#retry = setTimeout(() => this.#replenish(), RETRY_MS);
      return false;
    }
    if (this.work.list.consent || this.work.list.chair_first) this.begin();
    else if (this.closing && this.work.list.background && !this.#described) this.begin();
    else if (this.closing && !("around" in wanted)) this.#resume();
    else this.#drawProgress();
    return true;
  }

  async lookForMore() {
    if (!(await this.#replenish({ more: true }))) this.problem.say(t("There is no connection."));
    else if (this.closing) this.problem.say(t("There are no new items."));
  }

  /** Another tab or device may have gone on meanwhile. */
  async #awaken() {
    this.#stopwatch.tick();
    const { panel } = this;
    if (document.hidden || !this.#started) return;
    const before = panel?.answer;
    await Promise.all([this.saver.flush(), this.#replenish()]);
    const decided = !this.saver.undecided.includes(panel?.slot ?? "");
    if (panel === this.panel && !before && panel?.answer && decided) this.advance();
  }

  // What the rater does.

  answer(/** @type {string} */ answer) {
    const { panel } = this;
    if (!panel) return;
    const { task, index, question } = panel;
    this.history.push({ task, index, before: panel.answer, answer });
    const clashed = this.saver.undecided.includes(panel.slot);
    const once = { seconds: this.#stopwatch.take(task) };
    this.work.change(task, question, { answer }, { choosing: clashed, once });
    if (clashed) return this.#afterChoice(panel);
    if (!panel.sheet.lesson) return this.advance();
    panel.update();
    this.#drawProgress();
    panel.onward.focus();
    changed();
  }

  /** Take the rater's choice between what they said in two places. */
  decide(/** @type {Fields} */ chosen) {
    if (!this.panel) return;
    if (chosen.answer) return this.answer(chosen.answer);
    this.work.change(this.panel.task, this.panel.question, chosen, { choosing: true });
    this.#afterChoice(this.panel);
  }

  #afterChoice(/** @type {QuestionPanel} */ panel) {
    if (this.saver.undecided.includes(panel.slot)) panel.update();
    else this.#resume();
  }

  advance() {
    if (!this.panel) return;
    const { task, index } = this.panel;
    const open = this.work.openQuestion(task, index + 1);
    // A question passed over earlier is not forced on the rater again.
    if (open > index) return this.go(task, open);
    this.work.skip(task);
    this.go(this.#revisiting.shift() ?? this.work.nextOpen(task));
  }

  revisit(/** @type {string[]} */ tasks) {
    this.#revisiting = tasks;
    this.go(tasks.shift());
  }

  undo() {
    const last = this.history.pop();
    if (!last) return;
    const { task, index, before } = last;
    const once = { seconds: this.#stopwatch.take(task) };
    this.work.change(
      task,
      this.work.sheet(task).item.questions[index],
      { answer: before },
      { once },
    );
    this.go(task, index);
  }

  forward() {
    if (!this.panel) return;
    const { task, index, sheet } = this.panel;
    if (index + 1 < sheet.item.questions.length) return this.go(task, index + 1);
    const { order } = this.work;
    this.work.skip(task);
    this.go(this.#revisiting.shift() ?? order[order.indexOf(task) + 1] ?? this.work.nextOpen(task));
  }

  back() {
    const [{ order }, { panel }] = [this.work, this];
    if (panel?.index) return this.go(panel.task, panel.index - 1);
    const previous = panel ? order[order.indexOf(panel.task) - 1] : order.at(-1);
    if (previous) this.go(previous, Infinity);
  }

  guide() {
    if (!this.panel) return;
    const { task, index } = this.panel;
    this.#guided = task;
    this.present(() => guideScreen(this, this.work.sheet(task), () => this.go(task, index)));
  }

  toggleExamples() {
    this.#settings.put("examples", !root.classList.toggle("terse"));
    this.#drawProgress();
    this.panel?.measure();
  }

  // What is shown.

  /** A choice that waits comes first, and then the first open item. */
  #resume() {
    const [task, question] = this.saver.undecided[0]?.split("/") ?? [];
    return task ? this.go(task, question) : this.go(this.work.nextOpen());
  }

  /**
   * Show a question of an item, by default its first open one; or without an item, the end.
   * @param {string} [task] @param {number | string} [wanted] The question's index or id.
   * @returns {Promise<void>}
   */
  async go(task, wanted) {
    const { work } = this;
    if (!task) return this.#close();
    if (!work.has(task)) await this.#replenish({ around: task });
    if (!(work.sheets.has(task) && work.place(task))) {
      if (!(this.panel || this.closing)) this.#close();
      return this.problem.say(
        t("That item cannot be fetched just now. Please try again in a moment."),
      );
    }
    const sheet = work.sheet(task);
    const { questions } = sheet.item;
    const asked =
      typeof wanted === "string" ? questions.findIndex(({ id }) => id === wanted) : wanted;
    const index = Math.min(Math.max(0, asked ?? work.openQuestion(task)), questions.length - 1);
    const before =
      task === this.#task && this.panel?.sheet.languages?.asked === sheet.languages?.asked
        ? this.panel
        : null;
    const last = this.panel?.paper;
    this.#leave();
    this.#guided = undefined;
    this.#stopwatch.tick(task);
    const seen =
      work.place(task)?.kind === "guess" ? t("You have seen this text before.") : undefined;
    const paper = before?.paper ?? new Paper(sheet, seen, last);
    paper.enlarge(false);
    const panel = new QuestionPanel(this, sheet, index, paper);
    this.panel = panel;
    // Examples and guidance are read once, unless the rater has chosen otherwise.
    const examples = this.#settings.get("examples") ?? (innerWidth >= 700 && !panel.familiar);
    root.classList.toggle("terse", !examples);
    if (before) before.element.replaceWith(panel.element);
    else present(this.#desk(panel));
    this.#drawProgress();
    if (before) return panel.bringIntoView();
    paper.reveal();
    panel.measure();
    panel.heading.setAttribute(
      "aria-describedby",
      `place ${paper.whole ? "paper" : "passage"} tip`,
    );
    panel.heading.focus({ preventScroll: true });
  }

  #close() {
    const [said, words] = [this.closing, closingKey(this)];
    if (said === words) return;
    this.present(() => closingScreen(this));
    this.closing = words;
    if (!said) this.saver.flush().then(() => Boolean(this.closing) && this.#replenish());
  }

  #leave() {
    this.panel = null;
    this.closing = "";
    this.problem.say();
    changed();
  }

  present(/** @type {() => Child} */ screen) {
    this.#screen = screen;
    this.#leave();
    this.#drawProgress = () => {};
    this.#stopwatch.tick(null);
    present(screen());
  }

  #desk(/** @type {QuestionPanel} */ { task, paper, element }) {
    const title = h("h1", { id: "place" });
    const bar = h("progress", { "aria-label": t("Items finished") });
    const left = h("span.ph-note");
    const last = h("span.last");
    const undo = keyed("u", "tool", () => this.undo(), t("Undo"));
    const back = keyed("←", "tool", () => this.back(), t("Back"));
    const next = keyed("→", "tool", () => this.forward());
    const examples = h("button.quiet", {
      "aria-keyshortcuts": "E",
      onclick: () => this.toggleExamples(),
    });
    const guide = h(
      "button.quiet",
      { "aria-keyshortcuts": "H", onclick: () => this.guide() },
      t("Guide"),
    );
    const clashes = h("button.clashes", { onclick: () => this.#resume() });
    const ended = h(
      "p.notice",
      { role: "status" },
      t("This round has now closed. Thank you. You may finish this item, or stop here."),
    );
    this.#drawProgress = () => {
      ended.hidden = this.work.ended !== task;
      const { kind, number, total, finished, minutes } = this.work.progress(task);
      const { undecided } = this.saver;
      title.textContent = titleOf(kind, { number, total });
      Object.assign(bar, { max: total, value: finished });
      left.textContent =
        kind === "guess" ? t("Optional") : t("About {minutes} min left", { minutes });
      undo.disabled = this.history.length === 0;
      const said = this.history.at(-1);
      const asked = said && this.work.sheet(said.task).item.questions[said.index];
      last.textContent = asked
        ? t("Last answer: {answer}", { answer: wordingOf(asked, said.answer) })
        : "";
      back.disabled = !this.panel?.index && this.work.order[0] === task;
      relabel(next, this.panel?.answer ? t("Next") : t("Skip"));
      examples.textContent = root.classList.contains("terse") ? t("Examples") : t("Hide examples");
      clashes.hidden = undecided.length === 0 || undecided.includes(this.panel?.slot ?? "");
      clashes.textContent = tn(
        "You answered {n} question differently in two places. Choose now",
        "You answered {n} questions differently in two places. Choose now",
        undecided.length,
      );
    };
    return h(
      `div.desk.${paper.whole ? "whole" : ""}.${paper.source ? "sourced" : ""}`,
      { "data-item": task },
      h(
        "div.top",
        null,
        title,
        h("div.progress", null, left, bar),
        examples,
        guide,
        languageMenu((language) => this.speak(language)),
      ),
      paper.source?.tabs,
      h("div.columns", null, paper.source?.element, paper.element, element),
      h(
        "div.bottom",
        null,
        this.problem.element,
        ended,
        clashes,
        h("div.row", null, back, undo, last, this.status, next),
      ),
    );
  }
}

new RaterPage().start();
