"""Open the round that gives a sealed test the fresh ratings that it needs."""

import math
from dataclasses import dataclass

from annotation.actions.panel import draw_round, list_rounds
from annotation.actions.roster import ask_for_more
from annotation.actions.tuning import sealed_power
from annotation.core.errors import InputError
from annotation.rating import timing
from annotation.rating.deciding import deciding
from annotation.rating.design import Design, choose_scenario
from annotation.rating.halves import panel_ratings, prepare_halves
from annotation.rating.power import Power, auditable_runs
from annotation.rating.rulings import rubric_in_force
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.rounds import Staffing

TITLE = "Fresh ratings for the sealed test"
#: The most that a round asks of one rater.
_MOST_MINUTES = 6_000


@dataclass(frozen=True)
class FreshRound:
    """The size of a round of fresh ratings, and the power of the sealed test that needs it."""

    power: Power
    raters: int
    #: For each rater.
    minutes: int
    #: None for a preview, and if no round would help.
    number: int | None = None


def fresh_round_under_way(study: Study, scenario: str) -> int | None:
    """Return the number of an open round of fresh ratings that the panel has not finished."""
    wanted = scenario, TITLE
    own = {one.id for one in study.rounds.open_ones() if (one.scenario, one.title) == wanted}
    found = list_rounds(study) if own else []
    return next((one.round.id for one in found if one.round.id in own and not one.finished), None)


def open_fresh_round(
    study: Study,
    by: str,
    scenario: str | None,
    judge: str,
    raters: int | None = None,
    *,
    preview: bool = False,
) -> FreshRound:
    """Open an audit of the sealed runs alone, for as long as the test needs.

    It expects as many raters as the scenario's latest round did, unless told otherwise. If such a
    round is under way, it gives that one. If no round would help, it opens none.
    """
    loaded = choose_scenario(study, scenario)
    name, power = loaded.scenario.name, sealed_power(study, scenario, judge)
    if number := fresh_round_under_way(study, name):
        staffing = study.rounds.get(number).staffing
        asked = Design.checked({"minutes": (staffing.sampling or {})["minutes"]}).minutes
        return FreshRound(power, staffing.raters, round(asked), number)
    if not power.minutes_on_offer:
        return FreshRound(power, 0, 0)
    earlier = [one for one in study.rounds.all() if (one.scenario, one.kind) == (name, "sample")]
    staffing = earlier[-1].staffing if earlier else Staffing(raters=3, per_item=3)
    raters, practice = raters or staffing.raters, (staffing.sampling or {}).get("practice", True)
    besides = _minutes_besides(study, loaded, practice=bool(practice))
    minutes = min(math.ceil(power.minutes_on_offer / raters + besides), _MOST_MINUTES)
    if preview:
        return FreshRound(power, raters, minutes)
    # An audit passes over the runs that are settled. A sample would draw them again.
    rated = panel_ratings(study, loaded)
    method, apart = ("audit", set()) if rated.rules else ("random", rated.runs_read)
    runs = [run.id for run in auditable_runs(study, loaded, apart)]
    give_halves = prepare_halves(study, name, runs)
    with study.writing():
        give_halves()
    sealed = study.halves.sealed_runs()
    if not (runs := [run for run in runs if run in sealed]):
        raise InputError("No run is sealed, since they are all alike. The study needs more runs.")
    design = {"title": TITLE, "scenario": name, "method": method, "runs": runs, "guesses": 0}
    _, number = draw_round(
        study, by, design | {"raters": raters, "minutes": minutes, "practice": practice}
    )
    if number:
        ask_for_more(study, by, number)
    return FreshRound(power, raters, minutes, number)


def _minutes_besides(study: Study, loaded: Loaded, *, practice: bool) -> float:
    """Return the minutes that a round sets aside for a rater to read its guide and practise."""
    questions = rubric_in_force(study, loaded).questions
    asked = (questions[name] for name in deciding(study, loaded))
    return (
        timing.seconds_besides(asked, len(loaded.scenario.practice) if practice else 0, 0, 0) / 60
    )
