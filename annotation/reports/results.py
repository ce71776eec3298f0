"""Each run's measures, and their aggregate for each condition."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from annotation import driver
from annotation.games.base import Measure
from annotation.judges import is_practice_grade
from annotation.stats import estimate
from annotation.stats.estimate import Estimate
from annotation.study import Study
from annotation.study.runs import Run


@dataclass(frozen=True)
class Measured:
    """A run with its measures, which are all null until it is finished."""

    run: Run
    values: dict[Measure, float | None]


@dataclass(frozen=True)
class ResultRow:
    """Runs under one condition. `first` stands for them all in everything but seed and time."""

    first: Run
    runs: int
    unfinished: int
    measures: dict[Measure, Estimate]

    def as_json(self) -> dict[str, Any]:
        run = self.first
        return {
            "scenario": run.scenario,
            "scenario_hash": run.scenario_hash,
            "version": run.terms.version,
            "player": run.player,
            "privileged": run.privileged,
            "judge": run.terms.judge,
            "practice_grade": is_practice_grade(run.terms.judge),
            "rubric": run.rubric_number,
            "options": dict(run.terms.options),
            "runs": self.runs,
            "unfinished": self.unfinished,
            "measures": {measure.name: vars(found) for measure, found in self.measures.items()},
        }


def measured(play: driver.Play) -> Measured:
    values = play.game.measures(play.state, play.ratings) if play.finished else {}
    return Measured(play.run, {measure: values.get(measure.name) for measure in play.game.reported})


def measure_runs(study: Study) -> list[Measured]:
    return [measured(driver.replay(study, run.id)) for run in study.runs.all()]


def results(runs: Iterable[Measured]) -> list[ResultRow]:
    conditions: dict[tuple[object, ...], list[Measured]] = defaultdict(list)
    for one in runs:
        run, terms = one.run, one.run.terms
        shared = (run.scenario_hash, run.rubric_id, terms.version, terms.judge)
        conditions[(*shared, json.dumps(terms.options), *terms.seats.items())].append(one)
    return [_row(group) for group in conditions.values()]


def _row(group: list[Measured]) -> ResultRow:
    finished = sum(one.run.finished_at is not None for one in group)
    measures = {}
    for measure in group[0].values:
        values = [value for one in group if (value := one.values[measure]) is not None]
        measures[measure] = (estimate.rate if measure.aggregate == "rate" else estimate.mean)(
            values
        )
    return ResultRow(group[0].run, finished, len(group) - finished, measures)
