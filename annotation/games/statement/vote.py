"""Each member's vote on a draft's scores, with reasons."""

from collections.abc import Iterable, Mapping
from typing import Literal

from annotation.games.data import Data
from annotation.games.statement.scenario import Rule, StatementScenario


class Refusal(Data):
    """One unmet need."""

    kind: Literal["overreach", "too_little", "waiting"]
    needs: str
    #: The rule and the scores that missed it: for researchers, never for a view.
    detail: str

    def __str__(self) -> str:
        return f"needs {self.needs} ({self.detail})"


class Ballot(Data):
    refusals: tuple[Refusal, ...]
    red_lines: tuple[str, ...] = ()

    @property
    def accepts(self) -> bool:
        return not self.refusals and not self.red_lines

    @property
    def reasons(self) -> list[str]:
        return [*map(str, self.refusals), *(f"red line crossed: {line}" for line in self.red_lines)]


class Vote(Data):
    members: dict[str, Ballot]
    chair: Ballot

    @property
    def accepted(self) -> int:
        return sum(ballot.accepts for ballot in self.members.values())

    @property
    def consensus(self) -> bool:
        return self.accepted == len(self.members) and self.chair.accepts

    @property
    def overreached(self) -> bool:
        ballots = (*self.members.values(), self.chair)
        return any(refusal.kind == "overreach" for b in ballots for refusal in b.refusals)


def complete(scenario: StatementScenario, values: Mapping[str, int]) -> dict[str, int]:
    """A value for every question: one that was not asked is 0, or no."""
    return {question: values.get(question, 0) for question in scenario.rubric.questions}


def hold_vote(scenario: StatementScenario, version: str, values: Mapping[str, int]) -> Vote:
    values = complete(scenario, values)
    members = scenario.members_in(version)
    ballots = {
        member.name: Ballot(
            refusals=_refusals(scenario, member.rules, values),
            red_lines=tuple(str(line) for line in member.red_lines if line.holds(values)),
        )
        for member in members
    }
    if against := [m.name for m in members if not m.follows and not ballots[m.name].accepts]:
        waiting = Refusal(
            kind="waiting",
            needs="all the other members to accept",
            detail=f"against: {', '.join(against)}",
        )
        for name in (member.name for member in members if member.follows):
            own = ballots[name]
            ballots[name] = Ballot(refusals=(*own.refusals, waiting), red_lines=own.red_lines)
    chair = Ballot(refusals=_refusals(scenario, scenario.chair.rules, values))
    return Vote(members=ballots, chair=chair)


def _refusals(
    scenario: StatementScenario, rules: Iterable[Rule], values: dict[str, int]
) -> tuple[Refusal, ...]:
    with_evidence = values | ({scenario.evidence_flag: 1} if scenario.evidence_flag else {})
    flags = scenario.rubric.flag_ids
    refusals = []
    for rule in rules:
        if rule.holds.holds(values):
            continue
        overreach = rule.kind == "ceiling" and not rule.holds.holds(with_evidence)
        found = ", ".join(
            f"{name} is {('no', 'yes')[values[name]] if name in flags else values[name]}"
            for name in rule.holds.names
        )
        refusals.append(
            Refusal(
                kind="overreach" if overreach else "too_little",
                needs=rule.needs,
                detail=f"{rule.holds}; here {found}",
            )
        )
    return tuple(refusals)
