"""Serve the participants' light pages, and sign people in by their personal links.

Streamlit's bundle is 3 MB and needs a recent browser, so participants are sent none of it.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from annotation.actions.desk import INVALID_LINK, Role, sign_in
from annotation.core.catalogue import Catalogue, catalogue, languages
from annotation.core.data import Data, Language
from annotation.core.errors import AccessError, StudyError
from annotation.games.registry import game_files
from annotation.web import cookies
from annotation.web.http import PRIVATE, post, read_body, words_for

_STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_TEMPLATES = Environment(loader=FileSystemLoader(_STATIC), autoescape=True)

_COOKIE_SECONDS = 180 * 24 * 3600
_LANGUAGE_COOKIE = "penholder_language"


def base() -> str:
    """Return the sub-path that the study is served under.

    Streamlit applies it only to its own routes.
    """
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def files() -> dict[str, str]:
    """Return every script and style sheet by address, as `rootDirs` in jsconfig.json has them."""
    own = {f"games/{game}/static/": folder for game, folder in game_files("static").items()}
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for prefix, folder in {"": _STATIC, **own}.items()
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    }


def routes() -> list[Route]:
    """Return the routes for static files, the offline service worker and choosing a language."""

    async def asset(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in files():
            return Response(status_code=404)
        return _file(name, "public, max-age=31536000, immutable")

    async def worker(_: Request) -> Response:
        return _file("worker/offline.js", "no-cache")

    async def language(request: Request) -> Response:
        words = catalogue((await read_body(request, _Choice)).language)
        response = JSONResponse(_spoken(words, _modules(["rater"])), headers=PRIVATE)
        # Safari would keep a cookie that a script had set for only a week.
        where = base() or "/"
        response.set_cookie(_LANGUAGE_COOKIE, words.language, _COOKIE_SECONDS, path=where)
        return response

    # A service worker can answer only for pages in or below its own folder.
    return [
        Route(f"{_folder()}/{{name:path}}", asset),
        Route(f"{base()}/offline.js", worker),
        post(f"{base()}/api/language", language),
    ]


def chosen_language(request: Request) -> Catalogue:
    """Return the translations for the language chosen in this browser, or else for its own."""
    language = request.cookies.get(_LANGUAGE_COOKIE, "")
    return catalogue(language) if language in languages() else words_for(request)


def shell(
    folders: list[str], setting: Mapping[str, Any], words: Catalogue, status: int = 200
) -> Response:
    """Return an HTML page that runs the scripts of these folders, and passes them `setting`."""
    # All are named, so that a browser fetches them at once and not import by import.
    own = _modules(folders)
    styles = "\n".join(files()[name] for name in ["shared.css", *own] if name.endswith(".css"))
    scripts = [f"{_folder()}/{name}" for name in own if name.endswith(".js")]
    told = {**setting, "scripts": scripts, "base": base(), "spoken": _spoken(words, own)}
    return page("shell.html", words, status, styles=styles, setting=told)


def _modules(folders: list[str]) -> list[str]:
    return [name for one in ["common", *folders] for name in files() if name.startswith(f"{one}/")]


def _spoken(words: Catalogue, scripts: list[str]) -> dict[str, Any]:
    """Return what these scripts need of one language, as `common/words.js` reads it."""
    return {
        "language": words.language,
        "direction": words.direction,
        "languages": languages(),
        "credit": words.credit,
        "plurals": words.plurals,
        "words": words.used_in({f"web/static/{name}" for name in scripts}),
    }


def page(template: str, words: Catalogue, status: int = 200, **values: Any) -> Response:
    content = _TEMPLATES.get_template(template).render(
        base=base(), words=words, gettext=words.gettext, **values
    )
    return HTMLResponse(content, status, {"Cache-Control": "private, no-cache"})


def _file(name: str, caching: str) -> Response:
    kind = _TYPES[Path(name).suffix]
    return Response(files()[name], media_type=kind, headers={"Cache-Control": caching})


def _folder() -> str:
    return f"{base()}/front/{_fingerprint()}"


@cache
def _fingerprint() -> str:
    """Return a hash of the static files, which is in their addresses so that caches can last."""
    return hashlib.sha256(repr(files()).encode()).hexdigest()[:10]


class _Choice(Data):
    language: Language


class _Token(Data):
    token: str


def sign_in_routes(landing: Mapping[Role, str]) -> list[Route]:
    """Return the routes that turn a personal link into a cookie and a role's `landing` page."""
    root = base()

    async def join(request: Request) -> Response:
        # A link is never used up, because mail scanners open it before its owner does.
        token = (await read_body(request, _Token)).token
        invitation = await run_in_threadpool(sign_in, cookies.study_path(), token)
        if invitation is None:
            raise AccessError(INVALID_LINK)
        response = JSONResponse({"page": f"{root}/{landing[invitation.role]}"}, headers=PRIVATE)
        response.set_cookie(
            cookies.cookie_name(invitation.role),
            token,
            max_age=_COOKIE_SECONDS,
            path=root or "/",
            httponly=True,
            samesite="lax",
            secure=request.headers.get("Origin", "").startswith("https:"),
        )
        return response

    def invitation_page(request: Request) -> Response:
        words = chosen_language(request)
        return page("join.html", words, said=words.used_in({"web/static/join.js"}))

    # The longer form is for links that a mail program has changed the # of.
    return [Route(f"{root}/join{{token:path}}", invitation_page), post(f"{root}/api/join", join)]


class Downloads:
    """Middleware that keeps Streamlit's downloads, open to anyone otherwise, for researchers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and "/media/" in scope["path"]:
            is_asset = scope["path"].startswith(f"{base()}/static/")
            if not (is_asset or await run_in_threadpool(_is_researcher, HTTPConnection(scope))):
                app = PlainTextResponse("This needs a researcher's link.", 403, PRIVATE)
        await app(scope, receive, send)


def _is_researcher(request: HTTPConnection) -> bool:
    with suppress(StudyError):
        holder = sign_in(cookies.study_path(), cookies.token(request, Role.RESEARCHER))
        return holder is not None and holder.role is Role.RESEARCHER
    return False


class FrontDoor:
    """Middleware that sends a participant from the bare address to their own light page."""

    def __init__(self, app: ASGIApp, pages: Mapping[Role, str]) -> None:
        self._app, self._pages = app, pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope.get("method") == "GET" and scope["path"].rstrip("/") == base():
            with suppress(StudyError):  # Streamlit's page says what is wrong.
                held = [role for role in Role if cookies.token(HTTPConnection(scope), role)]
                if held and Role.RESEARCHER not in held:
                    # Someone with both roles should chair first.
                    role = Role.CHAIR if Role.CHAIR in held else Role.RATER
                    app = RedirectResponse(f"{base()}/{self._pages[role]}", 303)
        await app(scope, receive, send)
