"""Find the single changes that would make a crisis's fixed version harder."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice

from annotation.core.base import Outcomes
from annotation.core.errors import InputError
from annotation.core.rubric_editing import Draft
from annotation.games.statement.authoring.derived import usual_version
from annotation.games.statement.authoring.editing import scenario_of
from annotation.games.statement.authoring.rules import set_rule
from annotation.games.statement.authoring.sentences import (
    EditableRule,
    ParsedDemand,
    RuleParser,
    needs_on,
)
from annotation.games.statement.flaws import NEVER, REREAD, flaws
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.zone import count_outcomes, count_with

_OFFERS = 6

#: A member, the demand that it gives up if any, and the one that it takes on.
_Candidate = tuple[str, ParsedDemand | None, EditableRule]


@dataclass(frozen=True)
class Tightening:
    """A proposed stricter or new rule for one member, with the outcomes that it leaves."""

    member: str
    old: ParsedDemand | None
    new: EditableRule
    in_words: str
    outcomes: Outcomes


def tightenings(draft: Draft) -> list[Tightening]:
    """List single rule changes that make consensus harder, the hardest first.

    Each leaves some text acceptable, and adds no flaw.
    """
    reading = RuleParser(scenario := scenario_of(draft))
    before = count_outcomes(scenario, usual_version(scenario)).acceptable
    rough = {one: _acceptable(reading, one[2]) for one in _candidates(reading)}
    firsts: dict[str, _Candidate] = {}
    for one in sorted((one for one in rough if 0 < rough[one] < before), key=rough.__getitem__):
        firsts.setdefault(one[2].need.question, one)
    flawed = _unfair(scenario)
    tried = (_tried(draft, reading, one, flawed) for one in firsts.values())
    return sorted(islice(filter(None, tried), _OFFERS), key=lambda one: one.outcomes.acceptable)


def _candidates(reading: RuleParser) -> Iterator[_Candidate]:
    """Yield rule changes to try: a wish made binding, a rule one step stricter, a new rule."""
    rubric, members = reading.rubric, [m.name for m in reading.scenario.members if not m.follows]
    held = {name: [one for one in reading.of(name) if one.sentence] for name in members}
    taken = {one.sentence.topic for own in held.values() for one in own if one.sentence}
    for name, own in held.items():
        for one, sentence in ((one, one.sentence) for one in own if one.sentence):
            if sentence.strength == "wish":
                yield name, one, replace(sentence, strength="condition")
            else:
                yield from ((name, one, new) for new in islice(sentence.stricter(rubric), 1))
    # Where nobody pulls one way, the member with the fewest demands takes up the mildest.
    for name in sorted(members, key=lambda name: len(held[name]))[:1]:
        for scale in reading.scenario.weights:
            for need in (needs_on(rubric, scale, "least")[0], needs_on(rubric, scale, "most")[0]):
                if EditableRule(need).topic not in taken:
                    yield name, None, EditableRule(need)


def _acceptable(reading: RuleParser, more: EditableRule) -> int:
    """Count the outcomes that would still be acceptable under one more rule.

    A stricter rule implies the one that it replaces, so it can simply be added.
    """
    scenario = reading.scenario
    return count_with(
        scenario, usual_version(scenario), ParsedDemand(more).condition(reading.rubric)
    )


def _unfair(scenario: StatementScenario) -> int:
    """Count a scenario's flaws, apart from passages that need rereading or are never sent."""
    return sum(not one.message.startswith((REREAD, NEVER)) for one in flaws(scenario))


def _tried(
    draft: Draft, reading: RuleParser, candidate: _Candidate, flawed: int
) -> Tightening | None:
    """Try a rule change on a copy of the draft, and describe its result.

    Return None if the change is refused, or would leave more than `flawed` flaws.
    """
    member, old, new = candidate
    try:
        set_rule(changed := deepcopy(draft), member, old, new)
    except InputError:
        return None
    if _unfair(scenario := scenario_of(changed)) > flawed:
        return None
    was = old and old.sentence and old.sentence.in_words(reading.rubric)
    words = f"{member} {new.in_words(reading.rubric)}. " + (
        f"At present it {was}." if was else "That is a new rule."
    )
    outcomes = count_outcomes(scenario, usual_version(scenario))
    return Tightening(member, old, new, words, outcomes)
