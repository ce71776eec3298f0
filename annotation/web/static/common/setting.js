/**
 * What the server wrote into this page.
 * @typedef {object} Setting
 * @property {string} page "rate" or "chair"
 * @property {string} study Names the study and the role.
 * @property {string} who The person's pseudonym, or a preview's key.
 * @property {string} name
 * @property {string | null} game
 * @property {string} api
 * @property {string} base
 * @property {Spoken} spoken
 * @property {boolean} preview
 * @property {{part: number, comment: number}} limits
 * @property {string[]} scripts
 * @property {string} [problem] Why there is no page for anybody.
 * @property {boolean} [locked] The problem is the link.
 */

/**
 * @typedef {object} Spoken
 * @property {string} language
 * @property {string} direction
 * @property {Record<string, string>} languages Each one's name, by its code.
 * @property {string} credit Who translated the page.
 * @property {string} plurals By number, which plural form it takes.
 * @property {Record<string, string[]>} words By their English, each plural form.
 */

/** @type {Setting} */
export const setting = JSON.parse(document.getElementById("setting")?.textContent ?? "{}");
export const root = /** @type {HTMLElement} */ (document.querySelector(".root"));
