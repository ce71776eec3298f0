"""A rater's share as a workbook: what goes into it, and the answers that come back."""

import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from annotation.baseline.standing import should_chair_first
from annotation.consent import agree, consent_due, consent_text
from annotation.errors import InputError
from annotation.exchange.counts import Imported
from annotation.exchange.grids import Grid
from annotation.exchange.sources import Source
from annotation.exchange.workbook import AGREE, ANSWER, NOTE, Example, Packet, Page, write_workbook
from annotation.games.answers import MAX_COMMENT, Answer
from annotation.games.data import content_hash
from annotation.games.rubric import Item, Question
from annotation.rating import answering, dealing
from annotation.rating.blinding import shown_item
from annotation.reports.wording import count
from annotation.spelling import CANT_TELL, fold, level_of, spelt
from annotation.study import Study
from annotation.study.people import Role
from annotation.study.tasks import Task

#: For this long nobody else is dealt a workbook's items in its rater's place.
HELD_FOR = timedelta(days=30)

# The hidden first cell of a row that takes an answer.
_QUESTION = re.compile(r"penholder:(\w+):(\d{1,9}):(\w+)")
_CONSENT = re.compile(r"penholder:consent:(\w+)")


@dataclass(frozen=True)
class Reply:
    where: str
    task: str
    wording: int
    question: str
    value: str
    note: str


@dataclass(frozen=True)
class Returned:
    name: str
    digest: str
    #: The hash of the text that the rater agreed to, if they did.
    consent: str | None
    replies: Sequence[Reply]


def workbook_for(study: Study, name: str, *, anyway: bool = False) -> tuple[str, bytes]:
    """Deal the person's whole share, and hold it for them. Gives a file's name and bytes."""
    with study.writing():
        rater = study.people.register(name)
        if not anyway and should_chair_first(study, rater):
            raise InputError(
                f"{name} has yet to chair, and a workbook would make that run practice. Wait until "
                "they have, or make it anyway."
            )
        dealing.deal(study, rater, hand=math.inf)
        until = (datetime.now(UTC) + HELD_FOR).isoformat(timespec="milliseconds")
        study.tasks.renew(rater, "", until)
        open_ids = {round_.id for round_ in study.rounds.open_ones()}
        held = [t for t in study.tasks.of_rater(rater) if t.state == "held" and t.round in open_ids]
        pages = [_page(study, t) for t in held if t.asking.purpose not in {"practice", "guess"}]
        if not pages:
            raise InputError(f"No open round has anything left for {name} to rate.")
        examples = [_example(study, task) for task in held if task.asking.purpose == "practice"]
        text = consent_text(study)
        packet = Packet(text, f"penholder:consent:{_hash(text)}", examples, pages)
    return f"rating-{rater.partition('/')[2]}.xlsx", write_workbook(packet)


def _shown(study: Study, task: Task, questions: Sequence[str]) -> Item:
    rubric = study.snapshots.rubric(task.rubric_id)
    return shown_item(study.items.get(task.item), rubric, questions, task.id)


def _page(study: Study, task: Task) -> Page:
    stored = answering.as_stored(study, study.items.get(task.item), task, task.rubric_id)
    given = study.ratings.answers(task.asking, stored)
    item = _shown(study, task, [question for question in task.questions if question not in given])
    return Page(item, [f"penholder:{task.id}:{task.rubric_id}:{q.id}" for q in item.questions])


def _example(study: Study, task: Task) -> Example:
    entry = study.rounds.entry(task.round, task.item)
    return Example(_shown(study, task, task.questions), entry.expected or 0, entry.explanation)


def _hash(text: str) -> str:
    return content_hash(text)[:16]


def read_returned(source: Source, grids: Sequence[Grid]) -> Returned | None:
    """None if these sheets are no workbook of ours."""
    replies, consent = [], None
    for grid in grids:
        for number, row in zip(grid.numbers, grid.rows, strict=True):
            if not row[0].startswith("penholder:"):
                continue
            value, note = (row[n].strip() if n < len(row) else "" for n in (ANSWER, NOTE))
            if found := _CONSENT.fullmatch(row[0]):
                consent = found[1] if fold(value) in {fold(AGREE), "yes"} else None
            elif found := _QUESTION.fullmatch(row[0]):
                where = f"{source.name}, row {number}"
                replies.append(Reply(where, found[1], int(found[2]), found[3], value, note))
    digest = hashlib.sha256(repr([(r.value, r.note) for r in replies]).encode()).hexdigest()[:12]
    return Returned(source.name, digest, consent, replies) if replies else None


def add_returned(study: Study, returned: Returned, result: Imported) -> list[str]:
    """A later copy with a changed answer replaces it, as at the desk."""
    raters, blank = set(), 0
    seen: dict[tuple[str, str], Answer] = {}
    for reply in returned.replies:
        task = study.tasks.get(reply.task)
        if task is None:
            raise InputError(f"{reply.where}: this workbook was made from another study.")
        raters.add(task.asking.rater)
        try:
            item = answering.asked(study, task, reply.wording, reply.question)
            answer = _answer(reply, next(q for q in item.questions if q.id == reply.question))
        except (InputError, ValueError) as error:
            raise InputError(
                f"{reply.where} ('{reply.value[:40]}'): {str(error).rstrip('.')}."
            ) from error
        if answer is None:
            blank += 1
            continue
        if seen.setdefault((task.id, reply.question), answer) != answer:
            raise InputError(f"{reply.where} is a second, different answer to the same question.")
        submission = f"{returned.digest}:{task.id}:{reply.question}"
        changed = study.ratings.answers(task.asking, item).get(reply.question) != answer
        new = changed and answering.record(
            study, task, reply.wording, reply.question, answer, submission
        )
        result.tally("ratings", new=new)
    for rater in raters:
        _require_consent(study, rater, returned)
    names = ", ".join(study.people.name_of(rater) or rater for rater in raters)
    return [f"From {names}. Left blank: {count(blank, 'question')} of {len(returned.replies):,}."]


def _answer(reply: Reply, question: Question) -> Answer | None:
    wordings = [level.wording for level in question.levels]
    try:
        value = level_of(reply.value, wordings, yes_or_no=question.kind == "flag")
    except ValueError as error:
        raise ValueError(f"it {error}") from error
    if len(reply.note) > MAX_COMMENT:
        raise ValueError(f"its note is longer than {MAX_COMMENT:,} characters")
    if value is not None:
        return Answer(value=value, comment=reply.note)
    # A note beside no answer is kept, since somebody took the trouble.
    untold = reply.note or spelt(reply.value).key in CANT_TELL
    return Answer(state="cant_tell", comment=reply.note) if untold else None


def _require_consent(study: Study, rater: str, returned: Returned) -> None:
    """The text may have changed since the workbook left. What they agreed to then stands."""
    due = consent_due(study, rater, Role.RATER)
    if due and not returned.consent:
        raise InputError(
            f"{returned.name}: its rater has not consented. Ask them to choose “{AGREE}” on the "
            "first sheet, or to agree on their rating page."
        )
    if due and returned.consent == _hash(due):
        agree(study, rater, Role.RATER, due)
