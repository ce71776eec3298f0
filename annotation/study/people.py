"""People: their pseudonyms and invitations, and what the baseline knows of their runs."""

import hashlib
import json
import secrets
import sqlite3
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from annotation.core.data import Data, Typed
from annotation.core.errors import InputError
from annotation.study.store import BUSY_SECONDS, Row, Store, now

MAX_NAME = 120
PERSON = "person"

_INVITATIONS = """
    SELECT i.*, p.name, p.email FROM invitations AS i JOIN people AS p ON p.pseudonym = i.person
"""

HowOften = Literal["never", "sometimes", "often"]
AiHelp = Literal["none", "language", "substance"]

_SITTINGS = """
    SELECT r.id AS run, s.player AS person, x.ai_help, x.ai_note, x.gave_up_at, x.debriefed_at,
        x.excluded, (SELECT sum(seconds) FROM visits WHERE run = r.id) AS active_seconds,
        max(
            r.started_at,
            coalesce((SELECT max(at) FROM visits WHERE run = r.id), ''),
            coalesce((SELECT max(at) FROM events WHERE run = r.id), '')
        ) AS seen_at
    FROM participants AS p JOIN seats AS s ON s.player = p.name JOIN runs AS r ON r.id = s.run
    LEFT JOIN sittings AS x ON x.run = r.id
    WHERE p.kind = 'person' AND NOT r.warm_up
"""


class Role(StrEnum):
    RESEARCHER = "researcher"
    RATER = "rater"
    CHAIR = "chair"


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What a chair's link is for. Other links have none of it."""

    #: The hash of the scenario to play, and who will rate their texts.
    scenario: str | None = None
    judge: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    #: The `max_cost` of all the person's runs, and any `prices` that it needs.
    limits: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Invitation(Grant):
    id: int
    name: str
    pseudonym: str
    role: Role
    created_at: str
    expires_at: str | None
    revoked: bool
    email: str | None
    #: When its page was first opened, and last.
    opened_at: str | None
    seen_at: str | None

    @property
    def state(self) -> Literal["live", "expired", "revoked"]:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now() else "live"


def kind_of(participant: str) -> str:
    """`person/…`, `script/…` and `phrases` say what they are; any other provider is a model."""
    prefix = participant.partition("/")[0]
    return prefix if prefix in {PERSON, "script", "phrases"} else "model"


class People(Store):
    def enrol(self, participant: str) -> None:
        self._insert(
            "participants", {"name": participant, "kind": kind_of(participant)}, if_new=True
        )

    def pseudonym_of(self, name: str) -> str | None:
        """One name is one person, whatever its case or spacing."""
        row = self._row("SELECT pseudonym FROM people WHERE folded_name = ?", _fold(_tidy(name)))
        return row["pseudonym"] if row else None

    def register(self, name: str) -> str:
        """The pseudonym for a name, which is new if the name is."""
        return self.pseudonym_of(name) or self._add(_tidy(name))

    def register_pseudonym(self, pseudonym: str, name: str | None = None) -> None:
        """Someone from another study's export, who has no other name here unless one is given."""
        self.enrol(pseudonym)
        row = {
            "pseudonym": pseudonym,
            "name": name or pseudonym,
            "folded_name": _fold(name) if name else pseudonym,
        }
        self._insert("people", row, if_new=True)

    def names(self) -> list[str]:
        return [
            row["name"] for row in self._rows("SELECT name FROM people WHERE name != pseudonym")
        ]

    def invite(
        self, name: str, role: Role, grant: Grant | None = None, expires_at: str | None = None
    ) -> str:
        """Give a new token. Only its hash is kept, so it cannot be shown again."""
        token, grant = secrets.token_hex(24), grant or Grant()
        with self.writing():
            self._insert(
                "invitations",
                {
                    "person": self.register(name),
                    "role": role.value,
                    "scenario": grant.scenario,
                    "judge": grant.judge,
                    "options": json.dumps(grant.options),
                    "limits": json.dumps(grant.limits),
                    "token_hash": _hash(token),
                    "created_at": now(),
                    "expires_at": expires_at,
                },
            )
        return token

    def holder(self, token: str) -> Invitation | None:
        """The invitation that this token belongs to, while it is live."""
        row = self._row(f"{_INVITATIONS} WHERE token_hash = ?", _hash(token))
        return found if row and (found := _invitation(row)).state == "live" else None

    def invitations(self, pseudonym: str | None = None) -> list[Invitation]:
        """Everyone's, or one person's."""
        sql = f"{_INVITATIONS} WHERE ?1 ISNULL OR i.person = ?1 ORDER BY i.id"
        return [_invitation(row) for row in self._rows(sql, pseudonym)]

    def first_cases(self) -> list[tuple[str, str]]:
        """Give the chair and scenario of each link that is live, or whose chair has played."""
        sql = """
            SELECT person, scenario FROM invitations WHERE scenario NOTNULL AND (
                revoked_at ISNULL AND (expires_at ISNULL OR expires_at > ?) OR person IN (
                    SELECT player FROM seats JOIN runs ON runs.id = run
                    WHERE player = person AND NOT warm_up
                )
            ) ORDER BY id
        """
        return self._db.execute(sql, [now()]).fetchall()

    def revoke(self, invitation: int) -> None:
        self._db.execute(
            "UPDATE invitations SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL",
            [now(), invitation],
        )

    def regrant(self, invitation: int, grant: Grant) -> None:
        """Change what a chair's link is for. The link itself stays as it is."""
        sql = (
            "UPDATE invitations SET (scenario, judge, options, limits) = (?, ?, ?, ?) WHERE id = ?"
        )
        own = [grant.scenario, grant.judge, json.dumps(grant.options), json.dumps(grant.limits)]
        self._db.execute(sql, [*own, invitation])

    def seen(self, invitation: int) -> None:
        """A page never waits for this, nor fails for it."""
        sql = (
            "UPDATE invitations SET opened_at = coalesce(opened_at, ?1), seen_at = ?1 WHERE id = ?2"
        )
        self._db.execute("PRAGMA busy_timeout = 200")
        try:
            with suppress(sqlite3.OperationalError):
                self._db.execute(sql, [now(), invitation])
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def set_email(self, pseudonym: str, email: str | None) -> None:
        self._db.execute("UPDATE people SET email = ? WHERE pseudonym = ?", [email, pseudonym])

    def emails(self) -> dict[str, str]:
        """Give the address of each person who has one, by pseudonym."""
        sql = "SELECT pseudonym, email FROM people WHERE email NOTNULL"
        return dict(self._db.execute(sql).fetchall())

    def real_names(self) -> dict[str, str]:
        """By pseudonym."""
        return dict(self._db.execute("SELECT pseudonym, name FROM people").fetchall())

    def name_of(self, pseudonym: str) -> str | None:
        row = self._row("SELECT name FROM people WHERE pseudonym = ?", pseudonym)
        return row["name"] if row else None

    def consent(self, pseudonym: str, role: Role, text: str, original: str | None = None) -> None:
        """Record the very words agreed to, and the `original` if they are a translation."""
        row = {"person": pseudonym, "role": role.value, "text": text, "at": now()}
        self._insert("consents", {**row, "original": original}, if_new=True)

    def has_consented(self, pseudonym: str, role: Role, text: str) -> bool:
        sql = "SELECT 1 FROM consents WHERE (person, role, coalesce(original, text)) = (?, ?, ?)"
        return self._row(sql, pseudonym, role.value, text) is not None

    def consented_otherwise(self, role: str, text: str) -> int:
        """How many people in this role agreed to some other text."""
        sql = """
            SELECT count(DISTINCT person) AS n FROM consents
            WHERE role = ? AND coalesce(original, text) != ?
        """
        return int(self._rows(sql, role, text)[0]["n"])

    def _add(self, name: str) -> str:
        while True:
            # Consonants only: a spreadsheet reads no number or date into them, and nobody a word.
            letters = "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(5))
            pseudonym = f"{PERSON}/{letters}"
            if not self._row("SELECT 1 FROM participants WHERE name = ?", pseudonym):
                break
        self.enrol(pseudonym)
        self._insert("people", {"pseudonym": pseudonym, "name": name, "folded_name": _fold(name)})
        return pseudonym


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("Give the person's name.")
    if len(name) > MAX_NAME:
        raise InputError(f"A name may have at most {MAX_NAME} characters.")
    if any(unicodedata.category(character) in {"Cc", "Cs"} for character in name):
        raise InputError("The name holds a character that cannot be shown.")
    return name


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _hash(token: str) -> str:
    # 192 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _invitation(row: Row) -> Invitation:
    return Invitation(
        id=row["id"],
        name=row["name"],
        pseudonym=row["person"],
        role=Role(row["role"]),
        scenario=row["scenario"],
        judge=row["judge"],
        options=json.loads(row["options"]),
        limits=json.loads(row["limits"]),
        created_at=row["created_at"],
        expires_at=row["expires_at"],
        revoked=row["revoked_at"] is not None,
        email=row["email"],
        opened_at=row["opened_at"],
        seen_at=row["seen_at"],
    )


class Background(Data):
    """None is "would rather not say", or a question that the person's game does not ask."""

    #: In diplomatic service, and whether they have drafted multilateral texts.
    years: int | None = Field(default=None, ge=0, le=80)
    drafting: HowOften | None = None
    #: In work that involved negotiating, and whether they have done so for somebody else.
    negotiating_years: int | None = Field(default=None, ge=0, le=80)
    negotiating: HowOften | None = None
    language: Typed = Field(default="", max_length=80)


@dataclass(frozen=True)
class Sitting:
    """A person's run."""

    run: str
    person: str
    ai_help: AiHelp | None
    ai_note: str | None
    gave_up_at: str | None
    debriefed_at: str | None
    #: A researcher's reason for leaving it out.
    excluded: str | None
    #: None if the person's browser never reported any.
    active_seconds: float | None
    seen_at: str


class Sittings(Store):
    def of_person(self, person: str) -> list[Sitting]:
        """Oldest first."""
        rows = self._rows(f"{_SITTINGS} AND p.name = ? ORDER BY r.rowid", person)
        return [Sitting(**row) for row in rows]

    def people(self) -> list[str]:
        """Everyone who has a run, in the order that they joined."""
        sql = """
            SELECT name FROM participants
            WHERE kind = 'person' AND name IN (SELECT player FROM seats) ORDER BY rowid
        """
        return [row["name"] for row in self._rows(sql)]

    def declare(self, run_id: str, ai_help: AiHelp, note: str) -> None:
        """Only the first declaration stands, since it was made before the outcome was known."""
        with self.writing():
            self._set_once(run_id, "ai_help", ai_help)
            self._set_once(run_id, "ai_note", note)

    def give_up(self, run_id: str) -> None:
        self._set_once(run_id, "gave_up_at", now())

    def debriefed(self, run_id: str) -> None:
        self._set_once(run_id, "debriefed_at", now())

    def exclude(self, run_id: str, reason: str | None) -> None:
        """Or with None, take the run back in."""
        sql = """
            INSERT INTO sittings (run, excluded) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET excluded = excluded.excluded
        """
        self._db.execute(sql, [run_id, reason])

    def clock(self, run_id: str, visit: str, seconds: float) -> None:
        """A visit's total so far, so that a report that comes twice or late changes nothing."""
        sql = """
            INSERT INTO visits VALUES (?, ?, ?, ?) ON CONFLICT
            DO UPDATE SET seconds = excluded.seconds, at = excluded.at
            WHERE excluded.seconds > seconds
        """
        self._db.execute(sql, [run_id, visit, seconds, now()])

    def background(self, person: str) -> Background | None:
        row = self._row("SELECT answers FROM backgrounds WHERE person = ?", person)
        return Background.model_validate_json(row["answers"]) if row else None

    def describe(self, person: str, background: Background) -> None:
        sql = "INSERT OR REPLACE INTO backgrounds VALUES (?, ?)"
        self._db.execute(sql, [person, background.model_dump_json()])

    def first_rated(self, person: str) -> dict[str, str]:
        """By a scenario's hash, when the person was first dealt one of its items or rated one."""
        sql = """
            SELECT t.scenario, min(at) AS at FROM (
                SELECT item, dealt_at AS at FROM tasks WHERE rater = ?1
                UNION ALL SELECT item, at FROM ratings WHERE rater = ?1
            ) JOIN items AS i ON i.id = item JOIN texts AS t ON t.id = i.text GROUP BY t.scenario
        """
        return {row["scenario"]: row["at"] for row in self._rows(sql, person)}

    def take_version(self, stratum: str, draw_block: Callable[[], Sequence[str]]) -> str:
        """The next in the stratum's list, which grows by a block whenever it runs out."""
        sql = "SELECT * FROM allocations WHERE stratum = ? AND NOT taken ORDER BY id LIMIT 1"
        with self.writing():
            while not (row := self._row(sql, stratum)):
                for version in draw_block():
                    self._insert("allocations", {"stratum": stratum, "version": version})
            self._db.execute("UPDATE allocations SET taken = 1 WHERE id = ?", [row["id"]])
        return str(row["version"])

    def _set_once(self, run_id: str, column: str, value: str) -> None:
        sql = f"""
            INSERT INTO sittings (run, {column}) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET {column} = coalesce({column}, excluded.{column})
        """  # noqa: S608
        self._db.execute(sql, [run_id, value])
