"""The JSON Schema of a scenario's file, drawn from the classes that read it."""

from typing import Any

from annotation.games.registry import GAMES
from annotation.games.rubric_only import NO_GAME
from annotation.games.scenario import Scenario
from annotation.judges.phrases.book import Book
from annotation.scenarios.writing import packaged
from annotation.yaml_text import read_yaml


def schema() -> dict[str, Any]:
    """No top-level key is required, since any may stand in another file of the folder."""
    keys: dict[str, Any] = {}
    parts: dict[str, Any] = {}
    for name, game in GAMES.items():
        own = _described(
            game.scenario_type.model_json_schema(ref_template=f"#/$defs/{name}.{{model}}")
        )
        parts |= {f"{name}.{title}": part for title, part in own["$defs"].items()}
        for key, shape in own["properties"].items():
            if key not in keys:
                keys[key] = shape
            elif key == "versions" or key not in Scenario.model_fields:
                keys[key] = {
                    "description": keys[key].get("description"),
                    "anyOf": [keys[key], shape],
                }
    book = _described(Book.model_json_schema(ref_template="#/$defs/Phrase{model}"))
    parts |= {f"Phrase{name}": part for name, part in book.pop("$defs").items()}
    keys["phrases"] = book | {"description": keys["phrases"]["description"]}
    keys["game"]["enum"] = [*GAMES, NO_GAME]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A file of a Penholder scenario",
        "type": "object",
        "properties": keys,
        "additionalProperties": False,
        "$defs": parts,
    }


def _described(whole: dict[str, Any]) -> dict[str, Any]:
    descriptions = read_yaml(packaged("descriptions.yaml"), "descriptions")
    for part in (whole, *whole["$defs"].values()):
        words, keys = descriptions.get(part["title"], {}), part.get("properties", {})
        for key in keys.keys() & words.keys():
            keys[key]["description"] = words[key]
    return whole
