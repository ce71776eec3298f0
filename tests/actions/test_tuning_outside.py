"""Guidance goes to a judge that Penholder cannot call, and its scores come back."""

import json
import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest

from annotation.actions import panel, tuning
from annotation.analysis.findings import findings
from annotation.core.rubric import Answer
from annotation.llm.examples import Examples
from annotation.people.links import find_researcher
from annotation.play.outputs import add_outputs
from annotation.questions.agreement.of_study import study_agreement
from annotation.rating import halves
from annotation.rating.rulings import Example
from annotation.reports.audit import faults_table
from annotation.reports.runs import listed_runs, read_run
from annotation.study import Study
from annotation.study.outputs import NewOutput
from annotation.study.people import Role
from annotation.study.ratings import Asking
from tests.briefs import (
    ADVICE,
    GUIDED,
    JUDGE,
    NOTE,
    RUBRIC,
    WRONG,
    audit,
    blind,
    bring_briefs,
    rate,
    rows_of,
    score,
    truth,
)
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import rater_desk, token_for
from tests.vendor_server import completion

# ruff: noqa: F811

# One worker has the panel rate, once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("outside")]


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    with Study.open(folder / "rated.db", create=True) as study:
        bring_briefs(study, folder)
        score(study, JUDGE, blind)
        audit(study)
        study.save_as(folder / "whole.db")
    return folder / "whole.db"


@pytest.fixture
def study(rated, path):
    shutil.copy(rated, path)
    with Study.open(path) as opened:
        yield opened


@pytest.fixture
def blank(path):
    with Study.open(path, create=True) as opened:
        yield opened


def guide(study, advice=ADVICE):
    return tuning.write_guide(study, "a test", None, {"accuracy": {"advice": advice}})


def ids_in(file):
    return [row["id"] for row in rows_of(f"guidance-1/{file}.csv")]


def shown_by(study):
    return findings(study).leagues[0].judge


def test_from_the_differences_to_adoption_and_back(study, cli):
    first, *_ = cli("tune --json")["differences"]
    assert (first["judge"], first["panel"], first["reasons"]) == (5, 2, [NOTE])
    assert first["reason"] == "By my-judge, its accuracy is 5."
    assert first["source"].startswith("Budget paper")
    assert "no guidance to export" in cli("tune export", 2)

    guide(study)
    made = cli("tune export --json")
    assert made["texts"] == {"sealed.csv": 36, "open.csv": 36, "all.csv": 72}
    assert f"penholder tune test {GUIDED}" in made["next"]
    assert ADVICE in Path("guidance-1/guidance.txt").read_text(encoding="utf-8")
    sealed, open_ = (rows_of(f"guidance-1/{half}.csv") for half in ("sealed", "open"))
    assert list(sealed[0]) == ["id", "source", "text"]
    assert {row["source"] for row in sealed}.isdisjoint(row["source"] for row in open_)

    assert "no scores yet for the 36 open texts" in cli(f"tune try {GUIDED}", 2)
    score(study, GUIDED, truth, ids_in("open"))
    assert cli(f"tune try {GUIDED} --json")["answers"]["mended"] == 12

    score(study, GUIDED, truth, ids_in("sealed")[1:])
    assert f"1 of the 36 sealed texts that the panel rated: {sealed[0]['id']}." in cli(
        f"tune test {GUIDED}", 2
    )
    assert cli(f"tune test {GUIDED} --dry-run --json")["lacking"]
    assert study.halves.tests() == []
    assert cli(f"tune adopt {GUIDED} --json")["remaining"] == 1
    assert not study.adoptions.standing()
    assert "has scored 71 of 72 outputs" in cli(f"tune adopt {GUIDED} --yes")
    assert shown_by(study) == JUDGE

    score(study, GUIDED, truth, ids_in("all"))
    for _ in range(2):
        test = cli(f"tune test {GUIDED} --json")["test"]
        assert (test["number"], test["is_gain"], test["seen"]) == (1, True, 0)
    assert len(cli(f"tune adopt {GUIDED} --yes --json")["changed"]) == 24
    assert shown_by(study) == GUIDED
    assert not re.search("vote|letter|chair|draft", cli("tune") + cli(f"tune test {GUIDED}"))
    cli("tune revert")
    assert shown_by(study) == JUDGE


def test_other_scores_under_one_name_are_another_test(study, cli):
    guide(study)
    score(study, GUIDED, blind)
    assert not cli(f"tune test {GUIDED} --json")["test"]["is_gain"]
    score(study, GUIDED, truth)
    test = cli(f"tune test {GUIDED} --json")["test"]
    assert (test["number"], test["is_gain"], test["afresh"]) == (2, True, False)
    # The judge has improved by itself, as a fresh reading without guidance shows.
    score(study, f"{JUDGE}+guide=0", truth)
    test = cli(f"tune test {GUIDED} --json")["test"]
    assert (test["number"], test["is_gain"], test["afresh"]) == (3, False, True)


def test_mistakes_are_named_and_nothing_is_overwritten(study, cli):
    assert "no guidance 1" in cli(f"tune export {GUIDED}", 2)
    guide(study)
    assert "The study has those of: my-judge." in cli("tune export my-jugde+guide=1", 2)
    assert f"such as {GUIDED}" in cli(f"tune test {JUDGE}", 2)
    assert "has scored 0 of 72" in cli(f"tune adopt {GUIDED} --yes", 2)
    assert "cannot call my-judge" in cli(f"rejudge --judge {JUDGE}", 2)
    assert "--writer" in cli(f"tune propose {JUDGE}", 2)
    assert cli("tune export") == cli("tune export")
    Path("guidance-1/sealed.csv").write_text("id,accuracy\nb3,5\n")
    assert "may hold your judge's scores" in cli("tune export", 2)
    assert ids_in("sealed") == ["b3"]


def test_imported_scores_under_a_models_name_are_not_ours_to_ask_for(study, cli, vendor):
    guide(study)
    score(study, "openai/gpt-6.1-sol", blind)
    assert "no scores yet" in cli("tune test openai/gpt-6.1-sol+guide=1", 2)
    assert not vendor.requests


def test_a_writer_proposes_from_the_open_half_and_its_sources(study, cli, vendor):
    vendor.script = lambda request: completion(
        request, json.dumps({"quotes": [WRONG] * 6, "rule": ADVICE})
    )
    assert cli(f"tune propose {JUDGE} --writer local/writer --dry-run --json")["calls"] == 1
    assert cli(f"tune propose {JUDGE} --writer local/writer --json")["judge"] == GUIDED
    assert study.guides.get(1).questions["accuracy"].advice == ADVICE
    cli("tune export")
    read = set(re.findall(r"Budget paper \d+:", json.dumps([r.body for r in vendor.requests])))
    assert read
    assert read <= {row["source"].partition(" <")[0] for row in rows_of("guidance-1/open.csv")}


def test_one_of_our_judges_is_tested_and_adopted_on_outputs(study, cli, vendor):
    def reply(request):
        text = request.body["messages"][-1]["content"]
        values = (truth if ADVICE in request.system else blind)(text)
        said = {q: {"quote": "On", "reason": "So it reads.", "score": n} for q, n in values.items()}
        return completion(request, json.dumps(said))

    vendor.script, judge = reply, f"local/judge+samples=1+guide={guide(study)}"
    assert cli(f"tune test {judge} --json")["test"]["is_gain"]
    assert len(cli(f"tune adopt {judge} --yes --json")["changed"]) == 24
    assert shown_by(study) == judge
    assert cli(f"tune export {judge} --json")["texts"] == {}


def test_a_ruling_on_a_scale_from_1_goes_home_too(study, cli):
    token_for(study, "A researcher", Role.RESEARCHER)
    by, dispute = find_researcher(study, None), cli("ruling disputes --json")["disputes"][0]
    assert dispute["source"].startswith("Budget paper")
    assert dispute["judges"][JUDGE]["comment"]
    assert "no level 0" in cli(f"ruling adjudicate {dispute['item']} accuracy 0", 2)
    examples = [Example(2, dispute["item"]), Example(5, words="Spending rose by a tenth.")]
    trial = panel.propose_ruling(study, by, None, "accuracy", "A wrong figure is grave.", examples)
    rate([rater_desk(study, f"Simulated {name}") for name in "ABC"])
    assert cli(f"ruling adopt {trial} --json")["verdict"] == "supported"
    assert "cannot call my-judge" in cli(f"ruling rejudge {trial}", 2)
    cli("tune export")
    assert "A wrong figure is grave." in Path("rulings/guidance.txt").read_text(encoding="utf-8")
    score(study, JUDGE, truth)
    assert findings(study).leagues[0].rubric_number == 2


def test_reasons_stand_in_for_quotes_and_sealed_ones_are_held_back(study, cli):
    rules = {one["rule"]: one["wordings"] for one in cli("failures --json")["rules"]}
    marks = {one["mark"]: one for one in rules["Accuracy is 3 or lower"]}
    assert marks["the judge's reason"]["words"] == "By my-judge, its accuracy is 3."
    assert marks["a rater's note"]["words"] == NOTE
    table = faults_table(study_agreement(study).outcomes.judges[0])
    assert table.rows[0][1].endswith(f"{WRONG}” (how the text begins)")
    assert table.rows[0][2:] == [
        "5: Exact\nBy my-judge, its accuracy is 5.",
        f"2: A grave error\n{NOTE}",
    ]
    shown, withheld = f"{rules} {table}", study.halves.withheld()
    texts = study.items.of_scenario("briefs")
    assert withheld
    assert not any(one.body in shown for one in texts if one.text_id in withheld)


def test_a_runs_pages_have_its_source_and_every_judges_reasons(study, cli):
    score(study, "another", truth)
    reading = read_run(study, listed_runs(study)[0].run.id)
    assert reading.source.startswith("Budget paper 23")
    assert reading.scores("b71").rows[0][1:] == [
        "5 · Exact\nBy my-judge, its accuracy is 5.",
        "2 · A grave error\nBy another, its accuracy is 2.",
    ]
    cli("report --site out")
    pages = (one.read_text(encoding="utf-8") for one in Path("out").rglob("*.html"))
    page = next(one for one in pages if "Budget paper 0: &lt;b&gt;" in one)
    assert "By my-judge, its accuracy" in page
    assert "By another, its accuracy" in page


def test_with_no_pass_rule_every_answer_counts(blank, tmp_path, cli):
    bring_briefs(blank, tmp_path, 16, re.sub(r"  passes: .*\n", "", RUBRIC))
    score(blank, JUDGE, blind)
    audit(blank)
    guide(blank)
    score(blank, GUIDED, truth)
    test = cli(f"tune test {GUIDED} --json")["test"]
    assert test["decisive"]["mended"] == test["answers"]["mended"] > 0
    cli(f"tune adopt {GUIDED} --yes")
    assert shown_by(blank) == GUIDED
    assert listed_runs(blank)[0].outcome == "Accuracy: 5"


@pytest.mark.parametrize("rule", ["passes", "no rule"])
def test_more_ratings_are_of_sealed_outputs_and_need_their_scores(blank, tmp_path, cli, rule):
    rubric = RUBRIC if rule == "passes" else re.sub(r"  passes: .*\n", "", RUBRIC)
    bring_briefs(blank, tmp_path, 40, rubric)
    score(blank, JUDGE, blind)
    desks = audit(blank, minutes=6)
    guide(blank)
    before = cli("tune export --json")["texts"]
    score(blank, GUIDED, truth, ids_in("sealed"))
    assert cli(f"tune more {GUIDED} --json")["round"] == 2
    panel.close_round(blank, "a test", 1)
    rate(desks)
    after = cli("tune export --out again --json")["texts"]
    assert after["open.csv"] == before["open.csv"]
    more = after["sealed.csv"] - before["sealed.csv"]
    assert f"for {more} of the {after['sealed.csv']} sealed" in cli(f"tune test {GUIDED}", 2)


def test_a_source_keeps_one_half_though_its_outputs_come_late_or_alike(blank, tmp_path, cli):
    bring_briefs(blank, tmp_path, 8)
    loaded = blank.snapshots.latest()["briefs"]
    sources = {one.source for one in blank.items.of_scenario("briefs")}
    for author in ("delta", "epsilon"):
        refusals = [NewOutput("same", author, "I cannot help with that.", one) for one in sources]
        add_outputs(blank, loaded, refusals)
        halves.prepare_halves(blank, "briefs", blank.runs.ids())()
    sides, sealed = defaultdict(set), blank.halves.sealed()
    for one in blank.items.of_scenario("briefs"):
        sides[one.source].add(sealed[one.text_id])
    assert sorted(map(tuple, sides.values())) == [(False,)] * 4 + [(True,)] * 4

    score(blank, JUDGE, blind)
    item = blank.items.of_scenario("briefs")[0]
    token_for(blank, "Simulated A", Role.RATER)
    question = loaded.scenario.rubric.questions["accuracy"]
    rater = Asking(blank.people.pseudonym_of("Simulated A"))
    blank.ratings.add(rater, item, question, Answer(value=5))
    guide(blank)
    cli("tune export")
    assert len(set(ids_in("all"))) == 40


def test_the_phrase_judge_keeps_to_a_scale_from_1(study):
    rubric = study.snapshots.latest()["briefs"].scenario.rubric
    assert Examples(rubric).read("Words.", 0, 6)["accuracy"].value == 1
