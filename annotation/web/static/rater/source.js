import { h } from "../common/dom.js";
import { changed } from "../common/taps.js";
import { t } from "../common/words.js";

/** A source of up to so many characters stands above its text, and needs no tab. */
const SHORT = 300;

/** The prompt or document that a text answers: beside it on a wide screen, else behind a tab. */
export class Source {
  /** @param {string} words @param {Source | null | undefined} last that of the item before */
  constructor(words, last) {
    this.words = words;
    const isShort = words.length <= SHORT;
    const isSame = last?.words === words;
    const name = isSame ? t("The source, as before") : t("The source");
    this.box = h(
      "div.ph-paper",
      { tabIndex: 0, role: "region", "aria-label": t("The source"), dir: "auto" },
      words,
    );
    this.element = h(
      `div.source.${isShort ? "short" : ""}`,
      null,
      h("p.task", null, name),
      this.box,
    );
    const tab = (/** @type {string} */ label, /** @type {boolean} */ isSource) =>
      h(
        `button.tab.${isSource && !isSame ? "unread" : ""}`,
        { "aria-pressed": String(!isSource), onclick: () => this.#turn(isSource) },
        label,
      );
    this.buttons = [tab(t("The text"), false), tab(isSame ? name : t("Read the source"), true)];
    this.tabs = isShort ? null : h("div.source-tabs", null, this.buttons);
  }

  #turn(/** @type {boolean} */ toSource) {
    const [text, source] = this.buttons;
    text.setAttribute("aria-pressed", String(!toSource));
    source.setAttribute("aria-pressed", String(toSource));
    if (toSource) source.classList.remove("unread");
    this.element.closest(".desk")?.classList.toggle("at-source", toSource);
    changed();
    dispatchEvent(new Event("resize")); // The desk says anew what is out of sight.
  }
}
