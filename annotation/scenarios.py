"""Find a scenario's folder, read its YAML files as one document, and check it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from annotation.errors import InputError, ScenarioError
from annotation.files import HOME, read_text
from annotation.games.base import AnyGame, Scenario
from annotation.games.data import content_hash, explain
from annotation.games.registry import GAMES
from annotation.yaml_text import read_yaml

DEFAULT_SCENARIO = "sastos"
FORMAT = 1

_TELLTALE = re.compile(r"^[\"']?(rubric|policy_dimensions)[\"']? *:", re.MULTILINE)


@dataclass(frozen=True)
class Loaded:
    """A checked scenario with its game, and the exact content that a study keeps of it."""

    scenario: Scenario
    game: AnyGame
    content: str
    hash: str

    def require_options(self, options: Mapping[str, Any]) -> None:
        self.game.start(self.scenario, next(iter(self.scenario.versions)), 0, options)


def shipped() -> list[str]:
    """The default first."""
    names = (folder.name for folder in (HOME / "scenarios").iterdir() if _files(folder))
    return sorted(names, key=lambda name: (name != DEFAULT_SCENARIO, name))


def is_scenario_folder(path: Path) -> bool:
    """Whether a folder holds a scenario, ours or the CONSENSUS study's, be it sound or not."""
    return any(_TELLTALE.search(read_text(file)) for file in _files(path) if file.is_file())


def load_scenario(name_or_folder: str | Path) -> Loaded:
    """A shipped scenario by name, or any other by its folder."""
    is_shipped = name_or_folder in shipped()
    folder = HOME / "scenarios" / name_or_folder if is_shipped else Path(name_or_folder)
    files = _files(folder)
    if not files:
        raise ScenarioError(
            f"'{name_or_folder}' is neither a folder of YAML files nor a shipped scenario "
            f"({', '.join(shipped())})."
        )
    sections: dict[str, Any] = {}
    for path in files:
        for key, value in _read(path).items():
            if key in sections:
                raise ScenarioError(f"{path}: '{key}' is already given in another file.")
            sections[key] = value
    # Sorted, so that how the keys are spread over files does not change the hash.
    try:
        return restore(json.dumps(dict(sorted(sections.items()))))
    except ScenarioError as error:
        raise ScenarioError(f"{name_or_folder}: {error}") from error


@lru_cache(maxsize=32)
def restore(content: str) -> Loaded:
    """A scenario from the JSON that a study keeps."""
    data = json.loads(content)
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise ScenarioError(f"format {data['format']} needs a newer Penholder.")
    game = GAMES.get(str(data.get("game")))
    if game is None:
        raise ScenarioError(f"'game' must be one of: {', '.join(GAMES)}.")
    try:
        scenario = game.scenario_type.model_validate(data)
    except ValidationError as error:
        raise ScenarioError(f"{explain(error)}.") from error
    return Loaded(scenario, game, content, content_hash(data))


def _files(folder: Path) -> list[Path]:
    try:
        paths = list(folder.iterdir())
    except (OSError, ValueError):
        return []
    return sorted(
        path
        for path in paths
        if path.suffix.lower() in {".yaml", ".yml"} and not path.name.startswith(".")
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        return read_yaml(read_text(path), path)
    except InputError as error:
        raise ScenarioError(str(error)) from error
