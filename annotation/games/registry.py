"""Every game, by the name that a scenario's `game` key gives, and the parts beside its rules.

Nothing of a game is imported until it is asked for. `docs/adding-a-game.md` describes the parts.
"""

from collections import UserDict
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

if TYPE_CHECKING:
    from annotation.core.base import AnyGame

_CLASSES = {
    "statement": "StatementGame",
    "deal": "DealGame",
    "price": "PriceGame",
    "delegate": "DelegateGame",
}


class _Games(UserDict[str, Any]):
    def __getitem__(self, name: str) -> "AnyGame":
        if isinstance(self.data[name], str):
            self.data[name] = resolve_name(f"annotation.games.{name}.game:{self.data[name]}")()
        game: AnyGame = self.data[name]
        return game


GAMES: "UserDict[str, AnyGame]" = _Games(_CLASSES)


class Part:
    """What a game offers beside its rules. It is `PART` in the game's module of this name."""

    module: ClassVar[str]


PartT = TypeVar("PartT", bound=Part)


def part_of(game: str, kind: type[PartT]) -> PartT | None:
    """Load one of a game's parts, if it has it."""
    module = f"annotation.games.{game}.{kind.module}"
    if game not in _CLASSES or not find_spec(module):
        return None
    part = import_module(module).PART
    if not isinstance(part, kind):
        raise TypeError(f"{module}.PART is no {kind.__name__}")
    return part


def parts(kind: type[PartT]) -> list[PartT]:
    """Load this part of every game that has it."""
    return [part for game in _CLASSES if (part := part_of(game, kind))]


def game_files(name: str) -> dict[str, Path]:
    """By game, its file or folder of this name, if it has one."""
    paths = {game: Path(__file__).parent / game / name for game in _CLASSES}
    return {game: path for game, path in paths.items() if path.exists()}
