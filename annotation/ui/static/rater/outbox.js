/** Answers on their way. Each stays on this device until the server has committed it. */
class Outbox {
  constructor(who, status, onrefused) {
    Object.assign(this, { who, status, onrefused, shelf: new Shelf(who, "answers"), clock: 0 });
  }

  get pending() {
    return this.shelf.entries().map(([, answer]) => answer);
  }

  add(answer) {
    // Keys sort in the order given, after any left from before, so the last answer is sent last.
    const waiting = this.shelf.entries().map(([key]) => parseInt(key, 10));
    this.clock = Math.max(Date.now(), ...[this.clock, ...waiting].map((time) => time + 1));
    const submission = `${this.clock}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
    this.shelf.put(submission, { ...answer, submission });
    if (!this.failing) this.status.say("Saving…");
    this.flush();
  }

  async flush() {
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.timer);
    let answer;
    try {
      while ((answer = this.pending[0])) {
        await call(this.who, "rater/answer", answer);
        this.shelf.remove(answer.submission);
        this.sent = true;
      }
      if (this.sent || this.failing) this.status.say("Saved", "good");
      this.failing = false;
    } catch (failure) {
      this.failing = true;
      this.status.say(notSaved(failure, this.shelf), "bad");
      if (failure.final) {
        // One answer that can never be stored must not hold up the others.
        this.shelf.remove(answer.submission);
        this.onrefused(answer, failure);
      }
      this.timer = setTimeout(() => this.flush(), RETRY_MS);
    }
    this.busy = false;
  }
}
