// What a device keeps of one person's work: the changes that the study has yet to take, and what
// it said of those that it took. The second is kept in case the study goes back to a backup.

import { LocalStore } from "./local_store.js";
import { setting } from "./setting.js";

/** @import {Change, Slot} from "wire/desks" */

/**
 * @typedef {object} Label What a slot's work is, should the study not take it.
 * @property {string} about In words, with any choices that were made.
 * @property {string[]} prose The fields that hold typed text.
 * @property {object} [extra] What the desk's or the seat's changes carry besides.
 */
/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Change} change
 * @property {string} about
 * @property {boolean} [open] It has never been sent, so further typing may take its place.
 * @property {string} [refused] Why the study would not take it.
 */

export class Journal {
  /** @param {string} [who] */
  constructor(who) {
    /** @type {LocalStore<Entry>} */
    this.outbox = new LocalStore(`${setting.page}-outbox`, who);
    /** @type {LocalStore<Slot>} */
    this.slots = new LocalStore(`${setting.page}-slots`, who);
    /** @type {LocalStore<Label>} Of the slots that were changed on this device. */
    this.labels = new LocalStore(`${setting.page}-labels`, who);
  }

  /**
   * Put a change last in the outbox, or else before all that is there.
   * @param {Partial<Change> & {slot: string}} change @param {Label} label
   * @param {Partial<Entry> & {first?: boolean}} [marks]
   */
  add(change, { about, prose, extra }, { first, ...marks } = {}) {
    const id = change.id ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
    const places = this.outbox.entries().map(([key]) => Number.parseInt(key, 10));
    const middle = 5e8;
    const place = first ? Math.min(middle, ...places) - 1 : Math.max(middle, ...places) + 1;
    const blank = { base: null, fields: {}, before: {}, dismisses: {}, saved_at: null };
    const whole = { ...blank, prose, ...extra, ...change, id };
    const entry = { ...marks, key: `${place}-${id}`, about, change: whole };
    this.outbox.put(entry.key, entry);
    this.labels.put(change.slot, { about, prose, extra });
    return entry;
  }

  /** Offer again, ahead of all else, work that the study once took and no longer has. */
  recover(/** @type {Slot} */ { slot, revision, fields, rivals, at }, /** @type {Label} */ label) {
    const others = Object.entries(rivals).flatMap(([name, values]) =>
      values.map((value) => ({ [name]: value })),
    );
    for (const one of [...others, fields]) {
      const saved_at = (one === fields && at) || null;
      this.add({ slot, base: revision, fields: one, saved_at }, label, { first: true });
    }
  }

  /** A restored study may have forgotten the person, and know them anew by another pseudonym. */
  takeOver(/** @type {Journal} */ earlier) {
    for (const [name, slot] of earlier.slots.entries()) {
      const label = earlier.labels.get(name);
      if (label) this.recover(slot, label);
      earlier.slots.remove(name);
    }
    for (const { key, change, about } of earlier.outbox.values()) {
      this.add(change, { ...earlier.labels.get(change.slot), about, prose: change.prose });
      earlier.outbox.remove(key);
    }
  }

  /** The outbox, less each entry that a later one there carries on from. */
  get unsent() {
    const entries = this.outbox.values();
    const superseded = new Set(entries.map(({ change }) => change.base));
    return entries.filter(({ change }) => !superseded.has(change.id));
  }

  /** All that was changed here and taken by the study, as text. */
  get taken() {
    return this.labels.entries().flatMap(([name, { about, prose }]) => {
      const slot = this.slots.get(name);
      if (!slot) return [];
      const typed = prose.flatMap((field) => [slot.fields[field], ...(slot.rivals[field] ?? [])]);
      return [[about, ...typed].filter(Boolean).join("\n\n")];
    });
  }
}

/** An entry as text, to copy. */
export function inWords(/** @type {Entry} */ { about, change }) {
  return [about, ...change.prose.map((name) => change.fields[name])].filter(Boolean).join("\n\n");
}

/** Who has used this page on this device: their names by pseudonym, and who was the last. */
export function knownPeople() {
  return {
    /** @type {LocalStore<string>} */
    names: new LocalStore("names", setting.study),
    /** @type {LocalStore<string>} */
    last: new LocalStore("last", setting.study),
  };
}
