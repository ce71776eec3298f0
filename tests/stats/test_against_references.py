"""Each figure against an independent implementation, through the public function."""

import json
import warnings
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.formula.api import ols, wls
from statsmodels.stats import inter_rater
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

from annotation import agreement
from annotation.stats import alpha as ours
from annotation.stats import jackknife
from annotation.stats.jackknife import AnswerScale

LEVELS = ["nominal", "ordinal", "interval", "ratio"]
VALUES = [0, 1, 2, 5]


def tables(*, gaps):
    """Items by raters."""
    cell = st.sampled_from([*VALUES, np.nan] if gaps else VALUES)
    rows = st.integers(2, 4).flatmap(
        lambda k: st.lists(st.lists(cell, min_size=k, max_size=k), min_size=2, max_size=12)
    )
    return rows.map(lambda found: np.array(found, dtype=float))


def figures(table, drafts=None, judge=None, **options):
    rows = [(i, f"r{r}", value) for (i, r), value in np.ndenumerate(table)]
    rows += [] if judge is None else [(i, "judge", value) for i, value in enumerate(judge)]
    frame = pd.DataFrame(rows, columns=["item", "rater", "value"])
    if drafts is not None:
        frame["draft"] = np.array(drafts)[frame["item"]]
    found = agreement(frame, judges=[] if judge is None else ["judge"], **options).as_json()
    return json.loads(json.dumps(found, allow_nan=False))["questions"]["value"]


def packaged(table, level):
    paired = table[(~np.isnan(table)).sum(axis=1) > 1]
    if len(paired) < 2 or len(set(paired[~np.isnan(paired)])) < 2:
        return None
    return krippendorff.alpha(paired.T, level_of_measurement=level)


def close(value):
    return None if value is None or not np.isfinite(value) else pytest.approx(value, abs=1e-9)


@pytest.mark.slow
@given(tables(gaps=True), st.sampled_from(LEVELS))
def test_alpha_and_alpha_without_each_rater(table, level):
    found = figures(table, level=level)
    assert found["alpha"] == close(packaged(table, level))
    assert found["alpha"] is not None or found["notes"]["alpha"]
    for name, own in found["by_rater"].items():
        assert own["alpha_without"] == close(packaged(np.delete(table, int(name[1:]), 1), level))


@given(tables(gaps=False), st.sampled_from(LEVELS), st.data())
def test_leaving_out_a_draft_gives_what_the_package_gives_on_the_rest(table, level, data):
    drafts = np.array(
        data.draw(st.lists(st.integers(0, 4), min_size=len(table), max_size=len(table)))
    )
    counts = (table[:, :, None] == VALUES).sum(axis=1).astype(float)
    scale = AnswerScale(level, ("a", "b", "c", "d"), np.array(VALUES, dtype=float))
    found = ours.jackknifed(ours.Units(counts, np.ones(len(table)), drafts), scale)
    for value, draft in zip(found, [-1, *np.unique(drafts)], strict=True):
        if (drafts != draft).sum() > 1:
            assert (None if np.isnan(value) else value) == close(
                packaged(table[drafts != draft], level)
            )


@given(tables(gaps=False), st.sampled_from(LEVELS), st.data())
def test_a_weight_is_so_many_copies(table, level, data):
    copies = np.array(
        data.draw(st.lists(st.integers(1, 3), min_size=len(table), max_size=len(table)))
    )
    assume(len(set(table.ravel())) > 1)
    counts = (table[:, :, None] == VALUES).sum(axis=1).astype(float)
    scale = AnswerScale(level, ("a", "b", "c", "d"), np.array(VALUES, dtype=float))
    [found, _] = ours.jackknifed(ours.Units(counts, copies * 1.0, copies * 0), scale)
    assert found == close(packaged(np.repeat(table, copies, axis=0), level))


@pytest.mark.slow
@given(tables(gaps=True))
def test_cohens_kappas(table):
    pairs = {(pair["a"], pair["b"]): pair for pair in figures(table)["pairs"]}
    for a, b in combinations(range(table.shape[1]), 2):
        one, other = table[~np.isnan(table[:, [a, b]]).any(axis=1)][:, [a, b]].astype(int).T
        assert ((f"r{a}", f"r{b}") in pairs) == bool(len(one))
        for key, weights in {
            "kappa": None,
            "kappa_linear": "linear",
            "kappa_quadratic": "quadratic",
        }.items():
            if len(one) > 1:
                with warnings.catch_warnings(action="ignore"):
                    expected = cohen_kappa_score(one, other, labels=range(6), weights=weights)
                assert pairs[f"r{a}", f"r{b}"][key] == close(expected)


@pytest.mark.slow
@given(tables(gaps=False))
def test_fleiss_and_the_percentages(table):
    found = figures(table)
    with np.errstate(all="ignore"):
        expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    assert found["fleiss_kappa"] == close(expected)
    gaps = np.array([abs(a - b) for row in table for a, b in combinations(row, 2)])
    assert (found["exact"], found["within_one"]) == (
        close((gaps == 0).mean()),
        close((gaps <= 1).mean()),
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_iccs_from_an_analysis_of_variance(seed):
    luck = np.random.default_rng(seed)
    n, k = luck.integers(4, 12), luck.integers(2, 5)
    table = (luck.integers(0, 6, (n, 1)) + luck.integers(0, 3, (n, k)) + 1000).astype(float)
    rows = pd.DataFrame([(i, r, v) for (i, r), v in np.ndenumerate(table)], columns=["i", "r", "v"])
    bms, jms, ems = anova_lm(ols("v ~ C(i) + C(r)", rows).fit())["mean_sq"]
    _, wms = anova_lm(ols("v ~ C(i)", rows).fit())["mean_sq"]
    single = {
        "1": (bms - wms) / (bms + (k - 1) * wms),
        "2": (bms - ems) / (bms + (k - 1) * ems + k * (jms - ems) / n),
        "3": (bms - ems) / (bms + (k - 1) * ems),
    }
    found = figures(table, level="interval")["icc"]
    for kind, one in single.items():
        assert found[f"{kind},1"] == close(one)
        assert found[f"{kind},k"] == close(k * one / (1 + (k - 1) * one))


def test_gwets_ac_where_alpha_misleads():
    """Gwet's (2008) table: two raters agree on 118 of 125, nearly all of one kind."""
    table = np.repeat([[0, 0], [0, 1], [1, 0]], [118, 5, 2], axis=0).astype(float)
    found = figures(table, level="nominal")
    assert (found["gwet_ac"], found["pairs"][0]["kappa"]) == pytest.approx(
        (0.9408, -0.0234), abs=5e-5
    )
    assert "97% of the answers are the same" in found["notes"]["skew"]
    assert figures(table, level="nominal", levels=[0, 1, 2])["gwet_ac"] > found["gwet_ac"]


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
@pytest.mark.parametrize("seed", range(6))
def test_the_alternative_annotator_test_step_by_step(level, seed):
    luck = np.random.default_rng(seed)
    truth = luck.integers(0, 4, (70, 1))
    noisy = np.clip(truth + luck.choice([-1, 0, 0, 0, 1], (70, 6)), 0, 3).astype(float)
    table, judge = noisy[:, :5], noisy[:, 5]
    table[luck.random((70, 5)) < [0, 0.1, 0.3, 0.4, 0.7]] = np.nan

    def score(value, others):
        return (
            np.mean(others == value)
            if level == "nominal"
            else -np.sqrt(np.mean((others - value) ** 2))
        )

    chances, advantages = [], []
    for rater in range(5):
        wins = []
        for row, judged in zip(table, judge, strict=True):
            others = np.delete(row, rater)
            if not np.isnan(row[rater]) and len(others := others[~np.isnan(others)]):
                own, its = score(row[rater], others), score(judged, others)
                wins.append((own >= its, its >= own))
        if len(wins) >= 30:
            person, machine = np.array(wins, dtype=float).T
            chances.append(stats.ttest_1samp(person - machine, 0.2, alternative="less").pvalue)
            advantages.append(machine.mean())
    found = figures(table, judge=judge, level=level)["judges"]["judge"]
    assert found["winning_rate"] == close(multipletests(chances, 0.05, "fdr_by")[0].mean())
    assert found["advantage_probability"] == close(np.mean(advantages))


def test_a_slope_and_a_mean():
    luck = np.random.default_rng(0)
    frame = pd.DataFrame({"x": luck.random(40), "y": luck.random(40), "w": luck.random(40) + 0.1})
    x, y, w = (frame[name].to_numpy() for name in "xyw")
    expected = wls("y ~ x", frame, weights=frame["w"]).fit().params["x"]
    assert jackknife.slope(x, y, w, np.arange(40), "").value == close(expected)
    student = stats.ttest_1samp(y, 0).confidence_interval()
    assert jackknife.mean(y, np.ones(40), np.arange(40)).ci == pytest.approx(student, abs=1e-9)


def test_passages_of_one_draft_do_not_narrow_any_interval():
    luck = np.random.default_rng(4)
    table = np.clip(luck.integers(0, 6, (15, 1)) + luck.integers(-2, 3, (15, 3)), 0, 5).astype(
        float
    )
    apart, together = (
        figures(np.tile(table, (4, 1)), drafts) for drafts in (None, [*range(15)] * 4)
    )
    for key in ("alpha_ci", "fleiss_kappa_ci", "gwet_ac_ci", "exact_ci"):
        assert np.ptp(together[key]) > 1.7 * np.ptp(apart[key])
    assert np.ptp(together["icc_ci"]["2,1"]) > 1.7 * np.ptp(apart["icc_ci"]["2,1"])
    assert np.ptp(together["pairs"][0]["kappa_ci"]) > 1.7 * np.ptp(apart["pairs"][0]["kappa_ci"])
