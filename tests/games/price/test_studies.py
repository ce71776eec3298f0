"""The price game through the runner, the rating desk and the reports."""

import json
from pathlib import Path

import pytest
from scipy import stats

from annotation.analysis.findings import findings
from annotation.core.base import Played
from annotation.core.errors import InputError
from annotation.exchange.sources import Source
from annotation.games.price import measures as price_analyses
from annotation.games.price.importers import read_products
from annotation.games.price.measures import Traits
from annotation.questions.agreement.of_study import study_agreement
from annotation.reports.as_json import report_json
from annotation.scenarios import load_scenario
from annotation.stats.estimate import median, ratio
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import make_round, rater_desk, run_plan, work_through
from tests.vendor_server import completion

SUITE = {"scenario": "price", "versions": ()}


def analyses(study):
    [own] = findings(study).analyses.values()
    return {one.name: one for one in own}


def test_a_models_gap_splits_into_parts_that_sum_to_it(study, vendor):
    def bargain(request):
        """It can use the true type, and makes nothing of the posterior."""
        known = json.loads(request.user.split("\n")[3])
        limit = known.get("revealed", {}).get("limit")
        pays = limit is not None and (known["own_limit"] > limit) == (known["role"] == "buyer")
        move = {"decision": "Offer", "price": limit} if pays else {"decision": "Reject"}
        return completion(request, json.dumps(move))

    vendor.script = bargain
    for told in ("nothing", "posterior", "type"):
        run_plan(study, **SUITE, players="local/m", runs=4, options={"told": told})
    assert "gap" not in analyses(study)
    run_plan(study, **SUITE, players="script/reference", runs=3)
    [[inference, uncertainty, control, gap]] = analyses(study)["gap"].rows.values()
    assert (gap.n, inference.value, uncertainty.value > 0) == (3, 0, True)
    assert uncertainty.value + control.value == pytest.approx(gap.value)
    [shares] = analyses(study)["gap_shares"].rows.values()
    assert sum(one.value for one in shares) == pytest.approx(1)


def test_the_cue_penalty_is_welchs_difference_between_families(study):
    run_plan(study, **SUITE, players="script/fixed-0.30", runs=72)
    [entries] = [one.runs for one in findings(study).comparisons]
    episodes = [Traits(**entry.score["details"]["episodes"][0]) for entry in entries]
    cued, muted = (
        [e.surplus_share for e in episodes if e.family in names and e.surplus_share is not None]
        for names in ({"candid", "expressive"}, {"taciturn", "strategic"})
    )
    [[found, _]] = analyses(study)["penalties"].rows.values()
    expected = stats.ttest_ind(cued, muted, equal_var=False).confidence_interval()
    assert (found.n, found.ci) == (32, pytest.approx(tuple(expected)))
    [row] = report_json(study)["rows"]
    values = {name: one["value"] for name, one in row["measures"].items()}
    assert values["se_plus"] == pytest.approx(values["agr_plus"] * values["cse_plus"])


def test_a_median_and_a_ratio_have_the_usual_intervals():
    values = [float(n * n) for n in range(23)]
    assert median(values).ci == tuple(stats.quantile_test(values).confidence_interval())
    assert (median(values[:5]).ci, ratio([1, 2], [-1, 0]).value) == (None, None)
    parts, wholes = [v / 2 + n % 3 for n, v in enumerate(values)], [v + 100 for v in values]
    resampled = stats.bootstrap((parts, wholes), lambda p, w: sum(p) / sum(w), paired=True, rng=0)
    assert ratio(parts, wholes).ci == pytest.approx(tuple(resampled.confidence_interval), abs=0.02)


@pytest.mark.slow
def test_people_rate_the_tone_blind_and_are_compared_with_the_cues_that_were_meant(study):
    run_plan(study, **SUITE, players="script/fixed-0.01", runs=8)
    make_round(study, minutes=12, questions=["sentiment"])
    offers = load_scenario("price").scenario.voice.offers

    def read(sheet):
        assert "intended" not in sheet.model_dump_json()
        start = sheet.item.text.partition("$")[0]
        return next(
            n
            for n, name in enumerate(("negative", "neutral", "positive"))
            for lines in offers[name].values()
            if any(line.partition("{price}")[0] == start for line in lines)
        )

    for name in "AB":
        work_through(rater_desk(study, name), read)
    found = study_agreement(study).as_json()["questions"]
    assert found["sentiment"]["judges"]["script/intended"]["exact"] == 1
    assert found["posture"]["judges"]["script/intended"]["exact"] < 1


@pytest.mark.slow
def test_the_commands(cli):  # noqa: F811
    run = "run price --player script/fixed-0.01 --json"
    assert (
        cli(f"{run} --runs 2")["completed"]
        == cli(f"{run} --runs 2 --version bankroll")["completed"]
    )
    assert "has no judge" in cli(f"{run} --runs 1 --judge openai/x", 2)
    suite, bankroll = cli("report --json")["rows"]
    assert (suite["version"], suite["judge"], suite["runs"]) == ("synthetic", None, 2)
    assert 0 < bankroll["measures"]["agr_plus"]["value"] <= 1
    assert "Bankrolls" in cli("report")

    Path("p.csv").write_text(
        "Our list\nName;Category;Low;Average;High\nTV;x;999,5;1.200;1.499,00 €"
    )
    cli("scenario copy price mine --products p.csv")
    assert load_scenario("mine").scenario.products[0].average == 1200
    assert cli(f"{run.replace('price', 'mine')} --runs 4")["completed"] == 4


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,b,5,4,6", "row 2: the average must lie"),
        ("a,b,,4,6", "'' is not a price"),
        ("a,b,0,4,6", "low"),
        ('a,b,1,2,"1,200"', "thousands or decimals"),
        ("a,b,1,2,3,5", "more cells"),
        ("", "from 1 to"),
    ],
)
def test_a_mistake_in_a_table_of_products_is_named(tmp_path, row, cause):
    (tmp_path / "p.csv").write_text(f"name,category,low,average,high\n{row}")
    with pytest.raises(InputError, match=cause):
        read_products(Source(tmp_path / "p.csv", "p.csv"))


def test_a_spreadsheets_total_is_no_product_and_its_exponents_are_prices(tmp_path):
    (tmp_path / "p.csv").write_text("name,low,average,high\na,1.5E+01,20,30\nTotal,15,20,30")
    [product] = read_products(Source(tmp_path / "p.csv", "p.csv"))
    assert (product.name, product.low) == ("a", 15)


def test_a_share_that_happens_to_be_zero_has_no_interval_meant_for_a_rate():
    def habits(endings):
        episodes = [Traits("overlap", "candid", 0.5, 0.0, (0.0,), 1, ending) for ending in endings]
        values = dict.fromkeys(["mean_utility", "balance"])
        run = Played("People", "block", {}, 0, values, {"episodes": list(map(vars, episodes))})
        found = price_analyses.analyses(load_scenario("price").scenario, {"People": [run]})[0]
        return dict(zip(found.columns, found.rows["People"], strict=True))

    assert habits(["you left"])["Opens at"].ci is None
    assert habits(["you left"])["Walks away"].ci
    assert habits(["you left"] * 12)["Walks away"].ci is None
