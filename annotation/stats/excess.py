"""How much more often a judge differs from a rater, on the outcome, than two raters differ.

That is the judge's excess. Each run gives an unbiased guess at it, and each bound comes from
betting against the values beyond it (Waudby-Smith and Ramdas 2024), so it holds at every look.
Whatever is not yet known of a run counts against the bound that is being taken.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, product
from math import log
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The excess that a judge may have.
MARGIN = 0.10

#: How far "a rater" is a text's second reader, and not its first. Only the first's part needs
#: second opinions drawn at random, which are few. Either alone would hang on who came first.
SECOND = 0.75

Answer = Literal["cleared", "failed", "open"]
_Floats = NDArray[np.float64]

_LEVEL = 0.05
#: The share of its wealth that a bet loses on the worst run. It suits a judge that is 3% wrong.
_STAKE = 0.72
#: The least that a text's excess can average: p - 2p(1 - p), if a share p of raters differ.
_UNREAD = -1 / 8
#: Of the runs so far, at most one in so many is passed over for being in a rater's hand.
_PASSED_OVER = 8
#: How many futures are tried, and how many runs ahead, to say how much more must be read.
_FUTURES, _HORIZON = 200, 2_000


class TwoReadings(NamedTuple):
    """A run's outcome by its first two raters. None is an outcome that is not known."""

    #: The outcome by the run's own judge. A first rater who differs from it calls a second.
    played: bool
    first: bool | None = None
    second: bool | None = None
    #: One over the chance of a second rater who is called regardless, if this text drew one.
    weight: float = 0.0
    #: No earlier run rests on the same answers. The others are no new evidence.
    fresh: bool = True
    #: The whole panel agrees, so every run with these words counts toward failing a judge.
    unanimous: bool = False
    #: A rater has been given its text, and nothing yet says how it will go.
    waiting: bool = False


@cache
def _guesses(pair: TwoReadings, judge: bool | None) -> tuple[float, float]:
    """Return one run's lowest and highest estimate of a judge's excess disagreement.

    The guess that can clear a judge holds it to a blend of its two raters. The one that can fail
    it takes each split that was seen for two, since one that begins with agreement is seldom seen.
    """
    lows, highs = [], []
    known = (judge, pair.first, pair.second)
    for own, first, second in product(*((True, False) if one is None else (one,) for one in known)):
        differs, split, called = float(own != first), first != second, first != pair.played
        lows.append(differs - 2 if split and called else differs)
        blend = SECOND * (own != second) + (1 - SECOND) * differs
        highs.append(differs + (1.0 if called else pair.weight) * (blend - split - differs))
    unread = pair.first is None and pair.second is None
    return _UNREAD if unread else min(lows), max(highs)


@dataclass(frozen=True)
class Excess:
    """A sequential test of whether a judge disagrees with raters more than they do themselves.

    It takes all of the judge's runs, in a random order.
    """

    pairs: Sequence[TwoReadings]
    #: The judge's own outcome of each, or None where it has not read the text.
    judged: Sequence[bool | None]
    #: How many judges share the 5% chance of being cleared by luck.
    tried: int = 1

    @cached_property
    def _read(self) -> list[tuple[TwoReadings, bool]]:
        """The runs read by a rater and the judge, up to where the order was mostly followed."""
        both = list(zip(self.pairs, self.judged, strict=True))
        steps = (-1 if pair.first is None or own is None else 1 for pair, own in both)
        leads = list(accumulate(steps, initial=0))
        if max(leads):
            both = both[: len(leads) - 1 - leads[::-1].index(max(leads))]
        return [(pair, own) for pair, own in both if pair.first is not None and own is not None]

    @property
    def texts(self) -> int:
        """How many separate readings the estimates rest on."""
        return sum(pair.fresh for pair, _ in self._read)

    @cached_property
    def from_rater(self) -> float | None:
        """How often the judge differs from a rater."""
        return fmean(own != pair.first for pair, own in self._read) if self._read else None

    @cached_property
    def between_raters(self) -> float | None:
        """How often two raters differ. None while no objection has had its second opinion."""
        called = [pair for pair, _ in self._read if pair.first != pair.played]
        splits = [pair.first != pair.second for pair in called if pair.second is not None]
        if not self._read or (called and not splits):
            return None
        objections = len(called) / len(self._read)
        seen = objections * fmean(splits or [0])
        return seen + min(seen, 1 - objections)

    @property
    def value(self) -> float | None:
        """The excess: the rate of judge-rater disagreement, less that between two raters."""
        if self.from_rater is None or self.between_raters is None:
            return None
        return self.from_rater - self.between_raters

    @cached_property
    def answer(self) -> Answer:
        """The verdict on the judge: "cleared", "failed" or still "open".

        A bet that was won stays won, unless the estimate has since crossed the margin.
        """
        value, (lows, highs) = self.value, self._guessed
        beyond = value is not None and round(value, 9) >= MARGIN
        if not beyond and _is_won(self._under(highs, MARGIN), self.tried).any():
            return "cleared"
        return "failed" if beyond and _is_won(self._over(lows, MARGIN), 1).any() else "open"

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The bounds on the excess, each one-sided at 95% and valid at every look."""
        lows, highs = self._guessed
        most = _edge(lambda m: self._under(highs, m).max(initial=0), self.tried, -1.0, 1.0)
        least = _edge(lambda m: self._over(lows, m).max(initial=0), 1, 1.0, -1.0)
        inside = (least, most) if self.value is None else (self.value, self.value)
        return min(least, *inside), max(most, *inside)

    def runs_needed(self) -> int | None:
        """Estimate by simulation how many runs the panel must read to reach a verdict.

        None if reading every run would more likely than not leave it open.
        """
        luck, known = np.random.default_rng(0), np.array(self._guessed).T[:_HORIZON]
        called = [pair for pair, _ in self._read if pair.first != pair.played]
        seconds = [pair.first == pair.second for pair in called if pair.second is not None]
        upheld = (sum(seconds) + 1) / (len(seconds) + 2)
        # An unread run goes as one that was read, and an objection as the others have.
        seen = np.array([_guesses(pair, own) for pair, own in self._read] or [(0.0, 0.0)])
        unread = np.array([pair.first is None for pair in self.pairs[:_HORIZON]])
        futures = np.where(unread[:, None], luck.choice(seen, (_FUTURES, len(known))), known)
        lows, highs = futures[..., 0], futures[..., 1]
        waiting, stands = (lows < 0) & (highs > 0), luck.random(lows.shape) < upheld
        highs = np.where(waiting & ~stands, -0.5, highs)
        lows = np.where(waiting & stands, highs, lows)
        won = _is_won(self._under(highs, MARGIN), self.tried) | _is_won(self._over(lows, MARGIN), 1)
        reached = np.logical_or.accumulate(won, axis=1).sum(axis=0) >= _FUTURES // 2
        return int(reached.argmax()) + 1 if reached.any() else None

    @cached_property
    def _guessed(self) -> tuple[_Floats, _Floats]:
        """Every run's lowest estimate of the excess, and every run's highest."""
        both = np.array(list(map(_guesses, self.pairs, self.judged))).reshape(-1, 2)
        return both[:, 0], both[:, 1]

    @cached_property
    def _counts(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether each run may count toward clearing the judge, and toward failing it."""
        fresh = np.array([pair.fresh for pair in self.pairs], dtype=bool)
        return fresh, fresh | np.array([pair.unanimous for pair in self.pairs], dtype=bool)

    @cached_property
    def _floor(self) -> float:
        """The lowest estimate of the excess that any run could give."""
        in_play = all(own == p.played for p, own in zip(self.pairs, self.judged, strict=True))
        return -1.0 if in_play else -2.0

    @cached_property
    def _staked(self) -> _Floats:
        """The stake on each run. A few that a rater is still reading have none."""
        stakes, passed = np.full(len(self.pairs), _STAKE), 0
        for place, pair in enumerate(self.pairs):
            if pair.waiting and passed * _PASSED_OVER <= place:
                stakes[place], passed = 0, passed + 1
        return stakes

    def _under(self, highs: _Floats, margin: float) -> _Floats:
        """Return the log wealth, run by run, from betting that the excess is under `margin`."""
        return self._wealth((1 - highs) / (1 - margin), self._counts[0])

    def _over(self, lows: _Floats, margin: float) -> _Floats:
        """Return the log wealth, run by run, from betting that the excess is over `margin`."""
        return self._wealth((lows - self._floor) / (margin - self._floor), self._counts[1])

    def _wealth(self, payouts: _Floats, counts: NDArray[np.bool_]) -> _Floats:
        """Give the logarithm of a bettor's wealth after each run. A fair payout averages 1.

        The runs that do not count may together lose, but never gain.
        """
        runs = payouts.shape[-1]
        gains = np.log1p(self._staked[:runs] * (payouts - 1))
        own, rest = ((gains * part).cumsum(axis=-1) for part in (counts[:runs], ~counts[:runs]))
        return np.asarray(own + np.minimum(rest, 0))


def _is_won(wealth: _Floats, tried: int) -> NDArray[np.bool_]:
    """Say where log wealth is significant at 5%, shared among the `tried` judges."""
    return wealth >= log(tried / _LEVEL)


def _edge(wealth_at: Callable[[float], float], tried: int, safe: float, beyond: float) -> float:
    """Find a confidence bound by bisection: the first excess from `safe` that a bet rules out."""
    for _ in range(40):
        middle = (safe + beyond) / 2
        if wealth_at(middle) >= log(tried / _LEVEL):
            beyond = middle
        else:
            safe = middle
    return beyond
