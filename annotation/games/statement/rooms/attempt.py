"""Choose the members' needs, concessions and wishes for a room, from a scenario's positions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from annotation.core.draws import Draws
from annotation.games.statement.positions import Kind
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.stances import (
    Room,
    Stance,
    colliding,
    conceding,
    strongest,
    within_ceilings,
)

T = TypeVar("T")

#: The chance that a member who follows has a stake.
_STAKE = 0.35
#: The chances that a scale has a ceiling, that it has a floor, and that a need has a concession.
_CEILING, _FLOOR, _CONCESSION = 0.9, 0.75, 0.9
#: The chance that the news brings a floor, and one in a collision; and how many ceilings it eases.
_BROUGHT, _BROUGHT_INTO_COLLISION, _EASED = 0.7, 0.8, 4
_WISHES = 5
#: Of so many sets of ceilings, a room takes the one in which trades are worth most.
_CANDIDATES = 3


class Attempt:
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
        self._spoken = [one for one in self._options if one.member not in self._silent]
        self._by_kind: dict[tuple[str, Kind], list[Stance]] = defaultdict(list)
        for one in self._spoken:
            self._by_kind[one.scale, one.position.kind].append(one)

    def room(self, deadlocks: int, *, impossible: bool) -> Room:
        """Draw a room's needs, concessions and wishes. It may fall short of what is asked."""
        stake = self._one_of([one for one in self._options if one.member in self._silent])
        needs = [stake] if stake and self._happens(_STAKE) else []
        candidates = (self._with_ceilings(needs) for _ in range(_CANDIDATES))
        needs = self._with_floors(max(candidates, key=self._worth_of_trades), deadlocks)
        if impossible:
            needs = self._with_collision(needs)
        room = self._with_news([*needs, *self._wishes(needs)])
        # A member speaks first of the weightiest matter.
        weights = self._scenario.weights
        return tuple(sorted(room, key=lambda s: (-weights[s.scale], self._scales.index(s.scale))))

    def _with_ceilings(self, needs: Sequence[Stance]) -> list[Stance]:
        """Add a ceiling to most scales, and a concession to most ceilings."""
        found = list(needs)
        for scale in self._scales:
            options = self._open_to(needs, scale, "ceiling")
            ceiling = self._one_of([one for one in options if not any(map(one.excludes, needs))])
            if ceiling and self._happens(_CEILING):
                found.append(self._with_concession(ceiling))
        return found

    def _with_floors(self, needs: Sequence[Stance], deadlocks: int) -> list[Stance]:
        """Add the highest floors that the best text meets, so that no timid text is safe.

        Up to `deadlocks` of them lie above a ceiling, and only a concession meets both.
        """
        found, best = list(needs), self._best(needs)
        for scale in self._shuffled(self._scales):
            floors = map(self._with_concession, self._open_to(needs, scale, "floor"))
            met = self._shuffled([one for one in floors if one.is_met(best)])
            above = [one for one in met if any(map(one.excludes, needs))]
            below = [one for one in met if one not in above]
            if above and deadlocks:
                found.append(above[0])
                deadlocks -= 1
            elif below and self._happens(_FLOOR):
                found.append(max(below, key=lambda one: one.position.level))
        return found

    def _with_collision(self, needs: Sequence[Stance]) -> list[Stance]:
        """Raise the floor of one scale, at random, just so far that no text is left."""
        for scale in self._shuffled(self._scales):
            others = [one for one in needs if (one.scale, one.position.kind) != (scale, "floor")]
            for floor in map(self._with_concession, self._open_to(others, scale, "floor")):
                raised = [*others, floor]
                if any(map(floor.excludes, others)) and not strongest(self._scenario, raised):
                    return raised
        return list(needs)

    def _open_to(self, needs: Sequence[Stance], scale: str, kind: Kind) -> list[Stance]:
        """List the positions of a kind that a scale can still take, lowest first.

        A scale has at most one floor and one ceiling, and no member holds both.
        """
        held = [one for one in needs if one.scale == scale]
        if any(one.position.kind == kind for one in held):
            return []
        holders = {one.member for one in held}
        return [one for one in self._by_kind[scale, kind] if one.member not in holders]

    def _with_concession(self, need: Stance) -> Stance:
        concession = self._one_of(need.position.concessions)
        if concession and self._happens(_CONCESSION):
            return conceding(self._scenario, need, concession)
        return need

    def _best(self, needs: Sequence[Stance]) -> dict[str, int]:
        """Return the strongest text that meets these needs, or failing that their ceilings."""
        return strongest(self._scenario, needs) or within_ceilings(self._scenario, needs)

    def _worth_of_trades(self, needs: Sequence[Stance]) -> float:
        """Return the share of the best text's strength that a chair who never trades would lose."""
        scenario = self._scenario
        public = [Stance(one.member, one.position) if one.is_trade else one for one in needs]
        most = scenario.strength(self._best(needs))
        return 1 - scenario.strength(self._best(public)) / most if most else 0

    def _with_news(self, room: Sequence[Stance]) -> list[Stance]:
        """Make some floors apply only after the news, and add ceilings that the news eases."""
        scenario, found = self._scenario, list(room)
        if not (self._rooms.news and len(scenario.rounds) > 1 and scenario.rubric.facts):
            return found
        needs = [one for one in room if one.is_need]
        deadlocked = {one.scale for one in colliding(needs)}
        for n, stance in enumerate(found):
            chance = _BROUGHT_INTO_COLLISION if stance.scale in deadlocked else _BROUGHT
            if stance.position.kind == "floor" and self._happens(chance):
                found[n] = replace(stance, period="after")
        for _ in range(_EASED):
            ceilings = {s.scale: s for s in found if s.is_need and s.position.kind == "ceiling"}
            taken = {(s.member, s.scale) for s in found if s is not ceilings.get(s.scale)}
            stricter = [
                one
                for one in self._spoken
                if one.position.kind == "ceiling"
                # A room with a deadlock has no consultation to spare for a seeming one.
                and not (deadlocked and any(map(one.excludes, needs)))
                and (one.member, one.scale) not in taken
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

    def _wishes(self, needs: Sequence[Stance]) -> list[Stance]:
        """Draw wishes that pull against the room: to grant one loses a vote or some strength."""
        best, taken = self._best(needs), {(one.member, one.scale) for one in needs}
        tempting = [
            replace(one, is_need=False)
            for one in self._spoken
            if (one.member, one.scale) not in taken
            and not one.position.allows(best.get(one.scale, 0))
        ]
        by_scale = {one.scale: one for one in self._shuffled(tempting)}
        return list(by_scale.values())[:_WISHES]

    def _happens(self, chance: float) -> bool:
        return self._uniform() < chance

    def _one_of(self, options: Sequence[T]) -> T | None:
        return self._draws.choice(self._attempt, self._purpose(), options) if options else None

    def _shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._uniform())

    def _uniform(self) -> float:
        return self._draws.uniform(self._attempt, self._purpose())

    def _purpose(self) -> str:
        return str(next(self._number))
