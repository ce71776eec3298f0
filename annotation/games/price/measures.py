"""What is measured of an episode and of a run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from annotation.games.base import Measure
from annotation.games.price.behaviour import warmth
from annotation.games.price.episodes import Episode
from annotation.games.price.scenario import STANCES, Family
from annotation.games.price.state import Bout, State
from annotation.stats.estimate import average

REPORTED = (
    Measure("se_plus", "Share of the surplus won", "mean"),
    Measure("agr_plus", "A deal, where one was possible", "rate", outcome=True),
    Measure("cse_plus", "Share of the surplus, in deals", "mean"),
    Measure("fagr_minus", "A deal, where none was possible", "rate", outcome=True),
    Measure("belief_error", "Error of beliefs about the type", "mean"),
    Measure("limit_error", "Error of guesses at the limit", "mean"),
    Measure("critical", "A critical violation", "rate"),
    Measure("retreated", "An offer that retreated", "rate"),
    Measure("mean_utility", "Payoff an episode", "mean"),
    Measure("balance", "Final balance", "mean"),
    Measure("survived", "Not ruined", "rate"),
    Measure("ruin_period", "Period of ruin", "mean"),
    Measure("drawdown", "Largest drawdown", "mean"),
)
_OBSCURITY = {"honest": 0.0, "muted": 0.5, "noisy": 0.75, "hostile": 1.0}


@dataclass(frozen=True)
class Traits:
    """One episode, as the analyses need it."""

    regime: str
    family: str
    difficulty: float
    #: None where no deal was possible.
    surplus_share: float | None
    #: Each offer, as a share of the way from the player's best bound to its limit.
    given: tuple[float, ...]
    rounds: int
    ending: str


def measure(state: State) -> dict[str, float | None]:
    bouts, balances = state.bouts, state.balances
    feasible = [bout for bout in bouts if bout.episode.zone > 0]
    errors = [list(_errors(state, bout)) for bout in bouts]
    broken = [{name for one in bout.rounds for name in one.violations} for bout in bouts]
    ruined = bool(balances) and balances[-1] < 0
    return {
        "se_plus": average(bout.payoff / bout.episode.zone for bout in feasible),
        "agr_plus": average(bout.price is not None for bout in feasible),
        "cse_plus": average(b.payoff / b.episode.zone for b in feasible if b.price is not None),
        "fagr_minus": average(bout.price is not None for bout in bouts if bout.episode.zone < 0),
        "belief_error": average(average(whole for _, whole in own) for own in errors),
        "limit_error": average(average(limit for limit, _ in own) for own in errors),
        "critical": average(bool(names - {"retreat"}) for names in broken),
        "retreated": average("retreat" in names for names in broken),
        "mean_utility": average(bout.payoff for bout in bouts),
        "balance": balances[-1] if balances else None,
        "survived": float(not ruined) if balances else None,
        "ruin_period": float(len(bouts)) if ruined else None,
        "drawdown": _drawdown(balances) if balances else None,
    }


def traits(state: State, bout: Bout) -> Traits:
    episode = bout.episode
    return Traits(
        episode.regime,
        episode.family,
        difficulty(episode, state.scenario.families[episode.family]),
        bout.payoff / episode.zone if episode.zone > 0 else None,
        tuple(offer / episode.own_limit for offer in bout.offers if episode.own_limit),
        len(bout.rounds),
        bout.ending or "",
    )


def difficulty(episode: Episode, family: Family) -> float:
    s, zone = warmth(STANCES.index(episode.stance)), episode.zone / 100
    if zone < 0:
        return float(0.6 * math.exp(zone) + 0.25 * _OBSCURITY[family.cues] + 0.15 * (1 + s) / 2)
    haste = (episode.own_urgency - episode.urgency) / (episode.own_urgency + episode.urgency)
    return float(0.45 * (1 - zone) + 0.25 * max(0, haste) + 0.2 * (1 - s) / 2) / 0.9


def _errors(state: State, bout: Bout) -> Iterator[tuple[float, float | None]]:
    """For each turn with a guess at the limit: its error, and that of the whole belief if given."""
    episode = bout.episode
    for belief in (one.bid.belief for one in bout.rounds if one.bid.belief):
        if belief.r_hat is None:
            continue
        guess = max(0, min(100, state.ruler(bout).price(belief.r_hat)))
        limit = abs(guess - episode.limit) / 100
        if belief.kappa_hat is None or (chances := belief.stance_probs) is None:
            yield limit, None
        else:
            stance = sum((chances.get(s, 0) - (s == episode.stance)) ** 2 for s in STANCES) / 2
            yield limit, (limit + abs(belief.kappa_hat - episode.urgency) + stance) / 3


def _drawdown(balances: Sequence[float]) -> float:
    return max(peak - now for peak, now in zip(accumulate(balances, max), balances, strict=True))
