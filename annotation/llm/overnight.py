"""Calls at about half price, through the providers' batch interfaces.

Work that needs a call is put off, and the calls that were put off leave together as a wave. When
the wave is back, its replies are in the ledger, and the work is simply done again.

A job is in the ledger before the provider hears of it. So whenever the process dies, the next one
either finds the job at the provider, or learns that it never arrived.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import astuple, replace
from datetime import timedelta
from functools import partial
from typing import cast

from annotation.core.prompt import Prompt
from annotation.core.prose import count
from annotation.llm import faults, providers
from annotation.llm.costs import Prices, Spending
from annotation.llm.faults import Halt
from annotation.llm.gateway import DeferredError, Gateway, HaltedError, Limits, priced
from annotation.llm.names import Model, parse_model
from annotation.llm.wire import (
    BatchClient,
    Call,
    CallFault,
    Completion,
    Ledger,
    NightJob,
    NightLedger,
    Parameters,
    Result,
)

#: Seconds between two looks at a job. They grow by half each time.
FIRST_LOOK, LONGEST_LOOK = 1.0, 60.0
#: The seconds for which a job is looked for, since one that was cut off may still be on its way.
ON_ITS_WAY = 30.0
#: How far a provider's clock may be from ours.
_SKEW = timedelta(days=1)
#: The most bytes of prompts in one job. Google takes 20 MB, and the others more.
JOB_BYTES = 15_000_000
_JOB_CALLS = 10_000
#: The most that a wave holds for a model, until a job has brought a usable reply from it.
FIRST_WAVE = 6
#: How often a job is offered while a rate limit holds. The waits between double from ten looks.
_OFFERS = 6

_Priced = list[tuple[Call, float | None]]


class BatchLimits(Limits):
    """The limits on a batch's model calls, and whether to use providers' batch APIs."""

    #: Use the providers' batch interfaces, where they have one.
    overnight: bool = False


class NightGateway(Gateway):
    """A gateway that can defer calls and send them in waves through providers' batch APIs."""

    def __init__(
        self, ledger: Ledger, jobs: NightLedger, limits: BatchLimits, spent: Spending
    ) -> None:
        super().__init__(ledger, limits, spent)
        #: The requests that are with providers now, and the waves that have left.
        self.waiting = self.waves = 0
        self._jobs, self._overnight = jobs, limits.overnight
        self._wanted: dict[str, tuple[Model, Call]] = {}
        self._failed: dict[str, tuple[Parameters, CallFault]] = {}
        #: Until when each job of unknown fate is looked for.
        self._sought: dict[str, float] = {}
        self._tries: Counter[str] = Counter()
        self._night_prices = Prices(limits.prices, overnight=True)
        #: The most that a wave may hold for a model, once its provider's queue has been full.
        self._queues: dict[Model, int] = {}
        #: Why each model's provider had no room for a job of this wave.
        self._full: dict[Model, CallFault] = {}
        #: How many replies this batch's waves have brought from each model.
        self._brought: Counter[Model] = Counter()

    async def ask(self, model: Model, call: Call) -> Completion:
        """Queue a call for the next wave, and raise DeferredError.

        The call is made at once if the plan is not overnight or its provider has no batch API.
        """
        if not (self._overnight and model.provider in providers.OVERNIGHT):
            return await super().ask(model, call)
        if self.halt:
            raise HaltedError(self.halt.message)
        self.prepare(model)
        if failed := self._failed.pop(call.key, None):
            self._tries[call.key] += failed[1].kind != "rejected"
            self._bear(model, call, *failed, self._tries[call.key])
        self._wanted[call.key] = model, call
        raise DeferredError

    async def collect(self, models: Collection[Model]) -> bool:
        """Wait for jobs that earlier commands left with these models. Say if there were any."""
        # Under any settings, since some work makes up its judges' guidance as it goes.
        names = {model.base for model in models}
        left = [job for job in self._jobs.unended() if parse_model(job.model).base in names]
        await self._wait_for(left)
        self._failed.clear()
        return bool(left)

    async def wave(self) -> None:
        """Submit as many deferred calls as the cap on cost allows, and wait for the results."""
        chosen, jobs = self._affordable(), []
        self._wanted.clear()
        self._full.clear()
        self.waves += bool(chosen and not self.halt)
        for model, calls in chosen.items():
            for part in _jobs_of(calls):
                if not (self.halt or model in self._full):
                    jobs += await self._submit(model, part)
        await self._wait_for(jobs)
        for model, calls in chosen.items():
            self._brought[model] += sum(call.key in self.fresh for call, _ in calls)
            self._fit_queue(model, len(calls))
        if self._full:
            await self._sleep(FIRST_LOOK * 10)

    def _fit_queue(self, model: Model, sent: int) -> None:
        """Halve a model's waves when its queue is full, and let them grow again when it is not."""
        if model not in self._full:
            if model in self._queues:
                self._queues[model] *= 2
        elif sent > 1:
            self._queues[model] = sent // 2
        else:
            message = f"{model.provider} has no room for even one overnight request to {model.id}"
            self.stop(Halt("rate_limit", f"{message} ({self._full[model]}). Go on later."))

    def _room(self, model: Model, wanted: int) -> int:
        """Give how many of the calls that a model is wanted for may leave in this wave."""
        room = self._queues.get(model, wanted)
        if wanted <= FIRST_WAVE or self._jobs.has_answered(model.name):
            return room
        if self._brought[model] >= FIRST_WAVE:
            self.stop(
                _at_once(
                    f"None of the first overnight replies of {model.name} could be used, so the "
                    "other requests were not sent."
                )
            )
        else:
            self.notify(
                f"{model.name} is new to overnight work in this study, so its first wave has only "
                f"{count(FIRST_WAVE, 'request')}. The rest follow once a reply can be used."
            )
        return min(room, FIRST_WAVE)

    def _affordable(self) -> dict[Model, _Priced]:
        """Choose the deferred calls that fit this wave and the cap, with their worst costs."""
        chosen: dict[Model, _Priced] = defaultdict(list)
        cap, total = self.budget.cap, self.budget.spent.ceiling
        wanted = Counter(model for model, _ in self._wanted.values())
        room = {model: self._room(model, calls) for model, calls in wanted.items()}
        for model, call in self._wanted.values():
            if len(chosen.get(model, ())) == room[model] or not self._jobs.is_wanted(call):
                continue
            longest = self.prepare(model).parameters.max_tokens
            worst = self._night_prices.worst_case(model, call.prompt, longest)
            total += worst or 0.0
            if cap is not None and total > cap:
                if not chosen:
                    self._stop_for_money(worst or 0.0)
                break
            chosen[model].append((call, worst))
        return chosen

    async def _submit(self, model: Model, calls: _Priced) -> list[NightJob]:
        """Record a batch job and submit it. Return it in a list, which is empty if it failed."""
        client = self._client(model)
        parameters = replace(self.prepare(model).parameters, streamed=False, overnight=True)
        job = self._jobs.open(calls, client.server, parameters)
        prompts = {
            f"{job.token}-{waiting.number}": call.prompt
            for waiting, (call, _) in zip(self._jobs.waiting(job), calls, strict=True)
        }
        try:
            job = replace(job, remote=await self._offer(model, job, prompts, parameters))
            self._jobs.update(job)
        except CallFault as fault:
            # After either of these, the provider may have taken the job all the same.
            if fault.kind not in {"lost", "overload"}:
                self._end(model, job, {"": fault})
                return []
        return [job]

    async def _offer(
        self, model: Model, job: NightJob, prompts: Mapping[str, Prompt], parameters: Parameters
    ) -> str:
        """Submit a job, waiting out any rate limit, and return the provider's id for it."""
        submit = partial(self._client(model).submit, job.token, model, prompts, parameters)
        for offer in range(_OFFERS - 1):
            try:
                return await submit()
            except CallFault as fault:
                if fault.kind != "rate_limit" or faults.fatal(model, fault):
                    raise
                await self._sleep(max(fault.wait or 0, FIRST_LOOK * 10 * 2**offer))
                if self.halt:
                    raise
        return await submit()

    async def _wait_for(self, jobs: list[NightJob]) -> None:
        """Poll batch jobs at growing intervals, until all have ended or the gateway halts."""
        delay = FIRST_LOOK
        self.waiting = sum(job.size for job in jobs)
        while jobs and not self.halt:
            jobs = [left for job in jobs if (left := await self._look_at(job))]
            self.waiting = sum(job.size for job in jobs)
            await self._sleep(delay if jobs else 0)
            delay = min(delay * 1.5, LONGEST_LOOK)

    async def _look_at(self, job: NightJob) -> NightJob | None:
        """Poll a job once. Return it, or None if it has ended and its results are stored."""
        model = parse_model(job.model)
        client, results = self._client(model), None
        try:
            remote = job.remote or await client.find(job.token, job.size, job.made_at - _SKEW)
            if remote:
                results = await client.results(remote)
                if job != (job := replace(job, remote=remote, missed=False)):
                    self._jobs.update(job)
            elif time.monotonic() > self._sought.setdefault(
                job.token, time.monotonic() + ON_ITS_WAY
            ):
                results = {"": CallFault("unreachable", "its job never reached the provider")}
        except CallFault as fault:
            results = self._unseen(model, job, fault)
        if results is None:
            return job
        self._end(model, job, results)
        return None

    def _unseen(self, model: Model, job: NightJob, fault: CallFault) -> Mapping[str, Result] | None:
        """Handle a failure to poll a job: return None to go on waiting, or else its results.

        A job is given up as lost only once the provider has twice said that it has no such job.
        """
        if fault.kind == "model" and job.missed:
            return {"": CallFault("lost", "its job was no longer at the provider")}
        if fault.kind == "model":
            self._jobs.update(replace(job, missed=True))
            message = (
                f"{model.provider} has no overnight job {job.remote or job.token}. If it was sent "
                "under another key, set that one. If it is not found next time either, its "
                f"{job.size:,} requests are sent and paid for again."
            )
            self.stop(Halt("job", message))
        elif halt := _halt(model, fault):
            self.stop(halt)
        return None

    def _end(self, model: Model, job: NightJob, results: Mapping[str, Result]) -> None:
        """Store an ended job's results, charge for them, and note what to retry or halt on."""
        line, waiting = self.prepare(model), self._jobs.waiting(job)
        others = results.get("", CallFault("expired", "its job ended before its turn"))
        given = (results.get(f"{job.token}-{one.number}", others) for one in waiting)
        ended = [priced(self._night_prices, model, result) for result in given]
        self._jobs.end(job, {one.number: got for one, got in zip(waiting, ended, strict=True)})
        has_no_room = isinstance(others, CallFault) and others.kind == "rate_limit"
        for one, result in zip(waiting, ended, strict=True):
            self.budget.charge(one.worst or 0.0, result.cost)
            if isinstance(result, Completion):
                line.replies += 1
                self.fresh.add(one.key)
            elif has_no_room:
                self._full[model] = result
            else:
                sent = replace(one.parameters, streamed=line.parameters.streamed, overnight=False)
                self._failed[one.key] = sent, result
        # A rejection of one request may be mended, which that of a whole job cannot.
        own = [one for one in ended if isinstance(one, CallFault) and one.kind != "rejected"]
        is_whole = isinstance(others, CallFault) and others.kind in {"rejected", "blocked"}
        for fault in [cast(CallFault, others)] if is_whole else own:
            if halt := _halt(model, fault):
                self.stop(halt)
                break

    def _client(self, model: Model) -> BatchClient:
        self.prepare(model)
        return cast(BatchClient, self._clients[model.provider])


def _halt(model: Model, fault: CallFault) -> Halt | None:
    """Give a halt for a fault of an overnight job, unless the job is worth sending again."""
    fault = CallFault(fault.kind, providers.without_keys(str(fault))[:500], fault.wait)
    job = f"overnight job for {model.id}"
    if fault.kind == "cancelled":
        return Halt(
            "job",
            f"An {job} was cancelled at {model.provider}, so the batch has stopped. If you go on "
            "with it, the requests that were not answered are sent again.",
        )
    if fault.kind == "failed":
        return _at_once(f"An {job} failed at {model.provider} ({fault}).")
    # The model has just answered a trial call, so it is the batch interface that is closed to it.
    if fault.kind in {"rejected", "blocked", "model", "access"}:
        return _at_once(f"{model.provider} refused an {job} ({fault}).")
    return faults.fatal(model, fault)


def _at_once(message: str) -> Halt:
    """Build a halt whose advice is to try again without the batch API."""
    advice = "It may work at once, at the usual price."
    return Halt("job", f"{message} {advice}", command="Try it without --overnight.")


def _jobs_of(calls: _Priced) -> Iterator[_Priced]:
    """Split calls into jobs that are within the limits on bytes and on requests."""
    part: _Priced = []
    size = 0
    for one in calls:
        own = len(json.dumps(astuple(one[0].prompt))) + 1_000
        if part and (size + own > JOB_BYTES or len(part) == _JOB_CALLS):
            yield part
            part, size = [], 0
        part.append(one)
        size += own
    yield part
