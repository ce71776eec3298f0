// Parts that any game's page may use.

import { h } from "../common/dom.js";

/** @import {Debriefing, Rival} from "wire/desks" */
/** @import {Child} from "../common/dom.js" */

/** @param {{name: string, panel: Child, onshow?: () => unknown}[]} entries */
export function tabs(entries, chosen = 0) {
  const panels = entries.map(({ name, panel }) =>
    h("div.panel", { role: "tabpanel", "aria-label": name }, panel),
  );
  const buttons = entries.map(({ name }, index) =>
    h("button", { role: "tab", onclick: () => choose(index) }, name),
  );
  const choose = (/** @type {number} */ index) => {
    for (const [n, panel] of panels.entries()) {
      panel.hidden = n !== index;
      buttons[n].setAttribute("aria-selected", String(n === index));
    }
    entries[index].onshow?.();
  };
  choose(chosen);
  return h("div.tabs", null, h("div", { role: "tablist" }, buttons), panels);
}

export function prose(/** @type {string} */ text) {
  return text.split("\n\n").map((paragraph) => h("p.ph-plain", null, paragraph));
}

/** @param {Child[]} words */
export function note(...words) {
  return h("p.ph-note", null, words);
}

/** A card under a title, and perhaps a stance. @param {string} classes @param {Child} title @param {Child} stance @param {Child[]} content */
export function card(classes, title, stance, ...content) {
  return h(`article.${classes}`, null, h("header", null, h("h3", null, title), stance), content);
}

/** @param {boolean} good @param {string} words */
export function verdict(good, words) {
  return h(`span.stance.${good ? "accepts" : "rejects"}`, null, words);
}

/** The progress of a game that has one thing to say of it. */
export function stageOf(/** @type {string} */ words) {
  return h("ol.steps", { "aria-label": "Progress" }, h("li", { "aria-current": "step" }, words));
}

/** @param {string} name @param {string} words */
export function defined(name, words) {
  return h("p.ph-plain", null, h("strong", null, `${name}. `), words);
}

/** @param {string} title @param {Child[]} content */
export function section(title, ...content) {
  return h("section", { "aria-label": title }, h("h2", null, title), content);
}

/** @param {string} title @param {string | null} lead @param {Child[]} cards */
export function chapter(title, lead, cards) {
  const content = [lead && h("p.ph-note.post", null, lead), h("div.cards", null, cards)];
  return cards.length > 0 && section(title, content);
}

/** @param {string} summary @param {Child[]} content */
export function folded(summary, ...content) {
  return h("details", null, h("summary", null, summary), content);
}

/**
 * Rows of cells, each row headed by its first. It scrolls sideways if it must.
 * @param {string} label @param {string[]} header @param {Child[][]} rows
 */
export function table(label, header, rows) {
  const head = header.map((cell) => h("th", { scope: "col" }, cell));
  const body = rows.map(([first, ...rest]) => {
    const cells = rest.map((cell) => h("td", null, cell));
    return h("tr", null, h("th", { scope: "row" }, first), cells);
  });
  return h(
    "div.grid",
    { role: "region", tabIndex: 0, "aria-label": label },
    h("table", null, h("thead", null, h("tr", null, head)), h("tbody", null, body)),
  );
}

/** @param {boolean} good @param {string} headline @param {Child[]} lines */
export function outcome(good, headline, ...lines) {
  const said = lines.filter(Boolean).map((line) => h("p.ph-plain", null, line));
  return h(`div.outcome.${good ? "passed" : "failed"}`, null, h("h2", null, headline), said);
}

export function lessons(/** @type {string[]} */ lines) {
  const cards = lines.map((line) => h("article.lesson", null, h("p.ph-plain", null, line)));
  return h("div.cards", null, cards);
}

/** How models and scripts did on the same terms, by the game's first measure. */
export function others(/** @type {Debriefing} */ { measure, own, rivals, rivals_note, published }) {
  const isRate = measure.aggregate === "rate";
  const said = (/** @type {number} */ value) =>
    isRate ? `${Math.round(value * 100)}%` : value.toFixed(2);
  const bar = (/** @type {Rival} */ { player, judge, found: { n, value, ci } }) => {
    if (value === null) return null;
    const runs = n === 1 ? "run" : "runs";
    const figure = isRate ? `${Math.round(value * n)} of ${n}` : `${said(value)} over ${n} ${runs}`;
    return h(
      "li",
      null,
      h("span", null, player, judge && h("small", null, `judged by ${judge}`)),
      h("meter", { value, "aria-label": player }),
      h("span", null, figure, ci && h("small", null, `${said(ci[0])} to ${said(ci[1])}`)),
    );
  };
  const yours =
    own !== null && (isRate ? `${own ? "yes" : "no"}, in your run` : `yours is ${said(own)}`);
  const lead =
    rivals.length > 0
      ? "Here is how other players did in the same version, with the range in which their true figure probably lies."
      : "No model has played this version on the same terms yet.";
  return section(
    "How the models did",
    h("p", null, yours && `${measure.label}: ${yours}. `, lead),
    h("ul.rivals", null, rivals.map(bar)),
    rivals_note && note(rivals_note),
    published && [
      h("h3.actions", null, "In the published study"),
      note(published.note),
      h("ul.rivals", null, published.rivals.map(bar)),
    ],
  );
}
