import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annotation.core.errors import StudyError
from annotation.study import Study, migrations
from tests.support import scripted_runs


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchone()[0]


def make(path):
    with Study.open(path, create=True) as study:
        return study.id


def newer(path):
    make(path)
    sql(path, "PRAGMA user_version = 999")


def truncated(path):
    make(path)
    path.write_bytes(path.read_bytes()[:5000])


def test_a_study_is_in_wal_mode_with_foreign_keys(study, path):
    assert ask(path, "PRAGMA journal_mode") == "wal"
    with pytest.raises(sqlite3.IntegrityError):
        study.items.cut("no such text", 0, 1)


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda path: path.write_text("item,rater,value\n" * 99), "not a Penholder study"),
        (lambda path: path.touch(), "not a Penholder study"),
        (lambda path: sql(path, "CREATE TABLE runs (id)"), "not a Penholder study"),
        (
            lambda path: sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
            "not a Penholder",
        ),
        (newer, "newer Penholder"),
        (truncated, "malformed"),
    ],
)
def test_any_other_file_is_refused_untouched(path, prepare, message):
    prepare(path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(StudyError, match=message):
        make(path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_newer_format_is_seen_while_it_is_still_in_the_log(path):
    make(path)
    crash = "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); "
    subprocess.run(
        [
            sys.executable,
            "-c",
            crash + "c.execute('PRAGMA user_version = 9999'); os._exit(0)",
            path,
        ],
        check=True,
    )
    before = path.read_bytes()
    with pytest.raises(StudyError, match="newer"):
        make(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "message"), [(".", "not a Penholder"), ("no/study.db", "Cannot create")]
)
def test_a_place_that_cannot_hold_a_study(tmp_path, name, message):
    with pytest.raises(StudyError, match=message):
        make(tmp_path / name)


def test_reading_creates_nothing(path):
    with pytest.raises(StudyError, match="no study"), Study.open(path):
        pass
    assert list(path.parent.iterdir()) == []


@pytest.mark.slow
def test_a_kill_while_creating_leaves_no_study(path):
    script = (
        "import os, sys; from annotation.study import Study, migrations\n"
        "real = migrations.migrate\n"
        "migrations.migrate = lambda db: (real(db), os._exit(9))\n"
        "Study.open(sys.argv[1], create=True).__enter__()"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert not path.exists()
    assert make(path)


@pytest.mark.slow
def test_many_creators_get_one_study(tmp_path):
    path = tmp_path / "a name with ?, # and %20.db"
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(make, [path] * 6))) == 1


def test_later_steps_apply_in_order_and_all_or_none(path, sastos, monkeypatch):
    with Study.open(path, create=True) as study:
        [play] = scripted_runs(study, sastos)
    released = migrations.STEPS
    steps = [*released, "CREATE TABLE extra (x);", "INSERT INTO extra VALUES (7);"]
    monkeypatch.setattr(migrations, "STEPS", [*steps, "DROP TABLE missing;"])
    with pytest.raises(StudyError):
        make(path)
    assert ask(path, "PRAGMA user_version") == len(released)
    monkeypatch.setattr(migrations, "STEPS", steps)
    with Study.open(path) as study:
        assert study.runs.all() == [play.run]
    assert (ask(path, "PRAGMA user_version"), ask(path, "SELECT x FROM extra")) == (len(steps), 7)
    [backup] = path.parent.glob("study.backup-format-*.db")
    assert ask(backup, "PRAGMA user_version") == len(released)
    assert ask(backup, "SELECT id FROM runs") == play.run.id
