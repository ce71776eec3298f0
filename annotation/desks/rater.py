"""A person on the panel."""

from typing import Literal

from pydantic import Field

from annotation.baseline.standing import should_chair_first
from annotation.consent import agree, consent_due
from annotation.desks.access import Desk, Role
from annotation.errors import InputError
from annotation.games.answers import Answer
from annotation.games.data import Data
from annotation.games.rubric import Item
from annotation.rating import answering, dealing, timing
from annotation.rating.blinding import shown_item, shown_of
from annotation.study import Study
from annotation.study.tasks import Task

#: How many items a browser is sent around the one that it asks for.
_BEHIND, _AHEAD = 3, 16

Kind = Literal["practice", "item", "guess"]
# A repeat, and the example for a ruling, must look like any other item.
_KINDS: dict[str, Kind] = {"practice": "practice", "guess": "guess"}


class Place(Data):
    """One item in the rater's list. Its id is that of this showing, so a repeat looks new."""

    id: str
    kind: Kind
    done: bool
    skipped: bool
    seconds: int


class Lesson(Data):
    answer: int
    explanation: str


class Sheet(Data):
    """An item with this rater's own answers, and nobody else's."""

    item: Item
    #: Names the wording shown, which an answer is stored under whatever is adopted meanwhile.
    wording: int
    answers: dict[str, Answer]
    lesson: Lesson | None


class Worklist(Data):
    """All that a rater's browser is sent."""

    #: What the rater must agree to first. Nothing else is sent until they have.
    consent: str | None = None
    #: Rating now would spoil a run that they are invited to chair.
    chair_first: bool = False
    places: tuple[Place, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    coming: int = 0
    coming_seconds: int = 0
    spare: int = 0
    #: This rater's time over the time expected.
    pace: float = 1.0


class Wanted(Data):
    around: str | None = None
    more: bool = False
    #: Though it makes their run in the chair practice.
    anyway: bool = False


class PersonsAnswer(Answer):
    state: Literal["value", "cant_tell"] = "value"


class Given(Data):
    task: str
    wording: int = Field(ge=0, lt=2**31)
    question: str
    #: None takes the last answer back. A quote is a span of the text as it was shown.
    answer: PersonsAnswer | None
    seconds: float = Field(default=0, ge=0, le=86_400)
    #: The browser's own id for this act of answering, so that sending it again changes nothing.
    submission: str = Field(min_length=1, max_length=64)


class RaterDesk(Desk):
    role = Role.RATER

    def consent(self, text: str) -> None:
        with self._open() as (study, invitation):
            agree(study, invitation.pseudonym, self.role, text)

    def worklist(self, wanted: Wanted | None = None) -> Worklist:
        """Deal what is due, and give the items near `around`, or else near the first open one."""
        with self._open() as (study, invitation):
            wanted, rater = wanted or Wanted(), invitation.pseudonym
            if text := consent_due(study, rater, self.role):
                return Worklist(consent=text)
            if not wanted.anyway and should_chair_first(study, rater):
                return Worklist(chair_first=True)
            outlook = dealing.deal(study, rater, more=wanted.more)
            everything = study.tasks.of_rater(rater)
            open_ids = {round_.id for round_ in study.rounds.open_ones()}
            tasks = [
                task
                for task in everything
                if task.round in open_ids and task.questions and task.state != "returned"
            ]
            asked = [n for n, task in enumerate(tasks) if task.id == wanted.around]
            held = [n for n, task in enumerate(tasks) if task.state == "held"]
            at = [*asked, *held, len(tasks)][0]
            near = {*range(max(0, at - _BEHIND), min(len(tasks), at + _AHEAD)), *held[:_AHEAD]}
            return Worklist(
                places=tuple(map(_place, tasks)),
                sheets=tuple(_sheet(study, tasks[n]) for n in sorted(near)),
                coming=outlook.items,
                coming_seconds=round(outlook.seconds),
                spare=outlook.spare,
                pace=timing.pace(everything),
            )

    def answer(self, given: Given) -> None:
        """Returns only once it is committed. It is taken even if the round has closed since."""
        with self._open() as (study, invitation), study.writing():
            task = _own(study, given.task, invitation.pseudonym)
            answering.record(
                study,
                task,
                given.wording,
                given.question,
                given.answer,
                given.submission,
                given.seconds,
            )

    def skip(self, task_id: str) -> None:
        """Let others have the item. The rater may still come back to it."""
        with self._open() as (study, invitation), study.writing():
            if _own(study, task_id, invitation.pseudonym).state == "held":
                study.tasks.set_state(task_id, "skipped")


def _own(study: Study, task_id: str, rater: str) -> Task:
    task = study.tasks.get(task_id)
    if task is None or task.asking.rater != rater:
        raise InputError("This item is not one of yours.")
    return task


def _place(task: Task) -> Place:
    purpose = task.asking.purpose
    return Place(
        id=task.id,
        kind=_KINDS.get(purpose, "item"),
        done=task.state == "done",
        skipped=task.state == "skipped",
        seconds=timing.SECONDS_A_GUESS if purpose == "guess" else round(task.expected_seconds),
    )


def _sheet(study: Study, task: Task) -> Sheet:
    stored, rubric = study.items.get(task.item), study.snapshots.rubric(task.rubric_id)
    asked, shown = answering.as_stored(study, stored, task, task.rubric_id), shown_of(stored)
    item = shown_item(stored, rubric, (), task.id).model_copy(update={"questions": asked.questions})
    if task.asking.purpose == "guess":
        item = item.model_copy(update={"start": 0, "stop": len(item.text), "known": ()})
    answers = {
        question: answer.model_copy(
            update={"quote": answer.quote and shown.from_original(answer.quote)}
        )
        for question, answer in study.ratings.answers(task.asking, asked).items()
    }
    lesson = None
    if task.asking.purpose == "practice":
        entry = study.rounds.entry(task.round, task.item)
        lesson = Lesson(answer=entry.expected or 0, explanation=entry.explanation)
    return Sheet(item=item, wording=task.rubric_id, answers=answers, lesson=lesson)
