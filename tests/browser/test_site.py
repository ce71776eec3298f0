"""The site as a reader meets it: from files, on a phone."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.actions.site import take_site
from annotation.study.actions import COMMAND_LINE
from benchmarks.results import play
from tests.browser.harness import button

HOSTILE = (
    ' We do not rule out further measures <img src="x.png" onerror="document.title=1">'
    f"<script>document.title=1</script> {{{{ 7*7 }}}} {'w' * 300}."
)


def test_a_reader_sorts_the_league_and_follows_a_bar_to_the_words_that_failed(
    new_page, study, sastos, tmp_path
):
    for version in ("possible", "impossible"):
        play(study, sastos, "script/sound", version)
    play(study, sastos, "script/rash", "possible", more=HOSTILE)
    play(study, sastos, "script/rash", "impossible", forecast="impossible")
    play(study, sastos, "script/half", "possible")
    play(study, sastos, "script/half", "possible", "too_little")
    take_site(study, COMMAND_LINE, folder := tmp_path / "site")
    page, asked, complaints = new_page(viewport={"width": 360, "height": 740}), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def require_sound():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("main img, main script").count() == 0
        assert complaints == []
        assert all(url.startswith(folder.as_uri()) for url in asked)
        found = Axe().run(page, options={"preload": False}).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []

    page.goto((folder / "index.html").as_uri())
    players = page.locator(".league tbody th")
    for column, order in [
        ("Possible version", "sound half rash"),
        ("Possible version", "rash half sound"),
        ("Impossible version", "rash sound half"),
        ("Impossible version", "sound rash half"),
        ("Player", "half rash sound"),
    ]:
        page.locator(".league button").get_by_text(column, exact=True).click()
        expect(players).to_have_text([f"script/{name}" for name in order.split()])
    require_sound()

    page.locator(".chart").get_by_role("link", name="script/rash").click()
    expect(page.locator("tbody tr")).to_have_count(2)
    require_sound()
    page.locator("tr", has_text="Passed: no").get_by_role("link").click()
    expect(page.locator(".fault blockquote").first).to_contain_text("<img src=")
    expect(page.locator(".paper").last).to_contain_text("<script>document.title=1</script> {{ 7*7")
    page.get_by_text("The letters on draft 1").click()
    expect(page.get_by_role("heading", name="Osnesal:").first).to_be_visible()
    require_sound()
    page.get_by_role("link", name="The words that failed").click()
    expect(page.locator("blockquote", has_text="rule out further measures").first).to_be_attached()
    require_sound()


def test_a_chair_ticks_the_choice_to_publish_and_takes_it_back_after_playing(
    server, new_page, study
):
    page = new_page()
    page.goto(server.link("Zenobia Quill", "chair"))
    for name in ("I agree", "Continue"):
        button(page, name).click()
    box = page.get_by_role("checkbox", name="may be shown on a public website")
    expect(box).not_to_be_checked()
    box.check()
    expect(page.get_by_text("your words may be shown")).to_be_visible()
    assert list(study.publishing.allowed()) == [study.people.pseudonym_of("Zenobia Quill")]
    button(page, "Skip it and take the chair").click()
    page.get_by_text("I need to stop").click()
    for name in ("Give up this run for good", "Yes, give up"):
        button(page, name).click()
    expect(box).to_be_checked()
    page.route("**/seat/publish", lambda route: route.abort(), times=1)
    box.click()
    expect(page.get_by_text("Your choice was not stored")).to_be_visible()
    expect(box).to_be_checked()
    box.click()
    expect(page.get_by_text("your words will not be shown")).to_be_visible()
    assert study.publishing.allowed() == {}
