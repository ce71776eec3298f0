"""Play a game in memory, with no study and no judge."""

from collections.abc import Callable, Mapping
from typing import Any

from annotation.core.base import MOVE, RULES, Event, MoveNeeded
from annotation.core.data import Data
from annotation.core.draws import Draws
from annotation.scenarios import Loaded


def play_out(
    loaded: Loaded,
    version: str,
    seed: int,
    options: Mapping[str, Any],
    player: str | Callable[[Any], Data],
    moves: int = -1,
) -> Any:
    """The state at the end, or after some `moves`. A player is a script's name, or takes a view."""
    game = loaded.game
    state = game.start(loaded.scenario, version, seed, loaded.resolve_options(options))
    while True:
        if reply := game.reply(state):
            state = game.apply(state, Event(0, RULES, reply.kind, reply.body))
            continue
        if not moves or not isinstance(need := game.needs(state), MoveNeeded):
            return state
        if isinstance(player, str):
            script = game.scripts(loaded.scenario)[player]
            seen = state if script.privileged else game.view(state, need.seat)
            move = script.play(seen, Draws(seed))
        else:
            move = player(game.view(state, need.seat))
        state = game.apply(state, Event(0, need.seat, MOVE, move.model_dump(mode="json")))
        moves -= 1
