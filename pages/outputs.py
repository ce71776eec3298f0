"""Import outputs and a judge's scores, or have a model score them."""

import streamlit as st

from annotation.actions.batches import estimate_batch, start_batch
from annotation.actions.example import example_files
from annotation.actions.outputs import rubrics_of_outputs
from annotation.core.files import zipped
from annotation.play.batch import is_busy
from annotation.reports.batches import dry_run_notes, dry_run_table
from annotation.reports.progress import next_step, progress
from annotation.web import batch, frame, importing, markup, scenario_form, typed

_JUDGE = "outputs/judge"

desk = frame.desk()


def offer_a_model(names: list[str]) -> None:
    st.header("Have a model score them")
    st.write(
        "It reads each output with its source, by your rubric. It needs a key, under Settings."
    )
    batch.latest()
    left, right = st.columns(2)
    with left:
        judge = typed.box("The model", _JUDGE, placeholder="provider/model").strip()
        scenario = scenario_form.choose_of("Outputs", sorted(names))
    with right:
        cap = batch.cap_input("outputs-cap")
    plan = {"judge": judge, "scenario": scenario, "max_cost": cap}
    plan["overnight"] = batch.overnight_input("outputs-overnight")
    with st.container(horizontal=True):
        estimate = st.button("Estimate the cost")
        begin = st.button("Score them", disabled=desk.read(is_busy))
    if (estimate or begin) and not judge:
        markup.problem("Name the model.")
    elif estimate:
        found = desk.read(estimate_batch, "rejudge", plan)
        markup.table(dry_run_table(found))
        markup.notes([*found.notices, *dry_run_notes(found)])
    elif begin:
        with st.spinner("Starting the batch"):
            desk.do(start_batch, "rejudge", plan)
        typed.reset_boxes(_JUDGE)
        st.rerun()


st.title("Bring the outputs")
known = desk.read(rubrics_of_outputs)
st.write(
    "Bring a table with an output in each row: its **id**, its **author** or model, the **source** "
    "or prompt that it answers, and its **text**. Your judge's scores can be further columns, one "
    "for each question, or a second table with the ids. An Inspect log has all of that."
)
with frame.plain_errors():
    importing.show_import(desk, of_outputs=True)
if known and (due := next_step(desk.read(progress))).page != "outputs":
    st.page_link(f"pages/{due.page}.py", label=f"Next: {due.action.lower()} →")
with frame.plain_errors():
    importing.show_earlier(desk)
if worded := [name for name, one in known.items() if one.scenario.rubric.questions]:
    with frame.plain_errors():
        offer_a_model(worded)
if not known:
    st.download_button(
        "Download an example, which is simulated",
        lambda: zipped(example_files()),
        "simulated-briefs.zip",
        "application/zip",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
