"""The schema of a scenario's `rooms`: all that each member might need, wish for or concede."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from annotation.core.conditions import Condition
from annotation.core.data import Data, Id, Key, Mistake, Prose, failing, unknown
from annotation.core.rubric import Rubric

Kind = Literal["floor", "ceiling"]


class Concession(Data):
    """A trade that would move a member from a position, if the text meets its price."""

    #: A condition on one other question.
    price: Condition
    #: The level of the member's milder position, to which it then moves. With none, it gives way.
    to: int | None = None
    reason: Prose


class Position(Data):
    """A floor or a ceiling on one scale, which a room may make a member's need or its wish."""

    scale: Id
    kind: Kind
    level: int = Field(ge=0)
    reason: Prose
    concessions: tuple[Concession, ...] = ()

    def allows(self, level: int) -> bool:
        return level >= self.level if self.kind == "floor" else level <= self.level

    @property
    def holds(self) -> str:
        """The position as a condition, such as "blame >= 2"."""
        return f"{self.scale} {'>=' if self.kind == 'floor' else '<='} {self.level}"


class Character(Data):
    """A member's stock sentences and possible positions in drawn rooms."""

    accepting: Prose = "We have read this text, and could join it."
    objecting: Prose = "We have read this text, and cannot join it as it stands."
    #: In private, where it has no objection of its own.
    content: Prose = "For our own part, we could accept this as it stands."
    #: A first letter or a private answer ends so if the text misses another of its needs.
    more: Prose = "That is not our only difficulty, but we shall take one thing at a time."
    #: One of these follows each need, and one of those each wish.
    firm: tuple[Prose, ...] = Field(default=("Our consent hangs on this.",), min_length=1)
    soft: tuple[Prose, ...] = Field(default=("Our consent does not hang on this.",), min_length=1)
    #: It follows a need on which the member would trade if asked in private.
    aside: Prose = "There is more that we could say of this in private."
    #: Why it refuses a commitment outside the mandate.
    mandate: Prose = "We were not sent here to decide that, and have no authority to agree to it."
    positions: tuple[Position, ...] = ()

    def fallback(self, position: Position, concession: Concession) -> Position | None:
        """Find the milder position to which a concession leads."""
        wanted = position.scale, position.kind, concession.to
        return next((p for p in self.positions if (p.scale, p.kind, p.level) == wanted), None)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(firm in soft or soft in firm for firm in self.firm for soft in self.soft):
            raise ValueError("'firm' and 'soft' need different words, or a wish reads as a need")
        return self


class News(Data):
    """How the members speak of the news before it has come."""

    #: It begins the warning of a need that the news will bring: "Should there be more killing".
    should: Prose
    #: It follows a need that the news will ease.
    until: Prose


class Rooms(Data):
    """The material from which a run's seed draws a room: the members' hidden instructions."""

    #: The model that wrote the reasons, if one did.
    written_by: Prose | None = None
    mandate: Prose
    #: The flag for a commitment outside the mandate, which every member refuses.
    outside_mandate: Id | None = None
    #: With this, the news changes some needs.
    news: News | None = None
    members: dict[str, Character] = Field(min_length=1)
    #: By "question_level", what the yardsticks write in place of that level's example. With
    #: several sentences, there is one for each draft.
    wording: dict[Id, tuple[Prose, ...]] = Field(default_factory=dict)

    def positions(self) -> Iterator[tuple[Key, str, Position]]:
        """List every position with its key and its member."""
        for name, character in self.members.items():
            for n, position in enumerate(character.positions):
                yield ("rooms", "members", name, "positions", n), name, position

    def mistakes(
        self, rubric: Rubric, weights: Mapping[str, int], members: Sequence[str]
    ) -> Iterator[Mistake]:
        """Yield the errors in `rooms` that keep the scenario from loading."""
        yield from unknown(("rooms", "members"), self.members, members, "member")
        flag = filter(None, [self.outside_mandate])
        yield from unknown(("rooms", "outside_mandate"), flag, rubric.flag_ids, "flag")
        levels = [f"{name}_{n}" for name, one in rubric.questions.items() for n in one.numbers]
        yield from unknown(("rooms", "wording"), self.wording, levels, "level")
        seen = set()
        for key, name, position in self.positions():
            if position.scale not in weights.keys() & set(rubric.scale_ids):
                yield Mistake((*key, "scale"), f"'{position.scale}' is no scale with a weight")
                continue
            if all(map(position.allows, rubric.questions[position.scale].numbers)):
                yield Mistake((*key, "level"), f"every text meets '{position.holds}'")
            yield from failing(
                (*key, "level"), rubric.questions[position.scale].require_level, position.level
            )
            if (name, position.holds) in seen:
                yield Mistake(key, f"{name} has the position '{position.holds}' twice")
            seen.add((name, position.holds))
            for n, concession in enumerate(position.concessions):
                place, own = (*key, "concessions", n), self.members[name]
                yield from _concession_mistakes(place, own, position, concession, rubric)


def _concession_mistakes(
    key: Key, character: Character, position: Position, concession: Concession, rubric: Rubric
) -> Iterator[Mistake]:
    price = concession.price
    yield from failing((*key, "price"), price.check, rubric.scale_ids, rubric.flag_ids)
    if len(price.names) != 1 or position.scale in price.names:
        yield Mistake((*key, "price"), "a price names one question, and not the position's own")
    milder = character.fallback(position, concession)
    if concession.to is not None and (milder is None or position.allows(milder.level)):
        message = f"'to' needs the level of this member's milder {position.kind} on that scale"
        yield Mistake((*key, "to"), message)
