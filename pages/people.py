"""Other researchers, withdrawals, and the log of what was done."""

import streamlit as st

from annotation.actions import people
from annotation.actions.desk import Role
from annotation.reports.blocks import Table
from annotation.web import frame, inviting, markup, roster, typed

LOGGED = 200

desk = frame.desk()


def withdraw() -> None:
    st.write("This erases a person and all that they wrote. It cannot be undone.")
    if name := typed.box("Whom to erase", "erase", note="Their name or pseudonym, in full."):
        found = desk.do(people.withdraw_person, name, preview=True)
        markup.paragraph(f"It would erase {found.in_words}")
        if st.button("Erase for good", type="primary"):
            done = desk.do(people.withdraw_person, name)
            typed.reset_boxes("erase")
            for name in (inviting.ISSUED, inviting.SAID):
                st.session_state.pop(name, None)
            st.session_state["erased"] = f"Erased {done.in_words} {done.caution}"
            st.rerun()


st.title("Researchers and withdrawals")
with st.container(horizontal=True):
    if not frame.is_for_outputs():
        st.page_link("pages/chairs.py", label="Your chairs →")
    st.page_link("pages/raters.py", label="Your raters →")
if not frame.is_for_outputs():
    st.write("A researcher sees everything, the rules included, and so cannot count as a chair.")
roster.show(Role.RESEARCHER)

if erased := st.session_state.get("erased"):
    markup.callout(erased, "")
with st.expander("Someone withdraws their consent"), frame.plain_errors():
    withdraw()
with st.expander("What researchers have done"):
    logged = desk.read(lambda study: study.actions.all())
    rows = [[one.at[:16].replace("T", " "), one.who, one.what] for one in logged[::-1]]
    markup.table(Table("The log", ["When (UTC)", "Who", "What"], rows[:LOGGED]))
