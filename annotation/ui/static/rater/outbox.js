/** Answers and skips on their way. Each stays on this device until the server has committed it. */
class Outbox {
  constructor(who, status, { onrefused, onsent }) {
    Object.assign(this, { who, status, onrefused, onsent, shelf: new Shelf(who, "outbox"), clock: 0 });
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => this.shelf.durable || event.preventDefault());
  }

  get pending() {
    return this.shelf.entries().map(([, letter]) => letter);
  }

  add(path, body) {
    // Keys sort in the order given, after any left from before, so the last answer is sent last.
    const waiting = this.shelf.entries().map(([key]) => parseInt(key, 10));
    this.clock = Math.max(Date.now(), ...[this.clock, ...waiting].map((time) => time + 1));
    const key = `${this.clock}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    this.shelf.put(key, { key, path, body: path === "rater/answer" ? { ...body, submission: key } : body });
    this.owed = true;
    if (!this.failing) this.status.say("Saving…");
    this.flush();
  }

  /** Resolves when nothing more can be sent for now. */
  flush() {
    clearTimeout(this.timer);
    return (this.flushing ??= this.send().finally(() => {
      this.flushing = null;
      if (this.failing) this.timer = setTimeout(() => this.flush(), RETRY_MS);
      else if (this.pending.length) this.flush();
    }));
  }

  async send() {
    let letter;
    try {
      while ((letter = this.pending[0])) {
        this.owed = true;
        await call(this.who, letter.path, letter.body);
        this.shelf.remove(letter.key);
      }
    } catch (failure) {
      this.failing = true;
      this.status.say(notSaved(failure, this.shelf), "bad");
      if (failure.final) {
        // One answer that can never be stored must not hold up the others.
        this.shelf.remove(letter.key);
        this.owed = false;
        this.onrefused(letter.body, failure);
      }
      return;
    }
    if (this.owed) this.status.say("Saved", "good");
    else if (this.failing) this.status.say("");
    const news = this.owed;
    this.owed = this.failing = false;
    if (news) this.onsent();
  }
}
