"""A checked scenario with its game, or with none if it is only a rubric."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, Never

from pydantic import Field, ValidationError

from annotation.core.base import AnyGame, Game, Script
from annotation.core.data import Data, Mistake, content_hash
from annotation.core.errors import InputError
from annotation.core.options import OTHERS
from annotation.core.scenario import Scenario
from annotation.games.registry import GAMES
from annotation.scenarios.document import Document, UnsoundError, mistakes_in

NO_GAME = "none"

FORMAT = 1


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


@dataclass(frozen=True)
class Loaded:
    """A checked scenario with its game, and the exact content that a study keeps of it."""

    scenario: Scenario
    game: AnyGame
    content: str
    hash: str

    def settle(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        self.scenario.require_game()
        return self.game.settle(self.scenario, options or {})

    def seating(self, player: str, options: Mapping[str, Any]) -> dict[str, str]:
        """Who takes each seat: this player, unless the options give it to another."""
        others = options.get(OTHERS, {})
        return {seat: others.get(seat, player) for seat in self.game.seats(self.scenario, options)}


def load_document(document: Document) -> Loaded:
    # Sorted, so that how the keys are spread over files does not change the hash.
    content = json.dumps(dict(sorted(document.data.items())))
    try:
        return restore(content)
    except UnsoundError:
        raise UnsoundError(map(document.finding, _mistakes(document.data))) from None


@lru_cache(maxsize=32)
def restore(content: str) -> Loaded:
    """A scenario from the JSON that a study keeps."""
    data = json.loads(content)
    if game := _game(data):
        try:
            scenario = game.scenario_type.model_validate(data)
            return Loaded(scenario, game, content, content_hash(untranslated(data)))
        except ValidationError:
            pass
    raise UnsoundError(map(Document(data).finding, _mistakes(data)))


def untranslated(data: Mapping[str, Any]) -> dict[str, Any]:
    """Give a scenario without its translations, which change nothing that is played or asked."""
    if "translations" not in data.get("rubric", {}):
        return dict(data)
    rubric = {key: value for key, value in data["rubric"].items() if key != "translations"}
    return {**data, "rubric": rubric}


def _game(data: Mapping[str, Any]) -> AnyGame | None:
    name = data.get("game", None if "versions" in data or "members" in data else NO_GAME)
    return NoGame() if name == NO_GAME else GAMES.get(str(name))


def _mistakes(data: Mapping[str, Any]) -> list[Mistake]:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        return [Mistake(("format",), f"format {data['format']} needs a newer Penholder")]
    if game := _game(data):
        return mistakes_in(data, game.scenario_type)
    return [Mistake(("game",), f"'game' must be one of: {', '.join([*GAMES, NO_GAME])}")]
