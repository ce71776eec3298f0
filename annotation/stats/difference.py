"""Whether two players differ, who cannot be told apart, and how many runs that takes."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray
from scipy import special

from annotation.stats.estimate import t_quantile

ALPHA = 0.05

#: Successes, and trials.
Count = tuple[int, int]
#: Successes and trials as effective counts of independent runs. They need not be whole.
Worth = tuple[float, float]

_SCORES = np.linspace(-7, 7, 561)
_WEIGHTS = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()

#: Power rises in a saw-tooth, so a smaller size is looked for this far below one that will do.
_LOOK_BACK = 20


@dataclass(frozen=True)
class Difference:
    """The first group less the second, with Bonferroni's interval and adjusted p-value."""

    value: float | None = None
    ci: tuple[float, float] | None = None
    p: float | None = None
    adjusted_p: float | None = None
    note: str | None = None

    @property
    def clear(self) -> bool:
        """Whether the difference is statistically significant after adjustment."""
        return self.adjusted_p is not None and self.adjusted_p < ALPHA


def agreed(first: Difference, second: Difference) -> Difference:
    """Return the first difference, significant only if the second is too, with the same sign.

    Its interval covers both, and its p is the larger.
    """
    if first.p is None or first.adjusted_p is None or first.value is None:
        return first
    same = second.value is not None and first.value * second.value > 0
    p, adjusted = (
        one if same and one is not None else 1.0 for one in (second.p, second.adjusted_p)
    )
    p, adjusted, ci = max(first.p, p), max(first.adjusted_p, adjusted), first.ci
    if ci:
        ends = (*ci, *(second.ci or ()))
        ci = on_its_side(first.value, min(ends), max(ends), adjusted)
    return Difference(first.value, ci, p, adjusted, first.note)


def higher_p(successes: NDArray[np.intp], n: int, other_n: int) -> NDArray[np.float64]:
    """Compute Fisher's one-sided p-values that the first rate is the higher.

    There is a row for each of `successes`, and a column for each count of the other arm. The
    hypergeometric tail is summed as the beta-binomial one that it equals, a whole row at once.
    """
    logs = special.gammaln(np.arange(n + other_n + 2) + 1.0)
    x, y = np.maximum(successes, 1)[:, None], np.arange(other_n + 1)
    ways = logs[other_n] - logs[y] - logs[other_n - y] + logs[n] - logs[x - 1] - logs[n - x]
    terms = np.exp(ways + logs[x + y - 1] + logs[n + other_n - x - y] - logs[n + other_n])
    return np.where(successes[:, None] == 0, 1.0, terms.cumsum(axis=1))


def fisher_p(first: Count, second: Count) -> float:
    """Return the p-value of Fisher's exact test, two-sided by doubling the smaller tail."""
    tails = (
        higher_p(np.array([a[0]]), a[1], b[1])[0, b[0]]
        for a, b in ((first, second), (second, first))
    )
    return tidy(min(1.0, 2 * float(min(tails))))


def tidy(p: float) -> float:
    """Round a p-value to nine digits, so that exactly 0.05 is never taken for less."""
    return float(f"{p:.9g}")


def of_rates(first: Worth, second: Worth, comparisons: int = 1) -> Difference:
    """Compare two rates by Fisher's test, with Fay, Proschan and Brittain's melded interval."""
    if not (first[1] and second[1]):
        return Difference(note="One side has no runs that this applies to.")
    first, second = ((round(x, 9), round(n, 9)) for x, n in (first, second))
    value = first[0] / first[1] - second[0] / second[1]
    if any(part % 1 for part in (*first, *second)):
        p = tidy(min(1.0, 2 * melded_p(first, second), 2 * melded_p(second, first)))
    else:
        p = fisher_p((int(first[0]), int(first[1])), (int(second[0]), int(second[1])))
    adjusted, tail = tidy(min(1.0, p * comparisons)), ALPHA / comparisons / 2
    low, high = _lowest(first, second, tail), -_lowest(second, first, tail)
    return Difference(value, on_its_side(value, low, high, adjusted), p, adjusted)


def melded_p(first: Worth, second: Worth) -> float:
    """Give Fisher's one-sided p that the first rate is the higher, for any counts."""
    return _melded(first, second)(0) if first[0] > 0 and second[0] < second[1] else 1.0


def on_its_side(value: float, low: float, high: float, p: float) -> tuple[float, float]:
    """Adjust an interval so that it excludes 0 exactly when the p-value is significant."""
    if p >= ALPHA:
        return min(low, 0.0), max(high, 0.0)
    return (max(low, 1e-9), high) if value > 0 else (low, min(high, -1e-9))


def of_means(first: Sequence[float], second: Sequence[float], comparisons: int = 1) -> Difference:
    """Compare two samples' means by Welch's test and interval."""
    if not (first and second):
        return Difference(note="One side has no runs that this applies to.")
    value = fmean(first) - fmean(second)
    if min(len(first), len(second)) < 2:
        return Difference(value, note="A test needs two runs a side.")
    if len(set(first)) == len(set(second)) == 1:
        # With no spread there are only two values, which Fisher's test can tell apart.
        p = fisher_p((len(first) * (first[0] != second[0]), len(first)), (0, len(second)))
        return Difference(value, None, p, min(1.0, p * comparisons), "Neither side's runs vary.")
    parts = [(variance(side) / len(side), len(side) - 1) for side in (first, second)]
    error = math.sqrt(sum(part for part, _ in parts))
    degrees = error**4 / sum(part**2 / free for part, free in parts)
    return t_test(value, error, degrees, comparisons)


def t_test(value: float, error: float, degrees: float, comparisons: int) -> Difference:
    """Test a difference from its standard error, with Bonferroni's correction of the interval."""
    p = 2 * float(special.stdtr(degrees, -abs(value) / error))
    half = t_quantile(degrees, 1 - ALPHA / comparisons) * error
    return Difference(value, (value - half, value + half), p, min(1.0, p * comparisons))


def _lowest(first: Worth, second: Worth, tail: float) -> float:
    """Return the melded lower confidence limit of the first rate less the second."""
    from scipy.optimize import brentq

    (x, n), (y, m) = first, second
    if not x:
        return -1.0 if y == m else -float(special.betaincinv(y + 1, m - y, 1 - tail))
    if y == m:
        return float(special.betaincinv(x, n - x + 1, tail)) - 1
    below = _melded(first, second)
    return float(brentq(lambda limit: below(limit) - tail, -1, 1, xtol=1e-9))


def _melded(first: Worth, second: Worth) -> Callable[[float], float]:
    """Return the distribution function of the first's lower limit less the second's upper one.

    At 0 it gives Fisher's one-sided p.
    """
    (x, n), (y, m) = first, second
    # The difference is also (1 - upper) - (1 - lower). Sum over whichever is the narrower.
    wide, narrow = (x, n - x + 1), (y + 1, m - y)
    if _beta_variance(*wide) < _beta_variance(*narrow):
        wide, narrow = narrow[::-1], wide[::-1]
    points = special.betaincinv(*narrow, special.ndtr(_SCORES))
    return lambda limit: float(_WEIGHTS @ special.betainc(*wide, np.clip(points + limit, 0, 1)))


def _beta_variance(a: float, b: float) -> float:
    return a * b / (a + b) ** 2 / (a + b + 1)


def holm(ps: Sequence[float]) -> list[float]:
    """Adjust p-values by Holm's method, keeping the order given."""
    adjusted, floor = [1.0] * len(ps), 0.0
    for place, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, ps[index] * (len(ps) - place)))
    return adjusted


def letters(size: int, apart: Iterable[tuple[int, int]]) -> list[tuple[str, ...]]:
    """Build a compact letter display: places that are not `apart` share a letter.

    It uses Piepho's insertion and absorption. The first place has "a".
    """
    groups = {frozenset(range(size))}
    for pair in apart:
        split = {group for group in groups if group.issuperset(pair)}
        groups -= split
        halves = {group - {one} for group in split for one in pair}
        groups |= {half for half in halves if not any(half < other for other in groups | halves)}
    ordered = sorted(groups, key=sorted)
    return [
        tuple(_letter(number) for number, group in enumerate(ordered) if place in group)
        for place in range(size)
    ]


def _letter(number: int) -> str:
    """Name a group by its number from 0: "a" to "z", and then "a2" and so on."""
    again, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(again + 1) if again else "")


def power(rates: tuple[float, float], sizes: tuple[int, int], comparisons: int = 1) -> float:
    """Return the exact chance that Fisher's test finds the higher rate to be the higher."""
    (low, low_n), (high, high_n) = sorted(zip(rates, sizes, strict=True))
    chances = binomial(high_n, high)
    likely = np.flatnonzero(chances > 1e-10)
    found = higher_p(likely, high_n, low_n) * 2 * comparisons < ALPHA * (1 - 1e-9)
    return min(1.0, float(chances[likely] @ found @ binomial(low_n, low)))


def smallest(enough: Callable[[int], bool], most: int) -> int | None:
    """Find the least size that is `enough`, or None if doubling up to `most` finds none."""
    short, size = 0, 1
    while not enough(size):
        if size == most:
            return None
        short, size = size, min(most, size * 2)
    while size - short > 1:
        middle = (short + size) // 2
        short, size = (short, middle) if enough(middle) else (middle, size)
    while short > max(0, size - _LOOK_BACK):
        size = short if enough(short) else size
        short -= 1
    return size


def binomial(n: int, rate: float) -> NDArray[np.float64]:
    """Return the binomial probability of each count from 0 to `n`."""
    x = np.arange(n + 1)
    ways = -np.log(n + 1) - special.betaln(n - x + 1, x + 1)
    return np.asarray(np.exp(ways + special.xlogy(x, rate) + special.xlog1py(n - x, -rate)))
