"""How many runs, or people, it takes to tell two rates apart by the results' own test."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.stats.difference import power, smallest

#: The largest arm that is tried.
MOST = 5_000
MAX_COMPARISONS = 1_000

PLANNER_NOTE = (
    "Sizes are for one version. Only a person's first run counts, so a run by people is a person; "
    "with two versions, recruit twice as many, and more for those who will not finish."
)


@dataclass(frozen=True)
class PlannerInput:
    """The inputs of a power analysis: two rates to tell apart, the power wanted and the arms."""

    first: float
    second: float
    power: float = 0.8
    comparisons: int = 1
    #: Runs of the second arm for each of the first; or else all that the second arm will have.
    ratio: float | None = None
    fixed: int | None = None

    def __post_init__(self) -> None:
        if not (0 <= self.first <= 1 and 0 <= self.second <= 1):
            raise InputError("A rate is a fraction from 0 to 1, such as 0.9.")
        if self.first == self.second:
            raise InputError("The two rates are equal, so no number of runs separates them.")
        if not 0 < self.power < 1:
            raise InputError("The power must be above 0 and below 1, such as 0.8.")
        if not 1 <= self.comparisons <= MAX_COMPARISONS:
            raise InputError(f"The comparisons must be from 1 to {MAX_COMPARISONS:,}.")
        if self.ratio is not None and self.fixed is not None:
            raise InputError("Give a ratio or a fixed second arm, not both.")
        if self.ratio is not None and not 0.01 <= self.ratio <= 100:
            raise InputError("The ratio must be from 0.01 to 100.")
        if self.fixed is not None and not 1 <= self.fixed <= MOST:
            raise InputError(f"The fixed arm must have from 1 to {MOST:,} runs.")

    def sizes(self, first: int) -> tuple[int, int]:
        """Return the sizes of both arms, given the size of the first."""
        return first, self.fixed or math.ceil(round(first * (self.ratio or 1), 6))


@dataclass(frozen=True)
class SampleSize:
    """The result of a power analysis: the sizes of the two arms, and the power that they reach."""

    asked: PlannerInput
    #: If nothing is `enough`, the largest sizes that were tried.
    sizes: tuple[int, int]
    power: float
    enough: bool

    @property
    def sentence(self) -> str:
        asked, (first, second) = self.asked, self.sizes
        aim = f"tell {asked.first * 100:g}% from {asked.second * 100:g}%"
        test = f"at 5% over {count(asked.comparisons, 'comparison')}"
        if self.enough:
            return (
                f"To {aim}, it takes {count(first, 'run')} (or people) at the first rate and "
                f"{count(second, 'run')} at the second. The test then finds the difference "
                f"{self.power:.1%} of the time, {test}."
            )
        advice = " The second arm needs more runs." if asked.fixed else ""
        return (
            f"Even {first:,} runs against {second:,} would {aim} only {self.power:.1%} of the "
            f"time, {test}.{advice}"
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "asked": vars(self.asked),
            "runs": list(self.sizes) if self.enough else None,
            "power": self.power if self.enough else None,
            "summary": self.sentence,
        }


def sample_size(asked: PlannerInput) -> SampleSize:
    """Find the smallest arms that tell the two rates apart with the power asked for."""

    @cache
    def reached(first: int) -> float:
        return power((asked.first, asked.second), asked.sizes(first), asked.comparisons)

    most = int(MOST / max(1, asked.ratio or 1))
    first = smallest(lambda size: reached(size) >= asked.power, most)
    return SampleSize(asked, asked.sizes(first or most), reached(first or most), first is not None)
