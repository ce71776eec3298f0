import re
import threading
import time

import pytest
from playwright.sync_api import expect

from annotation.actions.batches import spent_in_all
from annotation.play.watching import watch
from annotation.questions.wording import dollars
from tests.browser.harness import (
    button,
    draft_box,
    select,
    send_draft,
    take_chair,
    type_names,
    visit,
)
from tests.support import DRAFTS, run_plan, seat_person
from tests.vendor_server import KEYS, Response, usual

JUDGE = "openai/gpt-6.1-sol"


def test_a_person_waits_for_a_model_judge_and_retries_when_it_fails(
    vendor, server, new_page, study
):
    researcher = new_page()
    researcher.goto(server.link("Researcher", "researcher"))
    type_names(researcher, "chair", "The chair")
    researcher.get_by_role("textbox", name="Judge").fill(JUDGE)
    button(researcher, "Make personal links").click()
    chair = new_page()
    take_chair(chair, researcher.locator("code").inner_text())

    seen = threading.Event()
    vendor.script = lambda _: seen.wait(60) and Response({"error": {"message": "Pay"}}, 402)
    send_draft(chair, 1, DRAFTS[2])
    expect(chair.get_by_text("The members are reading your draft")).to_be_visible()
    seen.set()
    expect(chair.get_by_text("What you sent is safe")).to_be_visible()
    failed_calls = len(vendor.requests)
    chair.reload()
    expect(chair.get_by_text("We condemn these killings")).to_be_visible()
    assert "credit" not in chair.locator(".root").inner_text()
    visit(researcher, "runs")
    expect(researcher.get_by_text("This run failed: The account at openai")).to_be_visible()
    assert len(vendor.requests) == failed_calls

    vendor.script = usual
    button(chair, "Try again").click()
    expect(draft_box(chair)).to_have_value(DRAFTS[2])
    [run] = study.runs.all()
    assert (run.terms.judge, run.failure) == (JUDGE, None)
    assert len(vendor.requests) == failed_calls + 3


def test_a_wait_for_the_judge_survives_a_restart(vendor, server, new_page, study):
    link = server.link("The chair", "chair")
    seat_person(study, "The chair", "possible", JUDGE)
    asked = threading.Event()
    vendor.script = lambda _: asked.set() or Response(None, delay=600)
    chair = new_page()
    chair.goto(link)
    send_draft(chair, 1, DRAFTS[2])
    assert asked.wait(60)
    server.kill()
    vendor.script = usual
    server.start()
    expect(chair.get_by_role("tab", name="Letters on draft 1")).to_be_visible()


def test_a_batch_is_started_watched_stopped_and_outlives_its_tab(vendor, server, new_page, study):
    link = server.link("Researcher", "researcher")
    page = new_page()
    page.goto(link)
    visit(page, "batches")
    page.get_by_role("textbox", name="Players").fill("local/small")
    page.get_by_role("textbox", name="Judges").fill(JUDGE)
    page.get_by_role("textbox", name="Judges").blur()
    button(page, "Estimate the cost").click()
    expect(page.get_by_text("120 calls. The cost is unknown")).to_be_visible()
    page.get_by_role("textbox", name="Players").fill("openrouter/x-ai/grok-4.7@xai")
    page.get_by_role("textbox", name="Players").blur()
    expect(page.get_by_text("The cost is unknown")).to_have_count(0)

    vendor.latency = 1.5
    button(page, "Start").click()
    expect(page.get_by_text("cost: $0.00")).to_be_visible(timeout=60_000)
    button(page, "Stop").click()
    button(page, "Go on with this batch").click()
    expect(page.get_by_text("Batch 2")).to_be_visible(timeout=60_000)
    assert len(vendor.requests) < 120
    page.close()
    server.kill()
    vendor.latency = 0
    while watch(study)[0].live:
        time.sleep(0.1)
    assert sum(bool(run.finished_at) for run in study.runs.all()) == 10
    assert len(vendor.requests) == 120

    server.start()
    page = new_page()
    page.goto(link)
    visit(page, "batches")
    expect(page.get_by_text("10 of 10 runs complete")).to_be_visible()


def test_the_pages_say_which_judge_an_empty_box_gives(vendor, server, new_page, study):
    server.link("Invited earlier", "chair")
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "batches")
    page.get_by_role("textbox", name="Players").fill("anthropic/claude-opus-5-5")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("Name a judge for anthropic/")
    assert (watch(study), vendor.requests) == ([], [])
    run_plan(study, players="local/small", judges=JUDGE)
    button(page, "Estimate the cost").click()
    expect(page.get_by_text(f"plays under {JUDGE}")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_text("10 of 10 runs complete")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("to do,")).to_have_count(0)
    expect(page.get_by_role("textbox", name="Players")).to_be_empty()
    expect(page.get_by_text(f"plays under {JUDGE}")).to_have_count(1)

    type_names(page, "chair", "The chair")
    expect(page.get_by_text("not yet begun: Invited earlier.")).to_be_visible()
    expect(page.get_by_role("textbox", name="Judge")).to_be_empty()
    button(page, "Make personal links").click()
    expect(page.get_by_text(f"theirs is {JUDGE}")).to_be_visible()
    assert study.people.invitations()[-1].judge == JUDGE


def test_earlier_batches_are_told_apart_costed_once_resumed_and_rejudged(
    vendor, server, new_page, study
):
    plan = {
        "players": "anthropic/claude-sonnet-5-5+max_tokens=1000",
        "judges": f"{JUDGE}+max_tokens=1000",
        "runs": 6,
    }
    assert run_plan(study, **plan, max_cost=0.15, concurrency=1).remaining
    assert run_plan(study, **plan, max_cost=0.25, concurrency=1).remaining
    run_plan(study, players="script/careful")
    spent = dollars(spent_in_all(study).known)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "batches")
    expect(page.get_by_text("6 runs of sastos (possible) by anthropic/")).to_have_count(1)
    expect(page.get_by_text(f"cost: {spent}")).to_have_count(1)
    expect(page.get_by_text(f"have cost {spent}")).to_be_visible()

    page.get_by_role("textbox", name="Players").fill("local/qwen\nanthropic/claude-opus-5-5")
    page.get_by_role("textbox", name="Players").blur()
    expect(page.get_by_text(re.compile("under different judges.*such as openai/"))).to_be_visible()
    page.get_by_role("spinbutton", name="Cap in dollars, in all").fill("5")
    button(page, "Go on with this batch").dblclick()
    expect(page.get_by_text("6 of 6 runs complete")).to_be_visible(timeout=90_000)
    assert len(vendor.requests) == 6 * 12

    vendor.batches.takes = 1e6
    page.get_by_text("Rejudge finished runs").click()
    page.get_by_role("textbox", name="Judge", exact=True).fill("google/gemini-3.5-flash")
    page.get_by_text("Only the drafts that decide outcomes").click()
    page.get_by_text("Overnight, at about half the price").click()
    button(page, "Estimate the cost").click()
    expect(page.get_by_text("Overnight it is about")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_text("6 requests with the providers")).to_be_visible(timeout=90_000)
    button(page, "Stop").click()
    expect(button(page, "Go on with this batch")).to_be_visible()
    vendor.batches.takes = 0
    vendor.batches.jobs[0].cancel()
    button(page, "Go on with this batch").click()
    expect(page.get_by_text("was cancelled at google")).to_be_visible(timeout=90_000)
    assert len(vendor.batches.jobs) == 1
    button(page, "Go on with this batch").click()
    expect(page.get_by_text("7 of 7 runs complete")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("Rejudging the final drafts of runs with google/")).to_have_count(1)


@pytest.fixture
def no_anthropic_key(vendor, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")


def test_a_key_is_given_its_workspace_and_its_models_are_offered(
    vendor, no_anthropic_key, server, new_page
):
    vendor.workspace, vendor.models = "wrkspc_01", {"anthropic": {"claude-haiku-4-5-20251001": {}}}
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "settings")
    page.get_by_label("Key for Anthropic").fill(KEYS["ANTHROPIC_API_KEY"])
    button(page, "Try it and keep it").first.click()
    expect(page.get_by_text("Not ready")).to_be_visible()
    page.reload()
    page.get_by_label("Workspace ID").fill("wrkspc_01")
    button(page, "Try it and keep it").first.click()
    expect(page.get_by_text("Anthropic accepted the key")).to_be_visible()
    visit(page, "protocol")
    expect(page.get_by_text("name the models that will play and a judge")).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    models = page.get_by_role("combobox", name="Add a model from the price list")
    select(models, "anthropic/")
    expect(page.get_by_role("textbox", name="Models")).to_have_value(re.compile("haiku-4-5$"))
