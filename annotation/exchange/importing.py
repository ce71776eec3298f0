"""Identify each file of an import, read it, and add all of the files or none."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from annotation.core.errors import InputError, Message, joined, on_page
from annotation.core.files import MAX_ENTRIES
from annotation.exchange import offline
from annotation.exchange.bundle import MANIFEST, add_bundle
from annotation.exchange.columns import HeadedTable, Hints
from annotation.exchange.counts import (
    CandidateScenarios,
    FileReport,
    Importers,
    ImportResult,
    RunFormat,
    in_words,
)
from annotation.exchange.headers import header_score
from annotation.exchange.inspect_logs import add_log, read_log
from annotation.exchange.layouts import TableLayout, remember, remembered
from annotation.exchange.output_tables import KnownOutputs, has_authors_and_sources, outputs_in
from annotation.exchange.outputs import OutputsFile, add_brought, blank_rubric
from annotation.exchange.proposals import TableReading, require_agreed, summarise_table
from annotation.exchange.rating_tables import RatingTable, UnsureRaterError, require_raters
from annotation.exchange.ratings import RatingOptions, add_ratings
from annotation.exchange.records import records_in, require_few_records
from annotation.exchange.sources import Source
from annotation.exchange.tables import read_table, require_used, sheets_of, tell_files_apart
from annotation.exchange.texts import ImportedText, import_texts, read_document, texts_of
from annotation.exchange.tidy import COLUMNS, HEADER, MARK, NOT_REAL
from annotation.games.registry import parts
from annotation.play.outputs import follow_scores, use_rubric
from annotation.scenarios import (
    DEFAULT_SCENARIO,
    Loaded,
    find_document,
    is_foreign_folder,
    is_scenario_folder,
    load_scenario,
)
from annotation.study import Study
from annotation.study.file import SIMULATED
from annotation.study.items import StoredItem
from annotation.study.people import PERSON

_DOCUMENTS = {".txt", ".text", ".md", ".markdown", ".docx"}
_TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl"}
SUFFIXES = sorted({*_DOCUMENTS, *_TABLES, ".eval", ".zip", ".yaml", ".yml"})
# What other programs leave beside their files.
_LITTER = (".", "~$", "__MACOSX", "logs.json", "eval-set.json", "listing.json")

_SAMPLE = 5

#: Adds one file to the study, and gives notes on how that went.
_Step = Callable[[Study], Sequence[str] | None]


class Kind(Enum):
    """The kinds of file, in the order that they are added, since each may need those before."""

    SCENARIO = "a scenario"
    BUNDLE = "a replication bundle"
    LOG = "an Inspect log"
    RUN = "a run"
    DOCUMENT = "a text to rate"
    TABLE = "a table"
    OTHER = "not imported"


_RUNS = {Kind.BUNDLE, Kind.LOG, Kind.RUN}


def find(sources: Sequence[Source], scratch: Path) -> list[tuple[Kind, Source]]:
    """List the sources' files with their kinds, in import order. Zips unpack under `scratch`."""
    found: dict[Path, tuple[Kind, Source]] = {}
    for source in sources:
        for kind, file in _within(source, scratch):
            found.setdefault(file.path.resolve(), (kind, file))
    return sorted(found.values(), key=lambda one: list(Kind).index(one[0]))


def run_format(source: Source) -> RunFormat | None:
    """Return the game's run format that a JSON file is in, if any."""
    formats = filter(None, (one.runs for one in parts(Importers)))
    return next((one for one in formats if one.holds(source.json)), None)


def _within(source: Source, scratch: Path) -> list[tuple[Kind, Source]]:
    """List the files in one source, which is a file, a folder or a zip file, with their kinds."""
    if not source.path.exists():
        raise InputError(f"There is no file or folder {source.name}.")
    if source.path.is_file() and source.suffix == ".zip" and MANIFEST not in source.entries:
        with source.archive() as archive:
            try:
                archive.extractall(folder := mkdtemp(dir=scratch))
            except OSError as error:
                raise InputError(f"Cannot unpack {source.name}: {error.strerror}.") from error
        source = Source(Path(folder), source.name, source.encoding)
    if not source.path.is_dir():
        return [_alone(source)]
    found = list(_listed(source))
    # Beside runs there are summaries and notes, which nobody means as texts or ratings.
    if any(kind in _RUNS for kind, _ in found):
        found = [(k if k in {*_RUNS, Kind.SCENARIO} else Kind.OTHER, file) for k, file in found]
    if all(kind is Kind.OTHER for kind, _ in found):
        raise InputError(f"{source.name} holds nothing that can be imported.")
    return found


def _alone(source: Source) -> tuple[Kind, Source]:
    """Classify a file that was named by itself, refusing one that cannot be imported."""
    if source.suffix in {".yaml", ".yml"} and is_scenario_folder(source.path.parent):
        return Kind.SCENARIO, Source(source.path.parent, source.name)
    if (kind := _kind(source)) is Kind.OTHER:
        raise InputError(
            f"{source.name} cannot be imported. Save it as one of: {' '.join(SUFFIXES)}"
        )
    return kind, source


def _listed(folder: Source) -> Iterator[tuple[Kind, Source]]:
    """Yield a folder's files and scenario folders with their kinds, skipping stray files."""
    paths = [folder.path, *sorted(folder.path.rglob("*"))]
    if len(paths) > MAX_ENTRIES:
        raise InputError(f"{folder.name} holds more than {MAX_ENTRIES:,} files.")
    games = {path for path in paths if path.is_dir() and is_foreign_folder(path)}
    for path in paths:
        inside = path.relative_to(folder.path)
        source = Source(path, str(folder.name / inside), folder.encoding)
        of_a_game = source.suffix == ".txt" and not games.isdisjoint(path.parents)
        if of_a_game or any(part.startswith(_LITTER) for part in inside.parts):
            continue
        if path.is_dir() and is_scenario_folder(path):
            yield Kind.SCENARIO, source
        elif path.is_file() and source.suffix not in {".yaml", ".yml"}:
            yield _kind(source), source


def _kind(source: Source) -> Kind:
    if source.suffix not in SUFFIXES or source.suffix in {".yaml", ".yml"}:
        return Kind.OTHER
    if source.suffix == ".eval":
        return Kind.LOG
    if source.suffix == ".zip":
        return Kind.BUNDLE if MANIFEST in source.entries else Kind.OTHER
    if source.suffix == ".json":
        require_few_records(source)
    if source.suffix == ".json" and isinstance(source.json, dict):
        if known := run_format(source):
            return Kind.OTHER if source.path.name.startswith(known.twins) else Kind.RUN
        return Kind.LOG if {"eval", "status"} <= source.json.keys() else Kind.TABLE
    return Kind.TABLE if source.suffix in _TABLES or _is_tabbed(source) else Kind.DOCUMENT


def _is_tabbed(source: Source) -> bool:
    """Say whether a .txt file is a table with tabs, as Excel saves "Unicode Text"."""
    if source.suffix != ".txt" or source.is_zip:
        return False
    lines = source.text[:10_000].split("\n")[:10]
    return any(line.count("\t") > 1 and header_score(line.split("\t"), Hints()) for line in lines)


@dataclass(frozen=True)
class Choices:
    """The user's options for an import."""

    hints: Hints = field(default_factory=Hints)
    #: Whose rubric the texts and ratings go by: one of the study's, a shipped one, or a folder.
    scenario: str | None = None
    question: str | None = None
    #: Facts that the texts' authors did not know yet.
    before: Sequence[str] = ()
    #: The roles that were chosen on a page, for tables with these headers.
    layouts: Sequence[TableLayout] = ()


class RefusedError(InputError):
    """A refused import, with how its files were read, so that a page can offer corrections."""

    def __init__(self, error: InputError, files: list[FileReport]) -> None:
        self.cause, self.files = Message(command=str(error), page=on_page(error)), files
        super().__init__(joined(self.cause, "Nothing was imported."))
        self._error = error

    def as_json(self) -> dict[str, object]:
        return self._error.as_json() | super().as_json()


def import_files(
    study: Study, sources: Sequence[Source], choices: Choices, *, preview: bool = False
) -> ImportResult:
    """Import the files, all or none. A preview does everything, to a copy of the study."""
    study.require_real("import anything")
    if not preview:
        return _import(study, sources, choices)
    with study.copied() as copy:
        found = _import(copy, sources, choices)
    found.wrote, found.number = False, None
    return found


def _import(study: Study, sources: Sequence[Source], choices: Choices) -> ImportResult:
    job = _Job(study, choices)
    try:
        with TemporaryDirectory() as scratch:
            # Files are read first, so that raters never wait for a parser.
            job.read(find(sources, Path(scratch)))
            names = [Path(source.name).name or source.name for source in sources]
            with study.writing():
                with study.imports.recording(names) as recorded:
                    before = study.rows_written
                    job.add()
                    job.result.wrote = study.rows_written > before
                    recorded.summary = in_words(job.result.added)
                    recorded.merged = job.result.merged
                remember(study, job.chosen, recorded.number)
            job.result.number = recorded.number
    except InputError as error:
        raise RefusedError(error, job.result.files) from error
    return job.result


class _Job:
    """One import, which first reads every file and then adds them all to the study."""

    def __init__(self, study: Study, choices: Choices) -> None:
        self._study, self._choices, self.result = study, choices, ImportResult()
        self._steps: list[tuple[FileReport, _Step]] = []
        self._ratings: list[tuple[FileReport, _Step]] = []
        self._tables: list[tuple[FileReport, HeadedTable]] = []
        self._layouts = remembered(study) | {one.signature: one for one in choices.layouts}
        #: The layouts that the user accepted or corrected.
        self.chosen: list[TableLayout] = []
        self._raters: set[str] = set()
        self._brought: list[Loaded] = []
        self._fresh: dict[str, StoredItem] = {}
        self._returns = offline.WorkbookImporter(study, self.result)
        self._bundled = False
        #: The scenarios that have outputs already, and the names of the outputs that are brought.
        self._earlier, self._output_ids = list(study.outputs.editions()), set[str]()

    def read(self, found: Sequence[tuple[Kind, Source]]) -> None:
        """Parse the files and queue the steps that add them, without writing to the study."""
        for kind, source in found:
            if kind is Kind.TABLE:
                self._read_table(source)
            elif kind is Kind.DOCUMENT:
                self._texts(understood := self._note(source, kind.value), [read_document(source)])
                understood.notes.extend(source.notes)
            elif kind is Kind.LOG:
                self._read_log(source)
            elif kind is Kind.RUN and (known := run_format(source)):
                understood = self._note(source, known.label)
                self._steps.append((understood, partial(self._add_run, known, known.read(source))))
            else:
                self._steps.append((self._note(source, kind.value), self._step(kind, source)))
        tables, hints = [table for _, table in self._tables], self._choices.hints
        require_used(hints, tables)
        # Outputs come first, since their scores may be in an earlier file.
        others = [one for one in self._tables if not self._take_outputs(*one)]
        others = [one for one in others if not self._take_outputs(*one)]
        tell_files_apart([table for _, table in others], hints)
        for understood, table in others:
            self._take_table(understood, table)
        simulated = (name.startswith(f"{PERSON}/{SIMULATED}-") for name in self._raters)
        if any(simulated) or any(c.name == MARK for table in tables for c in table.columns):
            raise InputError(f"This cannot be imported: {NOT_REAL}.")
        require_agreed([one.reading for one in self.result.files if one.reading], hints)
        require_raters(hints, self._raters)

    def add(self) -> None:
        """Run the queued steps, with ratings last."""
        for understood, step in (*self._steps, *self._ratings):
            understood.notes.extend(step(self._study) or ())
        follow_scores(self._study)

    @cached_property
    def _named(self) -> Loaded | None:
        """The scenario that the user named, or else the only one among the files."""
        if name := self._choices.scenario:
            snapshots = self._study.snapshots
            return snapshots.latest().get(name) or snapshots.find(name)
        return self._brought[0] if len(self._brought) == 1 else None

    def _note(self, source: Source, kind: str) -> FileReport:
        """Add a file to the import's result, and return its entry."""
        self.result.files.append(understood := FileReport(source.name, kind))
        return understood

    def _step(self, kind: Kind, source: Source) -> _Step:
        """Return the step that adds a scenario or a bundle. For other kinds it does nothing."""
        if kind is Kind.SCENARIO:
            self._brought.append(loaded := load_scenario(source.path))
            notes = [
                f"{one.message[:1].upper()}{one.message[1:].rstrip('.')}."
                for one in find_document(source.path).notes
            ]

            def keep(study: Study) -> list[str]:
                if loaded.scenario.name in study.outputs.editions():
                    use_rubric(study, loaded)
                study.snapshots.keep_scenario(loaded)
                return notes

            return keep
        if kind is Kind.BUNDLE:
            self._bundled = True
            return partial(add_bundle, source=source, result=self.result)
        return lambda _: None

    def _add_run(self, known: RunFormat, found: object, study: Study) -> list[str]:
        asked = self._choices.scenario
        candidates = CandidateScenarios(asked, self._named if asked else None, self._brought)
        return known.add(study, found, candidates, self.result)

    def _read_table(self, source: Source) -> None:
        hints = self._choices.hints
        grids = sheets_of(source, hints)
        if returned := offline.read_returned(source, grids):
            understood = self._note(source, "a rater's workbook")
            self._ratings.append((understood, lambda _: self._returns.add(returned)))
            return
        first = next(filter(None, grids[0].rows if grids else records_in(source)), [])
        ours = _our_table(list(map(str, first)))
        if not first and source.path.stem in COLUMNS:
            ours = "empty"
        if ours and (self._bundled or ours not in {"ratings", "items"}):
            self._note(source, Kind.OTHER.value).notes.append(
                "The replication bundle has all this."
            )
            return
        sheets = [[g] for name in ("items", "ratings") for g in grids if ours and g.sheet == name]
        for part in sheets or [grids]:
            table = read_table(source, hints, self._layouts, part)
            understood = self._note(source, "texts to rate" if table.holds_texts else "ratings")
            self._tables.append((understood, table))
            understood.describe(table)

    def _read_log(self, source: Source) -> None:
        understood, log = self._note(source, Kind.LOG.value), read_log(source, self._choices.hints)
        if isinstance(log, OutputsFile):
            self._bring(understood, log)
        else:
            self._steps.append((understood, partial(add_log, log=log, result=self.result)))

    @cached_property
    def _stored_ids(self) -> set[str]:
        """The item ids and names of the outputs that the study has already."""
        items = (item for name in self._earlier for item in self._study.items.of_scenario(name))
        return {name for item in items if item.run for name in (item.id, item.key)}

    def _take_outputs(self, understood: FileReport, table: HeadedTable) -> bool:
        """Queue a table as outputs or their scores, if it is that. Return whether it was."""
        hints, named, study = self._choices.hints, self._named, self._study
        ids = self._stored_ids | self._output_ids
        if named:
            is_meant, rubrics = named.game.judging == "on file", [named.scenario.rubric]
            is_sure = bool(rubrics[0].passes) or named.scenario.name in self._earlier
            ids = ids if named.scenario.name in self._earlier else self._output_ids
        else:
            rubrics = [study.snapshots.latest()[name].scenario.rubric for name in self._earlier]
            is_new = not study.snapshots.editions() and has_authors_and_sources(table, hints)
            is_meant = is_sure = study.is_for_outputs or bool(self._output_ids) or is_new
        known = KnownOutputs(rubrics, ids, needs_author=not (is_sure or self._output_ids))
        settled = TableLayout.of(table).signature in self._layouts
        if not (is_meant and (brought := outputs_in(table, hints, known, settled=settled))):
            return False
        self._describe(understood, table)
        understood.reading = replace(TableReading.of(table), of_outputs=True)
        understood.notes.extend(table.remarks)
        self._bring(understood, brought)
        return True

    def _bring(self, understood: FileReport, brought: OutputsFile) -> None:
        """Queue the step that adds a file's outputs and scores, and note a sample of them."""

        def add(study: Study) -> list[str]:
            with _naming(understood):
                context = self._context
                return add_brought(study, brought, self._earlier, context, understood, self.result)

        parts = {"outputs": brought.outputs, "scores": brought.scores}
        if not brought.task:
            understood.kind = " and ".join(name for name, own in parts.items() if own)
        understood.sample.extend(
            {"id": one.name, "author": one.author}
            | {
                part: " ".join(getattr(one, part)[:400].split())[:120]
                for part in ("source", "text")
            }
            for one in brought.outputs[:_SAMPLE]
        )
        self._output_ids |= {one.name for one in brought.outputs}
        self._raters |= {one.rater for one in brought.scores}
        (self._steps if brought.outputs else self._ratings).append((understood, add))

    def _describe(self, understood: FileReport, table: HeadedTable) -> None:
        """Note a table's roles for the user, and for the study to remember if they were chosen."""
        hints = self._choices.hints
        understood.describe(table)
        corrected = TableLayout.of(table).signature in {
            one.signature for one in self._choices.layouts
        }
        if not table.bare and (table.doubts or corrected or any(map(hints.role_of, table.columns))):
            self.chosen.append(TableLayout.of(table))

    def _take_table(self, understood: FileReport, table: HeadedTable) -> None:
        """Queue a table as texts to rate or as ratings."""
        hints = self._choices.hints
        self._describe(understood, table)
        if table.holds_texts:
            self._texts(understood, texts_of(table))
            understood.notes.extend(table.remarks)
            return
        try:
            understood.reading, found = summarise_table(table, hints)
        except UnsureRaterError as error:
            understood.raters[error.rater] = ""
            raise
        if found is None:
            return
        shown = [name for name in ("item", "rater", "question", "value") if name in found.ratings]
        first = found.ratings[shown].head(_SAMPLE).to_numpy()
        understood.sample.extend(
            dict(zip(shown, (c[:80] for c in row), strict=True)) for row in first
        )
        understood.notes.extend([f"Read as {found.shape}.", *table.remarks])
        self._ratings.append((understood, partial(self._add_ratings, understood, found)))
        self._raters |= set(found.raters)

    def _texts(self, understood: FileReport, texts: Sequence[ImportedText]) -> None:
        """Queue the step that adds texts to rate, and note a sample of them."""

        def add(study: Study) -> list[str]:
            loaded = self._named or _usual_scenario(study)
            kept = import_texts(study, loaded, texts, self._choices.before)
            for text, (item, new) in zip(texts, kept, strict=True):
                self._fresh[text.name] = item
                self.result.tally("items", new=new)
            return [f"To be rated by the rubric of '{loaded.scenario.name}'."]

        understood.sample.extend(
            {"name": text.name, "text": " ".join(text.body.split())[:120]}
            for text in texts[:_SAMPLE]
        )
        self._steps.append((understood, add))

    def _add_ratings(self, file: FileReport, found: RatingTable, study: Study) -> list[str]:
        with _naming(file):
            return add_ratings(study, found, self._context, file, self.result)

    @property
    def _context(self) -> RatingOptions:
        said = self._choices
        return RatingOptions(self._named, said.question, said.hints, said.before, self._fresh)


@contextmanager
def _naming(file: FileReport) -> Iterator[None]:
    """Put a file's name before any refusal of it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file.file}: {error}") from error


def _usual_scenario(study: Study) -> Loaded:
    """Return the scenario for texts that name none."""
    if not study.is_for_outputs:
        return study.snapshots.find(DEFAULT_SCENARIO)
    own = (one for one in study.snapshots.latest().values() if one.game.judging == "on file")
    return next(own, None) or blank_rubric()


def _our_table(header: Sequence[str]) -> str | None:
    """Return the name of the exported table that has this header, if any."""
    tables = {**COLUMNS, "codebook": HEADER}
    return next((name for name, own in tables.items() if set(own) <= set(header)), None)
