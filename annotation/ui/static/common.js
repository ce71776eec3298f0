// What the components share. Words from people only ever become text nodes, never markup.

const RETRY_MS = 2000;
const PATIENCE_MS = 20000;
const GUARD_MS = 15000;

/** An element: h("p.note.good", {title: "x", onclick}, "text", child). */
function h(spec, properties, ...children) {
  const [name, ...classes] = spec.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === ""));
  return element;
}

class Failure extends Error {
  constructor(message, status) {
    super(message);
    /** The server understood and refused, so trying again is no use. */
    this.final = status === 400;
    this.offline = !status;
    this.lockedOut = status === 403;
  }
}

/** Call a route as the person whom this page was drawn for. Resolves only once it is committed. */
async function call(who, path, body = {}) {
  const wellFormed = (_, value) => value?.toWellFormed?.() ?? value;
  let response, reply;
  try {
    response = await fetch(new URL(`api/${path}`, location.href), {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Penholder-As": who },
      body: JSON.stringify(body, wellFormed),
      signal: AbortSignal.timeout?.(PATIENCE_MS),
    });
    reply = await response.json();
  } catch {
    throw new Failure("There is no connection.");
  }
  if (response.status === 403 && !path.endsWith("/held")) dispatchEvent(new Event("penholder-refused"));
  if (!response.ok) throw new Failure(reply.error, response.status);
  return reply;
}

/** One person's unsent work: on this device where the browser allows it, else in memory. */
class Shelf {
  constructor(who, name) {
    this.prefix = `penholder/${who}/${name}/`;
    this.memory = new Map();
  }

  /** False if some of the work would not survive closing the page. */
  get durable() {
    return this.memory.size === 0;
  }

  put(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.memory.delete(key);
    } catch {
      this.memory.set(key, value);
    }
  }

  remove(key) {
    this.memory.delete(key);
    try {
      localStorage.removeItem(this.prefix + key);
    } catch {
      // Nothing was stored.
    }
  }

  get(key) {
    return new Map(this.entries()).get(key);
  }

  /** [key, value] pairs in the order of their keys. */
  entries() {
    let stored = [];
    try {
      stored = Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix))
        .map((key) => [key.slice(this.prefix.length), JSON.parse(localStorage.getItem(key))]);
    } catch {
      // Memory has it all.
    }
    return [...new Map([...stored, ...this.memory])].sort(([a], [b]) => (a < b ? -1 : 1));
  }
}

function statusLine() {
  const line = h("span.status", { role: "status" });
  line.say = (words, tone = "") => {
    line.textContent = words;
    line.className = `status ${tone}`;
  };
  return line;
}

function notSaved(failure, shelf) {
  const kept = shelf.durable ? "Your work is kept on this device" : "Keep this page open";
  return `Not saved yet. ${failure.message} ${kept}${failure.offline ? "; it will be sent when the connection returns" : ""}.`;
}

/** Ask until there is an answer, showing why there is none yet. */
async function persist(root, request) {
  for (;;) {
    try {
      return await request();
    } catch (failure) {
      root.replaceChildren(h("p.ph-problem", { role: "alert" }, `${failure.message} Trying again…`));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (!root.isConnected) return null;
    }
  }
}

/** Move to the top of a new screen, for the eye and for a screen reader. */
function arrive(root) {
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  root.querySelector("h1")?.focus({ preventScroll: true });
}

/** Cover the page while its link does not work. Its work stays, and goes on under a new link. */
function guard(root, who, path) {
  const notice = h("p.ph-problem", { role: "alert", hidden: true });
  root.before(notice);
  const check = async () => {
    if (!root.isConnected) return notice.remove();
    try {
      await call(who, path);
      notice.hidden = true;
    } catch (failure) {
      if (!failure.lockedOut) return;
      notice.textContent = `${failure.message} Anything not yet saved is kept on this device.`;
      notice.hidden = false;
    }
    root.hidden = !notice.hidden;
  };
  setInterval(() => document.hidden || check(), GUARD_MS);
  document.addEventListener("visibilitychange", check);
  addEventListener("penholder-refused", check);
}

/** Streamlit calls a component again on every rerun and reconnection. Ours carry on undisturbed. */
function once(Page, desk) {
  return ({ parentElement, data }) => {
    let root = parentElement.querySelector(".root");
    if (root?.who !== data.who) {
      root?.remove();
      root = parentElement.appendChild(h("div.root", { who: data.who }));
      new Page(root, data).start();
      guard(root, data.who, `${desk}/held`);
    }
  };
}
