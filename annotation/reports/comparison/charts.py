"""The shapes of the results' charts. They know nothing of games.

A player's name stands above its bar, and not beside it, so that a chart fits a phone. A mark that
stands for runs has the field `bar`, which a click reports.
"""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import altair as alt

from annotation.stats.versus import VERDICT_WORDS

if TYPE_CHECKING:
    from annotation.questions.agreement.costs import JudgeCost
    from annotation.stats.estimate import Estimate

from annotation.core.prose import printable

Marks = Sequence[Mapping[str, Any]]

CLICKED = "clicked"

# Okabe and Ito's colours, which colour-blind readers can tell apart, each with an ink for labels.
_FILLS = {
    "#0072B2": "#ffffff",
    "#E69F00": "#000000",
    "#CC79A7": "#000000",
    "#56B4E9": "#000000",
    "#D55E00": "#000000",
    "#009E73": "#000000",
    "#F0E442": "#000000",
    "#555555": "#ffffff",
}
_BLUE, _INK, _MUTED, _LINE = "#0072B2", "#1c2430", "#555e6b", "#e3e0d8"
_ROW = 44
_PERCENT = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1], grid=False)
#: Of a label beside a row and of one in a key, in characters. A longer one goes on a new line.
_BESIDE, _IN_KEY = 24, 40
_LINE_HEIGHT = 13
_TIP = [alt.Tooltip("player:N", title="Player"), alt.Tooltip("detail:N", title="Runs")]


def _line(characters: int) -> str:
    """Return the regex for one line of a label, which ends at a space, a slash or the limit."""
    return f".{{1,{characters}}}(?: |$)|.{{1,{characters}}}/|.{{{characters}}}"


def _lines(characters: int) -> str:
    """Give the Vega expression that breaks a label into lines."""
    broken = f"replace(datum.label, regexp('({_line(characters)})', 'g'), '$1\\n')"
    return f"split(trim({broken}), '\\n')"


def _beside(**more: Any) -> alt.Axis:
    """Give an axis of names, each whole and centred on its row."""
    up = alt.ExprRef(f"{-_LINE_HEIGHT / 2} * (length({_lines(_BESIDE)}) - 1)")
    return alt.Axis(
        labelExpr=_lines(_BESIDE),
        labelLimit=0,
        labelLineHeight=_LINE_HEIGHT,
        labelOffset=up,
        **more,
    )


def _row_for(names: Sequence[str], least: int) -> int:
    """Give the height of a row that has room for the longest of these names."""
    lines = max(len(re.findall(_line(_BESIDE), name)) for name in names)
    return max(least, _LINE_HEIGHT * lines + 6)


def _key() -> alt.Legend:
    """Return a legend that stands below the chart and wraps its labels."""
    return alt.Legend(
        orient="bottom",
        direction="vertical",
        title=None,
        labelExpr=_lines(_IN_KEY),
        labelLimit=0,
        symbolOpacity=1,
    )


def stacked(names: Sequence[str], parts: Marks, categories: Sequence[str]) -> alt.LayerChart:
    """Draw a stacked bar for each of `names`, divided into shares of runs by category.

    Each of `parts` has a `row`, a `category`, where it runs `from` and `to`, and its `runs`.
    """
    fills = {name: list(_FILLS)[n % len(_FILLS)] for n, name in enumerate(categories)}
    marks = [
        {**part, "ink": _FILLS[fills[part["category"]]], "middle": (part["from"] + part["to"]) / 2}
        for part in parts
    ]
    colour = alt.Color(
        "category:N",
        scale=alt.Scale(domain=[*map(printable, fills)], range=list(fills.values())),
        legend=alt.Legend(
            orient="top",
            title=None,
            columns=3 if max(map(len, categories)) <= 12 else 2,
            labelExpr=_lines(_BESIDE - 4),
            labelLimit=0,
            symbolType="square",
        ),
    )
    base = _in_rows(marks, len(names))
    bars = _clickable(
        base.mark_rect(stroke="#ffffff", cursor="pointer").encode(
            _share("from", "Share of runs"), x2="to:Q", y2="bottom:Q", color=colour
        )
    )
    # A part is named wherever there is room, so that nothing rests on its colour.
    room = "width * (datum.to - datum.from)"
    said = "datum.runs + ' ' + datum.category"
    words = f"{room} > 7 * length({said}) + 6 ? {said} : {room} > 7 * length(datum.runs) ? "
    labels = base.mark_text(
        text=alt.ExprRef(words + "datum.runs : ''"), dy=10.5, cursor="pointer"
    ).encode(_share("middle", "Share of runs"), color=alt.Color("ink:N", scale=None))
    return _chart([bars, labels, _names(names)], _ROW * len(names))


def rates(names: Sequence[str], marks: Marks, title: str) -> alt.LayerChart:
    """Draw a bar from 0 to 100% for each of `names`, with its interval.

    Each of `marks` has a `row`, a `value`, and its interval from `low` to `high`.
    """
    base = _in_rows([{**mark, "zero": 0, "one": 1} for mark in marks], len(names))
    bars = base.encode(_share("zero", title), y2="bottom:Q")
    track = bars.mark_rect(color=_LINE, opacity=0.5, cursor="pointer").encode(x2="one:Q")
    bar = _clickable(bars.mark_rect(color="#56B4E9", cursor="pointer").encode(x2="value:Q"))
    whisker = base.mark_rule(color=_INK, strokeWidth=1.5, yOffset=10)
    dot = base.mark_circle(color=_INK, size=50, opacity=1, yOffset=10)
    spread = whisker.encode(_share("low", title), x2="high:Q")
    layers = [track, bar, spread, dot.encode(_share("value", title)), _names(names)]
    return _chart(layers, _ROW * len(names))


def intervals(marks: Marks, title: str, percent: bool, line: float | None) -> alt.LayerChart:
    """Draw a row for each `name`, with a `value` from `low` to `high`, to stand beside a sentence.

    A mark that is `apart` has its own colour and shape. So has each `by`, if a row has two marks.
    """
    names = list(dict.fromkeys(printable(mark["name"]) for mark in marks))
    whose = list(dict.fromkeys(mark["by"] for mark in marks if "by" in mark))
    labels = _beside(ticks=False, domain=False, grid=not whose, labelPadding=6)
    apart = alt.when("datum.apart")
    base = _over(marks).encode(
        alt.Y("name:N", title=None, axis=labels).scale(domain=names, paddingInner=0.3),
        color=apart.then(alt.value("#D55E00")).otherwise(alt.value(_BLUE)),
        tooltip=[alt.Tooltip("name:N", title="Of"), alt.Tooltip("detail:N", title=title)],
    )
    shape: Any = apart.then(alt.value("diamond")).otherwise(alt.value("circle"))
    if whose:
        key = alt.Legend(orient="top", title=None, symbolOpacity=1)
        colours = alt.Color("by:N", legend=key).scale(domain=whose, range=[_BLUE, "#D55E00"])
        base = base.encode(alt.YOffset("by:N").scale(domain=whose), color=colours)
        shape = alt.Shape("by:N", legend=key).scale(domain=whose, range=["circle", "diamond"])
    ends = [end for mark in marks for end in (mark["low"], mark["high"])]
    domain = [0, 1] if line is None else [min(0, *ends), min(1, 1.1 * max(2 * line, *ends))]
    scale = alt.Scale(domain=domain) if percent else alt.Scale(zero=False)
    axis = alt.Axis(format="%" if percent else "~g", tickCount=3, grid=False, labelFlush=True)

    def along(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=title, scale=scale, axis=axis)

    layers = [
        base.mark_rule(strokeWidth=2).encode(along("low"), x2="high:Q"),
        base.mark_point(filled=True, opacity=1, size=60).encode(along("value"), shape=shape),
    ]
    if line is not None:
        limit = _over([{"value": line}]).mark_rule(color=_INK, strokeDash=[4, 3])
        layers.append(limit.encode(along("value")))
    return _chart(layers, _row_for(names, 27 if whose else 19) * len(names))


def grid(names: Sequence[str], cells: Marks, categories: Sequence[str]) -> alt.LayerChart:
    """Draw a heat map of shares of runs, with `names` down and `categories` across.

    Each of `cells` has a `row`, a `category`, a share as its `value`, and its `runs`.
    """
    darkest = max(0.2, *(cell["value"] for cell in cells))
    marks = [{**c, "ink": "#ffffff" if c["value"] > 0.8 * darkest else "#000000"} for c in cells]
    axis = alt.Axis(
        orient="top", labelAngle=-90, ticks=False, domain=False, labelLimit=0, labelPadding=8
    )
    across = alt.X("category:N", sort=None, title=None, axis=axis).scale(
        domain=[*map(printable, categories)]
    )
    base = _in_rows(marks, len(names)).encode(across)
    shade = alt.Color(
        "value:Q",
        scale=alt.Scale(domain=[0, darkest], range=["#eef3f7", _BLUE], interpolate="rgb"),
        legend=alt.Legend(orient="bottom", title="Share of runs", format=".0%", tickCount=3),
    )
    boxes = base.mark_rect(stroke="#ffffff", cursor="pointer").encode(y2="bottom:Q", color=shade)
    labels = base.mark_text(dy=10.5, cursor="pointer").encode(
        text="runs:N", color=alt.Color("ink:N", scale=None)
    )
    return _chart([_clickable(boxes), labels, _names(names)], _ROW * len(names))


def against_cost(points: Marks, title: str, level: tuple[str, float] | None) -> alt.LayerChart:
    """Draw a scatter plot of each player's rate against its cost per run.

    Each of `points` has a `number`, a `cost`, and a `value` from `low` to `high`. `level` is a
    named rate that has no cost, drawn as a line.
    """
    costs = [point["cost"] for point in points]
    scale = alt.Scale(domain=[0, max(costs) * 1.1 or 1])
    if min(costs) and max(costs) > 20 * min(costs):
        scale = alt.Scale(type="log", domain=[min(costs) / 2, max(costs) * 1.5], nice=False)
    axis = alt.Axis(format="$.4~f", tickCount=4, grid=False, labelOverlap="greedy")
    unit = "US dollars a run" + (" (log scale)" if scale["type"] == "log" else "")
    marks = [{**point, "key": f"{point['number']}: {point['player']}"} for point in points]
    base = _over(marks).encode(alt.X("cost:Q", title=unit, scale=scale, axis=axis), tooltip=_TIP)

    def up(field: str) -> alt.Y:
        percent = alt.Axis(format="%", tickCount=5)
        return alt.Y(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=percent)

    key = alt.Color(
        "key:N",
        scale=alt.Scale(domain=[printable(mark["key"]) for mark in marks], range=[_BLUE]),
        legend=_key(),
    )
    dots = base.mark_circle(size=330, opacity=1, stroke="#ffffff", cursor="pointer")
    numbers = base.mark_text(color="#ffffff", fontSize=11, dy=0.5, cursor="pointer")
    layers = [
        base.mark_rule(color=_MUTED).encode(up("low"), y2="high:Q"),
        _clickable(dots.encode(up("value"), color=key)),
        numbers.encode(up("value"), text="number:N"),
    ]
    if level:
        line = _over([{"name": level[0], "value": level[1]}]).encode(up("value"))
        named = line.mark_text(align="left", x=4, dy=-8, color="#9a4300").encode(text="name:N")
        layers = [line.mark_rule(color="#D55E00", strokeDash=[5, 4]), named, *layers]
    return _chart(layers, 300)


def lines(marks: Marks, columns: Sequence[str], axes: tuple[str, str]) -> alt.LayerChart:
    """Draw a line for each player across `columns`, with its intervals as a band.

    Each of `marks` has a `player`, a `column`, and a `value` from `low` to `high`.
    """
    axis = alt.Axis(labelAngle=0, labelOverlap="parity")
    across = alt.X("column:O", title=axes[0], axis=axis).scale(domain=[*map(printable, columns)])
    base = _by_player(marks).encode(across)
    up = alt.Y("value:Q", title=axes[1], scale=alt.Scale(zero=False))
    band = base.mark_area(opacity=0.15).encode(alt.Y("low:Q", title=axes[1]), y2="high:Q")
    return _chart([band, base.mark_line().encode(up), _points(base, marks).encode(up)], 280)


def dots(marks: Marks, columns: Sequence[str], axes: tuple[str, str]) -> alt.LayerChart:
    """Draw a row for each of `columns`, with a dot and an interval in it for each player.

    Each of `marks` has a `player`, a `column`, and a `value` from `low` to `high`.
    """
    axis = _beside(grid=True, tickBand="extent")
    down = alt.Y("column:N", title=None, axis=axis).scale(domain=[*map(printable, columns)])
    players = len({mark["player"] for mark in marks})
    base = _by_player(marks).encode(down, yOffset="player:N")
    along = alt.Axis(title=axes[1], tickCount=5)
    spread = base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", axis=along), x2="high:Q")
    dot = _points(base, marks).encode(alt.X("value:Q", axis=along))
    return _chart([spread, dot], len(columns) * _row_for(columns, 20 + 10 * players))


def _by_player(marks: Marks) -> alt.Chart:
    """Start a chart of these marks, coloured by player."""
    players = list(dict.fromkeys(printable(mark["player"]) for mark in marks))
    fills = [fill for fill in _FILLS if fill != "#F0E442"] + ["#000000"]
    colour = alt.Color("player:N", scale=alt.Scale(domain=players, range=fills), legend=_key())
    return _over(marks).encode(color=colour, tooltip=_TIP)


def _points(base: alt.Chart, marks: Marks) -> alt.Chart:
    """Add a layer of points with a shape for each player, so that nothing rests on colour."""
    players = list(dict.fromkeys(printable(mark["player"]) for mark in marks))
    shape = alt.Shape("player:N", scale=alt.Scale(domain=players), legend=_key())
    points: alt.Chart = base.mark_point(filled=True, opacity=1, size=45).encode(shape=shape)
    return points


def _over(marks: Marks) -> alt.Chart:
    """Start a chart with these marks as its data, their text made printable."""
    values = [{k: printable(v) if isinstance(v, str) else v for k, v in m.items()} for m in marks]
    return alt.Chart(alt.InlineData(values=values))


def _in_rows(marks: Marks, rows: int) -> alt.Chart:
    """Start a chart that places each mark in its `row`, leaving room above for the row's name."""
    placed = [{**mark, "top": mark["row"] + 0.45, "bottom": mark["row"] + 0.91} for mark in marks]
    return _over(placed).encode(_down("top", rows), tooltip=_TIP)


def _down(field: str, rows: int) -> alt.Y:
    """Return a hidden vertical scale that counts rows from the top."""
    return alt.Y(f"{field}:Q", axis=None, scale=alt.Scale(domain=[rows, 0], nice=False))


def _share(field: str, title: str) -> alt.X:
    """Return a horizontal axis from 0 to 100%."""
    return alt.X(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=_PERCENT)


def _names(names: Sequence[str]) -> alt.Chart:
    """Return the layer that writes each row's name above its bar."""
    marks = _over([{"name": name, "top": row + 0.26} for row, name in enumerate(names)])
    text = marks.mark_text(align="left", x=0, color=_INK, limit=alt.ExprRef("width"))
    placed: alt.Chart = text.encode(_down("top", len(names)), text="name:N")
    return placed


def _clickable(marks: alt.Chart) -> alt.Chart:
    """Let a click select a mark by its field `bar`, and fade the other marks."""
    clicked = alt.selection_point(name=CLICKED, fields=["bar"], toggle=False)
    faded = alt.when(clicked).then(alt.value(1)).otherwise(alt.value(0.6))
    return marks.add_params(clicked).encode(opacity=faded)


def _chart(layers: Sequence[alt.Chart], height: int) -> alt.LayerChart:
    """Combine layers into one chart, with the fonts and colours that all charts share."""
    words = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": _INK, "titleColor": _MUTED}
    words |= {"titleFontWeight": "normal"}
    config = {
        "font": "Helvetica, Arial, Liberation Sans, sans-serif",
        "background": "transparent",
        "padding": 12,
        "view": {"stroke": None},
        "text": {"fontSize": 12},
        "axis": words | {"gridColor": _LINE},
        "legend": words,
    }
    fit = alt.AutoSizeParams(type="fit-x", contains="padding")
    return alt.LayerChart(layer=list(layers), height=height, autosize=fit, config=config)


def judges_against_cost(
    options: Sequence["JudgeCost"], figures: Sequence["Estimate"], by_outcomes: bool
) -> alt.LayerChart:
    """Plot each judge's figure against its cost per text, numbering points as the table does."""
    rows = [
        {
            "number": number,
            "judge": option.judge,
            "label": option.label,
            "cost": option.cost,
            "figure": figure.value,
            **dict(zip(("low", "high"), figure.ci or (None, None), strict=True)),
            "Verdict": VERDICT_WORDS[option.verdict.answer],
        }
        for number, (option, figure) in enumerate(zip(options, figures, strict=True), 1)
        if option.cost is not None and figure.value is not None
    ]
    verdicts = list(VERDICT_WORDS.values())
    reach = max(option.cost or 0 for option in options) * 1.05 or 1
    title, form = (
        ("Excess over the raters", ".0%") if by_outcomes else ("Lowest alpha with a person", ".2f")
    )
    base = alt.Chart({"values": rows}).encode(
        x=alt.X(
            "cost:Q",
            title="US dollars a text",
            scale=alt.Scale(domain=[0, reach]),
            axis=alt.Axis(format="$.3~f", tickCount=5),
        ),
        y=alt.Y("figure:Q", title=title, axis=alt.Axis(format=form)),
    )
    points = base.mark_point(size=130, filled=True, opacity=1).encode(
        color=alt.Color(
            "Verdict:N",
            scale=alt.Scale(domain=verdicts, range=["#0072B2", "#D55E00", "#767676"]),
            legend=alt.Legend(orient="bottom", direction="vertical", title=None, labelLimit=0),
        ),
        shape=alt.Shape(
            "Verdict:N", scale=alt.Scale(domain=verdicts, range=["circle", "cross", "diamond"])
        ),
        tooltip=[
            "label:N",
            alt.Tooltip("cost:Q", format="$.4f"),
            alt.Tooltip("figure:Q", title=title, format=form),
        ],
    )
    joins = base.mark_line(color="#b4b2aa", strokeDash=[3, 3]).encode(detail="judge:N")
    bars = base.mark_rule(color="#555e6b").encode(y=alt.Y("low:Q", title=title), y2="high:Q")
    numbers = base.mark_text(dx=13, dy=-9, fontSize=13).encode(text="number:N")
    return _chart([joins, bars, points, numbers], 320)
