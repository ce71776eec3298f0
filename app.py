"""Sign-in and navigation. Start with `penholder serve` or `streamlit run app.py`."""

from typing import Literal

import streamlit as st
from starlette.middleware import Middleware
from streamlit.navigation.page import StreamlitPage

from annotation.web import frame, routes
from annotation.web.front import Downloads, FrontDoor
from annotation.web.http import SecurityMiddleware
from annotation.web.pages import GROUPS, GROUPS_FOR_OUTPUTS, HOME, TITLES


def main() -> None:
    frame.set_up()
    with frame.plain_errors():
        navigate()


def navigate() -> None:
    researcher = frame.is_researcher()

    def page(name: str, *, listed: bool = True) -> StreamlitPage:
        # Raters and chairs have pages of their own under these names, in `routes`.
        path = routes.PREVIEW + name if name in routes.PAGES.values() else name
        if not researcher:
            return st.Page(frame.not_yours, title="Penholder", url_path=path, visibility="hidden")
        seen: Literal["visible", "hidden"] = "visible" if listed else "hidden"
        return st.Page(f"pages/{name}.py", title=TITLES[name], url_path=path, visibility=seen)

    menu = GROUPS_FOR_OUTPUTS if researcher and frame.is_for_outputs() else GROUPS
    groups = {group: list(map(page, pages)) for group, pages in menu.items()}
    listed = {name for pages in menu.values() for name in pages}
    groups[""] += [page(name, listed=False) for name in TITLES if name not in listed]

    def front_door() -> None:
        if researcher:
            st.switch_page(groups[""][0])
        frame.welcome()

    groups[""].append(st.Page(front_door, title="Penholder", default=True, visibility="hidden"))
    chosen = st.navigation(groups, position="top" if researcher else "hidden")
    if researcher:
        frame.surround()
    chosen.run()


# A callable: given a script, a cold server would run any file in pages/ that it was asked for.
app = st.App(
    main,
    routes=routes.build(HOME),
    lifespan=routes.lifespan,
    middleware=[
        Middleware(SecurityMiddleware),
        Middleware(Downloads),
        Middleware(FrontDoor, routes.PAGES),
    ],
)
