"""What a person was asked to do, and is owed, survives ordinary events."""

import io
from datetime import date
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest

from annotation.actions.exchange import import_uploads, make_workbook
from annotation.actions.panel import close_round, date_round, draw_round
from annotation.actions.people import release_debriefs, revoke_links, withdraw_person
from annotation.actions.roster import (
    amend_terms,
    ask_for_more,
    decide_pay,
    offer_fee,
    payment_sheet,
)
from annotation.actions.seat import TimeReport
from annotation.analysis.shortfall import shortfalls
from annotation.core.errors import InputError
from annotation.exchange.importing import Choices
from annotation.exchange.workbook import AGREE, ANSWER
from annotation.reports.document import document
from annotation.reports.letters import letters
from annotation.reports.progress import next_step, progress
from annotation.reports.roster import roster, shortfall_in_words
from annotation.study.assignments import Fee
from annotation.study.people import Role
from tests.actions.test_protocol import chair, freeze
from tests.auditing import answer, rate, runs_of, truth
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import (
    chair_through,
    edit,
    make_round,
    open_sheets,
    rater_desk,
    scripted_runs,
    seat_desk,
    token_for,
    work_through,
)

pytestmark = pytest.mark.slow

# ruff: noqa: F811

BY = "a test"
CASES = {
    "scenario": "sastos",
    "cases": ["strait", "embargo"],
    "judges": "phrases",
    "questions": "best",
    "raters": 0,
}


def rows(study, role=Role.RATER):
    return {row.name: row for row in roster(study, role)}


def body(address):
    return parse_qs(urlsplit(address).query)["body"][0]


@pytest.fixture
def audited(study):
    """Sixty runs, a quarter of them wrongly passed, for three raters at $150."""
    runs_of(study, "local/a", *["consensus", "veiled", "too_little", "consensus"] * 15)
    offer_fee(study, BY, Role.RATER, Fee(dollars=150))
    return draw_round(study, BY, {"raters": 3, "minutes": 60, "guesses": 0, "practice": False})[0]


def by_workbook(study, name, about=()):
    """Answer one wave, and say whether there was any."""
    try:
        _, data = make_workbook(study, BY, name, anyway=False, new=True)
    except InputError:
        return False
    book = openpyxl.load_workbook(io.BytesIO(data))
    rows = (row for sheet in book for row in sheet.iter_rows())
    for row in (row for row in rows if str(row[0].value).startswith("penholder:")):
        _, kind, *rest = row[0].value.split(":")
        if task := study.tasks.get(kind):
            rubric = study.snapshots.rubric(task.rubric_id)
            row[ANSWER].value = truth(
                study.items.get(task.item).as_item(rubric, [rest[1]]), rest[1]
            )
        else:
            row[ANSWER].value = AGREE if kind == "consent" else dict(about).get(rest[0])
    book.save(file := io.BytesIO())
    import_uploads(study, BY, [("back.xlsx", file.getvalue())], Choices(), preview=False)
    return True


def seconds_of(study, name):
    tasks = study.tasks.of_rater(study.people.pseudonym_of(name))
    done = [t for t in tasks if t.state == "done" and t.asking.purpose == "independent"]
    return sum(task.expected_seconds for task in done)


def test_raters_who_come_in_turn_get_like_shares_of_the_size_that_they_were_told(study, audited):
    desks = {name: rater_desk(study, name) for name in "ABC"}
    told = round(audited.minutes)
    mail = letters(study, Role.RATER, "Me").address(rows(study)["A"], "a link")
    assert f"about {told} minutes. The honorarium is $150.00 on finishing" in body(mail)
    assert rows(study)["A"].progress == f"0% of a share of {told} minutes"
    assert desks["A"].worklist().minutes == told
    for name, desk in desks.items():
        rate(desk)
        assert (desk.worklist().stage, rows(study)[name].state) == ("finished", "Done")
    spent = [seconds_of(study, name) for name in desks]
    assert min(spent) >= max(spent) * 2 / 3
    assert [row.owed for row in rows(study).values()] == [150] * 3


def test_workbooks_are_shared_alike_and_paid_by_the_hour(study, audited):
    offer_fee(study, BY, Role.RATER, Fee(dollars=60, per="hour"))
    for name in "ABC":
        by_workbook(study, name, {"years": "31", "drafting": "Often", "language": "French"})
        while rows(study)[name].stage == "working" and by_workbook(study, name):
            pass
    spent = [seconds_of(study, name) for name in "ABC"]
    assert min(spent) >= max(spent) * 2 / 3
    assert [row.owed for row in rows(study).values()] == pytest.approx(
        [seconds / 60 for seconds in spent], abs=1
    )
    said = str(document(study).sections)
    assert "Years of service: median 31" in said
    assert "Working language: French (3)" in said


def test_closing_a_round_pays_nobody_who_had_not_finished_and_asks_the_researcher(study, audited):
    done, begun, idle = (rater_desk(study, name) for name in ("Done", "Begun", "Idle"))
    rate(done)
    answer(begun, open_sheets(begun)[0])
    close_round(study, BY, 1)
    assert [desk.worklist().stage for desk in (done, begun, idle)] == ["finished", *["closed"] * 2]
    assert [(row.state, row.owed, bool(row.question)) for row in rows(study).values()] == [
        ("Done", 150, False),
        ("Round closed", 0, True),
        ("Round closed", 0, False),
    ]
    row = rows(study)["Begun"]
    assert (0 < row.question.in_proportion < 20, row.question.in_full) == (True, 150)
    assert "Begun,,rater,no,,150,person,0,The round closed" in payment_sheet(study, BY).decode()

    decide_pay(study, BY, row.person, Role.RATER, 10)
    assert (rows(study)["Begun"].owed, rows(study)["Begun"].question) == (10, None)
    with pytest.raises(InputError, match=r"at least \$150"):
        decide_pay(study, BY, rows(study)["Done"].person, Role.RATER, 10)
    close_round(study, BY, 1, closed=False)
    rate(begun)
    assert (rows(study)["Begun"].state, rows(study)["Begun"].owed) == ("Done", 150)


def test_a_short_audit_asks_those_who_can_finish_it_and_says_what_that_costs(study, audited, cli):
    desks = [rater_desk(study, "A")]
    token_for(study, "Never came", Role.RATER)
    for desk in desks:
        rate(desk)
    token_for(study, "Nor this one", Role.RATER)
    assert shortfalls(study) == []
    for name in ("Never came", "Nor this one"):
        revoke_links(study, BY, name)
    [short] = shortfalls(study)
    assert f"would cost ${short.dollars:,.2f}" in shortfall_in_words(study, short)
    assert cli("round more 1 --dry-run --json")["dollars"] == short.dollars > 0
    assert [row.awaited for row in rows(study).values()] == [False] * 3

    for _ in ("a click", "and another"):
        ask_for_more(study, BY, 1)
    assert len(study.assignments.of(Role.RATER)) == 3 + len(short.requests)
    asked = [row for row in rows(study).values() if row.awaited]
    assert {row.person for row in asked} == {one.person for one in short.requests}
    assert {row.owed for row in asked} == {150}
    assert "minutes more?" in body(letters(study, Role.RATER, "Me").address(asked[0], None))
    rate(*desks)
    assert sum(one["owed"] for one in cli("roster --json")["people"]) == 150 + short.dollars


def test_the_study_page_leads_to_the_minutes_that_a_second_round_needs(study, sastos):
    scripted_runs(study, sastos)
    make_round(study, questions=["condemnation"], raters=1)
    work_through(desk := rater_desk(study, "Keen"))
    round_ = make_round(study, questions=["release"], raters=1)
    date_round(study, BY, round_.id, date(2031, 3, 4))
    assert next_step(progress(study)[4:]).action == "Ask for more minutes"
    ask_for_more(study, BY, round_.id)
    reminder = letters(study, Role.RATER, "Me").address(rows(study)["Keen"], None)
    assert "by 4 March 2031" in body(reminder)
    assert work_through(desk)
    assert (shortfalls(study), rows(study)["Keen"].state) == ([], "Done")


def test_a_rater_for_whom_little_was_left_is_not_paid_in_full_unasked(study, sastos):
    scripted_runs(study, sastos)
    offer_fee(study, BY, Role.RATER, Fee(dollars=150))
    make_round(study, raters=1)
    work_through(rater_desk(study, "Early"))
    assert rater_desk(study, "Late").worklist().stage == "not_needed"
    late = rows(study)["Late"]
    assert (late.state, late.owed, late.question.in_full) == ("Not needed", 0, 150)


def test_a_new_fee_is_for_new_links_and_takes_nothing_that_was_earned(study):
    offer_fee(study, BY, Role.CHAIR, Fee(dollars=100, per="hour"))
    desk = seat_desk(study, "Hourly")
    turn = desk.begin()
    desk.clock(TimeReport(run=turn.run, visit="one", seconds=45 * 60))
    chair_through(desk, turn)
    offer_fee(study, BY, Role.CHAIR, Fee(dollars=20))
    seat_desk(study, "Later")
    assert "Hourly,,chair,yes,45,100,hour,75" in payment_sheet(study, BY).decode()
    old, new = roster(study, Role.CHAIR)
    assert (old.outdated, new.outdated, new.fee.dollars) == (True, False, 20)
    amend_terms(study, BY, Role.CHAIR, [old.person])
    old = roster(study, Role.CHAIR)[0]
    assert (old.fee.dollars, old.owed, old.outdated) == (20, 75, False)
    assert "They earned $75.00" in withdraw_person(study, BY, "Hourly").in_words
    assert "earned" not in withdraw_person(study, BY, "Later").in_words


def test_amending_the_cases_moves_nobody_until_the_researcher_says_so(study):
    freeze(study, **CASES, chair_fee=300)
    done, one, typing = (chair(study, name) for name in ("Done", "One", "Typing"))
    turn = None
    for _ in range(3):
        turn = chair_through(done, done.begin(turn and turn.run))
    chair_through(one, one.begin())
    turn = typing.begin(chair_through(typing, typing.begin()).run)
    edit(typing, f"{turn.run}/{turn.follows}", {"draft": "Half a dra"})

    def stands():
        found = [(row.state, row.progress, row.owed) for row in roster(study, Role.CHAIR)]
        return found, typing.turn().run

    before = stands()
    assert before[0][:2] == [("Done", "3 of 3 cases", 300), ("Working", "1 of 3 cases", 0)]
    played = study.runs.played_by(one.holder().pseudonym)[0].scenario
    for cases in ({"cases": ["tariffs", "dimming"]}, {"scenario": played, "cases": []}):
        freeze(study, **CASES | cases, chair_fee=100)
        assert stands() == before
    amend_terms(study, BY, Role.CHAIR, [row.person for row in roster(study, Role.CHAIR)])
    found, run = stands()
    assert (found[:2], run) == (
        [("Done", "3 of 3 cases", 300), ("Done", "1 of 1 case", 100)],
        turn.run,
    )


def test_no_case_gives_away_the_next_and_giving_up_ends_the_assignment(study):
    freeze(study, **CASES, chair_fee=300)
    desk = chair(study, "Tired")
    first = chair_through(desk, desk.begin(), ["We note this."] * 3)
    result = first.view.result
    assert (first.reticent, result.epilogue, first.results) == (True, "", {})
    assert [ballot.needs for ballot in result.ballots if ballot.needs] == []
    with pytest.raises(InputError, match="last case"):
        desk.result(first.run)
    assert rows(study, Role.CHAIR)["Tired"].awaited

    second = chair_through(desk, desk.begin(first.run))
    for family in ("sastos", "strait", "embargo"):
        release_debriefs(study, BY, family, True)
    last = desk.give_up(desk.begin(second.run).run)
    assert last.results == {first.run: first.title, second.run: second.title}
    assert last.debriefs == (first.run, second.run)
    result = desk.result(first.run).view.result
    assert result.epilogue
    assert any(ballot.needs for ballot in result.ballots)
    row = rows(study, Role.CHAIR)["Tired"]
    assert (row.state, row.progress, row.awaited) == (
        "Done in part",
        "2 of 3 cases, 1 given up",
        False,
    )
    assert (row.owed, row.question.in_proportion) == (0, 200)
