"""What participants were promised, as they and the researcher see it."""

import re

from playwright.sync_api import expect

from annotation.actions.panel import close_round, draw_round
from annotation.actions.people import invite_person, release_debriefs
from annotation.actions.seat import SeatDesk
from annotation.study.people import Role
from tests.actions.test_protocol import freeze
from tests.auditing import runs_of
from tests.browser.harness import (
    begin_rating,
    button,
    declare,
    draft_box,
    link_of,
    rate_everything,
    saved,
    send_draft,
    take_chair,
    type_names,
    visit,
)
from tests.people.test_assignments import BY, CASES
from tests.people.test_stuck_chairs import PRICES
from tests.support import DRAFTS, LONG_DRAFT, chair_through

TABLET = {"viewport": {"width": 768, "height": 1024}}


def row(page, name):
    return page.locator("[class*=st-key-row-]", has_text=name)


def test_a_short_round_is_finished_closed_and_paid_for(server, new_page, study):
    runs_of(study, "local/a", *["consensus", "veiled"] * 6)
    design = {"raters": 3, "practice": False, "guesses": 0}
    minutes = round(draw_round(study, BY, design)[0].minutes)
    page, ana, bo = (
        new_page(),
        new_page(**TABLET),
        new_page(**TABLET),
    )
    page.goto(server.link("The Researcher", "researcher"))
    type_names(page, "rater", "Ruiz, Ana <p1@example.org>; Lindqvist, Bo <p2@example.org>")
    page.get_by_role("spinbutton", name="Fee in dollars").fill("150")
    page.get_by_role("spinbutton", name="Fee in dollars").press("Enter")
    button(page, "Make personal links").click()
    expect(row(page, "Ruiz")).to_contain_text(f"0% of a share of {minutes} minutes")

    ana.goto(link_of(page, "Ruiz"))
    button(ana, "I agree").press("Enter")
    ana.get_by_label("Years of diplomatic").fill("31")
    button(ana, "Continue").press("Enter")
    expect(ana.get_by_text(f"Your share should take about {minutes} minutes")).to_be_visible()
    button(ana, "Start rating").press("Enter")
    rate_everything(ana, lambda *_: 0)
    expect(ana.get_by_text("You have finished your share")).to_be_visible()
    begin_rating(bo, link_of(page, "Lindqvist"))

    page.reload()
    expect(row(page, "Ruiz")).to_contain_text(re.compile(r"Done.*100% .* owed \$150"))
    button(row(page, "Lindqvist"), "Link").click()
    button(page, "Make a new link").click()
    bo.goto(link_of(page, "Lindqvist"))
    expect(page.get_by_text(re.compile("You can ask Ruiz, Ana for .* would cost"))).to_be_visible()
    button(page, re.compile(r"Ask for \d+ more minutes")).dblclick()
    expect(row(page, "Ruiz").get_by_role("link", name="Write the request")).to_be_visible()
    expect(ana.locator("[data-question]")).to_be_visible()

    button(bo, "Start rating").press("Enter")
    close_round(study, BY, 1)
    expect(bo.get_by_text("This round has now closed")).to_be_visible()
    bo.reload()
    expect(bo.get_by_role("heading", name="This round has closed")).to_be_visible()
    page.reload()
    expect(row(page, "Lindqvist")).to_contain_text("The round closed before they had finished")
    button(row(page, "Lindqvist"), "$150.00, their fee").click()
    expect(page.get_by_text("raters are owed $300.00 so far")).to_be_visible()


def test_a_chair_who_is_stuck_is_first_on_study_and_goes_on_by_the_same_link(
    vendor, server, new_page, study
):
    terms = {"judge": "local/judge", "limits": PRICES | {"max_cost": 1}}
    issued = invite_person(study, BY, "Ada Quill", Role.CHAIR, server.url, terms)
    chair, page = new_page(**TABLET), new_page()
    chair.goto(issued.link)
    for name in ("I agree", "Continue"):
        button(chair, name).click()
    expect(chair.get_by_text("The case is not ready")).to_be_visible()
    page.goto(server.link("The Researcher", "researcher"))
    expect(page.get_by_text("Ada Quill cannot go on")).to_be_visible()
    visit(page, "chairs")
    expect(row(page, "Ada Quill")).to_contain_text("Stuck")
    button(page, re.compile("Raise their cap to")).click()
    button(chair, "Skip it and take the chair").click()
    send_draft(chair, 1, DRAFTS[0])
    expect(chair.locator("[aria-current=step]")).to_have_text("Draft 2")


def test_needs_wait_for_the_last_case_and_each_debrief_has_its_title(server, new_page, study):
    freeze(study, **CASES)
    issued = invite_person(study, BY, "Ada Quill", Role.CHAIR, server.url)
    take_chair(page := new_page(**TABLET), issued.link)
    for number in (1, 2, 3):
        send_draft(page, number, "We note this.")
    declare(page)
    title = page.get_by_role("heading", level=1).inner_text()
    expect(page.get_by_text(re.compile("^Needed |Behind the scenes"))).to_have_count(0)

    desk = SeatDesk(study.path, issued.link.rpartition("#")[2])
    desk.begin(chair_through(desk, desk.begin(desk.turn().run)).run)
    for family in ("sastos", "strait", "embargo"):
        release_debriefs(study, BY, family, True)
    page.get_by_text("I need to stop").click()
    button(page, "Give up this run for good").click()
    button(page, "Yes, give up").click()
    first = page.get_by_role("region", name=title)
    button(first, "See the vote").wait_for()
    button(first, "See the vote").click()
    expect(page.get_by_text("Behind the scenes")).to_be_visible()
    button(page, "Back").click()
    button(first, "Read your debrief").click()
    expect(page.get_by_role("heading", name=f"Your debrief: {title}")).to_be_visible()


def test_after_a_restore_the_newer_wording_is_named_and_only_its_changes_marked(
    server, new_page, study
):
    take_chair(page := new_page(**TABLET), server.link("A chair", "chair"))
    draft_box(page).fill(f"Alpha. {LONG_DRAFT} Omega.")
    saved(page)
    backup = study.back_up()
    draft_box(page).fill(later := f"Firstly. {LONG_DRAFT} Lastly.")
    saved(page)
    page.goto("about:blank")
    server.restore(backup)
    page.goto(f"{server.url}/chair")
    newer = page.locator(".option", has_text="The newer wording")
    expect(newer.locator("mark")).to_have_text(["Firstly", "Lastly"])
    button(page, "Keep the newer wording").click()
    saved(page)
    page.reload()
    expect(draft_box(page)).to_have_value(later)
