"""Fill a study with scripted runs and a round to rate. No rating by a person is ever made up."""

import re
from dataclasses import dataclass

from annotation.core.errors import StudyError
from annotation.core.files import HOME
from annotation.core.waiting import wait
from annotation.llm.gateway import Gateway
from annotation.people.links import chair_grant, invite
from annotation.play.plan import Plan, checked
from annotation.play.players import scripted_players
from annotation.play.playing import Playing
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.scenarios import DEFAULT_SCENARIO, Loaded, load_scenario, shipped
from annotation.scenarios.files import read_folder
from annotation.study import Study
from annotation.study.people import Role

#: For each script and version of the default scenario. With fewer, no two could be told apart.
_RUNS = 5
#: Enough for figures, and few enough to finish.
_ROUND = Design(title="The demo", scenario=DEFAULT_SCENARIO, minutes=24, whole=3, repeats=1)


@dataclass(frozen=True)
class Demo:
    """The sign-in links of a demo study."""

    #: By role.
    links: dict[str, str]
    #: The chair's link to each of the other games.
    games: dict[str, str]


def make_demo(study: Study, url: str) -> Demo:
    """Add whatever runs and round the demo study lacks, and return new links."""
    main, games = load_scenario(DEFAULT_SCENARIO), _others()
    with study.writing():
        own = study.runs.all() or study.items.all() or study.protocols.all()
        if not study.is_demo and (
            own or any(one.role is not Role.RESEARCHER for one in study.people.invitations())
        ):
            raise StudyError(
                "This study holds runs, texts or people of its own. Give the demo another "
                "--study file."
            )
        study.set("demo", "yes")
        for loaded in games.values():
            _play(study, loaded, 1)
        _play(study, main, _RUNS)
        if not study.rounds.all():
            open_round(study, plan_round(study, _ROUND), "suggested")
        grants = {game: chair_grant(study, games[game].scenario.name) for game in sorted(games)}
        return Demo(
            {role.value: invite(study, f"Demo {role}", role, url) for role in Role},
            {game: invite(study, "Demo chair", Role.CHAIR, url, g) for game, g in grants.items()},
        )


def _others() -> dict[str, Loaded]:
    """Load the first shipped scenario of each game but the default's, keyed by game.

    Loading the other scenarios too would take a second.
    """
    names = {}
    for name in (*reversed(shipped()), DEFAULT_SCENARIO):
        files = b"\n".join(read_folder(HOME / "scenarios" / name).values())
        names[tuple(re.findall(rb"^game: *(\w+)", files, re.MULTILINE))] = name
    loaded = (load_scenario(name) for name in names.values() if name != DEFAULT_SCENARIO)
    return {one.scenario.game: one for one in loaded}


def _play(study: Study, loaded: Loaded, runs: int) -> None:
    """Play the scenario `runs` times a version with each of its usual scripted players."""
    usual = [name for name, one in scripted_players(loaded).items() if not one.script.drawn]
    for number, player in enumerate(usual):
        # Seeds of its own give each script other wording than the rest.
        wanted = {"players": player, "runs": runs, "seed": number * runs}
        plan = checked(Plan, wanted | {"versions": loaded.scenario.peoples_versions})
        for job in Playing(plan, loaded).survey(study).jobs:
            wait(job.do(Gateway(study.calls, plan)))
