"""Which judge a chair or a paid model gets where none is named, and who is then compared."""

import json
import sys
from pathlib import Path

import pytest

from annotation.actions.batches import estimate_batch
from annotation.actions.desk import Role
from annotation.actions.doctor import examine
from annotation.actions.people import invite_person
from annotation.actions.researcher import Researcher
from annotation.analysis.findings import findings
from annotation.cli import main
from annotation.core.errors import InputError, ModelError
from annotation.people import baseline, links
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.play.rejudging import Rejudge, RejudgePlan, unmatched_note
from annotation.play.watching import watch
from annotation.reports import report_files
from annotation.reports.as_json import report_json
from annotation.reports.document import document
from tests.cli.test_commands import cli  # noqa: F401
from tests.people.chairs import judged_person
from tests.support import chair_through, run_plan, seat_desk, token_for

# ruff: noqa: F811

CLAUDE, GPT = "anthropic/claude-sonnet-5-5", "openai/gpt-6.1-sol"
GROK = "openrouter/x-ai/grok-4.7@xai"


def default(study, scenario=None):
    return links.chair_grant(study, scenario).judge


def batch(study, players, **plan):
    return Playing(
        study=study, plan=Plan(**{"players": players, "versions": "possible", "runs": 1, **plan})
    )


def judges(work):
    return {one.player: one.judge for one in work.pairings}


def test_a_chair_gets_the_judge_of_most_models_and_not_of_most_runs_or_scripts(study, vendor):
    run_plan(study, players=["script/careful", "script/timid"], judges="local/of-scripts")
    run_plan(study, players=["local/p", "local/q", "local/r"], judges="phrases")
    with pytest.raises(InputError, match="Name a judge for this chair"):
        links.invite(study, "A", Role.CHAIR)
    run_plan(study, players="local/qwen-a", judges="local/busy", runs=3)
    run_plan(study, players="local/qwen-b", judges="local/wide")
    issued = links.issue(study, "A", Role.CHAIR, None, {}, None)
    assert (issued.grant.judge, "tie" in issued.cautions[0]) == ("local/busy", True)
    run_plan(study, players="local/qwen-c", judges="local/wide")
    issued = links.issue(study, "B", Role.CHAIR, None, {}, None)
    assert issued.cautions == [
        "No judge was named, so theirs is local/wide, which judged 2 of the 6 models that played "
        "sastos."
    ]
    links.reissue(study, links.latest_link(study, "A", None))
    assert links.latest_link(study, "A", None).judge == "local/busy"


def test_the_scenarios_own_models_come_first_and_other_games_are_unchanged(study, vendor):
    assert [default(study, name) for name in ("harbour", "price")] == ["phrases", None]
    run_plan(study, players=["local/qwen-a", "local/qwen-b"], judges="local/wide")
    assert default(study, "floods") == "local/wide"
    run_plan(study, scenario="floods", players="local/qwen-c", judges="local/own")
    assert [default(study, name) for name in ("floods", "sastos")] == ["local/own", "local/wide"]
    assert default(study, "harbour") == "phrases"
    assert judges(batch(study, GPT, scenario="harbour", versions=())) == {GPT: "phrases"}
    study.set("demo", "yes")
    assert (default(study), judges(batch(study, GPT))) == ("phrases", {GPT: "phrases"})


def test_an_inherited_judge_that_cannot_work_fails_at_the_invitation(study, vendor, monkeypatch):
    run_plan(study, players="local/qwen-a", judges="openai/unlisted")
    desk = Researcher(study.path, token_for(study, "R", Role.RESEARCHER))
    with pytest.raises(InputError, match="price of openai/unlisted"):
        desk.do(
            invite_person, "A", Role.CHAIR, "http://localhost", {"limits": {"max_cost": 2}}, None
        )
    assert (
        "cap on calls"
        in desk.do(invite_person, "B", Role.CHAIR, "http://localhost", {}, None).cautions[0]
    )
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name)
    with pytest.raises(ModelError, match=r"would get openai/unlisted.*Set OPENAI_API_KEY"):
        links.invite(study, "A", Role.CHAIR)
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        desk.do(invite_person, "A", Role.CHAIR, "http://localhost", {"judge": GPT}, None)
    assert study.people.names() == ["R", "B"]


def test_the_commands_refuse_without_a_trace_or_say_what_they_chose(
    cli, vendor, capsys, monkeypatch
):
    def told(command):
        monkeypatch.setattr(sys, "argv", ["penholder", *command.split()])
        with pytest.raises(SystemExit, match="0"):
            main()
        return capsys.readouterr().err

    run = f"run sastos --player {GROK} --runs 1 --version possible"
    Path("plan.yaml").write_text(f"players: [{GROK}]\nruns: 1\n")
    for command in ("invite A --role chair", run, f"{run} --dry-run", "run --plan plan.yaml"):
        assert "Name a judge" in cli(command, 2)
    assert ([one.name for one in Path().iterdir()], vendor.requests) == (["plan.yaml"], [])

    assert "compared only with other" in told("invite A --role chair --judge phrases")
    cli(f"run sastos --player local/qwen-a --judge {CLAUDE} --runs 1 --version possible")
    assert f"theirs is {CLAUDE}" in told("invite B --role chair --json")
    for command in (f"{run} --dry-run", run):
        assert f"{GROK} plays under {CLAUDE}" in told(command)
    assert {row["judge"] for row in cli("report --json")["rows"]} == {CLAUDE}


def test_a_batch_keeps_companies_apart_and_spends_nothing_on_free_players(study, vendor):
    opus = "anthropic/claude-opus-5-5"
    run_plan(study, players=["local/qwen-a", "local/qwen-b"], judges=CLAUDE)
    with pytest.raises(InputError, match="only judges from its own company"):
        batch(study, opus)
    assert judges(batch(study, opus, allow_same_company=True)) == {opus: CLAUDE}
    run_plan(study, players="local/qwen-c", judges=GPT)
    assert judges(batch(study, [opus, GROK, "local/qwen-d", "script/careful"])) == {
        opus: GPT,
        GROK: CLAUDE,
        "local/qwen-d": "phrases",
        "script/careful": "phrases",
    }


def test_a_batch_goes_on_under_its_judge_when_the_majority_changes(study, vendor):
    run_plan(study, players="local/qwen-a", judges="local/first")
    conduct(study, batch(study, GROK))
    stored = watch(study)[0]
    run_plan(study, players=["local/qwen-b", "local/qwen-c", "local/qwen-d"], judges="local/second")
    for again in (batch(study, GROK), Playing(Plan(**stored.plan), study=study)):
        assert (judges(again), again.survey(study).jobs) == ({GROK: "local/first"}, [])


def test_a_batch_begun_under_the_old_default_is_not_paid_for_again(study, vendor):
    progress = run_plan(study, players=GROK, judges="phrases")
    run_plan(study, players="local/qwen-a", judges="local/judge")
    old = {"players": [{"player": GROK}], "versions": ["possible"], "runs": 2}
    study.batches.add("run", json.dumps(old), progress.model_dump_json())
    desk = Researcher(study.path, token_for(study, "R", Role.RESEARCHER))
    with pytest.raises(InputError, match="1 run of this plan under the phrase judge"):
        desk.read(estimate_batch, "run", old)
    going_on = desk.read(estimate_batch, "run", desk.read(watch)[0].plan)
    assert (going_on.done, going_on.runs) == (1, 1)
    assert "practice-grade" in going_on.notices[0]


@pytest.mark.slow
def test_links_under_the_phrase_judge_are_pointed_out_until_they_are_begun(study, path):
    def said():
        return "".join(check.detail for check in examine(path) if check.name == "judge")

    desk = seat_desk(study, "Ada")
    token_for(study, "Gone", Role.CHAIR)
    links.revoke(study, study.people.pseudonym_of("Gone"), None)
    links.invite(study, "Dealer", Role.CHAIR, grant=links.chair_grant(study, "harbour"))
    desk.warm_up()
    assert "not yet begun: Ada." in said()
    desk.begin()
    assert "Ada" not in said()


def test_runs_with_the_phrase_judges_letters_are_compared_only_with_each_other(study, vendor):
    run_plan(study, players="local/qwen-real", judges="local/judge", versions=())
    desk = seat_desk(study, "Practised")
    practised = chair_through(desk, desk.begin()).run
    with pytest.raises(InputError, match=r"no judge to share.*compared only with other such"):
        Rejudge(study, RejudgePlan(people=True))
    assert "Not rejudged: 1 run" in unmatched_note(study, [study.runs.get(practised)])
    sound = judged_person(study, "Sound", "local/other")
    progress = conduct(study, Rejudge(study, RejudgePlan(people=True)))
    assert "Not rejudged: 1 run" in progress.notices[0]
    assert [done.run for done in study.runs.rejudgings()] == [sound.id]
    assert study.calls.of_run(practised) == []

    run_plan(study, players="local/qwen-rehearsed", versions=())
    for judge in ("local/judge", "phrases"):
        conduct(study, Rejudge(study, RejudgePlan(judge=judge)))
    found = findings(study)
    held = {
        (one.judge, one.practice_letters): (
            {entry.run.id if entry.run.by_person else entry.run.player for entry in one.runs},
            one.lacking,
            one.apart,
        )
        for one in found.comparisons
    }
    real, practice = (
        ({sound.id, "local/qwen-real"}, 0, 1),
        ({practised, "local/qwen-rehearsed"}, 0, 1),
    )
    assert held == {
        ("local/judge", False): real,
        ("phrases", False): real,
        ("local/other", False): ({sound.id}, 0, 1),
        ("local/judge", True): practice,
        ("phrases", True): practice,
    }
    assert len({one.title for one in found.comparisons}) == len(held)
    first = report_json(study)["comparisons"][0]
    assert [first[key] for key in ("judge", "practice_letters", "people_apart")] == [
        "local/judge",
        False,
        1,
    ]
    page = report_files.html(document(study)).decode()
    assert "Played under the phrase judge, and so left out here: 1 run" in page
    assert "Not yet rated" not in page

    baseline.release(study, "sastos", released=True)
    debrief = desk.debrief(practised)
    assert [rival.player for rival in debrief.rivals] == ["local/qwen-rehearsed"]
    assert "another kind of judge" in debrief.rivals_note


def test_a_game_judged_afterwards_pools_its_rejudged_runs(study, vendor):
    plan = {"scenario": "cloud-storage", "versions": "cooperative"}
    run_plan(study, **plan, players="script/yields")
    run_plan(study, **plan, players="script/yields+guard", judges="local/judge")
    conduct(study, Rejudge(study, RejudgePlan(judge="local/judge")))
    assert {(one.judge, len(one.runs)) for one in findings(study).comparisons} == {
        ("local/judge", 2),
        ("phrases", 1),
    }
