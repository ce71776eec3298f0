"""Add a model to a study that has been played: plan its runs, and have the panel check them."""

import json
from collections import Counter
from dataclasses import dataclass
from statistics import median_high
from typing import Any

from annotation.actions.batches import estimate_batch, start_batches
from annotation.actions.panel import draw_round
from annotation.actions.protocol import prepare_freezing
from annotation.actions.roster import ask_for_more
from annotation.analysis.findings import findings
from annotation.analysis.scored import Kind
from annotation.core.errors import InputError
from annotation.play.batch import is_busy
from annotation.play.plan import Entrant, Plan, checked
from annotation.play.players import seated
from annotation.play.playing import Playing
from annotation.play.protocol import Frozen, Protocol, draft_of, in_force, keep_draft, scenario_in
from annotation.play.work import DryRun
from annotation.questions.catalogue import questions_of, with_question_settings
from annotation.questions.planning import Assessed, assess
from annotation.rating import rounds
from annotation.rating.audit import stored
from annotation.rating.audit_growth import admit_later_runs
from annotation.rating.doubts import undecided
from annotation.scenarios import is_shipped
from annotation.study import Study
from annotation.study.snapshots import handle

#: Of a new model's runs, the panel reads at least so many. Three texts give it a figure.
_LEAST_READ = 4
#: The most that one text can need.
_RATERS = 3
_WAITING = "waiting-top-ups"


@dataclass(frozen=True)
class Addition:
    """The batch plans that add one model to a study, with their estimates."""

    model: str
    plans: list[dict[str, Any]]
    estimates: list[DryRun]
    #: The protocol with the model in it, unless there is none or it has the model already.
    amended: Assessed | None

    @property
    def runs(self) -> int:
        return sum(one.runs for one in self.estimates)

    @property
    def cost(self) -> float | None:
        costs = [one.cost for one in self.estimates]
        return None if None in costs else sum(filter(None, costs))


def plan_addition(
    study: Study, model: str, judge: str | None = None, max_cost: float | None = None
) -> Addition:
    """Plan a new model's runs on the other models' terms. `judge` replaces their judge."""
    frozen, own = in_force(study), (judge,) if judge else ()
    amended = None
    if frozen:
        model = seated(model, study.snapshots.scenario(frozen.case_hashes[0])).player
        if model not in frozen.protocol.models:
            amended = _amended(study, frozen, Entrant(player=model, judges=own))
        workplan = amended.checked.workplan if amended else frozen
        batches = (b for b in workplan.batches if model in b.players)
        plans = [workplan.plan_of(b.model_copy(update={"players": (model,)})) for b in batches]
    else:
        plans = _as_the_others(study, model, own)
    given = [one.model_dump(mode="json", exclude_defaults=True) for one in _disjoint(study, plans)]
    estimates = [estimate_batch(study, Playing.kind, plan) for plan in given]
    sizes = [one.runs + one.done for one in estimates]
    for plan, size in zip(given, sizes, strict=True):
        plan["max_cost"] = None if max_cost is None else max_cost * size / sum(sizes)
    return Addition(Playing(plans[0], study=study).pairings[0].player, given, estimates, amended)


def _disjoint(study: Study, plans: list[Plan]) -> list[Plan]:
    """Trim one player's plans so that no run is in two plans, and their costs add up."""
    targets: dict[tuple[str, str, str], Plan] = {}
    for plan in sorted(plans, key=lambda one: one.runs):
        for version in Playing(plan, study=study).versions:
            targets[plan.scenario, str(plan.options), version] = plan
    versions = {id(plan): list[str]() for plan in plans}
    for (*_, version), plan in targets.items():
        versions[id(plan)].append(version)
    return [
        p.model_copy(update={"versions": tuple(own)}) for p in plans if (own := versions[id(p)])
    ]


def _with(protocol: Protocol, entrant: Entrant) -> Protocol:
    """Return the protocol with one more player, and its questions adjusted to match."""
    questions = [one.after_adding(entrant.player, protocol) for one in questions_of(protocol)]
    return with_question_settings(
        protocol.model_copy(update={"players": (*protocol.players, entrant)}), questions
    )


def _amended(study: Study, frozen: Frozen, entrant: Entrant) -> Assessed:
    """Assess the frozen protocol with a new player. Refuse if a scenario has changed."""
    found = assess(study, Protocol.checked(_with(frozen.protocol, entrant).data))
    if {name: one.hash for name, one in found.checked.scenarios.items()} != frozen.hashes:
        raise InputError(
            "A scenario has changed since the protocol was frozen, so a new model's runs could not "
            "be compared with the others'."
        )
    return found


def _as_the_others(study: Study, model: str, judges: tuple[str, ...]) -> list[Plan]:
    """Plan `model`'s runs of each scenario that others played under the study's main options."""
    leagues = findings(study).leagues
    kind: Kind = "model" if any(one.of_kind("model") for one in leagues) else "script"
    if not (leagues := [one for one in leagues if one.of_kind(kind)]):
        raise InputError("No model has finished a run, so there is nothing to add one to.")
    plans = []
    for one in (one for one in leagues if one.options == leagues[0].options):
        sizes = [len(p.runs) for v in one.versions for p in one.of_kind(kind, v)]
        first, name = one.of_kind(kind)[0].first.run.terms, one.loaded.scenario.name
        is_usual = (
            is_shipped(name) and scenario_in(study, name, one.versions).hash == one.loaded.hash
        )
        plan = {
            "scenario": name if is_usual else handle(name, one.loaded.hash),
            "players": [model],
            "judges": judges or list(filter(None, [one.judge or first.judge])),
            "versions": [v for v in one.versions if one.of_kind(kind, v)],
            "runs": median_high(sizes),
            "options": dict(one.options),
        }
        plans.append(checked(Plan, plan))
    return plans


def amend_for(study: Study, by: str, addition: Addition) -> None:
    """Freeze the protocol with the added model. Other changes in the draft stay unfrozen."""
    study.require_real("add a model")
    for plan in (Playing(checked(Plan, one), study=study) for one in addition.plans):
        plan.plan.require_ready(plan.models)
    if not addition.amended:
        return
    store = prepare_freezing(study, by, addition.amended)
    with study.writing():
        draft = draft_of(study)
        store()
        if addition.model not in draft.models:
            keep_draft(study, _with(draft, addition.amended.checked.protocol.players[-1]))


def add_model(
    study: Study, by: str, model: str, judge: str | None = None, max_cost: float | None = None
) -> None:
    """Amend the protocol and start the model's runs. A repeated call resumes them."""
    if is_busy(study):
        raise InputError("A batch is running already. Stop it, or wait for it to end.")
    addition = plan_addition(study, model, judge, max_cost)
    amend_for(study, by, addition)
    start_batches(study, by, Playing.kind, addition.plans, addition.model)


def top_up_audits(study: Study, by: str, model: str) -> list[int]:
    """Have the panel read as many of a new model's runs as of the least-read other model.

    An audit that is under way takes the runs in. Otherwise they get a short round of their own, and
    the raters who can read them are asked. Returns the numbers of any such rounds.
    """
    audits = [one for one in rounds.progress(study).values() if one.round.staffing.audit]
    runs, opened = {run.id: run for run in study.runs.all()}, []
    readings = stored.readings(stored.samples(study))
    settled = [runs[run] for run, (_, one) in readings.items() if one.state == "settled"]
    for scenario in dict.fromkeys(one.round.scenario for one in audits):
        own = [one for one in audits if one.round.scenario == scenario]
        is_under_way = any(not (one.round.closed_at or one.finished) for one in own)
        read = Counter(r.player for r in settled if r.scenario == scenario and not r.by_person)
        if is_under_way or read[model] >= _LEAST_READ:
            continue
        design = {
            "scenario": scenario,
            "players": [model],
            "method": "audit",
            "title": "A model that was added",
            "raters": min(_RATERS, own[0].round.staffing.raters),
            "practice": False,
            "guesses": 0,
        }
        least = min((n for player, n in read.items() if player != model), default=0)
        if minutes := _minutes(study, by, design, max(_LEAST_READ, least)):
            planned, _ = draw_round(study, by, design | {"minutes": minutes}, preview=True)
            if undecided(study, planned.loaded, planned.texts):
                study.set(_WAITING, json.dumps([*_waiting(study), model]))
                continue
            number = draw_round(study, by, design | {"minutes": minutes})[1] or 0
            ask_for_more(study, by, number)
            opened.append(number)
    admit_later_runs(study)
    return opened


def finish_top_ups(study: Study, by: str) -> None:
    """Top up the audits of added models that waited for decisions on doubtful lines."""
    models = _waiting(study)
    study.unset(_WAITING)
    for model in dict.fromkeys(models):
        top_up_audits(study, by, model)


def _waiting(study: Study) -> list[str]:
    """Return the added models whose audit top-up waits for decisions on doubtful lines."""
    return list(json.loads(study.setting(_WAITING) or "[]"))


def _minutes(study: Study, by: str, design: dict[str, Any], runs: int) -> float | None:
    """Return each rater's minutes for auditing `runs` runs, or None with nothing to audit."""
    try:
        whole, _ = draw_round(study, by, design | {"minutes": 6_000}, preview=True)
    except InputError:
        return None
    if not (audit := whole.audit):
        return None
    spared = audit.share * whole.pace / 60 * max(0, 1 - runs / len(audit.queue))
    return max(1, whole.minutes - spared)
