"""Place a figure and its interval along an axis, in percent of its width."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation.questions.wording import figure
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Bar:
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
    low: float
    high: float
    percent: bool

    @classmethod
    def holding(cls, figures: Iterable[Estimate], *more: float, percent: bool) -> "Axis":
        """Make an axis that has 0 and all of these. One of rates runs to 100%."""
        ends = [
            end for one in figures if one.value is not None for end in (one.value, *(one.ci or ()))
        ]
        low, high = min([0, *ends, *more]), max([0, *ends, *more])
        if percent and not more:
            high = max(high, 1)
        return cls(low, high if high > low else low + 1, percent)

    def place(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def label(self, value: float) -> str:
        return f"{value:z.0%}" if self.percent else f"{value:z.2f}"

    def bar(self, one: Estimate, *, by_panel: bool = False) -> Bar:
        words, _, interval = figure(one, percent=self.percent).partition(" ")
        if one.value is None:
            return Bar(words, interval, None, None, None, by_panel)
        start, stop = sorted([self.place(0), self.place(one.value)])
        whiskers = (self.place(one.ci[0]), self.place(one.ci[1])) if one.ci else None
        return Bar(words, interval, one.value, (start, stop), whiskers, by_panel)
