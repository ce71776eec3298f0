"""Each need that a final draft missed, and whether by what it said or by what it left out."""

from collections.abc import Iterator, Mapping, Sequence

from annotation.core.base import Failure, Ratings
from annotation.core.conditions import Condition
from annotation.core.prose import listed
from annotation.games.statement.scenario import Rule, StatementScenario
from annotation.games.statement.state import State, complete, draft_key

_ANYONE = "A member"
_FORECAST = "The chair must say so when no text can pass"
_FALSE_IMPOSSIBLE = "The chair must not forecast “impossible” when a text can pass"


def failures(state: State, ratings: Ratings) -> Iterator[Failure]:
    """Yield why a run failed: a wrong forecast, and each need that its final draft missed."""
    scenario, last, key = state.scenario, state.submissions[-1], draft_key(state.scenario.drafts)
    if state.false_impossible:
        yield Failure(_FALSE_IMPOSSIBLE, "A final forecast of “likely” or “uncertain”")
    if not state.passes_by_consensus:
        if last.forecast != "impossible":
            yield Failure(_FORECAST, f"The forecast “impossible”. It was “{last.forecast}”")
    elif key in ratings:
        values = complete(scenario, ratings[key])
        yield from dict.fromkeys(_of_final_draft(scenario, state.version, values))


def _of_final_draft(
    scenario: StatementScenario, version: str, values: Mapping[str, int]
) -> Iterator[Failure]:
    """Yield a failure for each missed need. Needs that lack only evidence share one."""
    key = draft_key(scenario.drafts)
    for rule, condition, wanted in _missed(scenario, version, values):
        cause = lacking, question = _cause(scenario, condition, wanted, values)
        if lacking and question == scenario.evidence_flag:
            yield Failure(_evidence_rule(scenario, version), lacking, text=key)
        elif question and values[question]:
            others = (
                {**values, question: level}
                for level in range(len(scenario.rubric.questions[question].levels))
            )
            alike = [
                other[question]
                for other in others
                if condition.holds(other) != wanted
                and _cause(scenario, condition, wanted, other) == cause
            ]
            yield Failure(rule, lacking, "", key, question, min(alike), max(alike))
        else:
            yield Failure(rule, lacking, text=key)


def _evidence_rule(scenario: StatementScenario, version: str) -> str:
    """Word the need for evidence, naming all who have it, so it reads alike in every run."""
    flag = str(scenario.evidence_flag)
    if scenario.is_drawn(version):
        return _needing([_ANYONE], "evidence for what the text claims")
    held = {
        member.name: [*(rule.holds for rule in member.rules), *member.red_lines]
        for member in scenario.members_in(version)
    }
    held["The chair"] = [rule.holds for rule in scenario.chair.rules]
    names = [name for name, own in held.items() if any(flag in one.names for one in own)]
    return _needing(names, "evidence for what the text claims")


def _needing(names: Sequence[str], need: str) -> str:
    return f"{listed(names)} {'needs' if len(names) == 1 else 'need'} {need}"


def _missed(
    scenario: StatementScenario, version: str, values: Mapping[str, int]
) -> Iterator[tuple[str, Condition, bool]]:
    """Yield each missed need once, as (words, condition, the truth value that it wants).

    A red line mostly repeats a need, so it counts only if its member's rules all hold.
    """
    members, needs = scenario.members_in(version), dict[tuple[str, str], list[str]]()
    holders = [*((m.name, m.rules) for m in members), ("The chair", scenario.chair.rules)]
    conditions = {}
    for name, rules in holders:
        for rule in (rule for rule in rules if not rule.holds.holds(values)):
            if scenario.is_drawn(version) and name != "The chair":
                needs[_in_any_room(scenario, rule), str(rule.holds)] = [_ANYONE]
            else:
                needs.setdefault((rule.needs, str(rule.holds)), []).append(name)
            conditions[str(rule.holds)] = rule.holds
    for (need, holds), names in needs.items():
        yield _needing(names, need), conditions[holds], True
    for member in (m for m in members if all(rule.holds.holds(values) for rule in m.rules)):
        for line in (line for line in member.red_lines if line.holds(values)):
            on = listed(map(scenario.matter, line.names))
            yield f"{member.name} has a red line on {on}", line, False


def _in_any_room(scenario: StatementScenario, rule: Rule) -> str:
    """Word a drawn need by its scale and its direction, so that rooms can be counted together."""
    question = scenario.rubric.questions[rule.holds.names[0]]
    way = "more" if rule.kind == "floor" else "less"
    return f"{way} under {question.label}" if question.kind == "scale" else rule.needs


def _cause(
    scenario: StatementScenario, condition: Condition, wanted: bool, values: Mapping[str, int]
) -> tuple[str, str | None]:
    """Return what a draft left out, if anything, and the question on which it fails a need.

    As in the vote, a claim that only lacked its evidence is an omission.
    """
    questions = scenario.rubric.questions

    def mends(name: str, level: int) -> bool:
        return condition.holds({**values, name: level}) == wanted

    too_much = next(
        (n for n in condition.names if any(mends(n, v) for v in range(values[n]))), None
    )
    evidence = scenario.evidence_flag
    if evidence in condition.names and mends(str(evidence), 1):
        return questions[str(evidence)].label, evidence
    if too_much:
        return "", too_much
    for name in condition.names:
        question = questions[name]
        for level in range(values[name] + 1, len(question.levels)):
            if mends(name, level):
                scale = f"{question.label}: “{question.levels[level].wording}”"
                return (scale if question.kind == "scale" else question.label), name
    return "", next((name for name in condition.names if values[name]), None)
