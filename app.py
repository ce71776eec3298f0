"""Sign-in and navigation. Start with `penholder serve` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from annotation.desks.access import Role
from annotation.ui import frame, routes, signin
from annotation.ui.boundary import Boundary
from annotation.ui.connection import NoErrorDialogs

#: Each role's pages, as file name and title. An invitation link opens the first.
PAGES = {
    Role.RESEARCHER: {
        "study": "Study",
        "results": "Results",
        "runs": "Runs",
        "batches": "Batches",
        "scenarios": "Scenarios",
        "rounds": "Rounds",
        "rulings": "Rulings",
        "agreement": "Agreement",
        "baseline": "Baseline",
        "people": "People",
        "data": "Data",
    },
    Role.CHAIR: {"chair": "Chair"},
    Role.RATER: {"rate": "Rate"},
}


def main() -> None:
    frame.set_up()
    with frame.plain_errors():
        navigate()


def navigate() -> None:
    held = signin.roles_held()
    if Role.RESEARCHER in held:
        signin.watch(held)
    pages = [
        st.Page(f"pages/{name}.py", title=title, url_path=name)
        if role in held
        else st.Page(frame.not_yours, title="Penholder", url_path=name, visibility="hidden")
        for role, titles in PAGES.items()
        for name, title in titles.items()
    ]
    own = [page for page in pages if page.visibility == "visible"]

    def front_door() -> None:
        if own:
            st.switch_page(own[0])
        frame.welcome()

    door = st.Page(front_door, title="Penholder", default=True, visibility="hidden")
    st.navigation([door, *pages], position="top" if len(own) > 1 else "hidden").run()


# A callable: given a script, a cold server would run any file in pages/ that it was asked for.
app = st.App(
    main,
    routes=routes.build({role: next(iter(titles)) for role, titles in PAGES.items()}),
    lifespan=routes.lifespan,
    middleware=[Middleware(Boundary), Middleware(NoErrorDialogs)],
)
