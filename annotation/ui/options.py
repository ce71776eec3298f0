"""A game's options, wherever a run's terms are chosen."""

from typing import Any

import streamlit as st


def choose() -> dict[str, Any]:
    ask = st.checkbox(
        "The chair may question one member before the final draft",
        help="Such runs are compared only with others that had the same chance.",
    )
    unsaid = st.checkbox(
        "The judge also scores what was better left unsaid",
        help="It changes no vote. Such runs are a condition of their own.",
    )
    return {"ask": ask, "unsaid": unsaid}
