"""Texts, and the items cut from them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from annotation.core.base import Text
from annotation.core.data import content_hash
from annotation.core.errors import InputError
from annotation.core.rubric import Item, Rubric
from annotation.study.store import Row, Store, new_id

#: A "named" text is known only as a name in a table of ratings, and has no words.
Origin = Literal["run", "import", "example", "named"]

#: A researcher's choice for one line of a text. A line that is shown still has its author's name
#: masked, and one that is restored does not.
Override = Literal["hide", "show", "restore"]

#: A text's id, and where a span of it starts and stops.
Place = tuple[str, int, int]

_ITEMS = """
    SELECT i.id, i.start, i.stop, t.id AS text_id, t.origin, t.run, t.key, t.author, t.body,
        t.facts, t.edits, t.overrides, t.source
    FROM items AS i JOIN texts AS t ON t.id = i.text
"""
_OVERRIDES = TypeAdapter(dict[int, Override])


class Redaction(NamedTuple):
    """A span of a text, and what a rater is shown in its place."""

    start: int
    stop: int
    shown: str
    kind: Literal["markup", "framing", "identity"]


def edited(text: str, edits: Iterable[Redaction]) -> str:
    """Apply blinding edits to a text, and return what a rater is shown."""
    pieces, at = [], 0
    for edit in edits:
        pieces += [text[at : edit.start], edit.shown]
        at = edit.stop
    return "".join([*pieces, text[at:]])


@dataclass(frozen=True)
class StoredItem:
    """An item with its origin, which no rater is given."""

    id: str
    text_id: str
    origin: Origin
    run: str | None
    key: str
    author: str | None
    body: str
    facts: dict[str, bool]
    start: int
    stop: int
    #: The edits that blind the text for raters. None until the text is in a round.
    edits: tuple[Redaction, ...] | None
    #: The researcher's choices to hide or show a line, by its number from 1.
    overrides: Mapping[int, Override]
    #: The prompt or document that the text answers, if it has one.
    source: str = ""

    @property
    def whole(self) -> bool:
        """Whether the item is its whole text, and not a passage of it."""
        return (self.start, self.stop) == (0, len(self.body))

    @property
    def cluster(self) -> str:
        """The key that the item shares with correlated items: its source, run or text."""
        if self.source:
            return f"source-{content_hash(self.source)[:12]}"
        return self.run or self.text_id

    def as_item(self, rubric: Rubric, questions: Iterable[str]) -> Item:
        """Build the item as a judge reads it, unedited. `shown_item` gives a person's."""
        span = self.start, self.stop
        return rubric.item(self.id, self.body, self.facts, questions, span, self.source)


class Items(Store):
    def keep(self, run_id: str, text: Text, author: str) -> StoredItem:
        """Store a run's text if it is new, and return the item for the whole of it."""
        with self.writing():
            self._db.execute(
                """
                INSERT INTO texts (id, scenario, origin, run, key, author, body, facts)
                SELECT ?, scenario, 'run', id, ?, ?, ?, ? FROM runs
                WHERE id = ? ON CONFLICT DO NOTHING
                """,
                [new_id(), text.key, author, text.body, json.dumps(dict(text.facts)), run_id],
            )
            [kept] = self._rows("SELECT id FROM texts WHERE (run, key) = (?, ?)", run_id, text.key)
            return self.cut(kept["id"], 0, len(text.body))

    def keep_loose(
        self,
        scenario_hash: str,
        origin: Origin,
        key: str,
        body: str,
        facts: Mapping[str, bool],
        source: str = "",
        author: str | None = None,
    ) -> tuple[StoredItem, bool]:
        """Store a text that no run wrote. Return its whole item, and whether it is new."""
        known = json.dumps(dict(sorted(facts.items())))
        sql = """
            SELECT t.id FROM texts AS t INDEXED BY loose_texts
            JOIN scenarios AS s ON s.hash = t.scenario
            WHERE t.run IS NULL AND t.origin = ? AND t.body = ? AND t.facts = ? AND t.source = ?
            AND s.name = (SELECT name FROM scenarios WHERE hash = ?)
        """
        with self.writing():
            kept = self._row(sql, origin, body, known, source, scenario_hash)
            text_id = kept["id"] if kept else new_id()
            if not kept:
                row = {"id": text_id, "scenario": scenario_hash, "origin": origin, "key": key}
                self._insert("texts", {**row, "body": body, "facts": known, "source": source})
            if author:
                sql = "UPDATE texts SET author = ? WHERE id = ? AND author ISNULL"
                self._db.execute(sql, [author, text_id])
            return self.cut(text_id, 0, len(body)), not kept

    def keep_named(self, scenario_hash: str, key: str) -> StoredItem:
        """Store a placeholder for a text that is known only by name, and return its item."""
        text = {"id": new_id(), "scenario": scenario_hash, "origin": "named", "key": key}
        self._insert("texts", {**text, "body": "", "facts": "{}"})
        return self.cut(text["id"], 0, 0)

    def fill_in(self, scenario_name: str, key: str, body: str, facts: Mapping[str, bool]) -> bool:
        """Give a named text its words, if there is one of this name, with or without a suffix."""
        sql = """
            UPDATE texts SET origin = 'import', body = ?, facts = ?
            WHERE origin = 'named' AND key IN (?, ?)
            AND scenario IN (SELECT hash FROM scenarios WHERE name = ?) RETURNING id
        """
        known = json.dumps(dict(sorted(facts.items())))
        filled = self._db.execute(sql, [body, known, key, Path(key).stem, scenario_name]).fetchall()
        for (text_id,) in filled:
            self._db.execute("UPDATE items SET stop = ? WHERE text = ?", [len(body), text_id])
        return bool(filled)

    def cut(self, text_id: str, start: int, stop: int) -> StoredItem:
        """Return the item for a span of a text, storing it if it is new."""
        return self.get(*self.cut_all([(text_id, start, stop)], [new_id()]))

    def ids_for(self, places: Sequence[Place]) -> list[str]:
        """Give the id that each span's item has, or else one that `cut_all` could give it."""
        return [item or new_id() for item in self._at(places)]

    def cut_all(self, places: Sequence[Place], ids: Sequence[str]) -> list[str]:
        """Return the id of each span's item, storing a new one under its id from `ids`."""
        with self.writing():
            known = zip(self._at(places), ids, places, strict=True)
            self._db.conn.executemany(
                "INSERT INTO items (id, text, start, stop) VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING",
                [(new, *place) for item, new, place in known if not item],
            )
            return list(map(str, self._at(places)))

    def _at(self, places: Sequence[Place]) -> list[str | None]:
        """Return the id of each span's item, or None where it has none."""
        sql = """
            SELECT (SELECT id FROM items WHERE (text, start, stop) = (
                json_extract(value, '$[0]'),
                json_extract(value, '$[1]'),
                json_extract(value, '$[2]')
            )) FROM json_each(?) ORDER BY key
        """
        return [item for (item,) in self._db.execute(sql, [json.dumps(places)])]

    def fix_edits(self, edits: Mapping[str, Sequence[Redaction]]) -> None:
        """Store texts' blinding edits, except for texts that raters have already been given."""
        with self.writing():
            shown = self.before_raters(edits)
            self._db.conn.executemany(
                "UPDATE texts SET edits = ? WHERE id = ?",
                [(json.dumps(own), text) for text, own in edits.items() if text not in shown],
            )

    def set_overrides(self, text_id: str, overrides: Mapping[int, Override]) -> None:
        """Replace a researcher's choices of which lines of a text to hide or show."""
        stored = json.dumps(overrides, sort_keys=True) if overrides else None
        self._db.execute("UPDATE texts SET overrides = ? WHERE id = ?", [stored, text_id])

    def add_overrides(self, overrides: Mapping[str, Mapping[int, Override]]) -> None:
        """Add choices of lines to hide or show, by text. A line's earlier choice stands."""
        sql = "UPDATE texts SET overrides = json_patch(?, coalesce(overrides, '{}')) WHERE id = ?"
        with self.writing():
            self._db.conn.executemany(sql, [(json.dumps(own), t) for t, own in overrides.items()])

    def overrides(self, text_ids: Iterable[str]) -> dict[str, dict[int, Override]]:
        """Return the researcher's choices of lines to hide or show, by text and line."""
        sql = """
            SELECT id, overrides FROM texts
            WHERE id IN (SELECT value FROM json_each(?)) AND overrides NOTNULL
        """
        rows = self._db.execute(sql, [json.dumps(list(text_ids))])
        return {text: _OVERRIDES.validate_json(own) for text, own in rows}

    def authored(self, scenario_name: str) -> list[tuple[str, str]]:
        """Give the author and the words of each of a scenario's texts whose author is known."""
        sql = """
            SELECT DISTINCT author, body FROM texts WHERE author NOTNULL
            AND scenario IN (SELECT hash FROM scenarios WHERE name = ?)
        """
        return self._db.execute(sql, [scenario_name]).fetchall()

    def before_raters(self, text_ids: Iterable[str]) -> set[str]:
        """Return those texts that a rater was dealt in an open round, or has answered on."""
        sql = """
            SELECT DISTINCT i.text FROM items AS i CROSS JOIN rounds AS r CROSS JOIN tasks AS t
            WHERE i.text IN (SELECT value FROM json_each(?)) AND (t.round, t.item) = (r.id, i.id)
            AND (r.closed_at ISNULL OR EXISTS (
                SELECT 1 FROM ratings WHERE (item, rater) = (t.item, t.rater)
            ))
        """
        return {row["text"] for row in self._rows(sql, json.dumps(list(text_ids)))}

    def places(self, text_ids: Iterable[str]) -> dict[str, tuple[str, tuple[int, int]]]:
        """Return the text id and the span of each item of these texts, by item id."""
        sql = "SELECT * FROM items WHERE text IN (SELECT value FROM json_each(?))"
        rows = self._rows(sql, json.dumps(list(text_ids)))
        return {row["id"]: (row["text"], (row["start"], row["stop"])) for row in rows}

    def whole(self, text_id: str) -> StoredItem:
        """Return the item for the whole of a text, or else the first and longest that it has."""
        row = self._row(f"{_ITEMS} WHERE t.id = ? ORDER BY i.start, i.stop DESC", text_id)
        if row is None:
            raise InputError(f"There is no text '{text_id}'.")
        return _item(row)

    def scenario_of(self, text_id: str) -> str:
        """Return the hash of a text's scenario."""
        return str(self._rows("SELECT scenario FROM texts WHERE id = ?", text_id)[0]["scenario"])

    def get(self, item_id: str) -> StoredItem:
        row = self._row(f"{_ITEMS} WHERE i.id = ?", item_id)
        if row is None:
            raise InputError("There is no such item.")
        return _item(row)

    def several(
        self, item_ids: Iterable[str], scenario: str | None = None
    ) -> dict[str, StoredItem]:
        """Fetch items by id, keeping to one scenario if it is named. Unknown ids are skipped."""
        sql = f"""{_ITEMS} WHERE i.id IN (SELECT value FROM json_each(?1))
            AND (?2 ISNULL OR t.scenario IN (SELECT hash FROM scenarios WHERE name = ?2))"""  # noqa: S608
        rows = self._rows(sql, json.dumps(list(item_ids)), scenario)
        return {row["id"]: _item(row) for row in rows}

    def all(self) -> list[StoredItem]:
        return [_item(row) for row in self._rows(f"{_ITEMS} ORDER BY i.rowid")]

    def of_run(self, run_id: str) -> list[StoredItem]:
        rows = self._rows(f"{_ITEMS} WHERE t.run = ? ORDER BY i.rowid", run_id)
        return [_item(row) for row in rows]

    def wholes_of(self, run_ids: Iterable[str]) -> list[StoredItem]:
        """List the items that are whole texts of these runs."""
        sql = f"""{_ITEMS} WHERE t.run IN (SELECT value FROM json_each(?))
            AND (i.start, i.stop) = (0, length(t.body))"""  # noqa: S608
        return [_item(row) for row in self._rows(sql, json.dumps(list(run_ids)))]

    def count_imported(self, scenario_name: str) -> int:
        """Count a scenario's imported texts that belong to no run."""
        sql = """
            SELECT count(*) AS n FROM texts AS t JOIN scenarios AS s ON s.hash = t.scenario
            WHERE t.origin = 'import' AND s.name = ?
        """
        return int(self._rows(sql, scenario_name)[0]["n"])

    def of_scenario(self, name: str) -> list[StoredItem]:
        sql = f"{_ITEMS} WHERE t.scenario IN (SELECT hash FROM scenarios WHERE name = ?)"  # noqa: S608
        return [_item(row) for row in self._rows(f"{sql} ORDER BY i.rowid", name)]


def _item(row: Row) -> StoredItem:
    edits = tuple(Redaction(*edit) for edit in json.loads(row["edits"])) if row["edits"] else None
    overrides = _OVERRIDES.validate_json(row["overrides"]) if row["overrides"] else {}
    row.update(facts=json.loads(row["facts"]), edits=edits, overrides=overrides)
    return StoredItem(**row)
