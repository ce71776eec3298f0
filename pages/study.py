"""Where the study stands, and what to do next."""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.desks.results import ResultsDesk
from annotation.reports.judging import addressed_table, mark_notes
from annotation.reports.progress import Step, next_step
from annotation.reports.wording import count
from annotation.ui import markup, signin

overview = signin.desk(ResultsDesk).overview()


def link(step: Step) -> None:
    st.page_link(
        f"pages/{step.page}.py", label=f"{step.action} →", query_params=dict(step.query), width=250
    )


st.title("Study")
if overview.demo:
    markup.paragraph(
        "This is the demo. It comes with scripted runs and a rating round. Anything by a person "
        "is what you add through the chair's and rater's links."
    )
due = next_step(overview.steps)
lead = f"Waiting, at “{due.title}”" if due.state == "Waiting" else f"Next: {due.action.lower()}"
markup.verdict(f"{lead}. {due.words}", "")
link(due)

st.header("Where it stands")
for number, step in enumerate(overview.steps, 1):
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        markup.entry(f"{number}. {step.title}", step.words, step.state)
        link(step)
st.page_link("pages/data.py", label="Import or export on the Data page →")

if marks := signin.desk(ResearcherDesk).marks():
    st.header("Worth a second look")
    markup.notes(mark_notes(marks))
    if (addressed := addressed_table(marks)).rows:
        markup.table(addressed)
    marked = list(dict.fromkeys(mark.run for mark in marks))
    with st.expander(f"{count(len(marked), 'run')} to read"):
        for run_id in marked[:50]:
            st.page_link("pages/runs.py", label=f"Run {run_id}", query_params={"run": run_id or ""})
