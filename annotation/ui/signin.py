"""Who a browser is signed in as.

Each role has a cookie of its own, so that one browser can hold a researcher's, a chair's and a
rater's link side by side. Cookies ignore ports, so their names carry the study's id.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar
from urllib.parse import urljoin

import streamlit as st

from annotation.desks.access import Desk, Role, sign_in
from annotation.errors import StudyError
from annotation.files import DEFAULT_STUDY, STUDY_VARIABLE
from annotation.study import Study

DeskT = TypeVar("DeskT", bound=Desk)


def study_path() -> Path:
    return Path(os.environ.get(STUDY_VARIABLE) or DEFAULT_STUDY).resolve()


def cookie_name(role: Role) -> str:
    return f"penholder-{_study_id(study_path())}-{role}"


def roles_held() -> set[Role]:
    held = set()
    for role in Role:
        invitation = sign_in(study_path(), token) if (token := _token(role)) else None
        if invitation and invitation.role is role:
            held.add(role)
    return held


@st.fragment(run_every=10)
def watch(held: set[Role]) -> None:
    """Clear an open page once its link has stopped working. Components watch for themselves."""
    with suppress(StudyError):
        if roles_held() != held:
            st.rerun()


def desk(kind: type[DeskT]) -> DeskT:
    return kind(study_path(), _token(kind.role))


def address() -> str:
    """Where the study is served, as this browser reaches it."""
    return urljoin(st.context.url or "", ".")


def _token(role: Role) -> str:
    return st.context.cookies.get(cookie_name(role), "")


@cache
def _study_id(path: Path) -> str:
    with Study.open(path) as study:
        return study.id
