"""What researchers did: the log, and each batch's plan and progress."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass

from annotation.study.store import Store, now

#: Who acts when no link is involved.
COMMAND_LINE = "command line"


@dataclass(frozen=True)
class Action:
    """One entry in the log of what researchers did."""

    at: str
    #: A researcher's name, or their pseudonym once they have withdrawn.
    who: str
    what: str


class Actions(Store):
    """The append-only log of what researchers did."""

    def add(self, who: str, what: str) -> None:
        self._insert("actions", {"at": now(), "who": who, "what": what})

    def add_if_writable(self, who: str, what: str) -> None:
        """Log an action if the study can be written to, so a read-only one can be exported."""
        with suppress(sqlite3.OperationalError):
            self.add(who, what)

    def all(self) -> list[Action]:
        sql = """
            SELECT at, coalesce(p.name, who) AS who, what
            FROM actions LEFT JOIN people AS p ON p.pseudonym = who ORDER BY id
        """
        return [Action(**row) for row in self._rows(sql)]


@dataclass(frozen=True)
class StoredBatch:
    id: int
    kind: str
    #: The plan and the progress, as JSON.
    plan: str
    progress: str
    started_at: str
    stop_asked_at: str | None
    ended_at: str | None


class Batches(Store):
    """The store of batches, each with its plan and its progress."""

    def add(self, kind: str, plan: str, progress: str) -> int:
        row = {"kind": kind, "plan": plan, "progress": progress, "started_at": now()}
        return self._insert("batches", row)

    def report(self, batch: int, progress: str, *, ended: bool = False) -> None:
        """Store a batch's progress, and whether it has ended."""
        sql = "UPDATE batches SET progress = ?, ended_at = ? WHERE id = ?"
        self._db.execute(sql, [progress, now() if ended else None, batch])

    def ask_to_stop(self, batch: int) -> bool:
        """Ask a running batch to stop. Return False if it has ended, or was asked before."""
        sql = """
            UPDATE batches SET stop_asked_at = ?
            WHERE id = ? AND stop_asked_at ISNULL AND ended_at ISNULL
        """
        return self._db.execute(sql, [now(), batch]).rowcount > 0

    def must_stop(self, batch: int) -> bool:
        """Say whether someone has asked a batch to stop."""
        return bool(
            self._row("SELECT 1 FROM batches WHERE id = ? AND stop_asked_at NOTNULL", batch)
        )

    def latest(self, count: int = -1) -> list[StoredBatch]:
        """List the latest `count` batches, the newest first, or by default all of them."""
        rows = self._rows("SELECT * FROM batches ORDER BY id DESC LIMIT ?", count)
        return [StoredBatch(**row) for row in rows]
