"""Models judge and play in a person's run on a thread of their own, so that no request waits."""

import threading
from dataclasses import replace
from pathlib import Path

from annotation.core.base import MoveNeeded
from annotation.core.errors import ModelError, on_page
from annotation.core.waiting import wait
from annotation.llm.gateway import Gateway, HaltedError, Limits
from annotation.llm.judges import find_judge
from annotation.people.allowance import allowance, paid_models
from annotation.play import driver
from annotation.play.players import players_at
from annotation.play.state import Play
from annotation.study import Study
from annotation.study.people import Grant, Invitation
from annotation.study.runs import Run

_sitting: set[str] = set()
_guard = threading.Lock()


def advance_run(study: Study, run: Run, invitation: Invitation) -> Play:
    """Return a person's run, starting a thread for any model that must act in it.

    A run that needs no model is advanced at once.
    """
    if not paid_models(Grant(judge=run.terms.judge, options=run.terms.options)):
        return wait(_advance(study, run, Gateway(study.calls, Limits())))
    # In this order, so that a model that fails meanwhile is not summoned again unasked.
    sitting = run.id in _sitting
    play = driver.replay(study, run.id)
    need = play.need
    own = isinstance(need, MoveNeeded) and run.terms.seats[need.seat].player == invitation.pseudonym
    if not (own or play.finished or sitting or play.run.failure):
        _start_thread(study.path, run.id, invitation)
    return play


async def _advance(study: Study, run: Run, gateway: Gateway) -> Play:
    loaded, judge = study.snapshots.scenario(run.scenario_hash), run.terms.judge
    players = players_at(run.terms.seats, loaded, gateway)
    scorer = find_judge(judge, loaded, gateway, study.guides.get) if judge else None
    return await driver.advance(study, run.id, players, scorer)


def _start_thread(path: Path, run_id: str, invitation: Invitation) -> None:
    """Start a thread that advances a run by its models, unless one is running already."""
    with _guard:
        if run_id not in _sitting:
            _sitting.add(run_id)
            threading.Thread(
                target=_run_thread, args=(path, run_id, invitation), daemon=True
            ).start()


def _run_thread(path: Path, run_id: str, invitation: Invitation) -> None:
    """Advance a run by its models on this thread, and record any failure on the run."""
    try:
        with Study.open(path) as study:
            try:
                wait(_work(study, run_id, invitation))
            except (HaltedError, ModelError) as error:
                study.runs.fail(run_id, on_page(error).rstrip("."))
            except Exception:
                # Or the page, which asks again and again, would have the judge asked likewise.
                study.runs.fail(run_id, "there was an error, which is in the server's log")
                raise
    finally:
        _sitting.discard(run_id)


async def _work(study: Study, run_id: str, invitation: Invitation) -> None:
    """Advance a run by its models, within the spending cap of the person's link."""
    run, spent = study.runs.get(run_id), study.calls.spent_in_play(invitation.pseudonym)
    limits = allowance(replace(invitation, judge=run.terms.judge, options=run.terms.options))
    if limits.max_cost is None and spent.calls >= limits.max_calls:
        raise ModelError(f"This person has had {spent.calls} calls to models of unknown price.")
    async with Gateway(study.calls, limits, spent) as gateway:
        await _advance(study, run, gateway)
