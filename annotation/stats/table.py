"""The panel's ratings of one question, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


@dataclass(frozen=True)
class Scale:
    """The answers that can be given, in rising order. A code is a place in them."""

    level: Level
    labels: tuple[str, ...]
    values: Floats
    #: False for words in no order, whose values are only their places.
    ordered: bool = True
    #: Which of them count as categories for chance agreement. All do, if they were declared.
    counted: NDArray[np.bool_] | None = None

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Table:
    scale: Scale
    raters: tuple[str, ...]
    #: One entry a rating. No rater has two for an item, and every item has at least one.
    item: Ints
    rater: Ints
    code: Ints
    #: One entry an item: the draft that it was cut from, and its weight.
    drafts: Ints
    weights: Floats

    @cached_property
    def counts(self) -> Floats:
        """How many raters gave each item each answer."""
        shape = (len(self.drafts), len(self.scale))
        flat = np.bincount(self.item * shape[1] + self.code, minlength=shape[0] * shape[1])
        return flat.reshape(shape).astype(float)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.item, minlength=len(self.drafts)).astype(float)

    @cached_property
    def totals(self) -> Floats:
        return self.counts @ self.scale.values

    @cached_property
    def by_rater(self) -> list[Ints]:
        """Each rater's ratings, as places in `item`, `rater` and `code`."""
        order = np.argsort(self.rater, kind="stable")
        ends = np.cumsum(np.bincount(self.rater, minlength=len(self.raters)))
        return np.split(order, ends[:-1]) if self.raters else []

    @cached_property
    def middle(self) -> Ints:
        """The panel's answer: its lower median, so a tied flag is no; for words, the commonest."""
        if not self.scale.ordered:
            return np.asarray(self.counts.argmax(axis=1))
        return np.asarray((2 * self.counts.cumsum(axis=1) >= self.sizes[:, None]).argmax(axis=1))

    @property
    def weighted(self) -> bool:
        return bool(len(self.weights) and np.ptp(self.weights) > 1e-9)
