"""Which study the server has open, and the cookies that sign people in to it."""

import os
from functools import cache
from pathlib import Path

from starlette.requests import HTTPConnection

from annotation.actions.desk import Role
from annotation.core.files import DEFAULT_STUDY, STUDY_VARIABLE
from annotation.study import Study


def study_path() -> Path:
    return Path(os.environ.get(STUDY_VARIABLE) or DEFAULT_STUDY).resolve()


def cookie_name(role: Role) -> str:
    return f"penholder-{study_id(study_path())}-{role}"


def token(request: HTTPConnection, role: Role) -> str:
    """Return the token in a request's cookie for this role, or "" if there is none."""
    return request.cookies.get(cookie_name(role), "")


@cache
def study_id(path: Path) -> str:
    with Study.open(path) as study:
        return study.id
