"""Which item a rater gets next, so that every pair of raters overlaps whenever they stop.

With k raters an item and R raters, a balanced design has each pair share (k − 1)/(R − 1) of one
rater's items. Nobody knows who will come or how long they will stay, so each choice steers towards
that share of what the slower of each pair has taken.
"""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping


def available(
    rater: str, holders: Mapping[str, Collection[str]], barred: Collection[str], per_item: int
) -> list[str]:
    return [
        item
        for item, names in holders.items()
        if len(names) < per_item and rater not in names and item not in barred
    ]


def choose(
    rater: str,
    holders: Mapping[str, Collection[str]],
    items: Iterable[str],
    per_item: int,
    raters: int,
    luck: random.Random,
) -> str:
    """One of `items`. `holders` has every item, with those who have rated it or hold it."""
    taken = Counter(name for names in holders.values() for name in names)
    shared = Counter(name for names in holders.values() if rater in names for name in names)
    share = (per_item - 1) / max(1, raters - 1, len({rater, *taken}) - 1)
    owed = {name: share * min(taken[rater] + 1, n) - shared[name] for name, n in taken.items()}

    def merit(item: str) -> tuple[float, int, float]:
        # The fall in the sum of squares of what is owed. Among equals, finish what is begun.
        gain = sum(owed[name] - 0.5 for name in holders[item])
        return round(gain, 9), len(holders[item]), luck.random()

    return max(items, key=merit)
