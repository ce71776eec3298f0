"""Run a batch's jobs concurrently, once each of its models has answered a trial call."""

import asyncio
import gc
import json
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from filelock import FileLock, Timeout
from pydantic import Field

from annotation.core.data import Data
from annotation.core.errors import InputError
from annotation.core.waiting import wait
from annotation.llm.costs import Spending
from annotation.llm.faults import Halt
from annotation.llm.gateway import DeferredError, HaltedError
from annotation.llm.overnight import BatchLimits, NightGateway
from annotation.play.work import Job, Survey, Work
from annotation.study import Study
from annotation.study.store import now

_REPORT_SECONDS = 0.5
#: Runs in hand for each call in flight. A run's calls come in turns, so one each leaves gaps.
_RUNS_A_SLOT = 2

ASKED = Halt("asked", "It was stopped on request.")
_OVERTAKEN = "someone withdrew while it was at work, so go on with the batch"


class Progress(Data):
    """A batch's progress and spending on its whole plan, counting earlier commands' work too."""

    unit: str = "run"
    total: int
    completed: int
    #: How many runs failed for each reason.
    failures: dict[str, int] = Field(default_factory=dict)
    spent: Spending
    in_flight: int = 0
    #: Requests that are in providers' overnight jobs, and how many waves this batch has sent.
    waiting: int = 0
    waves: int = 0
    halt: Halt | None = None
    notices: tuple[str, ...] = ()

    @property
    def failed(self) -> int:
        return sum(self.failures.values())

    @property
    def remaining(self) -> int:
        return self.total - self.completed - self.failed

    def as_json(self) -> dict[str, Any]:
        return {
            "completed": self.completed,
            "failed": self.failed,
            "remaining": self.remaining,
            "failures": self.failures,
            "stopped": self.halt.kind if self.halt else None,
            "waiting": self.waiting,
            "calls": self.spent.calls,
            "cost": self.spent.cost,
            "known_cost": self.spent.known,
            "notices": self.notices,
        }


def conduct(
    study: Study,
    work: Work,
    by: str | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    on_wait: Callable[[], None] = lambda: None,
) -> Progress:
    """Run a batch that does what is missing of the work, and log that `by` started it.

    A study runs one batch at a time, or two could pay for the same call and pass each other's
    limits. A second one waits its turn, and does not begin if the first is stopped meanwhile.
    """
    study.require_real("start a batch")
    asked_at = now()
    if is_busy(study):
        on_wait()
    with _lock(study), study.hurrying():
        if any((one.stop_asked_at or "") > asked_at for one in study.batches.latest()):
            raise InputError("The batch ahead of this one was stopped, so this one did not begin.")
        return wait(_Batch(study, work, by, on_progress).run())


def is_busy(study: Study) -> bool:
    """Say whether any process is running a batch on this study."""
    try:
        with _lock(study).acquire(timeout=0):
            return False
    except Timeout:
        return True


def _lock(study: Study) -> FileLock:
    """Return the file lock that a running batch holds. The system frees it if the holder dies."""
    path = study.path.resolve()
    return FileLock(path.with_name(f".{path.name}.lock"))


def aim_of(kind: str, plan: str) -> str:
    """Return a key for a batch's plan without its limits, which batches that resume it share."""
    asked = {k: v for k, v in json.loads(plan).items() if v and k not in BatchLimits.model_fields}
    return json.dumps([kind, asked], sort_keys=True)


class _Batch:
    """One running batch: its jobs, its gateway and its progress."""

    def __init__(
        self, study: Study, work: Work, by: str | None, on_progress: Callable[[Progress], None]
    ) -> None:
        self._study, self._work, self._on_progress = study, work, on_progress
        self._plan = work.plan.model_dump_json(exclude_unset=True)
        self._survey: Survey = work.survey(study)
        self._completed = self._survey.done
        self._failures: Counter[str] = Counter()
        self._withdrawals, self._gone = study.erasure.count(), 0
        spent = self._spent()
        if self._survey.jobs:
            work.plan.require_ready(work.models)
        with study.writing():
            self._reported = Progress(
                unit=work.unit, total=self._total, completed=self._completed, spent=spent
            )
            self._id = study.batches.add(work.kind, self._plan, self._reported.model_dump_json())
            if by and self._survey.jobs:
                study.actions.add(by, f"started batch {self._id}: {work.title}")
        self._gateway = NightGateway(*study.calls.for_batch(self._id), work.plan, spent)

    @property
    def _total(self) -> int:
        """The number of jobs in the whole plan, without those whose author has withdrawn."""
        return self._survey.done + len(self._survey.jobs) - self._gone

    def _spent(self) -> Spending:
        """Sum what has been spent on this work, with the trial calls of its earlier batches."""
        aim, own = aim_of(self._work.kind, self._plan), self._survey.spent
        costs = self._study.calls.spent_by_batch(on_trials=own is not None)
        earlier = (b.id for b in self._study.batches.latest() if aim_of(b.kind, b.plan) == aim)
        return sum((costs.get(batch, Spending()) for batch in earlier), own or Spending())

    async def run(self) -> Progress:
        """Do the jobs, reporting progress at intervals, and return the final progress."""
        async with self._gateway as gateway:
            with _on_interrupt(lambda: gateway.stop(ASKED)), _seldom_sweeping():
                for model in self._work.models if self._survey.jobs else ():
                    gateway.prepare(model)
                working = asyncio.ensure_future(self._do_all())
                while not working.done():
                    self._report()
                    await asyncio.wait([working], timeout=_REPORT_SECONDS)
                working.result()
        return self._report(ended=True)

    async def _do_all(self) -> None:
        """Try out each model, and then do every job, wave after wave if some are deferred."""
        gateway, work, jobs = self._gateway, self._work, self._survey.jobs
        if not jobs:
            return
        if await gateway.collect(work.models):
            self._survey = work.survey(self._study)
            gateway.budget.spent, jobs = self._spent(), self._survey.jobs
        await asyncio.gather(*(gateway.try_out(m, judging=m in work.judges) for m in work.models))
        while jobs and not gateway.halt:
            put_off: set[int] = set()
            turns = enumerate(jobs)
            count = work.plan.concurrency * _RUNS_A_SLOT
            await asyncio.gather(*(self._work_through(turns, put_off) for _ in range(count)))
            if (jobs := [job for n, job in enumerate(jobs) if n in put_off]) and not gateway.halt:
                await gateway.wave()

    async def _work_through(self, jobs: Iterator[tuple[int, Job]], put_off: set[int]) -> None:
        """Do jobs from a shared queue until it ends, adding the deferred ones to `put_off`."""
        for number, job in jobs:
            if self._gateway.halt:
                return
            try:
                if failure := await job.do(self._gateway):
                    self._failures[failure] += 1
                else:
                    self._completed += 1
            except DeferredError:
                put_off.add(number)
            except HaltedError:
                return
            except Exception:
                # A withdrawal can take away what a job is in the middle of, at any point.
                if self._study.erasure.count() == self._withdrawals:
                    raise
                if job.is_gone():
                    self._gone += 1
                else:
                    self._failures[_OVERTAKEN] += 1
            await asyncio.sleep(0)  # A script never waits, and would keep the loop to itself.

    def _report(self, *, ended: bool = False) -> Progress:
        """Store and announce the batch's progress, and halt if someone has asked it to stop."""
        gateway = self._gateway
        if self._study.batches.must_stop(self._id):
            gateway.stop(ASKED)
        progress = Progress(
            unit=self._work.unit,
            total=self._total,
            completed=self._completed,
            failures=dict(self._failures),
            spent=gateway.budget.spent,
            in_flight=gateway.budget.in_flight,
            waiting=gateway.waiting,
            waves=gateway.waves,
            halt=gateway.halt,
            notices=(*self._work.notices, *gateway.notices),
        )
        # A batch may wait all night, and should not write all night.
        if ended or progress != self._reported:
            self._study.batches.report(self._id, progress.model_dump_json(), ended=ended)
        self._reported = progress
        self._on_progress(progress)
        return progress


@contextmanager
def _seldom_sweeping() -> Iterator[None]:
    """Make garbage collection rare in the block, since with the SDKs loaded it stalls calls."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` on the first Ctrl-C or SIGTERM in the block. A second has its usual effect."""
    loop = asyncio.get_running_loop()
    main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if main else ()
    usual = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def first(*_: object) -> None:
        """Handle the first signal: restore the usual handlers, and call `stop`."""
        restore()
        loop.call_soon_threadsafe(stop)

    for number in numbers:
        signal.signal(number, first)
    try:
        yield
    finally:
        restore()
