"""Give a crisis a drawn version, reword its reasons, and see how the yardsticks fare in it."""

from functools import lru_cache

import streamlit as st

from annotation.actions.drafts import loaded_from
from annotation.core.errors import ScenarioError, on_page
from annotation.games.statement.authoring import rooms
from annotation.games.statement.studio.fields import Bench
from annotation.reports.scenario_check import survey_rooms
from annotation.web import markup
from annotation.web.bench import chosen

_MANDATE = "The mandate"


def show_rooms(bench: Bench) -> None:
    st.write(
        "In the **drawn** version, each run draws the members' instructions afresh, so that no "
        "text wins without reading the letters. Each member has a list of positions that it might "
        "hold, each with a reason. A good reason lets a careful reader work out what would do, and "
        "does not dictate it."
    )
    library = bench.scenario.rooms
    if library is None:
        bench.button("Derive a plain drawn version", "derive", rooms.derive_rooms)
        return
    show_yardsticks(bench)
    covered = {position.scale for _, _, position in library.positions()}
    with st.container(horizontal=True):
        if bench.scenario.weights.keys() - covered:
            bench.button("Add positions on the new scales", "derive", rooms.derive_rooms)
        bench.button("Remove the drawn version", "remove", rooms.remove_rooms)
    whose = chosen("Whose words", [_MANDATE, *library.members], "room-member")
    bench.boxes(lambda box: (box.member or _MANDATE) == whose, drawn=True)


def show_yardsticks(bench: Bench) -> None:
    with st.spinner("Drawing rooms…"):
        markup.verdict(_in_words(bench.stored.content), "")


@lru_cache(maxsize=8)
def _in_words(content: str) -> str:
    try:
        return survey_rooms(loaded_from(content)).in_words
    except ScenarioError as error:
        return on_page(error)
