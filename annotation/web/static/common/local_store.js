import { setting } from "./setting.js";

/**
 * What is kept for one person: on this device where the browser allows it, else in memory.
 * Tabs share it. A preview's is only ever in memory.
 * @template T
 */
export class LocalStore {
  /** @type {Map<string, T>} */
  #memory = new Map();
  #prefix;

  /** @param {string} name */
  constructor(name, who = setting.who) {
    this.#prefix = `penholder/${who}/${name}/`;
  }

  /** False if some of it would not survive closing the page. */
  get durable() {
    return this.#memory.size === 0;
  }

  /** @param {string} key @param {T} value */
  put(key, value) {
    this.#memory.set(key, value);
    withStorage((storage) => {
      storage.setItem(this.#prefix + key, JSON.stringify(value));
      this.#memory.delete(key);
    });
  }

  remove(/** @type {string} */ key) {
    this.#memory.delete(key);
    withStorage((storage) => storage.removeItem(this.#prefix + key));
  }

  /** @param {string} key @returns {T | undefined} */
  get(key) {
    const stored = () =>
      withStorage((all) => JSON.parse(all.getItem(this.#prefix + key) ?? "null"));
    return this.#memory.get(key) ?? stored() ?? undefined;
  }

  /** In the order of their keys. */
  entries() {
    const stored = (withStorage(Object.keys) ?? [])
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#memory.keys()])].sort().flatMap((key) => {
      const value = this.get(key);
      return value === undefined ? [] : [/** @type {[string, T]} */ ([key, value])];
    });
  }

  values() {
    return this.entries().map(([, value]) => value);
  }
}

/**
 * A browser may forbid storage, or have no room left.
 * @template R @param {(storage: Storage) => R} use
 */
function withStorage(use) {
  try {
    return setting.preview ? undefined : use(localStorage);
  } catch {
    return undefined;
  }
}
