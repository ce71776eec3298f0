"""The least that a rating page can be in stock Streamlit: one radio and one button."""

import streamlit as st

number = st.session_state.setdefault("number", 0)
st.text(f"Paragraph {number}. The Council deplores the curfew.")
st.radio("How strongly does it condemn?", range(6))
st.button("Next", on_click=st.session_state.update, args=({"number": number + 1},))
