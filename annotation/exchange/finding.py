"""The files behind the paths that are to be imported, and what kind each is."""

from collections.abc import Iterator, Sequence
from enum import Enum
from pathlib import Path
from tempfile import mkdtemp

from annotation.errors import InputError
from annotation.exchange.bundle import MANIFEST
from annotation.exchange.columns import Hints, merit
from annotation.exchange.deal_logs import is_deal_log
from annotation.exchange.sources import MAX_ENTRIES, Source
from annotation.exchange.transcripts import is_transcript
from annotation.scenarios import is_scenario_folder
from annotation.scenarios.deliberation import is_game_folder

_DOCUMENTS = {".txt", ".text", ".md", ".markdown", ".docx"}
_TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl"}
SUFFIXES = sorted({*_DOCUMENTS, *_TABLES, ".eval", ".zip", ".yaml", ".yml"})
# What other programs leave beside their files.
_LITTER = (".", "~$", "__MACOSX", "logs.json", "eval-set.json", "listing.json")


class Kind(Enum):
    """In the order that they are added, since each may need those before it."""

    SCENARIO = "a scenario"
    BUNDLE = "a replication bundle"
    LOG = "an Inspect log"
    TRANSCRIPT = "a CONSENSUS transcript"
    DEAL_LOG = "a log of the deal game"
    DOCUMENT = "a text to rate"
    TABLE = "a table"
    OTHER = "not imported"


_RUNS = {Kind.BUNDLE, Kind.LOG, Kind.TRANSCRIPT, Kind.DEAL_LOG}


def find(sources: Sequence[Source], scratch: Path) -> list[tuple[Kind, Source]]:
    """Zip files are unpacked under `scratch`."""
    found: dict[Path, tuple[Kind, Source]] = {}
    for source in sources:
        for kind, file in _within(source, scratch):
            found.setdefault(file.path.resolve(), (kind, file))
    return sorted(found.values(), key=lambda one: list(Kind).index(one[0]))


def _within(source: Source, scratch: Path) -> list[tuple[Kind, Source]]:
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
    if source.suffix in {".yaml", ".yml"} and is_scenario_folder(source.path.parent):
        return Kind.SCENARIO, Source(source.path.parent, source.name)
    if (kind := _kind(source)) is Kind.OTHER:
        raise InputError(
            f"{source.name} cannot be imported. Save it as one of: {' '.join(SUFFIXES)}"
        )
    return kind, source


def _listed(folder: Source) -> Iterator[tuple[Kind, Source]]:
    paths = [folder.path, *sorted(folder.path.rglob("*"))]
    if len(paths) > MAX_ENTRIES:
        raise InputError(f"{folder.name} holds more than {MAX_ENTRIES:,} files.")
    games = {path for path in paths if path.is_dir() and is_game_folder(path)}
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
    if source.suffix == ".json" and isinstance(source.json, dict):
        if is_deal_log(source.json):
            # The study keeps each old log twice, once with the parties' private notes.
            twin = source.path.name.startswith("full_conversation")
            return Kind.OTHER if twin else Kind.DEAL_LOG
        if is_transcript(source.json):
            return Kind.TRANSCRIPT
        return Kind.LOG if {"eval", "status"} <= source.json.keys() else Kind.TABLE
    return Kind.TABLE if source.suffix in _TABLES or _is_tabbed(source) else Kind.DOCUMENT


def _is_tabbed(source: Source) -> bool:
    """Excel saves "Unicode Text" as a table with tabs, under .txt."""
    if source.suffix != ".txt" or source.is_zip:
        return False
    lines = source.text[:10_000].split("\n")[:10]
    return any(line.count("\t") > 1 and merit(line.split("\t"), Hints()) > 6 for line in lines)
