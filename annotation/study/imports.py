"""What each import brought, so that it can be taken back; and the raters that imports bring.

An import holds every row that it added, and every row of an earlier import that it would have
added. A row goes once no import that stands holds it, and nothing else needs it.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from annotation.core.errors import InputError
from annotation.core.rubric import Rubric
from annotation.study.erasure import OF_RUNS, UNUSED_PARTS
from annotation.study.publishing import PUBLICATION
from annotation.study.store import Store, new_id, now
from annotation.study.transfer import TABLES

#: By its column in `imported`: a table, and its key.
_TRACKED = {
    "rating": ("ratings", "id"),
    "change": ("changes", "number"),
    "run": ("runs", "id"),
    "round": ("rounds", "id"),
    "item": ("items", "id"),
    "text": ("texts", "id"),
    "participant": ("participants", "name"),
    "scenario": ("scenarios", "hash"),
    "rubric": ("rubrics", "id"),
}
_RUNS, _ROUNDS, _RATINGS = (
    f"(SELECT {column} FROM imported WHERE import = :n AND {column} NOTNULL)"  # noqa: S608
    for column in ("run", "round", "rating")
)
_ITEMS = f"(SELECT i.id FROM items AS i JOIN texts AS t ON t.id = i.text WHERE t.run IN {_RUNS})"  # noqa: S608
_UNDONE = "(SELECT id FROM imports WHERE undone_at NOTNULL)"
_THEIR_ROUNDS = "(SELECT round FROM imported WHERE round NOTNULL)"

#: A bundle's other tables whose rows are held one by one, in an order in which they can go.
_OTHERS = (
    *("calls", "erased_costs", "withdrawals", "protocols", "sealed_tests", "seen", "halves"),
    *("adoptions", "guides", "proposals", "tasks", "entries", "rejudgings"),
)
_ADDED = "added"
#: By column, what a run cannot be without.
_OF_A_RUN = {
    "text": "SELECT id FROM texts AS t",
    "item": "SELECT i.id FROM items AS i JOIN texts AS t ON t.id = i.text",
    "rating": """SELECT r.id FROM ratings AS r JOIN items AS i ON i.id = r.item
        JOIN texts AS t ON t.id = i.text JOIN runs ON runs.id = t.run AND judge = rater""",
}
# A text that only imported tables speak of keeps just the name that they gave it.
_UNFILL = """
    UPDATE texts SET origin = 'named', body = '', facts = '{}', key = coalesce((
        SELECT name FROM imported WHERE item = (SELECT id FROM items WHERE text = ?1)
        AND name NOTNULL ORDER BY import
    ), key)
    WHERE id = ?1 AND edits ISNULL AND (SELECT count(*) FROM items WHERE text = ?1) = 1
    AND NOT EXISTS (
        SELECT 1 FROM ratings AS r WHERE item = (SELECT id FROM items WHERE text = ?1)
        AND NOT EXISTS (SELECT 1 FROM imported WHERE rating = r.id)
    )
"""
# These name a scenario in JSON, where no foreign key sees it.
_PLANNED = """
    SELECT 1 FROM (
        SELECT content FROM protocols UNION ALL SELECT content FROM their_protocols
        UNION ALL SELECT terms FROM assignments UNION ALL SELECT value FROM settings
    ) WHERE instr(content, substr(?, 1, 8))
"""
_REFERRING = """
    SELECT s.name, k."from" FROM sqlite_schema AS s, pragma_foreign_key_list(s.name) AS k
    WHERE s.type = 'table' AND k."table" = ? AND k.on_delete != 'CASCADE'
"""
_IS_STRAY = """
    SELECT 1 FROM rubrics WHERE id = ? AND NOT EXISTS (
        SELECT 1 FROM scenarios WHERE name = scenario_name AND (
            hash IN (SELECT scenario FROM runs) OR hash IN (
                SELECT t.scenario FROM ratings AS r JOIN items AS i ON i.id = r.item
                JOIN texts AS t ON t.id = i.text
            )
        )
    )
"""


@dataclass(frozen=True)
class StoredImport:
    """The record of one import: its files, its summary and whether it was undone."""

    id: int
    at: str
    files: list[str]
    summary: str
    #: It changed runs that the study had, which cannot be told apart again.
    merged: bool
    undone_at: str | None


@dataclass
class Recording:
    """What an import under way reports of itself, and the number that it gets."""

    summary: str = ""
    merged: bool = False
    #: The import's number once it is over. None if it was not recorded, as for a repeat.
    number: int | None = None


class Imports(Store):
    """The record of which rows each import brought, so that it can be undone."""

    #: While an import is recorded: by column, the rows that it found there, each with its name.
    _found: dict[str, dict[object, str | None]] | None = None

    @contextmanager
    def recording(self, files: Sequence[str]) -> Iterator[Recording]:
        """Record the rows that the block adds as one import, unless it only repeats another.

        Call it inside a transaction, in which a new row has a higher rowid than any before.
        """
        recording, found = Recording(), defaultdict[str, dict[object, str | None]](dict)
        last, named, self._found = self._last_rows(), self._named_texts(), found
        try:
            yield recording
        finally:
            self._found = None
        row = {"at": now(), "files": json.dumps(files), "summary": recording.summary}
        number = self._insert("imports", row | {"merged": recording.merged})
        for column, (table, key) in _TRACKED.items():
            sql = f"""
                INSERT INTO imported (import, {column})
                SELECT ?, {key} FROM {table} WHERE rowid > ?
            """  # noqa: S608
            self._db.execute(sql, [number, last[column]])
        new = self._rows("SELECT id FROM texts WHERE rowid > ? AND origin = 'import'", last["text"])
        worded = [*(named - self._named_texts()), *(row["id"] for row in new)]
        for column, keys in {"filled": worded, "other": found.pop(_ADDED, {})}.items():
            sql = f"INSERT INTO imported (import, {column}) SELECT ?, value FROM json_each(?)"  # noqa: S608
            self._db.execute(sql, [number, json.dumps(list(keys))])
        has_added = bool(self._row("SELECT 1 FROM imported WHERE import = ?", number))
        self._hold(number, found)
        if has_added or not self._is_repeat(number):
            recording.number = number
        else:
            self._db.execute("DELETE FROM imported WHERE import = ?", [number])
            self._db.execute("DELETE FROM imports WHERE id = ?", [number])

    def hold(self, column: str, key: object, name: str | None = None) -> None:
        """Note that the import under way brings a row, which the study may have already."""
        if self._found is not None:
            self._found[column].setdefault(key, name)

    def hold_merged(self, table: str, key: Sequence[object], place: int, *, new: bool) -> None:
        """Note that the import under way brings a bundle's row, by its key and its rowid here."""
        column = next((name for name, (own, _) in _TRACKED.items() if own == table), None)
        if column:
            self.hold(column, place if column in {"rating", "round", "rubric"} else key[0])
            if table == "texts":
                self.hold("filled", key[0])
        elif table in _OTHERS:
            self.hold(_ADDED if new else "other", json.dumps([table, *key]))

    def _hold(self, number: int, found: Mapping[str, Mapping[object, str | None]]) -> None:
        """Link an import to those rows it found that an earlier import had added."""
        for column, names in found.items():
            sql = f"""
                INSERT INTO imported (import, {column}, name)
                SELECT ?1, json_extract(value, '$[0]') AS own, json_extract(value, '$[1]')
                FROM json_each(?2) WHERE EXISTS (SELECT 1 FROM imported WHERE {column} = own)
                AND NOT EXISTS (SELECT 1 FROM imported WHERE {column} = own AND +import = ?1)
            """  # noqa: S608
            self._db.execute(sql, [number, json.dumps(list(names.items()))])
        runs = json.dumps(list(found.get("run", ())))
        for column, rows in _OF_A_RUN.items():
            sql = f"""
                INSERT INTO imported (import, {column}) SELECT DISTINCT ?1, {column} FROM imported
                WHERE {column} IN ({rows} WHERE t.run IN (SELECT value FROM json_each(?2)))
                AND {column} NOT IN (
                    SELECT {column} FROM imported WHERE import = ?1 AND {column} NOTNULL
                )
            """  # noqa: S608
            self._db.execute(sql, [number, runs])

    def _is_repeat(self, number: int) -> bool:
        """Say whether an import that added nothing holds nothing, or just what another does."""

        def held(one: int) -> set[tuple[object, ...]]:
            """Return the ratings, runs and filled texts that an import holds."""
            sql = """
                SELECT rating, run, filled FROM imported
                WHERE import = ? AND coalesce(rating, run, filled) NOTNULL
            """
            return set(self._db.execute(sql, [one]).fetchall())

        own, others = held(number), (o.id for o in self.all() if o.id != number and not o.undone_at)
        return not own or any(held(other) == own for other in others)

    def _last_rows(self) -> dict[str, int]:
        """Return the highest rowid of each tracked table."""
        return {
            column: self._db.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0]  # noqa: S608
            for column, (table, _) in _TRACKED.items()
        }

    def _named_texts(self) -> set[str]:
        """Return the ids of the texts that are known only by name, and have no words yet."""
        return {row["id"] for row in self._rows("SELECT id FROM texts WHERE origin = 'named'")}

    def all(self) -> list[StoredImport]:
        rows = self._rows("SELECT * FROM imports ORDER BY id")
        for row in rows:
            row.update(files=json.loads(row["files"]), merged=bool(row["merged"]))
        return [StoredImport(**row) for row in rows]

    def undo(self, number: int) -> Counter[str]:
        """Undo an import, and count the runs, items and ratings removed and the items `kept`."""
        with self.writing():
            found = next((one for one in self.all() if one.id == number), None)
            if found is None:
                raise InputError(f"There is no import {number}.")
            if found.undone_at:
                return Counter()
            self._db.execute("UPDATE imports SET undone_at = ? WHERE id = ?", [now(), number])
            brought = len(self._added(number, "item"))
            self._let_go()
            self._require_unused(found)
            gone = {f"{column}s": len(self._added(number, column)) for column in ("run", "rating")}
            items = self._count("items")
            self._delete(number)
            self._drop_unused()
            gone["items"] = items - self._count("items")
        return Counter(gone | {"kept": max(0, brought - gone["items"])})

    def _count(self, table: str) -> int:
        return int(self._db.table(table).count)

    def _let_go(self) -> None:
        """Release undone imports' claims on the rows that a standing import holds too."""
        for column in (*_TRACKED, "filled", "other"):
            sql = f"""
                DELETE FROM imported WHERE import IN {_UNDONE} AND {column} IN (
                    SELECT {column} FROM imported WHERE import NOT IN {_UNDONE} AND {column} NOTNULL
                )
            """  # noqa: S608
            self._db.execute(sql)

    def _delete(self, number: int) -> None:
        """Delete the ratings, rounds, runs and other rows that an import holds."""
        changed = self._db.execute(
            "SELECT DISTINCT person, slot FROM changes WHERE number IN (SELECT change FROM "
            "imported WHERE import = ?)",
            [number],
        ).fetchall()
        others = [json.loads(str(one)) for one in self._added(number, "other")]
        for table, *key in sorted(others, key=lambda one: _OTHERS.index(one[0])):
            where = " AND ".join(f"{column} IS ?" for column in TABLES[table].key.split())
            self._db.execute(f"DELETE FROM {TABLES[table].into or table} WHERE {where}", key)  # noqa: S608
        for table, where in {
            "ratings": f"id IN {_RATINGS}",
            "changes": "number IN (SELECT change FROM imported WHERE import = :n)",
            "proposals": f"trial IN {_ROUNDS}",
            **dict.fromkeys(["tasks", "entries"], f"round IN {_ROUNDS}"),
            "rounds": f"id IN {_ROUNDS}",
            "calls": f"run IN {_RUNS} OR item IN {_ITEMS}",
            "items": f"id IN {_ITEMS}",
            **dict.fromkeys(["texts", *OF_RUNS], f"run IN {_RUNS}"),
            "runs": f"id IN {_RUNS}",
            "prompt_parts": UNUSED_PARTS,
            "imported": "import = :n AND other NOTNULL",
        }.items():
            self._db.execute(f"DELETE FROM {table} WHERE {where}", {"n": number})  # noqa: S608
        self._reopen(changed)

    def _added(self, number: int, column: str) -> list[object]:
        """List the keys of the rows that an import holds, in one column of `imported`."""
        sql = f"SELECT {column} FROM imported WHERE import = ? AND {column} NOTNULL"  # noqa: S608
        return [key for (key,) in self._db.execute(sql, [number])]

    def _require_unused(self, found: StoredImport) -> None:
        """Refuse to undo an import that was merged, or that rounds or later ratings rest on."""
        theirs = f"item IN {_ITEMS} AND"
        since = {
            "a round has drawn its runs": f"entries WHERE {theirs} round NOT IN {_THEIR_ROUNDS}",
            "its runs have been rated since": f"ratings WHERE {theirs} id NOT IN {_RATINGS}",
            "a round has drawn the outputs that it scored": f"""
                ratings AS r JOIN items AS i ON i.id = r.item JOIN texts AS t ON t.id = i.text
                JOIN runs ON (runs.id, runs.judge) = (t.run, r.rater) JOIN entries USING (item)
                WHERE r.id IN {_RATINGS} AND round NOT IN {_THEIR_ROUNDS}
            """,
            "a round of it is open": f"rounds WHERE id IN {_ROUNDS} AND closed_at ISNULL",
        }
        causes = (["it added to runs that the study already had"] if found.merged else []) + [
            cause
            for cause, rows in since.items()
            if self._db.execute(f"SELECT 1 FROM {rows}", {"n": found.id}).fetchone()  # noqa: S608
        ]
        if causes:
            raise InputError(
                f"Import {found.id} cannot be undone: {causes[0]}. Nothing was changed."
            )

    def _reopen(self, changed: Sequence[tuple[str, str]]) -> None:
        """Reopen the rating tasks whose answers came from a workbook that was undone."""
        for person, slot in changed:
            row = {"person": person, "id": f"undone {new_id()}", "slot": slot}
            self._insert("changes", row | {"altered": '["answer", "comment"]'})
        answered = """(
            SELECT count(DISTINCT question) FROM current_ratings AS r
            JOIN questions ON hash = question
            WHERE (r.item, r.rater, r.showing, r.purpose)
                = (tasks.item, tasks.rater, tasks.showing, tasks.purpose)
            AND json_extract(content, '$.id') IN (SELECT value FROM json_each(tasks.questions))
        )"""
        sql = f"""
            UPDATE tasks SET answered = {answered},
                state = iif(
                    state = 'done' AND {answered} < json_array_length(questions), 'held', state
                )
            WHERE id IN (SELECT value FROM json_each(?))
        """  # noqa: S608
        tasks = json.dumps([slot.partition("/")[0] for _, slot in changed])
        self._db.execute(sql, [tasks])
        sql = """
            UPDATE work SET done = 0 WHERE task IN (SELECT value FROM json_each(?))
            AND task IN (SELECT id FROM tasks WHERE state != 'done')
        """
        self._db.execute(sql, [tasks])

    def _drop_unused(self) -> None:
        """Drop what any undone import left behind, now that less may need it."""

        def left(column: str) -> list[object]:
            """List the keys that undone imports still hold in one column."""
            sql = f"SELECT DISTINCT {column} FROM imported WHERE import IN {_UNDONE}"  # noqa: S608
            return [key for (key,) in self._db.execute(sql) if key is not None]

        for table, column in (("items", "item"), ("texts", "text")):
            self._drop(table, "id", left(column))
        for text in left("filled"):
            if self._db.execute(_UNFILL, [text]).rowcount:
                self._db.execute("UPDATE items SET stop = 0 WHERE text = ?", [text])
                self._db.execute("DELETE FROM imported WHERE filled = ?", [text])
        for name in left("participant"):
            self._drop_participant(str(name))
        # Or else the levels of a rubric that was made for it would bind the next import.
        self._drop("scenarios", "hash", (s for s in left("scenario") if not self._row(_PLANNED, s)))
        before = self._wordings()
        self._drop("rubrics", "id", (one for one in left("rubric") if self._row(_IS_STRAY, one)))
        self._drop("questions", "hash", before - self._wordings())

    def _wordings(self) -> set[str]:
        """Return the hash of every question in a stored rubric."""
        rubrics = (
            Rubric.model_validate_json(r["content"])
            for r in self._rows("SELECT content FROM rubrics")
        )
        return {question.hash for rubric in rubrics for question in rubric.questions.values()}

    def _drop(self, table: str, key: str, values: Iterable[object]) -> None:
        """Delete those of the rows that nothing refers to."""
        unused = "".join(
            f' AND NOT EXISTS (SELECT 1 FROM {child} AS c WHERE c."{column}" = {table}.{key})'  # noqa: S608
            for child, column in self._db.execute(_REFERRING, [table]).fetchall()
        )
        sql = f"DELETE FROM {table} WHERE {key} IN (SELECT value FROM json_each(?)){unused}"  # noqa: S608
        self._db.execute(sql, [json.dumps(list(values))])

    def _drop_participant(self, name: str) -> bool:
        """Delete a participant whom nothing refers to, with the form and link from their bundle."""
        with suppress(sqlite3.IntegrityError), self.writing():
            for rows in (
                "backgrounds WHERE person = ?",
                f"consents WHERE person = ? AND role = '{PUBLICATION}'",
                "invitations WHERE person = ? AND token_hash LIKE 'none %'",
                "people WHERE pseudonym = ?",
                "participants WHERE name = ?",
            ):
                self._db.execute(f"DELETE FROM {rows}", [name])  # noqa: S608
            return True
        return False

    def scenarios(self) -> set[str]:
        """Give the hashes of the editions that imports brought."""
        sql = "SELECT DISTINCT scenario FROM imported WHERE scenario NOTNULL"
        return {row["scenario"] for row in self._rows(sql)}

    def raters(self) -> list[str]:
        """List the raters that the study knows only from imported tables of ratings."""
        sql = """
            SELECT name FROM participants WHERE name IN (SELECT rater FROM ratings)
            AND name NOT IN (
                SELECT person FROM invitations UNION SELECT rater FROM tasks
                UNION SELECT player FROM seats UNION SELECT judge FROM runs WHERE judge NOTNULL
                UNION SELECT judge FROM rejudgings UNION SELECT model FROM calls
            ) AND kind != 'phrases' ORDER BY rowid
        """
        return [row["name"] for row in self._rows(sql)]

    def move_ratings(self, old: str, new: str) -> None:
        """Give one rater's ratings to another. Where both answered, the later answer stands."""
        with self.writing():
            self._rewrite([("UPDATE ratings SET rater = ? WHERE rater = ?", [new, old])])
            sql = "UPDATE imported SET participant = ? WHERE participant = ?"
            self._db.execute(sql, [new, old])
            self._drop_participant(old)
