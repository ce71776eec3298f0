// The screens before and after the items. Enter presses the primary button of each.

import { h, plural } from "../common/dom.js";
import { ABOUT_YOU, backgroundForm } from "../common/forms.js";
import { setting } from "../common/setting.js";
import { keyed } from "./question.js";

/** @import {Asked, Item} from "wire/desks" */
/** @import {Child} from "../common/dom.js" */
/** @import {RaterPage} from "./page.js" */

const STEPS = [
  "Read the highlighted passage. The rest is there for context. If nothing is highlighted, read the whole text. You are not told who wrote it.",
  "Choose what the text says, whether or not you agree with it. Your choice is saved, and the next question appears.",
  "Before you choose, you may tap the sentence that decides your answer, add a note, or say that no answer fits.",
  "“Undo” takes back a slip. Stop whenever you like, and return by the same link.",
];
const KEYS = {
  "0–9": "answer",
  C: "can’t tell",
  M: "go to the sentences, where arrows move and Enter marks",
  U: "undo",
  "←": "back",
  "→": "skip",
  H: "this guide",
};

/** @param {RaterPage} page @param {string} title @param {Child[]} content */
function screen(page, title, ...content) {
  const whose = h("p.ph-note", null, "Rating as ", h("bdi", null, setting.name));
  return h(
    "div.narrow",
    null,
    h("header.masthead", null, h("div", null, h("h1", { tabIndex: -1 }, title), whose)),
    content,
    page.problem.element,
  );
}

/** @param {RaterPage} page @param {string} text */
export function consentScreen(page, text) {
  const declined = screen(
    page,
    "Thank you all the same",
    h("p", null, "Nothing has been recorded, and you may close this page."),
    h("button", { onclick: () => page.begin() }, "Read it again"),
  );
  return screen(
    page,
    "Before you begin",
    h("p.ph-plain.consent", null, text),
    h(
      "div.row",
      null,
      h("button.primary", { onclick: () => page.agree(text) }, "I agree"),
      h("button", { onclick: () => page.present(declined) }, "I would rather not"),
    ),
  );
}

/** @param {RaterPage} page @param {Asked} asked */
export function backgroundScreen(page, asked) {
  return screen(
    page,
    ABOUT_YOU,
    backgroundForm(asked, (answers) => page.describe(answers)),
  );
}

export function chairFirstScreen(/** @type {RaterPage} */ page) {
  const lines = [
    "You have also been invited to chair this negotiation. Rating shows how texts are scored, so your run can count in the study only if you finish it before you rate.",
    "Please open your chair's link now, and come back to this one afterwards.",
  ];
  return screen(
    page,
    "Please chair first",
    lines.map((line) => h("p", null, line)),
    h("button", { onclick: () => page.agree(null) }, "Rate now, and let my run be practice"),
  );
}

/** @param {RaterPage} page @param {Item} item @param {() => void} [resume] */
export function guideScreen(page, item, resume) {
  const { work } = page;
  const practice = work.open.filter(({ kind }) => kind === "practice").length;
  const { stage, minutes } = work.list;
  const keys = Object.entries(KEYS).map(([key, use]) =>
    h("li", null, h("kbd", null, key), ` ${use}`),
  );
  return screen(
    page,
    "How this works",
    h("p", { dir: "auto" }, item.background),
    h(
      "ol.guide",
      null,
      STEPS.map((step) => h("li", null, step)),
    ),
    h("ul.keys", { "aria-label": "Keys" }, keys),
    h(
      "p",
      null,
      stage === "working" && `Your share should take about ${plural(minutes, "minute")} in all. `,
      practice > 0 && `First, ${plural(practice, "practice item")} that will not count.`,
    ),
    resume
      ? h("button.primary", { onclick: resume }, "Back to my item")
      : h("button.primary", { onclick: () => page.go(work.nextOpen()) }, "Start rating"),
  );
}

/** How the rater stands once no item is open: a title, and what to say under it. */
function closingWords(/** @type {RaterPage} */ { work, saver }) {
  const { places, coming, stage, spare } = work.list;
  const items = places.filter(({ kind }) => kind === "item");
  const skipped = items.filter((place) => work.skipped(place)).length;
  let saved = "Everything is saved, and you may close this page.";
  if (saver.pending.length) saved = "Once this page says “Saved”, you may close it.";
  if (saver.refused.length)
    saved = "Some answers could not be saved: please see the top of this page.";
  if (coming || work.list.may_grow)
    return ["One moment", "Any further items will appear as soon as they can be fetched."];
  const more = spare ? " There are more items, if you would like to do more than was asked." : "";
  if (stage === "finished") return ["Thank you", `You have finished your share. ${saved}${more}`];
  if (stage === "closed")
    return ["This round has closed", `Thank you for taking part. Nothing more is asked. ${saved}`];
  if (stage === "not_needed")
    return ["Thank you", `No more items are left for you, so nothing more is asked. ${saved}`];
  if (!skipped) {
    const thanks = places.length > 0 ? `Thank you for your work so far. ${saved} ` : "";
    const words = "Please come back by the same link when the researcher lets you know.";
    return ["Nothing to rate just now", `${thanks}${words}`];
  }
  return [
    `${plural(skipped, "item")} still to answer`,
    `You have answered ${items.length - skipped} of your ${plural(items.length, "item")} in full, and skipped ${skipped}. If you can, please go back to them: “Can’t tell” is a useful answer too. ${saved}`,
  ];
}

/** It differs whenever the closing screen would. */
export function closingKey(/** @type {RaterPage} */ page) {
  return String([closingWords(page), page.work.list.spare > 0]);
}

export function closingScreen(/** @type {RaterPage} */ page) {
  const { work } = page;
  const { places, coming, spare } = work.list;
  const skipped = places.filter((place) => place.kind === "item" && work.skipped(place));
  const [title, words] = closingWords(page);
  const more = spare ? "I have time for more" : "Look for new items";
  return screen(
    page,
    title,
    h("p", null, words),
    h(
      "div.row",
      null,
      skipped.length > 0 &&
        h(
          "button.primary",
          { onclick: () => page.revisit(skipped.map(({ id }) => id)) },
          `Return to ${plural(skipped.length, "skipped item")}`,
        ),
      page.history.length > 0 && keyed("u", "tool", () => page.undo(), "Undo"),
      places.length > 0 && h("button", { onclick: () => page.back() }, "Back"),
      !coming && h("button", { onclick: () => page.lookForMore() }, more),
      page.status,
    ),
  );
}
