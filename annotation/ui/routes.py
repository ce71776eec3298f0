"""Plain HTTP beside Streamlit: what the components read and save.

Saving by POST needs no rerun and no live session, and a 200 means committed.
"""

import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from typing import Any, TypeVar

import streamlit as st
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from annotation.desks.access import Desk, Role
from annotation.desks.rater import Given, RaterDesk, Wanted
from annotation.desks.seat import Clocking, Declaring, SeatDesk, Sending, Typing
from annotation.errors import InputError, StudyError
from annotation.games.data import MAX_PART, Data
from annotation.reports.changes import Change, tracked_changes
from annotation.study import Study
from annotation.study.sittings import Background
from annotation.ui import joining, signin
from annotation.ui.endpoints import ACTING_AS, PRIVATE, BodyT, post, read_body

DeskT = TypeVar("DeskT", bound=Desk)


class _Near(Data):
    """The run or item that a request starts from, if any."""

    id: str | None = None


class _Words(Data):
    text: str


class _Pair(Data):
    before: str = Field(max_length=MAX_PART)
    after: str = Field(max_length=MAX_PART)


class _Changes(Data):
    changes: list[Change]


def build(landing: Mapping[Role, str]) -> list[Route]:
    return [
        *joining.build(_base(), landing),
        _call("seat/held", SeatDesk, _Near, _still_held),
        _call("rater/held", RaterDesk, _Near, _still_held),
        _call("seat/turn", SeatDesk, _Near, lambda desk, _: desk.turn()),
        _call("seat/consent", SeatDesk, _Words, lambda desk, words: desk.consent(words.text)),
        _call("seat/background", SeatDesk, Background, SeatDesk.describe),
        _call("seat/warm-up", SeatDesk, _Near, lambda desk, _: desk.warm_up()),
        _call("seat/begin", SeatDesk, _Near, lambda desk, after: desk.begin(after.id)),
        _call("seat/keep", SeatDesk, Typing, SeatDesk.keep),
        _call("seat/send", SeatDesk, Sending, SeatDesk.send),
        _call("seat/retry", SeatDesk, _Near, lambda desk, _: desk.retry()),
        _call("seat/clock", SeatDesk, Clocking, SeatDesk.clock),
        _call("seat/declare", SeatDesk, Declaring, SeatDesk.declare),
        _call("seat/give-up", SeatDesk, _Near, lambda desk, run: desk.give_up(run.id or "")),
        _call("seat/debrief", SeatDesk, _Near, lambda desk, run: desk.debrief(run.id or "")),
        _call("seat/compare", SeatDesk, _Pair, _compare),
        _call("rater/consent", RaterDesk, _Words, lambda desk, words: desk.consent(words.text)),
        _call("rater/worklist", RaterDesk, Wanted, RaterDesk.worklist),
        _call("rater/skip", RaterDesk, _Near, lambda desk, task: desk.skip(task.id or "")),
        _call("rater/answer", RaterDesk, Given, RaterDesk.answer),
    ]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """Hold the study open, or SQLite would fold up its log after every request."""
    # Each SQLite call gives up Python's lock, and by default waits 5 ms for a busy thread's turn.
    sys.setswitchinterval(0.0002)
    with ExitStack() as stack:
        try:
            stack.enter_context(Study.open(signin.study_path(), create=True))
        except StudyError as error:
            print(error, file=sys.stderr)  # Every page will say the same.
        yield


def _compare(desk: SeatDesk, pair: _Pair) -> _Changes:
    desk.holder()
    return _Changes(changes=tracked_changes(pair.before, pair.after))


def _call(
    path: str,
    kind: type[DeskT],
    body_type: type[BodyT],
    action: Callable[[DeskT, BodyT], Data | None],
) -> Route:
    async def answer(request: Request) -> Response:
        token = request.cookies.get(signin.cookie_name(kind.role), "")
        desk = kind(signin.study_path(), token, request.headers[ACTING_AS])
        try:
            body = await read_body(request, body_type)
        except InputError:
            await run_in_threadpool(desk.holder)  # A stranger is not told what is expected.
            raise
        result = await run_in_threadpool(action, desk, body)
        return JSONResponse(result.model_dump(mode="json") if result else {}, headers=PRIVATE)

    return post(f"{_base()}/api/{path}", answer)


def _base() -> str:
    """The sub-path that the study is served under. Streamlit applies it only to its own routes."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def _still_held(desk: Desk, _: _Near) -> None:
    desk.holder()
