import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.stats import audit
from annotation.stats.audit import Checked, Passes, Stratum, least_wrong, most_wrong, overturned
from annotation.stats.difference import fisher_p, of_rates
from annotation.stats.estimate import rate


def bounds_after(sizes, draws):
    strata = [
        Stratum(size, draws.count((n, True)), draws.count((n, False)))
        for n, size in enumerate(sizes)
    ]
    return least_wrong(strata, draws), most_wrong(strata, draws)


@pytest.mark.parametrize(("size", "wrong"), [(40, 1), (24, 2), (14, 4), (14, 10)])
def test_over_every_order_each_bound_ever_fails_in_at_most_one_in_twenty(size, wrong):
    orders = list(combinations(range(size), wrong))
    too_high = too_low = 0
    for errors in orders:
        draws = [(0, n in errors) for n in range(size)]
        looks = [bounds_after([size], draws[:n]) for n in range(1, size + 1)]
        too_high += any(least > wrong for least, _ in looks)
        too_low += any(most < wrong for _, most in looks)
    assert max(too_high, too_low) <= 0.05 * len(orders)


def test_with_strata_the_upper_bound_holds_at_every_look_and_still_bites():
    luck, failures, last = random.Random(1), 0, []
    for _ in range(100):
        runs = [(0, n < 6) for n in range(20)] + [(1, n < 3) for n in range(60)]
        draws = sorted(runs, key=lambda run: luck.expovariate(3 - 2 * run[0]))[:55]
        looks = [bounds_after([20, 60], draws[:n])[1] for n in range(5, 56, 2)]
        failures += min(looks) < 9
        last.append(looks[-1])
    assert failures <= 5
    assert np.mean(last) < 20


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=40))
def test_when_every_run_is_read_the_bounds_are_the_count(draws):
    sizes = [sum(place == n for place, _ in draws) for n in range(3)]
    assert bounds_after(sizes, draws) == (sum(wrong for _, wrong in draws),) * 2


def test_a_run_in_dispute_counts_against_each_bound():
    clean, disputed = [(0, False)] * 60, [(0, None), *[(0, False)] * 9] * 6
    assert bounds_after([200], clean)[1] < 20 < bounds_after([200], disputed)[1]
    assert bounds_after([200], disputed)[0] == 0


def test_an_objection_counts_for_more_the_less_often_objections_fail():
    def chance(alarms):
        return overturned(0, Checked(), Checked(10, 5), disputed=1, alarms=alarms)[1]

    assert (chance(1), chance(0.25)) == pytest.approx((0.5, 0.8))


def test_the_other_players_count_for_one_run():
    def expected(own, others):
        return overturned(10, own, others) @ np.arange(11)

    assert expected(Checked(4, 4), Checked(10_000, 0)) == pytest.approx(8, abs=0.1)
    assert overturned(10, Checked(), Checked()).sum() == pytest.approx(1)


@given(*[st.lists(st.booleans(), min_size=1, max_size=25)] * 2)
def test_with_every_run_known_the_panel_is_simply_the_judge(first, second):
    one, other = Passes.of(first), Passes.of(second)
    counts = [(sum(own), len(own)) for own in (first, second)]
    assert one.estimate == rate(first)
    assert audit.differ_p(one, other) == pytest.approx(fisher_p(*counts))
    assert audit.difference(one, other, 3) == of_rates(*counts, 3)


def test_what_is_nearly_known_is_near_the_plain_figures():
    nearly = Passes.of([True] * 15 + [False] * 4, [np.array([1e-7, 1 - 1e-7])])
    other = Passes.of([True] * 4 + [False] * 16)
    assert nearly.estimate.ci == pytest.approx(rate([1] * 16 + [0] * 4).ci, abs=1e-4)
    found, plain = audit.difference(nearly, other, 2), of_rates((16, 20), (4, 20), 2)
    assert (found.p, *found.ci) == pytest.approx((plain.p, *plain.ci), abs=2e-3)
