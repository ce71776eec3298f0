"""The write-ahead log is really on, stays short, and is folded only under the write lock."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from annotation.core.errors import StudyError
from annotation.study import Study
from annotation.study.store import LOG_BYTES

WRITER = """
import sys
from annotation.study import Study
with Study.open(sys.argv[1]) as study, study.hurrying():
    for number in range(300):
        study.set(f"{sys.argv[2]} {number}", "x" * 40_000)
"""


def log_size(path):
    return Path(f"{path}-wal").stat().st_size


def fill(study, logs):
    for number in range(logs * 20):
        study.set("filler", str(number % 10) * (LOG_BYTES // 20))


def test_commits_reach_the_disk_and_sqlite_never_checkpoints_unasked(study):
    names = ("fullfsync", "synchronous", "wal_autocheckpoint")
    assert [study._db.execute(f"PRAGMA {name}").fetchone()[0] for name in names] == [1, 2, 0]


def test_a_place_with_no_write_ahead_log_is_refused(path, monkeypatch):
    """SQLite's own driver for file systems that have no shared memory."""
    connect = partial(sqlite3.connect, uri=True)
    monkeypatch.setattr(
        sqlite3, "connect", lambda file, **more: connect(f"file:{file}?vfs=unix-dotfile", **more)
    )
    with pytest.raises(StudyError, match="local disk"), Study.open(path, create=True):
        pass
    assert list(path.parent.iterdir()) == []


def test_nobody_can_restart_the_log_during_a_checkpoint(study, path, monkeypatch):
    connect, refusals = sqlite3.connect, []

    def try_to_write(sql):
        if "wal_checkpoint" in sql:
            with closing(connect(path, timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                    refusals.append(None)
                except sqlite3.OperationalError as error:
                    refusals.append(error.sqlite_errorname)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(try_to_write)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with Study.open(path) as own:
        fill(own, 3)
        own.sweep()
    assert len(refusals) >= 3
    assert set(refusals) == {"SQLITE_BUSY"}


def test_the_log_shrinks_again_after_a_long_read(study, path):
    with Study.open(path) as reader, reader.reading():
        assert reader.id
        fill(study, 3)
        assert log_size(path) > 2 * LOG_BYTES
    fill(study, 1)
    assert log_size(path) < 1.2 * LOG_BYTES


@pytest.mark.slow
def test_processes_that_write_side_by_side_lose_nothing(study, path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0] * 3
    assert all(study.setting(f"{name} {number}") for name in "abc" for number in range(300))
    assert (study.damage(), log_size(path) < 2 * LOG_BYTES) == ([], True)
