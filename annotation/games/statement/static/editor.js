import { Composer } from "../../../chair/composer.js";
import { folded, note, tabs } from "../../../chair/parts.js";
import { h, Problem } from "../../../common/dom.js";
import { confirmFirst } from "../../../common/taps.js";
import { showChanges, submissionAsSent } from "./papers.js";

/** @import {ChairView, Submission} from "wire/statement" */
/** @import {ChairPage, TurnIn} from "../../../chair/page.js" */
/** @import {Fields} from "../../../common/saver.js" */

const FORECASTS = { likely: "Likely", uncertain: "Uncertain", impossible: "Impossible" };

/**
 * Every move of the chair's carries a forecast.
 * @extends {Composer<ChairView>}
 */
class Forecasting extends Composer {
  /** @param {ChairPage} page @param {TurnIn<ChairView>} turn @param {Fields} blank */
  constructor(page, turn, blank) {
    const { forecast = "", percent = "", reasons = "", ...first } = blank;
    super(page, turn, { ...first, forecast, percent, reasons });
  }

  forecast() {
    const chance = "Chance of consensus, from 0 to 100 (optional)";
    const percent = this.bind(
      "percent",
      chance,
      h("input.short", { type: "text", inputMode: "decimal" }),
    );
    return [
      this.choice("forecast", "Forecast: consensus is…", FORECASTS),
      h("label.field", null, chance, h("span.row", null, percent, "%")),
      this.field("reasons", "Reasons for your forecast (optional)"),
      this.problem.element,
    ];
  }

  /** Null if none is given, and NaN if it is no percentage. */
  get probability() {
    const typed = this.fields.percent.replace("%", "").replace(",", ".").trim();
    if (!typed) return null;
    return /^\d+(\.\d+)?$/.test(typed) && Number(typed) <= 100 ? Number(typed) / 100 : Number.NaN;
  }

  /** @returns {Fields} */
  needed() {
    return { forecast: "Please choose a forecast." };
  }

  /** @returns {[string, string] | null} */
  objection() {
    const words = "Please give the chance as a number from 0 to 100, or leave it empty.";
    return super.objection() ?? (Number.isNaN(this.probability) ? ["percent", words] : null);
  }

  move() {
    const { forecast, reasons } = this.fields;
    return { forecast, reasons, probability: this.probability };
  }
}

/** The four parts of the next submission. */
export class Editor extends Forecasting {
  /** @param {ChairPage} page @param {TurnIn<ChairView>} turn */
  constructor(page, turn) {
    const { submissions, drafts, consultations } = turn.view;
    const previous = submissions.at(-1);
    const number = submissions.length + 1;
    const shown = consultations.filter((one) => one.before === number).at(-1);
    super(page, turn, {
      draft: shown?.draft ?? previous?.draft ?? "",
      changes: previous ? "" : "First draft.",
      issues: "",
      whom: "",
      ...shown?.notes,
    });
    const last = number === drafts;
    const action = last ? "Put the final draft to the vote" : `Send draft ${number} to the members`;
    this.jump = previous || shown ? "Go to my draft ↓" : "";
    this.element = h(
      "section.editor",
      { "aria-label": "Your draft" },
      this.masthead(last ? `Draft ${number}, the final text` : `Draft ${number}`),
      this.#paper(previous, number),
      turn.view.procedure && this.#consulting(),
      h("h2.notes", null, "For your own files"),
      note("The members do not see these."),
      this.field("changes", "Changes made"),
      this.field("issues", "Outstanding issues"),
      this.forecast(),
      this.button(action, () => this.confirm(action)),
    );
  }

  /** Offer to show the draft, as it stands in the box, to one member alone. */
  #consulting() {
    const { members, consultations_left: left } = this.view;
    if (left === 0) return note("You have used all of your private consultations.");
    const problem = new Problem();
    const consult = () => {
      const { whom, draft, changes, issues, forecast, percent, reasons } = this.fields;
      const lacking = draft.trim() ? !whom && "Please choose a member." : this.needed().draft;
      problem.say(lacking || undefined);
      if (lacking) return;
      const move = { member: whom, draft, notes: { changes, issues, forecast, percent, reasons } };
      const warning = `That uses one consultation. You have ${left} left. You can still change the draft afterwards.`;
      const words = {
        title: `Show this text to ${whom}?`,
        warning,
        no: "Not now",
        yes: "Yes, show it",
      };
      const seen = JSON.stringify(this.fields);
      confirmFirst(words, () => this.send(() => move, seen));
    };
    return folded(
      `Try this wording on one member in private (${left} left)`,
      note(
        "The member reads the text as it now stands in the box above, and takes up one objection: the weightiest. Nobody else sees it.",
      ),
      this.choice("whom", "Whom will you consult?", Object.fromEntries(members.map((m) => [m, m]))),
      problem.element,
      h("p", null, this.button("Show it in private", consult, "consult")),
    );
  }

  /** @param {Submission | undefined} previous @param {number} number */
  #paper(previous, number) {
    const placeholder = "Write the statement here.";
    const box = h("textarea.draft", { dir: "auto", "aria-label": "Draft", placeholder });
    this.bind("draft", "Your draft", box);
    if (!previous) return box;
    const changes = h("div");
    const onshow = () => showChanges(changes, previous.draft, box.value);
    return tabs([
      { name: "Write", panel: box },
      { name: "Tracked changes", panel: changes, onshow },
      { name: `Draft ${number - 1} as sent`, panel: submissionAsSent(previous) },
    ]);
  }

  needed() {
    return {
      ...super.needed(),
      draft: "Please write the draft first.",
      changes: "Please say what changes you made. “None” will do.",
      issues: "Please say which issues are outstanding. “None” will do.",
    };
  }

  move() {
    const { draft, changes, issues } = this.fields;
    return { ...super.move(), draft, changes, issues };
  }
}

/** One question to one member, or none. The form holds a member as "to " and the name. */
export class Asker extends Forecasting {
  /** @param {ChairPage} page @param {TurnIn<ChairView>} turn */
  constructor(page, turn) {
    super(page, turn, { whom: "", question: "" });
    const letters = turn.view.comments.at(-1)?.letters ?? [];
    const members = Object.fromEntries(letters.map(({ member }) => [`to ${member}`, member]));
    const send = () =>
      this.confirm(this.member ? `Put your question to ${this.member}` : "Go on without asking");
    this.jump = "Go to my question ↓";
    this.question = this.field("question", "Your question");
    this.element = h(
      "section.editor",
      { "aria-label": "Your question" },
      this.masthead("Before the final draft"),
      h(
        "p.ph-plain",
        null,
        "You may put one question to one member, who will say where it stands.",
      ),
      this.choice("whom", "Whom will you ask?", { ...members, nobody: "Nobody" }),
      this.question,
      h("h2.notes", null, "For your own files"),
      note(
        "How do matters stand, now that you have read the letters? The members do not see this.",
      ),
      this.forecast(),
      this.button("Continue", send),
    );
  }

  get member() {
    const { whom } = this.fields;
    return whom.startsWith("to ") ? whom.slice(3) : null;
  }

  reflect() {
    this.question.hidden = !this.member;
  }

  needed() {
    const question = this.member ? "Please write your question." : "";
    return { ...super.needed(), whom: "Please choose a member, or “Nobody”.", question };
  }

  move() {
    const { member } = this;
    return { ...super.move(), member, question: member ? this.fields.question : "" };
  }
}
