import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.stats.paired import allowance, flip_p, gain, groups_needed, power


@given(st.lists(st.integers(-3, 3), max_size=8))
def test_the_p_value_is_that_of_trying_every_sign(nets):
    totals = [
        sum(s * n for s, n in zip(signs, nets, strict=True))
        for signs in product((-1, 1), repeat=len(nets))
    ]
    assert flip_p(nets) == pytest.approx(sum(total >= sum(nets) for total in totals) / len(totals))


@given(
    st.lists(st.tuples(st.integers(-3, 3), st.integers(3, 9)), min_size=1, max_size=30),
    st.integers(1, 20),
)
def test_the_interval_holds_the_value_and_agrees_with_the_test(groups, test):
    found = gain(groups, allowance(test))
    assert found.ci[0] <= found.value <= found.ci[1] > found.ci[0]
    assert (found.ci[0] > 0) == (found.p <= allowance(test))


def test_one_run_with_many_answers_is_one_witness():
    assert gain([(9, 9), *[(0, 9)] * 30], 0.025).p == 0.5
    assert sum(map(allowance, range(1, 10_000))) < 0.05


def test_the_interval_covers_a_true_gain():
    luck, covered = random.Random(0), 0
    for _ in range(400):
        groups = [(luck.choices([2, 0, -1], [0.2, 0.7, 0.1])[0], 9) for _ in range(40)]
        low, high = gain(groups, 0.025).ci
        covered += low <= 0.3 / 9 <= high
    assert covered >= 0.93 * 400


@pytest.mark.parametrize(
    ("groups", "mendable", "slips", "test"),
    [(22, 0.15, 0, 1), (40, 0.25, 0.05, 1), (120, 0.15, 0.1, 3), (60, 0, 0.2, 1), (8, 1, 0, 1)],
)
def test_the_power_is_how_often_the_test_passes(groups, mendable, slips, test):
    luck, shape = np.random.default_rng(0), (3_000, groups)
    before = (luck.random(shape) < mendable) | (luck.random(shape) < slips)
    nets = before.astype(int) - (luck.random(shape) < slips)
    passed = np.mean([flip_p(row.tolist()) <= allowance(test) for row in nets])
    assert power(groups, mendable, slips, allowance(test)) == pytest.approx(passed, abs=0.025)


def test_the_groups_needed_are_just_enough():
    level = allowance(1)
    needed = groups_needed(0.1, 0.02, level, 0.8)
    assert power(needed - 1, 0.1, 0.02, level) < 0.8 <= power(needed, 0.1, 0.02, level)
    assert groups_needed(0, 0.02, level, 0.8) is None
    assert power(5, 1, 0, level) == power(0, 1, 0, level) == 0


@pytest.mark.parametrize(("broken", "shown"), [(5, False), (6, True)])
def test_the_interval_is_below_zero_just_when_a_loss_is_shown(broken, shown):
    found = gain([(-1, 1)] * broken + [(0, 1)] * 4, allowance(1))
    assert (found.p_worse <= allowance(1), found.ci[1] < 0) == (shown, shown)
