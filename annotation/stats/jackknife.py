"""Intervals that treat whole drafts as the unit, by leaving out one draft at a time.

Each statistic here is a function of sums over items, so leaving a draft out is a subtraction.
`docs/statistics.md` has the method and its measured coverage.
"""

import math
from typing import Literal

import numpy as np
from scipy import sparse

from annotation.stats.estimate import Estimate, t_quantile, wilson
from annotation.stats.table import Floats, Ints

Shape = Literal["correlation", "share", "plain"]

MIN_DRAFTS = 3
STEADY = "No interval: it is the same whichever text is left out."


def renumber(groups: Ints) -> tuple[Ints, int]:
    """The groups counted from 0 without gaps, and how many there are."""
    names, numbers = np.unique(groups, return_inverse=True)
    return numbers, len(names)


def sum_by(features: Floats, groups: Ints, count: int) -> Floats:
    rows = np.arange(len(groups))
    members = sparse.csr_array((np.ones(len(groups)), (groups, rows)), shape=(count, len(groups)))
    return np.asarray(members @ features)


def leave_out(features: Floats, drafts: Ints) -> Floats:
    """Column sums: of all rows first, and then without each draft in turn."""
    total = features.sum(axis=0)
    return np.vstack([total, total - sum_by(features, *renumber(drafts))])


def divide(top: Floats, bottom: Floats, scale: float = 1.0) -> Floats:
    """NaN where the divisor is 0 but for rounding, judged against numbers of size `scale`."""
    safe = np.abs(bottom) > 1e-11 * scale
    return np.where(safe, top / np.where(safe, bottom, 1), np.nan)


def standard_error(replicates: Floats) -> float:
    others = replicates[1:]
    return math.sqrt((len(others) - 1) * float(np.var(others)))


def _degrees(replicates: Floats) -> float:
    """Satterthwaite's degrees of freedom: fewer when a few drafts make most of the error."""
    gaps = replicates[1:] - replicates[1:].mean()
    excess = max(0.0, float((gaps**4).mean() / (gaps**2).mean() ** 2) - 3)
    return 2 / (2 / (len(gaps) - 1) + excess / len(gaps))


def interval(
    replicates: Floats,
    n: int,
    shape: Shape,
    undefined: str,
    confidence: float = 0.95,
    *,
    heavy_tails: bool = False,
) -> Estimate:
    """From a statistic on all the data, followed by its value without each draft."""
    value, drafts = float(replicates[0]), len(replicates) - 1
    if not math.isfinite(value):
        return Estimate(n, note=undefined)
    if drafts < MIN_DRAFTS:
        return Estimate(n, value, note=f"An interval needs items from {MIN_DRAFTS} or more texts.")
    if not np.isfinite(replicates).all():
        return Estimate(n, value, note="No interval: all the variation comes from one text.")
    error = standard_error(replicates)
    flat = error < 1e-10
    t = t_quantile(_degrees(replicates) if heavy_tails and not flat else drafts - 1, confidence)
    if shape == "share":
        # Wilson's, on as many independent items as would give this error.
        value = min(1.0, max(0.0, value))
        size = drafts if flat else value * (1 - value) / error**2
        return Estimate(n, value, wilson(value, size, t))
    if flat:
        return Estimate(n, value, note=STEADY)
    if shape == "plain" or abs(value) >= 1:
        high = value + t * error
        return Estimate(n, value, (value - t * error, high if shape == "plain" else min(1, high)))
    centre, half = math.atanh(value), t * error / (1 - value**2)
    return Estimate(n, value, (math.tanh(centre - half), math.tanh(centre + half)))


def mean(values: Floats, weights: Floats, drafts: Ints, shape: Shape = "plain") -> Estimate:
    if not len(values):
        return Estimate(0, note="No item has the ratings that this needs.")
    sums = leave_out(np.column_stack([weights * values, weights]), drafts)
    return interval(divide(sums[:, 0], sums[:, 1]), len(values), shape, "The weights are all 0.")


def slope(x: Floats, y: Floats, weights: Floats, drafts: Ints, undefined: str) -> Estimate:
    """By weighted least squares. For an `x` of 0 and 1 it is the difference between two means."""
    if not len(x):
        return Estimate(0, note=undefined)
    x = x - x.mean()
    features = weights[:, None] * np.column_stack([np.ones(len(x)), x, y, x * x, x * y])
    w, sx, sy, sxx, sxy = leave_out(features, drafts).T
    return interval(
        divide(w * sxy - sx * sy, w * sxx - sx * sx, w[0] ** 2), len(x), "plain", undefined
    )
