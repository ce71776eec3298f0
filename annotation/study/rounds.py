"""Rating rounds, and the items that each puts before the panel."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from annotation.errors import InputError
from annotation.games.data import Data
from annotation.study.store import Row, Store, now

_ROUNDS = """
    SELECT r.*, s.name AS scenario_name FROM rounds AS r JOIN scenarios AS s ON s.hash = r.scenario
"""
_ENTRIES = """
    SELECT e.*, t.author, t.run FROM entries AS e
    JOIN items AS i ON i.id = e.item JOIN texts AS t ON t.id = i.text
"""


class Staffing(Data):
    """How a round's items are shared out."""

    #: How many raters are expected, and how many of them rate each item.
    raters: int
    per_item: int
    #: For each rater: hidden repeats, and drafts whose author they are asked to guess.
    repeats: int = 0
    guesses: int = 0
    #: How the sample was drawn, for the record.
    sampling: dict[str, object] | None = None
    #: The runs whose final drafts could have been drawn.
    frame: tuple[str, ...] = ()
    #: Or else the round whose sample it takes over, and the hash of the question that it asks anew.
    follows: dict[str, object] | None = None


@dataclass(frozen=True)
class Round:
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
    item: str
    part: Literal["whole", "passage", "practice", "example"]
    questions: tuple[str, ...]
    #: How long it should take.
    seconds: float
    #: Of being drawn for this round. None for an item that somebody chose.
    probability: float | None = None
    stratum: str = ""
    #: The probability that a draw at random would have given it, over the one that it had.
    weight: float = 1.0
    #: A practice item's answer, or the one that a proposed ruling would give.
    expected: int | None = None
    explanation: str = ""


@dataclass(frozen=True)
class Entered(Entry):
    """An entry as it is read back."""

    round: int = 0
    author: str | None = None
    run: str | None = None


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
        row = {"kind": kind, "title": title, "scenario": scenario_hash, "rubric": rubric_id}
        with self.writing():
            design = staffing.model_dump_json()
            number = self._insert("rounds", {**row, "design": design, "opened_at": now()})
            for entry in entries:
                values = {name: getattr(entry, name) for name in Entry.__dataclass_fields__}
                questions = json.dumps(entry.questions)
                self._insert("entries", {**values, "round": number, "questions": questions})
        return self.get(number)

    def get(self, number: int) -> Round:
        row = self._row(f"{_ROUNDS} WHERE r.id = ?", number)
        if row is None:
            raise InputError(f"There is no round {number}.")
        return _round(row)

    def all(self) -> list[Round]:
        return [_round(row) for row in self._rows(f"{_ROUNDS} ORDER BY r.id")]

    def open_ones(self) -> list[Round]:
        """In the order that they are dealt: trials first, being short and waited for."""
        sql = f"{_ROUNDS} WHERE closed_at ISNULL ORDER BY kind != 'trial', r.id"
        return [_round(row) for row in self._rows(sql)]

    def entries(self, number: int) -> list[Entered]:
        """Read once, since every deal needs them all. Only a withdrawal changes them."""
        sql = """
            SELECT count(*), min(item), opened_at FROM entries, rounds WHERE round = ?1 AND id = ?1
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
        """Of every round, the entries that were drawn from the study's texts."""
        rows = self._rows(f"{_ENTRIES} WHERE part IN ('whole', 'passage') ORDER BY e.rowid")
        return [_entry(row) for row in rows]

    def set_closed(self, number: int, *, closed: bool) -> None:
        sql = "UPDATE rounds SET closed_at = ? WHERE id = ?"
        self._db.execute(sql, [now() if closed else None, self.get(number).id])

    def restaff(self, number: int, staffing: Staffing) -> None:
        sql = "UPDATE rounds SET design = ? WHERE id = ?"
        self._db.execute(sql, [staffing.model_dump_json(), number])

    def move_on(self, number: int, rubric_id: int) -> None:
        """Ask in a new rubric's words from now on. An item that is begun ends as it began."""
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
    return Entered(**row)
