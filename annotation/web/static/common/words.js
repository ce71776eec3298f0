// The page's words, in its language. The server sends them from the catalogue in annotation/locale/.

import { setting } from "./setting.js";

/** @typedef {Record<string, string | number>} Values */

/**
 * Translate English words, and fill their `{placeholders}`.
 * @param {string} words @param {Values} [values]
 */
export function t(words, values = {}) {
  return filled(setting.spoken.words[words]?.[0] ?? words, values);
}

/**
 * Translate words in the form for the number `n`, which fills `{n}`.
 * @param {string} one @param {string} many @param {number} n @param {Values} [values]
 */
export function tn(one, many, n, values = {}) {
  const { words, plurals } = setting.spoken;
  const form = Number(plurals[n < plurals.length ? n : 100 + (n % 100)]);
  return filled(words[one]?.[form] ?? (n === 1 ? one : many), { n, ...values });
}

/** @param {string} words @param {Values} values */
function filled(words, values) {
  return words.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}
