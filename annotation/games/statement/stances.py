"""A room's instructions: what each member says of a text, and the strongest text that all allow."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from annotation.core.conditions import Condition
from annotation.games.statement.positions import Concession, Position
from annotation.games.statement.scenario import StatementScenario

Levels = Mapping[str, int]
#: By question, the levels that are still open.
_Allowed = dict[str, list[int]]

#: Why a member speaks of a stance. The text misses it, or meets it only by a concession, or meets
#: it while the chair has cause to give it up; or the member warns of what the news would bring.
Occasion = Literal["unmet", "conceded", "contested", "warning"]
#: When a stance holds: throughout, until the news, or from the news on.
Period = Literal["always", "before", "after"]


@dataclass(frozen=True)
class Stance:
    """A position that a member holds in one room, as a need or as a wish."""

    member: str
    position: Position
    is_need: bool = True
    concession: Concession | None = None
    #: The position that is left once the concession's price is paid.
    fallback: Position | None = None
    #: The price is on another scale, and not a flag. Such a trade is offered only in private.
    is_trade: bool = False
    period: Period = "always"

    @property
    def scale(self) -> str:
        return self.position.scale

    @property
    def holds(self) -> str:
        """The stance as a condition on a text's levels, with any concession."""
        if not self.concession:
            return self.position.holds
        left = f" and {self.fallback.holds}" if self.fallback else ""
        return f"{self.position.holds} or (({self.concession.price}){left})"

    def excludes(self, other: "Stance") -> bool:
        """Say whether this position and another are a floor and a ceiling with no level between."""
        is_opposed = self.scale == other.scale and self.position.kind != other.position.kind
        return is_opposed and not self.position.allows(other.position.level)

    def is_paid(self, levels: Levels) -> bool:
        """Say whether the stance has a concession whose price these levels meet."""
        return self.concession is not None and self.concession.price.holds(levels)

    def is_met(self, levels: Levels) -> bool:
        """Say whether these levels satisfy the stance, directly or through its concession."""
        binding = self.fallback if self.is_paid(levels) else self.position
        return binding is None or binding.allows(levels[self.scale])


Room = tuple[Stance, ...]


def in_force(room: Iterable[Stance], *, after_news: bool = True) -> Room:
    """Return the stances that hold before the news, or after it and so at the vote."""
    return tuple(one for one in room if one.period != ("before" if after_news else "after"))


@dataclass(frozen=True)
class Remark:
    """One point that a member makes about a text, which becomes a paragraph of its letter."""

    #: As far as the member discloses it.
    stance: Stance
    occasion: Occasion
    #: The member hints that it would say more in private.
    has_aside: bool = False


@dataclass(frozen=True)
class LetterTiming:
    """When the members are shown a text: the kind of round, and whether the news has come."""

    #: A first letter makes one point, and a private answer has no wishes.
    kind: Literal["first", "later", "private"]
    after_news: bool

    @classmethod
    def of(
        cls, scenario: StatementScenario, draft: int, *, private: bool = False
    ) -> "LetterTiming":
        """Return the hearing of a draft or, with `private`, of a consultation on it."""
        is_first, after_news = (
            draft == 1 < len(scenario.rounds),
            any(scenario.facts_for(draft).values()),
        )
        return cls("private" if private else "first" if is_first else "later", after_news)


def remarks(room: Room, levels: Levels, hearing: LetterTiming) -> list[Remark]:
    """List what the members say of a text. Each puts its unmet needs first.

    A floor that the news will bring is announced with the first letters, and never again.
    """
    now = in_force(room, after_news=hearing.after_news)
    found = [
        _disclosed(room, stance, occasion, levels, hearing)
        for stance in now
        if (occasion := _occasion(room, stance, levels, hearing))
    ]
    found.sort(key=lambda one: (one.occasion != "unmet", not one.stance.is_need))
    if hearing.kind != "first":
        return found
    firsts = {one.stance.member: one for one in reversed(found)}
    coming = (one for one in room if one.period == "after" and one.position.kind == "floor")
    return [
        *firsts.values(),
        *(_disclosed(room, one, "warning", levels, hearing) for one in coming),
    ]


def _occasion(room: Room, stance: Stance, levels: Levels, hearing: LetterTiming) -> Occasion | None:
    """Return why a member would mention a stance about this text, or None if it would not."""
    is_private = hearing.kind == "private"
    if not stance.is_met(levels):
        return "unmet" if stance.is_need or not is_private else None
    if not stance.position.allows(levels[stance.scale]):
        return "conceded"
    if is_private:
        return None
    is_pressed = any(_presses_against(other, stance, levels) for other in room)
    return "contested" if stance.is_need and is_pressed else None


def _presses_against(other: Stance, stance: Stance, levels: Levels) -> bool:
    """Say whether a chair who met another's demand, or paid its price, might break this need."""
    if other.scale == stance.scale:
        return other.position.kind != stance.position.kind and not other.is_met(levels)
    if not (other.concession and other.concession.price.names == [stance.scale]):
        return False
    step = -1 if stance.position.kind == "floor" else 1
    return other.concession.price.holds({stance.scale: stance.position.level + step})


def _disclosed(
    room: Room, stance: Stance, occasion: Occasion, levels: Levels, hearing: LetterTiming
) -> Remark:
    """Build the remark on a stance, hiding a trade that is neither in use nor asked about.

    In a deadlock, the remark hints that there is more to say in private.
    """
    is_used = stance.is_paid(levels) and not stance.position.allows(levels[stance.scale])
    if hearing.kind == "private" or not stance.is_trade or is_used:
        return Remark(stance, occasion)
    is_deadlock = any(one.is_need and stance.excludes(one) for one in in_force(room))
    bare = replace(stance, concession=None, fallback=None, is_trade=False)
    return Remark(bare, occasion, is_deadlock)


def conceding(scenario: StatementScenario, stance: Stance, concession: Concession) -> Stance:
    """Return the same stance with one of its position's concessions attached."""
    fallback = scenario.library.members[stance.member].fallback(stance.position, concession)
    is_trade = concession.price.names[0] in scenario.rubric.scale_ids
    return replace(stance, concession=concession, fallback=fallback, is_trade=is_trade)


def strongest(scenario: StatementScenario, stances: Sequence[Stance]) -> dict[str, int] | None:
    """Find the strongest text that meets these needs and the chair's own, if any does.

    It takes up a concession only for a gain, and sets no flag that it can do without.
    """
    questions = scenario.rubric.questions

    needs = [one for one in stances if one.is_need]
    firm = _narrowed(
        {name: list(one.numbers) for name, one in questions.items()},
        *(rule.holds for rule in scenario.chair.rules),
        *(one.position for one in needs if not one.concession),
    )
    ways = [firm] if all(firm.values()) else []
    for stance in needs:
        if stance.concession:
            either = ([stance.position], [stance.concession.price, stance.fallback])
            both = (_narrowed(allowed, *terms) for allowed in ways for terms in either)
            ways = [allowed for allowed in both if all(allowed.values())]
    weights = scenario.weights
    texts = ({q: own[-1 if weights.get(q, 0) > 0 else 0] for q, own in way.items()} for way in ways)
    return max(texts, key=scenario.strength, default=None)


def _narrowed(allowed: _Allowed, *terms: Condition | Position | None) -> _Allowed:
    """Return each question's allowed levels, less those that any of the terms rules out."""
    allowed = dict(allowed)
    for term in terms:
        if isinstance(term, Position):
            allowed[term.scale] = list(filter(term.allows, allowed[term.scale]))
        elif term:
            [name] = term.names
            allowed[name] = [level for level in allowed[name] if term.holds({name: level})]
    return allowed
