"""A judge against the panel, on the items that both rated, by the items' weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotation.stats import jackknife
from annotation.stats.alpha import ONE_VALUE, TOO_FEW, Units, jackknifed, pairs_of
from annotation.stats.alt_test import AltTest, alt_test
from annotation.stats.coefficients import UNORDERED
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import interval
from annotation.stats.table import Floats, Ints, Table


@dataclass(frozen=True)
class Versus:
    #: Alpha between the judge and one person, over every person and item.
    alpha: Estimate
    #: On the items with two or more people: the same, alpha among those people, and the gap.
    held_out: Estimate
    people: Estimate
    difference: Estimate
    #: How often it gave a person's answer, and how far above the panel's mean it was.
    exact: Estimate
    bias: Estimate
    test: AltTest
    #: Of those items, how many the panel did not give its commonest answer.
    uncommon: int


def versus(table: Table, judged: Ints, epsilon: float, significance: float = 0.05) -> Versus:
    """`judged` has the judge's code for each item, or -1."""
    both = judged >= 0
    several = both & (table.sizes > 1)
    n, confidence = int(several.sum()), 1 - significance
    held_out = people = difference = Estimate(n, note="It needs two items with two people each.")
    if n > 1:
        weights = table.weights[several] / table.weights[several].mean()
        theirs = jackknifed(
            Units(table.counts[several], weights, table.drafts[several]), table.scale
        )
        its = _with_a_person(table, judged, several)
        held_out, people = (interval(found, n, "correlation", ONE_VALUE) for found in (its, theirs))
        difference = interval(its - theirs, n, "plain", ONE_VALUE, confidence, heavy_tails=True)
    alpha = Estimate(int(both.sum()), note=TOO_FEW)
    if alpha.n > 1:
        alpha = interval(_with_a_person(table, judged, both), alpha.n, "correlation", ONE_VALUE)

    items = np.flatnonzero(both)
    same = table.counts[items, judged[items]] / table.sizes[items]
    exact = jackknife.mean(same, table.weights[both], table.drafts[both], "share")
    bias = jackknife.mean(above_panel(table, judged)[both], table.weights[both], table.drafts[both])
    return Versus(
        alpha=alpha,
        held_out=held_out,
        people=people,
        difference=difference,
        exact=exact,
        bias=bias if table.scale.ordered else Estimate(0, note=UNORDERED),
        test=alt_test(table, judged, epsilon, significance),
        uncommon=n - int(np.bincount(table.middle[several]).max(initial=0)),
    )


def above_panel(table: Table, judged: Ints) -> Floats:
    return np.asarray(table.scale.values[judged] - table.totals / table.sizes)


def lean(table: Table, judged: Ints, trait: Floats, undefined: str) -> Estimate:
    """How much further above the panel the judge is for each unit of a trait. NaN is left out."""
    if not table.scale.ordered:
        return Estimate(0, note=UNORDERED)
    kept = (judged >= 0) & ~np.isnan(trait)
    above = above_panel(table, judged)[kept]
    return jackknife.slope(trait[kept], above, table.weights[kept], table.drafts[kept], undefined)


def _with_a_person(table: Table, judged: Ints, items: NDArray[np.bool_]) -> Floats:
    """Each person's answer is paired with the judge's, as alpha pairs it with the others'."""
    item, code = np.nonzero(table.counts * items[:, None])
    weights = table.counts[item, code] * table.weights[item]
    # As many values in all as the people gave, so that both alphas have the same small-sample term.
    weights *= max(table.sizes[items].sum(), 2 * items.sum()) / (2 * weights.sum())
    units = Units(pairs_of(code, judged[item], table.scale), weights, table.drafts[item])
    return jackknifed(units, table.scale)
