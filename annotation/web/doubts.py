"""The screen for deciding lines that may reveal an author. `static/doubts.js` draws it."""

from collections.abc import Sequence

import streamlit as st

from annotation.actions.doubts import decide_lines
from annotation.actions.researcher import Researcher
from annotation.rating.doubts import DoubtfulLine, grouped
from annotation.web import front, markup

_ABOUT = (
    "Each of these lines stands outside a text's clauses. Hide it if it could tell a rater who "
    "wrote the text, and show it if it is part of what they must score. Marked words are in no "
    "other author's drafts."
)


def decide(desk: Researcher, lines: Sequence[DoubtfulLine], key: str) -> None:
    """Ask the researcher to show or hide each line that may reveal an author, and save that."""
    groups = [
        [
            {
                "key": one.key,
                "words": one.words,
                "texts": len(one.places),
                "hide": one.hide,
                "atEnd": one.at_end,
                "rare": one.rare,
            }
            for one in group
        ]
        for group in grouped(lines)
    ]
    markup.paragraph(_ABOUT)
    draw = st.components.v2.component("doubts", js=front.files()["doubts.js"], isolate_styles=False)
    sent = draw(key=key, data={"groups": groups}, on_decided_change=lambda: None)
    if choices := sent.decided:
        with st.spinner("Saving your decisions"):
            desk.do(decide_lines, lines, {line: bool(hide) for line, hide in choices.items()})
        st.rerun()
