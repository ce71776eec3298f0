"""Read any run."""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.reports.tables import caveats, describe, run_label, run_table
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

statement_run.show(reading)
if run.finished_at:
    st.header("Measures")
    markup.table(run_table(reading.measured, reading.rejudged))
if reading.calls:
    calls.show(reading.calls)
