// The sentences of a text, one of which a rater may mark as deciding their answer.

import { fill, h } from "../common/dom.js";
import { changed } from "../common/taps.js";
import { t } from "../common/words.js";

/** @import {Sheet} from "wire/desks" */

export class Sentences {
  /** @type {(quote: string) => void} */
  #mark = () => {};

  constructor(/** @type {Sheet} */ { item, sentences = [] }) {
    this.letters = [...item.text]; // The server counts code points, as a string's index does not.
    this.all = sentences.map(([from, to]) => {
      const [start, stop] = [Number(from), Number(to)];
      const element = h("span.sentence", {
        role: "button",
        tabIndex: -1,
        onclick: (event) => {
          // After a tap the keys keep their usual meanings.
          if (event.detail) element.blur();
          this.#toggle(element, `${start}-${stop}`);
        },
      });
      return { start, stop, element };
    });
    this.first = this.all.find(({ start }) => start >= item.start) ?? this.all.at(0);
    this.tip = h("p.tip", { id: "tip", role: "status", hidden: !this.first });
  }

  /** @param {number} from @param {number} to */
  piece(from, to) {
    return this.letters.slice(from, to).join("");
  }

  /**
   * Give a stretch of the text as its sentences, with what lies between them.
   * @param {number} from @param {number} to
   */
  within(from, to) {
    const own = this.all.filter(({ start }) => from <= start && start < to);
    const pieces = own.map(({ start, element }, n) => [
      this.piece(own[n - 1]?.stop ?? from, start),
      element,
    ]);
    return [pieces, this.piece(own.at(-1)?.stop ?? from, to)];
  }

  /**
   * Underline what is marked, which may be any span of words, and send taps to `mark`.
   * @param {string} quote As it is stored: "start-stop". @param {(quote: string) => void} mark
   */
  show(quote, mark) {
    this.#mark = mark;
    const [from, to] = quote ? quote.split("-").map(Number) : [0, 0];
    for (const { start, stop, element } of this.all) {
      const [first, last] = [Math.max(start, from), Math.min(stop, to)];
      element.setAttribute("aria-pressed", String(first < last));
      if (first < last) {
        const underlined = h("u", null, this.piece(first, last));
        fill(element, this.piece(start, first), underlined, this.piece(last, stop));
      } else fill(element, this.piece(start, stop));
    }
    const entry = this.all.find(({ start, stop }) => from < stop && start < to) ?? this.first;
    for (const one of this.all) one.element.tabIndex = one === entry ? 0 : -1;
    // Each fits one line of a phone, so that nothing moves under the finger.
    const words = quote
      ? t("Marked. Tap it again to clear it, or tap another.")
      : t("If you wish, tap the deciding sentence, then answer.");
    if (this.tip.textContent !== words) this.tip.textContent = words;
  }

  /** @param {HTMLElement} element @param {string} quote */
  #toggle(element, quote) {
    this.#mark(element.getAttribute("aria-pressed") === "true" ? "" : quote);
    changed(); // The second half of a double tap must not clear it.
  }

  /** Take the keyboard to the marked sentence, or else to the passage's first. */
  focus() {
    this.all.find(({ element }) => element.tabIndex === 0)?.element.focus();
  }

  /** The place of the sentence that has the keyboard, or -1. */
  get focused() {
    return this.all.findIndex(({ element }) => element === document.activeElement);
  }

  /** Act on a key while a sentence has the keyboard, and give whether it meant anything. */
  press(/** @type {string} */ key) {
    const at = this.focused;
    if (at < 0) return false;
    const { element } = this.all[at];
    const forward = getComputedStyle(element).direction === "rtl" ? -1 : 1;
    /** @type {Record<string, number>} */
    const steps = { ArrowRight: forward, ArrowLeft: -forward, ArrowDown: 1, ArrowUp: -1 };
    if (key in steps) this.all[at + steps[key]]?.element.focus();
    else if (key === "Enter" || key === " ") element.click();
    else return false;
    return true;
  }
}
