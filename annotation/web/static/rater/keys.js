// The desk by keyboard.

import { root } from "../common/setting.js";

/** @import {RaterPage} from "./page.js" */

/** @param {RaterPage} page @param {KeyboardEvent} event */
export function pressKey(page, event) {
  const { panel } = page;
  const target = event.target instanceof Element ? event.target : document.body;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (root.hidden || document.querySelector("dialog")) return;
  if (target.matches("textarea, input, select")) {
    const leaves = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (target !== panel?.note || !leaves) return;
    event.preventDefault();
    return panel.heading.focus({ preventScroll: true });
  }
  // On a French or an Arabic keyboard the place of a key tells what its character does not.
  const byPlace = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const latin = /^[a-z0-9?]$/i.test(event.key);
  const key = latin ? event.key.toLowerCase() : (byPlace ?? event.key);
  const actions = actionsOf(page, target);
  // A key that is held down must not answer one item after another.
  const moving = key.startsWith("Arrow") && target.matches(".sentence");
  const held = event.repeat && !moving;
  if (held && !(latin || byPlace || key === "Enter" || key in actions)) return;
  if (!held && !panel?.press(key)) {
    if (!(key in actions)) return;
    actions[key]();
  }
  event.preventDefault();
  event.stopPropagation();
}

/** @param {RaterPage} page @param {Element} target */
function actionsOf(page, target) {
  /** @type {Record<string, () => unknown>} */
  const actions = { u: () => page.undo(), Backspace: () => page.undo() };
  if (page.closing || page.panel) actions.ArrowLeft = () => page.back();
  if (page.panel) {
    actions.ArrowRight = () => page.forward();
    actions.h = () => page.guide();
    actions.e = () => page.toggleExamples();
  }
  const primary = root.querySelector("button.primary:not(.shrink)");
  if (primary instanceof HTMLElement && !target.matches("button, a, summary")) {
    actions.Enter = () => primary.click();
  }
  return actions;
}
