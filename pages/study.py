"""Where the study stands, and what to do next."""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.desks.results import ResultsDesk
from annotation.reports.judging import addressed_table, mark_notes
from annotation.reports.wording import count
from annotation.ui import markup, signin

desk = signin.desk(ResearcherDesk)
overview = signin.desk(ResultsDesk).overview()
runs = overview.runs

st.title("Study")
if overview.demo:
    st.info(
        "This is the demo. It comes with scripted chairs and a rating round of their drafts. "
        "Anything by a person is what you add through the chair's and rater's links."
    )
finished = sum(run.finished_at is not None for run in runs)
failed = sum(run.failure is not None for run in runs)
markup.paragraph(
    f"{count(finished, 'finished run')}, {f'{failed} failed, ' if failed else ''}"
    f"{len(runs) - finished - failed} unfinished. "
    f"{count(overview.open_items, 'item')} in open rating rounds."
)
if finished:
    st.page_link("pages/results.py", label="See how the players compare →")
else:
    st.write(
        "No run is finished yet. Invite a chair on the People page, or have a model or a script "
        "play on the Batches page."
    )
if finished and not overview.open_items:
    st.page_link("pages/rounds.py", label="Put drafts before the raters on the Rounds page →")

if marks := desk.marks():
    st.header("Worth a second look")
    markup.notes(mark_notes(marks))
    if (addressed := addressed_table(marks)).rows:
        markup.table(addressed)
    marked = list(dict.fromkeys(mark.run for mark in marks))
    with st.expander(f"{count(len(marked), 'run')} to read"):
        for run_id in marked[:50]:
            st.page_link("pages/runs.py", label=f"Run {run_id}", query_params={"run": run_id or ""})

st.page_link("pages/data.py", label="Import or export on the Data page →")
