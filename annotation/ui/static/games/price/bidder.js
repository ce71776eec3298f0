function dollars(amount) {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

/** Null if nothing is typed, and NaN if it is no amount. A comma before one or two digits is a point. */
function amountIn(typed) {
  const plain = typed.replace(/[$\s]/g, "").replace(/,(\d{1,2})$/, ".$1").replace(/,(?=\d{3})/g, "");
  if (!plain) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

function gainOrLoss(amount) {
  return amount < 0 ? `lose ${dollars(-amount)}` : `gain ${dollars(amount)}`;
}

/** Make an offer, take theirs, or walk away. */
class Bidder extends Composer {
  constructor(page, turn) {
    super(page, turn, { price: "", message: "", guess: "" });
    const { view } = turn;
    const amount = (name, label) => h("label.field", null, label, h("span.row", null, "$", this.bind(name, h("input.amount", { type: "text", inputMode: "decimal" }))));
    this.worth = h("p.ph-note", { role: "status" });
    this.element = h("section.editor", { "aria-label": "Your move" },
      h("div.masthead", null, h("h2", null, view.round === view.rounds ? "Your last move" : "Your move"), this.status),
      amount("price", "Your offer"),
      this.worth,
      this.field("message", "A message with it (optional)"),
      amount("guess", "Your private guess at their limit (optional)"),
      this.problem,
      h("div.row.actions", null,
        h("button.primary", { onclick: () => this.decide("Offer") }, "Make this offer"),
        view.standing !== null && h("button", { onclick: () => this.decide("Accept") }, `Accept ${dollars(view.standing)}`),
        h("button", { onclick: () => this.decide("Reject") }, "Walk away")));
    this.inputs.price.onkeydown = (event) => event.key === "Enter" && this.decide("Offer");
    this.reckon();
  }

  get price() {
    return amountIn(this.autosave.fields.price);
  }

  gainAt(price) {
    const { role, own_limit } = this.turn.view;
    return Math.round((role === "buyer" ? own_limit - price : price - own_limit) * 100) / 100;
  }

  change(name, value) {
    super.change(name, value);
    this.reckon();
  }

  reckon() {
    const known = this.price !== null && !Number.isNaN(this.price);
    this.worth.textContent = known ? `If they accept it, you ${gainOrLoss(this.gainAt(this.price))}.` : "They may accept it, answer with a price, or leave.";
  }

  needed() {
    return {};
  }

  objection() {
    const { bounds: [low, high], own_offer } = this.turn.view;
    if (Number.isNaN(amountIn(this.autosave.fields.guess))) return ["guess", "Please give your guess as an amount, or leave it empty."];
    if (this.decision === "Offer") {
      if (this.price === null || !(low <= this.price && this.price <= high)) return ["price", `Please offer an amount from ${dollars(low)} to ${dollars(high)}.`];
      if (own_offer !== null && this.gainAt(this.price) > this.gainAt(own_offer)) return ["price", `An offer cannot be taken back. You have already offered ${dollars(own_offer)}.`];
    }
    return super.objection();
  }

  /** Only a move that ends with nothing, or loses money, is asked about twice. */
  decide(decision) {
    this.decision = decision;
    const { standing } = this.turn.view;
    if (!this.ready()) return;
    const gain = decision === "Reject" ? 0 : this.gainAt(decision === "Offer" ? this.price : standing);
    if (decision === "Reject") this.confirm("Walk away with no deal");
    else if (gain < 0) this.confirm(`At this price you ${gainOrLoss(gain)}. Go on`);
    else if (decision === "Offer" && standing !== null && gain < this.gainAt(standing)) this.confirm(`Their price of ${dollars(standing)} is better for you. Offer yours all the same`);
    else this.send();
  }

  move() {
    const { message, guess } = this.autosave.fields;
    const r_hat = amountIn(guess);
    return { decision: this.decision, price: this.decision === "Offer" ? this.price : null, message, belief: r_hat === null ? null : { r_hat } };
  }
}
