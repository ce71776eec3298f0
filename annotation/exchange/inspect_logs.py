"""Read the runs in Inspect AI's logs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from annotation.errors import InputError, PenholderError
from annotation.exchange.records import RunRecord, add_record
from annotation.games.data import explain
from annotation.scenarios import Loaded, restore
from annotation.study import Study

#: Where a task keeps its scenario, and a sample its run.
SCENARIO_KEY = "penholder_scenario"
RECORD_KEY = "penholder_run"

MAX_LOG_BYTES = 2_000_000_000

# Beside the logs of an eval set.
_INDEXES = {"logs.json", "eval-set.json", "listing.json"}


@dataclass(frozen=True)
class Log:
    path: Path
    loaded: Loaded
    records: list[RunRecord]


@dataclass(frozen=True)
class Imported:
    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    def as_json(self) -> dict[str, dict[str, int]]:
        kinds = ("runs", "items", "ratings")
        return {name: {kind: found[kind] for kind in kinds} for name, found in vars(self).items()}


def read_logs(paths: Sequence[Path]) -> list[Log]:
    """Each log, and those in each folder."""
    return [_read(file) for path in paths for file in _files(path)]


def import_logs(study: Study, logs: Sequence[Log]) -> Imported:
    """All or nothing. A run that the study has already is skipped."""
    result = Imported()
    with study.writing():
        for log in logs:
            for record in log.records:
                if study.runs.has(record.id):
                    result.skipped.update(record.counts)
                    continue
                try:
                    add_record(study, log.loaded, record)
                except PenholderError as error:
                    cause = str(error).rstrip(".")
                    raise InputError(f"{log.path}: {cause}. Nothing was imported.") from error
                result.added.update(record.counts)
    return result


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    found = [path]
    if path.is_dir():
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix in {".eval", ".json"}
            and file.name not in _INDEXES
            and not file.name.startswith(".")
        ]
    if not found:
        raise InputError(f"{path} holds no Inspect log (.eval or .json).")
    yield from found


def _read(path: Path) -> Log:
    if path.suffix not in {".eval", ".json"}:
        raise InputError(f"{path} is not an Inspect log (.eval or .json).")
    if path.stat().st_size > MAX_LOG_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_LOG_BYTES:,} bytes.")
    if find_spec("inspect_ai") is None:
        raise InputError('Reading Inspect\'s logs needs the extra: pip install ".[inspect]".')
    from inspect_ai.log import read_eval_log

    try:
        log = read_eval_log(path, exclude_fields={"events", "messages", "attachments"})
    except Exception as error:  # Its readers raise whatever their parsers do.
        raise InputError(
            f"{path} cannot be read as an Inspect log: it is of another kind, or damaged."
        ) from error
    content = (log.eval.metadata or {}).get(SCENARIO_KEY)
    if not isinstance(content, str):
        raise InputError(f"{path} is the log of '{log.eval.task}', which is no Penholder task.")
    try:
        loaded = restore(content)
        records = [
            RunRecord.model_validate_json(sample.store[RECORD_KEY])
            for sample in log.samples or []
            if RECORD_KEY in sample.store
        ]
    except ValidationError as error:
        raise InputError(f"{path} holds a run that cannot be read: {explain(error)}.") from error
    except (PenholderError, ValueError) as error:
        raise InputError(f"{path} holds a scenario that cannot be read: {error}") from error
    if any(record.scenario_hash != loaded.hash for record in records):
        raise InputError(f"{path} holds a run of another scenario than its own.")
    return Log(path, loaded, records)
