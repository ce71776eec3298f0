"""Place a figure and its interval along an axis, in percent of its width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotation.questions.wording import figure
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Bar:
    """An estimate as the site draws it: its text, and where its bar and whiskers lie on an axis."""

    #: The figure, and apart from it its interval.
    words: str
    interval: str
    value: float | None
    #: Where the bar starts and ends, and where its interval does. None if there is none to draw.
    span: tuple[float, float] | None
    whiskers: tuple[float, float] | None
    by_panel: bool


@dataclass(frozen=True)
class Axis:
    """The range of values that a chart's bars are drawn along."""

    low: float
    high: float
    percent: bool
    #: Its intervals are bounds that are held to a limit, and so are rounded outwards.
    has_limit: bool = False

    @classmethod
    def holding(cls, figures: Iterable[Estimate], *limits: float, percent: bool) -> "Axis":
        """Make an axis that spans 0, `figures` and `limits`. Rates with no limit run to 100%."""
        ends = [
            end for one in figures if one.value is not None for end in (one.value, *(one.ci or ()))
        ]
        low, high = min([0, *ends, *limits]), max([0, *ends, *limits])
        if percent and not limits:
            high = max(high, 1)
        return cls(low, high if high > low else low + 1, percent, bool(limits))

    def place(self, value: float) -> float:
        """Return where a value lies, in percent of the axis's width."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def label(self, value: float) -> str:
        return f"{value:z.0%}" if self.percent else f"{value:z.2f}"

    def bar(self, one: Estimate, *, by_panel: bool = False) -> Bar:
        said = one
        if self.has_limit and self.percent and one.ci:
            low, high = (round(100 * end, 6) for end in one.ci)
            said = replace(one, ci=(math.floor(low) / 100, math.ceil(high) / 100))
        words, _, interval = figure(said, percent=self.percent).partition(" ")
        if one.value is None:
            return Bar(words, interval, None, None, None, by_panel)
        start, stop = sorted([self.place(0), self.place(one.value)])
        whiskers = (self.place(one.ci[0]), self.place(one.ci[1])) if one.ci else None
        return Bar(words, interval, one.value, (start, stop), whiskers, by_panel)
