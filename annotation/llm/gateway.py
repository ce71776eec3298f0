"""Every call to a model passes here: limits, retries, the budget and the record.

A reply that is in the ledger is never asked for again. So resuming is just doing the work again.
"""

import asyncio
import json
import random
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Self, TypeVar, cast

from pydantic import Field, field_validator

from annotation.core.base import Unreadable
from annotation.core.data import Data, content_hash, require_known
from annotation.core.errors import ModelError
from annotation.core.prompt import Prompt, object_schema
from annotation.llm import faults, providers
from annotation.llm.context import Context
from annotation.llm.costs import Budget, Dollars, Price, Prices, Spending
from annotation.llm.faults import Halt
from annotation.llm.names import PROVIDERS, Model
from annotation.llm.wire import (
    TRIAL,
    Call,
    CallFault,
    Client,
    Completion,
    Ledger,
    Parameters,
    Place,
    Result,
)

FIRST_WAIT = 0.5
LONGEST_BACKOFF = 60.0
#: The most tries for a model that has never answered, since its address may simply be wrong.
_TRIES_UNPROVEN = 4

Slots = Annotated[int, Field(ge=1, le=512)]

T = TypeVar("T")

#: How many unusable replies in a row make us give up.
ATTEMPTS = 3

_ENDINGS = {
    "refused": "the reply was refused or blocked",
    "cut": "the reply was cut off before its end",
    "empty": "the reply was empty",
}
_TRIAL = Prompt(
    "This is a check of the connection.",
    'Reply with this JSON and nothing else: {"ready": 1}',
    json.dumps(object_schema({"ready": {"type": "integer", "enum": [0, 1]}})),
)
#: The server of a call that Inspect makes.
INSPECT = "inspect"
#: The providers whose servers may be anybody's. The last two are Inspect's names.
_SELF_HOSTED = {"local", "ollama", "openai-api"}


class Limits(Data):
    """The limits on model calls: concurrency, cost, time-out and retries."""

    #: Calls in flight, in all and for each provider.
    concurrency: Slots = 8
    limits: dict[str, Slots] = Field(default_factory=dict)
    max_cost: Dollars | None = None
    prices: dict[str, Price] = Field(default_factory=dict)
    #: Seconds of silence after which a call is given up.
    timeout: float = Field(default=600, gt=0, le=86_400)
    tries: int = Field(default=9, ge=1, le=100)

    @field_validator("limits")
    @classmethod
    def _check(cls, limits: dict[str, int]) -> dict[str, int]:
        """Refuse a concurrency limit for an unknown provider."""
        require_known(limits, PROVIDERS, "provider")
        return limits

    def require_ready(self, models: Iterable[Model]) -> None:
        """Raise ModelError if a model has bad settings, no key, or no price under a cost cap."""
        prices = Prices(self.prices)
        for model in models:
            providers.require_settings(model)
            providers.access(model.provider)
            if self.max_cost is not None and not prices.known(model):
                raise ModelError(
                    f"The price of {model.base} is not known, so a cap on cost cannot be kept.",
                    command="Give it in dollars for a million tokens: "
                    f"--price {model.base}=INPUT,OUTPUT, or under 'prices' in a plan.",
                    page="Clear the cap to go on without one.",
                )


class NoAnswerError(Exception):
    """This call cannot be answered for now. Others may be."""


class HaltedError(Exception):
    """No more calls are made, by any model."""


class DeferredError(Exception):
    """The call goes into the next overnight wave. Do the work again once that is back."""


@dataclass
class _Line:
    """The gateway's state for one model: its parameters, its replies and any wait."""

    parameters: Parameters
    #: None where the provider refuses a prompt that is too long.
    context: Context | None
    replies: int = 0
    quiet_until: float = 0.0


class Gateway:
    """The one way to call models, with retries, rate limits, a budget and a stored record."""

    def __init__(
        self,
        ledger: Ledger,
        limits: Limits,
        spent: Spending | None = None,
        clients: Mapping[str, Client] | None = None,
    ) -> None:
        self.ledger = ledger
        self.budget = Budget(limits.max_cost, spent or Spending())
        self.halt: Halt | None = None
        #: What the researcher should know, such as a parameter that had to be dropped.
        self.notices: list[str] = []
        #: The keys of the calls whose replies it has brought in.
        self.fresh: set[str] = set()
        self._limits = limits
        self._prices = Prices(limits.prices)
        self._clients = dict(clients or {})
        self._lines: dict[Model, _Line] = {}
        self._halted = asyncio.Event()
        self._slots = asyncio.Semaphore(limits.concurrency)
        self._shares: dict[str, asyncio.Semaphore] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for client in self._clients.values():
            await client.close()

    def prepare(self, model: Model) -> _Line:
        """Set up a model's client and price in advance, and return its state.

        Loading an SDK or a price later would hold up the calls in flight.
        """
        if line := self._lines.get(model):
            return line
        provider = model.provider
        if provider not in self._clients:
            self._clients[provider] = providers.connect(provider, self._limits.timeout)
        if self._clients[provider].server != INSPECT:
            providers.require_settings(model)
        share = self._limits.limits.get(provider, self._limits.concurrency)
        self._shares.setdefault(provider, asyncio.Semaphore(share))
        self._prices.known(model)
        # OpenAI's address is often pointed at somebody else's server.
        own = provider in _SELF_HOSTED or (provider == "openai" and not Prices({}).known(model))
        parameters = providers.first_parameters(model)
        if self.budget.cap is not None:
            parameters = replace(parameters, max_price=self._prices.host_limit(model))
        line = _Line(parameters, Context() if own else None)
        return self._lines.setdefault(model, line)

    def stop(self, halt: Halt) -> None:
        """Halt the gateway. Calls in flight are paid for, so they end and are stored."""
        self.halt = self.halt or halt
        self._halted.set()

    def notify(self, notice: str) -> None:
        """Add a notice for the researcher, unless it is there already."""
        if notice not in self.notices:
            self.notices.append(notice)

    async def try_out(self, model: Model, *, judging: bool) -> Completion | None:
        """Test a model with one small call. If there is no reply, `halt` says why."""
        held = judging or model.settings.reply == "json"
        prompt = _TRIAL if held else replace(_TRIAL, schema=None)
        try:
            return await self._ask_now(model, Call(TRIAL + model.name, Place(), model.name, prompt))
        except NoAnswerError as error:
            self.stop(Halt("trial", f"A trial call failed: {str(error).rstrip('.')}."))
        except HaltedError:
            pass
        return None

    async def ask(self, model: Model, call: Call) -> Completion:
        """Call a model for a new reply, which is stored before it is returned."""
        return await self._ask_now(model, call)

    async def _ask_now(self, model: Model, call: Call) -> Completion:
        """Send a call at once, and retry with back-off until it is answered or given up."""
        line, tries = self.prepare(model), 0
        while True:
            replies = line.replies
            sent, result = await self._send(model, call)
            if isinstance(result, Completion):
                line.replies += 1
                self.fresh.add(call.key)
                return result
            # While other calls get through a rate limit, this one has only been unlucky.
            unlucky = result.kind == "rate_limit" and line.replies > replies
            tries = 1 if unlucky else tries + (result.kind != "rejected")
            self._bear(model, call, sent, result, tries)
            if result.kind != "rejected":
                await self._back_off(line, result, tries)

    def _bear(
        self, model: Model, call: Call, sent: Parameters, fault: CallFault, tries: int
    ) -> None:
        """Handle a failed attempt: return if it is worth retrying, and otherwise raise.

        A rejected parameter is dropped where that is allowed, and a fatal fault halts the gateway.
        """
        line, most = self._lines[model], self._limits.tries
        halt = faults.fatal(model, fault)
        if fault.kind == "rejected":
            if line.parameters != sent:
                return  # Another call has met the same rejection already.
            remedy = faults.adapt(model, sent, str(fault), schema=bool(call.prompt.schema))
            if remedy is None:
                raise NoAnswerError(f"{model.name} rejected the call: {fault}")
            if not isinstance(remedy, Halt):
                line.parameters = remedy[0]
                self.notify(f"{model.name} {remedy[1]}.")
                return
            halt = remedy
        if halt:
            self.stop(halt)
            raise HaltedError(halt.message)
        proven = fault.kind == "rate_limit" or line.replies
        if tries >= (most if proven else min(most, _TRIES_UNPROVEN)):
            server = self._clients[model.provider].server
            raise NoAnswerError(f"{model.name} at {server} gave no reply: {fault}")

    async def _back_off(self, line: _Line, fault: CallFault, tries: int) -> None:
        """Delay a retry: exponentially, or by pausing the model for as long as was asked."""
        if fault.wait is not None:
            # Every call to this model waits, not only the one that was told to.
            line.quiet_until = max(line.quiet_until, time.monotonic() + fault.wait)
        backoff = min(FIRST_WAIT * 2 ** (tries - 1), LONGEST_BACKOFF) if not fault.wait else 0
        await self._sleep(backoff * random.uniform(0.5, 1))  # noqa: S311

    async def _sleep(self, seconds: float) -> None:
        """Sleep for some seconds, or until the gateway is halted."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), seconds)

    async def _send(self, model: Model, call: Call) -> tuple[Parameters, Result]:
        """Make one attempt at a call, once any pause is over and there is a slot and money."""
        line = self._lines[model]
        while not self.halt:
            if (quiet := line.quiet_until - time.monotonic()) > 0:
                await self._sleep(quiet)
                continue
            async with self._shares[model.provider], self._slots:
                parameters = line.parameters
                worst = self._prices.worst_case(model, call.prompt, parameters.max_tokens) or 0.0
                if not await self.budget.hold(worst):
                    self._stop_for_money(worst)
                    break
                try:
                    if not self.halt and line.quiet_until <= time.monotonic():
                        return parameters, await self._record(model, call, parameters, line.context)
                finally:
                    self.budget.release(worst)
        raise HaltedError(self.halt and self.halt.message)

    def _stop_for_money(self, worst: float) -> None:
        """Halt the gateway because the next call could exceed the cap on cost."""
        message = (
            f"The next call could cost ${worst:,.2f}, and up to ${self.budget.spent.ceiling:,.2f} "
            f"of the cap of ${self.budget.cap:,.2f} is spent. Raise the cap to go on."
        )
        self.stop(Halt("budget", message))

    async def _record(
        self, model: Model, call: Call, parameters: Parameters, context: Context | None
    ) -> Result:
        """Send one request, store it and its result in the ledger, and charge the budget."""
        client = self._clients[model.provider]
        worst = self._prices.worst_case(model, call.prompt, parameters.max_tokens)
        number = self.ledger.sent(call, client.server, parameters, worst)
        result: Result
        try:
            result = await client.send(model, call.prompt, parameters)
        except CallFault as fault:
            result = fault
        result = priced(self._prices, model, result)
        if context and isinstance(result, Completion):
            result = await self._unless_cut(model, call, result, context)
        self.ledger.ended(number, result)
        self.budget.charge(worst or 0.0, result.cost, counted=not call.key.startswith(TRIAL))
        return result

    async def _unless_cut(
        self, model: Model, asked: Call, reply: Completion, context: Context
    ) -> Result:
        """Return the reply, or a fault if the server truncated the prompt or a probe failed."""

        async def tokens_read(probe: Prompt) -> int | None:
            """Send a probe, and return how many input tokens the server says it read."""
            # It quotes what the call did, so it is concealed and erased with it.
            call = Call(TRIAL + probe.digest, asked.place, model.name, probe)
            parameters = replace(self._lines[model].parameters, max_tokens=1)
            found = await self._record(model, call, parameters, None)
            if isinstance(found, Completion):
                return found.usage.input if found.usage else None
            if found.kind == "rejected":
                return None
            raise CallFault(found.kind, str(found), found.wait, reply.cost)

        usage = reply.usage
        try:
            if usage and usage.input and await context.overflowed(asked.prompt, usage, tokens_read):
                cause = (
                    f"had no room for a whole prompt and its reply (it read {usage.input:,} tokens)"
                )
                return CallFault("truncated", cause, cost=reply.cost)
        except CallFault as fault:
            return fault
        if not (usage and context.counts):
            self.notify(
                f"The server of {model.name} does not count tokens, so a prompt that it cuts short "
                "cannot be noticed. Give it a context of 16,384 tokens or more."
            )
        return reply


def priced(prices: Prices, model: Model, result: Result) -> Result:
    """Return a result with API keys removed and its cost filled in, ready to store."""
    result = providers.storable(result)
    if isinstance(result, CallFault) or result.cost is not None or not result.usage:
        return result
    return replace(result, cost=prices.cost(model, result.usage))


async def together(works: Iterable[Awaitable[T]]) -> list[T]:
    """Await several calls at once, and raise any error only after all have ended.

    Their replies are paid for, so none is cancelled. A `NoAnswerError` is raised only if there is
    no other error, since the rest of the work may yet be done.
    """
    results = await asyncio.gather(*works, return_exceptions=True)
    if errors := [result for result in results if isinstance(result, BaseException)]:
        raise min(
            errors, key=lambda e: (isinstance(e, NoAnswerError), isinstance(e, DeferredError))
        )
    return cast(list[T], results)


async def ask_for(
    gateway: Gateway,
    model: Model,
    place: Place,
    prompt: Prompt,
    read: Callable[[str], T | Unreadable],
    attempts: int = ATTEMPTS,
) -> T | Unreadable:
    """Ask a model for a reply that `read` can parse, and ask again while it cannot.

    Stored replies are gone through first. Giving up takes a new reply, so work that was given up
    on before gets another set of attempts.
    """
    name = model.name
    stem = content_hash([name, vars(place), prompt.digest])
    asked = prompt
    for attempt in count(1):
        call = Call(f"{stem}/{attempt}", place, name, asked)
        reply = gateway.ledger.reply_to(call.key) or await gateway.ask(model, call)
        result = (
            read(reply.text) if reply.ending == "complete" else Unreadable(_ENDINGS[reply.ending])
        )
        if not isinstance(result, Unreadable):
            break
        # The provider's own cause is for the researcher, and is no part of the next prompt.
        why = result.reason + (
            f" ({reply.detail})" if reply.ending == "refused" and bool(reply.detail) else ""
        )
        gateway.ledger.unusable(call.key, why)
        if attempt % attempts == 0 and call.key in gateway.fresh:
            return Unreadable(why)
        asked = prompt.with_note(
            f"Your last reply could not be used: {result.reason}. Reply again, as asked."
        )
    return result
