"""The people who score drafts."""

import streamlit as st

from annotation.actions.desk import Role
from annotation.web import roster

st.title("Your raters")
st.write(
    "A rater scores texts blind, once a round is open. Each gets a personal link, which you send."
)
roster.show(Role.RATER)
