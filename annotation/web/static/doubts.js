// The screen on which a researcher decides lines in doubt, whose other half is `web/doubts.py`.
// Streamlit loads this file by itself, so it imports nothing.

/**
 * @typedef {object} Line
 * @property {string} key
 * @property {string} words
 * @property {number} texts
 * @property {boolean} hide The suggestion.
 * @property {boolean} atEnd
 * @property {string[]} rare Its words that no other author has used.
 */

/** A group shows so many of its lines that have no rare word. The rest are folded away. */
const EXAMPLES = 2;
const STORED = "penholder-doubts";

/** @returns {Record<string, boolean>} By line, what was chosen in this tab and not yet saved. */
function stored() {
  try {
    return JSON.parse(sessionStorage[STORED] ?? "{}");
  } catch {
    return {};
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {string} css @param {(Node | string)[]} children
 */
function element(name, css, ...children) {
  const made = document.createElement(name);
  made.className = css;
  made.append(...children);
  return made;
}

/** @param {Line} line */
function wordsOf(line) {
  const rare = new Set(line.rare);
  const pieces = line.words.split(/([\p{L}\p{N}_]+)/u);
  const marked = pieces.map((one) => (rare.has(one) ? element("mark", "", one) : one));
  const words = element("span", "ph-doubt-words", ...marked);
  words.dir = "auto";
  return words;
}

class Screen {
  /** @param {Line[][]} groups @param {(choices: Record<string, boolean>) => void} save */
  constructor(groups, save) {
    this.groups = groups;
    this.chosen = stored();
    /** @type {(() => void)[]} Each brings one control up to date. */
    this.painters = [];
    this.rows = groups.map((group, place) => this.row(group, place));
    this.done = element("button", "ph-doubt-save", "Save these decisions");
    this.done.onclick = () =>
      save(Object.fromEntries(groups.flat().map((line) => [line.key, this.hides(line)])));
    const keys =
      "Click a group, then press H to hide it, S to show it, or Enter to leave it as it is.";
    this.root = element("div", "ph-doubts", element("p", "ph-note", keys), ...this.rows, this.done);
    this.paint();
  }

  /** @param {Line} line */
  hides(line) {
    return this.chosen[line.key] ?? line.hide;
  }

  /** @param {Line[]} lines @param {boolean} hide */
  choose(lines, hide) {
    for (const line of lines) this.chosen[line.key] = hide;
    try {
      sessionStorage[STORED] = JSON.stringify(this.chosen);
    } catch {
      // The choices are still on the screen.
    }
    this.paint();
  }

  paint() {
    for (const painter of this.painters) painter();
  }

  /** @param {Line[]} lines @param {string} css */
  buttons(lines, css) {
    const pair = [false, true].map((hide) => {
      const button = element("button", "", hide ? "Hide" : "Show");
      button.onclick = () => this.choose(lines, hide);
      this.painters.push(() => {
        const isSo = lines.every((line) => this.hides(line) === hide);
        button.setAttribute("aria-pressed", String(isSo));
      });
      return button;
    });
    return element("div", css, ...pair);
  }

  /** @param {Line} line @param {boolean} isAlone */
  line(line, isAlone) {
    const times = line.texts > 1 ? [element("span", "ph-note", ` in ${line.texts} texts`)] : [];
    const own = isAlone ? [] : [this.buttons([line], "ph-doubt-own")];
    const made = element("div", "ph-doubt-line", element("p", "", wordsOf(line), ...times), ...own);
    this.painters.push(() => made.classList.toggle("hidden", this.hides(line)));
    return made;
  }

  /** @param {Line[]} group @param {number} place */
  row(group, place) {
    const open = Math.max(EXAMPLES, group.filter((line) => line.rare.length).length);
    const lines = group.map((line) => this.line(line, group.length === 1));
    const more = `${group.length - open} more like it, with no word that is one author's alone`;
    const folded = element(
      "details",
      "",
      element("summary", "ph-note", more),
      ...lines.slice(open),
    );
    const where = element(
      "p",
      "ph-note",
      group[0].atEnd ? "After the clauses" : "Before the clauses",
    );
    const list = element("div", "", where, ...lines.slice(0, open));
    if (group.length > open) list.append(folded);
    const row = element("section", "ph-doubt", this.buttons(group, "ph-doubt-all"), list);
    row.tabIndex = 0;
    row.setAttribute("aria-label", group[0].words);
    row.onkeydown = (event) => this.press(event, place);
    return row;
  }

  /** @param {KeyboardEvent} event @param {number} place */
  press(event, place) {
    const key = event.key.toLowerCase();
    const isOwn = event.target === this.rows[place];
    const step = { h: 1, s: 1, enter: isOwn ? 1 : 0, arrowdown: 1, arrowup: -1 }[key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (key === "h" || key === "s") this.choose(this.groups[place], key === "h");
    (this.rows[Math.max(0, place + step)] ?? this.done).focus();
  }
}

/** @type {WeakMap<Element, string>} What each parent last drew. */
const drawn = new WeakMap();

/**
 * @param {object} component
 * @param {{groups: Line[][]}} component.data
 * @param {HTMLElement} component.parentElement
 * @param {(name: string, value: object) => void} component.setTriggerValue
 */
export default function ({ data, parentElement, setTriggerValue }) {
  const content = JSON.stringify(data);
  if (drawn.get(parentElement) === content) return;
  drawn.set(parentElement, content);
  parentElement.querySelector(".ph-doubts")?.remove();
  parentElement.append(new Screen(data.groups, (all) => setTriggerValue("decided", all)).root);
}
