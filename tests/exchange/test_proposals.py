"""A table in doubt waits, is accepted or corrected, and is then remembered."""

import json
import shlex
from pathlib import Path

import pytest

import annotation
from annotation.core.errors import InputError
from annotation.study import Study
from tests.cli.conftest import finish, start  # noqa: F401
from tests.cli.test_commands import cli  # noqa: F401
from tests.exchange.test_exports import SAMPLES
from tests.exchange.test_tables import answers, frame, write

HEADER = ["Aussage", "Wer", "Wert", "Dauer"]
GIVEN = [(f"s{n}", who, (n + (who == "Cy")) % 3) for n in range(6) for who in ("Ana", "Bo", "Cy")]


def table(name, batch=0, order=(0, 1, 2, 3)):
    rows = [[f"{item}-{batch}", who, v, 20 + n * n % 7] for n, (item, who, v) in enumerate(GIVEN)]
    return write(Path(name), [[row[n] for n in order] for row in (HEADER, *rows)])


def roles(found):
    return found["files"][0]["columns"]


@pytest.mark.parametrize("command", ["agreement", "import"])
def test_a_command_prints_the_proposal_and_its_options_say_it(cli, finish, command):  # noqa: F811
    table("a.csv")
    said = cli(f"{command} a.csv", 2)
    lines = [line.split() for line in said.splitlines()]
    assert ["item", "rater", "answers", "ignore"] in lines
    assert lines.index(HEADER) + 1 == lines.index(["s0-0", "Ana", "0", "20"])
    assert "6 items, 3 raters, 1 question and 18 ratings. The levels of 'Wert' are 0, 1, 2." in said
    [proposal] = finish(f"{command} a.csv --json", 2)[0]["proposals"]
    assert (proposal["items"], proposal["questions"]) == (6, {"Wert": ["0", "1", "2"]})
    assert not Path("study.db").exists()
    [options] = (line[12:] for line in said.splitlines() if line.startswith("As options: "))
    assert shlex.split(options) == proposal["options"]
    named, accepted = (
        cli(f"{command} a.csv {how} --json --study {n}.db")
        for n, how in enumerate([options, "--yes"])
    )
    assert named.get("added", named) == accepted.get("added", accepted)


@pytest.mark.slow
def test_a_choice_is_remembered_changed_and_forgotten_with_its_import(cli):  # noqa: F811
    for number, name in enumerate("abcd"):
        table(f"{name}.csv", number, (0, 1, 2, 3) if name == "a" else (3, 1, 0, 2))
    cli("import a.csv --yes --dry-run")
    cli("import b.csv", 2)
    cli("import a.csv --yes")
    assert roles(cli("import b.csv --json"))["Dauer"] == "ignore"
    assert cli("agreement c.csv --json")["questions"]["Wert"]["raters"] == 3
    cli("import c.csv --column Dauer=comment")
    assert roles(cli("import d.csv --dry-run --json"))["Dauer"] == "comment"
    cli("imports --undo 3")
    assert roles(cli("import d.csv --dry-run --json"))["Dauer"] == "ignore"
    cli("imports --undo 1")
    assert "is not read yet" in cli("import d.csv", 2)


def test_agreement_remembers_only_in_a_study_that_exists_and_keeps_no_header(cli):  # noqa: F811
    table("a.csv")
    cli("agreement a.csv --yes")
    cli("agreement a.csv", 2)
    cli("invite Rhea --role researcher")
    assert cli("agreement a.csv --yes --json") == cli("agreement a.csv --json")
    with Study.open(Path("study.db")) as study:
        assert "aussage" not in study.setting("layouts").lower()


def test_files_that_all_call_their_rater_the_same_are_told_apart_by_name(cli):  # noqa: F811
    folder = shlex.quote(str(SAMPLES / "29_label_studio_own_installs"))
    assert "Every file calls its rater '1'" in cli(f"import {folder}", 2)
    found = cli(f"import {folder} --yes --json")
    assert found["added"] == {"runs": 0, "items": 8, "ratings": 24}
    assert [name for one in found["files"] for name in one["raters"]] == ["ana", "bo", "cy"]


def test_the_library_raises_the_proposal_and_takes_the_same_answers(tmp_path):
    path = table(tmp_path / "a.csv")
    with pytest.raises(annotation.PenholderError, match=r"6 items, 3 raters.*yes=True") as caught:
        annotation.read_ratings(path)
    assert "--" not in str(caught.value).replace(str(path), "")
    [proposal] = caught.value.as_json()["proposals"]
    named = annotation.read_ratings(path, columns=proposal["columns"], judges=["Cy"])
    assert set(named["rater"][named["judge"]]) == {"Cy"}
    accepted = annotation.read_ratings(path, yes=True)
    assert annotation.agreement(named).as_json() == annotation.agreement(accepted).as_json()


def test_what_the_user_names_is_all_that_is_read(tmp_path):
    rows = [["doc", "part", "question", "weight", "a", "b", "c"]]
    rows += [["d", 1, "x", 2, 1, 2, 3], ["d", 2, "y", 5, 3, 3, 3]]
    named = {"doc": "item", "part": "item", "a": "answers", "b": "answers"}
    path = write(tmp_path / "t.csv", rows)
    assert set(frame(path, columns=named)) == {"item", "rater", "value"}
    assert answers(path, columns=named) == {
        ("d | 1", "a"): 1, ("d | 1", "b"): 2, ("d | 2", "a"): 3, ("d | 2", "b"): 3,
    }  # fmt: skip


def test_an_object_is_no_answer_even_if_it_is_named(tmp_path):
    rows = [["item", "a", "b"], ["p", 1, json.dumps({"x": 1})], ["q", 2, json.dumps({"x": 2})]]
    with pytest.raises(InputError, match=r"row 2: .* is nested"):
        frame(write(tmp_path / "t.csv", rows), columns={"a": "answers", "b": "answers"}, yes=True)


def test_headers_of_two_parts_are_asked_about_and_can_be_read_either_way(tmp_path):
    header = ["item", *(f"{who}_{what}" for who in ("ana", "bo", "cy") for what in ("tone", "aim"))]
    path = write(tmp_path / "t.csv", [header, ["p", 1, 2, 1, 2, 1, 3], ["q", 3, 1, 3, 1, 2, 1]])
    with pytest.raises(InputError, match="name the rater, then the question"):
        frame(path)
    said = [{"yes": True}, {"headers": "question,rater"}, {"headers": "whole"}]
    assert [frame(path, **one)["rater"].nunique() for one in said] == [3, 2, 6]


def test_counts_of_answers_are_not_taken_for_raters(tmp_path):
    rows = [["item", "low", "mid", "high"], *([f"p{n}", n, 4 - n, 1] for n in range(5))]
    with pytest.raises(InputError, match="seem to count answers"):
        frame(write(tmp_path / "t.csv", rows), yes=True)


def test_a_column_on_the_scale_that_follows_no_rater_is_asked_about_and_kept(tmp_path):
    rows = [[f"p{n}", n % 5, n % 5, 1 + n // 5] for n in range(10)]
    path = write(tmp_path / "t.csv", [["item", "Ana", "Bo", "Wave"], *rows])
    with pytest.raises(InputError, match="'Wave' may be no rater"):
        frame(path)
    assert [frame(path, **s)["rater"].nunique() for s in ({"yes": True}, {"people": ["Wave"]})] == [
        3,
        3,
    ]
