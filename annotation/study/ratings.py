"""The rating record. Rows are only ever added; the latest for a key is the answer."""

import json
from dataclasses import dataclass
from typing import Literal

from annotation.errors import InputError
from annotation.games.rubric import Answer, Item, Question, Sampled
from annotation.study.store import Row, Store, now

Purpose = Literal["independent", "repeat", "practice", "adjudicated"]


@dataclass(frozen=True)
class Asking:
    """Who is asked, on which showing of the item, and to what end."""

    rater: str
    showing: int = 1
    purpose: Purpose = "independent"


@dataclass(frozen=True)
class Rating:
    id: int
    item: str
    #: The hash of the question's wording.
    question: str
    asking: Asking
    answer: Answer
    at: str


class RatingLog(Store):
    def add(
        self,
        asking: Asking,
        item: Item,
        question: Question,
        answer: Answer,
        submission: str | None = None,
    ) -> None:
        """Store an answer. A `submission` that was stored before changes nothing."""
        if answer.value is not None and answer.value >= len(question.levels):
            raise InputError(f"'{question.label}' has no level {answer.value}.")
        if answer.quote and not 0 <= answer.quote[0] < answer.quote[1] <= len(item.text):
            raise InputError("The quote lies outside the text.")
        start, stop = answer.quote or (None, None)
        row = {
            "item": item.id,
            "question": question.hash,
            **vars(asking),
            "state": answer.state,
            "value": answer.value,
            "comment": answer.comment,
            "quote_start": start,
            "quote_stop": stop,
            "sampled": (
                answer.model_dump_json(include={"samples", "addressed"})
                if isinstance(answer, Sampled)
                else None
            ),
            "submission": submission,
            "at": now(),
        }
        self._insert("ratings", row, if_new=True)

    def answers(self, asking: Asking, item: Item) -> dict[str, Answer]:
        """This rater's present answers to the item's questions, by question id."""
        sql = "SELECT * FROM current_ratings WHERE (item, rater, showing, purpose) = (?, ?, ?, ?)"
        rows = {row["question"]: row for row in self._rows(sql, item.id, *vars(asking).values())}
        return {q.id: _answer(rows[q.hash]) for q in item.questions if q.hash in rows}

    def current(self) -> list[Rating]:
        return [_rating(row) for row in self._rows("SELECT * FROM current_ratings ORDER BY id")]

    def marked(self) -> list[Rating]:
        """Model judges' answers that lack a quote, or whose text spoke to the judge."""
        sql = """
            SELECT * FROM current_ratings WHERE sampled NOTNULL
            AND (value AND quote_start ISNULL OR json_extract(sampled, '$.addressed') NOTNULL)
            ORDER BY id
        """
        return [_rating(row) for row in self._rows(sql)]

    def history(self) -> list[Rating]:
        """Every row, replaced answers included."""
        return [_rating(row) for row in self._rows("SELECT * FROM ratings ORDER BY id")]

    def latest(self) -> int:
        return int(self._rows("SELECT coalesce(max(id), 0) AS id FROM ratings")[0]["id"])

    def first_answered(self, rater: str) -> list[str]:
        """The items that this rater has touched, in the order that they were begun."""
        sql = "SELECT item FROM ratings WHERE rater = ? GROUP BY item ORDER BY min(id)"
        return [row["item"] for row in self._rows(sql, rater)]

    def counts(self) -> dict[str, int]:
        """How many questions each rater has answered."""
        sql = "SELECT rater, count(*) AS n FROM current_ratings GROUP BY rater"
        return {row["rater"]: row["n"] for row in self._rows(sql)}


def _answer(row: Row) -> Answer:
    quote = None if row["quote_start"] is None else (row["quote_start"], row["quote_stop"])
    given = {name: row[name] for name in ("state", "value", "comment")} | {"quote": quote}
    if row["sampled"]:
        return Sampled.model_validate(given | json.loads(row["sampled"]))
    return Answer.model_validate(given)


def _rating(row: Row) -> Rating:
    asking = Asking(row["rater"], row["showing"], row["purpose"])
    return Rating(row["id"], row["item"], row["question"], asking, _answer(row), row["at"])
