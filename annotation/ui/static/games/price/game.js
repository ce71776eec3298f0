const GAME = {
  seat: "Negotiator",
  begin: "Start bargaining",
  end: "the results",
  typed: "message",
  introduction: "You are about to bargain over a price in a series of short episodes, sometimes buying and sometimes selling, each time with a different simulated counterpart. You know your own limit and not theirs. Gain as much as you can. Sometimes no deal will suit you both, and then none is the right result.",
  waiting: "One moment",

  progress({ view }) {
    const stage = view.over ? "The results" : `Episode ${view.episode} of ${view.episodes}, round ${view.round} of ${view.rounds}`;
    return stageOf(stage);
  },

  reading(view) {
    const before = view.round === 1 && view.closed.at(-1);
    const [latest, ...earlier] = [...view.history].reverse();
    return h("aside.reading", { "aria-label": "Where you stand" },
      before && h("p.notice.ph-plain", { role: "status" }, `Episode ${view.episode - 1}: ${howItEnded(before)} `, before.message && `“${before.message}” `, "A new one begins."),
      yourPosition(view),
      latest ? exchange(view, latest, true) : h("p.ph-note", null, "You make the first offer."),
      earlier.length > 0 && h("details", null, h("summary", null, "Earlier offers"), earlier.map((said) => exchange(view, said))),
      view.closed.length > 0 && h("details", null, h("summary", null, "Your results so far"), results(view)));
  },

  composer: (page, turn) => new Bidder(page, turn),

  result({ view }) {
    const total = view.closed.reduce((sum, { gain }) => sum + gain, 0);
    const deals = view.closed.filter(({ price }) => price !== null).length;
    return h("section", { "aria-label": "The results" },
      outcome(total > 0, `In all you ${gainOrLoss(total)}`, `You made ${deals} deals in ${view.closed.length} episodes.`, view.cash !== null && `Your cash is ${dollars(view.cash)}.`));
  },

  record: results,

  debrief: priceDebrief,
};

function howItEnded({ ending, price, gain }) {
  return price === null ? `${ending}, with no deal.` : `${ending} ${dollars(price)}, and you ${gainOrLoss(gain)}.`;
}

function results({ closed }) {
  return table("Your results", ["Episode", "How it ended"], closed.map((one, n) => [`${n + 1}. As the ${one.role}${one.supplier ? `, from ${one.supplier}` : ""}`, howItEnded(one)]));
}

function yourPosition({ role, own_limit, bounds, product, supplier, cash, overhead, posterior, revealed }) {
  const buying = role === "buyer";
  const chances = posterior && Object.entries(posterior.stances).map(([stance, chance]) => `${stance} ${Math.round(chance * 100)}%`).join(", ");
  const notes = [
    `Prices run from ${dollars(bounds[0])} to ${dollars(bounds[1])}. Without a deal you gain nothing. An offer cannot be taken back.`,
    product && `${product.name}${product.category ? ` (${product.category})` : ""} has sold for ${dollars(product.low)} to ${dollars(product.high)}, and on average ${dollars(product.average)}.`,
    cash !== null && `The supplier is ${supplier}. You have ${dollars(cash)}, and each episode costs ${dollars(overhead)}. Below nothing you are ruined.`,
    posterior && `On what has happened so far, their limit is about ${dollars(posterior.limit)}, and very likely from ${dollars(posterior.low)} to ${dollars(posterior.high)}. Urgency: about ${posterior.urgency} out of 1. Stance: ${chances}.`,
    revealed && `Their true limit is ${dollars(revealed.limit)}. They are ${revealed.stance}, with an urgency of ${revealed.urgency} out of 1.`,
  ];
  return h(`article.letter.position.${role}`, null,
    h("h2", null, buying ? `You are buying. Pay less than ${dollars(own_limit)}.` : `You are selling. Get more than ${dollars(own_limit)}.`),
    notes.filter(Boolean).map((note) => h("p.ph-note", null, note)));
}

function exchange({ worth, own_offer }, { who, price, message }, standing) {
  return h(`article.letter${who === "you" ? ".own" : ""}`, null,
    h("header", null, h("h3", null, `${who === "you" ? "You offered" : "They offer"} ${dollars(price)}`),
      standing && h(`span.stance.${worth < 0 ? "rejects" : "accepts"}`, null, `You would ${gainOrLoss(worth)}`)),
    message && prose(message),
    standing && own_offer !== null && h("p.ph-note.caption", null, `Your last offer was ${dollars(own_offer)}.`));
}
