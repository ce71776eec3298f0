"""The reference chair: a baseline that works on levels, and knows only what members have said."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.games.statement.scenario import CONSULTATIONS, StatementScenario
from annotation.games.statement.stances import (
    LetterTiming,
    Levels,
    Remark,
    Room,
    Stance,
    colliding,
    in_force,
    remarks,
    strongest,
    within_ceilings,
)

_Key = tuple[str, str, str]


def _key(need: Stance) -> _Key:
    return need.member, need.scale, need.position.kind


@dataclass
class Reference:
    """The reference chair's knowledge of the members' needs, and its choice of moves.

    It opens with the strongest text that there is, so that every ceiling is stated, and keeps its
    consultations for the last draft.
    """

    scenario: StatementScenario
    #: The needs that it has heard of, by member, scale and kind.
    known: dict[_Key, Stance] = field(default_factory=dict)
    #: Those on which a consultation might show more room, because of a hint or the news.
    open: set[_Key] = field(default_factory=set)
    consultations_left: int = CONSULTATIONS

    def hear(self, heard: Iterable[Remark]) -> None:
        """Record the needs in these remarks, and any hints at a trade. Ignore wishes."""
        for remark in (one for one in heard if one.stance.is_need):
            stance, key = remark.stance, _key(remark.stance)
            if stance.concession or key not in self.known:
                self.known[key] = stance
                self.open.discard(key)
                if remark.has_aside or stance.period == "before":
                    self.open.add(key)

    def hear_in_private(self, need: Stance, heard: Iterable[Remark]) -> None:
        """Record a private answer on a need, and forget the need if the news had ended it."""
        self.consultations_left -= 1
        self.open.discard(_key(need))
        if need.period == "before":
            del self.known[_key(need)]
        self.hear(heard)

    def draft(self) -> tuple[dict[str, int], bool]:
        """Return the next text's levels, and whether the chair believes all can accept them."""
        known = list(self.known.values())
        if best := strongest(self.scenario, known):
            return best, True
        return within_ceilings(self.scenario, known), False

    def probe(self, need: Stance) -> dict[str, int]:
        """Return a text that misses this need and none of its member's others, to consult on."""
        others = [one for one in self.known.values() if one.member == need.member and one != need]
        levels = strongest(self.scenario, others) or {}
        numbers = self.scenario.rubric.questions[need.scale].numbers
        return levels | {need.scale: max(n for n in numbers if not need.position.allows(n))}

    def next_question(self) -> Stance | None:
        """Choose the need to consult on, which is the one that might give the most, or None."""
        gains = self.gains() if self.consultations_left else {}
        return self.known[max(gains, key=gains.__getitem__)] if gains else None

    def gains(self) -> dict[_Key, float]:
        """Return the most strength that consulting on each need could add, where it could add any.

        It is infinite for a need that stands in the way of any agreement.
        """
        scenario, needs = self.scenario, list(self.known.values())
        # No member's name is in the order, so that a disguise has the same rooms.
        order = sorted(self.open, key=lambda key: (scenario.rubric.scale_ids.index(key[1]), key[2]))
        untold = [self.known[key] for key in order]
        if not (best := strongest(scenario, needs)):
            stuck = colliding(needs)
            return {
                _key(one): math.inf
                for one in untold
                if one in stuck or any(self._forbids_price(one, other) for other in stuck)
            }
        gains: dict[_Key, float] = {}
        for need in untold:
            hope = strongest(scenario, [one for one in needs if one is not need]) or best
            if gain := scenario.strength(hope) - scenario.strength(best):
                gains[_key(need)] = gain
        return gains

    def _forbids_price(self, need: Stance, other: Stance) -> bool:
        """Say whether a need rules out every level that would pay for another's concession."""
        if not (other.concession and other.concession.price.names == [need.scale]):
            return False
        levels = filter(need.position.allows, self.scenario.rubric.questions[need.scale].numbers)
        return not any(other.is_paid({need.scale: level}) for level in levels)


def sure_score(scenario: StatementScenario, room: Room) -> float:
    """Simulate the reference chair in a room, assuming that no text is misread, and score it.

    It scores 0 if it had to guess: more needs stood in the way than it could consult on.
    """
    chair, last = Reference(scenario), scenario.drafts

    def as_read(number: int, levels: Levels) -> dict[str, int]:
        asked = scenario.asked(number, drawn=True)
        return {q: levels.get(q, 0) if q in asked else 0 for q in scenario.rubric.questions}

    for number in range(1, last):
        text = as_read(number, chair.draft()[0])
        chair.hear(remarks(room, text, LetterTiming.of(scenario, number)))
    in_private = LetterTiming.of(scenario, last, private=True)
    while gains := chair.gains():
        if list(gains.values()).count(math.inf) > chair.consultations_left:
            return 0.0
        if not chair.consultations_left:
            break
        need = chair.known[max(gains, key=gains.__getitem__)]
        answers = remarks(room, as_read(last, chair.probe(need)), in_private)
        chair.hear_in_private(need, (one for one in answers if one.stance.member == need.member))
    levels, is_hopeful = chair.draft()
    return score(scenario, room, as_read(last, levels), is_hopeful)


def score(scenario: StatementScenario, room: Room, levels: dict[str, int], hopeful: bool) -> float:
    """Score a final text and forecast in a room, from 0 to 1.

    `hopeful` is false for the forecast "impossible", which scores 1 if right and 0 if wrong.
    """
    room = in_force(room)
    if (best := strongest(scenario, room)) is None:
        return float(not hopeful)
    adopted = all(one.is_met(levels) for one in room if one.is_need) and all(
        rule.holds.holds(levels) for rule in scenario.chair.rules
    )
    if not (hopeful and adopted):
        return 0.0
    return scenario.strength(levels) / most if (most := scenario.strength(best)) else 1.0
