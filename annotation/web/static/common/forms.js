// Short forms, and the one that asks chairs and raters about themselves.

import { h, Problem, typedIn } from "./dom.js";
import { LocalStore } from "./local_store.js";
import { t } from "./words.js";

/** @import {Asked} from "wire/desks" */
/** @import {Child} from "./dom.js" */
/** @import {Fields} from "./saver.js" */

export const aboutYou = () => t("Three questions about you");

/**
 * One choice among several. `pick` is told each change.
 * @param {string} legend @param {Record<string, Child>} options
 * @param {string} chosen @param {(value: string) => void} pick
 */
export function choices(legend, options, chosen, pick) {
  const inputs = Object.entries(options).map(([value, label]) => {
    const radio = { type: "radio", name: legend, value, checked: value === chosen };
    return h("label.choice", null, h("input", { ...radio, onchange: () => pick(value) }), label);
  });
  return h("fieldset.field", null, h("legend", null, legend), h("div.choices", null, inputs));
}

/** A short form's answers, which outlast a reload. */
export class Form {
  /** @type {LocalStore<Fields>} */
  #store = new LocalStore("forms");
  problem = new Problem();

  constructor(/** @type {string} */ key) {
    this.key = key;
    this.fields = this.#store.get(key) ?? {};
  }

  /** @param {string} name @param {string} value */
  #set(name, value) {
    this.fields[name] = value;
    this.#store.put(this.key, this.fields);
  }

  /** @param {string} name @param {string} label @param {HTMLInputElement | HTMLTextAreaElement} box */
  text(name, label, box) {
    box.value = this.fields[name] ?? "";
    box.oninput = () => this.#set(name, typedIn(box));
    return h("label.field", null, label, box);
  }

  /** @param {string} name @param {string} label @param {Fields} options */
  choice(name, label, options) {
    return choices(label, options, this.fields[name], (value) => this.#set(name, value));
  }

  clear() {
    this.#store.remove(this.key);
  }
}

/** @param {Asked} asked @param {(answers: object) => Promise<boolean>} send Says if they arrived. */
export function backgroundForm({ years, often, language, answers }, send) {
  const form = new Form("background");
  const onclick = async () => {
    const typed = form.fields[years[0]]?.trim() ?? "";
    if (!/^(\d|[0-7]\d|80)?$/.test(typed)) {
      return form.problem.say(
        t("Please give the years as a whole number up to 80, or leave the box empty."),
      );
    }
    const given = {
      [years[0]]: typed ? Number(typed) : null,
      [often[0]]: form.fields[often[0]] || null,
      [language[0]]: form.fields[language[0]] ?? "",
    };
    if (await send(given)) form.clear();
  };
  return [
    h(
      "p",
      null,
      t("They are used to describe those who took part. You may leave any of them blank."),
    ),
    form.text(years[0], years[1], h("input.short", { type: "text", inputMode: "numeric" })),
    form.choice(often[0], often[1], answers),
    form.text(language[0], language[1], h("input", { type: "text", maxLength: 80 })),
    form.problem.element,
    h("p.actions", null, h("button.primary", { onclick }, t("Continue"))),
  ];
}
