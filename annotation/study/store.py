"""What the parts of a study share: the connection, transactions, ids and the clock."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlite_utils import Database

Row = dict[str, Any]


def new_id() -> str:
    """Random, so that an id says nothing about order or origin."""
    # A letter first, or a spreadsheet would read "1234e56" as a number.
    return secrets.choice("abcdef") + secrets.token_hex(8)[1:]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Store:
    def __init__(self, db: Database) -> None:
        self._db = db

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, and may be nested.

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
        """See the study as it was at one moment, whatever others write meanwhile."""
        with self._db.atomic():
            yield

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        return list(self._db.query(sql, parameters))

    def _row(self, sql: str, *parameters: object) -> Row | None:
        return next(iter(self._rows(sql, *parameters)), None)

    def _insert(self, table: str, row: Row, *, if_new: bool = False) -> int:
        """Insert one row and give its rowid. Table and column names come only from our code."""
        marks = ", ".join("?" * len(row))
        conflict = " ON CONFLICT DO NOTHING" if if_new else ""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks}){conflict}"  # noqa: S608
        return self._db.execute(sql, list(row.values())).lastrowid or 0
