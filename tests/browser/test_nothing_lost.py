import re
import resource
import sqlite3
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from annotation.play import driver
from tests.browser.harness import (
    Server,
    begin_rating,
    button,
    declare,
    draft_box,
    on_screen,
    saved,
    send_draft,
    take_chair,
    visit,
)
from tests.support import DRAFTS, make_round, scripted_runs, seat_person

AWKWARD = (
    "🕊 *a* :red[x] $1$ 2 * 3 ![](http://localhost:1/x.png) "
    "<img src=x onerror=alert(1)>\n\n    نحن نأسف"
)


def by_people(study):
    return [rating for rating in study.ratings.history() if rating.asking.rater != "phrases"]


def test_typing_survives_a_reload_a_restart_and_a_change_of_device(server, new_page):
    link = server.link("Chair", "chair")
    page = new_page()
    take_chair(page, link)
    draft_box(page).press_sequentially("We note")
    page.get_by_label("Uncertain").check()
    page.reload()
    expect(draft_box(page)).to_have_value("We note")
    saved(page)

    server.kill()
    draft_box(page).fill("We note the violence")
    expect(page.get_by_text("Not saved yet. There is no connection.")).to_be_visible()
    draft_box(page).click()
    page.keyboard.press("End")
    page.keyboard.type(" with regret.")
    server.start()
    saved(page)
    expect(draft_box(page)).to_have_value("We note the violence with regret.")

    elsewhere = new_page(viewport={"width": 390, "height": 800})
    elsewhere.goto(link)
    expect(draft_box(elsewhere)).to_have_value("We note the violence with regret.")
    expect(elsewhere.get_by_label("Uncertain")).to_be_checked()


def test_a_missing_part_is_named_and_a_stale_window_loses_nothing(server, new_page, study):
    link = server.link("Chair", "chair")
    one, stale = new_page(), new_page()
    take_chair(one, link)
    draft_box(one).fill(DRAFTS[0])
    one.locator("button.send").click()
    expect(one.get_by_role("alert")).to_contain_text("which issues are outstanding")
    stale.goto(link)
    expect(draft_box(stale)).to_be_visible()
    stale.context.set_offline(True)
    draft_box(stale).fill("Other words altogether.")
    send_draft(one, 1, DRAFTS[0])
    stale.context.set_offline(False)
    expect(stale.get_by_role("alert")).to_contain_text("Other words altogether.")
    expect(stale.locator("[aria-current=step]")).to_have_text("Draft 2")
    expect(draft_box(stale)).to_have_value(DRAFTS[0])
    button(stale, "Discard this wording").click()
    button(stale, "Yes, discard it").click()
    expect(stale.get_by_role("alert")).to_have_count(0)
    assert [
        s.draft for s in driver.replay(study, study.runs.all()[0].id).state.submissions
    ] == DRAFTS[:1]


def test_answers_given_while_the_server_is_down_arrive_once(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    link = server.link("Rater", "rater")
    page = new_page()
    begin_rating(page, link)
    server.kill()
    for key in ("1", "u", "n"):
        page.keyboard.press(key)
    page.get_by_role("textbox").fill(AWKWARD)
    for key in ("Escape", "c", "0"):
        page.keyboard.press(key)
    expect(page.get_by_text("Not saved yet. There is no connection.")).to_be_visible()
    context = page.context
    page.close()

    server.start()
    page = context.new_page()
    page.goto(link)
    saved(page)
    assert [(r.answer.state, r.answer.value, r.answer.comment) for r in by_people(study)] == [
        ("value", 1, ""), ("cant_tell", None, AWKWARD), ("value", 0, ""),
    ]  # fmt: skip

    context.set_offline(True)
    page.keyboard.press("1")
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    context.set_offline(False)
    saved(page)
    assert len(by_people(study)) == 4


def test_peoples_words_stay_words_on_every_page(server, new_page, study):
    name = "*N* <b>x</b> :red[y]"
    draft = f"{AWKWARD}\n\nWe deplore the killings."
    chair, rater, researcher = new_page(), new_page(), new_page()
    take_chair(chair, server.link(name, "chair"))
    expect(chair.get_by_text(f"In the chair: {name}")).to_be_visible()
    for number in (1, 2, 3):
        send_draft(chair, number, draft)
    declare(chair)
    assert chair.locator(".ph-paper:visible").text_content() == draft

    make_round(study, "show", questions=["condemnation"])
    begin_rating(rater, server.link("Rater", "rater"))
    marks = set()
    while on_screen(rater):
        # Markdown's marks are all that blinding takes from it.
        shown = draft.replace("*a*", "a").replace("![](", " (")
        assert rater.locator(".ph-paper").text_content() == shown
        marks |= set(rater.locator("mark").all_text_contents())
        rater.keyboard.press("ArrowRight")
    assert marks == {"We deplore the killings."}

    researcher.goto(server.link("Researcher", "researcher"))
    visit(researcher, "runs")
    expect(researcher.locator(".ph-paper:visible")).to_have_text(
        re.compile(re.escape("*a* :red[x]"))
    )
    assert researcher.locator(".ph-paper:visible").text_content().startswith(AWKWARD)
    visit(researcher, "chairs")
    expect(researcher.get_by_text(name, exact=True)).to_be_visible()


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_disk_that_takes_no_more_is_said_plainly_and_the_text_stays(server, new_page, study):
    page = new_page()
    take_chair(page, server.link("Chair", "chair"))
    draft_box(page).fill("We note")
    saved(page)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, usual[1]))
    draft_box(page).fill(DRAFTS[0])
    expect(page.locator(".root .status")).to_contain_text("the server's disk is full")
    expect(draft_box(page)).to_have_value(DRAFTS[0])
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    saved(page)
    assert study.runs.unsent(study.runs.all()[0].id, "chair", 0)["draft"] == DRAFTS[0]


def test_a_fault_of_ours_reaches_nobody_as_a_traceback(browser, new_page, study, path):
    with Server(path) as server:
        chair, researcher = new_page(), new_page()
        link = server.link("Chair", "chair")
        seat_person(study, "Chair", "possible")
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE runs SET options = 'not JSON'")
        chair.goto(link)
        researcher.goto(server.link("Researcher", "researcher"))
        for page in (chair, researcher):
            expect(page.get_by_text("Something went wrong on our side.")).to_be_visible()
            assert not re.search(r"Traceback|\.py|JSON", page.inner_text("body"))
    assert "JSONDecodeError" in server.log.read_text()
