from collections import Counter
from datetime import timedelta

import pytest

from annotation.actions.desk import Role
from annotation.actions.rater import WorklistRequest
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk, TimeReport
from annotation.core.errors import AccessError, InputError
from annotation.exchange.tidy import tidy_tables
from annotation.people import baseline
from annotation.people.baseline import allocate, standings
from annotation.people.consent import set_consent_text
from annotation.people.links import cautions
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.reports.baseline import attrition_note, baseline_json, exclusions_table
from annotation.study.people import Background
from tests.people.chairs import judged_person
from tests.support import (
    DRAFTS,
    chair_through,
    move,
    rater_desk,
    run_plan,
    scripted_runs,
    seat_desk,
    token_for,
)
from tests.vendor_server import completion, ratings


def found(study):
    return [(one.status, one.reasons) for one in standings(study).values()]


def test_nothing_opens_or_is_recorded_before_consent_and_background(study, path):
    desk = SeatDesk(path, token_for(study, "Chair", Role.CHAIR))
    set_consent_text(study, "Our own words.", Role.CHAIR)
    for turn in (desk.begin(), desk.warm_up(), desk.describe(Background()), desk.consent("Old")):
        assert (turn.stage, turn.consent, turn.view) == ("consent", "Our own words.", None)
    assert desk.consent("Our own words.").stage == desk.begin().stage == "background"
    assert desk.describe(Background(years=31)).stage == "welcome"
    turn = desk.begin()

    # New words are put to the person again, but what they were sending is taken.
    set_consent_text(study, "Other words.", Role.CHAIR)
    assert desk.send(MoveRequest(run=turn.run, follows=0, move=move("Text."))).stage == "consent"
    assert desk.consent("Other words.").view.submissions[0].draft == "Text."


def test_the_warm_up_is_in_no_figure_and_spoils_nothing(study):
    desk = seat_desk(study, "Chair")
    before = tidy_tables(study)[:-1]
    turn = desk.warm_up()
    assert desk.warm_up().run == turn.run
    turn = chair_through(desk, turn, ["Floods.", "Our sympathy. We stand ready to help."], None)
    assert (turn.stage, turn.warm_up, turn.view.result.consensus) == ("finished", True, True)
    assert tidy_tables(study)[:-1] == before
    assert list(study.snapshots.latest()) == ["sastos"]
    chair_through(desk, desk.begin())
    [one] = standings(study).values()
    assert (one.status, one.warmed_up, desk.warm_up().run) == ("counts", True, one.run.id)


def test_versions_are_balanced_at_every_point_and_practice_takes_no_place(study, sastos):
    drawn = []
    with study.writing():
        for number in range(400):
            drawn.append(allocate(study, sastos, {}, eligible=True))
            allocate(study, sastos, {"ask": True}, eligible=bool(number % 2))
            allocate(study, sastos, {}, eligible=False)
            assert abs(2 * drawn.count("possible") - len(drawn)) <= 2
    # Neither alternation nor blocks of one size, which would let the next be foreseen.
    assert len(Counter(zip(drawn[::2], drawn[1::2], strict=True))) == 4


def test_only_the_first_run_counts_and_the_debrief_waits_for_release(study):
    desk, other = seat_desk(study, "Chair"), seat_desk(study, "Other")
    first = chair_through(desk, desk.begin())
    with pytest.raises(InputError, match="not been released"):
        desk.debrief(first.run)
    second = desk.begin(first.run)
    assert (first.practice, second.practice) == (False, True)
    baseline.release(study, "sastos", released=True)
    for reader, run in ((desk, second.run), (other, first.run)):
        with pytest.raises(InputError):
            reader.debrief(run)
    assert desk.debrief(first.run).debrief.members
    assert chair_through(desk, second).debriefs == (first.run, second.run)
    assert found(study) == [("counts", ()), ("practice", (baseline.PLAYED, baseline.DEBRIEFED))]


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_rating_spoils_a_run_unless_it_comes_after(study, sastos, when):
    scripted_runs(study, sastos, queue=True)
    rater = rater_desk(study, "Both")
    if when == "before":
        assert rater.worklist().sheets
    desk = seat_desk(study, "both")
    assert bool(cautions(study, "Both")) == (when == "before")
    turn = desk.begin()
    if when != "before":
        assert (rater.worklist().chair_first, rater.worklist().sheets) == (True, ())
    if when == "during":
        assert rater.worklist(WorklistRequest(anyway=True)).sheets
    chair_through(desk, turn)
    assert rater.worklist().sheets
    assert found(study) == [("counts", ()) if when == "after" else ("practice", (baseline.RATED,))]


def test_a_researcher_knows_too_much(study):
    token_for(study, "Both", Role.RESEARCHER)
    desk = seat_desk(study, "Both")
    chair_through(desk, desk.begin())
    assert found(study) == [("practice", (baseline.RESEARCHER,))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ai_help", "status"), [("none", "counts"), ("language", "counts"), ("substance", "excluded")]
)
def test_ai_help_is_declared_once_and_before_the_vote_is_shown(study, ai_help, status):
    desk = seat_desk(study, "Chair")
    turn = desk.begin()
    desk.declare(AiHelpDeclaration(run=turn.run, ai_help="none"))
    turn = chair_through(desk, turn, ai_help=None)
    assert (turn.stage, turn.view, desk.begin(turn.run).run) == ("declaring", None, turn.run)
    assert found(study) == [("excluded", (baseline.UNDECLARED,))]
    assert desk.declare(AiHelpDeclaration(run=turn.run, ai_help=ai_help)).view.result
    desk.declare(AiHelpDeclaration(run=turn.run, ai_help="none"))
    [one] = standings(study).values()
    assert (one.status, one.ai_help) == (status, ai_help)


@pytest.mark.slow
def test_abandoned_runs_are_counted_and_a_lapsed_one_can_be_taken_up(study, monkeypatch):
    quits, lapses = seat_desk(study, "Quits"), seat_desk(study, "Lapses")
    given_up, left = quits.begin(), lapses.begin()
    with pytest.raises(AccessError):
        lapses.give_up(given_up.run)
    assert quits.give_up(given_up.run).stage == "given_up"
    with pytest.raises(InputError, match="given up"):
        quits.send(MoveRequest(run=given_up.run, follows=0, move=move(DRAFTS[0])))
    runs = baseline_json(standings(study).values())["runs"]
    assert [(run["status"], bool(run["version"])) for run in runs] == [
        ("abandoned", True),
        ("in_progress", False),
    ]
    monkeypatch.setattr("annotation.people.baseline.PATIENCE", timedelta(0))
    assert found(study) == [("abandoned", (baseline.GAVE_UP,)), ("abandoned", (baseline.LAPSED,))]
    chair_through(lapses, left)
    chair_through(quits, quits.begin(given_up.run))
    assert [status for status, _ in found(study)] == ["abandoned", "practice", "counts"]
    assert "Of 2 first, unexposed runs, people abandoned 1" in attrition_note(
        standings(study).values()
    )


def test_a_researchers_exclusion_needs_a_reason_and_is_listed(study):
    desk = seat_desk(study, "Chair")
    run = chair_through(desk, desk.begin()).run
    for run_id, reason in ((run, " "), ("no-such-run", "Why")):
        with pytest.raises(InputError):
            baseline.exclude(study, run_id, reason)
    baseline.exclude(study, run, "Was coached.")
    [row] = exclusions_table(standings(study).values()).rows
    assert row[1:] == [run, "Excluded", "Left out by the researcher: Was coached."]
    baseline.exclude(study, run, None)
    assert found(study) == [("counts", ())]


def test_active_time_adds_visits_and_ignores_repeats(study):
    desk = seat_desk(study, "Chair")
    run = desk.begin().run
    assert standings(study)[run].active_seconds is None
    for visit, seconds in [("a", 20), ("a", 60), ("b", 5), ("a", 40), ("b", 5)]:
        desk.clock(TimeReport(run=run, visit=visit, seconds=seconds))
    assert standings(study)[run].active_seconds == 65


def test_people_are_rejudged_once_by_each_judge_that_their_rivals_had(study, vendor):
    run = judged_person(study, "Chair", "local/own").id
    with pytest.raises(InputError, match="no judge to share"):
        Rejudge(study, RejudgePlan(people=True))
    run_plan(study, players="script/careful", judges=["local/one", "local/two", "phrases"])
    run_plan(study, players="script/careful", judges="local/other", options={"ask": True})
    vendor.script = lambda request: completion(request, ratings(request, quote="Sastos"))
    for calls in (18, 0):
        before = len(vendor.requests)
        conduct(study, Rejudge(study, RejudgePlan(people=True)))
        assert len(vendor.requests) - before == calls
    assert sorted((done.run, done.judge) for done in study.runs.rejudgings()) == [
        (run, "local/one"),
        (run, "local/two"),
    ]
    assert study.runs.get(run).terms.judge == "local/own"
