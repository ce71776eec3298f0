// The seat in any game. Each game's folder gives `GAME`: its words, and these parts of the page.
//   progress(turn), reading(view), composer(page, turn), result(turn), record(view), debrief(found)
// `GAME.typed` names the field of a move that holds the person's own text.

class ChairPage {
  constructor(root, { who, name, limits }) {
    Object.assign(this, { root, who, name, limits, shelf: new Shelf(who, "typing"), clock: new Clock(who) });
  }

  async start(path = "seat/turn", body = {}) {
    const turn = await persist(this.root, () => call(this.who, path, body));
    if (turn) this.show(turn);
    return turn;
  }

  show(turn) {
    this.editor?.autosave.stop();
    this.editor = turn.to_move ? GAME.composer(this, turn) : null;
    this.clock.turnTo(turn.to_move ? turn.run : null);
    const screens = {
      consent: () => consentScreen(this, turn),
      background: () => backgroundScreen(this),
      welcome: () => welcomeScreen(this, turn),
      playing: () => this.table(turn),
      declaring: () => declarationScreen(this, turn),
      finished: () => this.ending(turn),
      given_up: () => this.narrow("Thank you all the same", h("p", null, "You have given up this run, and may close this page."), this.anotherTry(turn)),
    };
    this.present(screens[turn.stage]());
  }

  present(screen) {
    this.root.replaceChildren(...[screen].flat(Infinity).filter(Boolean));
    arrive(this.root);
  }

  heading(title, aside) {
    return h("header.masthead", null,
      h("div", null, h("h1", { tabIndex: -1 }, title), h("p.ph-note", null, `${GAME.seat}: ${this.name}`)),
      aside);
  }

  narrow(title, ...content) {
    return h("div.narrow", null, this.heading(title), content);
  }

  masthead(turn) {
    return this.heading(turn.warm_up ? `Warm-up: ${turn.title}` : turn.title, turn.view && GAME.progress(turn));
  }

  table(turn) {
    const { editor } = this;
    return [
      this.masthead(turn),
      this.strays(turn),
      editor?.jump && h("button.jump", { onclick: () => editor.element.scrollIntoView() }, editor.jump),
      h("div.columns", null, turn.view && GAME.reading(turn.view), editor?.element ?? this.waiting(turn)),
      editor && this.wayOut(turn),
    ];
  }

  wayOut(turn) {
    if (turn.warm_up) return h("p.way-out", null, h("button", { onclick: () => this.start("seat/begin") }, `Leave the warm-up and ${GAME.begin.toLowerCase()}`));
    const words = { title: "Give up this run?", warning: "You will not be able to finish it later.", no: "Keep going", yes: "Yes, give up" };
    const ask = () => confirmIn(this.root, words, () => this.start("seat/give-up", { id: turn.run }));
    return h("details.way-out", null,
      h("summary", null, "I need to stop"),
      h("p.ph-plain", null, `To take a break, just close the page and come back by the same link. ${GAME.wayOut ?? ""}`),
      h("p", null, h("button", { onclick: ask }, "Give up this run for good")));
  }

  waiting(turn) {
    const words = Object.values(turn.sent).at(-1)?.[GAME.typed];
    const sent = words && h("div.ph-paper", null, words);
    if (turn.stalled) {
      return h("section.waiting", null,
        h("div.ph-problem", { role: "alert" },
          h("p", null, "What you sent is safe, but it could not be answered just now. The fault is ours, not yours."),
          h("p", null, "If trying again does not help, please tell the person who invited you. You may close this page and come back by the same link.")),
        h("p", null, h("button.primary", { onclick: () => this.start("seat/retry") }, "Try again")),
        sent);
    }
    const clock = h("p.ph-note");
    this.watch(turn, clock);
    return h("section.waiting", null,
      h("h2", { role: "status" }, GAME.waiting),
      h("progress", { "aria-label": "Waiting" }),
      h("p", null, "Everything is safely sent. This can take a minute or two, and the page moves on by itself."),
      clock,
      sent);
  }

  /** Ask until something has changed, leaving the page alone meanwhile. */
  async watch(turn, clock) {
    const began = Date.now();
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      if (!clock.isConnected) return;
      try {
        const next = await call(this.who, "seat/turn");
        if (next.follows !== turn.follows || next.stalled) return this.show(next);
        clock.textContent = `Waiting for ${Math.round((Date.now() - began) / 1000)} seconds so far.`;
      } catch (failure) {
        clock.textContent = `${failure.message} Trying again…`;
      }
    }
  }

  ending(turn) {
    return [
      this.masthead(turn),
      this.strays(turn),
      h("div.columns", null,
        h("div.ending", null, GAME.result(turn), turn.warm_up ? this.afterWarmUp() : [this.afterRun(turn), this.anotherTry(turn)]),
        GAME.record(turn.view)),
    ];
  }

  afterWarmUp() {
    return [
      h("p", null, "That was the warm-up. The real negotiation works in the same way, and is harder."),
      h("p", null, h("button.primary", { onclick: () => this.start("seat/begin") }, GAME.begin)),
    ];
  }

  afterRun({ run, debriefs, practice }) {
    const open = (id, label) => h(id === run ? "button.primary" : "button", { onclick: () => this.debrief(id) }, label);
    const buttons = debriefs.map((id, n) => open(id, id === run ? "Read your debrief" : `Debrief of run ${n + 1}`));
    return [
      h("p", null, "Thank you. Everything is saved, and you may close this page. Please do not discuss the case with anyone who has yet to play it."),
      practice && h("p.ph-note", null, PRACTICE_RUN),
      buttons.length > 0
        ? h("p.row", null, buttons.reverse())
        : h("p", null, "Your debrief will appear here when the researcher makes it available. Come back by the same link."),
    ];
  }

  anotherTry(turn) {
    return turn.another && h("details", null,
      h("summary", null, "I would like another try"),
      h("p.ph-note", null, "It will be practice, and will not be counted."),
      h("button", { onclick: () => this.start("seat/begin", { id: turn.run }) }, "Start again"));
  }

  async debrief(id) {
    const back = () => h("button", { onclick: () => this.start() }, `Back to ${GAME.end}`);
    try {
      const found = await call(this.who, "seat/debrief", { id });
      this.present(h("div.debrief", null, this.heading(`Your debrief: ${found.title}`, back()), GAME.debrief(found), others(found), h("p.actions", null, back())));
    } catch (failure) {
      this.present(this.narrow("Your debrief", h("p.ph-problem", { role: "alert" }, failure.message), back()));
    }
  }

  /** Text typed for a move that another window then sent in other words. It is never dropped unseen. */
  strays(turn) {
    const same = (a, b) => a.replace(/\r/g, "").trim() === (b ?? "").trim();
    return this.shelf.entries().map(([key, { fields }]) => {
      const [run, follows] = key.split("/");
      const sent = run === turn.run && turn.sent[Number(follows) + 1];
      if (!sent) return null;
      const typed = fields[GAME.typed];
      if (!typed || same(typed, sent[GAME.typed])) return this.shelf.remove(key);
      const discard = () => {
        this.shelf.remove(key);
        notice.remove();
      };
      const notice = h("div.ph-problem", { role: "alert" },
        h("p", null, "Another window had already sent this turn. This wording was not sent; copy anything that you still want."),
        h("div.ph-paper", null, typed),
        h("p", null, h("button", { onclick: discard }, "Discard this wording")));
      return notice;
    });
  }
}

export default once(ChairPage, "seat");
