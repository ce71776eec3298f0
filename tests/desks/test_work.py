import pytest

from annotation.desks.access import Role
from annotation.desks.rater import Given, RaterDesk
from annotation.desks.researcher import ResearcherDesk
from annotation.desks.seat import SeatDesk, Sending, Typing
from annotation.errors import AccessError, InputError
from tests.support import DRAFTS, move, scripted_runs, token_for


@pytest.fixture
def desk(study, path):
    return lambda kind, name="Someone": kind(path, token_for(study, name, kind.role))


def finish(seat, turn):
    for draft in DRAFTS:
        turn = seat.send(Sending(run=turn.run, follows=turn.follows, move=move(draft)))
    return turn


def answer_all(rater, item, value=0):
    for question in item.questions:
        key = {"item": item.id, "question": question.id}
        rater.answer(Given(**key, value=value, submission=f"{item.id}{question.id}{value}"))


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


def test_a_persons_finished_run_goes_to_everyone_but_its_author(desk):
    seat = desk(SeatDesk, "Author")
    finish(seat, seat.begin())
    items = [sheet.item for sheet in desk(RaterDesk, "Other").worklist().sheets]
    assert sorted((DRAFTS.index(item.text), item.whole) for item in items) == [
        (0, False), (1, False), (2, True),
    ]  # fmt: skip
    author = desk(RaterDesk, "Author")
    assert author.worklist().places == ()
    with pytest.raises(InputError):
        answer_all(author, items[0])


def test_a_rater_resumes_where_they_stopped_and_sees_only_their_own_answers(desk, study, sastos):
    scripted_runs(study, sastos, runs=6, queue=True)
    one, other = desk(RaterDesk, "One"), desk(RaterDesk, "Other")
    untouched = other.worklist()
    order = [place.id for place in untouched.places]
    for sheet in one.worklist().sheets:
        answer_all(one, sheet.item, 1)
    resumed = one.worklist()
    assert [(p.id, p.done) for p in resumed.places] == [
        (id_, n < 12) for n, id_ in enumerate(order)
    ]
    assert order[12] in [sheet.item.id for sheet in resumed.sheets]
    assert {a.value for a in one.worklist(order[0]).sheets[0].answers.values()} == {1}
    assert other.worklist() == untouched


def test_only_what_was_asked_can_be_answered(desk, study, sastos):
    scripted_runs(study, sastos, queue=True)
    rater = desk(RaterDesk)
    passage = next(s.item for s in rater.worklist().sheets if not s.item.whole)
    unqueued = next(i for i in study.items.all() if not study.items.queued(i.id))
    for item, question in [(passage.id, "monitoring_narrowed"), (unqueued.id, "release")]:
        with pytest.raises(InputError):
            rater.answer(Given(item=item, question=question, value=0, submission="x"))


def test_a_researcher_queues_a_run_once(desk, study, sastos):
    [play] = scripted_runs(study, sastos)
    researcher = desk(ResearcherDesk)
    assert researcher.overview().unqueued == [play.run.id]
    researcher.queue([play.run.id, play.run.id])
    assert (researcher.overview().unqueued, researcher.overview().queued_items) == ([], 3)
    assert researcher.guests()[0].invitation.role is Role.RESEARCHER
