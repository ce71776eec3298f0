"""The researcher's one way into a study.

A query is a function of the study. An action is a function of the study and `by`, who is a
researcher's pseudonym or `COMMAND_LINE`. It logs what it changes, in the same transaction, and
names people only by pseudonym. Pages pass either to a `Researcher`; commands need no link.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from annotation.actions.desk import Desk, Role
from annotation.core.errors import StudyError
from annotation.core.files import save
from annotation.study import Study
from annotation.study.people import Invitation

P = ParamSpec("P")
R = TypeVar("R")

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Researcher(Desk):
    """A researcher's interface to a study, which runs queries and actions under their link."""

    role = Role.RESEARCHER

    def read(
        self, query: Callable[Concatenate[Study, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run a query on the study as it is at one moment, and return its result."""
        with self._open() as (study, _), study.reading():
            return query(study, *args, **kwargs)

    def do(
        self, action: Callable[Concatenate[Study, str, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run an action on the study under the researcher's pseudonym, and return its result."""
        with self._open() as (study, own):
            return action(study, own.pseudonym, *args, **kwargs)


class RehearsalResearcher(Researcher):
    """A researcher's interface that signs in to the real study and works on its rehearsal."""

    @contextmanager
    def _open(self) -> Iterator[tuple[Study, Invitation]]:
        with super()._open() as (real, _):
            file = rehearsal_of(real.path)
        with Study.open(file) as study:
            if not study.is_rehearsal:
                raise StudyError(f"{file} is no rehearsal.")
            yield study, study.people.invitations()[0]


def rehearsal_of(study: Path) -> Path:
    """Return the path of a study's rehearsal file."""
    return study.with_name(f"{study.stem}.rehearsal.db")


def save_and_log_export(
    study: Study, by: str, what: str, files: Mapping[Path, bytes] | None = None
) -> None:
    """Write any files, then log that data left the study. A page sends its files itself."""
    save(files or {}, study.path)
    study.actions.add_if_writable(by, what)


def take_report(study: Study, by: str, files: Mapping[Path, bytes] | None = None) -> None:
    """Write any files of the report, and log that the report was taken."""
    save_and_log_export(study, by, "took the report", files)


def export_study(
    study: Study, by: str, file_format: str, to: Path | None = None
) -> dict[str, bytes]:
    """Export the study, and return the files by name. Write them too if given a folder."""
    from annotation.exchange.bundle import export

    # First, so that the bundle carries the sighting to any study that is made from it.
    study.halves.note_export()
    files = export(study, file_format)
    placed = {to / name: data for name, data in files.items()} if to else None
    save_and_log_export(study, by, f"exported the study as {file_format}", placed)
    return files


def back_up_daily(study: Study, by: str) -> Path:
    """Back the study up to this weekday's file.

    Last week's copy is replaced only by one that has passed its check.
    """
    copy, day = back_up(study, by), _DAYS[datetime.now(UTC).weekday()]
    return copy.replace(copy.with_name(f"{study.path.stem}.backup-{day}.db"))


def back_up(study: Study, by: str, to: Path | None = None) -> Path:
    """Copy the study, check the copy's integrity, and return its path."""
    copy = study.back_up(to)
    save_and_log_export(study, by, "backed the study up")
    with Study.open(copy, copy=True) as copied:
        if damage := copied.damage():
            raise StudyError(f"The copy {copy} is damaged, and so may the study be: {damage[0]}.")
    return copy
