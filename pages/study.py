"""Where the study stands, and its data to take away."""

from functools import partial

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.reports.results import results
from annotation.reports.tables import caveats, measures_table, results_table
from annotation.reports.wording import count
from annotation.ui import markup, signin

desk = signin.desk(ResearcherDesk)
overview = desk.overview()
runs = [one.run for one in overview.runs]

st.title("Study")
if overview.demo:
    st.info(
        "This is the demo. It comes with scripted chairs and a queue of their drafts. "
        "Anything by a person is what you add through the chair's and rater's links."
    )
finished = sum(run.finished_at is not None for run in runs)
markup.paragraph(
    f"{count(finished, 'finished run')}, {len(runs) - finished} in progress. "
    f"{count(overview.queued_items, 'item')} in the raters' queue."
)

st.header("Results")
if rows := results(one for one in overview.runs if one.run.finished_at):
    markup.table(results_table(rows))
    markup.notes(caveats(runs))
    with st.expander("Every measure"):
        tables = [measures_table(row) for row in rows]
        chosen = st.selectbox("Runs", range(len(tables)), format_func=lambda n: tables[n].title)
        markup.table(tables[chosen])
else:
    st.write(
        "No run is finished yet. Invite a chair on the People page, or let a script play: "
        "`penholder run sastos --player script/careful --runs 5`."
    )

st.header("Download")
st.write(
    "CSV files, with people under their pseudonyms. Items are the texts that ratings refer to."
)
with st.container(horizontal=True):
    for name in ("ratings", "runs", "items"):
        st.download_button(
            f"Download {name}",
            partial(desk.table, name),
            f"{name}.csv",
            "text/csv",
            on_click="ignore",
        )
