// What the desk and the seat both do first.

import { Journal, knownPeople } from "./journal.js";
import { watchRefusals } from "./notices.js";
import { Saver } from "./saver.js";
import { setting } from "./setting.js";
import { guardTaps } from "./taps.js";

export function openSaver(/** @type {string} */ route) {
  const journal = new Journal();
  const { names, last } = knownPeople();
  for (const [who, name] of names.entries()) {
    if (who !== setting.who && name === setting.name) journal.takeOver(new Journal(who));
  }
  names.put(setting.who, setting.name);
  last.put("who", setting.who);
  const saver = new Saver(route, journal);
  watchRefusals(saver);
  guardTaps();
  // A browser may refuse, as it does without TLS. Then only a reload needs a connection.
  if (!setting.preview) cachePage().catch(() => {});
  return saver;
}

/** Keep this page, its scripts and the link's page for `worker/offline.js` to answer with. */
export async function cachePage() {
  const [page, join] = [location.pathname, new URL("join", location.href).pathname];
  const cache = await caches.open(`penholder${page}`);
  const wanted = [page, join, ...setting.scripts];
  await Promise.all([
    cache.addAll(wanted),
    ...[page, join].map((scope) => navigator.serviceWorker.register("offline.js", { scope })),
  ]);
  for (const request of await cache.keys()) {
    if (!wanted.includes(new URL(request.url).pathname)) await cache.delete(request);
  }
}
