"""A model judges a person's run in a thread of its own, so that no request waits for it."""

import threading
from pathlib import Path

from annotation import driver
from annotation.errors import ModelError
from annotation.games.base import RatingsNeeded
from annotation.judges import find_judge
from annotation.judges.phrases.judge import PHRASES, phrase_judge
from annotation.models.gateway import Gateway, HaltedError, Limits
from annotation.study import Study
from annotation.study.runs import Run
from annotation.waiting import wait

# Someone is waiting, and had better be told soon than kept for long.
_PATIENCE = Limits(timeout=180, tries=3)

_sitting: set[str] = set()
_guard = threading.Lock()


def attend(study: Study, run: Run) -> driver.Play:
    """The run, with its judge at work on it if there is need. The phrase judge answers at once."""
    if run.terms.judge == PHRASES:
        judge = phrase_judge(study.snapshots.scenario(run.scenario_hash))
        return wait(driver.advance(study, run.id, judge=judge))
    # In this order, so that a judge who fails meanwhile is not summoned again unasked.
    sitting = run.id in _sitting
    play = driver.replay(study, run.id)
    if isinstance(play.need, RatingsNeeded) and not (sitting or play.run.failure):
        _summon(study.path, run.id)
    return play


def _summon(path: Path, run_id: str) -> None:
    """Have the run's judge meet its need, unless it is at work already."""
    with _guard:
        if run_id not in _sitting:
            _sitting.add(run_id)
            threading.Thread(target=_sit, args=(path, run_id), daemon=True).start()


def _sit(path: Path, run_id: str) -> None:
    try:
        with Study.open(path) as study:
            try:
                wait(_judge(study, run_id))
            except (HaltedError, ModelError) as error:
                study.runs.fail(run_id, str(error).rstrip("."))
            except Exception:
                # Or the page, which asks again and again, would have the judge asked likewise.
                study.runs.fail(run_id, "there was an error, which is in the server's log")
                raise
    finally:
        _sitting.discard(run_id)


async def _judge(study: Study, run_id: str) -> None:
    run = study.runs.get(run_id)
    async with Gateway(study.calls, _PATIENCE) as gateway:
        judge = find_judge(
            str(run.terms.judge), study.snapshots.scenario(run.scenario_hash), gateway
        )
        await driver.advance(study, run_id, judge=judge)
