"""From the texts that a panel has checked to how many of a player's runs it would pass.

Nothing here is drawn at random.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np
from scipy import special

from annotation.stats.difference import (
    ALPHA,
    Count,
    Difference,
    higher_p,
    of_rates,
    on_its_side,
    tidy,
)
from annotation.stats.estimate import Estimate, share_of
from annotation.stats.jackknife import Floats, Ints

#: Added to both sides of a player's prior, so that a flawless sample still leaves room for doubt.
_DOUBT = 0.08
_GRID = np.linspace(0, 1, 2001)
#: Where the chance of an overturn is cut into cells. They are finest near 0 and 1.
_EDGES = np.sin(np.linspace(0, np.pi / 2, 201)) ** 2
_RATES = (_EDGES[1:] + _EDGES[:-1]) / 2


@dataclass(frozen=True)
class SettledTexts:
    """Separate texts of one kind that the panel has settled, and how many it overturned."""

    texts: int = 0
    overturned: float = 0


@dataclass(frozen=True)
class Unsettled:
    """A Bayesian model of how many of a player's unsettled runs the panel would pass.

    The judge passed all of them or failed all of them. The other players count for one text and no
    more, since a judge can favour just one player.
    """

    #: Whether the judge passed them.
    passed: bool
    #: For each text, how many of the runs have it. They stand or fall together.
    unread: tuple[int, ...]
    #: For each text to which one rater has objected, how many of the runs have it.
    disputed: tuple[int, ...] = ()
    own: SettledTexts = SettledTexts()
    others: SettledTexts = SettledTexts()
    #: How often a rater objects to an outcome that then stands.
    alarms: float = 1.0

    @property
    def runs(self) -> int:
        return sum(self.unread) + sum(self.disputed)

    @cached_property
    def expected(self) -> tuple[float, float]:
        """The chance that an unread run passes, and that a disputed one does.

        Only what the panel has found moves it, so with no overturn it is the judge's outcome.
        """
        own, others, objections = self.own, self.others, len(self.disputed)
        upheld = float(self._belief @ self._upheld)
        elsewhere = others.overturned / others.texts if others.texts else 0.0
        rate = (own.overturned + objections * upheld + elsewhere) / (own.texts + objections + 1)
        return (1 - rate, 1 - upheld) if self.passed else (rate, upheld)

    @property
    def passes(self) -> float:
        """The expected number of these runs that the panel would pass."""
        return self.expected[0] * sum(self.unread) + self.expected[1] * sum(self.disputed)

    @cached_property
    def variance(self) -> float:
        """The variance of the number of these runs that the panel would pass."""
        parts = ((self.unread, _RATES), (self.disputed, self._upheld))
        means = sum(sum(sizes) * chance for sizes, chance in parts)
        within = sum(sum(n * n for n in sizes) * chance * (1 - chance) for sizes, chance in parts)
        return float(self._belief @ (within + (means - self._belief @ means) ** 2))

    @cached_property
    def chances(self) -> Floats:
        """The probability of each number of passes, from the characteristic function."""
        turns = np.exp(-2j * np.pi * np.fft.rfftfreq(self.runs + 1))
        function = np.ones((len(_RATES), len(turns)), dtype=complex)
        for sizes, chance in ((self.unread, _RATES), (self.disputed, self._upheld)):
            for size, texts in Counter(sizes).items():
                function *= (1 + chance[:, None] * (turns**size - 1)) ** texts
        overturns = np.fft.irfft(self._belief @ function, self.runs + 1).clip(0)
        return np.asarray(overturns[::-1] if self.passed else overturns)

    @cached_property
    def _objected(self) -> Floats:
        """The chance that a rater objects to a text, for each overturn rate in `_RATES`."""
        return np.asarray(_RATES + (1 - _RATES) * self.alarms)

    @property
    def _upheld(self) -> Floats:
        """The chance that an objection is upheld, for each overturn rate in `_RATES`."""
        return np.asarray(_RATES / self._objected)

    @cached_property
    def _belief(self) -> Floats:
        """The posterior over `_RATES` of the chance that the panel overturns the judge."""
        own, share = self.own, (self.others.overturned + 0.5) / (self.others.texts + 1)
        a, b = own.overturned + share + _DOUBT, own.texts - own.overturned + 1 - share + _DOUBT
        belief = _beta(a, b) * self._objected ** len(self.disputed)
        return np.asarray(belief / belief.sum())


@lru_cache(maxsize=4096)
def _beta(a: float, b: float) -> Floats:
    """Return the probability that a beta distribution gives to each cell between `_EDGES`."""
    return np.asarray(np.diff(special.betainc(a, b, _EDGES)).clip(0))


@dataclass(frozen=True)
class Passes:
    """How many of a player's runs the panel would pass, as far as that is known."""

    #: Whether each run passes, of those whose outcome is known.
    outcomes: Sequence[bool]
    unsettled: Sequence[Unsettled] = ()
    #: How many of the runs are worth one independent run, where some are repeats.
    design_effect: float = 1.0

    @property
    def known(self) -> int:
        return len(self.outcomes)

    @cached_property
    def runs(self) -> int:
        return self.known + sum(one.runs for one in self.unsettled)

    @property
    def count(self) -> Count | None:
        """The passes and the runs, if every outcome is known."""
        return (sum(self.outcomes), self.runs) if self.known == self.runs else None

    @property
    def rate(self) -> float:
        """The expected share of the runs that the panel would pass."""
        return (sum(self.outcomes) + sum(one.passes for one in self.unsettled)) / self.runs

    @cached_property
    def chances(self) -> Floats:
        """The probability of each number of passes, from none to all of the runs."""
        certain = np.zeros(self.known + 1)
        certain[sum(self.outcomes)] = 1
        return reduce(np.convolve, (one.chances for one in self.unsettled), certain)

    @cached_property
    def likely(self) -> Ints:
        """The numbers of passes whose probability is not negligible."""
        return np.flatnonzero(self.chances > 1e-9)

    @cached_property
    def estimate(self) -> Estimate:
        """The pass rate, with Wilson's interval averaged over the possible numbers of passes."""
        from scipy.optimize import brentq

        if self.count and self.design_effect == 1:
            return share_of(*self.count)
        shares, weights = self.likely / self.runs, self.chances[self.likely]

        def below(rate: float, wanted: float) -> float:
            """Return the confidence that the true rate is below `rate`, less `wanted`."""
            scores = (rate - shares) / np.sqrt(rate * (1 - rate) * self.design_effect / self.runs)
            return float(weights @ special.ndtr(scores)) - wanted

        edge, tail = 1e-12, ALPHA / 2
        low = 0.0 if below(edge, tail) >= 0 else brentq(below, edge, 1 - edge, (tail,))
        high = 1.0 if below(1 - edge, 1 - tail) <= 0 else brentq(below, edge, 1 - edge, (1 - tail,))
        return Estimate(self.known, self.rate, (min(low, self.rate), max(high, self.rate)))


def differ_p(first: Passes, second: Passes) -> float:
    """Return Fisher's two-sided p for two pass rates, averaged over their possible counts."""
    tails = (
        a.chances[a.likely] @ higher_p(a.likely, a.runs, b.runs) @ b.chances
        for a, b in ((first, second), (second, first))
    )
    tail = float(min(tails))
    if (effect := max(first.design_effect, second.design_effect)) > 1:
        tail = float(special.ndtr(special.ndtri(tail) / np.sqrt(effect)))
    return tidy(min(1.0, 2 * tail))


def difference(first: Passes, second: Passes, comparisons: int) -> Difference:
    """Compare two pass rates, with the test and interval averaged over their possible counts."""
    if not (first.runs and second.runs):
        return Difference(note="One side has no runs that this applies to.")
    if first.count and second.count:
        return of_rates(first.count, second.count, comparisons)
    value, p = first.rate - second.rate, differ_p(first, second)
    adjusted, tail = tidy(min(1.0, p * comparisons)), ALPHA / comparisons / 2
    low, high = _lowest(first, second, tail), -_lowest(second, first, tail)
    return Difference(value, on_its_side(value, low, high, adjusted), p, adjusted)


def _lowest(first: Passes, second: Passes, tail: float) -> float:
    """Return the melded lower confidence limit of the first pass rate less the second."""
    # The second's upper distribution is one less the lower one of its failures.
    total = np.convolve(_lower(first.chances), _lower(second.chances[::-1]))
    return _quantile(total, tail) / (len(_GRID) - 1) - 1


def _quantile(chances: Floats, tail: float) -> float:
    """Return the interpolated index below which `tail` of the probability lies.

    So the result moves smoothly with the chances, and a rounding error cannot shift it by a step.
    """
    below = np.concatenate([[0.0], chances.cumsum()])
    return max(0.0, float(np.interp(tail, below, np.arange(len(below)) - 0.5)))


def _lower(chances: Floats) -> Floats:
    """Return a rate's lower confidence distribution on `_GRID`, averaged over its counts."""
    passes = np.flatnonzero(chances[1:] > 1e-9) + 1
    edges = np.minimum(1, _GRID + _GRID[1] / 2)
    below = chances[passes] @ special.betainc(
        passes[:, None], len(chances) - passes[:, None], edges
    )
    return np.asarray(np.diff(below + chances[0], prepend=0))
