"""Embed a participant's page in a researcher's, as a preview."""

from collections.abc import Callable

import streamlit as st

from annotation.actions.desk import Role
from annotation.web import front, routes

#: Width and height in pixels, with None for all the width that there is.
_SCREENS = {"Computer": (None, 760), "Tablet": (768, 950), "Phone": (390, 740)}


def show_preview(role: Role, terms: object, start: Callable[[], str | None]) -> bool:
    """Embed a preview of a role's page, and return whether there is one to show.

    `start` returns a new preview's key, or None. A change in `terms` restarts the preview.
    """
    name = routes.PAGES[role]
    with st.container(horizontal=True, vertical_alignment="center"):
        screen = st.segmented_control(
            "Screen", list(_SCREENS), default="Computer", label_visibility="collapsed"
        )
        again = st.button("Start again")
    shown, key = st.session_state.get(f"preview of {name}", (None, None))
    if again or key is None or shown != terms:
        st.session_state[f"preview of {name}"] = terms, (key := start())
    if key:
        width, height = _SCREENS[screen or "Computer"]
        with st.container(border=True, width="content" if width else "stretch"):
            address = f"{front.base()}/preview/{name}/{key}"
            st.iframe(address, width=width or "stretch", height=height, alt=f"The {role}'s page")
    return key is not None
