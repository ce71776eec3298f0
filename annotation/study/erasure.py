"""Erase a person, and all that they wrote."""

import json
from collections.abc import Collection

from annotation.core.rubric import Rubric, Ruling
from annotation.study.calls import SPENDING
from annotation.study.snapshots import Snapshots
from annotation.study.store import Store, now

#: Stands for whoever proposed a ruling, once they have withdrawn. The ruling is the panel's.
NOBODY = "person/withdrawn"

#: The tables whose rows go with their run, in an order in which they can be deleted.
OF_RUNS = ("unsent", "visits", "sittings", "rejudgings", "events", "seats")

UNUSED_PARTS = """id NOT IN (
    SELECT system FROM calls UNION SELECT user FROM calls
    UNION SELECT schema FROM calls WHERE schema NOTNULL
)"""

_RUNS = "(SELECT run FROM erased_runs)"
_ITEMS = "(SELECT id FROM erased_items)"
_SLOTS = f"""substr(slot, 1, instr(slot, '/') - 1) IN (
    SELECT id FROM tasks WHERE item IN {_ITEMS}
)"""  # noqa: S608
# In an order that leaves no reference dangling. Whatever was said of their drafts quotes them.
_DELETIONS = {
    "calls": f"run IN {_RUNS} OR item IN {_ITEMS}",
    "ratings": f"rater = :who OR item IN {_ITEMS}",
    "rivals": f"person = :who OR {_SLOTS}",
    # A device that missed one of its own changes here would take it for lost, and send it again.
    "changes": f"person = :who OR workbook NOTNULL AND {_SLOTS}",
    "tasks": f"rater = :who OR item IN {_ITEMS}",
    "entries": f"item IN {_ITEMS}",
    "items": f"id IN {_ITEMS}",
    "texts": f"run IN {_RUNS}",
    **dict.fromkeys(OF_RUNS, f"run IN {_RUNS}"),
    "runs": f"id IN {_RUNS}",
    **dict.fromkeys(["consents", "backgrounds", "invitations", "assignments"], "person = :who"),
    "people": "pseudonym = :who",
    "participants": "name = :who",
    "prompt_parts": UNUSED_PARTS,
}


class Erasure(Store):
    def erase(self, person: str, quoted: Collection[str]) -> dict[str, int]:
        """Delete a person and all that they wrote, and count the deleted rows by table.

        `quoted` are their words in rulings' precedents, which are removed too.
        """
        with self.writing():
            self._db.execute(
                "CREATE TEMP TABLE erased_runs AS SELECT run FROM seats WHERE player = ?", [person]
            )
            self._db.execute(
                f"""CREATE TEMP TABLE erased_items AS SELECT i.id FROM items AS i
                JOIN texts AS t ON t.id = i.text WHERE t.run IN {_RUNS}"""  # noqa: S608
            )
            if self._row("SELECT 1 FROM proposals WHERE proposer = ?", person):
                self._insert("participants", {"name": NOBODY, "kind": "person"}, if_new=True)
                sql = "UPDATE proposals SET proposer = ? WHERE proposer = ?"
                self._db.execute(sql, [NOBODY, person])
            self._db.execute(
                f"""INSERT INTO erased_costs SELECT lower(hex(randomblob(8))), batch, {SPENDING}
                FROM calls WHERE {_DELETIONS["calls"]} GROUP BY batch"""  # noqa: S608
            )
            deleted = {
                table: self._db.execute(
                    f"DELETE FROM {table} WHERE {where}",  # noqa: S608
                    {"who": person},
                ).rowcount
                for table, where in _DELETIONS.items()
            }
            for table in ("erased_runs", "erased_items"):
                self._db.execute(f"DROP TABLE {table}")
            if quoted:
                self._unquote(quoted)
            self._insert("withdrawals", {"at": now()})
        return deleted

    def extent(self, person: str) -> tuple[int, int]:
        """Count the runs and the ratings that erasing a person would delete."""
        sql = """
            WITH own AS (SELECT DISTINCT run FROM seats WHERE player = ?1)
            SELECT (SELECT count(*) FROM own), count(*) FROM ratings WHERE rater = ?1 OR item IN (
                SELECT i.id FROM items AS i JOIN texts AS t ON t.id = i.text WHERE t.run IN own
            )
        """
        runs, ratings = self._db.execute(sql, [person]).fetchone()
        return runs, ratings

    def count(self) -> int:
        """Count the people who have withdrawn."""
        return len(self._rows("SELECT at FROM withdrawals"))

    def _unquote(self, quoted: Collection[str]) -> None:
        """Remove quoted words from rulings and prompts, and move ratings to the new hashes."""

        def without(ruling: Ruling) -> Ruling:
            """Return a ruling without the precedents whose words are `quoted`."""
            kept = tuple(one for one in ruling.precedents if one.words not in quoted)
            return ruling.model_copy(update={"precedents": kept})

        changes: list[tuple[str, list[object]]] = []
        for row in self._rows("SELECT id, content FROM rubrics"):
            old = Rubric.model_validate_json(row["content"])
            rulings = [without(ruling) for ruling in old.rulings]
            new = Rubric.model_validate(json.loads(row["content"]) | {"rulings": rulings})
            changes.append(
                ("UPDATE rubrics SET content = ? WHERE id = ?", [new.model_dump_json(), row["id"]])
            )
            for was, mended in zip(old.questions.values(), new.questions.values(), strict=True):
                if was.hash != mended.hash:
                    Snapshots(self._db).keep_question(mended)
                    changes.append(
                        (
                            "UPDATE ratings SET question = ? WHERE question = ?",
                            [mended.hash, was.hash],
                        )
                    )
                    changes.append(("DELETE FROM questions WHERE hash = ?", [was.hash]))
        for row in self._rows("SELECT trial, ruling FROM proposals WHERE ruling NOTNULL"):
            ruling = without(Ruling.model_validate_json(row["ruling"])).model_dump_json()
            changes.append(
                ("UPDATE proposals SET ruling = ? WHERE trial = ?", [ruling, row["trial"]])
            )
        sql = """
            UPDATE prompt_parts SET content = replace(content, ?1, '[withdrawn]'),
                hash = randomblob(32) WHERE instr(content, ?1)
        """
        changes.extend((sql, [words]) for words in quoted)
        self._rewrite(changes)
