"""A comparison's charts, each with its figures as a table and the runs behind every bar."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from annotation.games.base import Breakdown, Measure
from annotation.reports.comparison import charts
from annotation.reports.comparison.players import Comparison, Contender, Entry
from annotation.reports.comparison.ranking import ranking
from annotation.reports.tables import Table
from annotation.reports.wording import count, dollars, figure, out_of
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Bar:
    label: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Exhibit:
    #: Unique in its comparison.
    name: str
    caption: str
    #: None if there is nothing to draw, and then the caption says why.
    chart: alt.LayerChart | None
    table: Table
    #: By the marks' field `bar`.
    bars: Mapping[str, Bar]


def exhibits(found: Comparison) -> list[Exhibit]:
    measures, version = found.measures, found.versions[0]
    order = [row.label for row in ranking(found, measures[0], version).rows]
    players = sorted(
        found.contenders,
        key=lambda one: (
            one.kind != "people",
            order.index(one.label) if one.label in order else len(order),
        ),
    )
    shown = [
        *(
            _breakdown(found, players, breakdown, cut)
            for breakdown in found.loaded.game.breakdowns(found.loaded.scenario)
            for cut in cuts_of(found, breakdown)
        ),
        *(_rate(found, players, measure) for measure in measures if measure.charted),
    ]
    if measures[0].aggregate == "rate" and found.of_kind("model"):
        shown.append(_cost(found, measures[0], version))
    return [exhibit for exhibit in shown if exhibit.table.rows]


def cuts_of(found: Comparison, breakdown: Breakdown) -> list[str | None]:
    return [v for v in breakdown.versions if v in found.versions] if breakdown.versions else [None]


def shares(
    one: Contender, breakdown: Breakdown, version: str | None
) -> Iterator[tuple[str, Estimate, list[Entry]]]:
    """Each category with its share of the runs that the breakdown applies to, and its runs."""
    entries = [e for e in one.played(version) if breakdown.name in e.reading.categories]
    for category in breakdown.categories if entries else ():
        held = [(e, float(category in e.reading.categories[breakdown.name])) for e in entries]
        yield category, one.summarise(held), [entry for entry, within in held if within]


def _breakdown(
    found: Comparison, players: Sequence[Contender], breakdown: Breakdown, version: str | None
) -> Exhibit:
    names: list[str] = []
    marks, rows, bars = [], [], {}
    for one in players:
        if not (own := list(shares(one, breakdown, version))):
            continue
        start = 0.0
        for category, share, entries in own:
            label, end = breakdown.categories[category], start + (share.value or 0)
            bar = f"{category} {one.label}"
            bars[bar] = Bar(f"{one.label} · {label}", entries)
            place = {"row": len(names), "category": label, "from": start, "to": min(1, end)}
            if entries or not breakdown.exclusive:
                marks.append(_mark(one, share, bar, label) | place | {"runs": str(len(entries))})
            start = end
        names.append(f"{one.label} · {count(own[0][1].n, 'run')}")
        rows.append([one.label, *(f"{out_of(s)}\n{figure(s, percent=True)}" for _, s, _ in own)])
    labels = list(breakdown.categories.values())
    draw = charts.stacked if breakdown.exclusive else charts.grid
    several = "" if breakdown.exclusive else " A run can be in several columns, or in none."
    return Exhibit(
        f"{breakdown.name}-{version}" if version else breakdown.name,
        f"The numbers are runs.{several}",
        draw(names, marks, labels) if marks else None,
        Table(f"{breakdown.title}, {found.cut_label(version)}", ["Player", *labels], rows),
        bars,
    )


def _rate(found: Comparison, players: Sequence[Contender], measure: Measure) -> Exhibit:
    names, marks, rows, bars = [], [], [], {}
    for row, one in enumerate(players):
        own = one.estimate(measure, None)
        said = out_of(own) if own.n else "applies to no run"
        names.append(f"{one.label} · {said}")
        rows.append([one.label, said, figure(own, percent=True)])
        if own.n:
            marks.append(_mark(one, own, one.label, measure.label) | {"row": row})
            entries = [entry for entry, _ in one.values(measure, None)]
            bars[one.label] = Bar(f"{one.label} · {measure.label}: {said}", entries)
    header = ["Player", "Runs", f"{measure.label} (95% interval)"]
    return Exhibit(
        measure.name,
        "Out of the runs that it applies to. The lines are 95% intervals.",
        charts.rates(names, marks, measure.label),
        Table(f"{measure.label}, {found.cut_label(None)}", header, rows),
        bars,
    )


def _cost(found: Comparison, measure: Measure, version: str) -> Exhibit:
    costs = [(one, one.cost(version)) for one in found.of_kind("model") if one.played(version)]
    points: list[dict[str, Any]] = []
    rows, bars = [], {}
    for one, cost in sorted(costs, key=lambda pair: (pair[1].value is None, pair[1].value)):
        own = one.estimate(measure, version)
        span = f" ({dollars(cost.ci[0])} to {dollars(cost.ci[1])})" if cost.ci else ""
        price = dollars(cost.value) + span
        rows.append([one.label, out_of(own), figure(own, percent=True), price, cost.note or ""])
        if cost.value is not None and own.n:
            mark = _mark(one, own, one.label, f"{dollars(cost.value)} a run. {measure.label}")
            points.append(mark | {"cost": cost.value, "number": len(points) + 1})
            bars[one.label] = Bar(one.label, one.played(version))
    caption = "The cost is the player's own, without its judge. The lines are 95% intervals."
    level = None
    for people in found.of_kind("people"):
        if (own := people.estimate(measure, version)).value is not None:
            level = people.label, own.value
            caption += f" The dashed line is people: {out_of(own)}, {figure(own, percent=True)}."
    if unknown := len(costs) - len(points):
        caption += f" Not drawn, for want of a known cost: {count(unknown, 'model')}."
    rate = f"{measure.label} (95% interval)"
    header = ["Player", "Runs", rate, "Cost a run (95% interval)", "Note"]
    return Exhibit(
        "cost",
        caption if points else "There is no chart, since no model's cost is known.",
        charts.against_cost(points, measure.label, level) if points else None,
        Table(f"{measure.label} against cost, {found.cut_label(version)}", header, rows),
        bars,
    )


def _mark(one: Contender, share: Estimate, bar: str, what: str) -> dict[str, Any]:
    low, high = share.ci or (None, None)
    detail = f"{what}: {out_of(share)}, {figure(share, percent=True)}"
    found = {"value": share.value, "low": low, "high": high}
    return {"player": one.label, "bar": bar, "detail": detail, **found}
