"""A chair whom a cap or a failed judge holds up is shown to the researcher, who can mend it."""

import pytest

from annotation.actions.desk import SaveRequest
from annotation.actions.people import invite_person
from annotation.actions.roster import unblock_chair
from annotation.actions.seat import AiHelpDeclaration, MoveRequest, SeatDesk
from annotation.people.allowance import everyone_stuck
from annotation.reports.roster import roster
from annotation.study.changes import Change
from annotation.study.people import Role
from tests.support import admit, move, until_judged
from tests.vendor_server import completion

#: Only output is paid for: $0.30 a reply, and some dollars at worst.
PRICES = {"prices": {"local/judge": {"input": 0, "output": 1000}}}


def seated(study, **limits):
    chair = {"judge": "local/judge", "limits": limits}
    issued = invite_person(study, "a test", "Ada", Role.CHAIR, chair=chair)
    admit(study, "Ada")
    return SeatDesk(study.path, issued.link.rpartition("#")[2]), issued


def play(seat, turn):
    while turn.to_move:
        seat.send(MoveRequest(run=turn.run, follows=turn.follows, move=move(f"No. {turn.follows}")))
        turn = until_judged(seat)
    return turn


def state(study):
    return roster(study, Role.CHAIR)[0].state


@pytest.mark.parametrize("limits", [PRICES | {"max_cost": 1}, {"max_calls": 2}])
def test_a_case_that_the_cap_cannot_cover_is_not_begun_until_it_is_raised(study, vendor, limits):
    seat, issued = seated(study, **limits)
    assert any("cannot begin" in caution for caution in issued.cautions)
    turn = seat.begin()
    assert (turn.stage, turn.affordable, study.runs.all()) == ("welcome", False, [])
    [stuck] = everyone_stuck(study)
    assert state(study) == "Stuck"

    for _ in range(2):
        unblock_chair(study, "a test", stuck.link.id)
    assert [action.what for action in study.actions.all()].count(
        f"raised the cap of {stuck.link.pseudonym} to {stuck.cap_in_words}"
    ) == 1
    assert seat.save(SaveRequest[Change]()).progress != turn.progress
    turn = play(seat, seat.begin())
    assert seat.declare(AiHelpDeclaration(run=turn.run, ai_help="none")).stage == "finished"
    assert (state(study), len(study.people.invitations())) == ("Done", 1)


def test_a_cap_that_is_met_in_a_run_keeps_the_draft_and_is_raised(study, vendor):
    seat, _ = seated(study, **PRICES, max_cost=1000)
    turn, link = seat.begin(), seat.holder()
    study.people.regrant(link.id, type(link)(**vars(link) | {"limits": PRICES | {"max_cost": 1}}))
    assert play(seat, turn).stalled
    [stuck] = everyone_stuck(study)
    assert (stuck.cause, vendor.requests) == ("Their run has met their cap of $1.00.", [])
    unblock_chair(study, "a test", link.id)
    assert play(seat, until_judged(seat)).stage == "declaring"


def test_a_failed_judge_is_named_and_asked_again(study, vendor):
    seat, _ = seated(study)
    usual, vendor.script = vendor.script, lambda request: completion(request, "No ratings.")
    assert play(seat, seat.begin()).stalled
    [stuck] = everyone_stuck(study)
    assert (stuck.cap, state(study)) == (None, "Stuck")
    assert "local/judge" in stuck.cause
    vendor.script = usual
    unblock_chair(study, "a test", stuck.link.id)
    assert (until_judged(seat).to_move, state(study)) == (True, "Working")
