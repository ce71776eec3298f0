// The screens around a run: consent, background, welcome, and the question about AI help.

const PRACTICE_RUN = "You already know something of this case, so this run is practice. It will not be counted in the comparison with AI models.";

/** One choice among several. `pick` is told each change. */
function choices(legend, options, chosen, pick) {
  const inputs = Object.entries(options).map(([value, label]) =>
    h("label.choice", null, h("input", { type: "radio", name: legend, checked: value === chosen, onchange: () => pick(value) }), label));
  return h("fieldset.field", null, h("legend", null, legend), h("div.choices", null, inputs));
}

function consentScreen(page, { consent }) {
  const decline = () => page.present(page.narrow("Thank you all the same",
    h("p", null, "Nothing has been recorded, and you may close this page."),
    h("button", { onclick: () => page.start() }, "Read it again")));
  return page.narrow("Before you begin",
    h("p.ph-plain", null, consent),
    h("div.row.actions", null,
      h("button.primary", { onclick: () => page.start("seat/consent", { text: consent }) }, "I agree"),
      h("button", { onclick: decline }, "I would rather not")));
}

function backgroundScreen(page) {
  const form = new Kept(page.who, "background", { years: "", drafting: "", language: "" });
  const input = (name, properties) =>
    h("input", { type: "text", value: form.fields[name], oninput: (event) => form.set(name, event.target.value), ...properties });
  const problem = h("p.ph-problem", { role: "alert", hidden: true });
  const send = async () => {
    const { drafting, language } = form.fields;
    const years = form.fields.years.trim();
    problem.hidden = /^(\d|[0-7]\d|80)?$/.test(years);
    problem.textContent = "Please give the years as a whole number up to 80, or leave the box empty.";
    if (!problem.hidden) return;
    if (await page.start("seat/background", { years: years ? Number(years) : null, drafting: drafting || null, language })) form.clear();
  };
  return page.narrow("Three questions about you",
    h("p", null, "They are used to describe those who took part. You may leave any of them blank."),
    h("label.field", null, "Years of diplomatic or similar service", input("years", { inputMode: "numeric", className: "short" })),
    choices("Have you drafted multilateral texts?", { never: "Never", sometimes: "A few times", often: "Often" }, form.fields.drafting, (value) => form.set("drafting", value)),
    h("label.field", null, "Your main working language", input("language", { maxLength: 80 })),
    problem,
    h("p.actions", null, h("button.primary", { onclick: send }, "Continue")));
}

function welcomeScreen(page, turn) {
  const begin = () => page.start("seat/begin");
  return page.narrow(turn.title,
    h("p", null, GAME.introduction),
    h("p", null, "There is no time limit. What you type is saved as you go, so you can stop and come back by the same link."),
    h("p", null, "Please work alone, and without an AI assistant. You will be asked about that at the end."),
    turn.practice && h("p.notice", null, PRACTICE_RUN),
    turn.practice_judge && GAME.practiceJudge && h("p.ph-note", null, GAME.practiceJudge),
    turn.warm_up && h("p", null, "First comes a five-minute warm-up on a different matter, to get to know the page. It does not count."),
    h("div.row.actions", null, turn.warm_up
      ? [h("button.primary", { onclick: () => page.start("seat/warm-up") }, "Start the warm-up"), h("button", { onclick: begin }, `Skip it and ${GAME.begin.toLowerCase()}`)]
      : h("button.primary", { onclick: begin }, GAME.begin)));
}

function declarationScreen(page, { run }) {
  const form = new Kept(page.who, `declaration/${run}`, { ai_help: "", note: "" });
  const options = { none: "No", language: "Only for spelling, grammar or translation", substance: "Yes, for drafting or advice" };
  const problem = h("p.ph-problem", { role: "alert", hidden: true }, "Please choose one of the answers.");
  const send = async () => {
    problem.hidden = Boolean(form.fields.ai_help);
    if (problem.hidden && (await page.start("seat/declare", { run, ...form.fields }))) form.clear();
  };
  const note = h("textarea", { rows: 2, value: form.fields.note, maxLength: page.limits.comment, oninput: () => form.set("note", note.value) });
  return page.narrow(`One question before ${GAME.end}`,
    h("p", null, `Everything is safely sent. Your answer here has no effect on ${GAME.end}.`),
    h("div.stacked", null, choices("Did you use an AI assistant during this negotiation?", options, form.fields.ai_help, (value) => form.set("ai_help", value))),
    h("label.field", null, "Anything to add (optional)", note),
    problem,
    h("p.actions", null, h("button.primary", { onclick: send }, `See ${GAME.end}`)));
}

/** A short form's answers, which outlast a reload. */
class Kept {
  constructor(who, key, blank) {
    Object.assign(this, { key, shelf: new Shelf(who, "forms") });
    this.fields = { ...blank, ...this.shelf.get(key) };
  }

  set(name, value) {
    this.fields[name] = value;
    this.shelf.put(this.key, this.fields);
  }

  clear() {
    this.shelf.remove(this.key);
  }
}
