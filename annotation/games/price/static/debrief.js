import { card, chapter, lessons, note } from "../../../chair/parts.js";
import { axisFor, plot } from "../../../chair/plot.js";
import { dollars, howItEnded } from "./money.js";

/** @import {Debrief, EpisodeDebrief, PlayerView} from "wire/price" */
/** @import {Found} from "../../../chair/page.js" */
/** @import {Pen} from "../../../chair/plot.js" */

const KEY =
  "Blue: your offers. Orange rings: theirs. Grey crosses: your guesses. The shaded band is where their limit lay with 90% probability, for someone who knew how they behave and had heard what you had. The dashed lines are the two true limits.";

export function priceDebrief(/** @type {Found<PlayerView, Debrief>} */ { debrief }) {
  return [lessons(debrief.lessons), chapter("Each episode", KEY, debrief.episodes.map(laidOpen))];
}

/** @param {EpisodeDebrief} episode @param {number} number */
function laidOpen(episode, number) {
  const { result, own_limit, truth, cues, surplus, offers, inferred, guesses } = episode;
  const of = (/** @type {string} */ who) =>
    offers.filter((said) => said.who === who).map(({ round, price }) => [round, Number(price)]);
  const guessed = Object.entries(guesses).map(([round, guess]) => [Number(round), guess]);
  const points = [...of("you"), ...of("they"), ...guessed];
  const last = Math.max(3, ...points.map(([round]) => round));
  const ticks = Array.from({ length: last + 1 }, (_, n) => n);
  const edge = (/** @type {"low" | "high"} */ side) => [
    ...inferred.map((one, n) => [n, one[side]]),
    [last, inferred[inferred.length - 1][side]],
  ];
  const band = [...edge("low"), ...edge("high").reverse()];
  const prices = [own_limit, truth.limit, ...[...points, ...band].map(([, price]) => price)];
  const draw = (/** @type {Pen} */ { line, dot, label }) => {
    /** @type {(value: number, words: string, at: number) => Element[]} */
    const level = (value, words, at) => [
      line(
        [0, last].map((end) => [end, value]),
        "limit",
      ),
      label([last * at, value], words, "tag"),
    ];
    /** @type {(who: string, kind: string) => Element[]} */
    const path = (who, kind) => [
      line(of(who), kind),
      ...of(who).map((point) => dot(point, kind, 4, dollars(point[1]))),
    ];
    return [
      line(band, "band"),
      level(truth.limit, "Their limit", 0.85),
      level(own_limit, "Your limit", 0.5),
      path("you", "own"),
      path("they", "theirs"),
      guessed.map((point) => label(point, "✕")),
    ];
  };
  const chart = plot(
    `Episode ${number + 1}: the offers against the true limit and the posterior`,
    { title: "Round", from: 0, to: last, ticks },
    axisFor("Price ($)", prices),
    draw,
    `Their limit was ${dollars(truth.limit)}. They were ${truth.stance}, with an urgency of ${truth.urgency} out of 1. ${cues}`,
  );
  const room =
    surplus > 0
      ? `There was ${dollars(surplus)} to share. The reference program gained ${dollars(episode.reference_gain)}.`
      : "No price could have suited both.";
  const title = `${number + 1}. As the ${result.role}: ${howItEnded(result)}`;
  return card("card", title, null, note(room), chart);
}
