"""One person's work on two devices, in a workbook and across a restored backup."""

import re

import pytest
from playwright.sync_api import expect

from annotation.people.baseline import standings
from tests.browser.harness import (
    begin_rating,
    button,
    draft_box,
    on_screen,
    saved,
    send_draft,
    stored_answers,
    take_chair,
)
from tests.exchange.test_offline import boxes, filled, opened
from tests.support import add_texts, bring, make_round

FIRST, SECOND = "We note the violence in Sastos.", "We urge an inquiry into the deaths."
A_DAY_BEHIND = "{ const now = Date.now; Date.now = () => now() - 86400000; }"


@pytest.fixture
def items(study, sastos):
    """Passages of one question each. The whole draft that every round has is answered last."""
    add_texts(study, sastos, "\n\n".join(f"We deplore event {n}." for n in range(6)))
    make_round(study, questions=["condemnation"], raters=1)


def rating(page, link):
    page.goto(link)
    page.locator("[data-item], .narrow button").first.wait_for()
    if button(page, "Start rating").count():
        button(page, "Start rating").press("Enter")
    return page


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def note(page, words):
    keys(page, "n")
    page.get_by_label("Your note", exact=True).fill(words)
    keys(page, "Escape")


def clash(page):
    return page.locator(".clash")


def keep(page, words):
    clash(page).locator(".option", has_text=words).get_by_role("button").click()


def unsent(study):
    return study.runs.unsent(study.runs.all()[-1].id, "chair", 0)


def test_a_forecast_on_the_laptop_leaves_the_phones_paragraph(server, new_page, study):
    link, laptop, phone = server.link("Chair", "chair"), new_page(), new_page()
    take_chair(laptop, link)
    draft_box(laptop).fill(FIRST)
    saved(laptop)
    laptop.context.set_offline(True)
    phone.goto(link)
    draft_box(phone).fill(f"{FIRST}\n\n{SECOND}")
    saved(phone)
    laptop.get_by_label("Likely").check()
    laptop.context.set_offline(False)
    for page in (laptop, phone):
        expect(draft_box(page)).to_have_value(f"{FIRST}\n\n{SECOND}")
        expect(page.get_by_label("Likely")).to_be_checked()
    assert unsent(study) == {"draft": f"{FIRST}\n\n{SECOND}", "forecast": "likely"}


def test_a_draft_that_changed_elsewhere_is_not_sent_unread(server, new_page, study):
    link, laptop, phone = server.link("Chair", "chair"), new_page(), new_page()
    take_chair(laptop, link)
    draft_box(laptop).fill(FIRST)
    laptop.get_by_label("Outstanding issues").fill("None.")
    laptop.get_by_label("Likely").check()
    laptop.locator("button.send").click()
    phone.goto(link)
    expect(draft_box(phone)).to_have_value(FIRST)
    draft_box(phone).fill(f"{FIRST} {SECOND}")
    saved(phone)
    button(laptop, "Yes, send it").click()
    expect(laptop.get_by_role("alert")).to_contain_text("changed on another device")
    expect(draft_box(laptop)).to_have_value(f"{FIRST} {SECOND}")
    assert study.runs.last_event(study.runs.all()[0].id) == 0


def test_words_pasted_in_an_outage_come_back_whatever_the_clock(server, new_page, study):
    link, first, second = server.link("Chair", "chair"), new_page(), new_page()
    first.context.add_init_script(A_DAY_BEHIND)
    take_chair(first, link)
    draft_box(first).fill(FIRST)
    saved(first)
    server.kill()
    draft_box(first).fill(f"{FIRST}\n\n{SECOND}")
    expect(first.get_by_text("Not saved yet.")).to_be_visible()
    first.goto("about:blank")
    server.start()
    second.goto(link)
    second.get_by_label("Uncertain").check()
    draft_box(second).fill(FIRST.replace("note", "deplore"))
    saved(second)
    first.goto(link)
    both = f"{FIRST.replace('note', 'deplore')}\n\n{SECOND}"
    for page in (first, second):
        expect(draft_box(page)).to_have_value(both)
    assert unsent(study) == {"draft": both, "forecast": "uncertain"}

    # Where the edits touch, each page keeps its own wording until the person chooses.
    first.context.set_offline(True)
    draft_box(first).fill(both.replace("urge", "demand"))
    draft_box(second).fill(both.replace("urge", "request"))
    saved(second)
    first.context.set_offline(False)
    for page, own in ((first, "demand"), (second, "request")):
        expect(clash(page).locator("mark")).to_have_text([own, re.compile("demand|request")])
        expect(draft_box(page)).to_have_value(re.compile(own))
    second.locator("button.send").click()
    expect(second.get_by_text("Please first choose")).to_be_visible()
    keep(second, "demand")
    expect(clash(first)).to_have_count(0)
    assert unsent(study)["draft"] == both.replace("urge", "demand")
    second.get_by_text("The wording that you did not keep").click()
    expect(second.locator(".kept")).to_contain_text("request")


def test_older_answers_from_a_tablet_replace_no_later_ones(server, new_page, study, items):
    link, tablet = server.link("Rater", "rater"), new_page()
    begin_rating(tablet, link)
    laptop = rating(new_page(), link)
    tablet.context.set_offline(True)
    keys(tablet, "1", "1", "1")
    note(laptop, "On reflection.")
    keys(laptop, "2", "2", "2")
    saved(laptop)
    tablet.context.set_offline(False)
    saved(tablet)
    stored = stored_answers(study, "Rater")
    assert [(a.value, a.comment) for a in stored.values()] == [
        (2, "On reflection."),
        (2, ""),
        (2, ""),
    ]

    button(tablet, re.compile("3 questions differently")).click()
    for place in (0, 1, 1):
        before = on_screen(tablet)
        clash(tablet).get_by_role("button").nth(place).click()
        assert on_screen(tablet) != before
    saved(tablet)
    chosen = stored_answers(study, "Rater")
    assert [(chosen[p].value, chosen[p].comment) for p in stored] == [
        (1, "On reflection."),
        (2, ""),
        (2, ""),
    ]
    assert study.changes.undecided(study.people.pseudonym_of("Rater")) == []
    expect(laptop.locator(".clashes")).to_be_hidden()


@pytest.mark.parametrize("offline", [False, True])
def test_reopening_after_an_undo_erases_nothing(server, new_page, study, items, offline):
    link, first = server.link("Rater", "rater"), new_page()
    begin_rating(first, link)
    first.context.set_offline(offline)
    keys(first, "1", "u")
    expect(first.locator(".status")).to_contain_text("Not saved" if offline else "Saved")
    first.goto("about:blank")
    second = rating(new_page(), link)
    note(second, "Both verbs fit.")
    keys(second, "m", "Enter", "3")
    saved(second)
    [answer] = (before := stored_answers(study, "Rater")).values()
    assert (answer.value, answer.comment, bool(answer.quote)) == (3, "Both verbs fit.", True)
    first.context.set_offline(False)
    saved(rating(first, link))
    assert stored_answers(study, "Rater") == before
    expect(clash(first)).to_have_count(0)


def test_a_workbook_undoes_no_correction_and_can_be_changed_back(
    server, new_page, study, items, tmp_path
):
    book = opened(study, "Rater")
    bring(study, filled(book, tmp_path / "1.xlsx"))
    page = rating(new_page(), server.link("Rater", "rater"))
    button(page, "Back").click()
    corrected = on_screen(page)
    keys(page, "0")
    saved(page)
    cells = {tuple(c.offset(0, -2).value.split(":")[1:4:2]): c for c, _ in boxes(book)}
    other = next(place for place in cells if place != corrected)

    def send(number):
        book.properties.revision = str(number)
        book.save(tmp_path / f"{number}.xlsx")
        result, stored = bring(study, tmp_path / f"{number}.xlsx"), stored_answers(study, "Rater")
        counts = result.added["ratings"], result.replaced, result.offered
        return counts, stored[corrected].value, stored[other].value

    original, cells[other].value = cells[other].value, 0
    assert send(2) == ((0, 1, 0), 0, 0)
    cells[other].value = original
    assert send(3) == ((0, 1, 0), 0, 1)
    cells[corrected].value = "Can't tell"
    assert send(4) == ((0, 0, 1), 0, 1)
    keep(page, "Can’t tell")
    saved(page)
    assert stored_answers(study, "Rater")[corrected].state == "cant_tell"


def test_work_begun_since_a_restored_backup_is_taken_again_or_offered(
    server, new_page, study, items
):
    links = {role: server.link(f"A {role}", role) for role in ("rater", "chair")}
    backup = study.back_up()
    rater, chair, newcomer = new_page(), new_page(), new_page()
    begin_rating(rater, links["rater"])
    note(rater, "Taken before the restore.")
    keys(rater, "1")
    saved(rater)
    take_chair(chair, links["chair"])
    send_draft(chair, 1, FIRST)
    expect(chair.locator("[aria-current=step]")).to_have_text("Draft 2")
    take_chair(newcomer, lost_link := server.link("Newcomer", "chair"))
    draft_box(newcomer).wait_for()
    server.kill()
    keys(rater, "0")
    draft_box(chair).fill(SECOND)
    draft_box(newcomer).fill("Words of someone who came later.")
    server.restore(backup)

    button(rater, "I agree").click()
    saved(rater)
    assert [(a.value, a.comment) for a in stored_answers(study, "A rater").values()] == [
        (1, "Taken before the restore."), (0, ""),
    ]  # fmt: skip
    for _ in range(2):
        for words in (FIRST, SECOND):
            expect(chair.locator(".kept")).to_contain_text(words)
        expect(newcomer.locator(".kept").first).to_contain_text("someone who came later")
        chair.reload()
        newcomer.reload()
    newcomer.goto(lost_link)
    newcomer.get_by_text("See what you wrote").click()
    expect(newcomer.locator(".kept").first).to_contain_text("someone who came later")
    newcomer.goto(server.link("Newcomer", "chair"))
    expect(newcomer.get_by_role("alert")).to_contain_text("someone who came later")


def test_two_pages_side_by_side_count_the_time_once(server, new_page, study):
    first = new_page()
    first.clock.install()
    take_chair(first, server.link("A chair", "chair"))
    second = first.context.new_page()
    second.goto(first.url)
    draft_box(second).click()
    began = first.evaluate("performance.now()")
    first.clock.run_for(200_000)
    passed = (first.evaluate("performance.now()") - began) / 1000

    def counted():
        return sum(one.active_seconds or 0 for one in standings(study).values())

    while counted() < 190:
        first.clock.run_for(1000)
        passed += 1
    first.wait_for_timeout(1000)
    assert counted() < 1.5 * passed
