"""A rater marks the deciding sentence of a full-length draft."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import begin_rating, button, on_screen, saved, stored_answers
from tests.browser.test_desk import serious
from tests.support import LONG_DRAFT, add_texts, give, make_round, open_sheets, rater_desk

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
CONDEMNS = "2. We condemn the firing on protesters by Sastos's security forces."
CONDOLES = "We extend our condolences to the bereaved families."
INVITATION = "If you wish, tap the deciding sentence, then answer."


@pytest.fixture
def draft(study, sastos):
    # The server counts this flag as two characters, and a browser's string as four.
    text = f"🇺🇳 {LONG_DRAFT}".replace("We reaffirm", "<b>We</b> reaffirm")
    add_texts(study, sastos, text)
    return text


def tap(page, target):
    target.tap()
    page.wait_for_timeout(420)  # A tap any sooner in the same place is half of a double tap.


def marks(study, draft):
    answers = stored_answers(study, "Rater").items()
    return {place: (a.value, a.quote and draft[slice(*a.quote)]) for place, a in answers}


def test_a_tap_marks_moves_and_clears_for_one_question_before_or_after_its_answer(
    server, new_page, study, draft
):
    make_round(study, questions=["condemnation"], whole=1, minutes=1)
    page = new_page(**TABLET)
    begin_rating(page, server.link("Rater", "rater"))
    while not page.locator(".desk.whole").count():
        page.keyboard.press("ArrowRight")
    first, pressed = on_screen(page), page.locator("#paper [aria-pressed=true]")
    expect(page.get_by_text(INVITATION)).to_be_in_viewport()
    where = "(one) => one.getBoundingClientRect().top + scrollY"
    before = page.locator(".levels").evaluate(where)

    tap(page, button(page, CONDOLES))
    expect(pressed).to_have_text(CONDOLES)
    assert page.locator(".levels").evaluate(where) == before
    tap(page, button(page, CONDOLES))
    expect(pressed).to_have_count(0)
    tap(page, button(page, CONDOLES))
    button(page, CONDEMNS).tap()
    tap(page, button(page, CONDEMNS))  # A double tap is one.
    expect(pressed).to_have_text(CONDEMNS)
    saved(page)
    assert (on_screen(page), marks(study, draft)) == (first, {})
    assert serious(page) == []

    tap(page, page.locator("button.level").nth(4))
    assert on_screen(page)[0] == first[0]
    expect(pressed).to_have_count(0)
    saved(page)
    assert marks(study, draft) == {first: (4, CONDEMNS)}

    tap(page, button(page, "Back"))
    expect(pressed).to_have_text(CONDEMNS)
    tap(page, button(page, CONDOLES))
    saved(page)
    assert (on_screen(page), marks(study, draft)) == (first, {first: (4, CONDOLES)})


def test_practice_passages_and_repeats_are_all_marked_by_the_same_keys(
    server, new_page, study, sastos, draft
):
    add_texts(study, sastos, "\n\n".join(f"{n}. We deplore event {n}." for n in range(1, 30)))
    make_round(study, questions=["condemnation"], whole=1, practice=True, repeats=1)
    page = new_page()
    begin_rating(page, server.link("Rater", "rater"))
    chosen = {}
    while place := on_screen(page):
        expect(page.get_by_text(INVITATION)).to_be_visible()
        for key in ("m", "ArrowDown", "ArrowUp", "m", "Space"):
            page.keyboard.press(key)
        expect(page.locator("#paper [aria-pressed=true]")).to_be_focused()
        chosen[place] = page.locator("#paper u").inner_text()
        page.keyboard.press("Escape")
        expect(page.locator("#ask")).to_be_focused()
        practice = page.get_by_role("heading", name="Practice").count()
        page.keyboard.press("0")
        if practice:
            page.keyboard.press("Enter")
    saved(page)
    stored = stored_answers(study, "Rater")
    tasks = {task: study.tasks.get(task) for task, _ in chosen}
    assert {task.asking.purpose for task in tasks.values()} == {"practice", "independent", "repeat"}
    for place, words in chosen.items():
        item = study.items.get(tasks[place[0]].item)
        assert item.body[slice(*stored[place].quote)].replace("**", "") == words
        assert item.start <= stored[place].quote[0] < item.stop


def test_words_that_an_earlier_release_marked_still_show_and_can_be_cleared(
    server, new_page, study, draft
):
    make_round(study, questions=["condemnation"])
    desk = rater_desk(study, "Rater")
    sheet = open_sheets(desk)[0]
    text = sheet.item.text
    give(desk, sheet, quote=(text.index("bereaved"), text.index(" the firing")))
    page = new_page()
    page.goto(server.link("Rater", "rater"))
    expect(page.locator("#paper u")).to_have_text(["bereaved families.", "2. We condemn"])
    assert page.locator("#paper").text_content() == text
    button(page, CONDEMNS).click()
    expect(page.locator("#paper u")).to_have_count(0)
