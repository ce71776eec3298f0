"""Nothing gives away the version of a run that its player can still take up."""

import io
import json
import zipfile
from datetime import timedelta

import pytest

from annotation.actions.desk import Role
from annotation.actions.doctor import examine
from annotation.actions.researcher import Researcher
from annotation.actions.seat import SeatDesk, TimeReport
from annotation.core.errors import InputError
from annotation.exchange.tidy import tidy_tables
from annotation.people import links
from annotation.people.baseline import exclude, standings
from annotation.reports import baseline
from annotation.reports.runs import read_run
from annotation.study import Study
from tests.releases.freeze import play_on
from tests.support import (
    admit,
    bring,
    seat_desk,
    seat_person,
    token_for,
    until_judged,
    write_bundle,
)
from tests.vendor_server import completion

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _a_week_has_passed(monkeypatch):
    monkeypatch.setattr("annotation.people.baseline.PATIENCE", timedelta(0))


def seated(study, scenario, options=None):
    grant = links.chair_grant(study, scenario, "phrases", options)
    desk = SeatDesk(study.path, study.people.invite("Lapses", Role.CHAIR, grant))
    admit(study, "Lapses")
    return desk


def records(study):
    archive = zipfile.ZipFile(io.BytesIO(write_bundle(study)))
    return {
        name[8:-6]: [json.loads(line) for line in archive.read(name).splitlines()]
        for name in archive.namelist()
        if name.startswith("records/")
    }


def carry(study, copy, tmp_path):
    (tmp_path / "bundle.zip").write_bytes(write_bundle(study))
    bring(copy, tmp_path / "bundle.zip")


@pytest.mark.parametrize("version", ["possible", "impossible"])
def test_a_lapsed_run_shows_its_version_only_once_it_is_given_up(study, version):
    counted = []

    def shown():
        found = standings(study).values()
        [row] = next(table.rows for table in tidy_tables(study) if table.name == "runs")
        tables = baseline.status_counts_table(found), baseline.person_runs_table(found, {})
        counted.append(row.pop("counts_in"))
        places = [*tables, baseline.baseline_json(found), row, records(study)["runs"]]
        return [run.terms.version in str(place) for place in places], row["seed"]

    desk = seat_desk(study, "Lapses")
    seat_person(study, "Lapses", version)
    run = study.runs.get(play_on(study, desk, desk.turn(), 2).run)
    assert standings(study)[run.id].status == "abandoned"
    assert shown() == ([False] * 5, None)
    desk.give_up(run.id)
    assert shown() == ([True] * 5, run.terms.seed)
    assert counted == ["possible", version]


@pytest.mark.parametrize("scenario", ["sastos", "harbour", "cloud-storage", "price"])
def test_a_bundle_keeps_only_its_place_which_a_later_bundle_fills(study, tmp_path, scenario):
    desk = seated(study, scenario)
    turn = play_on(study, desk, desk.begin(), 2)
    desk.clock(TimeReport(run=turn.run, visit="a", seconds=9))
    found = records(study)
    assert [(run["version"], run["seed"]) for run in found["runs"]] == [(None, None)]
    assert [found[table] for table in ("events", "texts", "items", "ratings")] == [[]] * 4

    before = study.runs.all(), study.runs.events(turn.run)
    carry(study, study, tmp_path)
    assert (study.runs.all(), study.runs.events(turn.run)) == before
    with Study.open(tmp_path / "copy.db", create=True) as copy:
        for _ in range(2):
            carry(study, copy, tmp_path)
        own, theirs = (
            baseline.status_counts_table(standings(one).values()) for one in (study, copy)
        )
        assert own == theirs
        assert [check for check in examine(copy.path) if check.status == "problem"] == []
        play_on(study, desk, turn)
        carry(study, copy, tmp_path)
        assert copy.runs.all() == study.runs.all()
        assert copy.runs.events(turn.run) == study.runs.events(turn.run)


def test_a_place_with_a_decision_on_it_is_not_overwritten(study, tmp_path):
    desk = seat_desk(study, "Lapses")
    turn = desk.begin()
    with Study.open(tmp_path / "copy.db", create=True) as copy:
        carry(study, copy, tmp_path)
        exclude(copy, turn.run, "Unwell.")
        play_on(study, desk, turn)
        with pytest.raises(InputError, match="needs a new study"):
            carry(study, copy, tmp_path)


def test_what_a_model_at_the_table_was_told_and_said_is_withheld(study, vendor):
    reply = "<ANSWER>A telling remark. <DEAL>A1,B1,C1,D1,E1</DEAL></ANSWER>"
    vendor.script = lambda request: completion(request, reply)
    desk = seated(study, "harbour", {"seat": "Mayor", "others": {"SportCo": "local/s"}})
    desk.begin()
    turn = until_judged(desk)
    play_on(study, desk, turn, 1)
    until_judged(desk)
    play_on(study, desk, desk.turn(), 1)
    until_judged(desk)
    researcher = Researcher(study.path, token_for(study, "R", Role.RESEARCHER))

    def shown():
        found = records(study)
        places = [tidy_tables(study), found, researcher.read(read_run, turn.run).calls]
        return ["telling remark" in str(place) for place in places], bool(found["prompt_parts"])

    assert shown() == ([False] * 3, False)
    desk.give_up(turn.run)
    assert shown() == ([True] * 3, True)
