from functools import partial

from playwright.sync_api import expect

from annotation.actions.roster import ask_for_more
from annotation.rating.blinding import shown_item
from tests.auditing import JUDGE, runs_of, truth
from tests.browser.harness import begin_rating, button, rate_everything, visit


def test_from_a_planted_error_through_three_raters_to_a_corrected_league_table(
    server, new_page, study, tmp_path
):
    runs_of(study, "local/sly", *["veiled"] * 5)
    runs_of(study, "local/sound", "consensus", "consensus", "consensus", "overreach")
    runs_of(study, "A chair", "consensus")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "rounds")
    expect(page.get_by_text("3 raters should settle all 10 runs")).to_be_visible()
    button(page, "Open this round").click()
    expect(page.get_by_text("The panel has settled 0 of 10 runs")).to_be_visible()

    def reading(slip):
        def choose(showing, question):
            task = study.tasks.get(showing)
            if task.asking.purpose != "independent" or question == slip:
                return 0
            rubric = study.snapshots.rubric(task.rubric_id)
            return truth(shown_item(study.items.get(task.item), rubric, [question], ""), question)

        return choose

    desks = []
    # The first misreads one scale throughout, so that it takes the other two to outvote them.
    for name, slip in (("First", "condemnation"), ("Second", None), ("Third", None)):
        desk = new_page(viewport={"width": 768, "height": 1024})
        begin_rating(desk, server.link(name, "rater"))
        assert rate_everything(desk, reading(slip))
        desks.append(partial(rate_everything, desk, reading(slip)))
    # The last rater's disputes wait for someone who has finished.
    while (short := ask_for_more(study, "a test", 1)) and short.requests:
        for rate, name in zip(desks, ("First", "Second", "Third"), strict=True):
            if study.people.pseudonym_of(name) in {one.person for one in short.requests}:
                rate.args[0].locator("[data-question]").wait_for()
                rate()

    visit(page, "agreement")
    finding = page.locator(".ph-verdict").first
    expect(finding).to_contain_text(f"{JUDGE} differs from a rater on")
    expect(finding).to_contain_text("It scored “Sanctions” too low in 5 runs")
    expect(finding).to_contain_text("The panel has settled all 10 runs")
    expect(page.get_by_role("table", name="errs")).to_contain_text("Sanctions: too low in 5 runs")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()

    visit(page, "results")
    expect(page.get_by_text("But local/sly goes from 100% to 0%.").first).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    rows = page.locator("table", has_text="version, by the panel").locator("tbody tr")
    expect(rows).to_contain_text(["Sly", "People", "Sound"])
    expect(rows.first).to_contain_text("100% (57% to 100%)")
    expect(rows.first).to_contain_text("0% (0% to 43%)")
