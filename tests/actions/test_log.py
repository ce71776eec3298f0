"""One action gives one line in the log, from a page and from a command alike."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from annotation.actions import batches, exchange, panel, people
from annotation.actions.batches import work_of
from annotation.actions.desk import Role
from annotation.actions.researcher import Researcher, back_up, export_study
from annotation.exchange.importing import Choices
from annotation.play.batch import conduct
from annotation.play.watching import watch
from annotation.study import Study
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import (
    add_texts,
    chair_through,
    make_round,
    scripted_runs,
    seat_desk,
    token_for,
)

pytestmark = pytest.mark.slow

# ruff: noqa: F811

NAME = "Zenobia"


def lines(path):
    with Study.open(path) as study:
        return [action.what for action in study.actions.all()]


def test_pages_and_commands_log_the_same_and_nothing_for_a_repeat(study, path, sastos, cli):
    scripted_runs(study, sastos)
    chair = seat_desk(study, NAME)
    run = chair_through(chair, chair.begin()).run
    token = token_for(study, "Rhea", Role.RESEARCHER)
    twin = study.back_up(path.with_name("twin.db"))
    desk = Researcher(twin, token)
    Path("a.txt").write_text("We agree.")
    upload = [("a.txt", b"We agree.")]

    def bring(study, by):
        exchange.import_uploads(study, by, upload, Choices(), preview=False)

    repeatable = {
        "import a.txt": [bring],
        "round close 1": [panel.close_round, 1],
        "baseline --consent a.txt": [people.change_consent, "We agree.", Role.CHAIR],
        "baseline --release sastos": [people.release_debriefs, "sastos", True],
        f"baseline --exclude {run} --reason Late": [people.exclude_run, run, "Late"],
        f"baseline --include {run}": [people.exclude_run, run, None],
        f"revoke {NAME}": [people.revoke_links, NAME],
    }
    steps = {
        f"invite {NAME} --role rater": [people.invite_person, NAME, Role.RATER],
        f"reissue {NAME} --role rater": [people.reissue_link, NAME, Role.RATER],
        "round open --seed 0": [panel.draw_round, {}],
        f"workbook {NAME}": [exchange.make_workbook, NAME, False],
        "export": [export_study, "csv"],
        "backup": [back_up],
        **repeatable,
        f"withdraw {NAME}": [people.withdraw_person, NAME],
    }
    for command, action in steps.items():
        for _ in range(1 + (command in repeatable)):
            cli(command)
            desk.do(*action)
    assert lines(path) == lines(twin)
    assert len(lines(path)) == len(steps)
    assert NAME not in str(lines(path))
    assert {one["who"] for one in cli("log --json")["actions"]} == {"command line"}
    assert {one["who"] for one in cli("log --json --study twin.db")["actions"]} == {"Rhea"}


def test_a_batch_is_logged_only_if_it_has_work(study, path, cli):
    token = token_for(study, "Rhea", Role.RESEARCHER)
    twin = study.back_up(path.with_name("twin.db"))
    Researcher(twin, token).do(batches.start_batch, "run", {"players": "script/careful", "runs": 1})
    for _ in range(2):
        cli("run sastos --player script/careful --runs 1")
    assert lines(path) == lines(twin) == ["started batch 1: runs of sastos"]
    batches.stop_batch(study, "test", 1)
    assert len(lines(path)) == 1


def test_looking_and_refusals_log_nothing(study, sastos, cli):
    scripted_runs(study, sastos)
    token_for(study, NAME, Role.CHAIR)
    Path("a.txt").write_text("We agree.")
    for command in (
        "import a.txt --dry-run",
        "round open --dry-run",
        "rejudge --dry-run",
        f"withdraw {NAME} --dry-run",
        "baseline --hold sastos",
        "people",
        "ruling list",
    ):
        cli(command)
    for command in ("round close 9", "export --to a.txt", "baseline --release sastos --include x"):
        cli(command, 2)
    assert study.actions.all() == []


def test_a_study_that_cannot_be_written_to_is_still_copied(study, path, sastos, cli, monkeypatch):
    scripted_runs(study, sastos)
    real = Study.open

    @contextmanager
    def read_only(file, **options):
        """File modes do not bind the superuser."""
        with real(file, **options) as opened:
            opened._db.execute("PRAGMA query_only = ON")
            yield opened

    monkeypatch.setattr(Study, "open", read_only)
    assert "read-only" in cli("invite A --role rater", 2)
    assert all(Path(file).exists() for file in cli("export --json")["files"])
    with Study.open(shutil.copy(cli("backup --json")["file"], "restored.db")) as copy:
        assert (copy.runs.all(), study.actions.all()) == (study.runs.all(), [])


@pytest.mark.parametrize(
    ("plan", "subject"),
    [
        ({"round": 1, "judge": "local/judge"}, "judging a round"),
        ({"judge": "local/judge"}, "rejudging"),
    ],
)
def test_an_interrupted_rejudging_goes_on(study, sastos, vendor, plan, subject):
    scripted_runs(study, sastos)
    add_texts(study, sastos, "We condemn this.")
    make_round(study, minutes=8)
    progress = {"total": 1, "completed": 0, "spent": {}}
    study.batches.add("rejudge", json.dumps(plan), json.dumps(progress))
    stored = watch(study)[0]
    assert (stored.state, stored.subject) == ("interrupted", subject)
    done = conduct(study, work_of(study, "rejudge", stored.plan))
    assert done.completed == done.total > 0
    assert study.ratings.counts()["local/judge"] > 0
    listed = [(one.stored.kind, one.subject) for one in watch(study)]
    assert listed == [("rejudge", subject), ("run", "runs")]
