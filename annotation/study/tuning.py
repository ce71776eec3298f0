"""Judges' guidance, the development (open) and held-out (sealed) splits, and held-out tests."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from annotation.core.errors import InputError
from annotation.llm.guidance import Guide
from annotation.study.store import Row, Store, now

Origin = Literal["written", "proposed", "step"]

#: The texts that the panel has answered on, with when it began to.
_RATED = """
    SELECT i.text, min(r.at) AS at FROM ratings AS r JOIN items AS i ON i.id = r.item
    WHERE r.rater GLOB 'person/*' AND r.purpose = 'independent' GROUP BY i.text
"""
#: The rated texts with their copies, since an audit asks about identical texts once.
_ANSWERED = f"""
    SELECT id, run FROM texts
    WHERE body IN (SELECT body FROM texts JOIN ({_RATED}) AS rated ON rated.text = id)
"""  # noqa: S608


@dataclass(frozen=True)
class StoredGuide:
    number: int
    guide: Guide
    origin: Origin
    made_at: str


@dataclass(frozen=True)
class SealedTest:
    """One test of a guided judge on the held-out split."""

    scenario: str
    #: Its number, from 1. The higher it is, the more evidence a gain needs.
    number: int
    judge: str
    evidence: str
    asked_at: str
    result: str | None


class Guides(Store):
    def get(self, number: int) -> Guide:
        row = self._row("SELECT * FROM guides WHERE number = ?", number)
        if row is None:
            raise InputError(f"This study has no guidance {number}.", command="See: penholder tune")
        return _guide(row).guide

    def all(self) -> list[StoredGuide]:
        return list(map(_guide, self._rows("SELECT * FROM guides ORDER BY number")))

    def keep(self, guide: Guide, origin: Origin) -> tuple[int, bool]:
        """Store guidance if it is new. Return its number, and whether it is newly listed."""
        guide = guide.tidied()
        with self.writing():
            kept = next((one for one in self.all() if one.guide == guide), None)
            if kept is None:
                row = {"scenario": guide.scenario, "content": guide.model_dump_json()}
                return self._insert("guides", row | {"origin": origin, "made_at": now()}), True
            if listed := kept.origin == "step" != origin:
                sql = "UPDATE guides SET origin = ? WHERE number = ?"
                self._db.execute(sql, [origin, kept.number])
            return kept.number, listed

    def forget(self, is_theirs: Callable[[str], bool]) -> None:
        """Erase a withdrawn person's words from guidance, and from the calls that wrote it."""
        changes: list[tuple[str, list[object]]] = []
        gone: set[str] = set()
        for one in self.all():
            content = one.guide.model_dump(mode="json")
            for own in content["questions"].values():
                typed = [
                    own["advice"],
                    *(p[k] for p in own["precedents"] for k in ("words", "reason")),
                ]
                gone |= {words for words in typed if words and is_theirs(words)}
                if own["advice"] in gone:
                    own["advice"] = ""
                own["precedents"] = [
                    p | {"reason": ""} if p["reason"] in gone else p
                    for p in own["precedents"]
                    if p["words"] not in gone
                ]
            sql = "UPDATE guides SET content = ? WHERE number = ?"
            changes.append((sql, [Guide.model_validate(content).model_dump_json(), one.number]))
        blank = """
            UPDATE prompt_parts SET content = replace(content, ?1, '[withdrawn]'),
                hash = randomblob(32) WHERE instr(content, ?1)
                AND id IN (SELECT system FROM calls WHERE model LIKE '%+guide=%')
        """
        changes += [(blank, [words]) for words in gone]
        # A call with a step below 0 is to the writer of a proposal, who read the raters' words.
        read = """
            UPDATE prompt_parts SET content = '[withdrawn]', hash = randomblob(32)
            WHERE id IN (SELECT user FROM calls WHERE step < 0)
        """
        said = "UPDATE calls SET text = NULL, thinking = NULL WHERE step < 0"
        self._rewrite([*changes, (read, []), (said, [])])


class Halves(Store):
    """The split of texts into a development (open) half and a held-out (sealed) half."""

    def sealed(self) -> dict[str, bool]:
        """Say for each text that has been assigned a split whether it is held out."""
        return {row["text"]: bool(row["sealed"]) for row in self._rows("SELECT * FROM halves")}

    def withheld(self) -> set[str]:
        """Return the ids of the held-out texts that nothing may quote, as no test used them.

        A scenario's first test frees them. One that is first rated after the latest test is
        withheld again, for the next.
        """
        sql = f"""
            SELECT h.text FROM halves AS h JOIN texts AS t ON t.id = h.text
            JOIN scenarios AS s ON s.hash = t.scenario
            LEFT JOIN ({_RATED}) AS rated ON rated.text = h.text
            WHERE sealed AND NOT EXISTS (
                SELECT 1 FROM sealed_tests WHERE scenario = s.name AND result NOTNULL
                AND asked_at >= coalesce(rated.at, '')
            )
        """  # noqa: S608
        return {row["text"] for row in self._rows(sql)}

    def withheld_runs(self) -> set[str]:
        """Give the runs that have a withheld text on which the panel has answered."""
        withheld = self.withheld()
        rows = self._rows(_ANSWERED) if withheld else []
        return {row["run"] for row in rows if row["run"] and row["id"] in withheld}

    def rated(self) -> set[str]:
        """Give the texts on which the panel has answered."""
        return {row["text"] for row in self._rows(_RATED)}

    def answered(self) -> set[str]:
        """Give the rated texts, and their copies in other runs."""
        return {row["id"] for row in self._rows(_ANSWERED)}

    def put_to_panel(self) -> set[str]:
        """Give the runs' texts and the imported ones that a round has drawn or the panel rated."""
        sql = f"""
            SELECT id FROM texts WHERE origin IN ('run', 'import') AND id IN (
                SELECT text FROM ({_RATED}) UNION SELECT i.text FROM entries AS e
                JOIN items AS i ON i.id = e.item WHERE e.part IN ('whole', 'passage')
            )
        """  # noqa: S608
        return {row["id"] for row in self._rows(sql)}

    def add(self, sealed: Mapping[str, bool]) -> None:
        """Store whether each text is held out, unless it has a split or has been erased."""
        sql = """
            INSERT OR IGNORE INTO halves
            SELECT t.id, j.value FROM json_each(?) AS j JOIN texts AS t ON t.id = j.key
        """
        self._db.execute(sql, [json.dumps(dict(sealed))])

    def sealed_runs(self) -> set[str]:
        """Return the ids of the runs that have a text in the held-out split."""
        sql = "SELECT run FROM halves JOIN texts ON id = text WHERE sealed AND run NOTNULL"
        return {row["run"] for row in self._rows(sql)}

    def open_runs(self) -> set[str]:
        """Return the ids of the runs that have a text in the development split."""
        sql = "SELECT run FROM halves JOIN texts ON id = text WHERE NOT sealed AND run NOTNULL"
        return {row["run"] for row in self._rows(sql)}

    def open_items(self) -> set[str]:
        """Return the ids of the items in the development split."""
        sql = "SELECT id FROM halves JOIN items USING (text) WHERE NOT sealed"
        return {row["id"] for row in self._rows(sql)}

    def note_seen(self, text_ids: Iterable[str]) -> None:
        """Record that a researcher saw these texts with the panel's answers, if writable."""
        if new := set(text_ids) - {row["text"] for row in self._rows("SELECT text FROM seen")}:
            with suppress(sqlite3.OperationalError):
                sql = "INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)"
                self._db.execute(sql, [json.dumps(sorted(new))])

    def note_run_seen(self, run_id: str) -> None:
        """Record that a researcher saw a run's rated texts, and their copies in other runs."""
        sql = "SELECT id FROM texts WHERE body IN (SELECT body FROM texts WHERE run = ?)"
        self.note_seen({row["id"] for row in self._rows(sql, run_id)} & self.answered())

    def note_export(self) -> None:
        """Record as seen each withheld text that an export gives with the panel's answers."""
        if withheld := self.withheld():
            self.note_seen(withheld & self.answered())

    def seen(self) -> set[str]:
        """Return the texts that a researcher has seen answered, adjudicated or ruled on."""
        sql = """
            SELECT text FROM seen UNION SELECT text FROM items WHERE id IN (
                SELECT item FROM ratings WHERE purpose = 'adjudicated'
                UNION SELECT item FROM entries WHERE part = 'example'
            )
        """
        return {row["text"] for row in self._rows(sql)}

    def guided_readers(self, scenario: str) -> set[str]:
        """Return the guided judges that have rated a scenario's held-out texts."""
        sql = """
            SELECT DISTINCT rater FROM halves AS h JOIN texts AS t ON t.id = h.text
            JOIN scenarios AS s ON s.hash = t.scenario JOIN items AS i ON i.text = t.id
            JOIN ratings AS r ON r.item = i.id
            WHERE sealed AND s.name = ? AND purpose = 'independent' AND rater GLOB '*+guide=[1-9]*'
        """
        return {row["rater"] for row in self._rows(sql, scenario)}

    def tests(self) -> list[SealedTest]:
        """List every test on a held-out split, the oldest first."""
        return [
            SealedTest(**row) for row in self._rows("SELECT * FROM sealed_tests ORDER BY rowid")
        ]

    def next_test(self, scenario: str, judge: str) -> int:
        """Return the number of a scenario's next held-out test.

        Another guided judge that has rated the held-out split without a test counts as one too.
        """
        tests = [one for one in self.tests() if one.scenario == scenario]
        untested = self.guided_readers(scenario) - {judge, *(one.judge for one in tests)}
        return 1 + max([len(tests) + len(untested), *(one.number for one in tests)])

    def begin_test(self, scenario: str, judge: str, evidence: str) -> SealedTest:
        """Register a held-out test before its result is known. A repeat returns the first."""
        with self.writing():
            for one in self.tests():
                if (one.scenario, one.judge, one.evidence) == (scenario, judge, evidence):
                    return one
            test = SealedTest(
                scenario, self.next_test(scenario, judge), judge, evidence, now(), None
            )
            self._insert("sealed_tests", vars(test))
            return test

    def end_test(self, test: SealedTest, result: str) -> None:
        """Store a held-out test's result."""
        sql = "UPDATE sealed_tests SET result = ? WHERE (scenario, number) = (?, ?)"
        self._db.execute(sql, [result, test.scenario, test.number])


def _guide(row: Row) -> StoredGuide:
    guide = Guide.model_validate_json(row["content"])
    return StoredGuide(row["number"], guide, row["origin"], row["made_at"])
