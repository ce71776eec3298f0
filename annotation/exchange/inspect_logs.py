"""Read the runs in Inspect AI's logs."""

from dataclasses import dataclass
from importlib.util import find_spec

from pydantic import ValidationError

from annotation.errors import InputError, PenholderError
from annotation.exchange.counts import Imported
from annotation.exchange.records import RunRecord, add_record
from annotation.exchange.sources import Source
from annotation.games.data import explain
from annotation.scenarios import Loaded, restore
from annotation.study import Study

#: Where a task keeps its scenario, and a sample its run.
SCENARIO_KEY = "penholder_scenario"
RECORD_KEY = "penholder_run"

MAX_LOG_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Log:
    name: str
    loaded: Loaded
    records: list[RunRecord]


def add_log(study: Study, log: Log, result: Imported) -> None:
    """A run that the study has already is skipped."""
    for record in log.records:
        if study.runs.has(record.id):
            result.skipped.update(record.counts)
            continue
        try:
            add_record(study, log.loaded, record)
        except PenholderError as error:
            raise InputError(f"{log.name}: {str(error).rstrip('.')}.") from error
        result.added.update(record.counts)


def read_log(source: Source) -> Log:
    name = source.name
    if source.path.stat().st_size > MAX_LOG_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_LOG_BYTES:,} bytes.")
    if find_spec("inspect_ai") is None:
        raise InputError('Reading Inspect\'s logs needs the extra: pip install ".[inspect]".')
    from inspect_ai.log import read_eval_log

    try:
        log = read_eval_log(source.path, exclude_fields={"events", "messages", "attachments"})
    except Exception as error:  # Its readers raise whatever their parsers do.
        raise InputError(
            f"{name} cannot be read as an Inspect log: it is of another kind, or damaged."
        ) from error
    content = (log.eval.metadata or {}).get(SCENARIO_KEY)
    if not isinstance(content, str):
        raise InputError(f"{name} is the log of '{log.eval.task}', which is no Penholder task.")
    try:
        loaded = restore(content)
        records = [
            RunRecord.model_validate_json(sample.store[RECORD_KEY])
            for sample in log.samples or []
            if RECORD_KEY in sample.store
        ]
    except ValidationError as error:
        raise InputError(f"{name} holds a run that cannot be read: {explain(error)}.") from error
    except (PenholderError, ValueError) as error:
        raise InputError(f"{name} holds a scenario that cannot be read: {error}") from error
    if any(record.scenario_hash != loaded.hash for record in records):
        raise InputError(f"{name} holds a run of another scenario than its own.")
    return Log(name, loaded, records)
