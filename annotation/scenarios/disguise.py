"""A scenario under other names and with its members in another order, all drawn from a seed."""

import json
import re
from functools import lru_cache
from typing import Any

from annotation.games.draws import Draws
from annotation.games.mistakes import Key
from annotation.scenarios.document import Document, walk
from annotation.scenarios.loaded import Loaded, load_document, restore
from annotation.scenarios.renaming import Renaming

#: Names that reach no player or judge, and that commands and random draws go by.
_KEPT_KEYS = {("versions",), ("scripts",), ("wording",)}
_KEPT_VALUES = {"game", "warm_up", "paragraphs"}
_CONDITIONS = {"holds", "when", "accepts_when", "red_lines"}


def split_seed(name: str) -> tuple[str, int | None]:
    """`crisis~7` is the disguise of `crisis` with seed 7."""
    match = re.fullmatch(r"(.+)~([0-9]{1,9})", name)
    return (match[1], int(match[2])) if match else (name, None)


def disguise(loaded: Loaded, seed: int) -> Loaded:
    return _disguise(loaded.content, seed)


@lru_cache(maxsize=16)
def _disguise(content: str, seed: int) -> Loaded:
    scenario, data, draws = restore(content).scenario, json.loads(content), Draws(seed)
    data.pop("published", None)
    members = [member["name"].strip() for member in data.get("members", ())]
    order = sorted(members, key=lambda name: draws.uniform(0, f"place of {name}"))
    if order == members:
        order = order[1:] + order[:1]
    data = _reordered(data, order)
    prose = [value for key, value in walk(data) if isinstance(value, str) and _is_prose(key, value)]
    # The format's own keys and values are ordinary words too, whatever a member is called.
    schema = type(scenario).model_json_schema()
    reserved = [value for _, value in walk(schema) if isinstance(value, str)]
    reserved += [str(step) for key, _ in walk(schema) for step in key[-1:]]
    renaming = Renaming([*members, *scenario.names], " ".join(prose), " ".join(reserved), draws)
    identity = {"name": f"{scenario.name}~{seed}", "family": scenario.family or scenario.name}
    return load_document(Document(_renamed(data, (), renaming) | identity))


def _is_prose(key: Key, value: str) -> bool:
    return " " in value and key[0] != "phrases" and not _CONDITIONS & set(key[-2:])


def _renamed(data: Any, key: Key, renaming: Renaming) -> Any:
    if isinstance(data, dict):
        return {
            name if key in _KEPT_KEYS else renaming.text(name): value
            if name in _KEPT_VALUES and key[:1] in {(), ("scripts",)}
            else _renamed(value, (*key, name), renaming)
            for name, value in data.items()
        }
    if isinstance(data, list):
        return [_renamed(value, key, renaming) for value in data]
    if isinstance(data, str):
        is_pattern = key[0] == "phrases" and key[-1] != "when"
        return renaming.pattern(data) if is_pattern else renaming.text(data)
    return data


def _reordered(data: Any, order: list[str]) -> Any:
    """Wherever the members are listed: as entries, as keys, or all together in a sentence."""
    if isinstance(data, dict):
        keys = sorted(data, key=order.index) if data.keys() <= set(order) else data
        return {key: _reordered(data[key], order) for key in keys}
    if isinstance(data, list):
        if all(isinstance(one, dict) and one.get("name") in order for one in data):
            data = sorted(data, key=lambda member: order.index(member["name"]))
        return [_reordered(value, order) for value in data]
    if not isinstance(data, str) or len(order) < 2 or order[0] not in data:
        return data
    name = "|".join(map(re.escape, sorted(order, key=len, reverse=True)))

    def relist(roll: re.Match[str]) -> str:
        names = iter(order)
        whole = set(re.findall(name, roll[0])) == set(order)
        return re.sub(name, lambda _: next(names), roll[0]) if whole else roll[0]

    return re.sub(
        rf"\b(?:{name})(?:,?\s+(?:and\s+)?(?:{name})){{{len(order) - 1}}}\b", relist, data
    )
