"""Create, check and open a study file."""

import glob
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from annotation.core.errors import InputError, StudyError
from annotation.core.files import clear_scratch, scratch_in
from annotation.scenarios.outputs import IMPORTED
from annotation.study import migrations
from annotation.study.actions import Actions, Batches
from annotation.study.adoptions import Adoptions
from annotation.study.assignments import Assignments
from annotation.study.calls import Calls
from annotation.study.changes import Changes
from annotation.study.drafts import Drafts
from annotation.study.erasure import Erasure
from annotation.study.imports import Imports
from annotation.study.items import Items
from annotation.study.masking import Masking
from annotation.study.outputs import OutputRuns
from annotation.study.people import People, Sittings
from annotation.study.promises import Promised
from annotation.study.protocols import Protocols
from annotation.study.publishing import Publishing
from annotation.study.ratings import RatingLog
from annotation.study.rounds import Rounds, Tasks
from annotation.study.runs import Runs, Scores
from annotation.study.snapshots import Proposals, Snapshots
from annotation.study.store import BUSY_SECONDS, IN_MEMORY, Connection, Row, Store, new_id
from annotation.study.transfer import Transfer
from annotation.study.tuning import Guides, Halves

FORMAT = len(migrations.STEPS)

#: The setting that marks a rehearsal. It holds the error that was planted in the judge.
REHEARSAL = "rehearsal"
#: The settings for the secret behind drawn rooms, and for a rehearsal's true outcomes as JSON.
SECRET = "secret"  # noqa: S105
TRUTH = "truth"
#: The setting that says what a study is for, and its two values.
PURPOSE, FOR_OUTPUTS, FOR_NEGOTIATION = "purpose", "outputs", "negotiation"
#: The word in the name of every player, judge and rater of a rehearsal.
SIMULATED = "simulated"
SIMULATED_NOTE = "Simulated: this is a rehearsal. No person or model produced any of it."


class Study(Store):
    """An open study, for one thread at a time. Get one from `Study.open`."""

    _db: Connection

    def __init__(self, db: Connection, path: Path) -> None:
        super().__init__(db)
        self.path = path
        self.people = People(db)
        self.assignments = Assignments(db)
        self.snapshots = Snapshots(db)
        self.drafts = Drafts(db)
        self.runs = Runs(db)
        self.scores = Scores(db)
        self.outputs = OutputRuns(db)
        self.items = Items(db)
        self.ratings = RatingLog(db)
        self.changes = Changes(db)
        self.calls = Calls(db)
        self.batches = Batches(db)
        self.rounds = Rounds(db)
        self.tasks = Tasks(db)
        self.proposals = Proposals(db)
        self.protocols = Protocols(db)
        self.guides = Guides(db)
        self.adoptions = Adoptions(db)
        self.halves = Halves(db)
        self.sittings = Sittings(db)
        self.publishing = Publishing(db)
        self.transfer = Transfer(db)
        self.imports = Imports(db)
        self.actions = Actions(db)
        self.erasure = Erasure(db)
        self.masking = Masking(db)

    @classmethod
    @contextmanager
    def open(
        cls, path: str | Path, *, create: bool = False, copy: bool = False
    ) -> Iterator["Study"]:
        """Open a study and bring it up to date. Any other file is refused untouched.

        A `copy` that is only being checked gets no file of promises.
        """
        path = Path(path)
        try:
            if not path.exists():
                if not create:
                    raise StudyError(f"There is no study at {path}.")
                _create(path)
            found = _inspect(path)
            with closing(Connection(path)) as db:
                study = cls(db, path)
                if found < len(migrations.STEPS):
                    _back_up_format(study, found)
                    with study.writing():
                        migrations.migrate(db)
                if not copy:
                    study.keep_promises()
                yield study
                if not copy and study.rows_written:
                    study.keep_promises()
        except sqlite3.DatabaseError as error:
            # Other subclasses mean a bug of ours; these mean the disk, a lock or a damaged file.
            if type(error) not in {sqlite3.DatabaseError, sqlite3.OperationalError}:
                raise
            raise StudyError(_trouble(path, error)) from error

    @classmethod
    @contextmanager
    def scratch(
        cls, file_format: int = FORMAT, tables: Mapping[str, Iterable[Row]] | None = None
    ) -> Iterator["Study"]:
        """Open a temporary study in memory, which may start with some rows."""
        with closing(Connection(IN_MEMORY)) as db:
            study = cls(db, IN_MEMORY)
            study.transfer.load(file_format, tables or {})
            yield study

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Read from one consistent snapshot, and then store any scores computed meanwhile."""
        with super().reading():
            yield
        self.scores.flush()

    @contextmanager
    def copied(self) -> Iterator["Study"]:
        """Give a copy in memory, on which a change can be tried while nobody waits for it."""
        with closing(Connection(IN_MEMORY)) as db:
            self._db.conn.backup(db.conn)
            yield Study(db, IN_MEMORY)

    def forget_snapshots(self) -> None:
        """Drop the cached scenarios and rubrics, since they may no longer be stored."""
        self.snapshots = Snapshots(self._db)

    @contextmanager
    def unnamed(self) -> Iterator["Study"]:
        """Give the study as it may be published: a copy in memory, with every name masked."""
        if not self.masking.names():
            with self.reading():
                yield self
            return
        with self.copied() as copy:
            copy.set("id", new_id())  # Or it would share what is cached of the study.
            # The copy's own texts change as it is masked, so the study says which words are common.
            copy.masking.rewrite(self.masking.typed(), self.masking.authored())
            copy._db.execute(
                "UPDATE people SET (name, folded_name, email) = (pseudonym, pseudonym, NULL)"
            )
            yield copy

    def keep_promises(self) -> None:
        """Sync revocations, withdrawals and pay with the side file that outlasts a restore."""
        if self.path != IN_MEMORY and not self.is_rehearsal:
            Promised(self._db).keep(self)

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """Commit without waiting for the disk, for work that a machine can do again.

        A kill still loses nothing. A power cut may lose the last moments, but never the file.
        """
        self._db.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self._db.execute("PRAGMA synchronous = FULL")

    def save_as(self, path: Path) -> None:
        """Copy the study as it stands to a new file, whoever is writing to it."""
        if not _create(path, self):
            raise StudyError(f"{path} exists already. It was left as it is.")

    def overwrite(self, other: "Study") -> None:
        """Replace all that another study holds with a copy of this one, whoever is reading it."""
        self._db.conn.backup(other._db.conn)

    def back_up(self, path: Path | None = None) -> Path:
        """Copy the study to a file, into a folder or else beside itself, and return the path."""
        stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3]
        usual = _backup_path(self.path, stamp)
        path = path / usual.name if path and path.is_dir() else path or usual
        self.save_as(path)
        return path

    def backups(self) -> list[Path]:
        """List the backups beside the study, the oldest first."""
        found = self.path.parent.glob(f"{glob.escape(self.path.stem)}.backup-*.db")
        return sorted(found, key=lambda path: path.stat().st_mtime)

    def sweep(self) -> None:
        """Purge deleted data from the file's free pages, its log and any unfinished copy."""
        clear_scratch(self.path)
        if not self._db.rewrite():
            raise StudyError(
                "The person is erased from the study, but a long read kept its log from being "
                "emptied. Withdraw them again once that has ended."
            )

    def damage(self) -> list[str]:
        """List what SQLite's integrity and foreign key checks find wrong with the file."""
        found = [row[0] for row in self._db.execute("PRAGMA integrity_check(5)") if row[0] != "ok"]
        dangling = {row[0] for row in self._db.execute("PRAGMA foreign_key_check")}
        return [*found, *(f"a row of {table} refers to one that is missing" for table in dangling)]

    @property
    def id(self) -> str:
        return str(self.setting("id"))

    @property
    def address(self) -> str | None:
        """Where people reach the study, once `serve --url` has said."""
        return self.setting("address")

    @property
    def is_demo(self) -> bool:
        return self.setting("demo") is not None

    @property
    def is_for_outputs(self) -> bool:
        """Whether it checks a judge on imported outputs, as chosen or else as its runs show."""
        if purpose := self.setting(PURPOSE):
            return purpose == FOR_OUTPUTS
        sql = "SELECT min(version = ?) FROM runs"
        return bool(self._db.execute(sql, [IMPORTED]).fetchone()[0] and self.outputs.editions())

    @property
    def is_rehearsal(self) -> bool:
        """Whether this study is a simulation, in which no person or model took part."""
        return self.setting(REHEARSAL) is not None

    @property
    def planted(self) -> str | None:
        """The error that was planted in a rehearsal's judge, or None in a real study."""
        return self.setting(REHEARSAL)

    def require_real(self, deed: str) -> None:
        """Raise InputError in a rehearsal, saying that `deed` needs the real study."""
        if self.is_rehearsal:
            raise InputError(
                f"This is a rehearsal, in which all is simulated. Go back to your study to {deed}."
            )

    @property
    def rows_written(self) -> int:
        """The number of rows changed through this connection since it was opened."""
        return int(self._db.conn.total_changes)

    @property
    def revision(self) -> tuple[object, ...]:
        """A cache key that changes whenever any input to the agreement figures does."""
        sql = """
            SELECT (SELECT max(id) FROM ratings), (SELECT max(id) FROM calls),
                (SELECT max(id) FROM rounds), (SELECT max(id) FROM rubrics),
                (SELECT count(*) FROM scenarios), (SELECT count(finished_at) FROM runs),
                (SELECT count(*) FROM people),
                (SELECT max(id) FROM actions WHERE what NOT GLOB 'took the *'),
                (SELECT count(ai_help) FROM sittings), (SELECT count(*) FROM rejudgings),
                (SELECT count(*) FROM halves), (SELECT max(rowid) FROM entries)
        """
        return (self.id, *self._db.execute(sql).fetchone())

    def setting(self, key: str) -> str | None:
        row = self._row("SELECT value FROM settings WHERE key = ?", key)
        return row["value"] if row else None

    def secret(self) -> str:
        """Give the random words that the study's drawn rooms come from. No export has them."""
        if (found := self.setting(SECRET)) is None:
            sql = "INSERT OR IGNORE INTO settings VALUES (?, hex(randomblob(16)))"
            with self.writing():
                self._db.execute(sql, [SECRET])
        return found or self.secret()

    def unset(self, key: str) -> None:
        self._db.execute("DELETE FROM settings WHERE key = ?", [key])

    def set(self, key: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value])


def _trouble(path: Path, error: sqlite3.DatabaseError) -> str:
    """Word a database error in plain language, since participants see it too."""
    causes = {
        "SQLITE_FULL": "the server's disk is full",
        "SQLITE_IOERR": "the server's disk is full, or is failing",
        "SQLITE_READONLY": "the study's file is read-only",
        "SQLITE_BUSY": "the study is busy",
    }
    kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    if kind in causes:
        return f"Nothing can be stored just now, because {causes[kind]}."
    return f"Cannot use the study {path.name}: {error}."


def _backup_path(path: Path, label: str) -> Path:
    return path.with_name(f"{path.stem}.backup-{label}.db")


def _back_up_format(study: Study, found: int) -> None:
    """Back up a study before a migration, once for each state of its file."""
    copy = _backup_path(study.path, f"format-{found}-{study.path.stat().st_mtime_ns:x}")
    if not copy.exists():
        _create(copy, study)
    # An interrupted backup of an older format left a copy that no later withdrawal would erase.
    for part in study.path.parent.glob(f".{glob.escape(study.path.stem)}.backup-*.db.*"):
        part.unlink(missing_ok=True)


def _create(path: Path, original: Study | None = None) -> bool:
    """Create a study file, empty or as a copy of `original`. False if the path is taken.

    It is built beside its place and linked in, so that a kill leaves all or nothing.
    """
    source = original.path if original and original.path != IN_MEMORY else path
    try:
        with scratch_in(path.parent, source, private=True) as folder:
            (scratch := folder / path.name).touch(mode=0o600)
            with closing(Connection(scratch)) as db:
                if original:
                    original._db.conn.backup(db.conn)
                else:
                    with Store(db).writing():
                        migrations.migrate(db)
                # Closing would do this too, but in silence if the disk is full.
                db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            try:
                os.link(scratch, path)
            except OSError:
                # Either another process got there first, or this file system has no links.
                if path.exists():
                    return False
                scratch.rename(path)
    except OSError as error:
        raise StudyError(f"Cannot create {path}: {error.strerror}.") from error
    return True


def _inspect(path: Path) -> int:
    """Return a study's format number without writing. Refuse a newer format or another file."""
    # Never read the header with open(): closing any descriptor of a file drops every lock that
    # this process holds on it, those of SQLite's other connections included.
    uri = path.resolve().as_uri()
    try:
        with closing(sqlite3.connect(f"{uri}?immutable=1", uri=True)) as connection:
            owner = connection.execute("PRAGMA application_id").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
            owner = migrations.APPLICATION_ID  # Perhaps mid-checkpoint; the next read will tell.
        else:
            owner = None
    if owner != migrations.APPLICATION_ID:
        raise StudyError(f"{path} is not a Penholder study. It was left as it is.")
    # The latest format number may still be in the write-ahead log, if there is one.
    mode = "ro" if Path(f"{path.resolve()}-wal").exists() else "rw"
    with closing(
        sqlite3.connect(f"{uri}?mode={mode}", uri=True, timeout=BUSY_SECONDS)
    ) as connection:
        found = int(connection.execute("PRAGMA user_version").fetchone()[0])
    if found > len(migrations.STEPS):
        raise StudyError(
            f"{path} was written by a newer Penholder (format {found}; this one reads up to "
            f"{len(migrations.STEPS)}). Upgrade to open it. It was left as it is."
        )
    return found
