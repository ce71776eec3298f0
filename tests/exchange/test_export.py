import csv
import io
import json
import re
import zipfile

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotation.actions.desk import Role
from annotation.core.errors import InputError
from annotation.core.files import save, zipped
from annotation.exchange.bundle import BUNDLE, FORMATS, export
from annotation.exchange.tidy import tidy_tables
from annotation.people import baseline
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.questions.agreement.of_study import study_agreement
from annotation.rating import rulings
from annotation.reports import report_files
from annotation.reports.as_json import report_json
from annotation.reports.document import document
from annotation.scenarios import load_scenario
from annotation.study import Study
from annotation.study.people import Background
from tests.people.chairs import judged_person
from tests.support import (
    DRAFTS,
    all_calls,
    bring,
    chair_through,
    give,
    make_round,
    open_sheets,
    rater_desk,
    run_plan,
    scripted_runs,
    seat_desk,
    seat_person,
    token_for,
    work_through,
)

pytestmark = pytest.mark.slow

AWKWARD = st.lists(
    st.sampled_from([*"=+-@'\",;\n\t a1é🕊\x01\x1b\u2028\\", "_x000A_", "NA", "007", "#N/A", "{}"]),
    min_size=1,
    max_size=6,
).map("".join)


def read(study, name):
    text = export(study, "csv")[f"{name}.csv"].decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def report(study):
    found = report_json(study)
    return found | {"agreement": study_agreement(study).as_json()}


def exported(study, folder, file_format="csv"):
    save({folder / name: data for name, data in export(study, file_format).items()})
    return folder


def test_the_tables_join_and_the_codebook_has_every_column(study, sastos):
    scripted_runs(study, sastos, queue=True)
    token_for(study, "Secret Name", Role.CHAIR)
    seat_person(study, "Secret Name", "possible")
    runs, items, ratings = (read(study, name) for name in ("runs", "items", "ratings"))
    assert [(run["player"][:7], run["pass"]) for run in runs] == [("script/", "1"), ("person/", "")]
    assert [(run["version"], run["standing"], run["ending"]) for run in runs] == [
        ("possible", "", "consensus"),
        ("", "in_progress", ""),
    ]
    assert {item["run"] for item in items} == {runs[0]["run"]}
    assert {rating["item"] for rating in ratings} == {item["item"] for item in items}
    assert {rating["practice_grade"] for rating in ratings} == {"1"}
    drawn = read(study, "sample")
    assert {row["item"] for row in drawn} <= {item["item"] for item in items}
    assert {0 < float(row["probability"]) <= 1 for row in drawn} == {True}

    *tables, codebook = tidy_tables(study)
    described = {(row["table"], row["column"]) for row in codebook.rows}
    assert {(t.name, column) for t in tables for row in t.rows for column in row} <= described
    levels = {(row["applies_to"], str(row["code"])): row["meaning"] for row in codebook.rows}
    assert all(levels[r["question_hash"], r["value"]] == r["wording"] for r in ratings)


def test_no_file_names_a_person_even_where_they_signed(study, vendor):
    token_for(study, "Hidden Researcher", Role.RESEARCHER)
    chair = seat_desk(study, "Zoë Secret")
    chair_through(chair, chair.begin(), [f"{draft}\nZOË SECRET" for draft in DRAFTS])
    conduct(study, Rejudge(study, RejudgePlan(judge="local/judge")))
    make_round(study, minutes=3)
    rater = rater_desk(study, "Other Secret")
    give(rater, open_sheets(rater)[0], value=0, comment="Is this by Zoë Secret?")
    for file_format in FORMATS:
        for name, data in export(study, file_format).items():
            parts = [data]
            if name.endswith((".zip", ".xlsx")):
                archive = zipfile.ZipFile(io.BytesIO(data))
                parts = [archive.read(entry) for entry in archive.namelist()]
            assert not re.search(rb"(?i)secret\b|Hidden Res", b"".join(parts)), name


@settings(max_examples=6)
@given(words=st.lists(AWKWARD, min_size=4, max_size=4), file_format=st.sampled_from(FORMATS))
@example(words=['=HYPERLINK("x")', "@a\x01", "'-1\n+2", "_x000A_"], file_format="xlsx")
def test_export_then_import_gives_the_same_report(tmp_path_factory, sastos, words, file_format):
    folder = tmp_path_factory.mktemp("trip")
    with Study.open(folder / "study.db", create=True) as study:
        scripted_runs(study, sastos, "timid")
        chair = seat_desk(study, "A chair")
        run = chair_through(
            chair, chair.begin(), [f"{words[0]}\n{d}{words[1]}" for d in DRAFTS]
        ).run
        chair_through(chair, chair.begin(run), ai_help="substance")
        study.sittings.describe(chair.holder().pseudonym, Background(years=3, language=words[2]))
        make_round(study, minutes=3)
        for rater in (rater_desk(study, name) for name in "AB"):
            for number, sheet in enumerate(open_sheets(rater)):
                give(rater, sheet, value=number % 2, comment=words[3])
        out, expected = exported(study, folder / "out", file_format), report(study)
        tables = tidy_tables(study)
        assert not any(bring(study, out).added.values())

    with Study.open(folder / "copy.db", create=True) as copy:
        assert bring(copy, out).added["runs"] == 3
        assert not any(bring(copy, *out.iterdir()).added.values())
        assert report(copy) == expected
        assert tidy_tables(copy) == tables

    # The tables alone give back every text and rating, and none would run as a formula.
    (out / BUNDLE).unlink()
    with Study.scratch() as bare:
        bring(bare, out)
        assert {item.body for item in bare.items.all()} == {row["text"] for row in tables[2].rows}
        assert sorted((r.answer.value, r.answer.comment) for r in bare.ratings.current()) == sorted(
            (row["value"], row["comment"]) for row in tables[0].rows
        )
    for cell in cells_of(out):
        assert not (isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")))


def cells_of(folder):
    for path in folder.iterdir():
        if path.suffix == ".xlsx":
            sheets = openpyxl.load_workbook(path)
            yield from (cell for sheet in sheets for row in sheet.values for cell in row)
        elif path.suffix == ".csv":
            rows = csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""))
            yield from (cell for row in rows for cell in row)
        else:
            records = map(json.loads, path.read_bytes().splitlines())
            yield from (cell for record in records for cell in record.values())


def test_a_full_study_gives_the_same_written_report_and_merges(study, sastos, vendor, tmp_path):
    run_plan(study, players="local/qwen", judges="local/llama", runs=2)
    token_for(study, "Knows", Role.RESEARCHER)
    for name, years, language in [("Knows", 1, "x"), ("A", 30, "Arabic"), ("B", 5, "French")]:
        run = judged_person(study, name, "local/mistral").id
        person = study.people.pseudonym_of(name)
        study.sittings.describe(person, Background(years=years, language=language))
    baseline.exclude(study, run, "A reason.")
    baseline.exclude(study, run, None)
    seat_desk(study, "Playing").begin()
    conduct(study, Rejudge(study, RejudgePlan(people=True)))
    make_round(study, minutes=4)
    who = study.people.pseudonym_of("Knows")
    example = rulings.Example(1, words="We note it.")
    trial = rulings.propose(study, sastos, who, "condemnation", "A ruling.", [example]).trial
    for name in "CD":
        work_through(rater_desk(study, name), lambda sheet: 1)
    rulings.adopt(study, trial, who)
    out = exported(study, tmp_path / "out")

    def written(one):
        html = report_files.html(document(one))
        return re.sub(rb"(clip|gradient_)\d+", b"", html)  # Vega numbers these as it goes.

    with Study.open(tmp_path / "copy.db", create=True) as copy:
        bring(copy, out / BUNDLE)
        assert written(copy) == written(study)
        assert all_calls(copy) == all_calls(study)
        assert {invitation.revoked for invitation in copy.people.invitations()} == {True}
        assert copy.rounds.open_ones() == []

    # Into a study whose rubrics, rounds and prompts already have numbers of their own.
    with Study.open(tmp_path / "busy.db", create=True) as busy:
        scripted_runs(busy, load_scenario("floods"), queue=True)
        run_plan(busy, players="local/other", scenario="floods")
        bring(busy, out)
        assert report_json(busy, "sastos")["rows"] == report_json(study, "sastos")["rows"]
        assert all_calls(busy)[-9:] == all_calls(study)[-9:]

    zipfile.ZipFile(out / BUNDLE).extractall(tmp_path / "opened")
    [folder] = (tmp_path / "opened" / "scenarios").iterdir()
    assert load_scenario(folder).hash == sastos.hash


@pytest.mark.parametrize(
    ("entry", "change", "said"),
    [
        ("penholder.json", lambda _: '{"format": 999}', "its format is 999"),
        ("records/events.jsonl", lambda text: text.replace("forecast", "x"), "damaged"),
        ("records/events.jsonl", lambda text: text[:-9], r"events.jsonl, line \d+ is not"),
        ("records/runs.jsonl", lambda text: text.replace("seed", "x) --"), "unknown column"),
        ("records/runs.jsonl", lambda _: "", "do not fit together"),
        ("records/scenarios.jsonl", lambda text: text.replace("Sastos", "S"), "has been edited"),
    ],
)
def test_a_damaged_bundle_adds_nothing(study, sastos, tmp_path, entry, change, said):
    scripted_runs(study, sastos)
    archive = zipfile.ZipFile(io.BytesIO(export(study, "csv")[BUNDLE]))
    contents = {name: archive.read(name).decode() for name in archive.namelist()}
    (tmp_path / "b.zip").write_bytes(zipped(contents | {entry: change(contents[entry])}))
    with Study.scratch() as empty:
        with pytest.raises(InputError, match=said):
            bring(empty, tmp_path / "b.zip")
        assert (empty.runs.all(), empty.snapshots.latest()) == ([], {})
