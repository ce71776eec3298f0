import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest

from annotation.core.errors import InputError
from annotation.exchange.offline import workbook_for
from annotation.rating import dealing
from annotation.study import Study
from tests.support import (
    add_texts,
    bring,
    make_round,
    open_sheets,
    rater_desk,
    scripted_runs,
    seat_desk,
    work_through,
)


def opened(study, name="Offline"):
    return openpyxl.load_workbook(io.BytesIO(workbook_for(study, name)[1]))


def boxes(book, sheet="Items"):
    """Each answer's cell, with the choices of its drop-down."""
    for check in book[sheet].data_validations.dataValidation:
        choices = [
            cell.value
            for [cell] in book["Lists"][check.formula1.partition("!")[2].replace("$", "")]
        ]
        for cells in check.sqref.ranges:
            yield book[sheet][cells.coord], choices


def filled(book, path, choose=lambda choices: choices[1], agree=True):
    for cell, choices in boxes(book):
        cell.value = choose(choices)
    for cell, choices in boxes(book, "Start here") if agree else ():
        cell.value = choices[-1]
    book.save(path)
    return path


def test_a_workbook_is_blind_and_comes_back_as_the_raters_own_answers(study, sastos, tmp_path):
    [play] = scripted_runs(study, sastos, "no-toll")
    scripted_runs(study, sastos)
    add_texts(study, sastos, '=HYPERLINK("x") We deplore this.\n\n+We urge an inquiry.')
    round_ = make_round(study, raters=1, minutes=40, repeats=2, practice=True)
    archive = zipfile.ZipFile(io.BytesIO(workbook_for(study, "Offline")[1]))
    everything = b"".join(map(archive.read, archive.namelist()))
    secrets = ["no-toll", "phrases", play.run.id, "Offline", "repeat", "<f>"]
    secrets += [hidden for item in study.items.all() for hidden in (item.id, item.text_id)]
    assert [secret for secret in secrets if secret.encode() in everything] == []
    assert sastos.scenario.rubric.rulings[1].text.partition(",")[0].encode() in everything

    book = opened(study)
    asked = [t for t in study.tasks.of_round(round_.id) if t.asking.purpose != "practice"]
    total = sum(len(task.questions) for task in asked)
    assert len(asked) > dealing.HAND
    with pytest.raises(InputError, match="has not consented"):
        bring(study, filled(book, tmp_path / "back.xlsx", agree=False))
    assert bring(study, filled(book, tmp_path / "back.xlsx")).added == {"ratings": total}
    own = [r for r in study.ratings.current() if r.asking.rater != "phrases"]
    assert {(r.answer.value, r.asking.purpose) for r in own} == {(1, "independent"), (1, "repeat")}
    assert {study.tasks.get(task.id).state for task in asked} == {"done"}

    # One change replaces one answer, and the older copy does not undo it.
    cell, choices = next(boxes(book))
    cell.value, cell.offset(0, 1).value = choices[-1], "Unclear."
    book.save(tmp_path / "later.xlsx")
    later = bring(study, tmp_path / "later.xlsx")
    assert (+later.added, later.replaced) == ({}, 1)
    assert not +bring(study, tmp_path / "back.xlsx", tmp_path / "later.xlsx").added
    assert study.ratings.current()[-1].answer.model_dump(include={"state", "comment"}) == {
        "state": "cant_tell",
        "comment": "Unclear.",
    }


def test_its_items_are_held_and_blanks_stay_open(study, sastos, tmp_path, monkeypatch):
    scripted_runs(study, sastos)
    make_round(study, raters=2, per_item=1, minutes=6)
    book = opened(study)
    monkeypatch.setattr(dealing, "LEASE", timedelta(days=-7))
    other = rater_desk(study, "Online")
    work_through(other)
    assert other.worklist().spare == 0
    assert not +bring(study, filled(book, tmp_path / "b.xlsx", lambda _: None)).added
    assert open_sheets(rater_desk(study, "offline"))


def test_refusals(study, sastos, tmp_path):
    with pytest.raises(InputError, match="No open round"):
        workbook_for(study, "Offline")
    scripted_runs(study, sastos, queue=True)
    seat_desk(study, "Both")
    with pytest.raises(InputError, match="yet to chair"):
        workbook_for(study, "Both")
    book = opened(study)
    with pytest.raises(InputError, match=r"b.xlsx, row \d+ \('9'\): it has a value that is off"):
        bring(study, filled(book, tmp_path / "b.xlsx", lambda _: 9))
    with Study.scratch() as other, pytest.raises(InputError, match="another study"):
        bring(other, filled(book, tmp_path / "b.xlsx"))


@pytest.fixture
def book(study, sastos):
    add_texts(study, sastos, "We note it.\n\nWe deplore it.")
    make_round(study, raters=1, questions=["condemnation"])
    return opened(study)


def values(study):
    return {r.answer.value for r in study.ratings.current() if r.asking.rater != "phrases"}


def notes_of(result):
    return " ".join(note for file in result.files for note in file.notes)


def test_a_note_beside_no_answer_is_kept_and_is_no_answer(study, book, tmp_path):
    cell, _ = next(boxes(book))
    cell.offset(0, 1).value = "I could not decide."
    result = bring(study, filled(book, tmp_path / "b.xlsx", lambda _: None))
    assert (values(study), +result.added) == (set(), {})
    assert "kept as notes: 1" in notes_of(result)
    sheets = open_sheets(rater_desk(study, "Offline"))
    assert [a["comment"] for s in sheets for a in s.answers.values()] == ["I could not decide."]


def test_copies_that_could_be_in_either_order_are_not_guessed_at(study, book, tmp_path):
    one, two = (filled(book, tmp_path / f"{n}.xlsx", lambda c, n=n: c[n]) for n in (0, 1))
    with pytest.raises(InputError, match="Import the later copy by itself"):
        bring(study, one, two)
    assert values(study) == set()
    for copy in (one, two, one):
        result = bring(study, copy)
    assert (values(study), result.replaced) == ({1}, 0)
    assert "This very file was imported before" in notes_of(result)
    cleared = bring(study, filled(book, tmp_path / "blank.xlsx", lambda _: None))
    assert (values(study), "whose answers stand" in notes_of(cleared)) == ({1}, True)


def test_a_second_workbook_does_not_know_what_the_first_said(study, book, tmp_path):
    second = opened(study)
    added = bring(study, filled(book, tmp_path / "1.xlsx")).added["ratings"]
    result = bring(study, filled(second, tmp_path / "2.xlsx", lambda choices: choices[0]))
    assert (values(study), result.offered, result.replaced) == ({1}, added, 0)


def test_a_workbook_made_after_a_restored_backup_comes_back(study, sastos, tmp_path):
    scripted_runs(study, sastos, queue=True)
    study.people.register("Offline")
    backup = study.back_up()
    path = filled(opened(study), tmp_path / "b.xlsx")
    with Study.open(backup) as restored:
        assert bring(restored, path).added == bring(study, path).added
        assert values(restored) == {1}
