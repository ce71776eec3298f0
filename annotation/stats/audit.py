"""From the runs that a panel has checked to all of them. Nothing here is drawn at random.

How many outcomes a judge got wrong is bounded by a test that may be looked at after every answer.
In each stratum it is the prior-posterior ratio martingale for sampling without replacement
(Waudby-Smith and Ramdas 2020), made one-sided. The strata's are multiplied, and a total is ruled
out only if every way of sharing it among them is (as in Spertus and Stark 2022).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from math import log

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

#: Of the looks that might have given the tightest bound, how many of the latest are tried.
_LOOKS = 12
#: About the number of errors against which half of the stake is bet.
_EVEN = 6
#: Added to both sides of a player's prior, so that a flawless sample still leaves room for doubt.
_DOUBT = 0.08
_GRID = np.linspace(0, 1, 2001)


@dataclass(frozen=True)
class Stratum:
    size: int
    #: Of its runs, how many the judge is known to have got wrong and right, drawn or not.
    wrong: int
    right: int


#: A stratum's place, and whether the judge was wrong on its next run. None if that is in dispute.
Draw = tuple[int, bool | None]


def most_wrong(strata: Sequence[Stratum], draws: Sequence[Draw], tried: int = 1) -> int:
    """A 95% upper bound for all of the judges `tried`. A run that is in dispute counts as wrong."""
    return int(_not_ruled_out(strata, draws, ALPHA / tried, upper=True).max())


def least_wrong(strata: Sequence[Stratum], draws: Sequence[Draw]) -> int:
    """A 95% lower bound. A run that is in dispute counts as right."""
    return int(_not_ruled_out(strata, draws, ALPHA, upper=False).min())


def _not_ruled_out(
    strata: Sequence[Stratum], draws: Sequence[Draw], alpha: float, *, upper: bool
) -> Ints:
    """The totals that no look has ruled out. Evidence peaks just before a draw goes against it."""
    seen = [(place, upper if wrong is None else wrong) for place, wrong in draws]
    peaks = [n for n in range(1, len(seen)) if seen[n][1] == upper != seen[n - 1][1]]
    evidence = []
    for look in [*peaks[-_LOOKS:], len(seen)]:
        counts = Counter(seen[:look])
        each = (
            _evidence(one, counts[place, True], counts[place, False], upper=upper)
            for place, one in enumerate(strata)
        )
        evidence.append(reduce(_least_sums, each, np.zeros(1)))
    strongest = np.max(evidence, axis=0)
    left = np.flatnonzero((strongest < -log(alpha)) | (strongest == strongest.min()))
    return np.asarray(left + sum(one.wrong for one in strata))


@lru_cache(maxsize=4096)
def _evidence(stratum: Stratum, wrong: int, right: int, *, upper: bool) -> Floats:
    """Against each number of errors that the stratum can have, as a logarithm.

    Part of the stake is kept back, so that one stratum cannot undo what the others show.
    """
    possible = slice(stratum.wrong, stratum.size - stratum.right + 1)
    total = np.arange(stratum.size + 1.0)
    if not wrong + right:
        return np.zeros(len(total[possible]))
    fits = (total >= wrong) & (stratum.size - total >= right)
    likely = np.where(fits, _ways(total, wrong) + _ways(stratum.size - total, right), -np.inf)
    # The alternative to each total is those on one side of it. Few errors are likelier than many.
    prior, step = -np.log1p(total) * (0.5 if upper else 1), 1 if upper else -1
    mixed, mass = (np.logaddexp.accumulate(one[::step])[::step] for one in (likely + prior, prior))
    # A total that does not fit is beyond all belief, or else only a disputed run stands against it.
    ratio = np.where(np.isinf(mixed), -np.inf, np.inf)
    ratio[fits] = (mixed - mass)[fits] - likely[fits]
    # A small total can hardly be shown to be too high, so little is staked against it.
    odds = 3 * np.log((total + 1) / _EVEN) if upper else np.zeros(len(total))
    return np.asarray(np.logaddexp(0, odds + ratio) - np.logaddexp(0, odds))[possible]


def _ways(among: Floats, drawn: int) -> Floats:
    return np.asarray(
        special.gammaln(among + 1) - special.gammaln(np.maximum(among - drawn, 0) + 1)
    )


def _least_sums(first: Floats, second: Floats) -> Floats:
    """For each total of two places, the least sum of what stands at them."""
    short, long = sorted((first, second), key=len)
    least = np.full(len(short) + len(long) - 1, np.inf)
    for place, value in enumerate(short):
        part = least[place : place + len(long)]
        np.minimum(part, long + value, out=part)
    return least


@dataclass(frozen=True)
class Checked:
    """Runs of one kind that the panel has settled, and how many of them it overturned."""

    runs: int = 0
    overturned: int = 0


def overturned(
    unread: int, own: Checked, others: Checked, disputed: int = 0, alarms: float = 1.0
) -> Floats:
    """The chance of each number of overturns among a player's unsettled runs of one kind.

    The other players count for one run and no more, since a judge can favour just one player. A run
    that will be overturned is first `disputed`, and so is a share `alarms` of the rest.
    """
    share = (others.overturned + 0.5) / (others.runs + 1)
    a = own.overturned + share + _DOUBT
    b = own.runs - own.overturned + 1 - share + _DOUBT
    j, k = np.arange(disputed + 1)[:, None], np.arange(unread + 1)
    logs = (disputed - j) * log(alarms) + special.betaln(a + j + k, b + disputed + unread - j - k)
    logs -= special.betaln(disputed - j + 1, j + 1) + special.betaln(unread - k + 1, k + 1)
    chances = np.bincount((j + k).ravel(), np.exp(logs - logs.max()).ravel())
    return np.asarray(chances / chances.sum())


@dataclass(frozen=True)
class Passes:
    """How many of a player's runs the panel would pass, as far as that is known."""

    #: Of each number, from none to all of the runs.
    chances: Floats
    #: How many of the runs' outcomes are known.
    known: int

    @classmethod
    def of(cls, outcomes: Sequence[bool], unknown: Iterable[Floats] = ()) -> "Passes":
        """`unknown` has, for each group of the other runs, the chances of its passes."""
        certain = np.zeros(len(outcomes) + 1)
        certain[sum(outcomes)] = 1
        return cls(reduce(np.convolve, unknown, certain), len(outcomes))

    @property
    def runs(self) -> int:
        return len(self.chances) - 1

    @property
    def count(self) -> Count | None:
        """If every outcome is known."""
        return (int(self.chances.argmax()), self.runs) if self.known == self.runs else None

    @cached_property
    def likely(self) -> Ints:
        return np.flatnonzero(self.chances > 1e-9)

    @cached_property
    def estimate(self) -> Estimate:
        """Wilson's interval, as a confidence distribution, averaged over the numbers of passes."""
        from scipy.optimize import brentq

        if self.count:
            return share_of(*self.count)
        shares, weights = self.likely / self.runs, self.chances[self.likely]

        def below(rate: float, wanted: float) -> float:
            scores = (rate - shares) / np.sqrt(rate * (1 - rate) / self.runs)
            return float(weights @ special.ndtr(scores)) - wanted

        edge, tail = 1e-12, ALPHA / 2
        low = 0.0 if below(edge, tail) >= 0 else brentq(below, edge, 1 - edge, (tail,))
        high = 1.0 if below(1 - edge, 1 - tail) <= 0 else brentq(below, edge, 1 - edge, (1 - tail,))
        return Estimate(self.known, float(weights @ shares), (low, high))

    def beyond(self, rate: float, margin: float) -> float:
        """The chance that the panel's rate is more than `margin` away on its likelier side."""
        gaps = np.round(np.arange(self.runs + 1) / self.runs - rate, 9)
        return float(max(self.chances[gaps > margin].sum(), self.chances[gaps < -margin].sum()))


def differ_p(first: Passes, second: Passes) -> float:
    """Fisher's p, with each tail averaged over the numbers of passes that the two may have."""
    tails = (
        a.chances[a.likely] @ higher_p(a.likely, a.runs, b.runs) @ b.chances
        for a, b in ((first, second), (second, first))
    )
    return tidy(min(1.0, 2 * float(min(tails))))


def difference(first: Passes, second: Passes, comparisons: int) -> Difference:
    """The melded interval, averaged likewise, on a grid."""
    if first.count and second.count:
        return of_rates(first.count, second.count, comparisons)
    value, p = (first.estimate.value or 0) - (second.estimate.value or 0), differ_p(first, second)
    adjusted, tail = tidy(min(1.0, p * comparisons)), ALPHA / comparisons / 2
    low, high = _lowest(first, second, tail), -_lowest(second, first, tail)
    return Difference(value, on_its_side(value, low, high, adjusted), p, adjusted)


def _lowest(first: Passes, second: Passes, tail: float) -> float:
    """A quantile of the first's lower confidence distribution less the second's upper one."""
    # The second's upper distribution is one less the lower one of its failures.
    total = np.convolve(_lower(first.chances), _lower(second.chances[::-1]))
    return _quantile(total, tail) / (len(_GRID) - 1) - 1


def _quantile(chances: Floats, tail: float) -> float:
    """The place below which `tail` of the chances lie, with each spread evenly around its own.

    So the result moves smoothly with the chances, and a rounding error cannot shift it by a step.
    """
    below = np.concatenate([[0.0], chances.cumsum()])
    return max(0.0, float(np.interp(tail, below, np.arange(len(below)) - 0.5)))


def _lower(chances: Floats) -> Floats:
    passes = np.flatnonzero(chances[1:] > 1e-9) + 1
    edges = np.minimum(1, _GRID + _GRID[1] / 2)
    below = chances[passes] @ special.betainc(
        passes[:, None], len(chances) - passes[:, None], edges
    )
    return np.asarray(np.diff(below + chances[0], prepend=0))
