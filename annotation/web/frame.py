"""What surrounds every page, and who its browser is signed in as.

Each role has a cookie of its own, so that one browser can hold a researcher's, a chair's and a
rater's link side by side. Cookies ignore ports, so their names carry the study's id.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

import streamlit as st

from annotation.actions.desk import Role, sign_in
from annotation.actions.researcher import RehearsalResearcher, Researcher, rehearsal_of
from annotation.core.errors import PenholderError, StudyError
from annotation.reports.naming import familiar_names
from annotation.study.file import SIMULATED_NOTE
from annotation.web import front, markup, typed
from annotation.web.cookies import cookie_name, study_id, study_path
from annotation.web.http import OUR_FAULT

_REHEARSAL = "rehearsal"


def is_researcher() -> bool:
    invitation = sign_in(study_path(), own) if (own := _token(Role.RESEARCHER)) else None
    return invitation is not None and invitation.role is Role.RESEARCHER


@st.fragment(run_every=10)
def watch() -> None:
    """Clear a researcher's open page once their link has stopped working."""
    with suppress(StudyError):
        if not is_researcher():
            st.rerun()


def desk() -> Researcher:
    """Return the researcher's interface to the study, or to its rehearsal if the tab is in it."""
    kind = RehearsalResearcher if st.session_state.get(_REHEARSAL) else Researcher
    return kind(study_path(), _token(kind.role))


def has_rehearsal() -> bool:
    return rehearsal_of(study_path()).exists()


def rehearsing(now: bool) -> None:
    """Switch this tab into the rehearsal or out, clearing what it held of the other study."""
    st.session_state.clear()
    st.query_params.clear()
    st.session_state[_REHEARSAL] = now


def _find_the_study() -> None:
    """Note whether this tab is in the rehearsal, which a reload knows by its address."""
    state = st.session_state
    state[_REHEARSAL] = state.get(_REHEARSAL, _REHEARSAL in st.query_params) and has_rehearsal()


def is_for_outputs() -> bool:
    _find_the_study()
    return desk().read(lambda study: study.is_for_outputs)


def surround() -> None:
    """Draw what stands above every page of a researcher's."""
    watch()
    _find_the_study()
    state = st.session_state
    if state[_REHEARSAL]:  # So that it survives a reload.
        st.query_params[_REHEARSAL] = "yes"
    simulated, names = desk().read(lambda study: (study.is_rehearsal, familiar_names(study)))
    typed.watch(f"{study_id(study_path())}/{desk().holder().pseudonym}")
    state[markup.SIMULATED], state[markup.NAMES] = simulated, names
    if simulated:
        with st.container(horizontal=True, vertical_alignment="center", key="simulated"):
            markup.paragraph(SIMULATED_NOTE)
            if state[_REHEARSAL]:
                st.button("Back to my study", on_click=rehearsing, args=(False,))


def link_base() -> str:
    """Return what a new link starts with: the study's public address, or else this browser's."""
    return desk().read(lambda study: study.address) or urljoin(st.context.url or "", ".")


def _token(role: Role) -> str:
    return st.context.cookies.get(cookie_name(role), "")


def set_up() -> None:
    st.set_page_config(page_title="Penholder", page_icon="🖋️", layout="wide")
    st.html(f"<style>{front.files()['shared.css']}{front.files()['page.css']}</style>")


def welcome() -> None:
    """Draw the page for a visitor who is not signed in."""
    st.title("Penholder")
    st.write("Please open the personal link that you were sent. It signs you in on this device.")
    st.write("If the link no longer works, ask the person who invited you for a new one.")
    with st.expander("I am running this study"):
        st.write("In the folder where you started the server, this prints your own link:")
        st.code('penholder invite "Your name" --role researcher', language=None, wrap_lines=True)


def not_yours() -> None:
    """Draw the page for a visitor who lacks the link that a page needs."""
    st.title("Penholder")
    st.write("This page needs a link that this browser does not hold, or that no longer works.")
    st.write("Please open the personal link that you were sent, or ask for a new one.")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show an error in the block as a message on the page, and log any unexpected one."""
    try:
        yield
    except PenholderError as error:
        markup.problem(error)
    except Exception:  # Streamlit's own signals, to stop or rerun, are not of this kind.
        logging.getLogger(__name__).exception("A page failed.")
        markup.problem(f"{OUR_FAULT} Whatever was saved is safe.")
