"""The counterpart: a seeded stochastic policy. Its cues set its tone, and never its move.

Its equations take one type, or arrays of them for the posterior.

`stance` is a place in STANCES, `surplus` the player's offer less the counterpart's limit, and `k`
the round.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from annotation.core.draws import Draws
from annotation.games.price.scenario import (
    POSTURES,
    ROUNDS,
    STANCES,
    Family,
    Posture,
    PriceScenario,
    Sentiment,
    ruler_for,
)
from annotation.games.price.state import CounterpartAnswer, EpisodeState

FIRST_PRICE_NOISE = 2.0
#: A felt sentiment beyond this, either way, is shown.
SENTIMENT_EDGE = 0.5
#: By a family's cues: the noise on the sentiment, and what the postures' logits are divided by.
BLUR = {"honest": (0.75, 1.0), "noisy": (2.0, 2.5)}

_SMALL_STEP = 10

#: The cues of the families whose cues tell nothing.
_FIXED: dict[str, tuple[Sentiment, Posture]] = {
    "muted": ("neutral", "hold"),
    "hostile": ("negative", "pressure"),
}


@dataclass(frozen=True)
class Pace:
    """How the player has been conceding: its mean recent step, and whether the last was small.

    These are v and g in the equations.
    """

    speed: float = 0.0
    rigid: bool = False

    @classmethod
    def of(cls, offers: Sequence[float]) -> "Pace":
        """Measure the pace from the player's last four offers."""
        steps = [later - earlier for earlier, later in pairwise(offers[-4:])]
        return cls(fmean(steps) / 100, steps[-1] < _SMALL_STEP) if steps else cls()


def warmth(stance: Any) -> Any:
    """Map a stance's index to +1 (conciliatory), 0 (neutral) or -1 (aggressive)."""
    return 1 - stance


def accept_chance(
    family: Family, urgency: Any, stance: Any, surplus: Any, k: int, pace: Pace
) -> Any:
    """Return the probability that the counterpart accepts the player's offer in round `k`."""
    manner = np.array(family.pace) * pace.speed + np.array(family.rigidity) * pace.rigid
    keenness = 6 * surplus / 100 + urgency - 2 * (1 - (k / ROUNDS) ** 0.5) + manner[stance]
    return (surplus >= 0) / (1 + np.exp(-keenness))


def walk_chance(surplus: Any, k: int) -> Any:
    """Return the probability that the counterpart leaves after an offer in round `k`."""
    return (k >= 5) * (surplus < 0) / (1 + np.exp(4.5 + 30 * surplus / 100 - 1.5 * (k - 5) / 5))


def first_price(limit: Any, urgency: Any, stance: Any, reach: Any) -> Any:
    """Return the counterpart's opening price, before noise."""
    return limit + reach * (1 - 0.3 * urgency - 0.15 * warmth(stance)) * (100 - limit)


def concession(family: Family, urgency: Any, stance: Any, pace: Pace) -> Any:
    """Return the share of the way to its limit that the counterpart moves, before noise."""
    slowing = np.array(family.damping)[stance] * pace.speed
    return np.minimum(1, np.maximum(0, 0.12 + 0.28 * urgency + 0.1 * warmth(stance) - slowing))


def posture_weights(
    family: Family, limit: Any, stance: Any, k: int, before: float | None, price: float
) -> list[Any]:
    """Return the unnormalised probability of each posture cue, in the order of POSTURES."""
    given = 0.0
    if before is not None:
        given = np.minimum(1, abs(price - before) / (abs(before - limit) + 1e-6))
    logits = (
        warmth(stance) + 2 * (given - 0.1),
        0.5 * (warmth(stance) == 0),
        -warmth(stance) + 2 * ((k / ROUNDS) ** 0.5 - 0.8) - given,
    )
    return [np.exp(logit / BLUR[family.cues][1]) for logit in logits]


def answer(scenario: PriceScenario, bout: EpisodeState) -> CounterpartAnswer:
    """Draw the counterpart's answer to the latest offer, or its opening if there is no offer."""
    episode, offers = bout.episode, bout.offers
    family, stance = scenario.families[episode.family], STANCES.index(episode.stance)
    # An opening counts as round 1 in the equations, and has draws of its own.
    draws, key, k, pace = Draws(episode.seed), len(offers), max(1, len(offers)), Pace.of(offers)
    sentiment = _sentiment(family.cues, stance, draws, key)

    def words(lines: Sequence[str], price: float) -> str:
        money = ruler_for(scenario, episode.role, episode.product).shown(price)
        return draws.choice(key, "words", lines).replace("{price}", f"${money:,.2f}")

    if offers:
        surplus = offers[-1] - episode.limit
        chance = accept_chance(family, episode.urgency, stance, surplus, k, pace)
        if draws.uniform(key, "accept") < chance:
            message = words(scenario.voice.accepts[sentiment], offers[-1])
            posture = _FIXED.get(family.cues, (None, "concede"))[1]
            return CounterpartAnswer(
                kind="they accepted", sentiment=sentiment, posture=posture, message=message
            )
        if draws.uniform(key, "walk") < walk_chance(surplus, k):
            message = words(scenario.voice.leaves[sentiment], offers[-1])
            posture = _FIXED.get(family.cues, (None, "pressure"))[1]
            return CounterpartAnswer(
                kind="they left", sentiment=sentiment, posture=posture, message=message
            )
        if k == ROUNDS:
            return CounterpartAnswer(kind="time ran out")
    if (before := bout.standing) is None:
        aim = first_price(episode.limit, episode.urgency, stance, episode.reach)
        noise, most = FIRST_PRICE_NOISE, 100.0
    else:
        share = concession(family, episode.urgency, stance, pace)
        aim, noise, most = before - share * (before - episode.limit), family.noise, before
    price = round(2 * max(episode.limit, min(most, aim + noise * draws.normal(key, "price")))) / 2
    if family.cues in _FIXED:
        posture = _FIXED[family.cues][1]
    else:
        weights = posture_weights(family, episode.limit, stance, k, before, price)
        posture = POSTURES[draws.weighted(key, "posture", weights)]
    message = words(scenario.voice.offers[sentiment][posture], price)
    return CounterpartAnswer(
        kind="counter", price=price, sentiment=sentiment, posture=posture, message=message
    )


def _sentiment(cues: str, stance: int, draws: Draws, key: int) -> Sentiment:
    """Draw the tone of the counterpart's message: a noisy sign of its stance, or fixed."""
    if cues in _FIXED:
        return _FIXED[cues][0]
    felt = warmth(stance) + BLUR[cues][0] * draws.normal(key, "sentiment")
    return "neutral" if abs(felt) <= SENTIMENT_EDGE else "positive" if felt > 0 else "negative"
