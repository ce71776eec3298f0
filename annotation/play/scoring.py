"""A finished run as one judge read it: worked out once, by its game, and then kept in the study."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypedDict

from pydantic_core import to_json

from annotation.core.base import AnyGame, Ratings, Text
from annotation.core.errors import ScenarioError
from annotation.core.files import PACKAGE
from annotation.play.state import Play
from annotation.study import Study
from annotation.study.ratings import Asking
from annotation.study.runs import Run, Scoring


class ScoredText(TypedDict):
    """What a run's score holds about one of its texts."""

    questions: Sequence[str]
    #: It stands by itself, or is the run's last draft.
    final: bool
    #: The questions on which one level more or less would change how the run ends.
    pivotal: Sequence[str]


class Score(TypedDict):
    """A finished run's results by one judge, as JSON data. Most come from `Game` methods."""

    measures: Mapping[str, float | None]
    categories: Mapping[str, Sequence[str]]
    details: Mapping[str, Any]
    #: Each has the fields of a `Failure`.
    failures: Sequence[Mapping[str, Any]]
    fails_regardless: bool
    worth: float
    ratings: Ratings
    #: By key, in the order written.
    texts: Mapping[str, ScoredText]


def as_played(run: Run) -> Scoring:
    """Return the key of a run's score under the judge and rubric that it was played with."""
    return Scoring(run.id, run.terms.judge or "", run.rubric_id)


def is_final(text: Text, written: Sequence[Text]) -> bool:
    """Say whether a text stands by itself, or is the last that its run wrote."""
    return text.final or text is written[-1]


def keep_score(study: Study, play: Play, scoring: Scoring | None = None) -> None:
    """Compute and store a finished run's score if it has none, so that no reader replays it."""
    scoring = scoring or as_played(play.run)
    if play.finished and scoring not in study.scores.stored(stamp(), scoring.run):
        with suppress(ScenarioError):  # Whoever asks for the figures is told.
            work_out(study, play, scoring)
        study.scores.flush(writing=True)


def work_out(study: Study, play: Play, scoring: Scoring) -> str:
    """Compute a run's score by one judge and rubric as JSON, and queue it to be stored."""
    game, state, last_rating = play.game, play.state, study.scores.last_rating()
    is_played = scoring == as_played(play.run)
    written = game.texts(state)
    # A measure over only some of a finished game's texts would pass for one over all.
    played = play.ratings if play.rated else {}
    ratings = played if is_played else ratings_by(study, scoring, game, written)
    measures = game.measures(state, ratings)
    texts, met = {}, play.loaded.as_met(play.run.terms.version, play.run.terms.seed)
    for text in written if is_played else ():
        final = is_final(text, written)
        pivotal = game.pivotal(met, state, ratings, text.key) if final else ()
        texts[text.key] = ScoredText(questions=text.questions, final=final, pivotal=pivotal)
    score = Score(
        measures=measures,
        categories=game.classify(state, ratings),
        details=game.details(state),
        failures=[vars(one) for one in game.failures(state, ratings)],
        fails_regardless=game.fails_regardless(state),
        worth=game.score_if_passed(state, ratings),
        ratings=ratings,
        texts=texts,
    )
    body = to_json(score).decode()
    study.scores.keep(scoring, stamp(), body, last_rating)
    return body


def ratings_by(study: Study, scoring: Scoring, game: AnyGame, written: Sequence[Text]) -> Ratings:
    """Give a judge's stored values for those of a run's texts that have all their answers.

    A rejudging may be of final drafts only. An imported output need have only some of them.
    """
    rubric, ratings = study.snapshots.rubric(scoring.rubric_id), {}
    for stored in study.items.of_run(scoring.run):
        if stored.whole:
            item = stored.as_item(rubric, rubric.askable(stored.facts, optional=True, drawn=True))
            answers = study.ratings.answers(Asking(scoring.judge), item)
            ratings[stored.key] = {q: a.value for q, a in answers.items() if a.value is not None}
    if game.judging == "on file":
        return ratings
    return {
        t.key: ratings[t.key]
        for t in written
        if ratings.get(t.key, {}).keys() >= {*t.questions} and t.key in ratings
    }


@cache
def stamp() -> str:
    """Return a hash of this package's source, so that other code's stored scores are not used."""
    files = sorted(PACKAGE.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
