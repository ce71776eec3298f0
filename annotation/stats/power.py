"""How many trials it takes for `difference.of_rates` to separate two rates."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import special

from annotation.stats.difference import ALPHA, higher_p

#: Power rises in a saw-tooth, so a smaller size is looked for this far below one that will do.
_LOOK_BACK = 20


def power(rates: tuple[float, float], sizes: tuple[int, int], comparisons: int = 1) -> float:
    """The exact chance that the test finds the higher rate to be the higher."""
    (low, low_n), (high, high_n) = sorted(zip(rates, sizes, strict=True))
    chances = _binomial(high_n, high)
    likely = np.flatnonzero(chances > 1e-10)
    found = higher_p(likely, high_n, low_n) * 2 * comparisons < ALPHA * (1 - 1e-9)
    return min(1.0, float(chances[likely] @ found @ _binomial(low_n, low)))


def smallest(enough: Callable[[int], bool], most: int) -> int | None:
    """The least size that is enough, or None if doubling up to `most` finds none."""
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


def _binomial(n: int, rate: float) -> NDArray[np.float64]:
    x = np.arange(n + 1)
    ways = -np.log(n + 1) - special.betaln(n - x + 1, x + 1)
    return np.asarray(np.exp(ways + special.xlogy(x, rate) + special.xlog1py(n - x, -rate)))
