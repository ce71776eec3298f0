// The control that changes the desk's language, and which language each part of an item is in.

import { h } from "../common/dom.js";
import { cachePage } from "../common/opening.js";
import { call } from "../common/server.js";
import { setting } from "../common/setting.js";
import { t } from "../common/words.js";

/** @import {Sheet} from "wire/desks" */

/** @param {(language: string) => Promise<void>} change */
export function languageMenu(change) {
  const { language, languages } = setting.spoken;
  const menu = h(
    "select.language",
    { "aria-label": t("Language") },
    Object.entries(languages).map(([value, name]) =>
      h("option", { value, lang: value, selected: value === language }, name),
    ),
  );
  menu.onchange = async () => {
    await change(menu.value);
    menu.value = setting.spoken.language;
  };
  return menu;
}

/** Take up another language's words, which the server then remembers for this browser. */
export async function speak(/** @type {string} */ language) {
  setting.spoken = await call("language", { language }, undefined, `${setting.base}/api`);
  Object.assign(document.documentElement, { lang: language, dir: setting.spoken.direction });
  if (!setting.preview) cachePage().catch(() => {});
}

/**
 * Give the `lang` and `dir` of some of a sheet's words. One kept by an earlier release has no languages.
 * @param {Sheet} sheet @param {string} words
 */
export function tongueOf({ languages }, words) {
  const lang = languages?.as_written.includes(words) ? languages.scenario : languages?.wording;
  return { lang: lang ?? "", dir: "auto" };
}
