"""Start a batch of runs, watch it, and stop it."""

import json
from typing import Any

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.errors import PenholderError
from annotation.runner.background import Watched
from annotation.runner.wording import dry_run_notes, dry_run_table, failures_table, standing
from annotation.scenarios import load_scenario, shipped
from annotation.ui import frame, markup, signin
from annotation.yaml_text import read_yaml

STATES = {
    "running": "Running. You may close this page.",
    "stopping": "Stopping once the calls in flight are stored.",
    "interrupted": "Interrupted. Every reply that had arrived is stored.",
    "ended": "Ended.",
}

desk = signin.desk(ResearcherDesk)
batches = desk.batches()
busy = bool(batches) and batches[0].live


def title_of(batch: Watched) -> str:
    kind = "Rejudging" if batch.stored.kind == "rejudge" else "Runs"
    started = batch.stored.started_at[:16].replace("T", " at ")
    return f"Batch {batch.stored.id}: {kind.lower()}, started {started} UTC"


def start(plan: dict[str, Any]) -> None:
    with st.spinner("Starting the batch"):
        desk.start_batch(plan)
    st.rerun()


@st.fragment(run_every=1 if busy else 5)
def latest() -> None:
    with frame.plain_errors():
        found = desk.batches()
        if [(b.stored.id, b.live) for b in found] != [(b.stored.id, b.live) for b in batches]:
            st.rerun()
        if found:
            with st.container(border=True):
                show(found[0])


def show(batch: Watched) -> None:
    progress = batch.progress
    markup.entry(title_of(batch), STATES[batch.state])
    st.progress(1 - progress.remaining / progress.total)
    markup.paragraph(f"{standing(progress)}.")
    if progress.halt and progress.halt.kind != "asked":
        markup.problem(progress.halt.message)
    markup.notes(progress.notices)
    if progress.failed:
        markup.table(failures_table(progress))
    if batch.state == "running":
        st.button("Stop", on_click=desk.stop_batch, args=(batch.stored.id,))
    elif not batch.live and batch.stored.kind == "run" and progress.completed < progress.total:
        plan = json.loads(batch.stored.plan)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if plan.get("max_cost") is not None:
                plan["max_cost"] = st.number_input(
                    "Cap in dollars, in all", 0.0, value=plan["max_cost"], width=200
                )
            resume = st.button("Go on with this batch", type="primary")
        if resume:
            start(plan)


def from_fields() -> dict[str, Any]:
    left, right = st.columns(2)
    scenario = left.selectbox("Scenario", shipped())
    known = list(load_scenario(scenario).scenario.versions)
    versions = right.multiselect("Versions", known, placeholder="All")
    left, right = st.columns(2)
    names = "One a line: provider/model, or script/careful."
    players = left.text_area("Players", help=names, placeholder="anthropic/claude-opus-5-5")
    judges = right.text_area(
        "Judges",
        "phrases",
        help="One a line: provider/model, or phrases. Every player plays under each.",
    )
    st.session_state.setdefault("cap", 10.0)  # A default given to the widget could not be cleared.
    first, second, third = st.columns(3)
    return {
        "scenario": scenario,
        "versions": versions,
        "players": players.split(),
        "judges": judges.split(),
        "runs": first.number_input("Runs of each version", 1, value=5),
        "concurrency": second.number_input("Calls at once", 1, value=8),
        "max_cost": third.number_input(
            "Cap in dollars", 0.0, value=None, placeholder="No cap", key="cap"
        ),
    }


def from_file() -> dict[str, Any]:
    example = "scenario: sastos\nruns: 20\nmax_cost: 50\nplayers: [...]\njudges: [...]"
    return read_yaml(st.text_area("The plan, as YAML", height=260, placeholder=example), "The plan")


st.title("Batches")
latest()

st.header("A new batch")
st.write("It fills only what the study lacks, and is paid for by this server's keys.")
way = st.radio(
    "Plan", ["Choose here", "Paste a plan"], horizontal=True, label_visibility="collapsed"
)
try:
    plan = from_fields() if way == "Choose here" else from_file()
    with st.container(horizontal=True):
        estimate = st.button("Estimate the cost")
        begin = st.button("Start", type="primary", disabled=busy)
    if (estimate or begin) and not plan.get("players"):
        markup.problem("Name at least one player.")
    elif estimate:
        found = desk.estimate(plan)
        if found.lines:
            markup.table(dry_run_table(found))
        markup.notes(dry_run_notes(found))
    elif begin:
        start(plan)
except PenholderError as error:
    markup.problem(str(error))

if batches[1:]:
    st.header("Earlier batches")
    for batch in batches[1:]:
        markup.entry(title_of(batch), f"{standing(batch.progress)}. {STATES[batch.state]}")
