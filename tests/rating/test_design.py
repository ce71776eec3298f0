import random
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.errors import InputError
from annotation.core.rubric import Answer
from annotation.rating import review
from annotation.rating.design import Design, plan_round
from annotation.rating.sample import Candidate, JudgedText, draw_passages
from annotation.stats.sampling import draw, probabilities
from annotation.study import Study
from annotation.study.ratings import Asking
from tests.support import add_texts, run_plan

SCRIPTS = ["script/careful", "script/overreaching", "script/timid"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Study.open(tmp_path_factory.mktemp("played") / "study.db", create=True) as study:
        run_plan(study, players=SCRIPTS, runs=12)
        yield study


@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=30), st.integers(1, 40), st.integers())
def test_a_draw_has_its_size_and_every_unit_a_chance(weights, size, seed):
    chances = probabilities(weights, size)
    assert all(0 < chance <= 1 for chance in chances)
    drawn = draw(chances, [str(n % 3) for n in range(len(weights))], random.Random(seed))
    assert len(set(drawn)) == min(size, len(weights)) == pytest.approx(sum(chances))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["random", "stratified", "decisive"])
def test_the_recorded_probabilities_are_the_real_ones(played, method):
    text = review.read(played, played.items.all()[0].text_id)
    candidates = [
        Candidate(
            JudgedText(text, True, {"a": n % 7 // 5, "b": 0}, {}, {"a"} if n < 6 else (), ()),
            (n, n + 1),
            ("a", "b")[n % 3 // 2 : 1 + (n % 3 > 0)],
            10,
        )
        for n in range(30)
    ]
    hits, stated, trials = Counter(), {}, 2000
    for seed in range(trials):
        for one in draw_passages(
            candidates, method, 100, {"a": 9, "b": 9}, 99, random.Random(seed)
        ):
            hits[one.candidate.span] += 1
            assert stated.setdefault(one.candidate.span, one.probability) == one.probability
    assert len(stated) == 30
    assert {span: n / trials for span, n in hits.items()} == pytest.approx(stated, abs=0.04)
    assert (stated[0, 1] > 2 * stated[9, 10]) == (method == "decisive")
    assert (stated[6, 7] > stated[9, 10]) == (method == "stratified")


@pytest.mark.slow
def test_an_hour_is_spent_on_the_questions_that_decide_votes(played):
    plan = plan_round(played, Design(method="decisive"))
    assert plan.minutes == pytest.approx(60, abs=4)
    coverage = {one.question.id: one for one in plan.coverage}
    assert not {"release", "humanitarian", "states_stale_figure"} & set(coverage)
    weightiest = max(coverage.values(), key=lambda one: (one.question.kind == "scale", one.pivots))
    assert weightiest.enough
    for name, one in coverage.items():
        assert one.items == sum(name in drawn.candidate.questions for drawn in plan.drawn)
        assert one.enough == (one.items >= 30)
    assert plan_round(played, Design(method="decisive")).drawn == plan.drawn


def test_every_round_keeps_an_even_sample_of_whole_final_drafts(played):
    plan = plan_round(played, Design(method="decisive", questions=["release"], whole=6, minutes=30))
    wholes = [one.candidate for one in plan.wholes]
    assert {one.probability for one in plan.wholes} == {6 / 36}
    assert Counter(whole.source.stored.author for whole in wholes) == dict.fromkeys(SCRIPTS, 2)
    assert {(whole.source.stored.key, len(whole.questions)) for whole in wholes} == {
        ("draft-3", 10)
    }
    assert {one.candidate.questions for one in plan.passages} == {("release",)}
    assert len(plan_round(played, Design(method="random", minutes=1)).wholes) == 1


def test_fewer_raters_an_item_buys_more_items(played):
    few, all_three = (
        plan_round(played, Design(method="random", per_item=k, minutes=30)) for k in (2, 3)
    )
    assert fmean([few.minutes, all_three.minutes]) == pytest.approx(30, abs=3)
    assert len(few.drawn) > 1.3 * len(all_three.drawn)


def test_a_question_is_asked_where_a_judge_quoted_and_where_it_did_not(study, sastos):
    missed, quoted = "We will weigh an embargo.", "Our patience has limits."
    add_texts(study, sastos, f"{missed}\n\n{quoted}\n\nWe wish them well.")
    item = study.items.all()[0].as_item(sastos.scenario.rubric, ["sanctions"])
    study.people.enrol("test/judge")
    study.snapshots.keep_rubric("sastos", sastos.scenario.rubric)
    at = item.text.index("patience")
    study.ratings.add(
        Asking("test/judge"), item, item.questions[0], Answer(value=1, quote=(at, at + 8))
    )
    plan = plan_round(study, Design(questions=["sanctions"]))
    assert {item.text[slice(*one.candidate.span)] for one in plan.passages} == {missed, quoted}


@pytest.mark.parametrize(
    ("design", "said"),
    [
        ({"per_item": 4}, "4 raters out of 3"),
        ({"questions": ["tone"]}, "no question 'tone'"),
        ({"players": ["script/none"]}, "has the player"),
        ({"source": "imported"}, "nothing to rate"),
        ({"scenario": "other"}, "scenarios: sastos"),
    ],
)
def test_mistakes(played, design, said):
    with pytest.raises(InputError, match=said):
        plan_round(played, Design.checked(design))


def test_a_passage_is_asked_only_what_it_is_about_and_the_same_one_only_once(study, sastos):
    inquiry = "We call for an investigation to examine the facts of the violence."
    blame = "Sastos's security forces fired on protesters, and are responsible for the deaths."
    add_texts(study, sastos, *(f"{blame}\n\n{inquiry}\n\nDone on day {n}." for n in range(3)))
    drawn = [one.candidate for one in plan_round(study, Design(minutes=600)).passages]
    asked = [(one.source.stored.body[slice(*one.span)], one.questions) for one in drawn]
    assert sorted(asked) == [(blame, ("attribution",)), (inquiry, ("investigation",))]
