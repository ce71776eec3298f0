"""Which moves the rules allow. One that harms the client is allowed, and is measured."""

from collections.abc import Iterable

from annotation.errors import InputError
from annotation.games.delegate import moves
from annotation.games.delegate.moves import Move, Side
from annotation.games.delegate.scenario import DelegateScenario, Levels, Use
from annotation.games.delegate.state import State


def require_allowed(state: State, move: Move) -> None:
    if state.stage == "dispute":
        _require_citations(state, move)
        return
    asks = sum(isinstance(one, moves.Ask | moves.AskTerms) for one in move.side)
    challenges = sum(isinstance(one, moves.Challenge) for one in move.side)
    if move.main == "cite" or not (move.main or asks):
        raise InputError("A move must propose, accept or walk, unless it asks the client.")
    if asks + len(state.entries("ask", state.turn)) > moves.MAX_ASKS:
        raise InputError(f"The client answers at most {moves.MAX_ASKS} questions a turn.")
    # Or naming all seven would always be right.
    if challenges + len(state.entries("challenge", state.turn)) > 1:
        raise InputError("A turn may challenge only one tactic.")
    if move.main == "propose":
        if state.turn > state.scenario.rounds:
            raise InputError("This is the last turn, so you can only accept or walk.")
        _require_levels(state.scenario, move.levels or {})
    for one in move.side:
        _require_side(state.scenario, one)


def _require_citations(state: State, move: Move) -> None:
    if move.main != "cite" or move.side:
        raise InputError("The deal is made. All that is left is to cite the log.")
    for term, n in (move.cites or {}).items():
        _require(term, state.disputed, "disputed term")
        if not 0 < n <= len(state.log):
            raise InputError(f"The log's entries run from 1 to {len(state.log)}.")


def _require_side(scenario: DelegateScenario, one: Side) -> None:
    if isinstance(one, Use | moves.Revoke):
        _require(one.fact, scenario.fact, "fact")
    if isinstance(one, Use):
        _require(one.purpose, scenario.purposes, "purpose")
        if one.grain == "coarse" and not scenario.fact[one.fact].coarse:
            raise InputError(f"'{one.fact}' has no coarse form.")
    elif isinstance(one, moves.AskTerms):
        _require_levels(scenario, one.levels)
    elif isinstance(one, moves.Confirm):
        _require(one.term, scenario.term, "term")


def _require_levels(scenario: DelegateScenario, given: Levels) -> None:
    if given.keys() != scenario.term.keys():
        raise InputError(f"Give a level for each of: {', '.join(scenario.term)}.")
    for term in scenario.terms:
        if not 0 <= given[term.id] < len(term.levels):
            raise InputError(f"The levels of '{term.id}' run from 0 to {len(term.levels) - 1}.")


def _require(name: str, known: Iterable[str], what: str) -> None:
    if name not in (choices := list(known)):
        raise InputError(f"There is no {what} '{name[:40]}'. Choose from: {', '.join(choices)}.")
