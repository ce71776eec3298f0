from annotation.baseline.protocol import release
from annotation.reports.progress import next_step, progress
from tests.support import chair_through, make_round, rater_desk, run_plan, seat_desk, work_through


def test_the_next_step_follows_a_study_from_its_start_to_its_report(study, vendor):
    def due():
        step = next_step(progress(study))
        return step.state, step.action

    assert due() == ("Not begun", "Start a batch")
    run_plan(study, players="local/any")
    assert due() == ("Not begun", "Invite a chair")
    desk = seat_desk(study, "A chair")
    assert progress(study)[1].state == "Waiting"
    chair_through(desk, desk.begin())
    assert due() == ("To do", "Release them")
    release(study, "sastos", released=True)
    assert due() == ("Not begun", "Open a round")
    make_round(study, raters=2, minutes=3)
    assert due() == ("To do", "Invite raters")
    desks = [rater_desk(study, name) for name in "AB"]
    assert due() == ("Waiting", "See the rounds")
    for one in desks:
        work_through(one)
    assert due() == ("Ready", "See the verdict")


def test_a_study_without_models_is_not_kept_at_the_first_step(study):
    seat_desk(study, "A chair")
    assert next_step(progress(study)).title == "Seat the practitioners"
