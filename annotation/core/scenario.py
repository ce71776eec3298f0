"""What every scenario has, whatever its game, with any published figures for it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from annotation.core.data import Data, Id, Language, Mistake, MistakesError, Prose, failing, unknown
from annotation.core.errors import InputError
from annotation.core.rubric import Practice, Rubric

#: The version in which a run's seed draws the other parties' hidden instructions: its room.
DRAWN = "drawn"
#: So many drawn rooms stand for them all, where no particular room is meant.
TYPICAL_ROOMS = 25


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
        """Require a figure for each column in every row, and no count above its total."""
        for player, counts in self.rows.items():
            if len(counts) != len(self.columns):
                raise ValueError(f"'{player}' needs a count for each of the columns")
            for found, column in zip(counts, self.columns, strict=True):
                if column.of and not (isinstance(found, int) and 0 <= found <= column.of):
                    raise ValueError(f"'{player}' cannot have {found} of {column.of}")
        return self

    def counts(self, column: Column) -> dict[str, int]:
        """Return each player's published count in a column that has `of`."""
        place = self.columns.index(column)
        return {player: int(row[place] or 0) for player, row in self.rows.items()}


class Scenario(Data):
    """The keys that every scenario has. Each game's subclass adds its own."""

    format: Literal[1]
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*(~[0-9]+)*$")
    title: Prose
    game: str
    #: The language of its texts and its rubric.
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
        """Raise all of the scenario's mistakes as one error."""
        if mistakes := list(self.mistakes()):
            raise MistakesError(mistakes)
        return self

    def mistakes(self) -> Iterator[Mistake]:
        """Yield the mistakes that keep the scenario from loading.

        Stored scenarios must go on loading, so add any new check to `Game.flaws`.
        """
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
        """Yield a mistake for a pass rule or a scale from 1, which no game's rubric may have."""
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
        """Say whether this is the version in which a run's seed draws the hidden rules."""
        return self.has_rooms and version == DRAWN

    @property
    def all_versions(self) -> list[str]:
        return list(dict.fromkeys([*self.versions, *([DRAWN] if self.has_rooms else [])]))

    @property
    def usual_versions(self) -> Sequence[str]:
        """The versions that a plan plays if it names none."""
        return list(self.versions)

    @property
    def peoples_versions(self) -> Sequence[str]:
        """The versions to which people are randomly assigned."""
        return self.usual_versions

    def require_game(self) -> None:
        """Raise InputError if the scenario is only a rubric, and so cannot be played."""

    def require_version(self, version: str) -> None:
        self.require_game()
        if version not in self.all_versions:
            known = ", ".join(self.all_versions)
            studio = "The studio can derive one for a crisis." if version == DRAWN else ""
            raise InputError(
                f"'{self.name}' has no version '{version}'. It has: {known}.", page=studio
            )
