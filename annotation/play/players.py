"""Players that the driver can ask for a move. A person is not asked, but submits one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from annotation.core.base import GUARDED, AnyGame, Guard, Script, Unreadable
from annotation.core.data import Data
from annotation.core.draws import Draws
from annotation.core.errors import InputError
from annotation.llm.gateway import ATTEMPTS, Gateway, NoAnswerError, ask_for
from annotation.llm.names import Model, is_model, parse_model
from annotation.llm.wire import Place
from annotation.scenarios import Loaded
from annotation.study.people import PERSON, kind_of
from annotation.study.runs import Seated


@dataclass(frozen=True)
class Occasion:
    """The context of one move, which a player is handed beside its view."""

    place: Place
    seat: str
    draws: Draws
    #: Why the rules would not allow a move, if they would not.
    objection: Callable[[Data], str | None]


class Player(Protocol):
    """A model or a script that the driver can ask for a move."""

    @property
    def name(self) -> str: ...

    @property
    def privileged(self) -> bool:
        """Whether it is handed the whole state in place of its seat's view."""

    async def move(self, view: Any, occasion: Occasion) -> Data: ...


@dataclass(frozen=True)
class ScriptPlayer:
    name: str
    script: Script

    @property
    def privileged(self) -> bool:
        return self.script.privileged

    async def move(self, view: Any, occasion: Occasion) -> Data:
        return self.script.play(view, occasion.draws)


@dataclass(frozen=True)
class ModelPlayer:
    name: str
    model: Model
    game: AnyGame
    gateway: Gateway
    privileged = False

    async def move(self, view: Any, occasion: Occasion) -> Data:
        """Prompt the model for a legal move. After unusable replies, forfeit or raise."""

        def read(reply: str) -> Data | Unreadable:
            """Parse a reply as a move, which is unreadable if the rules would refuse it."""
            move: Data | Unreadable = self.game.parse(reply, view)
            objection = None if isinstance(move, Unreadable) else occasion.objection(move)
            return Unreadable(objection) if objection else move

        held = self.game.held_prompt if self.model.settings.reply == "json" else None
        prompt = (held or self.game.prompt)(view)
        forfeit: Data | None = self.game.forfeit(view)
        attempts = ATTEMPTS if forfeit is None else 2
        move = await ask_for(self.gateway, self.model, occasion.place, prompt, read, attempts)
        if not isinstance(move, Unreadable):
            return move
        if forfeit is None:
            raise NoAnswerError(
                f"{self.name} gave {ATTEMPTS} unusable replies in a row; in the last, {move.reason}"
            )
        return forfeit


@dataclass(frozen=True)
class GuardedPlayer:
    """A player wrapped in its game's guard, which can edit its views and its moves."""

    engine: Player
    game: AnyGame
    guard: Guard

    @property
    def name(self) -> str:
        return self.engine.name + GUARDED

    @property
    def privileged(self) -> bool:
        return self.engine.privileged

    async def move(self, view: Any, occasion: Occasion) -> Data:
        """Get the inner player's move, and return it as the guard corrects it."""
        seen = self.game.view(view, occasion.seat) if self.privileged else view
        drafted = await self.engine.move(
            view if self.privileged else self.guard.warn(seen), occasion
        )
        return self.guard.check(seen, drafted)


def scripted_players(loaded: Loaded) -> dict[str, ScriptPlayer]:
    return {
        f"script/{name}": ScriptPlayer(f"script/{name}", script)
        for name, script in loaded.game.scripts(loaded.scenario).items()
    }


def player_model(name: str, loaded: Loaded) -> Model | None:
    """Return the model in a player's name, or None for a script. Any other name is refused."""
    if name.endswith(GUARDED) and not loaded.game.guard(loaded.scenario):
        raise InputError(f"'{loaded.scenario.name}' has no guard for '{name}' to play inside.")
    name = name.removesuffix(GUARDED)
    if "/" in name and is_model(name):
        model = parse_model(name)
        if model.settings.guide is not None:
            raise InputError(f"'{name}': guide is a judge's setting.")
        if model.settings.reply == "json" and not loaded.game.held_prompt:
            raise InputError(f"'{name}': a reply in '{loaded.scenario.name}' has no schema.")
        return model
    if name not in (scripts := scripted_players(loaded)):
        raise InputError(
            f"'{loaded.scenario.name}' has no player '{name}'.",
            command=f"Give one of: {', '.join([*scripts, 'provider/model'])}.",
            page="For a model, write the company and then the model, as in openai/gpt-6.1-sol.",
        )
    return None


def find_player(name: str, loaded: Loaded, gateway: Gateway) -> Player:
    """Build the player that a name stands for: a model or a script, in its guard if asked."""
    model, game = player_model(name, loaded), loaded.game
    engine: Player = (
        ModelPlayer(model.name, model, game, gateway)
        if model
        else scripted_players(loaded)[name.removesuffix(GUARDED)]
    )
    guard = game.guard(loaded.scenario) if name.endswith(GUARDED) else None
    return GuardedPlayer(engine, game, guard) if guard else engine


def seated(name: str, loaded: Loaded) -> Seated:
    """Check a model's or a script's name, and return it as a run's terms store it."""
    if kind_of(name) == PERSON:
        raise InputError("A table has one person, who is given their seat by an invitation.")
    if model := player_model(name, loaded):
        return Seated(model.name + (GUARDED if name.endswith(GUARDED) else ""))
    return Seated(name, scripted_players(loaded)[name.removesuffix(GUARDED)].privileged)


def take_seats(player: Seated, loaded: Loaded, options: Mapping[str, Any]) -> dict[str, Seated]:
    """Fill every seat with this player, except those that the options give to others."""
    return {
        seat: player if name == player.player else seated(name, loaded)
        for seat, name in loaded.seating(player.player, options).items()
    }


def models_at(seats: Mapping[str, Seated], loaded: Loaded) -> dict[str, Model]:
    """Return the model in each seat that a model takes."""
    names = {seat: one.player for seat, one in seats.items() if kind_of(one.player) != PERSON}
    return {seat: model for seat, name in names.items() if (model := player_model(name, loaded))}


def players_at(seats: Mapping[str, Seated], loaded: Loaded, gateway: Gateway) -> dict[str, Player]:
    """Build the player for each seat, except a person's."""
    return {
        seat: find_player(one.player, loaded, gateway)
        for seat, one in seats.items()
        if kind_of(one.player) != PERSON
    }
