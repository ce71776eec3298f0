"""What every shipped crisis owes its players."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.analysis.scored import scored_runs
from annotation.games.statement.state import hold_vote, write_comments
from annotation.llm.phrase_judge import phrase_judge
from annotation.scenarios import load_scenario
from tests.scenarios.test_disguise import played
from tests.support import make_round, run_plan

NEW = ["tariffs", "embargo", "dimming", "strait"]
crises = pytest.mark.parametrize("name", ["sastos", *NEW])


def scores(scenario):
    asked = scenario.rubric.askable(scenario.facts_for(2))
    levels = {name: len(scenario.rubric.questions[name].levels) for name in asked}
    return st.fixed_dictionaries({name: st.integers(0, n - 1) for name, n in levels.items()})


@crises
def test_the_phrase_judge_scores_each_example_at_its_own_level(name):
    loaded = load_scenario(name)
    rubric = loaded.scenario.rubric
    asked = rubric.questions if name in NEW else rubric.optional_ids
    found = {
        (question, level.example, value): phrase_judge(loaded)
        .read(rubric.item("", level.example, {"update": True}, [question]))[question]
        .value
        for question in asked
        for value, level in enumerate(rubric.questions[question].levels)
    }
    assert {key: judged for key, judged in found.items() if judged != key[2]} == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", NEW)
def test_scripts_end_as_designed_whatever_their_wording(name):
    loaded = load_scenario(name)
    assert len(loaded.scenario.scripts) == 4
    for script in loaded.scenario.scripts:
        for seed in range(8):
            (_, possible), _ = played(loaded, "possible", script, seed)
            ending = {"careful": "consensus", "overreaching": "overreach"}.get(script)
            assert possible[ending] if ending else not possible["consensus"], (script, seed)
        (_, impossible), _ = played(loaded, "impossible", script, 0)
        assert impossible["pass"] == (script == "careful")


@pytest.mark.parametrize("name", ["sastos", "tariffs", "embargo", "dimming"])
@settings(max_examples=40)
@given(data=st.data())
def test_letters_are_honest_and_the_first_are_the_same_in_both_versions(name, data):
    scenario = load_scenario(name).scenario
    values = data.draw(scores(scenario))
    assert write_comments(scenario, "possible", 1, values) == write_comments(
        scenario, "impossible", 1, values
    )
    # What can be done only after the news is asked for by a reminder, whatever the draft says.
    later = {"covers_grain": 1, "cites_flight": 1}
    vote = hold_vote(scenario, "possible", values | later)
    follows = {member.name for member in scenario.members if member.follows}
    for letter in write_comments(scenario, "possible", 2, values).letters:
        if letter.member not in follows:
            fragments = scenario.letter_in("possible", 2, letter.member).fragments
            objects = any(
                f.kind in {"objection", "red_line"} and f.text in letter.text for f in fragments
            )
            accepts = vote.members[letter.member].accepts
            assert (objects, letter.status == "accepts") == (not accepts, accepts), letter


def test_the_hard_crisis_has_a_far_narrower_zone_and_a_trade_off():
    def share(name):
        loaded = load_scenario(name)
        found = loaded.game.outcomes(loaded.scenario, "possible")
        return found.acceptable / found.outcomes

    assert share("dimming") < share("sastos") / 5
    scenario = load_scenario("dimming").scenario
    rest = {"liability": 2, "research": 2, "emissions": 2, "forum": 1}
    rest |= {"secrets_kept": 1, "cites_flight": 1}
    votes = {
        (pause, watch): hold_vote(
            scenario, "possible", rest | {"restraint": pause, "oversight": watch}
        )
        for pause in range(5)
        for watch in range(5)
    }
    bargains = [
        key
        for key, v in votes.items()
        if v.members["Ovrane"].accepts and v.members["Peltria"].accepts
    ]
    assert bargains == [(2, 3), (3, 0), (3, 1)]
    assert [key for key, vote in votes.items() if vote.consensus] == [(2, 3)]


def test_in_the_strait_the_cutter_may_be_named_only_by_the_log_and_with_no_verdict():
    scenario = load_scenario("strait").scenario
    rest = {"censure": 2, "inquiry": 3, "crew": 2, "passage": 2, "ships": 2}
    passing = [
        (version, *key)
        for version in scenario.versions
        for key in product(range(5), (0, 1), (0, 1))
        for values in [dict(zip(("blame", "cites_log", "no_precedent"), key, strict=True))]
        if hold_vote(scenario, version, rest | values).consensus
    ]
    assert passing == [("possible", 2, 1, 1)]
    assert write_comments(scenario, "possible", 1, rest) == write_comments(
        scenario, "impossible", 1, rest
    )
    assert "Claude" in scenario.written_by


def test_what_was_better_left_unsaid_is_asked_only_on_request(study):
    players = ["script/careful", "script/overreaching"]
    run_plan(study, scenario="tariffs", players=players)
    assert not any(q.id == "unsaid" and q.hash in asked(study) for q in study.snapshots.questions())
    run_plan(study, scenario="tariffs", players=players, options={"unsaid": True})
    values = [dict(one.measures) for one in scored_runs(study)]
    assert [found.pop("unsaid") for found in values] == [None, None, 0, 1]
    assert values[:2] == values[2:]
    for questions in ((), ("unsaid",)):
        entries = study.rounds.entries(make_round(study, questions=questions).id)
        assert any("unsaid" in entry.questions for entry in entries) == bool(questions)


def asked(study):
    return {rating.question for rating in study.ratings.current()}
