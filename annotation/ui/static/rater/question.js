const COMMENT_MS = 1500;

/** One question on one item. Its answers name both, whatever is on screen when they are sent. */
function questionCard(page, item, question, place) {
  const key = `${item.id}/${question.id}`;
  const given = () => page.answerTo(item.id, question.id);
  const comment = h("textarea", {
    rows: 2,
    dir: "auto",
    maxLength: page.limits.comment,
    "aria-label": `Comment on ${question.label}`,
    value: page.comments.get(key) ?? given()?.comment ?? "",
  });
  const hint = h("p.ph-note", { hidden: Boolean(given()) }, "Your comment is saved together with your answer.");
  let timer;

  function save({ state, value }) {
    clearTimeout(timer);
    hint.hidden = true;
    page.give({ item: item.id, question: question.id, state, value, comment: comment.value });
  }

  comment.onchange = () => {
    if (given() && page.comments.get(key) !== undefined) save(given());
  };
  comment.oninput = () => {
    page.comments.put(key, comment.value);
    if (given()) page.status.say("Saving…");
    clearTimeout(timer);
    timer = setTimeout(comment.onchange, COMMENT_MS);
  };

  function choice(state, value, wording, example) {
    const checked = given()?.state === state && given().value === value;
    const input = h("input", { type: "radio", name: key, checked, onchange: () => save({ state, value }) });
    return h(`label.choice.${state}`, null, input,
      h("span", null, wording, example && h("span.example.guidance", null, example)));
  }

  return h("fieldset.question", { "data-question": question.id },
    h("legend", null,
      h("span.topic", null, place ? `${place} · ${question.label}` : question.label),
      h("h2", null, question.ask)),
    h("ul.guidance", null, [question.guide, ...question.rulings].filter(Boolean).map((line) => h("li", null, line))),
    question.levels.map((level, value) => choice("value", value, level.wording, level.example)),
    choice("cant_tell", null, "Can’t tell"),
    h("details", { open: Boolean(comment.value) }, h("summary", null, "Add a comment (optional)"), comment, hint));
}
