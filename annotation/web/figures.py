"""Above a page's figures: the judge in force, and a mark while newer figures are worked out."""

import streamlit as st

from annotation.actions.researcher import Researcher
from annotation.analysis.in_force import judges_in_force
from annotation.core.errors import PenholderError
from annotation.reports.in_force import in_force_in_words
from annotation.reports.latest import cached_revision
from annotation.web import markup

_BEHIND = (
    "Being worked out. The study has changed since the grey figures were computed, and the "
    "new ones will replace them by themselves."
)


def name_the_judge(desk: Researcher) -> None:
    """Show a note of which judge is in force for the study's results."""
    if words := in_force_in_words(desk.read(judges_in_force)):
        markup.notes([words])


def keep_up(desk: Researcher, drawn: object) -> None:
    """Mark the page once the study has changed, and draw it again when the new figures are in.

    `drawn` is the `cached_revision` from before the page read any figure.
    """

    @st.fragment(run_every=2)
    def watch() -> None:
        try:
            held, current = desk.read(lambda study: (cached_revision(study), study.revision))
        except PenholderError:
            st.rerun()  # The whole page will say what is wrong.
        if held != drawn:
            st.rerun()
        if drawn != current:
            st.html(f'<p class="ph-behind" role="status">{_BEHIND}</p>')

    with st.container(key="keeping-up"):
        watch()
