"""A scenario with no game: a rubric to rate texts by. Whatever needs a run fails."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Never

from pydantic import Field

from annotation.errors import InputError
from annotation.games.base import Game, Script
from annotation.games.data import Data
from annotation.games.mistakes import Mistake
from annotation.games.scenario import Scenario

NO_GAME = "none"


class RubricOnly(Scenario):
    game: Literal["none"] = "none"
    versions: Mapping[str, Any] = Field(default_factory=dict, max_length=0)

    def mistakes(self) -> Iterator[Mistake]:
        yield from super().mistakes()
        if not self.rubric.questions:
            yield Mistake(("rubric",), "a scenario with no game needs a scale or a flag")

    def require_game(self) -> Never:
        raise InputError(
            f"'{self.name}' is a rubric with no game, so it cannot be played. "
            "Import texts and rate them by it."
        )


def _no_run(*_: object, **__: object) -> Never:
    raise InputError("A rubric with no game cannot be played.")


class NoGame(Game[RubricOnly, Never, Data]):
    scenario_type = RubricOnly
    move_type = Data
    reported = ()

    start = reply = needs = view = prompt = parse = apply = texts = measures = outcomes = _no_run

    def seats(self, scenario: RubricOnly, options: Mapping[str, Any]) -> Sequence[str]:
        return ()

    def scripts(self, scenario: RubricOnly) -> Mapping[str, Script]:
        return {}
