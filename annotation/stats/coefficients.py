"""Inter-rater agreement among a panel and within a pair, and each rater's own habits.

Weights follow the levels' values, so a level that nobody used keeps its gap.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from annotation.stats import estimate, jackknife
from annotation.stats.alpha import ONE_VALUE, without_each_rater
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import Coded, Floats, divide, interval, leave_out

ICC_KINDS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")

_NO_PAIRS = "It needs two or more items with two ratings each."
UNORDERED = "The answers have no order."

KINDS = ("kappa", "kappa_linear", "kappa_quadratic")
#: Beyond this many pairs, their intervals would take longer than everything else together.
MAX_WITH_INTERVALS = 200

_MANY = f"Intervals are given for at most {MAX_WITH_INTERVALS} pairs."

#: A longer pause than this, in seconds, starts a new sitting.
BREAK = 1_800
#: A shorter sitting has no course to speak of.
_LEAST_IN_A_SITTING = 5


def exact(table: Coded) -> Estimate:
    """Estimate how often two raters of an item gave the same answer."""
    return _percent(table, np.eye(len(table.scale)))


def within_one(table: Coded) -> Estimate:
    """Estimate how often two raters of an item gave answers at most one point apart."""
    if table.scale.level == "nominal":
        return Estimate(0, note=UNORDERED)
    values = table.scale.values
    return _percent(table, (np.abs(values[:, None] - values) <= 1 + 1e-9).astype(float))


def fleiss_kappa(table: Coded) -> Estimate:
    """Compute Fleiss's (1971) kappa, with Gwet's (2014) means where numbers of raters differ."""
    agreed, shares, n = _sums(table, np.eye(len(table.scale)))
    if n < 2:
        return Estimate(n, note=_NO_PAIRS)
    chance = (shares**2).sum(axis=1)
    return interval(divide(agreed - chance, 1 - chance), n, "correlation", ONE_VALUE)


def gwet_ac(table: Coded) -> Estimate:
    """Compute Gwet's (2008, 2014) AC1 for nominal answers, or else AC2 with quadratic weights."""
    scale = table.scale
    counted = np.ones(len(scale), dtype=bool) if scale.counted is None else scale.counted
    if (q := int(counted.sum())) < 2:
        return Estimate(int((table.sizes > 1).sum()), note=ONE_VALUE)
    credit = np.eye(len(scale))
    if scale.level != "nominal":
        credit = 1 - ((scale.values[:, None] - scale.values) / np.ptp(scale.values[counted])) ** 2
    agreed, shares, n = _sums(table, credit)
    spread = (shares * (1 - shares)).sum(axis=1)
    chance = credit[np.ix_(counted, counted)].sum() * spread / (q * (q - 1))
    if n < 2:
        return Estimate(n, note=_NO_PAIRS)
    values = divide(agreed - chance, 1 - chance)
    found = interval(values, n, "correlation", ONE_VALUE, heavy_tails=True)
    if found.ci is None:
        return found
    # A small sample understates the spread of answers, and so overstates AC by about this much.
    bias = (len(values) - 2) * float(values[1:].mean() - values[0])
    low, high = found.ci[0] - bias, min(1.0, found.ci[1] - bias)
    return replace(found, ci=(min(low, float(values[0])), max(high, float(values[0]))))


def icc(table: Coded) -> dict[str, Estimate]:
    """Compute Shrout and Fleiss's (1979) six intraclass correlations, on fully rated items."""
    k, complete = len(table.raters), table.sizes == len(table.raters)
    n = int(complete.sum()) if k > 1 else 0
    if not table.scale.ordered or (table.scale.level == "nominal" and len(table.scale) > 2):
        return dict.fromkeys(ICC_KINDS, Estimate(0, note=UNORDERED))
    if n < 2:
        return dict.fromkeys(
            ICC_KINDS, Estimate(n, note="It needs two items that every rater rated.")
        )
    x, kept = np.zeros((n, k)), complete[table.item]
    x[(np.cumsum(complete) - 1)[table.item[kept]], table.rater[kept]] = table.scale.values[
        table.code[kept]
    ]
    x = (x - x.mean()) / (x.std() or 1)
    features = np.column_stack([np.ones(n), (x**2).sum(axis=1), x.sum(axis=1) ** 2, x])
    sums = leave_out(features, table.clusters[complete])
    size, columns = sums[:, 0], sums[:, 3:]
    level = divide(columns.sum(axis=1) ** 2, size * k)
    total, items = sums[:, 1] - level, sums[:, 2] / k - level
    raters = divide((columns**2).sum(axis=1), size) - level
    # Mean squares: between items, within items, between raters, and residual.
    bms, wms = divide(items, size - 1), divide(total - items, size * (k - 1))
    jms, ems = raters / (k - 1), divide(total - items - raters, (size - 1) * (k - 1))
    drift = divide(jms - ems, size)
    found = (
        divide(bms - wms, bms + (k - 1) * wms),
        divide(bms - ems, bms + (k - 1) * ems + k * drift),
        divide(bms - ems, bms + (k - 1) * ems),
        divide(bms - wms, bms),
        divide(bms - ems, bms + drift),
        divide(bms - ems, bms),
    )
    undefined = "The items do not differ, so there is no variance to share out."
    return {
        kind: interval(values, n, "correlation", undefined)
        for kind, values in zip(ICC_KINDS, found, strict=True)
    }


def _agreement(table: Coded, credit: Floats) -> Floats:
    """Return each item's mean credit over its pairs of raters, or 0 if it has none."""
    counts, sizes = table.counts, table.sizes
    pairs = (counts * (counts @ credit - 1)).sum(axis=1)
    return np.asarray(pairs / np.maximum(1, sizes * (sizes - 1)))


def _percent(table: Coded, credit: Floats) -> Estimate:
    """Estimate percent agreement, where `credit` scores each pair of levels."""
    paired = table.sizes > 1
    agreed = _agreement(table, credit)[paired]
    return jackknife.mean(agreed, np.ones(len(agreed)), table.clusters[paired], "share")


def _sums(table: Coded, credit: Floats) -> tuple[Floats, Floats, int]:
    """Return observed agreement, each level's share and the number of items with two ratings.

    The first two are on all clusters, and then without each in turn.
    """
    paired = table.sizes > 1
    shares = table.counts / table.sizes[:, None]
    features = np.column_stack([_agreement(table, credit), paired, np.ones(len(paired)), shares])
    sums = leave_out(features, table.clusters)
    return divide(sums[:, 0], sums[:, 1]), divide(sums[:, 3:], sums[:, 2:3]), int(paired.sum())


@dataclass(frozen=True)
class RaterPair:
    """Two raters, the number of items that they share, and their Cohen's kappas by weighting."""

    a: str
    b: str
    n: int
    kappas: dict[str, Estimate]


def pairs(table: Coded) -> list[RaterPair]:
    """Compute Cohen's kappas for each pair of raters who share an item, in the table's order."""
    q, raters = len(table.scale), len(table.raters)
    if raters < 2:
        return []
    # One product gives every pair's table of answer against answer.
    given = sparse.csr_array((np.ones(len(table.item)), (table.item, table.rater * q + table.code)))
    cells = sparse.coo_array(given.T @ given)
    (a, row), (b, column) = (np.divmod(axis.astype(np.intp), q) for axis in cells.coords)
    upper = a < b
    names, pair = np.unique((a * raters + b)[upper], return_inverse=True)
    row, column, times = row[upper], column[upper], cells.data[upper]
    penalties = _penalties(table)
    observed = [
        np.bincount(pair, times * penalty[row, column], len(names)) for penalty in penalties
    ]
    margins = [
        np.bincount(pair * q + side, times, len(names) * q).reshape(-1, q) for side in (row, column)
    ]
    sums = np.column_stack([*observed, *margins])
    sizes, points = margins[0].sum(axis=1), _kappas(sums, penalties)

    found = []
    for number, (first, second) in enumerate(zip(*np.divmod(names, raters), strict=True)):
        n, few = int(sizes[number]), len(names) <= MAX_WITH_INTERVALS
        values = _kappas(_left_out(table, first, second, penalties), penalties) if few else None
        kappas = {
            kind: _estimate(
                float(points[place, number]), None if values is None else values[place], n
            )
            if table.scale.ordered or kind == "kappa"
            else Estimate(n, note=UNORDERED)
            for place, kind in enumerate(KINDS)
        }
        found.append(RaterPair(table.raters[first], table.raters[second], n, kappas))
    return found


def _penalties(table: Coded) -> list[Floats]:
    """Return the matrices of disagreement for unweighted, linear and quadratic kappa."""
    values = table.scale.values
    gaps = np.abs(values[:, None] - values) / (np.ptp(values) or 1)
    return [1 - np.eye(len(values)), gaps, gaps**2]


def _kappas(sums: Floats, penalties: list[Floats]) -> Floats:
    """Compute the three kappas for each row of `sums`: three penalties, then two margins."""
    one, other = np.split(sums[:, len(penalties) :], 2, axis=1)
    expected = np.array([((one @ penalty) * other).sum(axis=1) for penalty in penalties])
    return 1 - divide(sums[:, : len(penalties)].T * one.sum(axis=1), expected)


def _left_out(table: Coded, first: int, second: int, penalties: list[Floats]) -> Floats:
    """Return two raters' sums for `_kappas`, on all clusters and then without each in turn."""
    mine, theirs = table.by_rater[first], table.by_rater[second]
    items, i, j = np.intersect1d(table.item[mine], table.item[theirs], return_indices=True)
    row, column, levels = table.code[mine][i], table.code[theirs][j], np.eye(len(table.scale))
    features = [*(penalty[row, column] for penalty in penalties), levels[row], levels[column]]
    return leave_out(np.column_stack(features), table.clusters[items])


def _estimate(value: float, replicates: Floats | None, n: int) -> Estimate:
    """Wrap a pair's kappa as an estimate, with an interval if there are jackknife replicates."""
    if n < 2:
        return Estimate(n, note="The pair shares only one item.")
    if replicates is not None:
        return interval(replicates, n, "correlation", ONE_VALUE)
    return Estimate(n, value, note=_MANY) if math.isfinite(value) else Estimate(n, note=ONE_VALUE)


@dataclass(frozen=True)
class Habits:
    """One rater's severity, drift and self-consistency, and the panel's alpha without them."""

    ratings: int
    #: How far above the other raters of the same items, in the scale's units.
    severity: Estimate
    #: How much that changes from the start of a sitting to its end.
    drift: Estimate
    #: How often a hidden repeat got the same answer.
    consistency: Estimate
    alpha_without: Estimate


def habits(table: Coded, times: Floats, again: Floats) -> dict[str, Habits]:
    """Measure each rater's severity, drift and consistency, and alpha without them.

    For each rating, `times` has its time in seconds and `again` a repeat's code, or else NaN.
    """
    values, others = table.scale.values[table.code], table.sizes[table.item] - 1
    above = values - (table.totals[table.item] - values) / np.maximum(others, 1)
    found = {}
    for name, own, without in zip(
        table.raters, table.by_rater, without_each_rater(table), strict=True
    ):
        repeated = own[~np.isnan(again[own])]
        consistency = estimate.share_of(
            float((again[repeated] == table.code[repeated]).sum()), len(repeated)
        )
        severity = drift = Estimate(0, note=UNORDERED)
        if table.scale.ordered:
            shared, clusters = others[own] > 0, table.clusters[table.item[own]]
            severity = jackknife.mean(above[own][shared], np.ones(shared.sum()), clusters[shared])
            course = _course(times[own])
            timed = shared & ~np.isnan(course)
            needs = (
                f"It needs a timed sitting of {_LEAST_IN_A_SITTING} items that others rated too."
            )
            drift = jackknife.slope(
                course[timed], above[own][timed], np.ones(timed.sum()), clusters[timed], needs
            )
        found[name] = Habits(len(own), severity, drift, consistency, without)
    return found


def _course(times: Floats) -> Floats:
    """Return each rating's place in its sitting, from 0 at the start to 1 at the end, or NaN."""
    course = np.full(len(times), np.nan)
    order = np.argsort(times, kind="stable")[: int((~np.isnan(times)).sum())]
    for sitting in np.split(order, np.flatnonzero(np.diff(times[order]) > BREAK) + 1):
        if len(sitting) >= _LEAST_IN_A_SITTING and np.ptp(times[sitting]) > 0:
            course[sitting] = np.linspace(0, 1, len(sitting))
    return course
