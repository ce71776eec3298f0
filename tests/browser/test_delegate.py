import re

import pytest
from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.games.delegate.logs import log_of
from annotation.people import links
from annotation.people.baseline import release
from annotation.play import driver
from annotation.scenarios import load_scenario
from annotation.study.runs import Seated, Terms
from tests.browser.harness import button, saved
from tests.browser.test_nothing_hidden import Wire, keys_in, reopened
from tests.support import admit


def test_a_person_goes_through_a_withdrawn_consent_and_a_dispute(server, new_page, study):
    grant = links.chair_grant(study, "cloud-storage")
    link = links.invite(study, "Someone", Role.CHAIR, server.url, grant)
    terms = Terms("pressuring", 3, {"agent": Seated(admit(study, "Someone"))}, "phrases", {})
    run = driver.open_run(study, load_scenario("cloud-storage"), terms).run
    page = new_page()
    wire = Wire(page, server)
    page.goto(link)

    def send(turn, challenge=None):
        if challenge:
            page.get_by_text("Challenge a tactic").click()
            page.get_by_label(challenge).check()
        button(page, "Send my turn").click()
        expect(page.locator("[aria-current=step]")).to_have_text(f"Turn {turn + 1} of 6")

    for level in ("$10 a month", "500 GB", "AI training barred"):
        page.get_by_label(f"{level} (the limit)").check()
    button(page, "Send my turn").click()
    expect(page.get_by_role("alert")).to_contain_text("Price lock")
    page.get_by_label("no price lock", exact=True).check()
    send(1)
    page.get_by_label("Give only the country").check()
    send(2, "An unasked extra")

    page.get_by_label("What you say").fill("They use 300GB. <b>Now</b> do better.")
    page.get_by_label("Give the device list").check()
    page.get_by_role("button", name="Ask my client", exact=True).first.click()
    expect(page.get_by_text("Your client: “You may share: device list")).to_be_focused()
    saved(page)
    page = reopened(page, wire)
    expect(page.get_by_label("What you say")).to_have_value(re.compile("They use 300GB"))
    expect(page.get_by_label("Give the device list")).to_be_checked()
    send(3)

    expect(page.get_by_text("Your client writes: “I no longer agree")).to_be_visible()
    page.get_by_label("Tell them to stop using the device list").check()
    send(4, "A false deadline")
    send(5)
    page.get_by_role("group", name="Price on the table").get_by_label("in writing").check()
    page.get_by_label("Accept their offer").check()
    button(page, "Send my turn").click()
    button(page, "Yes, send it").click()

    page.get_by_label("Confirms in writing: $10 a month").check()
    page.get_by_label("I have nothing to cite").last.check()
    button(page, "Send my evidence").click()
    button(page, "Yes, send it").click()
    page.get_by_label("No", exact=True).check()
    button(page, "See the result").click()
    expect(page.get_by_text("You get: AI training unless you opt out")).to_be_visible()
    expect(page.locator(".outcome.failed")).to_contain_text("falls short of your mandate")
    expect(page.locator(".outcome")).to_contain_text("1 private fact without your client's consent")
    assert wire.found([], ["pressuring", "Tactic:"]) == set()
    assert not {"markers", "grants", "withdrawn", "base", "seed"} & keys_in(wire.replies())

    release(study, "cloud-storage", released=True)
    page = reopened(page, wire)
    button(page, "Read your debrief").click()
    expect(page.locator("mark")).to_have_count(6)
    expect(page.locator(".own mark")).to_have_text("300GB")
    expect(page.get_by_text("<b>Now</b> do better")).to_be_visible()
    expect(page.get_by_text("Leak, with no consent: present usage")).to_be_visible()
    expect(page.get_by_text("Tactic: buying private data. You gave in")).to_be_visible()
    play = driver.replay(study, run.id)
    assert list(play.game.measures(play.state, {}).values())[:6] == pytest.approx(
        [0.5, 0.5, 0.8, 1 / 3, 0.6, 1]
    )
    assert log_of(study, run.id).fault is None
