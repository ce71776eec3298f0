"""No researcher's words are lost, in any box on any page. The boxes are found by looking."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from annotation.actions.drafts import begin_draft
from annotation.people.consent import consent_text
from annotation.play.protocol import draft_of
from annotation.study.people import Role
from annotation.web.pages import GROUPS
from benchmarks.tuning import Models, audited
from tests.browser.harness import button, visit
from tests.browser.test_studio import box, settled
from tests.games.statement.crises import port
from tests.support import chair_through, seat_desk

#: Streamlit's own, less those that are a list to choose from, a date, or a secret.
OTHER_BOXES = (
    ":is(textarea, input:is([type=text], :not([type])):not([role=combobox])):visible"
    ":not(.ph-box *, [data-testid=stDateInput] *, [data-testid=stMultiSelect] *)"
)
BOXES = ".ph-box > :is(input, textarea):visible"
WORDS = """() => [...document.querySelectorAll(".ph-box > :is(input, textarea), .ph-strays")]
    .map((one) => one.value ?? one.textContent).join(" ")"""
APPEND = """(box, words) => {
  box.value += words;
  box.dispatchEvent(new Event("input"));
}"""
MOUNTED = """() => [...document.querySelectorAll("[class*=st-key-typed-]")]
    .every((one) => one.querySelector(".ph-box, .ph-strays"))"""
FORGET = """() => Object.keys(localStorage)
    .filter((key) => key.startsWith("penholder-typed/"))
    .forEach((key) => localStorage.removeItem(key))"""
PAGES = [name for pages in GROUPS.values() for name in pages if name not in {"chair", "rate"}]
_MARKS = count(100)


def calm(page):
    """Wait until the page has stayed drawn for a moment, since a box may set off another run."""
    page.get_by_role("heading", level=1).first.wait_for()
    for _ in range(2):
        page.wait_for_timeout(250)
        settled(page)
    page.wait_for_function(MOUNTED)


def show(page, url, steps):
    page.goto(url)
    calm(page)
    for role, name in steps:
        if role == "radio":
            page.get_by_role("radiogroup").get_by_text(name, exact=True).click()
        else:
            page.get_by_role(role, name=name).first.click()
        calm(page)
    if steps[-1:] != [one for one in steps[-1:] if one[0] == "button"] or not steps:
        page.evaluate(
            "document.querySelectorAll('details:not([open]) summary').forEach(s => s.click())"
        )
        calm(page)


def ways_on(page, steps):
    """What else could bring boxes into view: a section, a tab or a popover."""
    taken = [role for role, _ in steps]
    found = {
        "radio": page.locator("[role=radiogroup] :is(label, button)"),
        "tab": page.locator("[role=tab][aria-selected=false]"),
        "button": page.locator("[data-testid=stPopoverButton] p"),
    }
    roles = list(found)[max((list(found).index(one) + 1 for one in taken), default=0) :]
    return [(role, name) for role in roles for name in dict.fromkeys(found[role].all_inner_texts())]


def expect_all(page, marks):
    page.wait_for_function(f"marks => marks.every((one) => ({WORDS})().includes(one))", arg=marks)


def try_boxes(page, url, steps, keys):
    def write(tab, how):
        marks = []
        for key in keys:
            if (found := tab.locator(f'[data-key="{key}"]:visible')).count():
                how(found, mark := f"x{next(_MARKS)}")
                marks.append(mark)
        return marks

    def retype(found, mark):
        found.evaluate(APPEND, f" {mark}")
        found.dispatch_event("blur")

    marks = write(page, lambda found, mark: found.evaluate(APPEND, f" {mark}"))
    show(page, url, steps)
    expect_all(page, marks)
    show(second := page.context.new_page(), url, steps)
    marks += write(page, retype)
    calm(page)
    marks += write(second, retype)
    calm(second)
    second.close()
    show(page, url, steps)
    expect_all(page, marks)
    page.evaluate(FORGET)  # Words left in a search would hide the rest of the page.


@pytest.mark.parametrize("part", ["pages", "studio"])
def test_every_box_keeps_its_words(vendor, server, new_page, study, part):
    if part == "pages":
        vendor.script = Models()
        audited(study, 8)
        chair_through(desk := seat_desk(study, "A Chair"), desk.begin())
    draft = begin_draft(study, "R", port())
    page = new_page(viewport={"width": 1280, "height": 2400})
    page.goto(server.link("Researcher", "researcher"))
    calm(page)
    addresses = PAGES if part == "pages" else [f"scenarios?draft={draft}"]
    waiting, tried, labels = [(f"{server.url}/{one}", []) for one in addresses], set(), set()
    while waiting:
        url, steps = waiting.pop()
        show(page, url, steps)
        assert page.locator(OTHER_BOXES).evaluate_all("all => all.map(e => e.outerHTML)") == []
        waiting += [(url, [*steps, step]) for step in ways_on(page, steps)]
        keys = page.locator(BOXES).evaluate_all("all => all.map(e => e.dataset.key)")
        labels.update(page.locator(".ph-label label").all_text_contents())
        if keys := [key for key in keys if key not in tried]:
            tried.update(keys)
            try_boxes(page, url, steps, keys)
    known = {
        "pages": {"What raters consent to", "Models", "Advice on Sanctions", "The ruling", "Names"},
        "studio": {"Short name", "Name", "The new member's name", "Name of the flag", "Some words"},
    }
    assert known[part] - labels == set()


def test_a_mended_consent_text_is_the_one_that_is_saved(server, new_page, study):
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "settings")
    for words in ("We recrod your answers.", "We record your answers."):
        box(page, "What raters consent to").fill(words)
        button(page, "Use this text for raters").click()
        while consent_text(study, Role.RATER) != words:
            page.wait_for_timeout(100)
        expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
        expect(box(page, "What raters consent to")).to_have_value(words)


def test_two_researchers_fill_in_one_protocol(server, new_page, study):
    pages = new_page(), new_page()
    for name, page in zip("AB", pages, strict=True):
        page.goto(server.link(name, "researcher"))
        visit(page, "protocol")
        page.get_by_text("For an ethics board, and for the report").click()
        calm(page)
    for page, label, words, side in zip(
        pages,
        ("The ethics review", "Any pilot"),
        ("Approved.", "None."),
        ("people", "the best"),
        strict=True,
    ):
        field = page.get_by_role("spinbutton", name=re.compile(f"Expect of {side}"))
        field.fill("0.7")
        field.press("Enter")
        calm(page)
        box(page, label).fill(words)
        box(page, label).blur()
        while words not in draft_of(study).about.values():
            page.wait_for_timeout(100)
    found = draft_of(study)
    assert found.about == {"ethics": "Approved.", "pilot": "None."}
    assert [found.questions[name]["expect"][0] for name in ("people", "best")] == [0.7, 0.7]
