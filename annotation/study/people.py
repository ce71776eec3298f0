"""People, their pseudonyms and their invitations."""

import hashlib
import json
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from annotation.errors import InputError
from annotation.study.store import Row, Store, now

MAX_NAME = 120
PERSON = "person"

_INVITATIONS = """
    SELECT i.*, p.name FROM invitations AS i JOIN people AS p ON p.pseudonym = i.person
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

    def register_pseudonym(self, pseudonym: str) -> None:
        """Someone from another study's export, who has no other name here."""
        self.enrol(pseudonym)
        row = {"pseudonym": pseudonym, "name": pseudonym, "folded_name": pseudonym}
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

    def revoke(self, invitation: int) -> None:
        self._db.execute(
            "UPDATE invitations SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL",
            [now(), invitation],
        )

    def name_of(self, pseudonym: str) -> str | None:
        row = self._row("SELECT name FROM people WHERE pseudonym = ?", pseudonym)
        return row["name"] if row else None

    def consent(self, pseudonym: str, role: Role, text: str) -> None:
        row = {"person": pseudonym, "role": role.value, "text": text, "at": now()}
        self._insert("consents", row, if_new=True)

    def has_consented(self, pseudonym: str, role: Role, text: str) -> bool:
        sql = "SELECT 1 FROM consents WHERE (person, role, text) = (?, ?, ?)"
        return self._row(sql, pseudonym, role.value, text) is not None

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
    )
