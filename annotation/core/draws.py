"""Random draws keyed by seed, round and purpose, so that two players meet the same luck."""

import hashlib
import json
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import NormalDist
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Draws:
    """A source of random draws, each a hash of the seed, the round and the purpose.

    So no draw disturbs another, and each is the same in every version of Python.
    """

    seed: int

    def uniform(self, round_number: int, purpose: str) -> float:
        """Draw a number in [0, 1)."""
        digest = hashlib.sha256(json.dumps([self.seed, round_number, purpose]).encode()).digest()
        return (int.from_bytes(digest[:8], "big") >> 11) / 2**53

    def choice(self, round_number: int, purpose: str, options: Sequence[T]) -> T:
        return options[int(self.uniform(round_number, purpose) * len(options))]

    def weighted(self, round_number: int, purpose: str, weights: Sequence[float]) -> int:
        """Draw an index into `weights`, with chances in proportion to them."""
        totals = list(accumulate(weights))
        return bisect(totals[:-1], self.uniform(round_number, purpose) * totals[-1])

    def normal(self, round_number: int, purpose: str) -> float:
        return NormalDist().inv_cdf(self.uniform(round_number, purpose) or 0.5)
