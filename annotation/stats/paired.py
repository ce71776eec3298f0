"""Whether one judge makes fewer mistakes than another on the same items, which come in groups."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from annotation.stats.difference import ALPHA
from annotation.stats.estimate import t_quantile

#: No panel reads more groups than this, so a test that needs more is out of reach.
_MOST_GROUPS = 5_000


@dataclass(frozen=True)
class Gain:
    """One judge's gain over another: mistakes mended less those made, as a share of `n` pairs."""

    n: int
    value: float | None = None
    ci: tuple[float, float] | None = None
    #: The one-sided p-value for a gain.
    p: float | None = None
    #: The one-sided p-value for a loss.
    p_worse: float | None = None


def allowance(test: int) -> float:
    """Return the one-sided significance level for a study's nth test. They add up to 5%."""
    return ALPHA / (test * (test + 1))


def gain(groups: Sequence[tuple[int, int]], level: float) -> Gain:
    """Estimate one judge's gain over another from each group's net mended and number of pairs.

    The interval leaves `level` in each tail. It is by the groups' spread, with one mended and one
    broken pair added (Bonett and Price 2012), so that no change at all still leaves doubt. The
    exact test decides whether it is clear of 0.
    """
    pairs = sum(n for _, n in groups)
    if not pairs:
        return Gain(0)
    nets, sizes = np.array([*groups, (1, 1), (-1, 1)], dtype=float).T
    centre, count = nets.sum() / sizes.sum(), len(nets)
    spread = sqrt(((nets - centre * sizes) ** 2).sum() * count / (count - 1)) / sizes.sum()
    half = t_quantile(count - 1, 1 - 2 * level) * spread
    value, p = sum(net for net, _ in groups) / pairs, flip_p([net for net, _ in groups])
    low, high = max(-1.0, min(centre - half, value)), min(1.0, max(centre + half, value))
    low = max(low, 1e-9) if p <= level else min(low, 0.0)
    p_worse = flip_p([-net for net, _ in groups])
    high = min(high, -1e-9) if p_worse <= level else max(high, 0.0)
    return Gain(pairs, value, (float(low), float(high)), p, p_worse)


def flip_p(nets: Sequence[int]) -> float:
    """Return the one-sided p-value of an exact sign-flip test on the groups' net changes."""
    sizes = [abs(net) for net in nets if net]
    chances = np.zeros(sum(sizes) + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] = chances[size:] + chances[:-size]
        chances /= 2
    return min(1.0, float(chances[sum(net for net in nets if net > 0) :].sum()))


def power(groups: int, mendable: float, slips: float, level: float) -> float:
    """Give the chance that `flip_p` is at most `level`, where each group nets one, none or -1.

    A share of the groups is `mendable`, and is mended. Either judge slips on a group by chance.
    """
    luck = slips * (1 - slips)
    up, down = mendable * (1 - luck) + (1 - mendable) * luck, (1 - mendable) * luck
    if not (groups and up):
        return 0.0
    moved = np.arange(groups + 1)
    chances = np.diff(special.bdtr(moved, groups, min(1.0, up + down)), prepend=0.0)
    # Of so many groups that moved, the most that may have moved down. It is found from above.
    most = np.clip(np.ceil(moved / 2 + special.ndtri(level) * np.sqrt(moved) / 2) + 2, 0, moved)
    while (over := (most >= 0) & (special.bdtr(np.maximum(most, 0), moved, 0.5) > level)).any():
        most[over] -= 1
    passes = special.bdtr(np.maximum(most, 0), moved, down / (up + down))
    return float(np.clip((chances * passes)[most >= 0].sum(), 0, 1))


def groups_needed(mendable: float, slips: float, level: float, wanted: float) -> int | None:
    """Give the fewest groups that have the `wanted` power. None if no panel could read so many."""
    sizes = range(_MOST_GROUPS + 1)
    found = bisect_left(sizes, True, key=lambda n: power(n, mendable, slips, level) >= wanted)
    return found if found in sizes else None
