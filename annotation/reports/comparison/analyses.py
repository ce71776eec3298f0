"""A game's own figures, as a table, a chart and JSON."""

from typing import Any

from annotation.games.analysis import Analysis
from annotation.reports.comparison import charts
from annotation.reports.comparison.exhibits import Exhibit
from annotation.reports.tables import Table
from annotation.reports.wording import figure
from annotation.stats.estimate import Estimate

#: More rows than this cannot be told apart in a chart.
_DRAWN = 8


def exhibit_of(found: Analysis) -> Exhibit:
    def cell(one: Estimate) -> str:
        if one.value is None:
            return (one.n and one.note) or "—"
        return f"{figure(one, percent=found.percent)}\nn = {one.n:,}"

    rows = [[label, *map(cell, figures)] for label, figures in found.rows.items()]
    marks = [
        {"player": label, "column": column, "value": one.value, "detail": cell(one)}
        | dict(zip(("low", "high"), one.ci or (one.value, one.value), strict=True))
        for label, figures in list(found.rows.items())[:_DRAWN]
        for column, one in zip(found.columns, figures, strict=True)
        if one.value is not None
    ]
    draw = {"lines": charts.lines, "dots": charts.dots}.get(found.chart or "")
    more = f" The chart has the first {_DRAWN} rows." if draw and len(rows) > _DRAWN else ""
    return Exhibit(
        found.name,
        f"{found.caption} Intervals are 95%.{more}",
        draw(marks, found.columns, found.axes) if draw and marks else None,
        Table(found.title, ["Player", *found.columns], rows),
        {},
    )


def analysis_json(found: Analysis) -> dict[str, Any]:
    return {
        label: {column: vars(one) for column, one in zip(found.columns, figures, strict=True)}
        for label, figures in found.rows.items()
    }
