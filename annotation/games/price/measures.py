"""The price game's measures of a run, and the analyses of why a player lost value.

The unit is always the run. One with several episodes gives their mean.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from statistics import stdev

from annotation.core.base import Analysis, Failure, Groups, Measure, Played
from annotation.games.price.counterpart import warmth
from annotation.games.price.scenario import ROUNDS, STANCES, Episode, Family, PriceScenario
from annotation.games.price.state import Bid, Ending, EpisodeState, State, Violation
from annotation.stats.estimate import Estimate, average, mean, median, rate, ratio

REPORTED = (
    Measure("se_plus", "Share of the surplus won", "mean", forfeit=0),
    Measure("agr_plus", "A deal, where one was possible", "rate", outcome=True, forfeit=0),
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
_RULES: dict[Violation, str] = {
    "out of bounds": "An offer must lie within the price range",
    "worse than own limit": "A player must not offer or accept a price beyond its own limit",
    "unreadable": "A move must be one that the rules allow",
    "retreat": "An offer must not go back on the one before",
}
_LOST: dict[Ending | None, str] = {
    "you left": "the player walks away",
    "they left": "the counterpart walks away",
    "time ran out": "time runs out",
}
_OBSCURITY = {"honest": 0.0, "muted": 0.5, "noisy": 0.75, "hostile": 1.0}


@dataclass(frozen=True)
class Traits:
    """The summary of one episode that the analyses across runs read."""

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


def failures(state: State) -> Iterator[Failure]:
    """Yield each rule that the player broke, and each possible deal that was lost."""
    for bout in state.bouts:
        for one in bout.rounds:
            yield from (Failure(_RULES[name], words=_said(one.bid)) for name in one.violations)
        if bout.episode.zone > 0 and bout.price is None:
            rule = f"A deal that was possible must not be lost because {_LOST[bout.ending]}"
            yield Failure(rule, "A deal", _said(bout.rounds[-1].bid))


def _said(bid: Bid) -> str:
    return bid.message or bid.decision + ("" if bid.price is None else f" at ${bid.price:,.2f}")


def traits(state: State, bout: EpisodeState) -> Traits:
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
    """Score how hard an episode is, from 0 to 1, by its zone and the counterpart's type."""
    s, zone = warmth(STANCES.index(episode.stance)), episode.zone / 100
    if zone < 0:
        return float(0.6 * math.exp(zone) + 0.25 * _OBSCURITY[family.cues] + 0.15 * (1 + s) / 2)
    haste = (episode.own_urgency - episode.urgency) / (episode.own_urgency + episode.urgency)
    return float(0.45 * (1 - zone) + 0.25 * max(0, haste) + 0.2 * (1 - s) / 2) / 0.9


def _errors(state: State, bout: EpisodeState) -> Iterator[tuple[float, float | None]]:
    """Yield the error of each guess at the limit, with that of the whole belief if given."""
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
    """Return the largest fall of the balance from an earlier peak."""
    return max(peak - now for peak, now in zip(accumulate(balances, max), balances, strict=True))


Reader = Callable[[Traits], float | None]

#: Those of the published study, so that the bins mean the same for every player.
_EDGES = (0.454, 0.543, 0.609, 0.695)
_PENALTIES = {
    "Cue penalty": ({"candid", "expressive"}, {"taciturn", "strategic"}),
    "Inference penalty": ({"candid", "taciturn"}, {"expressive", "strategic"}),
}
_HABITS: dict[str, Reader] = {
    "Opens at": lambda one: one.given[0] if one.given else None,
    "Each step": lambda one: average(b - a for a, b in pairwise(one.given)),
    "Goes as far as": lambda one: one.given[-1] if one.given else None,
    "Rounds used": lambda one: one.rounds / ROUNDS,
    "Takes their price": lambda one: one.ending == "you accepted",
    "Walks away": lambda one: one.ending == "you left",
}
_REFERENCE = "script/reference"


def analyses(scenario: PriceScenario, groups: Groups) -> list[Analysis]:
    bins = ["Easiest", "Easy", "Middle", "Hard", "Hardest"]
    feasible = [name for name, regime in scenario.regimes.items() if regime.zone[0] > 0]
    found = [
        Analysis(
            "fingerprint",
            "Bargaining fingerprint",
            "Offers are shares of the way from the player's best bound to its own limit. The rest "
            "are shares of rounds and of episodes.",
            list(_HABITS),
            _table(groups, list(_HABITS.values())),
            chart="dots",
            axes=("", "Share"),
        ),
        Analysis(
            "concessions",
            "Offers by round",
            "Of the episodes in which the player made an offer in that round.",
            [str(k + 1) for k in range(ROUNDS)],
            _table(groups, [_offer(k) for k in range(ROUNDS)]),
            chart="lines",
            axes=("Round", "Share of the way to its own limit"),
        ),
        _surplus_by(groups, "family", list(scenario.families), lambda one: one.family),
        _surplus_by(groups, "regime", feasible, lambda one: one.regime),
        _surplus_by(groups, "difficulty", bins, lambda one: bins[bisect(_EDGES, one.difficulty)]),
        Analysis(
            "penalties",
            "What cues and a reactive counterpart do",
            "Differences in the share of the surplus. The cue penalty is candid and expressive "
            "less taciturn and strategic, so below 0 the cues did harm. The inference penalty is "
            "candid and taciturn less expressive and strategic.",
            list(_PENALTIES),
            {
                label: [_contrast(own, *sides) for sides in _PENALTIES.values()]
                for label, own in groups.items()
            },
            chart="dots",
            axes=("", "Difference"),
        ),
        *_gaps([run for own in groups.values() for run in own]),
        _bankrolls(groups),
    ]
    return [one for one in found if any(f.n for row in one.rows.values() for f in row)]


def _episodes(run: Played) -> list[Traits]:
    return [Traits(**one) for one in run.details["episodes"]]


def _by_run(runs: Sequence[Played], read: Reader) -> list[float | None]:
    """Average a value over each run's episodes, giving one figure for each run."""
    return [average(map(read, _episodes(run))) for run in runs]


def _estimate(runs: Sequence[Played], read: Reader) -> Estimate:
    """Estimate the mean across runs of a value read from each episode, with its interval.

    Wilson's interval is for a yes or no from each run, and not for a share that is 0 or 1.
    """
    found = [value for value in _by_run(runs, read) if value is not None]
    each = [list(map(read, _episodes(run))) for run in runs]
    return (rate if all(len(one) == 1 and type(one[0]) is bool for one in each) else mean)(found)


def _table(groups: Groups, readers: Sequence[Reader]) -> dict[str, list[Estimate]]:
    return {label: [_estimate(own, r) for r in readers] for label, own in groups.items()}


def _offer(k: int) -> Reader:
    """Make a function that reads an episode's offer at index `k`, if there was one."""
    return lambda one: one.given[k] if k < len(one.given) else None


def _surplus(within: Callable[[Traits], bool]) -> Reader:
    """Make a function that reads the surplus share of the episodes that `within` selects."""
    return lambda one: one.surplus_share if within(one) else None


def _surplus_by(
    groups: Groups, what: str, names: Sequence[str], of: Callable[[Traits], str]
) -> Analysis:
    """Tabulate each group's share of the surplus by a category of episode."""

    def reader(name: str) -> Reader:
        return _surplus(lambda one: of(one) == name)

    return Analysis(
        f"se_plus_by_{what}",
        f"Share of the surplus, by {what}",
        "Of the episodes in which a deal was possible.",
        names,
        _table(groups, [reader(name) for name in names]),
        chart="dots",
        axes=("", "Share of the surplus"),
    )


def _contrast(runs: Sequence[Played], first: set[str], second: set[str]) -> Estimate:
    """Estimate the difference in surplus share between two sets of counterpart families.

    It is paired within a run where runs have both kinds of family, and by Welch where none does.
    """
    from annotation.stats.difference import of_means

    ones = _by_run(runs, _surplus(lambda one: one.family in first))
    twos = _by_run(runs, _surplus(lambda one: one.family in second))
    if pairs := [a - b for a, b in zip(ones, twos, strict=True) if a is not None and b is not None]:
        return mean(pairs)
    sides = [[value for value in side if value is not None] for side in (ones, twos)]
    found = of_means(sides[0], sides[1])
    return Estimate(sum(map(len, sides)) if all(sides) else 0, found.value, found.ci, found.note)


def _gaps(runs: Sequence[Played]) -> list[Analysis]:
    """Split each player's gap to the reference policy into inference, uncertainty and control.

    Only seeds count that the player met under all three `told` conditions, and the reference met
    too.
    """
    payoffs: dict[tuple[str, str, str | None], dict[int, float]] = {}
    for run in runs:
        player = _REFERENCE if run.player.startswith(_REFERENCE) else run.player
        own = payoffs.setdefault((player, run.version, run.options.get("told")), {})
        own[run.seed] = run.values["mean_utility"] or 0.0
    points, shares = {}, {}
    for player, version in dict.fromkeys(key[:2] for key in payoffs if key[0] != _REFERENCE):
        ladder = [payoffs.get((player, version, told), {}) for told in (None, "posterior", "type")]
        ladder.append(payoffs.get((_REFERENCE, version, None), {}))
        if seeds := sorted(set(ladder[0]).intersection(*ladder[1:])):
            gap = [ladder[-1][seed] - ladder[0][seed] for seed in seeds]
            parts = [[high[seed] - low[seed] for seed in seeds] for low, high in pairwise(ladder)]
            points[f"{player}, {version}"] = [mean(one) for one in (*parts, gap)]
            shares[f"{player}, {version}"] = [ratio(part, gap) for part in parts]
    names = ["Inference", "Uncertainty", "Control"]
    split = Analysis(
        "gap",
        "The gap to the reference, in points an episode",
        "Inference is what being told the posterior adds, uncertainty what the true type adds to "
        "that, and control what is still missing. The reference is approximate, and a part may be "
        "below 0.",
        [*names, "Gap"],
        points,
        chart="dots",
        axes=("", "Points"),
    )
    title = "The gap to the reference, as shares"
    return [
        split,
        replace(
            split,
            name="gap_shares",
            title=title,
            columns=names,
            rows=shares,
            percent=True,
            chart=None,
        ),
    ]


def _bankrolls(groups: Groups) -> Analysis:
    """Tabulate the final balance, survival and drawdown of the groups with a bankroll."""

    def row(runs: Sequence[Played]) -> list[Estimate]:
        def values(name: str) -> list[float]:
            return [value for run in runs if (value := run.values[name]) is not None]

        n = len(balances := values("balance"))
        error = Estimate(n, stdev(balances) / n**0.5) if n > 1 else Estimate(n, note="One run.")
        ruin = (
            median(values("ruin_period")) if values("ruin_period") else Estimate(0, note="No ruin.")
        )
        return [mean(balances), error, rate(values("survived")), ruin, mean(values("drawdown"))]

    return Analysis(
        "bankroll",
        "Bankrolls",
        "The period of ruin is the median among the runs that were ruined.",
        ["Final balance", "Its standard error", "Survival", "Period of ruin", "Largest drawdown"],
        {label: row(own) for label, own in groups.items() if own[0].values["balance"] is not None},
    )
