"""The page that a personal link opens. It trades the token for a cookie, and then forgets it."""

from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from annotation.desks.access import INVALID_LINK, Role, sign_in
from annotation.errors import AccessError
from annotation.games.data import Data
from annotation.ui import signin
from annotation.ui.components import static
from annotation.ui.endpoints import PRIVATE, post, read_body

_COOKIE_SECONDS = 180 * 24 * 3600


class _Token(Data):
    token: str


def build(base: str, landing: Mapping[Role, str]) -> list[Route]:
    async def join(request: Request) -> Response:
        # A link is never used up, because mail scanners open it before its owner does. Mail
        # programs may also take the sentence's full stop to be part of it.
        token = (await read_body(request, _Token)).token.rstrip(".,;:)>")
        invitation = await run_in_threadpool(sign_in, signin.study_path(), token)
        if invitation is None:
            raise AccessError(INVALID_LINK)
        response = JSONResponse({"page": f"{base}/{landing[invitation.role]}"}, headers=PRIVATE)
        response.set_cookie(
            signin.cookie_name(invitation.role),
            token,
            max_age=_COOKIE_SECONDS,
            path=base or "/",
            httponly=True,
            samesite="lax",
            secure=request.headers.get("Origin", "").startswith("https:"),
        )
        return response

    def page(_: Request) -> Response:
        return HTMLResponse(static("join.html"), headers=PRIVATE)

    # The longer form is for links that a mail program has changed the # of.
    return [Route(f"{base}/join{{token:path}}", page), post(f"{base}/api/join", join)]
