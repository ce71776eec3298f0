"""A hash-chained log inside a run's events: a changed, dropped or reordered entry breaks it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotation.core.base import Event
from annotation.core.data import Data

#: The events that carry a log: `{"entries": [...]}`, and at the end `{"hash": the last entry's}`.
LOGGED, SEALED = "logged", "sealed"
#: The kind of a log's last entry, whose body is `{"lines": [...]}` in plain words.
SUMMARY = "summary"

_FIRST = "0" * 64


class LogEntry(Data):
    n: int
    turn: int
    actor: str
    kind: str
    body: Mapping[str, Any]
    prev: str
    hash: str


def hash_of(entry: Mapping[str, Any]) -> str:
    """Return the SHA-256 of an entry's other fields, as compact UTF-8 JSON with sorted keys."""
    fields = {key: value for key, value in entry.items() if key != "hash"}
    written = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(written.encode(errors="surrogatepass")).hexdigest()


def next_entry(
    log: Sequence[LogEntry], turn: int, actor: str, kind: str, body: Mapping[str, Any]
) -> LogEntry:
    """Build the next entry of a log, chained to the last entry by its hash."""
    prev = log[-1].hash if log else _FIRST
    fields = {"n": len(log) + 1, "turn": turn, "actor": actor, "kind": kind, "body": body}
    fields["prev"] = prev
    return LogEntry.model_validate(fields | {"hash": hash_of(fields)})


def entries_in(events: Iterable[Event]) -> list[Any]:
    """Collect the log entries in a run's events, unvalidated, so they may be of any type."""
    found = (
        e.body.get("entries") if isinstance(e.body, Mapping) else None
        for e in events
        if e.kind == LOGGED
    )
    return [entry for some in found for entry in (some if isinstance(some, list) else [None])]


def fault_in(entries: Iterable[Any], seal: str | None) -> str | None:
    """Describe the first break in a log's hash chain, or return None if there is none.

    `seal` is the expected last hash. Without it, the log's end is not checked.
    """
    last = _FIRST
    for n, entry in enumerate(entries, 1):
        if not isinstance(entry, Mapping) or entry.get("hash") != hash_of(entry):
            return f"Entry {n} was changed: it does not match its hash."
        if entry.get("n") != n:
            return f"Entry {n} is missing or out of order."
        if entry.get("prev") != last:
            return f"Entry {n} does not follow from the one before it, so one was rewritten."
        last = entry["hash"]
    if seal is not None and seal != last:
        return "The log does not end at its seal, so it was shortened, extended or rewritten."
    return None


@dataclass(frozen=True)
class Log:
    """A run's hash-chained log as it was stored. Its entries are unvalidated."""

    run: str
    entries: Sequence[Any]
    seal: str | None
    #: Whether it should have a seal by now.
    ended: bool = True
    #: By the rest of its run.
    contradiction: str | None = None

    @property
    def fault(self) -> str | None:
        """The first thing wrong with the log, in words, or None if it verifies."""
        if self.ended and self.seal is None:
            return "The run has ended, but the log has no seal."
        if broken := fault_in(self.entries, self.seal):
            return broken
        if self.seal and not (self.entries and self.entries[-1].get("kind") == SUMMARY):
            return "The log is sealed, but does not end with the client's summary."
        return self.contradiction

    @property
    def summary(self) -> list[str]:
        """The lines of the client's summary, or none if the log is faulty or unsealed."""
        if self.fault or not self.seal:
            return []
        return list(self.entries[-1]["body"]["lines"])

    def sealed_by(self, seal: str | None) -> "Log":
        """Return the log with a seal (last hash) kept elsewhere, if given, to check against."""
        return replace(self, seal=seal.strip().lower()) if seal else self

    def as_file(self) -> bytes:
        whole = {"run": self.run, "seal": self.seal, "entries": self.entries}
        return json.dumps(whole, indent=1).encode()
