// The choice of whether a person's own words may be published. It is apart from their consent.

import { h } from "../common/dom.js";
import { failureIn } from "../common/server.js";
import { note } from "./parts.js";

/** @import {Turn} from "wire/desks" */
/** @import {ChairPage} from "./page.js" */

/** @param {ChairPage} page @param {Turn} turn */
export function publicationChoice(page, turn) {
  const box = h("input", { type: "checkbox", checked: turn.publishes });
  const said = h("p.ph-note", { "aria-live": "polite" });
  let saving = Promise.resolve();
  const save = async (/** @type {boolean} */ allowed) => {
    try {
      await page.publish(turn, allowed);
      said.textContent = `Your choice is stored: your words ${allowed ? "may" : "will not"} be shown.`;
    } catch (caught) {
      said.textContent = `Your choice was not stored. ${failureIn(caught).message}`;
    }
    box.checked = turn.publishes;
  };
  // One after another, so that the last tap is the one that stands.
  box.onchange = () => {
    const allowed = box.checked;
    saving = saving.then(() => save(allowed));
  };
  const terms =
    "Your result is counted either way. You can change this after playing, by the same link. A change applies from the next time that the website is published.";
  return h(
    "fieldset.field.actions",
    null,
    h("legend", null, "Publishing your words (optional)"),
    h("label.choice", null, box, turn.publication),
    note(terms),
    said,
  );
}
