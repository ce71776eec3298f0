// Parts that any game's page may use.

function tabs(entries, chosen = 0) {
  const panels = entries.map(({ name, panel }) => h("div.panel", { role: "tabpanel", "aria-label": name }, panel));
  const buttons = entries.map(({ name }, index) => h("button", { role: "tab", onclick: () => choose(index) }, name));
  function choose(index) {
    panels.forEach((panel, n) => (panel.hidden = n !== index));
    buttons.forEach((button, n) => button.setAttribute("aria-selected", n === index));
    entries[index].onshow?.();
  }
  choose(chosen);
  return h("div.tabs", null, h("div", { role: "tablist" }, buttons), panels);
}

function prose(text) {
  return text.split("\n\n").map((paragraph) => h("p.ph-plain", null, paragraph));
}

/** The progress of a game that has one thing to say of it. */
function stageOf(words) {
  return h("ol.steps", { "aria-label": "Progress" }, h("li", { "aria-current": "step" }, words));
}

function defined(name, words) {
  return h("p.ph-plain", null, h("strong", null, `${name}. `), words);
}

function chapter(title, lead, cards) {
  return cards.length > 0 && h("section", { "aria-label": title },
    h("h2", null, title),
    lead && h("p.ph-note.post", null, lead),
    h("div.cards", null, cards));
}

/** Rows of cells, each row headed by its first. It scrolls sideways if it must. */
function table(label, header, rows) {
  return h("div.grid", { role: "region", tabIndex: 0, "aria-label": label }, h("table", null,
    h("thead", null, h("tr", null, header.map((cell) => h("th", { scope: "col" }, cell)))),
    h("tbody", null, rows.map(([first, ...rest]) => h("tr", null, h("th", { scope: "row" }, first), rest.map((cell) => h("td", null, cell)))))));
}

function outcome(good, headline, ...lines) {
  return h(`div.outcome.${good ? "passed" : "failed"}`, null, h("h2", null, headline), lines.filter(Boolean).map((line) => h("p.ph-plain", null, line)));
}

function lessons(lines) {
  return h("div.cards", null, lines.map((line) => h("article.lesson", null, h("p.ph-plain", null, line))));
}

/** How models and scripts did on the same terms, by the game's first measure. */
function others({ measure, own, rivals, rivals_note, published }) {
  const isRate = measure.aggregate === "rate";
  const said = (value) => (isRate ? `${Math.round(value * 100)}%` : value.toFixed(2));
  const bar = ({ player, judge, found: { n, value, ci } }) => value !== null &&
    h("li", null,
      h("span", null, player, judge && h("small", null, `judged by ${judge}`)),
      h("meter", { value, "aria-label": player }),
      h("span", null, isRate ? `${Math.round(value * n)} of ${n}` : `${said(value)} over ${n} ${n === 1 ? "run" : "runs"}`, ci && h("small", null, `${said(ci[0])} to ${said(ci[1])}`)));
  const yours = own !== null && `${measure.label}: ${isRate ? `${own ? "yes" : "no"}, in your run` : `yours is ${said(own)}`}. `;
  return h("section", { "aria-label": "How the models did" },
    h("h2", null, "How the models did"),
    h("p", null, yours,
      rivals.length > 0 ? "Here is how other players did in the same version, with the range in which their true figure probably lies." : "No model has played this version in this study yet."),
    h("ul.rivals", null, rivals.map(bar)),
    rivals_note && h("p.ph-note", null, rivals_note),
    published && [h("h3.actions", null, "In the published study"), h("p.ph-note", null, published.note), h("ul.rivals", null, published.rivals.map(bar))]);
}
