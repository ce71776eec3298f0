"""Runs measured by another judge or rubric, beside how they were played."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from annotation import driver
from annotation.games.base import Measure, Ratings
from annotation.judges import is_practice_grade
from annotation.reports.results import Measured, ResultRow, measured, results
from annotation.study import Study
from annotation.study.ratings import Asking
from annotation.study.runs import Rejudging


@dataclass(frozen=True)
class Rejudged:
    """One run. The players saw the replies that the scores of play gave, not these."""

    done: Rejudging
    rubric_number: int
    before: Measured
    after: Measured

    @property
    def changes(self) -> dict[Measure, tuple[float | None, float | None]]:
        """The outcomes that differ."""
        return {
            measure: (value, self.after.values[measure])
            for measure, value in self.before.values.items()
            if measure.outcome and value != self.after.values[measure]
        }

    def as_json(self) -> dict[str, Any]:
        run = self.before.run
        return {
            "run": run.id,
            "player": run.player,
            "version": run.terms.version,
            "seed": run.terms.seed,
            "measures": {
                measure.name: {"before": before, "after": after}
                for measure, (before, after) in self.changes.items()
            },
        }


@dataclass(frozen=True)
class RejudgedRow:
    """The same runs of one condition, measured both ways."""

    first: Rejudged
    before: ResultRow
    after: ResultRow
    changed: int

    def as_json(self) -> dict[str, Any]:
        played, done = self.before.as_json(), self.first.done
        shared = ("scenario", "scenario_hash", "version", "player", "options", "runs")
        return {
            **{key: played[key] for key in shared},
            "judge": done.judge,
            "practice_grade": is_practice_grade(done.judge),
            "rubric": self.first.rubric_number,
            "same_company": done.same_company,
            "changed": self.changed,
            "measures": self.after.as_json()["measures"],
            "played": {key: played[key] for key in ("judge", "rubric", "measures")},
        }


def ratings_by(study: Study, done: Rejudging) -> Ratings:
    rubric, ratings = study.snapshots.rubric(done.rubric_id), {}
    for stored in study.items.of_run(done.run):
        if stored.whole:
            item = stored.blind(rubric, rubric.askable(stored.facts, optional=True))
            answers = study.ratings.answers(Asking(done.judge), item)
            ratings[stored.key] = {q: a.value for q, a in answers.items() if a.value is not None}
    return ratings


def rejudged(study: Study, done: Rejudging) -> Rejudged:
    play = driver.replay(study, done.run)
    values = play.game.measures(play.state, ratings_by(study, done))
    after = Measured(play.run, {measure: values[measure.name] for measure in play.game.reported})
    number = study.snapshots.rubric_ids(play.run.scenario).index(done.rubric_id) + 1
    return Rejudged(done, number, measured(play), after)


def rejudged_rows(runs: Iterable[Rejudged]) -> list[RejudgedRow]:
    groups: dict[tuple[object, ...], list[Rejudged]] = defaultdict(list)
    for one in runs:
        groups[one.done.judge, one.done.rubric_id, *one.before.condition].append(one)
    return [
        RejudgedRow(
            group[0],
            results(one.before for one in group)[0],
            results(one.after for one in group)[0],
            sum(bool(one.changes) for one in group),
        )
        for group in groups.values()
    ]
