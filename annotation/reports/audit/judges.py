"""Each judge of a study against the outcomes that the panel has settled, and where it errs."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.analysis.panel import Errors, Panel
from annotation.analysis.scored import ScoredRun, in_play, pool
from annotation.llm.judges import is_practice_grade
from annotation.rating.audit.stored import samples
from annotation.reports.audit.faults import Fault, faults_of
from annotation.stats.estimate import share_of
from annotation.study import Study


def panel_of(study: Study, scored: Sequence[ScoredRun]) -> Panel:
    drawn = samples(study)
    rest = (one for one in in_play(scored) if drawn and one.score and _rests_on_scores(one))
    played, scenarios = (
        {one.run.id: passed(one) for one in rest},
        {one.run.scenario for one in scored},
    )
    guided = sum(len(study.halves.guided_readers(name)) for name in scenarios)
    return Panel(drawn, played, study.halves.open_runs(), guided)


def passed(one: ScoredRun) -> bool:
    return bool(one.measures[one.loaded.game.reported[0].name])


def _rests_on_scores(one: ScoredRun) -> bool:
    return one.loaded.game.settles(one.loaded.scenario, one.version) is not None


@dataclass(frozen=True)
class JudgeAudit:
    scenario: str
    judge: str
    #: How many of the runs were played under it.
    played: int
    errors: Errors
    #: Its runs that no round could have drawn.
    outside: int
    #: Of rating that it should yet take to tell.
    minutes: int | None
    #: The commonest first.
    faults: Sequence[Fault]

    def flips_json(self) -> dict[str, Any]:
        errors = self.errors
        return {
            "runs": errors.settled,
            "false_successes": errors.false_successes,
            "false_failures": errors.false_failures,
            "false_success_rate": vars(share_of(len(errors.false_successes), errors.successes)),
        }


@dataclass(frozen=True)
class _Scored:
    passed: bool
    #: Of the final text, if the run is in a round.
    values: Mapping[str, int]
    #: The judge has rated that text, and has not judged the run.
    on_trial: bool = False


def judge_audits(study: Study, scored: Sequence[ScoredRun], panel: Panel) -> list[JudgeAudit]:
    """Those that most runs were played under come first."""
    if not panel.samples:
        return []
    found, played = [], {one.run.id: one.judge for one in in_play(scored)}
    by_judge, scenarios = _by_judge(study, scored, panel)
    for (scenario, judge), runs in by_judge.items():
        outcomes, own = {run: one.passed for run, one in runs.items()}, panel.for_judge(judge)
        # One that read only what the panel did is weighed as a judge of all the runs.
        on_trial = any(one.on_trial for one in runs.values())
        among = (
            [run for run, name in scenarios.items() if name == scenario] if on_trial else [*runs]
        )
        if (errors := own.errors(outcomes, among=among)).runs:
            whole = errors.answer == "open" and len(among) == len(runs)
            minutes = own.minutes_to_settle(outcomes) if whole else None
            found.append(
                JudgeAudit(
                    scenario,
                    judge,
                    sum(played[run] == judge for run in runs),
                    errors,
                    len(set(among).difference(own.learnt)) - errors.runs,
                    None if minutes is None else 5 * max(1, math.ceil(minutes / 5)),
                    faults_of(study, panel, judge, {run: runs[run].values for run in errors.wrong}),
                )
            )
    return sorted(found, key=lambda one: (-one.played, is_practice_grade(one.judge), one.judge))


def _by_judge(
    study: Study, scored: Sequence[ScoredRun], panel: Panel
) -> tuple[dict[tuple[str, str], dict[str, _Scored]], dict[str, str]]:
    """By scenario and judge, and each run's scenario.

    A judge that rated a round's texts has outcomes too, by those ratings.
    """
    pools = pool(scored, "run.scenario", "judge")
    counted = [one for each in pools for one in each.runs if panel.rests_on_scores(one.run.id)]
    scenarios = {one.run.id: one.run.scenario for one in counted}
    items = study.items.several(e.item for e in study.rounds.sampled() if e.part == "whole")
    finals = {item.run: item for item in items.values() if item.run in panel.read}
    names = {question.hash: question.id for question in study.snapshots.questions()}
    rated: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for round_id in (one.round for one in panel.samples):
        for item, wording, judge, value in study.ratings.votes(round_id, people=False):
            if item in items and value is not None:
                rated[item][judge][names[wording]] = value
    found: dict[tuple[str, str], dict[str, _Scored]] = defaultdict(dict)
    for run, (case, _) in panel.read.items():
        if run in scenarios and run in finals:
            # Runs with the same text are one case to the panel, and so to a judge on trial.
            for judge, values in (rated[case.item] | rated[finals[run].id]).items():
                if values.keys() >= set(case.questions):
                    outcome = case.outcome(values)
                    found[scenarios[run], judge][run] = _Scored(outcome, values, on_trial=True)
    for one in counted:
        final = finals.get(one.run.id)
        given = one.score["ratings"][final.key] if final and one.score else {}
        found[one.run.scenario, str(one.judge)][one.run.id] = _Scored(passed(one), given)
    return found, scenarios
