"""Agreement in a panel, other than alpha: percentages, Fleiss's kappa, Gwet's AC and the ICCs."""

from dataclasses import replace

import numpy as np

from annotation.stats import jackknife
from annotation.stats.alpha import ONE_VALUE
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import divide, interval, leave_out
from annotation.stats.table import Floats, Table

ICC_KINDS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")

_NO_PAIRS = "It needs two or more items with two ratings each."
UNORDERED = "The answers have no order."


def exact(table: Table) -> Estimate:
    """How often two raters of an item gave the same answer."""
    return _percent(table, np.eye(len(table.scale)))


def within_one(table: Table) -> Estimate:
    if table.scale.level == "nominal":
        return Estimate(0, note=UNORDERED)
    values = table.scale.values
    return _percent(table, (np.abs(values[:, None] - values) <= 1 + 1e-9).astype(float))


def fleiss_kappa(table: Table) -> Estimate:
    """Fleiss (1971), with Gwet's (2014) means over items where their numbers of raters differ."""
    agreed, shares, n = _sums(table, np.eye(len(table.scale)))
    if n < 2:
        return Estimate(n, note=_NO_PAIRS)
    chance = (shares**2).sum(axis=1)
    return interval(divide(agreed - chance, 1 - chance), n, "correlation", ONE_VALUE)


def gwet_ac(table: Table) -> Estimate:
    """Gwet's (2008, 2014) AC1 for nominal answers, and otherwise AC2 with quadratic weights."""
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


def icc(table: Table) -> dict[str, Estimate]:
    """Shrout and Fleiss's (1979) six, on the items that every rater rated."""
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
    sums = leave_out(features, table.drafts[complete])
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


def _agreement(table: Table, credit: Floats) -> Floats:
    """For each item, the mean credit over its pairs of raters; 0 if it has none."""
    counts, sizes = table.counts, table.sizes
    pairs = (counts * (counts @ credit - 1)).sum(axis=1)
    return np.asarray(pairs / np.maximum(1, sizes * (sizes - 1)))


def _percent(table: Table, credit: Floats) -> Estimate:
    paired = table.sizes > 1
    agreed = _agreement(table, credit)[paired]
    return jackknife.mean(agreed, np.ones(len(agreed)), table.drafts[paired], "share")


def _sums(table: Table, credit: Floats) -> tuple[Floats, Floats, int]:
    """Observed agreement and each level's share, on all drafts and then without each."""
    paired = table.sizes > 1
    shares = table.counts / table.sizes[:, None]
    features = np.column_stack([_agreement(table, credit), paired, np.ones(len(paired)), shares])
    sums = leave_out(features, table.drafts)
    return divide(sums[:, 0], sums[:, 1]), divide(sums[:, 3:], sums[:, 2:3]), int(paired.sum())
