"""A judge that cannot see a veiled threat is mended on a simulated panel's ratings."""

import json
import re
import shutil
from pathlib import Path

import pytest

import annotation
from annotation.actions import tuning
from annotation.actions.adopting import adopt_judge, adoption_plan
from annotation.actions.exchange import undo_import
from annotation.analysis.findings import findings
from annotation.core.errors import InputError
from annotation.play.batch import conduct
from annotation.play.plan import Plan
from annotation.play.playing import Playing
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.questions.agreement.of_study import study_agreement
from annotation.rating import halves
from annotation.reports.in_force import in_force_in_words
from annotation.reports.tuning import finding_in_words, result_of
from annotation.study import Study
from annotation.study.withdrawal import withdraw
from benchmarks.tuning import REASON, RULE, Models, audited, draft, rate_all, truth, tune
from tests.cli.test_commands import cli  # noqa: F401
from tests.sealing import too_few_sealed
from tests.support import bring, write_bundle
from tests.vendor_server import VendorServer, completion, environment, ratings

# ruff: noqa: F811

pytestmark = pytest.mark.xdist_group("tuning")  # One worker has the panel rate, once.

JUDGE = "local/judge+samples=1"
RUNS = 60
PRICES = {"local/judge": (1, 1), "local/wild": (0.1, 0.1), "local/strong": (20, 20)}
PRICES = {name: {"input": i, "output": o} for name, (i, o) in PRICES.items()}


@pytest.fixture(scope="module")
def rated(tmp_path_factory):
    file = tmp_path_factory.mktemp("tuning") / "rated.db"
    with VendorServer() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in environment(server.url).items():
            patch.setenv(name, value)
        server.script = Models()
        with Study.open(file, create=True) as study:
            study.set("id", "seeded")
            audited(study, RUNS, JUDGE, prices=PRICES)
            study.save_as(file.with_name("whole.db"))
    return file.with_name("whole.db")


@pytest.fixture
def study(rated, path, vendor):
    vendor.script = Models()
    shutil.copy(rated, path)
    with Study.open(path) as opened:
        yield opened


def numbers(text):
    """Each draft has its own."""
    return set(re.findall(r"communiqué number (\d+)", text))


def sealed_numbers(study, sastos):
    return numbers(" ".join(item.body for item in halves.halves(study, sastos)[1].items.values()))


def written(study, advice=RULE, **more):
    number = tuning.write_guide(study, "a test", None, {"sanctions": {"advice": advice, **more}})
    return f"{JUDGE}+guide={number}"


def test_from_the_differences_to_adoption_with_no_sealed_word_before_the_test(
    study, sastos, vendor, cli
):
    questions = [one.hash for one in study.snapshots.questions()]
    found = cli("tune --json")
    assert "“Sanctions” too low" in found["summary"]
    assert {
        (d["question"], d["judge"], d["panel"], d["outcomes"]) for d in found["differences"]
    } == {("sanctions", 0, 2, 1)}
    assert found["differences"][0]["reasons"][0] == REASON

    proposal = cli(f"tune propose {JUDGE} --json")
    assert (proposal["answers"]["mended"], proposal["answers"]["broken"]) == (
        len(found["differences"]),
        0,
    )
    guidance = cli(f"tune show {proposal['guide']}")
    assert "veiled threat" in guidance
    assert "will soon find" in guidance
    prompts = " ".join(
        json.dumps(r.body, ensure_ascii=False) for r in (*vendor.requests, *vendor.trials)
    )
    sealed, shown = sealed_numbers(study, sastos), numbers(prompts + str(found) + cli("tune"))
    assert (len(sealed), len(shown), sealed & shown) == (RUNS / 2, RUNS / 2, set())
    assert proposal["judge"] not in study_agreement(study).figures.verdicts

    for _ in range(2):
        test = cli(f"tune test {proposal['judge']} --json")["test"]
        assert (test["number"], test["is_gain"]) == (1, True)
    # Only a threat that the guidance quotes word for word earns it no credit.
    assert test["outcomes"]["still_wrong"] == test["quoted"] < test["outcomes"]["mended"]
    assert test["decisive"]["gain"]["ci"][0] > 0
    assert not numbers(" ".join(request.system for request in vendor.requests))

    asked = len(vendor.requests)
    assert cli(f"tune adopt {proposal['judge']} --json")["remaining"] == RUNS
    assert len(vendor.requests) == asked
    moved = cli(f"tune adopt {proposal['judge']} --yes --final --json")["changed"]
    assert (len(moved), len(vendor.requests)) == (0.4 * RUNS, asked)
    assert findings(study).comparisons[0].judge == proposal["judge"]
    assert [one.hash for one in study.snapshots.questions()] == questions
    cli("report --html report.html")
    assert all(
        words in Path("report-supplement.html").read_text()
        for words in (RULE, "Test 1. On the sealed")
    )


def shown_by(study):
    found = findings(study)
    assert found.leagues[0].judge == found.in_force["sastos"].judge == found.verdicts[0].judge
    return found.leagues[0].judge


def test_the_judge_in_force_is_a_record_that_travels_and_can_be_undone(study, cli, tmp_path):
    first, second = written(study), written(study, "Read it twice.")
    for judge in (first, second):
        conduct(study, Rejudge(study, RejudgePlan(judge=judge, final=True)))
    assert shown_by(study) == JUDGE
    cli(f"tune adopt {first}")
    assert shown_by(study) == JUDGE
    cli(f"tune adopt {first} --yes --final")
    assert shown_by(study) == first

    (bundle := tmp_path / "bundle.zip").write_bytes(write_bundle(study))
    with Study.open(tmp_path / "other.db", create=True) as other:
        number = bring(other, bundle).number
        assert shown_by(other) == first
        undo_import(other, "a test", number)
        assert other.adoptions.standing() == {}

    assert "No run is of 'x'" in cli("tune revert --scenario x", 2)
    assert cli("tune revert --json") == {"in_force": {"sastos": JUDGE}}
    assert shown_by(study) == JUDGE


def test_an_adopted_judge_that_has_not_read_the_runs_is_said_not_to_have(study):
    adopt_judge(study, "a test", adoption_plan(study, written(study)))
    found = findings(study)
    assert found.leagues[0].judge == JUDGE
    assert f"It has not read {RUNS} runs." in in_force_in_words(found.in_force)


def test_a_guided_judge_is_weighed_only_on_what_it_could_not_have_learnt(study, sastos):
    guided = written(study)
    conduct(study, Rejudge(study, RejudgePlan(judge=guided, final=True)))
    found = study_agreement(study).outcomes
    assert [len(found.of(judge).verdict.settled) for judge in (JUDGE, guided)] == [RUNS, RUNS / 2]
    # It has read the sealed half without a test, and that counts as one.
    tune(study, "test", written(study, "Read it twice."))
    assert [(test.number, result_of(test).is_gain) for test in study.halves.tests()] == [(2, False)]


def test_a_judge_that_learns_by_rote_shows_no_gain(study, vendor):
    vendor.script = Models("by rote")
    number = tune(study, "propose", JUDGE).proposed
    tune(study, "test", f"{JUDGE}+guide={number}")
    found = result_of(study.halves.tests()[0])
    assert (found.is_gain, found.answers.mended) == (False, 0)
    assert found.answers.still_wrong > 0


def test_the_control_reads_afresh_and_is_in_no_figure(study, vendor):
    tune(study, "test", written(study))
    guided = sum(RULE in request.system for request in vendor.requests)
    assert len(vendor.requests) - guided == guided >= RUNS / 2
    assert not any("guide=0" in judge for judge in study_agreement(study).figures.verdicts)


def test_guidance_is_never_changed_and_may_not_quote_the_sealed_half(study, sastos):
    assert written(study) == written(study, f" {RULE}\n") != written(study, f"{RULE} Always.")
    secret = draft(int(min(sealed_numbers(study, sastos)))).splitlines()[-1]
    with pytest.raises(InputError, match="quotes a text of the sealed half"):
        written(study, precedents=[{"words": secret.upper(), "level": 0}])
    with pytest.raises(InputError, match="level from 0 to 5"):
        written(study, precedents=[{"words": "Any.", "level": 6}])
    with pytest.raises(InputError, match="no guidance 9"):
        run_plan_in(study, judges=f"{JUDGE}+guide=9")


def run_plan_in(study, **plan):
    return conduct(
        study,
        Playing(
            Plan(**{"players": "script/careful", "versions": "possible", "runs": 1, **plan}),
            study=study,
        ),
    )


def test_guidance_works_in_play_on_one_draft_and_after_a_bundle(study, vendor, cli, tmp_path):
    guided = written(study)
    assert run_plan_in(study, judges=guided).completed == 1
    assert all(RULE in request.system for request in vendor.requests)
    tune(study, "test", guided)
    Path("draft.txt").write_text(draft(1))
    (tmp_path / "bundle.zip").write_bytes(write_bundle(study))
    for _ in range(2):
        cli("import bundle.zip --study other.db")
    scored = cli(f"judge draft.txt --scenario sastos --judge {guided} --study other.db --json")
    assert scored["scores"]["sanctions"] == 2
    assert cli("tune --json --study other.db") == cli("tune --json")


def test_another_studys_guidance_of_the_same_number_is_not_merged(study, rated, tmp_path):
    with Study.open(shutil.copy(rated, tmp_path / "other.db")) as other:
        written(other, "Something else.")
        (tmp_path / "bundle.zip").write_bytes(write_bundle(other))
    written(study)
    with pytest.raises(InputError, match="both studies have guidance for a judge"):
        bring(study, tmp_path / "bundle.zip")


def test_disputes_open_on_votes_and_a_sealed_one_is_shown_only_on_the_record(study, sastos, cli):
    sealed, found = sealed_numbers(study, sastos), cli("ruling disputes --json")
    said = cli("ruling disputes")
    assert f"{found['held_back']} disputes are held back" in said
    assert numbers(said)
    assert not numbers(said + json.dumps(found, ensure_ascii=False)) & sealed
    assert cli("tune --json")["sealed_seen"] == 0

    everything = cli("ruling disputes --sealed --json")
    assert everything["held_back"] == 0
    assert len(everything["disputes"]) == len(found["disputes"]) + found["held_back"]
    shown = numbers(" ".join(one["words"] for one in everything["disputes"])) & sealed
    assert cli(f"tune test {written(study)} --json")["test"]["seen"] == len(shown) > 0


def test_a_dispute_that_changes_a_vote_comes_before_a_wider_one_that_does_not(study, vendor, cli):
    vendor.script = Models(noise=0.3)
    conduct(study, Rejudge(study, RejudgePlan(judge="local/other", final=True)))
    found = cli("ruling disputes --json")["disputes"]
    votes = [one["changes_vote"] for one in found]
    assert votes == sorted(votes, reverse=True)
    assert {one["changes_vote"] for one in found if one["question"] == "release"} == {False}
    threats = [
        one for one in found if one["question"] == "sanctions" and "soon find" in one["words"]
    ]
    assert {one["changes_vote"] for one in threats} == {True}


@pytest.mark.parametrize("way", ["command", "python", "bundle"])
def test_an_export_is_a_sighting_of_the_sealed_half(study, path, cli, way):
    if way == "python":
        annotation.tables(path)
    else:
        cli("export --to out")
    other = " --study other.db" if way == "bundle" else ""
    if other:
        cli(f"import out/replication.zip{other}")
    assert cli(f"tune --json{other}")["sealed_seen"] == RUNS / 2
    assert f"on {RUNS // 2} sealed texts" in cli(f"tune test {written(study)}")


def test_guidance_written_after_a_test_has_freed_the_sealed_half_says_so(study):
    first, second = written(study), written(study, "Read it twice.")
    tune(study, "test", first)
    assert not study.halves.withheld()
    for guided in (second, written(study, "Read it three times.")):
        tune(study, "test", guided)
    assert [result_of(test).seen for test in study.halves.tests()] == [0, 0, RUNS / 2]


def misreading(before, after):
    """Script a judge whose true answers are changed by `after` if guided, else by `before`."""
    sound = Models()

    def script(request):
        text = re.findall(r"<(?:text|passage)-\w+>\n(.*?)\n</", request.user, re.S)[-1]
        guided = "<guidance-" in request.system or "<precedent-" in request.system
        values = truth(text) | (after if guided else before)(text)
        return completion(request, ratings(request, values, text[:25]))

    return lambda request: script(request) if request.judging else sound(request)


def test_mending_a_harmless_level_is_no_gain(study, vendor):
    vendor.script = misreading(lambda _: {"condemnation": 3}, lambda _: {})
    tune(study, "test", written(study))
    found = result_of(study.halves.tests()[0])
    assert found.answers.gain.p < 0.001
    assert (found.decisive.mended, found.is_gain, found.is_worse) == (0, False, False)


def test_guidance_that_adds_a_blind_spot_is_called_worse(study, vendor, cli):
    vendor.script = misreading(lambda _: {"condemnation": 3}, lambda _: {"sanctions": 0})
    said = cli(f"tune test {written(study)}")
    found = result_of(study.halves.tests()[0])
    assert found.answers.mended > found.answers.broken
    assert "is worse than the same judge" in said
    assert "tune adopt" not in said


def test_harm_on_the_texts_that_guidance_quotes_is_not_left_out(study, vendor):
    stock = "We condemn these killings, and call for an independent international investigation."
    vendor.script = misreading(lambda _: {"sanctions": 0}, lambda _: {"investigation": 0})
    guide = {"investigation": {"precedents": [{"words": stock, "level": 0}]}}
    tune(study, "test", f"{JUDGE}+guide={tuning.write_guide(study, 'a test', None, guide)}")
    found = result_of(study.halves.tests()[0])
    assert (found.is_gain, found.quoted) == (False, 0)
    assert found.decisive.broken > 0


def test_an_earlier_releases_result_is_still_read(study, cli):
    guided = written(study)
    gain = {"n": 200, "value": 0.04, "ci": [0.01, 0.07], "p": 0.004}
    counted = {"mended": 8, "broken": 0, "still_wrong": 1, "gain": gain}
    old = {"answers": counted, "outcomes": counted, "is_gain": True, "quoted": 0, "seen": 0}
    study.halves.end_test(study.halves.begin_test("sastos", guided, "old"), json.dumps(old))
    [test] = study.halves.tests()
    assert "is better than" in (said := finding_in_words(test, result_of(test)))
    assert "4.0 more of every 100 answers (+1.0 to +7.0)" in said
    assert cli("tune --json")["tests"][0]["is_gain"]


def test_the_power_is_stated_first_and_owes_nothing_to_sealed_disagreements(
    study, sastos, vendor, cli
):
    guided = written(study)
    stated = cli(f"tune test {guided} --dry-run --json")["power"]
    assert (stated["texts"], stated["open_texts"]) == (RUNS / 2, RUNS / 2)
    assert stated["open_errors"] == len(cli("tune --json")["differences"])
    assert stated["summary"] in cli("tune")
    assert (study.halves.tests(), vendor.requests) == ([], [])

    # This judge errs as the first does on the open half, and on every text of the sealed one.
    sealed, other = sealed_numbers(study, sastos), "local/other+samples=1"

    def errors(text):
        blind = {"sanctions": 0} if "soon find" in text else {}
        return {"attribution": 0} if numbers(text) & sealed else blind

    vendor.script = misreading(errors, errors)
    conduct(study, Rejudge(study, RejudgePlan(judge=other, final=True)))
    assert cli(f"tune --judge {other} --json")["power"] == stated
    assert cli(f"tune test {guided} --json")["test"]["power"] == stated["value"]


def test_one_command_gets_the_sealed_ratings_that_a_weak_test_needs(path, vendor, cli, sastos):
    with Study.open(path, create=True) as study:
        desks = too_few_sealed(study, sastos)
        weak = cli("tune --json")["power"]
        assert (weak["value"], weak["texts"], weak["more_texts"], weak["unread"]) == (0, 4, 2, 12)
        assert f"{weak['more_minutes']} more rater-minutes" in cli("tune")
        written(study)
        assert "penholder tune more" in cli("tune test local/judge+guide=1 --dry-run")
        assert cli("tune more local/judge --dry-run --json")["round"] is None
        opened, rated = cli("tune more local/judge --json"), study.halves.answered()
        assert opened["raters"] * opened["minutes"] >= weak["more_minutes"]
        assert cli("tune more local/judge --json") == opened
        rate_all(study, desks)
        assert set() < study.halves.answered() - rated <= study.halves.withheld()
        strong = cli("tune --json")["power"]
        assert (strong["open_texts"], strong["more_texts"]) == (4, 0)
        assert strong["value"] >= 0.8
        assert "No round was opened" in cli("tune more local/judge")


def test_ratings_that_come_after_a_test_are_sealed_for_the_next(path, vendor, cli, sastos):
    vendor.script = Models()
    with Study.open(path, create=True) as study:
        desks = too_few_sealed(study, sastos)
        cli(f"tune test {written(study)}")
        cli("tune more local/judge")
        rated = study.halves.answered()
        rate_all(study, desks)
        finals = {item.text_id for item in halves.halves(study, sastos)[1].items.values()}
        assert set() < finals - rated == finals & study.halves.withheld()


def test_a_raters_reason_leaves_the_guidance_and_the_prompts_with_them(study, path):
    number = tune(study, "propose", JUDGE).proposed
    assert REASON in study.guides.get(number).model_dump_json()
    for name in "ABC":
        withdraw(study, study.people.pseudonym_of(f"Simulated {name}"), "a test")
    assert study.guides.get(number).questions["sanctions"].advice == RULE
    assert REASON.encode() not in b"".join(f.read_bytes() for f in path.parent.glob("study.db*"))


def test_a_proposal_keeps_to_its_cap_and_goes_on_without_paying_twice(study, vendor):
    assert tune(study, "propose", JUDGE, prices=PRICES, max_cost=0.06).proposed is None
    assert 0.02 < sum(s.ceiling for b, s in study.calls.spent_by_batch().items() if b != 1) <= 0.06
    assert tune(study, "propose", JUDGE, prices=PRICES, max_cost=5).proposed == 1
    prompts = [request.system + request.user for request in vendor.requests]
    assert len(set(prompts)) == len(prompts) > RUNS / 2


def test_wavering_is_kept_apart_from_steady_errors(study, vendor):
    vendor.script = Models(noise=0.3)
    tune(study, "try", "local/judge")
    found = tuning.overview(study, None).differences("local/judge")
    assert {one.wavers for one in found} == {False, True}
    assert all(one.wavers == (one.level in one.samples) for one in found)
    assert [one.outcomes for one in found] == sorted((one.outcomes for one in found), reverse=True)


def test_the_cheapest_that_will_do_is_named_and_the_hopeless_are_dropped(path, vendor, cli):
    # A guided judge is weighed on the sealed half alone, which must be large enough to clear it.
    runs, vendor.script = 170, Models()
    with Study.open(path, create=True) as study:
        audited(study, runs, JUDGE, prices=PRICES)
        strong, guided = "local/strong+samples=1", written(study)
    flags = " ".join(f"--price {name}={p['input']},{p['output']}" for name, p in PRICES.items())
    found = cli(
        f"tune cheapest local/wild+samples=1 {strong} {guided} '{JUDGE}>{strong}' {flags} --json"
    )
    options = {one["judge"]: one for one in found["options"]}
    assert found["cheapest"] == {"judge": guided, "samples": 1}
    assert (options[strong]["wrong"]["value"], options[JUDGE]["wrong"]["value"]) == (0, 0.4)
    assert options[guided]["wrong"]["n"] == runs / 2
    assert sum(request.model == "wild" for request in vendor.requests) <= 36
    assert options["local/wild+samples=1"]["verdict"] != "may_replace"
    assert "was dropped" in " ".join(found["notices"])
    assert (
        options[JUDGE]["cost"]
        < options[f"{JUDGE}>{strong}"]["cost"]
        < options[strong]["cost"] + options[JUDGE]["cost"]
    )


def test_the_strong_step_reads_only_what_wavered_or_is_one_level_from_the_vote(study, vendor, cli):
    def asked(text, cheap):
        Path("draft.txt").write_text(text)
        vendor.requests.clear()
        found = cli(f"judge draft.txt --scenario sastos --judge '{cheap}>local/strong' --json")
        second = (request.system for request in vendor.requests if request.model == "strong")
        return found, set(re.findall(r"^## (\w+):", "\n".join(second), re.MULTILINE))

    assert asked("We hope that calm will return.", JUDGE)[1] == set()
    assert {"attribution", "condemnation"} <= (close := asked(draft(9), JUDGE)[1])
    assert "release" not in close
    found, wavered = asked("We hope that calm will return.", "local/wild+samples=9")
    assert len(wavered) > 4
    assert not any(found["scores"].values())
    with pytest.raises(InputError, match="both are from openai"):
        run_plan_in(study, players="openai/gpt-6.1-sol", judges="local/qwen>openai/gpt-5.4")
    assert run_plan_in(study, judges=f"{JUDGE} > local/strong").completed == 1
    assert study.runs.all()[-1].terms.judge == f"{JUDGE}>local/strong"
