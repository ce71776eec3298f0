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
    """The terms of a chair's link: its scenario, judge, options and limits. Others have none."""

    #: The hash of the scenario to play, and who will rate their texts.
    scenario: str | None = None
    judge: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    #: The `max_cost` of all the person's runs, and any `prices` that it needs.
    limits: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Invitation(Grant):
    """One person's link: their role, its terms, and whether it is still live."""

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
    """Classify a participant's name as "person", "script", "phrases" or "model"."""
    prefix = participant.partition("/")[0]
    return prefix if prefix in {PERSON, "script", "phrases"} else "model"


class People(Store):
    def enrol(self, participant: str) -> None:
        """Register a player or a rater of any kind as a participant, if it is new."""
        self._insert(
            "participants", {"name": participant, "kind": kind_of(participant)}, if_new=True
        )

    def pseudonym_of(self, name: str) -> str | None:
        """Return the pseudonym for a real name, whatever its case or spacing, or None."""
        row = self._row(
            "SELECT pseudonym FROM people WHERE folded_name = ?", _name_key(_tidy(name))
        )
        return row["pseudonym"] if row else None

    def register(self, name: str) -> str:
        """Return the pseudonym for a real name, adding the person if they are new."""
        return self.pseudonym_of(name) or self._add(_tidy(name))

    def register_pseudonym(self, pseudonym: str, name: str | None = None) -> None:
        """Add a person from another study's export, named by pseudonym unless given a name."""
        self.enrol(pseudonym)
        row = {
            "pseudonym": pseudonym,
            "name": name or pseudonym,
            "folded_name": _name_key(name) if name else pseudonym,
        }
        self._insert("people", row, if_new=True)

    def names(self) -> list[str]:
        """List people's real names, leaving out those who are known only by pseudonym."""
        return [
            row["name"] for row in self._rows("SELECT name FROM people WHERE name != pseudonym")
        ]

    def invite(
        self, name: str, role: Role, grant: Grant | None = None, expires_at: str | None = None
    ) -> str:
        """Store an invitation and return its token, of which only a hash is kept."""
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
        """Return the invitation that a token belongs to, or None unless it is live."""
        row = self._row(f"{_INVITATIONS} WHERE token_hash = ?", _hash(token))
        return found if row and (found := _invitation(row)).state == "live" else None

    def invitations(self, pseudonym: str | None = None) -> list[Invitation]:
        """List everyone's invitations, or one person's, the oldest first."""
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
        """Record that a link was opened just now, or skip that if the study is busy."""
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
        """Return each person's name, by pseudonym."""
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
        """Count the people in a role who agreed to a consent text other than this one."""
        sql = """
            SELECT count(DISTINCT person) AS n FROM consents
            WHERE role = ? AND coalesce(original, text) != ?
        """
        return int(self._rows(sql, role, text)[0]["n"])

    def _add(self, name: str) -> str:
        """Store a new person under a random pseudonym, and return it."""
        while True:
            # Consonants only: a spreadsheet reads no number or date into them, and nobody a word.
            letters = "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(5))
            pseudonym = f"{PERSON}/{letters}"
            if not self._row("SELECT 1 FROM participants WHERE name = ?", pseudonym):
                break
        self.enrol(pseudonym)
        self._insert(
            "people", {"pseudonym": pseudonym, "name": name, "folded_name": _name_key(name)}
        )
        return pseudonym


def _tidy(name: str) -> str:
    """Collapse a name's whitespace, and refuse one that is empty, too long or unprintable."""
    name = " ".join(name.split())
    if not name:
        raise InputError("Give the person's name.")
    if len(name) > MAX_NAME:
        raise InputError(f"A name may have at most {MAX_NAME} characters.")
    if any(unicodedata.category(character) in {"Cc", "Cs"} for character in name):
        raise InputError("The name holds a character that cannot be shown.")
    return name


def _name_key(name: str) -> str:
    """Normalise a name's case and Unicode form, for comparison."""
    return unicodedata.normalize("NFKC", name).casefold()


def _hash(token: str) -> str:
    """Hash a link's token for storage."""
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
    """A person's answers about their experience. None is "would rather not say", or unasked."""

    #: In diplomatic service, and whether they have drafted multilateral texts.
    years: int | None = Field(default=None, ge=0, le=80)
    drafting: HowOften | None = None
    #: In work that involved negotiating, and whether they have done so for somebody else.
    negotiating_years: int | None = Field(default=None, ge=0, le=80)
    negotiating: HowOften | None = None
    language: Typed = Field(default="", max_length=80)


@dataclass(frozen=True)
class Sitting:
    """What is known of a person's run besides its events: AI help, time and any exclusion."""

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
    """The store of what the human baseline knows about people and their runs."""

    def of_person(self, person: str) -> list[Sitting]:
        """List a person's sittings, the oldest first, without warm-ups."""
        rows = self._rows(f"{_SITTINGS} AND p.name = ? ORDER BY r.rowid", person)
        return [Sitting(**row) for row in rows]

    def people(self) -> list[str]:
        """List the pseudonym of everyone who has a run, in the order that they joined."""
        sql = """
            SELECT name FROM participants
            WHERE kind = 'person' AND name IN (SELECT player FROM seats) ORDER BY rowid
        """
        return [row["name"] for row in self._rows(sql)]

    def declare(self, run_id: str, ai_help: AiHelp, note: str) -> None:
        """Store a person's declaration of AI help in a run.

        Only the first stands, since it was made before the outcome was known.
        """
        with self.writing():
            self._set_once(run_id, "ai_help", ai_help)
            self._set_once(run_id, "ai_note", note)

    def give_up(self, run_id: str) -> None:
        self._set_once(run_id, "gave_up_at", now())

    def debriefed(self, run_id: str) -> None:
        """Record when a run's player first saw its debrief."""
        self._set_once(run_id, "debriefed_at", now())

    def exclude(self, run_id: str, reason: str | None) -> None:
        """Store a researcher's reason for excluding a run, or with None take it back in."""
        sql = """
            INSERT INTO sittings (run, excluded) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET excluded = excluded.excluded
        """
        self._db.execute(sql, [run_id, reason])

    def clock(self, run_id: str, visit: str, seconds: float) -> None:
        """Store a page visit's total active seconds. A late or repeated report is ignored."""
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
        """Store a person's answers to the background questions."""
        sql = "INSERT OR REPLACE INTO backgrounds VALUES (?, ?)"
        self._db.execute(sql, [person, background.model_dump_json()])

    def first_rated(self, person: str) -> dict[str, str]:
        """Return by scenario hash when a person was first dealt, or first rated, an item."""
        sql = """
            SELECT t.scenario, min(at) AS at FROM (
                SELECT item, dealt_at AS at FROM tasks WHERE rater = ?1
                UNION ALL SELECT item, at FROM ratings WHERE rater = ?1
            ) JOIN items AS i ON i.id = item JOIN texts AS t ON t.id = i.text GROUP BY t.scenario
        """
        return {row["scenario"]: row["at"] for row in self._rows(sql, person)}

    def take_version(self, stratum: str, draw_block: Callable[[], Sequence[str]]) -> str:
        """Take the next version from a stratum's allocation list, adding blocks as needed."""
        sql = "SELECT * FROM allocations WHERE stratum = ? AND NOT taken ORDER BY id LIMIT 1"
        with self.writing():
            while not (row := self._row(sql, stratum)):
                for version in draw_block():
                    self._insert("allocations", {"stratum": stratum, "version": version})
            self._db.execute("UPDATE allocations SET taken = 1 WHERE id = ?", [row["id"]])
        return str(row["version"])

    def _set_once(self, run_id: str, column: str, value: str) -> None:
        """Set a column of a run's sitting, unless it has a value already."""
        sql = f"""
            INSERT INTO sittings (run, {column}) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET {column} = coalesce({column}, excluded.{column})
        """  # noqa: S608
        self._db.execute(sql, [run_id, value])
