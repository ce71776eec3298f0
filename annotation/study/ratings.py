"""The rating record. Rows are only ever added; the latest for a key is the answer."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from annotation.core.errors import InputError
from annotation.core.rubric import Answer, Item, Note, Question, Sampled
from annotation.study.items import StoredItem
from annotation.study.store import Row, Store, now

Purpose = Literal["independent", "repeat", "practice", "adjudicated", "trial", "guess"]

_ANSWER = "state, value, sampled, comment, uncovered, quote_start, quote_stop"
_SAMPLED = {"samples", "addressed", "second"}
#: The items that a person has rated, or more than one judge. Most have only their run's judge.
_SHARED = """
    SELECT item FROM ratings GROUP BY item
    HAVING min(rater) != max(rater) OR min(rater) LIKE 'person/%'
"""


@dataclass(frozen=True)
class Asking:
    """The context of a rating: who is asked, on which showing of the item, and to what end."""

    rater: str
    showing: int = 1
    purpose: Purpose = "independent"


class Rating(NamedTuple):
    """One stored answer by one rater to one question on one item."""

    id: int
    item: str
    #: The hash of the question's wording.
    question: str
    asking: Asking
    answer: Answer
    at: str
    #: The language in which a person read the question, where that is known.
    language: str | None = None


class RatingLog(Store):
    """The append-only store of ratings."""

    def add(
        self,
        asking: Asking,
        item: Item | StoredItem,
        question: Question,
        answer: Note,
        submission: str | None = None,
        seconds: float | None = None,
        at: str | None = None,
        language: str | None = None,
    ) -> bool:
        """Store a rater's answer. Return False for a `submission` that was seen before.

        A bare `Note` withdraws any earlier answer.
        """
        text = item.text if isinstance(item, Item) else item.body
        if answer.quote and not 0 <= answer.quote[0] < answer.quote[1] <= len(text):
            raise InputError("The quote lies outside the text.")
        row: Row = {"state": "withdrawn", "comment": answer.comment, "uncovered": answer.uncovered}
        row["quote_start"], row["quote_stop"] = answer.quote or (None, None)
        if isinstance(answer, Answer):
            if answer.value is not None and answer.value not in question.numbers:
                raise InputError(f"'{question.label}' has no level {answer.value}.")
            row |= {"state": answer.state, "value": answer.value}
        if isinstance(answer, Sampled):
            row["sampled"] = answer.model_dump_json(
                include=_SAMPLED if answer.second else _SAMPLED - {"second"}
            )
        row |= {"item": item.id, "question": question.hash, **vars(asking), "seconds": seconds}
        row["language"] = language
        before = self._db.conn.total_changes
        self._insert("ratings", {**row, "submission": submission, "at": at or now()}, if_new=True)
        return self._db.conn.total_changes > before

    def answers(self, asking: Asking, item: Item) -> dict[str, Answer]:
        """Return a rater's current answers to an item's questions, by question id."""
        where = "(item, rater, showing, purpose) = (?, ?, ?, ?)"
        given = {
            r.question: r.answer for r in self._ratings(where, item.id, *vars(asking).values())
        }
        return {q.id: given[q.hash] for q in item.questions if q.hash in given}

    def latest(self, asking: Asking, item_id: str, question: Question) -> Note:
        """Return a rater's current answer, or else whatever they have noted without one."""
        sql = f"""
            SELECT {_ANSWER} FROM ratings
            WHERE (item, question, rater, showing, purpose) = (?, ?, ?, ?, ?)
            ORDER BY id DESC LIMIT 1
        """  # noqa: S608
        row = self._db.execute(sql, [item_id, question.hash, *vars(asking).values()]).fetchone()
        if row and row[0] == "withdrawn":
            return Note(**_note(*row[3:]))
        return _answer(*row) if row else Note()

    def language(self, asking: Asking, item_id: str, question: Question) -> str | None:
        """Give the language in which the rater's present answer was read."""
        sql = """
            SELECT language FROM current_ratings
            WHERE (item, question, rater, showing, purpose) = (?, ?, ?, ?, ?)
        """
        row = self._row(sql, item_id, question.hash, *vars(asking).values())
        return row["language"] if row else None

    def by_language(self) -> list[tuple[str, str, int]]:
        """Count answers by scenario hash and the language read, without practice or guesses."""
        sql = """
            SELECT t.scenario, r.language, count(*) FROM current_ratings AS r
            JOIN items AS i ON i.id = r.item JOIN texts AS t ON t.id = i.text
            WHERE r.language NOTNULL AND purpose NOT IN ('practice', 'guess') GROUP BY 1, 2
        """
        return self._db.execute(sql).fetchall()

    def current(self) -> list[Rating]:
        """List every current rating, without those that were replaced or withdrawn."""
        return self._ratings("true")

    def by_panel(self) -> list[Rating]:
        """List people's current independent ratings."""
        return self._ratings("rater LIKE 'person/%' AND purpose = 'independent'")

    def of_items(self, item_ids: Iterable[str]) -> list[Rating]:
        return self._ratings("item IN (SELECT value FROM json_each(?))", json.dumps(list(item_ids)))

    def values(self) -> list[tuple[object, ...]]:
        """List as bare tuples the independent and repeat ratings that can show agreement.

        There may be a million. Each has its item, rater, question, purpose, value (-1 for none),
        first sample and time.
        """
        sql = f"""
            SELECT item, rater, question, purpose, coalesce(value, -1),
                json_extract(sampled, '$.samples[0].value'), (julianday(at) - 2440587.5) * 86400
            FROM current_ratings WHERE purpose IN ('independent', 'repeat')
            AND item IN ({_SHARED}) ORDER BY id
        """  # noqa: S608
        # One copy of each name, in place of a million.
        return [(*map(sys.intern, row[:4]), *row[4:]) for row in self._db.execute(sql)]

    def votes(self, round_id: int, *, people: bool) -> list[tuple[str, str, str, int | None]]:
        """List people's or else judges' independent answers to a round's items, in any round.

        Each has its item, question, rater and value, the earliest first.
        """
        sql = """
            SELECT item, question, rater, value FROM current_ratings
            WHERE item IN (SELECT item FROM entries WHERE round = ?)
            AND (rater LIKE 'person/%') = ? AND purpose = 'independent' ORDER BY id
        """
        return self._db.execute(sql, [round_id, people]).fetchall()

    def independent_raters(self) -> list[str]:
        """List the people and judges who have a current independent rating."""
        sql = """
            SELECT name FROM participants WHERE EXISTS (
                SELECT 1 FROM current_ratings WHERE rater = name AND purpose = 'independent'
            ) ORDER BY name
        """
        return [row["name"] for row in self._rows(sql)]

    def contested(self) -> list[Rating]:
        """List the ratings that could be in dispute: on a shared item, or with split samples."""
        return self._ratings(f"""
            item IN ({_SHARED}) OR sampled NOTNULL AND (
                SELECT count(DISTINCT coalesce(json_extract(value, '$.value'), -1))
                FROM json_each(sampled, '$.samples')
            ) > 1
        """)  # noqa: S608

    def samples_taken(self) -> dict[str, int]:
        """Return how many samples each LLM judge takes for a rating, by judge."""
        sql = """
            SELECT rater, json_array_length(sampled, '$.samples') AS n FROM ratings
            WHERE id IN (SELECT min(id) FROM ratings WHERE sampled NOTNULL GROUP BY rater)
        """
        return {row["rater"]: row["n"] for row in self._rows(sql)}

    def second_steps(self, judge: str) -> float:
        """Return the share of its items on which a two-step judge needed its second model."""
        sql = """
            SELECT avg(second) FROM (
                SELECT max(json_extract(sampled, '$.second') NOTNULL) AS second FROM ratings
                WHERE rater = ? GROUP BY item
            )
        """
        return float(self._db.execute(sql, [judge]).fetchone()[0] or 0)

    def marked(self) -> list[Rating]:
        """List LLM judges' ratings that lack a quote, or whose text spoke to the judge."""
        return self._ratings("""
            sampled NOTNULL AND purpose = 'independent'
            AND (value AND quote_start ISNULL OR json_extract(sampled, '$.addressed') NOTNULL)
        """)

    def bare_notes(self, item_ids: Iterable[str]) -> list[tuple[str, str, str]]:
        """List the item, rater and comment wherever a rater left a note and no answer."""
        sql = """
            SELECT item, rater, comment FROM (
                SELECT *, max(id) FROM ratings WHERE item IN (SELECT value FROM json_each(?))
                GROUP BY item, rater, question, showing, purpose
            ) WHERE state = 'withdrawn' AND comment != '' ORDER BY id
        """
        return self._db.execute(sql, [json.dumps(list(item_ids))]).fetchall()

    def history(self) -> list[Rating]:
        """List every answer ever given, including those since replaced or withdrawn."""
        return self._ratings("state != 'withdrawn'", table="ratings")

    def counts(self) -> dict[str, int]:
        """Count each rater's current answers."""
        sql = "SELECT rater, count(*) AS n FROM current_ratings GROUP BY rater"
        return {row["rater"]: row["n"] for row in self._rows(sql)}

    def _ratings(self, where: str, *values: object, table: str = "current_ratings") -> list[Rating]:
        """Fetch the ratings that meet an SQL condition, the oldest first."""
        columns = f"id, item, question, rater, showing, purpose, at, language, {_ANSWER}"
        sql = f"SELECT {columns} FROM {table} WHERE {where} ORDER BY id"  # noqa: S608
        asking = cache(Asking)
        return [
            Rating(row[0], row[1], row[2], asking(*row[3:6]), _answer(*row[8:]), *row[6:8])
            for row in self._db.execute(sql, values)
        ]


@lru_cache(maxsize=1024)  # Most of a study's answers are a bare level.
def _answer(state: str, value: int | None, sampled: str | None, *note: Any) -> Answer:
    """Build an answer from a rating's columns, with an LLM judge's samples if it has any."""
    given = {"state": state, "value": value, **_note(*note)}
    return Sampled(**given, **json.loads(sampled)) if sampled else Answer(**given)


def _note(comment: str, uncovered: int, start: int | None, stop: int | None) -> dict[str, Any]:
    """Convert a rating's comment and quote columns to the fields of a `Note`."""
    quote = None if start is None else (start, stop)
    return {"comment": comment, "uncovered": uncovered, "quote": quote}
