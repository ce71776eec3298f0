"""People in the chair: whose runs count, their judges, and their debriefs."""

import streamlit as st

from annotation.actions.batches import estimate_batch, start_batch
from annotation.actions.desk import Role
from annotation.actions.people import exclude_run, list_chairs, release_debriefs
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.people.links import practice_links_note
from annotation.play.rejudging import unmatched_note
from annotation.reports import baseline as report
from annotation.reports.batches import dry_run_notes, dry_run_table
from annotation.reports.roster import roster
from annotation.web import batch, frame, markup, typed

desk = frame.desk()
chairs = desk.read(list_chairs)


def judges() -> None:
    """Offer to rejudge people's runs by the judges that the models had."""
    try:
        left = desk.read(estimate_batch, "rejudge", {"people": True})
    except InputError:
        left = None
    finished = [one.run for one in chairs.standings if one.run.finished_at]
    if unmatched := desk.read(unmatched_note, finished):
        markup.paragraph(unmatched)
    if left is None:
        if not unmatched:
            st.write("This begins once a person and a model have both finished the same scenario.")
    elif not left.runs:
        whose = "other person's run" if unmatched else "person's run"
        st.write(f"Every {whose} has been scored by each judge that its rivals had.")
    else:
        markup.paragraph(
            f"People's runs still need {count(left.runs, 'reading')} by the judges that the models "
            "had. Until then they are missing from those comparisons."
        )
        if left.lines:
            markup.table(dry_run_table(left))
            markup.notes(dry_run_notes(left))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            start = st.button("Rejudge people's runs", type="primary")
            with st.container(width=180):
                cap = batch.cap_input("cap") if left.calls and left.cost is not None else None
        if start:
            with st.spinner("Starting"):
                desk.do(start_batch, "rejudge", {"people": True, "max_cost": cap})
            st.rerun()


def debriefs() -> None:
    """Draw a button to release or hold back the debriefs of each family of scenarios."""
    busy = sum(row.awaited for row in desk.read(roster, Role.CHAIR))
    st.write(
        "A debrief shows the other side's real instructions, to those who have finished. One that "
        "is passed on would spoil a colleague's run, so it is safest to wait for everyone."
    )
    if busy:
        markup.notes([f"Still to finish: {count(busy, 'chair')}."])
    for family, released in chairs.released.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            markup.entry(family, "Released" if released else "Not released")
            st.button(
                "Hold the debriefs back" if released else "Release the debriefs",
                key=f"release-{family}",
                on_click=desk.do,
                args=(release_debriefs, family, not released),
            )


def leave_out() -> None:
    """Draw the form that excludes a person's run for a reason, or takes it back in."""
    runs = {one.run.id: one for one in chairs.standings}
    chosen = st.selectbox(
        "Run",
        list(runs),
        format_func=lambda r: markup.with_real_names(
            f"{runs[r].person}, {runs[r].run.scenario} ({r})"
        ),
    )
    if runs[chosen].excluded:
        st.button("Withdraw my reason", on_click=desk.do, args=(exclude_run, chosen, None))
        return
    reason = typed.box("Reason", f"exclusion/{chosen}", note="It is printed in the report.")
    if st.button("Leave this run out"):
        desk.do(exclude_run, chosen, reason)
        typed.reset_boxes(f"exclusion/{chosen}")
        st.rerun()


st.title("Whose runs count")
st.write(
    "Only a person's first run of a scenario counts, and only if they had not rated it or seen its "
    "rules. Versions are given out in concealed, balanced blocks."
)
if chairs.standings:
    markup.table(report.status_counts_table(chairs.standings))
    markup.notes(filter(None, [report.attrition_note(chairs.standings)]))
    markup.titled(report.person_runs_table(chairs.standings, chairs.names))
    with st.expander("Leave a run out for another reason"), frame.plain_errors():
        leave_out()
    markup.titled(report.backgrounds_table(chairs.standings))
if chairs.awaited:
    markup.entry("Invited, and not yet begun", ", ".join(chairs.awaited))
if note := desk.read(practice_links_note):
    markup.callout(note, "")
    st.page_link("pages/chairs.py", label="Stop their links and invite them again →")
if not chairs.released:
    st.page_link("pages/chairs.py", label="Invite chairs →")
else:
    st.header("Shared judges")
    batch.latest("rejudging")
    with frame.plain_errors():
        judges()
    st.header("Debriefs")
    debriefs()
