"""All that the player may know. It has no place for the family or regime."""

from typing import Literal

from annotation.games.data import Data
from annotation.games.price.episodes import ROUNDS, Role, Ruler
from annotation.games.price.posterior import Summary, posterior
from annotation.games.price.scenario import Product, Stance
from annotation.games.price.state import Answer, Bout, Ending, State

HISTORY = 6


class Said(Data):
    round: int
    who: Literal["you", "they"]
    price: float | None
    message: str


class Closed(Data):
    """An episode that has ended."""

    role: Role
    ending: Ending
    price: float | None
    gain: float
    #: The counterpart's last words, if they ended it.
    message: str
    supplier: str | None


class Revealed(Data):
    limit: float
    urgency: float
    stance: Stance


class PlayerView(Data):
    title: str
    episode: int
    episodes: int
    role: Role
    own_limit: float
    bounds: tuple[float, float]
    product: Product | None
    round: int
    rounds: int
    moves: tuple[str, ...]
    own_offer: float | None
    standing: float | None
    #: What accepting the standing offer would gain.
    worth: float | None
    #: The last six rounds.
    history: tuple[Said, ...]
    closed: tuple[Closed, ...]
    #: With a bankroll.
    cash: float | None
    overhead: float | None
    supplier: str | None
    #: Under the option `told`.
    posterior: Summary | None
    revealed: Revealed | None
    over: bool


def player_view(state: State) -> PlayerView:
    bout, bankroll = state.bouts[-1], state.terms.bankroll
    episode, ruler, standing = bout.episode, state.ruler(bout), bout.standing
    done = len(bout.rounds)
    return PlayerView(
        title=state.scenario.title,
        episode=len(state.bouts),
        episodes=state.terms.episodes,
        role=episode.role,
        own_limit=ruler.shown(episode.own_limit),
        bounds=(round(ruler.low, 2), round(ruler.high, 2)),
        product=None if episode.product is None else state.scenario.products[episode.product],
        round=done + 1,
        rounds=ROUNDS,
        moves=("Offer", "Reject") if standing is None else ("Offer", "Accept", "Reject"),
        own_offer=ruler.shown(bout.offers[-1]) if bout.offers else None,
        standing=None if standing is None else ruler.shown(standing),
        worth=None if standing is None else round((episode.own_limit - standing) * ruler.unit, 2),
        history=tuple(exchanges(bout, ruler, done - HISTORY)),
        closed=tuple(closed(state, one) for one in state.bouts if one.ending),
        cash=round(state.balances[-1], 2) if bankroll else None,
        overhead=bankroll.overhead if bankroll else None,
        supplier=episode.supplier,
        posterior=posterior(state, bout).summary(ruler) if state.told == "posterior" else None,
        revealed=revealed(bout, ruler) if state.told == "type" else None,
        over=state.over,
    )


def exchanges(bout: Bout, ruler: Ruler, after: int = -1) -> list[Said]:
    """The offers of both sides, in the rounds after that one. An opening is in round 0."""

    def theirs(number: int, answer: Answer | None) -> list[Said]:
        if answer is None or answer.price is None:
            return []
        price = ruler.shown(answer.price)
        return [Said(round=number, who="they", price=price, message=answer.message)]

    found = theirs(0, bout.opening) if after < 0 else []
    for number, one in enumerate(bout.rounds, 1):
        if number > after and one.offer is not None:
            price = ruler.shown(one.offer)
            found.append(Said(round=number, who="you", price=price, message=one.bid.message))
            found += theirs(number, one.answer)
    return found


def closed(state: State, bout: Bout) -> Closed:
    ruler, last = state.ruler(bout), bout.rounds[-1].answer
    return Closed(
        role=bout.episode.role,
        ending=bout.ending or "time ran out",
        price=None if bout.price is None else ruler.shown(bout.price),
        gain=round(bout.payoff * ruler.unit, 2),
        message=last.message if last else "",
        supplier=bout.episode.supplier,
    )


def revealed(bout: Bout, ruler: Ruler) -> Revealed:
    episode = bout.episode
    return Revealed(
        limit=ruler.shown(episode.limit), urgency=episode.urgency, stance=episode.stance
    )
