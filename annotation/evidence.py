"""Check a run's hash-chained log, in its study or in a file that was taken from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotation.errors import InputError
from annotation.files import read_text
from annotation.games import chain
from annotation.study import Study
from annotation.study.runs import Run

MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class Log:
    """As it was stored, so its entries may be anything."""

    run: str
    entries: Sequence[Any]
    seal: str | None
    #: Whether it should have a seal by now.
    ended: bool = True

    @property
    def fault(self) -> str | None:
        if self.ended and self.seal is None:
            return "The run has ended, but the log has no seal."
        return chain.fault_in(self.entries, self.seal)

    @property
    def summary(self) -> list[str]:
        if self.fault or not self.entries or self.entries[-1]["kind"] != chain.SUMMARY:
            return []
        return list(self.entries[-1]["body"]["lines"])

    def sealed_by(self, seal: str | None) -> "Log":
        """To be checked against a seal that was kept elsewhere."""
        return replace(self, seal=seal.strip().lower()) if seal else self

    def as_file(self) -> bytes:
        whole = {"run": self.run, "seal": self.seal, "entries": self.entries}
        return json.dumps(whole, indent=1).encode()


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
    """Without a replay, which a damaged log might not survive."""
    entries: list[Any] = []
    seal = None
    for event in study.runs.events(run.id):
        body = event.body if isinstance(event.body, dict) else {}
        if event.kind == chain.LOGGED:
            entries += found if isinstance(found := body.get("entries"), list) else [None]
        elif event.kind == chain.SEALED:
            seal = body.get("hash")
    return Log(run.id, entries, seal, ended=run.finished_at is not None)
