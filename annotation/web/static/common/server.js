// Calls to the study's routes.

import { setting } from "./setting.js";
import { t } from "./words.js";

export const RETRY_MS = 2000;
const PATIENCE_MS = 20_000;
/** How long a page waits for the server before it opens with what the device has kept. */
const OPENING_MS = 3000;

export class Failure extends Error {
  /** @param {string} message @param {number} [status] */
  constructor(message, status) {
    super(message);
    /** The server understood and refused, so trying again is no use. */
    this.final = status === 400 || status === 413;
    this.offline = !status;
    this.lockedOut = status === 403;
  }
}

/** What was caught, if it is a call's failure. Anything else is a fault of ours, and goes on up. */
export function failureIn(/** @type {unknown} */ caught) {
  if (caught instanceof Failure) return caught;
  throw caught;
}

/**
 * Call a route as the person whom this page was drawn for. Resolves only once it is committed.
 * @param {string} path @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(path, body = {}, patience = PATIENCE_MS, api = setting.api) {
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), patience);
  let response, reply;
  try {
    response = await fetch(`${api}/${path}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "Accept-Language": setting.spoken.language,
        "X-Penholder-As": setting.who,
      },
      body: JSON.stringify(body),
      signal: waiting.signal,
    });
    // A proxy's refusal is not in JSON.
    reply = response.status === 413 ? { error: t("This is too long.") } : await response.json();
  } catch {
    const late = waiting.signal.aborted;
    throw new Failure(late ? t("The study is slow to answer.") : t("There is no connection."));
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Failure(reply.error, response.status);
  return reply;
}

export function pause(/** @type {number} */ ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Wait for a page's first load, or only briefly if the device has kept the work in hand.
 * @param {() => Promise<unknown>} load @param {boolean} kept
 * @param {(words: string) => void} explain
 */
export async function firstLoad(load, kept, explain) {
  for (;;) {
    try {
      return await Promise.race([load(), ...(kept ? [pause(OPENING_MS)] : [])]);
    } catch (caught) {
      const failure = failureIn(caught);
      if (kept && !failure.lockedOut) return;
      explain(`${failure.message} ${t("Trying again…")}`);
      await pause(RETRY_MS);
    }
  }
}
