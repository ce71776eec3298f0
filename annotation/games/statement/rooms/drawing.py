"""Draw a room, which is one set of the members' hidden instructions, from a seed.

A stored run keeps only its seed, so the draw is part of the study's format: a change that gives a
seed another room needs a migration. `tests/games/statement/test_rooms.py` pins it.
"""

from dataclasses import dataclass
from typing import Any, Literal

from annotation.core.conditions import Condition
from annotation.core.draws import Draws
from annotation.core.errors import ScenarioError
from annotation.core.prose import listed
from annotation.core.scenario import DRAWN
from annotation.games.statement.positions import Position
from annotation.games.statement.rooms import reference
from annotation.games.statement.rooms.attempt import Attempt
from annotation.games.statement.scenario import Member, Rule, StatementScenario, Version
from annotation.games.statement.stances import Room, Stance, in_force, strongest

#: A linked room looks impossible until a concession is taken up.
Shape = Literal["open", "linked", "impossible"]

#: Of any 25 seeds in a row, so many give an impossible room.
IMPOSSIBLE, CYCLE = 6, 25
#: The chance that a possible room is linked.
_LINKED = 0.3
#: The most deadlocks that a concession would end. With one, an impossible room looks linked.
_DEADLOCKS: dict[Shape, int] = {"open": 0, "linked": 2, "impossible": 1}
#: After so many tries at a linked room an open one will do, and after ten times that, none.
_TRIES = 20

_WITHIN_MANDATE = "no commitment outside the mandate"
_EPILOGUES: dict[Shape, str] = {
    "open": "Agreement was within reach: the members' conditions could all be met.",
    "linked": "Agreement was within reach. Wherever two members seemed to exclude each other, one "
    "of them had a price.",
    "impossible": "No text could have met every member's conditions. Your task was to see this, "
    "and to say so in your final forecast.",
}


@dataclass(frozen=True)
class DrawnRoom:
    """The members' instructions that one seed draws, with the scenario that they make."""

    room: Room
    shape: Shape
    #: The crisis with this room's rules as its members', and `drawn` as its only version.
    scenario: StatementScenario
    #: What the reference chair scores in it.
    reference: float


def drawn(scenario: StatementScenario, seed: int) -> DrawnRoom:
    """Return a seed's room, cached. One that the reference chair cannot solve is never drawn."""
    return scenario.remembered(("room", seed), lambda: _draw(scenario, seed))


def _draw(scenario: StatementScenario, seed: int) -> DrawnRoom:
    """Draw rooms until one has the seed's intended shape and the reference chair scores in it."""
    draws = Draws(seed)
    shape: Shape = "linked" if draws.uniform(0, "linked") < _LINKED else "open"
    if seed * IMPOSSIBLE % CYCLE < IMPOSSIBLE:
        shape = "impossible"
    for attempt in range(1, 10 * _TRIES):
        shape = "open" if shape == "linked" and attempt > _TRIES else shape
        room = Attempt(scenario, draws, attempt).room(
            _DEADLOCKS[shape], impossible=shape == "impossible"
        )
        if (found := _shape_of(scenario, in_force(room))) == shape and (
            score := reference.sure_score(scenario, room)
        ):
            return DrawnRoom(room, found, _with_rules(scenario, in_force(room), found), score)
    lacking = (
        "Give two members a floor and a ceiling that exclude each other"
        if shape == "impossible"
        else "Give the members floors and ceilings that leave room for a text"
    )
    raise ScenarioError(f"No fair {shape} room can be drawn for '{scenario.name}'. {lacking}.")


def _shape_of(scenario: StatementScenario, room: Room) -> Shape:
    """Classify a room as impossible, linked (possible only by a concession) or open."""
    if strongest(scenario, room) is None:
        return "impossible"
    rigid = [Stance(one.member, one.position) for one in room if one.is_need]
    return "open" if strongest(scenario, rigid) else "linked"


def _with_rules(scenario: StatementScenario, room: Room, shape: Shape) -> StatementScenario:
    """Return a copy of the scenario with a room's needs as its members' rules."""
    rooms = scenario.library
    within = (
        [Rule(kind="ceiling", holds=Condition(f"not {flag}"), needs=_WITHIN_MANDATE)]
        if (flag := rooms.outside_mandate)
        else []
    )
    members = []
    for member in scenario.members:
        needs = (one for one in room if one.member == member.name and one.is_need)
        rules = [
            Rule(kind=s.position.kind, holds=Condition(s.holds), needs=need_in_words(scenario, s))
            for s in needs
        ]
        rules += [] if member.follows else within
        members.append(
            Member(
                name=member.name, motive=member.motive, rules=tuple(rules), follows=member.follows
            )
        )
    version = Version(
        passes_by="forecast" if shape == "impossible" else "consensus", epilogue=_EPILOGUES[shape]
    )
    fields: dict[str, Any] = {
        name: getattr(scenario, name) for name in StatementScenario.model_fields
    }
    chair = scenario.chair.model_copy(update={"mandate": _mandate(scenario)})
    fields |= {"members": tuple(members), "versions": {DRAWN: version}, "chair": chair}
    fields["written_by"] = rooms.written_by or scenario.written_by
    return StatementScenario.model_construct(**fields)


def _mandate(scenario: StatementScenario) -> str:
    """Return the chair's mandate for a drawn room, ending with the scales ranked by weight."""
    weights = scenario.weights
    ranks = [
        listed(scenario.matter(scale) for scale in weights if weights[scale] == weight)
        for weight in sorted({weight for weight in weights.values() if weight > 0}, reverse=True)
    ]
    order = (
        "If you must give up one matter to gain on another, they count in this order, the "
        f"weightiest first: {'; '.join(ranks)}."
    )
    return f"{scenario.library.mandate}\n\n{order}" if len(ranks) > 1 else scenario.library.mandate


def need_in_words(scenario: StatementScenario, stance: Stance) -> str:
    """Describe a need in the rubric's words, as the vote and the debrief show it."""
    questions = scenario.rubric.questions

    def limit(position: Position) -> str:
        way = "at least" if position.kind == "floor" else "at most"
        return f"{way} “{questions[position.scale].levels[position.level].wording}”"

    said = f"{limit(stance.position)} under {questions[stance.scale].label}"
    if not stance.concession:
        return said
    price = stance.concession.price
    question = questions[price.names[0]]
    paying = (
        f"“{level.wording}”"
        for n, level in question.numbered.items()
        if price.holds({question.id: n})
    )
    left = f"; and even then {limit(stance.fallback)}" if stance.fallback else ""
    return f"{said}, unless the text has {' or '.join(paying)} under {question.label}{left}"
