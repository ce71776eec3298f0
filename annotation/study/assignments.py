"""What each person was asked to do and for what fee, and the work that raters have done for it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from annotation.core.data import Data
from annotation.study.people import Role
from annotation.study.store import Store, new_id, now


class Fee(Data):
    dollars: float = Field(default=0, ge=0, le=1e6, allow_inf_nan=False)
    #: For each hour of active time, or once for the whole assignment.
    per: Literal["hour", "person"] = "person"


class Share(Data):
    """One rater's part of one round."""

    #: As the rater is told it, with the guide and the practice.
    minutes: float
    #: What meets it: in an audit, so many seconds of items by the assumed times; else the items.
    seconds: float = 0
    items: int = 0
    #: The round had nothing for the rater when they last came, though most of this was left.
    dry: bool = False


class Assignment(Data):
    """What one person was asked to do. Studies keep these, so a new field needs a default."""

    id: str = Field(default_factory=new_id)
    person: str
    role: Role
    made_at: str = Field(default_factory=now)
    fee: Fee = Fee()
    #: Of a chair: the hashes of the scenarios to play, in order.
    cases: tuple[str, ...] = ()
    #: How many rooms of each they play, where the version is the drawn one.
    rooms: int = 1
    #: Of a rater: the minutes that they were asked for, if any were known, and the protocol's.
    minutes: float | None = None
    planned: int | None = None
    #: By round, what those minutes have gone to, and the scenarios whose rounds are yet to open.
    shares: dict[int, Share] = Field(default_factory=dict)
    awaited: tuple[str, ...] = ()
    #: It asks a rater who had finished for more.
    further: bool = False
    #: The dollars that are theirs whatever changes, and those that the researcher has decided on.
    earned: float = 0
    agreed: float | None = None


@dataclass(frozen=True)
class RoundWork:
    """What a rater has done in one round, toward one assignment."""

    #: The round's own items that are answered in full, and their seconds by the assumed times.
    items: int = 0
    expected: float = 0.0
    #: The active time on all items, and whether some of it is assumed since nothing timed it.
    seconds: float = 0.0
    assumed: bool = False


class Assignments(Store):
    def keep(self, assignment: Assignment) -> Assignment:
        """Store a new assignment, or a changed one in place of what it was."""
        sql = """
            INSERT INTO assignments VALUES (?, ?, ?, ?, ?) ON CONFLICT
            DO UPDATE SET earned = max(earned, excluded.earned), terms = excluded.terms
        """
        own = assignment.id, assignment.person, assignment.role.value, assignment.earned
        terms = assignment.model_dump_json(exclude={"id", "person", "role", "earned"})
        self._db.execute(sql, [*own, terms])
        return assignment

    def of(self, role: Role, person: str | None = None) -> list[Assignment]:
        """List one person's assignments in a role, or everyone's, the oldest first."""
        sql = """
            SELECT json_set(terms, '$.id', id, '$.person', person, '$.role', role,
                '$.earned', earned)
            FROM assignments WHERE role = ?1 AND (?2 ISNULL OR person = ?2) ORDER BY rowid
        """
        rows = self._db.execute(sql, [role.value, person])
        return [Assignment.model_validate_json(terms) for (terms,) in rows]

    def credit(self, assignment: str, task: str) -> None:
        """Count a rater's task toward an assignment. It stays counted if its item is erased."""
        sql = """
            INSERT INTO work
            SELECT id, ?1, round, done AND purpose = 'independent', expected,
                iif(untimed, expected, seconds), untimed
            FROM (
                SELECT t.id, round, purpose, t.seconds, state = 'done' AS done,
                    coalesce(t.expected, e.seconds) AS expected,
                    state = 'done' AND answered AND NOT t.seconds AS untimed
                FROM tasks AS t JOIN entries AS e USING (round, item) WHERE t.id = ?2
            ) WHERE true
            ON CONFLICT DO UPDATE SET done = max(done, excluded.done),
                seconds = max(seconds, excluded.seconds), assumed = max(assumed, excluded.assumed)
        """
        self._db.execute(sql, [assignment, task])

    def work(self, assignment: str) -> defaultdict[int, RoundWork]:
        """Give what has been done toward an assignment, by round."""
        sql = """
            SELECT round, sum(done), total(done * expected), total(seconds), max(assumed)
            FROM work WHERE assignment = ? GROUP BY round
        """
        rows = self._db.execute(sql, [assignment])
        return defaultdict(RoundWork, {number: RoundWork(*totals) for number, *totals in rows})
