from collections import Counter
from datetime import timedelta

import pytest

from annotation.actions.desk import Role, SaveRequest
from annotation.actions.panel import restaff_round
from annotation.actions.rater import RaterDesk, WorklistRequest
from annotation.llm.phrase_judge import phrase_judge
from annotation.people.consent import set_consent_text
from annotation.play import driver
from annotation.questions.agreement.of_study import panel_checks
from annotation.rating import dealing
from annotation.rating.answering import AnswerChange
from annotation.rating.rounds import progress
from tests.support import (
    add_texts,
    advance,
    edit,
    figures_of,
    give,
    make_round,
    move,
    open_sheets,
    passage_of,
    rater_desk,
    run_plan,
    seat_person,
    skip,
    token_for,
    work_through,
)
from tests.vendor_server import completion, submission


@pytest.fixture
def round_of(study, sastos):
    """A round of one whole draft and that many passages."""

    def make(passages, **design):
        add_texts(study, sastos, "\n\n".join(f"We **deplore** act {n}." for n in range(passages)))
        return make_round(study, questions=["condemnation"], minutes=600, **design)

    return make


def own_ratings(study, purpose="independent"):
    return [rating for rating in study.ratings.current() if rating.asking.purpose == purpose]


def test_nothing_is_dealt_before_consent_to_the_present_text(study, path, round_of):
    round_of(2)
    desk = RaterDesk(path, token_for(study, "Rater", Role.RATER))
    asked = desk.worklist()
    assert (bool(asked.consent), asked.sheets) == (True, ())
    set_consent_text(study, "Other words.")
    desk.consent(asked.consent)
    assert desk.worklist().consent == "Other words."
    desk.consent("Other words.")
    assert len(desk.worklist().sheets) == 3


def test_practice_comes_first_once_and_stays_out_of_the_figures(study, sastos, round_of):
    round_of(2, practice=True)
    desk = rater_desk(study, "Rater")
    first = open_sheets(desk)
    assert [sheet.lesson and sheet.lesson.answer for sheet in first] == [3, 3, 2, None, None, None]
    for sheet in first[:3]:
        give(desk, sheet, value=0)
    assert figures_of(study).raters == 0
    add_texts(study, sastos, "We note this.")
    make_round(study, practice=True)
    assert not any(sheet.lesson for sheet in work_through(desk))


@pytest.mark.slow
def test_repeats_look_new_and_the_count_shown_at_the_start_holds(study, round_of):
    round_of(29, repeats=3)
    desk = rater_desk(study, "Rater")
    start = desk.worklist()
    assert len(start.places) + start.coming == 33
    seen = work_through(desk, lambda sheet: 1)
    assert len({sheet.item.id for sheet in seen}) == len(seen) == 33
    assert {place.kind for place in desk.worklist().places} == {"item"}
    assert not any(sheet.answers for sheet in seen)
    words = [passage_of(sheet) for sheet in seen]
    gaps = [n - words.index(text) for n, text in enumerate(words) if words.index(text) < n]
    assert len(gaps) == 3
    assert min(gaps) >= 10

    again = [sheet for n, sheet in enumerate(seen) if words.index(words[n]) < n]
    give(desk, again[0], value=0)
    [consistency] = panel_checks(study).consistency.values()
    assert (consistency.n, consistency.value) == (3, pytest.approx(2 / 3))
    assert {rating.answer.value for rating in own_ratings(study)} == {1}


@pytest.mark.slow
def test_raters_who_come_one_after_another_share_alike_in_orders_of_their_own(study, round_of):
    round_ = round_of(29, raters=3, per_item=2)
    orders = [[passage_of(s) for s in work_through(rater_desk(study, name))] for name in "ABC"]
    assert [len(order) for order in orders] == [20, 20, 20]
    assert list(progress(study)[round_.id].overlaps.values()) == [10, 10, 10]
    assert [p for p in orders[0] if p in orders[1]] != [p for p in orders[1] if p in orders[0]]
    late = rater_desk(study, "Late")
    assert open_sheets(late) == []
    restaff_round(study, "command line", round_.id, raters=4, per_item=3)
    assert len(work_through(late)) == 23


def test_an_abandoned_or_skipped_item_returns_to_the_pool_and_no_answer_is_refused(
    study, round_of, monkeypatch
):
    round_of(3, raters=1)
    away, other = rater_desk(study, "Away"), rater_desk(study, "Other")
    skipped, *abandoned = open_sheets(away)
    assert open_sheets(other) == []
    skip(away, skipped)
    assert [passage_of(sheet) for sheet in work_through(other)] == [passage_of(skipped)]
    with monkeypatch.context() as patch:
        patch.setattr(dealing, "LEASE", timedelta(seconds=-1))
        assert len(work_through(other)) == 3
        assert open_sheets(away) == []
    give(away, abandoned[0], value=1)
    assert [place.done for place in away.worklist().places] == [False, True]


def test_a_rater_may_go_beyond_their_share_only_by_asking(study, round_of):
    round_of(3, raters=2, per_item=1)
    desk = rater_desk(study, "Keen")
    assert len(work_through(desk)) == 2
    assert desk.worklist().spare == 2
    assert len(desk.worklist(WorklistRequest(more=True)).places) == 4


def test_an_answer_from_an_earlier_round_is_not_asked_for_again(study, round_of):
    round_of(3)
    desk = rater_desk(study, "Rater")
    work_through(desk)
    make_round(study, questions=["condemnation", "release"])
    assert (open_sheets(desk), desk.worklist().stage) == ([], "finished")
    desk.worklist(WorklistRequest(more=True))
    [sheet] = work_through(desk)
    assert [question.id for question in sheet.item.questions] == ["release"]


def test_marks_time_undo_and_a_resend(study, round_of):
    round_ = round_of(2)
    desk = rater_desk(study, "Rater")
    sheet = next(sheet for sheet in open_sheets(desk) if sheet.item.start)
    at = sheet.item.text.rindex("deplore")
    answer = {"answer": "3", "comment": "", "quote": f"{at}-{at + 11}", "uncovered": "yes"}
    where = {"slot": f"{sheet.item.id}/condemnation", "before": dict.fromkeys(answer, "")}
    given = SaveRequest(changes=[AnswerChange(**where, fields=answer, seconds=30, id="once")])
    desk.save(given)
    desk.save(given)
    [rating] = own_ratings(study)
    assert study.items.get(rating.item).body[slice(*rating.answer.quote)] == "deplore** act"
    back = desk.worklist(WorklistRequest(around=sheet.item.id)).sheets
    assert [s.answers["condemnation"] for s in back if s.answers] == [answer]
    assert [one.minutes for one in progress(study)[round_.id].raters.values()] == [0.5]

    give(desk, sheet)
    desk.save(given)
    assert own_ratings(study) == []
    assert sheet in open_sheets(desk)


def test_only_ones_own_items_can_be_answered_and_only_as_asked(study, round_of):
    round_of(2)
    desk, other = rater_desk(study, "One"), rater_desk(study, "Other")
    sheet = next(sheet for sheet in open_sheets(desk) if not sheet.item.whole)
    slot, fine = f"{sheet.item.id}/condemnation", {"answer": "0"}
    assert "no such item" in edit(other, slot, fine)
    assert "does not ask" in edit(desk, f"{sheet.item.id}/release", fine)
    assert "wording" in edit(desk, slot, fine, wording=99)
    for edits, cause in [
        ({"answer": "6"}, "no level 6"),
        ({"quote": "0-9999"}, "outside the text"),
        ({"quote": "x"}, "quote"),
        ({"comment": "x" * 4001}, "4,000"),
        ({"value": "1"}, "only these parts"),
    ]:
        assert cause in edit(desk, slot, fine | edits)
    assert study.ratings.current() == []


@pytest.mark.parametrize(("sharp", "verdict"), [(True, "failed"), (False, "held")])
def test_the_closing_question_says_whether_the_blind_held(study, sastos, vendor, sharp, verdict):
    vendor.script = lambda request: completion(request, submission("We deplore it, says a model."))
    run_plan(study, players="local/small", runs=4)
    for name in ("Ada Quill", "Bo Nib", "Cy Ink", "Di Pen"):
        token_for(study, name, Role.CHAIR)
        run = seat_person(study, name, "possible")
        for _ in range(3):
            draft = move(f"We deplore it, says {name}.")
            driver.submit(study, run.id, "chair", draft, study.runs.last_event(run.id))
            advance(study, run.id, judge=phrase_judge(sastos))
    round_ = make_round(study, questions=["condemnation"], guesses=8)
    assert [words for _, words in progress(study)[round_.id].masked if "Bo Nib" in words] == [
        ["Bo Nib"]
    ]
    assert panel_checks(study).blind is None

    for name in ("One", "Two"):
        desk = rater_desk(study, name)
        seen = work_through(desk, lambda sheet: int(sharp and "model" in sheet.item.text))
        asked = [sheet.item.questions[0].id == "who_wrote_it" for sheet in seen]
        assert asked == [False] * 8 + [True] * 8
        assert Counter(sheet.item.text for sheet in seen)["We deplore it, says […]."] == 8
    checks = panel_checks(study)
    assert (checks.blind, checks.guessed.value) == (verdict, 1 if sharp else 0.5)
    assert "who_wrote_it" not in figures_of(study).questions
    assert len(work_through(rater_desk(study, "Bo Nib"))) == 7 + 7
