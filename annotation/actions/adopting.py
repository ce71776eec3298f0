"""Put a judge in force, and go back."""

from collections.abc import Mapping
from typing import Any

from annotation.core.errors import InputError
from annotation.llm.names import guides_in
from annotation.play.plan import checked
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.study import Study


def adoption_plan(study: Study, judge: str, scenario: str | None = None) -> dict[str, Any]:
    """Give the plan that has a judge read the runs, by the latest rubric that any was read by."""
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
    with study.writing():
        standing = {name: one.judge for name, one in study.adoptions.standing().items()}
        for scenario, judge in work.judge_by_scenario.items():
            if standing.get(scenario) != judge:
                study.adoptions.add(scenario, judge)
                study.actions.add(by, f"adopted the judge {judge} for {scenario}")


def revert_judge(study: Study, by: str, scenario: str | None = None) -> None:
    """Go back to the protocol's judge, or the one in play. Every score stays stored."""
    known = sorted({run.scenario for run in study.runs.all()})
    if scenario is not None and scenario not in known:
        raise InputError(f"No run is of '{scenario}'. Choose from: {', '.join(known) or 'none'}.")
    with study.writing():
        for name, one in study.adoptions.standing().items():
            if scenario in {None, name}:
                study.adoptions.add(name, None)
                study.actions.add(by, f"went back from the judge {one.judge} for {name}")
