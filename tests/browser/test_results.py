from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import expect

from benchmarks.results import play, time_visits
from tests.browser.harness import button


def test_a_bar_opens_its_runs_side_by_side_and_the_report_downloads(
    server, new_page, study, sastos
):
    play(study, sastos, "script/mixed", "possible")
    failed = [play(study, sastos, "script/mixed", "possible", "overreach").run for _ in range(2)]
    page = new_page(viewport={"width": 1280, "height": 2000})
    page.goto(server.link("Researcher", "researcher"))
    page.get_by_role("link", name="Get the report").first.click()
    expect(page.get_by_role("table", name="Passed, possible")).to_contain_text("33% (6% to 79%)")
    expect(page.get_by_text("20 of 20 cannot be told from 18 of 20")).to_be_visible()
    expect(page.get_by_text("The judge in force is phrases")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the report").click()
    assert "1 script finished 3 runs" in Path(download.value.path()).read_text()
    with page.expect_download() as download:
        button(page, "Download the site").click()
    with ZipFile(download.value.path()) as site:
        assert b"1 script finished 3 runs" in site.read("index.html")

    page.locator("svg text", has_text="2 Overreach").click()
    expect(page.get_by_text("script/mixed · Overreach")).to_be_visible()
    page.get_by_role("link", name="Read them side by side").click()
    expect(page.get_by_text("The vote: no consensus")).to_have_count(2)
    assert all(run.id in page.url for run in failed)
    button(page, "Show only the first").click()
    expect(page.get_by_text("The vote: no consensus")).to_have_count(1)


def test_the_benchmark_finds_the_end_of_each_page_that_it_times(server, new_page, study, sastos):
    play(study, sastos, "script/mixed", "possible")
    page = new_page()
    assert len(time_visits(page, server.link("Researcher", "researcher"))) == 3
    expect(button(page, "Download the report")).to_be_visible()
