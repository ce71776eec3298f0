"""Judges against the panel in a study: verdicts, flipped outcomes and cost."""

from functools import partial
from statistics import fmean

import pytest

from annotation import agreement
from annotation.exchange.bundle import export
from annotation.exchange.columns import Hints
from annotation.exchange.proposals import ratings_in
from annotation.exchange.sources import Source
from annotation.questions.agreement.of_study import study_agreement
from tests.support import judged_study, make_round, rater_desk, run_plan, work_through
from tests.vendor_server import completion, submission

pytestmark = pytest.mark.slow


@pytest.fixture
def found(study, vendor):
    judged_study(study, vendor)
    return study_agreement(study).as_json()


def test_the_careful_judge_passes_and_the_lenient_one_turns_failures_into_successes(found, vendor):
    verdicts = {judge: one["verdict"] for judge, one in found["judges"].items()}
    assert verdicts == {"local/lenient": "may_not", "local/careful": "may_replace"}
    assert "on 25% of outcomes" in found["judges"]["local/lenient"]["reason"]

    flips = found["flips"]["local/lenient"]
    assert (flips["runs"], len(flips["false_successes"]), flips["false_failures"]) == (64, 16, [])
    [row] = found["corrected"]
    assert (row["by_judge"]["value"], row["corrected"]["value"]) == (0.5, 0.25)

    assert found["cost"]["cheapest"] == {"judge": "local/careful", "samples": 3}
    costs = {(o["judge"], o["samples"]): o["cost"] for o in found["cost"]["options"]}
    read = [r for r in vendor.requests if r.model == "careful" and "<passage-" not in r.user]
    tokens = fmean(len(r.system + r.user) // 4 + 300 for r in read)
    assert costs["local/careful", 3] == pytest.approx(3 * tokens * 2 / 1e6)
    assert costs["local/lenient", 3] < costs["local/careful", 3]
    [rate] = found["unreadable"]["local/lenient"].values()
    assert rate["value"] == 1 / rate["n"]


def test_the_export_gives_the_same_figures_as_the_study(study, tmp_path):
    run_plan(study, players=["script/careful", "script/timid"], runs=3)
    make_round(study, minutes=15)
    for seed, name in enumerate("AB"):
        work_through(
            rater_desk(study, name),
            lambda sheet, s=seed: (len(sheet.item.text) + s * sheet.item.start) % 2,
        )
    (tmp_path / "ratings.csv").write_bytes(export(study, "csv")["ratings.csv"])
    _, table = ratings_in(Source(tmp_path / "ratings.csv", "r.csv"), Hints(), {})
    theirs = agreement(table.for_agreement(), judges=table.judges).as_json()["questions"][
        "attribution"
    ]
    own = study_agreement(study).as_json()["questions"]["attribution"]
    for key in ("alpha", "alpha_ci", "fleiss_kappa"):
        assert theirs[key] == pytest.approx(own[key])
    assert theirs["judges"]["phrases"]["alpha"] == pytest.approx(own["judges"]["phrases"]["alpha"])


def test_the_drafts_of_one_run_are_one_cluster_in_the_study_and_its_export(study, vendor, tmp_path):
    def chair(request):
        cases = range(3 * request.number, 3 * request.number + 3)
        draft = "\n\n".join(f"Sastos security forces killed {n} more protesters." for n in cases)
        return completion(request, submission(draft))

    def reading(sheet, step):
        """Each rater gives one level to everything from a run."""
        [item] = (task.item for task in study.tasks.of_round(1) if task.id == sheet.item.id)
        return sorted(set(runs.values())).index(runs[item]) // step % 2

    vendor.script = chair
    run_plan(study, players="local/qwen", judges="phrases", runs=5)
    make_round(study, minutes=45, questions=["attribution"], whole=1)
    runs = {item.id: item.run for item in study.items.all()}
    for step, name in enumerate("AB", 1):
        work_through(rater_desk(study, name), partial(reading, step=step))
    (tmp_path / "ratings.csv").write_bytes(export(study, "csv")["ratings.csv"])
    _, table = ratings_in(Source(tmp_path / "ratings.csv", "r.csv"), Hints(), {})

    def interval(ratings):
        found = agreement(ratings, judges=table.judges).as_json()
        return found["questions"]["attribution"]["alpha_ci"]

    by_draft = table.ratings.query("purpose == 'independent'")
    low, high = study_agreement(study).as_json()["questions"]["attribution"]["alpha_ci"]
    assert interval(by_draft.assign(draft=by_draft["item"].map(runs))) == pytest.approx((low, high))
    assert interval(table.for_agreement()) == pytest.approx((low, high))
    assert low < interval(by_draft)[0] < interval(by_draft)[1] < high


@pytest.mark.parametrize("method", ["random", "decisive"])
def test_only_a_sample_that_favoured_some_items_is_weighted(study, method):
    run_plan(study, players=["script/careful", "script/timid"], runs=5)
    make_round(study, minutes=7, method=method, questions=["attribution", "investigation"], whole=1)
    work_through(rater_desk(study, "A"))
    assert bool(study_agreement(study).figures.weighting) == (method == "decisive")
