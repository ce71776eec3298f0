"""The exact posterior over the counterpart's type, and the reference policy that plays by it.

The policy is dynamic programming for each known type, averaged over the posterior.

It is an approximation and no bound. It plans as if the type would be known from the next round on,
as if it were always conceding slowly, and as if it could take an offer back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.core.data import Data
from annotation.core.draws import Draws
from annotation.games.price import counterpart
from annotation.games.price.counterpart import BLUR, FIRST_PRICE_NOISE, SENTIMENT_EDGE, Pace
from annotation.games.price.scenario import (
    POSTURES,
    REACHES,
    ROUNDS,
    SENTIMENTS,
    STANCES,
    URGENCIES,
    Family,
    PriceScale,
    Regime,
    anchor_for,
)
from annotation.games.price.state import Bid, CounterpartAnswer, EpisodeState, State

Array = NDArray[np.float64]

#: The three axes of a posterior's weights, shaped to be broadcast.
LIMIT = (np.arange(201) / 2)[:, None, None]
URGENCY = np.array(URGENCIES)[None, :, None]
STANCE = np.arange(len(STANCES))[None, None, :]

_PACE = Pace(0.0, True)
#: A price above a limit, or a zone, in steps of 0.5.
_ABOVE = LIMIT.ravel()
#: Far below what a sum can hold. Products of the smallest floats are many times slower.
_NEGLIGIBLE = 1e-100
#: OpenBLAS shares a product of more multiplications among threads, which spin while they wait.
_ONE_THREAD = 2**18


class Summary(Data):
    """A posterior's means and stance probabilities, with prices in the player's money.

    `low` and `high` are the 5% and 95% points of the counterpart's limit.
    """

    limit: float
    low: float
    high: float
    urgency: float
    stances: Mapping[str, float]


@dataclass(frozen=True)
class Posterior:
    """A probability for each counterpart type, by limit, urgency and stance."""

    weights: Array

    def summary(self, ruler: PriceScale) -> Summary:
        limits = self.weights.sum(axis=(1, 2))
        ends = (LIMIT.flat[int(np.searchsorted(limits.cumsum(), p))] for p in (0.05, 0.95))
        low, high = sorted(ruler.shown(float(end)) for end in ends)
        return Summary(
            limit=ruler.shown(float((self.weights * LIMIT).sum())),
            low=low,
            high=high,
            urgency=round(float((self.weights * URGENCY).sum()), 2),
            stances=dict(
                zip(STANCES, self.weights.sum(axis=(0, 1)).round(2).tolist(), strict=True)
            ),
        )


def posteriors(state: State, bout: EpisodeState) -> Iterator[Posterior]:
    """Yield the posterior on the counterpart's type before round 1 and after each counter."""
    family, weights = state.scenario.families[bout.episode.family], _prior(state, bout)
    possible = np.flatnonzero(weights.any(axis=(1, 2)))
    limit, before = LIMIT[possible], None
    if bout.opening:
        weights[possible] *= _likelihood(family, possible, bout.opening, None, 1, Pace())
        before = bout.opening.price
    yield Posterior(weights / weights.sum())
    for k, one in enumerate(bout.rounds, 1):
        if one.offer is None or not one.answer or one.answer.kind != "counter":
            return
        pace, surplus = Pace.of(bout.offers[:k]), one.offer - limit
        stayed = 1 - counterpart.accept_chance(family, URGENCY, STANCE, surplus, k, pace)
        stayed = stayed * (1 - counterpart.walk_chance(surplus, k))
        weights[possible] *= stayed * _likelihood(family, possible, one.answer, before, k, pace)
        weights, before = weights / weights.sum(), one.answer.price
        yield Posterior(weights.copy())


def posterior(state: State, bout: EpisodeState) -> Posterior:
    return list(posteriors(state, bout))[-1]


def price_mass(price: Any, aim: Any, noise: float, least: Any, most: Any) -> Any:
    """Return the probability that a noisy aim, clipped and rounded to 0.5, is this price."""
    from scipy.special import ndtr

    low = np.where(price <= least, -np.inf, (price - 0.25 - aim) / noise)
    high = np.where(price >= most, np.inf, (price + 0.25 - aim) / noise)
    # From the nearer tail, where the difference keeps its digits.
    side = np.where(low > 0, -1, 1)
    mass = abs(ndtr(side * high) - ndtr(side * low))
    return mass * (least <= price) * (price <= most)


def _prior(state: State, bout: EpisodeState) -> Array:
    """Return the unnormalised prior on the counterpart's type, given the player's own limit."""
    scenario, episode, bankroll = state.scenario, bout.episode, state.terms.bankroll
    mix = bankroll.regimes if bankroll else dict.fromkeys(scenario.regimes, 1.0)
    anchor, weights = anchor_for(scenario, episode.role, episode.product), np.zeros((201, 5, 1))
    for name, share in mix.items():
        regime = scenario.regimes[name]
        urgencies = scenario.regimes[next(iter(mix))].urgencies if bankroll else regime.urgencies
        limits = _limits_given(regime, episode.own_limit, anchor)
        weights += share * limits[:, None, None] * np.array(urgencies)[None, :, None]
    prior: Array = weights * np.array(scenario.families[episode.family].stances)
    return prior


def _limits_given(regime: Regime, own: float, anchor: float | None) -> Array:
    """Return the joint probability of each counterpart limit and the player's own."""
    zones, limits = np.array(regime.zones), LIMIT.ravel()
    gap = own - limits
    chances: Array = np.isin(gap, zones) / len(zones) / np.maximum(1, 201 - 2 * abs(gap))
    if anchor is None:
        return chances
    lower, width = limits[:, None], abs(zones)[None, :]
    around = (lower <= anchor) & (anchor <= lower + width) & (lower + width <= 100)
    kept = (around / (201 - 2 * width)).sum() / len(zones)
    between = (np.minimum(own, limits) <= anchor) & (anchor <= np.maximum(own, limits))
    cut: Array = chances * between / kept
    return cut


@lru_cache(maxsize=LIMIT.size)
def _first_price_mass(price: float) -> Array:
    """Return each type's probability of opening at this price, averaged over reaches."""
    aims = counterpart.first_price(LIMIT, URGENCY, STANCE, np.reshape(REACHES, (-1, 1, 1, 1)))
    mass: Array = price_mass(price, aims, FIRST_PRICE_NOISE, LIMIT, 100).mean(axis=0)
    return mass


def _likelihood(
    family: Family,
    possible: NDArray[np.intp],
    answer: CounterpartAnswer,
    before: float | None,
    k: int,
    pace: Pace,
) -> Any:
    """Return the likelihood of a counter's price and cues, at each limit still possible."""
    from scipy.special import ndtr

    price, limit = answer.price or 0.0, LIMIT[possible]
    if before is None:
        chance = _first_price_mass(price)[possible]
    else:
        aim = before - counterpart.concession(family, URGENCY, STANCE, pace) * (before - limit)
        chance = price_mass(price, aim, family.noise, limit, before)
    if family.cues not in BLUR or not (answer.sentiment and answer.posture):
        return chance
    place = SENTIMENTS.index(answer.sentiment)
    edges = (-np.inf, -SENTIMENT_EDGE, SENTIMENT_EDGE, np.inf)[place : place + 2]
    low, high = (ndtr((edge - counterpart.warmth(STANCE)) / BLUR[family.cues][0]) for edge in edges)
    postures = counterpart.posture_weights(family, limit, STANCE, k, before, price)
    return chance * (high - low) * postures[POSTURES.index(answer.posture)] / sum(postures)


def play(state: State, _: Draws) -> Bid:
    """Make the reference policy's move: the best in expectation under the posterior."""
    bout = state.bouts[-1]
    ruler, own, standing = state.ruler(bout), bout.episode.own_limit, bout.standing
    if standing is None:
        return Bid(decision="Offer", price=ruler.money(0))
    family, k = state.scenario.families[bout.episode.family], len(bout.rounds) + 1
    weights = posterior(state, bout).weights
    # A type whose limit is above the player's own is worth nothing, whatever is offered.
    hopeful = weights.any(axis=(1, 2)) & (own >= _ABOVE)
    limits, widest = _ABOVE[hopeful], max(r.zone[1] for r in state.scenario.regimes.values())
    zones, above = ((2 * (price - limits)).astype(int) for price in (own, standing))
    later = _continuing(family.model_copy(update=_ALIKE), widest)[k - 1][zones, above]
    offers = _ABOVE[(max(bout.offers, default=0) <= _ABOVE) & (own >= _ABOVE)]
    surplus = offers[:, None, None, None] - limits[:, None, None]
    taken = counterpart.accept_chance(family, URGENCY, STANCE, surplus, k, _PACE)
    stays = (1 - taken) * (1 - counterpart.walk_chance(surplus, k))
    worth = taken * (own - offers)[:, None, None, None] + stays * later
    values = (worth * weights[hopeful]).sum(axis=(1, 2, 3))
    if own - standing >= max(0, values.max()):
        return Bid(decision="Accept")
    return Bid(decision="Offer", price=ruler.money(float(offers[values.argmax()])))


#: What the tables do not depend on, so that families that differ only so share one.
_ALIKE = {"cues": "honest", "stances": (1, 1, 1)}


@lru_cache(maxsize=8)
def _continuing(family: Family, widest: int) -> list[Array]:
    """Compute each round's value of bargaining on, by backward induction.

    Each table is indexed by zone, price above the limit, urgency and stance.
    """
    zones, moves = _ABOVE[: 2 * widest + 1], _moves(family)
    taking = np.maximum(0, zones[:, None] - _ABOVE[None, :])
    tables = np.zeros((ROUNDS, *moves.shape[:2], *taking.shape))
    for k in range(ROUNDS, 1, -1):
        taken = counterpart.accept_chance(family, URGENCY, STANCE, zones[:, None, None], k, _PACE)
        stays = 1 - counterpart.walk_chance(-0.5, k)
        # Type by type, so that the arrays stay in the processor's cache.
        for urgency, stance in np.ndindex(moves.shape[:2]):
            later = tables[k - 1, urgency, stance]
            # An offer just below the limit is never taken, and the next price is heard.
            value = np.maximum(taking, stays * later)
            np.maximum(value, _offering(zones, taken[:, urgency, stance], later), out=value)
            _expect(value, moves[urgency, stance], out=tables[k - 2, urgency, stance])
    return list(tables.transpose(0, 3, 4, 1, 2))


def _moves(family: Family) -> Array:
    """Return the transition probabilities of the counterpart's price above its limit.

    The axes are urgency, stance, next price and present price.
    """
    share = counterpart.concession(family, URGENCY, STANCE, _PACE)[0]
    following, now = np.triu_indices(len(_ABOVE))
    moves = np.zeros((*share.shape, len(_ABOVE), len(_ABOVE)))
    for kind in np.ndindex(share.shape):
        aim = _ABOVE[now] * (1 - share[kind])
        mass = price_mass(_ABOVE[following], aim, family.noise, 0, _ABOVE[now])
        moves[kind][following, now] = np.where(mass < _NEGLIGIBLE, 0, mass)
    return moves


def _offering(zones: Array, taken: Array, later: Array) -> Array:
    """Return the value of the best offer at or above the counterpart's limit.

    `taken` is each offer's chance of acceptance, and `later` the value of going on.

    An offer adds `taken * (room - surplus)` to going on, which is a line in the room that going on
    leaves. The chance is log-concave, so each line is the highest from where it crosses the one
    before until the next crosses it.
    """
    crossings = np.diff(taken * zones) / np.maximum(np.diff(taken), _NEGLIGIBLE)
    best = np.searchsorted(crossings, zones[:, None] - later)
    worth: Array = later + taken[best] * ((zones[:, None] - zones[best]) - later)
    return worth


def _expect(value: Array, moves: Array, out: Array) -> None:
    """Write `value @ moves` to `out` in strips, skipping prices that would be a retreat."""
    width = _ONE_THREAD // value.size
    for start in range(0, len(moves), width):
        stop = start + width
        out[:, start:stop] = value[:, :stop] @ moves[:stop, start:stop]
