import json
import re
import threading

from playwright.sync_api import expect

from annotation.actions.drafts import begin_draft
from annotation.games.statement.authoring.editing import scenario_of
from tests.browser.harness import Server, button, select, send_draft, visit
from tests.games.statement.crises import outline, port
from tests.vendor_server import completion

TALL = {"width": 1280, "height": 2400}


def settled(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def section(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def box(page, name):
    return page.get_by_role("textbox", name=name).first


def says(page, words):
    """Beside the forms. Until the page is whole, a field may stand on it twice."""
    expect(page.locator(".st-key-outlook")).to_contain_text(words)
    settled(page)


def drop(page, name, option):
    """A rule's fields are all drawn anew once one of them has changed."""
    field = page.get_by_role("combobox", name=name, exact=True)
    for _ in range(3):  # A page that is still being drawn can lose a choice.
        if option in field.input_value():
            return
        settled(page)
        old = field.element_handle()
        select(field, option)
        page.wait_for_function("old => !old.isConnected", arg=old)
        settled(page)


def stored(study):
    return json.loads(study.drafts.all()[0].content)


def test_a_crisis_is_written_played_and_taken_away_and_brought_back(server, new_page, study):
    page = new_page(viewport=TALL)
    page.goto(server.link("Researcher", "researcher"))
    visit(page, "scenarios")
    page.get_by_text("Write a new one").click()
    box(page, "Title").fill("The **ferry** <b>")
    box(page, "Members").fill("Ansay\n![Brund](x)")
    button(page, "Begin").dblclick()
    says(page, "Say what has happened")

    # The box is never left, and typing goes on while it is saved.
    box(page, "What has happened").press_sequentially("Crews strike")
    expect(page.locator(".st-key-outlook")).not_to_contain_text("Say what has happened")
    page.keyboard.type(" again.")
    expect(box(page, "All that the chair is told")).to_have_value(re.compile("Crews strike again."))
    page.reload()
    expect(box(page, "What has happened")).to_have_value("Crews strike again.")

    section(page, "Scales")
    box(page, "Name of the scale").fill("Talks")
    box(page, "Its levels").fill("Nothing\nUrged\nImposed")
    button(page, "Add the scale").click()
    box(page, "example of level 1").fill("We urge talks.")
    box(page, "example of level 2").fill("We impose arbitration.")
    says(page, "1 thing to mend")
    section(page, "Members")
    button(page, "Write a new rule").click()
    button(page, "Add this rule").click()
    says(page, "2 of 3 combinations")
    select(page.get_by_role("combobox", name="Member", exact=True), "Brund")
    expect(page.get_by_role("heading", name="![Brund](x): After the vote")).to_be_visible()
    settled(page)
    button(page, "Write a new rule").click()
    drop(page, "New rule, way", "at most")
    button(page, "Add this rule").click()
    says(page, "1 of 3 combinations")
    drop(page, "Rule 1, level", "Nothing")
    says(page, "These demands collideAnsay needs Talks to be at least “Urged”.")
    button(page, "Undo").click()
    says(page, "It passes every check")
    section(page, "Impossible twin")
    button(page, "Make this twin").first.click()
    says(page, "No text can pass, as is meant")

    section(page, "Drawn rooms")
    button(page, "Derive a plain drawn version").click()
    expect(page.get_by_text("Of 100 drawn rooms, 24 are impossible.")).to_be_visible()
    select(page.get_by_role("combobox", name="Whose words"), "Ansay")
    box(page, "Why it wants at least “Urged”").fill("The crews will not wait for ever.")
    button(page, "Undo").focus()
    settled(page)

    section(page, "Try it")
    seat = page.frame_locator("iframe")
    button(seat, "Take the chair").click()
    send_draft(seat, 1, "We impose arbitration.")
    expect(seat.get_by_text("On talks, we urge restraint.")).to_be_visible()

    section(page, "Use it")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    before, text = stored(study), download.value.path().read_text()
    assert "reason: The crews will not wait for ever." in text
    edited = text.replace("title: The **ferry** <b>", "title: The boat").encode()
    file = {"name": "ferry.yaml", "mimeType": "text/yaml", "buffer": edited}
    page.locator("input[type=file]").set_input_files(file | {"buffer": b"title: ["})
    expect(page.get_by_role("alert")).to_contain_text("ferry.yaml")
    settled(page)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="The boat")).to_be_visible()
    assert (stored(study), len(study.drafts.all())) == (before | {"title": "The boat"}, 1)
    assert study.runs.all() == []


def test_words_that_a_colleague_overtook_stay_until_their_author_decides(server, new_page, study):
    draft, pages = (
        begin_draft(study, "R", port()),
        (new_page(viewport=TALL), new_page(viewport=TALL)),
    )
    for name, page in zip("AB", pages, strict=True):
        page.goto(server.link(name, "researcher"))
        page.get_by_role("heading", name="Where it stands").wait_for()
        page.goto(f"{server.url}/scenarios?draft={draft}")
        expect(box(page, "What has happened")).to_have_value("Dockers were shot.")
    first, second = pages
    box(second, "What has happened").fill("")
    box(first, "What has happened").fill("From the first.")
    expect(box(second, "All that the chair is told")).to_have_value(re.compile("From the first."))
    second.keyboard.type("From the second.")
    for _ in range(2):
        expect(second.get_by_role("alert")).to_contain_text("now reads:From the first.")
        expect(box(second, "What has happened")).to_have_value("From the second.")
        second.reload()
    assert scenario_of(stored(study)).rubric.background == "From the first."
    button(second, "Put my words in its place").click()
    expect(box(first, "What has happened")).to_have_value("From the second.")


def test_steady_typing_is_saved_as_it_goes_and_is_one_step_to_undo(server, new_page, study):
    draft, page = begin_draft(study, "R", port()), new_page(viewport=TALL)
    page.goto(server.link("Researcher", "researcher"))
    page.get_by_role("heading", name="Where it stands").wait_for()
    page.goto(f"{server.url}/scenarios?draft={draft}")
    box(page, "What has happened").press("End")
    page.keyboard.type(
        words := " The harbour has been shut for a week, and no ship has sailed.", delay=80
    )
    assert "The harbour has" in scenario_of(stored(study)).rubric.background
    page.reload()
    expect(box(page, "What has happened")).to_have_value(f"Dockers were shot.{words}")
    expect(box(page, "All that the chair is told")).to_have_value(re.compile("has sailed"))
    assert study.drafts.get(draft).revision <= 3


def test_a_model_drafts_a_crisis_and_its_prose(new_page, study, path, vendor):
    prose = json.dumps({str(n): "Our capital is *clear*." for n in range(1, 30)})
    typed = threading.Event()

    def write(request):
        is_prose = "passage-1" in request.user
        return completion(request, prose if is_prose and typed.wait(60) else outline())

    vendor.script = write
    with Server(path) as server:
        page = new_page(viewport=TALL)
        page.goto(server.link("Researcher", "researcher"))
        visit(page, "scenarios")
        page.get_by_text("Write a new one").click()
        writer = page.get_by_role("combobox", name="The model that writes")
        writer.fill("local/writer")
        writer.press("Enter")
        box(page, "The crisis").fill("A shooting at a port.")
        button(page, "Draft it for me").click()
        expect(page.get_by_text("It passes every check")).to_be_visible()
        section(page, "Members")
        page.get_by_text("Let a model write the prose").click()
        page.get_by_role("button", name="passages").click()
        page.get_by_text("The model is writing").wait_for()
        box(page, "Why it holds its position").fill("Typed meanwhile.")
        while "Typed meanwhile." not in str(stored(study)):
            page.wait_for_timeout(100)
        typed.set()
        expect(box(page, "Its position")).to_have_value("Our capital is *clear*.")
    assert (stored(study)["written_by"], len(vendor.requests)) == ("local/writer", 2)
