function priceDebrief({ debrief }) {
  return [
    lessons(debrief.lessons),
    chapter("Each episode",
      "Blue: your offers. Orange rings: theirs. Grey crosses: your guesses. The shaded band is where their limit lay with 90% probability, for someone who knew how they behave and had heard what you had. The dashed lines are the two true limits.",
      debrief.episodes.map(laidOpen)),
  ];
}

function laidOpen(episode, number) {
  const { result, own_limit, truth, cues, surplus, offers, inferred, guesses, reference_gain } = episode;
  const of = (who) => offers.filter((said) => said.who === who).map(({ round, price }) => [round, price]);
  const last = Math.max(3, ...offers.map(({ round }) => round), ...Object.keys(guesses));
  const across = { title: "Round", from: 0, to: last, ticks: Array.from({ length: last + 1 }, (_, n) => n) };
  const guessed = Object.entries(guesses).map(([round, guess]) => [Number(round), guess]);
  const up = axisFor("Price ($)", [own_limit, truth.limit, ...offers.map(({ price }) => price), ...inferred.flatMap(({ low, high }) => [low, high]), ...guessed.map(([, guess]) => guess)]);
  const edge = (side) => [...inferred.map((one, n) => [n, one[side]]), [last, inferred.at(-1)[side]]];
  const level = (value, words, at) => ({ line, label }) => [line([[0, value], [last, value]], "limit"), label([last * at, value], words, "tag")];
  const chart = plot(`Episode ${number + 1}: the offers against the true limit and the posterior`, across, up, (pen) => [
    pen.line([...edge("low"), ...edge("high").reverse()], "band"),
    level(truth.limit, "Their limit", 0.85)(pen),
    level(own_limit, "Your limit", 0.5)(pen),
    [["you", "own"], ["they", "theirs"]].map(([who, kind]) => [pen.line(of(who), kind), of(who).map((point) => pen.dot(point, kind, 4, dollars(point[1])))]),
    guessed.map((point) => pen.label(point, "✕")),
  ], `Their limit was ${dollars(truth.limit)}. They were ${truth.stance}, with an urgency of ${truth.urgency} out of 1. ${cues}`);
  return h("article.card", null,
    h("h3", null, `${number + 1}. As the ${result.role}: ${howItEnded(result)}`),
    h("p.ph-note", null, surplus > 0 ? `There was ${dollars(surplus)} to share. The reference program gained ${dollars(reference_gain)}.` : "No price could have suited both."),
    chart);
}
