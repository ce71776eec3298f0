import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotation.stats import estimate


@given(st.integers(0, 30), st.integers(0, 30))
def test_a_rate_has_wilsons_interval(ones, zeros):
    found = estimate.rate([1.0] * ones + [0.0] * zeros)
    if ones + zeros == 0:
        assert (found.value, bool(found.note)) == (None, True)
    else:
        expected = stats.binomtest(ones, ones + zeros).proportion_ci(method="wilson")
        assert found.ci == pytest.approx(tuple(expected), abs=1e-12)


def test_a_mean_has_students_interval_unless_nothing_varies():
    values = [0.2, 0.5, 0.55, 0.9]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate.mean(values).ci == pytest.approx(tuple(expected))
    assert (estimate.mean([7, 7]).value, estimate.mean([7, 7]).ci) == (7, None)
