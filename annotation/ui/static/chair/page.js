const PRACTICE = "The members are simulated. A simple, practice-grade program reads your drafts for them, and it can misread unusual wording. It does best with plain, conventional English.";

class ChairPage {
  constructor(root, { who, name, limits }) {
    Object.assign(this, { root, who, name, limits, shelf: new Shelf(who, "typing") });
  }

  async start(path = "seat/turn", body = {}) {
    const turn = await persist(this.root, () => call(this.who, path, body));
    if (turn) this.show(turn);
  }

  show(turn) {
    this.editor?.autosave.stop();
    this.editor = turn.to_move ? new Editor(this, turn) : null;
    const screen = !turn.run ? this.welcome(turn) : turn.finished ? this.ending(turn) : this.table(turn);
    this.root.replaceChildren(...[screen].flat(Infinity).filter(Boolean));
    arrive(this.root);
  }

  masthead(turn) {
    const { view } = turn;
    const names = view ? [...Array.from({ length: view.drafts }, (_, n) => `Draft ${n + 1}`), "Vote"] : [];
    const at = view?.submissions.length - (turn.to_move || turn.finished ? 0 : 1);
    const steps = names.map((name, n) => h("li", n === at ? { "aria-current": "step" } : null, name));
    return h("header.masthead", null,
      h("div", null, h("h1", { tabIndex: -1 }, turn.title), h("p.ph-note", null, `In the chair: ${this.name}`)),
      view && h("ol.steps", { "aria-label": "Progress" }, steps));
  }

  welcome(turn) {
    return h("div.narrow", null,
      this.masthead(turn),
      h("p", null, "You are about to chair a negotiation on a joint statement. You will read a mandate, write a draft, and revise it in the light of the members' letters. Then they vote."),
      h("p", null, "There is no time limit. What you type is saved as you go, so you can stop and come back by the same link."),
      turn.practice_judge && h("p.ph-note", null, PRACTICE),
      h("p", null, h("button.primary", { onclick: () => this.start("seat/begin") }, "Take the chair")));
  }

  table(turn) {
    const jump = h("button.jump", { onclick: () => this.editor.element.scrollIntoView() }, "Go to my draft ↓");
    return [
      this.masthead(turn),
      this.strays(turn),
      this.editor && turn.view.comments.length > 0 && jump,
      h("div.columns", null, readingPane(turn.view), this.editor?.element ?? this.waiting(turn)),
    ];
  }

  waiting(turn) {
    const sent = h("div.ph-paper", null, turn.view.submissions.at(-1).draft);
    if (turn.stalled) {
      return h("section.waiting", null,
        h("div.ph-problem", { role: "alert" },
          h("p", null, "Your draft is safe, but the members could not read it just now. The fault is ours, not your draft's."),
          h("p", null, "If trying again does not help, please tell the person who invited you. You may close this page and come back by the same link.")),
        h("p", null, h("button.primary", { onclick: () => this.start("seat/retry") }, "Try again")),
        sent);
    }
    const clock = h("p.ph-note");
    this.watch(turn, clock);
    return h("section.waiting", null,
      h("h2", { role: "status" }, "The members are reading your draft"),
      h("progress", { "aria-label": "Waiting for the members" }),
      h("p", null, "It is safely sent. This can take a minute or two, and the page moves on by itself."),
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
    const { view } = turn;
    const drafts = view.submissions.map((sent, n) => ({ name: `Draft ${n + 1}`, panel: submissionAsSent(sent) }));
    return [
      this.masthead(turn),
      this.strays(turn),
      h("div.columns", null,
        h("div", null,
          theVote(view.result),
          turn.practice_judge && h("p.ph-note", null, "A practice-grade program read your draft for the members, and it can make mistakes."),
          h("p", null, "Thank you. Everything is saved, and you may close this page."),
          h("details", null,
            h("summary", null, "I would like another try"),
            h("button", { onclick: () => this.start("seat/begin", { id: turn.run }) }, "Start again from the mandate"))),
        tabs([...drafts, ...view.comments.map((comments, n) => ({ name: `Letters ${n + 1}`, panel: letters(comments) }))], drafts.length - 1)),
    ];
  }

  /** Text typed for a draft that another window then sent in other words. It is never dropped unseen. */
  strays(turn) {
    const same = (a, b) => a.replace(/\r/g, "").trim() === b.trim();
    return this.shelf.entries().map(([key, { round, fields }]) => {
      const sent = key.startsWith(`${turn.run}/`) && turn.view.submissions[round];
      if (!sent) return null;
      if (same(fields.draft, sent.draft)) return this.shelf.remove(key);
      const discard = () => {
        this.shelf.remove(key);
        notice.remove();
      };
      const notice = h("div.ph-problem", { role: "alert" },
        h("p", null, `Draft ${round + 1} had already been sent from another window. This wording was not sent; copy anything that you still want.`),
        h("div.ph-paper", null, fields.draft),
        h("p", null, h("button", { onclick: discard }, "Discard this wording")));
      return notice;
    });
  }
}

export default once(ChairPage);
