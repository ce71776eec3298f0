/** The draft, with its passage highlighted and any deciding words underlined. */
class Paper {
  constructor(item) {
    this.item = item;
    this.letters = [...item.text]; // The server counts code points, where a string's index would not.
    this.whole = item.start === 0 && item.stop === this.letters.length;
    this.box = h(`div.ph-paper${this.whole ? "" : ".context"}`, { id: "paper", tabIndex: 0, role: "region", "aria-label": "The text" });
    this.task = h("p.task");
    this.grow = h("button.quiet.grow", { onclick: () => this.enlarge(true) }, "Enlarge");
    this.cancel = h("button.quiet.cancel", null, "Cancel");
    this.shrink = h("button.primary.shrink", { onclick: () => this.enlarge(false) }, "Go to the question");
    this.element = h("div.draft", null, h("div.caption", null, this.task, this.grow, this.cancel), this.box, this.shrink);
  }

  piece(from, to) {
    return this.letters.slice(from, to).join("");
  }

  enlarge(large) {
    this.element.classList.toggle("large", large);
    this.onresize?.();
  }

  /** `spans` are [start, stop, element], each inside or outside the passage but not across its edge. */
  draw(spans) {
    const { start, stop } = this.item;
    const stretch = (from, to) => {
      const pieces = [];
      for (const [first, last, element] of spans.filter(([first]) => from <= first && first < to)) {
        element.textContent = this.piece(first, last);
        pieces.push(this.piece(from, first), element);
        from = last;
      }
      return [...pieces, this.piece(from, to)];
    };
    const end = this.letters.length;
    const top = this.box.scrollTop;
    this.box.replaceChildren(...(this.whole ? stretch(0, end)
      : [...stretch(0, start), h("mark", { id: "passage" }, stretch(start, stop)), ...stretch(stop, end)]));
    this.box.scrollTop = top;
  }

  /** A span, cut where it crosses the passage's edges. */
  parts([from, to]) {
    const inside = [this.item.start, this.item.stop].filter((edge) => from < edge && edge < to);
    return [from, ...inside].map((first, n) => [first, inside[n] ?? to]);
  }

  show(quote, caption) {
    this.marking = null;
    this.element.classList.remove("marking");
    this.task.textContent = caption ?? (this.whole ? "Rate this whole text." : "Rate only the highlighted passage.");
    this.draw(quote ? this.parts(quote).map((part) => [...part, h("u")]) : []);
  }

  /** Once it is on the page. */
  reveal() {
    const { box } = this;
    const mark = box.querySelector("mark");
    if (mark) box.scrollTop = mark.offsetTop - Math.max(6, (box.clientHeight - mark.offsetHeight) / 2);
    this.grow.hidden = box.scrollHeight <= box.clientHeight + 4;
  }

  words() {
    const { text } = this.item;
    const found = Intl.Segmenter
      ? [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].map((s) => [s.segment, s.isWordLike])
      : text.split(/(\s+)/).map((piece) => [piece, Boolean(piece.trim())]);
    let at = 0;
    return found.flatMap(([piece, isWord]) => {
      const span = [at, (at += [...piece].length)];
      return isWord ? this.parts(span) : [];
    });
  }

  /** Two taps choose the first word and the last. That needs no dragging, and works by keys too. */
  mark(done) {
    const spans = this.words();
    const elements = spans.map((_, n) => h("span.word", { role: "button", tabIndex: -1, onclick: () => pick(n) }));
    let first = null;
    let cursor = Math.max(0, spans.findIndex(([from]) => from >= this.item.start));
    const move = (to) => {
      cursor = Math.max(0, Math.min(spans.length - 1, to));
      const [low, high] = [Math.min(first ?? -1, cursor), Math.max(first ?? -1, cursor)];
      elements.forEach((element, n) => element.classList.toggle("picked", first !== null && low <= n && n <= high));
      elements[cursor]?.focus();
    };
    const pick = (n) => {
      if (first !== null) return done([spans[Math.min(first, n)][0], spans[Math.max(first, n)][1]]);
      first = n;
      this.task.textContent = "Now choose the last word.";
      move(n);
    };
    const forward = getComputedStyle(this.box).direction === "rtl" ? -1 : 1;
    const steps = { ArrowRight: forward, ArrowLeft: -forward, ArrowDown: 8, ArrowUp: -8 };
    this.marking = (key) => {
      if (key in steps) move(cursor + steps[key]);
      else if ((key === "Enter" || key === " ") && spans.length) pick(cursor);
      else return false;
      return true;
    };
    this.cancel.onclick = () => done(null);
    this.element.classList.add("marking");
    this.task.textContent = "Choose the first deciding word.";
    this.draw(spans.map((span, n) => [...span, elements[n]]));
    move(cursor);
  }
}
