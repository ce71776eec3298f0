"""Which item a rater gets next, so that every pair of raters overlaps whenever they stop.

With k raters an item and R raters, a balanced design has each pair share (k − 1)/(R − 1) of one
rater's items. Nobody knows who will come or how long they will stay, so each choice steers towards
that share of what the slower of each pair has taken.
"""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain


def available(
    rater: str, holders: Mapping[str, Collection[str]], barred: Collection[str], per_item: int
) -> list[str]:
    return [
        item
        for item, names in holders.items()
        if len(names) < per_item and rater not in names and item not in barred
    ]


class Chooser:
    """For one rater. `holders` has every item, with those who have rated it or hold it."""

    def __init__(
        self, rater: str, holders: Mapping[str, set[str]], per_item: int, raters: int
    ) -> None:
        self._rater, self._holders = rater, holders
        self._taken = Counter(chain.from_iterable(holders.values()))
        self._shared = Counter(chain.from_iterable(n for n in holders.values() if rater in n))
        self._share = (per_item - 1) / max(1, raters - 1, len({rater, *self._taken}) - 1)

    def take(self, items: Sequence[str], luck: random.Random) -> str:
        """One of `items`, which the rater then holds."""
        # The fall in the sum of squares of what is owed, in whole numbers so that ties are exact.
        own = self._taken[self._rater] + 1
        gain = {
            name: round(1e9 * (self._share * min(own, taken) - self._shared[name] - 0.5))
            for name, taken in self._taken.items()
        }.__getitem__
        # Among equals, finish what is begun.
        merits = [
            (sum(map(gain, names)), len(names)) if names else (0, 0)
            for names in map(self._holders.__getitem__, items)
        ]
        best = max(merits)
        item = luck.choice([one for one, merit in zip(items, merits, strict=True) if merit == best])
        self._holders[item].add(self._rater)
        self._taken[self._rater] += 1
        self._shared.update(self._holders[item])
        return item
