"""The editor of a draft statement scenario, with the text boxes for its prose."""

from collections.abc import Callable

import streamlit as st

from annotation.games.statement.authoring import story
from annotation.games.statement.authoring.editing import boxes_of, scenario_of
from annotation.games.statement.authoring.prose import ProseField, distinct
from annotation.web import markup
from annotation.web.draft_editor import DraftEditor


class CrisisEditor(DraftEditor):
    """The Streamlit editor of one draft statement scenario."""

    def __init__(self, draft: str) -> None:
        super().__init__(draft, story)
        self.scenario = scenario_of(self.draft)

    def boxes(self, wanted: Callable[[ProseField], bool], *, drawn: bool = False) -> None:
        """Render a text box for each wanted passage of the fixed or drawn versions."""
        own = [box for box in boxes_of(self.draft) if (box.key[0] == "rooms") == drawn]
        firsts = [min(group, key=_order) for group in distinct(own)]
        place = None
        for box in sorted(filter(wanted, firsts), key=_order):
            if place != (place := (box.member, box.place)):
                markup.subheading(": ".join(filter(None, place)))
            with st.container():
                self._box(box)

    def _box(self, box: ProseField) -> None:
        self.words_at(
            box.label, box.key, lines=2, note=("(plain wording)" if box.text == box.plain else "")
        )
        if box.reread:
            with st.container(horizontal=True, vertical_alignment="center"):
                markup.problem("The rule has changed since this was written.")
                self.button("It still fits", box.key, story.write, box.key, box.text, box.text)


def _order(box: ProseField) -> tuple[object, ...]:
    """Return the sort key that puts passages by member, in the order that they are read."""
    places = ("Mandate", "News", "Letter", "In private")
    rank = next((n for n, one in enumerate(places) if box.place.startswith(one)), len(places))
    return box.key[0] == "versions", box.member or "", rank, box.place
