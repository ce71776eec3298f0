"""Make a rater's workbook for rating offline, and import the answers that come back."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from annotation.core.catalogue import ENGLISH, catalogue, catalogues, languages
from annotation.core.data import content_hash, tidy
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.rubric import Item, Question
from annotation.core.spelling import CANT_TELL, YES_NO, fold, level_of, spelt
from annotation.exchange.counts import ImportResult
from annotation.exchange.grids import Grid
from annotation.exchange.sources import Source
from annotation.exchange.workbook import (
    ABOUT,
    AGREE,
    ANSWER,
    NOTE,
    Packet,
    Page,
    WorkedExample,
    write_workbook,
)
from annotation.people.assignments import assign, bank
from annotation.people.background import due_of_rater, read_background
from annotation.people.baseline import should_chair_first
from annotation.people.consent import agree, consent_due, consent_in
from annotation.rating import answering, dealing
from annotation.rating.answering import AnswerChange, Answers
from annotation.rating.blinding import shown_item
from annotation.rating.translating import Translator
from annotation.study import Study
from annotation.study.changes import Fields
from annotation.study.people import Role
from annotation.study.rounds import Task
from annotation.study.store import new_id

#: For this long nobody else is dealt a workbook's items in its rater's place.
HELD_FOR = timedelta(days=30)

# The hidden first cell of a row that takes an answer: task, wording, question, workbook and rater.
# Workbooks from before study format 5 lack the last two. A question that was translated has
# its language after the wording, as in "3@fr".
_QUESTION = re.compile(r"penholder:(\w+):(\d{1,9})(?:@([a-zA-Z-]{2,12}))?:(\w+)(?::(\w+):(.+))?")
_CONSENT = re.compile(r"penholder:consent:(\w+)")

#: What a change did, as the researcher is told it, where that needs saying.
_NOTES = {
    "noted": "Notes with no answer beside them, kept as notes: {}.",
    "cleared": "Blank here but answered in an earlier copy, whose answers stand: {}.",
    "offered": (
        "Answered otherwise since this workbook was made or last imported: {}. Those answers "
        "stand, and the rater's link asks them to choose."
    ),
    "outdated": (
        "This very file was imported before, and a later copy changed {} of its answers. Those "
        "changes stand. If this copy is the one meant, open it, save it as .xlsx and import that."
    ),
}


@dataclass(frozen=True)
class WorkbookAnswer:
    """One row of a returned workbook: a rater's answer and note for one question."""

    where: str
    task: str
    wording: int
    question: str
    workbook: str
    rater: str | None
    value: str
    note: str
    #: That of the translation which the question was read in, if any.
    language: str | None

    @property
    def slot(self) -> str:
        return f"{self.task}/{self.question}"


@dataclass(frozen=True)
class ReturnedWorkbook:
    """A workbook that a rater has sent back, as it was read."""

    name: str
    #: Of the file, so that one that is saved anew with earlier answers counts as a change.
    digest: str
    #: The hash of the text that the rater agreed to, if they did.
    consent: str | None
    replies: Sequence[WorkbookAnswer]
    #: By field of `Background`, what the rater wrote of themselves.
    about: Mapping[str, str]


def workbook_for(
    study: Study, name: str, *, anyway: bool = False, language: str = ENGLISH
) -> tuple[str, bytes]:
    """Assign and reserve a rater's whole share, and return their workbook's name and bytes."""
    words, audits = catalogue(language), dealing.read_audits(study)
    with study.writing():
        rater = study.people.register(name)
        if not anyway and should_chair_first(study, rater):
            raise InputError(
                f"{name} has yet to chair, and a workbook would make that run practice. Wait until "
                "they have, or make it anyway."
            )
        assign(study, rater, Role.RATER)
        dealing.deal(study, rater, hand=math.inf, audits=audits)
        until = (datetime.now(UTC) + HELD_FOR).isoformat(timespec="milliseconds")
        study.tasks.renew(rater, "", until)
        open_ids = {round_.id for round_ in study.rounds.open_ones()}
        held = [t for t in study.tasks.of_rater(rater) if t.state == "held" and t.round in open_ids]
        asked, workbook = (
            (t for t in held if t.asking.purpose not in {"practice", "guess"}),
            new_id(),
        )
        pages = [_page(study, task, workbook, language) for task in asked]
        if not pages:
            raise InputError(f"No open round has anything left for {name} to rate.")
        examples = [
            _example(study, task, language) for task in held if task.asking.purpose == "practice"
        ]
        text = consent_in(study, language)
        packet = Packet(
            text,
            f"penholder:consent:{_hash(text)}",
            due_of_rater(study, rater, words),
            examples,
            pages,
            words,
            by_model=any(Translator(study, task, language).by_model for task in held),
        )
    return f"rating-{rater.partition('/')[2]}.xlsx", write_workbook(packet)


def release(study: Study, name: str) -> int:
    """Free the items that a rater's workbook reserves, and return how many."""
    if (rater := study.people.pseudonym_of(name)) is None:
        raise InputError(f"Nobody is called '{name}'.")
    held, _ = study.tasks.held_ahead().get(rater, (0, ""))
    long_ago = datetime.now(UTC) - HELD_FOR
    study.tasks.release(rater, long_ago.isoformat(timespec="milliseconds"))
    return held


def _shown(study: Study, task: Task, questions: Sequence[str]) -> Item:
    rubric = study.snapshots.rubric(task.rubric_id)
    return shown_item(study.items.get(task.item), rubric, questions, task.id)


def _page(study: Study, task: Task, workbook: str, language: str) -> Page:
    """Build a task's entry in a workbook: its unanswered questions, with hidden references."""
    stored = answering.unblinded_item(study, study.items.get(task.item), task, task.rubric_id)
    given = study.ratings.answers(task.asking, stored)
    item = _shown(study, task, [question for question in task.questions if question not in given])
    translator, references = Translator(study, task, language), []
    for question in item.questions:
        read_in = translator.language_of(question)
        wording = task.rubric_id if read_in == translator.source else f"{task.rubric_id}@{read_in}"
        whose = f"{workbook}:{task.asking.rater}"
        references.append(f"penholder:{task.id}:{wording}:{question.id}:{whose}")
    return Page(translator.item(item), references)


def _example(study: Study, task: Task, language: str) -> WorkedExample:
    entry, translator = study.rounds.entry(task.round, task.item), Translator(study, task, language)
    item = translator.item(_shown(study, task, task.questions))
    explanation = translator.words(entry.explanation)
    return WorkedExample(translator.practice(item) or item, entry.expected or 0, explanation)


def _hash(text: str) -> str:
    return content_hash(text)[:16]


def read_returned(source: Source, grids: Sequence[Grid]) -> ReturnedWorkbook | None:
    """Read a rater's returned workbook. Return None if the sheets are not such a workbook."""
    replies, consent, about = [], None, {}
    for grid in grids:
        for number, row in zip(grid.numbers, grid.rows, strict=True):
            if not row[0].startswith("penholder:"):
                continue
            value, note = (row[n].strip() if n < len(row) else "" for n in (ANSWER, NOTE))
            if found := _CONSENT.fullmatch(row[0]):
                consent = found[1] if _agrees(value) else None
            elif row[0].startswith(ABOUT):
                about[row[0].removeprefix(ABOUT)] = value
            elif found := _QUESTION.fullmatch(row[0]):
                task, wording, language, question, workbook, rater = found.groups()
                place = (f"{source.name}, row {number}", task, int(wording), question)
                replies.append(
                    WorkbookAnswer(*place, workbook or "unnamed", rater, value, note, language)
                )
    if not replies:
        return None
    with source.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ReturnedWorkbook(source.name, digest, consent, replies, about)


def _agrees(value: str) -> bool:
    agreeing = (fold(words.gettext(AGREE)) for words in catalogues())
    return YES_NO.get(fold(value)) == 1 or fold(value) in agreeing


class WorkbookImporter:
    """The importer of returned workbooks, which treats each as another device of its rater's."""

    def __init__(self, study: Study, result: ImportResult) -> None:
        self._study, self._result = study, result
        self._answers: dict[str, Answers] = {}
        #: By workbook, slot and field, what this import has changed it to, and where.
        self._brought: dict[tuple[str, str, str], tuple[str, str]] = {}

    def add(self, returned: ReturnedWorkbook) -> list[str]:
        """Store a workbook's consent, background and answers, and return notes for the user."""
        raters = {reply: self._rater_of(reply) for reply in returned.replies}
        background, unread = read_background(returned.about)
        for rater in set(raters.values()):
            _require_consent(self._study, rater, returned)
            self._answers.setdefault(rater, Answers(self._study, rater))
            if any(returned.about.values()):
                self._study.sittings.describe(rater, background)
        outcomes: Counter[str] = Counter()
        seen: dict[str, Fields] = {}
        for reply, rater in raters.items():
            try:
                answers = self._answers[rater]
                question = answers.question(answers.task(reply.task), reply.wording, reply.question)
                fields = _fields(reply, self._as_read(reply, answers.task(reply.task), question))
                if fields and seen.setdefault(reply.slot, fields) != fields:
                    raise InputError("it is a second, different answer to the same question")
                outcomes[outcome := self._add(reply, rater, fields, returned.digest)] += 1
                if outcome == "same":
                    self._hold(answers.task(reply.task), question)
            except (InputError, ValueError) as error:
                cause = str(error).rstrip(".")
                raise InputError(f"{reply.where} ('{reply.value[:40]}'): {cause}.") from error
        for rater in set(raters.values()):
            bank(self._study, rater, Role.RATER)
        self._result.tally("ratings", new=True, number=outcomes["added"])
        self._result.tally("ratings", new=False, number=outcomes["same"] + outcomes["outdated"])
        self._result.replaced += outcomes["replaced"]
        self._result.offered += outcomes["offered"]
        names = ", ".join(self._study.people.name_of(one) or one for one in set(raters.values()))
        blank = count(outcomes["blank"] + outcomes["cleared"] + outcomes["noted"], "question")
        return [
            f"From {names}. Left blank: {blank} of {len(returned.replies):,}.",
            *(note.format(outcomes[kind]) for kind, note in _NOTES.items() if outcomes[kind]),
            *(
                f"“{one[:40]}” answers no question about the rater, and is left out."
                for one in unread
            ),
        ]

    def _as_read(self, reply: WorkbookAnswer, task: Task, question: Question) -> Question:
        """Return the question in the language that the rater read it in."""
        if reply.language is None:
            return question
        return Translator(self._study, task, reply.language).question(question)

    def _hold(self, task: Task, question: Question) -> None:
        """Keep an answer that this copy repeats, should the import of an earlier one be undone."""
        for one in self._study.ratings.of_items([task.item]):
            if (one.asking, one.question) == (task.asking, question.hash):
                self._study.imports.hold("rating", one.id)

    def _rater_of(self, reply: WorkbookAnswer) -> str:
        if task := self._study.tasks.get(reply.task):
            return task.asking.rater
        if reply.rater and self._study.people.name_of(reply.rater):
            return reply.rater
        raise InputError(
            f"{reply.where}: this workbook was made from another study, or for someone whom this "
            "one no longer has."
        )

    def _add(self, reply: WorkbookAnswer, rater: str, fields: Fields, digest: str) -> str:
        """Save a reply as a change from what its workbook said last, and name the outcome."""
        changes, answers, slot = self._study.changes, self._answers[rater], reply.slot
        base, said = changes.last_said(rater, slot, reply.workbook)
        if not fields:
            return "cleared" if said.get("answer") else "blank"
        change = AnswerChange(
            id=f"{digest}:{slot}",
            slot=slot,
            base=base,
            fields={**said, **fields},
            before={name: said.get(name, "") for name in fields},
            wording=reply.wording,
            language=reply.language,
        )
        if not changes.lacking(rater, [change.id]):
            return (
                "outdated" if change.fields != said else "same" if "answer" in fields else "noted"
            )
        self._require_alone(reply, fields)
        before, rivals = answers.read(slot), changes.rivals(rater, slot)
        altered = answers.write(change)
        changes.add(rater, change, altered, reply.workbook)
        if changes.rivals(rater, slot) not in ({}, rivals):
            return "offered"
        if "answer" not in fields:
            return "noted"
        return ("replaced" if before["answer"] else "added") if altered else "same"

    def _require_alone(self, reply: WorkbookAnswer, fields: Mapping[str, str]) -> None:
        """Refuse a reply that differs from another copy of its workbook in the same import."""
        for name, value in fields.items():
            key = (reply.workbook, reply.slot, name)
            other, where = self._brought.setdefault(key, (value, reply.where))
            if other != value:
                raise InputError(
                    f"it differs from another copy of the workbook ({where}). Import the later "
                    "copy by itself"
                )


def _fields(reply: WorkbookAnswer, question: Question) -> Fields:
    """Parse a reply into the fields to save.

    A blank takes no answer back, since a rater may fill in half of each of two copies.
    """
    wordings = [level.wording for level in question.levels]
    try:
        is_flag, first = question.kind == "flag", question.numbers[0]
        value = level_of(reply.value, wordings, yes_or_no=is_flag, first=first)
    except ValueError as error:
        raise ValueError(f"it {error}") from error
    note = {"comment": tidy(reply.note)}
    if value is not None:
        return {"answer": str(value), **note}
    if spelt(reply.value).key in CANT_TELL:
        return {"answer": answering.CANT_TELL, **note}
    return note if reply.note else {}


def _require_consent(study: Study, rater: str, returned: ReturnedWorkbook) -> None:
    """Refuse a workbook whose rater has not consented, and record consent to the current text.

    The text may have changed since the workbook left. What the rater agreed to then stands.
    """
    due = consent_due(study, rater, Role.RATER)
    if due and not returned.consent:
        raise InputError(
            f"{returned.name}: its rater has not consented. Ask them to choose “{AGREE}” on the "
            "first sheet, or to agree on their rating page."
        )
    for text in (consent_in(study, language) for language in languages() if due):
        if returned.consent == _hash(text):
            agree(study, rater, Role.RATER, text)
