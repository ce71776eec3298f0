"""Krippendorff's alpha, from the `krippendorff` package (GPL-3.0), which only this module calls.

The interval is a jackknife that leaves out one cluster of units at a time, taken on Fisher's z
scale with Student's t on one degree of freedom fewer than there are clusters.
"""

import math
from collections.abc import Hashable, Sequence
from typing import Literal

import krippendorff
import numpy as np
from numpy.typing import NDArray

from annotation.stats.estimate import Estimate, t_quantile

Level = Literal["nominal", "ordinal"]

MIN_CLUSTERS = 3


def alpha(units: Sequence[Sequence[int]], clusters: Sequence[Hashable], level: Level) -> Estimate:
    """Each unit lists the values given to one item. `n` counts those with two or more."""
    paired = [
        (unit, cluster) for unit, cluster in zip(units, clusters, strict=True) if len(unit) > 1
    ]
    n = len(paired)
    if n < 2:
        return Estimate(n, note="Alpha needs at least two items with two ratings each.")
    domain = sorted({value for unit, _ in paired for value in unit})
    counts = np.array([[unit.count(value) for value in domain] for unit, _ in paired])
    value = _alpha(counts, level)
    if value is None:
        return Estimate(
            n, note="Every answer is the same, so agreement beyond chance is undefined."
        )

    numbers: dict[Hashable, int] = {}
    groups = np.array([numbers.setdefault(cluster, len(numbers)) for _, cluster in paired])
    size = len(numbers)
    if size < MIN_CLUSTERS:
        return Estimate(
            n, value, note=f"An interval needs items from {MIN_CLUSTERS} or more texts."
        )
    others = [_alpha(counts[groups != group], level) for group in range(size)]
    defined = [other for other in others if other is not None]
    if len(defined) < size:
        return Estimate(n, value, note="No interval: all the variation comes from a single text.")
    error = math.sqrt((size - 1) * np.var(defined))
    if abs(value) >= 1 or error < 1e-12:
        return Estimate(n, value, note="No interval: alpha is the same whichever text is left out.")
    half = t_quantile(size - 1) * error / (1 - value**2)
    centre = math.atanh(value)
    return Estimate(n, value, (math.tanh(centre - half), math.tanh(centre + half)))


def _alpha(counts: NDArray[np.int_], level: Level) -> float | None:
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return None
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement=level))
