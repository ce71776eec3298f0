"""Draw report blocks on a Streamlit page. A chart's bars open their runs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import streamlit as st

from annotation.analysis.scored import PEOPLE
from annotation.core.prose import count
from annotation.reports.blocks import (
    SIMULATED_TITLE,
    AnswerBlock,
    BarRuns,
    Block,
    Chart,
    Detail,
    RunLinks,
    Table,
    Words,
    unfolded,
)
from annotation.reports.comparison.charts import CLICKED
from annotation.web import markup

_LINKS = 8


def show(blocks: Sequence[Block], key: str = "") -> None:
    """Draw report blocks, with consecutive charts in pairs. `key` keeps their widgets apart."""
    for are_charts, group in groupby(blocks, lambda block: isinstance(block, Chart)):
        run = list(group)
        for start in range(0, len(run), 2):
            pair = run[start : start + 2]
            places = st.columns(2, gap="large") if are_charts and len(run) > 1 else []
            for place, block in zip(places or [st.container() for _ in pair], pair, strict=False):
                with place:
                    _block(block, key)


def _block(block: Block, key: str) -> None:
    match block:
        case Words(text, "heading"):
            markup.heading(text)
        case Words(text, "finding" | "caution", tone):
            markup.callout(text, tone)
        case Words(text, "note"):
            markup.notes([text])
        case Words(text):
            markup.paragraph(text)
        case Table() if block.rows:
            markup.titled(block, bold=PEOPLE)
        case Chart():
            _chart(block, f"chart-{key}-{block.name}")
        case AnswerBlock():
            _answer(block)
        case RunLinks(run_ids) if run_ids:
            _links(run_ids)
        case Detail(title, inner) if any(unfolded(inner, detail=True)):
            with st.expander(title, key=f"detail-{key}-{title}"):
                show(inner, key)


def _drawn(chart: Chart) -> Any:
    """Return a block's Altair chart, if it has one, titled as simulated in a rehearsal."""
    drawn = chart.draw and chart.draw()
    return (
        drawn.properties(title=SIMULATED_TITLE)
        if drawn and st.session_state.get(markup.SIMULATED)
        else drawn
    )


def _answer(answer: AnswerBlock) -> None:
    words, picture = st.columns(2, gap="large")
    with words:
        st.html(markup.tag("strong", "", markup.text(answer.question)))
        markup.callout(answer.sentence, "")
        if answer.truth:
            markup.paragraph(answer.truth)
        markup.notes([answer.note])
    if answer.chart and answer.chart.draw:
        picture.altair_chart(_drawn(answer.chart), width="stretch", theme=None)


@st.fragment
def _chart(chart: Chart, key: str) -> None:
    st.html(markup.tag("strong", "", markup.text(chart.table.title)))
    drawn, note = _drawn(chart), chart.caption
    if drawn and not chart.bars:
        st.altair_chart(drawn, width="stretch", theme=None)
    elif drawn:
        note += " Click a bar to list its runs."
        event = st.altair_chart(drawn, width="stretch", theme=None, key=key, on_select="rerun")
        for point in event["selection"].get(CLICKED, []):
            if bar := chart.bars.get(point.get("bar")):
                with st.container(border=True):
                    _runs(bar, f"{key}-{point['bar']}")
    markup.notes([note])
    if not chart.repeats:
        with st.expander("The figures, with intervals", expanded=not chart.draw):
            markup.table(replace(chart.table, wide=True))


def _links(run_ids: Iterable[str]) -> None:
    with st.container(horizontal=True):
        for run_id in run_ids:
            st.page_link(
                "pages/runs.py",
                label=f"Read {markup.with_real_names(run_id)} →",
                query_params={"run": run_id},
            )


def _runs(bar: BarRuns, key: str) -> None:
    """Draw links to the runs behind a chart's bar, and a choice of two to read side by side."""
    runs = {run.id: run for run in bar.runs}
    markup.entry(bar.label, count(len(runs), "run"))
    _links(list(runs)[:_LINKS])
    if len(runs) < 2:
        return
    chosen = st.multiselect(
        "Choose any one to read, or two to read side by side",
        list(runs),
        list(runs)[:2],
        format_func=lambda run_id: (
            f"{markup.with_real_names(run_id).capitalize()} · {runs[run_id].terms.version}"
        ),
        max_selections=2,
        key=key,
    )
    if chosen:
        label = "Read them side by side →" if len(chosen) > 1 else "Read it →"
        address = dict(zip(("run", "beside"), chosen, strict=False))
        st.page_link("pages/runs.py", label=label, query_params=address)
