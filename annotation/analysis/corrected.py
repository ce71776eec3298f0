"""Pass rates corrected by the panel: its outcomes on the runs it settled, and the rest imputed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from annotation.analysis.panel import Panel
from annotation.analysis.scored import ScoredRun
from annotation.stats.clustered import design_effect, share
from annotation.stats.estimate import Estimate
from annotation.stats.passes import Passes, SettledTexts, Unsettled

#: Until the panel has settled so many of a player's texts, it says nothing of the others.
_ENOUGH = 3


class _Kind(NamedTuple):
    """A stratum of runs, whose unsettled outcomes are imputed from its settled ones."""

    #: By the judge in question, and by the judge in play.
    passed: bool
    played: bool
    doubtful: bool
    #: The round that first had them, and whether they joined it later. None if no round has.
    intake: Hashable


@dataclass(frozen=True)
class CorrectedRate:
    """One player's pass rate or score, corrected by the runs that the panel has settled."""

    passes: Passes
    #: By run, the judge's outcome, and the panel's or else the chance that the panel would pass it.
    judged: Mapping[str, float]
    values: Mapping[str, float]
    #: By run that is not settled, its share of the variance in the number of passes.
    doubts: Mapping[str, float]
    #: The panel has read enough of them, or overturned one, so that it has a figure of its own.
    by_panel: bool
    #: For a score, by run, what it shares with others. Its values are then times each run's worth.
    clusters: Mapping[str, Hashable] | None = None

    @property
    def is_graded(self) -> bool:
        """Whether the values are scores, and not passes and failures."""
        return self.clusters is not None

    @property
    def mean(self) -> float:
        return fmean(self.values.values()) if self.is_graded else self.passes.rate

    @property
    def estimate(self) -> Estimate:
        """The panel's estimate with its interval, or the judge's if the panel read too little."""
        if self.clusters is not None:
            values, doubt = (
                list(map(self.shown, self.clusters)),
                self.variance if self.by_panel else 0,
            )
            found = share(values, list(self.clusters.values()), doubt)
            return replace(found, n=self.passes.known) if self.by_panel else found
        if self.by_panel:
            return self.passes.estimate
        return Passes(list(map(bool, self.judged.values())), (), self.passes.design_effect).estimate

    @property
    def variance(self) -> float:
        """The variance of the rate that comes from the runs which the panel has not settled."""
        return sum(self.doubts.values()) / len(self.values) ** 2 if self.values else 0.0

    def shown(self, run: str) -> float:
        """Return one run's value as it enters `estimate`: the panel's, or else the judge's."""
        return self.values[run] if self.by_panel else float(self.judged[run])


def rates(
    panel: Panel, players: Sequence[Sequence[ScoredRun]], *, is_score: bool = False
) -> list[CorrectedRate]:
    """Return each player's corrected rate, imputing its unsettled runs from its settled ones."""
    kinds = [_by_kind(panel, runs) for runs in players]
    everyone: dict[_Kind, list[str]] = defaultdict(list)
    for kind, ids in (pair for own in kinds for pair in own.items()):
        everyone[kind] += ids
    checked = {kind: _checked(panel, kind, ids) for kind, ids in everyone.items()}
    alarms = _alarms(panel)
    found = [_rate(panel, *pair, checked, alarms) for pair in zip(players, kinds, strict=True)]
    return list(map(_graded, found, players)) if is_score else found


def _graded(rate: CorrectedRate, runs: Sequence[ScoredRun]) -> CorrectedRate:
    """Turn passes into scores. The panel decides whether a run passed, and the judge its worth."""
    worth = {one.run.id: one.score_if_passed for one in runs}
    return replace(
        rate,
        judged={run: passed * worth[run] for run, passed in rate.judged.items()},
        values={run: chance * worth[run] for run, chance in rate.values.items()},
        doubts={run: doubt * worth[run] ** 2 for run, doubt in rate.doubts.items()},
        clusters={one.run.id: one.cluster for one in runs},
    )


def _rate(
    panel: Panel,
    runs: Sequence[ScoredRun],
    kinds: Mapping[_Kind, Sequence[str]],
    everyone: Mapping[_Kind, SettledTexts],
    alarms: Mapping[bool, float],
) -> CorrectedRate:
    """Compute one player's corrected pass rate, stratum by stratum."""
    judged = {one.run.id: one.passed for one in runs}
    known = {one.run.id: outcome for one in runs if (outcome := _known(panel, one)) is not None}
    values, doubts = {run: float(one) for run, one in known.items()}, dict[str, float]()
    unsettled, texts, left_of = [], Counter[Hashable](), Counter[Hashable]()
    for kind, ids in kinds.items():
        own, left = _checked(panel, kind, ids), [run for run in ids if run not in known]
        texts[kind.intake] += own.texts
        left_of[kind.intake] += len(left)
        if left:
            group = _unsettled(panel, kind, left, own, everyone[kind], alarms[kind.played])
            unsettled.append(group)
            values |= {run: group.expected[_is_disputed(panel, run)] for run in left}
            doubts |= dict.fromkeys(left, group.variance / len(left))
    overturned = any(outcome != judged[run] for run, outcome in known.items())
    blind = sum(left for intake, left in left_of.items() if texts[intake] < _ENOUGH)
    by_panel = overturned or 2 * blind <= sum(map(len, kinds.values()))
    effect = 1.0
    if runs and (runs[0].is_output or runs[0].is_drawn):
        likely = [known.get(one.run.id, one.passed) for one in runs]
        effect = design_effect(likely, [one.cluster for one in runs])
    return CorrectedRate(
        Passes(list(known.values()), unsettled, effect), judged, values, doubts, by_panel
    )


def _known(panel: Panel, one: ScoredRun) -> bool | None:
    """Return whether a run passed, or None if that rests on scores and is not yet settled."""
    return panel.reading(one.run.id).outcome if _is_at_stake(panel, one) else one.passed


def _is_at_stake(panel: Panel, one: ScoredRun) -> bool:
    """Say whether a run is no dropout and has a result that rests on the judge's scores."""
    return not one.forfeited and panel.rests_on_scores(one.run.id)


def _by_kind(panel: Panel, runs: Sequence[ScoredRun]) -> dict[_Kind, list[str]]:
    """Group into strata the ids of the runs whose result rests on the judge's scores."""
    kinds = defaultdict(list)
    for one in (one for one in runs if _is_at_stake(panel, one)):
        run = one.run.id
        doubtful = any(run in sample.doubtful for sample in panel.samples)
        intakes = ((s.round, run in s.later) for s in panel.samples if run in s.frame)
        kinds[_Kind(one.passed, panel.played[run], doubtful, next(intakes, None))].append(run)
    return kinds


def _checked(panel: Panel, kind: _Kind, runs: Sequence[str]) -> SettledTexts:
    """Count these runs' distinct settled texts, and those whose outcome the panel overturned.

    Runs that the judge's guidance may have come from are left out.
    """
    readings = (panel.reading(run) for run in runs if run not in panel.learnt)
    outcomes = {one.source: one.outcome for one in readings if one.outcome is not None}
    return SettledTexts(len(outcomes), sum(one != kind.played for one in outcomes.values()))


def _is_disputed(panel: Panel, run: str) -> bool:
    """Say whether raters dispute a run's outcome. A split says too little, and does not count."""
    reading = panel.reading(run)
    return reading.state == "disputed" and not reading.split


def _unsettled(
    panel: Panel,
    kind: _Kind,
    runs: Sequence[str],
    own: SettledTexts,
    everyone: SettledTexts,
    alarms: float,
) -> Unsettled:
    """Describe a stratum's unsettled runs, with the settled counts to impute them from."""
    copies = {False: Counter[str](), True: Counter[str]()}
    for run in runs:
        copies[_is_disputed(panel, run)][panel.reading(run).source or run] += 1
    unread, disputed = (tuple(one.values()) for one in copies.values())
    others = SettledTexts(everyone.texts - own.texts, max(0, everyone.overturned - own.overturned))
    return Unsettled(kind.played, unread, disputed, own, others, alarms)


def _alarms(panel: Panel) -> dict[bool, float]:
    """Return how often a rater contested a pass (True) or a failure (False) that still stands."""
    stand: dict[bool, dict[str, bool]] = {True: {}, False: {}}
    for case, reading in panel.read.values():
        if reading.split or reading.outcome == case.passed:
            stand[case.passed][reading.source] = reading.contested
    return {played: (sum(own.values()) + 0.5) / (len(own) + 2) for played, own in stand.items()}
