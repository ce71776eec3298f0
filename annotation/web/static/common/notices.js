// What a person is told of their work: whether it is saved, what was not taken, and what clashes.

import { fill, h } from "./dom.js";
import { inWords } from "./journal.js";
import { call } from "./server.js";
import { root } from "./setting.js";
import { confirmFirst, deliberate } from "./taps.js";
import { t } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Journal} from "./journal.js" */
/** @import {Saver} from "./saver.js" */

const BETWEEN = "\n\n———\n\n";

/** A line that says whether all is saved, once there is something to say. */
export function statusLine(/** @type {Saver} */ saver) {
  const line = h("span.status", { role: "status" });
  let worked = saver.journal.labels.entries().length > 0;
  const draw = () => {
    const { failure, pending, refused } = saver;
    worked ||= pending.length > 0;
    let [words, tone] = worked ? [t("Saved"), "good"] : ["", ""];
    if (pending.length > 0 && failure) {
      const { durable } = saver.journal.outbox;
      let kept = durable ? t("Your work is kept on this device.") : t("Keep this page open.");
      if (failure.offline) {
        kept = durable
          ? t("Your work is kept on this device; it will be sent when the connection returns.")
          : t("Keep this page open; it will be sent when the connection returns.");
      }
      [words, tone] = [`${t("Not saved yet.")} ${failure.message} ${kept}`, "bad"];
    } else if (pending.length > 0) [words, tone] = [t("Saving…"), ""];
    else if (refused.length > 0)
      [words, tone] = [t("Not all saved: see the top of the page."), "bad"];
    if (line.textContent !== words) line.textContent = words;
    line.className = `status ${tone}`;
  };
  saver.listeners.push(draw);
  draw();
  return line;
}

/**
 * Words that are nowhere else, with a button that copies them.
 * @param {string[]} texts @param {Child} [more]
 */
export function toCopy(texts, more) {
  const paper = h("div.ph-paper.kept", { tabIndex: 0 }, texts.join(BETWEEN));
  const copy = () => {
    getSelection()?.selectAllChildren(paper);
    button.textContent = document.execCommand("copy") ? t("Copied") : t("Selected: now copy it");
  };
  const button = h("button", { onclick: copy }, t("Copy"));
  return [paper, h("p.row", null, button, more)];
}

/** @param {string} label @param {() => unknown} act */
export function discardButton(label, act) {
  const words = {
    title: t("{label}?", { label }),
    warning: t("Please copy anything that you still want first."),
    no: t("Keep it"),
    yes: t("Yes, discard it"),
  };
  return h("button", { onclick: () => confirmFirst(words, act) }, label);
}

/** For someone whose link does not work: all that they wrote on this device. */
export function writtenHere(/** @type {Journal} */ { unsent, taken }) {
  return [
    unsent.length > 0 && [
      h(
        "p",
        null,
        t("This is not saved. It is sent when you open a link that works on this device."),
      ),
      toCopy(unsent.map(inWords)),
    ],
    taken.length > 0 &&
      h("details", null, h("summary", null, t("What you wrote here before")), toCopy(taken)),
  ];
}

/** Above the page, show work that the study refuses. Cover the page while its link does not work. */
export function watchRefusals(/** @type {Saver} */ saver) {
  const place = /** @type {HTMLElement} */ (document.getElementById("notices"));
  let shown = "";
  const draw = () => {
    const { failure, refused } = saver;
    const locked = failure?.lockedOut ? failure.message : "";
    const state = JSON.stringify([locked, refused.map((one) => [one.key, one.refused])]);
    if (state === shown) return;
    shown = state;
    root.hidden = Boolean(locked);
    const reasons = [...new Set(refused.map((entry) => entry.refused))].join(" ");
    const words = `${reasons} ${t("So this is not saved. It stays on this device: please copy it, and send it to the person who invited you.")}`;
    const discard = discardButton(t("Discard this"), () => saver.discard(refused));
    const content = locked
      ? [h("p", null, locked), writtenHere(saver.journal)]
      : refused.length > 0 && [h("p", null, words), toCopy(refused.map(inWords), discard)];
    fill(place, content && h("div.ph-problem", { role: "alert" }, content));
  };
  saver.listeners.push(draw);
  draw();
}

/**
 * Ask the person which of several values they mean. The first is the one that the page shows.
 * @param {object} clash
 * @param {string} clash.label
 * @param {string[]} clash.values
 * @param {string} [clash.newest] The latest of them, where a restored backup is the cause.
 * @param {string} clash.compare The route that compares two wordings.
 * @param {(value: string) => string} [clash.say] A choice in words. Without it, values are prose.
 * @param {(value: string) => void} clash.choose
 */
export function chooser({ label, values, newest, compare, say, choose }) {
  // Each is what a value is called, and the button that keeps it.
  const names = say
    ? {
        other: [t("The other answer"), t("Keep this answer")],
        newer: [t("The newer answer"), t("Keep the newer answer")],
        older: [t("The older answer"), t("Keep the older answer")],
      }
    : {
        other: [t("The other wording"), t("Keep this wording")],
        newer: [t("The newer wording"), t("Keep the newer wording")],
        older: [t("The older wording"), t("Keep the older wording")],
      };
  const dated = newest !== undefined && values.includes(newest);
  const option = (/** @type {string} */ value, /** @type {number} */ place) => {
    const paper = h("div.ph-paper", null, value ? (say?.(value) ?? value) : t("Nothing"));
    const other = values[place ? 0 : 1];
    if (value && other && !say) markDifferences(paper, compare, other, value).catch(() => {});
    let [which, keep] = names.other;
    if (dated) [which, keep] = value === newest ? names.newer : names.older;
    else if (place === 0) which = t("On this page");
    const button = deliberate("", keep, () => choose(value));
    return h("div.option", null, h("p.ph-note", null, which), paper, button);
  };
  const both = () => choose(values.filter(Boolean).join("\n\n"));
  const why = dated
    ? t("The study had to go back to an earlier copy, and your device had kept what you did since.")
    : t("It was changed in two places, such as two devices.");
  return h(
    "section.clash",
    { "aria-label": t("Choose: {label}", { label }) },
    h("h3", { role: "alert" }, t("{label}: which do you mean?", { label })),
    h("p", null, `${why} ${t("Both are safe until you choose.")}`),
    h("div.options", null, values.map(option)),
    !say && h("p", null, deliberate("", t("Keep both, one after the other"), both)),
  );
}

/**
 * Show a wording with a mark on the words that another lacks.
 * @param {HTMLElement} paper @param {string} route @param {string} before @param {string} after
 */
async function markDifferences(paper, route, before, after) {
  /** @type {{changes: string[][]}} */
  const { changes } = await call(route, { before, after });
  const piece = (/** @type {string[]} */ [kind, text]) => {
    const words = text.trimStart();
    if (kind !== "added") return kind === "kept" && text;
    return [text.slice(0, text.length - words.length), h("mark", null, words)];
  };
  fill(paper, changes.map(piece));
}
