"""What every scenario has, whatever its game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from annotation.errors import InputError
from annotation.games.data import Data, Prose
from annotation.games.mistakes import Mistake, MistakesError, failing, unknown
from annotation.games.published import Published
from annotation.games.rubric import Practice, Rubric


class Scenario(Data):
    """Each game adds its own keys."""

    format: Literal[1]
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*(~[0-9]+)*$")
    title: Prose
    game: str
    versions: Mapping[str, Any] = Field(min_length=1)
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
        if version not in self.versions:
            raise InputError(
                f"'{self.name}' has no version '{version}'. It has: {', '.join(self.versions)}."
            )
