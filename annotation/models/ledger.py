"""The record of calls, as the gateway needs it. A study keeps it."""

from dataclasses import dataclass
from typing import Protocol

from annotation.games.prompt import Prompt
from annotation.models.wire import Completion, Parameters


@dataclass(frozen=True)
class Place:
    """What a call is for: a run's move, or a sample of ratings of an item."""

    run: str | None = None
    item: str | None = None
    #: The event that the move follows, or the sample's number.
    step: int = 0


@dataclass(frozen=True)
class Call:
    #: The same again after a restart, so that a stored reply is found.
    key: str
    place: Place
    model: str
    prompt: Prompt


class Ledger(Protocol):
    def reply_to(self, key: str) -> Completion | None: ...

    def sent(self, call: Call, server: str, parameters: Parameters, worst: float | None) -> int:
        """Note a call before it leaves, so that one lost in a kill still counts as spent."""

    def replied(self, number: int, completion: Completion) -> None: ...

    def faulted(self, number: int, kind: str, message: str, cost: float | None) -> None: ...

    def unusable(self, key: str, reason: str) -> None: ...
