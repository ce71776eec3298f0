import json
import shutil

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from annotation.actions.people import change_consent, revoke_links
from annotation.actions.protocol import freeze_protocol, save_protocol
from annotation.actions.seat import AiHelpDeclaration
from annotation.people.baseline import release
from annotation.people.consent import consent_text
from annotation.people.links import chair_grant
from annotation.questions.agreement.of_study import study_agreement
from annotation.reports.progress import next_step, progress
from annotation.scenarios import load_scenario
from annotation.simulation.troupe import ScriptedPlayers, SimulatedJudge
from annotation.simulation.world import Attempt
from annotation.study import Study
from annotation.study.people import Role
from tests import auditing
from tests.support import (
    chair_through,
    make_round,
    rater_desk,
    run_plan,
    seat_desk,
    token_for,
    work_through,
)


def settle(study, *roles):
    for role in roles:
        change_consent(study, "a test", consent_text(study, role), role)


def test_the_next_step_follows_a_study_from_its_start_to_its_report(study, vendor):
    def due():
        step = next_step(progress(study))
        return step.state, step.action

    assert next_step(progress(study)).title == "Set up"
    settle(study, Role.CHAIR, Role.RATER)
    assert due() == ("Not begun", "Write a protocol")
    run_plan(study, players="local/any")
    assert due() == ("Not begun", "Invite chairs")
    desk = seat_desk(study, "A chair")
    assert due() == ("Waiting", "See each chair")
    turn = chair_through(desk, desk.begin(), ai_help=None)
    assert due() == ("Waiting", "See each chair")
    desk.declare(AiHelpDeclaration(run=turn.run, ai_help="none"))
    assert due() == ("To do", "Release the debriefs")
    release(study, "sastos", released=True)
    assert due() == ("Not begun", "Open a round")
    make_round(study, raters=2, minutes=3)
    assert due() == ("To do", "Invite raters")
    desks = [rater_desk(study, name) for name in "AB"]
    assert due() == ("Waiting", "See each rater")
    for one in desks:
        work_through(one)
    assert study_agreement(study).summary[0] in progress(study)[-2].words
    assert progress(study)[-1].state == "Ready"
    assert "not fit to publish" in progress(study)[-1].words


def test_a_rehearsal_with_scripts_moves_on(study):
    run_plan(study, players="script/careful")
    steps = progress(study)
    assert (steps[2].state, next_step(steps).action) == ("Rehearsed", "Invite chairs")


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(
    settled=st.sets(st.sampled_from([Role.CHAIR, Role.RATER])),
    planned=st.none() | st.integers(1, 3),
    runs=st.integers(0, 3),
    stopped=st.none() | st.integers(0, 9),
    chairs=st.lists(st.sampled_from(["invited", "revoked", "sastos", "harbour"]), max_size=3),
    panel=st.sampled_from([None, "idle", "one of two", "all"]),
)
def test_the_home_page_says_only_what_is_so(
    tmp_path_factory, empty_study_file, settled, planned, runs, stopped, chairs, panel
):
    path = shutil.copy(empty_study_file, tmp_path_factory.mktemp("home") / "study.db")
    with Study.open(path) as study:
        settle(study, *settled)
        if planned:
            plan = {"players": "script/careful", "judges": "phrases", "versions": "possible"}
            save_protocol(study, "a test", plan | {"runs": planned, "chairs": planned})
            freeze_protocol(study, "a test")
        if runs:
            run_plan(study, players="script/careful", runs=runs)
        if stopped is not None:
            done = {"total": 10, "completed": stopped, "spent": {}}
            study.batches.add(
                "run", json.dumps({"players": ["local/a"], "runs": 5}), json.dumps(done)
            )
        for number, did in enumerate(chairs):
            chair(study, f"Chair {number}", did)
        if rated := panel and (runs or "sastos" in chairs):
            make_round(study, scenario="sastos", raters=2, practice=False)
            desks = [rater_desk(study, name) for name in "AB"]
            auditing.rate(*desks[: {"idle": 0, "one of two": 1, "all": 2}[panel]])
        setup, plan, models, people, raters, judge, publish = steps = progress(study)
        verdicts = [one.verdict for one in study_agreement(study).outcomes.judges]

    assert (setup.state == "Done") == (len(settled) == 2)
    assert all(
        (f"{role}s" in setup.words) == (role not in settled) for role in (Role.CHAIR, Role.RATER)
    )
    assert (plan.state == "Done") == bool(planned)
    if stopped is not None:
        assert (models.state, f"{stopped} of 10 runs" in models.words) == ("To do", True)
    elif planned:
        assert (models.state == "Done") == (runs >= planned)
    for scenario in ("sastos", "harbour"):
        assert (f"{chairs.count(scenario)} of {scenario}" in people.words) == (scenario in chairs)
    assert people.state != "Done" or "invited" not in chairs
    assert (people.state == "Waiting") <= ("invited" in chairs)
    assert (raters.state == "Done") <= bool(rated and panel != "idle")
    checked = all(one.answer != "open" or one.complete for one in verdicts)
    assert (judge.state == "Done") == bool(rated and panel != "idle" and checked)
    assert (publish.state == "Ready") <= all(one.state not in {"To do", "Waiting"} for one in steps)


def chair(study, name, did):
    if did == "sastos":
        auditing.runs_of(study, name, "consensus")
    elif did == "harbour":
        play_harbour(study, name)
    else:
        token_for(study, name, Role.CHAIR)
    if did == "revoked":
        revoke_links(study, "a test", name)


def play_harbour(study, name):
    loaded = load_scenario("harbour")
    study.people.invite(name, Role.CHAIR, chair_grant(study, "harbour"))
    person = study.people.pseudonym_of(name)
    judge = SimulatedJudge("local/llama", study, loaded, 0, {})
    attempt = Attempt(name, True, loaded, {}, "greedy", 0, True, None, None, False)
    study.sittings.declare(
        ScriptedPlayers(loaded, {}).play(study, attempt, person, judge), "none", ""
    )
