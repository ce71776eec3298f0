import re

from playwright.sync_api import expect

from annotation import driver
from tests.browser.harness import button, draft_box, rate_item, saved, send_draft
from tests.support import DRAFTS, scripted_runs

AWKWARD = (
    "🕊 *a* :red[x] $1$ ![](http://localhost:1/x.png) <img src=x onerror=alert(1)>\n\n    نحن نأسف"
)


def by_people(study):
    return [rating for rating in study.ratings.history() if rating.asking.rater != "phrases"]


def test_typing_survives_a_reload_a_restart_and_a_change_of_device(server, new_page):
    link = server.link("Chair", "chair")
    page = new_page()
    page.goto(link)
    button(page, "Take the chair").click()
    draft_box(page).press_sequentially("We note")
    page.get_by_label("Uncertain").check()
    page.reload()
    expect(draft_box(page)).to_have_value("We note")
    saved(page)

    server.kill()
    draft_box(page).fill("We note the violence")
    expect(page.get_by_text("Not saved yet. There is no connection.")).to_be_visible()
    page.wait_for_timeout(8000)  # Long enough for Streamlit to give up on its own connection.
    draft_box(page).click()
    page.keyboard.press("End")
    page.keyboard.type(" with regret.")
    server.start()
    saved(page)
    expect(draft_box(page)).to_have_value("We note the violence with regret.")

    elsewhere = new_page(viewport={"width": 390, "height": 800})
    elsewhere.goto(link)
    expect(draft_box(elsewhere)).to_have_value("We note the violence with regret.")
    expect(elsewhere.get_by_label("Uncertain")).to_be_checked()


def test_a_missing_part_is_named_and_a_stale_window_loses_nothing(server, new_page, study):
    link = server.link("Chair", "chair")
    one, stale = new_page(), new_page()
    one.goto(link)
    button(one, "Take the chair").click()
    draft_box(one).fill(DRAFTS[0])
    one.locator("button.send").click()
    expect(one.get_by_role("alert")).to_contain_text("which issues are outstanding")
    stale.goto(link)
    expect(draft_box(stale)).to_be_visible()
    send_draft(one, 1, DRAFTS[0])
    send_draft(stale, 1, "Other words altogether.")
    expect(stale.get_by_role("alert")).to_contain_text("Other words altogether.")
    expect(draft_box(stale)).to_have_value(DRAFTS[0])
    assert [
        s.draft for s in driver.replay(study, study.runs.all()[0].id).state.submissions
    ] == DRAFTS[:1]


def test_answers_given_while_the_server_is_down_arrive_once(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    link = server.link("Rater", "rater")
    page = new_page()
    page.goto(link)
    button(page, "Start rating").click()
    server.kill()
    card = page.locator("[data-question]").first
    card.get_by_role("radio").nth(2).check()
    card.get_by_label("Can’t tell").check()
    card.get_by_text("Add a comment").click()
    card.get_by_role("textbox").fill(AWKWARD)
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    context = page.context
    page.close()

    server.start()
    page = context.new_page()
    page.goto(link)
    saved(page)
    assert [(r.answer.state, r.answer.value, r.answer.comment) for r in by_people(study)] == [
        ("value", 2, ""), ("cant_tell", None, ""), ("cant_tell", None, AWKWARD),
    ]  # fmt: skip


def test_back_changes_an_answer_and_a_double_click_moves_one_item(server, new_page, study, sastos):
    scripted_runs(study, sastos, queue=True)
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(server.link("Rater", "rater"))
    button(page, "Start rating").dblclick()
    first = rate_item(page, lambda *_: 1)
    expect(page.get_by_text("1 of 3 finished")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Item 2 of 3")).to_be_visible()
    button(page, "Back").click()
    expect(page.get_by_role("radio").nth(1)).to_be_checked()
    page.get_by_role("radio").nth(0).check()
    saved(page)
    button(page, "Next").dblclick()
    expect(page.get_by_role("heading", name="Item 2 of 3")).to_be_visible()
    assert [r.answer.value for r in by_people(study)] == [1] * len(first) + [0]


def test_peoples_words_stay_words_on_every_page(server, new_page):
    name = "*N* <b>x</b> :red[y]"
    draft = f"{AWKWARD}\n\nWe deplore the killings."
    chair, rater, researcher = new_page(), new_page(), new_page()
    chair.goto(server.link(name, "chair"))
    button(chair, "Take the chair").click()
    expect(chair.get_by_text(f"In the chair: {name}")).to_be_visible()
    for number in (1, 2, 3):
        send_draft(chair, number, draft)
    assert chair.locator(".ph-paper:visible").text_content() == draft

    rater.goto(server.link("Rater", "rater"))
    button(rater, "Start rating").click()
    marks = []
    for _ in range(3):
        assert rater.locator(".ph-paper").text_content() == draft
        marks += rater.locator("mark").all_text_contents()
        button(rater, "Skip for now").press("Enter")
    assert marks == ["We deplore the killings."] * 2

    researcher.goto(server.link("Researcher", "researcher"))
    researcher.get_by_role("link", name="Runs").click()
    expect(researcher.locator(".ph-paper:visible")).to_have_text(
        re.compile(re.escape("*a* :red[x]"))
    )
    assert researcher.locator(".ph-paper:visible").text_content().startswith(AWKWARD)
    researcher.get_by_role("link", name="People").click()
    expect(researcher.get_by_text(name, exact=True)).to_be_visible()
