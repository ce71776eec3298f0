"""No page puts a sealed text beside the panel's answers, unless it is asked to and records it."""

import re

from playwright.sync_api import expect

from annotation.rating import halves
from benchmarks.tuning import Models, audited, rate_all, thanks
from tests.browser.harness import button, select, visit
from tests.cli.test_commands import cli  # noqa: F401
from tests.sealing import too_few_sealed
from tests.support import add_texts, edit, make_round, open_sheets, rater_desk, run_plan

# ruff: noqa: F811

JUDGE = "local/judge+samples=1"


def numbers(text):
    return set(re.findall(r"communiqué number (\d+)", text))


def researcher(server, new_page):
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    return page


def test_sealed_texts_are_held_back_until_they_are_asked_for(
    vendor, server, new_page, study, sastos
):
    vendor.script = Models()
    audited(study, 40, JUDGE)
    items = halves.halves(study, sastos)[1].items.values()
    sealed, page = numbers(" ".join(item.body for item in items)), researcher(server, new_page)

    def sighted():
        return study.halves.seen() & study.halves.withheld()

    def shown():
        return numbers(page.locator("body").inner_text())

    visit(page, "rulings")
    expect(page.get_by_text("It changes the outcome.").first).to_be_visible()
    expect(page.get_by_text(re.compile(r"\d+ disputes are held back"))).to_be_visible()
    expect(page.get_by_role("heading", name="Propose a ruling")).to_be_visible()
    assert shown()
    assert not shown() & sealed

    visit(page, "runs")
    expect(page.get_by_text("communiqué number").first).to_be_visible()
    assert not shown() & sealed
    run = next(item.run for item in items if item.whole)
    page.goto(f"{server.url}/runs?run={run}")
    expect(button(page, "Read this sealed run")).to_be_visible()
    assert (shown(), sighted()) == (set(), set())
    button(page, "Read this sealed run").click()
    expect(page.get_by_text("communiqué number").first).to_be_visible()
    assert {study.items.whole(text).run for text in sighted()} == {run}

    visit(page, "rulings")
    button(page, "Show the sealed ones too").click()
    expect(button(page, "Hide the sealed ones")).to_be_visible()
    button(page, "Show more").click()
    expect(page.get_by_role("combobox", name="Your reading")).to_have_count(10)
    recorded = numbers(" ".join(study.items.whole(text).body for text in sighted()))
    assert set() < shown() & sealed <= recorded


def test_a_cell_of_the_confusion_table_counts_its_sealed_items_and_shows_the_rest(
    vendor, server, new_page, study
):
    vendor.script = Models()
    make = {"players": "local/gemma", "judges": JUDGE, "versions": "possible", "runs": 20}
    run_plan(study, **make)
    make_round(study, whole=20, minutes=120, questions=["sanctions"], practice=False)
    rate_all(study, [rater_desk(study, name) for name in "ABC"])
    sealed = numbers(" ".join(study.items.whole(text).body for text in study.halves.withheld()))
    page = researcher(server, new_page)
    visit(page, "agreement")
    page.get_by_text("Where it differs from the panel").click()
    select(page.get_by_role("combobox", name="Question").first, "Sanctions")
    page.locator(".st-key-cell-same-0-0 button").click()
    expect(page.get_by_text(re.compile(r"\d+ items? (is|are) held back")).last).to_be_visible()
    expect(page.get_by_text("by local/gemma").first).to_be_visible()
    cell = page.locator("details", has=page.locator(".st-key-confusion"))
    expect(cell.get_by_text("communiqué number").first).to_be_attached()
    assert numbers(cell.inner_text()).isdisjoint(sealed)


def test_a_note_on_a_sealed_text_waits_to_be_asked_for(server, new_page, study, sastos, cli):
    add_texts(study, sastos, *map(thanks, range(4)))
    make_round(study, questions=["condemnation"], raters=1, whole=4, practice=False)
    desk = rater_desk(study, "A")
    for sheet in open_sheets(desk):
        edit(desk, f"{sheet.item.id}/condemnation", {"comment": "I must think about this."})
    said = cli("round list")
    assert (said.count("I must think"), "2 notes are held back" in said) == (2, True)
    page = researcher(server, new_page)
    visit(page, "rounds")
    page.get_by_text("Raters left 4 notes").click()
    expect(page.get_by_text("2 notes are held back")).to_be_visible()
    expect(page.get_by_text("I must think about this.")).to_have_count(2)
    assert not study.halves.seen()
    button(page, "Show the sealed ones too").click()
    expect(page.get_by_text("I must think about this.")).to_have_count(4)
    assert study.halves.seen() == study.halves.withheld()


def test_a_weak_test_says_so_and_one_button_asks_for_sealed_ratings(
    vendor, server, new_page, study, sastos
):
    too_few_sealed(study, sastos)
    page = researcher(server, new_page)
    visit(page, "judge")
    expect(page.get_by_text(re.compile(r"it needs about \d+ more rater-minutes"))).to_be_visible()
    button(page, re.compile("Ask the panel for")).dblclick()
    expect(page.get_by_text("Round 2 is collecting fresh ratings")).to_be_visible()
    _, fresh = study.rounds.all()
    assert set(fresh.staffing.frame) == study.halves.sealed_runs()
