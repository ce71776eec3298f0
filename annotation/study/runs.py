"""The run record: its terms and append-only events, and the scores worked out from them."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlite_utils import Database

from annotation.core.base import MOVE, Event
from annotation.core.errors import InputError
from annotation.study.people import PERSON, kind_of
from annotation.study.store import Row, Store, new_id, now

_RUNS = """
    SELECT r.*, sc.name AS scenario_name, ru.number AS rubric_number,
        (SELECT json_group_array(json_array(seat, player, privileged))
         FROM (SELECT * FROM seats WHERE run = r.id ORDER BY rowid)) AS seats
    FROM runs AS r
    JOIN scenarios AS sc ON sc.hash = r.scenario
    JOIN rubrics AS ru ON ru.id = r.rubric
"""

#: The number of scores written in one transaction, so that nobody's save waits long.
_CHUNK = 100


@dataclass(frozen=True)
class Seated:
    """The player in a seat, and whether it sees the whole state in place of the seat's view."""

    player: str
    privileged: bool = False


@dataclass(frozen=True)
class Terms:
    """A run's set-up: everything that is fixed before its first event."""

    version: str
    seed: int
    seats: Mapping[str, Seated]
    judge: str | None
    options: Mapping[str, Any]
    #: The researcher allowed a judge from a player's own company.
    same_company: bool = False
    #: A person's first try at the seat. It is in no list of runs, and nothing of it is rated.
    warm_up: bool = False


@dataclass(frozen=True)
class Run:
    """One stored play of a scenario, or one imported output, without its events."""

    id: str
    scenario: str
    scenario_hash: str
    rubric_id: int
    rubric_number: int
    terms: Terms
    started_at: str
    finished_at: str | None
    #: Why it cannot go on, until it is tried again. A failed run has no outcome.
    failure: str | None
    failures: int

    @property
    def player(self) -> str:
        """One name for the table: the player, or each seat's in order."""
        players = [seated.player for seated in self.terms.seats.values()]
        return players[0] if len(set(players)) == 1 else " + ".join(players)

    @property
    def label(self) -> str:
        """The player's name for display, marked if it is privileged."""
        return self.player + (" (privileged)" if self.privileged else "")

    @property
    def by_person(self) -> bool:
        return any(kind_of(seated.player) == PERSON for seated in self.terms.seats.values())

    @property
    def privileged(self) -> bool:
        return any(seated.privileged for seated in self.terms.seats.values())


@dataclass(frozen=True)
class Rejudging:
    """The record that a run was rated by another judge or rubric than it was played under."""

    run: str
    judge: str
    rubric_id: int
    same_company: bool


class Runs(Store):
    def add(
        self, scenario_hash: str, rubric_id: int, terms: Terms, run_id: str | None = None
    ) -> str:
        run_id = run_id or new_id()
        with self.writing():
            self._insert(
                "runs",
                {
                    "id": run_id,
                    "scenario": scenario_hash,
                    "version": terms.version,
                    "seed": terms.seed,
                    "options": json.dumps(terms.options, sort_keys=True),
                    "rubric": rubric_id,
                    "judge": terms.judge,
                    "same_company": terms.same_company,
                    "warm_up": terms.warm_up,
                    "started_at": now(),
                },
            )
            for seat, seated in terms.seats.items():
                self._insert("seats", {"run": run_id, "seat": seat, **vars(seated)})
        return run_id

    def get(self, run_id: str) -> Run:
        row = self._row(f"{_RUNS} WHERE r.id = ?", run_id)
        if row is None:
            raise InputError("There is no such run.")
        return _run(row)

    def has(self, run_id: str) -> bool:
        return self._row("SELECT 1 FROM runs WHERE id = ?", run_id) is not None

    def all(self) -> list[Run]:
        """List every run except warm-ups, the oldest first."""
        return [_run(row) for row in self._rows(f"{_RUNS} WHERE NOT warm_up ORDER BY r.rowid")]

    def progress(self) -> tuple[object, ...]:
        """Give a mark that changes when a run finishes, or is left out or taken back."""
        sql = """
            SELECT count(finished_at), max(finished_at), (SELECT max(id) FROM actions) FROM runs
        """
        return tuple(self._db.execute(sql).fetchone())

    def played_by(self, player: str, *, warm_up: bool = False) -> list[Run]:
        """List a player's runs, the oldest first: its real ones, or else its warm-ups."""
        where = "WHERE r.id IN (SELECT run FROM seats WHERE player = ?) AND warm_up = ?"
        rows = self._rows(f"{_RUNS} {where} ORDER BY r.rowid", player, warm_up)
        return [_run(row) for row in rows]

    def events(self, run_id: str) -> list[Event]:
        rows = self._rows("SELECT * FROM events WHERE run = ? ORDER BY number", run_id)
        return [Event(r["number"], r["actor"], r["kind"], json.loads(r["body"])) for r in rows]

    def ids(self) -> list[str]:
        """List the id of every run except warm-ups, the oldest first."""
        return [
            run
            for (run,) in self._db.execute("SELECT id FROM runs WHERE NOT warm_up ORDER BY rowid")
        ]

    def written(self) -> Iterator[tuple[str, str]]:
        """Yield the run id and the text of each string in any player's move."""
        sql = """
            SELECT e.run, part.atom FROM events AS e, json_tree(e.body) AS part
            WHERE e.kind = ? AND part.type = 'text'
        """
        yield from self._db.execute(sql, [MOVE])

    def last_event(self, run_id: str) -> int:
        """Return the number of a run's last event, or 0 if it has none."""
        [row] = self._rows("SELECT coalesce(max(number), 0) AS n FROM events WHERE run = ?", run_id)
        return int(row["n"])

    def append(self, run_id: str, event: Event) -> None:
        body = json.dumps(event.body, ensure_ascii=False)
        self._insert("events", {"run": run_id, **vars(event), "body": body, "at": now()})

    def finish(self, run_id: str) -> None:
        """Mark a run as finished, and drop its stored scores, since ratings may have come."""
        sql = "UPDATE runs SET finished_at = coalesce(finished_at, ?) WHERE id = ?"
        with self.writing():
            self._db.execute(sql, [now(), run_id])
            self._db.execute("DELETE FROM scores WHERE run = ?", [run_id])

    def fail(self, run_id: str, reason: str) -> None:
        """Record why a run cannot go on, and count the failure."""
        sql = "UPDATE runs SET failure = ?, failures = failures + 1 WHERE id = ?"
        self._db.execute(sql, [reason, run_id])

    def retry(self, run_id: str) -> None:
        """Clear a run's failure, so that it can go on."""
        self._db.execute("UPDATE runs SET failure = NULL WHERE id = ?", [run_id])

    def date(self, run_id: str, started_at: str, finished_at: str | None) -> None:
        """Set the start and finish times of a run that was played elsewhere."""
        sql = "UPDATE runs SET started_at = ?, finished_at = ? WHERE id = ?"
        self._db.execute(sql, [started_at, finished_at, run_id])

    def discard_if_unplayed(self, run_id: str) -> None:
        """Drop a run that never began, as when its player's name was misspelt."""
        played = """
            SELECT 1 FROM events WHERE run = ?1 AND kind = 'move'
            UNION ALL SELECT 1 FROM runs WHERE id = ?1 AND failures
            UNION ALL SELECT 1 FROM calls WHERE run = ?1 AND (text NOTNULL OR cost IS NOT 0)
        """
        with self.writing():
            if not self._row(played, run_id):
                self._db.execute("DELETE FROM events WHERE run = ?", [run_id])
                self._db.execute("DELETE FROM seats WHERE run = ?", [run_id])
                self._db.execute("DELETE FROM runs WHERE id = ?", [run_id])

    def add_rejudging(self, done: Rejudging) -> None:
        row = {"run": done.run, "judge": done.judge, "rubric": done.rubric_id, "at": now()}
        self._insert("rejudgings", {**row, "same_company": done.same_company}, if_new=True)

    def rejudgings(self) -> list[Rejudging]:
        rows = self._rows("SELECT * FROM rejudgings ORDER BY rowid")
        return [Rejudging(r["run"], r["judge"], r["rubric"], bool(r["same_company"])) for r in rows]

    def keep_unsent(self, run_id: str, seat: str, follows: int, fields: Mapping[str, str]) -> None:
        """Save what a person has typed toward the move that would follow event `follows`."""
        sql = "INSERT OR REPLACE INTO unsent VALUES (?, ?, ?, ?)"
        self._db.execute(sql, [run_id, seat, follows, json.dumps(fields)])

    def unsent(self, run_id: str, seat: str, follows: int) -> dict[str, str]:
        """Return what a person has typed toward the move that would follow event `follows`."""
        sql = "SELECT fields FROM unsent WHERE (run, seat, follows) = (?, ?, ?)"
        row = self._row(sql, run_id, seat, follows)
        return json.loads(row["fields"]) if row else {}


def _run(row: Row) -> Run:
    seats = {seat: Seated(player, bool(more)) for seat, player, more in json.loads(row["seats"])}
    options, marks = json.loads(row["options"]), map(bool, (row["same_company"], row["warm_up"]))
    return Run(
        id=row["id"],
        scenario=row["scenario_name"],
        scenario_hash=row["scenario"],
        rubric_id=row["rubric"],
        rubric_number=row["rubric_number"],
        terms=Terms(row["version"], row["seed"], seats, row["judge"], options, *marks),
        started_at=row["started_at"],
        finished_at=row["finished_at"],
        failure=row["failure"],
        failures=row["failures"],
    )


class Scoring(NamedTuple):
    """The key of a score: a run, and the judge and rubric whose ratings it is read by."""

    run: str
    #: Empty for a run that has no judge.
    judge: str
    rubric_id: int


class Scores(Store):
    """The cache of finished runs' computed scores."""

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._waiting: list[tuple[object, ...]] = []

    def stored(self, stamp: str, run_id: str | None = None) -> dict[Scoring, str]:
        """Return the scores that the code of this `stamp` computed, for one run or for all."""
        sql = "SELECT run, judge, rubric, body FROM scores WHERE stamp = ?"
        rows = self._db.execute(
            *((f"{sql} AND run = ?", [stamp, run_id]) if run_id else (sql, [stamp]))
        )
        return {Scoring(*row[:3]): row[3] for row in rows}

    def last_rating(self) -> int:
        """Return the id of the study's latest rating, or 0 if it has none."""
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM ratings").fetchone()[0])

    def keep(self, scoring: Scoring, stamp: str, body: str, last_rating: int) -> None:
        """Queue a score for `flush`, which drops it if the judge has rated the run meanwhile."""
        self._waiting.append((*scoring, stamp, body, last_rating))

    def flush(self, *, writing: bool = False) -> None:
        """Write the queued scores. Inside a transaction it does so only with `writing`.

        A study that is read-only or full does without them.
        """
        sql = """
            INSERT OR REPLACE INTO scores SELECT id, ?2, ?3, ?4, ?5 FROM runs WHERE id = ?1
            AND NOT EXISTS (
                SELECT 1 FROM texts AS t CROSS JOIN items AS i CROSS JOIN ratings AS r
                WHERE t.run = ?1 AND i.text = t.id AND (r.rater, r.item) = (?2, i.id) AND r.id > ?6
            )
        """
        if self._db.conn.in_transaction and not writing:
            return
        waiting, self._waiting = self._waiting, []
        with suppress(sqlite3.OperationalError):
            for start in range(0, len(waiting), _CHUNK):
                with self.writing():
                    self._db.conn.executemany(sql, waiting[start : start + _CHUNK])
