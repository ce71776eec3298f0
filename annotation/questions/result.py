"""A research question's answer, and the data for its chart."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Intervals:
    """The figures of a chart that has a row and an interval for each label."""

    #: Unique among those shown together.
    name: str
    title: str
    axis: str
    figures: Mapping[str, Estimate]
    percent: bool
    #: The labels that stand out.
    apart: Collection[str] = ()
    #: Where a dashed line is drawn.
    line: float | None = None
    caption: str = "The lines are 95% intervals."
    #: The panel's figure, for each row that has one beside the judge's.
    by_panel: Mapping[str, Estimate] = field(default_factory=dict)
    #: The ids of the runs that make each row's figure.
    runs: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """A question's answer. The sentence stands without the note and the figure."""

    sentence: str
    note: str = ""
    figure: Intervals | None = None
    #: Its figures, as JSON data.
    data: Mapping[str, Any] = field(default_factory=dict)
    #: In a rehearsal, what is really so.
    truth: str = ""
    #: The question, where these runs call for other words than the usual ones.
    asks: str = ""


def waiting(why: str) -> Result:
    """Return the result of a question that cannot be answered yet, with the reason."""
    return Result(f"This cannot be answered yet. {why}".strip())
