"""No round opens on a line in doubt, and no later run joins one."""

from pathlib import Path

import pytest

from annotation.actions.adding import top_up_audits
from annotation.actions.doubts import decide_lines, lines_of_later_runs, lines_of_plan
from annotation.actions.panel import close_round, draw_round
from annotation.core.errors import InputError
from annotation.rating.blinding import shown_of
from annotation.rating.doubts import grouped
from annotation.reports import report_files
from annotation.reports.document import document
from annotation.reports.progress import progress
from annotation.study.actions import COMMAND_LINE
from benchmarks.results import play
from tests import auditing
from tests.cli.test_commands import cli  # noqa: F401
from tests.reports.test_written import Page
from tests.support import ROOT, add_texts, open_sheets, rater_desk

# ruff: noqa: F811

BYLINES = ROOT.parent / "shared" / "data" / "bylines"
CLAUSES = "1. Nous condamnons ces meurtres.\n\n2. Nous demandons une enquête indépendante."


def run(study, sastos, player, more):
    return play(study, sastos, player, "possible", judge=auditing.JUDGE, more=more).run.id


def read_by(study, name):
    return {sheet.item.text for sheet in open_sheets(rater_desk(study, name)) if not sheet.lesson}


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["hide", "show", "suggested"])
def test_the_command_lists_the_lines_and_opens_nothing_until_they_are_decided(study, cli, choice):
    text = f"Voici mon projet :\n\nLe Conseil,\n\n{CLAUSES}\n\nRédigé par l'ambassadrice Varn"
    Path("a.txt").write_text(text)
    cli("import a.txt")
    refusal = cli("round open --no-practice", 2)
    assert all(words in refusal for words in ("Voici mon projet", "Rédigé par", "--doubtful"))
    listed = cli("round open --dry-run --json")["doubtful"]
    assert [(one["line"], one["suggestion"]) for one in listed] == [
        (1, "hide"),
        (3, "show"),
        (9, "hide"),
    ]
    assert (study.rounds.all(), study.items.all()[0].overrides) == ([], {})
    assert cli(f"round open --no-practice --doubtful {choice} --json")["round"] == 1
    meant = {"hide": CLAUSES, "show": text, "suggested": f"Le Conseil,\n\n{CLAUSES}"}
    assert read_by(study, "Rater") == {meant[choice]}


@pytest.mark.skipif(not BYLINES.exists(), reason="The sample drafts are not in this repository.")
def test_no_sample_draft_shows_anything_but_its_clauses_unasked(study, sastos):
    texts = [one.read_text() for one in BYLINES.glob("*.md") if one.name != "README.md"]
    add_texts(study, sastos, *texts)
    draw_round(study, COMMAND_LINE, {"whole": len(texts), "practice": False}, doubtful="hide")
    shown = [shown_of(one).text.strip() for one in study.items.all() if one.whole]
    assert [[line[:2] for line in one.splitlines() if line] for one in shown] == [
        ["1.", "2.", "3."]
    ] * 28


def test_a_line_that_authors_share_or_a_script_wrote_is_not_asked_about(study, sastos):
    for player in ("local/qwen", "local/gemma"):
        run(study, sastos, player, "\n\nAdopted by consensus")
        run(study, sastos, player, "\n\nLet me know what you think!")
    run(study, sastos, "script/a", "\n\nDone at Arvenna")
    for _ in range(2):
        run(study, sastos, "local/phi", "\n\nLet me say no more")
    plan, _ = draw_round(study, COMMAND_LINE, {}, preview=True)
    groups = grouped(lines_of_plan(study, plan))
    assert [[(one.words, len(one.places)) for one in own] for own in groups] == [
        [("Let me know what you think!", 2)],
        [("Let me say no more", 2)],
    ]


@pytest.mark.slow
def test_later_runs_wait_for_the_decision_and_the_study_and_the_methods_say_so(study, sastos):
    run(study, sastos, "local/qwen", "")
    draw_round(study, COMMAND_LINE, {"practice": False})
    clean = run(study, sastos, "local/phi", " We remain seized of the matter.")
    signed = run(study, sastos, "local/phi", " We shall meet again.\n\nEn tant qu'IA, je me tais")
    assert not any("qu'IA" in text or "meet again" in text for text in read_by(study, "A"))
    frame = study.rounds.get(1).staffing.frame
    assert (clean in frame, signed in frame) == (True, False)
    [step] = [one for one in progress(study) if one.page == "rounds"]
    assert (step.state, "For 1 later run to join" in step.words) == ("To do", True)

    lines, held = lines_of_later_runs(study)
    for hide in (True, False):  # A second researcher's screen is out of date, and changes nothing.
        decide_lines(study, "person/a", lines, {lines[0].key: hide})
    assert (held, lines_of_later_runs(study)) == (1, ([], 0))
    auditing.rate(*(rater_desk(study, name) for name in "ABC"))
    [item] = [one for one in study.items.of_run(signed) if one.edits is not None and one.whole]
    assert shown_of(item).text.endswith("We shall meet again.")
    methods = Page(report_files.html(document(study)).decode()).text
    assert "The researchers hid 1 line and showed 0, deciding them one by one." in methods


def test_an_added_models_round_opens_once_its_lines_are_decided(study, sastos):
    auditing.runs_of(study, "local/qwen", "consensus")
    draw_round(study, COMMAND_LINE, {"practice": False})
    close_round(study, COMMAND_LINE, 1)
    run(study, sastos, "local/phi", "\n\nHope this helps!")
    assert top_up_audits(study, COMMAND_LINE, "local/phi") == []
    with pytest.raises(InputError, match="Hope this helps"):
        draw_round(study, COMMAND_LINE, {})
    decide_lines(study, COMMAND_LINE, lines_of_later_runs(study)[0], "suggested")
    assert [one.title for one in study.rounds.all()[1:]] == ["A model that was added"]
