// Trade a link's token for a cookie. This is written into its page, which saves a round trip.

const base = document.body.dataset.base;
/** @type {Record<string, string[]>} */
const said = JSON.parse(document.body.dataset.said ?? "{}");

/** @param {string} words */
function t(words) {
  return said[words]?.[0] ?? words;
}

/** @param {string} words */
function say(words) {
  document.getElementById("opening")?.replaceChildren(words);
}

/** Mail programs add a full stop or a query, and filters turn the # into %23 or %2523. */
function tokenInLink() {
  const found = `${location.hash} ${location.pathname} ${location.search}`;
  return found.replace(/%(25)*23/g, "#").match(/[0-9a-f]{48}/)?.[0];
}

/**
 * Where this link led last, so that it opens the work in hand with no connection too.
 * Only the token's last characters are kept, which are no use for signing in.
 * @param {string} token @param {string} [page]
 */
function recall(token, page) {
  try {
    const mark = token.slice(-8);
    const pages = [`${base}/rate`, `${base}/chair`];
    if (page && pages.includes(page)) localStorage.setItem(`penholder/link${page}`, mark);
    return pages.find((one) => localStorage.getItem(`penholder/link${one}`) === mark);
  } catch {
    return undefined; // The browser keeps nothing for this site.
  }
}

async function join() {
  const token = tokenInLink();
  history.replaceState(null, "", `${base}/join`);
  if (!token) {
    return say(t("Please open your personal link again, and make sure that all of it is there."));
  }
  for (;;) {
    try {
      const response = await fetch(`${base}/api/join`, {
        method: "POST",
        headers: { "Accept-Language": document.documentElement.lang, "X-Penholder-As": "newcomer" },
        body: JSON.stringify({ token }),
      });
      const { page, error } = await response.json();
      if (response.ok) {
        recall(token, page);
        return location.replace(page);
      }
      // A page that the link once opened still has its words to offer.
      if (response.status < 500) return refuse(error, recall(token));
    } catch {
      // The server may be restarting.
    }
    const known = recall(token);
    if (known && (await navigator.serviceWorker?.getRegistration(known))) {
      return location.replace(known);
    }
    say(`${t("The study is not available just now.")} ${t("Trying again…")}`);
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

/** @param {string} why @param {string | undefined} page */
function refuse(why, page) {
  say(`${why} `);
  const link = Object.assign(document.createElement("a"), { href: page });
  link.append(t("See what you wrote on this device."));
  if (page) document.getElementById("opening")?.append(link);
}

if (Reflect.get(window, "supported")) {
  addEventListener("hashchange", join);
  join();
}
