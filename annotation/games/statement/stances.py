"""A room's instructions: what each member says of a text, and the strongest text that all allow."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from annotation.core.conditions import Condition
from annotation.games.statement.positions import Concession, Position
from annotation.games.statement.scenario import StatementScenario

Levels = Mapping[str, int]
#: By question, the levels that are still open.
_Allowed = dict[str, tuple[int, ...]]
#: One question, and the levels of it that some term allows.
_Limit = tuple[str, frozenset[int]]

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

    def is_conceded(self, levels: Levels) -> bool:
        """Say whether these levels satisfy the stance only through its concession."""
        return self.is_met(levels) and not self.position.allows(levels[self.scale])


Room = tuple[Stance, ...]


def in_force(room: Iterable[Stance], *, after_news: bool = True) -> Room:
    """Return the stances that hold before the news, or after it and so at the vote."""
    return tuple(one for one in room if one.period != ("before" if after_news else "after"))


def colliding(needs: Sequence[Stance]) -> list[Stance]:
    """List the needs whose position excludes another's, before any concession."""
    return [one for one in needs if any(map(one.excludes, needs))]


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

    #: A first letter makes one point. A private answer raises one objection, and no wish.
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
        _disclosed(stance, occasion, levels, hearing)
        for stance in now
        if (occasion := _occasion(room, stance, levels, hearing))
    ]
    found.sort(key=lambda one: (one.occasion != "unmet", not one.stance.is_need))
    if hearing.kind == "later":
        return found
    firsts = {one.stance.member: one for one in reversed(found)}
    if hearing.kind == "private":
        return [one for one in found if one.occasion != "unmet" or one is firsts[one.stance.member]]
    coming = (one for one in room if one.period == "after" and one.position.kind == "floor")
    return [
        *firsts.values(),
        *(_disclosed(one, "warning", levels, hearing) for one in coming),
    ]


def _occasion(room: Room, stance: Stance, levels: Levels, hearing: LetterTiming) -> Occasion | None:
    """Return why a member would mention a stance about this text, or None if it would not."""
    is_private = hearing.kind == "private"
    if not stance.is_met(levels):
        return "unmet" if stance.is_need or not is_private else None
    if stance.is_conceded(levels):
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


def _disclosed(stance: Stance, occasion: Occasion, levels: Levels, hearing: LetterTiming) -> Remark:
    """Build the remark on a stance. A letter withholds a trade whose price is not being paid."""
    is_used = stance.is_paid(levels) and not stance.position.allows(levels[stance.scale])
    if hearing.kind == "private" or not stance.is_trade or is_used:
        return Remark(stance, occasion)
    bare = replace(stance, concession=None, fallback=None, is_trade=False)
    return Remark(bare, occasion, has_aside=True)


def conceding(scenario: StatementScenario, stance: Stance, concession: Concession) -> Stance:
    """Return the same stance with one of its position's concessions attached."""
    fallback = scenario.library.members[stance.member].fallback(stance.position, concession)
    is_trade = concession.price.names[0] in scenario.rubric.scale_ids
    return replace(stance, concession=concession, fallback=fallback, is_trade=is_trade)


def strongest(scenario: StatementScenario, stances: Sequence[Stance]) -> dict[str, int] | None:
    """Find the strongest text that meets these needs and the chair's own, if any does.

    It takes up a concession only for a gain, and sets no flag that it can do without.
    """
    # For each need, the one or two ways of meeting it. Those with one come first.
    choices = [[[_limit(scenario, rule.holds)]] for rule in scenario.chair.rules]
    needs = (one for one in stances if one.is_need)
    for stance in sorted(needs, key=lambda one: bool(one.concession)):
        ways: list[list[Condition | Position | None]] = [[stance.position]]
        if stance.concession:
            ways.append([stance.concession.price, stance.fallback])
        choices.append([[_limit(scenario, term) for term in way if term] for way in ways])

    # Branch and bound. A question's levels stand strongest first, so the first ones give a bound.
    weights, best, most = scenario.weights, None, -math.inf
    whole = {
        name: tuple(sorted(one.numbers, reverse=weights.get(name, 0) > 0))
        for name, one in scenario.rubric.questions.items()
    }
    stack = [(0, whole)]
    while stack:
        met, allowed = stack.pop()
        bound = sum([weight * allowed[name][0] for name, weight in weights.items()])
        if bound <= most:
            continue
        if met == len(choices):
            best, most = {name: levels[0] for name, levels in allowed.items()}, bound
            continue
        for way in reversed(choices[met]):
            if narrower := _narrowed(allowed, way):
                stack.append((met + 1, narrower))
    return best


def within_ceilings(scenario: StatementScenario, needs: Sequence[Stance]) -> dict[str, int]:
    """Find the strongest text that these needs' ceilings allow, whatever their floors ask."""
    return strongest(scenario, [one for one in needs if one.position.kind == "ceiling"]) or {}


def _limit(scenario: StatementScenario, term: Condition | Position) -> _Limit:
    """Return the one question that a term is about, and the levels of it that meet the term."""
    source = term.holds if isinstance(term, Position) else term.source

    def work_out() -> _Limit:
        condition = Condition(source)
        [name] = condition.names
        levels = scenario.rubric.questions[name].numbers
        return name, frozenset(level for level in levels if condition.holds({name: level}))

    return scenario.remembered(("limit", source), work_out)


def _narrowed(allowed: _Allowed, limits: Iterable[_Limit]) -> _Allowed | None:
    """Return each question's allowed levels within these limits, or None if one has none left."""
    allowed = dict(allowed)
    for name, levels in limits:
        allowed[name] = tuple(filter(levels.__contains__, allowed[name]))
        if not allowed[name]:
            return None
    return allowed
