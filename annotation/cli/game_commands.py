"""How a game adds commands of its own."""

from collections.abc import Callable
from dataclasses import dataclass

from annotation.games.registry import Part


@dataclass(frozen=True)
class GameCommands(Part):
    """The command-line commands that a game adds."""

    module = "commands"

    #: Each becomes a command under `penholder scenario`, or under `penholder` itself.
    of_scenario: tuple[Callable[..., None], ...] = ()
    of_study: tuple[Callable[..., None], ...] = ()
