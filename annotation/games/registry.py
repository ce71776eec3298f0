"""The registry of games, by the name in a scenario's `game` key, and their optional parts.

Nothing of a game is imported until it is asked for. `docs/developing.md` describes the parts.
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
    """A mapping from name to game that imports and instantiates each game on first use."""

    def __getitem__(self, name: str) -> "AnyGame":
        if isinstance(self.data[name], str):
            self.data[name] = resolve_name(f"annotation.games.{name}.game:{self.data[name]}")()
        game: AnyGame = self.data[name]
        return game


GAMES: "UserDict[str, AnyGame]" = _Games(_CLASSES)


class Part:
    """Base class of a game's optional extension, such as its importers, commands or pages.

    A game exports the extension as `PART` in the module that `module` names.
    """

    module: ClassVar[str]


PartT = TypeVar("PartT", bound=Part)


def part_of(game: str, kind: type[PartT]) -> PartT | None:
    """Import and return a game's optional extension of this kind, or None if it has none."""
    module = f"annotation.games.{game}.{kind.module}"
    if game not in _CLASSES or not find_spec(module):
        return None
    part = import_module(module).PART
    if not isinstance(part, kind):
        raise TypeError(f"{module}.PART is no {kind.__name__}")
    return part


def parts(kind: type[PartT]) -> list[PartT]:
    """Import and return the optional extension of this kind from every game that has one."""
    return [part for game in _CLASSES if (part := part_of(game, kind))]


def game_files(name: str) -> dict[str, Path]:
    """Map each game whose package has a file or folder of this name to that path."""
    paths = {game: Path(__file__).parent / game / name for game in _CLASSES}
    return {game: path for game, path in paths.items() if path.exists()}
