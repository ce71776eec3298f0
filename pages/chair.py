"""Try the seat, in any game, as a chair will find it."""

import streamlit as st

from annotation.actions.desk import Role
from annotation.actions.preview import preview_seat
from annotation.web import frame, participants, scenario_form

st.title("What a chair sees")
st.write(
    "This is the real seat, but no model is called: the practice-grade phrase judge reads your "
    "texts. Nothing that you do here is stored."
)
scenario = scenario_form.choose_scenario("Scenario")
chosen = scenario_form.choose_options(scenario)
desk = frame.desk()
participants.show_preview(
    Role.CHAIR, (scenario, chosen), lambda: desk.read(preview_seat, scenario, chosen)
)
