"""A model judges a person's run in a thread of its own, so that no request waits for it."""

import threading
from dataclasses import replace
from pathlib import Path

from annotation import driver
from annotation.errors import ModelError
from annotation.games.base import RatingsNeeded
from annotation.judges import find_judge
from annotation.judges.phrases.judge import PHRASES, phrase_judge
from annotation.models.gateway import Gateway, HaltedError, Limits
from annotation.models.names import parse_model
from annotation.models.prices import Prices
from annotation.study import Study
from annotation.study.people import Invitation
from annotation.study.runs import Run
from annotation.waiting import wait

# Someone is waiting, and had better be told soon than kept for long.
_PATIENCE = {"timeout": 180, "tries": 3}

#: In US dollars, for all of a person's runs, unless their link says otherwise.
MAX_COST = 5.0
MAX_CALLS = 200

_sitting: set[str] = set()
_guard = threading.Lock()


def allowance(invitation: Invitation) -> Limits:
    """A judge whose price is not known has no cap in dollars, and `MAX_CALLS` holds it."""
    limits = Limits.model_validate({**_PATIENCE, **invitation.limits})
    priced = invitation.judge != PHRASES and Prices(limits.prices).known(
        parse_model(str(invitation.judge))
    )
    return (
        limits.model_copy(update={"max_cost": MAX_COST})
        if priced and limits.max_cost is None
        else limits
    )


def can_afford_another(study: Study, invitation: Invitation) -> bool:
    """Whether a further run is likely to fit, so that nobody writes a draft that is never read."""
    spent, cap = study.calls.spent_in_play(invitation.pseudonym), allowance(invitation).max_cost
    share = 1 + 1 / max(1, len(study.runs.played_by(invitation.pseudonym)))
    return spent.calls * share <= MAX_CALLS if cap is None else spent.ceiling * share <= cap


def attend(study: Study, run: Run, invitation: Invitation) -> driver.Play:
    """The run, with its judge at work on it if there is need. The phrase judge answers at once."""
    if run.terms.judge == PHRASES:
        judge = phrase_judge(study.snapshots.scenario(run.scenario_hash))
        return wait(driver.advance(study, run.id, judge=judge))
    # In this order, so that a judge who fails meanwhile is not summoned again unasked.
    sitting = run.id in _sitting
    play = driver.replay(study, run.id)
    if isinstance(play.need, RatingsNeeded) and not (sitting or play.run.failure):
        _summon(study.path, run.id, invitation)
    return play


def _summon(path: Path, run_id: str, invitation: Invitation) -> None:
    """Have the run's judge meet its need, unless it is at work already."""
    with _guard:
        if run_id not in _sitting:
            _sitting.add(run_id)
            threading.Thread(target=_sit, args=(path, run_id, invitation), daemon=True).start()


def _sit(path: Path, run_id: str, invitation: Invitation) -> None:
    try:
        with Study.open(path) as study:
            try:
                wait(_judge(study, run_id, invitation))
            except (HaltedError, ModelError) as error:
                study.runs.fail(run_id, str(error).rstrip("."))
            except Exception:
                # Or the page, which asks again and again, would have the judge asked likewise.
                study.runs.fail(run_id, "there was an error, which is in the server's log")
                raise
    finally:
        _sitting.discard(run_id)


async def _judge(study: Study, run_id: str, invitation: Invitation) -> None:
    run, spent = study.runs.get(run_id), study.calls.spent_in_play(invitation.pseudonym)
    limits = allowance(replace(invitation, judge=run.terms.judge))
    if limits.max_cost is None and spent.calls >= MAX_CALLS:
        raise ModelError(f"This person has had {MAX_CALLS} calls to a judge of unknown price.")
    async with Gateway(study.calls, limits, spent) as gateway:
        judge = find_judge(
            str(run.terms.judge), study.snapshots.scenario(run.scenario_hash), gateway
        )
        await driver.advance(study, run_id, judge=judge)
