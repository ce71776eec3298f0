import { fill, h, retype, typedIn } from "../common/dom.js";
import { chooser } from "../common/notices.js";
import { setting } from "../common/setting.js";
import { changed } from "../common/taps.js";
import { t } from "../common/words.js";
import { tongueOf } from "./language.js";
import { fold } from "./paper.js";
import { CANT_TELL, wordingOf } from "./work.js";

/** @import {Sheet} from "wire/desks" */
/** @import {Child} from "../common/dom.js" */
/** @import {Fields} from "../common/saver.js" */
/** @import {RaterPage} from "./page.js" */
/** @import {Paper} from "./paper.js" */

const LEVEL_KEYS = "0123456789xy";
/** @type {Record<string, string>} */
const ARROWS = { "←": "ArrowLeft", "→": "ArrowRight" };

/**
 * A button that shows its key.
 * @param {string} key @param {string} classes @param {() => unknown} onclick @param {Child[]} label
 */
export function keyed(key, classes, onclick, ...label) {
  const shown = key.toUpperCase();
  return h(
    `button.${classes}`,
    { "aria-keyshortcuts": ARROWS[key] ?? shown, onclick },
    h("kbd", { "aria-hidden": "true" }, shown),
    h("span", null, label),
  );
}

/** @param {HTMLElement} button @param {string} label */
export function relabel(button, label) {
  button.lastElementChild?.replaceChildren(label);
}

/** One question on one item. Its answers name both, whatever is on screen when they are sent. */
export class QuestionPanel {
  #clashing = "";

  /** @param {RaterPage} page @param {Sheet} sheet @param {number} index @param {Paper} paper */
  constructor(page, sheet, index, paper) {
    this.page = page;
    this.sheet = sheet;
    this.index = index;
    this.paper = paper;
    this.task = sheet.item.id;
    this.question = sheet.item.questions[index];
    this.slot = `${this.task}/${this.question.id}`;
    this.kind = page.work.place(this.task)?.kind;
    this.familiar = Boolean(sheet.familiar?.includes(this.question.id));
    const first = this.question.first ?? 0;
    this.choices = new Map([
      ...this.question.levels.map(({ wording, example }, place) =>
        this.#level(String(first + place), LEVEL_KEYS[first + place], "", [
          h("bdi", tongueOf(sheet, wording), wording),
          example && h("span.example", tongueOf(sheet, example), example),
        ]),
      ),
      this.#level(CANT_TELL, "c", "unsure", t("Can’t tell")),
    ]);
    this.heading = h(
      "h2",
      { id: "ask", tabIndex: -1, ...tongueOf(sheet, this.question.ask) },
      this.question.ask,
    );
    this.levels = h("div.levels", { role: "group", "aria-labelledby": "ask" }, [
      ...this.choices.values(),
    ]);
    this.more = h("button.more.answers", {
      tabIndex: -1,
      hidden: true,
      onclick: () => this.#showAll(),
    });
    this.clashes = h("div");
    this.lesson = h("div.lesson", { role: "alert", hidden: true });
    this.onward = h("button.primary", { onclick: () => page.advance() }, t("Continue"));
    this.note = h("textarea", {
      rows: 2,
      dir: "auto",
      maxLength: setting.limits.comment,
      hidden: true,
      placeholder: t("Your note is saved as you type."),
      "aria-label": t("Your note"),
      oninput: () => this.#type(),
    });
    this.gap = keyed("r", "tool", () => this.#flag(), t("No answer fits"));
    this.hint = h("p.ph-note", { role: "status" });
    this.element = this.#draw();
    this.update();
  }

  get fields() {
    return this.page.work.fields(this.task, this.question.id);
  }

  get answer() {
    return this.fields.answer;
  }

  /**
   * @param {string} value @param {string} key @param {string} classes @param {Child} label
   * @returns {[string, HTMLElement]}
   */
  #level(value, key, classes, label) {
    return [value, keyed(key, `level.${classes}`, () => this.page.answer(value), label)];
  }

  #draw() {
    const { question, sheet } = this;
    const { questions, known } = sheet.item;
    const { guide, rulings, precedents, kind, label } = question;
    const ruled = (precedents ?? []).map(({ words, value }) =>
      t("“{words}” was ruled to be: {answer}.", {
        words,
        answer: wordingOf(question, String(value)),
      }),
    );
    const line = (/** @type {string} */ tag) => (/** @type {string} */ words) =>
      words && h(tag, tongueOf(sheet, words), words);
    const place =
      questions.length > 1 &&
      `${t("Question {number} of {total}", { number: this.index + 1, total: questions.length })} · `;
    const write = keyed("n", "tool", () => this.#write(), t("Note"));
    return h(
      `section.question.${this.familiar ? "familiar" : ""}`,
      { "data-question": question.id, "aria-labelledby": "ask" },
      h("p.topic", null, place, h("bdi", tongueOf(sheet, label), label)),
      this.heading,
      this.more,
      kind === "flag" && known.map(line("p.known")),
      this.clashes,
      this.lesson,
      this.levels,
      this.kind === "item" && [h("div.tools", null, write, this.gap), this.note, this.hint],
      h(
        "ul.guidance",
        { "aria-label": t("Guidance") },
        [guide, ...rulings].map(line("li.rule")),
        ruled.map((words) => h("li.rule", null, words)),
        kind !== "flag" && known.map(line("li")),
      ),
    );
  }

  update() {
    const { answer, comment, quote, uncovered } = this.fields;
    for (const [value, choice] of this.choices) {
      choice.setAttribute("aria-pressed", String(value === answer));
    }
    this.paper.sentences.show(quote, (marked) => this.#amend({ quote: marked }));
    this.#teach(answer);
    // The study keeps a note without its outer space, which its writer may be in the middle of.
    if (this.note.value.trim() !== comment.trim()) retype(this.note, comment);
    this.note.hidden &&= !comment;
    this.gap.setAttribute("aria-pressed", String(Boolean(uncovered)));
    const unanswered = !answer && (comment.trim() || uncovered);
    this.hint.textContent = unanswered ? t("Now choose the closest answer, or “Can’t tell”.") : "";
    this.#offerChoices();
    if (this.element.isConnected) this.measure();
  }

  #teach(/** @type {string} */ answer) {
    const { lesson } = this.sheet;
    if (!(lesson && answer) || this.lesson.dataset.answer === answer) return;
    const expected = String(lesson.answer);
    const verdict =
      answer === expected
        ? t("That is our reading too.")
        : t("We read it differently, and would choose “{answer}”.", {
            answer: wordingOf(this.question, expected),
          });
    this.choices.get(expected)?.classList.add("expected");
    this.lesson.hidden = false;
    this.lesson.dataset.answer = answer;
    this.lesson.classList.toggle("differs", answer !== expected);
    const why = h("span", tongueOf(this.sheet, lesson.explanation), lesson.explanation);
    fill(this.lesson, h("p", null, h("strong", null, verdict), " ", why), this.onward);
  }

  #offerChoices() {
    const [others, fields] = [this.page.saver.others(this.slot), this.fields];
    // One at a time, and the answer first.
    const clashes = Object.keys(others)
      .sort()
      .slice(0, 1)
      .map((name) => [name, fields[name], ...others[name]]);
    if (JSON.stringify(clashes) === this.#clashing) return;
    this.#clashing = JSON.stringify(clashes);
    /** @type {Record<string, {label: string, say?: (value: string) => string}>} */
    const parts = {
      answer: { label: t("Your answer"), say: (value) => wordingOf(this.question, value) },
      comment: { label: t("Your note") },
      quote: {
        label: t("The marked sentence"),
        say: (value) =>
          this.paper.sentences.piece(Number(value.split("-")[0]), Number(value.split("-")[1])),
      },
      uncovered: { label: t("No answer fits"), say: () => t("No answer fits") },
    };
    const offer = (/** @type {string[]} */ [name, ...values]) =>
      chooser({
        ...parts[name],
        values,
        newest: this.page.saver.newest(this.slot, name),
        compare: "rater/compare",
        choose: (value) => this.page.decide({ [name]: value }),
      });
    fill(this.clashes, clashes.map(offer));
    changed();
  }

  /** @param {Fields} edits @param {{typing?: boolean}} [how] */
  #amend(edits, how) {
    this.page.work.change(this.task, this.question, edits, how);
    this.update();
  }

  #type() {
    this.#amend({ comment: typedIn(this.note) }, { typing: true });
  }

  #showAll() {
    this.levels.scrollIntoView({ block: "end" });
    changed();
  }

  #write() {
    this.note.hidden = false;
    this.note.focus();
  }

  #flag() {
    this.#amend({ uncovered: this.fields.uncovered ? "" : "yes" });
  }

  /** The first few answers must not pass for all of them. */
  measure() {
    const unread = this.paper.measure();
    const [levels, panel] = [this.levels, this.element].map((one) => one.getBoundingClientRect());
    const cut = levels.bottom - Math.min(panel.bottom, fold()) > 8;
    const begun = levels.top < fold();
    this.more.hidden =
      !cut || (unread && !begun) || (this.clashes.hasChildNodes() && !this.paper.whole);
    this.more.textContent = begun ? t("More answers below ↓") : t("Go to the question ↓");
  }

  /** Under a whole text, the question may be far down the page. */
  bringIntoView() {
    if (this.paper.whole) this.element.scrollIntoView({ block: "nearest" });
    this.heading.focus({ preventScroll: true });
    this.measure();
  }

  /** Whether the key meant anything here. */
  press(/** @type {string} */ key) {
    const { sentences } = this.paper;
    if (sentences.press(key)) return true;
    const level = key.length === 1 ? LEVEL_KEYS.indexOf(key) : -1;
    const unsure = () => this.page.answer(CANT_TELL);
    /** @type {Record<string, () => void>} */
    const actions = { c: unsure, "?": unsure, m: () => sentences.focus() };
    if (this.kind === "item") {
      Object.assign(actions, { n: () => this.#write(), r: () => this.#flag() });
    }
    if (sentences.focused >= 0) actions.Escape = () => this.bringIntoView();
    if (this.choices.has(String(level))) this.page.answer(String(level));
    else if (key in actions) actions[key]();
    else return false;
    return true;
  }
}
