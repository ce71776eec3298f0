"""The connection, and what the parts of a study share: transactions, ids and the clock.

SQLite before 3.51.3 can lose commits if one connection restarts the log while another begins a
checkpoint (sqlite.org/wal.html, "The WAL-Reset Bug"). Its automatic checkpoints take no write lock,
so they are off. Ours are made while that lock is held, when nobody can restart the log.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from annotation.core.errors import StudyError

BUSY_SECONDS = 30
IN_MEMORY = Path(":memory:")
#: A longer log is folded into the file, and is cut to this when it restarts.
LOG_BYTES = 4_000_000
#: Less than any study, so a log this short has restarted since the file was written anew.
_RESTARTED_BYTES = 65_536

Row = dict[str, Any]


class Connection(Database):
    """A durable SQLite connection in WAL mode, which makes its own checkpoints."""

    def __init__(self, path: Path) -> None:
        self._path, self._changes, self._checkpointed_at = path.resolve(), 0, 0
        self._log = Path(f"{self._path}-wal")
        raw = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        try:
            super().__init__(raw, execute_plugins=False)
            mode = raw.execute("PRAGMA journal_mode = WAL").fetchone()[0]
            if mode != "wal" and path != IN_MEMORY:
                raise StudyError(
                    f"SQLite cannot keep a write-ahead log for {path}, so people could not work "
                    "side by side. Move it to a local disk."
                )
            # "Saved" must still be true after a power cut. On macOS that takes fullfsync.
            raw.executescript(f"""
                PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
                PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {LOG_BYTES};
            """)
        except BaseException:
            raw.close()
            raise

    def execute(self, sql: str, parameters: Any = None) -> sqlite3.Cursor:
        """Run SQL, and then checkpoint the write-ahead log if that is due."""
        cursor = super().execute(sql, parameters)
        self._fold_if_due()
        return cursor

    def commit(self) -> None:
        """Commit, and then checkpoint the write-ahead log if that is due."""
        super().commit()
        self._fold_if_due()

    def rewrite(self) -> bool:
        """Vacuum the file and restart its log. Return False if a long reader prevents that."""
        self.conn.execute("VACUUM")
        version = self.conn.execute("PRAGMA user_version").fetchone()[0]
        deadline = time.monotonic() + BUSY_SECONDS
        self.conn.execute("PRAGMA journal_size_limit = 0")
        try:
            while self._log_size() > _RESTARTED_BYTES:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.05)  # Others write in between.
                self._checkpoint()
                # The first write after a whole checkpoint restarts the log.
                self.conn.execute(f"PRAGMA user_version = {version}")
        finally:
            self.conn.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        return True

    def _fold_if_due(self) -> None:
        """Checkpoint the write-ahead log, if a committed write has left it too large."""
        if self.conn.in_transaction or self.conn.total_changes == self._changes:
            return
        self._changes, size = self.conn.total_changes, self._log_size()
        if size <= LOG_BYTES:
            self._checkpointed_at = 0
        # A long reader keeps the log from restarting, and trying at every commit would not help.
        elif abs(size - self._checkpointed_at) > LOG_BYTES / 8 and self._checkpoint():
            self._checkpointed_at = size

    def _checkpoint(self) -> bool:
        """Checkpoint the log under the write lock. False if the lock or the disk is not free."""
        # A connection cannot checkpoint inside its own transaction, so it takes two.
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(self._path, timeout=0.02)) as holder,
            closing(sqlite3.connect(self._path, timeout=0.02)) as copier,
        ):
            copier.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            holder.execute("BEGIN IMMEDIATE")
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            return True
        return False

    def _log_size(self) -> int:
        try:
            return self._log.stat().st_size
        except FileNotFoundError:  # A study in memory has none.
            return 0


def new_id() -> str:
    """Return a random id, which says nothing about order or origin."""
    # A letter first, or a spreadsheet would read "1234e56" as a number.
    return secrets.choice("abcdef") + secrets.token_hex(8)[1:]


def now() -> str:
    """Return the present UTC time in ISO format, to the millisecond."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


class Store:
    """The base of each part of a study, with its transactions and query helpers."""

    def __init__(self, db: Database) -> None:
        self._db = db

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a write transaction, which is all or nothing and may be nested.

        The write lock is taken first. A transaction that starts by reading cannot wait for it
        later: SQLite fails it at once if another writer has committed in between.
        """
        if self._db.conn.in_transaction:
            with self._db.atomic():
                yield
            return
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Open a read transaction, which sees one snapshot whatever others write meanwhile."""
        with self._db.atomic():
            yield

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        cursor = self._db.conn.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def _row(self, sql: str, *parameters: object) -> Row | None:
        return next(iter(self._rows(sql, *parameters)), None)

    def _insert(self, table: str, row: Row, *, if_new: bool = False) -> int:
        """Insert one row and give its rowid. Table and column names come only from our code."""
        marks = ", ".join("?" * len(row))
        conflict = " ON CONFLICT DO NOTHING" if if_new else ""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks}){conflict}"  # noqa: S608
        return self._db.execute(sql, list(row.values())).lastrowid or 0

    def _rewrite(self, changes: Iterable[tuple[str, list[object] | Row]]) -> None:
        """Run SQL with the append-only triggers lifted. Call it inside a transaction."""
        guards = self._rows("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'")
        for guard in guards:
            self._db.execute(f"DROP TRIGGER {guard['name']}")
        for sql, parameters in changes:
            self._db.execute(sql, parameters)
        for guard in guards:
            self._db.execute(guard["sql"])
