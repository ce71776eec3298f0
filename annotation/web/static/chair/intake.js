// The screens around a run: consent, background, welcome, and the question about AI help.

import { h } from "../common/dom.js";
import { ABOUT_YOU, backgroundForm, Form } from "../common/forms.js";
import { setting } from "../common/setting.js";
import { note } from "./parts.js";
import { publicationChoice } from "./publication.js";

/** @import {Turn} from "wire/desks" */
/** @import {ChairPage} from "./page.js" */

export const PRACTICE_RUN =
  "You already know something of this case, so this run is practice. It will not be counted in the comparison with AI models.";

/** Said in place of the button that would begin a case. The page moves on once it can. */
export function notReady() {
  const words =
    "The case is not ready, through no fault of yours. The researcher can see this, though you may wish to tell them too. Please come back by the same link.";
  return h("p.notice", { role: "status" }, words);
}

/** @param {ChairPage} page @param {Turn} turn */
export function consentScreen(page, turn) {
  const text = turn.consent;
  const decline = () =>
    page.present(
      page.narrow(
        "Thank you all the same",
        h("p", null, "Nothing has been recorded, and you may close this page."),
        h("button", { onclick: () => page.show(turn) }, "Read it again"),
      ),
    );
  return page.narrow(
    "Before you begin",
    h("p.ph-plain", null, text),
    h(
      "div.row.actions",
      null,
      h("button.primary", { onclick: () => page.act("seat/consent", { text }) }, "I agree"),
      h("button", { onclick: decline }, "I would rather not"),
    ),
    // Someone who is asked to agree to new words can take this back without doing so.
    turn.publishes && publicationChoice(page, turn),
  );
}

/** @param {ChairPage} page @param {Turn} turn */
export function backgroundScreen(page, { background }) {
  const send = (/** @type {object} */ answers) => page.act("seat/background", answers);
  return page.narrow(ABOUT_YOU, background && backgroundForm(background, send));
}

/** @param {ChairPage} page @param {Turn} turn */
export function welcomeScreen(page, turn) {
  const { game } = page;
  const begin = () => page.act("seat/begin");
  const lines = [
    game.introduction,
    "There is no time limit. What you type is saved as you go, so you can stop and come back by the same link.",
    "Please work alone, and without an AI assistant. You will be asked about that at the end.",
  ];
  const warmUp =
    "First comes a five-minute warm-up on a different matter, to get to know the page. It does not count.";
  const buttons = turn.warm_up
    ? [
        h("button.primary", { onclick: () => page.act("seat/warm-up") }, "Start the warm-up"),
        h("button", { onclick: begin }, `Skip it and ${game.begin.toLowerCase()}`),
      ]
    : h("button.primary", { onclick: begin }, game.begin);
  return page.narrow(
    turn.title,
    lines.map((line) => h("p", null, line)),
    turn.cases > 1 &&
      h("p", null, `This is the first of ${turn.cases} cases. You may rest between them.`),
    turn.practice && h("p.notice", null, PRACTICE_RUN),
    turn.practice_judge && game.practiceJudge && note(game.practiceJudge),
    turn.affordable
      ? [turn.warm_up && h("p", null, warmUp), h("div.row.actions", null, buttons)]
      : notReady(),
    publicationChoice(page, turn),
  );
}

/** @param {ChairPage} page @param {Turn} turn */
export function declarationScreen(page, { run }) {
  const [form, { end }] = [new Form(`declaration/${run}`), page.game];
  const options = {
    none: "No",
    language: "Only for spelling, grammar or translation",
    substance: "Yes, for drafting or advice",
  };
  const send = async () => {
    if (!form.fields.ai_help) return form.problem.say("Please choose one of the answers.");
    if (await page.act("seat/declare", { run, ...form.fields })) form.clear();
  };
  const question = "Did you use an AI assistant during this negotiation?";
  const box = h("textarea", { rows: 2, maxLength: setting.limits.comment });
  return page.narrow(
    `One question before ${end}`,
    h("p", null, `Everything is safely sent. Your answer here has no effect on ${end}.`),
    h("div.stacked", null, form.choice("ai_help", question, options)),
    form.text("note", "Anything to add (optional)", box),
    form.problem.element,
    h("p.actions", null, h("button.primary", { onclick: send }, `See ${end}`)),
  );
}
