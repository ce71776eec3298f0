"""Find any run and read it, or two side by side."""

from collections.abc import Iterable

import streamlit as st

from annotation.actions.sightings import note_run_seen, withheld_runs
from annotation.core.prose import count
from annotation.reports.runs import (
    caveats,
    describe,
    is_concealed,
    listed_runs,
    read_run,
    runs_saying,
    shown_version,
)
from annotation.reports.tuning import UNSEAL_NOTE
from annotation.web import blocks, frame, markup, run_account, typed

#: A list holds only so many runs at once.
LISTED = 200

researcher = frame.desk()
runs = {one.run.id: one for one in researcher.read(listed_runs)}
sealed = researcher.read(withheld_runs)

outputs = all(one.is_output for one in runs.values())
writer = "Author" if outputs else "Player"

st.title("Read the runs")
if not runs:
    st.write("There are no runs yet. Run the models, invite a chair, or import outputs.")
    st.stop()


def pick(label: str, name: str, listed: list[str], default: str | None) -> str | None:
    """Draw a select box of runs, and return the chosen run's id.

    The address holds the choice as `name`, so that it can be linked to and survives a reload.
    """
    asked = st.query_params.get(name)
    if asked and asked not in runs:
        markup.problem("The address names a run that this study does not have.")
    current = asked if asked in runs else default
    offered = listed if current is None or current in listed else [current, *listed]
    key = f"{name}-{current}"
    st.selectbox(
        label,
        offered,
        index=offered.index(current) if current else None,
        format_func=lambda run_id: markup.with_real_names(runs[run_id].label),
        placeholder="Choose a second run",
        key=key,
        on_change=lambda: st.query_params.update({name: st.session_state[key] or ""}),
    )
    return current


def show(run_id: str, *, narrow: bool) -> None:
    """Show a run. If it is sealed, ask first and record that it was seen."""
    opened = st.session_state.setdefault("sealed runs opened", set())
    if run_id in sealed and run_id not in opened:
        st.write(
            "The panel has rated this run, and it is sealed until a judge's guidance has been "
            f"tested on it. You may read it anyway. {UNSEAL_NOTE}"
        )
        st.button("Read this sealed run", key=f"open-{run_id}", on_click=opened.add, args=(run_id,))
        return
    if run_id in sealed:
        researcher.do(note_run_seen, run_id)
    reading = researcher.read(read_run, run_id)
    run = reading.play.run
    seed = "" if is_concealed(run) else f", seed {run.terms.seed}"
    about = (
        f"By {run.label}, in {run.scenario}." if reading.is_output else f"{describe(run)}{seed}."
    )
    markup.notes([about, *caveats(run)])
    if run.failure:
        markup.problem(f"This run failed: {run.failure}.")
    run_account.show(reading, narrow=narrow)
    if run.finished_at:
        blocks.show(reading.outcome())
    if reading.calls and not narrow:
        run_account.show_calls(reading.calls)


def start_again() -> None:
    """Clear the chosen run so that a new filter shows its newest, unless two are being compared."""
    if not st.query_params.get("beside"):
        st.query_params.pop("run", None)


def filter_by(label: str, choices: Iterable[str], usual: str | None = None) -> str | None:
    offered = sorted(set(choices))
    place = offered.index(usual) if usual in offered else None
    return st.selectbox(
        label, offered, place, markup.with_real_names, placeholder="Any", on_change=start_again
    )


with st.container(horizontal=True):
    player = filter_by(writer, (one.run.player for one in runs.values()))
    versions = (shown_version(one.run) for one in runs.values())
    version = None if outputs else filter_by("Version", versions)
    outcome = filter_by("Outcome", (one.outcome for one in runs.values()))
with st.container(horizontal=True):
    search = f"Search what the {writer.lower()}s wrote"
    words = typed.box(search, "runs/search", on_change=start_again).strip()
    every_rule = (rule for one in runs.values() for rule in one.rules)
    rule = filter_by("Broken rule", every_rule, st.query_params.get("rule"))
    saying = researcher.read(runs_saying, words) if words else runs.keys()
    found = [
        run_id
        for run_id, one in runs.items()
        if player in {None, one.run.player}
        and version in {None, shown_version(one.run)}
        and outcome in {None, one.outcome}
        and rule in {None, *one.rules}
        and run_id in saying
    ]
    start = 0
    if len(found) > LISTED:
        start = st.selectbox(
            "Newest first",
            range(0, len(found), LISTED),
            format_func=lambda n: f"{n + 1:,} to {min(n + LISTED, len(found)):,} of {len(found):,}",
            on_change=start_again,
        )
if not (listed := found[start : start + LISTED]):
    st.write("No run fits all of that.")
    st.stop()
how = "as they were first scored" if outputs else "as they were played"
markup.notes([f"{len(found):,} of {count(len(runs), 'run')}, {how}."])

left, right = st.columns(2, gap="large")
with left:
    first = next((run_id for run_id in listed if run_id not in sealed), listed[0])
    chosen = pick("Run", "run", listed, first) or first
    st.query_params["run"] = chosen
with right:
    beside = pick("Beside it", "beside", listed, None)
if beside is None or beside == chosen:
    show(chosen, narrow=False)
else:
    st.button("Show only the first", on_click=lambda: st.query_params.update(beside=""))
    for column, run_id in zip(st.columns(2, gap="large"), (chosen, beside), strict=True):
        with column:
            show(run_id, narrow=True)
