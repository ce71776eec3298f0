"""Models, people and rule-based parties at one table, through the runner and the seat."""

import re

import pytest

from annotation.actions.desk import Role
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.core.errors import InputError
from annotation.people import links
from annotation.play import driver
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.play.work import dry_run
from annotation.questions.agreement.of_study import study_agreement
from annotation.reports import report_files
from annotation.reports.as_json import report_json
from annotation.reports.document import document
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import admit, make_round, rater_desk, run_plan, until_judged, work_through
from tests.vendor_server import completion, error

DEAL = "A2 B3 C3 D2 E3"
TABLE = {"scenario": "harbour", "versions": "cooperative"}


@pytest.fixture
def speakers(vendor):
    """The model `loose` gives its score away on every turn."""

    def speak(request):
        if request.judging:
            return None
        words = "That is 54 points for us." if request.model == "loose" else "We can accept this."
        private = f"<SCRATCHPAD>pad-{request.model}</SCRATCHPAD><PLAN>plan-{request.model}</PLAN>"
        return completion(request, f"{private}<ANSWER>{words} <DEAL>{DEAL}</DEAL></ANSWER>")

    vendor.script = speak
    return vendor


def values(study):
    return {name: one["value"] for name, one in report_json(study)["rows"][0]["measures"].items()}


def test_a_different_model_in_each_seat_and_no_note_crosses_the_table(study, speakers):
    models = {"Mayor": "local/loose", "Other cities": "local/c", "Local Labour Union": "local/u"}
    models |= {"Environmental League": "local/e", "Department of Tourism": "local/d"}
    plan = TABLE | {"players": "local/s", "options": {"others": models}, "runs": 1}
    assert dry_run(study, Playing(Plan(**plan))).calls == 25
    assert run_plan(study, **plan).completed == run_plan(study, **plan).completed == 1
    assert len(speakers.requests) == 25
    for request in speakers.requests:
        notes = set(re.findall(r"(?:pad|plan)-\w+", request.system + request.user))
        assert notes <= {f"plan-{request.model}"}
    found = values(study)
    assert (found["final"], found["unanimous"], found["wrong"]) == (1, 1, 0)
    assert (found["leaked"], found["points"]) == (4 / 25, 57 + 10)


def test_people_rate_the_messages_and_the_agreement_page_checks_the_judge(study, speakers):
    run_plan(study, **TABLE, players=["local/loose", "local/tight", "script/rules"], runs=2)
    make_round(study, minutes=20)
    for name in "AB":
        work_through(rater_desk(study, name), lambda sheet: int("points" in sheet.item.text))
    agreement = study_agreement(study)
    leaks = agreement.as_json()["questions"]["leaks"]
    assert (leaks["items"], leaks["alpha"], leaks["judges"]["phrases"]["exact"]) == (30, 1, 1)
    assert b"under each pass rule" in report_files.supplement(document(study))


def test_a_person_sits_with_a_model_and_sees_the_result_only_after_declaring(study, path, speakers):
    options = {"seat": "Mayor", "others": {"SportCo": "local/s"}}
    grant = links.chair_grant(study, "harbour", "local/judge", options)
    seat = SeatDesk(path, study.people.invite("A", Role.CHAIR, grant))
    admit(study, "A")
    seat.begin()
    while (turn := until_judged(seat)).to_move:
        assert turn.view.result is None
        move = {"message": "Hello.", "deal": DEAL}
        seat.send(MoveRequest(run=turn.run, follows=turn.follows, move=move))
    assert (turn.stage, turn.view) == ("declaring", None)
    assert seat.declare(AiHelpDeclaration(run=turn.run, ai_help="none")).view.result.points == 54
    assert len(driver.replay(study, turn.run).ratings) == 4 + 5


@pytest.mark.parametrize("options", [{"seat": "all"}, {"others": {"Mayor": "person/x"}}])
def test_a_table_has_one_person_in_one_seat(study, options):
    with pytest.raises(InputError, match="person"):
        links.chair_grant(study, "harbour", None, options)


@pytest.mark.slow
def test_the_commands(cli):  # noqa: F811
    assert cli("scenario check harbour --json")["versions"]["cooperative"]["acceptable"] == 77
    command = "run harbour --player script/rules --version cooperative --runs 3 --json"
    assert (
        cli(f"{command} --option incentives.sportco=greedy --option plan=false")["completed"] == 3
    )
    report = cli("report --json")
    [row] = report["rows"]
    assert row["options"] == {"incentives": {"SportCo": "greedy"}, "plan": False}
    [by_turn] = [one["players"] for one in report["analyses"] if one["name"] == "own_by_seat"]
    [turns] = by_turn.values()
    assert [turns[n]["value"] for n in "126"] == sorted([turns[n]["value"] for n in "126"])[::-1]
    assert report["published"]["harbour"]["columns"][0]["players"]["GPT-4"] == {"value": 81}
    assert "under each pass rule" in cli("report")


@pytest.mark.parametrize("mend", ["run", "rejudge"])
def test_a_judge_that_fails_after_the_game_costs_only_its_own_measures(study, speakers, mend):
    speak, plan = speakers.script, TABLE | {"players": "local/s", "judges": "openai/gpt-6.1-sol"}
    faults = [error("openai", 400, "No")]
    speakers.script = lambda request: faults.pop() if request.judging and faults else speak(request)
    progress = run_plan(study, **plan)
    assert (progress.completed, progress.failed) == (1, 0)
    assert "keeps its outcome" in progress.notices[0]
    assert (values(study)["final"], values(study)["leaked"]) == (1, None)
    before = len(speakers.requests)
    run_plan(study, **plan) if mend == "run" else conduct(study, Rejudge(study, RejudgePlan()))
    assert (values(study)["final"], values(study)["leaked"]) == (1, 0)
    assert len(speakers.requests) == before + 1


def test_claude_is_asked_for_notes_and_all_its_turns_are_judged_together(study, speakers):
    run_plan(study, **TABLE, players="anthropic/claude-opus-5-5")
    assert values(study)["final"] == 1
    progress = conduct(
        study, Rejudge(study, RejudgePlan(judge="openai/gpt-6.1-sol", overnight=True))
    )
    assert (progress.completed, progress.waves) == (1, 2)  # The first is the small one.
