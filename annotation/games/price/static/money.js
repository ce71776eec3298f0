/** @import {EpisodeResult} from "wire/price" */

export function dollars(/** @type {number} */ amount) {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

/** Null if nothing is typed, and NaN if it is no amount. A comma before one or two digits is a point. */
export function amountIn(/** @type {string} */ typed) {
  const plain = typed
    .replace(/[$\s]/g, "")
    .replace(/,(\d{1,2})$/, ".$1")
    .replace(/,(?=\d{3})/g, "");
  if (!plain) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : Number.NaN;
}

export function gainOrLoss(/** @type {number} */ amount) {
  return amount < 0 ? `lose ${dollars(-amount)}` : `gain ${dollars(amount)}`;
}

export function howItEnded(/** @type {EpisodeResult} */ { ending, price, gain }) {
  return price === null
    ? `${ending}, with no deal.`
    : `${ending} ${dollars(price)}, and you ${gainOrLoss(gain)}.`;
}
