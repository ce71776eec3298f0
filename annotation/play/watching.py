"""Watch batches from anywhere, whichever process runs them."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from annotation.llm.costs import Spending
from annotation.llm.judges import PHRASES
from annotation.play.batch import Progress, aim_of, is_busy
from annotation.play.playing import Playing
from annotation.study import Study
from annotation.study.actions import StoredBatch

State = Literal["running", "stopping", "ended", "interrupted"]


@dataclass(frozen=True)
class Watched:
    """The latest batch for one plan, with its progress, its state and the spending so far."""

    stored: StoredBatch
    progress: Progress
    state: State
    #: What this batch and those that it resumed have spent. No call is counted for two plans.
    spent: Spending

    @property
    def unfinished(self) -> bool:
        return self.progress.completed < self.progress.total

    @property
    def live(self) -> bool:
        """Whether the batch is still running, even if it has been asked to stop."""
        return self.state in {"running", "stopping"}

    @property
    def plan(self) -> dict[str, Any]:
        """The plan to resume with. A player stored with no judge had the phrase judge."""
        usual = {"judges": [PHRASES]} if self.stored.kind == Playing.kind else {}
        return usual | dict(json.loads(self.stored.plan))

    @property
    def subject(self) -> str:
        """What the batch does, in a word or two for display."""
        if self.stored.kind == Playing.kind:
            return "runs"
        if self.stored.kind == "tune":
            return "tuning"
        return "judging a round" if self.plan.get("round") else "rejudging"


def watch(study: Study) -> list[Watched]:
    """List the latest batch for each plan, the newest first, whichever process ran it."""
    # The lock is read on both sides, so that a batch that starts or ends meanwhile is not dead.
    busy = is_busy(study)
    batches = study.batches.latest()
    busy = busy or is_busy(study)
    costs, aims = study.calls.spent_by_batch(), dict[str, list[StoredBatch]]()
    for batch in batches:
        aims.setdefault(aim_of(batch.kind, batch.plan), []).append(batch)
    watched = []
    for attempts in aims.values():
        batch = attempts[0]
        progress = Progress.model_validate_json(batch.progress)
        state: State = "ended" if batch.ended_at else "interrupted"
        if busy and batch is batches[0] and not batch.ended_at:
            state = "stopping" if batch.stop_asked_at or progress.halt else "running"
        spent = sum((costs.get(one.id, Spending()) for one in attempts), Spending())
        watched.append(Watched(batch, progress, state, spent))
    return watched
