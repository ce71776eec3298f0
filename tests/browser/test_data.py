import re

import openpyxl
from playwright.sync_api import expect

from tests.browser.harness import button, select, visit
from tests.exchange.test_offline import filled
from tests.support import scripted_runs


def test_upload_correct_a_column_import_and_rate_offline(server, new_page, study, sastos, tmp_path):
    scripted_runs(study, sastos, queue=True)
    (tmp_path / "t.csv").write_text("item;*Envoy*;question;score\np1;:red[a];Attribution;3,0\n")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "data")
    page.locator("input[type=file]").set_input_files(tmp_path / "t.csv")
    expect(page.get_by_text("No role is known for '*Envoy*'")).to_be_visible()
    expect(page.get_by_text("*Envoy*", exact=True)).to_be_visible()
    select(page.get_by_role("combobox", name="Column 2 of"), "The rater")
    select(page.get_by_role("combobox", name="Column 5 of"), "Leave it out")
    expect(page.get_by_role("cell", name=":red[a]", exact=True)).to_be_visible()
    expect(page.get_by_text("Would add: 0 runs, 1 item, 1 rating.")).to_be_visible()
    assert study.people.pseudonym_of(":red[a]") is None
    button(page, "Import").click()
    expect(page.get_by_text("Added: 0 runs, 1 item, 1 rating.")).to_be_visible()

    page.get_by_role("textbox", name="The rater's name").fill("Offline")
    button(page, "Make their workbook").click()
    with page.expect_download() as download:
        button(page, "Download the workbook").click()
    download.value.save_as(tmp_path / "w.xlsx")
    back = filled(openpyxl.load_workbook(tmp_path / "w.xlsx"), tmp_path / "w.xlsx")
    page.locator("input[type=file]").set_input_files(back)
    expect(page.get_by_text("From Offline. Left blank: 0 questions")).to_be_visible()
    button(page, "Import").click()
    expect(page.get_by_text(re.compile(r"Added: 0 runs, 0 items, \d+ ratings"))).to_be_visible()
    assert study.ratings.counts()[study.people.pseudonym_of("Offline")] > 5


def test_settle_a_column_mark_a_judge_import_and_undo(server, new_page, study, tmp_path):
    rows = "item,Amber,Birch,Robo,GPT-4,Nummer\np1,1,2,1,1,101\np2,5,5,4,5,102\np3,3,3,3,2,103\n"
    (tmp_path / "t.csv").write_text(rows)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "data")
    page.locator("input[type=file]").set_input_files(tmp_path / "t.csv")
    expect(page.get_by_text("No role is known for 'Nummer'.")).to_be_visible()
    expect(page.get_by_text("People: 3. Judges: GPT-4.")).to_be_visible()
    select(page.get_by_role("combobox", name="Rater 3 of"), "A judge")
    expect(page.get_by_text("People: 2. Judges: Robo, GPT-4.")).to_be_visible()
    button(page, "Import").click()
    expect(page.get_by_text("Added: 0 runs, 3 items, 12 ratings.")).to_be_visible()
    page.get_by_text("Say whether an imported rater is").click()
    button(page, "Mark as a judge").click()
    expect(page.get_by_text("The study takes them for a judge.")).to_be_visible()
    button(page, "Undo import 1").click()
    button(page, "Remove it").click()
    expect(page.get_by_text("Removed: 0 runs, 3 items, 12 ratings.")).to_be_visible()
    assert study.ratings.current() == []


def test_a_proposal_is_corrected_remembered_changed_and_undone(server, new_page, study, tmp_path):
    def upload(name):
        rows = [f"{name}{n},{n % 4},{n % 4},{n % 3},{n % 4}" for n in range(6)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["Satz,Ana,Bo,Cy,gold", *rows]))
        page.locator("input[type=file]").set_input_files(tmp_path / f"{name}.csv")

    def shows(words):
        expect(page.get_by_text(words)).to_be_visible()

    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "data")
    upload("a")
    shows("Please check")
    shows("6 items, 3 raters, 1 question and 18 ratings. The levels of 'value' are 0, 1, 2, 3.")
    select(page.get_by_role("combobox", name="Column 4 of"), "Leave it out")
    shows("6 items, 2 raters")
    button(page, "Import").dblclick()
    shows("Added: 0 runs, 6 items, 12 ratings.")
    assert len(study.imports.all()) == 1

    upload("b")
    shows("the roles that were chosen for these headers")
    shows("6 items, 2 raters")
    for column in (4, 5):
        select(page.get_by_role("combobox", name=f"Column {column} of"), "Answers")
        shows(f"6 items, {column - 1} raters")
    button(page, "Import").click()
    shows("Added: 0 runs, 6 items, 24 ratings.")

    upload("c")
    shows("6 items, 4 raters")
    button(page, "Undo import 2").click()
    button(page, "Remove it").click()
    shows("6 items, 2 raters")
