"""Try the rating desk as a rater will find it."""

import streamlit as st

from annotation.actions.desk import Role
from annotation.actions.preview import preview_rating
from annotation.web import frame, participants

st.title("What a rater sees")
st.write("This is the real desk, with the open rounds' items. Nothing that you do here is stored.")
desk = frame.desk()
rounds = desk.read(lambda study: study.rounds.all())
if not participants.show_preview(Role.RATER, rounds, lambda: desk.read(preview_rating)):
    st.page_link("pages/rounds.py", label="No round is open. Open one →")
