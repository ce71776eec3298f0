"""Every page and every route, with every role and with none. New ones are found by looking."""

import os
import re
import sys
from importlib import import_module

import pytest
from playwright.sync_api import expect

from annotation.actions.desk import Role
from tests.browser.harness import Server
from tests.support import ROOT, scripted_runs, token_for

REFUSAL = "This page needs a link that this browser does not hold"
PAGES = sorted(file.stem for file in (ROOT / "pages").glob("[a-z]*.py"))
#: Whatever is not named here must be the researcher's alone, or open to nobody.
PARTICIPANTS_PAGES = {"chair": Role.CHAIR, "rate": Role.RATER}
ROUTES_BY_PREFIX = {"seat": Role.CHAIR, "rater": Role.RATER, "preview": Role.RESEARCHER}


def hold(context, study, server, role):
    """The role's token under every role's cookie, as someone curious might try."""
    if role is None:
        return "nobody"
    token = token_for(study, "Holder", role)
    context.add_cookies(
        [{"name": f"penholder-{study.id}-{r}", "value": token, "url": server.url} for r in Role]
    )
    return study.people.pseudonym_of("Holder")


@pytest.mark.parametrize("role", [None, *Role])
def test_a_page_opens_only_for_its_role_and_asks_nothing_of_another_host(
    new_page, study, path, sastos, role
):
    scripted_runs(study, sastos, queue=True)
    token_for(study, "Secret Name", Role.RATER)
    # A stranger's request is the first that a cold `streamlit run` sees.
    command = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port")
    with Server(path, None if role else command, env=os.environ.copy()) as server:
        page, asked = new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda line: "Content Security" in line.text and asked.append(line.text))
        hold(page.context, study, server, role)
        previews = [f"preview-{name}" for name in PARTICIPANTS_PAGES]
        for name in [*sorted(PAGES, key=lambda name: name != "runs"), *previews]:
            page.goto(f"{server.url}/{name}")
            expect(page.get_by_role("heading", level=1).first).to_be_visible()
            if name not in PARTICIPANTS_PAGES:
                expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
            own = role is PARTICIPANTS_PAGES.get(name, Role.RESEARCHER)
            assert page.get_by_text(REFUSAL).count() == (not own), name
            assert not re.search("Traceback|Something went wrong", page.inner_text("body")), name
            if role is not Role.RESEARCHER:
                assert not re.search("script/|Secret Name", page.content()), name
        assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []
    assert "Traceback" not in server.log.read_text()


def test_a_route_answers_only_its_role(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    built = import_module("annotation.web.routes").build("")
    # Anyone may ask for the pages' own words, which hold nothing of the study.
    public = {"/api/join", "/api/language"}
    routes = [route.path for route in built if "POST" in route.methods and route.path not in public]
    assert {"/api/seat/send", "/api/rater/save", "/api/preview/seat/send"} <= set(routes)
    # A key alone must not be enough.
    previews = {}
    for name in ("chair", "rate"):
        researcher = new_page()
        researcher.goto(server.link("Researcher", "researcher"))
        researcher.get_by_role("heading", name="Where it stands").wait_for()
        researcher.goto(f"{server.url}/{name}")
        previews[name] = researcher.locator("iframe").get_attribute("src")
    for role in [None, *Role]:
        context = new_page().context
        own_name = hold(context, study, server, role)
        for address in previews.values():
            assert context.request.get(server.url + address).ok == (role is Role.RESEARCHER)
        for route in routes:
            own = role is ROUTES_BY_PREFIX.get(route.split("/")[2], "nobody")
            key = previews["chair" if "/seat/" in route else "rate"].rpartition("/")[2]
            headers = {"X-Penholder-As": key if "preview" in route else own_name}
            status = context.request.post(server.url + route, data="{}", headers=headers).status
            assert status in ({200, 400} if own else {403}), (role, route)
            assert "penholder-" not in context.request.get(server.url + route).text()
