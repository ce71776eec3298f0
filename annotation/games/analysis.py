"""A game's own figures across runs, where one measure of each run would not do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from annotation.games.options import in_words
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Played:
    """A finished run that counts. `player` is its row's label, and people share one."""

    player: str
    version: str
    options: Mapping[str, Any]
    seed: int
    #: From `Game.measures` and `Game.details`.
    values: Mapping[str, float | None]
    details: Mapping[str, Any]
    judge: str | None = None


@dataclass(frozen=True)
class Analysis:
    name: str
    title: str
    caption: str
    columns: Sequence[str]
    #: By a row's label, a figure for each column.
    rows: Mapping[str, Sequence[Estimate]]
    percent: bool = False
    #: A line for each row across the columns, or a dot for each figure.
    chart: Literal["lines", "dots"] | None = None
    #: What the columns and the figures are, for a chart's axes.
    axes: tuple[str, str] = ("", "")


def by_condition(runs: Iterable[Played]) -> dict[str, list[Played]]:
    """Those that may be pooled, under a label that says how they differ from the rest."""
    runs, found = list(runs), defaultdict(list)
    several = len({run.version for run in runs}) > 1
    judges = len({run.judge for run in runs}) > 1
    for run in runs:
        version = f", {run.version}" if several else ""
        judge = f", judge {run.judge or 'none'}" if judges else ""
        found[f"{run.player}{version}{judge}{in_words(run.options)}"].append(run)
    return dict(sorted(found.items()))
