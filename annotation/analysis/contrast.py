"""Test the gap between two groups of runs: by the judge, without dropouts, and by the panel."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from annotation.analysis.checks import Gap, Status, check
from annotation.analysis.corrected import rates
from annotation.analysis.panel import Panel
from annotation.analysis.scored import Dropout, Pool, ScoredRun
from annotation.core.base import Measure
from annotation.stats.contrast import Contrast, Observed
from annotation.stats.difference import agreed

#: A run with its value on one measure.
Valued = tuple[ScoredRun, Observed]
Test = Callable[[Sequence[Valued], Sequence[Valued]], Contrast]


@dataclass(frozen=True)
class Observation:
    """One run's value on one measure, by the judge and perhaps by the panel of raters."""

    run: ScoredRun
    judged: Observed
    #: By the panel, where the measure is the one that it checks. An unsettled run is filled in.
    read: Observed | None = None
    #: The panel has read enough of its group to have a figure for it.
    by_panel: bool = True

    def within(self, stratum: object) -> "Observation":
        """Return a copy that is compared only with other observations of this stratum."""
        read = self.read and replace(self.read, stratum=stratum)
        return replace(self, judged=replace(self.judged, stratum=stratum), read=read)


def observe(
    panel: Panel | None, groups: Sequence[Sequence[ScoredRun]], measure: Measure
) -> list[list[Observation]]:
    """Turn each group's runs into observations of a measure, with any `panel`'s values added."""
    groups = [[one for one in own if one.measures.get(measure.name) is not None] for own in groups]
    read = rates(panel, groups, is_score=measure.is_score) if panel else [None] * len(groups)
    found = []
    for own, rate in zip(groups, read, strict=True):
        seen = []
        for one in own:
            stratum, person = (one.run.scenario_hash, one.version), one.standing and one.run.player
            judged = Observed(one.measures[measure.name] or 0.0, stratum, person, room=one.room)
            if rate:
                value, doubt = rate.values[one.run.id], rate.doubts.get(one.run.id, 0.0)
                seen.append(
                    Observation(
                        one, judged, replace(judged, value=value, doubt=doubt), rate.by_panel
                    )
                )
            else:
                seen.append(Observation(one, judged))
        found.append(seen)
    return found


@dataclass(frozen=True)
class TestedDifference:
    """The difference between two groups of runs, by the judge and perhaps by the panel.

    It is clear (significant) only if it is so both with the dropouts and without them.
    """

    sides: tuple[Sequence[Observation], Sequence[Observation]]
    judged: Contrast
    #: By the judge with no dropouts, if there are any; and whether they alone keep it unclear.
    finished: Contrast | None
    hangs_on_dropouts: bool
    #: By the panel, and what that makes of the judge's result, if the panel has a say in it.
    read: Contrast | None = None
    status: Status | None = None

    @property
    def by_panel(self) -> bool:
        """Whether the panel has read enough of both sides to have figures of its own."""
        if self.status == "overturns":
            return True
        return bool(self.read) and all(
            fmean(s.by_panel for s in side) >= 0.5 for side in self.sides
        )

    @property
    def best(self) -> Contrast:
        """The panel's contrast if it has read enough runs, and otherwise the judge's."""
        return self.read if self.read and self.by_panel else self.judged

    @property
    def dropouts(self) -> Counter[Dropout]:
        runs = (one.run for side in self.sides for one in side if one.run.forfeited)
        return Counter(one.dropout for one in runs if one.dropout)


def tested_difference(
    first: Sequence[Observation],
    second: Sequence[Observation],
    measure: Measure,
    test: Test,
    *,
    cleared: bool,
) -> TestedDifference:
    """Test two groups' difference by the judge and by the panel, with and without dropouts.

    `cleared` says that the judge of all these runs has passed its audit.
    """
    sides = first, second

    def tested(value: Callable[[Observation], Observed]) -> tuple[Contrast, Contrast | None, bool]:
        everything = test(*([(one.run, value(one)) for one in side] for side in sides))
        if not any(one.run.forfeited for side in sides for one in side):
            return everything, None, False
        finished = test(*(_finished(side, value, measure) for side in sides))
        both = agreed(everything.difference, finished.difference)
        hangs = not both.clear and (everything.difference.clear or finished.difference.clear)
        return replace(everything, difference=both), finished, hangs

    found = TestedDifference(sides, *tested(lambda one: one.judged))
    if found.judged.difference.value is None or not any(s.read for side in sides for s in side):
        return found
    read = tested(lambda one: one.read or one.judged)[0]
    doubt = sum(sum(s.read.doubt for s in side if s.read) / len(side) ** 2 for side in sides)
    ours, theirs = found.judged.difference, read.difference
    gaps = Gap(ours.value or 0, ours.clear), Gap(theirs.value or 0, theirs.clear, doubt)
    return replace(found, read=read, status=check(*gaps, cleared=cleared))


def _finished(
    side: Sequence[Observation], value: Callable[[Observation], Observed], measure: Measure
) -> list[Valued]:
    """Return a side's values without dropouts. A refused run that later finished has that value."""
    found = [(one.run, value(one)) for one in side if not one.run.forfeited]
    for one in (one for one in side if one.run.forfeited):
        retried = Pool([one.run]).finished
        found += [(one.run, replace(one.judged, value=own)) for own in retried.values(measure)]
    return found
