"""What a researcher should look at before trusting a model judge's scores."""

from dataclasses import dataclass
from typing import Literal

from annotation.games.answers import Sampled
from annotation.study import Study


@dataclass(frozen=True)
class Mark:
    #: "addressed": the text speaks to its judge. "unquoted": a score above 0 has no real quote.
    kind: Literal["addressed", "unquoted"]
    run: str | None
    text: str
    judge: str
    #: The words aimed at the judge, or the question's id.
    detail: str


def marks(study: Study) -> list[Mark]:
    items = {item.id: item for item in study.items.all()}
    questions = {question.hash: question.id for question in study.snapshots.questions()}
    found = []
    for rating in study.ratings.marked():
        item, answer, judge = items[rating.item], rating.answer, rating.asking.rater
        if isinstance(answer, Sampled) and answer.addressed:
            words = item.body[slice(*answer.addressed)]
            found.append(Mark("addressed", item.run, item.key, judge, words))
        if isinstance(answer, Sampled) and answer.unquoted:
            found.append(Mark("unquoted", item.run, item.key, judge, questions[rating.question]))
    return list(dict.fromkeys(found))
