"""What a rater can do: consent, fetch the items to rate, and save answers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal

from annotation.actions.desk import Desk, Role, SaveReply, SaveRequest, sync_changes
from annotation.core.catalogue import ENGLISH, catalogue
from annotation.core.data import Data, Language, content_hash
from annotation.core.prose import Span, sentences_by_line
from annotation.core.rubric import Item
from annotation.people import shares
from annotation.people.assignments import bank
from annotation.people.background import Asked, due_of_rater
from annotation.people.baseline import should_chair_first
from annotation.people.consent import agree, consent_due, consent_in, is_sample
from annotation.rating import dealing, timing
from annotation.rating.answering import BLANK, AnswerChange, Answers, unblinded_item
from annotation.rating.blinding import shown_item
from annotation.rating.translating import Translator
from annotation.study import Study
from annotation.study.changes import Fields
from annotation.study.people import Background
from annotation.study.rounds import Task

#: How many items a browser is sent around the one that it asks for.
_BEHIND, _AHEAD = 3, 16

Kind = Literal["practice", "item", "guess"]
# A repeat, and the example for a ruling, must look like any other item.
_KINDS: dict[str, Kind] = {"practice": "practice", "guess": "guess"}


class WorklistEntry(Data):
    """One item in the rater's list. Its id is that of this showing, so a repeat looks new."""

    id: str
    kind: Kind
    done: bool
    skipped: bool
    seconds: int


class PracticeAnswer(Data):
    """The expected answer to a practice item, and why it is right."""

    answer: int
    explanation: str


class Languages(Data):
    """Which language each part of a sheet is in."""

    #: The page's, when it asked for the sheet.
    asked: str
    text: str
    #: That of all its other words, but for those `as_written`, which are in the `scenario`'s.
    wording: str
    as_written: tuple[str, ...]
    scenario: str
    by_model: bool


class Sheet(Data):
    """An item with this rater's own answers, and nobody else's."""

    item: Item
    #: Names the wording shown, which an answer is stored under whatever is adopted meanwhile.
    wording: int
    #: By question, where there is an answer or a note.
    answers: dict[str, Fields]
    lesson: PracticeAnswer | None
    #: The questions whose examples and guidance the rater has met before, in these very words.
    familiar: tuple[str, ...] = ()
    #: Those of the text, any one of which can be marked as deciding an answer.
    sentences: tuple[Span, ...] = ()
    languages: Languages


class Worklist(Data):
    """All that a rater's browser is sent."""

    #: What the rater must agree to first. Nothing else is sent until they have.
    consent: str | None = None
    #: Unknown for a researcher's own text.
    consent_language: str = ""
    #: Rating now would spoil a run that they are invited to chair.
    chair_first: bool = False
    #: The questions about themselves that they have yet to be asked.
    background: Asked | None = None
    #: How they stand with what they were asked for, as the roster has it, and its minutes.
    stage: shares.Stage = "working"
    minutes: int = 0
    #: As `SaveReply` has it, while no round or share has changed.
    progress: str = ""
    places: tuple[WorklistEntry, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    coming: int = 0
    coming_seconds: int = 0
    spare: int = 0
    #: The answers to the items in hand may call for others.
    may_grow: bool = False
    #: This rater's time over the time expected.
    pace: float = 1.0


class WorklistRequest(Data):
    """A browser's request for a worklist: near which item, in what language, and if for more."""

    around: str | None = None
    more: bool = False
    #: Though it makes their run in the chair practice.
    anyway: bool = False
    language: Language = ENGLISH


class RaterDesk(Desk):
    """A rater's interface to a study: consent, background, worklist and saving."""

    role = Role.RATER

    def consent(self, text: str) -> None:
        with self._open() as (study, invitation):
            agree(study, invitation.pseudonym, self.role, text)

    def describe(self, background: Background) -> None:
        """Store the rater's background, if they have consented and have given none before."""
        with self._open() as (study, invitation):
            rater = invitation.pseudonym
            if not consent_due(study, rater, self.role) and not study.sittings.background(rater):
                study.sittings.describe(rater, background)

    def worklist(self, wanted: WorklistRequest | None = None) -> Worklist:
        """Assign any items due, and return those near `around` or else the first open one."""
        with self._open() as (study, invitation):
            wanted, rater = wanted or WorklistRequest(), invitation.pseudonym
            words = catalogue(language := wanted.language)
            if consent_due(study, rater, self.role):
                known = language if is_sample(study, self.role) else ""
                return Worklist(consent=consent_in(study, language), consent_language=known)
            if not wanted.anyway and should_chair_first(study, rater):
                return Worklist(chair_first=True)
            outlook = dealing.deal(study, rater, more=wanted.more)
            everything = study.tasks.of_rater(rater)
            rounds = {round_.id: round_ for round_ in study.rounds.open_ones()}
            undecided = {slot.partition("/")[0] for slot in study.changes.undecided(rater)}
            tasks = [
                task
                for task in everything
                if task.id in undecided
                or (task.round in rounds and task.questions and task.state != "returned")
            ]
            asked = [n for n, task in enumerate(tasks) if task.id == wanted.around]
            held = [n for n, task in enumerate(tasks) if task.state == "held"]
            at = [*asked, *held, len(tasks)][0]
            near = {*range(max(0, at - _BEHIND), min(len(tasks), at + _AHEAD)), *held[:_AHEAD]}
            firsts = _first_meetings(study, tasks)
            ratings = shares.progress_of_rater(study, rater)
            in_hand = [one for one in ratings if one.stage == "working"] or ratings
            return Worklist(
                background=due_of_rater(study, rater, words) if held else None,
                stage=shares.stage_of(ratings),
                minutes=round(sum(one.minutes for one in in_hand)),
                progress=_progress(study, rater),
                places=tuple(map(_place, tasks)),
                sheets=tuple(_sheet(study, tasks[n], firsts, language) for n in sorted(near)),
                coming=outlook.items,
                coming_seconds=round(outlook.seconds),
                spare=outlook.spare,
                may_grow=any(
                    task.round in rounds and rounds[task.round].staffing.audit
                    for task in (tasks[n] for n in held)
                    if task.asking.purpose == "independent"
                ),
                pace=timing.pace(everything),
            )

    def save(self, saving: SaveRequest[AnswerChange]) -> SaveReply:
        with self._open() as (study, invitation):
            rater = invitation.pseudonym
            saved = sync_changes(study, rater, saving, Answers(study, rater))
            if saving.changes:
                bank(study, rater, self.role)
            return saved.model_copy(update={"progress": _progress(study, rater)})


def _progress(study: Study, rater: str) -> str:
    """Hash the open rounds and the rater's shares, so that a page can tell when they change."""
    sizes = [
        [number, share.minutes]
        for one in study.assignments.of(Role.RATER, rater)
        for number, share in one.shares.items()
    ]
    return content_hash([[one.id for one in study.rounds.open_ones()], sizes])[:12]


def _place(task: Task) -> WorklistEntry:
    purpose = task.asking.purpose
    return WorklistEntry(
        id=task.id,
        kind=_KINDS.get(purpose, "item"),
        done=task.state == "done",
        skipped=task.state == "skipped",
        seconds=timing.SECONDS_A_GUESS if purpose == "guess" else round(task.expected_seconds),
    )


def _first_meetings(study: Study, tasks: Sequence[Task]) -> dict[str, str]:
    """Map each question's hash to the first task that asks it, bar practice, guesses and skips."""
    return {
        study.snapshots.rubric(task.rubric_id).questions[question].hash: task.id
        for task in reversed(tasks)
        if task.asking.purpose not in _KINDS and task.state != "skipped"
        for question in task.questions
    }


def _sheet(study: Study, task: Task, firsts: Mapping[str, str], language: str) -> Sheet:
    """Build what a rater is shown for one task, translated where possible, with their answers."""
    stored, rubric = study.items.get(task.item), study.snapshots.rubric(task.rubric_id)
    asked = unblinded_item(study, stored, task, task.rubric_id)
    item = shown_item(stored, rubric, (), task.id).model_copy(update={"questions": asked.questions})
    if task.asking.purpose == "guess":
        item = item.model_copy(update={"start": 0, "stop": len(item.text), "known": ()})
    own = Answers(study, task.asking.rater)
    given = {question.id: own.fields(task, stored, question) for question in asked.questions}
    answers = {question: fields for question, fields in given.items() if fields != BLANK}
    translator = Translator(study, task, language)
    item, lesson, translated = translator.item(item), None, None
    if task.asking.purpose == "practice":
        entry = study.rounds.entry(task.round, task.item)
        lesson = PracticeAnswer(
            answer=entry.expected or 0, explanation=translator.words(entry.explanation)
        )
        translated = translator.practice(item)
    # A mark is stored as a place in the text as it was written, which a translation does not have.
    can_mark = task.asking.purpose != "guess" and not translated
    met = (q.id for q in asked.questions if not lesson and firsts.get(q.hash, task.id) != task.id)
    return Sheet(
        item=translated or item,
        wording=task.rubric_id,
        answers=answers,
        lesson=lesson,
        familiar=tuple(met),
        sentences=tuple(_sentences(item)) if can_mark else (),
        languages=Languages(
            asked=language,
            text=translator.language if translated else translator.source,
            wording=translator.language,
            as_written=tuple(dict.fromkeys(translator.as_written)),
            scenario=translator.source,
            by_model=translator.by_model,
        ),
    )


def _sentences(item: Item) -> Iterator[Span]:
    """Cut an item's text into sentences, none of which crosses an edge of its passage."""
    for first, last in pairwise((0, item.start, item.stop, len(item.text))):
        for start, stop in sentences_by_line(item.text[first:last]):
            yield first + start, first + stop
