"""Do the raters agree with each other, and does the judge agree with them?"""

import streamlit as st

from annotation.desks.researcher import ResearcherDesk
from annotation.errors import PenholderError
from annotation.judges import PRACTICE_NOTE, is_practice_grade
from annotation.reports.tables import agreement_tables
from annotation.ui import markup, signin

desk = signin.desk(ResearcherDesk)
counted = desk.latest_rating()
found = desk.agreement()


@st.fragment(run_every=3)
def keep_up() -> None:
    try:
        stale = desk.latest_rating() != counted
    except PenholderError:
        stale = True  # The whole page will say what is wrong.
    if stale:
        st.rerun()


st.title("Agreement")
if found.waiting_for:
    st.info(found.waiting_for)
if found.raters < 2:
    st.page_link("pages/people.py", label="Invite a rater on the People page →")

for table in agreement_tables(found):
    markup.heading(table.title)
    markup.table(table)
judges = {judge for question in found.questions.values() for judge in question.judges}
if found.raters and any(map(is_practice_grade, judges)):
    markup.notes([PRACTICE_NOTE])

checks = desk.panel_checks()
if checks.consistency:
    markup.heading(checks.consistency_table().title)
    markup.table(checks.consistency_table())
if checks.blind_in_words:
    st.header("Did the blind hold?")
    markup.paragraph(checks.blind_in_words)

st.header("How to read this")
st.write(
    "Krippendorff's alpha is 1 for perfect agreement and 0 for no more than chance. It is ordinal "
    "for scales and nominal for yes-or-no questions, and leaves out “can't tell”. It counts the "
    "items with two or more answers. With few of them, trust the interval and not the figure."
)
st.write(
    "A judge is compared with the panel's middle answer on each item (the lower of two, so a tie "
    "is “no”). A middle answer is steadier than one person's, so a judge's alpha can exceed the "
    "panel's without the judge being the better rater. Items that shaped a ruling are left out of "
    "that comparison. Neither figure is weighted for a sample that favoured hard items."
)
keep_up()
