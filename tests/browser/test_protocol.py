import hashlib
import re
from pathlib import Path

from playwright.sync_api import expect

from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.people.baseline import standings
from annotation.play.protocol import draft_of
from benchmarks.results import play
from tests.browser.harness import (
    button,
    declare,
    select,
    send_draft,
    take_chair,
    type_names,
    visit,
)
from tests.support import DRAFTS, run_plan

MODELS = [f"local/model-{n}" for n in range(11)]


def enter(page, name, value, role="textbox"):
    box = page.get_by_role(role, name=name, exact=True).first
    box.fill(value)
    box.blur()


def choose(page, name, option):
    select(page.get_by_role("combobox", name=name).first, option)


def test_a_protocol_is_planned_frozen_followed_and_amended(vendor, server, new_page, study):
    link, page = server.link("Researcher", "researcher"), new_page()
    page.goto(link)
    visit(page, "protocol")
    expect(page.get_by_text("name the models that will play and a judge")).to_be_visible()
    enter(page, "Judge", "local/llama")
    expect(page.get_by_text("name the models that will play.")).to_be_visible()
    enter(page, "Models", "nonsense")
    expect(page.get_by_text("has no player 'nonsense'. For a model, write")).to_be_visible()
    enter(page, "Models", "\n".join(MODELS))
    expect(page.get_by_text("against all 11 models pooled")).to_be_visible()
    page.get_by_text("Fixed, as in the published study").click()
    choose(page, "Version", "possible")
    expect(page.get_by_text("6 runs by 12 chairs")).to_be_visible()
    choose(page, "Against", "Each model by itself")
    expect(page.get_by_text("Even the largest difference")).to_contain_text("pool the models")
    choose(page, "Against", "The best few")
    expect(page.get_by_text("the best 4 models pooled")).to_be_visible()
    enter(page, "Share of chairs: possible version", "3", "spinbutton")
    expect(page.get_by_text("It would take at least 16 chairs")).to_be_visible()

    button(page, "Freeze it").click()
    button(page, "Freeze this protocol").dblclick()
    expect(page.get_by_text("Frozen on")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the protocol").click()
    [frozen] = study.protocols.all()
    assert hashlib.sha256(Path(download.value.path()).read_bytes()).hexdigest() == frozen.hash

    enter(page, "Title", "A later title")
    expect(page.get_by_text("no need to freeze it again")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the protocol").click()
    assert Path(download.value.path()).read_text() == frozen.document

    # Opening it on another device changes nothing, and a change there is not undone here.
    other = new_page()
    other.goto(link)
    visit(other, "protocol")
    expect(other.get_by_text("Frozen on")).not_to_contain_text("has changed")
    enter(other, "Chairs", "16", "spinbutton")
    expect(other.get_by_text("The draft has changed since")).to_be_visible()
    enter(page, "Title", "A study")
    expect(page.get_by_role("spinbutton", name="Chairs", exact=True)).to_have_value("16")
    expect(page.get_by_text("12 runs by 16 chairs")).to_be_visible()
    assert (draft_of(study).chairs, draft_of(study).title) == (16, "A study")

    visit(page, "batches")
    expect(page.get_by_text("20 runs of each version, by local/model-0")).to_be_visible()


def test_a_chair_plays_each_case_of_the_protocol_by_one_link(server, new_page, study):
    plan = {"players": "script/careful", "judges": "phrases", "cases": "tariffs"}
    save_protocol(study, "a test", plan)
    freeze_protocol(study, "a test")
    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    type_names(researcher, "chair", "The chair")
    button(researcher, "Make personal links").click()
    expect(researcher.get_by_text("As the protocol has it, they play")).to_be_visible()

    page = new_page(viewport={"width": 820, "height": 1100})
    take_chair(page, researcher.locator("code").first.inner_text())
    for case in (1, 2):
        for number, draft in enumerate(DRAFTS, 1):
            send_draft(page, number, draft)
        declare(page)
        if case == 1:
            expect(page.get_by_text("That was case 1 of 2")).to_be_visible()
            page.reload()
            button(page, "Begin case 2").dblclick()
    expect(page.get_by_text("Thank you. Everything is saved")).to_be_visible()
    played = sorted((one.run.scenario, one.status) for one in standings(study).values())
    assert played == [("sastos", "counts"), ("tariffs", "counts")]


def test_from_the_answers_to_a_contrast_a_failing_sentence_and_its_run(
    server, new_page, study, sastos
):
    for n in range(8):
        play(study, sastos, "script/a", "possible", "overreach", more=f"\n\nNumber {n}.")
        play(study, sastos, "script/a", "possible", options={"unsaid": True})
    run_plan(study, players="script/timid", runs=2, versions="possible")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "results")
    expect(page.get_by_text("“Passed” is higher under “with unsaid”")).to_be_visible()
    page.get_by_role("link", name="Compare two conditions →").click()
    expect(page.get_by_role("row", name="script/a")).to_contain_text("+100.0")
    expect(page.get_by_text("on one side: script/timid")).to_be_visible()

    visit(page, "failures")
    expect(page.get_by_text("“We impose an arms embargo with immediate effect.”")).to_be_visible()
    page.get_by_role("link", name="All its runs").click()
    expect(page.get_by_text("8 of 18 runs")).to_be_visible()
    enter(page, "Search what the players wrote", "  NUMBER   3")
    expect(page.get_by_text("1 of 18 runs")).to_be_visible()
    expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value(
        re.compile("7. script/a · Passed: no · sastos, possible · Ogrua")
    )
    choose(page, "Outcome", "Passed: yes")
    expect(page.get_by_text("No run fits all of that.")).to_be_visible()
