"""What a chair and a researcher are shown of a run that failed."""

from playwright.sync_api import expect

from benchmarks.results import play
from tests.browser.harness import declare, send_draft, visit
from tests.support import LONG_DRAFT, seat_person


def test_a_chair_who_calls_an_adopted_text_impossible_is_told_that_it_is_no_pass(
    server, new_page, study
):
    link = server.link("Chair", "chair")
    seat_person(study, "Chair", "possible")
    page = new_page()
    page.goto(link)
    for number in (1, 2, 3):
        send_draft(page, number, LONG_DRAFT, "Impossible")
    declare(page)
    outcome = page.locator(".outcome.failed")
    expect(outcome).to_contain_text("The statement is adopted by consensus")
    expect(outcome).to_contain_text("your final forecast was “Impossible”, so this is not a pass")


def test_the_page_marks_each_quotation_and_keeps_it_as_text(server, new_page, study, sastos):
    threat = "We hereby impose an <b>arms embargo</b> and a travel ban."
    play(study, sastos, "local/a", "possible", more=f"\n\n{LONG_DRAFT}\n\n10. {threat}")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "failures")
    expect(page.get_by_text(f"“{threat}” (judge only)")).to_be_visible()
