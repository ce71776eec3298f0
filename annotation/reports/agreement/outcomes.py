"""What the judge does to the result: the votes held again on the panel's scores."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from annotation import driver
from annotation.games.base import Measure
from annotation.reports.results import Measured, measure_runs, measured
from annotation.stats import estimate
from annotation.stats.corrected import Checked, corrected_rate
from annotation.stats.estimate import Estimate
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.runs import Run


@dataclass(frozen=True)
class Revoted:
    """A run whose final draft was in a random sample, by its judge and by the panel."""

    played: Measured
    by_panel: dict[Measure, float | None]
    probability: float

    @property
    def flip(self) -> int:
        """-1 if the judge called a failure a success, 1 for the reverse, and otherwise 0."""
        gaps = (
            (self.by_panel[measure] or 0) - (value or 0)
            for measure, value in self.played.values.items()
            if measure.outcome
        )
        return int(next(filter(None, gaps), 0))


@dataclass(frozen=True)
class Flips:
    """Of one judge's sampled runs. The shares describe that sample, and are not weighted."""

    runs: int
    false_successes: list[str]
    false_failures: list[str]
    #: Of the runs that the judge called successes, the share that the panel calls failures.
    false_success_rate: Estimate


@dataclass(frozen=True)
class CorrectedRow:
    first: Run
    by_judge: Estimate
    corrected: Estimate


@dataclass(frozen=True)
class Outcomes:
    flips: dict[str, Flips]
    rows: list[CorrectedRow]

    def as_json(self) -> dict[str, Any]:
        return {
            "flips": {
                judge: vars(found) | {"false_success_rate": vars(found.false_success_rate)}
                for judge, found in self.flips.items()
            },
            "corrected": [
                {
                    "scenario": row.first.scenario,
                    "version": row.first.terms.version,
                    "player": row.first.player,
                    "judge": row.first.terms.judge,
                    "rubric": row.first.rubric_number,
                    "by_judge": vars(row.by_judge),
                    "corrected": vars(row.corrected),
                }
                for row in self.rows
            ],
        }


def outcomes(study: Study) -> Outcomes:
    revoted = _revoted(study)
    if not revoted:
        return Outcomes({}, [])
    by_judge = defaultdict(list)
    for one in revoted.values():
        by_judge[str(one.played.run.terms.judge)].append(one)
    conditions = defaultdict(list)
    scenarios = {one.played.run.scenario_hash for one in revoted.values()}
    for played in measure_runs(study):
        if played.run.finished_at and played.run.scenario_hash in scenarios:
            conditions[played.condition].append(played)
    rated = [g for g in conditions.values() if next(iter(g[0].values)).aggregate == "rate"]
    rows = [_corrected(group, revoted) for group in rated]
    return Outcomes({judge: _flips(found) for judge, found in by_judge.items()}, rows)


def _revoted(study: Study) -> dict[str, Revoted]:
    """The sampled runs on whose final draft the panel has answered every deciding question."""
    rounds = {round_.id: round_ for round_ in study.rounds.all() if round_.staffing.sampling}
    entries = [e for e in study.rounds.sampled() if e.part == "whole" and e.round in rounds]
    chances = {entry.round: entry.probability or 0.0 for entry in entries}
    items = study.items.several(entry.item for entry in entries if entry.run)
    wordings = {
        question.hash: (n, question.id) for n, question in enumerate(study.snapshots.questions())
    }
    votes: dict[str, dict[tuple[int, str], list[int]]] = defaultdict(lambda: defaultdict(list))
    for rating in study.ratings.of_items(items):
        independent = (
            rating.asking.purpose == "independent" and kind_of(rating.asking.rater) == PERSON
        )
        if independent and rating.answer.value is not None:
            votes[rating.item][wordings[rating.question]].append(rating.answer.value)

    found = {}
    for item, given in votes.items():
        # Sorted by age, so that of a question's wordings the latest that was answered stands.
        values = {question: median_low(given[age, question]) for age, question in sorted(given)}
        play, key = driver.replay(study, str(items[item].run)), items[item].key
        in_play = play.ratings.get(key, {}) if play.game.judging == "in play" else {}
        if set(play.game.deciding(play.loaded.scenario)) & set(in_play) <= set(values) and in_play:
            again = play.game.measures(play.state, {**play.ratings, key: {**in_play, **values}})
            missed = math.prod(
                1 - p for n, p in chances.items() if play.run.id in rounds[n].staffing.frame
            )
            by_panel = {measure: again[measure.name] for measure in play.game.reported}
            found[play.run.id] = Revoted(measured(play), by_panel, 1 - missed)
    return found


def _flips(found: Sequence[Revoted]) -> Flips:
    def succeeded(one: Revoted) -> bool:
        return one.flip < 0 or all(v for measure, v in one.played.values.items() if measure.outcome)

    return Flips(
        runs=len(found),
        false_successes=[one.played.run.id for one in found if one.flip < 0],
        false_failures=[one.played.run.id for one in found if one.flip > 0],
        false_success_rate=estimate.rate([one.flip < 0 for one in found if succeeded(one)]),
    )


def _corrected(group: Sequence[Measured], revoted: dict[str, Revoted]) -> CorrectedRow:
    """By the game's first measure."""
    measure = next(iter(group[0].values))
    judged = [played.values[measure] or 0.0 for played in group]
    sample = [
        Checked(played.values[measure] or 0.0, one.by_panel[measure] or 0.0, one.probability)
        for played in group
        if (one := revoted.get(played.run.id))
    ]
    return CorrectedRow(group[0].run, estimate.rate(judged), corrected_rate(judged, sample))
