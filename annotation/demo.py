"""Fill a study with scripted runs and a round to rate. No rating by a person is ever made up."""

from annotation.errors import StudyError
from annotation.links import invite
from annotation.models.gateway import Gateway
from annotation.players import scripted_players
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.runner.plan import Plan, checked
from annotation.runner.playing import Playing
from annotation.scenarios import DEFAULT_SCENARIO, load_scenario
from annotation.study import Study
from annotation.study.people import Role
from annotation.waiting import wait

_RUNS = 3
#: Enough for figures, and few enough to finish.
_ROUND = Design(title="The demo", scenario=DEFAULT_SCENARIO, minutes=18, whole=3, repeats=1)


def make_demo(study: Study, url: str) -> dict[str, str]:
    """Add whatever the demo lacks, and give a new link for each role."""
    loaded = load_scenario(DEFAULT_SCENARIO)
    with study.writing():
        if not study.is_demo and (study.runs.all() or study.items.all()):
            raise StudyError(
                "This study holds runs or texts of its own. Give the demo another --study file."
            )
        study.set("demo", "yes")
        for number, player in enumerate(scripted_players(loaded)):
            # Seeds of its own give each script other wording than the rest.
            plan = checked(Plan, {"players": player, "runs": _RUNS, "seed": number * _RUNS})
            for job in Playing(plan, loaded).survey(study).jobs:
                wait(job.do(Gateway(study.calls, plan), lambda: None))
        if not study.rounds.all():
            open_round(study, plan_round(study, _ROUND))
        return {role.value: invite(study, f"Demo {role}", role, url) for role in Role}
