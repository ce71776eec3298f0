// The screens before and after the items. Enter presses the primary button of each.

import { h } from "../common/dom.js";
import { aboutYou, backgroundForm } from "../common/forms.js";
import { setting } from "../common/setting.js";
import { t, tn } from "../common/words.js";
import { languageMenu, tongueOf } from "./language.js";
import { keyed } from "./question.js";

/** @import {Asked, Sheet} from "wire/desks" */
/** @import {Child} from "../common/dom.js" */
/** @import {RaterPage} from "./page.js" */

const steps = () => [
  t(
    "Read the highlighted passage. The rest is there for context. If nothing is highlighted, read the whole text. You are not told who wrote it.",
  ),
  t(
    "Choose the answer that fits the text, whatever your own views on its subject. Your choice is saved, and the next question appears.",
  ),
  t(
    "Before you choose, you may tap the sentence that decides your answer, add a note, or say that no answer fits.",
  ),
  t("“Undo” takes back a slip. Stop whenever you like, and return by the same link."),
];
const keyUses = () => ({
  "0–9": t("answer"),
  C: t("can’t tell"),
  M: t("go to the sentences, where arrows move and Enter marks"),
  U: t("undo"),
  "←": t("back"),
  "→": t("skip"),
  H: t("this guide"),
});

/** @param {RaterPage} page @param {string} title @param {Child[]} content */
function screen(page, title, ...content) {
  const whose = h("p.ph-note", null, t("Rating as"), " ", h("bdi", null, setting.name));
  const menu = languageMenu((language) => page.speak(language));
  const { credit } = setting.spoken;
  return h(
    "div.narrow",
    null,
    h("header.masthead", null, h("div", null, h("h1", { tabIndex: -1 }, title), whose), menu),
    content,
    page.problem.element,
    credit && h("p.ph-note.credit", null, credit),
  );
}

/** @param {RaterPage} page @param {string} text */
export function consentScreen(page, text) {
  const declined = () =>
    screen(
      page,
      t("Thank you all the same"),
      h("p", null, t("Nothing has been recorded, and you may close this page.")),
      h("button", { onclick: () => page.begin() }, t("Read it again")),
    );
  return screen(
    page,
    t("Before you begin"),
    h("p.ph-plain.consent", { lang: page.work.list.consent_language }, text),
    h(
      "div.row",
      null,
      h("button.primary", { onclick: () => page.agree(text) }, t("I agree")),
      h("button", { onclick: () => page.present(declined) }, t("I would rather not")),
    ),
  );
}

/** @param {RaterPage} page @param {Asked} asked */
export function backgroundScreen(page, asked) {
  return screen(
    page,
    aboutYou(),
    backgroundForm(asked, (answers) => page.describe(answers)),
  );
}

export function chairFirstScreen(/** @type {RaterPage} */ page) {
  const lines = [
    t(
      "You have also been invited to chair this negotiation. Rating shows how texts are scored, so your run can count in the study only if you finish it before you rate.",
    ),
    t("Please open your chair's link now, and come back to this one afterwards."),
  ];
  return screen(
    page,
    t("Please chair first"),
    lines.map((line) => h("p", null, line)),
    h("button", { onclick: () => page.agree(null) }, t("Rate now, and let my run be practice")),
  );
}

/** @param {RaterPage} page @param {Sheet} sheet @param {() => void} [resume] */
export function guideScreen(page, sheet, resume) {
  const { work } = page;
  const practice = work.open.filter(({ kind }) => kind === "practice").length;
  const { stage, minutes } = work.list;
  const keys = Object.entries(keyUses()).map(([key, use]) =>
    h("li", null, h("kbd", null, key), ` ${use}`),
  );
  return screen(
    page,
    t("How this works"),
    h("p", tongueOf(sheet, sheet.item.background), sheet.item.background),
    h(
      "ol.guide",
      null,
      steps().map((step) => h("li", null, step)),
    ),
    h("ul.keys", { "aria-label": t("Keys") }, keys),
    h(
      "p",
      null,
      stage === "working" &&
        `${tn("Your share should take about {n} minute in all.", "Your share should take about {n} minutes in all.", minutes)} `,
      practice > 0 &&
        tn(
          "First, {n} practice item that will not count.",
          "First, {n} practice items that will not count.",
          practice,
        ),
    ),
    sheet.languages?.by_model &&
      h("p", null, t("The questions were translated by a computer model.")),
    resume
      ? h("button.primary", { onclick: resume }, t("Back to my item"))
      : h("button.primary", { onclick: () => page.go(work.nextOpen()) }, t("Start rating")),
  );
}

/** How the rater stands once no item is open: a title, and what to say under it. */
function closingWords(/** @type {RaterPage} */ { work, saver }) {
  const { places, coming, stage, spare } = work.list;
  const items = places.filter(({ kind }) => kind === "item");
  const skipped = items.filter((place) => work.skipped(place)).length;
  let saved = t("Everything is saved, and you may close this page.");
  if (saver.pending.length) saved = t("Once this page says “Saved”, you may close it.");
  if (saver.refused.length)
    saved = t("Some answers could not be saved: please see the top of this page.");
  if (coming || work.list.may_grow)
    return [t("One moment"), t("Any further items will appear as soon as they can be fetched.")];
  const more = spare
    ? ` ${t("There are more items, if you would like to do more than was asked.")}`
    : "";
  if (stage === "finished")
    return [t("Thank you"), `${t("You have finished your share.")} ${saved}${more}`];
  if (stage === "closed")
    return [
      t("This round has closed"),
      `${t("Thank you for taking part. Nothing more is asked.")} ${saved}`,
    ];
  if (stage === "not_needed")
    return [
      t("Thank you"),
      `${t("No more items are left for you, so nothing more is asked.")} ${saved}`,
    ];
  if (!skipped) {
    const thanks = places.length > 0 ? `${t("Thank you for your work so far.")} ${saved} ` : "";
    const words = t("Please come back by the same link when the researcher lets you know.");
    return [t("Nothing to rate just now"), `${thanks}${words}`];
  }
  const answered = tn(
    "You have answered {answered} of your {n} item in full, and skipped {skipped}.",
    "You have answered {answered} of your {n} items in full, and skipped {skipped}.",
    items.length,
    { answered: items.length - skipped, skipped },
  );
  const plea = t("If you can, please go back to them: “Can’t tell” is a useful answer too.");
  return [
    tn("{n} item still to answer", "{n} items still to answer", skipped),
    `${answered} ${plea} ${saved}`,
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
  const more = spare ? t("I have time for more") : t("Look for new items");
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
          tn("Return to {n} skipped item", "Return to {n} skipped items", skipped.length),
        ),
      page.history.length > 0 && keyed("u", "tool", () => page.undo(), t("Undo")),
      places.length > 0 && h("button", { onclick: () => page.back() }, t("Back")),
      !coming && h("button", { onclick: () => page.lookForMore() }, more),
      page.status,
    ),
  );
}
