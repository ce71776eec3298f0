"""Ratings as arrays, and intervals from leaving out one cluster at a time.

A cluster is a group of items that are not independent, such as the passages of one run's drafts.
Each statistic here is a function of sums over items, so leaving a cluster out is a subtraction.
`docs/methods.md` has the method, and `benchmarks/README.md` its measured coverage.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.stats.estimate import Estimate, t_quantile, wilson

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

Shape = Literal["correlation", "share", "plain"]

MIN_CLUSTERS = 3
STEADY = "No interval: it is the same whichever text is left out."


@dataclass(frozen=True)
class AnswerScale:
    """The answers that can be given, in rising order. A code is a place in them."""

    level: Level
    labels: tuple[str, ...]
    values: Floats
    #: False for words in no order, whose values are only their places.
    ordered: bool = True
    #: Which of them count as categories for chance agreement. All do, if they were declared.
    counted: NDArray[np.bool_] | None = None

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Coded:
    """One question's ratings as parallel arrays of item, rater and answer code."""

    scale: AnswerScale
    raters: tuple[str, ...]
    #: One entry a rating. No rater has two for an item, and every item has at least one.
    item: Ints
    rater: Ints
    code: Ints
    #: One entry an item: its cluster, and its weight.
    clusters: Ints
    weights: Floats

    @cached_property
    def counts(self) -> Floats:
        """How many raters gave each item each answer."""
        shape = (len(self.clusters), len(self.scale))
        flat = np.bincount(self.item * shape[1] + self.code, minlength=shape[0] * shape[1])
        return flat.reshape(shape).astype(float)

    @cached_property
    def sizes(self) -> Floats:
        """The number of ratings of each item."""
        return np.bincount(self.item, minlength=len(self.clusters)).astype(float)

    @cached_property
    def totals(self) -> Floats:
        """The sum of the rated values of each item."""
        return self.counts @ self.scale.values

    @cached_property
    def by_rater(self) -> list[Ints]:
        """Each rater's ratings, as places in `item`, `rater` and `code`."""
        order = np.argsort(self.rater, kind="stable")
        ends = np.cumsum(np.bincount(self.rater, minlength=len(self.raters)))
        return np.split(order, ends[:-1]) if self.raters else []

    @cached_property
    def middle(self) -> Ints:
        """The panel's code for each item: its median, or its mode if unordered. A tie is -1."""
        if self.scale.ordered:
            reached = 2 * self.counts.cumsum(axis=1) - self.sizes[:, None]
            first, last = (reached >= 0).argmax(axis=1), (reached > 0).argmax(axis=1)
        else:
            first = self.counts.argmax(axis=1)
            last = len(self.scale) - 1 - self.counts[:, ::-1].argmax(axis=1)
        return np.where(first == last, first, -1)

    @property
    def weighted(self) -> bool:
        """Whether the items' weights differ."""
        return bool(len(self.weights) and np.ptp(self.weights) > 1e-9)


def renumber(groups: Ints) -> tuple[Ints, int]:
    """Renumber groups from 0 without gaps, and return them with how many there are."""
    names, numbers = np.unique(groups, return_inverse=True)
    return numbers, len(names)


def sum_by(features: Floats, groups: Ints, count: int) -> Floats:
    """Sum the rows of `features` within each of `count` groups."""
    rows = np.arange(len(groups))
    members = sparse.csr_array((np.ones(len(groups)), (groups, rows)), shape=(count, len(groups)))
    return np.asarray(members @ features)


def leave_out(features: Floats, clusters: Ints) -> Floats:
    """Sum the columns over all rows, and then without each cluster's rows in turn."""
    total = features.sum(axis=0)
    return np.vstack([total, total - sum_by(features, *renumber(clusters))])


def divide(top: Floats, bottom: Floats, scale: float = 1.0) -> Floats:
    """Divide, giving NaN where the divisor is about 0 beside numbers of size `scale`."""
    safe = np.abs(bottom) > 1e-11 * scale
    return np.where(safe, top / np.where(safe, bottom, 1), np.nan)


def standard_error(replicates: Floats) -> float:
    """Return the jackknife standard error. The first replicate, on all the data, is skipped."""
    others = replicates[1:]
    return math.sqrt((len(others) - 1) * float(np.var(others)))


def _degrees(replicates: Floats) -> float:
    """Return Satterthwaite's degrees of freedom: fewer if a few clusters make most of the error."""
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
    """Build an estimate with a jackknife interval, or with a note on why it has none.

    `replicates` has the statistic on all the data, and then its value without each cluster.
    """
    value, clusters = float(replicates[0]), len(replicates) - 1
    if not math.isfinite(value):
        return Estimate(n, note=undefined)
    if clusters < MIN_CLUSTERS:
        return Estimate(n, value, note=f"An interval needs {MIN_CLUSTERS} or more unrelated texts.")
    if not np.isfinite(replicates).all():
        return Estimate(n, value, note="No interval: all the variation comes from one text.")
    error = standard_error(replicates)
    flat = error < 1e-10
    t = t_quantile(_degrees(replicates) if heavy_tails and not flat else clusters - 1, confidence)
    if shape == "share":
        # Wilson's, on as many independent items as would give this error.
        value = min(1.0, max(0.0, value))
        size = clusters if flat else value * (1 - value) / error**2
        return Estimate(n, value, wilson(value, size, t))
    if flat:
        return Estimate(n, value, note=STEADY)
    if shape == "plain" or abs(value) >= 1:
        high = value + t * error
        return Estimate(n, value, (value - t * error, high if shape == "plain" else min(1, high)))
    centre, half = math.atanh(value), t * error / (1 - value**2)
    return Estimate(n, value, (math.tanh(centre - half), math.tanh(centre + half)))


def mean(values: Floats, weights: Floats, clusters: Ints, shape: Shape = "plain") -> Estimate:
    """Estimate a weighted mean, with a jackknife interval that leaves out one cluster at a time."""
    if not len(values):
        return Estimate(0, note="No item has the ratings that this needs.")
    sums = leave_out(np.column_stack([weights * values, weights]), clusters)
    return interval(divide(sums[:, 0], sums[:, 1]), len(values), shape, "The weights are all 0.")


def slope(x: Floats, y: Floats, weights: Floats, clusters: Ints, undefined: str) -> Estimate:
    """Estimate the weighted least-squares slope of `y` on `x`, with a jackknife interval."""
    if not len(x):
        return Estimate(0, note=undefined)
    x = x - x.mean()
    features = weights[:, None] * np.column_stack([np.ones(len(x)), x, y, x * x, x * y])
    w, sx, sy, sxx, sxy = leave_out(features, clusters).T
    return interval(
        divide(w * sxy - sx * sy, w * sxx - sx * sx, w[0] ** 2), len(x), "plain", undefined
    )
