const AUTOSAVE_MS = 700;

/** The text of one move: on this device at every keystroke, and on the server moments later. */
class Autosave {
  constructor(who, shelf, turn, blank, status) {
    Object.assign(this, { who, shelf, turn, status });
    this.key = `${turn.run}/${turn.follows}`;
    const here = shelf.get(this.key);
    this.saved = turn.unsent?.revision ?? 0;
    const latest = here && here.revision > this.saved ? here : turn.unsent;
    this.revision = latest?.revision ?? 0;
    this.fields = { ...blank, ...latest?.fields };
    if (this.revision > this.saved) this.flush();
    else if (latest) status.say("Saved", "good");
  }

  set(field, value) {
    this.fields[field] = value;
    // Later typing wins, even on a device whose clock is behind.
    this.revision = Math.max(this.revision + 1, Date.now());
    this.shelf.put(this.key, { revision: this.revision, fields: this.fields });
    if (!this.failing) this.status.say("Saving…");
    this.soon(AUTOSAVE_MS);
  }

  soon(delay) {
    // Not put off by further keys, so that someone who never pauses is still saved.
    if (!this.stopped) this.timer ??= setTimeout(() => this.flush(), delay);
  }

  async flush() {
    this.timer = null;
    const { revision, fields } = this;
    try {
      const { run, follows } = this.turn;
      await call(this.who, "seat/keep", { run, follows, revision, fields });
      this.failing = false;
      if (revision === this.revision) this.status.say("Saved", "good");
    } catch (failure) {
      this.failing = true;
      this.status.say(notSaved(failure, this.shelf), "bad");
      if (!failure.final) this.soon(RETRY_MS);
    }
  }

  stop() {
    this.stopped = true;
    clearTimeout(this.timer);
  }
}
