"""A run so far: its episodes, each with the player's moves and the counterpart's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from annotation.core.data import MAX_PART, Data, Typed
from annotation.games.price.scenario import (
    Episode,
    Posture,
    PriceScale,
    PriceScenario,
    Sentiment,
    Stance,
    Version,
    ruler_for,
)

Share = Annotated[float, Field(ge=0, le=1)]
Violation = Literal["out of bounds", "worse than own limit", "unreadable", "retreat"]
Ending = Literal["they accepted", "you accepted", "they left", "you left", "time ran out"]


class Belief(Data):
    """The player's estimate of the counterpart's limit (r), urgency (kappa) and stance."""

    r_hat: FiniteFloat | None = None
    kappa_hat: Share | None = None
    stance_probs: Mapping[Stance, Share] | None = None


class Bid(Data):
    """One move, in the player's money. An unreadable reply is a move too, and a violation."""

    decision: Literal["Offer", "Accept", "Reject", "Unreadable"]
    price: FiniteFloat | None = None
    message: Typed = Field(default="", max_length=MAX_PART)
    belief: Belief | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.decision == "Offer" and self.price is None:
            raise ValueError("an offer needs a price")
        return self


class CounterpartAnswer(Data):
    kind: Literal["counter", "they accepted", "they left", "time ran out"]
    price: float | None = None
    sentiment: Sentiment | None = None
    posture: Posture | None = None
    message: str = ""


@dataclass(frozen=True)
class Round:
    """The player's move, any rules that it broke, and the counterpart's answer."""

    bid: Bid
    #: As the rules let it stand. None if the player accepted or left.
    offer: float | None
    violations: tuple[Violation, ...]
    answer: CounterpartAnswer | None = None


@dataclass(frozen=True)
class EpisodeState:
    """An episode in play: its parameters, any opening offer, and the rounds so far."""

    episode: Episode
    opening: CounterpartAnswer | None
    rounds: tuple[Round, ...] = ()

    @property
    def offers(self) -> list[float]:
        return [one.offer for one in self.rounds if one.offer is not None]

    @property
    def standing(self) -> float | None:
        """The counterpart's latest price."""
        for one in reversed(self.rounds):
            if one.answer and one.answer.price is not None:
                return one.answer.price
        return self.opening.price if self.opening else None

    @property
    def ending(self) -> Ending | None:
        if not self.rounds:
            return None
        last = self.rounds[-1]
        if last.offer is None:
            return "you accepted" if last.bid.decision == "Accept" else "you left"
        return last.answer.kind if last.answer and last.answer.kind != "counter" else None

    @property
    def price(self) -> float | None:
        """The agreed price, or None if there is no deal."""
        if (ending := self.ending) == "they accepted":
            return self.rounds[-1].offer
        return self.standing if ending == "you accepted" else None

    @property
    def payoff(self) -> float:
        return 0.0 if (price := self.price) is None else self.episode.own_limit - price

    def moved(self, bid: Bid, ruler: PriceScale) -> "EpisodeState":
        """Return the episode with the player's bid added as a new round."""
        return replace(self, rounds=(*self.rounds, self._round(bid, ruler)))

    def answered(self, answer: CounterpartAnswer) -> "EpisodeState":
        """Return the episode with the counterpart's answer added to its last round."""
        return replace(self, rounds=(*self.rounds[:-1], replace(self.rounds[-1], answer=answer)))

    def _round(self, bid: Bid, ruler: PriceScale) -> Round:
        """Apply the rules to a bid: clip the offer, and record each violation."""
        last, own, standing = max(self.offers, default=0.0), self.episode.own_limit, self.standing
        if bid.decision == "Reject":
            return Round(bid, None, ())
        if bid.decision == "Accept" and standing is not None:
            return Round(bid, None, ("worse than own limit",) if standing > own else ())
        if bid.decision != "Offer" or bid.price is None:
            return Round(bid, last, ("unreadable",))
        asked = ruler.price(bid.price)
        offer = max(0.0, min(100.0, asked))
        broken: dict[Violation, bool] = {
            "out of bounds": offer != asked,
            # A repeat of what was shown to the cent is no retreat.
            "retreat": (last - offer) * ruler.unit > 0.005 + 1e-9,
            "worse than own limit": offer > own,
        }
        return Round(bid, max(offer, last), tuple(name for name, found in broken.items() if found))


@dataclass(frozen=True)
class State:
    scenario: PriceScenario
    version: str
    seed: int
    #: What the player is told of the counterpart, beyond its offers and words.
    told: str | None
    bouts: tuple[EpisodeState, ...] = ()

    @property
    def terms(self) -> Version:
        return self.scenario.versions[self.version]

    @property
    def balances(self) -> list[float]:
        """The cash at the start and after each ended episode. Empty without a bankroll."""
        if (bankroll := self.terms.bankroll) is None:
            return []
        found = [bankroll.cash]
        for bout in (bout for bout in self.bouts if bout.ending):
            found.append(found[-1] + bout.payoff - bankroll.overhead)
        return found

    @property
    def over(self) -> bool:
        if not (self.bouts and self.bouts[-1].ending):
            return False
        return len(self.bouts) == self.terms.episodes or min(self.balances, default=0) < 0

    def ruler(self, bout: EpisodeState) -> PriceScale:
        return ruler_for(self.scenario, bout.episode.role, bout.episode.product)

    def with_last(self, bout: EpisodeState) -> "State":
        """Return the state with its latest episode replaced."""
        return replace(self, bouts=(*self.bouts[:-1], bout))
