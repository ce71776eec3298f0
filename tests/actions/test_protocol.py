import hashlib
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.actions.panel import draw_round
from annotation.actions.people import invite_person, withdraw_person
from annotation.actions.protocol import assess_draft, freeze_protocol, save_protocol
from annotation.actions.seat import SeatDesk
from annotation.core.errors import InputError
from annotation.exchange.bundle import BUNDLE, export
from annotation.people import baseline, consent
from annotation.people.cases import order
from annotation.play.protocol import Protocol, in_force
from annotation.reports import report_files
from annotation.reports.as_json import report_json
from annotation.reports.document import document
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE
from annotation.study.people import Role
from benchmarks.protocol import DESIGNS, trial
from benchmarks.results import play
from tests import auditing
from tests.cli.test_commands import cli  # noqa: F401
from tests.reports.test_league import PUBLISHED
from tests.reports.test_written import Page
from tests.support import admit, bring, chair_through, copy_of_sastos, rater_desk, token_for

pytestmark = pytest.mark.slow

# ruff: noqa: F811

MODELS = ["local/qwen", "local/gemma", "local/phi"]
SCRIPTED = {"players": "script/careful", "judges": "phrases"}


def freeze(study, **given):
    usual = {"players": MODELS, "judges": auditing.JUDGE, "versions": ["possible", "impossible"]}
    save_protocol(study, COMMAND_LINE, usual | given)
    return freeze_protocol(study, COMMAND_LINE)


def chair(study, name, **terms):
    issued = invite_person(study, COMMAND_LINE, name, Role.CHAIR, chair=terms)
    admit(study, name)
    return SeatDesk(study.path, issued.link.rpartition("#")[2])


def test_the_command_plans_on_an_empty_study_and_its_hash_is_the_files(cli):
    assert cli("protocol --json")["lacking"] == ["the models that will play", "a judge"]
    assert "name the models" in cli("protocol --freeze", 2)
    assert list(Path().iterdir()) == []

    found = cli(f"protocol {PUBLISHED} --question people --question judge --budget 100 --json")
    assert [one["question"] for one in found["questions"]] == ["people", "judge"]
    assert (found["hash"], found["cost"]["affordable"]) == (None, False)
    estimate = cli(f"run --plan {PUBLISHED} --dry-run --json")["cost"]
    assert found["cost"]["items"][0]["cost"] == pytest.approx(estimate, rel=0.01)

    frozen = cli("protocol --budget 900 --freeze --html --json")
    written = Path("protocol.html").read_bytes()
    assert hashlib.sha256(written).hexdigest() == frozen["hash"]
    assert cli("protocol --freeze --json")["frozen"] == frozen["frozen"]
    text = Page(written.decode()).text
    for words in (
        "held no runs",
        "Claude Opus 5.5",
        "Taking part is voluntary",
        "Honoraria",
        "$900.00",
    ):
        assert words in text
    assert "Anthropic\nWhat the chairs" in text.replace("AnthropicWhat", "Anthropic\nWhat")
    assert cli("run --dry-run --json")["remaining"] == 440
    assert cli("protocol --chairs 13 --json")["hash"] is None


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"questions": []}, "at least one question"),
        ({"questions": ["luck"]}, "questions.luck"),
        ({"cases": "sastos~3"}, "same crisis"),
        ({"cases": "harbour"}, "one game"),
        ({"weights": {"possible": 0}}, "above 0"),
        ({"weights": {"easy": 1}}, "easy"),
        ({"questions": {"people": {"against": "local/else"}}}, "not among the players"),
        ({"questions": {"people": {"best": 4}}}, "not 4 models"),
        ({"questions": {"people": {"measure": "accepted"}}}, "is graded"),
        ({"questions": {"best": {"expect": [90, 50]}}}, "fraction from 0 to 1"),
        ({"questions": {"change": {"options": {"ask": False}}}}, "no change"),
        ({"judges": "local/qwen"}, "may not judge"),
    ],
)
def test_what_could_not_be_carried_out_is_refused_and_nothing_is_kept(study, given, cause):
    with pytest.raises(InputError, match=cause):
        freeze(study, **given)
    assert (study.setting("protocol"), study.protocols.all()) == (None, [])


def test_it_says_when_the_people_or_their_hours_are_too_few(study):
    def verdicts(**given):
        plan = {"players": MODELS, "judges": "local/llama", "versions": ["possible", "impossible"]}
        save_protocol(study, COMMAND_LINE, plan | given)
        return assess_draft(study).prospects

    ample = verdicts(chairs=40, runs=40)
    assert all(one.answerable for one in ample.values())
    scant = verdicts(chairs=3, runs=40, raters=2, rater_minutes=15)
    assert [one.answerable for one in scant.values()] == [False, True, False]
    assert scant["judge"].reach.endswith("wrong on 2.5% of outcomes is 0%.")
    assert "would need about 90" in verdicts(chairs=40, cases="tariffs")["people"].reach


def test_a_scenario_from_a_folder_is_kept_and_leaves_no_path(study, tmp_path, cli):
    folder = copy_of_sastos(tmp_path)
    story = folder / "scenario.yaml"
    story.write_text(story.read_text().replace("The Sastos statement", "Another title"))
    Path("p.yaml").write_text(json.dumps({"scenario": folder.name, "runs": 1, **SCRIPTED}))
    assert cli("protocol p.yaml --freeze --json")["protocol"]["scenario"].startswith("sastos@")
    story.unlink()
    assert cli("run --json")["completed"] == 12  # The rooms of its twelve chairs.
    assert str(tmp_path) not in "".join(
        vars(study.protocols.all()[0])[k] for k in ("content", "document")
    )


@given(st.integers(1, 6))
def test_each_case_stands_once_in_each_place(cases):
    rows = [order(first, cases) for first in range(cases)]
    assert all(sorted(line) == list(range(cases)) for line in (*rows, *zip(*rows, strict=True)))


def test_invitations_take_their_cases_order_options_and_weights_from_it(study):
    cases = ["sastos", "tariffs", "embargo"]
    freeze(study, **SCRIPTED, cases=cases[1:], options={"unsaid": True}, weights={"possible": 1})
    desks = [chair(study, f"Chair {n}") for n in range(6)]
    firsts = [study.runs.get(desk.begin().run) for desk in desks]
    assert Counter(run.scenario for run in firsts) == dict.fromkeys(cases, 2)
    assert {(run.terms.version, *run.terms.options) for run in firsts} == {("possible", "unsaid")}

    for family in baseline.releases(study):
        baseline.release(study, family, released=True)
    desk, seen = chair(study, "Chair 0"), []  # A second link carries on where the first was.
    turn = desk.turn()
    for _ in cases:
        turn = chair_through(desk, turn)
        seen.append((turn.cases_left, len(turn.debriefs)))
        turn = turn.cases_left and (desk.begin(turn.run), desk.begin(turn.run))[1]
    assert seen == [(2, 0), (1, 0), (0, 3)]
    own = baseline.standings_of(study, study.people.pseudonym_of("Chair 0"))
    assert sorted((one.run.scenario, one.status) for one in own) == [
        (c, "counts") for c in sorted(cases)
    ]
    assert chair(study, "Apart", scenario="dimming", judge="phrases").turn().cases == 1


def test_batches_and_the_round_take_their_defaults_from_it(study, vendor, cli):
    questions = {
        "people": {"best": 1, "choose_on": 1, "version": "possible"},
        "change": {"options": {"ask": True}},
    }
    freeze(
        study,
        players=["script/careful", "script/timid"],
        judges="phrases",
        runs=1,
        raters=4,
        rater_minutes=30,
        questions=questions,
    )
    assert [cli("run --json")["completed"] for _ in range(3)] == [4, 4, 4]
    assert len(study.runs.all()) == 10
    design = draw_round(study, COMMAND_LINE, {})[0].design
    assert (design.raters, design.minutes, design.method) == (4, 30, "audit")
    assert report_json(study)["departures"] == [
        "The baseline has 0 people, and 12 were planned.",
        "The panel has 0 raters, and 4 were planned.",
    ]
    freeze(study, judges="local/llama", runs=1)
    assert "The protocol was amended" in " ".join(cli("report").split())
    assert cli("run --player local/phi --json")["completed"] == 2
    assert study.runs.all()[-1].terms.judge == "local/llama"


def test_the_best_are_chosen_on_runs_that_are_not_in_the_test(study, sastos):
    freeze(study, runs=4, questions={"people": {"best": 1, "choose_on": 2, "version": "possible"}})
    auditing.runs_of(study, "Ada Example", "consensus")

    def played(seeds, winner):
        for player, seed in ((player, seed) for player in MODELS for seed in seeds):
            ending = "consensus" if player == winner else "overreach"
            play(study, sastos, player, "possible", ending, judge=auditing.JUDGE, seed=seed)
        return report_json(study)["answers"][0]

    assert "cannot be answered yet" in played(range(4), "local/qwen")["summary"]
    [found] = played(range(4, 6), "local/phi")["contrasts"]
    assert (found["against"], found["second"]["n"], found["second"]["value"]) == (
        ["local/phi"],
        4,
        0,
    )


def test_the_panels_reading_decides_the_answer(study):
    freeze(study, runs=10, chairs=6, raters=3, questions=["people", "judge"])
    for player in MODELS:
        auditing.runs_of(study, player, *["veiled"] * 9, "consensus")
    for n in range(6):
        auditing.runs_of(study, f"Chair number {n}", "consensus")
    people, judge = report_json(study)["answers"]
    assert (people["summary"][:22], people["by_panel"]) == ("These runs cannot tell", False)
    assert "No person has checked" in judge["summary"]
    draw_round(study, COMMAND_LINE, {"practice": False})
    auditing.rate(*(rater_desk(study, name) for name in "ABC"))
    people, judge = report_json(study)["answers"]
    assert people["summary"].startswith("Yes, by the panel. These runs cannot tell people from")
    assert "The panel overturns this" in people["summary"]
    assert "100% against 10%" in people["summary"]
    assert judge["summary"].startswith("No.")
    assert "“Sanctions” too low" in judge["summary"]


def test_every_departure_is_listed_and_a_bundle_keeps_the_protocol(study, sastos, tmp_path):
    auditing.runs_of(study, "local/qwen", "consensus")
    first = freeze(study, players=MODELS[:2], runs=1, chairs=1, versions="possible")
    auditing.runs_of(study, "local/qwen", "consensus")
    second = freeze(study, players=MODELS[:2], runs=1, chairs=2, versions="possible")
    auditing.runs_of(study, "local/phi", "consensus")
    play(study, sastos, "local/gemma", "impossible", judge="local/mistral")
    [struck] = auditing.runs_of(study, "Ada Example", "overreach")
    baseline.exclude(study, struck, "A reason.")
    draw_round(study, COMMAND_LINE, {"method": "random", "minutes": 10})
    token_for(study, "Leaves Early", Role.RATER)
    withdraw_person(study, COMMAND_LINE, "Leaves Early")
    today = first.frozen_at[:10]
    expected = [
        f"The protocol was frozen on {today}, after 1 run had begun.",
        f"The protocol was amended on {second.frozen_at[:10]}, after 2 runs had begun, in: chairs.",
        "Fewer runs were played than planned, in some version: local/gemma 0 of 1.",
        "More runs were played than planned, in some version: local/qwen 2 of 1.",
        "Models played outside the plan: 1 run of local/phi and 1 run of sastos, impossible.",
        "Runs were played under another judge: local/mistral (1).",
        "The baseline has 0 people, and 2 were planned.",
        "The researchers left out 1 run for reasons of their own, which are in the supplement.",
        "The panel has 0 raters, and 5 were planned.",
        "The rounds ask 10 minutes of each rater, and 60 were planned.",
        "Besides any audit, the panel was given 1 round of another kind.",
    ]
    assert report_json(study)["departures"] == expected
    (tmp_path / BUNDLE).write_bytes(export(study, "csv")[BUNDLE])
    with Study.open(tmp_path / "copy.db", create=True) as copy:
        bring(copy, tmp_path / BUNDLE)
        assert (copy.protocols.reported(), in_force(copy)) == ([first, second], None)
        text = Page(report_files.html(document(copy)).decode()).text
    assert all(words in text for words in (second.hash, "1 person withdrew", expected[-1]))

    consent.set_consent_text(study, "Other words.")
    rater_desk(study, "A")
    assert (
        "1 rater agreed to another consent text than the protocol's."
        in report_json(study)["departures"]
    )


def test_a_draft_that_changed_unseen_is_not_frozen(study):
    seen = save_protocol(study, COMMAND_LINE, SCRIPTED)
    save_protocol(study, COMMAND_LINE, SCRIPTED | {"chairs": 3})
    with pytest.raises(InputError, match="changed elsewhere"):
        freeze_protocol(study, COMMAND_LINE, seen)
    assert Protocol.checked(seen.data) == seen


def test_with_several_cases_a_person_the_stated_power_is_achieved_and_the_test_keeps_its_size():
    name = next(name for name in DESIGNS if name.startswith("3 cases a chair, in one"))
    (found, confirmed, settled), false = trial(name, 40, 0)
    # `benchmarks.protocol` is the close check.
    assert [found[0], confirmed[0]] == pytest.approx([found[1], confirmed[1]], abs=0.2)
    assert settled[0] == pytest.approx(settled[1], rel=0.15)
    assert false <= 0.05
