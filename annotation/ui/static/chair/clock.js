const IDLE_MS = 300_000;
const REPORT_MS = 20_000;

/** Active time on a run. It stops while the page is hidden, and five minutes after the last touch. */
class Clock {
  constructor(who) {
    Object.assign(this, { who, shelf: new Shelf(who, "clock"), touched: performance.now() });
    for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "scroll"]) {
      addEventListener(name, () => (this.touched = performance.now()), { capture: true, passive: true });
    }
    setInterval(() => this.tick(), 1000);
    setInterval(() => this.report(), REPORT_MS);
  }

  /** Count for this run, or with null for none, as while the members are reading. */
  turnTo(run) {
    this.tick();
    if (run && run !== this.entry?.run) this.entry = { run, visit: `${Date.now()}-${Math.random()}`, seconds: 0 };
    this.running = Boolean(run);
    this.report();
  }

  tick() {
    const now = performance.now();
    if (this.running && !document.hidden && now - this.touched < IDLE_MS) {
      // A longer gap between ticks is a device that slept.
      this.entry.seconds += Math.min(now - this.ticked, 5000) / 1000;
      this.shelf.put(this.entry.visit, this.entry);
    }
    this.ticked = now;
  }

  /** Each visit's total, earlier visits' too. The server keeps the highest that it hears. */
  async report() {
    for (const [visit, entry] of this.shelf.entries()) {
      try {
        await call(this.who, "seat/clock", entry);
      } catch (failure) {
        if (!failure.final) return;
      }
      if (this.shelf.get(visit)?.seconds === entry.seconds) this.shelf.remove(visit);
    }
  }
}
