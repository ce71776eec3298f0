"""What several test modules need."""

import json
import shutil
from pathlib import Path

from annotation import driver
from annotation.desks.access import invite
from annotation.judges import find_judge
from annotation.players import find_player
from annotation.rating.queue import queue_run
from annotation.runner import Batch, fill
from annotation.scenarios import load_scenario, restore
from annotation.study.runs import Seated, Terms

ROOT = Path(__file__).parent.parent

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


def seat_person(study, name, version):
    """Open an invited person's run in a chosen version, where their page would draw one."""
    seats = {"chair": Seated(study.people.pseudonym_of(name))}
    terms = Terms(version, 987654321, seats, "phrases", {})
    return driver.open_run(study, load_scenario("sastos"), terms).run


def scripted_runs(study, loaded, script="careful", runs=1, *, queue=False):
    judge = find_judge("phrases", loaded)
    batch = Batch(loaded, find_player(f"script/{script}", loaded), judge, ["possible"], runs)
    plays = [driver.replay(study, run.id) for run in fill(study, batch)]
    for play in plays if queue else []:
        queue_run(study, play, judge)
    return plays


def edited(loaded, change):
    """The scenario after `change` has been made to its data."""
    data = json.loads(loaded.content)
    change(data)
    return restore(json.dumps(data))


def copy_of_sastos(tmp_path):
    return shutil.copytree(ROOT / "scenarios" / "sastos", tmp_path / "mine")
