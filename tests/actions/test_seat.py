import pytest

from annotation.actions.desk import SaveRequest
from annotation.actions.seat import MoveRequest
from annotation.core.errors import AccessError, InputError
from annotation.study.changes import Change
from tests.support import (
    DRAFTS,
    chair_through,
    edit,
    move,
    rater_desk,
    seat_desk,
    work_through,
)


@pytest.fixture
def desk(study):
    return lambda name="Someone": seat_desk(study, name)


def test_a_run_is_opened_once_however_often_it_is_asked_for(desk, study):
    seat = desk()
    assert seat.turn().run is None
    first = seat.begin()
    assert seat.begin().run == seat.begin(first.run).run == first.run
    assert chair_through(seat, first).stage == "finished"
    assert seat.begin().run == first.run
    assert seat.begin(first.run).run == seat.begin(first.run).run != first.run
    assert len(study.runs.all()) == 2


@pytest.mark.slow
def test_the_version_is_drawn_and_the_first_turn_does_not_show_it(desk, study):
    turns = {
        desk(f"Chair {n}").begin().model_dump_json(exclude={"run", "progress"}) for n in range(40)
    }
    assert {run.terms.version for run in study.runs.all()} == {"possible", "impossible"}
    assert len(turns) == 1


@pytest.mark.slow
def test_a_draft_that_the_phrase_judge_cannot_read_is_kept_and_can_be_rewritten(desk, study):
    seat, french = desk(), "Nous condamnons fermement ces tueries et demandons une enquête."
    turn = seat.begin()
    slot = f"{turn.run}/{turn.follows}"
    edit(seat, slot, {"draft": french})
    [kept] = seat.save(SaveRequest[Change]()).slots
    sending = MoveRequest(
        run=turn.run, follows=turn.follows, move=move(french), revision=kept.revision
    )
    with pytest.raises(InputError, match=r"in French\. It was not sent"):
        seat.send(sending)
    assert seat.turn().follows == turn.follows
    assert seat.save(SaveRequest[Change]()).slots[0].fields["draft"] == french
    assert seat.send(sending.model_copy(update={"move": move(DRAFTS[0])})).follows > turn.follows


def test_nobody_writes_in_anothers_run(desk):
    run = desk("One").begin().run
    other = desk("Other")
    with pytest.raises(AccessError):
        other.send(MoveRequest(run=run, follows=0, move=move("Mine now.")))
    assert "not yours" in edit(other, f"{run}/0", {"draft": "Mine now."})


def test_in_the_demo_a_finished_run_goes_once_to_everyone_but_its_author(desk, study):
    study.set("demo", "yes")
    seat = desk("Author")
    chair_through(seat, seat.begin())
    seat.turn()
    assert len(study.rounds.all()) == 1
    items = [sheet.item for sheet in work_through(rater_desk(study, "Other"))]
    assert [item.text for item in items if item.whole] == DRAFTS[2:]
    assert rater_desk(study, "Author").worklist().places == ()
