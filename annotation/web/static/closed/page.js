// In place of the desk or the seat: the link does not work, or the study cannot be opened.

import { h, present } from "../common/dom.js";
import { Journal, knownPeople } from "../common/journal.js";
import { writtenHere } from "../common/notices.js";
import { pause, RETRY_MS } from "../common/server.js";
import { setting } from "../common/setting.js";
import { t } from "../common/words.js";

const who = setting.locked && knownPeople().last.get("who");
const lines = setting.locked
  ? [
      t("This page needs a link that this browser does not hold, or that no longer works."),
      t("Please open the personal link that you were sent, or ask for a new one."),
    ]
  : [`${setting.problem} ${t("Trying again…")}`];

present(
  h(
    "div.narrow",
    null,
    h("h1", { tabIndex: -1 }, "Penholder"),
    lines.map((line) => h("p", null, line)),
    who && writtenHere(new Journal(who)),
  ),
);
// Or the items in hand would still open with no connection.
if (setting.locked) window.caches?.delete(`penholder${location.pathname}`).catch(() => {});
else pause(2 * RETRY_MS).then(() => location.reload());
