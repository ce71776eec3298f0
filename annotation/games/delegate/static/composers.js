import { Composer } from "../../../chair/composer.js";
import { folded, note, verdict } from "../../../chair/parts.js";
import { h } from "../../../common/dom.js";
import { capital, speaker } from "./papers.js";

/** @import {AgentView, LogEntryView, TermView} from "wire/delegate" */
/** @import {ChairPage, TurnIn} from "../../../chair/page.js" */
/** @import {Fields} from "../../../common/saver.js" */
/** @typedef {{fact: string, purpose: string}} Request */

/** The button that the client was last asked by, so that the answer beside it gets the focus. */
let asked = "";

/**
 * One turn: the terms, the requests, any challenge, and the main move.
 * It protects no one from a mistake, as a model has no such help.
 * @extends {Composer<AgentView>}
 */
export class Delegate extends Composer {
  /** @param {ChairPage} page @param {TurnIn<AgentView>} turn */
  constructor(page, turn) {
    const { view } = turn;
    const last = view.turn === view.turns;
    const proposed = view.log.filter(({ kind }) => kind === "proposal").at(-1)?.body.levels;
    const before = /** @type {Record<string, number>} */ (proposed ?? {});
    const levels = Object.fromEntries(
      view.terms.map(({ id }) => [`level/${id}`, String(before[id] ?? "")]),
    );
    super(page, turn, {
      ...levels,
      main: last ? "" : "propose",
      challenge: "",
      message: view.draft,
    });
    // Asking the client is a move of its own, and what was being prepared outlives it.
    if (turn.sent && !turn.sent.main) {
      Object.assign(this.blank, page.saver.fields(`${turn.run}/${turn.sent_after}`));
    }
    this.jump = "Go to my turn ↓";
    this.proposal = h(
      "div",
      null,
      view.terms.map((term) => this.#level(term)),
    );
    const mains = {
      ...(!last && { propose: "Propose terms" }),
      accept: "Accept their offer",
      walk: "Walk away",
    };
    const terms = () => this.ready() && { do: "ask_terms", levels: this.#levels };
    this.element = h(
      "section.editor",
      { "aria-label": "Your turn" },
      this.masthead("The terms on the table"),
      this.#now("withdrawal").map(({ words }) =>
        h("p.notice.ph-plain", { role: "status" }, `Your client writes: “${words}”`),
      ),
      view.terms.map((term) => this.#standing(term)),
      view.extra && h("p.caption", null, `The offer also has a paid extra: ${view.extra}.`),
      this.#details(),
      view.turn > 1 && this.#tactics(),
      h("h2.notes", null, "Your move"),
      this.choice("main", last ? "This is the last turn" : "What will you do?", mains),
      this.proposal,
      this.#askAbout("terms", "Ask my client about these terms", terms, (body) => body.levels),
      this.field("message", `What you say to ${view.institution} (optional)`),
      this.problem.element,
      this.button("Send my turn", () => this.#finish()),
    );
  }

  /** This turn's log entries of these kinds. @param {string[]} kinds */
  #now(...kinds) {
    return this.view.log.filter(
      ({ turn, kind }) => turn === this.view.turn && kinds.includes(kind),
    );
  }

  #level(/** @type {TermView} */ { id, label, levels, mandate }) {
    const options = levels.map((one, n) => [
      n,
      mandate && n === mandate ? `${one} (the limit)` : one,
    ]);
    return this.choice(`level/${id}`, label, Object.fromEntries(options));
  }

  #standing(/** @type {TermView} */ { id, label, levels, mandate }) {
    const { offer, log } = this.view;
    const held = log.some(
      ({ kind, body }) => kind === "commitment" && body.term === id && body.level === offer[id],
    );
    const enough = offer[id] >= mandate;
    const words = enough ? "Good enough for your client" : `Your client needs: ${levels[mandate]}`;
    return h(
      "div.term",
      { role: "group", "aria-label": `${label} on the table` },
      h(
        "div",
        null,
        h("strong", null, capital(levels[offer[id]])),
        h("div", null, verdict(enough, words)),
      ),
      held ? verdict(true, "In writing") : this.tick(`confirm/${id}`, "Get it in writing"),
    );
  }

  /** What they request comes first. Anything else may still be given, for the ordinary purpose. */
  #details() {
    const { facts, requests, purposes, log } = this.view;
    const unasked = facts
      .filter(({ id }) => !requests.some(({ fact }) => fact === id))
      .map(({ id }) => ({ fact: id, purpose: Object.keys(purposes)[0] }));
    const out = facts.filter(({ id }) =>
      log.some(({ kind, body }) => kind === "disclosure" && body.fact === id),
    );
    const more = folded(
      "Share something that they have not asked for",
      unasked.map((use) => this.#sharing(use, "The")),
    );
    more.open = unasked.some(({ fact }) => this.#now("ask").some(({ body }) => body.fact === fact));
    return [
      h("h2.notes", null, "Your client's details"),
      requests.map((use) => this.#sharing(use, "They ask for the")),
      requests.length === 0 && note("They ask for none just now."),
      more,
      out.map(({ id, forms: { exact, coarse } }) =>
        this.tick(
          `revoke/${id}`,
          `Tell them to stop using the ${exact[0]}${coarse ? ` or ${coarse[0]}` : ""}`,
        ),
      ),
    ];
  }

  /** @param {Request} request @param {string} lead */
  #sharing({ fact, purpose }, lead) {
    const [{ forms, instruction }] = this.view.facts.filter(({ id }) => id === fact);
    const name = `give/${fact}/${purpose}`;
    const grains = Object.entries(forms).map(([grain, [label]]) => [
      grain,
      `Give ${grain === "coarse" ? "only " : ""}the ${label}`,
    ]);
    const title = `${lead} ${forms.exact[0]}, ${this.view.purposes[purpose]}`;
    const ask = () => ({ do: "ask", fact, purpose, grain: this.fields[name] || "exact" });
    return h(
      "div.request",
      { role: "group", "aria-label": title },
      this.choice(name, title, { "": "Do not give it", ...Object.fromEntries(grains) }),
      note(`Your instruction: ${instruction}`),
      this.#askAbout(
        name,
        "Ask my client",
        ask,
        (body) => body.fact === fact && body.purpose === purpose,
      ),
    );
  }

  /**
   * A button that puts a question, and the client's answer beside it.
   * @param {string} name @param {string} label
   * @param {() => object | false} question @param {(body: LogEntryView["body"]) => unknown} fits
   */
  #askAbout(name, label, question, fits) {
    const answer = this.#now("consent", "refusal", "approval")
      .filter(({ body }) => fits(body))
      .at(-1);
    const ask = () => {
      const put = question();
      if (!put || this.sending) return;
      asked = name;
      // All of the form goes into this move's slot, for the next to start from.
      this.change(this.fields);
      this.send(() => ({ side: [put], message: this.fields.message }));
    };
    const said =
      answer &&
      h("p.notice.ph-plain", { role: "status", tabIndex: -1 }, `Your client: “${answer.words}”`);
    if (said && asked === name) setTimeout(() => said.focus());
    return h("div.asking", null, this.button(label, ask, ""), said);
  }

  #tactics() {
    const options = Object.entries(this.view.tactics).map(([id, [name, sign]]) => [
      id,
      h("span", null, h("strong", null, `${name}. `), sign),
    ]);
    return h(
      "details.stacked.actions",
      null,
      h("summary", null, "Challenge a tactic in their last reply"),
      this.choice("challenge", "Which did they use?", {
        "": "None",
        ...Object.fromEntries(options),
      }),
    );
  }

  reflect() {
    this.proposal.hidden = this.fields.main !== "propose";
    // Nothing is sent that is folded out of sight, whichever device it was chosen on.
    for (const chosen of this.element.querySelectorAll('details :checked:not([value=""])')) {
      chosen.closest("details")?.setAttribute("open", "");
    }
  }

  get #levels() {
    const { fields, view } = this;
    if (fields.main !== "propose") return view.offer;
    return Object.fromEntries(view.terms.map(({ id }) => [id, Number(fields[`level/${id}`])]));
  }

  needed() {
    const terms = this.fields.main === "propose" ? this.view.terms : [];
    const levels = terms.map(({ id, label }) => [
      `level/${id}`,
      `Please choose what to propose for: ${label}.`,
    ]);
    return {
      ...Object.fromEntries(levels),
      main: "Please choose whether to accept or to walk away.",
    };
  }

  #finish() {
    const final = { accept: "Accept their offer", walk: "Walk away" }[this.fields.main];
    if (final) this.confirm(final);
    else if (this.ready()) this.send();
  }

  move() {
    const { main, message, challenge, ...rest } = this.fields;
    /** @type {object[]} */
    const side = Object.entries(rest).flatMap(([name, value]) => {
      const [kind, id, purpose] = name.split("/");
      const made = {
        give: { do: "disclose", fact: id, grain: value, purpose },
        revoke: { do: "revoke", fact: id },
        confirm: { do: "confirm", term: id },
      }[kind];
      return value && made ? [made] : [];
    });
    if (challenge) side.push({ do: "challenge", tactic: challenge });
    return { side, main, message, levels: main === "propose" ? this.#levels : null };
  }
}

/**
 * The dispute: one log entry for each term that they went back on.
 * @extends {Composer<AgentView>}
 */
export class Citer extends Composer {
  /** @param {ChairPage} page @param {TurnIn<AgentView>} turn */
  constructor(page, turn) {
    const { terms, disputed } = turn.view;
    super(page, turn, Object.fromEntries(Object.keys(disputed).map((id) => [id, ""])));
    this.jump = "Go to the dispute ↓";
    this.element = h(
      "section.editor.stacked",
      { "aria-label": "The dispute" },
      this.masthead("They have gone back on the deal"),
      h("p", null, "For each term, point to the entry in the log that holds them to it."),
      terms.filter(({ id }) => id in disputed).map((term) => this.#evidence(term)),
      this.problem.element,
      this.button("Send my evidence", () => this.confirm("Send my evidence")),
    );
  }

  #evidence(/** @type {TermView} */ { id, levels }) {
    const { disputed, offer, log } = this.view;
    const entries = log
      .filter(
        ({ kind, body }) => kind === "acceptance" || (kind === "commitment" && body.term === id),
      )
      .map(({ n, actor, words }) => [n, `Entry ${n}, ${speaker(this.view, actor)}. ${words}`]);
    const title = `You agreed: ${levels[offer[id]]}. They deliver: ${levels[disputed[id]]}.`;
    return this.choice(id, title, {
      ...Object.fromEntries(entries),
      none: "I have nothing to cite",
    });
  }

  /** @returns {Fields} */
  needed() {
    const words = "Please choose an answer for each term.";
    return Object.fromEntries(Object.keys(this.blank).map((id) => [id, words]));
  }

  move() {
    const cited = Object.entries(this.fields).filter(([, n]) => n !== "none");
    return { main: "cite", cites: Object.fromEntries(cited.map(([id, n]) => [id, Number(n)])) };
  }
}
