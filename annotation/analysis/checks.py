"""Whether the panel confirms what the judge found of a difference, overturns it, or cannot say."""

from collections.abc import Iterable
from math import copysign, sqrt
from typing import Literal, NamedTuple

Status = Literal["confirms", "overturns", "open"]

#: In standard deviations, how far the unread runs might still move a gap: 95%, one-sided.
_SURE = 1.645
#: Unread runs that could move a gap by no more than this, as a standard deviation, are ignored.
_NEGLIGIBLE = 0.01


class Gap(NamedTuple):
    """The difference between two sides' rates, and whether it is statistically significant."""

    value: float
    clear: bool
    #: From the runs that the panel has not settled.
    variance: float = 0.0


def check(judged: Gap, read: Gap, *, cleared: bool) -> Status:
    """Say whether the panel's gap (`read`) confirms the judge's, overturns it or leaves it open.

    A wider interval alone overturns nothing. `cleared` says that the judge passed its audit, which
    is enough to confirm that it found no difference.
    """
    way, settled = copysign(1, judged.value), sqrt(read.variance) < _NEGLIGIBLE
    if read.clear:
        return "confirms" if judged.clear and way * read.value > 0 else "overturns"
    if not judged.clear:
        return "confirms" if cleared or settled else "open"
    halved = way * read.value + _SURE * sqrt(read.variance) < way * judged.value / 2
    return "overturns" if halved or settled else "open"


def together(statuses: Iterable[Status]) -> Status:
    """Combine several claims' statuses: any "overturns" wins, and then any "open" does."""
    found = set(statuses)
    return "overturns" if "overturns" in found else "open" if "open" in found else "confirms"
