import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.stats.excess import MARGIN, Excess, TwoReadings, _guesses

AGREED, WRONG, SPLIT = (
    TwoReadings(True, True),
    TwoReadings(True, False, False),
    TwoReadings(True, False, True),
)
OUTCOME = st.sampled_from([True, False, None])
PAIRS = st.builds(
    TwoReadings, st.booleans(), OUTCOME, OUTCOME, st.sampled_from([0.0, 12.5]), st.booleans()
)


def in_play(pairs, tried=1):
    return Excess(pairs, [pair.played for pair in pairs], tried)


def draw(luck, wrong, first_slips, second_slips):
    played, first, second = (luck.random() > p for p in (wrong, first_slips, second_slips))
    twice = luck.random() < 0.08
    return TwoReadings(played, first, second if twice or first != played else None, 12.5 * twice)


def true_excess(wrong, first, second):
    def differ(a, b):
        return a * (1 - b) + b * (1 - a)

    return (differ(wrong, first) + differ(wrong, second)) / 2 - differ(first, second)


@given(st.lists(st.floats(0.01, 1), min_size=16, max_size=16))
def test_the_guess_that_clears_is_unbiased_for_any_judge_and_any_two_raters(weights):
    guessed = true = 0
    for weight, (played, judge, a, b) in zip(
        weights, product([True, False], repeat=4), strict=True
    ):
        true += weight * ((judge != a) / 4 + 3 * (judge != b) / 4 - (a != b))
        asked, unasked = (
            TwoReadings(played, a, b, 4.0),
            TwoReadings(played, a, b if a != played else None),
        )
        guessed += weight * (_guesses(asked, judge)[1] + 3 * _guesses(unasked, judge)[1]) / 4
    assert guessed == pytest.approx(true)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wrong", "first", "second"), [(0.1, 0, 0), (0.2425, 0.1, 0.1), (0.228, 0.17, 0.01)]
)
def test_a_judge_at_the_margin_is_cleared_at_some_look_in_under_one_study_in_twenty(
    wrong, first, second
):
    assert true_excess(wrong, first, second) >= MARGIN - 0.002
    luck, cleared = random.Random(1), 0
    for _ in range(400):
        pairs = [draw(luck, wrong, first, second) for _ in range(150)]
        cleared += any(in_play(pairs[:n]).answer == "cleared" for n in range(30, 151, 10))
    assert cleared <= 28  # 5% of 400, and two standard errors.


def test_a_judge_as_good_as_a_noisy_rater_is_not_failed_and_a_bad_one_is():
    luck = random.Random(2)
    good, bad = (
        [in_play([draw(luck, *chances) for _ in range(80)]).answer for _ in range(100)]
        for chances in ((0.25, 0.25, 0.25), (0.4, 0.03, 0.03))
    )
    assert good.count("failed") <= 2
    assert bad.count("failed") >= 90


def test_a_faultless_judge_needs_39_texts_and_more_if_others_were_tried():
    def needed(tried):
        return next(n for n in range(99) if in_play([AGREED] * n, tried).answer == "cleared")

    assert (needed(1), needed(4)) == (39, 57)
    assert in_play([AGREED] * 20 + [TwoReadings(True)] * 99).runs_needed() == 39
    assert in_play([AGREED] * 20 + [TwoReadings(True)] * 9).runs_needed() is None


def test_copies_never_clear_a_judge_and_fail_it_only_on_the_whole_panels_word():
    assert in_play([AGREED] * 5 + [AGREED._replace(fresh=False)] * 500).answer == "open"
    copy = WRONG._replace(fresh=False)
    assert in_play([WRONG] + [copy] * 40).answer == "open"
    assert in_play([WRONG] + [copy._replace(unanimous=True)] * 40).answer == "failed"


@pytest.mark.parametrize("unknown", [TwoReadings(True), TwoReadings(True, False)])
def test_an_unread_run_or_an_objection_counts_against_each_bound(unknown):
    assert in_play([AGREED] * 50).answer == "cleared"
    assert in_play([unknown] + [AGREED] * 50).answer == "open"
    assert in_play([unknown] * 50).answer == "open"


def test_gaps_in_the_order_do_not_save_a_bad_judge_and_chosen_runs_do_not_fail_a_good_one():
    assert in_play([WRONG, AGREED, TwoReadings(True)] * 20).answer == "failed"
    assert in_play([WRONG, *[TwoReadings(True)] * 9] * 50).answer == "open"


def test_a_few_runs_in_hand_are_passed_over_and_many_are_not():
    held = TwoReadings(True, waiting=True)
    assert in_play([held, *[AGREED] * 9] * 5).answer == "cleared"
    assert in_play([held, AGREED] * 60).answer == "open"


def test_the_estimates_are_the_two_rates_of_disagreement():
    found = in_play([AGREED] * 17 + [WRONG, WRONG, SPLIT] + [TwoReadings(True)] * 50)
    assert (found.from_rater, found.between_raters, found.texts) == (0.15, pytest.approx(0.1), 20)
    assert in_play([WRONG] * 5 + [SPLIT] * 4 + [AGREED]).between_raters == pytest.approx(0.5)


@given(st.lists(st.one_of(PAIRS, st.just(AGREED), st.just(AGREED)), max_size=120))
def test_the_verdict_is_what_the_bounds_say_and_the_estimate_lies_between_them(pairs):
    found = in_play(pairs)
    low, high = found.bounds
    assert -1 <= low <= (low if found.value is None else found.value) <= high <= 1
    assert (found.answer == "cleared") == (round(high, 9) < MARGIN)
    assert found.answer != "failed" or round(low, 9) >= MARGIN
