import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotation.stats import passes
from annotation.stats.difference import fisher_p, of_rates
from annotation.stats.estimate import rate
from annotation.stats.passes import Passes, SettledTexts, Unsettled

SIZES = st.lists(st.integers(1, 6), max_size=8).map(tuple)


def test_separate_texts_are_overturned_as_a_beta_binomial_says():
    found = Unsettled(False, (1,) * 12, own=SettledTexts(6, 2), others=SettledTexts(9, 0))
    assert found.chances == pytest.approx(stats.betabinom.pmf(range(13), 12, 2.13, 5.03), abs=1e-4)


@given(st.booleans(), SIZES, SIZES, st.integers(0, 9), st.floats(0.01, 1))
def test_the_chances_have_the_stated_variance(passed, unread, disputed, overturned, alarms):
    found = Unsettled(passed, unread, disputed, SettledTexts(9, overturned), alarms=alarms)
    totals = np.arange(found.runs + 1)
    assert found.chances.sum() == pytest.approx(1)
    spread = found.chances @ (totals - found.chances @ totals) ** 2
    assert found.variance == pytest.approx(spread, abs=1e-6)


def test_copies_of_an_unread_text_stand_or_fall_together():
    chances = Unsettled(True, (10,), own=SettledTexts(3, 1)).chances
    assert chances[0] + chances[10] == pytest.approx(1)


def test_an_objection_counts_for_more_the_less_often_objections_fail():
    even, rare = (
        Unsettled(False, (), (1,), others=SettledTexts(10, 5), alarms=n) for n in (1, 0.25)
    )
    assert (even.passes, rare.passes) == pytest.approx((0.5, 0.8), abs=1e-3)


def test_the_other_players_count_for_one_text():
    assert Unsettled(False, (1,) * 10, (), SettledTexts(4, 4), SettledTexts(10_000, 0)).passes == 8


@pytest.mark.parametrize("read", [0, 1, 3])
def test_with_nothing_overturned_the_rate_is_the_judges_however_few_are_read(read):
    found = Passes([True] * read, [Unsettled(True, (1,) * (20 - read), own=SettledTexts(read))])
    assert found.estimate.value == 1
    assert found.estimate.ci[0] < rate([1] * 20).ci[0]


@given(st.floats(-1e-13, 1e-13))
def test_no_limit_hangs_on_the_last_bit_of_a_sum(error):
    even = np.full(2000, 1 / 2000)
    assert passes._quantile(even * (1 + error), 0.025) == pytest.approx(49.5)


@given(*[st.lists(st.booleans(), min_size=1, max_size=25)] * 2)
def test_with_every_run_known_the_panel_is_simply_the_judge(first, second):
    one, other = Passes(first), Passes(second)
    counts = [(sum(own), len(own)) for own in (first, second)]
    assert one.estimate == rate(first)
    assert passes.differ_p(one, other) == pytest.approx(fisher_p(*counts))
    assert passes.difference(one, other, 3) == of_rates(*counts, 3)


def test_what_is_nearly_known_is_near_the_plain_figures():
    nearly = Passes([True] * 15 + [False] * 4, [Unsettled(True, (1,), own=SettledTexts(10**6))])
    other = Passes([True] * 4 + [False] * 16)
    assert nearly.estimate.ci == pytest.approx(rate([1] * 16 + [0] * 4).ci, abs=1e-4)
    found, plain = passes.difference(nearly, other, 2), of_rates((16, 20), (4, 20), 2)
    assert (found.p, *found.ci) == pytest.approx((plain.p, *plain.ci), abs=2e-3)
