"""Store a person's answer to an item that they were dealt, at the desk or in a workbook."""

from annotation.errors import InputError
from annotation.games.answers import Answer
from annotation.games.rubric import Item
from annotation.rating import dealing
from annotation.rating.blinding import shown_of
from annotation.rating.guessing import AUTHOR
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.tasks import Task


def record(
    study: Study,
    task: Task,
    wording: int,
    question_id: str,
    answer: Answer | None,
    submission: str,
    seconds: float | None = None,
) -> bool:
    """None takes the last answer back. False for a `submission` that was seen before."""
    item, stored = asked(study, task, wording, question_id), study.items.get(task.item)
    [question] = [q for q in item.questions if q.id == question_id]
    answer = answer and _in_original(answer, stored)
    if not study.ratings.add(task.asking, item, question, answer, submission, seconds):
        return False
    study.tasks.record(task, wording, len(study.ratings.answers(task.asking, item)), seconds or 0)
    study.tasks.renew(task.asking.rater, dealing.lease_start())
    return True


def asked(study: Study, task: Task, wording: int, question_id: str) -> Item:
    """The task's item in the rubric that its rater was shown, if it has this question."""
    if question_id not in task.questions:
        raise InputError("This item does not ask that question.")
    if wording != task.rubric_id and not _was_offered(study, task, wording):
        raise InputError("This item was not shown in that wording.")
    return as_stored(study, study.items.get(task.item), task, wording)


def _was_offered(study: Study, task: Task, rubric_id: int) -> bool:
    known = study.snapshots.rubric_ids(study.rounds.get(task.round).scenario)
    return rubric_id in known and (
        task.asking.purpose == "guess"
        or set(task.questions) <= set(study.snapshots.rubric(rubric_id).questions)
    )


def as_stored(study: Study, stored: StoredItem, task: Task, rubric_id: int) -> Item:
    rubric = study.snapshots.rubric(rubric_id)
    if task.asking.purpose == "guess":
        return stored.blind(rubric, ()).model_copy(update={"questions": (AUTHOR,)})
    return stored.blind(rubric, task.questions)


def _in_original(answer: Answer, stored: StoredItem) -> Answer:
    if answer.quote is None:
        return answer
    shown = shown_of(stored)
    if not 0 <= answer.quote[0] < answer.quote[1] <= len(shown.text):
        raise InputError("The marked words lie outside the text.")
    return answer.model_copy(update={"quote": shown.to_original(answer.quote)})
