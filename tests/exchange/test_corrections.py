"""An import can be taken back, a rater's kind put right, and a workbook's hold released."""

import sqlite3
from contextlib import closing

import openpyxl
import pytest

from annotation.actions.exchange import (
    list_holds,
    make_workbook,
    mark_rater,
    release_workbook,
    undo_import,
)
from annotation.actions.researcher import export_study
from annotation.core.errors import InputError
from annotation.study import Study
from tests.exchange.test_import import transcript, values
from tests.exchange.test_offline import filled
from tests.exchange.test_tables import write
from tests.support import (
    bring,
    figures_of,
    make_round,
    open_sheets,
    rater_desk,
    scripted_runs,
    work_through,
)

ROWS = [["item", "Amber", "Birch", "GPT-4"], ["p1", 1, 2, 1], ["p2", 5, 5, 4]]


def everything(study):
    with closing(sqlite3.connect(study.path)) as db:
        names = {
            name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type='table'")
        }
        kept = names - {"actions", "imports"}
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in kept}


def panel_and_judges(study):
    found = figures_of(study)
    return found.raters, list(found.verdicts)


@pytest.mark.parametrize("name", ["GPT-4", "Claude", "claude-3-opus", "Llama 3 70B", "LLM judge"])
def test_a_model_is_never_seated_unasked(study, tmp_path, name):
    path = write(tmp_path / "t.csv", [["item", "Claude Martin", "Birch", name], *ROWS[1:]])
    assert bring(study, path).files[0].raters[name] == "judge"
    assert panel_and_judges(study) == (2, [name])


def test_a_name_that_could_be_either_is_asked_about_unless_it_is_said(study, tmp_path):
    path = write(tmp_path / "t.csv", [["item", "Amber", "Gemma"], ["p1", 1, 2]])
    with pytest.raises(InputError, match="is the rater 'Gemma' a person or a model"):
        bring(study, path)
    bring(study, path, people=["gemma"])
    assert panel_and_judges(study) == (2, [])


def test_a_kind_is_corrected_by_importing_again_or_by_name_and_never_doubled(study, tmp_path):
    path = write(tmp_path / "t.csv", ROWS)
    bring(study, path, people=["GPT-4"])
    before = values(study)
    assert panel_and_judges(study) == (3, [])
    assert not +bring(study, path, judges=["GPT-4"]).added
    assert (values(study), panel_and_judges(study)) == (before, (2, ["GPT-4"]))
    assert [mark_rater(study, "test", "birch", "judge") for _ in range(2)] == [True, False]
    assert not +bring(study, path).added
    assert mark_rater(study, "test", "GPT-4", "person")
    assert (values(study), panel_and_judges(study)) == (before, (2, ["Birch"]))
    rater_desk(study, "Amber")
    with pytest.raises(InputError, match="known only from an imported table"):
        mark_rater(study, "test", "Amber", "judge")


@pytest.mark.slow
def test_an_undone_import_leaves_the_study_as_it_was(study, sastos, tmp_path):
    with Study.open(tmp_path / "other.db", create=True) as other:
        scripted_runs(other, sastos, "timid", queue=True)
        work_through(rater_desk(other, "Theirs"))
        export_study(other, "test", "csv", tmp_path / "export")
    transcript(tmp_path / "runs" / "1", sastos)
    (tmp_path / "p1.txt").write_text("Its words.")
    bring(study, write(tmp_path / "first.csv", [["item", "Amber", "Cedar"], ["p1", 1, 5]]))
    before = everything(study)
    for path, choices in {
        write(tmp_path / "t.csv", ROWS): {},
        tmp_path / "p1.txt": {"scenario": "own-ratings"},
        tmp_path / "runs": {},
        tmp_path / "export": {},
    }.items():
        found = bring(study, path, **choices)
        assert everything(study) != before
        assert undo_import(study, "test", found.number)["ratings"] == found.added["ratings"]
        assert everything(study) == before
        assert not undo_import(study, "test", found.number)


def test_undoing_keeps_what_came_later_and_frees_the_levels(study, sastos, tmp_path):
    first = bring(study, write(tmp_path / "a.csv", ROWS))
    second = bring(study, write(tmp_path / "b.csv", [["item", "Cedar", "Dell"], ["p1", 3, 3]]))
    assert undo_import(study, "test", first.number)["kept"] == 1
    assert set(values(study)) == {("p1", name, "value") for name in ("Cedar", "Dell")}
    undo_import(study, "test", second.number)
    assert values(study) == {}

    transcript(tmp_path / "runs" / "1", sastos)
    runs = bring(study, tmp_path / "runs")
    make_round(study, scenario="sastos")
    with pytest.raises(InputError, match="cannot be undone: a round has drawn its runs"):
        undo_import(study, "test", runs.number)


def test_a_workbook_is_for_a_known_name_and_can_be_released_or_undone(study, sastos, tmp_path):
    scripted_runs(study, sastos)
    make_round(study, raters=1)
    amber = rater_desk(study, "Amber Quill")
    for name, said in (("Amber Quil", "Did you mean Amber Quill"), ("Zed", "places are all taken")):
        with pytest.raises(InputError, match=said):
            make_workbook(study, "test", name, False)
    make_workbook(study, "test", "Zed", False, lambda _: tmp_path / "w.xlsx", new=True)
    [(held, _)] = list_holds(study).values()
    back = filled(openpyxl.load_workbook(tmp_path / "w.xlsx"), tmp_path / "w.xlsx")
    assert open_sheets(amber) == []
    assert release_workbook(study, "test", "zed") == held
    assert (list_holds(study), len(open_sheets(amber))) == ({}, held)
    found = bring(study, back)
    undo_import(study, "test", found.number)
    assert {task.state for task in study.tasks.with_purpose("independent")} == {"held"}
    assert bring(study, back).added == found.added
