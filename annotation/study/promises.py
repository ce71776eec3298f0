"""Keep beside a study what a restored backup must not undo: revocations, withdrawals and pay.

A consent to publish that was taken back is a revocation too. The file has hashes of tokens,
pseudonyms, times and sums of money, and no name.
"""

import re
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field, ValidationError

from annotation.core.data import Data
from annotation.core.errors import InputError, StudyError
from annotation.core.files import save
from annotation.study.assignments import Assignment, Assignments
from annotation.study.people import Role
from annotation.study.publishing import Publishing
from annotation.study.store import Store, now
from annotation.study.withdrawal import erase, finish_withdrawal

if TYPE_CHECKING:
    from annotation.study.file import Study

#: The setting that says how the study and the file stood when they were last in step.
_IN_STEP, _NONE = "promises", "|(0, 0, 0.0, 0.0)"
#: Who the log says has withdrawn a person again.
_RESTORED = "a restored backup"


class Pay(Data):
    """What one assignment has earned, and any sum that the researcher agreed for it."""

    person: str
    role: Role
    earned: float
    agreed: float | None


class Promises(Data):
    """The revocations, withdrawals and pay that restoring a backup must not undo."""

    study: str
    revoked: frozenset[str] = frozenset()
    withdrawn: frozenset[str] = frozenset()
    #: By person, when they last took back their consent to publish.
    unpublished: dict[str, str] = Field(default_factory=dict)
    #: The pay, by the id of its assignment.
    pay: dict[str, Pay] = Field(default_factory=dict)

    def __or__(self, later: "Promises") -> "Promises":
        """Merge these promises with later ones, dropping the pay of those who withdrew."""
        return Promises(
            study=later.study,
            revoked=self.revoked | later.revoked,
            withdrawn=self.withdrawn | later.withdrawn,
            unpublished=dict(sorted([*self.unpublished.items(), *later.unpublished.items()])),
            pay={
                key: one
                for key, one in (self.pay | later.pay).items()
                if one.person not in later.withdrawn
            },
        )


def _files_of(study: Path) -> list[Path]:
    """Give the file of the study that this is a backup of, if it is one, and last its own.

    They are hidden, so that clearing away `study.db*` for a restore leaves them.
    """
    names = re.sub(r"\.backup-.*\.db$", ".db", study.name), study.name
    return [study.with_name(f".{name}.promises") for name in dict.fromkeys(names)]


def _read(study: "Study") -> Promises:
    """Read and merge the promises that the files beside a study hold for it."""
    found = Promises(study=study.id)
    for file in filter(Path.exists, _files_of(study.path)):
        try:
            kept = Promises.model_validate_json(file.read_bytes())
        except (OSError, ValidationError) as error:
            raise StudyError(
                f"{file} cannot be read. It lists the study's revoked links and withdrawals. "
                "Unless you have just restored a backup, remove it, and it is written anew."
            ) from error
        found = found | kept if kept.study == study.id else found
    return found


def _stamp(study: Path) -> str:
    """Return the sizes and times of a study's promise files, to tell when they change."""
    found = (file.stat() for file in _files_of(study) if file.exists())
    return " ".join(f"{one.st_size}/{one.st_mtime_ns}" for one in found)


class Promised(Store):
    """The keeper of the side file of promises, which holds it and the study in step."""

    def keep(self, study: "Study") -> None:
        """Apply the side file's promises that the study lacks, and write the study's to it."""
        if (study.setting(_IN_STEP) or _NONE) == self._state(study.path):
            return
        try:
            with self.writing():
                kept, gone = _read(study), []
                # The study is the later of the two only if the file is as the study left it.
                if (study.setting(_IN_STEP) or "").partition("|")[0] != _stamp(study.path):
                    self._honour(kept)
                    gone = sorted(kept.withdrawn & study.people.real_names().keys())
                for person in gone:
                    erase(study, person, _RESTORED)
                if (made := kept | self._made(study.id)) != kept:
                    content = {_files_of(study.path)[-1]: made.model_dump_json().encode()}
                    save(content, study.path, 0o600)
                study.set(_IN_STEP, self._state(study.path))
        except (sqlite3.OperationalError, InputError):
            # A study that cannot be written to may still be read, unless it breaks a promise.
            kept = _read(study)
            live = self._rows("SELECT token_hash FROM invitations WHERE revoked_at ISNULL")
            broken = kept.withdrawn & study.people.real_names().keys()
            if broken or kept.revoked & {row["token_hash"] for row in live}:
                raise
        else:
            if gone:
                finish_withdrawal(study)

    def _state(self, study: Path) -> str:
        """Give a mark that changes whenever the study's promises do, or its file of them."""
        sql = """
            SELECT (SELECT count(revoked_at) FROM invitations), (SELECT count(*) FROM withdrawals),
                total(earned), total((json_extract(terms, '$.agreed') + 1) * rowid)
            FROM assignments
        """
        refusals = "".join(Publishing(self._db).refused().values())
        return f"{_stamp(study)}|{self._db.execute(sql).fetchone()}{refusals}"

    def _made(self, study_id: str) -> Promises:
        """Collect the promises that the study's own records hold."""
        revoked = "SELECT token_hash FROM invitations WHERE revoked_at NOTNULL"
        withdrawn = "SELECT substr(what, 10) FROM actions WHERE what LIKE 'withdrew person/%'"
        paid = (one for role in Role for one in Assignments(self._db).of(role))
        return Promises(
            study=study_id,
            revoked=frozenset(token for (token,) in self._db.execute(revoked)),
            withdrawn=frozenset(person for (person,) in self._db.execute(withdrawn)),
            unpublished=Publishing(self._db).refused(),
            pay={
                one.id: Pay(person=one.person, role=one.role, earned=one.earned, agreed=one.agreed)
                for one in paid
                if one.earned or one.agreed is not None
            },
        )

    def _honour(self, kept: Promises) -> None:
        """Apply kept revocations and pay to the study again. The caller redoes withdrawals."""
        Publishing(self._db).honour(kept.unpublished)
        sql = "UPDATE invitations SET revoked_at = ? WHERE token_hash = ? AND revoked_at ISNULL"
        for token in kept.revoked:
            self._db.execute(sql, [now(), token])
        assignments = Assignments(self._db)
        known = {one.id: one for role in Role for one in assignments.of(role)}
        for key, pay in kept.pay.items():
            if self._row("SELECT 1 FROM people WHERE pseudonym = ?", pay.person):
                # Of an assignment that the backup lacks, only what it earned is left.
                lost = Assignment(id=key, person=pay.person, role=pay.role, further=True)
                assignments.keep(known.get(key, lost).model_copy(update=dict(pay)))
