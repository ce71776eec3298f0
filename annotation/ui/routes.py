"""Plain HTTP beside Streamlit: the invitation link, and what the components read and save.

Saving by POST needs no rerun and no live session, and a 200 means committed.
"""

import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from html import escape
from typing import Any, TypeVar

from pydantic import Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from annotation.desks.access import INVALID_LINK, Desk, Role, sign_in
from annotation.desks.rater import Given, RaterDesk, Wanted
from annotation.desks.seat import Clocking, Declaring, SeatDesk, Sending, Typing
from annotation.errors import AccessError, InputError, PenholderError, StudyError
from annotation.games.data import Data, explain
from annotation.games.statement.submission import MAX_PART
from annotation.reports.changes import Change, tracked_changes
from annotation.study import Study
from annotation.study.sittings import Background
from annotation.ui import signin

MAX_BODY = 1_000_000
_COOKIE_SECONDS = 180 * 24 * 3600
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}

DeskT = TypeVar("DeskT", bound=Desk)
BodyT = TypeVar("BodyT", bound=Data)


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
        _join(landing),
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
    with ExitStack() as stack:
        try:
            stack.enter_context(Study.open(signin.study_path(), create=True))
        except StudyError as error:
            print(error, file=sys.stderr)  # Every page will say the same.
        yield


def _compare(desk: SeatDesk, pair: _Pair) -> _Changes:
    desk.holder()
    return _Changes(changes=tracked_changes(pair.before, pair.after))


def _join(landing: Mapping[Role, str]) -> Route:
    def join(request: Request) -> Response:
        # A link is never used up, because mail scanners open it before its owner does. Mail
        # programs may also take the sentence's full stop to be part of it.
        token = request.path_params["token"].rstrip(".,;:)>")
        try:
            invitation = sign_in(signin.study_path(), token)
        except StudyError:
            return _notice("The study is not available just now. Please try again later.", 503)
        if invitation is None:
            return _notice(INVALID_LINK, 403)
        response = RedirectResponse(f"../{landing[invitation.role]}", 303, headers=_PRIVATE)
        response.set_cookie(
            signin.cookie_name(invitation.role),
            token,
            max_age=_COOKIE_SECONDS,
            httponly=True,
            samesite="lax",
            secure=request.url.scheme == "https",
        )
        return response

    return Route("/join/{token}", join)


def _notice(message: str, status: int) -> Response:
    page = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
        '<title>Penholder</title><body style="font:1.2rem/1.5 sans-serif;max-width:32rem;'
        f'margin:4rem auto;padding:0 1rem;background:#fbfaf7"><h1>Penholder</h1>'
        f"<p>{escape(message)}"
    )
    return HTMLResponse(page, status, headers=_PRIVATE)


def _call(
    path: str,
    kind: type[DeskT],
    body_type: type[BodyT],
    action: Callable[[DeskT, BodyT], Data | None],
) -> Route:
    """A 400 will never succeed. After any other failure, the browser keeps its work and retries."""

    async def endpoint(request: Request) -> Response:
        try:
            # Another site's page can neither send this header nor learn its value.
            acting_as = request.headers.get("X-Penholder-As")
            if (
                not acting_as
                or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
            ):
                raise AccessError("Open your personal link.")
            token = request.cookies.get(signin.cookie_name(kind.role), "")
            body = body_type.model_validate_json(await _read(request))
            result = await run_in_threadpool(
                action, kind(signin.study_path(), token, acting_as), body
            )
        except ValidationError as error:
            return _failure(f"This cannot be saved: {explain(error)}.", 400)
        except AccessError as error:
            return _failure(str(error), 403)
        except InputError as error:
            return _failure(str(error), 400)
        except PenholderError as error:
            return _failure(str(error), 503)
        return JSONResponse(result.model_dump(mode="json") if result else {}, headers=_PRIVATE)

    return Route(f"/api/{path}", endpoint, methods=["POST"])


async def _read(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise InputError(f"This is longer than the limit of {MAX_BODY:,} bytes.")
    return bytes(body)


def _failure(message: str, status: int) -> Response:
    return JSONResponse({"error": message}, status, headers=_PRIVATE)
