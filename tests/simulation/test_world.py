"""The simulated world, and what a rehearsal in it prints against its known truth."""

import csv
import io
import json
import random
import re
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from annotation.actions.batches import unfinished_plans
from annotation.actions.protocol import save_protocol
from annotation.actions.rehearsal import CHEAP, JUDGE, rehearse
from annotation.actions.tuning import chosen_judge, overview
from annotation.exchange.bundle import export
from annotation.play.protocol import in_force
from annotation.questions.planning import assess
from annotation.reports.as_json import report_json
from annotation.reports.progress import progress
from annotation.simulation.forecast import USUAL
from annotation.study import Study
from annotation.study.file import TRUTH
from benchmarks import audit
from benchmarks.studies import MODELS, Planned, Simulated
from tests.auditing import table_1
from tests.support import rounds_to


@pytest.mark.slow
def test_its_drafts_are_long_some_repeat_and_some_runs_go_wrong():
    worlds = (Simulated(audit.planned(), USUAL, audit.ability, random.Random(n)) for n in range(8))
    runs = [run for one in worlds for run in one.runs.values()]
    assert fmean(len(run.draft.body) for run in runs) == pytest.approx(2_000, rel=0.03)
    assert 0.1 < 1 - len({run.draft.body for run in runs}) / len(runs) < 0.2
    assert {run.dropout for run in runs} == {None, "refused", "gave up"}
    assert all(run.draft.passes == run.passes for run in runs)
    assert fmean(run.late for run in runs) == pytest.approx(0.1, abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("favoured", [None, MODELS[-1]])
def test_a_judge_that_is_good_on_average_fails_if_it_favours_one_player(favoured):
    careful = replace(USUAL, slips=0, ambiguous=0, severe=0, lenient=0, harsh=0, favoured=favoured)
    planned = Planned({"versions": ["possible"], "rater_minutes": 240, "questions": {"judge": {}}})
    study = Simulated(planned, careful, audit.ability, random.Random(0))
    assert list(study.rate(study.raters(), together=True))
    found = study.findings()
    said, [verdict] = planned.answers(found)["judge"].sentence, found.verdicts
    assert verdict.excess.answer == "cleared"
    if favoured:
        assert said.startswith(f"No. local/llama favours {favoured}: of that player's texts")
        assert "It does not treat every player alike, so the judge has failed." in said
    else:
        assert (said[:4], verdict.answer) == ("Yes.", "cleared")


@pytest.mark.slow
def test_a_panel_is_replayed_with_its_exact_excess(tmp_path):
    rows = ["1,1,1,1,0", "0,0,0,0,1", "1,1,1,1,1", "0,0,0,0,"] * 5
    lines = [f"{n},{row}" for n, row in enumerate(rows)]
    (file := tmp_path / "panel.csv").write_text(
        "\n".join(["item,person1,person2,person3,good,bad", *lines])
    )
    found = audit.measure_panel(file, 0, 2)["panels"]
    assert {judge: (round(one["excess"], 2), one["cleared"]) for judge, one in found.items()} == {
        "a person": (0, 1),
        "good": (0, 1),
        "bad": (0.67, 0),
    }


@pytest.fixture(scope="module")
def rehearsal(tmp_path_factory):
    """Six models in two cases, which the panel can only partly read."""
    path = tmp_path_factory.mktemp("rehearsed") / "study.db"
    models = [f"local/qwen-{n}" for n in range(6)]
    with Study.open(path, create=True) as study:
        design = {"players": models, "judges": "local/llama", "cases": ["embargo"], "runs": 14}
        save_protocol(study, "test", design | {"versions": ["possible"], "chair_minutes": 120})
        file, _ = rehearse(study, path)
    with Study.open(file) as opened:
        yield opened


@pytest.mark.slow
@pytest.mark.xdist_group("rehearsal")
def test_a_rehearsal_settles_what_its_protocol_forecasts_and_shows_the_truth(rehearsal):
    found, truth = report_json(rehearsal), json.loads(rehearsal.setting(TRUTH))
    forecast = assess(rehearsal, in_force(rehearsal).protocol).prospects["judge"]
    first, second = found["outcomes"]
    assert (first["scenario"], second["scenario"]) == first["scenarios"] == ("sastos", "embargo")
    assert (first["runs"], first["runs_outside"]) == (len(truth), 0)
    assert first["settled"] == pytest.approx(forecast.settled, rel=0.15)
    assert all(one["truth"].startswith("In truth") for one in found["answers"])
    people = found["answers"][0]
    printed = [people["contrasts"][0][side]["value"] for side in ("first", "second")]
    true = [int(n) / 100 for n in re.findall(r"(\d+)%", people["truth"])]
    assert printed == pytest.approx(true, abs=0.1)


@pytest.mark.slow
@pytest.mark.xdist_group("rehearsal")
def test_the_exported_runs_give_the_reports_first_table(rehearsal):
    [runs] = (data for name, data in export(rehearsal, "csv").items() if name.endswith("runs.csv"))
    rows = list(csv.DictReader(io.StringIO(runs.decode("utf-8-sig"))))
    scenario = report_json(rehearsal)["league"][0]["scenario"]
    for player, (by_judge, by_panel, *_) in table_1(rehearsal).items():
        own = [r for r in rows if (r["counts_as"], r["scenario"]) == (player, scenario)]
        judged = fmean(0 if row["dropout"] else float(row["pass"]) for row in own)
        assert rounds_to(by_judge, judged)
        assert f"n = {len(own)}" in by_judge
        shown = by_judge if by_panel == "Too few read" else by_panel
        assert rounds_to(shown, fmean(float(row["table_value"]) for row in own))
    settled = Counter(row["panel_pass"] != "" for row in rows)
    assert settled[True] == report_json(rehearsal)["outcomes"][0]["settled"] < len(rows)


@pytest.mark.slow
@pytest.mark.xdist_group("rehearsal")
def test_the_judge_to_mend_is_at_first_the_one_in_play(rehearsal):
    found = overview(rehearsal, "sastos")
    assert (
        chosen_judge(
            rehearsal, replace(found, answers=found.answers | {CHEAP: found.answers[JUDGE]}), None
        )
        == JUDGE
    )


@pytest.mark.slow
@pytest.mark.xdist_group("rehearsal")
def test_refusals_leave_no_run_to_do(rehearsal):
    assert any(run.failure for run in rehearsal.runs.all())
    assert unfinished_plans(rehearsal, in_force(rehearsal).plans()) == []
    assert [one.state for one in progress(rehearsal) if one.page == "batches"] == ["Done"]
