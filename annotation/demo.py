"""Fill a study with scripted runs and a queue. No rating by a person is ever made up."""

from annotation import driver
from annotation.desks.access import Role, invite
from annotation.errors import StudyError
from annotation.models.gateway import Gateway
from annotation.players import scripted_players
from annotation.rating.queue import queue_run
from annotation.runner.plan import Plan, checked
from annotation.runner.playing import Playing
from annotation.scenarios import DEFAULT_SCENARIO, load_scenario
from annotation.study import Study
from annotation.waiting import wait

_RUNS = 3
#: Of each script's runs, how many go to the panel: enough for figures, few enough to finish.
_QUEUED = 2


def make_demo(study: Study, url: str) -> dict[str, str]:
    """Add whatever the demo lacks, and give a new link for each role."""
    loaded = load_scenario(DEFAULT_SCENARIO)
    version = next(iter(loaded.scenario.versions))
    with study.writing():
        if not study.is_demo and study.runs.all():
            raise StudyError(
                "This study holds runs of its own. Give the demo another --study file."
            )
        study.set("demo", "yes")
        for number, player in enumerate(scripted_players(loaded)):
            # Seeds of its own give each script other wording than the rest.
            plan = checked(Plan, {"players": player, "runs": _RUNS, "seed": number * _RUNS})
            for job in Playing(plan, loaded).survey(study).jobs:
                wait(job.do(Gateway(study.calls, plan), lambda: None))
            runs = [run for run in study.runs.played_by(player) if run.terms.version == version]
            for run in runs[:_QUEUED]:
                queue_run(study, driver.replay(study, run.id))
        return {role.value: invite(study, f"Demo {role}", role, url) for role in Role}
