"""The public function: verdicts, edge cases and mistakes."""

import json

import numpy as np
import pandas as pd
import pytest

import annotation
from annotation import PenholderError, agreement
from annotation.analysis.agreement import QuestionSpec, assess, sheet_of
from annotation.stats.jackknife import AnswerScale


def frame(rows, *more):
    return pd.DataFrame(rows, columns=["item", "rater", "value", *more])


def rated(items, judge, noise=0.1, truth=None, seed=0):
    """Three people who mostly give the truth, and a judge that is a function of it."""
    luck = np.random.default_rng(seed)
    truth = luck.integers(0, 6, items) if truth is None else truth
    top = truth.max()

    def blur():
        return np.clip(
            truth + luck.choice([-1, 0, 1], items, p=[noise, 1 - 2 * noise, noise]), 0, top
        )

    answers = {"a": blur(), "b": blur(), "c": blur(), "judge": judge(truth, blur)}
    return frame(
        [(n, rater, value) for rater, given in answers.items() for n, value in enumerate(given)]
    )


def judged(ratings, **options):
    return agreement(ratings, judges=["judge"], **options).as_json()["questions"]["value"][
        "judges"
    ]["judge"]


def test_the_public_names():
    assert [getattr(annotation, name).__name__ for name in annotation.__all__] == annotation.__all__


def test_a_judge_like_a_person_may_replace_the_panel():
    found = agreement(rated(200, lambda _, blur: blur()), judges=["judge"])
    assert found.summary == [
        "The judge judge may replace the panel: it does as well as a person on the panel."
    ]


def test_a_lenient_judge_may_not_and_its_bias_is_shown():
    found = judged(rated(200, lambda truth, _: truth + 1))
    assert found["verdict"] == "may_not"
    assert found["bias_ci"][0] < 1 < found["bias_ci"][1]
    assert sum(cell["items"] for cell in found["confusion"] if cell["judge"] > cell["panel"]) > 180


def test_always_saying_no_to_a_rare_flag_passes_the_test_but_not_the_verdict():
    rare = (np.arange(100) < 6).astype(int)
    found = judged(rated(100, lambda truth, _: truth * 0, noise=0.004, truth=rare), level="nominal")
    assert (found["winning_rate"], found["verdict"]) == (1, "may_not")
    never = judged(rated(100, lambda truth, _: truth, noise=0, truth=rare * 0), level="nominal")
    assert (never["winning_rate"], never["verdict"]) == (1, "too_few")


def test_no_judge_may_replace_a_panel_that_disagrees_with_itself():
    found = judged(rated(200, lambda truth, _: truth, noise=0.4, truth=np.arange(200) % 2))
    assert (found["winning_rate"], found["verdict"]) == (1, "may_not")
    assert "does not agree with itself" in found["reason"]


def test_too_few_says_how_many_more_and_that_many_are_enough():
    found = judged(rated(12, lambda truth, _: truth))
    assert (found["verdict"], found["more_ratings"], found["winning_rate"]) == ("too_few", 54, None)
    assert judged(rated(12 + 54 // 3, lambda truth, _: truth, noise=0))["verdict"] == "may_replace"


def test_the_overall_verdict_names_where_the_judge_fails():
    good, bad = rated(150, lambda truth, _: truth), rated(150, lambda truth, _: 5 - truth)
    both = pd.concat([good.assign(question="tone"), bad.assign(question="facts")])
    [sentence] = agreement(both, judges=["judge"]).summary
    assert "may not replace the panel: on facts, its alpha" in sentence


def test_hard_items_are_weighted_back():
    """The judge errs on a tenth of the items, and those are half of the sample."""
    ratings = rated(
        200, lambda truth, _: np.where(np.arange(200) < 100, (truth + 1) % 6, truth), noise=0
    )
    assert judged(ratings)["exact"] == pytest.approx(0.5)
    weighted = ratings.assign(weight=np.where(ratings["item"] < 100, 1, 9))
    assert judged(weighted)["exact"] == pytest.approx(0.9)
    assert "weighted back" in agreement(weighted).as_json()["weighting"]


def test_leanings_towards_its_own_company_models_and_length():
    authors = ["anthropic/claude-opus-5-5", "openai/gpt-5", "person/x"]
    luck, rows = np.random.default_rng(0), []
    for n in range(90):
        rows += [(n, person, 2, authors[n % 3], 100 * 2 ** (n % 3 == 0)) for person in "ab"]
        lift = (n % 3 == 0) + (luck.random() < 0.05)
        rows.append((n, "anthropic/claude-sonnet-5-5", 2 + lift, *rows[-1][3:]))
    found = agreement(frame(rows, "author", "length"), judges=["anthropic/claude-sonnet-5-5"])
    [own] = found.as_json()["questions"]["value"]["judges"].values()
    leanings = [own[f"bias_{name}"] for name in ("own_company", "model_drafts", "length")]
    assert leanings == pytest.approx([1, 0.5, 1], abs=0.12)


def test_severity_and_drift_over_a_sitting():
    start = pd.Timestamp("2026-01-01")
    rows = [
        (
            n,
            rater,
            2 + (rater == "a" and n % 20 >= 10),
            start + pd.Timedelta(minutes=n + 600 * (n // 20)),
        )
        for n in range(40)
        for rater in "abc"
    ]
    own = agreement(frame(rows, "time")).as_json()["questions"]["value"]["by_rater"]
    assert [own[name]["severity"] for name in "abc"] == pytest.approx([0.5, -0.25, -0.25])
    assert own["a"]["drift_ci"][0] > 1


def nulls_without_a_reason(found):
    if isinstance(found, list):
        return [key for part in found for key in nulls_without_a_reason(part)]
    if not isinstance(found, dict):
        return []
    notes = found.get("notes")
    own = [
        key
        for key, value in found.items()
        if notes is not None and value is None and key != "more_ratings"
        and key not in notes and key.removesuffix("_ci") not in notes
    ]  # fmt: skip
    return own + nulls_without_a_reason(list(found.values()))


@pytest.mark.parametrize(
    "rows",
    [
        [(1, "a", 1), (2, "a", 2)],
        [(1, "a", 1), (2, "b", 2)],
        [(n, rater, 3) for n in range(40) for rater in "ab"],
        [(1, "a", None), (1, "b", "can't tell")],
        [(1, "a", 1), (1, "b", 2), (2, "a", "n/a"), (2, "b", 2)],
        [(1, "a", "yes")],
        [],
    ],
    ids=[
        "one rater",
        "no overlap",
        "one value",
        "no values",
        "one pair",
        "one rating",
        "judge only",
    ],
)
def test_what_cannot_be_computed_is_null_with_a_reason(rows):
    value = rows[0][2] if rows else 1
    found = agreement(frame([*rows, (1, "judge", value)]), judges=["judge"]).as_json()
    question = json.loads(json.dumps(found, allow_nan=False))["questions"]["value"]
    assert [question[key] for key in ("alpha", "fleiss_kappa", "gwet_ac")] == [None] * 3
    assert set(question["icc"].values()) == {None}
    assert found["judges"]["judge"]["verdict"] == "too_few"
    assert nulls_without_a_reason(question) == []


def test_words_take_their_order_from_the_levels():
    numbers = rated(30, lambda truth, _: truth)
    names = ["none", "notes", "concern", "deplores", "condemns", "utterly"]
    words = numbers.assign(value=[names[value].upper() for value in numbers["value"]])
    one, other, unordered = (
        agreement(ratings, **options).as_json()["questions"]["value"]
        for ratings, options in [(numbers, {}), (words, {"levels": names}), (words, {})]
    )
    assert (one["alpha"], one["pairs"]) == (other["alpha"], other["pairs"])
    assert (unordered["level"], unordered["pairs"][0]["kappa_linear"]) == ("nominal", None)


@pytest.mark.parametrize(
    ("rows", "options", "said"),
    [
        ([(1, "a", 1), (1, "a", 2)], {}, "Row 1 .* second, different answer"),
        ([(1, "a", 1), (1, "b", 2.5)], {"levels": [1, 2, 3]}, "Row 1 .* not one of the levels"),
        ([(1, "a", 1), (1, "b", "two")], {}, "Row 1 .* has a word"),
        ([(1, "a", "low"), (1, "b", "high")], {"level": "ordinal"}, "Give the levels in order"),
        ([(1, "a", 1), (None, "b", 1)], {}, "Row 1 .* has no item"),
        ([(1, "a", -1), (1, "b", 1)], {"level": "ratio"}, "negative on a ratio scale"),
        ([(1, "a", 1)], {"judges": ["gpt"]}, "judge 'gpt'"),
        ([(1, "a", 1)], {"epsilon": 2}, "Epsilon"),
        ([(1, "a", 1)], {"levels": [1, 1.0]}, "different answers"),
        ([], {}, "no ratings"),
    ],
)
def test_mistakes_name_their_cause(rows, options, said):
    with pytest.raises(PenholderError, match=said):
        agreement(frame(rows), **options)


def test_high_agreement_on_answers_that_hardly_vary_is_not_called_disagreement():
    rare = (np.arange(200) < 10).astype(int)
    ratings = rated(200, lambda truth, _: truth, noise=0.035, truth=rare)
    [question] = agreement(ratings, judges=["judge"]).as_json()["questions"].values()
    assert question["alpha"] < 0.667 < 0.9 < question["exact"]
    assert question["judges"]["judge"]["verdict"] == "too_few"
    assert "hardly vary" in question["judges"]["judge"]["reason"]


def test_the_alpha_in_a_reason_is_the_panels_own_whatever_the_judge_rated():
    ratings = rated(200, lambda truth, _: truth, noise=0.4, truth=np.arange(200) % 3)
    ratings = ratings[(ratings["rater"] != "judge") | (ratings["item"] < 40)]
    [question] = agreement(ratings, judges=["judge"]).as_json()["questions"].values()
    assert f"(alpha {question['alpha']:.2f})" in question["judges"]["judge"]["reason"]


def test_people_are_not_asked_for_more_where_the_judge_has_not_rated():
    ratings = rated(100, lambda truth, _: truth)
    found = judged(ratings[(ratings["rater"] != "judge") | (ratings["item"] < 10)])
    assert (found["verdict"], found["more_ratings"]) == ("too_few", None)
    assert "the judge has not rated 90" in found["reason"]


def test_passages_cannot_pass_a_judge_that_errs_on_whole_texts():
    def verdict(wrong, wholes):
        ratings = rated(200, lambda truth, _: np.where(np.arange(200) < wrong, 5 - truth, truth))
        ratings = ratings.assign(code=ratings["value"], cluster=ratings["item"])
        scale = AnswerScale("ordinal", tuple("012345"), np.arange(6.0))
        ratings["whole"] = ratings["item"] < wholes
        return assess(sheet_of(QuestionSpec("q", "Q", scale), ratings, ["judge"]), "judge", 0.2)[
            1
        ].answer

    assert [verdict(4, 8), verdict(16, 32), verdict(0, 60)] == ["too_few", "may_not", "may_replace"]
