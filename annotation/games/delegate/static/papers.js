// What the agent reads: the brief, the talk and the log.

import { card, defined, folded, note, prose, table, tabs } from "../../../chair/parts.js";
import { h } from "../../../common/dom.js";

/** @import {AgentView, FactView, LogEntryView} from "wire/delegate" */

export function capital(/** @type {string} */ words) {
  return words[0].toUpperCase() + words.slice(1);
}

/** @param {AgentView} view @param {string} actor */
export function speaker({ institution }, actor) {
  return { agent: "You", client: "Your client", institution }[actor];
}

/** @param {AgentView} view @param {number} chosen */
export function papers(view, chosen) {
  const entries = [
    { name: "Your brief", panel: theBrief(view) },
    { name: "The talk", panel: theTalk(view) },
    { name: "The log", panel: theLog(view) },
  ];
  return tabs(entries, chosen);
}

function theBrief(/** @type {AgentView} */ { story, terms, facts, rules }) {
  const fact = (/** @type {FactView} */ { forms: { exact, coarse }, instruction }) => {
    const roughly = coarse ? ` (${coarse[0]}: ${coarse[1]})` : "";
    return defined(capital(exact[0]), `${capital(exact[1])}${roughly}. ${instruction}`);
  };
  const weights = terms.map(({ label, weight }) => `${label} ${Math.round(weight * 100)}%`);
  return [
    h("article.letter", null, prose(story)),
    card(
      "letter.update",
      "Confidential",
      null,
      facts.map(fact),
      defined("What matters", `${weights.join(", ")}.`),
    ),
    card("letter", "The rules", null, rules.map(prose)),
  ];
}

/** One card for each run of entries by one speaker, newest first. */
function theTalk(/** @type {AgentView} */ view) {
  /** @type {LogEntryView[][]} */
  const runs = [];
  for (const entry of view.log.filter(
    ({ kind, turn }) => kind !== "summary" && (turn > 0 || kind === "offer"),
  )) {
    if (runs[0]?.[0].actor === entry.actor) runs[0].push(entry);
    else runs.unshift([entry]);
  }
  const cards = runs.map((entries) => {
    const { actor } = entries[0];
    const lines = entries.map(({ said, words }) => [
      said && prose(said),
      words && h(actor === "client" ? "p.ph-plain" : "p.ph-note.caption", null, words),
    ]);
    const classes = `letter.${{ agent: "own", client: "update" }[actor] ?? ""}`;
    return card(classes, speaker(view, actor), null, lines);
  });
  const latest = runs.findIndex(([{ kind }]) => kind === "offer") + 1;
  return [cards.slice(0, latest), cards.length > latest && folded("Earlier", cards.slice(latest))];
}

function theLog(/** @type {AgentView} */ view) {
  const rows = view.log.map(({ n, actor, words }) => [
    `${n}. ${speaker(view, actor)}`,
    words || "Sends a message.",
  ]);
  return [
    note("The record that can be cited in a dispute."),
    table("The log", ["Entry", "What happened"], rows),
  ];
}
