"""Where the study stands, and what to do next."""

from typing import Literal

import streamlit as st

from annotation.actions.outputs import set_purpose
from annotation.actions.rehearsal import rehearse_apart
from annotation.actions.roster import admit_new_runs
from annotation.core.prose import count
from annotation.reports.blocks import Detail, RunLinks
from annotation.reports.latest import cached_revision
from annotation.reports.progress import NextStep, is_blank, next_step, progress, shows_verdict
from annotation.reports.runs import score_warning_blocks, score_warnings
from annotation.web import blocks, figures, frame, markup, roster

researcher = frame.desk()
with frame.plain_errors():
    researcher.do(admit_new_runs)
drawn = researcher.read(cached_revision) if researcher.read(shows_verdict) else None
steps = researcher.read(progress)
if drawn:
    figures.keep_up(researcher, drawn)


def link(step: NextStep) -> None:
    st.page_link(f"pages/{step.page}.py", label=f"{step.action} →", width=280)


def offer_rehearsal(words: str) -> None:
    with st.container(border=True), frame.plain_errors():
        markup.entry("A rehearsal", words)
        with st.container(horizontal=True):
            if made := frame.has_rehearsal():
                st.button("Open the rehearsal", on_click=frame.rehearsing, args=(True,))
            if st.button(
                "Rehearse again" if made else "Rehearse the study",
                type="primary" if is_demo else "secondary",
            ):
                rehearse(outputs=False)


def rehearse(*, outputs: bool) -> None:
    with st.spinner("Playing it through. This takes up to a minute."):
        researcher.do(rehearse_apart, outputs=outputs)
    frame.rehearsing(now=True)
    st.rerun()


def choose(label: str, *, outputs: bool, kind: Literal["primary", "tertiary"] = "primary") -> None:
    """Draw a button that sets what the study is for."""
    if st.button(label, type=kind):
        researcher.do(set_purpose, outputs=outputs)
        st.rerun()


def ask_purpose() -> None:
    st.header("What is this study for?")
    left, right = st.columns(2)
    with left, st.container(border=True):
        markup.entry(
            "A negotiation",
            "Models and practitioners chair the same negotiation, and diplomats check the judge.",
        )
        choose("Run a negotiation", outputs=False)
    with right, st.container(border=True):
        markup.entry(
            "Checking a judge on your own outputs",
            "Bring texts that models wrote, and your judge's scores. People check those, blind.",
        )
        choose("Check a judge", outputs=True)


st.title("Study")
if researcher.read(is_blank):
    ask_purpose()
    st.stop()
roster.show_stuck(researcher)
is_demo, planted, of_outputs, is_empty = researcher.read(
    lambda study: (study.is_demo, study.planted, study.is_for_outputs, not study.runs.ids())
)
if planted:
    markup.paragraph(f"{planted} Look at Results first, and then at Check the judge.")
if is_demo:
    markup.paragraph(
        "This is the demo. It comes with scripted runs and a rating round. Anything by a person "
        "is what you add through the chair's and rater's links."
    )
    offer_rehearsal(
        "See a finished study, with its findings and its report. Everyone in it is simulated."
    )
    with st.container(border=True), frame.plain_errors():
        markup.entry(
            "Checking a judge on your own outputs",
            "See raters audit a judge of 300 policy briefs by five models. All of it is simulated.",
        )
        if st.button("See the example"):
            rehearse(outputs=True)
due = next_step(steps)
lead = f"Waiting, at “{due.title}”" if due.state == "Waiting" else f"Next: {due.action.lower()}"
markup.callout(f"{lead}. {due.words}", "")
link(due)

st.header("Where it stands")
figures.name_the_judge(researcher)
for number, step in enumerate(steps, 1):
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        markup.entry(f"{number}. {step.title}", step.words, step.state)
        link(step)
if not (is_demo or planted):
    how = "Play your protocol through with simulated models, chairs and raters"
    if of_outputs:
        how = "Have simulated raters audit a judge of simulated policy briefs"
    offer_rehearsal(
        f"{how}, to see every page and the report. It costs nothing, and is kept apart from your "
        "study."
    )
    if is_empty:
        other = (
            "Run a negotiation instead"
            if of_outputs
            else "Check a judge on your own outputs instead"
        )
        choose(other, outputs=not of_outputs, kind="tertiary")

if found := researcher.read(score_warnings):
    st.header("Worth a second look")
    marked = list(dict.fromkeys(mark.run for mark in found if mark.run))
    blocks.show(
        [
            *score_warning_blocks(found),
            Detail(f"{count(len(marked), 'run')} to read", [RunLinks(marked[:50])]),
        ]
    )
