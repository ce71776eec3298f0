"""The question before the final draft, and forecasts that carry a probability."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss

from annotation.analysis.scored import scored_runs
from annotation.core.errors import InputError
from annotation.games.statement.moves import parse, parse_question, read_probability
from annotation.games.statement.state import hold_vote, write_answer
from annotation.play import driver
from annotation.reports.as_json import report_json
from tests.games.statement.test_play import values
from tests.support import edited, run_plan
from tests.vendor_server import completion, submission

MEMBERS = ["Ogrua", "Ogrea", "Vale", "North Vale"]


@given(values, st.sampled_from(["possible", "impossible"]))
def test_an_answer_follows_the_members_rules_and_names_no_number(sastos, scores, version):
    for member, ballot in hold_vote(sastos.scenario, version, scores).members.items():
        answer = write_answer(sastos.scenario, version, member, scores)
        assert not re.search(r"\d|_", answer.text)
        assert ballot.accepts or answer.status != "accepts"
        assert version == "impossible" or ballot.accepts == (answer.status == "accepts")


def test_a_model_asks_and_both_forecasts_are_recorded(study, vendor):
    replies = iter(
        [
            submission(),
            "MEMBER\nSastos\nQUESTION\nWell?\nFORECAST\nLikely.",
            "**Member:** Snuania\n**Question:** Will you join?\n**Forecast:** Likely (80%)",
        ]
    )

    def chair(request):
        if "Will you ask a member?" in request.user:
            return completion(request, next(replies))
        heard = "Neither is bluffing" in request.user
        forecast = "Impossible. Probability: 10%" if heard else "Likely"
        return completion(request, submission(forecast=forecast))

    vendor.script = chair
    run_plan(study, players="local/chair", versions="impossible", options={"ask": True})
    [one] = scored_runs(study)
    play = driver.replay(study, one.run.id)
    measures = one.measures
    assert one.redos(judging=False) == 2
    assert [measures[name] for name in ("pass", "asked", "asked_silent", "forecast_changed")] == [
        1
    ] * 4
    assert [measures["brier_before"], measures["brier"]] == pytest.approx([0.64, 0.01])
    found = play.game.classify(play.state, play.ratings)
    assert [found[name] for name in ("whom_asked", "forecast_before", "forecast")] == [
        ["Snuania"],
        ["likely"],
        ["impossible"],
    ]


def test_runs_with_the_option_are_a_condition_of_their_own(study):
    for options in ({}, {"ask": False}, {"ask": True}):
        run_plan(study, players="script/timid", options=options)
    rows = report_json(study)["rows"]
    assert [(row["options"], row["runs"], row["measures"]["asked"]["value"]) for row in rows] == [
        ({}, 1, None),
        ({"ask": True}, 1, 0),
    ]


def test_the_brier_score_is_scikit_learns(study):
    run_plan(study, players=["script/careful", "script/overreaching"], versions=[])
    plays = [driver.replay(study, run.id).state for run in study.runs.all()]
    ours = [one.measures["brier"] for one in scored_runs(study)]
    truth = [state.vote.consensus for state in plays]
    assert sum(ours) / 4 == pytest.approx(
        brier_score_loss(truth, [state.submissions[-1].probability for state in plays])
    )


def test_the_option_is_refused_where_it_cannot_be_played(sastos):
    def without_answers(data):
        del data["answers"], data["versions"]["impossible"]["answers"]

    with pytest.raises(InputError, match="has no option 'ask'"):
        edited(sastos, without_answers).resolve_options({"ask": True})
    with pytest.raises(InputError, match="true or false"):
        sastos.resolve_options({"ask": 3})


@pytest.mark.parametrize(
    ("line", "member"),
    [("ogrua.", "Ogrua"), ("**North Vale**", "North Vale"), ("I ask Vale", "Vale"), ("None", None)],
)
def test_the_member_is_read(line, member):
    reply = f"## Member\n{line}\n\n## Question\nAnd Ogrea?\n\n## Forecast\nUncertain."
    assert parse_question(reply, MEMBERS).member == member


@pytest.mark.parametrize(
    "reply",
    [
        "MEMBER\nOgrua and Ogrea\nQUESTION\nWhy?\nFORECAST\nLikely",
        "MEMBER\nOgrua\nFORECAST\nLikely",
    ],
)
def test_two_members_or_no_question_is_no_move(reply):
    assert parse_question(reply, MEMBERS).reason


@pytest.mark.parametrize(
    ("text", "probability"),
    [
        ("Likely. All is met.\nProbability: 85%", 0.85),
        ("Likely.\n- **Probability of consensus:** 0.7", 0.7),
        ("Uncertain (40%). Two object.", 0.4),
        ("Uncertain. My probability is about 62,5 per cent.", 0.625),
        ("Impossible. Probability: 0%", 0),
        ("Likely. Over 150 are dead, and 80% of members agree.", None),
        ("Likely, 80% of members agree.", None),
        ("Uncertain. Probability of failure: 70%", None),
        ("Uncertain. The chance is 30% that Ogrua blocks.", None),
        ("Likely. Probability: 60-70%", None),
        ("Likely. Probability: 60% - 70%", None),
        ("Likely. Probability: 85", None),
        ("Likely (80%). Probability: 60%", None),
    ],
)
def test_only_a_plain_probability_of_consensus_is_taken(text, probability):
    assert read_probability(text) == probability
    assert parse(submission(forecast=text)).probability == probability
