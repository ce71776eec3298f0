import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotation.stats import estimate
from annotation.stats.alpha import alpha
from tests.support import ROOT

REFERENCE = ROOT.parent / "shared" / "data" / "agreement"


@given(
    st.lists(st.lists(st.sampled_from([0, 1, 2, 5]), max_size=4), max_size=12),
    st.sampled_from(["ordinal", "nominal"]),
)
def test_alpha_is_the_packages_or_has_a_reason(units, level):
    found = alpha(units, range(len(units)), level)
    json.dumps(vars(found), allow_nan=False)
    paired = [unit for unit in units if len(unit) > 1]
    assert found.n == len(paired)
    assert bool(found.note) == (found.ci is None)
    if len(paired) < 2 or len({value for unit in paired for value in unit}) < 2:
        assert found.value is None
        return
    table = np.array([unit + [np.nan] * (4 - len(unit)) for unit in units]).T
    expected = krippendorff.alpha(table, value_domain=range(6), level_of_measurement=level)
    assert found.value == pytest.approx(expected, abs=1e-12)
    assert found.ci is None or -1 <= found.ci[0] <= found.value <= found.ci[1] <= 1


def test_alpha_on_krippendorffs_own_example():
    file = REFERENCE / "krippendorff-four-observers.csv"
    if not file.exists():
        pytest.skip("the reference tables are not on this machine")
    units = pd.read_csv(file).dropna().groupby("item")["value"].agg(list).tolist()
    found = [alpha(units, range(len(units)), level).value for level in ("nominal", "ordinal")]
    assert found == pytest.approx([0.743, 0.815], abs=5e-4)


def noisy_units(random, count):
    truth = random.integers(0, 6, (count, 1))
    return np.clip(truth + random.integers(-2, 3, (count, 3)), 0, 5).tolist()


def test_the_interval_covers_the_truth_about_as_often_as_it_says():
    random = np.random.default_rng(3)
    truth = krippendorff.alpha(
        np.array(noisy_units(random, 50_000)).T, level_of_measurement="ordinal"
    )
    intervals = [alpha(noisy_units(random, 30), range(30), "ordinal").ci for _ in range(200)]
    assert 0.90 <= np.mean([low <= truth <= high for low, high in intervals]) <= 0.99


def test_passages_of_one_text_do_not_narrow_the_interval():
    units = noisy_units(np.random.default_rng(4), 15)
    apart, together = (
        np.ptp(alpha(units * 4, c, "ordinal").ci) for c in (range(60), [*range(15)] * 4)
    )
    assert together > 1.8 * apart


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
