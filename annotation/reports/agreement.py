"""Agreement on each question: among the panel, and of each judge with the panel."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from annotation.games.rubric import Question
from annotation.judges import is_practice_grade
from annotation.rating.guessing import AUTHOR
from annotation.stats.alpha import Level, alpha
from annotation.stats.estimate import Estimate
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Asking

#: Values by item, then by rater.
_Values = Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class JudgeAgreement:
    """Between a judge and the panel's answer: its lower median, so that a tied flag is no.

    Items that shaped a ruling are left out, since the rubric now gives their answers away.
    """

    alpha: Estimate
    #: On how many of the `alpha.n` items the two are equal.
    same: int


@dataclass(frozen=True)
class QuestionAgreement:
    question: Question
    level: Level
    #: Items and people with at least one value from the panel.
    items: int
    raters: int
    cant_tell: int
    panel: Estimate
    judges: dict[str, JudgeAgreement]


@dataclass(frozen=True)
class Agreement:
    questions: dict[str, QuestionAgreement]
    raters: int

    @property
    def waiting_for(self) -> str | None:
        """What has to happen before there is more to show."""
        questions = self.questions.values()
        if not self.raters:
            return "Waiting for the first ratings by a person. None are ever made up."
        if self.raters == 1:
            return (
                "One person has rated, so judges are compared with that person. Agreement among "
                "the panel is waiting for a second rater."
            )
        if all(question.panel.n < 2 for question in questions):
            return "Waiting for two raters to answer the same question on at least two items."
        return None

    def as_json(self) -> dict[str, Any]:
        return {
            "questions": {name: _json(found) for name, found in self.questions.items()},
            "waiting_for": self.waiting_for,
        }


def agreement(study: Study) -> Agreement:
    """Independent first showings only, and never across two wordings of a question."""
    texts = {item.id: item.text_id for item in study.items.all()}
    values: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    unsure: dict[str, int] = defaultdict(int)
    people = set()
    for rating in study.ratings.current():
        rater = rating.asking.rater
        if rating.asking != Asking(rater):
            continue
        if rating.answer.value is not None:
            values[rating.question][rating.item][rater] = rating.answer.value
        if kind_of(rater) == PERSON:
            people.add(rater)
            unsure[rating.question] += rating.answer.state == "cant_tell"

    questions: dict[str, QuestionAgreement] = {}
    wordings = [question for question in study.snapshots.questions() if question != AUTHOR]
    shaped = study.proposals.shaped()
    latest = {question.id: question.hash for question in wordings}
    for question in wordings:
        superseded = latest[question.id] != question.hash
        name = f"{question.id}@{question.hash[:8]}" if superseded else question.id
        used = {item for item, ruled in shaped if ruled == question.id}
        given = values[question.hash]
        questions[name] = _question(question, given, texts, unsure[question.hash], used)
    return Agreement(questions, len(people))


def _question(
    question: Question, values: _Values, texts: Mapping[str, str], cant_tell: int, shaped: set[str]
) -> QuestionAgreement:
    level: Level = "ordinal" if question.kind == "scale" else "nominal"
    raters = {rater for given in values.values() for rater in given}
    people = {rater for rater in raters if kind_of(rater) == PERSON}
    panel = {
        item: answers
        for item, given in values.items()
        if (answers := [value for rater, value in given.items() if rater in people])
    }
    judges = {}
    for judge in sorted(raters - people):
        shared = [item for item in panel if judge in values[item] and item not in shaped]
        pairs = [(values[item][judge], median_low(panel[item])) for item in shared]
        found = alpha(pairs, [texts[item] for item in shared], level)
        judges[judge] = JudgeAgreement(found, same=sum(a == b for a, b in pairs))
    among = alpha(list(panel.values()), [texts[item] for item in panel], level)
    return QuestionAgreement(question, level, len(panel), len(people), cant_tell, among, judges)


def _alpha_json(estimate: Estimate) -> dict[str, Any]:
    missing = "alpha" if estimate.value is None else "alpha_ci"
    return {
        "alpha": estimate.value,
        "alpha_ci": estimate.ci,
        "n": estimate.n,
        "notes": {missing: estimate.note} if estimate.note else {},
    }


def _json(found: QuestionAgreement) -> dict[str, Any]:
    return {
        "level": found.level,
        "items": found.items,
        "raters": found.raters,
        "cant_tell": found.cant_tell,
        **_alpha_json(found.panel),
        "judges": {
            name: {
                **_alpha_json(judge.alpha),
                "same": judge.same,
                "practice_grade": is_practice_grade(name),
            }
            for name, judge in found.judges.items()
        },
    }
