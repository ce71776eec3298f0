"""Which model is best?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

from annotation.analysis.findings import Comparison
from annotation.analysis.league import CorrectedLeague, by_panel
from annotation.analysis.ranking import Ranked, Ranking, ranking
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.play.protocol import LEADER, OTHERS, Frozen, Protocol
from annotation.questions.contrasts import (
    format_value,
)
from annotation.questions.leads import (
    check_in_words,
    dropouts_in_words,
    league_intervals,
    short_list,
    yardsticks_in_words,
)
from annotation.questions.question import (
    Evidence,
    Needs,
    Planned,
    PowerAnalysis,
)
from annotation.questions.result import Result, waiting
from annotation.questions.tested import (
    NO_PROOF,
    DifferenceQuestion,
    Scope,
)
from annotation.stats.foresight import SampleLayout, power_of
from annotation.study.store import day_in_words


class Best(DifferenceQuestion):
    """The research question "Which model is best?", answered by testing every pair of models."""

    key, asks, place = "best", "Which model is best?", 20
    sides = ("the best", "a rival")

    def needs(self, protocol: Protocol) -> Needs:
        batches = [
            self.batch(protocol, f"Runs of {case} to rank the models on", scenario=case)
            for case in protocol.all_cases
        ]
        models = self.models(protocol)
        return Needs(batches, (), models, models, self.expected(protocol, (LEADER, OTHERS)))

    def after_adding(self, model: str, protocol: Protocol) -> Self:
        return self.model_copy(update={"players": (*self.players, model) if self.players else ()})

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        protocol = planned.protocol
        models, runs = len(self.models(protocol)), self.runs_each(protocol)
        if models < 2:
            return PowerAnalysis(f"{self.on(planned)}.", "It needs two models.", False)
        each = len(protocol.all_cases) * len(self.versions(planned))
        pairs = math.comb(models + (protocol.chairs > 0 and self._takes_everyone(protocol)), 2)
        analysis = (
            f"{self.on(planned)}: every pair of {count(models, 'model')}, with "
            f"{count(runs * each, 'run')} each, allowing for the number of pairs (Holm)."
        )

        def layout(runs: int) -> SampleLayout:
            return self.paired(planned, SampleLayout(runs * each, runs * each, comparisons=pairs))

        def advice() -> str:
            if (needed := self.needed(layout)) > runs:
                return f"It would take at least {needed:,} runs of each version in this question."
            return "Play more runs."

        return self.powered(
            planned,
            analysis,
            ("the best is", "a rival is"),
            lambda second: power_of(layout(runs), self.expect[0], second, self.spread),
            advice,
            self.simulated(planned, layout(runs), (LEADER, OTHERS), self.versions(planned)),
        )

    def _takes_everyone(self, protocol: Protocol) -> bool:
        """Say whether the question ranks the whole league table, people included.

        One person's runs of several cases are not independent, so that takes a single case.
        """
        return not (self.players or protocol.cases)

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        scope = self.scope(evidence.findings, frozen)
        if not scope.leagues:
            return waiting("No model has finished a run.")
        league = scope.only_rivals(scope.leagues, None)
        if self._takes_everyone(frozen.protocol):
            own = {one.label: one for one in league.players}
            players = [own.get(one.label, one) for one in scope.leagues[0].players]
            league = replace(league, players=players)
        found = self._answer(scope, league)
        return replace(found, sentence=" ".join([found.sentence, *_latecomers(scope, frozen)]))

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        found = evidence.findings
        # Each set of imported outputs has a rubric of its own, and so an answer of its own.
        leagues = [one for n, one in enumerate(found.leagues) if not n or one.of_outputs]
        for league in leagues:
            rivals = [one.label for one in league.of_kind("model") or league.of_kind("script")]
            if len(rivals) > 1:
                own = cls(measure=measure)._answer(Scope(found, [league], rivals), league)
                where = f"{own.asks[:-1]} on “{league.loaded.scenario.title}”?"
                yield replace(own, asks=where) if leagues[1:] else own
        if not leagues and (outputs := sum(one.is_output for one in found.scored)):
            yield waiting(f"No judge has scored the {count(outputs, 'output')}.")

    def _answer(self, scope: Scope, league: Comparison) -> Result:
        """Say which model is highest in a league, and whether the panel confirms its lead."""
        measure, version = scope.measure(self.measure), self.version
        rows, near = _contenders(ranking(league, measure, version), scope)
        if len(rows) < 2:
            return waiting("It takes two models with finished runs.")
        players = [one for one in league.playing(version) if one.label in scope.rivals]
        top, kind, read = rows[0], players[0].kind, by_panel(league, measure, version)
        lower = [row for row in rows[1:] if row not in near]
        said = [
            _standing_in_words(measure, kind, top, near, lower),
            dropouts_in_words(players, measure),
        ]
        judged = {"highest": top.label, "not_told_from": [row.label for row in near]}
        data: dict[str, Any] = {"measure": measure.name, "version": version, **judged}
        data |= {"by_panel": bool(read), "by_judge": judged, "panel": None}
        notes, truth = [f"{count(len(rows), kind)}{scope.where(version)}.", scope.cut_note], ""
        notes.append(yardsticks_in_words(league, measure))
        if self.players:
            notes.append("The protocol chose these for this question, of all that played.")
        if len(rows) > 2:
            notes.append(
                f"The highest of {len(rows)} figures tends to flatter its {kind}, since luck helps "
                "to put it there."
            )
        if read:
            (leader, *_), level_with = _contenders(read.ranking, scope)
            status, sentence = _lead_by_the_panel(read, top.label, leader, lower, scope)
            said = ["By the judge:", *said, sentence]
            if league.of_outputs and status == "overturns":
                ranked, _ = _contenders(read.ranking, scope)
                below = [row for row in ranked[1:] if row not in level_with]
                by_raters = _standing_in_words(measure, kind, leader, level_with, below)
                said = ["By the panel:", by_raters, *said]
            data |= {"highest": leader.label, "not_told_from": [row.label for row in level_with]}
            data["panel"] = status
        elif league.of_outputs:
            said.insert(0, "By the judge:")
        elif len(league.judges) > 1:
            notes.append("Not all had the same judge.")
        if read and scope.study.truth:
            true = {one.label: scope.study.true_mean(one.runs, measure) for one in players}
            highest = max(true, key=lambda label: (true[label], label == top.label))
            at = {label: format_value(measure, value) for label, value in true.items()}
            own = "" if highest == top.label else f", and {top.label} is at {at[top.label]}"
            truth = f"In truth {highest} is highest, at {at[highest]}{own}."
        return Result(
            " ".join(filter(None, said)),
            " ".join(filter(None, notes)),
            league_intervals(league, measure, version),
            data,
            truth,
            self.asks.replace("model", kind),
        )


def _latecomers(scope: Scope, frozen: Frozen) -> Iterator[str]:
    """Yield sentences on the models that were added later, have yet to play, or are in no plan."""
    played = dict.fromkeys(p.label for one in scope.leagues for p in one.of_kind("model"))
    added = {model: day for model, day in frozen.added.items() if model in scope.rivals}
    if added:
        each = listed(f"{model} on {day_in_words(day)}" for model, day in added.items())
        yield f"Added after the protocol was first frozen: {each}."
    labels = {player.label for one in scope.leagues for player in one.players}
    if absent := [model for model in scope.rivals if model not in labels]:
        yield f"Left out, with no finished run: {short_list(absent, 'and')}."
    if outside := [model for model in played if model not in frozen.protocol.models]:
        yield f"Left out, since the protocol does not name them: {short_list(outside, 'and')}."


def _contenders(ranked: Ranking, scope: Scope) -> tuple[list[Ranked], list[Ranked]]:
    """Give the models in order, and those that cannot be told from the first."""
    rows = [row for row in ranked.rows if row.label in scope.rivals and row.letters]
    return rows, [row for row in rows[1:] if set(row.letters) & set(rows[0].letters)]


def _lead_by_the_panel(
    read: CorrectedLeague, top: str, leader: Ranked, lower: Sequence[Ranked], scope: Scope
) -> tuple[str, str]:
    """Say what the panel makes of the lead of the judge's `top`. Its own highest is `leader`."""
    found = {
        (high, low)
        for high, low in read.ranking.apart
        if {high, low} <= set(scope.rivals) and (top in {high, low} or high == leader.label)
    }
    # A lead by another that the judge saw too changes nothing.
    found -= {pair for pair in read.by_judge.apart if top not in pair}
    checked = read.check({(top, row.label) for row in lower}, found, scope.rivals)
    said = check_in_words(read.league, checked)
    if leader.label != top and checked.status != "open" and read.rates[leader.label].by_panel:
        at = format_value(read.measure, leader.estimate.value)
        said += f" Its own highest figure is {leader.label}'s, at {at}."
    return checked.status, said


def _standing_in_words(
    measure: Measure, kind: str, top: Ranked, near: Sequence[Ranked], lower: Sequence[Ranked]
) -> str:
    """Say who is highest, which rivals are within chance of it, and which are clearly lower."""

    def named(rows: Sequence[Ranked], others: str) -> str:
        if len(rows) < 3:
            return listed(
                f"{row.label} ({format_value(measure, row.estimate.value)})" for row in rows
            )
        return f"{others} {len(rows)} (who score {_span(measure, rows)})"

    at = f"on “{measure.label}”, at {format_value(measure, top.estimate.value)}"
    if not near:
        return f"{top.label} is highest {at}, and is clearly above {named(lower, 'the other')}."
    tied = [top.label, *(row.label for row in near if row.estimate.value == top.estimate.value)]
    verb = "tie" if tied[1:] else "is highest"
    said = f"No one {kind} stands out. {short_list(tied, 'and')} {verb} {at}."
    if close := [row for row in near if row.label not in tied]:
        said += f" The lead over {named(close, 'the next')} could be chance."
    else:
        said += f" {NO_PROOF}"
    return said + (f" {top.label} is clearly above {named(lower, 'the other')}." if lower else "")


def _span(measure: Measure, rows: Sequence[Ranked]) -> str:
    """Write the range of these rows' values, such as "40% to 65%"."""
    return " to ".join(
        dict.fromkeys(format_value(measure, row.estimate.value) for row in (rows[-1], rows[0]))
    )


QUESTION = Best
