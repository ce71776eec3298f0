"""Give a crisis a drawn version, reword its reasons, and see how the yardsticks fare in it."""

from functools import lru_cache

import streamlit as st

from annotation.actions.drafts import loaded_from
from annotation.core.errors import ScenarioError, on_page
from annotation.games.statement.authoring import rooms
from annotation.games.statement.studio.fields import CrisisEditor
from annotation.reports.scenario_check import survey_rooms
from annotation.web import markup
from annotation.web.draft_editor import select_box

_MANDATE = "The mandate"


def show_rooms(editor: CrisisEditor) -> None:
    """Render the section that adds, rewords or removes the scenario's drawn version."""
    st.write(
        "In the **drawn** version, each run draws the members' instructions afresh, so that no "
        "text wins without reading the letters. Each member has a list of positions that it might "
        "hold, each with a reason. A good reason lets a careful reader work out what would do, and "
        "does not dictate it."
    )
    library = editor.scenario.rooms
    if library is None:
        editor.button("Derive a plain drawn version", "derive", rooms.derive_rooms)
        return
    show_yardsticks(editor)
    covered = {position.scale for _, _, position in library.positions()}
    with st.container(horizontal=True):
        if editor.scenario.weights.keys() - covered:
            editor.button("Add positions on the new scales", "derive", rooms.derive_rooms)
        editor.button("Remove the drawn version", "remove", rooms.remove_rooms)
    whose = select_box("Whose words", [_MANDATE, *library.members], "room-member")
    editor.boxes(lambda box: (box.member or _MANDATE) == whose, drawn=True)


def show_yardsticks(editor: CrisisEditor) -> None:
    """Render a summary of how the baseline chairs score in the draft's drawn rooms."""
    with st.spinner("Drawing rooms…"):
        markup.callout(_in_words(editor.stored.content), "")


@lru_cache(maxsize=8)
def _in_words(content: str) -> str:
    """Summarise a survey of a draft's drawn rooms, or say why none can be drawn."""
    try:
        return survey_rooms(loaded_from(content)).in_words
    except ScenarioError as error:
        return on_page(error)
