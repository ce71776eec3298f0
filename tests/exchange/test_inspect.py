"""Inspect's own command line plays the task, and its logs are imported."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from annotation.core.errors import InputError
from annotation.exchange.inspect_logs import RECORD_KEY
from annotation.llm.guidance import Guide
from annotation.reports.as_json import report_json
from annotation.study import Study
from tests.support import DRAFTS, PENHOLDER, all_calls, bring, run_plan
from tests.vendor_server import VendorServer, completion, environment, error, submission

inspect_log = pytest.importorskip("inspect_ai.log")
# One worker makes the logs, once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("inspect")]

PLAYER, JUDGE = "openai-api/local/qwen3", "openai-api/local/llama3"


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """Four runs, one at a time. The player is useless in the last."""
    folder = tmp_path_factory.mktemp("inspect")
    with VendorServer() as vendor:
        vendor.script = lambda request: completion(request, "No.") if request.number >= 36 else None
        subprocess.run(
            [
                *(Path(PENHOLDER).with_name("inspect"), "eval", "penholder/sastos", "-T", "runs=2"),
                *("--model", PLAYER, "--model-role", f"judge={JUDGE}", "--temperature", "0.5"),
                *("--max-samples", "1", "--display", "none", "--log-dir", "logs"),
            ],
            cwd=folder,
            env=os.environ
            | environment(vendor.url)
            | {"LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(folder / "data")},
            check=True,
        )
    return folder / "logs"


def test_the_logs_give_the_same_runs_as_our_own_runner(logs, study, vendor):
    [path] = logs.iterdir()
    metrics = inspect_log.read_eval_log(path).results.scores[0].metrics
    assert {name: metric.value for name, metric in metrics.items()} == {
        "possible": 1,
        "impossible": 0,
    }

    counts = {"runs": 4, "items": 9, "ratings": 3 * 34}
    assert bring(study, logs).as_json()["added"] == counts
    again = bring(study, path).as_json()
    assert (again["skipped"], sum(again["added"].values())) == (counts, 0)
    theirs = all_calls(study)
    assert len(theirs) == 39
    assert {call.reply.usage.output for call in theirs} == {300}

    run_plan(study, players="local/qwen3", judges="local/llama3", runs=2)
    rows = {(r["player"], r["version"]): r for r in report_json(study)["rows"]}
    imported = f"{PLAYER}+temperature=0.5"
    assert rows[imported, "possible"]["measures"] == rows["local/qwen3", "possible"]["measures"]
    failed = rows[imported, "impossible"]
    assert (failed["runs"], failed["failed"], failed["player_redos"]) == (1, 1, 3)
    assert theirs[0].call.prompt == all_calls(study)[39].call.prompt


def test_a_paid_model_has_the_phrase_judge_only_by_name(vendor, tmp_path):
    def played(folder, *more):
        command = [Path(PENHOLDER).with_name("inspect"), "eval", "penholder/sastos", "--limit", "1"]
        command += ["--model", "openai-api/paid/big", "--display", "none", "--log-dir", folder]
        paid = {"PAID_API_KEY": "none", "PAID_BASE_URL": os.environ["LOCAL_BASE_URL"]}
        variables = os.environ | paid | {"XDG_DATA_HOME": str(tmp_path / "data")}
        subprocess.run([*command, *more], cwd=tmp_path, env=variables, check=False)
        return inspect_log.read_eval_log(next((tmp_path / folder).iterdir()))

    assert "-T judge=phrases" in played("refused").error.message
    assert vendor.requests == []
    assert (played("named", "-T", "judge=phrases").status, len(vendor.requests)) == ("success", 3)


def test_a_log_that_was_tampered_with_adds_nothing(logs, study, tmp_path):
    log = inspect_log.read_eval_log(next(logs.iterdir()))
    sample = next(sample for sample in log.samples if sample.id == "possible-1")
    record = json.loads(sample.store[RECORD_KEY])
    record["texts"][-1]["answers"]["sanctions"]["value"] = 5
    sample.store[RECORD_KEY] = json.dumps(record)
    inspect_log.write_eval_log(log, tmp_path / "edited.json")
    with pytest.raises(InputError, match="does not follow from its own moves and ratings"):
        bring(study, tmp_path / "edited.json")
    assert study.runs.all() == []


@pytest.mark.parametrize(
    ("name", "said"),
    [("a.eval", "cannot be read"), ("a.json", "has no ratings"), ("a.pdf", "cannot be imported")],
)
def test_other_files_are_refused(study, tmp_path, name, said):
    (tmp_path / name).write_text("[]")
    with pytest.raises(InputError, match=said):
        bring(study, tmp_path / name)


def evaluated(tmp_path, *more):
    """The log's runs, as they are stored."""
    folder = tmp_path / str(len(list(tmp_path.iterdir())))
    command = [Path(PENHOLDER).with_name("inspect"), "eval", "penholder/sastos", "--model", PLAYER]
    command += ["-T", "version=possible", "--display", "none", "--log-dir", folder, *more]
    variables = {
        "LOCAL_API_KEY": "none",
        "XDG_DATA_HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
    }
    subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True)
    return folder


def test_a_judge_in_inspect_takes_a_studys_guidance(study, path, vendor, tmp_path):
    study.guides.keep(
        Guide(scenario="sastos", questions={"release": {"advice": "Be strict."}}), "written"
    )
    guided = ["--model-role", f"judge={JUDGE}", "-T", "guide=1", "-T", f"study={path}"]
    logs = evaluated(tmp_path, "-T", "runs=1", *guided)
    assert all("Be strict." in request.system for request in vendor.requests if request.judging)
    bring(study, logs)
    assert study.runs.all()[0].terms.judge == f"{JUDGE}+guide=1"
    with Study.scratch() as other, pytest.raises(InputError, match="no guidance 1"):
        bring(other, logs)


def test_inspects_settings_are_in_the_name_and_its_cache_is_not_used(study, vendor, tmp_path):
    vendor.script = lambda r: error("local", 400, "Not this one") if r.number == 0 else None
    settings = ["--effort", "max", "--reasoning-tokens", "2000", "--top-p", "0.9"]
    bring(study, evaluated(tmp_path, "-T", "runs=3", "--max-samples", "1", "--cache", *settings))
    runs = study.runs.all()
    name = f"{PLAYER}+effort=max+reasoning_tokens=2000+inspect=top_p:0.9"
    assert {run.player for run in runs} == {name}
    assert sorted("Not this one" in (run.failure or "") for run in runs) == [False, False, True]
    assert len({call.reply.text for call in all_calls(study) if call.reply}) == 6


def test_the_scorer_fails_a_consensus_that_was_called_impossible(vendor, tmp_path):
    gloomy = submission(DRAFTS[-1], "Impossible")
    vendor.script = lambda request: completion(request, gloomy)
    [path] = evaluated(tmp_path, "-T", "runs=1", "-T", "judge=phrases").iterdir()
    [score] = inspect_log.read_eval_log(path).samples[0].scores.values()
    assert (score.value, score.metadata["consensus"], score.metadata["false_impossible"]) == (
        0,
        1,
        1,
    )
