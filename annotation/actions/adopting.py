"""Adopt a judge as the one whose scores a scenario's results use, or revert that."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.analysis.scored import Rescored, rescorings, scored_runs
from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.llm.judges import require_guidance
from annotation.llm.names import guides_in
from annotation.play.outside import is_outside
from annotation.play.plan import checked
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.rating.design import choose_scenario
from annotation.reports.tuning import EVERY, import_step
from annotation.study import Study


def adoption_plan(study: Study, judge: str, scenario: str | None = None) -> dict[str, Any]:
    """Return the plan to rejudge a scenario with `judge`, by the latest rubric used on it."""
    guided = (study.guides.get(number).scenario for number in guides_in(judge))
    scenario = scenario or next(guided, None)
    played = {run.id: run.rubric_id for run in study.runs.all() if run.scenario == scenario}
    numbers = study.snapshots.rubric_numbers()
    later = [
        numbers[one.rubric_id]
        for one in study.runs.rejudgings()
        if one.run in played and one.rubric_id != played[one.run]
    ]
    plan = {"judge": judge, "scenario": scenario}
    return plan | {"rubric": str(max(later))} if later else plan


def adopt_judge(study: Study, by: str, plan: Mapping[str, Any]) -> None:
    """Put a rejudging's judge in force, for each scenario whose runs it is to read."""
    work = Rejudge(study, checked(RejudgePlan, plan))
    if work.survey(study).jobs:
        study.require_real("adopt a judge")
        work.plan.require_ready(work.models)
    _put_in_force(study, by, work.judge_by_scenario)


@dataclass(frozen=True)
class ImportedScores:
    """How far an outside judge has scored a scenario's outputs."""

    scenario: str
    judge: str
    outputs: int
    scored: int
    #: The outputs that it has scored, each beside the first judge's scores.
    rescored: list[Rescored]

    @property
    def to_import(self) -> str | None:
        """Say how many scores the judge lacks and how to import them, or return None."""
        if self.scored == self.outputs:
            return None
        said = (
            f"{self.judge} has scored {self.scored:,} of {count(self.outputs, 'output')}. Results "
            "are shown by it once it has scored them all."
        )
        return import_step(said, EVERY, self.scenario, self.judge)


def imported_scores(study: Study, judge: str, scenario: str | None) -> ImportedScores | None:
    """Count the outputs that an outside judge has scored. None for any other judge."""
    guided = (study.guides.get(number).scenario for number in guides_in(judge))
    names = [name] if (name := scenario or next(guided, None)) else list(study.outputs.editions())
    found = []
    for loaded in (choose_scenario(study, name) for name in names):
        if is_outside(study, loaded, judge):
            require_guidance(judge, loaded, study.guides.get)
            name = loaded.scenario.name
            runs = [run for run in study.runs.all() if run.scenario == name]
            scored = scored_runs(study, runs)
            own = {one.run.id for one in scored if one.judge == judge and one.score}
            again = sorted(rescorings(scored), key=lambda one: one.after.rubric_number)
            latest = {r.after.run.id: r for r in again if r.after.judge == judge and r.before.score}
            found.append(ImportedScores(name, judge, len(runs), len(own), list(latest.values())))
    if len(read := [one for one in found if one.scored]) > 1:
        known = ", ".join(one.scenario for one in read)
        raise InputError(f"{judge} has scored {known}.", command="Name one with --scenario.")
    return next(iter(read or found), None)


def adopt_imported(study: Study, by: str, found: ImportedScores) -> None:
    """Put an outside judge in force. Refuse if that judge has scored no output."""
    if not found.scored:
        raise InputError(found.to_import or f"'{found.scenario}' has no outputs with an author.")
    _put_in_force(study, by, {found.scenario: found.judge})


def _put_in_force(study: Study, by: str, judges: Mapping[str, str]) -> None:
    """Record and log the adoption of each scenario's judge, unless it is adopted already."""
    with study.writing():
        standing = {name: one.judge for name, one in study.adoptions.standing().items()}
        for scenario, judge in judges.items():
            if standing.get(scenario) != judge:
                study.adoptions.add(scenario, judge)
                study.actions.add(by, f"adopted the judge {judge} for {scenario}")


def revert_judge(study: Study, by: str, scenario: str | None = None) -> None:
    """Revert to the protocol's judge, or the one used in play. Every score stays stored."""
    known = sorted({run.scenario for run in study.runs.all()})
    if scenario is not None and scenario not in known:
        raise InputError(f"No run is of '{scenario}'. Choose from: {', '.join(known) or 'none'}.")
    with study.writing():
        for name, one in study.adoptions.standing().items():
            if scenario in {None, name}:
                study.adoptions.add(name, None)
                study.actions.add(by, f"went back from the judge {one.judge} for {name}")
