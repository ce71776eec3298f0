"""A model is added to a finished study in one step."""

from datetime import UTC, datetime

import pytest

from annotation.actions.adding import top_up_audits
from annotation.actions.panel import close_round, draw_round
from annotation.actions.protocol import save_protocol
from annotation.play.protocol import draft_of, in_force
from annotation.reports.as_json import report_json
from annotation.study.actions import COMMAND_LINE
from annotation.study.people import Role
from annotation.study.store import day_in_words
from tests import auditing
from tests.actions.test_protocol import MODELS, freeze
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import rater_desk, run_plan

# ruff: noqa: F811


@pytest.mark.slow
def test_it_joins_the_ranking_and_leaves_the_other_questions_and_the_draft_alone(study, cli):
    first = ["script/careful", "script/timid"]
    questions = {
        "change": {"options": {"unsaid": True}},
        "best": {"version": "possible", "runs": 3},
    }
    freeze(study, players=first, judges="phrases", runs=2, questions=questions)
    for _ in in_force(study).batches:
        cli("run --json")
    save_protocol(study, COMMAND_LINE, draft_of(study).data | {"raters": 9})
    before = report_json(study)["answers"][1]

    planned = cli("add-model script/overreaching --dry-run --json")
    assert (planned["runs"], len(study.protocols.all())) == (3 + 2, 1)
    for _ in range(2):
        cli("add-model script/overreaching --json")
    assert (len(study.runs.played_by("script/overreaching")), len(study.protocols.all())) == (5, 2)
    found = report_json(study)
    best, change = found["answers"]
    today = day_in_words(datetime.now(UTC))
    assert (
        f"Added after the protocol was first frozen: script/overreaching on {today}."
        in best["summary"]
    )
    assert (best["note"][:9], change) == ("3 scripts", before)
    assert not any("than planned" in one or "outside" in one for one in found["departures"])
    assert (in_force(study).protocol.raters, draft_of(study).raters) == (5, 9)
    assert draft_of(study).models == [*first, "script/overreaching"]


def test_a_model_that_the_protocol_lacks_is_named_in_the_headline(study):
    freeze(study, players=MODELS[:2], runs=2, questions="best", versions="possible")
    for model in MODELS:
        auditing.runs_of(study, model, "consensus", "overreach")
    said = report_json(study)["answers"][0]["summary"]
    assert said.endswith(f"Left out, since the protocol does not name them: {MODELS[2]}.")


def test_with_no_protocol_it_plays_what_the_others_did(study, cli):
    assert "nothing to add one to" in cli("add-model script/overreaching", 2)
    run_plan(study, players="script/careful", runs=3, versions="possible")
    assert cli("add-model script/overreaching --json")["runs"] == 3
    assert {run.terms.version for run in study.runs.played_by("script/overreaching")} == {
        "possible"
    }


@pytest.mark.slow
def test_a_finished_panel_is_asked_only_for_the_new_models_runs(study):
    for model in MODELS[:2]:
        auditing.runs_of(study, model, *["consensus"] * 4, "overreach")
    desks = [rater_desk(study, name) for name in "ABC"]
    draw_round(study, COMMAND_LINE, {"practice": False})
    auditing.rate(*desks)
    close_round(study, COMMAND_LINE, 1)
    new = auditing.runs_of(study, MODELS[2], *["consensus"] * 15, *["veiled"] * 15)

    assert top_up_audits(study, COMMAND_LINE, MODELS[2]) == [2]
    assert top_up_audits(study, COMMAND_LINE, MODELS[2]) == []
    asked = [one.minutes for one in study.assignments.of(Role.RATER) if one.further]
    assert 0 < sum(asked) <= 30
    auditing.rate(*desks)
    read = {study.items.get(task.item).run for task in study.tasks.of_round(2)}
    assert read < set(new)
    [row] = [one for one in report_json(study)["league"] if one["player"] == MODELS[2]]
    assert (row["basis"], row["by_judge"]["value"]) == ("panel", 1)
    assert row["ci"][0] < 0.5 < row["ci"][1]
