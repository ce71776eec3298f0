const DOUBLE_TAP = { ms: 500, pixels: 30 };

class RaterPage {
  constructor(root, { who, name, limits }) {
    Object.assign(this, { root, who, name, limits });
    this.status = statusLine();
    this.problem = h("p.ph-problem", { role: "alert", hidden: true });
    this.outbox = new Outbox(who, this.status, (answer, failure) => this.refused(answer, failure));
    this.comments = new Shelf(who, "comments");
    this.settings = new Shelf(who, "settings");
    this.places = new Map(); // item id → done, in the order shown
    this.sheets = new Map(); // item id → the item, and its answers as the server last gave them
    this.given = new Map(); // "item/question" → an answer that may be newer than those
    root.addEventListener("click", (event) => this.ignoreSecondTap(event), true);
  }

  async start() {
    for (const answer of this.outbox.pending) this.given.set(`${answer.item}/${answer.question}`, answer);
    await this.outbox.flush();
    if (!(await persist(this.root, () => this.load()))) return;
    // Comments typed just before the page was closed.
    for (const [key, comment] of this.comments.entries()) {
      const [item, question] = key.split("/");
      const answer = this.answerTo(item, question);
      if (answer) this.give({ item, question, state: answer.state, value: answer.value, comment });
    }
    const sheets = [...this.sheets.values()];
    const begun = this.given.size > 0 || sheets.some((sheet) => Object.keys(sheet.answers).length > 0);
    if (begun || sheets.length === 0) await this.go(this.firstOpen());
    else this.root.replaceChildren(this.welcome(sheets[0].item));
  }

  welcome(item) {
    return h("div.narrow", null,
      this.masthead("Welcome"),
      instructions(item),
      h("p", null, h("button.primary.onward", { onclick: () => this.go(this.firstOpen()) }, "Start rating")));
  }

  async load(id = null) {
    const { places, sheets } = await call(this.who, "rater/worklist", { id });
    for (const place of places) this.places.set(place.id, place.done);
    for (const sheet of sheets) this.sheets.set(sheet.item.id, sheet);
    return true;
  }

  get order() {
    return [...this.places.keys()];
  }

  answerTo(item, question) {
    return this.given.get(`${item}/${question}`) ?? this.sheets.get(item)?.answers[question];
  }

  unanswered(id) {
    return this.sheets.get(id).item.questions.filter((question) => !this.answerTo(id, question.id));
  }

  done(id) {
    return this.sheets.has(id) ? this.unanswered(id).length === 0 : this.places.get(id);
  }

  firstOpen() {
    return this.order.find((id) => !this.done(id));
  }

  give(answer) {
    const key = `${answer.item}/${answer.question}`;
    this.given.set(key, answer);
    this.outbox.add(answer);
    this.comments.remove(key);
    this.refresh?.();
  }

  refused({ item, question, comment }, failure) {
    this.given.delete(`${item}/${question}`);
    this.comments.put(`${item}/${question}`, comment);
    if (item === this.current) this.show(item);
    this.complain(`One answer could not be saved, and will be asked again. ${failure.message}`);
  }

  complain(words) {
    this.problem.textContent = words;
    this.problem.hidden = false;
  }

  /** Show an item, or without one the closing screen. */
  async go(id) {
    this.problem.hidden = true;
    try {
      if (id && !this.sheets.has(id)) await this.load(id);
    } catch (failure) {
      if (!this.problem.isConnected) this.show();
      this.complain(`${failure.message} That item cannot be fetched just now. Please try again in a moment.`);
      return;
    }
    this.show(id);
    const ahead = this.order.slice(this.order.indexOf(id) + 1).slice(0, 6).find((next) => !this.sheets.has(next));
    if (id && ahead) this.load(ahead).catch(() => {});
  }

  /** The second half of a double tap on "Next" would land on a choice of the item that follows. */
  ignoreSecondTap(event) {
    const before = this.lastTap;
    const repeat = before && event.timeStamp - before.timeStamp < DOUBLE_TAP.ms
      && Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) < DOUBLE_TAP.pixels;
    if (repeat && (event.target.closest(".choice") || event.detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    this.lastTap = event.detail && event.target.closest("button.onward") ? event : null;
  }

  show(id) {
    this.current = id;
    this.refresh = null;
    this.root.replaceChildren(...(id ? this.itemScreen(this.sheets.get(id).item) : this.closingScreen()));
    arrive(this.root);
    const paper = this.root.querySelector(".ph-paper");
    if (!paper) return;
    this.root.querySelector(".more").hidden = paper.scrollHeight <= paper.clientHeight + 4;
    const mark = paper.querySelector("mark");
    if (mark) paper.scrollTop = mark.offsetTop - Math.max(8, (paper.clientHeight - mark.offsetHeight) / 2);
  }

  masthead(title) {
    const bar = h("progress", { max: this.places.size, "aria-label": "Items finished" });
    const tally = h("span.ph-note");
    const update = () => {
      bar.value = this.order.filter((id) => this.done(id)).length;
      tally.textContent = `${bar.value} of ${this.places.size} finished`;
    };
    update();
    return h("header.masthead", { update },
      h("div", null, h("h1", { tabIndex: -1 }, title), h("p.ph-note", null, `Rating as ${this.name}`)),
      this.places.size > 0 && h("div.progress", null, bar, tally));
  }

  itemScreen(item) {
    const index = this.order.indexOf(item.id);
    const masthead = this.masthead(`Item ${index + 1} of ${this.places.size}`);
    const { length } = item.questions;
    const cards = item.questions.map((question, n) => questionCard(this, item, question, length > 1 && `${n + 1} of ${length}`));
    const left = h("button.left", { onclick: () => cards[item.questions.indexOf(this.unanswered(item.id)[0])].scrollIntoView() });
    const next = h("button.onward", { onclick: () => this.go(this.order[index + 1]) });
    const back = h("button", { disabled: index === 0, onclick: () => this.go(this.order[index - 1]) }, "Back");
    this.refresh = () => {
      const open = this.unanswered(item.id).length;
      left.hidden = open === 0 || length === 1;
      left.textContent = `${open} to answer`;
      next.textContent = open ? "Skip for now" : "Next";
      next.classList.toggle("primary", !open);
      masthead.update();
    };
    this.refresh();
    return [
      masthead,
      h("div.columns", { "data-item": item.id },
        draftPane(item),
        h("section", { "aria-label": "Questions" }, this.briefing(item), cards)),
      h("footer", null, this.problem, h("div.row", null, back, this.status, left, next)),
    ];
  }

  briefing(item) {
    const apply = () => this.root.classList.toggle("terse", !box.checked);
    const box = h("input", { type: "checkbox", checked: this.settings.get("guidance") ?? true });
    box.onchange = () => {
      this.settings.put("guidance", box.checked);
      apply();
    };
    apply();
    return h("div.briefing", null,
      h("details", null, h("summary", null, "Background and what to do"), instructions(item)),
      item.known.map((fact) => h("p.ph-plain.known", null, fact)),
      h("label.row.toggle", null, box, "Show examples and rulings"));
  }

  closingScreen() {
    const open = this.order.filter((id) => !this.done(id)).length;
    const look = async () => {
      await this.load().catch((failure) => this.complain(failure.message));
      if (this.firstOpen()) this.go(this.firstOpen());
      else if (this.problem.hidden) this.complain("There are no new items.");
    };
    let title = "Thank you";
    let words = "You have rated everything in your queue.";
    if (!this.places.size) [title, words] = ["Nothing to rate yet", "Please come back by the same link when the researcher lets you know."];
    else if (open) [title, words] = ["That was the last item", `${open === 1 ? "One item still has" : `${open} items still have`} a question without an answer.`];
    return [h("div.narrow", null,
      this.masthead(title),
      h("p", null, words),
      this.problem,
      h("div.row", null,
        this.places.size > 0 && h("button", { onclick: () => this.go(this.order.at(-1)) }, "Back"),
        open
          ? h("button.primary.onward", { onclick: () => this.go(this.firstOpen()) }, "Go to the first of them")
          : h("button", { onclick: look }, "Look for new items"),
        this.status))];
  }
}

function instructions(item) {
  return [
    item.background,
    "You will see drafts one at a time, and will not be told who wrote them. Choose the answer that best describes what the text says, whether or not you agree with it.",
    "Each choice is saved at once. You can go back to change one, and you can stop whenever you like and return by the same link.",
  ].map((words) => words && h("p", null, words));
}

function draftPane({ text, start, stop }) {
  const letters = [...text]; // The server counts code points, where a string's index would not.
  const whole = start === 0 && stop === letters.length;
  const piece = (from, to) => letters.slice(from, to).join("");
  return h("section.draft", { "aria-label": "The draft" },
    h("p.task", null, whole ? "Rate this whole draft. " : "Rate only the highlighted passage. ",
      h("span.more.ph-note", null, "Scroll inside the box to read it all.")),
    h(`div.ph-paper${whole ? "" : ".context"}`, { tabIndex: 0 },
      whole ? text : [piece(0, start), h("mark", null, piece(start, stop)), piece(stop)]));
}

export default once(RaterPage);
