"""What goes to a provider and comes back, the same for all, and the record that a study keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from annotation.core.prompt import Prompt
from annotation.llm.names import Model

#: The prefix of the key of a call that only tries a model out.
TRIAL = "trial/"

#: Added to the number of a sample that the second of two judges gives.
SECOND = 100

Ending = Literal["complete", "refused", "cut", "empty"]
Kind = Literal[
    "rate_limit",
    "overload",
    "unreachable",
    "lost",  # Sent, but no reply could be read: it may have been billed.
    "expired",  # In an overnight job that ended before its turn came.
    "cancelled",  # In an overnight job that someone stopped at the provider.
    "failed",  # In an overnight job that the provider gave up, or whose results are of no use.
    "blocked",
    "rejected",
    "truncated",  # Answered, but the model had not read the whole prompt.
    "key",
    "access",
    "workspace",  # The key reaches several, and none or a wrong one was named.
    "region",
    "model",
    "policy",
    "price",  # Every host that could answer charges more than the cap on cost allows for.
    "credit",
]


@dataclass(frozen=True)
class Parameters:
    """A request's parameters. Only those that are not in the model's name may be dropped."""

    max_tokens: int
    effort: str | None
    temperature: float | None
    #: Whether a prompt's schema is sent, for the provider to enforce.
    structured: bool = True
    #: Whether the cap goes by its older name in the OpenAI format.
    older_cap: bool = False
    reasoning_tokens: int | None = None
    #: Whether the model's thinking is asked for.
    thinking: bool = False
    #: Whether OpenAI is told where the shared part of a prompt ends.
    breakpoint: bool = False
    streamed: bool = False
    overnight: bool = False
    #: The highest rates that an OpenRouter host may charge, in dollars for a million tokens.
    max_price: dict[str, float] | None = None


@dataclass(frozen=True)
class Usage:
    """A call's token counts. `input` includes cached tokens, and `output` includes thinking."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    thinking: int = 0


@dataclass(frozen=True)
class Completion:
    """A model's reply, with how it ended, its token usage and its cost."""

    ending: Ending
    text: str = ""
    thinking: str = ""
    #: The provider's own word for why it ended.
    detail: str = ""
    #: The model and the host that say they answered.
    answered_by: str | None = None
    host: str | None = None
    usage: Usage | None = None
    #: In US dollars. A provider fills this in only if it states its own charge.
    cost: float | None = None


class CallFault(Exception):  # noqa: N818
    """A failed model call, with the kind of failure, any wait asked for, and its cost."""

    def __init__(
        self, kind: Kind, message: str, wait: float | None = None, cost: float | None = 0.0
    ) -> None:
        super().__init__(message)
        self.kind = kind
        #: The seconds that the provider asked us to wait.
        self.wait = wait
        self.cost = None if kind == "lost" else cost


Result = Completion | CallFault


class Client(Protocol):
    """A client for one provider. It never retries, and raises only `CallFault`."""

    @property
    def server(self) -> str:
        """The host and port that it calls."""

    async def send(self, model: Model, prompt: Prompt, parameters: Parameters) -> Completion: ...

    async def close(self) -> None: ...


class BatchClient(Client, Protocol):
    """A provider's batch interface. A job has one model. Its requests' ids start with `token`."""

    async def models(self) -> set[str]:
        """List the ids of the models that the key can call, by a request that costs nothing."""

    async def submit(
        self, token: str, model: Model, prompts: Mapping[str, Prompt], parameters: Parameters
    ) -> str:
        """Submit prompts as one batch job, and return the provider's id for it."""

    async def find(self, token: str, size: int, since: datetime) -> str | None:
        """Return the id of a job whose submission was never confirmed, if it arrived."""

    async def results(self, job: str) -> Mapping[str, Result] | None:
        """Return a job's results by request id, or None until it has ended.

        Under "" may be the fault of every request that has no result of its own.
        """


def ending(text: str, *, refused: bool, cut: bool) -> Ending:
    """Classify how a reply ended: refused, cut off, empty or complete."""
    if refused:
        return "refused"
    if cut:
        return "cut"
    return "complete" if text.strip() else "empty"


@dataclass(frozen=True)
class Place:
    """What a call is for: a run's move, or a sample of ratings of an item."""

    run: str | None = None
    item: str | None = None
    #: The event that the move follows, or the sample's number.
    step: int = 0


@dataclass(frozen=True)
class Call:
    """One request to a model: its cache key, what it is for, the model and the prompt."""

    #: The cache key. It is the same after a restart, so that a stored reply is found.
    key: str
    place: Place
    model: str
    prompt: Prompt


@dataclass(frozen=True)
class Waiting:
    """A request in an overnight job."""

    number: int
    key: str
    parameters: Parameters
    worst: float | None


@dataclass(frozen=True)
class NightJob:
    """A job that was submitted to a provider's batch API, or is about to be."""

    #: Our own name for it, which is stored before the provider hears of it.
    token: str
    model: str
    made_at: datetime
    size: int
    #: The provider's id, once it has given one.
    remote: str | None = None
    #: The provider said that it has no such job, when it was last asked.
    missed: bool = False


class Ledger(Protocol):
    """The record of model calls, which also serves as the cache of their replies."""

    def reply_to(self, key: str) -> Completion | None:
        """Return the stored reply to the call with this key, if there is one."""

    def sent(self, call: Call, server: str, parameters: Parameters, worst: float | None) -> int:
        """Record a call before it leaves, so that a kill cannot hide it. Return its number."""

    def ended(self, number: int, result: Result) -> None:
        """Record the reply or the fault of the call that `sent` numbered."""

    def unusable(self, key: str, reason: str) -> None:
        """Record why a call's reply could not be used."""


class NightLedger(Protocol):
    """The record of batch API jobs. Each write is atomic, and on the disk when it returns."""

    def open(
        self, calls: Sequence[tuple[Call, float | None]], server: str, parameters: Parameters
    ) -> NightJob:
        """Note a job of these calls, each with its worst cost, before it leaves."""

    def update(self, job: NightJob) -> None:
        """Store a job's id at the provider, and whether the provider failed to find it."""

    def is_wanted(self, call: Call) -> bool:
        """Say whether the run or item that a call is for still exists."""

    def has_answered(self, model: str) -> bool:
        """Say whether any overnight job has brought a usable reply from this model."""

    def unended(self) -> list[NightJob]: ...

    def waiting(self, job: NightJob) -> list[Waiting]:
        """List a job's requests, in the order that they were added."""

    def end(self, job: NightJob, results: Mapping[int, Result]) -> None:
        """Store a job's results, by the number of each request, and mark it as ended."""
