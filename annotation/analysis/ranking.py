"""Rank players on a measure, and test people against each model."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from annotation.analysis.corrected import CorrectedRate
from annotation.analysis.findings import Comparison
from annotation.analysis.scored import Pool
from annotation.core.base import Measure
from annotation.stats import difference, estimate
from annotation.stats.contrast import MATCHED, Contrast, Observed, contrast, of_pairs
from annotation.stats.difference import Difference, agreed, holm, letters, of_means, of_rates
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Ranked:
    """One player's row in a ranking. Players that share a letter do not differ significantly."""

    label: str
    estimate: Estimate
    #: Empty if it could not be tested.
    letters: tuple[str, ...]
    is_rate: bool
    #: What it rests on, if it is the panel's reading.
    by_panel: CorrectedRate | None = None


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
    """Rank players, testing every pair: by Fisher's exact test for rates and Welch's for means.

    Two players differ only if their `finished` runs, without the dropouts, differ too.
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

    return with_letter_groups(rows, tested, p_of)


def with_letter_groups(
    rows: Iterable[Ranked], tested: Collection[str], p_of: Callable[[str, str], float]
) -> Ranking:
    """Sort rows by value, and give a shared letter to those that Holm's test cannot tell apart."""
    rows = sorted(rows, key=lambda row: (-(row.estimate.value or 0), -row.estimate.n))
    labels = [row.label for row in rows if row.label in tested]
    pairs = list(combinations(range(len(labels)), 2))
    ps = holm([p_of(labels[a], labels[b]) for a, b in pairs])
    apart = [pair for pair, p in zip(pairs, ps, strict=True) if p < difference.ALPHA]
    lettered = dict(zip(labels, letters(len(labels), apart), strict=True))
    return Ranking([replace(row, letters=lettered.get(row.label, ())) for row in rows])


def ranking(found: Comparison, measure: Measure, version: str | None) -> Ranking:
    """Rank a comparison's players by the judge's scores, with the test that suits their runs."""
    tested = [one for one in found.playing(version) if one.kind != "practice"]
    if found.of_outputs:
        sides = {one.label: own for one in tested if (own := values_by_source(one, measure))}
        is_rate = measure.aggregate == "rate"
        rows = (
            Ranked(one.label, one.estimate(measure), (), is_rate)
            for one in tested
            if one.label in sides
        )
        return with_letter_groups(
            rows, sides, lambda a, b: sourced_p(sides[a], sides[b], is_rate=is_rate)
        )
    if found.is_drawn:
        players = {one.label: one for one in tested if one.values(measure)}
        rows = (
            Ranked(label, one.estimate(measure), (), measure.aggregate == "rate")
            for label, one in players.items()
        )
        return with_letter_groups(
            rows, players, lambda a, b: ranked_p(players[a], players[b], measure)
        )
    finished = None
    if any(one.dropouts for one in tested):
        finished = {one.label: one.finished.values(measure) for one in tested}
    return rank({one.label: one.values(measure) for one in tested}, measure.aggregate, finished)


#: The panel's reading of one player, with its dropouts and without.
Read = tuple[CorrectedRate, CorrectedRate]


def in_rooms(
    first: Pool, second: Pool, measure: Measure, comparisons: int = 1, read: Sequence[Read] = ()
) -> Contrast:
    """Compare two players room by room, by the judge or as the panel has `read` them.

    A difference is clear only if it is so both with the dropouts and without them.
    """

    def observed(player: Pool, rate: CorrectedRate | None) -> Iterator[Observed]:
        for one in player.runs:
            if (value := one.measures.get(measure.name)) is not None:
                doubt = rate.doubts.get(one.run.id, 0.0) if rate else 0.0
                value = rate.values[one.run.id] if rate else value
                yield Observed(value, one.run.scenario_hash, one.cluster, doubt, one.room)

    def tested(way: int) -> Contrast:
        players = (first.finished, second.finished) if way else (first, second)
        a, b = (
            list(observed(one, read[n][way] if read else None)) for n, one in enumerate(players)
        )
        return contrast(a, b, is_rate=measure.aggregate == "rate", comparisons=comparisons)

    found = tested(0)
    if first.dropouts or second.dropouts:
        return replace(found, difference=agreed(found.difference, tested(1).difference))
    return found


def ranked_p(first: Pool, second: Pool, measure: Measure, read: Sequence[Read] = ()) -> float:
    """Return the p-value for two players' difference in the rooms that both played.

    It is 1 if all of their runs together show the reverse.
    """
    found = in_rooms(first, second, measure, 1, read).difference
    ours, theirs = [one.mean for one, _ in read] or [
        fmean(p.values(measure)) for p in (first, second)
    ]
    return 1.0 if found.p is None or (found.value or 0) * (ours - theirs) <= 0 else found.p


def values_by_source(player: Pool, measure: Measure) -> Sourced:
    """Return the source and the value of each of an author's outputs that has this measure."""
    found = ((one.cluster, one.measures.get(measure.name)) for one in player.runs)
    return [(source, value) for source, value in found if value is not None]


def sourced_p(first: Sourced, second: Sourced, *, is_rate: bool) -> float:
    """Return the p-value for two authors' difference, paired if they share nearly all sources.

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
    """Return the number of passes and the number of runs."""
    return round(sum(outcomes)), len(outcomes)


def _p(first: Sequence[float], second: Sequence[float], is_rate: bool) -> float:
    if is_rate:
        return difference.fisher_p(counted(first), counted(second))
    p = difference.of_means(first, second).p
    return 1.0 if p is None else p


@dataclass(frozen=True)
class PeopleVersusRival:
    """People's result against one rival model or script, with the tested difference."""

    rival: Pool
    people: Estimate
    other: Estimate
    #: People less the rival, corrected for all of the contests.
    difference: Difference


def contests(found: Comparison, measure: Measure, version: str | None) -> list[PeopleVersusRival]:
    """Test people against each model, or each script if no model played (more tests cost power)."""
    kind = "model" if found.of_kind("model") else "script"
    rivals = [one for one in found.playing(version) if one.kind == kind and one.values(measure)]
    return [
        contest(people, rival, measure, len(rivals))
        for people in found.of_kind("people", version)
        if people.values(measure)
        for rival in rivals
    ]


def contest(
    people: Pool, rival: Pool, measure: Measure, comparisons: int, read: Sequence[Read] = ()
) -> PeopleVersusRival:
    """Test people against one rival. The panel's rates (`read`) are used only in drawn rooms."""
    if people.first.is_drawn:
        found = in_rooms(people, rival, measure, comparisons, read)
        return PeopleVersusRival(rival, found.first, found.second, found.difference)
    gap = _difference(measure, people, rival, comparisons)
    return PeopleVersusRival(rival, people.estimate(measure), rival.estimate(measure), gap)


def _difference(measure: Measure, people: Pool, rival: Pool, comparisons: int) -> Difference:
    """Test people against a rival. A gap is clear only if it also holds without the dropouts."""

    def tested(*sides: Pool) -> Difference:
        ours, theirs = (one.values(measure) for one in sides)
        if measure.aggregate == "rate":
            return of_rates(counted(ours), counted(theirs), comparisons)
        return of_means(ours, theirs, comparisons)

    found = tested(people, rival)
    if people.dropouts or rival.dropouts:
        return agreed(found, tested(people.finished, rival.finished))
    return found
