"""Read and save a rater's answers, whether they come from the rating page or from a workbook."""

from collections.abc import Collection
from functools import cached_property

from pydantic import Field, ValidationError

from annotation.core.catalogue import translatable
from annotation.core.data import Language, explain, tidy
from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT, Answer, Item, Note, Question
from annotation.people import shares
from annotation.people.consent import consent_due
from annotation.rating import dealing, review
from annotation.rating.blinding import shown_of
from annotation.study import Study
from annotation.study.changes import Change, Fields
from annotation.study.items import StoredItem
from annotation.study.people import Role
from annotation.study.ratings import Asking
from annotation.study.rounds import Task, questions_in, stem_of

CANT_TELL = "cant_tell"
#: `answer` is a level's number or CANT_TELL, and `quote` is "start-stop" in the text as shown.
BLANK: Fields = {"answer": "", "comment": "", "quote": "", "uncovered": ""}


class AnswerChange(Change):
    """A rater's edit to their answer to one question. Its `slot` is "task/question"."""

    #: The rubric that the rater was shown, whatever has been adopted meanwhile.
    wording: int | None = Field(default=None, ge=0, lt=2**31)
    #: The language in which they read the question, if not the scenario's.
    language: Language | None = None
    seconds: float | None = Field(default=None, ge=0, le=86_400)
    #: They went on and left the item unfinished, so others may have it.
    skips: bool = False


class Answers:
    """The reader and writer of one rater's answers, each addressed as "task/question"."""

    def __init__(self, study: Study, rater: str) -> None:
        self._study, self._rater = study, rater

    def read(self, slot: str) -> Fields:
        task_id, _, question_id = slot.partition("/")
        task = self.task(task_id)
        stored = self._study.items.get(task.item)
        return self.fields(task, stored, self.question(task, task.rubric_id, question_id))

    def write(self, change: AnswerChange) -> Collection[str]:
        """Save an edit, even if its round has since closed, and return the fields it changed."""
        study, (task_id, _, question_id) = self._study, change.slot.partition("/")
        task = self.task(task_id)
        wording = task.rubric_id if change.wording is None else change.wording
        stored, question = study.items.get(task.item), self.question(task, wording, question_id)
        change, current = _tidied(change), self.fields(task, stored, question)
        _note({**BLANK, **change.fields}, stored, question)  # A rival too must be fit to choose.
        if altered := study.changes.reconcile(self._rater, change, current):
            note = _note({**current, **altered}, stored, question)
            # A note that is added later leaves the answer as it was read.
            read = "answer" not in altered and study.ratings.language(
                task.asking, stored.id, question
            )
            study.ratings.add(
                task.asking,
                stored,
                question,
                note,
                change.id,
                change.seconds,
                language=read or change.language or self._language(task),
            )
            answered = study.ratings.answers(
                task.asking, unblinded_item(study, stored, task, wording)
            )
            study.tasks.record(task, wording, len(answered), change.seconds or 0)
            shares.credit(study, self._rater, task.round, task.id)
            study.tasks.renew(self._rater, dealing.lease_start())
        if change.skips or (task.state == "skipped" and "answer" not in altered):
            study.tasks.skip(task.id)
        return altered

    def task(self, task_id: str) -> Task:
        """Return this rater's task of that id. Raise InputError if they have none."""
        task = self._study.tasks.get(task_id) or self._deal_again(task_id)
        if task is None or task.asking.rater != self._rater:
            raise InputError(translatable("The study has no such item for you."))
        return task

    def question(self, task: Task, wording: int, question_id: str) -> Question:
        """Return a task's question as worded in the rubric (`wording`) that the rater was shown."""
        if question_id not in task.questions:
            raise InputError(translatable("This item does not ask that question."))
        if wording != task.rubric_id and not self._was_offered(task, wording):
            raise InputError(translatable("This item was not shown in that wording."))
        if task.asking.purpose == "guess":
            return dealing.AUTHOR
        return self._study.snapshots.rubric(wording).questions[question_id]

    def fields(self, task: Task, stored: StoredItem, question: Question) -> Fields:
        """Return the rater's latest answer, comment and quote for a question, as form fields."""
        note = self._study.ratings.latest(task.asking, stored.id, question)
        quote = note.quote and shown_of(stored).from_original(note.quote)
        given = (
            (CANT_TELL if note.value is None else note.value) if isinstance(note, Answer) else ""
        )
        return {
            "answer": str(given),
            "comment": note.comment,
            "quote": "-".join(map(str, quote or ())),
            "uncovered": ("yes" if note.uncovered else ""),
        }

    def _language(self, task: Task) -> str:
        scenario_hash = self._study.rounds.get(task.round).scenario_hash
        return self._study.snapshots.scenario(scenario_hash).scenario.language

    def _was_offered(self, task: Task, rubric_id: int) -> bool:
        """Say whether a rubric is one of the scenario's, and has all of a task's questions."""
        snapshots = self._study.snapshots
        return rubric_id in snapshots.rubric_ids(self._study.rounds.get(task.round).scenario) and (
            task.asking.purpose == "guess"
            or set(task.questions) <= set(snapshots.rubric(rubric_id).questions)
        )

    def _deal_again(self, task_id: str) -> Task | None:
        """Recreate a task that was dealt after a restored backup was made, if its round allows."""
        study = self._study
        if stem_of(task_id) not in self._possible:
            return None
        if consent_due(study, self._rater, Role.RATER):
            raise InputError(
                translatable("The study can take this once you have agreed to take part.")
            )
        round_id, item, asking = self._possible[stem_of(task_id)]
        entry = study.rounds.entry(round_id, item)
        questions = questions_in(task_id, entry)
        if asking.purpose == "guess" and stem_of(task_id) == task_id:
            study.snapshots.keep_question(dealing.AUTHOR)
            questions = (dealing.AUTHOR.id,)
        elif asking.purpose == "guess" or not questions:
            return None
        review.refresh_edits(study, item)
        rubric_id = study.rounds.get(round_id).rubric_id
        seconds = dealing.seconds_for(entry, questions)
        return study.tasks.add(round_id, item, asking, rubric_id, questions, seconds)

    @cached_property
    def _possible(self) -> dict[str, tuple[int, str, Asking]]:
        return self._study.tasks.possible(self._rater)


def unblinded_item(study: Study, stored: StoredItem, task: Task, rubric_id: int) -> Item:
    """Return a task's item with its text unblinded, and its questions from the given rubric."""
    rubric = study.snapshots.rubric(rubric_id)
    if task.asking.purpose == "guess":
        return stored.as_item(rubric, ()).model_copy(update={"questions": (dealing.AUTHOR,)})
    return stored.as_item(rubric, task.questions)


def _tidied(change: AnswerChange) -> AnswerChange:
    """Validate an edit and tidy its text as storage does, so that no false conflict is found."""
    if not change.fields.keys() <= BLANK.keys():
        raise InputError(f"An answer has only these parts: {', '.join(BLANK)}.")
    return change.model_copy(
        update={
            "fields": {name: tidy(value) for name, value in change.fields.items()},
            "before": {name: tidy(value) for name, value in change.before.items()},
            "dismisses": {name: list(map(tidy, one)) for name, one in change.dismisses.items()},
            "prose": ("comment",),
        }
    )


def _note(fields: Fields, stored: StoredItem, question: Question) -> Note:
    """Validate form fields, and return an `Answer` if the rater gave one, or else a bare `Note`."""
    if len(fields["comment"]) > MAX_COMMENT:
        raise InputError(f"A note may have at most {MAX_COMMENT:,} characters.")
    given = fields["answer"]
    if given not in {"", CANT_TELL, *map(str, question.numbers)}:
        raise InputError(f"'{question.label}' has no level {given[:20]}.")
    try:
        note = Note.model_validate(
            {
                "comment": fields["comment"],
                "quote": fields["quote"].split("-") if fields["quote"] else None,
                "uncovered": bool(fields["uncovered"]),
            }
        )
    except ValidationError as error:
        raise InputError(f"This cannot be saved: {explain(error)}.") from error
    if note.quote:
        shown = shown_of(stored)
        if not 0 <= note.quote[0] < note.quote[1] <= len(shown.text):
            raise InputError(translatable("The marked words lie outside the text."))
        note = note.model_copy(update={"quote": shown.to_original(note.quote)})
    if given == CANT_TELL:
        return Answer(state="cant_tell", **dict(note))
    return Answer(value=int(given), **dict(note)) if given else note
