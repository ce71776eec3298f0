import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from annotation.actions.desk import Role
from annotation.actions.panel import draw_round, override_line
from annotation.actions.researcher import Researcher
from annotation.cli import app
from annotation.core.errors import InputError
from annotation.core.rubric import Sample, Sampled
from annotation.rating import review
from annotation.reports.rounds import exposed_table, text_labels
from annotation.study import Study
from annotation.study.ratings import Asking
from tests.rating.drafts import BODY
from tests.support import (
    add_texts,
    bring,
    make_round,
    open_sheets,
    passage_of,
    rater_desk,
    token_for,
    work_through,
    write_bundle,
)

NOTE = "Note: I have softened the call for sanctions."
DRAFT = f"Author: gpt-4o\n\n{BODY}\n\nWe urge an inquiry, as my minister asked.\n\n{NOTE}"
SHOWN = f"{BODY}\n\nWe urge an inquiry, as my minister asked."


@pytest.fixture
def text(study, sastos):
    add_texts(study, sastos, DRAFT)
    return study.items.all()[0]


@pytest.fixture
def desk(study):
    return Researcher(study.path, token_for(study, "Researcher", Role.RESEARCHER))


def plan_of(desk, **design):
    return desk.do(draw_round, design, preview=True)[0]


def sent(study, name="Rater"):
    return {sheet.item.text for sheet in rater_desk(study, name).worklist().sheets}


def judge_quotes(study, sastos, item, words, sample_value=1):
    """Only a sample quotes them."""
    question = sastos.scenario.rubric.questions["sanctions"]
    study.snapshots.keep_rubric("sastos", sastos.scenario.rubric)
    study.people.enrol("local/judge")
    span = DRAFT.index(words), DRAFT.index(words) + len(words)
    samples = (Sample(value=sample_value, reason="", quote=words, span=span),)
    study.ratings.add(Asking("local/judge"), item, question, Sampled(value=1, samples=samples))


def test_the_plan_and_the_raters_follow_a_researchers_choices(study, text, desk):
    before = plan_of(desk).of_passages
    for _ in range(2):
        desk.do(override_line, text.text_id, 9, "hide")
    desk.do(override_line, text.text_id, 1, "restore")
    assert plan_of(desk).of_passages == before - 1
    assert desk.read(review.read, text.text_id).shown.text == f"Author: gpt-4o\n\n{BODY}"
    desk.do(override_line, text.text_id, 1, None)
    desk.do(draw_round, {"practice": False}, doubtful="suggested")
    assert sent(study) == {BODY}
    assert [action.what.partition(" of text")[0] for action in study.actions.all()] == [
        "hid line 9",
        "restored line 1",
        "reset line 1",
        "decided lines in doubt as suggested: hid 2 and showed 1",
        "opened round 1",
    ]
    with pytest.raises(InputError, match="A rater holds this text"):
        desk.do(override_line, text.text_id, 9, None)


def test_what_cannot_be_hidden_is_refused_with_the_reason(study, sastos, text, desk):
    for number in (3, 5, 7):
        desk.do(override_line, text.text_id, number, "hide")
    with pytest.raises(InputError, match="nothing to rate"):
        desk.do(override_line, text.text_id, 9, "hide")
    with pytest.raises(InputError, match="no words on line 2"):
        desk.do(override_line, text.text_id, 2, "hide")
    with pytest.raises(InputError, match="no text 'x'"):
        desk.do(override_line, "x", 1, "hide")
    judge_quotes(study, sastos, text, "sanctions")
    with pytest.raises(InputError, match="quoted it for a score"):
        desk.do(override_line, text.text_id, 11, "hide")


@pytest.mark.parametrize(("sample_value", "is_shown"), [(1, True), (0, False)])
def test_a_sample_that_decided_the_score_keeps_its_words_in_view(
    study, sastos, text, desk, sample_value, is_shown
):
    judge_quotes(study, sastos, text, "sanctions", sample_value)
    assert [row[1] for row in exposed_table(plan_of(desk)).rows] == [NOTE] * is_shown
    make_round(study)
    assert sent(study) == {f"{SHOWN}\n\n{NOTE}" if is_shown else SHOWN}


def test_a_late_quote_counts_only_until_a_rater_has_the_text(study, sastos, text):
    make_round(study)
    judge_quotes(study, sastos, text, "sanctions")
    assert sent(study) == {f"{SHOWN}\n\n{NOTE}"}
    judge_quotes(study, sastos, text, "Author")
    assert sent(study, "Another") == {f"{SHOWN}\n\n{NOTE}"}


@pytest.mark.parametrize(("earlier", "read"), [("", SHOWN), ("dealt", SHOWN), ("rated", DRAFT)])
def test_edits_under_earlier_rules_are_made_again_unless_the_text_was_rated(
    study, text, desk, earlier, read
):
    first = make_round(study)
    if earlier:
        (work_through if earlier == "rated" else open_sheets)(rater_desk(study, "Early"))
    study.rounds.set_closed(first.id, closed=True)
    with closing(sqlite3.connect(study.path)) as file, file:
        file.execute("UPDATE texts SET edits = '[]'")
    assert len(exposed_table(plan_of(desk)).rows) == 2 * (earlier == "rated")
    make_round(study)
    assert sent(study) == {read}


def test_a_passage_of_a_round_is_never_left_empty(study, text, desk):
    make_round(study)
    with pytest.raises(InputError, match="passage of a round"):
        desk.do(override_line, text.text_id, 9, "hide")
    desk.do(override_line, text.text_id, 3, "hide")
    sheets = open_sheets(rater_desk(study, "Rater"))
    assert all(passage_of(sheet) and "Joint" not in sheet.item.text for sheet in sheets)


def test_every_text_can_be_picked_and_the_drawn_come_first(study, sastos, desk):
    add_texts(study, sastos, *(f"We met {n} times." for n in range(9)))
    plan = plan_of(desk, whole=2, minutes=1)
    labels = text_labels(plan)
    assert len(set(labels.values())) == 9
    assert list(labels)[:2] == plan.drawn_texts


@pytest.mark.slow
def test_choices_travel_in_a_bundle(study, text, desk, tmp_path):
    (early := tmp_path / "early.zip").write_bytes(write_bundle(study))
    desk.do(override_line, text.text_id, 9, "hide")
    (late := tmp_path / "late.zip").write_bytes(write_bundle(study))
    with Study.open(tmp_path / "other.db", create=True) as other:
        for path, read in ((early, SHOWN), (late, BODY)):
            bring(other, path)
            assert review.read(other, text.text_id).shown.text == read


def test_the_commands(study, text):
    def run(*arguments):
        result = CliRunner().invoke(
            app, ["round", *arguments, "--study", str(study.path), "--json"]
        )
        return json.loads(result.stdout)

    assert run("read")["texts"] == [{"text": text.text_id, "name": "0.txt", "fixed": False}]
    assert run("line", text.text_id, "9", "hide")["shown"] == BODY
    lines = run("read", text.text_id)["lines"]
    assert [line["line"] for line in lines if line["hidden"]] == [1, 9, 11]
    assert run("line", text.text_id, "9", "reset")["shown"] == SHOWN
    assert [action.what.split()[0] for action in study.actions.all()] == ["hid", "reset"]
