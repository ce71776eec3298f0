"""Drawn rooms, as a chair, an author and a researcher meet them."""

from playwright.sync_api import expect

from annotation.actions.desk import Role
from annotation.actions.protocol import assess_draft, freeze_protocol, save_protocol
from annotation.games.statement.rooms.drawing import drawn
from annotation.people.baseline import release
from annotation.play import driver
from tests.browser.harness import (
    button,
    declare,
    draft_box,
    saved,
    send_draft,
    take_chair,
    visit,
)
from tests.games.statement.test_rooms import OPEN, STRONG

TABLET = {"has_touch": True, "viewport": {"width": 768, "height": 1024}}


def test_a_chair_consults_loses_nothing_and_is_shown_who_had_said_why(
    server, new_page, study, sastos
):
    plan = {"players": "script/reference", "judges": "phrases", "chairs": 1, "rooms": 2}
    save_protocol(study, "test", plan | {"seed": OPEN})
    freeze_protocol(study, "test")
    room = drawn(sastos.scenario, OPEN).room
    member = next(one.member for one in room if one.scale == "sanctions" and one.is_need)
    link, page, other = server.link("Chair", Role.CHAIR), new_page(**TABLET), new_page()
    take_chair(page, link)
    expect(page.get_by_text("you may consult one member in private")).to_be_visible()

    page.get_by_text("Try this wording on one member in private (3 left)").click()
    button(page, "Show it in private").click()
    expect(page.get_by_text("Please write the draft first.")).to_be_visible()
    draft_box(page).fill(STRONG)
    page.get_by_label("Outstanding issues").fill("The embargo.")
    page.get_by_label("Uncertain").check()
    page.get_by_label(member, exact=True).check()
    saved(page)
    other.goto(link)
    expect(draft_box(other)).to_have_value(STRONG)
    button(page, "Show it in private").click()
    button(page, "Yes, show it").dblclick()
    answer = page.get_by_text("We have paused over the words").filter(
        has_text="bears responsibility"
    )
    expect(answer).to_be_visible()
    for one in (page, other):
        one.reload()
        expect(one.get_by_text("in private (2 left)")).to_be_visible()
        expect(draft_box(one)).to_have_value(STRONG)
        expect(one.get_by_label("Outstanding issues")).to_have_value("The embargo.")
        expect(one.get_by_label("Uncertain")).to_be_checked()
    other.close()

    for number in (1, 2, 3):
        send_draft(page, number, STRONG)
    declare(page)
    expect(page.get_by_text("once your last case has ended")).to_be_visible()
    button(page, "Begin case 2").click()
    page.get_by_text("I need to stop").click()
    button(page, "Give up this run for good").click()
    release(study, "sastos", released=True)
    button(page, "Yes, give up").click()
    button(page, "Read your debrief").click()
    lost = page.locator(".card").filter(has_text=f"Why {member} refused.")
    reason = next(s.position.reason for s in room if (s.member, s.scale) == (member, "sanctions"))
    expect(lost.filter(has_text=reason)).to_contain_text("arms embargo")
    first = study.runs.all()[0]
    assert len(driver.replay(study, first.id).state.consultations) == 1


def test_a_researcher_plans_three_rooms_a_chair_or_goes_back_to_the_fixed_versions(
    server, new_page, study
):
    save_protocol(study, "test", {"players": ["local/a", "local/b"], "judges": "local/llama"})
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "protocol")
    expect(page.get_by_text("12 runs by 12 chairs").first).to_be_visible(timeout=60_000)
    page.get_by_role("spinbutton", name="Rooms a chair").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("36 runs by 12 chairs").first).to_be_visible(timeout=60_000)
    page.get_by_text("Fixed, as in the published study").click()
    expect(page.get_by_text("“Passed” over all versions").first).to_be_visible(timeout=60_000)
    assert assess_draft(study).checked.protocol.versions == ("possible", "impossible")
