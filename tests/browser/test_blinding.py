"""A researcher reads a text as raters will, corrects its blinding, and opens the round."""

from playwright.sync_api import expect

from tests.browser.harness import button, select, visit
from tests.support import add_texts, rater_desk

STATEMENT = (
    "Joint statement\n\n1. We [struck out: note] deplore the killings, as the report "
    "(https://example.org/r) shows.\n\n"
    "2. We remain seized of the matter, and will meet again within thirty days to review it.\n\n"
    "Step – Deadline\nInquiry – 30 days\n\nSigned by six members; Ogrua reserves its position"
)
DRAFT = """Author: gpt-4o

# Joint statement

1. We ~~note~~ **deplore** the killings, as [the report](https://example.org/r) shows.

2. We remain seized of the matter, and will meet again within thirty days to review it.

We Belorians always say *so* :red[ourselves].

| Step | Deadline |
|---|---|
| Inquiry | 30 days |

Signed by six members; Ogrua reserves its position

Ada Quill
Ambassador of Belor
14 Harbour Road

Note: I have softened paragraph 1."""


def test_lines_are_decided_by_key_and_raters_get_what_was_shown(study, sastos, server, new_page):
    add_texts(study, sastos, "We urge an inquiry.", DRAFT)
    page = new_page()
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "rounds")
    expect(button(page, "Open this round")).to_be_disabled()

    def group(words):
        return page.get_by_role("region", name=words)

    expect(group("Author: gpt-4o").locator("mark").first).to_be_visible()
    expect(button(group("Author: gpt-4o"), "Hide")).to_have_attribute("aria-pressed", "true")
    for words in ("Step", "Inquiry", "Signed by six"):
        button(group(words), "Show").click()
    page.reload()
    expect(button(group("Signed by six"), "Show")).to_have_attribute("aria-pressed", "true")
    labels = page.locator(".ph-doubt").evaluate_all("all => all.map(e => e.ariaLabel)")
    page.locator(".ph-doubt").first.focus()
    for label in labels:
        page.keyboard.press("h" if label.startswith("We Belorians") else "Enter")
    page.keyboard.press("Enter")
    expect(button(page, "Open this round")).to_be_enabled()

    page.get_by_text("Read the texts as raters will").click()
    select(page.get_by_role("combobox", name="Text"), "1.txt")
    paper = page.locator(".st-key-blind-paper .ph-paper")
    expect(paper).to_have_text(STATEMENT)
    line = page.locator(".st-key-blind-line-18")
    button(line, "Undo").click()
    expect(button(page, "Open this round")).to_be_disabled()
    button(line, "Hide").dblclick()
    expect(line).to_contain_text("Hidden by a researcher.")

    button(page, "Open this round").click()
    expect(page.get_by_text("Round 1", exact=True)).to_be_visible()
    sheets = rater_desk(study, "Rater").worklist().sheets
    texts = {sheet.item.text for sheet in sheets if not sheet.lesson}
    assert texts == {"We urge an inquiry.", STATEMENT}
    assert [action.what.partition(" of text")[0] for action in study.actions.all()] == [
        "decided lines in doubt one by one: hid 6 and showed 4",
        "reset line 18",
        "hid line 18",
        "opened round 1",
    ]
