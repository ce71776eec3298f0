import { LocalStore } from "../common/local_store.js";
import { call, failureIn } from "../common/server.js";

/** @typedef {{run: string, visit: string, seconds: number}} Visit */

const IDLE_MS = 300_000;
const REPORT_MS = 20_000;

/**
 * Active time on a run. It stops while the page is hidden, five minutes after a last touch, and
 * when another of the browser's pages is touched, so that no time is counted twice.
 */
export class Clock {
  /** @type {LocalStore<Visit>} */
  #store = new LocalStore("clock");
  /** @type {Visit | undefined} */
  #visit;
  #running = false;
  /** Whether this is the page that was touched last. */
  #held = false;
  #touched = performance.now();
  #ticked = performance.now();

  constructor() {
    const others = new LocalStore("touched");
    const touch = () => {
      if (!this.#held) others.put("by", crypto.getRandomValues(new Uint32Array(1))[0]);
      this.#held = true;
      this.#touched = performance.now();
    };
    touch();
    addEventListener("storage", ({ key }) => {
      if (key?.endsWith("/touched/by")) this.#held = false;
    });
    for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "scroll"]) {
      addEventListener(name, touch, { capture: true, passive: true });
    }
    setInterval(() => this.#tick(), 1000);
    setInterval(() => this.#report(), REPORT_MS);
  }

  /** Count for this run, or with null for none, as while the members are reading. */
  turnTo(/** @type {string | null} */ run) {
    this.#tick();
    if (run && run !== this.#visit?.run) {
      this.#visit = {
        run,
        visit: crypto.getRandomValues(new Uint32Array(2)).join("-"),
        seconds: 0,
      };
    }
    this.#running = Boolean(run);
    this.#report();
  }

  #tick() {
    const now = performance.now();
    const active = this.#held && !document.hidden && now - this.#touched < IDLE_MS;
    if (this.#visit && this.#running && active) {
      // A longer gap between ticks is a device that slept.
      this.#visit.seconds += Math.min(now - this.#ticked, 5000) / 1000;
      this.#store.put(this.#visit.visit, this.#visit);
    }
    this.#ticked = now;
  }

  /** Each visit's total, earlier visits' too. The server keeps the highest that it hears. */
  async #report() {
    for (const [key, visit] of this.#store.entries()) {
      try {
        await call("seat/clock", visit);
      } catch (caught) {
        if (!failureIn(caught).final) return;
      }
      if (this.#store.get(key)?.seconds === visit.seconds) this.#store.remove(key);
    }
  }
}
