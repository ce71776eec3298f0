"""The power of `contrast` and `of_pairs` on runs that are yet to be played.

It is exact for rates from independent runs. Otherwise the tests are tried on simulated runs, with
the same draws every time, so that a plan always gets the same figure.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np
from scipy import special

from annotation.stats.contrast import Observed, Side, of_rooms, of_sides, side_of
from annotation.stats.difference import ALPHA, binomial, power
from annotation.stats.estimate import t_quantile
from annotation.stats.jackknife import Floats
from annotation.stats.paired import flip_p

#: The power that is asked for, wherever something is called detectable.
ENOUGH = 0.8

#: Assumed: the correlation between two players' luck in one room, on the normal scale, and the
#: concentration of the beta distribution that a passing run's worth has.
ROOMS_ALIKE, _WORTHS_ALIKE = 0.3, 8

_TRIALS = 1_000
_STEPS = 8


@dataclass(frozen=True)
class SampleLayout:
    """The design of a planned comparison: some players who each meet every case, and rivals."""

    players: int
    others: int
    cases: int = 1
    #: Of a case's players, the share whose run is in the contrast.
    share: float = 1.0
    #: The correlation between two runs of one player.
    alike: float = 0.0
    comparisons: int = 1
    #: In drawn rooms, each of the players' runs has a room of its own, which so many rivals play
    #: too. `others` is then not used.
    rivals: int = 0
    #: The measure is a score from 0 to 1, and no rate.
    scored: bool = False


@lru_cache(maxsize=256)
def power_of(layout: SampleLayout, first: float, second: float, spread: float | None) -> float:
    """Return the power to detect which of two true values is higher. Rates have no `spread`."""
    if layout.rivals and spread is None:
        return _power_in_rooms(layout, first, second)
    size = layout.players * layout.share
    if spread is None and layout.cases == 1:
        near = {math.floor(size): 1 - size % 1, math.floor(size) + 1: size % 1}
        return sum(
            weight * power((first, second), (n, layout.others), layout.comparisons)
            for n, weight in near.items()
            if n and weight
        )
    sides = _sides(layout, first, spread)
    if spread is None:
        return sum(_against_rate(side, first, second, layout) for side in sides) / _TRIALS
    luck, n, found = np.random.default_rng(1), layout.others, 0
    for side in sides:
        variance = spread**2 * luck.chisquare(max(1, n - 1)) / max(1, n - 1)
        other = Side(luck.normal(second, spread / math.sqrt(n)), n, n, variance, n)
        clear = of_sides(side, other, layout.comparisons).clear
        found += clear and (side.mean > other.mean) == (first > second)
    return found / _TRIALS


def pass_rate(score: float) -> float:
    """Return the pass rate that simulations assume behind a mean score from 0 to 1."""
    return float(score**0.75)


def in_rooms(
    layout: SampleLayout, first: float, second: float, luck: np.random.Generator
) -> list[tuple[Floats, Floats]]:
    """Simulate whether each side's runs pass, and what each is worth if it does.

    The arrays are by room and then by the runs in it. A player's rooms are next to one another.
    """
    rooms = layout.players * layout.cases
    hardness = luck.normal(size=(rooms, 1)) * ROOMS_ALIKE**0.5
    talent = luck.normal(size=(layout.players, 1)).repeat(layout.cases, axis=0)
    found = []
    for mean, runs, alike in ((first, 1, layout.alike), (second, layout.rivals, 0.0)):
        own = talent * alike**0.5 + luck.normal(size=(rooms, runs)) * (1 - alike) ** 0.5
        rate = pass_rate(mean) if layout.scored else mean
        passes = hardness + own * (1 - ROOMS_ALIKE) ** 0.5 < special.ndtri(rate)
        worth, usual = np.ones(passes.shape), mean / rate if rate else 1.0
        if usual < 1:
            worth = luck.beta(usual * _WORTHS_ALIKE, (1 - usual) * _WORTHS_ALIKE, passes.shape)
        found.append((passes.astype(float), worth))
    return found


def _power_in_rooms(layout: SampleLayout, first: float, second: float) -> float:
    """Estimate by simulation the power of a comparison that is paired by room."""
    luck, found = np.random.default_rng(0), 0
    players = np.arange(layout.players).repeat(layout.cases).tolist()
    for _ in range(_TRIALS):
        ours, theirs = (
            (p * worth).mean(axis=1) for p, worth in in_rooms(layout, first, second, luck)
        )
        gap = of_rooms((ours - theirs).tolist(), players, 0.0, layout.comparisons)
        found += gap.clear and ((gap.value or 0) > 0) == (first > second)
    return found / _TRIALS


@lru_cache(maxsize=16)
def _sides(layout: SampleLayout, mean: float, spread: float | None) -> list[Side]:
    """Simulate the players' side of the contrast, once for each trial in which it has a run."""
    luck, players, found = np.random.default_rng(0), layout.players, []
    weights: dict[Hashable, float] = dict.fromkeys(range(layout.cases), 1.0)
    for _ in range(_TRIALS):
        values = values_of(layout, mean, spread, luck)
        runs = [
            Observed(float(values[player, case]), case, player)
            for case in range(layout.cases)
            for player in luck.permutation(players)[: int(players * layout.share + luck.random())]
        ]
        found += [side_of(runs, weights, is_rate=spread is None)] if runs else []
    return found


def values_of(
    layout: SampleLayout, mean: float, spread: float | None, luck: np.random.Generator
) -> Floats:
    """Simulate values by player and case, correlated within a player. Rates have no `spread`."""
    alike, own, each = layout.alike, (layout.players, 1), (layout.players, layout.cases)
    if spread:
        shared, rest = (
            luck.normal(size=own) * alike**0.5,
            luck.normal(size=each) * (1 - alike) ** 0.5,
        )
        return np.asarray(mean + spread * (shared + rest))
    size = 1 / alike - 1 if alike and 0 < mean < 1 else None
    rates = luck.beta(mean * size, (1 - mean) * size, own) if size else mean
    return np.asarray(luck.random(each) < rates, dtype=float)


def _against_rate(side: Side, first: float, second: float, layout: SampleLayout) -> float:
    """Return the chance that one simulated side differs significantly from the other group.

    It is summed over the other group's counts, where the melded p is a beta-binomial tail.
    """
    x, rate = (side.mean, second) if first > second else (1 - side.mean, 1 - second)
    x, n, m = x * side.effective, side.effective, layout.others
    if x < 1e-9:
        return 0.0
    y = np.arange(m + 1)
    ways = -math.log(m + 1) - special.betaln(m - y + 1, y + 1)
    tails = np.exp(ways + special.betaln(x + y, n - x + 1 + m - y) - special.betaln(x, n - x + 1))
    return float(binomial(m, rate) @ (2 * layout.comparisons * tails.cumsum() < ALPHA))


@lru_cache(maxsize=256)
def power_in_pairs(
    layout: SampleLayout, first: float, second: float, spread: float | None
) -> float:
    """Return the power of a comparison that is paired by seed.

    Each of `others` seeds gives a pair for each player. `alike` is between a pair's two runs.
    """
    gap, seeds, each = abs(first - second), layout.others, layout.players
    ours, theirs = (spread or math.sqrt(mean * (1 - mean)) for mean in (first, second))
    variance = ours**2 + theirs**2 - 2 * layout.alike * ours * theirs
    if seeds < 2:
        return 0.0
    if spread:
        shift = gap / math.sqrt(variance / seeds / each)
        missed = special.nctdtr(seeds - 1, shift, t_quantile(seeds - 1))
        return 1 - float(np.nan_to_num(missed))
    down = min(max(0.0, (variance + gap**2 - gap) / 2), (1 - gap) / 2)
    chances = [down + gap, down, max(0.0, 1 - 2 * down - gap)]
    moves = np.random.default_rng(0).multinomial(each, chances, (_TRIALS, seeds))
    return fmean(2 * flip_p(nets) < ALPHA for nets in (moves[..., 0] - moves[..., 1]).tolist())


def detectable(power_at: Callable[[float], float], known: float, farthest: float) -> float | None:
    """Find the value nearest `known`, toward `farthest`, that has `ENOUGH` power, or None."""
    if power_at(farthest) < ENOUGH:
        return None
    near, far = known, farthest
    for _ in range(_STEPS):
        middle = (near + far) / 2
        near, far = (near, middle) if power_at(middle) >= ENOUGH else (middle, far)
    return far
