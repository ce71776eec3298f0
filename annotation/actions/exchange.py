"""Files in and out: imports, exports and raters' workbooks."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from annotation.core.catalogue import ENGLISH
from annotation.core.errors import InputError, StudyError
from annotation.core.files import save
from annotation.core.rubric import Rubric
from annotation.exchange import layouts, raters
from annotation.exchange.columns import Hints
from annotation.exchange.counts import ImportResult
from annotation.exchange.importing import Choices, import_files
from annotation.exchange.offline import release, workbook_for
from annotation.exchange.proposals import ratings_in
from annotation.exchange.rating_tables import RatingTable
from annotation.exchange.sources import Source
from annotation.play.outputs import follow_scores
from annotation.rating import dealing
from annotation.scenarios import load_scenario, shipped
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE
from annotation.study.imports import StoredImport as StoredImport


def import_rubrics(study: Study) -> dict[str, Rubric]:
    """Return by scenario the rubrics that an import may use.

    They are the study's own and, in a study of games, the other shipped ones.
    """
    own = study.snapshots.latest()
    names = [*own, *([] if study.is_for_outputs else shipped())]
    return {n: (own.get(n) or load_scenario(n)).scenario.rubric for n in names}


def import_sources(
    study: Study, by: str, sources: Sequence[Source], choices: Choices, *, preview: bool = False
) -> ImportResult:
    """Import files, log the import, and release raters' tasks that audits no longer need."""
    found = import_files(study, sources, choices, preview=preview)
    if found.number or found.wrote:
        study.actions.add(by, "imported files")
        audits = dealing.read_audits(study)
        with study.writing():
            dealing.release_the_unneeded(study, audits)
    return found


def read_file(study: Path, source: Source, hints: Hints) -> tuple[RatingTable, list[str]]:
    """Read a file's ratings, with notes. A study at the path, if any, remembers the layout."""
    known = {}
    with suppress(StudyError), Study.open(study) as opened:
        known = layouts.remembered(opened)
    table, found = ratings_in(source, hints, known)
    notes = [f"Read as {found.shape}.", *table.doubts[:6], *table.remarks]
    if hints.yes and not table.bare and (table.doubts or hints.columns):
        with suppress(StudyError), Study.open(study) as opened, opened.writing():
            layouts.remember(opened, [layouts.TableLayout.of(table)], None)
            opened.actions.add(COMMAND_LINE, "chose how to read a table")
            notes.append("The study remembers this for files with these headers.")
    return found, notes


def list_imports(study: Study) -> list[StoredImport]:
    return study.imports.all()


def undo_import(study: Study, by: str, number: int) -> Counter[str]:
    """Remove what an import added, and return the counts of what was removed, by kind."""
    with study.writing():
        if gone := study.imports.undo(number):
            layouts.forget(study, number)
            study.outputs.forget_scores()
            follow_scores(study)
            study.actions.add(by, f"undid import {number}")
    return gone


def mark_rater(study: Study, by: str, name: str, kind: raters.RaterKind) -> bool:
    """Mark an imported rater as a person or a judge. Return False if that was so already."""
    with study.writing():
        if changed := raters.set_kind(study, name, kind):
            study.outputs.forget_scores()
            follow_scores(study)
            study.actions.add(by, f"marked an imported rater as a {kind}")
    return changed


def list_holds(study: Study) -> dict[str, tuple[int, str]]:
    """Return by rater's name how many items their workbook reserves, and until which day."""
    held = study.tasks.held_ahead().items()
    return {study.people.name_of(rater) or rater: (n, until[:10]) for rater, (n, until) in held}


def release_workbook(study: Study, by: str, name: str) -> int:
    """Free the items that a rater's workbook reserves, and return how many."""
    with study.writing():
        if items := release(study, name):
            study.actions.add(by, f"released the workbook of {study.people.pseudonym_of(name)}")
    return items


def import_uploads(
    study: Study, by: str, files: Sequence[tuple[str, bytes]], choices: Choices, *, preview: bool
) -> ImportResult:
    """Import uploaded names and bytes. A browser may name no folder as the scenario."""
    if choices.scenario not in {None, *study.snapshots.latest(), *shipped()}:
        raise InputError(f"There is no scenario '{choices.scenario}'.")
    with TemporaryDirectory() as scratch:
        sources = []
        for number, (name, data) in enumerate(files):
            # A scenario's files belong together. Any others may share a name.
            plain = PurePosixPath(name.replace("\0", "")).name.lstrip(".")[-60:] or "upload"
            folder = "scenario" if plain.lower().endswith((".yaml", ".yml")) else str(number)
            (path := Path(scratch, folder, plain)).parent.mkdir(exist_ok=True)
            path.write_bytes(data)
            sources.append(Source(path, name, choices.hints.encoding))
        return import_sources(study, by, sources, choices, preview=preview)


def make_workbook(
    study: Study,
    by: str,
    name: str,
    anyway: bool,
    place: Callable[[str], Path] | None = None,
    *,
    new: bool = False,
    language: str = ENGLISH,
) -> tuple[str, bytes]:
    """Make a rater's workbook, and return its file name and bytes.

    `place` maps that name to a path, if the file is to be written too.
    """
    if not new:
        raters.require_known(study, name)
    # Nothing is held for a rater whose file cannot be written.
    with study.writing() if place else nullcontext():
        file_name, data = workbook_for(study, name, anyway=anyway, language=language)
        study.actions.add(by, f"made a workbook for {study.people.pseudonym_of(name)}")
        if place:
            save({place(file_name): data}, study.path)
    return file_name, data
