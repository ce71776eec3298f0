// The page's half of the rule for saving, whose other half is `study/changes.py`.
//
// Every change is put in the journal at once, and sent until the study has taken it. It names the
// revision that it began from. The study does all merging, and the page takes up what the study
// says of a slot whenever it has nothing of its own outstanding there.

import { call, failureIn, RETRY_MS } from "./server.js";

/** @import {SaveReply, Slot} from "wire/desks" */
/** @import {Entry, Journal, Label} from "./journal.js" */
/** @import {Failure} from "./server.js" */

/** @typedef {Record<string, string>} Fields */
/**
 * @typedef {object} View A slot as this page shows it.
 * @property {string | null} base
 * @property {Fields} fields
 * @property {Record<string, string[]>} others By field, the values that clash with the one shown.
 * @property {Fields} standing What stands in the study, where the value shown is a rival of it.
 * @property {Slot} [source] What the study said, if that is all that there is to it.
 */

const TYPING_MS = 700;
const POLL_MS = 5000;
/** Within the server's limits, in changes and in characters. */
const BATCH = { changes: 50, size: 200_000 };

export class Saver {
  /** @type {Map<string, View>} */
  #views = new Map();
  /** @type {Map<string, Slot>} What the study last told this page. */
  #slots = new Map();
  /** @type {Set<string>} Revisions that the study is known to have. */
  #confirmed = new Set();
  /** @type {Set<string>} Refused entries that are to be sent again. */
  #retrying = new Set();
  /** @type {string | null} */
  #since = null;
  /** @type {Promise<void> | null} */
  #flushing = null;
  #again = false;
  #singly = false;
  #timer = 0;
  #typing = 0;
  #route;
  /** @type {Failure | null} Why the last exchange failed. */
  failure = null;
  /** @type {((news: {slots: string[], sent?: boolean, progress?: string, lost?: boolean}) => void)[]} */
  listeners = [];

  /** @param {string} route @param {Journal} journal */
  constructor(route, journal) {
    this.#route = route;
    this.journal = journal;
    for (const slot of journal.slots.values()) this.#views.set(slot.slot, this.#viewOf(slot));
    for (const { change } of journal.outbox.values()) {
      const fields = { ...this.fields(change.slot), ...change.fields };
      this.#views.set(change.slot, { base: change.id, fields, others: {}, standing: {} });
    }
  }

  /** Keep in step from now on. Resolves after the first exchange, whether or not it succeeds. */
  start() {
    for (const name of ["online", "focus", "pagehide"]) addEventListener(name, () => this.flush());
    // Another tab has heard something new.
    addEventListener("storage", ({ key }) => key?.includes("-slots/") && this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("beforeunload", (event) => {
      if (!this.journal.outbox.durable && this.failure) event.preventDefault();
    });
    return this.retry();
  }

  fields(/** @type {string} */ slot) {
    return this.#views.get(slot)?.fields ?? {};
  }

  revision(/** @type {string} */ slot) {
    return this.#views.get(slot)?.base ?? null;
  }

  /** By field, the values that the person has yet to choose between and the one shown. */
  others(/** @type {string} */ slot) {
    return this.#views.get(slot)?.others ?? {};
  }

  /** The latest of a field's values, where a restored backup is why it has several. */
  newest(/** @type {string} */ slot, /** @type {string} */ name) {
    return this.#slots.get(slot)?.newest[name];
  }

  get undecided() {
    return [...this.#views.keys()].filter((slot) => Object.keys(this.others(slot)).length > 0);
  }

  get pending() {
    return this.journal.outbox.values().filter(({ refused }) => !refused);
  }

  get refused() {
    return this.journal.unsent.filter(({ refused }) => refused);
  }

  /**
   * @param {string} slot @param {Fields} edits @param {Label} label
   * @param {object} [how]
   * @param {Fields} [how.blank] What the page shows in a field that has no value yet.
   * @param {boolean} [how.typing] More is likely to follow.
   * @param {boolean} [how.choosing] The edits are the person's choice among the `others`.
   * @param {object} [how.once] More for this change alone to carry.
   */
  change(slot, edits, label, { blank, typing, choosing, once } = {}) {
    const view = this.#views.get(slot) ?? { base: null, fields: {}, others: {}, standing: {} };
    const [others, standing] = [{ ...view.others }, { ...view.standing }];
    /** @type {Fields} */
    const before = {};
    /** @type {Record<string, string[]>} */
    const dismisses = {};
    for (const name of Object.keys(edits)) {
      before[name] = view.fields[name] ?? blank?.[name] ?? "";
      if (choosing && others[name]) {
        dismisses[name] = [before[name], ...others[name]];
        before[name] = standing[name] ?? before[name];
        delete others[name];
        delete standing[name];
      }
    }
    const fields = { ...view.fields, ...edits };
    const change = { slot, base: view.base, fields, before, dismisses, ...once };
    const last = this.journal.outbox.values().find((one) => one.change.id === view.base);
    const replaces = last && !choosing && (last.refused || (typing && last.open)) ? last : null;
    if (replaces) {
      change.base = replaces.change.base;
      change.dismisses = replaces.change.dismisses;
      Object.assign(before, replaces.change.before);
    }
    const entry = this.journal.add(change, label, { open: typing, refused: replaces?.refused });
    if (replaces) this.journal.outbox.remove(replaces.key);
    this.#retrying.add(entry.key);
    this.#views.set(slot, { base: entry.change.id, fields, others, standing });
    this.#tell({ slots: [] });
    // It is not put off by further keys, so that someone who never pauses is still saved.
    if (typing) this.#typing ||= setTimeout(() => this.flush(), TYPING_MS);
    else this.flush();
  }

  /** Give up work that the study has refused. */
  discard(/** @type {Entry[]} */ entries) {
    const slots = new Set(entries.map(({ change }) => change.slot));
    for (const { key, change, refused } of this.journal.outbox.values()) {
      if (refused && slots.has(change.slot)) this.journal.outbox.remove(key);
    }
    return this.flush();
  }

  /** Send what was refused once more, since the reason may have passed. */
  retry() {
    for (const [key] of this.journal.outbox.entries()) this.#retrying.add(key);
    return this.flush();
  }

  /** Resolves once all that is in the journal now has been answered, or the study cannot be had. */
  flush() {
    clearTimeout(this.#timer);
    clearTimeout(this.#typing);
    this.#typing = 0;
    this.#again = true;
    this.#flushing ??= this.#drain();
    return this.#flushing;
  }

  async #drain() {
    try {
      while (this.#again) {
        this.#again = false;
        await this.#exchange();
      }
    } catch (caught) {
      this.failure = failureIn(caught);
      this.#tell({ slots: [] });
    } finally {
      this.#flushing = null;
      this.#wait();
    }
  }

  #wait() {
    const poll = () => (document.hidden && !this.pending.length ? this.#wait() : this.flush());
    this.#timer = setTimeout(poll, this.failure ? RETRY_MS : POLL_MS);
  }

  async #exchange() {
    const { outbox, slots } = this.journal;
    const [waiting, views] = [outbox.values(), new Map(this.#views)];
    const batch = this.#batch(waiting);
    const held = slots.values();
    const holds = held.map(({ revision }) => revision).filter((one) => !this.#confirmed.has(one));
    const changes = batch.map(({ change }) => change);
    /** @type {SaveReply} */
    let reply;
    try {
      reply = await call(this.#route, { since: this.#since, holds, changes });
    } catch (caught) {
      const failure = failureIn(caught);
      if (!failure.final || batch.length === 0) throw failure;
      // One change that can never be stored must not hold up the others.
      this.#singly = this.#again = true;
      if (batch.length === 1) this.#settle(batch, { [changes[0].id]: failure.message });
      return;
    }
    this.failure = null;
    if (reply.lost.length > 0) return this.#recover(reply.lost, held);
    for (const revision of holds) this.#confirmed.add(revision);
    for (const slot of reply.slots) {
      this.#slots.set(slot.slot, slot);
      this.#confirmed.add(slot.revision);
      slots.put(slot.slot, slot);
    }
    this.#since = reply.latest;
    this.#settle(batch, reply.refused);
    this.#singly &&= this.#again;
    const taken = batch.filter(({ change }) => !(change.id in reply.refused));
    const outstanding = [...waiting.filter((one) => !taken.includes(one)), ...outbox.values()];
    const busy = new Set(outstanding.map(({ change }) => change.slot));
    const idle = (/** @type {string} */ slot) =>
      !busy.has(slot) && this.#views.get(slot) === views.get(slot);
    this.#tell({ slots: this.#adopt(idle), sent: taken.length > 0, progress: reply.progress });
  }

  /** The next entries to send, which from now on no typing may replace. */
  #batch(/** @type {Entry[]} */ waiting) {
    const due = waiting.filter(({ key, refused }) => !refused || this.#retrying.has(key));
    let size = 0;
    const batch = due.slice(0, this.#singly ? 1 : BATCH.changes).filter((entry, place) => {
      size += JSON.stringify(entry.change).length;
      return place === 0 || size <= BATCH.size;
    });
    this.#again ||= batch.length < due.length;
    for (const entry of batch.filter(({ open }) => open)) {
      this.journal.outbox.put(entry.key, { ...entry, open: false });
    }
    return batch;
  }

  /** @param {Entry[]} batch @param {Record<string, string>} refusals */
  #settle(batch, refusals) {
    const { outbox } = this.journal;
    for (const entry of batch) {
      const refused = refusals[entry.change.id];
      this.#retrying.delete(entry.key);
      if (!refused) outbox.remove(entry.key);
      else if (outbox.get(entry.key)) outbox.put(entry.key, { ...entry, open: false, refused });
    }
    // A change has all that the one before it had.
    const bases = new Set(batch.map(({ change }) => change.base));
    for (const { key, change, refused } of outbox.values()) {
      if (refused && bases.has(change.id)) outbox.remove(key);
    }
  }

  /** The study has gone back to a backup. */
  #recover(/** @type {string[]} */ lost, /** @type {Slot[]} */ held) {
    for (const slot of held.filter(({ revision }) => lost.includes(revision))) {
      const label = this.journal.labels.get(slot.slot);
      if (label) this.journal.recover(slot, label);
      this.journal.slots.remove(slot.slot);
    }
    if (this.#since && lost.includes(this.#since)) {
      this.#since = null;
      this.#confirmed.clear();
      this.#slots.clear();
    }
    this.#again = true;
    this.#tell({ slots: [], lost: true });
  }

  /** Show what the study says of each slot that is `idle`. Gives those where that is news. */
  #adopt(/** @type {(slot: string) => boolean} */ idle) {
    return [...new Set([...this.#slots.keys(), ...this.#views.keys()])].filter((name) => {
      const [slot, view] = [this.#slots.get(name), this.#views.get(name)];
      if (!idle(name) || (slot && view?.source === slot)) return false;
      if (slot) this.#views.set(name, this.#viewOf(slot, view?.fields));
      else this.#views.delete(name);
      return true;
    });
  }

  /**
   * A wording that is on screen, or later than a backup, is shown though it is only a rival.
   * @param {Slot} slot @param {Fields} [shown] @returns {View}
   */
  #viewOf(slot, shown = {}) {
    const fields = { ...slot.fields };
    /** @type {View} */
    const view = { base: slot.revision, fields, others: {}, standing: {}, source: slot };
    for (const [name, rivals] of Object.entries(slot.rivals)) {
      const stands = slot.fields[name] ?? "";
      const wanted = [shown[name]?.trim(), slot.newest?.[name]?.trim()];
      const own = wanted.map((one) => rivals.find((rival) => rival.trim() === one)).find(Boolean);
      view.others[name] = own ? [stands, ...rivals.filter((rival) => rival !== own)] : rivals;
      if (own) [fields[name], view.standing[name]] = [own, stands];
    }
    return view;
  }

  #tell(/** @type {Parameters<Saver["listeners"][0]>[0]} */ news) {
    for (const listener of this.listeners) listener(news);
  }
}
