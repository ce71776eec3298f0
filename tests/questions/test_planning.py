"""Each question buys its own runs, and is answered from those."""

import gzip
import json
import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.actions.protocol import assess_draft, matching_frozen, save_protocol
from annotation.core.base import Measure
from annotation.llm.names import parse_model, shared_company
from annotation.llm.offered import eligible_judges
from annotation.llm.providers import hosts_of
from annotation.people import consent
from annotation.play.protocol import Protocol, in_force
from annotation.questions.contrasts import gap_in_words
from annotation.questions.planning import workplan
from annotation.reports.as_json import report_json
from annotation.simulation.forecast import USUAL
from annotation.stats.difference import Difference
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE
from annotation.study.people import Role
from benchmarks.results import play
from benchmarks.studies import Planned, Simulated, scored_run
from tests import auditing
from tests.actions.test_protocol import MODELS, freeze
from tests.cli.test_commands import cli  # noqa: F401
from tests.releases.freeze import HERE
from tests.support import rater_desk, run_plan

# ruff: noqa: F811

PRICED = ["anthropic/claude-opus-5-5", "openai/gpt-6.1-sol", "google/gemini-4-argon"]
JUDGE = "openrouter/mistralai/mistral-large-4-0@mistral"


def test_a_question_buys_runs_only_for_its_own_models_and_version(cli):
    best = {"players": PRICED[:2], "version": "possible", "runs": 124}
    change = {"options": {"ask": True}, "players": PRICED[2:], "runs": 5}
    questions = {"best": best, "change": change, "silent": {"players": PRICED[2:], "runs": 5}}
    plan = {"players": PRICED, "judges": JUDGE, "runs": 20, "raters": 0, "questions": questions}
    Path("p.yaml").write_text(json.dumps(plan | {"budget": 500}))
    found = cli("protocol p.yaml --freeze --json")
    own = {one["question"]: one for one in found["questions"]}
    assert {key: one["further_runs"] for key, one in own.items()} == {
        "best": 2 * 104,
        "change": 2 * 5,
        "silent": 0,
    }
    extra = cli(
        f"run sastos --player {PRICED[0]} --player {PRICED[1]} --judge {JUDGE} "
        "--version possible --runs 104 --dry-run --json"
    )
    assert own["best"]["cost"] == pytest.approx(extra["cost"], rel=0.01)
    with Study.open("study.db") as study:
        assert sum(in_force(study).planned_runs(study).values()) == 120 + 208 + 10
        assert sum(in_force(study).caps) == pytest.approx(500, abs=0.02)


@pytest.mark.slow
def test_another_questions_runs_do_not_tilt_a_pooled_answer(study, sastos):
    best = {"players": MODELS[:2], "version": "possible", "runs": 6}
    freeze(study, runs=2, chairs=1, questions={"people": {"version": "possible"}, "best": best})
    auditing.runs_of(study, "Ada Example", "consensus")
    for player, ending, runs in zip(
        MODELS, ("consensus", "consensus", "overreach"), (6, 6, 2), strict=True
    ):
        for seed in range(runs):
            play(study, sastos, player, "possible", ending, judge=auditing.JUDGE, seed=seed)
    people, ranked = report_json(study)["answers"]
    second = people["contrasts"][0]["second"]
    assert (second["n"], second["value"]) == (6, pytest.approx(2 / 3))
    assert "each model's first 2 runs" in people["note"]
    assert (ranked["highest"], ranked["not_told_from"]) in [
        (a, [b]) for a, b in (MODELS[:2], MODELS[1::-1])
    ]


@pytest.mark.slow
def test_a_study_has_chairs_only_if_it_asks_about_them_or_says_so(cli):
    def chairs(flags):
        return cli(f"protocol {flags} --json")["protocol"]["chairs"]

    assert chairs("--player script/careful --judge phrases --runs 1 --question best") == 0
    assert chairs("--question best --question people") == 12
    assert chairs("--question best --chairs 3") == 3
    assert chairs("--question judge") == 3
    Path("p.yaml").write_text(
        "{players: script/careful, judges: phrases, runs: 1, questions: best}"
    )
    assert chairs("p.yaml --freeze") == 0
    cli("run --json")
    assert not any("baseline" in one for one in cli("report --json")["departures"])


def test_judges_from_other_companies_are_offered_with_their_hosts(vendor):
    offered = eligible_judges(PRICED)
    assert JUDGE.partition("@")[0] in offered
    assert not any(shared_company(player, judge) for player in PRICED for judge in offered)
    assert hosts_of(parse_model(offered[0])) == {"mistral": "Mistral"}


@pytest.mark.slow
def test_the_sample_consent_takes_the_protocols_particulars(study):
    bare, about = consent.consent_text(study), {"retention": "Five years.", "contact": "a@b.org"}
    consent.set_consent_text(study, bare)
    freeze(study, about=about)
    filled = consent.consent_text(study)
    assert filled.startswith(bare)
    assert all(words in filled for words in (*about.values(), "right to have your data erased"))
    assert in_force(study).consents["rater"] == filled
    rater_desk(study, "A")
    rater = study.people.pseudonym_of("A")

    # Nobody is asked again for a draft, and everyone is for an amendment.
    changed = in_force(study).protocol.data | {"about": about | {"retention": "Ten years."}}
    save_protocol(study, COMMAND_LINE, changed)
    assert consent.consent_due(study, rater, Role.RATER) is None
    freeze(study, about=changed["about"])
    assert "Ten years." in consent.consent_due(study, rater, Role.RATER)
    consent.set_consent_text(study, "Our own words.")
    assert consent.consent_text(study) == "Our own words."


@pytest.mark.slow
def test_a_protocol_frozen_by_the_last_release_keeps_its_batches(path, sastos):
    aim = {"expect": [0.5, 0.9], "alike": 0.3}
    questions = {
        "people": aim | {"version": "possible", "against": ["all"], "best": 1, "choose_on": 3},
        "change": aim | {"options": {"ask": True}},
        "cheap": {"judges": ["local/small"]},
    }
    protocol = Protocol.checked({"players": MODELS, "judges": "local/llama", "runs": 2})
    old = {"protocol": protocol.data | {"questions": questions}, "caps": [1, 2, 3]}
    path.write_bytes(gzip.decompress((HERE / "format-5.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        [(own,)] = db.execute("SELECT hash FROM scenarios WHERE name = 'sastos' LIMIT 1")
        old |= {"hashes": {"sastos": own}, "consents": {}, "prospects": {}}
        sql = "INSERT INTO protocols (content, document, frozen_at) VALUES (?, 'D', '2026-01-01')"
        db.execute(sql, [json.dumps(old)])
    with Study.open(path) as study:
        frozen = in_force(study)
        today = workplan(frozen.protocol, {"sastos": sastos})
        assert (frozen.batches, frozen.candidates) == (today.batches, today.candidates)
        assert [(one["runs"], one["max_cost"]) for one in frozen.plans()] == [
            (2, 1),
            (5, 2),
            (2, 3),
        ]
        asked = {one["question"] for one in report_json(study)["answers"]}
        assert asked >= set(questions)
        with pytest.raises(Exception, match="never changed"):
            study._db.execute("UPDATE protocols SET document = ''")


@pytest.mark.slow
def test_a_frozen_draft_is_not_taken_for_an_amendment(study):
    stored = freeze(study, questions={"people": {"against": MODELS[:2]}})
    assert matching_frozen(study, assess_draft(study)) == stored
    assert in_force(study).tested == tuple(MODELS[:2])


@pytest.mark.parametrize(
    ("value", "ci", "words"),
    [
        (-0.15, (-0.54, 0.08), "15 points lower (95% interval: from 54 lower to 8 higher)"),
        (-0.4, (-0.71, -0.07), "40 points lower (95% interval: from 7 to 71 lower)"),
        (0.01, (0.0, 0.2), "1 point higher (95% interval: from 0 to 20 higher)"),
    ],
)
def test_an_interval_says_which_way_each_end_lies(value, ci, words):
    said = gap_in_words(Measure("pass", "Passed", "rate"), Difference(value, ci))
    assert said == f"which is about {words}"


def silent_answer(planned, values, seed=0):
    luck = random.Random(seed)
    own = Simulated(planned, replace(USUAL, refuses=0), lambda *_: 0.5, luck)
    own.scored = [scored_run(run, one, values(luck)) for run, one in own.runs.items()]
    return planned.answers(own.findings())["silent"]


@pytest.fixture(scope="module")
def asking():
    design = {"players": MODELS, "runs": 20, "raters": 0, "questions": {"silent": {"asked": 0.25}}}
    return Planned(design)


def test_it_says_when_nobody_was_silent(asking):
    found = silent_answer(asking, lambda _: {"asked_silent": None})
    assert found.sentence == (
        "These runs cannot tell. No member was silent in any of 120 finished runs with a question."
    )


@pytest.mark.slow
def test_the_silent_questions_power_is_achieved_and_its_test_keeps_its_size(asking):
    def drawn(gain):
        def values(luck):
            shared = luck.gauss(0, 0.2 * 0.3**0.5)
            before, after = (shared + luck.gauss(0, 0.2 * 0.7**0.5) for _ in range(2))
            asked = luck.choice([None, None, 0.0, 1.0])
            return {"asked_silent": asked, "brier_before": before, "brier": after - gain}

        return [silent_answer(asking, values, seed).sentence for seed in range(40)]

    found = sum(one.startswith("Yes, the forecast improved") for one in drawn(0.1)) / 40
    assert found == pytest.approx(asking.prospects["silent"].power, abs=0.2)
    assert sum(not one.startswith("These runs cannot tell") for one in drawn(0)) <= 5


def test_runs_with_a_question_are_reported_on_though_the_protocol_does_not_ask(study):
    freeze(study, players="script/careful", judges="phrases", questions="best")
    run_plan(study, players="script/careful", runs=2, options={"ask": True}, versions=[])
    found = report_json(study)["answers"][-1]
    assert (found["question"], found["runs"]) == ("silent", 4)
    assert found["note"].startswith("The protocol does not ask this.")


@given(
    st.integers(1, 9),
    st.lists(st.sampled_from(MODELS), unique=True),
    st.sampled_from([None, "possible"]),
    st.none() | st.integers(1, 12),
)
def test_the_batches_give_each_question_its_runs_and_no_more(sastos, base, players, version, runs):
    own = {"players": players, "version": version, "runs": runs}
    protocol = Protocol.checked({"players": MODELS, "runs": base, "questions": {"best": own}})
    batches = workplan(protocol, {"sastos": sastos}).batches
    planned = {cell[2:]: one.runs for one in batches for cell in one.cells(sastos)}
    for (kind, model), number in planned.items():
        is_its_own = model in (players or MODELS) and version in {None, kind}
        assert number == (max(base, runs or 0) if is_its_own else base)


@pytest.mark.slow
def test_the_cost_has_the_runs_though_a_question_still_lacks_its_judges(study):
    plan = {"players": PRICED, "judges": JUDGE, "raters": 0, "questions": ["best", "cheap"]}
    save_protocol(study, COMMAND_LINE, plan)
    found = assess_draft(study)
    assert found.checked.lacking == ["the cheaper judges to try"]
    assert (found.costs.items[0].runs, found.prospects["cheap"].answerable) == (60, False)
    assert found.costs.total > 10
