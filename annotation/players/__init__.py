"""Players that the driver can ask for a move. A person is not asked, but submits one."""

from dataclasses import dataclass
from typing import Any, Protocol

from annotation.errors import InputError
from annotation.games.base import Script
from annotation.games.data import Data
from annotation.games.draws import Draws
from annotation.scenarios import Loaded


class Player(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def privileged(self) -> bool:
        """Whether it is handed the whole state in place of its seat's view."""

    def move(self, view: Any, draws: Draws) -> Data | None:
        """The next move, or None to leave the run waiting."""


@dataclass(frozen=True)
class ScriptPlayer:
    name: str
    script: Script

    @property
    def privileged(self) -> bool:
        return self.script.privileged

    def move(self, view: Any, draws: Draws) -> Data:
        return self.script.play(view, draws)


def scripted_players(loaded: Loaded) -> dict[str, Player]:
    return {
        f"script/{name}": ScriptPlayer(f"script/{name}", script)
        for name, script in loaded.game.scripts(loaded.scenario).items()
    }


def find_player(name: str, loaded: Loaded) -> Player:
    players = scripted_players(loaded)
    if name not in players:
        known = ", ".join(players) or "none"
        raise InputError(f"'{loaded.scenario.name}' has no player '{name}'. It has: {known}.")
    return players[name]
