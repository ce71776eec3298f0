"""A league table by the panel's reading, and whether the judge's findings survive it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from annotation.analysis.panel import TOLERANCE
from annotation.analysis.scored import PEOPLE
from annotation.core.base import Measure
from annotation.core.prose import count
from annotation.reports.audit.judges import passed
from annotation.reports.comparison.gathering import Comparison
from annotation.reports.comparison.ranking import (
    Contest,
    Ranked,
    Ranking,
    contests,
    grouped,
    ranking,
    sides_in_words,
    some,
)
from annotation.reports.wording import figure
from annotation.stats import audit
from annotation.stats.audit import Passes

Survival = Literal["survives", "changes", "open"]
#: The higher, and the lower.
Pair = tuple[str, str]

#: How sure it must be that the panel's rate is further than the tolerance from the judge's.
_SURE = 0.9


@dataclass(frozen=True)
class Check:
    answer: Survival
    sentence: str


@dataclass(frozen=True)
class Corrected:
    by_judge: Ranking
    against: Sequence[Contest]
    #: By player.
    passes: Mapping[str, Passes]
    #: The judge is cleared on the runs of these terms.
    cleared: bool
    #: No score can change any of these results.
    fixed: bool

    @property
    def complete(self) -> bool:
        return all(one.count for one in self.passes.values())

    @cached_property
    def ranking(self) -> Ranking:
        passes = self.passes
        rows = (Ranked(label, one.estimate, (), _score(one)) for label, one in passes.items())
        return grouped(rows, passes, lambda a, b: audit.differ_p(passes[a], passes[b]))

    @cached_property
    def contests(self) -> list[Contest]:
        """People against the same rivals."""
        return [
            replace(
                one,
                people=self._people.estimate,
                other=(rival := self.passes[one.rival.label]).estimate,
                difference=audit.difference(self._people, rival, len(self.against)),
            )
            for one in self.against
        ]

    @property
    def _people(self) -> Passes:
        return self.passes[PEOPLE]

    @cached_property
    def ranking_check(self) -> Check:
        return self._check("The ranking", self.by_judge.apart, self.ranking.apart, self.passes)

    @cached_property
    def people_check(self) -> Check | None:
        if not self.against:
            return None
        before, after = (_clear(one) for one in (self.against, self.contests))
        return self._check("The comparison with people", before, after, [PEOPLE])

    @property
    def people_in_words(self) -> str | None:
        if not self.people_check:
            return None
        own = f"People, by the panel: {figure(self._people.estimate, percent=True)}."
        return f"{own} {sides_in_words(self.contests)} {self.people_check.sentence}"

    def _check(
        self, what: str, before: set[Pair], after: set[Pair], focus: Collection[str]
    ) -> Check:
        """Wider intervals alone overturn nothing, so a finding that is lost stays open."""
        changes = f"{what} does not survive the panel's reading"
        if moved := self._moved(focus):
            return Check("changes", f"{changes}: {some(moved, 'and')}.")
        if new := sorted(after - before):
            return Check("changes", f"{changes}: by the panel, {_above(new, 'is clearly above')}.")
        lost = sorted(before - after)
        if lost and self.complete:
            return Check("changes", f"{changes}: {_above(lost, 'is no longer clearly above')}.")
        if not lost and (self.complete or self.cleared):
            same = (
                "the same players can be told apart" if before else "it sets no player apart either"
            )
            return Check("survives", f"{what} survives the panel's reading: {same}.")
        doubt = (
            f"the panel has yet to confirm that {_above(lost, 'is above')}"
            if lost
            else "the panel has not read enough runs to clear the judge"
        )
        return Check("open", f"It is too soon to say whether {what.lower()} survives: {doubt}.")

    def _moved(self, focus: Collection[str]) -> list[str]:
        """Those whose rate has surely moved far, and past that of another of interest."""
        judged = {row.label: row.estimate.value or 0 for row in self.by_judge.rows}
        panel = {label: one.estimate.value or 0 for label, one in self.passes.items()}
        return [
            f"{label} goes from {rate:.0%} to {panel[label]:.0%}"
            for label, rate in judged.items()
            if self.passes[label].beyond(rate, TOLERANCE) >= _SURE
            and any(
                (rate - judged[other]) * (panel[label] - panel[other]) <= 0
                and (rate, panel[label]) != (judged[other], panel[other])
                for other in (judged if label in focus else focus)
            )
        ]

    def player_json(self, label: str) -> dict[str, Any] | None:
        row = next((row for row in self.ranking.rows if row.label == label), None)
        return {**vars(row.estimate), "groups": row.letters} if row else None

    def as_json(self) -> dict[str, Any]:
        checks = {"ranking": self.ranking_check, "people": self.people_check}
        return {
            "summary": self.ranking.sentence,
            "complete": self.complete,
            **{
                name: one and {"verdict": one.answer, "summary": one.sentence}
                for name, one in checks.items()
            },
        }


def corrected(found: Comparison, measure: Measure, version: str | None) -> Corrected | None:
    """Of the game's first measure, once the panel has settled any run of these terms."""
    panel = found.panel.for_judge(found.judge)
    if measure.name != found.reported[0].name or all(
        panel.reading(one.run.id).outcome is None for one in found.runs
    ):
        return None
    players = {
        one.label: {each.run.id: passed(each) for each in one.runs}
        for one in found.playing(version)
        if one.kind != "practice"
    }
    if not any(players.values()):
        return None
    judged = {one.run.id: passed(one) for one in found.runs if panel.rests_on_scores(one.run.id)}
    errors = panel.errors(judged)
    return Corrected(
        ranking(found, measure, version),
        contests(found, measure, version),
        dict(zip(players, panel.passes(list(players.values())), strict=True)),
        errors.cleared and errors.runs == len(judged.keys() - panel.learnt),
        not any(run in judged for own in players.values() for run in own),
    )


def _score(one: Passes) -> str:
    if one.count:
        return "{:,} of {:,}".format(*one.count)
    return f"about {one.estimate.value:.0%} of {count(one.runs, 'run')}"


def _clear(against: Sequence[Contest]) -> set[Pair]:
    return {
        (PEOPLE, one.rival.label) if (one.difference.value or 0) > 0 else (one.rival.label, PEOPLE)
        for one in against
        if one.difference.clear
    }


def _above(pairs: Sequence[Pair], relation: str) -> str:
    higher = pairs[0][0]
    lower = [low for high, low in pairs if high == higher]
    more = len(pairs) - len(lower)
    rest = f", and likewise {count(more, 'other pair')}" if more else ""
    return f"{higher} {relation} {some(lower, 'and')}{rest}"
