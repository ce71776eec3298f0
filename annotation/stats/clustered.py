"""Intervals for values that come in clusters, as one person's runs do."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from annotation.stats import estimate
from annotation.stats.estimate import Estimate, t_quantile, wilson

Floats = NDArray[np.float64]


def rate(outcomes: Sequence[float], clusters: Sequence[Hashable]) -> Estimate:
    """Estimate a rate from clustered outcomes, with Wilson's interval on an effective number.

    Korn and Graubard's number is at most what independent outcomes are worth, and at least what
    they are worth if each cluster only repeats itself. With one outcome a cluster, the two agree.
    """
    plain = estimate.rate(outcomes)
    if plain.value is None or (effect := design_effect(outcomes, clusters)) == 1:
        return plain
    return Estimate(plain.n, plain.value, wilson(plain.value, plain.n / effect))


def design_effect(outcomes: Sequence[float], clusters: Sequence[Hashable]) -> float:
    """Return the design effect: how many of these outcomes are worth one independent one."""
    sums, sizes = _totals(outcomes, clusters)
    if len(sizes) == (n := len(outcomes)):
        return 1.0
    share, least = math.fsum(outcomes) / n, n**2 / float(sizes @ sizes)
    effective = least
    if len(sizes) > 1 and 0 < share < 1:
        spread = _variance(sums, sizes)
        worth = min(n, share * (1 - share) / spread) if spread else n
        effective = max(least, worth * (t_quantile(math.inf) / t_quantile(len(sizes) - 1)) ** 2)
    return n / effective


def mean(values: Sequence[float], clusters: Sequence[Hashable]) -> Estimate:
    """Estimate a mean, with a cluster jackknife interval no narrower than the plain one."""
    plain = estimate.mean(values)
    sums, sizes = _totals(values, clusters)
    if plain.value is None or plain.ci is None or len(sizes) == plain.n:
        return plain
    if len(sizes) == 1:
        return Estimate(
            plain.n, plain.value, note="An interval needs more than one person or source."
        )
    half = t_quantile(len(sizes) - 1) * math.sqrt(_variance(sums, sizes))
    half = max(half, plain.ci[1] - plain.value)
    return Estimate(plain.n, plain.value, (plain.value - half, plain.value + half))


def share(values: Sequence[float], clusters: Sequence[Hashable], doubt: float = 0.0) -> Estimate:
    """Estimate the mean of scores from 0 to 1, with Wilson's interval on their effective number.

    `doubt` is any further variance of the mean.
    """
    if not values:
        return estimate.mean(values)
    centre, (variance, degrees) = fmean(values), cautious_variance(values, clusters)
    if not degrees:
        return Estimate(len(values), centre, note="An interval needs two rooms or people.")
    variance = (variance + doubt) * (t_quantile(degrees) / t_quantile(math.inf)) ** 2
    effective = max(degrees + 1, centre * (1 - centre) / variance)
    return Estimate(len(values), centre, wilson(centre, effective))


def cautious_variance(values: Sequence[float], clusters: Sequence[Hashable]) -> tuple[float, int]:
    """Give the variance of a mean of scores, and its degrees of freedom.

    A few scores often all lie close together, since the failure that would part them has not come
    yet. So the variance also has the shift that one more failure would make.
    """
    sums, sizes = _totals(values, clusters)
    if len(sizes) < 2:
        return math.inf, 0
    plain = float(np.var(values, ddof=1)) / len(values)
    return max(plain, _variance(sums, sizes)) + len(values) ** -2, len(sizes) - 1


def _totals(values: Sequence[float], clusters: Sequence[Hashable]) -> tuple[Floats, Floats]:
    """Return each cluster's sum and its size."""
    groups = defaultdict(list)
    for value, cluster in zip(values, clusters, strict=True):
        groups[cluster].append(value)
    sums = np.array([math.fsum(group) for group in groups.values()], dtype=float)
    return sums, np.array([len(group) for group in groups.values()], dtype=float)


def _variance(sums: Floats, sizes: Floats) -> float:
    """Return the jackknife variance of the mean, leaving out one cluster at a time."""
    without = (sums.sum() - sums) / (sizes.sum() - sizes)
    return float(without.var() * (len(sizes) - 1))
