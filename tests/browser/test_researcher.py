"""The pages of a researcher who types no command."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from annotation.llm import keys
from annotation.people.consent import is_own
from annotation.study.people import Role
from annotation.web.pages import GROUPS
from tests.browser.harness import Server, button, link_of, type_names, visit
from tests.support import make_round, scripted_runs
from tests.vendor_server import KEYS

KEY = KEYS["ANTHROPIC_API_KEY"]


def test_a_key_is_tried_kept_and_used_by_a_batch(
    vendor, monkeypatch, browser, new_page, study, path
):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with Server(path) as server:
        page = new_page()
        page.goto(server.link("Researcher", "researcher"))
        page.get_by_role("link", name="Enter keys and consent texts").first.click()
        box = page.get_by_role("textbox", name="Key for Anthropic")
        expect(page.get_by_role("textbox", name="Key for OpenAI")).to_have_count(0)
        for key, said in (("a-wrong-key", "does not know it"), (f" {KEY} ", "accepted the key")):
            assert not keys.file_of(path).exists()
            box.fill(key)
            button(page, "Try it and keep it").first.click()
            expect(page.get_by_text(said)).to_be_visible()
            expect(box).to_be_empty()
        assert KEY not in page.content()
        button(page, "Use this text for raters").click()
        expect(page.get_by_text("Still the sample")).to_have_count(1)
        assert (is_own(study, Role.RATER), is_own(study, Role.CHAIR)) == (True, False)

        visit(page, "batches")
        page.get_by_role("textbox", name="Players").fill("anthropic/claude-opus-5-5")
        page.get_by_role("textbox", name="Judges").fill("phrases")
        button(page, "Start").click()
        expect(page.get_by_text("10 of 10 runs complete")).to_be_visible(timeout=90_000)
    assert {KEY in " ".join(request.headers.values()) for request in vendor.requests} == {True}
    assert [one.name for one in path.parent.iterdir() if KEY.encode() in one.read_bytes()] == [
        "study.db.keys"
    ]


def test_a_list_is_invited_followed_reminded_and_paid(server, new_page, study, sastos):
    scripted_runs(study, sastos)
    make_round(study, minutes=8)
    page = new_page()
    page.goto(server.link("The Researcher", "researcher"))
    visit(page, "rounds")
    page.get_by_text("Finish by").wait_for()
    type_names(page, "rater", "Ada Example <ada@example.org>\n=Bo & Co\tbo@example.org")
    button(page, "Make personal links").dblclick()
    link = link_of(page, "Ada Example")
    expect(page.get_by_text("Not yet opened by Ada Example and =Bo & Co.")).to_be_visible()
    assert len(study.people.invitations()) == 3
    mail = urlsplit(
        page.get_by_role("link", name="Write the invitation").first.get_attribute("href")
    )
    assert (mail.path, link in parse_qs(mail.query)["body"][0]) == ("ada@example.org", True)

    rater = new_page()
    rater.goto(link)
    button(rater, "I agree").wait_for()
    visit(page, "rounds")
    expect(page.get_by_role("row", name="=Bo & Co")).to_be_visible()
    visit(page, "raters")
    expect(page.get_by_text("Not yet opened by =Bo & Co.")).to_be_visible()
    button(page, "Link").last.click()
    button(page, "Stop their link").click()
    expect(page.get_by_text("No live link")).to_be_visible()
    expect(page.locator("code")).to_have_count(1)

    page.reload()
    expect(page.get_by_role("link", name="Write a reminder")).to_have_count(1)
    with page.expect_download() as download:
        button(page, "Download the sheet for payment").first.click()
    sheet = download.value.path().read_text("utf-8-sig")
    address = download.value.url
    assert [one.request.get(address).status for one in (page, rater, new_page())] == [200, 403, 403]
    assert ("'=Bo & Co,bo@example.org" in sheet, "person/" in sheet) == (True, False)


def test_a_rehearsal_fills_every_page_says_so_on_each_and_shows_no_code(server, new_page, study):
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    button(page, "Rehearse the study").click()
    expect(page.get_by_text("The judge has a planted error")).to_be_visible(timeout=180_000)
    codes = re.compile(
        r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{6,16}\b|person/|(?<!\w)--[a-z]|penholder \w"
    )
    for name in (name for pages in GROUPS.values() for name in pages):
        visit(page, name)
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        text = page.get_by_test_id("stMain").inner_text()
        assert "Simulated: this is a rehearsal" in text, name
        assert not codes.findall(text), name
        assert not re.search(
            r"went wrong|no runs yet|Waiting for the first|\b(harbour|delegate)\b", text
        ), name
    # By luck, the raters' own misreadings can outnumber the planted error, and lead the answer.
    visit(page, "agreement")
    expect(page.get_by_role("table", name="errs")).to_contain_text("Sanctions: too low")
    visit(page, "results")
    page.reload()
    expect(page.get_by_text("differs from a rater on").first).to_be_visible()
    expect(page.locator("svg text", has_text=re.compile("^Simulated$")).first).to_be_visible()
    button(page, "Back to my study").click()
    expect(page.get_by_text("There are no results yet")).to_be_visible()
    assert (study.runs.all(), len(study.people.invitations())) == ([], 1)
