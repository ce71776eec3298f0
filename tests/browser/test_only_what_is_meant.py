"""No answer or move that nobody gave, and nothing that looks complete when it is not."""

import re

from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.people import links
from annotation.play import driver
from annotation.rating.rounds import progress
from annotation.reports.rounds import notes_table
from tests.browser.harness import (
    begin_rating,
    button,
    draft_box,
    on_screen,
    saved,
    send_draft,
    stored_answers,
    take_chair,
)
from tests.support import DRAFTS, add_texts, admit, make_round


def test_skipping_keeps_a_note_gives_no_answer_and_is_not_finishing(
    server, new_page, study, sastos
):
    add_texts(study, sastos, "We note it.\n\nWe deplore it.\n\nWe condemn it.")
    make_round(study, questions=["condemnation"], raters=1)
    link, page = server.link("Rater", "rater"), new_page()
    begin_rating(page, link)
    button(page, "Note").click()
    page.get_by_label("Your note").fill("I must think about this.")
    button(page, "Skip").click()
    while on_screen(page):
        page.keyboard.press("ArrowRight")
    saved(page)
    expect(page.get_by_role("heading")).to_have_text("4 items still to answer")
    expect(page.get_by_text("finished")).to_have_count(0)
    assert stored_answers(study, "Rater") == {}
    [(name, _, words)] = notes_table(progress(study)[1], ()).rows
    assert (name, words) == ("Rater", "I must think about this.")

    elsewhere = new_page()
    elsewhere.goto(link)
    button(elsewhere, "Return to 4 skipped items").click()
    expect(elsewhere.get_by_label("Your note")).to_have_value("I must think about this.")


def test_a_whole_text_and_its_answers_never_look_complete_when_cut(server, new_page, study, sastos):
    add_texts(study, sastos, "\n\n".join(f"{n}. This is paragraph {n}." for n in range(1, 31)))
    make_round(study, raters=1)
    page = new_page(has_touch=True)
    begin_rating(page, server.link("Rater", "rater"))
    for width, height in ((768, 950), (1024, 690)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        assert page.locator("#paper").evaluate("(box) => box.scrollHeight - box.clientHeight") < 2
        more = page.locator("button.more:visible").first
        expect(more).to_have_text("The text goes on ↓")
        while more.count():
            more.tap()
            page.wait_for_timeout(450)
        bottoms = [page.locator(one).bounding_box() for one in ("#paper", ".levels")]
        fold = page.locator(".bottom").bounding_box()["y"]
        assert all(box["y"] + box["height"] < fold + 20 for box in bottoms)


def test_a_double_click_accepts_one_price(server, new_page, study):
    grant = links.chair_grant(study, "price")
    page = new_page()
    link = links.invite(study, "Someone", Role.CHAIR, server.url, grant)
    admit(study, "Someone")
    page.goto(link)
    button(page, "Start bargaining").click()
    step, accepted = page.locator("[aria-current=step]"), 0
    while accepted < 3:
        before = step.inner_text()
        if button(page, re.compile("^Accept")).count():
            run, accepted = study.runs.all()[0].id, accepted + 1
            closed = len(driver.replay(study, run).view("player").closed)
            button(page, re.compile("^Accept")).click()
            if page.locator("dialog").count():
                button(page, "Yes, send it").click()
            expect(step).not_to_have_text(before)
            # The second click, on whichever move has taken the first one's place.
            page.locator(".actions button").evaluate_all("(all) => all.forEach((b) => b.click())")
            expect(button(page, "Walk away")).to_be_enabled()
            assert len(driver.replay(study, run).view("player").closed) == closed + 1
            assert page.locator("dialog, [role=alert]:visible").count() == 0
        else:
            buying = "buying" in page.locator(".position h2").inner_text()
            page.get_by_label("Your offer").fill("1" if buying else "99")
            button(page, "Make this offer").dblclick()
            expect(step).to_have_text(before.replace("round 1", "round 2"))


def test_words_own_marks_are_plain_and_stances_are_told_as_to_a_model(server, new_page, study):
    page = new_page()
    take_chair(page, server.link("Chair", "chair"))
    draft_box(page).click()
    page.keyboard.insert_text("We urge:\v\uf0b7\tan inquiry\v\uf0d8\ta cease\x1efire\vo\tnow")
    page.keyboard.type(".")
    expect(draft_box(page)).to_have_value("We urge:\n•\tan inquiry\n•\ta cease-fire\n•\tnow.")

    for number in (1, 2):
        send_draft(page, number, DRAFTS[number])
        expect(page.locator("[aria-current=step]")).to_have_text(f"Draft {number + 1}")
    play = driver.replay(study, study.runs.all()[0].id)
    told = re.findall(r"^### (\w+) \((.+)\)$", play.game.prompt(play.view("chair")).user, re.M)
    shown = page.locator(".letter header:has(.stance)").evaluate_all(
        "(all) => all.map((one) => [...one.children].map((part) => part.textContent))"
    )
    assert [tuple(pair) for pair in shown] == told
    assert len({stance for _, stance in told}) == 3
