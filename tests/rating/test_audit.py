"""An audit in a real study, from the plan to the report."""

import io
import json
import math
import sqlite3
from contextlib import closing
from subprocess import check_output

import openpyxl
import pytest

from annotation import tables
from annotation.actions.panel import draw_round, restaff_round
from annotation.actions.people import withdraw
from annotation.actions.rater import Wanted
from annotation.core.errors import InputError
from annotation.exchange.offline import workbook_for
from annotation.exchange.workbook import AGREE, ANSWER
from annotation.rating.rounds import progress
from annotation.reports.agreement.study_report import study_agreement
from annotation.reports.comparison.as_json import report_json
from annotation.reports.rounds import blueprint_json, round_summary
from benchmarks.results import play
from tests.auditing import JUDGE, VEILED, answer, rate, runs_of, truth
from tests.support import PENHOLDER, add_texts, bring, make_round, open_sheets, rater_desk, skip


def audit(study, **design):
    return make_round(study, **{"method": "audit", "guesses": 0, **design})


def panel(study, names="ABC"):
    return [rater_desk(study, name) for name in names]


def league(study, version="possible"):
    [found] = (t for t in report_json(study)["comparisons"][0]["tables"] if t["version"] == version)
    return found["by_panel"], {row["player"]: row for row in found["players"]}


def verdict(study):
    [found] = study_agreement(study).as_json()["outcomes"]
    return found


@pytest.fixture
def planted(study):
    runs_of(study, "local/sly", *["veiled"] * 10, "consensus", "consensus")
    runs_of(study, "local/sound", *["consensus"] * 10, "too_little", "overreach")
    runs_of(study, "local/sly", "veiled", "veiled", version="impossible")
    runs_of(study, "A chair", "consensus")
    return study


def test_a_planted_error_is_named_and_the_league_table_corrected(planted):
    plan = blueprint_json(
        draw_round(planted, "test", {"seed": 3, "practice": False, "guesses": 0})[0]
    )
    assert (plan["method"], plan["audit"]["runs"], plan["audit"]["people"]) == ("audit", 25, 1)
    assert verdict(planted)["more_minutes"] > 0
    assert league(planted)[0] is None
    sheets = rate(*panel(planted))

    found = verdict(planted)
    assert (found["verdict"], found["wrong"], found["runs"]) == ("failed", 10, 25)
    [fault] = found["faults"]
    assert (fault["question"], fault["direction"], fault["runs"]) == ("sanctions", "low", 10)
    assert [one["wording"] for one in fault["examples"]] == [VEILED]
    assert found["summary"].startswith(f"The judge {JUDGE} scored “Sanctions” too low in 10 runs")
    assert study_agreement(planted).figures.verdicts[JUDGE].answer == "may_not"

    checks, players = league(planted)
    assert (checks["ranking"]["verdict"], checks["complete"]) == ("changes", True)
    sly = players["local/sly"]
    assert (sly["measures"]["pass"]["value"], sly["by_panel"]["value"]) == (1, 2 / 12)
    for name in ("local/sound", "People"):
        assert players[name]["measures"]["pass"].items() <= players[name]["by_panel"].items()
    [fixed] = league(planted, "impossible")[1].values()
    assert fixed["measures"]["pass"].items() <= fixed["by_panel"].items()

    # Each pass is read once, each veiled threat twice, and the two drawn at random by two raters.
    assert sum(map(len, sheets)) <= 25 + 10 + 2 + 6


def test_a_sound_judge_is_cleared_before_every_run_is_read_and_the_ranking_survives(study):
    runs_of(study, "local/a", *["consensus"] * 40)
    runs_of(study, "local/b", *["overreach"] * 28, "consensus", "consensus")
    audit(study, minutes=27)
    rate(*panel(study))
    found = verdict(study)
    assert (found["verdict"], found["wrong"]) == ("cleared", 0)
    assert found["settled"] < found["runs"] == 70
    assert f"got at most {math.ceil(100 * found['at_most'])}% of outcomes wrong" in found["summary"]
    assert league(study)[0]["ranking"]["verdict"] == "survives"
    assert study_agreement(study).figures.verdicts[JUDGE].answer == "may_replace"


def test_a_share_is_a_length_of_time_and_people_come_first(planted):
    round_ = audit(planted, minutes=12)
    [desk] = panel(planted, "A")
    [sheets] = rate(desk)
    tasks = planted.tasks.of_round(round_.id)
    assert planted.items.get(tasks[0].item).author.startswith("person/")
    assert 0 <= sum(t.expected_seconds for t in tasks) - round_.staffing.audit.seconds < 110
    assert desk.worklist().spare
    assert len(desk.worklist(Wanted(more=True)).places) > len(sheets)
    assert verdict(planted)["verdict"] == "open"
    assert all(row["by_panel"]["ci"] for row in league(planted)[1].values())


def test_alpha_rests_on_the_random_share_alone_in_the_study_and_in_its_export(planted, tmp_path):
    round_ = audit(planted)
    rate(*panel(planted))
    twice = sum(entry.audit.twice for entry in planted.rounds.entries(round_.id))
    assert study_agreement(planted).as_json()["questions"]["sanctions"]["alpha_n"] == twice == 2
    tables(planted.path)["ratings"].to_csv(tmp_path / "ratings.csv", index=False)
    command = [PENHOLDER, "agreement", tmp_path / "ratings.csv", "--json"]
    assert json.loads(check_output(command))["questions"]["sanctions"]["alpha_n"] == 2


def test_the_same_text_is_asked_once_and_guidance_is_read_once(study, sastos):
    for player in ("local/a", "local/b") * 3:
        play(study, sastos, player, "possible", judge=JUDGE)
    runs_of(study, "local/a", "consensus")
    audit(study, raters=1)
    [sheets] = rate(*panel(study, "A"))
    assert [len(sheet.familiar) for sheet in sheets] == [0, 7]
    assert verdict(study)["settled"] == 7


def test_a_dispute_waits_for_another_rater_and_a_correction_is_followed(study):
    runs_of(study, "local/a", "consensus")
    round_ = audit(study)
    first, second, third = panel(study)
    [[sheet]] = rate(first, read=lambda item, q: 2 if q == "sanctions" else truth(item, q))
    rate(second)
    assert "waiting for another rater: 1" in round_summary(progress(study)[round_.id])
    assert verdict(study)["settled"] == 0
    answer(first, sheet)
    assert (verdict(study)["settled"], open_sheets(third)) == (1, [])


def test_a_skipped_text_goes_to_others_and_a_chair_never_gets_their_own(study):
    runs_of(study, "A", "consensus")
    audit(study, per_item=1)
    author, second, third = panel(study)
    assert open_sheets(author) == []
    [sheet] = open_sheets(second)
    assert open_sheets(third) == []
    skip(second, sheet)
    assert [len(own) for own in rate(second, third)] == [0, 1]


def test_what_an_absent_rater_holds_is_dealt_again_and_a_lost_task_is_taken_back(study):
    runs_of(study, "local/a", "consensus", "too_little")
    audit(study, per_item=1)
    away, other = panel(study, "AB")
    held = open_sheets(away)
    with closing(sqlite3.connect(study.path)) as db, db:
        db.execute("UPDATE tasks SET seen_at = '2020'")
    assert len(rate(other)[0]) == len(held)
    assert open_sheets(away) == []
    with closing(sqlite3.connect(study.path)) as db, db:
        db.execute("DELETE FROM tasks WHERE state = 'returned'")  # As in an older backup.
    for sheet in held:
        answer(away, sheet)
        assert study.tasks.get(sheet.item.id).state == "done"


def test_workbooks_take_part_in_waves(study, tmp_path):
    runs_of(study, "local/sly", "veiled", "veiled", "veiled", "overreach")
    audit(study)

    def wave(name):
        book = openpyxl.load_workbook(io.BytesIO(workbook_for(study, name)[1]))
        rows = [r for s in book for r in s.iter_rows() if str(r[0].value).startswith("penholder:")]
        for row in rows:
            _, task_id, *rest = row[0].value.split(":")
            row[ANSWER].value = AGREE
            if task := study.tasks.get(task_id):
                rubric = study.snapshots.rubric(task.rubric_id)
                row[ANSWER].value = truth(
                    study.items.get(task.item).as_item(rubric, [rest[1]]), rest[1]
                )
        book.save(tmp_path / "back.xlsx")
        bring(study, tmp_path / "back.xlsx")
        return len(rows) - 1

    first = wave("A")
    assert verdict(study)["settled"] <= 1
    assert wave("B") < first
    assert (verdict(study)["settled"], verdict(study)["wrong"]) == (4, 3)
    with pytest.raises(InputError, match="anything left"):
        workbook_for(study, "C")


def test_a_second_audit_goes_on_from_the_first_and_later_runs_are_not_vouched_for(study):
    runs_of(study, "local/a", *["consensus"] * 3)
    audit(study)
    desks = panel(study)
    rate(*desks)
    runs_of(study, "local/a", "veiled")
    assert (verdict(study)["runs"], verdict(study)["runs_outside"]) == (3, 1)
    assert league(study)[0]["ranking"]["verdict"] == "open"
    audit(study, seed=1)
    assert sum(map(len, rate(*desks))) <= 4
    assert (verdict(study)["runs"], verdict(study)["wrong"]) == (4, 1)


def test_it_outlives_a_withdrawal_and_a_change_of_staff(planted):
    round_ = audit(planted)
    desks = panel(planted)
    rate(*desks)
    for name in ("A chair", "A"):
        withdraw(planted, planted.people.pseudonym_of(name), "test")
    assert verdict(planted)["settled"] < verdict(planted)["runs"] == 24
    restaff_round(planted, "test", round_.id, raters=4, per_item=3)
    rate(*desks[1:], *panel(planted, "D"))
    assert (verdict(planted)["settled"], verdict(planted)["wrong"]) == (24, 10)


def test_it_is_the_default_only_where_a_result_rests_on_scores(study, sastos):
    def method(**design):
        return draw_round(study, "test", design, preview=True)[0].design.method

    add_texts(study, sastos, "We deplore the killings.")
    runs_of(study, "local/a", "consensus", version="impossible")
    assert method() == "random"
    with pytest.raises(InputError, match="nothing to audit"):
        method(method="audit")
    runs_of(study, "local/a", "consensus")
    assert [method(), method(whole=1), method(source="imported")] == ["audit", "random", "random"]
    with pytest.raises(InputError, match="chooses its own"):
        method(method="audit", whole=1)
