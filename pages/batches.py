"""Start a batch that plays or rejudges runs, watch it, stop it, and go on with it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from annotation.actions.adding import add_model, plan_addition
from annotation.actions.batches import (
    estimate_batch,
    finished_players,
    plan_notices,
    spent_in_all,
    start_batches,
    unfinished_plans,
)
from annotation.actions.scenarios import offered_scenario
from annotation.core.errors import PenholderError
from annotation.core.prose import listed
from annotation.core.yaml_text import read_yaml
from annotation.play.batch import is_busy
from annotation.play.protocol import Frozen, in_force
from annotation.play.watching import Watched
from annotation.questions.wording import cost_of, dollars
from annotation.reports.batches import (
    addition_in_words,
    batch_in_words,
    dry_run_notes,
    dry_run_table,
)
from annotation.reports.blocks import Table
from annotation.web import batch, frame, markup, scenario_form, typed

desk = frame.desk()


def start(kind: str, *plans: dict[str, Any]) -> None:
    with st.spinner("Starting the batch"):
        desk.do(start_batches, kind, plans)
    typed.reset_boxes(*(f"batch/{name}" for name in ("players", "judges", "judge", "plan")))
    st.rerun()


def go_on(unfinished: Watched) -> None:
    """Draw a button that resumes an unfinished batch, with a field for any cap that it has."""
    plan, key = unfinished.plan, unfinished.stored.id
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if plan.get("max_cost") is not None:
            cap = plan["max_cost"]
            label = "Cap in dollars, in all"
            plan["max_cost"] = st.number_input(label, 0.0, value=cap, width=200, key=f"cap-{key}")
        resume = st.button("Go on with this batch", key=f"go-on-{key}", disabled=busy)
    if resume:
        start(unfinished.stored.kind, plan)


def from_fields() -> dict[str, Any]:
    """Draw the fields of a batch of runs, and return its plan."""
    left, right = st.columns(2)
    with left:
        scenario = scenario_form.choose_scenario("Scenario")
    loaded = desk.read(offered_scenario, scenario)
    usual, scripts = loaded.scenario.usual_versions, list(loaded.game.scripts(loaded.scenario))
    versions = right.multiselect(
        "Versions", loaded.scenario.all_versions, placeholder=", ".join(usual)
    )
    left, right = st.columns(2)
    names = "One a line: provider/model, or a script, which needs no key."
    example = "\n".join(["anthropic/claude-opus-5-5", *(f"script/{name}" for name in scripts[:1])])
    with left:
        players = typed.box("Players", "batch/players", lines=3, help=names, placeholder=example)
    with right:
        judges = typed.box(
            "Judges",
            "batch/judges",
            lines=3,
            placeholder="provider/model, or phrases",
            help="One a line. Every player plays under each. Left empty, a paid model whose game "
            "is judged in play gets the judge that most of the study's models had, and any other "
            "player gets the practice-grade phrase judge.",
        )
    first, second, third = st.columns(3)
    with third:
        cap = batch.cap_input("cap")
    return {
        "scenario": scenario,
        "versions": versions,
        "players": players.split(),
        "judges": judges.split(),
        "runs": first.number_input("Runs of each version", 1, value=5),
        "concurrency": second.number_input("Calls at once", 1, value=8),
        "max_cost": cap,
        "options": scenario_form.choose_options(scenario),
        "overnight": batch.overnight_input("overnight"),
    }


def from_protocol(frozen: Frozen) -> None:
    """List the frozen protocol's batches, and offer to start those that are left."""
    plans = frozen.plans()
    due = desk.read(unfinished_plans, plans)
    rows = [
        [one.title, batch_in_words(one), _cap(plan), "To do" if plan in due else "Done"]
        for one, plan in zip(frozen.batches, plans, strict=True)
    ]
    caps = "A cap is a batch's share of the whole budget. For its likely cost, press Estimate."
    notes = [caps] if any(frozen.caps) else []
    markup.table(Table("The protocol's batches", ["Batch", "Runs", "Cap", "State"], rows, notes))
    if not due:
        return
    titles = {frozen.batches[plans.index(plan)].title: plan for plan in due}
    if len(due) > 1:
        chosen = st.selectbox("Batch", titles, None, placeholder="All that are left, in order")
        due = [titles[chosen]] if chosen else due
    night = {"overnight": True} if batch.overnight_input("overnight") else {}
    offer("run", *(plan | night for plan in due))


def _cap(plan: dict[str, Any]) -> str:
    return "" if plan["max_cost"] is None else dollars(plan["max_cost"])


def adding_a_model() -> None:
    st.write("It plays what the others played, is ranked with them, and has its runs checked.")
    left, right = st.columns(2)
    with left:
        model = typed.box("Model", "batch/model", placeholder="provider/model").strip()
        cap = batch.cap_input("adding-cap")
    with right:
        about = "It needs another if the others' judge is from its own company."
        judge = typed.box("Its judge", "batch/own-judge", placeholder="The others'", help=about)
    terms = model, judge.strip() or None, cap
    with st.container(horizontal=True):
        estimate = st.button("Estimate the cost")
        begin = st.button("Add it", type="primary", disabled=busy)
    if (estimate or begin) and not model:
        markup.problem("Name the model.")
    elif estimate:
        found = desk.read(plan_addition, *terms)
        said = addition_in_words(found.model, found.runs, found.cost, amends=bool(found.amended))
        markup.callout(said, "")
    elif begin:
        with st.spinner("Starting its runs"):
            desk.do(add_model, *terms)
        typed.reset_boxes("batch/model", "batch/own-judge")
        st.rerun()


def offer(kind: str, *plans: dict[str, Any]) -> None:
    """Draw the buttons that estimate and start batches of these plans."""
    with st.container(horizontal=True):
        estimate = st.button("Estimate the cost")
        begin = st.button("Start", type="primary", disabled=busy)
    if kind == "run" and not plans[0].get("players"):
        if estimate or begin:
            markup.problem("Name at least one player.")
    elif estimate:
        for found in (desk.read(estimate_batch, kind, plan) for plan in plans):
            if found.lines:
                markup.table(dry_run_table(found))
            markup.notes([*found.notices, *dry_run_notes(found)])
        if plans[1:]:
            markup.notes(["A run that two of these batches share is played and paid for once."])
    elif begin:
        start(kind, *plans)
    elif kind == "run":
        # A plan that is half written is no mistake yet.
        with suppress(PenholderError):
            markup.notes(desk.read(plan_notices, kind, plans[0]))


def for_rejudging() -> dict[str, Any]:
    """Draw the fields of a batch that rejudges runs, and return its plan."""
    st.write("Another judge scores the finished runs, beside their old scores. Results shows both.")
    others = frozen.candidates if frozen else ()
    left, right = st.columns(2)
    with left:
        judge = typed.box(
            "Judge",
            "batch/judge",
            placeholder="provider/model, or phrases",
            help="Left empty, each run's own judge is asked for whatever it has not answered.",
            note=f"The protocol will try {listed(others)}." if others else "",
        )
    players = right.multiselect("Players", desk.read(finished_players), placeholder="All")
    with left:
        cap = batch.cap_input("rejudging-cap")
    final = st.checkbox(
        "Only the drafts that decide outcomes",
        help="A third of the cost, where a run has three drafts. Measures that compare "
        "drafts are then left out.",
    )
    return {
        "judge": judge.strip() or None,
        "players": players,
        "final": final,
        "max_cost": cap,
        "overnight": batch.overnight_input("overnight"),
    }


def from_file() -> dict[str, Any]:
    """Draw a box for a batch's plan as YAML, and return the plan."""
    example = "scenario: sastos\nruns: 20\nmax_cost: 50\nplayers: [...]\njudges: [...]"
    return read_yaml(
        typed.box("The plan, as YAML", "batch/plan", lines=11, placeholder=example), "The plan"
    )


st.title("Run the models")
busy = desk.read(is_busy)
batches = batch.latest(unfinished=go_on)
if (spent := desk.read(spent_in_all)).calls:
    simulated = desk.read(lambda study: study.is_rehearsal)
    calls = "simulated calls, at invented prices," if simulated else "calls to models"
    markup.paragraph(f"In all, this study’s {calls} have cost {cost_of(spent)}.")

st.header("A new batch")
st.write(
    "It fills only what the study lacks. Models need the keys under Settings, and scripts are "
    "free. Each model is tried with one small call first."
)
frozen = desk.read(in_force)
ways: dict[str, Callable[[], None]] = {
    "Choose here": lambda: offer("run", from_fields()),
    "Paste a plan": lambda: offer("run", from_file()),
    "Rejudge finished runs": lambda: offer("rejudge", for_rejudging()),
    "Add a model": adding_a_model,
}
if frozen:
    ways = {"From the protocol": partial(from_protocol, frozen), **ways}
way = ways[st.radio("Plan", list(ways), horizontal=True, label_visibility="collapsed")]
try:
    way()
except PenholderError as error:
    markup.problem(error)

if batches[1:]:
    st.header("Earlier batches")
    for earlier in batches[1:]:
        with st.container(border=True):
            batch.entry(earlier)
            if earlier.unfinished:
                go_on(earlier)
