import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotation.stats.contrast import Observed, contrast, of_pairs
from annotation.stats.difference import fisher_p, of_rates
from annotation.stats.foresight import ENOUGH, SampleLayout, detectable, power_of

counts = st.integers(1, 40).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def runs(passes, of, stratum=None):
    return [Observed(float(n < passes), stratum) for n in range(of)]


@given(counts, counts)
def test_independent_runs_get_fishers_test_and_so_nearly_do_counts_that_are_not_whole(a, b):
    assert contrast(runs(*a), runs(*b), is_rate=True).difference == of_rates(a, b)
    nudged = (a[0] * (1 + 1e-6), a[1] * (1 + 1e-6))
    assert of_rates(nudged, b).p == pytest.approx(fisher_p(a, b), abs=2e-3)


@given(counts, counts, st.integers(2, 4))
def test_a_person_who_only_repeats_themselves_is_worth_one_run(a, b, cases):
    people = [Observed(one.value, None, n) for n, one in enumerate(runs(*a))]
    found = contrast(people * cases, runs(*b), is_rate=True).difference
    assert found.p == pytest.approx(fisher_p(a, b), abs=2e-3)


def test_a_different_mix_of_cases_is_no_difference():
    first = [*runs(36, 40, "easy"), *runs(1, 10, "hard"), *runs(5, 5, "only here")]
    second = [*runs(9, 10, "easy"), *runs(4, 40, "hard")]
    found = contrast(first, second, is_rate=True)
    assert (found.difference.value, found.left_out) == (pytest.approx(0), 5)


def test_outcomes_that_are_yet_to_be_read_widen_the_interval():
    def width(doubt):
        low, high = contrast(
            [Observed(0.5, doubt=doubt)] * 20, runs(18, 20), is_rate=True
        ).difference.ci
        return high - low

    assert width(1.0) > 1.3 * width(0.0)


def test_a_few_runs_at_the_ceiling_are_not_taken_for_precise():
    few, many = [7, 7, 7, 7, 7, 7, 6], [7] * 50 + [6] * 10 + [3] * 12 + [0] * 8
    assert stats.ttest_ind(few, many, equal_var=False).pvalue < 0.001
    found = contrast(*([Observed(float(v)) for v in side] for side in (few, many)), is_rate=False)
    assert not found.difference.clear


def test_pairs_get_mcnemars_exact_test_and_students():
    nets = [1] * 9 + [-1] * 2 + [0] * 20
    assert of_pairs(nets, range(31), is_rate=True).p == pytest.approx(stats.binomtest(2, 11).pvalue)
    gaps = np.random.default_rng(0).normal(0.4, 1, 15).tolist()
    found, theirs = of_pairs(gaps, range(15), is_rate=False), stats.ttest_1samp(gaps, 0)
    assert (found.p, *found.ci) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))


def test_power_follows_the_split_and_the_rivals():
    assert (
        round(power_of(SampleLayout(12, 20, share=0.5, comparisons=11), 0.5, 0.9, None), 2) == 0.11
    )
    pooled = SampleLayout(12, 80, share=0.75)
    assert round(power_of(pooled, 0.5, 0.9, None), 2) == 0.69
    least = detectable(lambda rate: power_of(pooled, 0.5, rate, None), 0.5, 1)
    assert power_of(pooled, 0.5, least - 0.01, None) < ENOUGH <= power_of(pooled, 0.5, least, None)
    assert detectable(lambda rate: power_of(SampleLayout(2, 3), 0.5, rate, None), 0.5, 1) is None
