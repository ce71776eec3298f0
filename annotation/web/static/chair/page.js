// The seat in any game. Each game's `game.js` calls `openSeat` with its own words and parts.

import { fill, h, Problem, present } from "../common/dom.js";
import { LocalStore } from "../common/local_store.js";
import { discardButton, statusLine, toCopy } from "../common/notices.js";
import { openSaver } from "../common/opening.js";
import { call, failureIn, firstLoad, pause } from "../common/server.js";
import { root, setting } from "../common/setting.js";
import { changed, confirmFirst } from "../common/taps.js";
import { Clock } from "./clock.js";
import {
  backgroundScreen,
  consentScreen,
  declarationScreen,
  notReady,
  PRACTICE_RUN,
  welcomeScreen,
} from "./intake.js";
import { folded, note, others } from "./parts.js";
import { publicationChoice } from "./publication.js";

/** @import {Debriefing, Slot, Turn} from "wire/desks" */
/** @import {Child} from "../common/dom.js" */
/** @import {Saver} from "../common/saver.js" */
/** @import {Composer} from "./composer.js" */

/** @template View @typedef {Omit<Turn, "view"> & {view: View}} TurnIn */
/**
 * @template View, Debrief
 * @typedef {Omit<Debriefing, "view" | "debrief"> & {view: View, debrief: Debrief}} Found
 */
/**
 * @template View, Debrief
 * @typedef {object} Game
 * @property {string} seat What the person is called.
 * @property {string} begin The button that starts a run.
 * @property {string} end What a run ends in, such as "the vote".
 * @property {string} typed The field of a move that holds the person's own text.
 * @property {string} introduction
 * @property {string} waiting
 * @property {string} [wayOut] A sentence for someone who wants to stop.
 * @property {string} [practiceJudge] A sentence about the phrase judge.
 * @property {(turn: TurnIn<View>) => Child} progress
 * @property {(view: View) => Child} reading Beside the composer.
 * @property {(page: ChairPage, turn: TurnIn<View>) => Composer<View>} composer
 * @property {(turn: TurnIn<View>) => Child} result Once the run has ended.
 * @property {(view: View) => Child} record Beside the result.
 * @property {(found: Found<View, Debrief>) => Child} debrief
 */

/** A game's own figures may take the server a while to work out. */
const DEBRIEF_MS = 180_000;

/** @template View, Debrief @param {Game<View, Debrief>} game */
export function openSeat(game) {
  new ChairPage(game).start();
}

export class ChairPage {
  /** @type {Composer<unknown> | null} */
  editor = null;
  /** @type {Turn | undefined} */
  #turn;
  /** @type {LocalStore<Turn>} The latest turn, for a reload with no connection. */
  #hand = new LocalStore("chair-hand");
  #clock = new Clock();
  #problem = new Problem();
  #strays = h("div");
  #asked = 0;
  #answered = 0;

  constructor(/** @type {Game<any, any>} */ game) {
    this.game = game;
    /** @type {Saver} */
    this.saver = openSaver("seat/save");
    this.status = statusLine(this.saver);
  }

  async start() {
    const [kept, saved] = [this.#hand.get(String(setting.game)), this.saver.start()];
    const load = () => this.ask(async () => (await Promise.all([call("seat/turn"), saved]))[0]);
    const explain = (/** @type {string} */ words) =>
      fill(root, h("p.ph-problem", { role: "alert" }, words));
    await firstLoad(load, Boolean(kept), explain);
    if (kept && !this.#turn) this.show(kept);
    this.saver.listeners.push(({ slots, progress }) => {
      if (this.editor && slots.includes(this.editor.slot)) this.editor.update();
      if (slots.length > 0) this.#drawStrays();
      // Another device has gone on, or the study has gone back.
      if (progress && progress !== this.#turn?.progress) this.#refresh().catch(failureIn);
    });
  }

  /** Show the turn that a request gives, if that is news. @param {() => Promise<Turn>} request */
  async ask(request) {
    const number = ++this.#asked;
    const turn = await request();
    if (number < this.#answered) return;
    this.#answered = number;
    // Their link to another game has been opened in this browser.
    if (turn.game !== setting.game) return location.reload();
    if (JSON.stringify(turn) !== JSON.stringify(this.#turn)) this.show(turn);
  }

  #refresh() {
    return this.ask(() => call("seat/turn"));
  }

  /** Take a step that is no move, and say whether that worked. @param {string} path */
  async act(path, body = {}) {
    try {
      await this.ask(() => call(path, body));
      return true;
    } catch (caught) {
      const { final, message } = failureIn(caught);
      this.#problem.say(final ? message : `${message} Please try again in a moment.`);
      this.#problem.element.scrollIntoView({ block: "nearest" });
      return false;
    }
  }

  /** Store whether the person's texts may be published, and leave the screen as it is. */
  async publish(/** @type {Turn} */ turn, /** @type {boolean} */ allowed) {
    turn.publishes = (await call("seat/publish", { allowed })).publishes;
    this.#hand.put(turn.game, turn);
  }

  show(/** @type {Turn} */ turn) {
    this.#turn = turn;
    this.#hand.put(turn.game, turn);
    this.editor = turn.to_move ? this.game.composer(this, turn) : null;
    this.editor?.update();
    this.#clock.turnTo(turn.to_move ? turn.run : null);
    const gaveUp = h("p", null, "You have given up this run, and may close this page.");
    const screens = {
      consent: () => consentScreen(this, turn),
      background: () => backgroundScreen(this, turn),
      welcome: () => welcomeScreen(this, turn),
      playing: () => this.#table(turn),
      declaring: () => declarationScreen(this, turn),
      finished: () => this.#ending(turn),
      given_up: () =>
        this.narrow(
          "Thank you all the same",
          gaveUp,
          this.#nextCase(turn) || [this.#lookBack(turn), this.#anotherTry(turn)],
          publicationChoice(this, turn),
        ),
    };
    this.present(screens[turn.stage]());
    // Typing that a restored study was not ready for may fit this turn.
    if (this.saver.refused.length > 0) this.saver.retry();
  }

  present(/** @type {Child} */ screen) {
    // A question about the last screen must not be answered on this one.
    document.querySelector("dialog")?.remove();
    this.#problem.say();
    this.#drawStrays();
    present([this.#strays, screen, this.#problem.element]);
    changed();
  }

  /** @param {string} title @param {Child} [aside] */
  #heading(title, aside) {
    const whose = note(`${this.game.seat}: ${setting.name}`);
    return h(
      "header.masthead",
      null,
      h("div", null, h("h1", { tabIndex: -1 }, title), whose),
      aside,
    );
  }

  /** @param {string} title @param {Child[]} content */
  narrow(title, ...content) {
    return h("div.narrow", null, this.#heading(title), content);
  }

  #masthead(/** @type {Turn} */ turn) {
    const title = turn.warm_up ? `Warm-up: ${turn.title}` : turn.title;
    return this.#heading(title, turn.view && this.game.progress(turn));
  }

  #table(/** @type {Turn} */ turn) {
    const { editor } = this;
    const reading = turn.view && this.game.reading(turn.view);
    return [
      this.#masthead(turn),
      editor?.jump &&
        h("button.jump", { onclick: () => editor.element.scrollIntoView() }, editor.jump),
      h("div.columns", null, reading, editor?.element ?? this.#waiting(turn)),
      editor && this.#wayOut(turn),
    ];
  }

  #wayOut(/** @type {Turn} */ turn) {
    const { begin, wayOut = "" } = this.game;
    if (turn.warm_up) {
      const leave = `Leave the warm-up and ${begin.toLowerCase()}`;
      return h("p.way-out", null, h("button", { onclick: () => this.act("seat/begin") }, leave));
    }
    const warning = "You will not be able to finish it later.";
    const words = { title: "Give up this run?", warning, no: "Keep going", yes: "Yes, give up" };
    const ask = () => confirmFirst(words, () => this.act("seat/give-up", { id: turn.run }));
    const advice = `To take a break, just close the page and come back by the same link. ${wayOut}`;
    return h(
      "details.way-out",
      null,
      h("summary", null, "I need to stop"),
      h("p.ph-plain", null, advice),
      h("p", null, h("button", { onclick: ask }, "Give up this run for good")),
    );
  }

  #waiting(/** @type {Turn} */ turn) {
    const words = turn.sent?.[this.game.typed];
    const sent = Boolean(words) && h("div.ph-paper", null, String(words));
    if (turn.stalled) {
      const lines = [
        "What you sent is safe, but it could not be answered just now. The fault is ours, not yours.",
        "The researcher can see this. If trying again does not help, you may wish to tell them too. You may close this page and come back by the same link.",
      ];
      return h(
        "section.waiting",
        null,
        h(
          "div.ph-problem",
          { role: "alert" },
          lines.map((line) => h("p", null, line)),
        ),
        h("p", null, h("button.primary", { onclick: () => this.act("seat/retry") }, "Try again")),
        sent,
      );
    }
    const clock = note();
    this.#watch(clock);
    return h(
      "section.waiting",
      null,
      h("h2", { role: "status" }, this.game.waiting),
      h("progress", { "aria-label": "Waiting" }),
      h(
        "p",
        null,
        "Everything is safely sent. This can take a minute or two, and the page moves on by itself.",
      ),
      clock,
      sent,
    );
  }

  /** Ask until something has changed, leaving the page alone meanwhile. */
  async #watch(/** @type {HTMLElement} */ clock) {
    const began = performance.now();
    for (await pause(1000); clock.isConnected; await pause(1000)) {
      try {
        await this.#refresh();
        const seconds = Math.round((performance.now() - began) / 1000);
        clock.textContent = `Waiting for ${seconds} seconds so far.`;
      } catch (caught) {
        clock.textContent = `${failureIn(caught).message} Trying again…`;
      }
    }
  }

  #ending(/** @type {Turn} */ turn) {
    const next = turn.warm_up
      ? this.#afterWarmUp(turn)
      : this.#nextCase(turn) || [this.#afterRun(turn), this.#anotherTry(turn)];
    return this.#result(turn, [next, !turn.warm_up && publicationChoice(this, turn)]);
  }

  /** @param {Turn} turn @param {Child} next */
  #result(turn, next) {
    const ending = h("div.ending", null, this.game.result(turn), next);
    return [this.#masthead(turn), h("div.columns", null, ending, this.game.record(turn.view))];
  }

  #afterWarmUp(/** @type {Turn} */ turn) {
    if (!turn.affordable) return notReady();
    return [
      h(
        "p",
        null,
        "That was the warm-up. The real negotiation works in the same way, and is harder.",
      ),
      h("p", null, h("button.primary", { onclick: () => this.act("seat/begin") }, this.game.begin)),
    ];
  }

  #nextCase(/** @type {Turn} */ { run, cases, cases_left: left, affordable }) {
    const done = cases - left;
    const words = `That was case ${done} of ${cases}, and everything is saved. You may go on now, or come back later by the same link.`;
    const onclick = () => this.act("seat/begin", { id: run });
    const next = h("button.primary", { onclick }, `Begin case ${done + 1}`);
    return left > 0 && [h("p", null, words), affordable ? h("p", null, next) : notReady()];
  }

  #afterRun(/** @type {Turn} */ turn) {
    const thanks =
      "Thank you. Everything is saved, and you may close this page. Please do not discuss the case with anyone who has yet to play it.";
    return [h("p", null, thanks), turn.practice && note(PRACTICE_RUN), this.#lookBack(turn)];
  }

  /** Offer each finished run by its case: its debrief if that is released, and its result. */
  #lookBack(/** @type {Turn} */ turn) {
    const runs = Object.entries(turn.results);
    const offer = (/** @type {string[]} */ [id, title], /** @type {number} */ place) => {
      const again = runs.slice(0, place).some(([, earlier]) => earlier === title);
      const debrief = { onclick: () => this.#debrief(turn, id) };
      const result = { onclick: () => this.#earlier(turn, id) };
      const buttons = [
        turn.debriefs.includes(id) && h("button.primary", debrief, "Read your debrief"),
        id !== turn.run && h("button", result, `See ${this.game.end}`),
      ];
      const name = again ? `${title}, another try` : title;
      const heading = (runs.length > 1 || id !== turn.run) && h("h3", null, name);
      const row = h("p.row", null, buttons);
      return buttons.some(Boolean) && h("section.actions", { "aria-label": name }, heading, row);
    };
    const later =
      "Your debrief will appear here when the researcher makes it available. Come back by the same link.";
    const awaited = runs.length > turn.debriefs.length || turn.reticent;
    return [awaited && h("p", null, later), runs.map(offer)];
  }

  /** @param {Turn} turn @param {string} id */
  async #earlier(turn, id) {
    const back = h("p", null, h("button", { onclick: () => this.show(turn) }, "Back"));
    try {
      this.present(this.#result(await call("seat/result", { id }), back));
    } catch (caught) {
      this.#problem.say(failureIn(caught).message);
    }
  }

  #anotherTry(/** @type {Turn} */ turn) {
    const again = h(
      "button",
      { onclick: () => this.act("seat/begin", { id: turn.run }) },
      "Start again",
    );
    const warning = note("It will be practice, and will not be counted.");
    return turn.affordable && folded("I would like another try", warning, again);
  }

  /** @param {Turn} turn @param {string} id */
  async #debrief(turn, id) {
    const label = id === turn.run ? `Back to ${this.game.end}` : "Back";
    const back = () => h("button", { onclick: () => this.show(turn) }, label);
    const waiting = h(
      "div",
      null,
      h("p", { role: "status" }, "Your debrief is being prepared. This can take a little while."),
      h("progress", { "aria-label": "Waiting" }),
    );
    this.present(this.narrow("Your debrief", waiting, h("p.actions", null, back())));
    try {
      const found = await call("seat/debrief", { id }, DEBRIEF_MS);
      const heading = this.#heading(`Your debrief: ${found.title}`, back());
      const content = [
        heading,
        this.game.debrief(found),
        others(found),
        h("p.actions", null, back()),
      ];
      if (waiting.isConnected) this.present(h("div.debrief", null, content));
    } catch (caught) {
      const again = h("button.primary", { onclick: () => this.#debrief(turn, id) }, "Try again");
      fill(waiting, h("p.ph-problem", { role: "alert" }, failureIn(caught).message), again);
    }
  }

  /** Words typed for a move that another window had already sent. They are never dropped unseen. */
  #drawStrays() {
    const { run, follows } = this.#turn ?? {};
    const stray = (/** @type {Slot} */ { slot, rivals }) => {
      const words = Object.values(rivals).flat();
      if (words.length === 0 || slot === `${run}/${follows}`) return null;
      const label = { about: "A wording that was not sent", prose: Object.keys(rivals) };
      const discard = () => this.saver.change(slot, {}, label, { once: { dismisses: rivals } });
      const why =
        "Another window had already sent this turn. This wording was not sent; copy anything that you still want.";
      const offer = toCopy(words, discardButton("Discard this wording", discard));
      return h("div.ph-problem", { role: "alert" }, h("p", null, why), offer);
    };
    const strays = h("div", null, this.saver.journal.slots.values().map(stray));
    if (strays.textContent !== this.#strays.textContent) fill(this.#strays, [...strays.children]);
  }
}
