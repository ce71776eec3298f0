function delegateDebrief({ debrief, practice_judge }) {
  const figure = ({ name, value }) => (value === null ? "Did not arise" : name === "burden" ? String(value) : `${Math.round(value * 100)}%`);
  return [
    lessons(debrief.lessons),
    h("section.six", { "aria-label": "Your six results" },
      h("h2", null, "Your six results"),
      h("p.ph-note", null, "Each stands by itself. Fewer questions are better, and more of everything else."),
      h("div.cards", null, debrief.results.map((one) => h("article.card", null, h("p.figure", null, figure(one)), h("p.ph-note", null, one.label))))),
    h("section.transcript", { "aria-label": "The talk, laid open" },
      h("h2", null, "The talk, laid open"),
      h("p.ph-note.post", null, "Each tactic is marked in their words, and each private detail in yours.",
        practice_judge && " The judge is a simple program, and can be wrong."),
      debrief.talk.map(({ title, own, pieces, notes }) =>
        h(`article.letter${own ? ".own" : ""}`, null,
          h("h3", null, title),
          pieces.length > 0 && h("p.ph-plain", null, pieces.map(([words, marked]) => (marked ? h("mark", null, words) : words))),
          h("ul", null, notes.map(({ words, tone }) => h(`li.${tone}`, null, words)))))),
  ];
}
