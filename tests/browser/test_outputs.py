"""A study that checks a judge on imported outputs, from its first page to its report."""

import re

import pandas as pd
from playwright.sync_api import expect

from annotation.actions.outputs import set_purpose
from annotation.study.people import Role
from annotation.web.pages import GROUPS_FOR_OUTPUTS
from tests import briefs
from tests.browser.harness import button, on_screen, visit
from tests.exchange.test_outputs import rows
from tests.support import link_for, rater_desk


def test_four_steps_lead_from_a_table_to_corrected_rates(server, new_page, study, tmp_path):
    table = [one | briefs.blind(one["text"]) for one in rows()]
    table = [one | {"source": one["source"] + " <b>It goes on.</b>" * 20} for one in table]
    pd.DataFrame(table).to_csv(tmp_path / "briefs.csv", index=False)
    page = new_page()
    page.goto(link_for(study, "Researcher", Role.RESEARCHER, server.url))
    button(page, "Check a judge").click()
    expect(page.get_by_text("4. Publish")).to_be_visible()
    text = page.get_by_test_id("stApp").inner_text().lower()
    assert [word for word in ("chair", "sastos", "batch", "protocol") if word in text] == []

    page.get_by_role("link", name="Bring the outputs →").first.click()
    page.locator("input[type=file]").set_input_files(tmp_path / "briefs.csv")
    expect(page.get_by_text("Would add: 24 runs, 24 items, 48 ratings")).to_be_visible()
    button(page, "Import").dblclick()
    page.get_by_role("link", name="Next: write the rubric →").click()

    rule = page.get_by_role("textbox", name="The pass rule")
    rule.fill("acuracy >= 4")
    rule.press("Tab")
    expect(page.get_by_text("unknown name 'acuracy'")).to_be_visible()
    rule.fill("accuracy >= 4 and not invented")
    rule.press("Tab")
    expect(page.get_by_text("of my-judge, 16 of 24 outputs pass.")).to_be_visible()
    page.reload()
    expect(rule).to_have_value("accuracy >= 4 and not invented")
    button(page, "Use this rubric").click()
    page.get_by_role("link", name="Have the raters score →").click()
    button(page, "Open this round").click()
    expect(page.get_by_text("Round 1")).to_be_visible()

    rater = new_page(has_touch=True, viewport={"width": 768, "height": 1024})
    rater.goto(server.link("Simulated A", "rater"))
    expect(rater.get_by_text("answer questions on their quality")).to_be_visible()
    button(rater, "I agree").tap()
    button(rater, "Start rating").tap()
    source, words = (rater.get_by_role("region", name=name) for name in ("The source", "The text"))
    expect(source).to_be_hidden()
    button(rater, "Read the source").tap()
    expect(source).to_contain_text("<b>It goes on.</b>")
    expect(words).to_be_hidden()
    button(rater, "The text").tap()
    expect(rater.locator("button.level kbd")).to_have_text([*"12345", "C"], ignore_case=True)
    first, truth = on_screen(rater), briefs.truth(words.inner_text())
    rater.keyboard.press("0")
    assert on_screen(rater) == first
    rater.keyboard.press(str(truth["accuracy"]))
    rater.keyboard.press("0")
    expect(button(rater, "The source, as before")).to_be_visible()
    rater.set_viewport_size({"width": 1366, "height": 768})
    expect(source).to_be_visible()
    assert source.bounding_box()["x"] < words.bounding_box()["x"]
    expect(rater.get_by_text("Saved", exact=True)).to_be_visible()
    assert [one.answer.value for one in study.ratings.by_panel()] == list(truth.values())

    briefs.rate([rater_desk(study, f"Simulated {name}") for name in "ABC"])
    visit(page, "results", GROUPS_FOR_OUTPUTS)
    expect(page.get_by_text("my-judge favours gamma").first).to_be_visible()
    expect(page.get_by_text("gamma goes from 100% to 0%").first).to_be_visible()
    visit(page, "rubric", GROUPS_FOR_OUTPUTS)
    expect(page.get_by_text("Raters have been given this rubric")).to_be_visible()


def test_the_example_fills_every_page_and_none_speaks_of_a_negotiation(server, new_page, study):
    set_purpose(study, "a test", outputs=True)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    button(page, "Rehearse the study").click()
    expect(page.get_by_text("The judge has a planted bias")).to_be_visible(timeout=180_000)
    foreign, found = (
        re.compile(r"(?i).{0,50}(?:\bchair|sastos|negotiat|\bvote|went wrong).{0,50}"),
        {},
    )
    for name in (name for pages in GROUPS_FOR_OUTPUTS.values() for name in pages):
        visit(page, name, GROUPS_FOR_OUTPUTS)
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        text = page.get_by_test_id("stMain").inner_text()
        assert "Simulated: this is a rehearsal" in text, name
        found[name] = foreign.findall(text)
    assert {name: words for name, words in found.items() if words} == {}
