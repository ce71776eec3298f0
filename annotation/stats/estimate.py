"""A figure with its n and its 95% interval, or the reason that either is missing."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A figure with its sample size and 95% interval, and a note on whatever is missing."""

    n: int
    value: float | None = None
    ci: tuple[float, float] | None = None
    note: str | None = None


def t_quantile(degrees: float, confidence: float = 0.95) -> float:
    """Return the two-sided critical value of Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + confidence) / 2))


def wilson(share: float, n: float, z: float = _Z) -> tuple[float, float]:
    """Return Wilson's score interval for a proportion."""
    shrink = 1 + z**2 / n
    centre = (share + z**2 / (2 * n)) / shrink
    half = z * math.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / shrink
    # At either end the bound is exact, though rounding would leave it a hair away.
    return centre - half if share else 0.0, centre + half if share < 1 else 1.0


def rate(outcomes: Sequence[float]) -> Estimate:
    """Estimate the share of ones, with Wilson's interval."""
    return share_of(math.fsum(outcomes), len(outcomes))


def share_of(count: float, n: int) -> Estimate:
    """Estimate the proportion `count / n`, with Wilson's interval."""
    if not n:
        return Estimate(0, note="There is nothing to count.")
    return Estimate(n, count / n, wilson(count / n, n))


def mean(values: Sequence[float]) -> Estimate:
    """Estimate the mean, with Student's interval."""
    n = len(values)
    if not n:
        return Estimate(0, note="There is nothing to average.")
    centre = fmean(values)
    if len(set(values)) == 1:
        return Estimate(
            n, centre, note=f"An interval needs {'values that differ' if n > 1 else 'two values'}."
        )
    half = t_quantile(n - 1) * stdev(values) / math.sqrt(n)
    return Estimate(n, centre, (centre - half, centre + half))


def average(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values that are not None, or None if there are none."""
    found = [value for value in values if value is not None]
    return fmean(found) if found else None


def median(values: Sequence[float]) -> Estimate:
    """Estimate the median, with the narrowest order statistics that give 95% coverage or more."""
    n, ordered = len(values), sorted(values)
    if not n:
        return Estimate(0, note="There is nothing to order.")
    tails = accumulate(math.comb(n, k) for k in range(n // 2))
    outside = sum(40 * tail <= 2**n for tail in tails)
    if not outside:
        return Estimate(n, statistics.median(ordered), note="An interval needs six values.")
    return Estimate(n, statistics.median(ordered), (ordered[outside - 1], ordered[-outside]))


def ratio(parts: Sequence[float], wholes: Sequence[float]) -> Estimate:
    """Estimate the ratio of two means over the same cases, with the delta method's interval."""
    whole = mean(wholes)
    if whole.value is None or whole.value <= 0:
        return Estimate(whole.n, note="The whole is not above 0.")
    value = fmean(parts) / whole.value
    if whole.ci is None or whole.ci[0] <= 0:
        return Estimate(whole.n, value, note="The whole may be 0, so there is no interval.")
    residuals = mean([(p - value * w) / whole.value for p, w in zip(parts, wholes, strict=True)])
    return Estimate(
        whole.n, value, residuals.ci and (value + residuals.ci[0], value + residuals.ci[1])
    )
