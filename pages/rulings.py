"""From a disagreement to a ruling, tried on the panel, and what it changes."""

from functools import partial

import streamlit as st

from annotation.actions import panel
from annotation.actions.batches import estimate_batch, ruling_outcomes, ruling_plan, start_batch
from annotation.actions.sightings import note_seen
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.rubric import Question
from annotation.llm.judges import is_practice_grade
from annotation.questions.wording import dollars, level_label
from annotation.rating.rulings import Dispute, Example, RulingTrial
from annotation.reports import rounds as report
from annotation.reports.comparison.tables import changes_table
from annotation.reports.tuning import UNSEAL_NOTE, held_back
from annotation.web import batch, frame, markup, run_account, typed

PAGE = 5

desk = frame.desk()
materials = desk.read(panel.list_materials)


def proposed(found: RulingTrial) -> None:
    """Show a proposed ruling's tally, with buttons to adopt or withdraw it."""
    trial, verdict = found.proposal.trial, found.verdict
    markup.entry(
        f"Proposed for {found.question.label}: {found.proposal.text}", report.VERDICTS[verdict]
    )
    markup.table(report.tally_table(found))
    reworded = None
    if verdict == "overruled":
        label = "Reword the ruling to say what the panel found"
        reworded = typed.box(label, f"ruling/{trial}", found.proposal.text, lines=3)
    with st.container(horizontal=True):
        label = "Adopt the panel's reading" if verdict == "overruled" else "Adopt the ruling"
        undecided = verdict in {"waiting", "split"}
        adopt = st.button(label, key=f"adopt-{trial}", type="primary", disabled=undecided)
        st.button("Count again", key=f"count-{trial}")
        st.button(
            "Withdraw",
            key=f"withdraw-{trial}",
            on_click=desk.do,
            args=(panel.withdraw_ruling, trial),
        )
    if adopt:
        desk.do(panel.adopt_ruling, trial, reworded)
        typed.reset_boxes(f"ruling/{trial}")
        st.rerun()


def adopted(found: RulingTrial, *, latest: bool) -> None:
    """Show an adopted ruling. Only the `latest` offers to rejudge, as its rubric has them all."""
    trial, ruling = found.proposal.trial, found.proposal.ruling
    how = (
        "with the panel's support"
        if found.verdict == "supported"
        else "as the panel overruled the proposal"
    )
    markup.entry(
        f"{found.question.label}: {ruling.text if ruling else ''}",
        f"Adopted {how}. It made rubric {found.rubric_number}.",
    )
    with st.expander("The tally"):
        markup.table(report.tally_table(found))
    if latest and materials[found.proposal.scenario].runs:
        _consequences(trial)
    again = (
        "Their earlier answers to it are kept, but belong to the old wording. Those who have "
        "finished are asked for the further minutes, and paid for them at their own rate."
    )
    if st.button("Ask the raters this question again", key=f"again-{trial}", help=again):
        opened = len(desk.do(panel.ask_again, trial))
        st.success(
            f"Opened {count(opened, 'round')}." if opened else "No round is left to ask again."
        )


def _consequences(trial: int) -> None:
    """Show the outcomes that a ruling has changed, and offer to rejudge the remaining runs."""
    plan = desk.read(ruling_plan, trial)
    runs = desk.read(ruling_outcomes, trial)
    changed = [one for one in runs if one.changes]
    if runs:
        markup.paragraph(
            f"The outcome changes in {len(changed)} of {count(len(runs), 'rejudged run')}."
        )
    if changed:
        markup.table(changes_table(changed))
    if any(is_practice_grade(one.after.judge) for one in runs):
        markup.notes(
            ["The phrase judge cannot read a ruling. It follows only its examples' own words."]
        )
    try:
        left = desk.read(estimate_batch, "rejudge", plan)
    except InputError as error:  # As for a judge whose scores were imported.
        markup.notes([error.message])
        return
    if not left.runs:
        return
    cost = (
        f"{count(left.calls, 'call')}; estimated cost: {dollars(left.cost)}"
        if left.calls
        else "free"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = st.button(
            f"Rejudge {count(left.runs, 'run')}", key=f"rejudge-{trial}", type="primary"
        )
        with st.container(width=180):
            cap = batch.cap_input(f"cap-{trial}") if left.calls and left.cost is not None else None
    markup.notes(
        [f"By the adopted judge, or else each run's own ({cost}). The old scores are kept."]
    )
    if start:
        with st.spinner("Starting"):
            desk.do(start_batch, "rejudge", plan | {"max_cost": cap})
        st.rerun()


def level(label: str, question: Question, key: str) -> int | None:
    words = partial(level_label, question)
    return st.selectbox(label, question.numbers, None, words, key, placeholder="Choose an answer")


def show(dispute: Dispute) -> Example | None:
    """Show a dispute, and return the researcher's reading as a ruling's example if so marked."""
    item, question = dispute.item, dispute.question
    markup.entry(report.dispute_causes(dispute), report.origin_of(item))
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if item.whole:
            st.container(height=300, border=False).html(markup.marked(item.body, {}))
        else:
            st.html(markup.marked(item.body[item.start : item.stop], {}))
            with st.expander("The whole text"):
                st.html(markup.marked(item.body, {"Passage": (item.start, item.stop)}))
        run_account.show_source(item.source)
    with right:
        markup.table(report.dispute_table(dispute))
        value = level("Your reading", question, f"reading-{item.id}-{question.hash}")
        if value is None:
            return None
        use = st.checkbox(
            "Use as an example for a ruling", True, key=f"use-{item.id}-{question.hash}"
        )
        if use:
            st.markdown("[Write the ruling below ↓](#propose-a-ruling)")
        st.button(
            "Record as the adjudicated answer",
            key=f"settle-{item.id}",
            help="It is kept apart, and is in no figure of agreement.",
            on_click=desk.do,
            args=(panel.adjudicate_item, item.id, question.id, value),
        )
    return Example(value, item.id) if use else None


def counted(question: Question, own: list[Dispute]) -> str:
    """Return a question's label with its count of disputes, and of those that change an outcome."""
    weighty = sum(one.changes_vote for one in own)
    at_stake = f" ({weighty} with an outcome at stake)" if weighty else ""
    return f"{question.label} {len(own)}{at_stake}"


def propose(scenario: str, question: Question, examples: list[Example]) -> None:
    st.header("Propose a ruling")
    st.write(
        "Raters will meet the examples among their other items, without seeing your proposal. "
        "To use an item above as an example, choose your reading of it."
    )
    keys = [f"ruling/{scenario}/{part}" for part in ("first", "second", "text")]
    text = typed.box("The ruling", keys[-1], lines=3)
    is_whole = True
    for number in range(2):
        left, right = st.columns([3, 2])
        with left:
            words = typed.box(f"Example {number + 1} in your own words (optional)", keys[number])
        with right:
            value = level(
                "By the ruling it is", question, f"is-{proposals}-{number}-{question.hash}"
            )
        if words.strip() and value is None:
            markup.problem("Choose what the ruling makes of this example.")
            is_whole = False
        elif words.strip() and value is not None:
            examples.append(Example(value, words=words))
    if st.button(
        f"Try it on the raters, with {count(len(examples), 'example')}",
        type="primary",
        disabled=not (examples and is_whole),
    ):
        desk.do(panel.propose_ruling, scenario, question.id, text, examples)
        typed.reset_boxes(*keys)
        for key in [key for key in st.session_state if str(key).startswith("reading-")]:
            del st.session_state[key]
        st.rerun()


st.title("Settle disputes")
if not materials:
    st.write(
        "A ruling settles wording that the rubric leaves open. There is nothing to rule on yet."
    )
    st.stop()
scenario = (
    st.selectbox("Scenario", list(materials)) if len(materials) > 1 else next(iter(materials))
)
tallies = [found for found in desk.read(panel.list_tallies) if found.proposal.scenario == scenario]
proposals = len(tallies)
newest = max((found.rubric_number or 0 for found in tallies), default=0)

batch.latest("rejudging")
for found in reversed(tallies):
    if found.proposal.ruling or not found.closed:
        with st.container(border=True), frame.plain_errors():
            if found.proposal.ruling:
                adopted(found, latest=found.rubric_number == newest)
            else:
                proposed(found)

st.header("Disagreements")
st.write(
    "Where the rubric leaves wording open, choose your reading of an item and propose a ruling. "
    "It is tried on the raters before it can be adopted."
)
questions = materials[scenario].rubric.questions
unsealed = st.session_state.get("unsealed") == scenario
everything = desk.read(panel.list_disputes, scenario, sealed=unsealed)
disputes = everything.shown
markup.paragraph(report.disputes_summary(disputes, everything.held_back))
if everything.held_back:
    markup.notes(
        [f"{held_back(everything.held_back, 'dispute')} You may look anyway. {UNSEAL_NOTE}"]
    )
    st.button(
        "Show the sealed ones too", on_click=st.session_state.update, args=({"unsealed": scenario},)
    )
elif unsealed:
    markup.notes([f"Sealed texts are among those shown. {UNSEAL_NOTE}"])
    st.button("Hide the sealed ones", on_click=st.session_state.update, args=({"unsealed": None},))
by_question = {name: [d for d in disputes if d.question.id == name] for name in questions}
if "question" not in st.session_state or st.session_state["question"] not in questions:
    st.session_state["question"] = disputes[0].question.id if disputes else next(iter(questions))
name = st.selectbox(
    "Question", list(questions), format_func=lambda q: questions[q].label, key="question"
)
if counts := [counted(questions[q], own) for q, own in by_question.items() if own]:
    markup.notes([f"By question: {', '.join(counts)}."])

shown = st.session_state.get("shown", PAGE)
examples = []
desk.do(note_seen, [one.item.text_id for one in by_question[name][:shown] if one.panel])
for dispute in by_question[name][:shown]:
    with st.container(border=True):
        if example := show(dispute):
            examples.append(example)
if len(by_question[name]) > shown:
    st.button("Show more", on_click=st.session_state.update, args=({"shown": shown + PAGE},))
with frame.plain_errors():
    propose(scenario, questions[name], examples)
