"""A checked scenario with its game, or with none if it is only a rubric."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from annotation.core.base import AnyGame, Measure, Settles
from annotation.core.data import Mistake, content_hash
from annotation.core.options import OTHERS
from annotation.core.scenario import Scenario
from annotation.games.registry import GAMES
from annotation.scenarios.document import Document, UnsoundError, mistakes_in
from annotation.scenarios.outputs import NO_GAME, Outputs, RubricOnly

FORMAT = 1


@dataclass(frozen=True)
class Loaded:
    """A checked scenario with its game, and the exact content that a study keeps of it."""

    scenario: Scenario
    game: AnyGame
    content: str
    hash: str

    def resolve_options(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """Check a run's options by the game, and return them in their stored form."""
        self.scenario.require_game()
        return self.game.resolve_options(self.scenario, options or {})

    def as_met(self, version: str, seed: int) -> Scenario:
        """Give the scenario as one run meets it: in the drawn version, with its room's rules."""
        if not self.scenario.is_drawn(version):
            return self.scenario
        room: Scenario = self.game.room(self.scenario, seed)
        return room

    def settles(self, version: str, seed: int) -> Settles | None:
        """Give the rule by which a run's last text passes, unless no score can change that."""
        return self.game.settles(self.as_met(version, seed), version)

    def rests_on_scores(self, version: str) -> bool:
        """Say whether a judge's scores can change the result of any run of a version."""
        return self.scenario.is_drawn(version) or self.settles(version, 0) is not None

    def deciding(self, versions: Iterable[str] = ()) -> list[str]:
        """List the questions that can change a result in these versions, or in the fixed ones."""
        met = [self.as_met(version, 0) for version in versions] or [self.scenario]
        return list(dict.fromkeys(name for one in met for name in self.game.deciding(one)))

    def reported(self, version: str | None) -> list[Measure]:
        """List the measures that apply to a version. The first is its headline."""
        if self.scenario.is_drawn(version):
            first = next(one for one in self.game.reported if one.drawn)
            return [first, *(one for one in self.game.reported if one is not first)]
        return [one for one in self.game.reported if not one.drawn]

    def require_playable(self, version: str, options: Mapping[str, Any] | None) -> None:
        """Raise InputError for an unknown version, or for options that do not go with it."""
        self.scenario.require_version(version)
        self.game.start(self.scenario, version, 0, self.resolve_options(options))

    def seating(self, player: str, options: Mapping[str, Any]) -> dict[str, str]:
        """Return who takes each seat: this player, unless the options give it to another."""
        others = options.get(OTHERS, {})
        return {seat: others.get(seat, player) for seat in self.game.seats(self.scenario, options)}


def load_document(document: Document) -> Loaded:
    """Validate a document as a scenario, or raise UnsoundError with files and lines."""
    # Sorted, so that how the keys are spread over files does not change the hash.
    content = json.dumps(dict(sorted(document.data.items())))
    try:
        return restore(content)
    except UnsoundError:
        raise UnsoundError(map(document.finding, _mistakes(document.data))) from None


def from_data(data: Mapping[str, Any]) -> Loaded:
    """Load a scenario that a program has built or changed, with its top keys sorted."""
    return restore(json.dumps(dict(sorted(data.items()))))


@lru_cache(maxsize=32)
def restore(content: str) -> Loaded:
    """Load a scenario from the JSON that a study keeps."""
    data = json.loads(content)
    if kind := _scenario_type(data):
        try:
            scenario = kind.model_validate(data)
            game = Outputs(scenario) if isinstance(scenario, RubricOnly) else GAMES[scenario.game]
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


def _scenario_type(data: Mapping[str, Any]) -> type[Scenario] | None:
    """Return the scenario class for the game that the data names, or None if it is unknown."""
    name = str(data.get("game", None if "versions" in data or "members" in data else NO_GAME))
    if name == NO_GAME:
        return RubricOnly
    return GAMES[name].scenario_type if name in GAMES else None


def _mistakes(data: Mapping[str, Any]) -> list[Mistake]:
    """List why some data does not load as a scenario."""
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        return [Mistake(("format",), f"format {data['format']} needs a newer Penholder")]
    if kind := _scenario_type(data):
        return mistakes_in(data, kind)
    return [Mistake(("game",), f"'game' must be one of: {', '.join([*GAMES, NO_GAME])}")]
