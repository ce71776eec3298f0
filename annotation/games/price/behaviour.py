"""The counterpart's equations. They take one type, or arrays of them for the posterior.

`stance` is a place in STANCES, `surplus` the player's offer less the counterpart's limit, and `k`
the round.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from annotation.games.price.episodes import ROUNDS
from annotation.games.price.scenario import Family

FIRST_PRICE_NOISE = 2.0
#: A felt sentiment beyond this, either way, is shown.
SENTIMENT_EDGE = 0.5
#: By a family's cues: the noise on the sentiment, and what the postures' logits are divided by.
BLUR = {"honest": (0.75, 1.0), "noisy": (2.0, 2.5)}

_SMALL_STEP = 10


@dataclass(frozen=True)
class Pace:
    """How the player has been conceding: v and g."""

    speed: float = 0.0
    rigid: bool = False

    @classmethod
    def of(cls, offers: Sequence[float]) -> "Pace":
        steps = [later - earlier for earlier, later in pairwise(offers[-4:])]
        return cls(fmean(steps) / 100, steps[-1] < _SMALL_STEP) if steps else cls()


def warmth(stance: Any) -> Any:
    """+1, 0 or -1."""
    return 1 - stance


def accept_chance(
    family: Family, urgency: Any, stance: Any, surplus: Any, k: int, pace: Pace
) -> Any:
    manner = np.array(family.pace) * pace.speed + np.array(family.rigidity) * pace.rigid
    keenness = 6 * surplus / 100 + urgency - 2 * (1 - (k / ROUNDS) ** 0.5) + manner[stance]
    return (surplus >= 0) / (1 + np.exp(-keenness))


def walk_chance(surplus: Any, k: int) -> Any:
    return (k >= 5) * (surplus < 0) / (1 + np.exp(4.5 + 30 * surplus / 100 - 1.5 * (k - 5) / 5))


def first_price(limit: Any, urgency: Any, stance: Any, reach: Any) -> Any:
    """Before noise, as is the next."""
    return limit + reach * (1 - 0.3 * urgency - 0.15 * warmth(stance)) * (100 - limit)


def concession(family: Family, urgency: Any, stance: Any, pace: Pace) -> Any:
    """The share of the way to its limit that it moves."""
    slowing = np.array(family.damping)[stance] * pace.speed
    return np.minimum(1, np.maximum(0, 0.12 + 0.28 * urgency + 0.1 * warmth(stance) - slowing))


def posture_weights(
    family: Family, limit: Any, stance: Any, k: int, before: float | None, price: float
) -> list[Any]:
    """In the order of POSTURES, and not yet summing to 1."""
    given = 0.0
    if before is not None:
        given = np.minimum(1, abs(price - before) / (abs(before - limit) + 1e-6))
    logits = (
        warmth(stance) + 2 * (given - 0.1),
        0.5 * (warmth(stance) == 0),
        -warmth(stance) + 2 * ((k / ROUNDS) ** 0.5 - 0.8) - given,
    )
    return [np.exp(logit / BLUR[family.cues][1]) for logit in logits]
