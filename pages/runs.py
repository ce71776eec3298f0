"""Read any run, and put runs before the panel."""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.reports.tables import caveats, describe, run_label, run_table
from annotation.reports.wording import count
from annotation.ui import calls, markup, signin, statement_run

desk = signin.desk(ResearcherDesk)
overview = desk.overview()

st.title("Runs")
if not overview.runs:
    st.write("There are no runs yet. Invite a chair on the People page.")
    st.stop()

labels = {one.run.id: run_label(number, one) for number, one in enumerate(overview.runs, 1)}
ids = list(reversed(labels))
asked = st.query_params.get("run")
chosen = st.selectbox(
    "Run",
    ids,
    index=ids.index(asked) if asked in ids else 0,
    format_func=labels.__getitem__,
    key="run",
)
st.query_params["run"] = chosen
reading = desk.read_run(chosen)
run = reading.play.run
markup.notes([f"{describe(run)}, seed {run.terms.seed}.", *caveats([run])])

if run.failure:
    markup.problem(f"This run failed: {run.failure}.")

with st.container(horizontal=True, vertical_alignment="center"):
    if chosen in overview.unqueued:
        st.button("Send this run to the raters", on_click=desk.queue, args=([chosen],))
    elif run.finished_at:
        st.caption("This run is in the raters' queue.", width="content")
    if waiting := overview.unqueued:
        with st.popover(f"{count(len(waiting), 'run')} not yet with the raters"):
            st.write(
                "Each run adds its final draft and a passage from each earlier one to every "
                "rater's queue. This cannot be undone."
            )
            st.button("Send them all", type="primary", on_click=desk.queue, args=(waiting,))

statement_run.show(reading)
if run.finished_at:
    st.header("Measures")
    markup.table(run_table(reading.measured, reading.rejudged))
if reading.calls:
    calls.show(reading.calls)
