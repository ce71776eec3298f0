/** The rater's items and answers: the server's word, overlaid with what it has not heard yet. */
class Work {
  constructor(who, status, { onrefused, onsent }) {
    this.who = who;
    this.list = { places: [], coming: 0, coming_seconds: 0, spare: 0, pace: 1 };
    this.sheets = new Map();
    this.given = new Map(); // "task/question" → { answer }, where a null answer is one taken back
    this.skips = new Set();
    this.outbox = new Outbox(who, status, {
      onsent,
      onrefused: (body, failure) => {
        this.given.delete(`${body.task}/${body.question}`);
        onrefused(body, failure);
      },
    });
    this.absorbOutbox();
  }

  /** It is shared with other tabs, and with earlier visits. */
  absorbOutbox() {
    const waiting = new Set();
    for (const { path, body } of this.outbox.pending) {
      if (path === "rater/skip") this.skips.add(body.id);
      if (path !== "rater/answer") continue;
      waiting.add(`${body.task}/${body.question}`);
      this.given.set(`${body.task}/${body.question}`, { answer: body.answer });
    }
    return waiting;
  }

  /** The sheet of the item `inView` keeps its wording, since the rater is reading it. */
  async load(wanted = {}, inView = () => null) {
    const waiting = this.absorbOutbox();
    const committed = [...this.given].filter(([key]) => !waiting.has(key));
    const request = (this.requests = (this.requests ?? 0) + 1);
    const list = await call(this.who, "rater/worklist", wanted);
    if (request < this.latest) return true;
    this.latest = request;
    const kept = this.place(inView());
    if (kept && !list.places.some(({ id }) => id === kept.id)) {
      list.places.splice(this.order.indexOf(kept.id), 0, kept);
    }
    this.list = list;
    for (const sheet of list.sheets) {
      const { id } = sheet.item;
      if (id === inView() && sheet.wording !== this.sheets.get(id).wording) continue;
      this.sheets.set(id, sheet);
      for (const [key, entry] of committed) {
        if (key.startsWith(`${id}/`) && this.given.get(key) === entry) this.given.delete(key);
      }
    }
    return true;
  }

  get order() {
    return this.list.places.map(({ id }) => id);
  }

  place(id) {
    return this.list.places.find((place) => place.id === id);
  }

  answerTo(task, question) {
    const given = this.given.get(`${task}/${question}`);
    return given ? given.answer : (this.sheets.get(task)?.answers[question] ?? null);
  }

  give(task, question, answer, seconds) {
    this.given.set(`${task}/${question}`, { answer });
    this.skips.delete(task);
    if (this.place(task)) this.place(task).skipped = false;
    this.outbox.add("rater/answer", { task, question, answer, seconds, wording: this.sheets.get(task).wording });
  }

  skip(task) {
    this.skips.add(task);
    this.outbox.add("rater/skip", { id: task });
  }

  /** The index of the first question without an answer, going on from `from` and round; or -1. */
  openQuestion(task, from = 0) {
    const { questions } = this.sheets.get(task).item;
    const indices = questions.map((_, n) => (from + n) % questions.length);
    return indices.find((n) => !this.answerTo(task, questions[n].id)) ?? -1;
  }

  done(place) {
    return this.sheets.has(place.id) ? this.openQuestion(place.id) < 0 : place.done;
  }

  skipped(place) {
    return (place.skipped || this.skips.has(place.id)) && !this.done(place);
  }

  get open() {
    return this.list.places.filter((place) => !this.done(place) && !this.skipped(place));
  }

  /** The first open item after this one, or else before it. */
  nextOpen(after) {
    const { order, open } = this;
    return (open.find(({ id }) => order.indexOf(id) > order.indexOf(after)) ?? open[0])?.id;
  }

  /** Where an item stands among those of its kind, and how much is left in all. */
  progress(id) {
    const { places, coming, coming_seconds, pace } = this.list;
    const kind = this.place(id)?.kind ?? "item";
    const alike = places.filter((place) => place.kind === kind);
    const seconds = this.open.reduce((sum, place) => sum + place.seconds, coming_seconds);
    return {
      kind,
      number: alike.findIndex((place) => place.id === id) + 1,
      total: alike.length + (kind === "item" ? coming : 0),
      finished: alike.filter((place) => this.done(place) || this.skipped(place)).length,
      minutes: Math.max(1, Math.round((seconds * pace) / 60)),
    };
  }
}

/** Time at work: it stops while the page is hidden, and after five minutes without a touch. */
class Stopwatch {
  constructor() {
    this.spent = new Map();
    this.since = performance.now();
  }

  /** Credit the time so far to the item in hand, and take up `task`. */
  tick(task = this.task) {
    const now = performance.now();
    if (this.task && this.watching) {
      this.spent.set(this.task, (this.spent.get(this.task) ?? 0) + Math.min(now - this.since, 300_000));
    }
    Object.assign(this, { task, since: now, watching: !document.hidden });
  }

  /** The seconds on an item since this was last asked. */
  take(task) {
    this.tick();
    const seconds = Math.min(86_400, Math.round(this.spent.get(task) ?? 0) / 1000);
    this.spent.delete(task);
    return seconds;
  }
}
