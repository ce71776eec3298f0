"""A judge against the panel: its figures, and the verdict on whether it may replace a rater.

In the alternative annotator test, each person in turn and the judge are scored against the rest.
The judge wins against a person if a one-sided t-test shows its disadvantage to be under epsilon,
after the Benjamini–Yekutieli correction. It needs items that the judge and two or more people
rated, and 30 of them for each person tested. Ties favour the judge, so it is never used alone.

That test is for one look at equally weighted items. So a verdict also needs evidence that holds at
any look and under any weights: the wealth from betting on the judge (Waudby-Smith and Ramdas 2024).
"""

import math
from dataclasses import dataclass
from statistics import NormalDist, fmean, median
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from annotation.stats import jackknife
from annotation.stats.alpha import ONE_VALUE, TOO_FEW, Units, alpha, jackknifed, pairs_of
from annotation.stats.coefficients import UNORDERED, exact
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import STEADY, Coded, Floats, Ints, interval

MIN_ITEMS = 30

Answer = Literal["may_replace", "may_not", "too_few"]

#: The least alpha that Krippendorff allows for even tentative conclusions.
PANEL_ALPHA = 0.667
#: How far a judge's alpha may be below a person's.
MARGIN = 0.2
#: The fewest items needed on which the panel does not give its commonest answer.
MIN_UNCOMMON = 5
#: A judge that has not passed with this many items a person is not given the benefit of the doubt.
PLENTY = 300
#: One answer's share of all, from which alpha misleads.
SKEWED = 0.8

#: The shares of the largest safe stake that are bet.
_STAKES = np.array([0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.99])
#: With this, the interval that holds at every look is at its tightest near 50 items.
_MIXTURE = 8

_POWER = NormalDist().inv_cdf(0.8)

VERDICT_WORDS = {"may_replace": "May replace", "may_not": "May not", "too_few": "Too few ratings"}


@dataclass(frozen=True)
class JudgeVersusRater:
    """The test of the judge against one person. `behind` is the person's net wins per item."""

    n: int
    behind: float
    error: float
    advantage: float
    p: float
    #: An e-value: without an advantage, it reaches 20 at any look in at most 1 study of 20.
    evidence: float


@dataclass(frozen=True)
class AltTest:
    """The result of the alternative annotator test: may the judge replace a human rater?"""

    contests: dict[str, JudgeVersusRater]
    #: Every person's number of usable items, whether or not it was enough.
    items: dict[str, int]
    winning_rate: float | None
    advantage_probability: float | None

    @property
    def evidence(self) -> float:
        """The e-value that the judge beats half the people: the mean of the weakest majority."""
        each = sorted(contest.evidence for contest in self.contests.values())
        return fmean(each[: len(each) // 2 + 1]) if each else 0.0


def alt_test(table: Coded, judged: Ints, epsilon: float, significance: float = 0.05) -> AltTest:
    """Run the alternative annotator test. `judged` has the judge's code for each item, or -1."""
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


def _behind(table: Coded, judged: Ints) -> Floats:
    """Score each rating: 1 if the person is nearer the rest than the judge is, -1 if further."""
    item, own, judge = table.item, table.code, judged[table.item]
    if table.scale.level == "nominal":
        lead = table.counts[item, own] - 1 - (table.counts[item, judge] - (judge == own))
        return np.asarray(np.sign(lead))
    # The squared distance to several values grows with the distance to their mean.
    values = table.scale.values
    rest = (table.totals[item] - values[own]) / np.maximum(1, table.sizes[item] - 1)
    lead = (np.abs(values[judge] - rest) - np.abs(values[own] - rest)) / (np.ptp(values) or 1)
    return np.asarray(np.sign(np.round(lead, 12)))


def _contest(behind: Floats, weights: Floats, epsilon: float) -> JudgeVersusRater:
    """Test whether the judge trails one person by less than `epsilon`, by t-test and e-value."""
    n, shares = len(behind), weights / weights.sum()
    mean = float(shares @ behind)
    error = math.sqrt(n / (n - 1) * float(shares**2 @ (behind - mean) ** 2))
    if np.ptp(behind) == 0:
        p = float(mean >= epsilon)
    else:
        p = float(stdtr(max(1, 1 / float(shares @ shares) - 1), (mean - epsilon) / error))
    gains = weights / weights.max() * (epsilon - behind) / max(1 - epsilon, 1e-9)
    wealth = np.exp(np.minimum(np.log1p(_STAKES[:, None] * gains).sum(axis=1), 100))
    return JudgeVersusRater(n, mean, error, float(shares @ (behind <= 0)), p, float(wealth.mean()))


@dataclass(frozen=True)
class Versus:
    """One judge's agreement with the panel on one question."""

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
    #: Of the items with two or more people, judged or not: each person's number, and how many the
    #: judge lacks.
    rated: list[int]
    unjudged: int


@dataclass(frozen=True)
class Accord:
    """The panel's inter-rater agreement, on all of its items."""

    alpha: float | None
    #: Its answers are nearly all one, and nearly always the same, so that alpha says little.
    hardly_varies: bool


def accord(table: Coded) -> Accord:
    """Compute the panel's alpha, and whether its answers vary too little for alpha to tell."""
    given = table.counts[table.sizes > 1].sum(axis=0)
    weights = table.weights if table.weighted else None
    found = alpha(table.counts, table.scale, table.clusters, weights).value
    skewed = given.max(initial=0) >= SKEWED * given.sum()
    return Accord(found, bool(skewed and (exact(table).value or 0) >= SKEWED))


def versus(
    table: Coded,
    judged: Ints,
    epsilon: float,
    significance: float = 0.05,
    among: NDArray[np.bool_] | None = None,
) -> Versus:
    """Compare a judge with the panel: alpha, exact agreement, bias and the annotator test.

    `judged` has the judge's code for each item, or -1. Only the items `among` count.
    """
    among = np.ones(len(judged), bool) if among is None else among
    judged, shared = np.where(among, judged, -1), among & (table.sizes > 1)
    both = judged >= 0
    several = both & (table.sizes > 1)
    n, confidence = int(several.sum()), 1 - significance
    held_out = people = difference = Estimate(n, note="It needs two items with two people each.")
    if n > 1:
        weights = table.weights[several] / table.weights[several].mean()
        theirs = jackknifed(
            Units(table.counts[several], weights, table.clusters[several]), table.scale
        )
        its = _with_a_person(table, judged, several)
        held_out, people = (interval(found, n, "correlation", ONE_VALUE) for found in (its, theirs))
        difference = interval(its - theirs, n, "plain", ONE_VALUE, confidence, heavy_tails=True)
    with_one = Estimate(int(both.sum()), note=TOO_FEW)
    if with_one.n > 1:
        with_one = interval(
            _with_a_person(table, judged, both), with_one.n, "correlation", ONE_VALUE
        )

    items = np.flatnonzero(both)
    same = table.counts[items, judged[items]] / table.sizes[items]
    alike = jackknife.mean(same, table.weights[both], table.clusters[both], "share")
    bias = jackknife.mean(
        above_panel(table, judged)[both], table.weights[both], table.clusters[both]
    )
    return Versus(
        alpha=with_one,
        held_out=held_out,
        people=people,
        difference=difference,
        exact=alike,
        bias=bias if table.scale.ordered else Estimate(0, note=UNORDERED),
        test=alt_test(table, judged, epsilon, significance),
        uncommon=n - int(np.bincount(table.middle[several] + 1)[1:].max(initial=0)),
        rated=[int(shared[table.item[own]].sum()) for own in table.by_rater],
        unjudged=int((shared & ~both).sum()),
    )


def above_panel(table: Coded, judged: Ints) -> Floats:
    """Return how far the judge's value is above the panel's mean, for each item."""
    return np.asarray(table.scale.values[judged] - table.totals / table.sizes)


def lean(table: Coded, judged: Ints, trait: Floats, undefined: str) -> Estimate:
    """Estimate the slope of the judge's bias on a trait of the items. NaN traits are left out."""
    if not table.scale.ordered:
        return Estimate(0, note=UNORDERED)
    kept = (judged >= 0) & ~np.isnan(trait)
    above = above_panel(table, judged)[kept]
    return jackknife.slope(trait[kept], above, table.weights[kept], table.clusters[kept], undefined)


def _with_a_person(table: Coded, judged: Ints, items: NDArray[np.bool_]) -> Floats:
    """Compute alpha between the judge and a person, followed by its jackknife replicates."""
    item, code = np.nonzero(table.counts * items[:, None])
    weights = table.counts[item, code] * table.weights[item]
    # As many values in all as the people gave, so that both alphas have the same small-sample term.
    weights *= max(table.sizes[items].sum(), 2 * items.sum()) / (2 * weights.sum())
    units = Units(pairs_of(code, judged[item], table.scale), weights, table.clusters[item])
    return jackknifed(units, table.scale)


@dataclass(frozen=True)
class ScaleVerdict:
    """The verdict on whether a judge may replace a rater on one question, with its reason."""

    answer: Answer
    reason: str
    #: About how many more ratings by people it would take to say, where that can be estimated.
    more: int | None = None
    #: The judge has yet to rate items that the panel has, and that may be all that is lacking.
    waits_for_judge: bool = False


def verdict(
    found: Versus, panel: Accord, epsilon: float, significance: float = 0.05
) -> ScaleVerdict:
    """Decide whether a judge may replace a rater, may not, or needs more ratings to tell."""
    test, gap = found.test, found.difference.value
    most = sorted(test.items.values(), reverse=True)[:3]
    if len(test.contests) < 2:
        rated = sorted(found.rated, reverse=True)[:3]
        short = sum(max(0, MIN_ITEMS - n) for n in rated + [0] * (2 - len(rated)))
        need = f"two raters must each share {MIN_ITEMS} items with the judge and another rater"
        if not found.unjudged:
            return ScaleVerdict("too_few", need, short)
        lacks = f"the judge has not rated {found.unjudged:,} of the items that the panel has"
        if sum(n >= MIN_ITEMS for n in rated) > 1:
            return ScaleVerdict("too_few", lacks, waits_for_judge=True)
        return ScaleVerdict("too_few", f"{need}, and {lacks}", short, waits_for_judge=True)
    if found.uncommon < MIN_UNCOMMON or panel.alpha is None or gap is None:
        more = _more(most, MIN_UNCOMMON / found.uncommon) if found.uncommon else None
        return ScaleVerdict("too_few", "the panel gave nearly every item the same answer", more)
    if panel.alpha < PANEL_ALPHA and panel.hardly_varies:
        return ScaleVerdict("too_few", "the panel's answers hardly vary, so it needs other texts")
    if panel.alpha < PANEL_ALPHA:
        return ScaleVerdict(
            "may_not", f"the panel does not agree with itself (alpha {panel.alpha:z.2f})"
        )
    if gap <= -MARGIN:
        return ScaleVerdict(
            "may_not", f"its alpha with a person is {-gap:.2f} below a person's own"
        )

    growth = [_growth_for_test(found, epsilon, significance), _growth_for_gap(found, significance)]
    if not any(growth):
        return ScaleVerdict("may_replace", "it does as well as a person on the panel")
    doubt = (
        "it has not passed the alternative annotator test"
        if growth[0]
        else f"its alpha with a person may be more than {MARGIN} below a person's own"
    )
    if math.isinf(max(growth)) or median(c.n for c in test.contests.values()) >= PLENTY:
        return ScaleVerdict("may_not", doubt)
    return ScaleVerdict("too_few", f"{doubt}, though it is close", _more(most, max(growth)))


def _growth_for_test(found: Versus, epsilon: float, significance: float) -> float:
    """Return the factor by which the items must grow to pass the annotator test. 0 if passed."""
    if (found.test.winning_rate or 0) >= 0.5 and found.test.evidence >= 1 / significance:
        return 0
    m = len(found.test.contests)
    half = math.ceil(m / 2)
    factors = sorted(
        ((_at_any_look(c.n, significance) + _POWER) * c.error / (epsilon - c.behind)) ** 2
        if c.behind < epsilon
        else math.inf
        for c in found.test.contests.values()
    )
    return max(factors[half - 1], 1.0)


def _at_any_look(n: int, significance: float) -> float:
    """Return the critical z-value that holds at every look, by Robbins's normal mixture."""
    spread = math.log1p(n / _MIXTURE) - 2 * math.log(2 * significance)
    return math.sqrt((1 + _MIXTURE / n) * spread)


def _growth_for_gap(found: Versus, significance: float) -> float:
    """Return the factor by which items must grow to show alpha within `MARGIN`. 0 if shown."""
    gap, bounds = found.difference.value or 0.0, found.difference.ci
    if bounds is None:
        # With enough clusters and variety, only agreement that never wavers has no interval.
        return 0 if found.difference.note == STEADY else 2.0
    error = (gap - bounds[0]) / NormalDist().inv_cdf(1 - significance / 2)
    z = _at_any_look(found.difference.n, significance)
    return 0 if gap - z * error > -MARGIN else ((z + _POWER) * error / (gap + MARGIN)) ** 2


def _more(items: list[int], factor: float) -> int:
    """Return how many more ratings grow these counts by `factor`, rounded up to a ten."""
    return max(10, 10 * math.ceil(sum(items) * (factor - 1) / 10))
