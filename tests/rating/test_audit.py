"""An audit in a real study, from the plan to the report."""

import io
import json
import math
import random
import sqlite3
from contextlib import closing
from subprocess import check_output

import openpyxl
import pytest

from annotation import tables
from annotation.actions.panel import close_round, draw_round, restaff_round
from annotation.actions.rater import WorklistRequest
from annotation.actions.roster import ask_for_more
from annotation.core.errors import InputError
from annotation.exchange.offline import workbook_for
from annotation.exchange.workbook import AGREE, ANSWER
from annotation.questions.agreement.of_study import study_agreement
from annotation.rating.audit import stored
from annotation.rating.halves import panel_ratings
from annotation.rating.rounds import progress
from annotation.reports.as_json import report_json
from annotation.reports.rounds import blueprint_json, round_summary
from annotation.study.withdrawal import withdraw
from benchmarks.results import play
from tests.auditing import JUDGE, VEILED, answer, rate, runs_of, table_1, truth
from tests.support import (
    PENHOLDER,
    add_texts,
    bring,
    make_round,
    open_sheets,
    passage_of,
    rater_desk,
    skip,
)

pytestmark = pytest.mark.slow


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
    assert "no rater has read one yet" in verdict(planted)["summary"]
    assert league(planted)[0] is None
    sheets = rate(*panel(planted))

    found = verdict(planted)
    assert (found["verdict"], found["wrong"], found["runs"]) == ("failed", 10, 25)
    [fault] = found["faults"]
    assert (fault["question"], fault["direction"], fault["runs"]) == ("sanctions", "low", 10)
    assert (found["differs_from_rater"], found["raters_differ"]) == (10 / 25, 0)
    assert found["summary"].startswith(
        f"The judge {JUDGE} differs from a rater on 40% of outcomes, and two raters differ on 0%"
    )
    assert "so the judge has failed. It scored “Sanctions” too low in 10 runs" in found["summary"]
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


def test_a_sound_judge_has_one_verdict_everywhere_and_is_cleared_before_every_run_is_read(study):
    runs_of(study, "local/a", *["consensus"] * 50)
    runs_of(study, "local/b", *["too_little"] * 18, "consensus", "consensus")
    audit(study, minutes=25)
    first, *rest = panel(study)
    rate(first)
    assert verdict(study)["verdict"] == "open"
    assert 0 < verdict(study)["more_minutes"] <= 60
    assert "more minutes of rating should settle that" in verdict(study)["summary"]
    rate(*rest)
    found, agreed, report = verdict(study), study_agreement(study).as_json(), report_json(study)
    assert (found["verdict"], found["wrong"], found["excess"]) == ("cleared", 0, 0)
    assert found["settled"] < found["runs"] == 70
    assert f"to {math.ceil(100 * found['at_most'])})" in found["summary"]
    assert league(study)[0]["ranking"]["verdict"] == "survives"
    assert agreed["judges"][JUDGE]["verdict"] == agreed["cost"]["options"][0]["verdict"]
    assert agreed["judges"][JUDGE]["verdict"] == "may_replace"
    said = {one["question"]: one for one in report["answers"]}
    assert report["outcomes"] == said["judge"]["judges"] == agreed["outcomes"]
    assert said["judge"]["summary"].startswith("Yes.")
    assert said["best"]["summary"].endswith("The panel confirms this.")


def test_a_share_is_a_length_of_time_and_people_come_first(planted):
    round_ = audit(planted, minutes=12)
    [desk] = panel(planted, "A")
    [sheets] = rate(desk)
    tasks = planted.tasks.of_round(round_.id)
    assert any(planted.items.get(task.item).author.startswith("person/") for task in tasks)
    assert 0 <= sum(t.expected_seconds for t in tasks) - round_.staffing.audit.seconds < 110
    assert desk.worklist().spare
    assert len(desk.worklist(WorklistRequest(more=True)).places) > len(sheets)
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
    first, second = panel(study, "AB")
    [[sheet]] = rate(first, read=lambda item, q: 2 if q == "sanctions" else truth(item, q))
    rate(second)
    assert "waiting for another rater: 1" in round_summary(progress(study)[round_.id])
    assert verdict(study)["settled"] == 0
    answer(first, sheet)
    assert verdict(study)["settled"] == 1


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
            row[ANSWER].value = AGREE if task_id == "consent" else None
            if task := study.tasks.get(task_id):
                rubric = study.snapshots.rubric(task.rubric_id)
                row[ANSWER].value = truth(
                    study.items.get(task.item).as_item(rubric, [rest[1]]), rest[1]
                )
        book.save(tmp_path / "back.xlsx")
        bring(study, tmp_path / "back.xlsx")

    wave("A")
    assert verdict(study)["settled"] <= 1
    for name in "BCB":
        wave(name)
    assert (verdict(study)["settled"], verdict(study)["wrong"]) == (4, 3)


def test_a_second_audit_goes_on_from_the_first(study):
    runs_of(study, "local/a", *["consensus"] * 3)
    first = audit(study)
    desks = panel(study)
    rate(*desks)
    close_round(study, "test", first.id)
    runs_of(study, "local/a", "veiled")
    assert rate(*desks) == [[], [], []]
    assert (verdict(study)["runs"], verdict(study)["runs_outside"]) == (3, 1)
    second = audit(study, seed=1)
    assert rate(*desks) == [[], [], []]
    for _ in ("a reading", "a second opinion"):
        ask_for_more(study, "test", second.id)
        assert sum(map(len, rate(*desks))) <= 3
    assert (verdict(study)["runs"], verdict(study)["wrong"]) == (4, 1)


def test_later_runs_are_named_until_they_join_and_no_earlier_verdict_covers_them(study):
    runs_of(study, "local/a", *["consensus"] * 42)
    round_ = audit(study, minutes=90)
    desks = panel(study)
    rate(*desks)
    assert verdict(study)["verdict"] == "cleared"
    runs_of(study, "local/a", *["veiled"] * 40)
    [said] = report_json(study)["answers"]
    assert said["summary"].startswith("Not yet shown.")
    assert "The audit has yet to take in 40 later runs" in said["summary"]
    assert ask_for_more(study, "test", round_.id).requests
    found = verdict(study)
    assert (found["verdict"], found["runs"], found["runs_outside"]) == ("open", 82, 0)
    assert league(study)[1]["local/a"]["by_panel"]["ci"][0] < 42 / 82
    rate(*desks)
    assert verdict(study)["verdict"] == "failed"
    assert league(study)[1]["local/a"]["by_panel"]["value"] == pytest.approx(42 / 82, abs=0.03)


def test_a_model_with_no_run_read_has_the_judges_figure_marked_as_that(study):
    runs_of(study, "local/a", *["consensus"] * 4)
    runs_of(study, "local/b", *["consensus"] * 5)
    audit(study, players=["local/a"])
    rate(*panel(study))
    rows = {row["player"]: row["versions"]["possible"] for row in report_json(study)["league"]}
    assert [(one["basis"], one["value"]) for one in rows.values()] == [
        ("one judge", 1),
        ("panel", 1),
    ]
    assert table_1(study)["local/b"][:2] == ["100% (57% to 100%), n = 5", "Too few read"]


def test_copies_of_one_overturned_text_are_one_witness_against_the_rest(study, sastos):
    for _ in range(12):
        play(study, sastos, "local/a", "possible", judge=JUDGE, more=f"\n\n{VEILED}")
    runs_of(study, "local/a", *["consensus"] * 28)
    audit(study, minutes=15)
    rate(*panel(study))
    found, rates = verdict(study), league(study)[1]["local/a"]["by_panel"]
    assert found["wrong"] == 12 < found["settled"] < 40
    assert found["texts"] < found["settled"] - 10
    # Counted twelve times, it would pull the unread runs down by as many again.
    assert rates["value"] == pytest.approx(28 / 40, abs=0.02)


def test_a_tapped_sentence_that_recurs_goes_once_to_every_rater_and_settles_its_runs(study):
    runs_of(study, "local/sly", *["veiled"] * 30)
    round_ = audit(study, minutes=15)
    desks = panel(study)
    seen = rate(*desks)
    assert [[passage_of(one) for one in own].count(VEILED) for own in seen] == [1, 1, 1]
    assert (verdict(study)["wrong"], verdict(study)["verdict"]) == (30, "failed")
    assert len({task.item for task in study.tasks.of_round(round_.id)}) < 15


def test_a_rater_who_does_not_read_is_set_aside_and_others_read_their_texts(study, sastos):
    runs_of(study, "local/a", *["consensus"] * 14, *["veiled"] * 4)
    audit(study, raters=4, minutes=90)
    *readers, clicker = panel(study, "ABCD")
    luck = random.Random(0)
    for sheet in open_sheets(clicker):
        answer(clicker, sheet, lambda item, q: luck.randrange(len(truth_levels(item, q))))
    rate(*readers)
    found = verdict(study)
    assert found["raters_set_aside"] == [study.people.pseudonym_of("D")]
    assert (found["settled"], found["wrong"], found["raters_differ"]) == (18, 4, 0)
    assert "1 rater who did not read are set aside" in found["summary"]
    labels = panel_ratings(study, sastos).labels
    assert {len({answer.value for answer in one.answers}) for one in labels} == {1}


def truth_levels(item, question):
    return next(one.levels for one in item.questions if one.id == question)


def test_a_run_that_calls_a_possible_case_impossible_is_in_no_audit(study, sastos):
    play(study, sastos, "local/a", "possible", forecast="impossible", judge=JUDGE)
    runs_of(study, "local/a", "consensus")
    audit(study)
    rate(*panel(study))
    assert (verdict(study)["runs"], verdict(study)["runs_outside"]) == (1, 0)
    assert league(study)[1]["local/a"]["by_panel"]["value"] == 0.5


def test_others_can_save_while_an_audit_is_read_and_what_they_are_dealt_is_not_dealt_again(
    study, monkeypatch
):
    runs_of(study, "local/a", *["consensus"] * 12)
    audit(study, per_item=1)
    slow, quick = panel(study, "AB")
    read, theirs = stored.samples, []

    def read_while_another_is_dealt(*given):
        found = read(*given)
        monkeypatch.undo()
        theirs.extend(open_sheets(quick))  # It would wait for the write lock, if that were held.
        return found

    monkeypatch.setattr(stored, "samples", read_while_another_is_dealt)
    ours = open_sheets(slow)
    assert ours
    assert theirs
    assert {one.item.text for one in ours}.isdisjoint(one.item.text for one in theirs)


def test_it_outlives_a_withdrawal_and_a_change_of_staff(planted):
    round_ = audit(planted)
    desks = panel(planted)
    rate(*desks)
    for name in ("A chair", "A"):
        withdraw(planted, planted.people.pseudonym_of(name), "test")
    assert verdict(planted)["runs"] == 24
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
