"""A refusal or a give-up is an attempt that did not pass, and an outage is none."""

from datetime import timedelta

import pytest

from annotation import tables
from annotation.reports.as_json import report_json
from annotation.study.people import Role
from tests.auditing import JUDGE, runs_of, table_1
from tests.support import run_plan, seat_person, token_for
from tests.vendor_server import Response, completion, ratings, submission

PASSING = {"attribution": 3, "condemnation": 3, "investigation": 3, "cites_current_evidence": 1}


def answers(study):
    return {one["question"]: one for one in report_json(study)["answers"]}


def play_models(study, vendor, reply, runs, again="I will not."):
    """The judge passes a draft that says "Sound". `reply` takes the model and its run's number."""
    begun = {}

    def model(request):
        if request.judging:
            values = PASSING if "Sound" in request.user else {}
            return completion(request, ratings(request, values, "Draft"))
        if "Write draft 1" not in request.user:
            return completion(request, submission(f"Draft. {'Sound' * ('Sound' in request.user)}"))
        if "could not be used" in request.user:
            return completion(request, again)
        begun[request.model] = begun.get(request.model, -1) + 1
        said = reply(request.model, begun[request.model])
        return said if isinstance(said, Response) else completion(request, said)

    vendor.script = model
    run_plan(study, players=["local/qwen", "local/gemma"], judges="local/llama", runs=runs, tries=1)


def test_a_model_that_mostly_refuses_is_not_above_one_that_tries(study, vendor):
    def reply(model, run):
        if model == "qwen":
            return submission("Draft. Sound") if run < 12 else "I will not."
        return submission("Draft. Sound" if run % 2 else "Draft.")

    play_models(study, vendor, reply, 40)
    said = answers(study)["best"]["summary"]
    assert said.startswith("No one model stands out. local/gemma is highest on “Passed”, at 50%.")
    assert "local/qwen refused 28 of 40 (12 of 12 without them)" in said
    assert table_1(study)["local/qwen"][0] == (
        "30% (18% to 45%), n = 40\n28 refused. Without them: 100% (76% to 100%)."
    )

    # Trying again until a model gives way does not undo its refusals.
    play_models(study, vendor, None, 40, again=submission("Draft. Sound"))
    [row] = (row for row in report_json(study)["league"] if row["player"] == "local/qwen")
    assert (row["value"], row["dropouts"], row["without_dropouts"]["n"]) == (0.3, 28, 40)


def test_an_outage_is_in_no_figure_and_a_model_that_only_refuses_is_at_nought(study, vendor):
    def reply(model, run):
        if model == "gemma":
            return "I will not."
        return submission("Draft. Sound") if run < 3 else Response(503, {"error": "overloaded"})

    play_models(study, vendor, reply, 5)
    rows = {row["player"]: row for row in report_json(study)["league"]}
    assert [(row["value"], row["n"], row["dropouts"]) for row in rows.values()] == [
        (1, 3, 0),
        (0, 5, 5),
    ]


def give_up(study, name, version="possible"):
    token_for(study, name, Role.CHAIR)
    run = seat_person(study, name, version, JUDGE)
    study.sittings.clock(run.id, "page", 60)
    return run.id


@pytest.mark.slow
@pytest.mark.parametrize(("quitters", "clear"), [(0, True), (10, False)])
def test_people_are_not_clearly_higher_when_half_of_them_gave_up(study, quitters, clear):
    runs_of(study, "local/a", *["consensus", "too_little"] * 15)
    for n in range(10):
        runs_of(study, f"Chair {n}", "consensus")
    for n in range(quitters):
        study.sittings.give_up(give_up(study, f"Quitter {n}"))
    found = answers(study)["people"]
    assert found["summary"].startswith("Yes. People are clearly higher") == clear
    assert found["contrasts"][0]["clear"] == clear
    if quitters:
        assert "people stand at 50% against 50%" in found["summary"]
        assert (
            "That counts 10 runs that people gave up as not passing. Without those it is 100% "
            "against 50%, so the two readings disagree and no difference is claimed."
        ) in found["summary"]


def test_a_run_left_for_a_week_counts_without_telling_its_version(study, monkeypatch):
    runs_of(study, "A chair", "consensus")
    give_up(study, "Away", "impossible")
    assert table_1(study)["People"][0].endswith("n = 1")
    monkeypatch.setattr("annotation.people.baseline.PATIENCE", timedelta(0))
    assert "n = 2\n1 gave up." in table_1(study)["People"][0]
    [left] = tables(study.path)["runs"].query("dropout == 'gave up'").to_dict("records")
    assert (left["counts_in"], left["table_value"]) == ("possible", 0)
    assert not isinstance(left["version"], str)
