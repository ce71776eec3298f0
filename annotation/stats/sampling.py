"""Draw a sample with known probabilities."""

import math
import random
from collections.abc import Sequence


def probabilities(weights: Sequence[float], size: int) -> list[float]:
    """Return inclusion probabilities in proportion to weights, summing to `size`, none over 1."""
    found = [1.0] * len(weights)
    order = sorted(range(len(weights)), key=lambda unit: -weights[unit])
    left, total = min(size, len(weights)), math.fsum(weights)
    for place, unit in enumerate(order):
        if left == len(order) - place:
            break
        if weights[unit] * left < total:
            for other in order[place:]:
                found[other] = weights[other] * left / total
            break
        left, total = left - 1, total - weights[unit]
    return found


def draw(chances: Sequence[float], strata: Sequence[str], luck: random.Random) -> list[int]:
    """Draw a stratified sample by Madow's systematic method, and return its units' indices.

    Each unit is drawn with exactly its chance, and each stratum gets its share to within one.
    """
    places = {stratum: luck.random() for stratum in dict.fromkeys(strata)}
    keys = [(places[stratum], luck.random()) for stratum in strata]
    # Away from 0 and 1, so that rounding in the sum can neither add a unit nor lose one.
    reached, drawn = luck.uniform(1e-9, 1 - 1e-9), []
    for unit in sorted(range(len(chances)), key=keys.__getitem__):
        reached += chances[unit]
        if reached >= 1:
            drawn.append(unit)
            reached -= 1
    return drawn
