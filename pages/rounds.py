"""Decide what the panel is asked, and watch it answer."""

import streamlit as st

from annotation.actions.batches import start_batch
from annotation.actions.doubts import lines_of_later_runs, lines_of_plan
from annotation.actions.panel import (
    close_round,
    date_round,
    draw_round,
    list_materials,
    list_rounds,
    restaff_round,
)
from annotation.actions.sightings import note_seen, withheld_texts
from annotation.core.prose import count
from annotation.rating.rounds import RoundProgress
from annotation.reports import rounds as report
from annotation.reports.tuning import UNSEAL_NOTE, held_back
from annotation.web import batch, doubts, frame, markup, round_form, typed

desk = frame.desk()
materials, standings = desk.read(list_materials), desk.read(list_rounds)


def show_notes(found: RoundProgress) -> None:
    withheld, key = desk.read(withheld_texts), f"sealed-notes-{found.round.id}"
    # The button opens the notes that there are, and not those that come later.
    opened = st.session_state.get(key, [])
    desk.do(note_seen, opened)
    withheld -= set(opened)
    held = [item.text_id for item, _, _ in found.notes if item.text_id in withheld]
    if (table := report.notes_table(found, held)).rows:
        markup.table(table)
    if held:
        markup.notes([f"{held_back(len(held), 'note')} You may look anyway. {UNSEAL_NOTE}"])
        st.button(
            "Show the sealed ones too",
            key=f"show-{key}",
            on_click=st.session_state.update,
            args=({key: [*opened, *held]},),
        )


def show(found: RoundProgress) -> None:
    """Show a round's progress, with the controls to close, date, restaff or judge it."""
    number, staffing = found.round.id, found.round.staffing
    markup.entry(report.round_title(found), report.round_summary(found))
    if found.raters:
        markup.table(report.raters_table(found))
    if not found.round.closed_at:
        st.page_link("pages/raters.py", label="Invite and remind your raters →")
    with st.container(horizontal=True, vertical_alignment="bottom"), frame.plain_errors():
        closed = found.round.closed_at is not None
        st.button(
            "Reopen" if closed else "Close",
            key=f"close-{number}",
            on_click=desk.do,
            args=(close_round, number, not closed),
        )
        key = f"due-{number}-{staffing.due}"
        st.date_input(
            "Finish by",
            staffing.due,
            key=key,
            on_change=lambda: desk.do(date_round, number, st.session_state[key]),
            help="Invitations and reminders give this date. Nothing closes on it.",
            width=190,
        )
        with (
            st.popover("Change the raters", key=f"staff-{number}"),
            st.form(f"staffing-{number}", border=False),
        ):
            raters = st.number_input("Raters expected", 1, 500, staffing.raters)
            each = st.number_input("Raters for each item", 1, 500, staffing.per_item)
            if st.form_submit_button("Change"):
                desk.do(restaff_round, number, raters, each)
                st.rerun()
        with st.popover("Have a judge rate it", key=f"judge-{number}"):
            st.write("A judge is compared with the panel only on items that both have rated.")
            judge = typed.box(
                "Judge", f"rounds/{number}/judge", placeholder="provider/model, or phrases"
            )
            cap = batch.cap_input(f"cap-{number}")
            limits = {"max_cost": cap, "overnight": batch.overnight_input(f"overnight-{number}")}
            if st.button("Start", key=f"judging-{number}"):
                desk.do(start_batch, "rejudge", {"round": number, "judge": judge, **limits})
                typed.reset_boxes(f"rounds/{number}/judge")
                st.rerun()
    if found.notes:
        with st.expander(f"Raters left {count(len(found.notes), 'note')} with no answer"):
            show_notes(found)
    if found.masked:
        with st.expander(f"Words were hidden from raters in {count(len(found.masked), 'text')}"):
            markup.table(report.masks_table(found.masked))


def new_round() -> None:
    design = round_form.ask(materials)
    with st.spinner("Planning"):
        blueprint, _ = desk.do(draw_round, design, preview=True)
    with st.container(border=True):
        markup.entry(report.blueprint_summary(blueprint), "")
        if not blueprint.audit:
            markup.table(report.coverage_table(blueprint))
        markup.notes(report.blueprint_advice(blueprint))
        if (masks := report.blueprint_masks(blueprint)).rows:
            with st.expander(
                f"Words will be hidden from raters in {count(len(masks.rows), 'text')}"
            ):
                markup.table(masks)
        markup.titled(report.exposed_table(blueprint))
    if lines := desk.read(lines_of_plan, blueprint):
        st.subheader("Before it opens, decide these lines")
        doubts.decide(desk, lines, "doubts-of-plan")
    round_form.show(desk, blueprint)
    if st.button("Open this round", type="primary", disabled=bool(lines)):
        desk.do(draw_round, design)
        typed.reset_boxes(round_form.TITLE)
        st.session_state["planning"] = False
        del st.session_state["seed"]
        st.rerun()


st.title("Rating rounds")
batch.latest("judging a round")
waiting, held = desk.read(lines_of_later_runs)
if waiting and not st.session_state.get("planning"):
    st.header(f"Decide these lines, and {count(held, 'later run')} can be audited")
    doubts.decide(desk, waiting, "doubts-of-later-runs")
for standing in reversed(standings):
    with st.container(border=True):
        show(standing)

if not materials:
    st.write("There is nothing to rate yet. Have a run played, or import texts under Data.")
elif not standings or st.session_state.get("planning"):
    st.header("A new round")
    with frame.plain_errors():
        new_round()
else:
    st.button(
        "Plan a new round",
        type="primary",
        on_click=st.session_state.update,
        args=({"planning": True},),
    )
