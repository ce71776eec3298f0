"""Krippendorff's alpha (Krippendorff, 2011). It needs two items with two ratings each.

The figure itself comes from the `krippendorff` package (GPL-3.0), which only this module calls.
The package takes no weights, needs memory for items × levels², and would be called once for every
cluster left out. So `replicates` does the same sums for those cases. A test holds the two equal.
"""

from dataclasses import dataclass

import krippendorff
import numpy as np

from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import (
    AnswerScale,
    Coded,
    Floats,
    Ints,
    divide,
    interval,
    renumber,
    sum_by,
)

TOO_FEW = "Alpha needs two or more items with two ratings each."
ONE_VALUE = "Every answer is the same, so agreement beyond chance is undefined."

#: The most cells that the `krippendorff` package is given. It takes about 24 bytes for each.
_PACKAGE_CELLS = 10_000_000


@dataclass(frozen=True)
class Units:
    """Items as rows of rating counts by level, each with a weight and a jackknife group."""

    counts: Floats
    weights: Floats
    groups: Ints


def alpha(
    counts: Floats, scale: AnswerScale, clusters: Ints, weights: Floats | None = None
) -> Estimate:
    """Compute Krippendorff's alpha from counts by item and level, with a jackknife interval."""
    paired = counts.sum(axis=1) > 1
    if (n := int(paired.sum())) < 2:
        return Estimate(n, note=TOO_FEW)
    counts = counts[paired]
    scaled = np.ones(n) if weights is None else weights[paired] / weights[paired].mean()
    found = jackknifed(Units(counts, scaled, clusters[paired]), scale)
    if np.isfinite(found[0]) and np.ptp(scaled) == 0 and counts.size * len(scale) <= _PACKAGE_CELLS:
        found[0] = krippendorff.alpha(
            value_counts=counts, value_domain=scale.values, level_of_measurement=scale.level
        )
    return interval(found, n, "correlation", ONE_VALUE)


def jackknifed(units: Units, scale: AnswerScale) -> Floats:
    """Compute alpha on all the units, and then without each group in turn."""
    groups, count = renumber(units.groups)
    return replicates(units, Units(units.counts, units.weights, groups + 1), count + 1, scale)


def pairs_of(one: Ints, other: Ints, scale: AnswerScale) -> Floats:
    """Build the counts by level of units that have two ratings each, from the two codes."""
    counts, rows = np.zeros((len(one), len(scale))), np.arange(len(one))
    counts[rows, one] += 1
    counts[rows, other] += 1
    return counts


def without_each_rater(table: Coded) -> list[Estimate]:
    """Compute the panel's alpha with each rater left out in turn, without intervals."""
    paired = table.sizes[table.item] > 1
    item, rater, code = table.item[paired], table.rater[paired], table.code[paired]
    kept = table.counts[table.sizes > 1]
    left = len(kept) - np.bincount(rater[table.sizes[item] == 2], minlength=len(table.raters))
    # Items with the same counts act alike, and there are far fewer patterns than ratings.
    patterns, pattern = np.unique(table.counts, axis=0, return_inverse=True)
    levels = len(table.scale)
    kinds, times = np.unique(
        (rater * len(patterns) + pattern.ravel()[item]) * levels + code, return_counts=True
    )
    before, raters = patterns[kinds // levels % len(patterns)], kinds // levels // len(patterns)
    after = before.copy()
    after[np.arange(len(kinds)), kinds % levels] -= 1
    still = after.sum(axis=1) > 1
    change = Units(
        np.vstack([before, after[still]]),
        np.concatenate([times, -times[still]]).astype(float),
        np.concatenate([raters, raters[still]]),
    )
    whole = Units(kept, np.ones(len(kept)), np.zeros(len(kept), dtype=np.intp))
    found = (
        replicates(whole, change, len(table.raters), table.scale) if len(kept) else left * np.nan
    )
    note = "It has no interval, and is only to be compared with the panel's alpha."
    return [
        Estimate(int(n), float(value), note=note)
        if n > 1 and np.isfinite(value)
        else Estimate(int(n), note=ONE_VALUE if n > 1 else TOO_FEW)
        for n, value in zip(left, found, strict=True)
    ]


def replicates(whole: Units, gone: Units, count: int, scale: AnswerScale) -> Floats:
    """Compute alpha of `whole` less each of `gone`'s groups, which are numbered below `count`."""
    share, lost = (units.weights / (units.counts.sum(axis=1) - 1) for units in (whole, gone))
    margin = whole.weights @ whole.counts
    margins = margin - sum_by(gone.counts * gone.weights[:, None], gone.groups, count)
    sizes = margins.sum(axis=1)
    coincidences = whole.counts.T @ (whole.counts * share[:, None]) - np.diag(share @ whole.counts)

    if scale.level in {"nominal", "ratio"}:
        distances = _distances(scale)
        own = ((gone.counts @ distances) * gone.counts).sum(axis=1) * lost
        observed = (coincidences * distances).sum() - np.bincount(gone.groups, own, count)
        expected = ((margins @ distances) * margins).sum(axis=1)
    else:
        # The distance is the squared gap between scores: values, or for ordinal data mid-ranks,
        # which differ with every group that is left out.
        raw = margins.cumsum(axis=1) - margins / 2 if scale.level == "ordinal" else scale.values
        scores = np.broadcast_to(raw, margins.shape)
        scores = scores - divide((scores * margins).sum(axis=1), sizes)[:, None]
        theirs = scores[gone.groups]
        own = (
            (gone.counts * theirs).sum(axis=1) ** 2 - (gone.counts * theirs**2).sum(axis=1)
        ) * lost
        together = ((scores @ coincidences) * scores).sum(axis=1) - np.bincount(
            gone.groups, own, count
        )
        spread = (margins * scores**2).sum(axis=1)
        observed, expected = 2 * (spread - together), 2 * sizes * spread
    varied = (margins > 1e-9).sum(axis=1) > 1
    return np.where(varied, 1 - (sizes - 1) * observed / np.where(varied, expected, 1), np.nan)


def _distances(scale: AnswerScale) -> Floats:
    """Return Krippendorff's matrix of distances between levels, for nominal or ratio data."""
    if scale.level == "nominal":
        return 1 - np.eye(len(scale))
    sums = scale.values[:, None] + scale.values
    return np.asarray(((scale.values[:, None] - scale.values) / np.where(sums == 0, 1, sums)) ** 2)
