"""Rating rounds, their items, and which rater has been dealt which."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field

from annotation.core.data import Data
from annotation.core.errors import InputError
from annotation.study.ratings import Asking, Purpose
from annotation.study.store import Row, Store, now

_ROUNDS = """
    SELECT r.*, s.name AS scenario_name FROM rounds AS r JOIN scenarios AS s ON s.hash = r.scenario
"""
_ENTRIES = """
    SELECT e.*, t.author, t.run, t.source FROM entries AS e
    JOIN items AS i ON i.id = e.item JOIN texts AS t ON t.id = i.text
"""

State = Literal["held", "done", "skipped", "returned"]

_PURPOSES: tuple[Purpose, ...] = ("independent", "repeat", "practice", "trial", "guess")
_TASKS = """
    SELECT t.*, coalesce(t.expected, e.seconds) AS expected_seconds
    FROM tasks AS t JOIN entries AS e USING (round, item)
"""
#: In an audit, a task's id goes on with this and the places of its questions, as a bit mask.
_ASKS = "q"


class Auditing(Data):
    """The design of an audit round. Each stratum of the round's `frame` is in a random order."""

    #: Each rater's time for items.
    seconds: float
    #: The most that this may grow to. It is less only while the time is enough for every run.
    most: float = 0
    #: For each run of the frame: its stratum, and whether the judge's pass was in doubt.
    strata: tuple[str, ...]
    doubtful: tuple[bool, ...]
    #: By player, its claim on the panel's time once there is a verdict on the judge.
    focus: dict[str, float] = Field(default_factory=dict)


class Audited(Data):
    """What an audit knows of one of its items. A passage has only its `key`."""

    #: Items with the same key must get the same answers, so only one of them is asked.
    key: str
    scenario_hash: str = ""
    version: str = ""
    seed: int = 0
    #: The values that the run was played under.
    judged: dict[str, int] = Field(default_factory=dict)
    #: The item and the questions to begin with, if not the whole text and all of them.
    opening: tuple[str, tuple[str, ...]] | None = None
    twice: bool = False
    #: It is a disputed sentence that several runs share, and every rater is asked about it.
    recurs: bool = False


class Staffing(Data):
    """A rating round's design: how its items were sampled and how raters share them."""

    #: How many raters are expected, and how many of them rate each item.
    raters: int
    per_item: int
    #: What each rater's share should take, with the guide and the practice.
    minutes: float | None = None
    #: For each rater: hidden repeats, and drafts whose author they are asked to guess.
    repeats: int = 0
    guesses: int = 0
    #: How the sample was drawn, for the record.
    sampling: dict[str, object] | None = None
    #: The runs whose final drafts could have been drawn.
    frame: tuple[str, ...] = ()
    #: Or else the round whose sample it takes over, and the hash of the question that it asks anew.
    follows: dict[str, object] | None = None
    audit: Auditing | None = None
    #: By when the raters are asked to have finished. Nothing closes on it.
    due: date | None = None


@dataclass(frozen=True)
class Round:
    """A set of items put to the panel: a sample of texts, or a trial of a proposed ruling."""

    id: int
    kind: Literal["sample", "trial"]
    title: str
    scenario: str
    scenario_hash: str
    rubric_id: int
    staffing: Staffing
    closed_at: str | None


@dataclass(frozen=True)
class Entry:
    """An item's place in a round: the questions to ask, and how it was sampled."""

    item: str
    part: Literal["whole", "passage", "practice", "example"]
    questions: tuple[str, ...]
    #: How long it should take.
    seconds: float
    #: The probability of being drawn for this round. None for an item that somebody chose.
    probability: float | None = None
    stratum: str = ""
    #: The probability that a draw at random would have given it, over the one that it had.
    weight: float = 1.0
    #: A practice item's answer, or the one that a proposed ruling would give.
    expected: int | None = None
    explanation: str = ""
    audit: Audited | None = None


@dataclass(frozen=True)
class Entered(Entry):
    """A stored entry, with its round and its text's author, run and source."""

    round: int = 0
    author: str | None = None
    run: str | None = None
    #: Entries that answer the same source have the same number here. It is 0 for one with none.
    source: int = 0


_KEPT = 16
_read: dict[tuple[object, ...], list[Entered]] = {}


class Rounds(Store):
    def add(
        self,
        kind: str,
        title: str,
        scenario_hash: str,
        rubric_id: int,
        staffing: Staffing,
        entries: Iterable[Entry],
    ) -> Round:
        """Store and open a round with its entries, and return it."""
        row = {"kind": kind, "title": title, "scenario": scenario_hash, "rubric": rubric_id}
        with self.writing():
            design = staffing.model_dump_json()
            number = self._insert("rounds", {**row, "design": design, "opened_at": now()})
            self.extend(number, entries)
        return self.get(number)

    def extend(self, number: int, entries: Iterable[Entry]) -> None:
        """Add entries to a round."""
        names = [*Entry.__dataclass_fields__]
        rows = [
            vars(entry)
            | {
                "round": number,
                "questions": json.dumps(entry.questions),
                "audit": entry.audit and entry.audit.model_dump_json(),
            }
            for entry in entries
        ]
        sql = (
            f"INSERT INTO entries (round, {', '.join(names)}) VALUES (:round, :{', :'.join(names)})"  # noqa: S608
        )
        with self.writing():
            self._db.conn.executemany(sql, rows)

    def get(self, number: int) -> Round:
        row = self._row(f"{_ROUNDS} WHERE r.id = ?", number)
        if row is None:
            raise InputError(f"There is no round {number}.")
        return _round(row)

    def all(self) -> list[Round]:
        return [_round(row) for row in self._rows(f"{_ROUNDS} ORDER BY r.id")]

    def open_ones(self) -> list[Round]:
        """List the open rounds in the order that they are dealt: rulings' trials first."""
        sql = f"{_ROUNDS} WHERE closed_at ISNULL ORDER BY kind != 'trial', r.id"
        return [_round(row) for row in self._rows(sql)]

    def entries(self, number: int) -> list[Entered]:
        """Give a round's entries. They are read once, since every deal needs them all."""
        sql = """
            SELECT count(*), max(entries.rowid), item, opened_at FROM entries, rounds
            WHERE round = ?1 AND id = ?1
        """
        key = (number, *self._db.execute(sql, [number]).fetchone())
        if (found := _read.get(key)) is None:
            if len(_read) >= _KEPT:
                _read.clear()
            rows = self._rows(f"{_ENTRIES} WHERE e.round = ? ORDER BY e.rowid", number)
            found = _read[key] = [_entry(row) for row in rows]
        return list(found)

    def entry(self, number: int, item: str) -> Entered:
        [row] = self._rows(f"{_ENTRIES} WHERE (e.round, e.item) = (?, ?)", number, item)
        return _entry(row)

    def sampled(self) -> list[Entered]:
        """List every round's entries that were sampled from the study's texts."""
        rows = self._rows(f"{_ENTRIES} WHERE part IN ('whole', 'passage') ORDER BY e.rowid")
        return [_entry(row) for row in rows]

    def set_closed(self, number: int, *, closed: bool) -> None:
        sql = "UPDATE rounds SET closed_at = ? WHERE id = ?"
        self._db.execute(sql, [now() if closed else None, self.get(number).id])

    def restaff(self, number: int, staffing: Staffing) -> None:
        """Replace a round's design."""
        sql = "UPDATE rounds SET design = ? WHERE id = ?"
        self._db.execute(sql, [staffing.model_dump_json(), number])

    def move_on(self, number: int, rubric_id: int) -> None:
        """Switch a round to a new rubric. A task that is begun keeps the old one."""
        with self.writing():
            self._db.execute("UPDATE rounds SET rubric = ? WHERE id = ?", [rubric_id, number])
            self._db.execute(
                """
                UPDATE tasks SET rubric = ?
                WHERE round = ? AND state != 'done' AND NOT answered AND purpose != 'repeat'
                """,
                [rubric_id, number],
            )


def _round(row: Row) -> Round:
    return Round(
        **{name: row[name] for name in ("id", "kind", "title", "closed_at")},
        scenario=row["scenario_name"],
        scenario_hash=row["scenario"],
        rubric_id=row["rubric"],
        staffing=Staffing.model_validate_json(row["design"]),
    )


def _entry(row: Row) -> Entered:
    row["questions"] = tuple(json.loads(row["questions"]))
    row["audit"] = row["audit"] and Audited.model_validate_json(row["audit"])
    row["source"] = source_number(row["source"])
    return Entered(**row)


def source_number(source: str) -> int:
    """Hash a source text to a number, or return 0 if it is empty."""
    return int.from_bytes(hashlib.blake2b(source.encode(), digest_size=8).digest()) if source else 0


@dataclass(frozen=True)
class Task:
    """One showing of an item to one rater, and how far they are with it."""

    id: str
    round: int
    item: str
    asking: Asking
    rubric_id: int
    #: The questions to ask. It is empty if the rater answered them all in an earlier round.
    questions: tuple[str, ...]
    #: A task is returned when others took its item while its rater was away.
    state: State
    answered: int
    seconds: float
    expected_seconds: float
    seen_at: str


class Tasks(Store):
    def add(
        self,
        round_id: int,
        item: str,
        asking: Asking,
        rubric_id: int,
        questions: Sequence[str],
        expected: float | None = None,
    ) -> Task:
        """Deal an item to a rater with these questions, and return the new task."""
        sql = """
            SELECT opened_at, questions, audit NOTNULL FROM rounds JOIN entries ON round = id
            WHERE (id, item) = (?, ?)
        """
        opened_at, offered, audited = self._db.execute(sql, [round_id, item]).fetchone()
        task_id = _task_id(opened_at, item, asking)
        if audited and asking.purpose != "guess":
            mask = sum(2**n for n, name in enumerate(json.loads(offered)) if name in questions)
            task_id += f"{_ASKS}{mask:x}"
        row = {
            "id": task_id,
            "round": round_id,
            "item": item,
            **vars(asking),
            "rubric": rubric_id,
            "questions": json.dumps(questions),
            "state": "held" if questions else "done",
            "answered": 0,
            "seconds": 0.0,
            "seen_at": now(),
            "dealt_at": now(),
            "expected": expected,
        }
        self._insert("tasks", row)
        return _task(self._rows(f"{_TASKS} WHERE t.id = ?", row["id"])[0])

    def get(self, task_id: str) -> Task | None:
        row = self._row(f"{_TASKS} WHERE t.id = ?", task_id)
        return _task(row) if row else None

    def possible(self, rater: str) -> dict[str, tuple[int, str, Asking]]:
        """Return the round, item and asking of each task a rater could be dealt, by id stem."""
        dealt = {(t.round, t.item, t.asking) for t in self.of_rater(rater) if _ASKS not in t.id}
        sql = "SELECT round, item, opened_at FROM entries JOIN rounds ON id = round"
        askings = [asking_for(rater, purpose) for purpose in _PURPOSES]
        return {
            _task_id(opened_at, item, asking): (round_id, item, asking)
            for round_id, item, opened_at in self._db.execute(sql)
            for asking in askings
            if (round_id, item, asking) not in dealt
        }

    def of_rater(self, rater: str) -> list[Task]:
        """List a rater's tasks, in the order dealt."""
        rows = self._rows(f"{_TASKS} WHERE t.rater = ? ORDER BY t.rowid", rater)
        return [_task(row) for row in rows]

    def of_round(self, round_id: int) -> list[Task]:
        rows = self._rows(f"{_TASKS} WHERE t.round = ? ORDER BY t.rowid", round_id)
        return [_task(row) for row in rows]

    def last(self) -> int:
        """Return the rowid of the latest task, as a mark for `since`."""
        return int(self._db.execute("SELECT coalesce(max(rowid), 0) FROM tasks").fetchone()[0])

    def since(self, mark: int) -> list[Task]:
        """List the tasks that were dealt after `last` gave this mark."""
        return list(map(_task, self._rows(f"{_TASKS} WHERE t.rowid > ? ORDER BY t.rowid", mark)))

    def holders(self, round_id: int, purpose: str, since: str) -> list[tuple[str, str]]:
        """List each item with a rater who has done it, or has held it since `since`."""
        sql = """
            SELECT item, rater FROM tasks WHERE round = ? AND purpose = ?
            AND (state = 'done' OR state = 'held' AND seen_at >= ?)
        """
        return self._db.execute(sql, [round_id, purpose, since]).fetchall()

    def steered(self) -> set[tuple[str, str]]:
        """Return the pairs of item and rater that an audit dealt because of earlier answers."""
        sql = """
            SELECT item, rater FROM tasks AS t JOIN entries AS e USING (round, item)
            WHERE purpose = 'independent' GROUP BY item, rater
            HAVING NOT max(
                e.audit ISNULL OR json_extract(e.audit, '$.twice') AND t.questions = e.questions
            )
        """
        return set(self._db.execute(sql).fetchall())

    def with_purpose(self, purpose: str) -> list[Task]:
        rows = self._rows(f"{_TASKS} WHERE t.purpose = ? ORDER BY t.rowid", purpose)
        return [_task(row) for row in rows]

    def set_state(self, task_id: str, state: State) -> None:
        self._db.execute("UPDATE tasks SET state = ? WHERE id = ?", [state, task_id])

    def skip(self, task_id: str) -> None:
        """Mark a task as skipped, so others can have its item. Its rater may still return."""
        sql = "UPDATE tasks SET state = 'skipped' WHERE id = ? AND state = 'held'"
        self._db.execute(sql, [task_id])

    def record(self, task: Task, rubric_id: int, answered: int, seconds: float) -> None:
        """Store how many of a task's questions are answered, and add to its time."""
        state = "done" if answered == len(task.questions) else "held"
        self._db.execute(
            """
            UPDATE tasks SET rubric = ?, answered = ?, seconds = seconds + ?, state = ?, seen_at = ?
            WHERE id = ?
            """,
            [rubric_id, answered, seconds, state, now(), task.id],
        )

    def held_ahead(self) -> dict[str, tuple[int, str]]:
        """Return by rater how many items a workbook holds in open rounds, and until when."""
        sql = """
            SELECT rater, count(*), max(seen_at) FROM tasks WHERE state = 'held' AND seen_at > ?
            AND purpose NOT IN ('practice', 'guess')
            AND round IN (SELECT id FROM rounds WHERE closed_at ISNULL) GROUP BY rater
        """
        return {rater: (n, until) for rater, n, until in self._db.execute(sql, [now()])}

    def release(self, rater: str, long_ago: str) -> None:
        """Free the items that a rater's workbook holds. Its answers still count later."""
        sql = "UPDATE tasks SET seen_at = ? WHERE rater = ? AND state = 'held' AND seen_at > ?"
        self._db.execute(sql, [long_ago, rater, now()])

    def renew(self, rater: str, since: str, until: str | None = None) -> None:
        """Extend the rater's hold on each task that they were last seen with after `since`."""
        sql = """
            UPDATE tasks SET seen_at = max(seen_at, ?)
            WHERE rater = ? AND state = 'held' AND seen_at >= ?
        """
        self._db.execute(sql, [until or now(), rater, since])


def asking_for(rater: str, purpose: Purpose) -> Asking:
    """Build a rater's `Asking` for a purpose. A repeat is the item's second showing."""
    return Asking(rater, 2 if purpose == "repeat" else 1, purpose)


def stem_of(task_id: str) -> str:
    """Return a task's id without the suffix by which an audit encodes its questions."""
    return task_id.partition(_ASKS)[0]


def questions_in(task_id: str, entry: Entry) -> tuple[str, ...]:
    """Decode from a task's id which of its entry's questions it asks."""
    if entry.audit is None:
        return () if _ASKS in task_id else entry.questions
    found = re.fullmatch(rf"\w+{_ASKS}([1-9a-f][0-9a-f]*)", task_id)
    mask = int(found[1], 16) if found else 0
    if mask >> len(entry.questions):
        return ()
    return tuple(name for n, name in enumerate(entry.questions) if mask >> n & 1)


def _task_id(opened_at: str, item: str, asking: Asking) -> str:
    """Derive a task's id, which survives a restored backup and tells a rater nothing."""
    named = f"{opened_at} {item} {asking.rater} {asking.purpose}"
    # A letter first, or a spreadsheet would read "1234e56" as a number.
    return f"a{hashlib.sha256(named.encode()).hexdigest()[:15]}"


def _task(row: Row) -> Task:
    plain = ("id", "round", "item", "state", "answered", "seconds", "expected_seconds", "seen_at")
    return Task(
        **{name: row[name] for name in plain},
        asking=Asking(row["rater"], row["showing"], row["purpose"]),
        rubric_id=row["rubric"],
        questions=tuple(json.loads(row["questions"])),
    )
