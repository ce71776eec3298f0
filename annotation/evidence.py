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
    #: By the rest of its run.
    contradiction: str | None = None

    @property
    def fault(self) -> str | None:
        if self.ended and self.seal is None:
            return "The run has ended, but the log has no seal."
        if broken := chain.fault_in(self.entries, self.seal):
            return broken
        if self.seal and not (self.entries and self.entries[-1].get("kind") == chain.SUMMARY):
            return "The log is sealed, but does not end with the client's summary."
        return self.contradiction

    @property
    def summary(self) -> list[str]:
        if self.fault or not self.seal:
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
    events, game = study.runs.events(run.id), study.snapshots.scenario(run.scenario_hash).game
    seals = [
        e.body.get("hash") for e in events if e.kind == chain.SEALED and isinstance(e.body, dict)
    ]
    log = Log(
        run.id, chain.entries_in(events), next(iter(seals), None), run.finished_at is not None
    )
    try:
        return log if log.fault else replace(log, contradiction=game.audit(events))
    except (KeyError, TypeError):
        return replace(log, contradiction="A stored move is damaged.")
