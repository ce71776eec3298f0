"""Choose the passages that a round has time for, spread so as to give verdicts on questions."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from annotation.rating.population import Candidate
from annotation.stats.sampling import draw, probabilities

Method = Literal["random", "stratified", "decisive"]

#: How much likelier a decisive passage is to be drawn than another.
_DECISIVE_WEIGHT = 8.0


@dataclass(frozen=True)
class Drawn:
    candidate: Candidate
    probability: float
    stratum: str
    #: The probability that a draw at random would have given it, over the one that it had.
    weight: float = 1.0


def draw_evenly(candidates: Sequence[Candidate], size: int, luck: random.Random) -> list[Drawn]:
    """With equal probabilities, and in proportion across players."""
    chances = probabilities([1.0] * len(candidates), size)
    players = [candidate.source.stored.author or "" for candidate in candidates]
    return [Drawn(candidates[n], chances[n], "") for n in draw(chances, players, luck)]


def draw_passages(
    candidates: Sequence[Candidate],
    method: Method,
    seconds: float,
    wanted: Mapping[str, float],
    most: int,
    luck: random.Random,
) -> list[Drawn]:
    """`wanted` is how many more items each question needs for a verdict, the weightiest first.

    Each passage belongs to the group of its rarest question. Sizes are settled before anything is
    drawn, so the probabilities are exact.
    """
    frequency = Counter(question for candidate in candidates for question in candidate.questions)
    groups: dict[str, list[Candidate]] = {question: [] for question in wanted}
    for candidate in candidates:
        groups[min(candidate.questions, key=frequency.__getitem__)].append(candidate)
    groups = {question: group for question, group in groups.items() if group}
    drawn = []
    for question, size in _Allotment(groups, wanted, seconds, most).sizes().items():
        group = groups[question]
        strata = [_stratum(candidate, question, method) for candidate in group]
        counts = Counter(strata)
        if method == "stratified":
            weights = [1 / counts[stratum] for stratum in strata]
        else:
            weights = [
                _DECISIVE_WEIGHT if method == "decisive" and c.decisive else 1.0 for c in group
            ]
        chances = probabilities(weights, size)
        drawn += [
            Drawn(group[n], chances[n], strata[n], round(size / len(group) / chances[n], 12))
            for n in draw(chances, strata, luck)
        ]
    return drawn


def _stratum(candidate: Candidate, question: str, method: Method) -> str:
    source = candidate.source
    if method == "stratified":
        level = source.levels.get(question, "unjudged")
        return f"{question}; {source.stored.author or 'imported'}; {level}"
    return f"{question}; decisive" if method == "decisive" and candidate.decisive else question


class _Allotment:
    """How many passages to draw from each group."""

    def __init__(
        self,
        groups: Mapping[str, Sequence[Candidate]],
        wanted: Mapping[str, float],
        seconds: float,
        most: int,
    ) -> None:
        self._groups, self._short = groups, dict(wanted)
        self._seconds, self._most = seconds, most
        self._sizes = dict.fromkeys(groups, 0)
        self._cost = {name: fmean(c.seconds for c in group) for name, group in groups.items()}
        self._covers = {
            name: Counter(q for c in group for q in c.questions) for name, group in groups.items()
        }

    def sizes(self) -> dict[str, int]:
        if not any(self._fits(name, 1) for name in self._groups):
            return {}
        # One from each, or some passages could never be drawn and no weight would make up for them.
        for name in self._groups:
            self._add(name, 1)
        # Then whole verdicts, one question at a time: two thirds of one is worth little.
        for name in self._groups:
            if (more := math.ceil(self._short[name])) > 0 and self._fits(name, more):
                self._add(name, more)
        while room := [name for name in self._groups if self._fits(name, 1)]:
            self._add(max(room, key=self._short.__getitem__), 1)
        return self._sizes

    def _fits(self, name: str, more: int) -> bool:
        return (
            self._sizes[name] + more <= len(self._groups[name])
            and more * self._cost[name] <= self._seconds
            and sum(self._sizes.values()) + more <= self._most
        )

    def _add(self, name: str, more: int) -> None:
        self._sizes[name] += more
        self._seconds -= more * self._cost[name]
        for question, count in self._covers[name].items():
            self._short[question] -= more * count / len(self._groups[name])
