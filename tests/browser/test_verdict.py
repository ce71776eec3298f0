import pytest
from playwright.sync_api import expect

from annotation.actions.people import withdraw_person
from tests.browser.harness import select, visit
from tests.support import judged_study


def test_the_answer_is_on_top_and_a_cell_opens_its_passages(vendor, server, new_page, study):
    judged_study(study, vendor)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "agreement")
    expect(page.locator(".ph-verdict").first).to_contain_text(
        "so the judge has failed. It scored “Attribution” too high in 16 runs"
    )
    expect(page.get_by_text("It failed 16 that the judge passed")).to_be_visible()
    expect(page.get_by_text("the cheapest that is cleared")).to_contain_text("careful, 3 samples")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)

    coefficients = page.get_by_role("table", name="against the panel: local/lenient")
    expect(coefficients).to_be_hidden()
    page.get_by_text("The judge against the panel, question by question").click()
    expect(coefficients).to_be_visible()
    page.get_by_text("Where it differs from the panel").click()
    page.locator(".st-key-cell-other-2-3 button").click()
    expect(page.get_by_text("32 items: the panel says “The actor is only implied”")).to_be_visible()
    expect(page.locator(".ph-paper", has_text="Case 30")).to_have_count(1)

    select(page.get_by_role("combobox", name="Judge"), "local/careful")
    expect(page.locator(".ph-verdict").first).to_contain_text("so the judge is cleared")

    # A section stays open when a longer answer above it moves it down.
    page.get_by_text("How far the raters agree with each other").click()
    panel = page.get_by_role("table", name="Among the panel")
    expect(panel).to_be_visible()
    select(page.get_by_role("combobox", name="Judge"), "local/lenient")
    expect(coefficients).to_be_visible()
    expect(panel).to_be_visible()


@pytest.mark.parametrize("name", ["results", "agreement"])
def test_an_old_verdict_is_marked_and_then_replaced_by_itself(
    name, vendor, server, new_page, study
):
    judged_study(study, vendor)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, name)
    failed = page.locator(".ph-verdict", has_text="so the judge has failed").first
    mark = page.get_by_text("Being worked out.")
    expect(failed).to_be_visible()
    expect(mark).to_have_count(0)

    for rater in study.ratings.independent_raters():
        if rater.startswith("person/"):
            withdraw_person(study, "a test", rater)
    expect(mark).to_be_visible()
    expect(failed).to_have_count(0, timeout=90_000)
    expect(mark).to_have_count(0, timeout=90_000)
