"""Estimate, start and stop batches. A batch logs itself once it is found to have work to do."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

from filelock import FileLock

from annotation.actions.tuning_work import TunePlan, Tuning
from annotation.analysis.scored import Rescored, rescorings, scored_runs, under_ruling
from annotation.core.errors import InputError
from annotation.llm.costs import Spending
from annotation.play.batch import is_busy
from annotation.play.plan import Plan, checked
from annotation.play.playing import Playing
from annotation.play.protocol import in_force
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.play.work import DryRun, Work, dry_run
from annotation.rating.rulings import adopted
from annotation.study import Study

_START_SECONDS = 60
#: How a process is started so that neither Ctrl-C nor a closed terminal reaches it.
_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}


def work_of(study: Study, kind: str, plan: Mapping[str, Any]) -> Work:
    """Validate a plan and build its batch: playing, tuning or rejudging, by `kind`."""
    if kind == Playing.kind:
        return Playing(checked(Plan, plan), study=study)
    if kind == Tuning.kind:
        return Tuning(study, checked(TunePlan, plan))
    return Rejudge(study, checked(RejudgePlan, plan))


def estimate_batch(study: Study, kind: str, plan: Mapping[str, Any]) -> DryRun:
    return dry_run(study, work_of(study, kind, plan))


def plan_notices(study: Study, kind: str, plan: Mapping[str, Any]) -> list[str]:
    return work_of(study, kind, plan).notices


def next_planned(study: Study, given: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
    """Return the protocol's first unfinished batch plan, and how many more are unfinished.

    The plan is empty without a frozen protocol. If a scenario or players are `given`, it is the
    plan that fits them, and only sets defaults.
    """
    if not (frozen := in_force(study)):
        return {}, 0
    plans = frozen.plans()
    if given.keys() & {"scenario", "players"}:
        plan = next((p for p in plans if p["scenario"] == given.get("scenario")), plans[0])
        # Other players get their judges as in any plan that names none.
        return {k: v for k, v in plan.items() if k != "judges" or "players" not in given}, 0
    due = unfinished_plans(study, plans)
    return (due or plans)[0], len(due[1:])


def unfinished_plans(study: Study, plans: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [one for one in plans if not Playing(checked(Plan, one), study=study).is_played(study)]


def finished_players(study: Study) -> list[str]:
    """List the models and scripts that have a finished run.

    People are left out, since they are rejudged all together.
    """
    return sorted({run.player for run in study.runs.all() if run.finished_at and not run.by_person})


def spent_in_all(study: Study) -> Spending:
    return study.calls.spent()


def start_batch(study: Study, by: str, kind: str, plan: Mapping[str, Any]) -> None:
    """Start a batch in a process that outlives the server. Returns once it can be watched.

    A command calls `conduct` itself, and waits.
    """
    start_batches(study, by, kind, [plan])


def start_batches(
    study: Study, by: str, kind: str, plans: Sequence[Mapping[str, Any]], added: str | None = None
) -> None:
    """Start batches in turn in a background process, then top up the audits for `added`."""
    study.require_real("start a batch")
    works = [work_of(study, kind, plan) for plan in plans]
    for work in works:
        work.plan.require_ready(work.models)
    # A plan names every judge by now, and so cannot say which of them were chosen.
    named = [(one.plan.model_dump(mode="json", exclude_unset=True), one.notices) for one in works]
    order = {"by": by, "kind": works[0].kind, "plans": named, "added": added}
    # Until the batch can be seen, anyone else who presses Start would find the study idle.
    with FileLock(study.path.with_name(f".{study.path.name}.starting.lock")):
        _launch(study, json.dumps(order))


def _launch(study: Study, order: str) -> None:
    """Start the background process on a JSON order, and wait until its first batch is stored."""
    if is_busy(study):
        raise InputError("A batch is running already. Stop it, or wait for it to end.")
    before = [batch.id for batch in study.batches.latest(1)]
    # The order is in a file, because Windows limits a command's length.
    with TemporaryFile() as given:
        given.write(order.encode())
        given.seek(0)
        process = subprocess.Popen(  # noqa: S603
            [sys.executable, "-P", "-m", f"{__package__}.background", study.path],
            stdin=given,
            stdout=subprocess.DEVNULL,
            **_DETACHED,
        )
    deadline = time.monotonic() + _START_SECONDS
    while True:
        gone = process.poll() is not None
        if [batch.id for batch in study.batches.latest(1)] != before:
            return
        if gone or time.monotonic() > deadline:
            process.kill()
            raise InputError("The batch did not start. The server's log says why.")
        time.sleep(0.1)


def stop_batch(study: Study, by: str, batch: int) -> None:
    with study.writing():
        if study.batches.ask_to_stop(batch):
            study.actions.add(by, f"stopped batch {batch}")


def ruling_plan(study: Study, trial: int) -> dict[str, Any]:
    """Return the plan that rejudges runs under an adopted ruling, by any adopted judge."""
    found = adopted(study, trial)
    plan = {"scenario": found.proposal.scenario, "rubric": str(found.rubric_number)}
    adoption = study.adoptions.standing().get(found.proposal.scenario)
    return plan | {"judge": adoption.judge} if adoption else plan


def ruling_outcomes(study: Study, trial: int) -> list[Rescored]:
    """Return the runs' scores before and after rejudging under an adopted ruling."""
    found = adopted(study, trial)
    proposal = found.proposal
    return under_ruling(study, proposal.scenario, proposal.question, found.rubric_number or 0)


def moved_outcomes(study: Study, plan: Mapping[str, Any]) -> list[Rescored]:
    """Return the runs' scores before and after the rejudgings that a plan asks for."""
    return rejudged_outcomes(study, Rejudge(study, checked(RejudgePlan, plan)))


def rejudged_outcomes(study: Study, work: Rejudge) -> list[Rescored]:
    """Return the scores before and after each rejudging that `work` covers, whenever made."""
    numbers = study.snapshots.rubric_numbers()
    done = {(one.run, one.judge, numbers[one.rubric_id]) for one in work.covers(study)}
    runs = {run for run, _, _ in done}
    found = rescorings(scored_runs(study, (run for run in study.runs.all() if run.id in runs)))
    found = [one for one in found if one.before.score]  # An output may have had no score before.
    return [r for r in found if (r.after.run.id, r.after.judge, r.after.rubric_number) in done]
