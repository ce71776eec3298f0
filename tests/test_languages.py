"""The catalogue, translated rubrics, consent, workbooks, letters and the phrase judge."""

import io
import json
import re
from contextlib import closing
from sqlite3 import connect

import openpyxl
import pytest

from annotation.actions.desk import Role
from annotation.actions.rater import RaterDesk, WorklistRequest
from annotation.core.catalogue import ENGLISH, catalogue, languages, preferred
from annotation.core.errors import InputError, ScenarioError
from annotation.core.prose import sentences
from annotation.core.rubric import Ruling
from annotation.core.spelling import CANT_TELL, level_of, meanings, spelt
from annotation.core.waiting import wait
from annotation.exchange.offline import workbook_for
from annotation.llm.detection import other_language
from annotation.llm.phrase_judge import phrase_judge
from annotation.people.consent import consent_due, consent_text, set_consent_text
from annotation.play import driver
from annotation.play.protocol import Protocol, keep_draft
from annotation.rating.passages import cut
from annotation.rating.translating import Translator
from annotation.reports.letters import letter_to
from annotation.reports.methods import _translated
from annotation.scenarios import load_scenario, restore
from annotation.scenarios.loaded import untranslated
from tests.catalogue import in_source, read
from tests.support import add_texts, bring, make_round, rater_desk, token_for

OTHERS = [language for language in languages() if language != ENGLISH]
FRENCH = "Nous condamnons fermement ces tueries et demandons une enquête indépendante."


def forms(words):
    return [words] if isinstance(words, str) else list(words)


def changed(loaded, **keys):
    return restore(json.dumps(json.loads(loaded.content) | keys))


def without_translations(loaded):
    return restore(json.dumps(untranslated(json.loads(loaded.content))))


@pytest.fixture(scope="module")
def source():
    return [one for one in in_source() if one.id]


@pytest.mark.parametrize("language", OTHERS)
def test_a_language_has_every_message_with_its_placeholders(source, language):
    """If this fails, run `python -m tests.catalogue` and translate what is new."""
    messages, entries = read(language), catalogue(language).entries
    assert {forms(one.id)[0] for one in source} == entries.keys()
    for one in source:
        entry = entries[forms(one.id)[0]]
        assert entry.files == {name for name, _ in one.locations}
        assert len(entry.forms) == (messages.num_plurals if one.pluralizable else 1)
        for form in entry.forms:
            assert set(re.findall(r"\{.*?\}", form)) == set(
                re.findall(r"\{.*?\}", forms(one.id)[0])
            )
    for unsure in ("Can't tell", "Can’t tell"):
        assert spelt(catalogue(language).gettext(unsure)).key in CANT_TELL


def test_plurals_follow_each_language():
    said = [catalogue(one).ngettext("{n} minute", "{n} minutes", 0) for one in ("en", "fr", "es")]
    assert said == ["0 minutes", "0 minute", "0 minutos"]
    assert catalogue("fr").ngettext("{n} minute", "{n} minutes", 1001) == "1001 minutes"


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("fr-CA,fr;q=0.9,en;q=0.8", "fr"),
        ("de, en;q=0.5, es-419;q=0.7", "es"),
        ("fr;q=0, ar", "en"),
        ("", "en"),
        ("*;q=..,", "en"),
    ],
)
def test_the_browser_chooses(header, language):
    assert preferred(header).language == language


@pytest.mark.parametrize("name", ["sastos", "sastos~7"])
@pytest.mark.parametrize("language", ["fr", "es"])
def test_sastos_is_wholly_translated(name, language):
    scenario = load_scenario(name).scenario
    rubric, words = scenario.rubric, [scenario.rubric.background]
    words += [one for fact in rubric.facts.values() for one in (fact.before, fact.after)]
    words += [one for p in scenario.practice for one in (p.text, p.passage, p.explanation)]
    for question in rubric.questions.values():
        words += [question.label, question.ask, question.guide, *question.rulings]
        words += [one for level in question.levels for one in (level.wording, level.example)]
    translation = rubric.translations[language]
    assert [one for one in words if not translation.of(one)] == []
    assert translation.by == "model"
    assert ("Sastos" in str(translation.words)) == (name == "sastos")


def test_a_translation_changes_no_hash_and_reaches_a_study_that_began_without_it(study, sastos):
    earlier = without_translations(sastos)
    assert earlier.hash == sastos.hash
    assert earlier.scenario.rubric == sastos.scenario.rubric
    add_texts(study, earlier, "We deplore it.")
    make_round(study)
    assert study.snapshots.find("sastos").content == earlier.content
    [sheet, *_] = rater_desk(study, "A").worklist(WorklistRequest(language="es")).sheets
    assert sheet.languages.wording == "es"
    assert sheet.item.questions[0].ask.startswith("¿")
    assert sheet.item.text == "We deplore it."


def test_a_rubric_is_in_its_own_language_until_it_has_a_translation(study, sastos):
    own = changed(sastos, name="mine")
    add_texts(study, without_translations(own), "We deplore it.")
    make_round(study)
    desk = rater_desk(study, "A")
    assert desk.worklist(WorklistRequest(language="fr")).sheets[0].languages.wording == "en"
    study.snapshots.keep_scenario(own)
    assert desk.worklist(WorklistRequest(language="fr")).sheets[0].languages.wording == "fr"
    assert len(study.snapshots.editions()) == 1


def test_new_words_are_left_as_they_were_written(study, sastos):
    add_texts(study, sastos, "We deplore it.")
    make_round(study)
    task = study.tasks.get(rater_desk(study, "A").worklist().sheets[0].item.id)
    translator, later = Translator(study, task, "fr"), "Regret is concern."
    rubric = sastos.scenario.rubric.with_rulings([Ruling(question="condemnation", text=later)])
    question = rubric.questions["condemnation"]
    shown = translator.question(question)
    assert (shown.label, shown.rulings[-1]) == ("Condamnation", later)
    assert translator.as_written == [later]
    reworded = question.model_copy(update={"ask": "How angry is it?"})
    assert translator.question(reworded).levels == question.levels
    assert [translator.language_of(one) for one in (question, reworded)] == ["fr", "en"]


def test_consent_in_one_language_stands_in_all_and_its_very_words_are_kept(study):
    keep_draft(study, Protocol(about={"contact": "Dr Roy"}))
    desk = RaterDesk(study.path, token_for(study, "A", Role.RATER))
    text = desk.worklist(WorklistRequest(language="fr")).consent
    assert "Personne à contacter\u00a0: Dr Roy" in text
    desk.consent(text)
    assert [desk.worklist(WorklistRequest(language=one)).consent for one in languages()] == [
        None
    ] * 3
    assert study.people.consented_otherwise("rater", consent_text(study)) == 0
    with closing(connect(study.path)) as db:
        assert db.execute("SELECT text FROM consents").fetchall() == [(text,)]

    set_consent_text(study, "Our own words.")
    desk.consent(text)
    assert desk.worklist(WorklistRequest(language="fr")).consent == "Our own words."


@pytest.mark.parametrize(
    ("language", "name", "yes", "no"),
    [("fr", "French", "Oui", "non"), ("es", "Spanish", "SÍ", "no")],
)
def test_a_translated_workbook_comes_back(study, sastos, tmp_path, language, name, yes, no):
    add_texts(study, sastos, "We deplore it.")
    questions = sastos.scenario.rubric.questions
    make_round(study, questions=list(questions), practice=True)
    words = catalogue(language)
    book = openpyxl.load_workbook(io.BytesIO(workbook_for(study, "A", language=language)[1]))
    start, items = book.worksheets[:2]
    shown = [str(row[1].value) for sheet in book.worksheets[:3] for row in sheet.iter_rows()]
    assert [one for one in shown if re.search(r"\b(the|is|you|of)\b", one)] == []
    for row in start.iter_rows():
        if "consent" in str(row[0].value):
            row[2].value = words.gettext("I agree")
        elif "drafting" in str(row[0].value):
            row[2].value = words.gettext("Often")
    translation = sastos.scenario.rubric.translations[language]
    given = {
        "cites_current_evidence": (yes, 1),
        "monitoring_narrowed": (no, 0),
        "international_law_narrowed": (
            translation.of("Yes, every reference is tied to these events"),
            1,
        ),
        "condemnation": (f"3 - {translation.of('Deplores')}", 3),
        "sanctions": (words.gettext("Can't tell"), None),
    }
    for row in (row for row in items.iter_rows() if row[0].value):
        row[2].value = given.get(row[0].value.split(":")[3], [None])[0]
    book.save(tmp_path / "back.xlsx")
    bring(study, tmp_path / "back.xlsx")
    ratings = study.ratings.by_panel()
    assert {(one.question, one.answer.value, one.language) for one in ratings} == {
        (questions[question].hash, value, language) for question, (_, value) in given.items()
    }
    rater = ratings[0].asking.rater
    assert consent_due(study, rater, Role.RATER) is None
    assert study.sittings.background(rater).drafting == "often"
    assert f"{len(ratings)} in {name} (model-translated)" in next(_translated(study))


def test_a_table_may_say_yes_and_no_in_any_language():
    assert meanings(["Oui", "non", "Sí", "yes", "Je ne sais pas"], None) == [
        *("yes", "no", "yes", "yes"),
        None,
    ]
    assert level_of("si", ["No", "Yes"], yes_or_no=True) == 1


def test_letters_are_written_in_the_language_chosen(study, sastos):
    add_texts(study, sastos, "We deplore it.")
    make_round(study)
    token_for(study, "Ana", Role.RATER)
    subject, text = letter_to(study, "Ana", Role.RATER, "LINK", "fr")
    assert (subject, text[:12]) == ("Invitation à une étude", "Bonjour Ana,")
    assert "\n\nLINK\n\n" in text
    assert re.search(r"\d+ de \w+ de \d{4}", letter_to(study, "Ana", Role.RATER, None, "es")[1])
    with pytest.raises(InputError, match="en, es, fr"):
        letter_to(study, "Ana", Role.RATER, None, "de")


def test_a_title_in_french_or_spanish_ends_no_sentence():
    parts = [
        "Vino el Sr. Paz con la Dra. Olen.",
        "MM. Roy et Dax aussi.",
        "Go to the UN.",
        "In May.",
        "Yes.",
    ]
    text = " ".join(parts)
    assert [text[start:stop] for start, stop in sentences(text)] == parts
    long = f"El Consejo {'expresa su preocupación y ' * 17}libera a la Dra. Mira Olen."
    assert cut(long) == [(0, len(long))]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (FRENCH, "fr"),
        ("Condenamos la violencia en Sastos.", "es"),
        ("يدين المجلس العنف ضد المتظاهرين في المنطقة", "ar"),
        ("理事会强烈谴责针对平民的暴力行为", "zh"),
        ("Condemned.", None),
        ("Condemns violence; demands immediate release; urges independent investigation.", None),
        ("inter alia, mutatis mutandis, ad hoc envoy, coup d'état condemned", None),
        ("Osnesal, Wetreysau, Ogrua, Pepryae, Preasau, Ogrea, Snuania concur.", None),
        ("We recall the words « liberté, égalité, fraternité » of the charter.", None),
        ("", None),
    ],
)
def test_only_what_is_plainly_another_language_is_named(text, found):
    assert other_language(text, "en") == found


def test_the_phrase_judge_refuses_another_language_and_stores_no_score(study, sastos):
    add_texts(study, sastos, FRENCH)
    [stored] = study.items.all()
    item = stored.as_item(sastos.scenario.rubric, ["condemnation"])
    with pytest.raises(InputError, match="only English, and this text seems to be in French"):
        wait(driver.judge_item(study, phrase_judge(sastos), item))
    assert study.ratings.current() == []
    assert phrase_judge(sastos).read(item) == {}
    with pytest.raises(ScenarioError, match="is in French"):
        phrase_judge(changed(sastos, language="fr"))
