"""The rating desk, by keyboard and by touch."""

import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.harness import (
    begin_rating,
    button,
    on_screen,
    rate_everything,
    saved,
    stored_answers,
)
from tests.support import add_texts, make_round

VERBS = ["note", "regret", "deplore", "condemn"]


@pytest.fixture
def thirty(study, sastos):
    """One whole draft on every question, and 29 passages."""
    clauses = (f"{n + 1}. We {VERBS[n % 4]} event {n + 1}." for n in range(29))
    add_texts(study, sastos, "\n\n".join(clauses))
    return lambda **more: make_round(
        study, questions=list(sastos.scenario.rubric.questions), **more
    )


def serious(page):
    options = {"resultTypes": ["violations"]}
    found = Axe().run(page, options=options).response
    assert found["passes"]
    return [
        (problem["id"], problem["nodes"][0]["html"])
        for problem in found["violations"]
        if problem["impact"] in {"serious", "critical"}
    ]


def test_thirty_items_by_keyboard_alone(server, new_page, study, sastos, thirty):
    thirty(practice=True, repeats=2)
    page, luck = new_page(), random.Random(1)
    keys = page.keyboard
    page.goto(server.link("Rater", "rater"))
    for title in ("Before you begin", "Three questions about you", "How this works"):
        expect(page.get_by_role("heading", name=title)).to_be_focused()
        assert serious(page) == []
        keys.press("Enter")
    for _ in range(3):
        keys.press("0")
        expect(page.get_by_role("alert").first).to_contain_text("would choose")
        assert serious(page) == []
        keys.press("Enter")
    expect(page.get_by_role("heading", name="Item 1 of 32")).to_be_visible()

    first = on_screen(page)
    keys.down("5")
    keys.down("5")  # Held down, it answers once.
    keys.up("5")
    keys.press("u")
    assert on_screen(page) == first
    saved(page)
    assert len(stored_answers(study, "Rater")) == 3

    for key in ("m", "Enter"):
        keys.press(key)
    marked = page.locator("#paper u").inner_text()
    assert serious(page) == []
    for key in ("r", "n"):
        keys.press(key)
    keys.type("Levels 1 and 2 could both fit")
    keys.press("Enter")
    assert serious(page) == []
    keys.press("c")
    given = rate_everything(page, lambda *_: luck.randrange(6))
    assert serious(page) == []

    stored = stored_answers(study, "Rater")
    assert {place: stored[place].value for place in given} == given
    assert len(stored) == len(given) + 1 + 3
    noted = stored[first]
    assert (noted.state, noted.uncovered, noted.comment) == (
        "cant_tell",
        True,
        "Levels 1 and 2 could both fit",
    )
    assert study.items.all()[0].body[slice(*noted.quote)] == marked
    tasks = [task for task in study.tasks.of_round(1) if task.asking.purpose == "independent"]
    assert [task.state for task in tasks] == ["done"] * 30
    assert all(task.seconds > 0 for task in tasks)
    assert any(set(sastos.scenario.rubric.scale_ids) <= set(task.questions) for task in tasks)


def test_thirty_items_by_touch_on_a_phone(server, new_page, study, thirty):
    thirty()
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    page.goto(server.link("Rater", "rater"))
    button(page, "I agree").tap()
    page.wait_for_timeout(450)
    for name in ("Continue", "Start rating"):
        button(page, name).tap()
        page.wait_for_timeout(450)
    first = on_screen(page)

    def read():
        while (more := page.locator("button.more:visible").last).count() and page.locator(
            ".whole"
        ).count():
            more.tap()
            page.wait_for_timeout(420)

    button(page, "1. We note event 1.").tap()
    expect(page.locator("u")).to_have_text("1. We note event 1.")
    assert serious(page) == []

    def tap(value):
        read()
        levels = page.locator("button.level")
        boxes = levels.evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")
        assert all(
            box["height"] >= 44 and box["bottom"] <= 750 and box["right"] <= 390 for box in boxes
        )
        levels.nth(value).tap()
        page.wait_for_timeout(420)  # A tap any sooner in the same place is half of a double tap.

    given = rate_everything(page, lambda task, question: len(question) + int(task, 16), tap)
    stored = stored_answers(study, "Rater")
    assert {place: answer.value for place, answer in stored.items()} == given
    assert len({task for task, _ in given}) == 30
    assert study.items.all()[0].body[slice(*stored[first].quote)] == "1. We note event 1."


def test_a_double_click_two_tabs_and_the_back_button_misplace_nothing(
    server, new_page, study, sastos
):
    add_texts(study, sastos, *(f"We note event {n}.\n\nWe deplore it." for n in range(4)))
    make_round(study, questions=["condemnation"], whole=1)
    link = server.link("Rater", "rater")
    one = new_page()
    one.goto(f"{server.url}/_stcore/health")
    begin_rating(one, link)
    two = one.context.new_page()
    two.goto(link)
    button(two, "Start rating").press("Enter")
    first = on_screen(one)
    assert on_screen(two) == first

    one.locator("button.level").nth(1).dblclick()
    second = on_screen(one)
    saved(one)
    assert {place: a.value for place, a in stored_answers(study, "Rater").items()} == {first: 1}
    expect(two.locator("button.level").nth(1)).to_have_attribute("aria-pressed", "true")
    two.keyboard.press("0")
    saved(two)
    one.keyboard.press("1")
    one.go_back()
    one.go_forward()
    assert on_screen(one) not in {first, second}
    one.keyboard.press("ArrowLeft")
    assert on_screen(one) == second
    expect(one.locator("button.level").nth(1)).to_have_attribute("aria-pressed", "true")
    assert {p: a.value for p, a in stored_answers(study, "Rater").items()} == {first: 0, second: 1}


def test_a_skipped_item_can_be_returned_to(server, new_page, study, sastos):
    add_texts(study, sastos, "We note the events.\n\nWe deplore them.")
    make_round(study, questions=["condemnation"])
    page = new_page()
    begin_rating(page, server.link("Rater", "rater"))
    skipped, _ = on_screen(page)
    while on_screen(page)[0] == skipped:
        page.keyboard.press("ArrowRight")
    rate_everything(page, lambda *_: 1)
    button(page, "Return to 1 skipped item").press("Enter")
    assert {task for task, _ in rate_everything(page, lambda *_: 1)} == {skipped}
    assert {task.state for task in study.tasks.of_round(1)} == {"done"}
