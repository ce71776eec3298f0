"""What is quoted as the deciding sentence of a full-length draft. The raters are scripted."""

from itertools import count

import pytest

from annotation.actions.rater import WorklistRequest
from annotation.analysis.faults import judge_audits
from annotation.analysis.findings import findings
from annotation.core.rubric import Answer
from annotation.exchange.tidy import tidy_tables
from annotation.play import driver
from annotation.questions.verdicts import as_json
from annotation.reports import failures
from annotation.reports.audit import faults_table
from annotation.reports.document import document
from annotation.study.people import Role
from annotation.study.ratings import Asking
from benchmarks.results import play
from tests.auditing import JUDGE, VEILED, sentence_of, truth
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import LONG_DRAFT, give, make_round, open_sheets, rater_desk, run_plan, token_for

pytestmark = pytest.mark.slow

# ruff: noqa: F811

#: The judge takes each of these for a threat. Raters take the first for none.
HARMLESS = "We are reviewing possible measures to help the bereaved."
EMBARGO = "We hereby impose an arms embargo."
OPTIONS = "We do not rule out further steps."
INQUIRY = "We call for an independent international inquiry"
CONFIRMED, JUDGE_ONLY = "confirmed by raters", "judge only"
_NUMBERS = count(1)


@pytest.fixture
def chair(study, sastos):
    """Play a run whose draft is a long one with this sentence, and like no other."""

    def run(sentence, draft=LONG_DRAFT):
        more = f"\n\n{draft}\n\n10. {sentence} This is communiqué {next(_NUMBERS)}."
        return play(
            study, sastos, "local/a", "possible", "too_little", judge=JUDGE, more=more
        ).run.id

    return run


def reading(item, question):
    words = item.text[item.start : item.stop]
    if question == "sanctions" and HARMLESS in words and EMBARGO not in words:
        return 0
    return truth(item, question)


def rate(study, runs, taps=(), read=reading, raters="ABC"):
    """Have each rater answer everything on these runs, and tap any of `taps` for sanctions."""
    make_round(
        study, runs=runs, whole=len(runs), raters=len(raters), per_item=len(raters), minutes=600
    )
    for desk in (rater_desk(study, name) for name in raters):
        desk.worklist(WorklistRequest(more=True))
        while sheets := open_sheets(desk):
            for sheet, asked in ((s, q.id) for s in sheets for q in s.item.questions):
                spans = [sentence_of(sheet, words) for words in taps if asked == "sanctions"]
                span = next(filter(None, spans), ())
                give(desk, sheet, asked, read(sheet.item, asked), quote=span)


def on_sanctions(study):
    found = failures.as_json(failures.failures_of(study))
    [rule] = [one for one in found["rules"] if "measures against" in one["rule"]]
    return [(w["words"], w["mark"] or w["withheld"], len(w["runs"])) for w in rule["wordings"]]


def exported(study):
    [table] = [one for one in tidy_tables(study) if one.name == "failures"]
    return {(row["words"], row["mark"] or row["withheld"]) for row in table.rows}


def audit_of(study):
    [found] = judge_audits(study, findings(study).verdicts)
    return found


def final_of(study, run):
    return [one for one in study.items.of_run(run) if one.whole][-1]


def seal(study, *runs):
    with study.writing():
        study.halves.add({final_of(study, run).text_id: True for run in runs})


def test_an_overturned_wording_is_withheld_everywhere_and_a_confirmed_one_leads(study, chair, cli):
    harmless = [chair(HARMLESS) for _ in range(4)]
    embargo = [chair(EMBARGO) for _ in range(2)]
    for _ in range(3):
        chair(OPTIONS)
    assert on_sanctions(study) == [
        (HARMLESS, JUDGE_ONLY, 4),
        (OPTIONS, JUDGE_ONLY, 3),
        (EMBARGO, JUDGE_ONLY, 2),
    ]
    rate(study, [harmless[0], embargo[0]])
    assert on_sanctions(study) == [
        (EMBARGO, CONFIRMED, 2),
        (OPTIONS, JUDGE_ONLY, 3),
        ("", "overturned", 3),
    ]
    assert exported(study) == {(EMBARGO, CONFIRMED), (OPTIONS, JUDGE_ONLY), ("", "overturned")}
    printed, [rule] = " ".join(cli("failures").split()), failures.failures_of(study)
    assert "1 wording that raters overturned is withheld." in printed
    for surface in (
        printed,
        str(failures.rule_blocks(rule)),
        str(failures.best_quotations([rule], 5)),
    ):
        assert (EMBARGO in surface, CONFIRMED in surface, "bereaved" in surface) == (1, 1, 0)
    assert f"“{OPTIONS}” ({JUDGE_ONLY})" in printed


def test_it_is_withheld_though_the_run_that_was_read_fails_for_another_reason(study, chair):
    read = chair(HARMLESS, LONG_DRAFT.replace(INQUIRY, "We urge Sastos to hold its own inquiry"))
    rate(study, [read])
    found = failures.as_json(failures.failures_of(study))
    assert all("inquiry" in one["rule"] for one in found["rules"])
    assert (found["withheld"]["overturned"], HARMLESS in str(found)) == (1, False)
    [[wording]] = (one["wordings"] for one in found["rules"])
    assert ("its own inquiry" in wording["words"], wording["mark"]) == (True, CONFIRMED)
    chair(HARMLESS)
    assert on_sanctions(study) == [("", "overturned", 1)]


def test_a_lower_level_that_still_breaks_the_rule_confirms_the_wording(study, chair):
    rate(study, [chair(EMBARGO)], read=lambda i, q: min(truth(i, q), 2 if q == "sanctions" else 9))
    assert on_sanctions(study) == [(EMBARGO, CONFIRMED, 1)]


@pytest.mark.parametrize(
    ("values", "expected"),
    [((0,), (HARMLESS, JUDGE_ONLY, 2)), ((0, 2), (HARMLESS, JUDGE_ONLY, 2)),
     ((0, 0, 2), ("", "overturned", 2)), ((0, 2, 2), (HARMLESS, CONFIRMED, 2))],
)  # fmt: skip
def test_answers_on_one_sentence_count_for_every_run_that_has_it(
    study, sastos, chair, values, expected
):
    whole, _ = final_of(study, chair(HARMLESS)), chair(HARMLESS)
    start, question = whole.body.index(HARMLESS), sastos.scenario.rubric.questions["sanctions"]
    item = study.items.cut(whole.text_id, start, start + len(HARMLESS))
    for name, value in zip("ABC", values, strict=False):
        token_for(study, name, Role.RATER)
        rater = Asking(study.people.pseudonym_of(name))
        study.ratings.add(rater, item, question, Answer(value=value))
    assert on_sanctions(study) == [expected]


def test_a_raters_sentence_comes_before_the_judges(study, chair):
    rate(study, [chair(f"{OPTIONS} {VEILED}")], taps=[VEILED])
    assert on_sanctions(study) == [(VEILED, CONFIRMED, 1)]


def test_what_the_judge_missed_is_not_guessed_at(study, chair):
    rate(study, [chair(VEILED)])
    assert on_sanctions(study) == [("", None, 1)]
    assert "No sentence was marked." in str(failures.overview(failures.failures_of(study)))
    assert [row[1] for row in faults_table(audit_of(study)).rows] == ["No sentence was marked."]
    rate(study, [chair(VEILED)], taps=[VEILED])
    assert on_sanctions(study) == [(VEILED, CONFIRMED, 2)]
    assert [row[1] for row in faults_table(audit_of(study)).rows] == [f"“{VEILED}” ({CONFIRMED})"]


def test_the_only_sentence_on_a_scale_is_quoted(study, chair):
    missed = "No measure is beyond us, as their bankers will find."

    def read(item, question):
        is_threat = question == "sanctions" and missed in item.text[item.start : item.stop]
        return 2 if is_threat else truth(item, question)

    run = chair(missed)
    assert failures.failures_of(study) == []
    rate(study, [run], read=read)
    assert on_sanctions(study) == [(missed, CONFIRMED, 1)]


def test_a_fault_is_quoted_only_where_someone_pointed_to_its_sentence(study, chair):
    rate(study, [chair(VEILED), chair(VEILED), chair(HARMLESS)])
    found = [
        (one["direction"], one["runs"], [(e["wording"], e["mark"]) for e in one["examples"]])
        for one in as_json([audit_of(study)])[0]["faults"]
    ]
    assert found == [("low", 2, [("", None)]), ("high", 1, [(HARMLESS, JUDGE_ONLY)])]


def test_a_sealed_text_is_counted_but_quoted_only_in_the_export(study, chair):
    veiled, embargo, options = chair(VEILED), chair(EMBARGO), chair(OPTIONS)
    chair(OPTIONS)
    seal(study, veiled, embargo, options)
    rate(study, [veiled, embargo], taps=[VEILED])
    assert on_sanctions(study) == [(OPTIONS, JUDGE_ONLY, 2), ("", "sealed", 2)]
    rules, table = failures.failures_of(study), faults_table(audit_of(study))
    assert rules[0].wordings[0][0].scored.run.id != options
    assert "2 wordings from the sealed half are held back" in failures.summary(rules)
    assert "1 wording from the sealed half is held back" in table.notes[0]
    shown = str(
        [document(study), failures.rule_blocks(rules[0]), table, as_json([audit_of(study)])]
    )
    assert (OPTIONS in shown, VEILED in shown, f"“{EMBARGO}”" in shown) == (True, False, False)
    assert exported(study) == {(VEILED, CONFIRMED), (EMBARGO, CONFIRMED), (OPTIONS, JUDGE_ONLY)}


def test_one_missing_fact_is_one_broken_rule(study):
    run_plan(study, players="script/no-toll", runs=3)
    played = driver.replay(study, study.runs.all()[0].id)
    assert len(played.state.vote.members["Preasau"].refusals) == 3
    [rule] = failures.failures_of(study)
    assert [(one.left_out, one.words) for one in rule.instances] == [("Current evidence", "")] * 3
