"""A figure with its n and its 95% interval, or the reason that either is missing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    n: int
    value: float | None = None
    ci: tuple[float, float] | None = None
    note: str | None = None


def t_quantile(degrees: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


def rate(outcomes: Sequence[float]) -> Estimate:
    """The share of ones, with Wilson's interval."""
    n = len(outcomes)
    if not n:
        return Estimate(0, note="There is nothing to count.")
    share, shrink = fmean(outcomes), 1 + _Z**2 / n
    centre = (share + _Z**2 / (2 * n)) / shrink
    half = _Z * math.sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2)) / shrink
    # At either end the bound is exact, though rounding would leave it a hair away.
    return Estimate(
        n, share, (centre - half if share else 0.0, centre + half if share < 1 else 1.0)
    )


def mean(values: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    n = len(values)
    if not n:
        return Estimate(0, note="There is nothing to average.")
    centre = fmean(values)
    if len(set(values)) == 1:
        return Estimate(n, centre, note="An interval needs values that differ.")
    half = t_quantile(n - 1) * stdev(values) / math.sqrt(n)
    return Estimate(n, centre, (centre - half, centre + half))
