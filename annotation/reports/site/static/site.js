// Sorts a table by the column whose heading is pressed. Without it, every page still reads.

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Rows with no figure go last either way. @param {string} a @param {string} b @param {number} sign */
function compare(a, b, sign) {
  if (!a || !b) return Number(!a) - Number(!b);
  const gap = Number(a) - Number(b);
  return sign * (Number.isNaN(gap) ? byName(a, b) : gap);
}

/** @param {HTMLTableElement} table @param {HTMLTableCellElement} heading */
function sort(table, heading) {
  const now = heading.getAttribute("aria-sort");
  const turned = now === "ascending" ? "descending" : "ascending";
  const way = now ? turned : (heading.dataset.first ?? "descending");
  for (const other of table.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", way);
  const key = (/** @type {HTMLTableRowElement} */ row) =>
    row.cells[heading.cellIndex].dataset.sort ?? "";
  const [body, sign] = [table.tBodies[0], way === "ascending" ? 1 : -1];
  body.append(...[...body.rows].sort((a, b) => compare(key(a), key(b), sign)));
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.matches(".sorts") ? table.rows[0].cells : []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.onclick = () => sort(table, heading);
    heading.append(button);
  }
}
