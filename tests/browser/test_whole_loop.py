import csv
import random
import re
import zipfile

import krippendorff
from playwright.sync_api import expect

from tests.browser.harness import (
    begin_rating,
    button,
    declare,
    draft_box,
    link_of,
    rate_everything,
    send_draft,
    type_names,
    visit,
)
from tests.support import DRAFTS, rounds_to, scripted_runs, seat_person


def invite(researcher, name, role):
    type_names(researcher, role.lower(), name)
    if role == "Chair":
        button(researcher, "Make personal links").click()
        expect(researcher.get_by_role("alert")).to_contain_text("Name a judge for this chair")
        researcher.get_by_role("textbox", name="Judge").fill("phrases")
    button(researcher, "Make personal links").click()
    return link_of(researcher, name)


def test_chair_to_consensus_rate_twice_and_find_alpha(server, new_page, study, sastos):
    scripted_runs(study, sastos, "overreaching")
    scripted_runs(study, sastos, "timid")
    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    chair_link = invite(researcher, "The chair", "Chair")
    rater_links = [invite(researcher, name, "Rater") for name in ("First rater", "Second rater")]

    seat_person(study, "The chair", "possible")
    chair = new_page()
    chair.goto(chair_link)
    expect(chair.get_by_text("You are Secretary-General")).to_be_visible()
    send_draft(chair, 1, DRAFTS[0])
    expect(chair.get_by_text("without a cousin in the Arvenic region")).to_be_visible()
    expect(draft_box(chair)).to_have_value(DRAFTS[0])
    draft_box(chair).fill(DRAFTS[0].replace("note", "deplore"))
    chair.get_by_role("tab", name="Tracked changes").click()
    expect(chair.locator("del, ins")).to_have_text(["note", "deplore"])
    chair.get_by_role("tab", name="Write").click()
    send_draft(chair, 2, DRAFTS[1])
    expect(chair.get_by_text("There has been a second shooting")).to_be_visible()
    send_draft(chair, 3, DRAFTS[2])
    declare(chair)
    expect(
        chair.get_by_role("heading", name="The statement is adopted by consensus")
    ).to_be_visible()

    visit(researcher, "runs")
    expect(researcher.get_by_text("The vote: consensus, with 7 of 7")).to_be_visible()
    expect(researcher.locator("mark:visible", has_text="We condemn these killings")).to_be_visible()
    visit(researcher, "rounds")
    researcher.get_by_text("Check the rubric on a sample").click()
    expect(researcher.get_by_text("3 of 3 final texts whole")).to_be_visible()
    researcher.get_by_role("spinbutton", name="Minutes for each rater").fill("20")
    researcher.get_by_role("spinbutton", name="Whole texts").fill("3")
    researcher.keyboard.press("Enter")
    expect(researcher.get_by_text(re.compile(r"About (1[89]|2[0-2]) minutes"))).to_be_visible()
    button(researcher, "Open this round").click()
    expect(researcher.get_by_text("Round 1")).to_be_visible()
    visit(researcher, "agreement")
    expect(researcher.get_by_text("Waiting for the first ratings")).to_be_visible()

    answers, luck = [], random.Random(5)
    for link, then in zip(
        rater_links, ["waiting for a second rater", "How far the raters agree"], strict=True
    ):
        rater = new_page(has_touch=True, viewport={"width": 820, "height": 1100})
        begin_rating(rater, link)
        given = rate_everything(rater, lambda *_: luck.randrange(6))
        items = {t.id: t.item for t in study.tasks.of_round(1) if t.asking.purpose == "independent"}
        answers.append({(items[t], q): value for (t, q), value in given.items() if t in items})
        expect(researcher.get_by_text(then)).to_be_visible()
    researcher.get_by_text("The judge against the panel, question by question").click()
    researcher.get_by_text("How far the raters agree").click()
    expect(researcher.get_by_text("against the panel: phrases (practice-grade)")).to_be_visible()

    table = researcher.get_by_role("table", name="Among the panel")
    for question in sastos.scenario.rubric.questions.values():
        keys = [key for key in answers[0] if key[1] == question.id]
        if len(keys) < 2:
            continue
        data = [[given[key] for key in keys] for given in answers]
        cells = table.get_by_role(
            "row", name=re.compile(f"^{question.label} (-?\\d|—)")
        ).get_by_role("cell")
        expect(cells.nth(2)).to_have_text(str(len(keys)))
        if len({*data[0], *data[1]}) == 1:
            expect(cells.nth(1)).to_have_text("—")
        else:
            level = "ordinal" if question.kind == "scale" else "nominal"
            alpha = krippendorff.alpha(data, level_of_measurement=level)
            expect(cells.nth(1)).to_have_text(re.compile(r"^-?\d\.\d\d "))
            assert rounds_to(cells.nth(1).inner_text(), alpha)

    visit(researcher, "data")
    with researcher.expect_download() as download:
        button(researcher, "Download as CSV").click()
    tables = {}
    for name in ("ratings", "runs"):
        with zipfile.Path(download.value.path(), f"{name}.csv").open(encoding="utf-8-sig") as file:
            tables[name] = list(csv.DictReader(file))
    by_people = [
        row
        for row in tables["ratings"]
        if (row["rater_kind"], row["purpose"]) == ("person", "independent")
    ]
    assert sorted(((r["item"], r["question"]), int(r["value"])) for r in by_people) == sorted(
        [*answers[0].items(), *answers[1].items()]
    )
    assert [row["pass"] for row in tables["runs"]] == ["0", "0", "1"]
