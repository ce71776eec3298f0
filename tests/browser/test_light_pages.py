"""What a link opens, on a slow line, an old browser or none, and in a researcher's preview."""

import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from annotation.actions.scenarios import show_other_games
from annotation.web import front
from benchmarks.delay_proxy import delayed
from tests.browser.harness import (
    begin_rating,
    button,
    draft_box,
    on_screen,
    saved,
    select,
    send_draft,
    stored_answers,
    take_chair,
)
from tests.support import DRAFTS, scripted_runs

#: What Safari gained after 15.4, and a script might come to use.
NEWER = """
for (const name of ["toSorted", "toReversed", "toSpliced", "with"]) delete Array.prototype[name];
for (const name of ["toWellFormed", "isWellFormed"]) delete String.prototype[name];
for (const name of ["timeout", "any"]) delete AbortSignal[name];
delete Object.groupBy, delete Promise.withResolvers, delete Array.fromAsync, delete URL.canParse;
delete Element.prototype.checkVisibility;
delete Object.getPrototypeOf(Object.getPrototypeOf([].keys())).toArray;
"""


def test_a_first_visit_is_small_and_a_second_fetches_no_script(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    for role, begin in (("rater", begin_rating), ("chair", take_chair)):
        page = new_page()
        with delayed(server.port, 0) as line:
            begin(page, server.link(role, role).replace(str(server.port), str(line.port)))
            page.locator("[data-item], textarea.draft").wait_for()
            assert 20_000 < line.received < 200_000
            page.reload()
            page.locator("[data-item], textarea.draft, .guide").wait_for()
            sizes = page.evaluate(
                """performance.getEntriesByType("resource")
                  .filter(({ name }) => name.endsWith(".js")).map((one) => one.transferSize)"""
            )
            assert set(sizes) == {0}


def test_a_reload_or_the_link_opens_the_work_with_no_server(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    rater, chair = new_page(), new_page()
    links = {page: server.link(role, role) for page, role in ((rater, "rater"), (chair, "chair"))}
    for page in links:
        page.context.add_init_script(NEWER)
    begin_rating(rater, links[rater])
    take_chair(chair, links[chair])
    send_draft(chair, 1, DRAFTS[0])
    expect(chair.locator("[aria-current=step]")).to_have_text("Draft 2")
    server.kill()
    rater.keyboard.press("1")
    place = on_screen(rater)
    draft_box(chair).fill(DRAFTS[1])
    for reopen in (lambda page: page.reload(), lambda page: page.goto(links[page])):
        for page in links:
            reopen(page)
            expect(page.get_by_text("Not saved yet.")).to_be_visible()
        assert on_screen(rater) == place
        expect(draft_box(chair)).to_have_value(DRAFTS[1])
        expect(chair.get_by_text("letters have arrived")).to_be_visible()
    rater.keyboard.press("0")
    server.start()
    for page in links:
        saved(page)
    assert [answer.value for answer in stored_answers(study, "rater").values()] == [1, 0]


def test_no_script_has_syntax_that_safari_15_cannot_read():
    """The type checker holds the rest of the language to ES2022."""
    newer = re.compile(r"\(\?<[=!]|\bstatic \{|^await ", re.MULTILINE)
    assert [name for name, script in front.files().items() if newer.search(script)] == []


def test_an_older_browser_is_offered_the_workbook(server, new_page):
    page = new_page()
    link = server.link("Rater", "rater")
    page.goto(link)
    button(page, "I agree").wait_for()
    page.context.add_init_script("delete window.structuredClone")
    for address in (link, f"{server.url}/rate"):
        page.goto(address)
        expect(page.get_by_role("status")).to_have_text(re.compile(r"^[^.]+workbook[^.]+\.$"))


def test_a_link_works_as_mail_filters_leave_it(server, new_page):
    link, page = server.link("Rater", "rater"), new_page()
    for mangled in (
        link.replace("#", "%23"),
        link.replace("#", "%2523"),
        link.replace("#", "/%23") + ".",
        link.replace("#", "%23") + "?utm_source=mail",
        f"{link}&data=1",
    ):
        page.context.clear_cookies()
        page.goto(mangled)
        expect(button(page, "I agree")).to_be_visible()
    page.goto(server.url)
    expect(page).to_have_url(f"{server.url}/rate")


def test_the_previews_are_the_real_pages_and_store_nothing(server, new_page, study, sastos):
    def contents():
        with closing(sqlite3.connect(study.path)) as db:
            return list(db.iterdump())

    scripted_runs(study, sastos, queue=True)
    show_other_games(study, "a test")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    page.get_by_role("heading", name="Where it stands").wait_for()
    before, frame = contents(), page.frame_locator("iframe")
    page.goto(f"{server.url}/rate")
    for name in ("I agree", "Continue", "Start rating"):
        button(frame, name).click()
    frame.locator("button.level").first.click()
    saved(frame)
    button(page, "Start again").click()
    expect(button(frame, "I agree")).to_be_visible()

    page.goto(f"{server.url}/chair")
    for name in ("I agree", "Continue", "Skip it and take the chair"):
        button(frame, name).click()
    send_draft(frame, 1, DRAFTS[0])
    expect(frame.get_by_text("letters have arrived")).to_be_visible()
    select(page.get_by_role("combobox", name="Scenario"), re.compile("^price"))
    expect(frame.get_by_text("Negotiator: Preview")).to_be_visible()
    assert contents() == before
    assert "penholder" not in page.evaluate("Object.keys(localStorage).join()")
