"""Who is highest on a measure: among the players, people against models, and as published."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from annotation.analysis.corrected import Rate
from annotation.analysis.findings import Comparison
from annotation.analysis.scored import Pool
from annotation.core.base import Measure
from annotation.stats import difference, estimate
from annotation.stats.contrast import MATCHED, Observed, contrast, of_pairs
from annotation.stats.difference import Difference, agreed, holm, letters, of_means, of_rates
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Ranked:
    label: str
    estimate: Estimate
    #: Empty if it could not be tested.
    letters: tuple[str, ...]
    is_rate: bool
    #: What it rests on, if it is the panel's reading.
    by_panel: Rate | None = None


@dataclass(frozen=True)
class Ranking:
    #: The highest first.
    rows: Sequence[Ranked]

    @property
    def apart(self) -> set[tuple[str, str]]:
        """Give the pairs of players that can be told apart, the higher first."""
        pairs = combinations((row for row in self.rows if row.letters), 2)
        return {(a.label, b.label) for a, b in pairs if not set(a.letters) & set(b.letters)}


Values = Mapping[str, Sequence[float]]
#: An author's outputs, each as its source and its value.
Sourced = list[tuple[Hashable, float]]


def rank(values: Values, aggregate: str = "rate", finished: Values | None = None) -> Ranking:
    """Test every pair, by Fisher's exact test for rates and Welch's for means.

    Two players are apart only if their `finished` runs, without the dropouts, are too.
    """
    is_rate = aggregate == "rate"
    found = {
        label: (estimate.rate if is_rate else estimate.mean)(own)
        for label, own in values.items()
        if own
    }
    rows = [Ranked(label, own, (), is_rate) for label, own in found.items()]
    tested = {label for label, own in found.items() if is_rate or own.n > 1}

    def p_of(a: str, b: str) -> float:
        readings = [values] if finished is None else [values, finished]
        if not all(own[a] and own[b] for own in readings):
            return 1.0
        if len({fmean(own[a]) > fmean(own[b]) for own in readings}) > 1:
            return 1.0
        return max(_p(own[a], own[b], is_rate) for own in readings)

    return grouped(rows, tested, p_of)


def grouped(
    rows: Iterable[Ranked], tested: Collection[str], p_of: Callable[[str, str], float]
) -> Ranking:
    """Rank the rows, and letter them by a test of every pair."""
    rows = sorted(rows, key=lambda row: (-(row.estimate.value or 0), -row.estimate.n))
    labels = [row.label for row in rows if row.label in tested]
    pairs = list(combinations(range(len(labels)), 2))
    ps = holm([p_of(labels[a], labels[b]) for a, b in pairs])
    apart = [pair for pair, p in zip(pairs, ps, strict=True) if p < difference.ALPHA]
    lettered = dict(zip(labels, letters(len(labels), apart), strict=True))
    return Ranking([replace(row, letters=lettered.get(row.label, ())) for row in rows])


def ranking(found: Comparison, measure: Measure, version: str | None) -> Ranking:
    tested = [one for one in found.playing(version) if one.kind != "practice"]
    if found.of_outputs:
        sides = {one.label: own for one in tested if (own := sourced(one, measure))}
        is_rate = measure.aggregate == "rate"
        rows = (
            Ranked(one.label, one.estimate(measure), (), is_rate)
            for one in tested
            if one.label in sides
        )
        return grouped(rows, sides, lambda a, b: sourced_p(sides[a], sides[b], is_rate=is_rate))
    finished = None
    if any(one.dropouts for one in tested):
        finished = {one.label: one.finished.values(measure) for one in tested}
    return rank({one.label: one.values(measure) for one in tested}, measure.aggregate, finished)


def sourced(player: Pool, measure: Measure) -> Sourced:
    found = ((one.cluster, one.measures.get(measure.name)) for one in player.runs)
    return [(source, value) for source, value in found if value is not None]


def sourced_p(first: Sourced, second: Sourced, *, is_rate: bool) -> float:
    """Test two authors' outputs: as pairs if they answer nearly the same sources, else apart.

    Several outputs by one author for one source are repeats, and count as their mean.
    """
    ours, theirs = _by_source(first), _by_source(second)
    shared = [source for source in ours if source in theirs]
    if len(shared) >= MATCHED * max(len(ours), len(theirs)):
        nets = [ours[source] - theirs[source] for source in shared]
        # A lead among the pairs is none if all the outputs together show the reverse.
        if sum(nets) * (fmean(v for _, v in first) - fmean(v for _, v in second)) <= 0:
            return 1.0
        p = of_pairs(nets, shared, is_rate=is_rate and all(one % 1 == 0 for one in nets)).p
    else:
        a, b = ([Observed(value, cluster=one) for one, value in side] for side in (first, second))
        p = contrast(a, b, is_rate=is_rate).difference.p
    return 1.0 if p is None else p


def _by_source(outputs: Sourced) -> dict[Hashable, float]:
    found = defaultdict(list)
    for source, value in outputs:
        found[source].append(value)
    return {source: fmean(own) for source, own in found.items()}


def counted(outcomes: Sequence[float]) -> difference.Count:
    return round(sum(outcomes)), len(outcomes)


def _p(first: Sequence[float], second: Sequence[float], is_rate: bool) -> float:
    if is_rate:
        return difference.fisher_p(counted(first), counted(second))
    p = difference.of_means(first, second).p
    return 1.0 if p is None else p


@dataclass(frozen=True)
class Contest:
    rival: Pool
    people: Estimate
    other: Estimate
    #: People less the rival, corrected for all of the contests.
    difference: Difference


def contests(found: Comparison, measure: Measure, version: str | None) -> list[Contest]:
    """Set people against each model. Scripts cost power, so stand in only if none has played."""
    kind = "model" if found.of_kind("model") else "script"
    rivals = [one for one in found.playing(version) if one.kind == kind and one.values(measure)]
    return [
        Contest(
            rival,
            people.estimate(measure),
            rival.estimate(measure),
            _difference(measure, people, rival, len(rivals)),
        )
        for people in found.of_kind("people", version)
        if people.values(measure)
        for rival in rivals
    ]


def _difference(measure: Measure, people: Pool, rival: Pool, comparisons: int) -> Difference:
    def tested(*sides: Pool) -> Difference:
        ours, theirs = (one.values(measure) for one in sides)
        if measure.aggregate == "rate":
            return of_rates(counted(ours), counted(theirs), comparisons)
        return of_means(ours, theirs, comparisons)

    found = tested(people, rival)
    if people.dropouts or rival.dropouts:
        return agreed(found, tested(people.finished, rival.finished))
    return found
