import { fill, h, Problem, retype, typedIn } from "../common/dom.js";
import { choices } from "../common/forms.js";
import { chooser, toCopy } from "../common/notices.js";
import { call, failureIn } from "../common/server.js";
import { setting } from "../common/setting.js";
import { changed, confirmFirst, deliberate } from "../common/taps.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Fields} from "../common/saver.js" */
/** @import {ChairPage, TurnIn} from "./page.js" */

/**
 * @typedef {object} Control How one field is shown.
 * @property {string} label
 * @property {HTMLElement} input
 * @property {(value: string) => void} show
 * @property {(value: string) => string} [say] A value in words. Prose has no need of it.
 */

/**
 * What every move has: fields that save themselves, and the way to send them.
 * @template View
 */
export class Composer {
  /** @type {HTMLElement} */
  element = h("section.editor");
  /** On a narrow screen, the words of a button that leads here. */
  jump = "";
  problem = new Problem();
  /** @type {Map<string, Control>} */
  #controls = new Map();
  #clashes = h("div");
  #clashing = "";
  #setAside = h("div");
  sending = false;

  /** @param {ChairPage} page @param {TurnIn<View>} turn @param {Fields} blank */
  constructor(page, turn, blank) {
    this.page = page;
    this.turn = turn;
    this.view = turn.view;
    this.blank = blank;
    this.slot = `${turn.run}/${turn.follows}`;
  }

  /** @returns {Fields} */
  get fields() {
    return { ...this.blank, ...this.page.saver.fields(this.slot) };
  }

  // What a game gives.

  /** @returns {object} */
  move() {
    return this.fields;
  }

  /** What to say of each field that may not be left empty. @returns {Fields} */
  needed() {
    return {};
  }

  /** Bring whatever depends on the fields up to date. */
  reflect() {}

  // What a game builds its form from.

  /** The form's title, with whether it is saved and any choice that waits. */
  masthead(/** @type {string} */ title) {
    const head = h("div.masthead", null, h("h2", null, title), this.page.status);
    return [head, this.#clashes, this.#setAside];
  }

  /**
   * @template {HTMLInputElement | HTMLTextAreaElement} Box
   * @param {string} name @param {string} label @param {Box} input
   */
  bind(name, label, input) {
    input.oninput = () => this.change({ [name]: typedIn(input) }, { typing: true });
    const say = input instanceof HTMLInputElement ? String : undefined;
    this.#controls.set(name, { label, input, say, show: (value) => retype(input, value) });
    return input;
  }

  /** @param {string} name @param {string} label */
  field(name, label) {
    const box = h("textarea", { dir: "auto", rows: 2 });
    return h("label.field", null, label, this.bind(name, label, box));
  }

  /** @param {string} name @param {string} label @param {Record<string, Child>} options */
  choice(name, label, options) {
    const group = choices(label, options, "", (value) => this.change({ [name]: value }));
    const radios = [...group.querySelectorAll("input")];
    this.#controls.set(name, {
      label,
      input: radios[0],
      say: (value) =>
        radios.find((one) => one.value === value)?.parentElement?.textContent ?? value,
      show(value) {
        for (const radio of radios) radio.checked = radio.value === value;
      },
    });
    return group;
  }

  /** @param {string} name @param {string} label */
  tick(name, label) {
    const onchange = () => this.change({ [name]: input.checked ? "yes" : "" });
    const input = h("input", { type: "checkbox", onchange });
    const show = (/** @type {string} */ value) => (input.checked = Boolean(value));
    this.#controls.set(name, { label, input, say: () => "Yes", show });
    return h("label.choice", null, input, label);
  }

  /** A button that makes a move. @param {string} label @param {() => unknown} act */
  button(label, act, classes = "primary.send") {
    return deliberate(classes, label, act);
  }

  // Saving.

  /** @param {Fields} edits @param {{typing?: boolean, choosing?: boolean}} [how] */
  change(edits, how) {
    const [fields, controls] = [{ ...this.fields, ...edits }, [...this.#controls]];
    const chosen = controls.flatMap(([name, { label, say }]) =>
      say && fields[name] ? [`${label} ${say(fields[name])}`] : [],
    );
    const label = {
      about: [this.turn.title, ...chosen].join("\n"),
      prose: controls.filter(([, { say }]) => !say).map(([name]) => name),
    };
    this.problem.say();
    this.page.saver.change(this.slot, edits, label, { blank: this.blank, ...how });
    this.update();
  }

  /** Show the fields as they now stand. */
  update() {
    const { fields } = this;
    for (const [name, { show }] of this.#controls) show(fields[name] ?? "");
    this.reflect();
    const others = this.page.saver.others(this.slot);
    const clashes = Object.keys(others).map((name) => [name, fields[name] ?? "", ...others[name]]);
    if (JSON.stringify(clashes) === this.#clashing) return;
    this.#clashing = JSON.stringify(clashes);
    fill(
      this.#clashes,
      clashes.map((clash) => this.#offer(clash)),
    );
    changed();
  }

  #offer(/** @type {string[]} */ [name, ...values]) {
    const { label, say } = this.#controls.get(name) ?? { label: name };
    const choose = (/** @type {string} */ chosen) => {
      const dropped = say ? [] : values.filter((value) => !chosen.includes(value));
      const summary = h("summary", null, "The wording that you did not keep");
      if (dropped.length > 0) this.#setAside.append(h("details", null, summary, toCopy(dropped)));
      this.change({ [name]: chosen }, { choosing: true });
    };
    const [newest, compare] = [this.page.saver.newest(this.slot, name), "seat/compare"];
    return chooser({ label: label.replace(/[?…]$/, ""), values, newest, compare, say, choose });
  }

  // Sending.

  /**
   * The first part that cannot be sent as it is, and what to say about it.
   * @returns {[string, string] | null}
   */
  objection() {
    const [missing, limit] = [this.needed(), setting.limits.part];
    for (const [name, text] of Object.entries(this.fields)) {
      if (!text.trim() && missing[name]) return [name, missing[name]];
      if ([...text.trim()].length > limit) {
        return [name, `Please shorten this part to ${limit.toLocaleString("en")} characters.`];
      }
    }
    return null;
  }

  ready() {
    if (!this.#decided()) return false;
    const [name, words] = this.objection() ?? [];
    this.problem.say(words);
    if (name) this.#controls.get(name)?.input.focus();
    return !name;
  }

  #decided() {
    if (!this.page.saver.undecided.includes(this.slot)) return true;
    this.problem.say("Please first choose between the two versions above.");
    this.#clashes.scrollIntoView();
    return false;
  }

  confirm(/** @type {string} */ action) {
    const warning = "Once it is sent, it cannot be taken back.";
    const words = { title: `${action}?`, warning, no: "Keep editing", yes: "Yes, send it" };
    if (!this.ready()) return;
    const seen = JSON.stringify(this.fields);
    confirmFirst(words, () => this.send(() => this.move(), seen));
  }

  /** Send a move, but only one that is made of the fields as the person has `seen` them. */
  async send(move = () => this.move(), seen = JSON.stringify(this.fields)) {
    if (this.sending) return;
    const { page, slot, turn } = this;
    this.sending = true;
    this.element.classList.add("sending");
    try {
      await page.saver.flush();
      if (page.saver.failure) throw page.saver.failure;
      if (page.editor !== this || !this.#decided()) return;
      if (seen !== JSON.stringify(this.fields)) {
        return this.problem.say(
          "This was changed on another device, so it was not sent. Please read it again.",
        );
      }
      const sending = { run: turn.run, follows: turn.follows, revision: page.saver.revision(slot) };
      await page.ask(() => call("seat/send", { ...sending, move: move() }));
    } catch (caught) {
      const { final, message } = failureIn(caught);
      const advice = " Your text is still here. Please send it again in a moment.";
      this.problem.say(message + (final ? "" : advice));
      page.saver.flush();
    } finally {
      this.sending = false;
      this.element.classList.remove("sending");
    }
  }
}
