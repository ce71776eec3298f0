import pytest
from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.people.links import chair_grant, invite
from tests.browser.harness import (
    begin_rating,
    button,
    draft_box,
    saved,
    take_chair,
    visit,
)
from tests.support import scripted_runs

REFUSAL = "This page needs a link that this browser does not hold"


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
    button(rater, "Continue").press("Enter")
    button(rater, "Start rating").press("Enter")
    expect(rater.locator("[data-question]")).to_be_visible()
    assert link.rpartition("#")[2] not in rater.evaluate("document.cookie") + server.log.read_text()

    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    visit(researcher, "raters")
    button(researcher, "Link").click()
    button(researcher, "Stop their link").click()
    expect(researcher.get_by_text("No live link", exact=True)).to_be_visible()

    rater.keyboard.press("0")
    expect(rater.get_by_role("alert").filter(has_text="This link is not valid")).to_be_visible()
    expect(rater.locator("[data-question]")).to_be_hidden()
    assert list(study.ratings.counts()) == ["phrases"]
    rater.reload()
    expect(rater.get_by_text(REFUSAL)).to_be_visible()
    rater.goto(link)
    expect(rater.get_by_text("This link is not valid")).to_be_visible()
    assert "#" not in rater.url


def test_links_work_side_by_side_and_no_answer_goes_to_the_wrong_person(
    server, new_page, study, sastos
):
    scripted_runs(study, sastos, queue=True)
    first_link = server.link("First", "rater")
    first = new_page()
    begin_rating(first, first_link)
    other = first.context.new_page()
    for role, words in [("chair", "In the chair: chair"), ("researcher", "Where it stands")]:
        other.goto(server.link(role, role))
        expect(other.get_by_text(words, exact=True)).to_be_visible()
    first.keyboard.press("0")
    saved(first)

    other.goto(server.link("Second", "rater"))
    expect(other.get_by_text("Rating as Second")).to_be_visible()
    first.keyboard.press("1")
    expect(first.get_by_role("alert").filter(has_text="Someone else's link")).to_be_visible()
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
    assert status("join", {"token": link.rpartition("#")[2]}) == 200
    assert status("rater/worklist", "{}") == 403
    assert status("seat/begin", "{}", {}) == 403
    assert status("seat/begin", "{}", own | {"Sec-Fetch-Site": "same-site"}) == 403
    assert study.runs.all() == []
    for body in [b"{", b"\xff", b"[" * 100_000, b'{"id": "\\ud800"}', b" " * 1_000_001]:
        assert status("seat/begin", body) == 400
    assert status("seat/begin", "{}") == 200


def test_a_researchers_open_page_is_cleared_when_their_link_is_revoked(server, new_page, study):
    page = new_page()
    page.goto(server.link("Secret Name", "researcher"))
    visit(page, "people")
    expect(page.get_by_text("Secret Name", exact=True)).to_be_visible()
    study.people.revoke(study.people.invitations()[0].id)
    expect(page.get_by_text(REFUSAL)).to_be_visible()
    expect(page.get_by_text("Secret Name")).to_have_count(0)


def test_an_open_seat_follows_the_link_to_another_game(server, new_page, study):
    page = new_page()
    take_chair(page, link := server.link("Chair", "chair"))
    draft_box(page).fill("We note")
    saved(page)
    other = page.context.new_page()
    other.goto(invite(study, "Chair", Role.CHAIR, server.url, chair_grant(study, "price")))
    expect(button(page, "Start bargaining")).to_be_visible()
    other.goto(link)
    expect(draft_box(page)).to_have_value("We note")
