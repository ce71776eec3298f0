"""Read a run's hash-chained log, from its study or from a file that was taken from it."""

import json
from dataclasses import replace
from pathlib import Path

from annotation.core.errors import InputError
from annotation.core.files import read_text
from annotation.games.delegate.evidence import SEALED, Log, entries_in
from annotation.study import Study
from annotation.study.runs import Run

MAX_BYTES = 20_000_000


def logs_in(study: Study) -> list[Log]:
    return [_stored(study, run) for run in study.runs.all() if _is_chained(study, run)]


def log_of(study: Study, run_id: str) -> Log:
    run = study.runs.get(run_id)
    if not _is_chained(study, run):
        raise InputError(f"A run of '{run.scenario}' keeps no such log.")
    return _stored(study, run)


def read_log(path: Path) -> Log:
    try:
        given = json.loads(read_text(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON that can be read.") from error
    match given:
        case {"run": str(run), "seal": str() | None as seal, "entries": list(entries)}:
            return Log(run, entries, seal)
    raise InputError(f"{path} is not a log: it needs 'run', 'seal' and 'entries'.")


def _is_chained(study: Study, run: Run) -> bool:
    return study.snapshots.scenario(run.scenario_hash).game.chained


def _stored(study: Study, run: Run) -> Log:
    """Read a run's log from its events, without a replay, which damage might break."""
    events, game = study.runs.events(run.id), study.snapshots.scenario(run.scenario_hash).game
    seals = [e.body.get("hash") for e in events if e.kind == SEALED and isinstance(e.body, dict)]
    log = Log(run.id, entries_in(events), next(iter(seals), None), run.finished_at is not None)
    try:
        return log if log.fault else replace(log, contradiction=game.audit(events))
    except (KeyError, TypeError):
        return replace(log, contradiction="A stored move is damaged.")
