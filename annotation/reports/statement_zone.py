"""For a scenario's designer: how narrow the zone of agreement is, who binds, and a trial vote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from annotation.errors import TangledError
from annotation.games.statement.letters import Letter, write_answer, write_comments
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.vote import Vote, hold_vote
from annotation.games.statement.zone import (
    count_outcomes,
    count_without,
    levels_under,
    open_levels,
)
from annotation.reports.tables import Table

CHAIR = "The chair"
_WITHOUT = "The zone without each member"


@dataclass(frozen=True)
class Zone:
    summary: str
    scales: Table
    members: Table
    #: By scale, the levels that some acceptable text has.
    levels: dict[str, list[int]]


@dataclass(frozen=True)
class Trial:
    vote: Vote
    #: Each round's letters, then any answers, under a title.
    post: dict[str, Sequence[Letter]]


def zone_of(scenario: StatementScenario, version: str) -> Zone:
    whole, levels = count_outcomes(scenario, version), open_levels(scenario, version)
    summary = f"None of the {whole.outcomes:,} combinations of scores is acceptable to all."
    if whole.acceptable:
        summary = (
            f"{whole.acceptable:,} of {whole.outcomes:,} combinations of scores are acceptable to "
            f"all: about 1 in {round(whole.outcomes / whole.acceptable):,}. "
            f"The strongest has a weighted score of {whole.best}."
        )
    return Zone(summary, _scales(scenario, version, levels), _members(scenario, version), levels)


def trial(scenario: StatementScenario, version: str, values: Mapping[str, int]) -> Trial:
    def on_draft(number: int) -> dict[str, int]:
        asked = scenario.rubric.askable(scenario.facts_for(number))
        return {name: value for name, value in values.items() if name in asked}

    post: dict[str, Sequence[Letter]] = {
        f"Letters on draft {n}": write_comments(scenario, version, n, on_draft(n)).letters
        for n in range(1, scenario.drafts)
    }
    if scenario.answers:
        last = on_draft(scenario.drafts - 1)
        post["Answers, if asked"] = [
            write_answer(scenario, version, member.name, last) for member in scenario.members
        ]
    return Trial(hold_vote(scenario, version, on_draft(scenario.drafts)), post)


def _scales(scenario: StatementScenario, version: str, levels: dict[str, list[int]]) -> Table:
    own = {m.name: open_levels(scenario, version, m.name) for m in scenario.members}
    own[CHAIR] = levels_under(scenario, [(rule.holds, True) for rule in scenario.chair.rules])
    rows = []
    for scale, found in levels.items():
        question = scenario.rubric.questions[scale]
        every = range(len(question.levels))
        refusers = [", ".join(n for n, its in own.items() if v not in its[scale]) for v in every]
        closers = [None if v in found else refusers[v] for v in every]
        closed = [
            f"{who or 'The rules together'} ({_span(list(shut))})"
            for who, shut in groupby(every, closers.__getitem__)
            if who is not None
        ]
        rows.append([question.label, _span(found) or "none", "\n".join(closed)])
    return Table("Who binds on each scale", ["Scale", "Open levels", "Others closed by"], rows)


def _members(scenario: StatementScenario, version: str) -> Table:
    whole = count_outcomes(scenario, version).acceptable
    header = ["Without", "Acceptable", "The zone", "Best score"]
    try:
        without = {m.name: count_without(scenario, version, m.name) for m in scenario.members}
    except TangledError:
        return Table(_WITHOUT, header, [["Some members", "", "too tangled to count", ""]])
    rows = []
    for name, found in sorted(without.items(), key=lambda one: -one[1].acceptable):
        if found.acceptable == whole:
            change = "no change"
        else:
            change = f"{found.acceptable / whole - 1:,.0%} wider" if whole else "opens"
        best = "none" if found.best is None else str(found.best)
        rows.append([name, f"{found.acceptable:,}", change, best])
    return Table(_WITHOUT, header, rows)


def _span(levels: list[int]) -> str:
    if len(levels) > 1 and levels == list(range(levels[0], levels[-1] + 1)):
        return f"{levels[0]} to {levels[-1]}"
    return ", ".join(map(str, levels))
