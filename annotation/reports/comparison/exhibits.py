"""A comparison's charts, each with its figures as a table and the runs behind every bar."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any

from annotation.analysis.findings import Comparison
from annotation.analysis.ranking import ranking
from annotation.analysis.scored import Pool
from annotation.core.base import Analysis, Breakdown, Measure
from annotation.core.prose import count
from annotation.questions.result import Intervals
from annotation.questions.wording import dollars, figure, out_of
from annotation.reports.blocks import BarRuns, Chart, Table
from annotation.reports.naming import readable_names, renaming
from annotation.stats.estimate import Estimate
from annotation.study.runs import Run

#: More of an analysis's rows than this cannot be told apart in a chart.
_DRAWN = 8


def deferred_chart(kind: str, *data: Any) -> Callable[[], Any]:
    """Defer a call to the function `kind` of `charts`, so that Altair loads only if it is drawn."""
    return lambda: getattr(import_module("annotation.reports.comparison.charts"), kind)(*data)


def interval_chart(found: Intervals) -> Chart:
    """Chart a row for each figure, with any figure by the panel beneath it."""
    figures, by_panel, percent, caption = (
        found.figures,
        found.by_panel,
        found.percent,
        found.caption,
    )
    readings = {"By the judge": figures, "By the panel": by_panel} if by_panel else {"": figures}
    names = readable_names(label for label, one in figures.items() if one.value is not None)
    # A label may have a model's identifier among other words, such as its price.
    inner = renaming(readable_names(word for name in names.values() for word in name.split()))
    marks = [
        {"name": inner(names[label]), "value": one.value, "apart": label in found.apart}
        | dict(zip(("low", "high"), one.ci or (one.value, one.value), strict=True))
        | {"detail": figure(one, percent=percent)}
        | ({"by": by} if by else {})
        for by, own in readings.items()
        for label, one in own.items()
        if one.value is not None
    ]
    rows = [
        [
            label,
            *(figure(own.get(label, Estimate(0)), percent=percent) for own in readings.values()),
            f"{one.n:,}",
        ]
        for label, one in figures.items()
    ]
    if by_panel:
        caption += " The panel's allow for unread runs. It has none for a row with too few read."
    draw = deferred_chart("intervals", marks, found.axis, percent, found.line) if marks else None
    header = ["Of", *(by or found.axis for by in readings), "n"]
    return Chart(found.name, Table(found.title, header, rows), caption, draw)


def comparison_charts(found: Comparison) -> list[Chart]:
    """Chart how the players played: the game's breakdowns, its charted rates, and rate by cost."""
    measures, version = found.measures, found.versions[0]
    order = [row.label for row in ranking(found, measures[0], version).rows]
    players = sorted(
        found.players,
        key=lambda one: (
            one.kind != "people",
            order.index(one.label) if one.label in order else len(order),
        ),
    )
    shown = [
        *(
            _breakdown_chart(found, players, breakdown, cut)
            for breakdown in found.loaded.game.breakdowns(found.loaded.scenario)
            for cut in breakdown.versions or (None,)
            if cut in {None, *found.versions}
        ),
        *(_rate_chart(found, players, measure) for measure in measures if measure.charted),
    ]
    if measures[0].aggregate == "rate" and found.of_kind("model") and not found.of_outputs:
        shown.append(_cost_chart(found, measures[0], version))
    return [chart for chart in shown if chart.table.rows]


def shares(one: Pool, breakdown: Breakdown) -> Iterator[tuple[str, Estimate, list[Run]]]:
    """Yield each category of a breakdown, with its share of the applicable runs and its runs."""
    name = breakdown.name
    sorted_ = Pool([each for each in one.runs if name in each.categories])
    for category in breakdown.categories if sorted_.runs else ():
        share = sorted_.summarise(lambda each: float(category in each.categories[name]))  # noqa: B023
        yield category, share, [s.run for s in sorted_.runs if category in s.categories[name]]


def analysis_chart(found: Analysis) -> Chart:
    """Turn one of a game's own analyses into a table, with a chart if the analysis names one."""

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
    more = f" The chart has the first {_DRAWN} rows." if found.chart and len(rows) > _DRAWN else ""
    return Chart(
        found.name,
        Table(found.title, ["Player", *found.columns], rows, wide=True),
        f"{found.caption} Intervals are 95%.{more}",
        deferred_chart(found.chart, marks, found.columns, found.axes)
        if found.chart and marks
        else None,
    )


def _breakdown_chart(
    found: Comparison, players: Sequence[Pool], breakdown: Breakdown, version: str | None
) -> Chart:
    names: list[str] = []
    marks, rows, bars = [], [], {}
    for one in players:
        if not (own := list(shares(one.of_version(version), breakdown))):
            continue
        start = 0.0
        for category, share, runs in own:
            label, end = breakdown.categories[category], start + (share.value or 0)
            bar = f"{category} {one.label}"
            bars[bar] = BarRuns(f"{one.label} · {label}", runs)
            place = {"row": len(names), "category": label, "from": start, "to": min(1, end)}
            if runs or not breakdown.exclusive:
                marks.append(_mark(one, share, bar, label) | place | {"runs": str(len(runs))})
            start = end
        names.append(f"{one.label} · {count(own[0][1].n, 'run')}")
        rows.append([one.label, *(f"{out_of(s)}\n{figure(s, percent=True)}" for _, s, _ in own)])
    labels = list(breakdown.categories.values())
    title = f"{breakdown.title}, {found.cut_label(version)}"
    several = "" if breakdown.exclusive else " A run can be in several columns, or in none."
    return Chart(
        f"{breakdown.name}-{version}" if version else breakdown.name,
        Table(title, ["Player", *labels], rows, wide=True),
        f"The numbers are runs.{several}",
        deferred_chart("stacked" if breakdown.exclusive else "grid", names, marks, labels)
        if marks
        else None,
        bars,
    )


def _rate_chart(found: Comparison, players: Sequence[Pool], measure: Measure) -> Chart:
    names, marks, rows, bars = [], [], [], {}
    for row, one in enumerate(players):
        own = one.estimate(measure)
        said = out_of(own) if own.n else "applies to no run"
        names.append(f"{one.label} · {said}")
        rows.append([one.label, said, figure(own, percent=True)])
        if own.n:
            marks.append(_mark(one, own, one.label, measure.label) | {"row": row})
            runs = [each.run for each in one.runs if each.measures[measure.name] is not None]
            bars[one.label] = BarRuns(f"{one.label} · {measure.label}: {said}", runs)
    header = ["Player", "Runs", f"{measure.label} (95% interval)"]
    return Chart(
        measure.name,
        Table(f"{measure.label}, {found.cut_label(None)}", header, rows),
        "Out of the runs that it applies to. The lines are 95% intervals.",
        deferred_chart("rates", names, marks, measure.label),
        bars,
    )


def _cost_chart(found: Comparison, measure: Measure, version: str) -> Chart:
    costs = [(one, one.finished.cost()) for one in found.of_kind("model", version)]
    points: list[dict[str, Any]] = []
    rows, bars = [], {}
    for one, cost in sorted(costs, key=lambda pair: (pair[1].value is None, pair[1].value)):
        own = one.estimate(measure)
        span = f" ({dollars(cost.ci[0])} to {dollars(cost.ci[1])})" if cost.ci else ""
        price = dollars(cost.value) + span
        rows.append([one.label, out_of(own), figure(own, percent=True), price, cost.note or ""])
        if cost.value is not None and own.n:
            mark = _mark(one, own, one.label, f"{dollars(cost.value)} a run. {measure.label}")
            points.append(mark | {"cost": cost.value, "number": len(points) + 1})
            bars[one.label] = BarRuns(one.label, [each.run for each in one.runs])
    caption = "The cost is the player's own, without its judge. The lines are 95% intervals."
    level = None
    for people in found.of_kind("people", version):
        if (own := people.estimate(measure)).value is not None:
            level = people.label, own.value
            caption += f" The dashed line is people: {out_of(own)}, {figure(own, percent=True)}."
    if unknown := len(costs) - len(points):
        caption += f" Not drawn, for want of a known cost: {count(unknown, 'model')}."
    rate = f"{measure.label} (95% interval)"
    header = ["Player", "Runs", rate, "Cost a run (95% interval)", "Note"]
    return Chart(
        "cost",
        Table(f"{measure.label} against cost, {found.cut_label(version)}", header, rows),
        caption if points else "There is no chart, since no model's cost is known.",
        deferred_chart("against_cost", points, measure.label, level) if points else None,
        bars,
    )


def _mark(one: Pool, share: Estimate, bar: str, what: str) -> dict[str, Any]:
    """Return the data that a chart needs for one player's share: value, interval and tooltip."""
    low, high = share.ci or (None, None)
    detail = f"{what}: {out_of(share)}, {figure(share, percent=True)}"
    found = {"value": share.value, "low": low, "high": high}
    return {"player": one.label, "bar": bar, "detail": detail, **found}
