"""Make a crisis harder by one step, and see what that does to a simulated chair.

This is a design aid. The chair is a rule of thumb, and says nothing of any person or model. It
starts from levels drawn at random, and notices each hint in the letters or misses it, by chance.
A fixed letter that it notices moves it one level the way that is pressed, and warns it to keep that
rule once a draft has met it. Any other hint teaches it the whole rule. Each draft then moves as
little as will meet the rules that it knows.
"""

import random
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice

from annotation.core.base import Outcomes
from annotation.core.errors import InputError
from annotation.core.rubric_editing import Draft
from annotation.games.statement.authoring.derived import usual_version
from annotation.games.statement.authoring.editing import scenario_of
from annotation.games.statement.authoring.rules import set_rule
from annotation.games.statement.authoring.sentences import Held, Reading, Sentence, needs_on
from annotation.games.statement.flaws import NEVER, REREAD, flaws
from annotation.games.statement.hints import Post
from annotation.games.statement.scenario import FixedLetter, StatementScenario
from annotation.games.statement.state import hold_vote
from annotation.games.statement.zone import count_outcomes, count_with, meeting, new_diagram

RUNS = 400

_OFFERS = 6
_STEPS = {"up": 1, "down": -1}

#: A member, the demand that it gives up if any, and the one that it takes on.
_Candidate = tuple[str, Held | None, Sentence]


@dataclass(frozen=True)
class Step:
    member: str
    old: Held | None
    new: Sentence
    in_words: str
    outcomes: Outcomes
    passes: float


def pass_rate(scenario: StatementScenario, missed: float) -> float:
    """The luck of a run is the same for every scenario, so a difference is the change's."""
    if not count_outcomes(scenario, usual_version(scenario)).acceptable:
        return 0.0
    return sum(map(_Chair(scenario, missed).passes, range(RUNS))) / RUNS


class _Chair:
    def __init__(self, scenario: StatementScenario, missed: float) -> None:
        self._scenario, self._version, self._missed = scenario, usual_version(scenario), missed
        self._post = Post(scenario, self._version)
        self._diagram = diagram = new_diagram(scenario, scenario.conditions())
        told = diagram.all_of(diagram.where(rule.holds) for rule in scenario.chair.rules)
        self._within = cache(lambda known: diagram.all_of([told, *known]))
        # A red line that repeats a rule is one thing to notice.
        self._rules = {
            (member.name, meeting(diagram, demand)): (demand, self._post.hints(member, demand))
            for _, member, demand in self._post.demands()
        }

    def passes(self, run: int) -> bool:
        scenario, rubric = self._scenario, self._scenario.rubric
        known, warned = set[int](), set[int]()
        sizes = {name: len(question.levels) for name, question in rubric.questions.items()}
        values = self._moved({n: int(_luck(run, n) * size) for n, size in sizes.items()}, known)
        for draft in range(1, scenario.drafts):
            asked = rubric.askable(scenario.facts_for(draft))
            scores = {name: level * (name in asked) for name, level in values.items()}
            fixed = _fixed(scenario, self._version, draft)
            for (member, met), ((condition, wanted), hints) in self._rules.items():
                topic = min(condition.names, key=lambda name: name in rubric.flag_ids, default="")
                noticed = _luck(run, member, topic, draft) >= self._missed and draft in hints
                if member in fixed:
                    warned.update([met] * noticed)
                elif (noticed and self._post.fired(member, hints[draft], scores)) or (
                    met in warned and condition.holds(scores) == wanted
                ):
                    known.add(met)
            for member, letter in fixed.items():
                for scale, way in letter.presses.items():
                    step = (_luck(run, member, scale, draft) >= self._missed) * _STEPS[way]
                    values[scale] = min(max(values[scale] + step, 0), sizes[scale] - 1)
            values = self._moved(values, known)
        return hold_vote(scenario, self._version, values).consensus

    def _moved(self, start: dict[str, int], known: set[int]) -> dict[str, int]:
        allowed = self._within(frozenset(known))
        return self._diagram.cheapest(allowed, lambda name, level: abs(level - start[name]))


def _fixed(scenario: StatementScenario, version: str, draft: int) -> dict[str, FixedLetter]:
    letters = {m.name: scenario.letter_in(version, draft, m.name) for m in scenario.members}
    return {name: one for name, one in letters.items() if isinstance(one, FixedLetter)}


@lru_cache(maxsize=50_000)
def _luck(*key: str | int) -> float:
    return random.Random(str(key)).random()  # noqa: S311


def steps(draft: Draft, missed: float) -> list[Step]:
    """Those that narrow the zone most, leave it open, and add no flaw. The hardest first."""
    reading = Reading(scenario := scenario_of(draft))
    before = count_outcomes(scenario, usual_version(scenario)).acceptable
    rough = {one: _acceptable(reading, one[2]) for one in _candidates(reading)}
    firsts: dict[str, _Candidate] = {}
    for one in sorted((one for one in rough if 0 < rough[one] < before), key=rough.__getitem__):
        firsts.setdefault(one[2].need.question, one)
    flawed = _unfair(scenario)
    tried = (_tried(draft, reading, one, missed, flawed) for one in firsts.values())
    return sorted(islice(filter(None, tried), _OFFERS), key=lambda one: one.passes)


def _candidates(reading: Reading) -> Iterator[_Candidate]:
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
                if Sentence(need).topic not in taken:
                    yield name, None, Sentence(need)


def _acceptable(reading: Reading, more: Sentence) -> int:
    """A stricter rule implies the one that it replaces, so it can simply be added."""
    scenario = reading.scenario
    return count_with(scenario, usual_version(scenario), Held(more).condition(reading.rubric))


def _unfair(scenario: StatementScenario) -> int:
    return sum(not one.message.startswith((REREAD, NEVER)) for one in flaws(scenario))


def _tried(
    draft: Draft, reading: Reading, candidate: _Candidate, missed: float, flawed: int
) -> Step | None:
    """None if it is refused, or would leave more flaws than the `flawed` that the draft has."""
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
    return Step(member, old, new, words, outcomes, pass_rate(scenario, missed))
