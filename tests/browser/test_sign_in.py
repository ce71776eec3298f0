import os
import sys

import pytest
from playwright.sync_api import expect

from annotation.desks.access import Role
from tests.browser.harness import Server, begin_rating, button, saved
from tests.support import ROOT, scripted_runs, token_for

REFUSAL = "This page needs a link that this browser does not hold"
PAGES = sorted(file.stem for file in (ROOT / "pages").glob("[a-z]*.py"))


@pytest.mark.parametrize("role", [None, Role.RATER])
def test_another_roles_address_shows_nothing_even_on_a_cold_server(
    new_page, study, path, sastos, role
):
    scripted_runs(study, sastos)
    command = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port")
    with Server(path, command, env=os.environ.copy()) as server:
        page = new_page()
        if role:
            # The rater's own token under every role's cookie, as someone curious might try.
            token = token_for(study, "Rater", role)
            page.context.add_cookies(
                [
                    {"name": f"penholder-{study.id}-{r}", "value": token, "url": server.url}
                    for r in Role
                ]
            )
        for name in sorted(PAGES, key=lambda name: name != "runs"):
            page.goto(f"{server.url}/{name}")
            own = role and name == "rate"
            expect(page.get_by_text("Before you begin" if own else REFUSAL)).to_be_visible()
            assert "script/" not in page.content()
        page.goto(server.url)
        expect(
            page.get_by_text("Before you begin" if role else "Please open the personal link")
        ).to_be_visible()


@pytest.mark.cold
def test_a_link_lasts_until_it_is_revoked(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    link = server.link("Rater", "rater")
    assert new_page().request.get(link).ok  # A mail scanner gets there first.
    rater = new_page()
    rater.goto(f"{link}.")
    expect(rater).to_have_url(f"{server.url}/rate")
    rater.reload()
    button(rater, "I agree").press("Enter")
    button(rater, "Start rating").press("Enter")
    expect(rater.locator("[data-question]")).to_be_visible()
    assert link.rpartition("/")[2] not in rater.evaluate("document.cookie") + server.log.read_text()

    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    researcher.get_by_role("link", name="People").click()
    researcher.get_by_text("Revoke", exact=True).click()
    button(researcher, "Revoke this link").click()
    expect(researcher.get_by_text("Revoked", exact=True)).to_be_visible()

    rater.keyboard.press("0")
    expect(rater.get_by_text("Not saved yet. This link is not valid")).to_be_visible()
    assert list(study.ratings.counts()) == ["phrases"]
    rater.reload()
    expect(rater.get_by_text(REFUSAL)).to_be_visible()
    assert rater.goto(link).status == 403


def test_links_work_side_by_side_and_no_answer_goes_to_the_wrong_person(
    server, new_page, study, sastos
):
    scripted_runs(study, sastos, queue=True)
    first_link = server.link("First", "rater")
    first = new_page()
    begin_rating(first, first_link)
    other = first.context.new_page()
    for role, words in [("chair", "In the chair: chair"), ("researcher", "Results")]:
        other.goto(server.link(role, role))
        expect(other.get_by_text(words, exact=True)).to_be_visible()
    first.keyboard.press("0")
    saved(first)

    other.goto(server.link("Second", "rater"))
    expect(other.get_by_text("Rating as Second")).to_be_visible()
    first.keyboard.press("1")
    expect(first.get_by_text("Someone else's link was opened")).to_be_visible()
    other.goto(first_link)
    saved(first)
    by_people = [r for r in study.ratings.history() if r.asking.rater != "phrases"]
    assert [(r.asking.rater, r.answer.value) for r in by_people] == [
        (study.people.pseudonym_of("First"), value) for value in (0, 1)
    ]


def test_the_routes_refuse_strangers_and_bad_input(server, new_page, study):
    client = new_page().request
    link = server.link("Chair", "chair")
    own = {"X-Penholder-As": study.people.pseudonym_of("Chair")}

    def status(route, data, headers=own):
        return client.post(f"{server.url}/api/{route}", data=data, headers=headers).status

    assert status("seat/begin", "{}") == 403
    client.get(link)
    assert status("rater/worklist", "{}") == 403
    assert status("seat/begin", "{}", {}) == 403
    assert status("seat/begin", "{}", own | {"Sec-Fetch-Site": "same-site"}) == 403
    assert study.runs.all() == []
    for body in [b"{", b"\xff", b"[" * 100_000, b'{"id": "\\ud800"}', b" " * 1_000_001]:
        assert status("seat/begin", body) == 400
    assert status("seat/begin", "{}") == 200
