from playwright.sync_api import expect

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

    expect(page.get_by_role("table", name="against the panel: local/lenient")).to_be_visible()
    page.get_by_text("Where it differs from the panel").click()
    page.locator(".st-key-cell-other-2-3 button").click()
    expect(page.get_by_text("32 items: the panel says “The actor is only implied”")).to_be_visible()
    expect(page.locator(".ph-paper", has_text="Case 30")).to_have_count(1)

    select(page.get_by_role("combobox", name="Judge"), "local/careful")
    expect(page.locator(".ph-verdict").first).to_contain_text("so the judge is cleared")
