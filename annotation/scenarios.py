"""Find a scenario's folder, read its YAML files as one document, and check it."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from annotation.errors import ScenarioError
from annotation.files import HOME, read_text
from annotation.games.base import AnyGame, Scenario
from annotation.games.data import content_hash, explain
from annotation.games.registry import GAMES

DEFAULT_SCENARIO = "sastos"
FORMAT = 1
MAX_NODES = 100_000
MAX_DEPTH = 30


@dataclass(frozen=True)
class Loaded:
    """A checked scenario with its game, and the exact content that a study keeps of it."""

    scenario: Scenario
    game: AnyGame
    content: str
    hash: str


def shipped() -> list[str]:
    return sorted(folder.name for folder in (HOME / "scenarios").iterdir() if _files(folder))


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
        root = yaml.compose(read_text(path), yaml.SafeLoader)
        data = _Builder().build(root, 0) if root else {}
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ScenarioError(f"{path}{line}: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise ScenarioError(f"{path}: {str(error).splitlines()[0]}.") from error
    except RecursionError as error:
        raise ScenarioError(f"{path}: nested deeper than {MAX_DEPTH} levels.") from error
    if not isinstance(data, dict):
        raise ScenarioError(f"{path}: expected lines of the form 'key: value'.")
    return data


class _Builder:
    """YAML nodes as JSON data, within limits that hold however aliases multiply them.

    Only `true`, `false`, null and plain whole numbers are converted, so that a level worded "No"
    or a date stays the text that its author wrote.
    """

    def __init__(self) -> None:
        self._nodes = 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        self._nodes += 1 + (len(node.value) // 50 if isinstance(node, yaml.ScalarNode) else 0)
        if self._nodes > MAX_NODES:
            raise _problem(node, f"more than {MAX_NODES:,} values once aliases are expanded")
        if depth > MAX_DEPTH:
            raise _problem(node, f"nested deeper than {MAX_DEPTH} levels")
        if isinstance(node, yaml.SequenceNode):
            return [self.build(child, depth + 1) for child in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        kind = node.tag.rpartition(":")[2]
        if kind == "int" and re.fullmatch(r"-?(0|[1-9]\d{0,17})", node.value):
            return int(node.value)
        if kind == "bool" and node.value.lower() in {"true", "false"}:
            return node.value.lower() == "true"
        return None if kind == "null" else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _problem(key, "a key must be plain text")
            if key.value in mapping:
                raise _problem(key, f"'{key.value}' is given twice")
            mapping[key.value] = self.build(value, depth + 1)
        return mapping


def _problem(node: yaml.Node, message: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=message, problem_mark=node.start_mark)
