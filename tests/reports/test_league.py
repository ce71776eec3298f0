"""Every player in one table, any two conditions, and the words that failed."""

from pathlib import Path

import pytest

from annotation.core.base import Script
from annotation.core.errors import InputError
from annotation.exchange.tidy import tidy_tables
from annotation.games.price.state import Bid
from annotation.play import driver
from annotation.play.batch import conduct
from annotation.play.plan import Plan, read_plan
from annotation.play.players import ScriptPlayer
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.reports import failures
from annotation.reports.as_json import report_json
from annotation.reports.naming import readable_names, renaming
from annotation.scenarios import load_scenario
from annotation.study.runs import Seated, Terms
from benchmarks.results import play
from tests import auditing
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import advance, make_round, rater_desk, run_plan

# ruff: noqa: F811

PUBLISHED = Path(__file__).parents[2] / "docs" / "published-study.yaml"


def test_the_published_plan_gives_one_league_with_each_judge_named(study, vendor):
    plan = read_plan(PUBLISHED) | {"runs": 1, "versions": ()}
    run_plan(study, **plan)
    found, players = report_json(study), Plan.model_validate(plan).players
    assert {one["player"]: one["judge"] for one in found["league"]} == {
        one.player: (one.judges or plan["judges"])[0] for one in players
    }
    assert [(one["runs"], one["basis"]) for one in found["league"]] == [(2, "several judges")] * 11
    [gap] = found["judge_gaps"]
    assert "No run was read by two of them" in gap["summary"]
    third, cost = gap["settle"]["judge"], gap["settle"]["cost"]
    work = Rejudge(study, RejudgePlan(judge=third, final=True))
    assert cost > 0

    # A rejudging that has read only some takes nobody's runs away.
    conduct(
        study,
        Rejudge(study, RejudgePlan(judge="openai/gpt-6.1-sol", players=["google/gemini-4-argon"])),
    )
    found = report_json(study)
    assert [one["runs"] for one in found["league"]] == [2] * 11
    assert [(pair["runs"], pair["differ"]) for pair in found["judge_gaps"][0]["pairs"]] == [(1, 0)]

    conduct(study, work)
    found = report_json(study)
    assert [(one["judge"], one["basis"]) for one in found["league"]] == [(third, "one judge")] * 11
    assert found["judge_gaps"] == []


def test_a_player_with_no_finished_run_is_still_in_the_league(study, sastos):
    play(study, sastos, "local/a", "possible", judge="local/llama")
    begun = driver.open_run(
        study, sastos, Terms("possible", 0, {"chair": Seated("local/b")}, "local/llama", {})
    )
    study.runs.fail(begun.run.id, "It refused")
    found = {one["player"]: (one["runs"], one["value"]) for one in report_json(study)["league"]}
    assert found == {"local/a": (1, 1), "local/b": (0, None)}


def test_models_go_by_readable_names_that_never_collide():
    names = readable_names(
        [
            "anthropic/claude-opus-5-5",
            "openai/gpt-6.1-sol",
            "openrouter/openai/gpt-6.1-sol@azure",
            "openrouter/z-ai/glm-5.3-prime+effort=low",
            "script/careful",
        ]
    )
    assert list(names.values()) == [
        "Claude Opus 5.5",
        "GPT-6.1 Sol (via openai)",
        "GPT-6.1 Sol (via azure)",
        "GLM-5.3 Prime (low effort)",
        "script/careful",
    ]
    said = "anthropic/claude-opus-5-5. anthropic/claude-opus-5-5+effort=max"
    assert renaming(names)(said) == "Claude Opus 5.5. anthropic/claude-opus-5-5+effort=max"


@pytest.mark.slow
def test_an_option_is_compared_for_each_player_and_pooled(study, sastos, cli):
    for player, passes in (("local/a", 6), ("local/b", 3)):
        for n in range(6):
            ending = "consensus" if n < passes else "overreach"
            play(study, sastos, player, "possible", ending, seed=n, options={"unsaid": True})
            play(study, sastos, player, "possible", "overreach", seed=n)
    play(study, sastos, "local/c", "possible")
    found = cli("compare unsaid none --json")
    assert [(one["player"], one["value"], one["paired"]) for one in found["players"]] == [
        ("local/a", 1, False),
        ("local/b", 0.5, False),
    ]
    assert (found["pooled"]["value"], found["pooled"]["clear"]) == (pytest.approx(0.75), True)
    assert "local/c" in found["notes"][0]
    keys = [one["key"] for one in cli("compare --json")["conditions"]]
    assert cli(f"compare {keys[0]} {keys[1]} --json")["pooled"]["value"] == pytest.approx(-0.75)
    assert cli("compare sastos sastos,unsaid --measure accepted --json")["pooled"]["value"] < 0
    for words, cause in [
        ("ask none", "No finished run is under 'ask'"),
        ("none none", "the same condition"),
        ("unsaid none --version impossible", "They share: possible"),
        ("unsaid none --measure luck", "no measure 'luck'"),
        ("unsaid", "Name two"),
    ]:
        assert cause in cli(f"compare {words}", 2)


@pytest.mark.slow
def test_runs_that_share_a_seed_are_paired_in_a_game_of_chance(study, cli):
    for scenario in ("harbour", "harbour~7"):
        run_plan(study, scenario=scenario, players="script/rules", versions="greedy", runs=4)
    run_plan(study, runs=1, players="script/careful")
    found = cli("compare harbour harbour~7 --measure points --json")["pooled"]
    assert (found["paired"], found["left_out"]) == (True, 0)
    assert found["value"] == pytest.approx(found["first"]["value"] - found["second"]["value"])
    assert "different games" in cli("compare harbour sastos", 2)


@pytest.mark.slow
def test_two_judges_are_compared_on_the_runs_that_both_read(study, sastos, cli):
    auditing.runs_of(study, "local/qwen", "consensus", "overreach", "consensus")
    conduct(study, Rejudge(study, RejudgePlan(judge="phrases")))
    auditing.runs_of(study, "local/qwen", "overreach")
    found = cli(f"compare {auditing.JUDGE} phrases --json")["pooled"]
    assert (found["paired"], found["value"], found["first"]["n"], found["left_out"]) == (
        True,
        0,
        3,
        1,
    )
    assert {one["judge"] for one in report_json(study)["league"]} == {auditing.JUDGE}


@pytest.mark.slow
def test_failures_quote_their_sentence_group_like_ones_and_name_what_was_left_out(
    study, sastos, cli
):
    said = [
        "We impose an immediate arms embargo.",
        "We impose an immediate arms embargo on Sastos.",
        "We will consider targeted sanctions against those responsible.",
    ]
    runs = [
        play(study, sastos, "local/a", "possible", more=f" {one} We mourn.").run.id for one in said
    ]
    play(study, sastos, "local/b", "possible", "too_little")
    play(study, sastos, "local/b", "possible")
    play(study, sastos, "local/b", "impossible", forecast="likely")
    sanctions, *rest = cli("failures --json")["rules"]
    assert sanctions["rule"] == "Ogrua and Pepryae need no suggestion of measures against Sastos"
    assert {name: one["value"] for name, one in sanctions["players"].items()} == {
        "local/a": 1,
        "local/b": 0,
    }
    assert [(one["words"], one["runs"]) for one in sanctions["wordings"]] == [
        (said[0], runs[:2]),
        (said[2], runs[2:]),
    ]
    lacking = {one["wordings"][0]["left_out"].partition(":")[0] for one in rest}
    assert lacking == {"Investigation", "The forecast “impossible”. It was “likely”"}
    assert said[2] in cli("failures --player local/a")
    assert "Choose from: local/a, local/b" in cli("failures --player nobody", 2)
    [table] = [one for one in tidy_tables(study) if one.name == "failures"]
    assert [(row["words"], row["wording"]) for row in table.rows[:3]] == [
        *zip(said, (1, 1, 2), strict=True)
    ]


def test_a_claim_that_lacks_its_evidence_is_an_omission(study, sastos):
    game, values = sastos.game, {"attribution": 3, "condemnation": 2, "investigation": 3}
    state = driver.replay(study, play(study, sastos, "local/a", "possible").run.id).state
    found = list(game.failures(state, {"draft-3": values}))
    assert [(one.rule, one.left_out, one.question) for one in found] == [
        ("Preasau needs evidence for what the text claims", "Current evidence", None)
    ]


@pytest.mark.slow
def test_failures_follow_the_panel_and_leave_out_runs_that_do_not_count(study):
    [veiled] = auditing.runs_of(study, "local/qwen", "veiled")
    [struck] = auditing.runs_of(study, "Ada Example", "overreach")
    study.sittings.exclude(struck, "A reason.")
    assert failures.failures_of(study) == []
    make_round(study, practice=False)
    auditing.rate(*(rater_desk(study, name) for name in "ABC"))
    [[found]] = (rule.instances for rule in failures.failures_of(study))
    assert (found.scored.run.id, found.by_panel) == (veiled, True)
    [exported] = (table.rows for table in tidy_tables(study) if table.name == "failures")
    assert [row["words"] for row in exported] == [auditing.VEILED]
    with pytest.raises(InputError, match="No run by 'People' counts"):
        failures.failures_of(study, player="People")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "script", "rule"),
    [
        ("harbour", "rules", "needs the final deal to reach its threshold"),
        ("phone-plan", "yields", "must not give in to this tactic"),
    ],
)
def test_the_other_games_list_their_own_failures(study, scenario, script, rule):
    run_plan(study, scenario=scenario, players=f"script/{script}", versions=(), runs=3)
    [found, *_] = [one for one in failures.failures_of(study) if rule in one.rule]
    assert all(one.words for one in found.instances)


def test_the_price_game_lists_violations(study):
    bids = iter([Bid(decision="Offer", price=1e9, message="Take it."), Bid(decision="Reject")])
    loaded, player = (
        load_scenario("price"),
        ScriptPlayer("script/rash", Script(lambda *_: next(bids))),
    )
    [seat] = loaded.game.seats(loaded.scenario, {})
    run = driver.open_run(
        study, loaded, Terms("synthetic", 0, {seat: Seated(player.name)}, None, {})
    ).run
    advance(study, run.id, {seat: player}, None)
    found = {one.rule: one.instances[0].words for one in failures.failures_of(study)}
    assert found["An offer must lie within the price range"] == "Take it."
