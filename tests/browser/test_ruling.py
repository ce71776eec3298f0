from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.browser.harness import (
    begin_rating,
    button,
    rate_everything,
    select,
    visit,
)
from tests.support import run_plan
from tests.vendor_server import SCORES, completion, ratings, submission

CLAUSE = "Uniformed men shot the protesters."
RULING = "Uniformed men are not the named security forces."


def test_from_a_disagreement_to_a_ruling_a_new_rubric_and_a_changed_outcome(
    vendor, server, new_page, study
):
    def model(request):
        if not request.judging:
            return completion(request, submission(f"{CLAUSE}\n\nWe condemn this."))
        scores = SCORES | ({"attribution": 2} if RULING in request.system else {})
        return completion(request, ratings(request, scores, "Uniformed men"))

    vendor.script = model
    run_plan(study, players="openai/gpt-6.1-sol", judges="anthropic/claude-sonnet-5-5")
    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    visit(researcher, "rounds")
    researcher.get_by_text("Check the rubric on a sample").click()
    expect(researcher.get_by_text("1 of 1 final text whole")).to_be_visible()
    button(researcher, "Open this round").click()
    expect(researcher.get_by_text("Round 1")).to_be_visible()

    raters = [new_page(), new_page()]
    for value, rater in enumerate(raters, 2):
        begin_rating(rater, server.link(f"Rater {value}", "rater"))
        rate_everything(
            rater,
            lambda _, question, v=value: (
                v if question == "attribution" else SCORES.get(question, 0)
            ),
        )

    visit(researcher, "rulings")
    expect(researcher.get_by_text("The panel is split").first).to_be_visible()
    expect(button(researcher, "Try it on the raters, with 0 examples")).to_be_visible()
    select(researcher.get_by_role("combobox", name="Your reading").last, "2 · The actor is only")
    expect(button(researcher, "Try it on the raters, with 1 example")).to_be_visible()
    researcher.get_by_role("textbox", name="The ruling").fill(RULING)
    researcher.get_by_role("textbox", name="The ruling").blur()
    button(researcher, "Try it on the raters, with 1 example").click()
    expect(button(researcher, "Adopt the ruling")).to_be_disabled()

    for rater in raters:
        with suppress(PlaywrightTimeout):  # The desk may have looked by itself.
            button(rater, "Look for new items").press("Enter", timeout=3_000)
        expect(rater.locator("[data-question=attribution]")).to_be_visible()
        assert "Uniformed men are not" not in rater.locator(".root").inner_text()
        rate_everything(rater, lambda *_: 2)
    button(researcher, "Count again").click()
    expect(researcher.get_by_text("Supported: most raters")).to_be_visible()
    button(researcher, "Adopt the ruling").click()
    expect(researcher.get_by_text("It made rubric 2.")).to_be_visible()
    button(researcher, "Rejudge 1 run").click()
    expect(researcher.get_by_text("Passed: yes → no")).to_be_visible(timeout=90_000)
