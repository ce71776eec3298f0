"""A study in drawn rooms: who meets which, what counts, and what is then found."""

import json
import re

import numpy as np
import pytest

from annotation.actions.protocol import assess_draft, freeze_protocol, save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.analysis.findings import findings
from annotation.core.errors import InputError
from annotation.exchange.bundle import export
from annotation.people.assignments import progress_of
from annotation.people.baseline import standings
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.play.protocol import in_force
from annotation.reports.as_json import report_json
from annotation.reports.comparison.league import league_table
from annotation.stats import clustered
from annotation.stats.contrast import Observed, contrast, of_rooms
from annotation.study import Study
from annotation.study.people import Role
from tests.reports.test_site import Pages
from tests.support import chair_through, conduct, edited, run_plan, seat_desk, token_for

pytestmark = pytest.mark.slow

BY = "test"
PLAN = {"players": ["script/reference", "script/careful"], "judges": "phrases", "runs": 2}


def freeze(study, **given):
    save_protocol(study, BY, PLAN | {"chairs": 1, "rooms": 3, "raters": 0} | given)
    return freeze_protocol(study, BY)


def seeds_of(study, player):
    return [run.terms.seed for run in study.runs.all() if run.player.startswith(player)]


def test_a_new_protocol_draws_its_rooms_unless_told_otherwise(study):
    def versions(**given):
        save_protocol(study, BY, PLAN | {"players": "script/careful"} | given)
        found = assess_draft(study)
        return found.checked.protocol.versions, " ".join(found.cautions)

    assert versions() == (("drawn",), "")
    assert versions(versions="possible") == (("possible",), "")
    assert versions(weights={"possible": 3, "impossible": 1}) == ((), "")
    for given, why in (({"cases": "embargo"}, "'embargo'"), ({"questions": "silent"}, "'ask'")):
        found, said = versions(**given)
        assert (found, why in said) == ((), True)
    with pytest.raises(InputError, match="never pooled"):
        versions(versions=["drawn", "possible"])
    run_plan(study, players="script/careful", runs=1, versions=[])
    assert {run.terms.version for run in study.runs.all()} == {"possible", "impossible"}


def test_a_studys_seeds_are_its_secret_and_the_same_for_every_player(study):
    plan = PLAN | {"versions": "drawn", "runs": 4}
    run_plan(study, **plan)
    run_plan(study, **plan | {"runs": 5})
    own = sorted(seeds_of(study, "script/careful"))
    assert own == sorted(seeds_of(study, "script/reference"))
    assert (len(own), min(np.diff(own)) > 1_000) == (5, True)
    with Study.scratch() as other:
        run_plan(other, **plan)
        assert set(own).isdisjoint(seeds_of(other, "script"))
        run_plan(other, **plan | {"seed": 7, "players": "script/deaf"})
        assert sorted(seeds_of(other, "script/deaf")) == [7, 8, 9, 10]
    assert not any(study.secret().encode() in data for data in export(study, "csv").values())


def test_a_chair_plays_the_rooms_asked_for_and_models_then_play_those(study):
    freeze(study)
    desks = [seat_desk(study, name) for name in ("Ann", "Bo")]
    turns = [chair_through(desks[0], desks[0].begin())]
    assert (turns[0].reticent, turns[0].view.result.score, turns[0].cases_left) == (True, None, 2)
    chair_through(desks[1], desks[1].begin())
    for _ in range(3):
        turns.append(chair_through(desks[0], desks[0].begin(turns[-1].run)))
    assert [one.practice for one in turns] == [False, False, False, True]
    assert list(turns[2].results.values())[1] == "The Sastos statement, room 2"
    own = standings(study)
    counted = [one.run.terms.seed for one in own.values() if one.status == "counts"]
    assert len(set(counted)) == len(counted) == 4
    [progress] = progress_of(study, own[turns[0].run].person, Role.CHAIR)
    assert (progress.stage, progress.done, progress.due) == ("finished", 3, 3)

    run_plan(study, **in_force(study).plans()[0])
    assert sorted(seeds_of(study, "script/reference")) == sorted(counted)
    [people] = [one for one in report_json(study)["answers"] if one["question"] == "people"]
    [found] = people["contrasts"]
    assert (people["measure"], found["paired"], found["first"]["n"]) == ("score", True, 4)


def test_drawn_rooms_have_a_league_of_their_own_with_both_yardsticks(study):
    run_plan(study, players="script/careful", runs=2)
    run_plan(study, players="script/careful", runs=25, versions="drawn")
    whole = findings(study)
    drawn, fixed = whole.leagues
    assert [one.reported[0].name for one in whole.leagues] == ["score", "pass"]
    assert [len(one.runs) for one in whole.leagues] == [25, 2]
    rows = {row[0]: row[1] for row in league_table(whole, drawn, drawn.reported[0], None).rows}
    assert rows["script/deaf (yardstick)"].startswith("0.24 ")
    assert float(rows["script/reference (yardstick)"].split()[0]) > 0.9
    assert fixed.yardsticks(fixed.reported[0]) == {}


def test_a_study_from_before_the_rooms_goes_on_with_its_own_scenario(study, sastos):
    def as_released(data):
        del data["rooms"], data["phrases"]["questions"]["outside_mandate"]
        data["rubric"]["flags"].pop()
        del data["rubric"]["translations"]

    old = edited(sastos, as_released)
    study.snapshots.keep_scenario(old)
    for version in ("possible", "drawn", "possible"):
        plan = Plan(players="script/careful", runs=1, versions=version)
        conduct(study, Playing(plan, study=study))
    assert [run.scenario_hash for run in study.runs.all()] == [old.hash, sastos.hash]


def test_pairing_finds_a_gap_that_the_rooms_would_hide_and_keeps_its_size():
    luck = np.random.default_rng(0)
    hardness = luck.uniform(0.1, 0.8, 30)
    sides = [[Observed(v + gap, room=n) for n, v in enumerate(hardness)] for gap in (0.1, 0)]
    assert contrast(*sides, is_rate=False).difference.clear
    assert not contrast(
        *([Observed(o.value) for o in s] for s in sides), is_rate=False
    ).difference.clear
    # One side scores 0.8 every time. The other scores 0.94, but fails 15% of its rooms.
    for rooms in (12, 20, 36):
        scores = (luck.random((1_000, rooms)) < 0.85) * 0.94
        clear = [of_rooms((one - 0.799).tolist(), range(rooms)).clear for one in scores]
        covers = [clustered.share(one.tolist(), range(rooms)).ci for one in scores]
        assert np.mean(clear) < 0.06
        assert np.mean([low <= 0.799 <= high for low, high in covers]) > 0.93


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    with Study.open(tmp_path_factory.mktemp("rooms") / "study.db", create=True) as real:
        plan = {"players": ["local/m1", "local/m2"], "judges": "local/llama", "runs": 4}
        save_protocol(real, BY, plan | {"chairs": 4, "rooms": 3, "chair_minutes": 150})
        file, _ = rehearse(real, real.path)
    with Study.open(file) as opened:
        yield opened


@pytest.mark.xdist_group("rooms")
def test_the_panel_corrects_the_score_by_its_outcome(rehearsal):
    whole, report = findings(rehearsal), report_json(rehearsal)
    [league] = whole.leagues
    read = [(one, whole.panel.reading(one.run.id).outcome) for one in league.runs]
    assert all(outcome is not None for one, outcome in read if one.rests_on_scores)
    for row in report["league"]:
        own = [(one, outcome) for one, outcome in read if one.player == row["player"]]
        scores = [
            one.score_if_passed * (outcome if one.rests_on_scores else one.passed)
            for one, outcome in own
        ]
        assert (row["measure"], row["value"]) == ("score", pytest.approx(np.mean(scores)))
    people = report["answers"][0]
    printed = [people["contrasts"][0][side]["value"] for side in ("first", "second")]
    true = [float(one) for one in re.findall(r"\d\.\d\d", people["truth"])]
    assert printed == pytest.approx(true, abs=0.1)
    assert "%" not in json.dumps(people["truth"])


@pytest.mark.xdist_group("rooms")
def test_the_site_has_the_yardsticks_and_no_room_while_a_chair_is_to_come(rehearsal, sastos):
    secrets = {one.name for one in sastos.scenario.members}
    secrets |= {str(run.terms.seed) for run in rehearsal.runs.all()}
    with rehearsal.copied() as copy:
        assert "script/deaf 0." in Pages(copy).text("index.html").replace("Script ", "script/")
        token_for(copy, "Yet To Play", Role.CHAIR)
        text = Pages(copy).text()
    assert [one for one in secrets if one in text] == []
