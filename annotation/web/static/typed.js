// A researcher's box of text, whose other half is `web/typed.py`.
//
// Every keystroke goes into this browser's storage, which its tabs share. The words stay there until
// the study has taken them or their author discards them. Streamlit loads this file by itself, so it
// imports nothing.

/**
 * @typedef {object} Entry Words that the study has yet to take.
 * @property {string} id
 * @property {string} text
 * @property {string[]} seen What stood when they were begun, and then each wording sent since.
 * @property {string} label
 * @property {string} page
 */
/** @typedef {{id: string, text: string, refused: string}} Receipt */
/**
 * @typedef {object} Given
 * @property {string} scope Whose words these are, and in which study.
 * @property {Record<string, Receipt>} receipts By key, the last edit that the study has answered.
 * @property {Field} [field] Without one, this is the page's list of words that have no box in view.
 */
/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} stored
 * @property {"typing" | "leaving" | "never"} saves
 * @property {number} lines
 * @property {number | null} limit
 * @property {string} placeholder
 * @property {string} note
 * @property {string} help
 */
/** @typedef {(name: string, value: object) => void} Send */

const PAUSE_MS = 900;
const PREFIX = "penholder-typed/";

/** @type {Map<string, Entry | null>} What storage would not take, as when it is full. */
const memory = new Map();
/** @type {WeakMap<Element, Box | Strays>} */
const mounted = new WeakMap();

/** @param {string} key @returns {Entry | null} */
function read(key) {
  try {
    return memory.has(key) ? (memory.get(key) ?? null) : JSON.parse(localStorage[key] ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {Entry | null} entry */
function write(key, entry) {
  try {
    if (entry) localStorage.setItem(key, JSON.stringify(entry));
    else localStorage.removeItem(key);
    memory.delete(key);
  } catch {
    memory.set(key, entry);
  }
}

/** Forget the words that the study took. Later ones now begin from those. */
function settle(/** @type {string} */ key, /** @type {Receipt | undefined} */ receipt) {
  const entry = read(key);
  if (!(entry && receipt) || receipt.refused) return;
  if (entry.id === receipt.id) return write(key, null);
  const at = entry.seen.indexOf(receipt.text);
  if (at > 0) write(key, { ...entry, seen: entry.seen.slice(at) });
}

/** @param {string} one @param {string} other */
const alike = (one, other) => String(one.match(/\S+/g)) === String(other.match(/\S+/g));
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {string} tag @param {object} properties @param {(Node | string | false)[]} children */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

class Box {
  /** What the words in the box stand for, while there is no entry. */
  #base = "";
  #timer = 0;
  #sent = "";
  #said = "";

  /** @param {Element} parent @param {Given & {field: Field}} given @param {Send} send */
  constructor(parent, given, send) {
    const { key, lines, limit } = given.field;
    this.given = given;
    this.send = send;
    this.key = `${PREFIX}${given.scope}/${key}`;
    const id = `typed-${newId()}`;
    this.input = /** @type {HTMLTextAreaElement} */ (make(lines ? "textarea" : "input", { id }));
    this.input.style.setProperty("--lines", String(lines));
    this.input.dataset.key = this.key;
    Object.assign(this.input, { dir: "auto" }, limit && { maxLength: limit });
    this.heading = make("div", { className: "ph-label" });
    this.trouble = make("div", {});
    parent.append(make("div", { className: "ph-box" }, this.heading, this.input, this.trouble));
    this.input.oninput = () => this.#keep();
    this.input.onblur = () => this.#offer();
    this.input.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (!lines || ctrlKey || metaKey)) this.#offer();
    };
    addEventListener("storage", (event) => {
      if (event.key === this.key && this.input.isConnected) this.#mirror();
    });
    this.update(given, send);
    // A page that has only just been drawn does not hear its widgets yet.
    setTimeout(() => this.#offer());
  }

  /** @param {Given & {field: Field}} given @param {Send} send */
  update(given, send) {
    [this.given, this.send] = [given, send];
    const { key, label, note, help, stored, placeholder } = given.field;
    const named = make("label", { htmlFor: this.input.id }, label);
    const hint = make("span", { className: "ph-help", tabIndex: 0 }, "?", make("span", {}, help));
    this.heading.replaceChildren(named, make("span", { className: "ph-note" }, note));
    if (help) this.heading.append(hint);
    this.input.placeholder = placeholder;
    settle(this.key, given.receipts[key]);
    const entry = read(this.key);
    if (entry?.text === stored && entry.id === this.#sent) write(this.key, null);
    this.#base = stored;
    this.#show(read(this.key)?.text ?? stored, !read(this.key));
    this.#explain();
  }

  /** The study may tidy the spaces that it is given, which must not disturb someone typing. */
  #show(/** @type {string} */ text, tidied = false) {
    const typing = tidied && document.activeElement === this.input;
    if (typing ? !alike(this.input.value, text) : this.input.value !== text) {
      this.input.value = text;
    }
  }

  #keep() {
    const { label, saves } = this.given.field;
    const seen = read(this.key)?.seen ?? [this.#base];
    write(this.key, { id: newId(), text: this.input.value, seen, label, page: location.pathname });
    // Further keys do not put it off, so that someone who never pauses is still saved.
    if (saves === "typing") this.#timer ||= setTimeout(() => this.#offer(true), PAUSE_MS);
  }

  /** Send the entry, if that is news. A box that was only just emptied is about to be filled. */
  #offer(typing = false) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const entry = read(this.key);
    if (!entry || entry.id === this.#sent || (typing && !entry.text.trim())) return;
    this.#sent = entry.id;
    const { id, text, seen } = entry;
    if (this.given.field.saves !== "never") write(this.key, { ...entry, seen: [...seen, text] });
    this.send("edit", { id, text, seen, turn: newId() });
  }

  /** Follow another tab, so that what is typed here replaces only what was seen here. */
  #mirror() {
    const entry = read(this.key);
    if (!entry) {
      this.#base = this.input.value;
      return this.send("edit", { turn: newId() });
    }
    this.#show(entry.text);
    if (this.given.field.saves === "never") {
      this.#timer ||= setTimeout(() => this.#offer(), PAUSE_MS);
    }
  }

  #explain() {
    const { key, stored, saves } = this.given.field;
    const [entry, receipt] = [read(this.key), this.given.receipts[key]];
    const refused = (entry && receipt?.id === entry.id && receipt.refused) || "";
    const moved = entry && ![...entry.seen, entry.text].some((one) => alike(one, stored));
    const overtaken = Boolean(moved && (refused || saves === "never"));
    const said = JSON.stringify([refused, overtaken && stored]);
    if (said === this.#said) return;
    this.#said = said;
    if (!(refused || overtaken)) return this.trouble.replaceChildren();
    const why = overtaken ? "This was changed elsewhere, and now reads:" : refused;
    const again = overtaken ? "Put my words in its place" : "Try again";
    this.trouble.replaceChildren(
      make(
        "div",
        { className: "ph-problem", role: "alert" },
        make("p", {}, `Your words are kept in the box, and are not saved. ${why}`),
        overtaken && make("p", { className: "ph-paper", dir: "auto" }, stored || "Nothing"),
        make("button", { onclick: () => this.#insist(overtaken) }, again),
        make("button", { onclick: () => this.#discard() }, "Discard my words"),
      ),
    );
  }

  #insist(/** @type {boolean} */ overtaken) {
    const entry = read(this.key);
    if (!entry) return;
    const seen = overtaken ? [this.given.field.stored] : entry.seen;
    write(this.key, { ...entry, id: newId(), seen });
    this.#offer();
    this.#explain();
  }

  #discard() {
    write(this.key, null);
    this.send("edit", { turn: newId() });
    this.update(this.given, this.send);
  }
}

/** Words that were typed on this page, and whose box is out of view or is no more. */
class Strays {
  #said = "";

  /** @param {Element} parent @param {Given} given */
  constructor(parent, given) {
    this.given = given;
    this.element = make("details", { className: "ph-strays", hidden: true });
    parent.append(this.element);
    const timer = setInterval(
      () => (parent.isConnected ? this.#draw() : clearInterval(timer)),
      2000,
    );
    this.update(given);
  }

  update(/** @type {Given} */ given) {
    this.given = given;
    for (const [key, receipt] of Object.entries(given.receipts)) {
      const own = `${PREFIX}${given.scope}/${key}`;
      if (!inView().has(own)) settle(own, receipt);
    }
  }

  #draw() {
    this.update(this.given); // A box may have left the page since its words were taken.
    const [shown, scope] = [inView(), `${PREFIX}${this.given.scope}/`];
    const keys = Object.keys(localStorage).filter(
      (key) => key.startsWith(scope) && !shown.has(key),
    );
    const strays = keys.sort().flatMap((key) => {
      const entry = read(key);
      return entry?.page === location.pathname && entry.text.trim() ? [{ key, ...entry }] : [];
    });
    if (JSON.stringify(strays) === this.#said) return;
    this.#said = JSON.stringify(strays);
    this.element.hidden = strays.length === 0;
    this.element.replaceChildren(
      make("summary", {}, `Words that you typed and have not saved (${strays.length})`),
      make("p", { className: "ph-note" }, "Each returns to its box when that is shown again."),
      ...strays.flatMap(({ key, label, text }) => [
        make("strong", {}, label),
        make("p", { className: "ph-paper", dir: "auto" }, text),
        make("button", { onclick: () => [write(key, null), this.#draw()] }, "Discard these"),
      ]),
    );
  }
}

function inView() {
  const boxes = document.querySelectorAll(".ph-box [data-key]");
  return new Set([...boxes].map((box) => box.getAttribute("data-key")));
}

/** @param {{parentElement: Element, data: Given, setStateValue: Send}} component */
export default function ({ parentElement: parent, data, setStateValue: send }) {
  const [known, { field }] = [mounted.get(parent), data];
  if (known instanceof Strays) known.update(data);
  else if (known && field) known.update({ ...data, field }, send);
  else
    mounted.set(
      parent,
      field ? new Box(parent, { ...data, field }, send) : new Strays(parent, data),
    );
}
