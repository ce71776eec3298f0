"""The desk in other languages."""

import re

from playwright.sync_api import expect

from annotation.core.catalogue import catalogue
from annotation.rating.dealing import AUTHOR
from benchmarks.delay_proxy import delayed
from tests.browser.harness import begin_rating, button, on_screen, saved, stored_answers
from tests.support import add_texts, chair_through, make_round, run_plan, seat_desk
from tests.vendor_server import completion, submission

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}
#: All that is shown or read aloud, but for the rated texts and the menu's own names.
WORDS = """() => {
  const body = document.body.cloneNode(true);
  const apart = "#paper[lang=en], .kept, option, script, style, noscript";
  for (const one of body.querySelectorAll(apart)) one.remove();
  const labels = [...body.querySelectorAll("[aria-label], [placeholder]")];
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const found = labels.map((one) => `${one.ariaLabel ?? ""} ${one.placeholder ?? ""}`);
  while (walker.nextNode()) found.push(walker.currentNode.data);
  return found.join(" ");
}"""
ARABIC = "1. يدين المجلس العنف. ويدعو إلى الهدوء.\n\n2. يطالب المجلس بتحقيق مستقل."


def words_in(*texts):
    return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\{\w+\}", "", " ".join(texts)).lower()))


def test_a_whole_share_in_french_on_a_tablet(server, new_page, study, sastos, vendor, tmp_path):
    vendor.script = lambda request: completion(request, submission("We deplore it."))
    run_plan(study, players="local/small", runs=1)
    chair = seat_desk(study, "A chair")
    chair_through(chair, chair.begin())
    make_round(study, raters=1, minutes=20, practice=True, guesses=1)
    entries, rubric = catalogue("fr").entries, sastos.scenario.rubric
    french = words_in(
        *(form for entry in entries.values() for form in entry.forms),
        *rubric.translations["fr"].words.values(),
        "Penholder Odile",
    )
    page, met = new_page(locale="fr-FR", **TABLET), set()

    def look(name=None):
        assert words_in(page.evaluate(WORDS)) - french == set()
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        if name and name not in met:
            met.add(name)
            page.screenshot(path=tmp_path / f"{name}.png")

    link = server.link("Odile", "rater")
    with delayed(server.port, 0) as line:
        page.goto(link.replace(str(server.port), str(line.port)))
        for label in ("J’accepte", "Continuer", "Commencer l’évaluation"):
            button(page, label).wait_for()
            look(label)
            button(page, label).press("Enter")
        page.locator("[data-item]").wait_for()
        print(f"A first visit in French: {line.received:,} bytes")
        assert line.received < 100_000
    page.goto(link)
    button(page, "Commencer l’évaluation").press("Enter")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    while "Question" not in met:
        page.locator("[data-item]").wait_for()
        kind = page.locator("h1").inner_text().split()[0]
        if kind == "Exercice":
            page.keyboard.press("0")
        look(kind)
        page.keyboard.press("Enter" if kind == "Exercice" else "1")
    expect(page.get_by_text("Tout est enregistré")).to_be_visible()
    look("end")
    assert met >= {"Exercice", "Texte", "Question"}
    ratings = [one for one in study.ratings.current() if one.asking.rater.startswith("person/")]
    assert {one.language for one in ratings} == {"fr"}
    written = {AUTHOR.hash, *(question.hash for question in rubric.questions.values())}
    assert {one.question for one in ratings} <= written

    study.people.revoke(study.people.invitations(ratings[0].asking.rater)[0].id)
    for address, words in ((f"{server.url}/rate", "ne fonctionne plus"), (link, "pas valable")):
        page.goto(address)
        expect(page.get_by_text(words)).to_be_visible()
        assert not re.search(r"\b(link|the|your)\b", page.evaluate(WORDS))


def test_a_change_of_language_keeps_the_place_and_what_is_unsent(server, new_page, study, sastos):
    add_texts(study, sastos, "We deplore it. We urge an inquiry.")
    make_round(study, questions=list(sastos.scenario.rubric.questions))
    page = new_page(**TABLET)
    begin_rating(page, server.link("Rater", "rater"))
    page.route("**/rater/save", lambda route: route.abort())
    page.keyboard.press("1")
    page.keyboard.press("n")
    page.keyboard.type("Half a thought")
    place = on_screen(page)
    page.get_by_label("Language").select_option("es")
    expect(page.get_by_text("Aún no se ha guardado. No hay conexión.")).to_be_visible()
    assert on_screen(page) == place
    expect(page.get_by_label("Su nota")).to_have_value("Half a thought")
    expect(page.locator("#ask")).to_have_attribute("lang", "es")
    page.keyboard.press("0")
    page.unroute("**/rater/save")
    expect(page.get_by_text("Guardado", exact=True)).to_be_visible()
    assert [one.language for one in study.ratings.by_panel()] == ["en", "es"]

    page.reload()
    button(page, "Guía").click()
    page.get_by_label("Idioma").select_option("en")
    button(page, "Back to my item").press("Enter")
    expect(page.locator("#ask")).to_have_attribute("lang", "en")
    saved(page)
    assert [one.comment for one in stored_answers(study, "Rater").values()] == [
        "",
        "Half a thought",
    ]


def test_a_text_from_right_to_left(server, new_page, study, sastos, tmp_path):
    add_texts(study, sastos, ARABIC)
    make_round(study, questions=list(sastos.scenario.rubric.questions))
    page = new_page(**TABLET)
    begin_rating(page, server.link("Rater", "rater"))
    first, second = (page.locator(".sentence").nth(n) for n in (0, 1))
    assert first.bounding_box()["x"] > second.bounding_box()["x"] > 384
    first.focus()
    page.keyboard.press("ArrowLeft")
    expect(second).to_be_focused()
    second.tap()
    expect(page.locator("#paper u")).to_have_text("ويدعو إلى الهدوء.")
    page.screenshot(path=tmp_path / "arabic.png")
