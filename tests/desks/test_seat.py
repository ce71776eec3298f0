import pytest

from annotation.desks.seat import SeatDesk, Sending, Typing
from annotation.errors import AccessError
from tests.support import DRAFTS, move, rater_desk, token_for, work_through


@pytest.fixture
def desk(study, path):
    return lambda kind, name="Someone": kind(path, token_for(study, name, kind.role))


def finish(seat, turn):
    for draft in DRAFTS:
        turn = seat.send(Sending(run=turn.run, follows=turn.follows, move=move(draft)))
    return turn


def test_a_run_is_opened_once_however_often_it_is_asked_for(desk, study):
    seat = desk(SeatDesk)
    assert seat.turn().run is None
    first = seat.begin()
    assert seat.begin().run == seat.begin(first.run).run == first.run
    assert finish(seat, first).finished
    assert seat.begin().run == first.run
    assert seat.begin(first.run).run == seat.begin(first.run).run != first.run
    assert len(study.runs.all()) == 2


def test_the_version_is_drawn_and_the_first_turn_does_not_show_it(desk, study):
    turns = {
        desk(SeatDesk, f"Chair {n}").begin().model_dump_json(exclude={"run"}) for n in range(40)
    }
    assert {run.terms.version for run in study.runs.all()} == {"possible", "impossible"}
    assert len(turns) == 1


def test_the_latest_typing_is_kept_whatever_order_it_arrives_in(desk):
    seat = desk(SeatDesk)
    turn = seat.begin()
    for revision in (1, 3, 2):
        seat.keep(
            Typing(run=turn.run, follows=0, revision=revision, fields={"draft": str(revision)})
        )
    assert desk(SeatDesk).turn().unsent.fields == {"draft": "3"}
    assert seat.send(Sending(run=turn.run, follows=0, move=move(DRAFTS[0]))).unsent is None


def test_nobody_writes_in_anothers_run(desk):
    run = desk(SeatDesk, "One").begin().run
    other = desk(SeatDesk, "Other")
    with pytest.raises(AccessError):
        other.send(Sending(run=run, follows=0, move=move("Mine now.")))
    with pytest.raises(AccessError):
        other.keep(Typing(run=run, follows=0, revision=1, fields={}))


def test_in_the_demo_a_finished_run_goes_once_to_everyone_but_its_author(desk, study):
    study.set("demo", "yes")
    seat = desk(SeatDesk, "Author")
    finish(seat, seat.begin())
    seat.turn()
    assert len(study.rounds.all()) == 1
    items = [sheet.item for sheet in work_through(rater_desk(study, "Other"))]
    assert [item.text for item in items if item.whole] == DRAFTS[2:]
    assert rater_desk(study, "Author").worklist().places == ()
