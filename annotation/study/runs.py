"""The run record: provenance, seats, append-only events, and text not yet sent."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.errors import InputError
from annotation.games.base import Event
from annotation.study.store import Row, Store, new_id, now

_RUNS = """
    SELECT r.*, sc.name AS scenario_name, ru.number AS rubric_number,
        (SELECT json_group_array(json_array(seat, player, privileged))
         FROM (SELECT * FROM seats WHERE run = r.id ORDER BY rowid)) AS seats
    FROM runs AS r
    JOIN scenarios AS sc ON sc.hash = r.scenario
    JOIN rubrics AS ru ON ru.id = r.rubric
"""


@dataclass(frozen=True)
class Seated:
    player: str
    privileged: bool = False


@dataclass(frozen=True)
class Terms:
    """Everything that is fixed before the first event."""

    version: str
    seed: int
    seats: Mapping[str, Seated]
    judge: str | None
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    id: str
    scenario: str
    scenario_hash: str
    rubric_id: int
    rubric_number: int
    terms: Terms
    started_at: str
    finished_at: str | None

    @property
    def player(self) -> str:
        """One name for the table: the player, or each seat's in order."""
        players = [seated.player for seated in self.terms.seats.values()]
        return players[0] if len(set(players)) == 1 else " + ".join(players)

    @property
    def privileged(self) -> bool:
        return any(seated.privileged for seated in self.terms.seats.values())


@dataclass(frozen=True)
class Unsent:
    revision: int
    fields: Mapping[str, str]


class Runs(Store):
    def add(self, scenario_hash: str, rubric_id: int, terms: Terms) -> str:
        run_id = new_id()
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

    def all(self) -> list[Run]:
        return [_run(row) for row in self._rows(f"{_RUNS} ORDER BY r.rowid")]

    def played_by(self, player: str) -> list[Run]:
        where = "WHERE r.id IN (SELECT run FROM seats WHERE player = ?) ORDER BY r.rowid"
        return [_run(row) for row in self._rows(f"{_RUNS} {where}", player)]

    def events(self, run_id: str) -> list[Event]:
        rows = self._rows("SELECT * FROM events WHERE run = ? ORDER BY number", run_id)
        return [Event(r["number"], r["actor"], r["kind"], json.loads(r["body"])) for r in rows]

    def last_event(self, run_id: str) -> int:
        [row] = self._rows("SELECT coalesce(max(number), 0) AS n FROM events WHERE run = ?", run_id)
        return int(row["n"])

    def append(self, run_id: str, event: Event) -> None:
        body = json.dumps(event.body, ensure_ascii=False)
        self._insert("events", {"run": run_id, **vars(event), "body": body, "at": now()})

    def finish(self, run_id: str) -> None:
        self._db.execute("UPDATE runs SET finished_at = ? WHERE id = ?", [now(), run_id])

    def keep_unsent(self, run_id: str, seat: str, follows: int, unsent: Unsent) -> None:
        """Keep the highest revision, in whatever order they arrive."""
        self._db.execute(
            """
            INSERT INTO unsent VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET revision = excluded.revision, fields = excluded.fields
            WHERE excluded.revision > revision
            """,
            [run_id, seat, follows, unsent.revision, json.dumps(unsent.fields)],
        )

    def unsent(self, run_id: str, seat: str, follows: int) -> Unsent | None:
        sql = "SELECT * FROM unsent WHERE (run, seat, follows) = (?, ?, ?)"
        row = self._row(sql, run_id, seat, follows)
        return Unsent(row["revision"], json.loads(row["fields"])) if row else None


def _run(row: Row) -> Run:
    seats = {seat: Seated(player, bool(more)) for seat, player, more in json.loads(row["seats"])}
    return Run(
        id=row["id"],
        scenario=row["scenario_name"],
        scenario_hash=row["scenario"],
        rubric_id=row["rubric"],
        rubric_number=row["rubric_number"],
        terms=Terms(row["version"], row["seed"], seats, row["judge"], json.loads(row["options"])),
        started_at=row["started_at"],
        finished_at=row["finished_at"],
    )
