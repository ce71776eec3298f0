"""From a disagreement to a ruling: propose it, try it on the panel, and adopt it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high, median_low
from typing import Literal

from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT, Answer, Precedent, Question, Rubric, Ruling, Sampled
from annotation.rating import doubts
from annotation.rating.blinding import shown_item
from annotation.rating.design import question_of
from annotation.rating.passages import without_number
from annotation.rating.review import blinded
from annotation.rating.rounds import practice_entries
from annotation.rating.timing import expected_seconds
from annotation.rating.votes import votes_on
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Asking, Rating
from annotation.study.rounds import Entry, Staffing
from annotation.study.snapshots import Proposal

MAX_EXAMPLES = 10
#: One rater is no panel.
LEAST_VOTES = 2
#: A longer example is tried, but not quoted in the rubric.
_LONGEST_PRECEDENT = 600
_EVERYONE = 500

TrialResult = Literal["waiting", "supported", "overruled", "split"]


@dataclass(frozen=True)
class Dispute:
    """The answers to one question on one item, where raters or judges disagree or find no fit."""

    item: StoredItem
    question: Question
    #: Independent answers, by rater.
    panel: dict[str, Answer]
    judges: dict[str, Answer]
    adjudicated: Answer | None
    #: Its run would end otherwise on one of the answers given than on another.
    changes_vote: bool = False

    @property
    def causes(self) -> list[str]:
        panel, judges = _values(self.panel), _values(self.judges)
        samples = [a.split for a in self.judges.values() if isinstance(a, Sampled)]
        found = {
            "The panel is split": len(set(panel)) > 1,
            "A rater finds that no answer fits": any(
                answer.uncovered for answer in self.panel.values()
            ),
            "A judge differs from the panel": bool(panel)
            and any(not median_low(panel) <= value <= median_high(panel) for value in judges),
            "The judges are split": len(set(judges)) > 1,
            "A judge's own samples are split": any(samples),
        }
        return [cause for cause, holds in found.items() if holds]

    @property
    def values(self) -> set[int]:
        """The levels that the panel and the judges gave."""
        return {*_values(self.panel), *_values(self.judges)}

    @property
    def weight(self) -> tuple[bool, bool, int, int]:
        """A sort key that is highest for the disputes which matter most."""
        spread = max(self.values, default=0) - min(self.values, default=0)
        return self.changes_vote, bool(self.panel), len(self.causes), spread


def disputes(study: Study, scenario: str, rubric: Rubric) -> list[Dispute]:
    """List the disputes under this rubric's wording, the sealed ones among them.

    Those that change a vote come first, and then those that people have a part in.
    """
    contested = study.ratings.contested()
    items = study.items.several({rating.item for rating in contested}, scenario)
    questions = {question.hash: question for question in rubric.questions.values()}
    grouped = defaultdict(list)
    for rating in contested:
        if rating.item in items and rating.question in questions:
            grouped[rating.item, rating.question].append(rating)
    found = (_dispute(items[item], questions[q], ratings) for (item, q), ratings in grouped.items())
    disputed = [one for one in found if one.causes]
    votes = votes_on(study, [one.item for one in disputed if len(one.values) > 1])
    weighed = (
        replace(one, changes_vote=vote.turns_on(one.item, one.question, one.values))
        if (vote := votes.get(one.item.text_id))
        else one
        for one in disputed
    )
    return sorted(weighed, key=lambda one: one.weight, reverse=True)


def _dispute(item: StoredItem, question: Question, ratings: Sequence[Rating]) -> Dispute:
    own = {r.asking.rater: r.answer for r in ratings if r.asking.purpose == "independent"}
    settled = [r.answer for r in ratings if r.asking.purpose == "adjudicated"]
    return Dispute(
        item,
        question,
        {rater: answer for rater, answer in own.items() if kind_of(rater) == PERSON},
        {rater: answer for rater, answer in own.items() if kind_of(rater) != PERSON},
        settled[-1] if settled else None,
    )


def _values(answers: dict[str, Answer]) -> list[int]:
    return [answer.value for answer in answers.values() if answer.value is not None]


@dataclass(frozen=True)
class Example:
    """An example for a proposed ruling, as a study's item or new words, with its proposed level."""

    value: int
    item: str | None = None
    words: str = ""


@dataclass(frozen=True)
class TriedExample:
    """One example of a proposed ruling, with the level proposed and the raters' answers."""

    item: StoredItem
    words: str
    proposed: int
    answers: dict[str, Answer]

    @property
    def votes(self) -> Counter[int]:
        return Counter(answer.value for answer in self.answers.values() if answer.value is not None)

    @property
    def majority(self) -> int | None:
        """The level that more than half of the raters gave, or None if none or too few answered."""
        votes = self.votes
        enough = votes.total() >= LEAST_VOTES
        return next((v for v, n in votes.items() if enough and 2 * n > votes.total()), None)


@dataclass(frozen=True)
class RulingTrial:
    """A proposed ruling, with the raters' answers to its examples so far."""

    proposal: Proposal
    question: Question
    examples: list[TriedExample]
    #: The trial is closed, whether or not the ruling was adopted.
    closed: bool
    rubric_number: int | None

    @property
    def verdict(self) -> TrialResult:
        if any(tried.votes.total() < LEAST_VOTES for tried in self.examples):
            return "waiting"
        if any(tried.majority not in {None, tried.proposed} for tried in self.examples):
            return "overruled"
        return "split" if any(tried.majority is None for tried in self.examples) else "supported"


def rubric_in_force(study: Study, loaded: Loaded) -> Rubric:
    """Return a scenario's rubric with the rulings that the study has adopted."""
    return study.proposals.in_force(loaded.scenario.name, loaded.scenario.rubric)


def propose(
    study: Study,
    loaded: Loaded,
    proposer: str,
    question: str,
    text: str,
    examples: Sequence[Example],
) -> Proposal:
    """Propose a ruling, and open a trial round in which every rater answers its examples.

    Raters meet them among their other items and in the present wording. The same proposal again
    returns the one that is on trial.
    """
    text, rubric = _ruling_text(text), rubric_in_force(study, loaded)
    if not 1 <= len(examples) <= MAX_EXAMPLES:
        raise InputError(f"A ruling needs from 1 to {MAX_EXAMPLES} examples.")
    with study.writing():
        entries = [
            _entry(study, loaded, question_of(rubric, question, e.value), e) for e in examples
        ]
        if len({entry.item for entry in entries}) < len(entries):
            raise InputError("The same example is given twice.")
        for found in (tally(study, one) for one in study.proposals.all() if one.text == text):
            tried = {(one.item.id, one.proposed) for one in found.examples}
            same = tried == {(entry.item, entry.expected) for entry in entries}
            if same and found.proposal.question == question and not found.closed:
                return found.proposal
        rubric_id = study.snapshots.keep_rubric(loaded.scenario.name, rubric)
        staffing = Staffing(raters=_EVERYONE, per_item=_EVERYONE)
        entries += practice_entries(study, loaded)
        trial = study.rounds.add("trial", "", loaded.hash, rubric_id, staffing, entries)
        return study.proposals.add(trial.id, proposer, question, text)


def tally(study: Study, proposal: Proposal) -> RulingTrial:
    """Gather the raters' answers to the examples of a proposed ruling."""
    trial = study.rounds.get(proposal.trial)
    rubric = study.snapshots.rubric(trial.rubric_id)
    question = rubric.questions[proposal.question]
    entries = [entry for entry in study.rounds.entries(trial.id) if entry.part == "example"]
    ratings = [
        rating
        for rating in study.ratings.of_items(entry.item for entry in entries)
        if (rating.question, rating.asking.purpose) == (question.hash, "trial")
    ]
    examples = []
    for entry in entries:
        stored = study.items.get(entry.item)
        shown = shown_item(stored, rubric, (), "")
        answers = {r.asking.rater: r.answer for r in ratings if r.item == entry.item}
        examples.append(
            TriedExample(stored, shown.text[shown.start : shown.stop], entry.expected or 0, answers)
        )
    numbers = study.snapshots.rubric_ids(proposal.scenario)
    number = numbers.index(proposal.rubric_id) + 1 if proposal.rubric_id else None
    return RulingTrial(proposal, question, examples, trial.closed_at is not None, number)


def adopt(study: Study, trial: int, adopter: str, reworded: str | None = None) -> None:
    """Add a tried ruling to the rubric. One that the panel overruled must be `reworded` first."""
    with study.writing():
        found = tally(study, study.proposals.get(trial))
        proposal = found.proposal
        if found.closed:
            raise InputError("This proposal was withdrawn. Propose it again.")
        if found.verdict in {"waiting", "split"}:
            raise InputError(
                "A ruling is adopted only once the panel has a reading of its examples."
            )
        text = _ruling_text(reworded or proposal.text)
        if found.verdict == "overruled" and text == proposal.text:
            raise InputError("The panel overruled this wording. Reword it to say what they found.")
        settled = [
            (tried, value) for tried in found.examples if (value := tried.majority) is not None
        ]
        precedents = [
            Precedent(words=without_number(tried.words) or tried.words, value=value)
            for tried, value in settled
            if len(tried.words) <= _LONGEST_PRECEDENT
        ]
        ruling = Ruling(question=proposal.question, text=text, precedents=tuple(precedents))
        loaded = study.snapshots.latest()[proposal.scenario]
        rubric = rubric_in_force(study, loaded).with_rulings([ruling])
        if ruling not in rubric.rulings:
            raise InputError("The scenario's rubric no longer has this question as it was tried.")
        study.proposals.adopt(trial, ruling, study.snapshots.keep_rubric(proposal.scenario, rubric))
        study.rounds.set_closed(trial, closed=True)
        for round_ in study.rounds.all():
            if (round_.scenario, round_.kind) == (proposal.scenario, "sample"):
                moved = study.snapshots.rubric(round_.rubric_id).with_rulings([ruling])
                study.rounds.move_on(round_.id, study.snapshots.keep_rubric(round_.scenario, moved))
        for tried, value in settled:
            adjudicate(
                study,
                rubric,
                adopter,
                tried.item,
                proposal.question,
                Answer(value=value, comment=text),
            )


def adopted(study: Study, trial: int) -> RulingTrial:
    """Return the tally of an adopted ruling. Raise InputError if it has not been adopted."""
    found = tally(study, study.proposals.get(trial))
    if found.rubric_number is None:
        raise InputError("This ruling has not been adopted.")
    return found


def adjudicate(
    study: Study, rubric: Rubric, by: str, stored: StoredItem, question: str, answer: Answer
) -> bool:
    """Record an adjudicated answer, and say whether it is new. No agreement figure counts it."""
    asking, wording = Asking(by, 1, "adjudicated"), rubric.questions[question]
    settled = [
        (one.asking, one.answer)
        for one in study.ratings.of_items([stored.id])
        if (one.asking.purpose, one.question) == ("adjudicated", wording.hash)
    ]
    return settled[-1:] != [(asking, answer)] and study.ratings.add(asking, stored, wording, answer)


def _ruling_text(text: str) -> str:
    text = " ".join(text.split())
    if not text:
        raise InputError("Write the ruling.")
    if len(text) > MAX_COMMENT:
        raise InputError(f"A ruling may have at most {MAX_COMMENT:,} characters.")
    return text


def _entry(study: Study, loaded: Loaded, question: Question, example: Example) -> Entry:
    """Store a ruling's example as a blinded item, and return its entry for the trial round."""
    if example.item:
        stored = study.items.get(example.item)
        own = study.snapshots.scenario(study.items.scenario_of(stored.text_id)).scenario.name
        if own != loaded.scenario.name:
            raise InputError(f"Item {stored.id} is of '{own}', not of '{loaded.scenario.name}'.")
    elif 0 < len(words := example.words.strip()) <= MAX_COMMENT:
        facts = dict.fromkeys(loaded.scenario.rubric.facts, True)
        stored, _ = study.items.keep_loose(loaded.hash, "example", "example", words, facts)
    else:
        raise InputError(f"An example needs from 1 to {MAX_COMMENT:,} characters.")
    [text] = blinded(study, loaded, [stored], alone=True)
    if waiting := doubts.undecided(study, loaded, [text] if stored.edits is None else []):
        raise doubts.refusal(waiting)
    study.items.fix_edits({stored.text_id: text.shown.edits})
    seconds = expected_seconds(stored.body[stored.start : stored.stop], 1)
    return Entry(stored.id, "example", (question.id,), seconds, expected=example.value)
