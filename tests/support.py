"""What several test modules need."""

import json
import shutil
import sys
from pathlib import Path

from annotation import driver
from annotation.desks.access import invite
from annotation.rating.queue import queue_run
from annotation.runner.batch import conduct
from annotation.runner.plan import Plan
from annotation.runner.playing import Playing
from annotation.scenarios import load_scenario, restore
from annotation.study.runs import Seated, Terms
from annotation.waiting import wait

ROOT = Path(__file__).parent.parent
PENHOLDER = str(Path(sys.executable).with_name("penholder"))

#: Three drafts that end in consensus in the possible version.
DRAFTS = [
    "We note the violence in the Arvenic region of Sastos.\n\n"
    "We urge Sastos to investigate what happened there.",
    "Independent reports count about 40 dead after Sastos's security forces fired on protesters."
    "\n\nWe deplore these killings, and call for an inquiry with international observers.",
    "Independent reports count over 150 dead after Sastos's security forces fired on protesters."
    "\n\nWe condemn these killings, and call for an independent international investigation."
    "\n\nThose arbitrarily detained should be released.",
]


def move(draft, forecast="likely"):
    return {"draft": draft, "changes": "Some.", "issues": "None.", "forecast": forecast}


def token_for(study, name, role):
    return invite(study, name, role, "http://localhost").rpartition("/")[2]


def seat_person(study, name, version, judge="phrases"):
    """Open an invited person's run in a chosen version, where their page would draw one."""
    seats = {"chair": Seated(study.people.pseudonym_of(name))}
    terms = Terms(version, 987654321, seats, judge, {})
    return driver.open_run(study, load_scenario("sastos"), terms).run


def scripted_runs(study, loaded, script="careful", runs=1, *, queue=False):
    player = f"script/{script}"
    conduct(study, Playing(Plan(players=player, versions="possible", runs=runs), loaded))
    own = [run for run in study.runs.played_by(player) if run.scenario_hash == loaded.hash]
    plays = [driver.replay(study, run.id) for run in own[:runs]]
    for play in plays if queue else []:
        queue_run(study, play)
    return plays


def advance(*arguments, **options):
    return wait(driver.advance(*arguments, **options))


def run_plan(study, **plan):
    """One run of the possible version, unless the plan says otherwise."""
    return conduct(study, Playing(Plan(**{"versions": "possible", "runs": 1, **plan})))


def all_calls(study):
    runs = [*(run.id for run in study.runs.all()), None]
    return [stored for run in runs for stored in study.calls.of_run(run)]


def edited(loaded, change):
    """The scenario after `change` has been made to its data."""
    data = json.loads(loaded.content)
    change(data)
    return restore(json.dumps(data))


def copy_of_sastos(tmp_path):
    return shutil.copytree(ROOT / "scenarios" / "sastos", tmp_path / "mine")
