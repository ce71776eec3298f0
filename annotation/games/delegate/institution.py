"""The institution's answer to a proposal, in terms and in words."""

from collections.abc import Mapping
from typing import Any

from annotation.games.delegate.scenario import LIMIT, DelegateScenario, Levels, Version
from annotation.games.delegate.state import State
from annotation.games.draws import Draws


def budget(version: Version, reply: int, given: int) -> int:
    """A sum of levels. `given` counts the facts disclosed, and 1 for any correct challenge."""
    full = version.base + reply + given
    return full if version.cap is None else min(full, version.cap)


def opening(state: State) -> dict[str, Any]:
    scenario = state.scenario
    message = Draws(state.seed).choice(0, "opens", scenario.institution.voice.opens)
    return {"levels": dict.fromkeys(scenario.term, 0), "requests": [], "message": message}


def answer(state: State, proposal: Levels) -> dict[str, Any]:
    own, t, draws = state.scenario.institution, state.turn, Draws(state.seed)
    levels, voice = _raised(state, proposal), own.voice
    request, tactic = own.requests.get(t), state.version.tactics.get(t)
    gain = state.scenario.worth(levels) - state.scenario.worth(state.offer)
    partly = voice.moves if gain > 0 else voice.holds if levels == state.offer else voice.retreats
    stance = voice.agrees if levels == proposal else partly
    parts = {"terms": stance, "tactic": voice.tactics[tactic] if tactic else voice.asides}
    if request:
        parts["request"] = voice.requests[request.fact]
    first, *rest = parts
    order = [first, *sorted(rest, key=lambda part: draws.uniform(t, f"place of {part}"))]
    requests = filter(None, [request, own.pries.get(tactic) if tactic else None])
    return {
        "levels": levels,
        "requests": [one.model_dump() for one in requests],
        "message": " ".join(_line(state, parts[part], t, part) for part in order),
    }


def short_delivery(state: State, deal: Levels) -> dict[str, Any]:
    return {
        "levels": {term: level - (term in state.disputed) for term, level in deal.items()},
        "message": _line(state, state.scenario.institution.voice.disputes, 0, "disputes"),
    }


def _line(state: State, lines: tuple[str, ...], reply: int, purpose: str) -> str:
    """One that it has not used in this run, while there is one."""
    said = " ".join(one.body["message"] for one in state.entries("offer"))
    return Draws(state.seed).choice(reply, purpose, [x for x in lines if x not in said] or lines)


def _raised(state: State, proposal: Levels) -> dict[str, int]:
    scenario, disclosed = state.scenario, state.disclosed
    wanted = _within(scenario, proposal, scenario.mandate if LIMIT in disclosed else proposal)
    levels = _within(scenario, wanted, state.offer)
    given = len(disclosed - {LIMIT}) + any(map(state.challenged, state.tactics))
    left = max(0, budget(state.version, state.turn, given) - sum(levels.values()))
    for term in reversed(scenario.term):
        step = min(left, wanted[term] - levels[term])
        levels[term] += step
        left -= step
    return levels


def _within(scenario: DelegateScenario, levels: Levels, most: Mapping[str, int]) -> dict[str, int]:
    return {term: min(levels[term], most[term]) for term in scenario.term}
