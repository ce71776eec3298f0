"""Texts, the items cut from them, and the panel's queue."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotation.games.base import Text
from annotation.games.rubric import Item, Rubric
from annotation.study.store import Row, Store, new_id, now

_ITEMS = """
    SELECT i.id, i.start, i.stop, t.id AS text_id, t.run, t.key, t.author, t.body, t.facts,
        q.rubric, q.questions
    FROM items AS i JOIN texts AS t ON t.id = i.text LEFT JOIN queue AS q ON q.item = i.id
"""


@dataclass(frozen=True)
class StoredItem:
    """An item with its origin. A rater only ever gets what `blind` makes of it."""

    id: str
    text_id: str
    run: str | None
    key: str
    author: str | None
    body: str
    facts: dict[str, bool]
    start: int
    stop: int

    @property
    def whole(self) -> bool:
        return (self.start, self.stop) == (0, len(self.body))

    def blind(self, rubric: Rubric, questions: Iterable[str]) -> Item:
        return rubric.item(self.id, self.body, self.facts, questions, (self.start, self.stop))


@dataclass(frozen=True)
class Queued:
    item: StoredItem
    rubric_id: int
    questions: tuple[str, ...]


class Items(Store):
    def keep(
        self, run_id: str, text: Text, author: str, span: tuple[int, int] | None = None
    ) -> StoredItem:
        """The item for a run's text, or for a passage of it. The same span is the same item."""
        start, stop = span or (0, len(text.body))
        with self.writing():
            source = {"run": run_id, "key": text.key, "author": author, "body": text.body}
            facts = json.dumps(dict(text.facts))
            self._insert("texts", {"id": new_id(), **source, "facts": facts}, if_new=True)
            [kept] = self._rows("SELECT id FROM texts WHERE (run, key) = (?, ?)", run_id, text.key)
            place = {"text": kept["id"], "start": start, "stop": stop}
            self._insert("items", {"id": new_id(), **place}, if_new=True)
            [row] = self._rows(f"{_ITEMS} WHERE (i.text, start, stop) = (?, ?, ?)", *place.values())
        return _item(row)

    def all(self) -> list[StoredItem]:
        return [_item(row) for row in self._rows(f"{_ITEMS} ORDER BY i.rowid")]

    def of_run(self, run_id: str) -> list[StoredItem]:
        rows = self._rows(f"{_ITEMS} WHERE t.run = ? ORDER BY i.rowid", run_id)
        return [_item(row) for row in rows]

    def enqueue(self, item_id: str, rubric_id: int, questions: Sequence[str]) -> None:
        entry = {"item": item_id, "rubric": rubric_id, "questions": json.dumps(list(questions))}
        self._insert("queue", {**entry, "queued_at": now()}, if_new=True)

    def queue(self) -> list[Queued]:
        """Ordered by id, which is random: neighbours have nothing in common."""
        return [_queued(row) for row in self._rows(f"{_ITEMS} WHERE q.item NOTNULL ORDER BY i.id")]

    def queued(self, item_id: str) -> Queued | None:
        row = self._row(f"{_ITEMS} WHERE q.item = ?", item_id)
        return _queued(row) if row else None

    def queued_runs(self) -> set[str]:
        sql = """
            SELECT DISTINCT t.run FROM queue AS q
            JOIN items AS i ON i.id = q.item JOIN texts AS t ON t.id = i.text
        """
        return {row["run"] for row in self._rows(sql)}


def _item(row: Row) -> StoredItem:
    plain = ("id", "text_id", "run", "key", "author", "body", "start", "stop")
    return StoredItem(**{name: row[name] for name in plain}, facts=json.loads(row["facts"]))


def _queued(row: Row) -> Queued:
    return Queued(_item(row), row["rubric"], tuple(json.loads(row["questions"])))
