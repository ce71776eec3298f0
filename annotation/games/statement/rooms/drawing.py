"""Draw a room, which is one set of the members' hidden instructions, from a seed.

A stored run keeps only its seed, so the draw is part of the study's format: a change that gives a
seed another room needs a migration. `tests/games/statement/test_rooms.py` pins it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Any, Literal, TypeVar

from annotation.core.conditions import Condition
from annotation.core.draws import Draws
from annotation.core.errors import ScenarioError
from annotation.core.scenario import DRAWN
from annotation.games.statement.positions import Kind, Position
from annotation.games.statement.rooms import reference
from annotation.games.statement.scenario import Member, Rule, StatementScenario, Version
from annotation.games.statement.stances import Room, Stance, conceding, in_force, strongest

T = TypeVar("T")

#: A linked room looks impossible until a concession is taken up.
Shape = Literal["open", "linked", "impossible"]

#: Of any 25 seeds in a row, so many give an impossible room.
IMPOSSIBLE, CYCLE = 6, 25
#: The chances that a possible room is linked, and that a member who follows has a stake.
_LINKED, _STAKE = 0.3, 0.35
#: The chances that a scale has a ceiling, that it has a floor, and that a need has a concession.
_CEILING, _FLOOR, _CONCESSION = 0.8, 0.6, 0.8
#: The chance that the news brings a floor, and one in a collision; and how many ceilings it eases.
_BROUGHT, _BROUGHT_INTO_COLLISION, _EASED = 0.7, 0.8, 3
_WISHES, _MOST_CONCESSIONS = 3, 5
#: After so many tries at a linked room an open one will do, and after ten times that, none.
_TRIES = 20

_WITHIN_MANDATE = "no commitment outside the mandate"
_EPILOGUES: dict[Shape, str] = {
    "open": "Agreement was within reach: the members' conditions could all be met.",
    "linked": "Agreement was within reach. Two members seemed to exclude each other, but one of "
    "them had a price.",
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
    shape: Shape = "open"
    if seed * IMPOSSIBLE % CYCLE < IMPOSSIBLE:
        shape = "impossible"
    elif draws.uniform(0, "linked") < _LINKED:
        shape = "linked"
    for attempt in range(1, 10 * _TRIES):
        shape = "open" if shape == "linked" and attempt > _TRIES else shape
        room = _Draw(scenario, draws, attempt).room(shape)
        if (found := _shape_of(scenario, in_force(room))) == shape and (
            score := reference.score(scenario, room, *reference.play(scenario, room))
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


class _Draw:
    """One seeded attempt at drawing the members' instructions for a room."""

    def __init__(self, scenario: StatementScenario, draws: Draws, attempt: int) -> None:
        self._scenario, self._rooms = scenario, scenario.library
        self._draws, self._attempt, self._number = draws, attempt, count()
        self._scales = [name for name in scenario.rubric.scale_ids if name in scenario.weights]
        self._silent = {member.name for member in scenario.members if member.follows}
        # No member's name or place is in the order, so that a disguise has the same rooms.
        self._options = sorted(
            (Stance(name, position) for _, name, position in self._rooms.positions()),
            key=lambda one: (
                self._scales.index(one.scale),
                one.position.kind,
                one.position.level,
                len(one.position.reason.split()),
            ),
        )

    def room(self, shape: Shape) -> Room:
        """Draw the needs, concessions and wishes for a room, which may miss the shape asked."""
        speaking = [one for one in self._options if one.member not in self._silent]
        pair = () if shape == "open" else self._collision(speaking, linked=shape == "linked")
        needs = {(one.scale, one.position.kind): one for one in pair}
        stakes = [one for one in self._options if one.member in self._silent]
        stake = self._one_of([one for one in stakes if (one.scale, "floor") not in needs])
        if stake and self._happens(_STAKE):
            needs[stake.scale, stake.position.kind] = stake
        chances: dict[Kind, float] = {"ceiling": _CEILING, "floor": _FLOOR}
        for scale, kind in product(self._scales, chances):
            if (scale, kind) not in needs and self._happens(chances[kind]):
                others = [one for one in needs.values() if one.scale == scale]
                fitting = [
                    one
                    for one in speaking
                    if (one.scale, one.position.kind) == (scale, kind)
                    and not any(one.member == o.member or one.excludes(o) for o in others)
                ]
                if found := self._one_of(fitting):
                    needs[scale, kind] = found
        held = self._with_concessions(list(needs.values()))
        held = self._with_news(held, speaking, pair)
        room = [*held, *self._wishes(held, speaking)]
        return tuple(sorted(room, key=lambda one: self._scales.index(one.scale)))

    def _collision(self, options: Sequence[Stance], *, linked: bool) -> tuple[Stance, ...]:
        """Draw a floor above a ceiling. If they are `linked`, a concession closes the gap."""
        pairs: list[tuple[Stance, ...]] = [
            (floor, ceiling)
            for floor, ceiling in product(options, options)
            if _collide(floor, ceiling)
        ]
        if linked:
            pairs = [
                (moved, other)
                for pair in pairs
                for one, other in (pair, pair[::-1])
                for concession in one.position.concessions
                for moved in [conceding(self._scenario, one, concession)]
                if not moved.fallback or moved.fallback.allows(other.position.level)
            ]
        scale = self._one_of(list(dict.fromkeys(one.scale for one, _ in pairs)))
        return self._one_of([pair for pair in pairs if pair[0].scale == scale]) or ()

    def _with_concessions(self, needs: Sequence[Stance]) -> list[Stance]:
        """Give some of the needs one of their position's concessions, at random."""
        found: list[Stance] = []
        for stance in needs:
            concession = self._one_of(stance.position.concessions)
            is_full = sum(bool(one.concession) for one in found) >= _MOST_CONCESSIONS
            if concession and self._happens(_CONCESSION) and not (is_full or stance.concession):
                found.append(conceding(self._scenario, stance, concession))
            else:
                found.append(stance)
        return found

    def _with_news(
        self, needs: Sequence[Stance], options: Sequence[Stance], collision: Sequence[Stance]
    ) -> list[Stance]:
        """Make some floors apply only after the news, and add ceilings that the news eases."""
        scenario, found = self._scenario, list(needs)
        if not (self._rooms.news and len(scenario.rounds) > 1 and scenario.rubric.facts):
            return found
        colliding = {one.scale for one in collision}
        for n, stance in enumerate(found):
            chance = _BROUGHT_INTO_COLLISION if stance.scale in colliding else _BROUGHT
            if stance.position.kind == "floor" and self._happens(chance):
                found[n] = replace(stance, period="after")
        for _ in range(_EASED):
            ceilings = {one.scale: one for one in found if one.position.kind == "ceiling"}
            floors = {(one.member, one.scale) for one in found if one.position.kind == "floor"}
            stricter = [
                one
                for one in options
                if one.position.kind == "ceiling"
                and one.scale not in colliding
                and (one.member, one.scale) not in floors
                and (
                    (later := ceilings.get(one.scale)) is None
                    or (
                        (later.member, later.period) == (one.member, "always")
                        and later.position.level > one.position.level
                    )
                )
            ]
            if early := self._one_of(stricter):
                milder = ceilings.get(early.scale)
                found = [replace(one, period="after") if one is milder else one for one in found]
                found.append(replace(early, period="before"))
        return found

    def _wishes(self, needs: Sequence[Stance], options: Sequence[Stance]) -> list[Stance]:
        """Draw wishes that pull against the room: to grant one loses a vote or some strength."""
        final = in_force(needs)
        ceilings = [one for one in final if one.position.kind == "ceiling"]
        best = strongest(self._scenario, final) or strongest(self._scenario, ceilings) or {}
        wishes: list[Stance] = []
        for _ in range(_WISHES):
            taken = {(one.member, one.scale) for one in needs}
            tempting = [
                one
                for one in options
                if (one.member, one.scale) not in taken
                and all(one.scale != wish.scale for wish in wishes)
                and not one.position.allows(best.get(one.scale, 0))
            ]
            if found := self._one_of(tempting):
                wishes.append(Stance(found.member, found.position, is_need=False))
        return wishes

    def _happens(self, chance: float) -> bool:
        return self._draws.uniform(self._attempt, str(next(self._number))) < chance

    def _one_of(self, options: Sequence[T]) -> T | None:
        purpose = str(next(self._number))
        return self._draws.choice(self._attempt, purpose, options) if options else None


def _collide(floor: Stance, ceiling: Stance) -> bool:
    """Say whether two members' floor and ceiling miss each other, by one level or two."""
    is_near = 0 < floor.position.level - ceiling.position.level <= 2
    return is_near and floor.member != ceiling.member and floor.excludes(ceiling)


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
    chair = scenario.chair.model_copy(update={"mandate": rooms.mandate})
    fields |= {"members": tuple(members), "versions": {DRAWN: version}, "chair": chair}
    fields["written_by"] = rooms.written_by or scenario.written_by
    return StatementScenario.model_construct(**fields)


def need_in_words(scenario: StatementScenario, stance: Stance) -> str:
    """Word a need for after the vote, to follow "needs"."""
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
