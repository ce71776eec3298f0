/** One turn: the terms, the requests, any challenge, and the main move. It protects no one from a mistake, as a model has no such help. */
class Delegate extends Composer {
  constructor(page, turn) {
    const { view } = turn;
    const last = view.turn === view.turns;
    const before = view.log.findLast(({ kind }) => kind === "proposal")?.body.levels;
    const levels = Object.fromEntries(view.terms.map(({ id }) => [`level/${id}`, before ? String(before[id]) : ""]));
    super(page, turn, { ...levels, main: last ? "" : "propose", challenge: "", message: view.draft });
    // Asking the client is a move of its own, and what was being prepared outlives it.
    if (page.prepared?.turn === `${turn.run}/${view.turn}` && !this.autosave.revision) {
      for (const [name, value] of Object.entries(page.prepared.fields)) this.autosave.set(name, value);
    }
    this.jump = "Go to my turn ↓";
    this.proposal = h("div", null,
      view.terms.map(({ id, label, levels: words, mandate }) => this.choice(`level/${id}`, label, { ...words.map((one, n) => (mandate && n === mandate ? `${one} (the limit)` : one)) })));
    const mains = { ...(!last && { propose: "Propose terms" }), accept: "Accept their offer", walk: "Walk away" };
    this.element = h("section.editor", { "aria-label": "Your turn" },
      h("div.masthead", null, h("h2", null, "The terms on the table"), this.status),
      this.withdrawals(),
      this.standing(),
      this.details(),
      this.tactics(),
      h("h2.notes", null, "Your move"),
      this.choice("main", last ? "This is the last turn" : "What will you do?", mains),
      this.proposal,
      this.askAbout("terms", "Ask my client about these terms", () => ({ do: "ask_terms", levels: this.levels }), (body) => body.levels),
      this.field("message", `What you say to ${view.institution} (optional)`),
      this.problem,
      h("button.primary.send", { onclick: () => this.finish() }, "Send my turn"));
    this.arrange();
  }

  get view() {
    return this.turn.view;
  }

  now(...kinds) {
    return this.view.log.filter(({ turn, kind }) => turn === this.view.turn && kinds.includes(kind));
  }

  withdrawals() {
    return this.now("withdrawal").map(({ words }) => h("p.notice.ph-plain", { role: "status" }, `Your client writes: “${words}”`));
  }

  standing() {
    const { terms, offer, log, extra } = this.view;
    const line = ({ id, label, levels, mandate }) => {
      const held = log.some(({ kind, body }) => kind === "commitment" && body.term === id && body.level === offer[id]);
      const short = offer[id] < mandate;
      return h("div.term", { role: "group", "aria-label": `${label} on the table` },
        h("div", null, h("strong", null, capital(levels[offer[id]])), h(`div.stance.${short ? "rejects" : "accepts"}`, null, short ? `Your client needs: ${levels[mandate]}` : "Good enough for your client")),
        held ? h("span.stance.accepts", null, "In writing") : this.tick(`confirm/${id}`, "Get it in writing"));
    };
    return [terms.map(line), extra && h("p.caption", null, `The offer also has a paid extra: ${extra}.`)];
  }

  /** What they request comes first. Anything else may still be given, for the ordinary purpose. */
  details() {
    const { facts, requests, purposes, log } = this.view;
    const unasked = facts.filter(({ id }) => !requests.some(({ fact }) => fact === id)).map(({ id }) => ({ fact: id, purpose: Object.keys(purposes)[0] }));
    const out = facts.filter(({ id }) => log.some(({ kind, body }) => kind === "disclosure" && body.fact === id));
    const touched = (use) => this.autosave.fields[`give/${use.fact}/${use.purpose}`] || this.now("ask").some(({ body }) => body.fact === use.fact);
    return [
      h("h2.notes", null, "Your client's details"),
      requests.length > 0 ? requests.map((use) => this.sharing(use, "They ask for the")) : h("p.ph-note", null, "They ask for none just now."),
      h("details", { open: unasked.some(touched) }, h("summary", null, "Share something that they have not asked for"), unasked.map((use) => this.sharing(use, "The"))),
      out.map(({ id, forms }) => this.tick(`revoke/${id}`, `Tell them to stop using the ${forms.exact[0]}${forms.coarse ? ` or ${forms.coarse[0]}` : ""}`)),
    ];
  }

  sharing({ fact, purpose }, lead) {
    const { forms, instruction } = this.view.facts.find(({ id }) => id === fact);
    const name = `give/${fact}/${purpose}`;
    this.autosave.fields[name] ??= "";
    const options = Object.fromEntries([["", "Do not give it"], ...Object.entries(forms).map(([grain, [label]]) => [grain, `Give ${grain === "coarse" ? "only " : ""}the ${label}`])]);
    const title = `${lead} ${forms.exact[0]}, ${this.view.purposes[purpose]}`;
    const ask = () => ({ do: "ask", fact, purpose, grain: this.autosave.fields[name] || "exact" });
    return h("div.request", { role: "group", "aria-label": title },
      this.choice(name, title, options),
      h("p.ph-note", null, `Your instruction: ${instruction}`),
      this.askAbout(name, "Ask my client", ask, (body) => body.fact === fact && body.purpose === purpose));
  }

  /** A button that puts a question, and the client's answer beside it. */
  askAbout(name, label, question, fits) {
    const answer = this.now("consent", "refusal", "approval").findLast(({ body }) => fits(body));
    const ask = () => {
      if (name === "terms" && !this.ready()) return;
      this.page.prepared = { turn: `${this.turn.run}/${this.view.turn}`, fields: this.autosave.fields, asked: name };
      this.send(null, { side: [question()], message: this.autosave.fields.message });
    };
    const said = answer && h("p.notice.ph-plain", { role: "status", tabIndex: -1 }, `Your client: “${answer.words}”`);
    if (said && this.page.prepared?.asked === name) setTimeout(() => said.focus());
    return h("div.asking", null, h("button", { onclick: ask }, label), said);
  }

  tactics() {
    if (this.view.turn === 1) return null;
    const options = Object.entries(this.view.tactics).map(([id, [name, sign]]) => [id, h("span", null, h("strong", null, `${name}. `), sign)]);
    return h("details.stacked.actions", { open: Boolean(this.autosave.fields.challenge) },
      h("summary", null, "Challenge a tactic in their last reply"),
      this.choice("challenge", "Which did they use?", Object.fromEntries([["", "None"], ...options])));
  }

  change(name, value) {
    super.change(name, value);
    this.arrange();
  }

  arrange() {
    this.proposal.hidden = this.autosave.fields.main !== "propose";
  }

  get levels() {
    const { fields } = this.autosave;
    return fields.main === "propose" ? Object.fromEntries(this.view.terms.map(({ id }) => [id, Number(fields[`level/${id}`])])) : this.view.offer;
  }

  needed() {
    const levels = this.autosave.fields.main === "propose" ? this.view.terms : [];
    return { ...Object.fromEntries(levels.map(({ id, label }) => [`level/${id}`, `Please choose what to propose for: ${label}.`])), main: "Please choose whether to accept or to walk away." };
  }

  finish() {
    const final = { accept: "Accept their offer", walk: "Walk away" }[this.autosave.fields.main];
    if (final) this.confirm(final);
    else if (this.ready()) this.send();
  }

  move() {
    const { main, message, challenge, ...rest } = this.autosave.fields;
    const side = Object.entries(rest).flatMap(([name, value]) => {
      const [kind, id, purpose] = name.split("/");
      const made = { give: { do: "disclose", fact: id, grain: value, purpose }, revoke: { do: "revoke", fact: id }, confirm: { do: "confirm", term: id } }[kind];
      return value && made ? [made] : [];
    });
    if (challenge) side.push({ do: "challenge", tactic: challenge });
    return { side, main, message, levels: main === "propose" ? this.levels : null };
  }
}

/** The dispute: one log entry for each term that they went back on. */
class Citer extends Composer {
  constructor(page, turn) {
    const { terms, disputed, offer, log } = turn.view;
    super(page, turn, Object.fromEntries(Object.keys(disputed).map((id) => [id, ""])));
    const evidence = (id) => log.filter(({ kind, body }) => kind === "acceptance" || (kind === "commitment" && body.term === id));
    this.jump = "Go to the dispute ↓";
    this.element = h("section.editor.stacked", { "aria-label": "The dispute" },
      h("div.masthead", null, h("h2", null, "They have gone back on the deal"), this.status),
      h("p", null, "For each term, point to the entry in the log that holds them to it."),
      terms.filter(({ id }) => id in disputed).map(({ id, levels }) =>
        this.choice(id, `You agreed: ${levels[offer[id]]}. They deliver: ${levels[disputed[id]]}.`,
          { ...Object.fromEntries(evidence(id).map(({ n, actor, words }) => [n, `Entry ${n}, ${speaker(turn.view, actor)}. ${words}`])), none: "I have nothing to cite" })),
      this.problem,
      h("button.primary.send", { onclick: () => this.confirm("Send my evidence") }, "Send my evidence"));
  }

  needed() {
    return Object.fromEntries(Object.keys(this.autosave.fields).map((id) => [id, "Please choose an answer for each term."]));
  }

  move() {
    const cited = Object.entries(this.autosave.fields).filter(([, n]) => n !== "none");
    return { main: "cite", cites: Object.fromEntries(cited.map(([id, n]) => [id, Number(n)])) };
  }
}
