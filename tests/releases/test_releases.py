"""A study that a release stored opens, whole, in this one."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from annotation.actions.doctor import examine
from annotation.actions.seat import SeatDesk
from annotation.games.delegate.logs import logs_in
from annotation.play.watching import watch
from annotation.rating.answering import Answers
from annotation.reports.roster import roster
from annotation.study import Study
from annotation.study.file import FORMAT
from annotation.study.people import Role
from tests.releases.freeze import HERE, contents, findings, play_on
from tests.support import bring

#: These no longer count a member who only follows the others.
SILENCE = ("misread_silence", "misread_silence_realised")
FROZEN = sorted(file.name.partition(".")[0] for file in HERE.glob("*.sqlite.gz"))
VERDICT = {"verdict", "reason", "more_ratings", "summary"}


def test_todays_format_is_frozen():
    assert f"format-{FORMAT}" in FROZEN


@pytest.mark.slow
@pytest.mark.parametrize("name", FROZEN)
def test_it_reports_the_same_and_its_links_and_runs_go_on(name, path):
    path.write_bytes(gzip.decompress((HERE / f"{name}.sqlite.gz").read_bytes()))
    path.chmod(0o600)
    expected, found = (
        json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes())),
        contents(path),
    )
    assert {row["scenario"] for row in expected["rows"]} >= {
        "sastos",
        "harbour",
        "price",
        "cloud-storage",
    }
    for then, now in zip(expected["rows"], found["rows"], strict=True):
        standing = {key: value for key, value in then.items() if key not in SILENCE}
        assert {key: now[key] for key in standing} == pytest.approx(standing)
        assert all(now[key] <= then[key] for key in SILENCE if key in then)
    assert found["answers"] == expected["answers"]
    # How many rules a run is said to break is a finding, and not what the study stored.
    expected["sizes"].pop("failures", None)
    assert found["sizes"].items() >= expected["sizes"].items()
    assert found["alphas"] == pytest.approx(expected["alphas"])
    assert [check for check in examine(path) if check.status == "problem"] == []

    with Study.open(path) as study:
        for token in expected["tokens"]:
            desk = SeatDesk(path, token)
            assert play_on(study, desk, desk.turn()).stage == "declaring"
        assert {log.fault for log in logs_in(study)} == {None}


@pytest.mark.slow
@pytest.mark.parametrize("name", FROZEN)
def test_each_link_has_its_assignment_and_those_who_had_finished_still_have(name, path):
    path.write_bytes(gzip.decompress((HERE / f"{name}.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO settings VALUES ('rate/rater', '{\"dollars\": 150}')")
    with Study.open(path) as study:
        chairs, raters = (roster(study, role) for role in (Role.CHAIR, Role.RATER))
    assert [(row.state, row.progress) for row in chairs] == [
        ("Done", "4 of 4 cases"),
        ("Working", "0 of 4 cases"),
    ]
    # Until format 6, the roster's rate was everyone's.
    fee = 150 if name in {"format-4", "format-5"} else 0
    assert [(row.state, row.owed) for row in raters] == [("Done", fee)] * 3


def test_a_format_5_study_that_was_rejudged_with_guidance_keeps_that_judge(path):
    """Of those that read the most runs, it had opened on the latest guidance."""
    path.write_bytes(gzip.decompress((HERE / "format-5.sqlite.gz").read_bytes()))
    sql = """
        INSERT INTO rejudgings SELECT id, ?, rubric, 0, '2026-01-02' FROM runs
        WHERE scenario IN (SELECT hash FROM scenarios WHERE name = 'sastos') LIMIT ?
    """
    with closing(sqlite3.connect(path)) as db, db:
        for guide, runs in ((10, 3), (2, 3), (11, 1)):
            db.execute(sql, [f"local/gemma+guide={guide}", runs])
    with Study.open(path) as study:
        adopted = {name: one.judge for name, one in study.adoptions.standing().items()}
    assert adopted == {"sastos": "local/gemma+guide=10"}


def leaves(value, at=()):
    if not isinstance(value, dict | list):
        return {at: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, part in parts for place, leaf in leaves(part, (*at, key)).items()}


def without_what_it_had_wrong(expected):
    # Each person had their own corrected rate, and one that no score can change was widened.
    rows = expected["corrected"].items()
    expected["corrected"] = {k: {**row, "corrected": {}} for k, row in rows if "person/" not in k}
    # A run under the phrase judge was taken for one that a model judge had yet to rate.
    for one in expected["comparisons"]:
        one["people_apart"] = one.pop("people_lacking_judge")
    # People were asked for more ratings where it was the judge that had not rated.
    for judges in expected["by_question"].values():
        for one in judges.values():
            for key in ("reason", "more_ratings", "summary"):
                one.pop(key, None)


def is_an_interval_of_agreement(place):
    """Whether a figure is such an interval, which a release clustered by draft and not by run."""
    return place[0] == "by_question" and any(str(part).endswith("_ci") for part in place)


def was_mended(place):
    """Whether a release's figure is one that CHANGELOG.md says has changed."""
    changed = {"by_panel", "corrected", *SILENCE} & set(place[1:])
    return bool(changed) or (place[0] == "verdicts" and place[2] in VERDICT)


@pytest.mark.slow
@pytest.mark.parametrize("name", FROZEN)
def test_its_comparisons_and_verdicts_stand(name, path):
    path.write_bytes(gzip.decompress((HERE / f"{name}.sqlite.gz").read_bytes()))
    expected = json.loads(gzip.decompress((HERE / f"{name}.findings.json.gz").read_bytes()))
    if name == "format-4":
        without_what_it_had_wrong(expected)
    then = {
        at: leaf for at, leaf in leaves(expected).items() if not is_an_interval_of_agreement(at)
    }
    standing = {place: leaf for place, leaf in then.items() if not was_mended(place)}
    for _ in ("worked out", "as stored"):
        now = leaves(json.loads(json.dumps(findings(path))))
        assert [place for place in then if place not in now] == []
        assert {place: now[place] for place in standing} == pytest.approx(standing)


def test_a_format_4_workbook_goes_on_from_the_copy_that_was_imported(path, tmp_path):
    """That format stored a workbook's answers under "digest:task:question"."""
    path.write_bytes(gzip.decompress((HERE / "format-4.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        sql = """
            SELECT r.id, t.id, t.rubric, json_extract(q.content, '$.id') FROM ratings AS r
            JOIN tasks AS t USING (item, rater, showing, purpose)
            JOIN questions AS q ON hash = question
            WHERE value = 0 AND purpose = 'independent' LIMIT 2
        """
        [(one, *first), (other, *second)] = db.execute(sql).fetchall()
        for number, (task, _, question) in ((one, first), (other, second)):
            # The first was then corrected at the desk.
            later = [(0, f"abc:{task}:{question}"), *[(1, "at-the-desk")] * (number == one)]
            db.executemany(
                f"""INSERT INTO ratings (item, rater, question, showing, purpose, state, value,
                    comment, uncovered, submission, at)
                SELECT item, rater, question, showing, purpose, state, ?, '', 0, ?, at
                FROM ratings WHERE id = {number}""",
                later,
            )
    rows = [f"penholder:{':'.join(map(str, ref))},,{n}," for n, ref in enumerate((first, second))]
    (copy := tmp_path / "copy.csv").write_text("\n".join(rows))
    with Study.open(path) as study:
        result = bring(study, copy)
        assert (result.replaced, result.offered, +result.added) == (1, 0, {})
        for task, _, question in (first, second):
            answers = Answers(study, study.tasks.get(task).asking.rater)
            assert answers.read(f"{task}/{question}")["answer"] == "1"


def test_an_upgrade_renames_a_rounds_batch_and_clears_a_backup_that_was_cut_short(path):
    path.write_bytes(gzip.decompress((HERE / "format-4.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute("UPDATE batches SET kind = 'round'").rowcount
    (left := path.with_name(f".{path.stem}.backup-1.db.tmp")).write_text("Somebody's name")
    with Study.open(path) as study:
        assert {one.stored.kind for one in watch(study)} == {"rejudge"}
    assert not left.exists()
