"""Every request to a model, with its prompt, its reply and its cost."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from sqlite_utils import Database

from annotation.core.prompt import Prompt
from annotation.llm.costs import Spending
from annotation.llm.wire import (
    SECOND,
    TRIAL,
    Call,
    CallFault,
    Completion,
    NightJob,
    Parameters,
    Place,
    Result,
    Usage,
    Waiting,
)
from annotation.study.store import Row, Store, new_id, now

_CALLS = """
    SELECT c.*, s.content AS system_text, u.content AS user_text, j.content AS schema_text
    FROM calls AS c JOIN prompt_parts AS s ON s.id = c.system
    JOIN prompt_parts AS u ON u.id = c.user LEFT JOIN prompt_parts AS j ON j.id = c.schema
"""
_IS_TRIAL = f"key GLOB '{TRIAL}*'"
SPENDING = f"""
    count(*) FILTER (WHERE NOT {_IS_TRIAL}) AS calls,
    total(cost) AS known, count(*) - count(cost) AS unknown,
    total(coalesce(cost, worst_cost)) AS ceiling
"""


@dataclass(frozen=True)
class StoredCall:
    """A recorded request to a model, with its reply or its fault, and its cost."""

    call: Call
    server: str
    parameters: Parameters
    worst_cost: float | None
    sent_at: str
    ended_at: str | None
    #: How its reply ended, or the kind of fault. None if it is in flight, or was in a kill.
    ending: str | None
    detail: str | None
    reply: Completion | None
    cost: float | None
    unusable: str | None


@dataclass(frozen=True)
class Tally:
    """The calls that one model made for one run, as its player or as a judge."""

    run: str | None
    model: str
    judging: bool
    #: False for calls made after the run had ended.
    in_play: bool
    spending: Spending
    replies: int
    unusable: int
    #: Over the replies that reported their usage.
    mean_output: float | None


class Calls(Store):
    """The store of model calls, which is the gateway's `Ledger`. New ones belong to `batch`."""

    def __init__(self, db: Database, batch: int | None = None) -> None:
        super().__init__(db)
        self._batch = batch

    def for_batch(self, batch: int) -> tuple["Calls", "Jobs"]:
        """Return the ledgers of calls and of overnight jobs that record under one batch."""
        calls = Calls(self._db, batch)
        return calls, Jobs(self._db, calls)

    def reply_to(self, key: str) -> Completion | None:
        """Return the stored reply to the call with this key, if there is one."""
        row = self._row("SELECT * FROM calls WHERE key = ? AND text NOTNULL ORDER BY id", key)
        return _reply(row) if row else None

    def sent(
        self,
        call: Call,
        server: str,
        parameters: Parameters,
        worst: float | None,
        job: str | None = None,
    ) -> int:
        """Record a call before it leaves, and return its number."""
        with self.writing():
            return self._add(call, server, parameters, worst, {"sent_at": now(), "job": job})

    def ended(self, number: int, result: Result) -> None:
        """Record the reply or the fault of the call that `sent` numbered."""
        if isinstance(result, CallFault):
            row: Row = {"ending": result.kind, "detail": str(result), "cost": result.cost}
        else:
            row = {**vars(result), "usage": result.usage and json.dumps(vars(result.usage))}
        self._update(number, row | {"ended_at": now()})

    def unusable(self, key: str, reason: str) -> None:
        """Record why a call's reply could not be used."""
        sql = "UPDATE calls SET unusable = ? WHERE key = ? AND text NOTNULL"
        self._db.execute(sql, [reason, key])

    def copy(self, stored: StoredCall, place: Place) -> None:
        """Add a call that was made during a run played elsewhere."""
        call = replace(stored.call, place=place)
        with self.writing():
            number = self._add(
                call,
                stored.server,
                stored.parameters,
                stored.worst_cost,
                {"sent_at": stored.sent_at},
            )
            if stored.reply:
                self.ended(number, stored.reply)
            columns = ("ended_at", "ending", "detail", "cost", "unusable")
            self._update(number, {c: getattr(stored, c) for c in columns} | {"in_play": True})

    def of_run(self, run_id: str | None) -> list[StoredCall]:
        """List a run's calls, or with None those that belong to no run."""
        rows = self._rows(f"{_CALLS} WHERE c.run IS ? ORDER BY c.id", run_id)
        return [_stored(row) for row in rows]

    def spent_on_items(self, model: str, items: Sequence[str]) -> Spending:
        """Sum a judge model's spending on these items, outside the play of any run."""
        sql = f"""
            SELECT {SPENDING} FROM calls
            WHERE model = ? AND NOT in_play AND item IN (SELECT value FROM json_each(?))
        """  # noqa: S608
        return Spending(**self._rows(sql, model, json.dumps(items))[0])

    def spent_in_play(self, player: str) -> Spending:
        """Sum the spending on all calls made during a player's runs."""
        sql = f"""
            SELECT {SPENDING} FROM calls
            WHERE in_play AND run IN (SELECT run FROM seats WHERE player = ?)
        """  # noqa: S608
        return Spending(**self._rows(sql, player)[0])

    def spent_by_batch(self, *, on_trials: bool = False) -> dict[int | None, Spending]:
        """Sum the spending by batch. Under None are the calls that no batch here made.

        With `on_trials`, only trial calls count, and what a withdrawal erased, since that too
        belongs to no run.
        """
        sql = f"""
            SELECT batch, sum(calls) AS calls, total(known) AS known, sum(unknown) AS unknown,
                total(ceiling) AS ceiling
            FROM (
                SELECT batch, {SPENDING} FROM calls WHERE {_IS_TRIAL} OR NOT ? GROUP BY batch
                UNION ALL SELECT batch, calls, known, unknown, ceiling FROM erased_costs
            ) GROUP BY batch
        """  # noqa: S608
        return {row.pop("batch"): Spending(**row) for row in self._rows(sql, on_trials)}

    def spent(self) -> Spending:
        """Give the study's one figure for money spent, with trial calls and erased ones in it."""
        return sum(self.spent_by_batch().values(), Spending())

    def cost_of_a_draft(self) -> dict[str, float | None]:
        """Return by judge the mean cost of one sample's rating of a whole text, with retries.

        None if the cost of any reply is unknown. A model's second steps are under ">" and its name.
        """
        sql = f"""
            WITH readings AS (
                SELECT iif(c.step > ?1, '>', '') || c.model AS model, total(c.cost) AS cost,
                    max(c.cost ISNULL) AS unknown FROM calls AS c
                JOIN items AS i ON i.id = c.item JOIN texts AS t ON t.id = i.text
                WHERE c.text NOTNULL AND NOT c.{_IS_TRIAL}
                AND (i.start, i.stop) = (0, length(t.body)) AND c.system = (
                    SELECT system FROM calls WHERE (item, model) = (c.item, c.model)
                    AND (step > ?1) = (c.step > ?1) ORDER BY id
                )
                GROUP BY c.model, c.item, c.step
            )
            SELECT model, iif(max(unknown), NULL, avg(cost)) AS cost FROM readings GROUP BY model
        """  # noqa: S608
        return {row["model"]: row["cost"] for row in self._rows(sql, SECOND)}

    def refused(self, replies: int) -> set[str]:
        """Find the runs that ever failed, with `replies` or more unusable replies to a turn."""
        sql = """
            SELECT run FROM calls JOIN runs ON runs.id = run
            WHERE failures AND item ISNULL AND unusable NOTNULL
            GROUP BY run, step HAVING count(*) >= ?
        """
        return {row["run"] for row in self._rows(sql, replies)}

    def tallies(self) -> list[Tally]:
        """Total the calls by run, model, role and whether in play, without trial calls."""
        sql = f"""
            SELECT run, model, item NOTNULL AS judging, in_play, {SPENDING},
                count(text) AS replies,
                count(unusable) AS unusable, avg(json_extract(usage, '$.output')) AS mean_output
            FROM calls WHERE NOT {_IS_TRIAL} GROUP BY run, model, judging, in_play
        """  # noqa: S608
        return [
            Tally(
                row["run"],
                row["model"],
                bool(row["judging"]),
                bool(row["in_play"]),
                Spending(row["calls"], row["known"], row["unknown"], row["ceiling"]),
                row["replies"],
                row["unusable"],
                row["mean_output"],
            )
            for row in self._rows(sql)
        ]

    def _add(
        self, call: Call, server: str, parameters: Parameters, worst: float | None, more: Row
    ) -> int:
        """Insert a call's row, linked to its run and its prompt's parts, and return its id."""
        sql = """
            SELECT t.run, r.id NOTNULL AND r.finished_at ISNULL AS in_play
            FROM items AS i JOIN texts AS t ON t.id = i.text LEFT JOIN runs AS r ON r.id = t.run
            WHERE i.id = ?
        """
        origin = self._row(sql, call.place.item) if call.place.item else None
        row = {
            "key": call.key,
            **vars(call.place),
            **(origin or {"in_play": True}),
            "model": call.model,
            "server": server,
            "parameters": json.dumps(vars(parameters)),
            **{
                name: self._part(text)
                for name, text in asdict(call.prompt).items()
                if text is not None
            },
            "worst_cost": worst,
            "batch": self._batch,
            **more,
        }
        return self._insert("calls", row)

    def _part(self, text: str) -> int:
        """Return the id of a prompt's part, storing it first if it is new."""
        digest = hashlib.sha256(text.encode()).digest()
        kept = self._row("SELECT id FROM prompt_parts WHERE hash = ?", digest)
        return (
            kept["id"] if kept else self._insert("prompt_parts", {"hash": digest, "content": text})
        )

    def _update(self, number: int, values: Row) -> None:
        """Set some columns of one call's row."""
        columns = ", ".join(f"{column} = ?" for column in values)
        self._db.execute(f"UPDATE calls SET {columns} WHERE id = ?", [*values.values(), number])  # noqa: S608


class Jobs(Store):
    """The store of jobs sent to providers' batch APIs, which is the gateway's `NightLedger`."""

    def __init__(self, db: Database, calls: Calls) -> None:
        super().__init__(db)
        self._calls = calls

    def open(
        self, calls: Sequence[tuple[Call, float | None]], server: str, parameters: Parameters
    ) -> NightJob:
        """Record a new job and its calls, each with its worst cost, before it is submitted."""
        row: Row = {"token": f"penholder-{new_id()}", "model": calls[0][0].model, "made_at": now()}
        row["size"] = len(calls)
        with self._for_good():
            self._insert("jobs", row)
            for call, worst in calls:
                self._calls.sent(call, server, parameters, worst, row["token"])
        return _job(row)

    def is_wanted(self, call: Call) -> bool:
        """Say whether a call's item or run is still there, since its author may have withdrawn."""
        sql = """
            SELECT 1 WHERE (?1 ISNULL OR EXISTS (SELECT 1 FROM items WHERE id = ?1))
            AND (?2 ISNULL OR EXISTS (SELECT 1 FROM runs WHERE id = ?2))
        """
        return bool(self._row(sql, call.place.item or None, call.place.run))

    def update(self, job: NightJob) -> None:
        """Store a job's id at the provider, and whether the provider failed to find it."""
        sql = "UPDATE jobs SET remote = ?, missed = ? WHERE token = ?"
        with self._for_good():
            self._db.execute(sql, [job.remote, job.missed, job.token])

    def has_answered(self, model: str) -> bool:
        """Say whether any overnight job has brought a usable reply from this model."""
        sql = """
            SELECT 1 FROM calls
            WHERE model = ? AND job NOTNULL AND text NOTNULL AND unusable ISNULL LIMIT 1
        """
        return bool(self._row(sql, model))

    def unended(self) -> list[NightJob]:
        sql = "SELECT token, model, made_at, size, remote, missed FROM jobs WHERE ended_at ISNULL"
        return list(map(_job, self._rows(sql)))

    def waiting(self, job: NightJob) -> list[Waiting]:
        """List a job's requests, without any that a withdrawal has deleted."""
        sql = "SELECT id, key, parameters, worst_cost FROM calls WHERE job = ? ORDER BY id"
        rows = self._db.execute(sql, [job.token])
        return [Waiting(n, key, Parameters(**json.loads(p)), worst) for n, key, p, worst in rows]

    def end(self, job: NightJob, results: Mapping[int, Result]) -> None:
        """Store a job's results, by the number of each request, and mark it as ended."""
        with self._for_good():
            own = {one.number for one in self.waiting(job)}
            for number in own & results.keys():
                self._calls.ended(number, results[number])
            self._db.execute("UPDATE jobs SET ended_at = ? WHERE token = ?", [now(), job.token])

    @contextmanager
    def _for_good(self) -> Iterator[None]:
        """Open a transaction that waits for the disk, so that no job is paid for twice."""
        [usual] = self._db.execute("PRAGMA synchronous").fetchone()
        self._db.execute("PRAGMA synchronous = FULL")
        try:
            with self.writing():
                yield
        finally:
            self._db.execute(f"PRAGMA synchronous = {usual}")


def _job(row: Row) -> NightJob:
    row["made_at"] = datetime.fromisoformat(row["made_at"])
    return NightJob(**row)


def _reply(row: Row) -> Completion:
    plain = ("ending", "text", "thinking", "detail", "answered_by", "host", "cost")
    usage = Usage(**json.loads(row["usage"])) if row["usage"] else None
    return Completion(**{name: row[name] for name in plain}, usage=usage)


def _stored(row: Row) -> StoredCall:
    """Build a `StoredCall` from its row."""
    prompt = Prompt(row["system_text"], row["user_text"], row["schema_text"])
    plain = ("server", "worst_cost", "sent_at", "ended_at", "ending", "detail", "cost", "unusable")
    return StoredCall(
        call=Call(row["key"], Place(row["run"], row["item"], row["step"]), row["model"], prompt),
        parameters=Parameters(**json.loads(row["parameters"])),
        reply=None if row["text"] is None else _reply(row),
        **{name: row[name] for name in plain},
    )
