"""Who may call the server, how much it reads, and how a request fails."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import ValidationError
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotation.core.catalogue import Catalogue, preferred, translatable
from annotation.core.data import Data, explain
from annotation.core.errors import AccessError, InputError, PenholderError, on_page

_HEADERS = {
    # Streamlit and its charts need inline and evaluated code. None may come from elsewhere.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; "
        "frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

MAX_BODY = 1_000_000
OUR_FAULT = translatable("Something went wrong on our side.")
#: Said in place of a message that the reader's language does not have.
REFUSED = translatable("The study cannot accept this.")
UNAVAILABLE = translatable("The study is not available just now.")
_GENERAL = {400: REFUSED, 403: translatable("Open your personal link.")}
PRIVATE = {"Cache-Control": "no-store"}
#: Another site's page can neither send this header nor learn its value.
ACTING_AS = "X-Penholder-As"

BodyT = TypeVar("BodyT", bound=Data)


class SecurityMiddleware:
    """Middleware that adds security headers, and refuses WebSockets from other origins."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "websocket" and _is_foreign(Headers(scope=scope)):
            # Streamlit would let in any port of localhost, and look up its own outside address.
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self._app(scope, receive, with_headers)


def _is_foreign(headers: Headers) -> bool:
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


def post(path: str, answer: Callable[[Request], Awaitable[Response]]) -> Route:
    """Return a same-origin POST route that turns errors into JSON with a status.

    A 400 will never succeed. After any other failure, the browser keeps its work and retries.
    """

    async def endpoint(request: Request) -> Response:
        try:
            foreign = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
            if foreign or not request.headers.get(ACTING_AS):
                raise AccessError(translatable("Open your personal link."))
            return await answer(request)
        except AccessError as error:
            return _failure(request, on_page(error), 403)
        except InputError as error:
            return _failure(request, on_page(error), 400)
        except PenholderError as error:
            return _failure(request, on_page(error), 503)
        except ClientDisconnect:
            return _failure(request, translatable("The connection was lost."), 503)
        except Exception:
            logging.getLogger(__name__).exception("A request to %s failed.", path)
            return _failure(request, OUR_FAULT, 500)

    return Route(path, endpoint, methods=["POST"])


async def read_body(request: Request, kind: type[BodyT]) -> BodyT:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise InputError(f"This is longer than the limit of {MAX_BODY:,} bytes.")
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        raise InputError(f"This cannot be saved: {explain(error)}.") from error


def words_for(request: Request) -> Catalogue:
    """Return the translations for a request's Accept-Language, which a page's script sets."""
    return preferred(request.headers.get("Accept-Language", ""))


def _failure(request: Request, message: str, status: int) -> Response:
    said = words_for(request).gettext_or(message, _GENERAL.get(status, UNAVAILABLE))
    return JSONResponse({"error": said}, status, headers=PRIVATE)
