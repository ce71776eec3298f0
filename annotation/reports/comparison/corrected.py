"""A league table by the panel's reading, and whether that confirms what the judge found."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from annotation.analysis.checks import Gap, Status, check, together
from annotation.analysis.corrected import Rate, rates
from annotation.analysis.scored import PEOPLE
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.reports.comparison.gathering import Comparison
from annotation.reports.comparison.ranking import (
    Contest,
    Ranked,
    Ranking,
    contests,
    grouped,
    ranking,
    some,
)
from annotation.stats import passes
from annotation.stats.difference import agreed

#: The higher, and the lower.
Pair = tuple[str, str]

#: As `report --json` has each status.
_SURVIVAL = {"confirms": "survives", "overturns": "changes", "open": "open"}


@dataclass(frozen=True)
class Check:
    status: Status
    sentence: str


@dataclass(frozen=True)
class Corrected:
    league: Comparison
    measure: Measure
    version: str | None
    #: By player, with its dropouts and without.
    rates: Mapping[str, Rate]
    finished: Mapping[str, Rate]
    #: No score can change any of these results.
    fixed: bool

    @property
    def complete(self) -> bool:
        return all(one.passes.count for one in self.rates.values())

    @cached_property
    def by_judge(self) -> Ranking:
        return ranking(self.league, self.measure, self.version)

    @cached_property
    def against(self) -> list[Contest]:
        return contests(self.league, self.measure, self.version)

    @cached_property
    def ranking(self) -> Ranking:
        rows = (Ranked(label, one.estimate, (), _score(one)) for label, one in self.rates.items())
        return grouped(rows, self.rates, self._p)

    def _p(self, first: str, second: str) -> float:
        ours, theirs = self.rates[first].passes, self.rates[second].passes
        p = passes.differ_p(ours, theirs)
        if self.finished is self.rates:
            return p
        a, b = self.finished[first].passes, self.finished[second].passes
        same = a.runs and b.runs and (ours.rate - theirs.rate) * (a.rate - b.rate) > 0
        return max(p, passes.differ_p(a, b)) if same else 1.0

    @cached_property
    def contests(self) -> list[Contest]:
        """People against the same rivals."""
        found = []
        for one in self.against:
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
    def ranking_check(self) -> Check:
        return self.check(self.by_judge.apart, self.ranking.apart, self.rates)

    @cached_property
    def people_check(self) -> Check | None:
        if not self.against:
            return None
        rivals = [PEOPLE, *(one.rival.label for one in self.against)]
        return self.check(_clear(self.against), _clear(self.contests), rivals)

    def check(self, claimed: set[Pair], found: set[Pair], players: Collection[str]) -> Check:
        """Hold the leads that the judge has `claimed` against those that the panel has `found`."""
        judged = {row.label: row.estimate.value or 0 for row in self.by_judge.rows}
        cleared, statuses = self.league.verdict == "cleared", dict[Pair, Status]()
        for high, low in sorted(claimed):
            ours, theirs = self.rates[high], self.rates[low]
            gap, clear = ours.passes.rate - theirs.passes.rate, {(high, low), (low, high)} & found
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
            changes = [_above(new, "is clearly above"), _above(lost, "is not clearly above")]
            moved = self._moved(judged, (label for pair in (*new, *lost) for label in pair))
            said = f"by its reading, {listed(filter(None, changes))}. {moved}"
            return Check("overturns", f"The panel overturns this: {said}")
        doubt = max(self.rates[label].variance for label in players if label in self.rates)
        no_lead = check(Gap(0, False), Gap(0, False, doubt), cleared=cleared)
        shifted = [
            row.label
            for row in self.ranking.rows
            if row.label in players and (ci := row.estimate.ci)
            if not round(ci[0], 9) <= judged[row.label] <= round(ci[1], 9)
        ]
        moved = f" But {self._moved(judged, shifted)}" if shifted else ""
        if together(statuses.values() or [no_lead]) == "confirms":
            either = "" if claimed else ": it finds no clear lead either"
            return Check("confirms", f"The panel confirms this{either}.{moved}")
        waiting = [pair for pair, one in statuses.items() if one == "open"]
        if confirmed := [pair for pair, one in statuses.items() if one == "confirms"]:
            said = f"The panel confirms that {_above(confirmed, 'is above')}, and has not settled"
            said += f" whether {_above(waiting, 'is above')}."
        else:
            said = "The panel has not settled this."
        return Check("open", " ".join([said + moved, *self.league.doubts(players)]))

    def _moved(self, judged: Mapping[str, float], labels: Iterable[str]) -> str:
        """Name the one of these players whose rate the panel has moved furthest."""
        label = max(sorted(labels), key=lambda one: abs(self.rates[one].passes.rate - judged[one]))
        return f"{label} goes from {judged[label]:.0%} to {self.rates[label].passes.rate:.0%}."

    def player_json(self, label: str) -> dict[str, Any] | None:
        if row := next((row for row in self.ranking.rows if row.label == label), None):
            basis = "panel" if self.rates[label].by_panel else "judge"
            return {**vars(row.estimate), "groups": row.letters, "basis": basis}
        return None

    def as_json(self) -> dict[str, Any]:
        checks = {"ranking": self.ranking_check, "people": self.people_check}
        return {
            "summary": self.ranking.sentence,
            "complete": self.complete,
            **{
                name: one and {"verdict": _SURVIVAL[one.status], "summary": one.sentence}
                for name, one in checks.items()
            },
        }


def corrected(found: Comparison, measure: Measure, version: str | None) -> Corrected | None:
    """Give the panel's reading of the game's first measure, once it has settled any run here."""
    panel = found.panel_on(measure)
    players = [one for one in found.playing(version) if one.kind != "practice"]
    if not (panel and players):
        return None
    labels = [one.label for one in players]
    everything = finished = dict(zip(labels, rates(panel, [p.runs for p in players]), strict=True))
    if any(one.dropouts for one in players):
        finished = dict(zip(labels, rates(panel, [p.finished.runs for p in players]), strict=True))
    return Corrected(
        found,
        measure,
        version,
        everything,
        finished,
        not any(one.rests_on_scores for player in players for one in player.runs),
    )


def _score(one: Rate) -> str:
    if one.passes.count:
        return "{:,} of {:,}".format(*one.passes.count)
    whose = "about" if one.by_panel else "by the judge alone,"
    return f"{whose} {one.estimate.value:.0%} of {count(one.passes.runs, 'run')}"


def _clear(against: Sequence[Contest]) -> set[Pair]:
    return {
        (PEOPLE, one.rival.label) if (one.difference.value or 0) > 0 else (one.rival.label, PEOPLE)
        for one in against
        if one.difference.clear
    }


def _above(pairs: Sequence[Pair], relation: str) -> str:
    if not pairs:
        return ""
    higher = pairs[0][0]
    lower = [low for high, low in pairs if high == higher]
    more = len(pairs) - len(lower)
    rest = f" (and likewise {count(more, 'other pair')})" if more else ""
    return f"{higher} {relation} {some(lower, 'and')}{rest}"
