import re

from playwright.sync_api import expect

from annotation.analysis.findings import findings
from tests.briefs import (
    ADVICE,
    GUIDED,
    JUDGE,
    NOTE,
    audit,
    blind,
    bring_briefs,
    rows_of,
    score,
    truth,
)
from tests.browser.harness import button, visit

REASON = "By my-judge, its accuracy is 5."


def download(page, name):
    with page.expect_download() as waiting:
        button(page, re.compile(name)).click()
    return waiting.value.path()


def says_nothing_of_games(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    said = page.get_by_test_id("stMain").inner_text()
    assert not re.search(r"\b(vote|letter|chair|draft|player|played)s?\b", said, re.IGNORECASE)


def test_an_outside_judge_is_mended_by_downloads_and_imports(server, new_page, study, tmp_path):
    bring_briefs(study, tmp_path)
    score(study, JUDGE, blind)
    audit(study)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))

    visit(page, "agreement")
    expect(page.get_by_role("cell", name=REASON).first).to_be_visible()
    page.get_by_text("Where it differs from the panel").click()
    expect(page.locator(".ph-axis")).to_have_text(["", *"12345", *"12345"])
    page.locator(".st-key-cell-other-1-4 button").click()
    expect(page.get_by_text(f"A rater: {NOTE}").first).to_be_visible()
    says_nothing_of_games(page)
    for name, words in (
        ("rulings", REASON),
        ("failures", "(the judge's reason)"),
        ("runs", "<b>spending</b>"),
        ("judge", REASON),
    ):
        page.goto(f"{server.url}/{name}")
        expect(page.get_by_text(words).first).to_be_visible()
        says_nothing_of_games(page)

    page.get_by_role("textbox", name="Advice on Accuracy").fill(ADVICE)
    button(page, "Save this guidance").dblclick()
    assert ADVICE in download(page, "guidance.txt").read_text(encoding="utf-8")
    sealed = [row["id"] for row in rows_of(download(page, "sealed.csv"))]
    expect(page.get_by_text("no scores yet for the 36 sealed texts")).to_be_visible()
    says_nothing_of_games(page)
    expect(page.locator(".ph-strays")).to_contain_text("have not saved (0)")
    score(study, GUIDED, truth, sealed[2:])
    page.reload()
    expect(page.get_by_text("for 2 of the 36 sealed texts")).to_be_visible()
    expect(button(page, "Run the sealed test")).to_have_count(0)

    score(study, GUIDED, truth, sealed)
    page.reload()
    button(page, "Run the sealed test").dblclick()
    expect(page.get_by_text(f"{GUIDED} is better than")).to_be_visible()
    expect(page.get_by_text("has scored 36 of 72 outputs")).to_be_visible()
    assert (len(study.halves.tests()), study.halves.seen() & study.halves.withheld()) == (1, set())
    score(study, GUIDED, truth)
    button(page, "Adopt it").dblclick()
    expect(page.get_by_text(f"judge in force is {GUIDED}, adopted")).to_be_visible()
    expect(page.get_by_text("The outcome moves in 24 of 72")).to_be_visible()
    says_nothing_of_games(page)
    assert findings(study).leagues[0].judge == GUIDED
    button(page, "Undo the adoption").click()
    expect(page.get_by_text(f"The judge in force is {JUDGE}.")).to_be_visible()
    assert findings(study).leagues[0].judge == JUDGE
