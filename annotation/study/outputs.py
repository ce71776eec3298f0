"""The runs that stand for imported outputs, whose terms follow their rubric and their scores."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from annotation.core.base import MOVE
from annotation.core.data import content_hash
from annotation.scenarios.outputs import AUTHOR, IMPORTED
from annotation.study.store import Store, new_id, now

_EDITIONS = "(SELECT hash FROM scenarios WHERE name = :name)"
_RUNS = f"(SELECT id FROM runs WHERE scenario IN {_EDITIONS})"  # noqa: S608
_ITEMS = f"""(
    SELECT i.id FROM texts AS t JOIN items AS i ON i.text = t.id WHERE t.scenario IN {_EDITIONS}
)"""  # noqa: S608


@dataclass(frozen=True)
class NewOutput:
    """An imported output that is about to be stored as a run."""

    name: str
    author: str
    text: str
    #: The prompt or document that it answers. Empty if it has none.
    source: str = ""
    #: Its id in its file, which pairs it with other authors' outputs if there is no source.
    given_id: str = ""

    def run_id(self, scenario: str) -> str:
        """Give the id of its run, which is the same in any study."""
        return content_hash([scenario, self.name, self.author, self.text, self.source])[:16]

    @property
    def seed(self) -> int:
        """The seed that it shares with other outputs of its source, so that they are paired."""
        return int(content_hash(self.source or [self.given_id or self.name])[:13], 16)


class OutputRuns(Store):
    def add(self, scenario: tuple[str, str], rubric_id: int, outputs: Sequence[NewOutput]) -> None:
        """Store new outputs as finished runs of one move. `scenario` is a name and a hash."""
        (name, edition), at = scenario, now()
        rows = [
            vars(one)
            | {"run": one.run_id(name), "seed": one.seed, "text_id": new_id(), "item": new_id()}
            | {"move": json.dumps({"name": one.name, "text": one.text}, ensure_ascii=False)}
            | {"edition": edition, "rubric": rubric_id, "at": at, "stop": len(one.text)}
            for one in outputs
        ]
        with self.writing():
            for sql in (
                f"""INSERT INTO runs (id, scenario, version, seed, options, rubric, same_company,
                    started_at, finished_at)
                VALUES (:run, :edition, '{IMPORTED}', :seed, '{{}}', :rubric, 0, :at, :at)""",  # noqa: S608
                f"""INSERT INTO seats (run, seat, player, privileged)
                VALUES (:run, '{AUTHOR}', :author, 0)""",  # noqa: S608
                f"INSERT INTO events VALUES (:run, 1, '{AUTHOR}', '{MOVE}', :move, :at)",  # noqa: S608
                """INSERT INTO texts (id, scenario, origin, run, key, author, body, facts, source)
                VALUES (:text_id, :edition, 'run', :run, :name, :author, :text, '{}', :source)""",
                "INSERT INTO items (id, text, start, stop) VALUES (:item, :text_id, 0, :stop)",
            ):
                self._db.conn.executemany(sql, rows)

    def editions(self) -> dict[str, str]:
        """Give by name the hash of each scenario that has outputs."""
        sql = f"""
            SELECT name, hash FROM scenarios AS s
            WHERE coalesce(json_extract(content, '$.game'), 'none') = 'none'
            AND EXISTS (SELECT 1 FROM runs WHERE scenario = s.hash AND version = '{IMPORTED}')
            ORDER BY rowid
        """  # noqa: S608
        return dict(self._db.execute(sql).fetchall())

    def draft(self, name: str) -> tuple[str, str]:
        """Give the id of a rubric's draft, and the edition that it was made from."""
        row = self._row("SELECT value FROM settings WHERE key = ?", f"rubric draft {name}")
        draft, _, edition = (row["value"] if row else "").partition(" ")
        return draft, edition

    def set_draft(self, name: str, draft: str, edition: str) -> None:
        """Store the id of a rubric's draft, and the edition that it was made from."""
        sql = "INSERT OR REPLACE INTO settings VALUES (?, ?)"
        self._db.execute(sql, [f"rubric draft {name}", f"{draft} {edition}"])

    def are_drawn(self, name: str) -> bool:
        """Say whether a round has any of a scenario's texts."""
        sql = f"SELECT 1 FROM rounds WHERE scenario IN {_EDITIONS}"  # noqa: S608
        return self._db.execute(sql, {"name": name}).fetchone() is not None

    def judged(self, name: str, questions: Collection[str]) -> dict[str, dict[str, dict[str, int]]]:
        """Give the judges' values by judge, run and question's hash, the earliest judge first."""
        sql = f"""
            SELECT r.rater, t.run, r.question, r.value
            FROM texts AS t CROSS JOIN items AS i CROSS JOIN current_ratings AS r
            WHERE t.run IN {_RUNS} AND i.text = t.id AND r.item = i.id AND r.value NOTNULL
            AND r.purpose = 'independent' AND r.rater NOT LIKE 'person/%' ORDER BY r.id
        """  # noqa: S608
        found: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for judge, run, question, value in self._db.execute(sql, {"name": name}):
            if question in questions:
                found[judge][run][question] = value
        return found

    def judge(self, name: str) -> str | None:
        """Return the judge that a scenario's imported outputs go by, if they have one."""
        sql = f"SELECT judge FROM runs WHERE scenario IN {_EDITIONS} AND judge NOTNULL"  # noqa: S608
        row = self._db.execute(sql, {"name": name}).fetchone()
        return row[0] if row else None

    def set_judge(self, name: str, judge: str | None) -> None:
        """Set the judge on all the runs of a scenario's imported outputs."""
        sql = (
            f"UPDATE runs SET judge = :judge WHERE scenario IN {_EDITIONS} AND judge IS NOT :judge"  # noqa: S608
        )
        self._db.execute(sql, {"name": name, "judge": judge})

    def rubric_id(self, name: str) -> int | None:
        sql = f"SELECT rubric FROM runs WHERE scenario IN {_EDITIONS}"  # noqa: S608
        row = self._db.execute(sql, {"name": name}).fetchone()
        return row[0] if row else None

    def drop_rejudging(self, run: str, judge: str, rubric_id: int) -> None:
        for table in ("rejudgings", "scores"):
            sql = f"DELETE FROM {table} WHERE (run, judge, rubric) = (?, ?, ?)"  # noqa: S608
            self._db.execute(sql, [run, judge, rubric_id])

    def forget_scores(self) -> None:
        """Delete every imported output's stored score, so that it is computed again."""
        sql = "DELETE FROM scores WHERE run IN (SELECT id FROM runs WHERE version = ?)"
        self._db.execute(sql, [IMPORTED])

    def imported_values(self, name: str) -> list[tuple[str, int]]:
        """List each question's hash and value that a table gave to any of a scenario's texts."""
        sql = f"""
            SELECT DISTINCT question, value FROM ratings
            WHERE item IN {_ITEMS} AND value NOTNULL AND {_FROM_A_TABLE}
        """  # noqa: S608
        return self._db.execute(sql, {"name": name}).fetchall()

    def move(self, name: str, edition: str, rubric_id: int, wordings: Mapping[str, str]) -> None:
        """Move a scenario's outputs to a new edition, and imported ratings to new wordings."""
        named = {"name": name, "edition": edition, "rubric": rubric_id}
        reworded = f"""
            UPDATE ratings SET question = :new WHERE question = :old
            AND item IN {_ITEMS} AND {_FROM_A_TABLE}
        """  # noqa: S608
        with self.writing():
            self._rewrite((reworded, named | {"old": o, "new": n}) for o, n in wordings.items())
            for sql in (
                f"DELETE FROM scores WHERE run IN {_RUNS}",  # noqa: S608
                f"DELETE FROM rejudgings WHERE run IN {_RUNS}",  # noqa: S608
                f"UPDATE texts SET scenario = :edition WHERE scenario IN {_EDITIONS}",  # noqa: S608
                f"UPDATE runs SET (scenario, rubric) = (:edition, :rubric) WHERE id IN {_RUNS}",  # noqa: S608
            ):
                self._db.execute(sql, named)


#: Such a rating was given without a sight of our wording, so it holds for a new one as well.
_FROM_A_TABLE = """
    sampled ISNULL AND id IN (SELECT rating FROM imported WHERE rating NOTNULL)
"""
