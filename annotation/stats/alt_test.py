"""The alternative annotator test (Calderon, Reichart and Dror, 2025).

Each person is left out in turn, and that person and the judge are both scored against the rest.
The judge wins against a person if a one-sided t-test shows its disadvantage to be under epsilon,
after the Benjamini–Yekutieli correction. It needs items that the judge and two or more people
rated, and 30 of them for each person tested. Ties favour the judge, so it is never used alone.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from annotation.stats.table import Floats, Ints, Table

MIN_ITEMS = 30


@dataclass(frozen=True)
class Contest:
    """The judge against one person. `behind` is the person's wins less the judge's, per item."""

    n: int
    behind: float
    error: float
    advantage: float
    p: float


@dataclass(frozen=True)
class AltTest:
    contests: dict[str, Contest]
    #: Every person's number of usable items, whether or not it was enough.
    items: dict[str, int]
    winning_rate: float | None
    advantage_probability: float | None


def alt_test(table: Table, judged: Ints, epsilon: float, significance: float = 0.05) -> AltTest:
    """`judged` has the judge's code for each item, or -1."""
    usable = (judged >= 0) & (table.sizes > 1)
    behind = _behind(table, judged)
    contests, items = {}, {}
    for name, own in zip(table.raters, table.by_rater, strict=True):
        kept = own[usable[table.item[own]]]
        items[name] = len(kept)
        if len(kept) >= MIN_ITEMS:
            contests[name] = _contest(behind[kept], table.weights[table.item[kept]], epsilon)
    if not (m := len(contests)):
        return AltTest({}, items, None, None)
    ranks = np.arange(1, m + 1)
    passing = np.sort([c.p for c in contests.values()]) <= significance * ranks / (
        m * (1 / ranks).sum()
    )
    advantage = float(np.mean([contest.advantage for contest in contests.values()]))
    return AltTest(contests, items, int(ranks[passing].max(initial=0)) / m, advantage)


def _behind(table: Table, judged: Ints) -> Floats:
    """For each rating: 1 if the person is nearer the rest than the judge is, -1 if further."""
    item, own, judge = table.item, table.code, judged[table.item]
    if table.scale.level == "nominal":
        lead = table.counts[item, own] - 1 - (table.counts[item, judge] - (judge == own))
        return np.asarray(np.sign(lead))
    # The squared distance to several values grows with the distance to their mean.
    values = table.scale.values
    rest = (table.totals[item] - values[own]) / np.maximum(1, table.sizes[item] - 1)
    lead = (np.abs(values[judge] - rest) - np.abs(values[own] - rest)) / (np.ptp(values) or 1)
    return np.asarray(np.sign(np.round(lead, 12)))


def _contest(behind: Floats, weights: Floats, epsilon: float) -> Contest:
    """With equal weights, this is Student's test."""
    n, shares = len(behind), weights / weights.sum()
    mean = float(shares @ behind)
    error = math.sqrt(n / (n - 1) * float(shares**2 @ (behind - mean) ** 2))
    if np.ptp(behind) == 0:
        p = float(mean >= epsilon)
    else:
        p = float(stdtr(max(1, 1 / float(shares @ shares) - 1), (mean - epsilon) / error))
    return Contest(n, mean, error, float(shares @ (behind <= 0)), p)
