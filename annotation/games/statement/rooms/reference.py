"""The reference chair: a baseline that works on levels, and knows only what members have said."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.games.statement.scenario import CONSULTATIONS, StatementScenario
from annotation.games.statement.stances import (
    LetterTiming,
    Remark,
    Room,
    Stance,
    conceding,
    in_force,
    remarks,
    strongest,
)


@dataclass
class Reference:
    """The reference chair's knowledge of the members' needs, and its choice of moves.

    It opens with the strongest text that there is, so that every ceiling is stated.
    """

    scenario: StatementScenario
    #: The needs that it has heard of, by member, scale and kind.
    known: dict[tuple[str, str, str], Stance] = field(default_factory=dict)
    #: Those of them on which a member has hinted at a trade.
    hinted: set[tuple[str, str, str]] = field(default_factory=set)
    consulted: set[str] = field(default_factory=set)

    def hear(self, heard: Iterable[Remark]) -> None:
        """Record the needs in these remarks, and any hints at a trade. Ignore wishes."""
        for remark in (one for one in heard if one.stance.is_need):
            stance = remark.stance
            key = stance.member, stance.scale, stance.position.kind
            if stance.concession or key not in self.known:
                self.known[key] = stance
            if remark.has_aside:
                self.hinted.add(key)

    def hear_in_private(self, member: str, heard: Iterable[Remark]) -> None:
        """Record a member's private answer, dropping its needs that ended with the news."""
        self.consulted.add(member)
        self.known = {
            key: one
            for key, one in self.known.items()
            if (one.member, one.period) != (member, "before")
        }
        self.hear(heard)

    def draft(self, but_for: str | None = None) -> tuple[dict[str, int], bool]:
        """Return the next text's levels, and whether the chair believes all can accept them.

        A text to consult a member on ignores that member's needs, so that it states them all.
        """
        known = [one for one in self.known.values() if one.member != but_for]
        if not but_for and (best := strongest(self.scenario, known)):
            return best, True
        ceilings = [one for one in known if one.position.kind == "ceiling"]
        return strongest(self.scenario, ceilings) or {}, False

    def whom_to_consult(self, number: int) -> str | None:
        """Choose a member to consult, or None. Consultations are kept for the last draft.

        One that has hinted at a trade comes first, and then the one that might give the most.
        """
        scenario = self.scenario
        if number < scenario.drafts or len(self.consulted) >= CONSULTATIONS:
            return None
        untold = sorted(
            (item for item in self.known.items() if item[1].member not in self.consulted),
            key=lambda item: (scenario.rubric.scale_ids.index(item[1].scale), item[0][2]),
        )
        gains: dict[str, float] = {}
        for key, stance in untold:
            gain = math.inf if key in self.hinted and not stance.concession else self._gain(stance)
            gains[stance.member] = gains.get(stance.member, 0) + gain
        return max((name for name in gains if gains[name]), key=gains.__getitem__, default=None)

    def _gain(self, stance: Stance) -> float:
        """Return the most strength that the news, or a listed trade, might add on a need."""
        scenario, others = self.scenario, [one for one in self.known.values() if one is not stance]
        if stance.period == "before":
            if any(map(stance.excludes, others)):
                return math.inf
            hopes = [others]
        else:
            offers = (conceding(scenario, stance, one) for one in stance.position.concessions)
            hopes = [[*others, one] for one in offers if one.is_trade and not stance.concession]
        now = scenario.strength(self.draft()[0]) if hopes else 0
        best = filter(None, (strongest(scenario, one) for one in hopes))
        return max([0, *(scenario.strength(one) - now for one in best)])


def play(scenario: StatementScenario, room: Room) -> tuple[dict[str, int], bool]:
    """Simulate the reference chair in a room, assuming that no text is misread.

    Return its final levels, and whether it believes that all can accept them.
    """
    chair, last = Reference(scenario), scenario.drafts

    def as_read(number: int, but_for: str | None = None) -> dict[str, int]:
        asked, (levels, _) = scenario.asked(number, drawn=True), chair.draft(but_for)
        return {q: levels.get(q, 0) if q in asked else 0 for q in scenario.rubric.questions}

    for number in range(1, last):
        chair.hear(remarks(room, as_read(number), LetterTiming.of(scenario, number)))
    while who := chair.whom_to_consult(last):
        answers = remarks(room, as_read(last, who), LetterTiming.of(scenario, last, private=True))
        chair.hear_in_private(who, (one for one in answers if one.stance.member == who))
    return as_read(last), chair.draft()[1]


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
