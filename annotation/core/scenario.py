"""What every scenario has, whatever its game, with any published figures for it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from annotation.core.data import Data, Id, Language, Mistake, MistakesError, Prose, failing, unknown
from annotation.core.errors import InputError
from annotation.core.rubric import Practice, Rubric

#: The version in which a run's seed draws the other parties' hidden instructions: its room.
DRAWN = "drawn"


class Column(Data):
    label: Prose
    #: Our measure that it corresponds to, in one version or (with none) over them all.
    measure: Id
    version: str | None = None
    #: The runs that each count is out of. Without it, the figures are shown as they are.
    of: PositiveInt | None = None


class Published(Data):
    source: Prose
    #: Why these figures cannot be compared with ours.
    caution: Prose
    columns: tuple[Column, ...] = Field(min_length=1)
    #: By player, a figure for each column, or null where none was published.
    rows: Mapping[str, tuple[int | float | None, ...]] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        for player, counts in self.rows.items():
            if len(counts) != len(self.columns):
                raise ValueError(f"'{player}' needs a count for each of the columns")
            for found, column in zip(counts, self.columns, strict=True):
                if column.of and not (isinstance(found, int) and 0 <= found <= column.of):
                    raise ValueError(f"'{player}' cannot have {found} of {column.of}")
        return self

    def counts(self, column: Column) -> dict[str, int]:
        """By player, of a column that has `of`."""
        place = self.columns.index(column)
        return {player: int(row[place] or 0) for player, row in self.rows.items()}


class Scenario(Data):
    """Each game adds its own keys."""

    format: Literal[1]
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*(~[0-9]+)*$")
    title: Prose
    game: str
    #: Of its texts and its rubric.
    language: Language = "en"
    versions: Mapping[str, Any] = Field(min_length=1)
    #: The model that wrote its prose, or some of it.
    written_by: Prose | None = None
    #: The shipped scenario on which a person tries the seat first.
    warm_up: str | None = None
    #: The scenario that this one disguises. To know either is to know both.
    family: str | None = None
    #: Proper names that a disguise changes, besides those of the members.
    names: tuple[Prose, ...] = ()
    rubric: Rubric = Rubric()
    practice: tuple[Practice, ...] = ()
    #: The phrase judge's patterns, which are no concern of a game.
    phrases: Mapping[str, Any] | None = None
    published: Published | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if mistakes := list(self.mistakes()):
            raise MistakesError(mistakes)
        return self

    def mistakes(self) -> Iterator[Mistake]:
        """What keeps it from loading. Stored scenarios must pass, so add to `Game.flaws`."""
        yield from self.rubric_mistakes()
        questions = self.rubric.questions
        for n, example in enumerate(self.practice):
            key = ("practice", n)
            yield from unknown(key, [example.question], questions, "question")
            yield from unknown(key, example.facts, self.rubric.facts, "fact")
            if question := questions.get(example.question):
                yield from failing((*key, "answer"), question.require_level, example.answer)
            if example.passage and example.passage not in example.text:
                message = f"the practice passage '{example.passage}' is not in its text"
                yield Mistake((*key, "passage"), message)

    def rubric_mistakes(self) -> Iterator[Mistake]:
        """Find what only a rubric with no game may have. A game's rules count levels from 0."""
        if self.rubric.passes:
            yield Mistake(("rubric", "passes"), "a game's own rules say whether a run passes")
        for n, scale in enumerate(self.rubric.scales):
            if scale.first:
                yield Mistake(("rubric", "scales", n, "from"), "a game's scales begin at 0")

    @property
    def has_rooms(self) -> bool:
        """Whether it has the drawn version, besides its fixed `versions`."""
        return False

    def is_drawn(self, version: str | None) -> bool:
        return self.has_rooms and version == DRAWN

    @property
    def all_versions(self) -> list[str]:
        return list(dict.fromkeys([*self.versions, *([DRAWN] if self.has_rooms else [])]))

    @property
    def usual_versions(self) -> Sequence[str]:
        """Those that a plan plays if it names none."""
        return list(self.versions)

    @property
    def peoples_versions(self) -> Sequence[str]:
        """Those that a person is dealt one of."""
        return self.usual_versions

    def require_game(self) -> None:
        """Raises InputError if there is only a rubric."""

    def require_version(self, version: str) -> None:
        self.require_game()
        if version not in self.all_versions:
            known = ", ".join(self.all_versions)
            studio = "The studio can derive one for a crisis." if version == DRAWN else ""
            raise InputError(
                f"'{self.name}' has no version '{version}'. It has: {known}.", page=studio
            )
