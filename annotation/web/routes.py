"""Plain HTTP beside Streamlit: the participants' pages, and what those read and save.

Saving by POST needs no rerun and no live session, and a 200 means committed.
"""

import gc
import logging
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager
from typing import Any, TypeVar

from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from annotation.actions.desk import Desk, Role, SaveReply, SaveRequest
from annotation.actions.preview import preview_desk
from annotation.actions.rater import RaterDesk, WorklistRequest
from annotation.actions.researcher import Researcher
from annotation.actions.seat import (
    AiHelpDeclaration,
    MoveRequest,
    PublicationChoice,
    SeatDesk,
    TimeReport,
)
from annotation.core.catalogue import Catalogue, catalogue
from annotation.core.data import MAX_PART, Data
from annotation.core.errors import AccessError, InputError, PenholderError, StudyError, on_page
from annotation.core.files import clear_scratch
from annotation.core.rubric import MAX_COMMENT
from annotation.core.wordings import Tracked, tracked_changes
from annotation.llm import keys
from annotation.rating.answering import AnswerChange
from annotation.study import Study
from annotation.study.changes import Change
from annotation.study.people import Background
from annotation.study.withdrawal import finish_withdrawal
from annotation.web import cookies, front
from annotation.web.http import (
    ACTING_AS,
    OUR_FAULT,
    PRIVATE,
    REFUSED,
    UNAVAILABLE,
    BodyT,
    post,
    read_body,
    words_for,
)
from annotation.web.reruns import share_locks

DeskT = TypeVar("DeskT", bound=Desk)

#: Each participant's page.
PAGES = {Role.RATER: "rate", Role.CHAIR: "chair"}
#: A researcher's try at one is at this path, with the page's name after it.
PREVIEW = "preview-"


class _Near(Data):
    """A request body with the id of the run that the request is about, if any."""

    id: str | None = None


class _Words(Data):
    text: str


class _Pair(Data):
    before: str = Field(max_length=MAX_PART)
    after: str = Field(max_length=MAX_PART)


class _Changes(Data):
    changes: list[Tracked]


def build(researchers_page: str) -> list[Route]:
    """Return all the HTTP routes beside Streamlit's: files, sign-in, pages and their API."""
    return [
        *front.routes(),
        *front.sign_in_routes({**PAGES, Role.RESEARCHER: researchers_page}),
        *_pages(RaterDesk),
        *_pages(SeatDesk),
        *_calls("seat/turn", SeatDesk, _Near, lambda desk, _: desk.turn()),
        *_calls("seat/consent", SeatDesk, _Words, lambda desk, words: desk.consent(words.text)),
        *_calls("seat/background", SeatDesk, Background, SeatDesk.describe),
        *_calls("seat/publish", SeatDesk, PublicationChoice, SeatDesk.publish),
        *_calls("seat/warm-up", SeatDesk, _Near, lambda desk, _: desk.warm_up()),
        *_calls("seat/begin", SeatDesk, _Near, lambda desk, after: desk.begin(after.id)),
        *_calls("seat/save", SeatDesk, SaveRequest[Change], SeatDesk.save),
        *_calls("seat/send", SeatDesk, MoveRequest, SeatDesk.send),
        *_calls("seat/retry", SeatDesk, _Near, lambda desk, _: desk.retry()),
        *_calls("seat/clock", SeatDesk, TimeReport, SeatDesk.clock),
        *_calls("seat/declare", SeatDesk, AiHelpDeclaration, SeatDesk.declare),
        *_calls("seat/give-up", SeatDesk, _Near, lambda desk, run: desk.give_up(run.id or "")),
        *_calls("seat/result", SeatDesk, _Near, lambda desk, run: desk.result(run.id or "")),
        *_calls("seat/debrief", SeatDesk, _Near, lambda desk, run: desk.debrief(run.id or "")),
        *_calls("seat/compare", SeatDesk, _Pair, _compare),
        *_calls("rater/consent", RaterDesk, _Words, lambda desk, words: desk.consent(words.text)),
        *_calls("rater/background", RaterDesk, Background, RaterDesk.describe),
        *_calls("rater/compare", RaterDesk, _Pair, _compare),
        *_calls("rater/worklist", RaterDesk, WorklistRequest, RaterDesk.worklist),
        *_calls("rater/save", RaterDesk, SaveRequest[AnswerChange], RaterDesk.save),
    ]


@asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """Hold the study open, or SQLite would fold up its log after every request.

    First clear up after any process that was killed.
    """
    # Each SQLite call gives up Python's lock, and by default waits 5 ms for a busy thread's turn.
    sys.setswitchinterval(0.0002)
    # A page builds many records that are no garbage, and each collection holds up every save.
    gc.set_threshold(100_000)
    share_locks()
    keys.use_those_of(cookies.study_path())
    with ExitStack() as stack:
        try:
            study = stack.enter_context(Study.open(cookies.study_path(), create=True))
            clear_scratch(study.path)
            finish_withdrawal(study)
        except StudyError as error:
            print(error, file=sys.stderr)  # Every page will say the same.
        yield


def _compare(desk: Desk, pair: _Pair) -> _Changes:
    """Return the tracked changes between two texts, to the holder of a valid link."""
    desk.holder()
    return _Changes(changes=tracked_changes(pair.before, pair.after))


def _pages(kind: type[RaterDesk | SeatDesk]) -> list[Route]:
    """Return the routes of a participant's page, and of a researcher's preview of it."""
    name = PAGES[kind.role]

    def common() -> dict[str, str]:
        return {"page": name, "study": cookies.cookie_name(kind.role)}

    def words(request: Request) -> Catalogue:
        return front.chosen_language(request) if kind is RaterDesk else catalogue()

    def own(request: Request) -> Response:
        if not cookies.token(request, kind.role) and cookies.token(request, Role.RESEARCHER):
            return RedirectResponse(f"{front.base()}/{PREVIEW}{name}", 303)
        desk = _desk(request, kind)
        desk.arrive()
        return _shell(desk, {**common(), "api": f"{front.base()}/api"}, words(request))

    def tried(request: Request) -> Response:
        key = request.path_params["key"]
        setting = {**common(), "api": f"{front.base()}/api/preview", "who": key, "preview": True}
        return _shell(
            _desk(request, Researcher).read(preview_desk, key, kind), setting, words(request)
        )

    def or_why_not(page: Callable[[Request], Response]) -> Callable[[Request], Response]:
        def answer(request: Request) -> Response:
            try:
                return page(request)
            except PenholderError as error:
                locked = isinstance(error, AccessError)
                problem = words(request).gettext_or(on_page(error), UNAVAILABLE)
                setting = {**common(), "locked": True} if locked else {"problem": problem}
                return front.shell(["closed"], setting, words(request), 403 if locked else 503)
            except Exception:
                logging.getLogger(__name__).exception("The page %s failed.", name)
                problem = words(request).gettext(OUR_FAULT)
                return front.shell(["closed"], {"problem": problem}, words(request), 500)

        return answer

    return [
        Route(f"{front.base()}/{name}", or_why_not(own)),
        Route(f"{front.base()}/preview/{name}/{{key}}", or_why_not(tried)),
    ]


def _shell(desk: RaterDesk | SeatDesk, setting: Mapping[str, Any], words: Catalogue) -> Response:
    """Return a participant's HTML page, which is told only whose it is and fetches the rest."""
    holder = desk.holder()
    game = desk.game() if isinstance(desk, SeatDesk) else None
    folders = ["chair", f"games/{game}"] if game else ["rater"]
    whose = {"who": holder.pseudonym, "name": holder.name, "game": game}
    limits = {"part": MAX_PART, "comment": MAX_COMMENT}
    return front.shell(folders, {**whose, "limits": limits, "preview": False, **setting}, words)


def _desk(request: Request, kind: type[DeskT], acting_as: str | None = None) -> DeskT:
    return kind(cookies.study_path(), cookies.token(request, kind.role), acting_as)


def _calls(
    path: str,
    kind: type[DeskT],
    body_type: type[BodyT],
    action: Callable[[DeskT, BodyT], Data | None],
) -> Iterator[Route]:
    """Yield the POST route for a participant's `action`, and its twin for previews."""

    async def answer(request: Request, desk: DeskT) -> Response:
        try:
            body = await read_body(request, body_type)
        except InputError:
            await run_in_threadpool(desk.holder)  # A stranger is not told what is expected.
            raise
        result = await run_in_threadpool(action, desk, body)
        if isinstance(result, SaveReply) and result.refused:
            say = words_for(request).gettext_or
            refused = {change: say(why, REFUSED) for change, why in result.refused.items()}
            result = result.model_copy(update={"refused": refused})
        return JSONResponse(result.model_dump(mode="json") if result else {}, headers=PRIVATE)

    async def own(request: Request) -> Response:
        return await answer(request, _desk(request, kind, request.headers[ACTING_AS]))

    async def tried(request: Request) -> Response:
        own, key = _desk(request, Researcher), request.headers[ACTING_AS]
        desk = await run_in_threadpool(lambda: own.read(preview_desk, key, kind))
        return await answer(request, desk)

    yield post(f"{front.base()}/api/{path}", own)
    yield post(f"{front.base()}/api/preview/{path}", tried)
