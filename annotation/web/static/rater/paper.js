import { h } from "../common/dom.js";
import { changed } from "../common/taps.js";
import { t } from "../common/words.js";
import { Sentences } from "./sentences.js";
import { Source } from "./source.js";

/** @import {Sheet} from "wire/desks" */

/** How far down the screen the desk can be seen. */
export function fold() {
  return document.querySelector(".bottom")?.getBoundingClientRect().top ?? innerHeight;
}

/**
 * Show what the text answers, if it has a source.
 * @param {string | null | undefined} text @param {Paper} [last] @returns {Source | null}
 */
function sourceOf(text, last) {
  return text ? new Source(text, last?.source) : null;
}

/**
 * The draft, with its passage highlighted.
 * A passage is shown in a box that scrolls. A whole text never is: the page itself scrolls.
 */
export class Paper {
  /** @param {Sheet} sheet @param {string} [caption] @param {Paper} [last] the item before */
  constructor(sheet, caption, last) {
    const { start, stop, source } = sheet.item;
    this.source = sourceOf(source, last);
    const sentences = new Sentences(sheet);
    const end = sentences.letters.length;
    this.sentences = sentences;
    this.whole = start === 0 && stop === end;
    const passage = sentences.within(start, stop);
    this.box = h(
      `div.ph-paper.${this.whole ? "" : "context"}`,
      { id: "paper", tabIndex: 0, role: "region", "aria-label": t("The text") },
      sentences.within(0, start),
      this.whole ? passage : h("mark", { id: "passage" }, passage),
      sentences.within(stop, end),
    );
    Object.assign(this.box, { lang: sheet.languages?.text ?? "", dir: "auto" });
    const task = this.whole ? t("Rate this whole text.") : t("Rate only the highlighted passage.");
    this.grow = h("button.quiet.grow", { onclick: () => this.enlarge(true) }, t("Enlarge"));
    this.more = h(
      "button.more",
      { tabIndex: -1, onclick: () => this.readOn() },
      t("The text goes on ↓"),
    );
    this.element = h(
      "div.draft",
      null,
      h("div.caption", null, h("p.task", null, caption ?? task), this.grow),
      sentences.tip,
      this.box,
      this.more,
      h("button.primary.shrink", { onclick: () => this.enlarge(false) }, t("Go to the question")),
    );
  }

  enlarge(/** @type {boolean} */ large) {
    this.element.classList.toggle("large", large);
    changed();
    if (this.element.isConnected) this.measure();
  }

  /** Say so whenever some of the text is out of sight below, and give whether it is. */
  measure() {
    const { box } = this;
    const scrolls = box.scrollHeight > box.clientHeight + 4;
    const below = this.whole
      ? box.getBoundingClientRect().bottom - fold()
      : box.scrollHeight - box.clientHeight - box.scrollTop;
    this.grow.hidden = !scrolls;
    this.more.hidden = !(this.whole || scrolls);
    const margin = Number.parseFloat(getComputedStyle(box).paddingBottom);
    return !this.more.classList.toggle("spent", below < margin);
  }

  readOn() {
    if (this.whole) scrollBy(0, 0.7 * innerHeight);
    else this.box.scrollBy(0, 0.7 * this.box.clientHeight);
  }

  /** Once it is on the page. */
  reveal() {
    const { box } = this;
    this.measure();
    const mark = box.querySelector("mark");
    const above = mark && Math.max(6, (box.clientHeight - mark.offsetHeight) / 2);
    if (mark && above) box.scrollTop = mark.offsetTop - above;
    this.measure();
  }
}
