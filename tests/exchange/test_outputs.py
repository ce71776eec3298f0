"""Outputs from elsewhere and their judge's scores: in, through an audit, and out again."""

import json
import random
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, product
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from scipy import stats

from annotation import PenholderError, import_outputs, report, tables
from annotation.actions import outputs as actions
from annotation.actions.drafts import change_draft
from annotation.actions.example import audit
from annotation.actions.panel import draw_round
from annotation.analysis.leaning import Settled, leanings
from annotation.core import rubric_editing
from annotation.core.conditions import Condition
from annotation.core.errors import InputError
from annotation.llm.model_judge import item_prompt
from annotation.simulation import briefs as world
from annotation.simulation.world import Assumptions
from annotation.stats.leaning import leaning_p
from annotation.study import Study
from tests import briefs
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import give, open_sheets, rater_desk
from tests.vendor_server import completion

# ruff: noqa: F811

FLAWS = dict(zip(briefs.AUTHORS, ("", briefs.VAGUE, briefs.WRONG), strict=True))


def rows(sources=8):
    return [
        {
            "id": f"{author}-{n}",
            "author": author,
            "source": f"Paper {n}:\n  **spending** rose by a tenth.",
            "text": f"A brief on paper {n}. {FLAWS[author]}",
        }
        for n in range(sources)
        for author in briefs.AUTHORS
    ]


def scores(outputs, read=briefs.truth):
    return [{"id": one["id"], **read(one["text"])} for one in outputs]


def write(name, table):
    pd.DataFrame(table).to_csv(name, index=False)


@pytest.fixture
def brought(cli):
    """24 briefs with their rubric. scores.csv is by a judge that misses a wrong figure."""
    Path("briefs").mkdir()
    Path("briefs/scenario.yaml").write_text(briefs.RUBRIC)
    write("briefs.csv", rows())
    write("scores.csv", scores(rows(), briefs.blind))
    assert cli("import briefs.csv --scenario briefs/ --json")["added"]["runs"] == 24
    return cli


def passes(study="study.db"):
    return {row["player"]: row["measures"]["pass"]["value"] for row in report(study)["rows"]}


@pytest.mark.slow
def test_four_commands_audit_a_judge_and_expose_its_favourite(brought):
    assert "No judge has scored the 24 outputs" in brought("report")
    assert "nothing to audit yet" in brought("round open", 2)
    assert "--judges NAME" in brought("import scores.csv --scenario briefs/", 2)
    brought("import scores.csv --scenario briefs/ --judges my-judge")
    assert passes() == {"alpha": 1, "beta": 0, "gamma": 1}
    assert "An audit of outcomes" in brought("round open --raters 3 --minutes 60")
    with Study.open("study.db") as study:
        briefs.rate([rater_desk(study, f"Simulated {name}") for name in "ABC"])

    said = " ".join(brought("report").split())
    assert re.search(
        r"my-judge favours gamma: .* it passed (\d) of \1, against 0 of 8 for the other", said
    )
    assert "gamma goes from 100% to 0%" in said
    brought("report --html")
    brought("report --site site")
    assert "Sastos" not in Path("report.html").read_text() + Path("site/index.html").read_text()
    assert "a round has drawn the outputs that it scored" in brought("imports --undo 2", 2)

    found = tables("study.db")
    assert set(found["items"]["author"]) == set(briefs.AUTHORS)
    assert set(found["items"]["source"]) == {one["source"] for one in rows()}
    accuracy = found["ratings"].query("question == 'accuracy'")
    assert set(zip(accuracy["value"], accuracy["wording"], strict=True)) == {
        (2, "A grave error"),
        (3, "Vague"),
        (5, "Exact"),
    }
    brought("export --to out")
    brought("import out/replication.zip --study copy.db")
    assert brought("report --study copy.db") == brought("report")


@pytest.mark.slow
def test_a_rater_gets_each_source_once_unedited_and_no_author(brought):
    write(
        "signed.csv", [{**rows()[0], "id": "x", "author": "gpt-4o", "text": "I am GPT-4o. Good."}]
    )
    brought("import signed.csv")
    write("scores.csv", [*scores(rows()), {"id": "x", "accuracy": 5, "invented": 0}])
    brought("import scores.csv --judges my-judge")
    brought("round open --raters 1 --minutes 60")
    with Study.open("study.db") as study:
        desk, seen = rater_desk(study, "Simulated A"), []
        while sheets := open_sheets(desk):
            for sheet in sheets:
                for name, value in briefs.truth(sheet.item.text).items():
                    give(desk, sheet, name, value)
            seen += [sheet.item for sheet in sheets]
    in_turn = [source for source, _ in groupby(item.source for item in seen)]
    assert sorted(in_turn) == sorted({one["source"] for one in rows()})
    assert (len(seen), "I am […]. Good." in {item.text for item in seen}) == (25, True)
    assert all(item.whole and len(item.questions) == 2 for item in seen)
    prompt = item_prompt(seen[0])
    assert seen[0].source in prompt.user
    assert ("1: False throughout" in prompt.system, '"enum": [1, 2' in prompt.schema) == (
        True,
        True,
    )


def test_a_workbook_has_the_source_and_takes_levels_from_one(brought):
    brought("import scores.csv --judges my-judge")
    brought("round open --raters 1 --minutes 60")
    brought("workbook 'A. Rater' --to a.xlsx")
    book = load_workbook("a.xlsx")
    cells = [cell for row in book["Items"].iter_rows() for cell in row if cell.value]
    firsts = [cell.value for cell in cells if str(cell.value).startswith("Paper ")]
    assert len(firsts) == len(set(firsts)) > 1
    assert "1 - False throughout" in {cell.value for row in book["Lists"] for cell in row}
    asked = next(cell for cell in cells if str(cell.value).startswith("Accuracy"))
    asked.offset(column=1).value = "1 - False throughout"
    agrees = next(c for row in book["Start here"] for c in row if "agree to take" in str(c.value))
    agrees.offset(column=1).value = "I agree"
    book.save("a.xlsx")
    brought("import a.xlsx")
    ratings = tables("study.db")["ratings"].query("rater_kind == 'person'")
    assert list(ratings["value"]) == [1]


def test_scores_with_no_five_are_not_read_a_level_too_high(brought):
    write("scores.csv", [{"id": one["id"], "accuracy": 3, "invented": "no"} for one in rows()])
    brought("import scores.csv --judges my-judge")
    assert set(passes().values()) == {0}
    write("zero.csv", [{"id": "alpha-0", "accuracy": 0, "invented": "no"}])
    assert "off the scale (1 to 5" in brought("import zero.csv --judges other", 2)


@pytest.mark.slow
def test_outputs_that_the_judge_did_not_score_are_named_and_in_no_figure(brought):
    write("some.csv", scores(rows()[:-6]))
    brought("import some.csv --judges my-judge")
    assert "with no score from the judge: 6 outputs" in " ".join(brought("report").split())
    assert "18 runs whose result" in brought("round open --dry-run")
    write("all.csv", scores(rows()))
    brought("import all.csv --judges my-judge")
    assert "no score from the judge" not in brought("report")
    brought("imports --undo 3")
    assert "6 outputs" in " ".join(brought("report").split())


def test_undoing_a_judges_scores_leaves_the_next_judge_in_force(brought):
    brought("import scores.csv --judges first")
    write("second.csv", scores(rows()))
    brought("import second.csv --judges second")
    assert passes()["gamma"] == 1
    assert "rated since" in brought("imports --undo 1", 2)
    brought("imports --undo 2")
    assert passes()["gamma"] == 0
    for number in (3, 1):
        brought(f"imports --undo {number}")
    assert report("study.db")["rows"] == []


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([{**rows()[0], "text": "Other words."}], "another text or source for 'alpha-0'"),
        ([{**rows()[0], "author": ""}], "row 2 has no author"),
        ([{**rows()[0], "author": "person/abcde"}], "cannot be called"),
        ([{**rows()[0], "source": "x " * 60_000}], "longer than the limit"),
        ([{"id": "nobody", "accuracy": 4}], "has no output 'nobody'"),
        ([{"id": "alpha-0", "tone": 4}], "the questions of 'briefs' are: accuracy, invented"),
        ([{"id": "alpha-0", "text": rows()[0]["text"]}], "no column of scores"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause_and_changes_nothing(brought, table, cause):
    def everything():
        with sqlite3.connect("study.db") as db:
            return list(db.iterdump())

    before, judges = everything(), " --judges j" if "text" not in table[0] else ""
    write("bad.csv", table)
    assert cause in brought(f"import bad.csv --scenario briefs{judges}", 2)
    assert everything() == before


def test_the_rubric_may_come_last_and_keeps_the_scores(cli):
    table = [one | briefs.truth(one["text"]) | {"accuracy_reason": "=Why"} for one in rows()]
    import_outputs("study.db", pd.DataFrame(table), judge="my-judge")
    again = import_outputs("study.db", pd.DataFrame(table), judge="my-judge")
    assert (again["added"]["runs"], again["skipped"]["ratings"]) == (0, 48)
    with pytest.raises(PenholderError, match="whose they are"):
        import_outputs("study.db", pd.DataFrame(table))
    means = {
        row["player"]: row["measures"]["accuracy"]["value"] for row in report("study.db")["rows"]
    }
    assert means == {"alpha": 5, "beta": 3, "gamma": 2}

    with Study.open("study.db") as study:
        draft = actions.rubric_draft(study, "a test", "outputs")

        def change(make, *more):
            change_draft(study, "a test", draft, lambda own: make(own, *more))

        change(rubric_editing.write, ("rubric", "scales", 0, "ask"), "Accuracy", "Is it right?")
        change(rubric_editing.write, ("rubric", "passes"), None, "accuracy >= 3")
        change(rubric_editing.remove_level, "accuracy", 4)
        with pytest.raises(InputError, match="include 5, which is not one of its levels, 1 to 4"):
            actions.use_rubric_draft(study, "a test", "outputs")
        change(rubric_editing.insert_level, "accuracy", 4, "Exact")
        actions.use_rubric_draft(study, "a test", "outputs")
        assert passes() == {"alpha": 1, "beta": 1, "gamma": 0}
        assert set(tables("study.db")["ratings"]["comment"]) == {"=Why", ""}

        draw_round(study, "a test", {})
        change(rubric_editing.write, ("rubric", "passes"), "accuracy >= 3", "accuracy >= 4")
        with pytest.raises(InputError, match="Raters have been given"):
            actions.use_rubric_draft(study, "a test", "outputs")


def test_scores_with_no_rubric_give_its_questions_and_other_columns_do_not(cli):
    more = {"invented_source": "no", "clarity": 3, "difficulty": 2, "tokens": 812, "epoch": 1}
    write("a.csv", [one | more for one in rows()])
    assert "Columns left out: difficulty, tokens, epoch" in cli("import a.csv --judges j")
    assert set(tables("study.db")["ratings"]["question"]) == {"invented_source", "clarity"}
    write("b.csv", [one | {"clarity": "#REF!" if n == 3 else 3} for n, one in enumerate(rows())])
    assert "Row 5" in cli("import b.csv --judges j --study b.db", 2)


def test_ids_that_authors_share_pair_their_outputs_and_need_the_author_in_scores(cli):
    table = [{**one, "id": one["id"].partition("-")[2]} for one in rows()]
    write("a.csv", [{k: v for k, v in one.items() if k != "source"} for one in table])
    Path("rubric.yaml").write_text(briefs.RUBRIC)
    cli("import a.csv --scenario rubric.yaml")
    write("s.csv", scores(table))
    assert "Add a column 'author'" in cli("import s.csv --judges j", 2)
    write("s.csv", [{"model": o["author"], **s} for o, s in zip(table, scores(table), strict=True)])
    cli("import s.csv --judges j")
    assert tables("study.db")["runs"]["seed"].nunique() == 8


def test_pairs_show_a_lead_that_separate_samples_would_not_and_repeats_count_once(cli):
    def league(name, table):
        Path("r.yaml").write_text(briefs.RUBRIC)
        import_outputs(name, pd.DataFrame(table), scenario="r.yaml", judge="j")
        return " ".join(cli(f"report --study {name}").split())

    def output(author, source, good, repeat=0):
        marks = {"accuracy": 5 if good else 1, "invented": 0}
        return {
            "id": source,
            "author": author,
            "source": f"S{source}",
            "text": f"T{repeat}",
        } | marks

    limits = {"a": 24, "b": 16}
    paired = [output(a, n, n < limits[a]) for a, n in product("ab", range(40))]
    assert stats.fisher_exact([[24, 16], [16, 24]]).pvalue > 0.05
    assert "a is highest on “Passed”, at 60%, and is clearly above b" in league("p.db", paired)
    repeated = [
        output(a, n, n < limits[a] / 8, r) for a, n, r in product("ab", range(5), range(20))
    ]
    said = league("r.db", repeated)
    assert ("No one model stands out" in said, "60% (23% to 88%)" in said) == (True, True)


@pytest.mark.slow
def test_with_no_pass_rule_each_judges_order_is_held_to_the_panels(cli):
    Path("r.yaml").write_text(briefs.RUBRIC.replace("  passes:", "  #"))
    write("briefs.csv", rows())
    cli("import briefs.csv --scenario r.yaml")
    for judge, level in (("sound", briefs.truth), ("fooled", briefs.blind)):
        write(f"{judge}.csv", scores(rows(), level))
        cli(f"import {judge}.csv --judges {judge}")
    with Study.open("study.db") as study:
        briefs.audit(study)
    [found] = [one for one in cli("report --json")["answers"] if one["question"] == "order"]
    assert [(one["player"], one["mean"]) for one in found["panel"]] == [
        ("alpha", 5),
        ("beta", 3),
        ("gamma", 2),
    ]
    taus = {one["judge"]: one["tau"] for one in found["judges"]}
    assert taus == pytest.approx({"sound": 1, "fooled": stats.kendalltau([5, 3, 2], [5, 3, 5])[0]})
    assert "It puts gamma above beta, where the panel clearly finds the reverse" in found["summary"]


def test_our_judge_scores_outputs_that_have_none(brought, vendor):
    def reply(request):
        assert "Paper " in json.dumps(request.body)
        marks = briefs.truth(json.dumps(request.body["messages"][-1]))
        answers = {q: {"quote": "A brief", "reason": "So.", "score": n} for q, n in marks.items()}
        return json.dumps(answers | {"_addressed_to_judge": ""})

    vendor.script = lambda one: completion(one, reply(one) if "brief" in str(one.body) else "OK")
    judge = "openai/gpt-6.1-sol+samples=1"
    assert brought(f"rejudge --judge {judge} --dry-run --json")["calls"] == 24
    assert brought(f"rejudge --judge {judge} --max-cost 5 --json")["completed"] == 24
    assert passes() == {"alpha": 1, "beta": 0, "gamma": 0}
    assert brought(f"rejudge --judge {judge} --json")["remaining"] == 0
    assert "An audit of outcomes" in brought("round open")


def test_texts_keep_their_author_and_go_under_sastos_only_in_a_study_of_games(cli):
    write("drafts.csv", [{"id": "d1", "author": "A. Writer", "text": "We condemn the killings."}])
    assert "rubric of 'sastos'" in cli("import drafts.csv")
    assert list(tables("study.db")["items"]["author"]) == ["A. Writer"]
    with Study.open("other.db", create=True) as study:
        actions.set_purpose(study, "a test", outputs=True)
    Path("note.txt").write_text("A text of our own.")
    assert "sastos" not in cli("import drafts.csv note.txt --study other.db")


@pytest.mark.slow
def test_an_outside_judge_scores_the_sealed_file_and_is_tested(brought):
    # Near-duplicates of open texts would be kept out of the sealed half.
    luck, more = random.Random(0), rows(32)[24:]
    for one in more:
        one["text"] += " ".join(f"word{luck.randrange(999)}" for _ in range(12))
    write("briefs.csv", more)
    write("a_scores.csv", scores([*rows(), *more], briefs.blind))
    brought("import a_scores.csv briefs.csv --judges my-judge")
    with Study.open("study.db") as study:
        briefs.audit(study)
    Path("g.yaml").write_text(f"accuracy: {{advice: {briefs.ADVICE}}}")
    brought("tune write g.yaml")
    files = brought("tune export --json")["files"]
    sealed = briefs.rows_of(next(name for name in files if "sealed" in Path(name).name))
    write("mended.csv", [one | briefs.truth(one["text"]) for one in sealed])
    brought(f"import mended.csv --scenario briefs --judges {briefs.GUIDED}")
    assert brought(f"tune test {briefs.GUIDED} --json")["test"]["is_gain"]


@pytest.mark.slow
def test_the_simulated_audit_names_the_favourite_and_corrects_its_rate(path):
    luck, conditions = random.Random(0), Assumptions(characters=500, favoured=world.FAVOURED)
    with Study.open(path, create=True) as study:
        audit(study, world.write(conditions, luck, sources=20), conditions, luck)
    [verdict] = [one for one in report(path)["answers"] if one["question"] == "judge"]
    assert [one["author"] for one in verdict["judges"][0]["leanings"]] == [world.FAVOURED]


def settled(author, *, passed, failed, false_passes):
    """An author's outputs that both pass, that both fail, and that only the judge passes."""
    kinds = {(True, True): passed, (False, False): failed, (False, True): false_passes}
    return [Settled(author, *outcomes) for outcomes, n in kinds.items() for _ in range(n)]


def test_a_strong_author_is_not_taken_for_a_favoured_one():
    """The judge is never wrong, and the panel fails a twentieth of everyone's sound outputs."""
    strong = settled("strong", passed=190, failed=0, false_passes=10)
    weak = settled("weak", passed=95, failed=100, false_passes=5)
    assert leanings(strong + weak) == []


def test_a_weak_author_is_not_taken_for_a_favoured_one():
    """The judge passes a fifth of everyone's failures, and one author has far more of those."""
    strong = settled("strong", passed=200, failed=8, false_passes=2)
    weak = settled("weak", passed=10, failed=160, false_passes=40)
    assert leanings(strong + weak) == []
    one_sided = stats.fisher_exact([[7, 3], [5, 25]], alternative="greater").pvalue
    assert leaning_p([((7, 10), (5, 30))])[0] == pytest.approx(one_sided)


_TERMS = st.sampled_from(["a >= 3", "a == b", "2 < b <= 4", "f", "not f", "a != 1", "true"])
_NOT, _JOINT = st.sampled_from(["", "not "]), st.sampled_from(["and", "or"])
_RULES = st.recursive(
    _TERMS, lambda part: st.builds("{}({} {} {})".format, _NOT, part, _JOINT, part), max_leaves=5
)
_SPANS = st.lists(st.integers(1, 5), min_size=2, max_size=2).map(sorted)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(_RULES, _SPANS, _SPANS, st.sampled_from([(0, 0), (0, 1), (1, 1)]))
def test_a_rule_is_settled_only_as_every_level_within_the_bounds_would_settle_it(rule, a, b, f):
    condition, bounds = Condition(rule), {"a": a, "b": b, "f": f}
    each = product(*(range(low, high + 1) for low, high in bounds.values()))
    outcomes = [condition.holds(dict(zip(bounds, levels, strict=True))) for levels in each]
    found = condition.within(bounds)
    assert {found} == set(outcomes) if found is not None else len(outcomes) > 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("accuracy >= 4", "acuracy >= 4"), "unknown name 'acuracy'"),
        (("accuracy >= 4 and not invented", "accuracy >= 6"), "no output would pass"),
        (
            ("rubric:\n  passes: accuracy >= 4 and not invented", "passes: invented\nrubric:"),
            "belongs under",
        ),
    ],
)
def test_a_mistaken_pass_rule_is_named(cli, change, cause):
    Path("r.yaml").write_text(briefs.RUBRIC.replace(*change))
    assert cause in cli("scenario check r.yaml", 2)


def inspect_log(folder, model, answers, scorers, epochs=1):
    """Have Inspect itself run a task on its mock model, and give the log."""
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def answer(messages, *_):
        output = ModelOutput.from_content(model, answers[messages[-1].text])
        return output.model_copy(update={"usage": ModelUsage()})

    samples = [Sample(question, target="Paris", id=n) for n, question in enumerate(answers, 1)]
    with ThreadPoolExecutor(1) as thread:  # A browser test may have left a loop running here.
        [log] = thread.submit(
            inspect_ai.eval,
            inspect_ai.Task(samples, scorer=scorers, epochs=epochs, name="capitals"),
            get_model(f"mockllm/{model}", custom_outputs=answer, memoize=False),
            log_dir=str(folder),
            display="none",
            log_format="eval" if epochs > 1 else "json",
        ).result()
    assert log.status == "success", log.error
    return log.location


@pytest.mark.slow
def test_inspects_own_logs_come_in_with_epochs_as_repeats(cli, tmp_path, monkeypatch):
    scorers = pytest.importorskip("inspect_ai.scorer")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    long = "Name the capital of France. " + "Take your time. " * 20
    right = {long: "It is Paris. " + "That is certain. " * 20, "Where is the Louvre?": "In Paris."}
    first = inspect_log(tmp_path / "logs", "good", right, scorers.includes(), epochs=2)
    inspect_log(tmp_path / "logs", "poor", right | {long: ""}, scorers.includes())
    added = cli("import logs --json")["added"]
    assert added == {"runs": 6, "items": 6, "ratings": 6}
    assert cli(f"import {first} --json")["added"]["runs"] == 0
    assert passes() == {"mockllm/good": 1, "mockllm/poor": 0.5}
    found = tables("study.db")
    assert set(found["items"]["source"]) == {f"{one.strip()}\n\nTarget: Paris" for one in right}
    assert set(found["items"]["text"]) == {
        *map(str.strip, right.values()),
        "(The output is empty.)",
    }
    assert (found["runs"]["seed"].nunique(), set(found["runs"]["judge"])) == (2, {"includes"})
    assert "In Paris." in set(found["ratings"]["comment"])
    assert "An audit of outcomes" in cli("round open")
    Path("r.yaml").write_text(briefs.RUBRIC)
    write("briefs.csv", [one | briefs.truth(one["text"]) for one in rows()])
    cli("import briefs.csv --judges j --scenario r.yaml")
    cli("report --html")
    page = Path("report.html").read_text()
    assert [name for name in ("poor", "gamma", "is best on “capitals”") if name not in page] == []

    @scorers.scorer(metrics=[])
    def graded():
        async def score(state, target):
            values = {"accuracy": 4, "invented": False, "overlap": 0.37}
            return scorers.Score(value=values, explanation="It names the city.")

        return score

    log = inspect_log(tmp_path / "more", "good", right, graded())
    said = cli(f"import {log} --scenario r.yaml --judges mine --study b.db")
    assert "the scores of overlap" in said
    assert passes("b.db") == {"mockllm/good": 1}
    assert "is a game" in cli(f"import {log} --scenario sastos --study b.db", 2)
