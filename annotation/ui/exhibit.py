"""A chart of results whose bars open their runs."""

import streamlit as st

from annotation.reports.comparison.charts import CLICKED
from annotation.reports.comparison.exhibits import Bar, Exhibit
from annotation.reports.wording import count
from annotation.ui import markup

_LINKS = 8


@st.fragment
def show(exhibit: Exhibit, comparison: str, *, figures: bool = False) -> None:
    key = f"chart-{comparison}-{exhibit.name}"
    st.html(markup.tag("strong", "", markup.text(exhibit.table.title)))
    if exhibit.chart and not exhibit.bars:
        st.altair_chart(exhibit.chart, width="stretch", theme=None)
    elif exhibit.chart:
        event = st.altair_chart(
            exhibit.chart, width="stretch", theme=None, key=key, on_select="rerun"
        )
        for point in event["selection"].get(CLICKED, []):
            if bar := exhibit.bars.get(point.get("bar")):
                with st.container(border=True):
                    _runs(bar, f"{key}-{point['bar']}")
    markup.notes([exhibit.caption])
    with st.expander("The figures, with intervals", expanded=figures):
        markup.wide_table(exhibit.table)


def _runs(bar: Bar, key: str) -> None:
    runs = {entry.run.id: entry.run for entry in bar.entries}
    markup.entry(bar.label, count(len(runs), "run"))
    with st.container(horizontal=True):
        for run_id in list(runs)[:_LINKS]:
            st.page_link(
                "pages/runs.py", label=f"Read {run_id[:6]} →", query_params={"run": run_id}
            )
    if len(runs) < 2:
        return
    chosen = st.multiselect(
        "Choose any one to read, or two to read side by side",
        list(runs),
        list(runs)[:2],
        format_func=lambda run_id: f"{run_id[:6]} · {runs[run_id].terms.version}",
        max_selections=2,
        key=key,
    )
    if chosen:
        label = "Read them side by side →" if len(chosen) > 1 else "Read it →"
        address = dict(zip(("run", "beside"), chosen, strict=False))
        st.page_link("pages/runs.py", label=label, query_params=address)
