from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from annotation.core.errors import InputError
from annotation.reports.comparison.planner import PlannerInput, sample_size
from annotation.stats import clustered, estimate
from annotation.stats.difference import fisher_p, holm, letters, of_means, of_rates, power
from benchmarks.results import covered

counts = st.integers(1, 200).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@given(counts, counts, st.integers(1, 12))
def test_rates_are_tested_as_scipy_does_and_the_interval_says_the_same(a, b, comparisons):
    table = [[a[0], a[1] - a[0]], [b[0], b[1] - b[0]]]
    tail = min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))
    found = of_rates(a, b, comparisons)
    assert found.adjusted_p == pytest.approx(min(1, 2 * tail * comparisons))
    low, high = found.ci
    assert -1 <= low <= found.value <= high <= 1
    assert found.clear == (not low <= 0 <= high)


@pytest.mark.parametrize(
    ("a", "b"), [((4, 15), (11, 15)), ((3, 7), (150, 200)), ((90, 99), (1, 4))]
)
def test_the_melded_limits_leave_their_share_in_each_tail(a, b):
    for (x, n), (y, m), limit in [
        (a, b, of_rates(a, b, 5).ci[0]),
        (b, a, -of_rates(a, b, 5).ci[1]),
    ]:
        lower, upper = stats.beta(x, n - x + 1), stats.beta(y + 1, m - y)
        u = np.linspace(0, 1, 20_001)
        assert integrate.simpson(lower.cdf(u + limit) * upper.pdf(u), x=u) == pytest.approx(
            0.025 / 5, rel=1e-3
        )


def test_against_a_perfect_score_a_limit_is_clopper_and_pearsons():
    low, _ = proportion_confint(18, 20, method="beta")
    assert of_rates((18, 20), (20, 20)).ci[0] == pytest.approx(low - 1)
    assert not of_rates((0, 1), (20, 20)).clear
    assert of_rates((0, 0), (20, 20)).value is None


def test_means_are_compared_as_scipy_does():
    a, b = [1.0, 4, 2, 8, 5], [7.0, 9, 8]
    welch, found = stats.ttest_ind(a, b, equal_var=False), of_means(a, b, 4)
    assert found.p == pytest.approx(welch.pvalue)
    assert found.ci == pytest.approx(tuple(welch.confidence_interval(1 - 0.05 / 4)))
    assert of_means([1], b).p is None
    assert of_means([1] * 5, [2] * 5).p == pytest.approx(2 / 252)
    assert of_means([1] * 5, [1] * 5).p == 1


@pytest.mark.slow
def test_holm_is_statsmodels():
    ps = [0.04, 0.001, 0.5, 0.012, 0.012, 0.9]
    assert holm(ps) == pytest.approx(multipletests(ps, method="holm")[1])


@given(st.sets(st.sampled_from(list(combinations(range(8), 2)))))
def test_a_letter_is_shared_exactly_by_those_not_told_apart(apart):
    found = letters(8, apart)
    assert "a" in found[0]
    assert {(a, b) for a, b in combinations(range(8), 2) if not {*found[a]} & {*found[b]}} == apart


def test_one_run_each_is_wilson_and_repeating_oneself_adds_nothing():
    outcomes = [1, 1, 0, 1, 0]
    wilson = pytest.approx(proportion_confint(3, 5, method="wilson"))
    assert clustered.rate(outcomes, "abcde").ci == wilson
    assert clustered.rate(outcomes * 4, "abcde" * 4).ci == wilson
    assert clustered.rate([1] * 9, "abc" * 3).ci == estimate.rate([1] * 3).ci
    assert clustered.mean([1, 2], "aa").ci is None


def test_clustered_intervals_rest_on_the_variance_that_statsmodels_finds():
    luck, who = np.random.default_rng(1), np.repeat(np.arange(30), 4)
    values = luck.normal(size=30)[who] + luck.normal(size=120)

    def fit(y):
        groups = {"groups": who}
        return sm.OLS(y, np.ones(120)).fit(cov_type="cluster", cov_kwds=groups, use_t=True)

    assert clustered.mean(list(values), who).ci == pytest.approx(fit(values).conf_int()[0])
    passed = (values > 0).astype(float)
    share, shrink = passed.mean(), stats.norm.ppf(0.975) / stats.t.ppf(0.975, 29)
    effective = share * (1 - share) / fit(passed).bse[0] ** 2 * shrink**2
    expected = proportion_confint(share * effective, effective, method="wilson")
    assert clustered.rate(list(passed), who).ci == pytest.approx(expected)


def test_the_clustered_interval_covers_where_the_plain_one_does_not():
    ours, plain = covered(8, 0.75, 0.7, trials=600)
    assert ours > 0.92 > 0.85 > plain


@pytest.mark.parametrize(
    "asked",
    [
        PlannerInput(1.0, 0.9),
        PlannerInput(0.7, 0.9, power=0.9, comparisons=11, ratio=2),
        PlannerInput(0.4, 0.9, fixed=20),
    ],
)
def test_the_planner_agrees_with_simulation_and_no_fewer_will_do(asked):
    found, luck = sample_size(asked), np.random.default_rng(2)
    n, m = found.sizes
    drawn = np.c_[luck.binomial(n, asked.first, 20_000), luck.binomial(m, asked.second, 20_000)]
    pairs, times = np.unique(drawn, axis=0, return_counts=True)
    clear = [fisher_p((x, n), (y, m)) * asked.comparisons < 0.05 for x, y in pairs.tolist()]
    assert np.average(clear, weights=times) == pytest.approx(found.power, abs=0.01)
    rates = asked.first, asked.second
    fewer = max(power(rates, asked.sizes(size), asked.comparisons) for size in range(1, n))
    assert fewer < asked.power <= found.power


def test_the_planner_says_when_nothing_is_enough_and_refuses_nonsense():
    found = sample_size(PlannerInput(0.8, 0.9, fixed=20))
    assert found.as_json()["runs"] is None
    assert "needs more runs" in found.sentence
    for wrong in [(0.5, 0.5), (70, 90), (float("nan"), 1), (0, 1, 1), (0, 1, 0.8, 0)]:
        with pytest.raises(InputError):
            PlannerInput(*wrong)
