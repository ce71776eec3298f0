"""A league table by the panel's reading, and whether that confirms what the judge found."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from annotation.analysis.checks import Gap, Status, check, together
from annotation.analysis.corrected import CorrectedRate, rates
from annotation.analysis.findings import Comparison
from annotation.analysis.ranking import (
    PeopleVersusRival,
    Ranked,
    Ranking,
    Read,
    Sourced,
    contest,
    contests,
    ranked_p,
    ranking,
    sourced_p,
    with_letter_groups,
)
from annotation.analysis.scored import PEOPLE, Pool
from annotation.core.base import Measure
from annotation.stats import passes
from annotation.stats.difference import agreed

#: The higher, and the lower.
Pair = tuple[str, str]


@dataclass(frozen=True)
class LeadCheck:
    """Whether the panel confirms or overturns the leads that the judge found among some players."""

    status: Status
    players: Collection[str]
    #: By each lead that the judge claimed.
    leads: Mapping[Pair, Status]
    #: The leads that only the panel finds, and those of the judge's that it overturns.
    new: Sequence[Pair]
    lost: Sequence[Pair]
    #: The player whose rate it moved furthest, with the judge's rate and its own.
    moved: tuple[str, float, float] | None
    #: Those figures are scores, and no rates.
    is_graded: bool


@dataclass(frozen=True)
class CorrectedLeague:
    """A league table on one measure, with each player's rate corrected by the panel of raters."""

    league: Comparison
    measure: Measure
    version: str | None
    #: By player, with its dropouts and without.
    rates: Mapping[str, CorrectedRate]
    finished: Mapping[str, CorrectedRate]
    #: No score can change any of these results.
    fixed: bool

    @property
    def complete(self) -> bool:
        """Whether every player's number of passes is known exactly, with no run imputed."""
        return all(one.passes.count for one in self.rates.values())

    @cached_property
    def by_judge(self) -> Ranking:
        return ranking(self.league, self.measure, self.version)

    @cached_property
    def against(self) -> list[PeopleVersusRival]:
        """People's difference from each rival, by the judge's scores."""
        return contests(self.league, self.measure, self.version)

    @cached_property
    def ranking(self) -> Ranking:
        """The players ranked by the panel's corrected rates."""
        rows = (
            Ranked(label, one.estimate, (), not one.is_graded, one)
            for label, one in self.rates.items()
        )
        return with_letter_groups(rows, self.rates, self._p)

    def _p(self, first: str, second: str) -> float:
        """Return the p-value for the difference between two players' corrected rates."""
        if self.league.is_drawn:
            pools = self._players[first], self._players[second]
            return ranked_p(*pools, self.measure, self._read(first, second))
        ours, theirs = self.rates[first].passes, self.rates[second].passes
        if self.league.of_outputs and ours.count and theirs.count:
            return sourced_p(self._sourced(first), self._sourced(second), is_rate=True)
        p = passes.differ_p(ours, theirs)
        if self.finished is self.rates:
            return p
        a, b = self.finished[first].passes, self.finished[second].passes
        same = a.runs and b.runs and (ours.rate - theirs.rate) * (a.rate - b.rate) > 0
        return max(p, passes.differ_p(a, b)) if same else 1.0

    @cached_property
    def _players(self) -> dict[str, Pool]:
        return {one.label: one for one in self.league.playing(self.version)}

    def _read(self, *labels: str) -> list[Read]:
        """Return each player's corrected rates, with its dropouts and without."""
        return [(self.rates[label], self.finished[label]) for label in labels]

    def _sourced(self, author: str) -> Sourced:
        """Return the source and the corrected value of each of an author's outputs."""
        runs = next(one.runs for one in self.league.players if one.label == author)
        return [(one.cluster, self.rates[author].values[one.run.id]) for one in runs]

    @cached_property
    def contests(self) -> list[PeopleVersusRival]:
        """People's difference from each rival, by the panel's corrected rates."""
        found = []
        for one in self.against:
            if self.league.is_drawn:
                terms = self.measure, len(self.against), self._read(PEOPLE, one.rival.label)
                found.append(contest(self._players[PEOPLE], one.rival, *terms))
                continue
            people, rival = self.rates[PEOPLE], self.rates[one.rival.label]
            difference = passes.difference(people.passes, rival.passes, len(self.against))
            if self.finished is not self.rates:
                ours, theirs = (self.finished[label].passes for label in (PEOPLE, one.rival.label))
                difference = agreed(difference, passes.difference(ours, theirs, len(self.against)))
            found.append(
                replace(one, people=people.estimate, other=rival.estimate, difference=difference)
            )
        return found

    @cached_property
    def ranking_check(self) -> LeadCheck:
        """Whether the panel confirms the leads in the judge's ranking."""
        return self.check(self.by_judge.apart, self.ranking.apart, self.rates)

    @cached_property
    def people_check(self) -> LeadCheck | None:
        """Whether the panel confirms the judge's result on people against their rivals."""
        if not self.against:
            return None
        rivals = [PEOPLE, *(one.rival.label for one in self.against)]
        return self.check(_clear(self.against), _clear(self.contests), rivals)

    def check(self, claimed: set[Pair], found: set[Pair], players: Collection[str]) -> LeadCheck:
        """Check the leads that the judge has `claimed` against those the panel has `found`."""
        judged = {row.label: row.estimate.value or 0 for row in self.by_judge.rows}
        cleared, statuses = self.league.verdict == "cleared", dict[Pair, Status]()
        for high, low in sorted(claimed):
            ours, theirs = self.rates[high], self.rates[low]
            gap, clear = ours.mean - theirs.mean, {(high, low), (low, high)} & found
            read = Gap(gap, bool(clear), ours.variance + theirs.variance)
            statuses[high, low] = check(
                Gap(judged[high] - judged[low], True), read, cleared=cleared
            )
        # One more lead in the judge's own order sharpens a finding that had some.
        new = sorted(p for p in found - claimed if not claimed or judged[p[0]] <= judged[p[1]])
        lost = [
            pair for pair, one in statuses.items() if one == "overturns" and pair[::-1] not in new
        ]
        if new or lost:
            moved = self._moved(judged, [label for pair in (*new, *lost) for label in pair])
            return LeadCheck(
                "overturns", players, statuses, new, lost, moved, self.measure.is_score
            )
        doubt = max(self.rates[label].variance for label in players if label in self.rates)
        no_lead = check(Gap(0, False), Gap(0, False, doubt), cleared=cleared)
        shifted = [
            row.label
            for row in self.ranking.rows
            if row.label in players and (ci := row.estimate.ci)
            if not round(ci[0], 9) <= judged[row.label] <= round(ci[1], 9)
        ]
        confirmed = together(statuses.values() or [no_lead]) == "confirms"
        status: Status = "confirms" if confirmed else "open"
        moved = self._moved(judged, shifted)
        return LeadCheck(status, players, statuses, new, lost, moved, self.measure.is_score)

    def _moved(
        self, judged: Mapping[str, float], labels: Sequence[str]
    ) -> tuple[str, float, float] | None:
        """Return the player whose rate the panel moved most, with the judge's rate and its own."""
        rates = [(label, judged[label], self.rates[label].mean) for label in sorted(labels)]
        return max(rates, key=lambda one: abs(one[2] - one[1]), default=None)


def corrected(found: Comparison, measure: Measure, version: str | None) -> CorrectedLeague | None:
    """Return a league corrected by the panel, or None until it has checked this measure there."""
    panel = found.panel_on(measure)
    players = [one for one in found.playing(version) if one.kind != "practice"]
    if not (panel and players):
        return None
    labels = [one.label for one in players]
    read = partial(rates, panel, is_score=measure.is_score)
    everything = finished = dict(zip(labels, read([p.runs for p in players]), strict=True))
    if any(one.dropouts for one in players):
        finished = dict(zip(labels, read([p.finished.runs for p in players]), strict=True))
    return CorrectedLeague(
        found,
        measure,
        version,
        everything,
        finished,
        not any(one.rests_on_scores for player in players for one in player.runs),
    )


def _clear(against: Sequence[PeopleVersusRival]) -> set[Pair]:
    """Return the contests that have a significant difference, as (higher, lower) labels."""
    return {
        (PEOPLE, one.rival.label) if (one.difference.value or 0) > 0 else (one.rival.label, PEOPLE)
        for one in against
        if one.difference.clear
    }


def by_panel(found: Comparison, measure: Measure, version: str | None) -> CorrectedLeague | None:
    """Return a league corrected by the panel, or None if it cannot differ from the judge's."""
    read = corrected(found, measure, version)
    return read if read and not read.fixed else None
