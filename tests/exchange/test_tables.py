"""Every shape of table gives the same ratings, and a doubtful one is refused by row and cause."""

import csv
import io
import json
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.errors import InputError
from annotation.core.spelling import level_of, meanings
from annotation.exchange import grids
from annotation.exchange.columns import Hints
from annotation.exchange.proposals import ratings_in
from annotation.exchange.sources import Source
from annotation.questions.agreement.frames import agreement
from tests.support import ROOT

INPUTS = ROOT.parent / "shared" / "data" / "inputs"
ITEMS, RATERS = ["007", "7", "é x"], ["NA", "none", "b"]
tables = st.dictionaries(
    st.tuples(st.sampled_from(ITEMS), st.sampled_from(RATERS)), st.integers(0, 5), min_size=4
)


def frame(path, **hints):
    _, found = ratings_in(Source(path, path.name, hints.get("encoding")), Hints(**hints), {})
    return found.for_agreement()


def answers(path, **hints):
    rows = frame(path, **hints)
    values = meanings(list(rows["value"]), None)
    keys = zip(rows["item"], rows["rater"], strict=True)
    return {key: value for key, value in zip(keys, values, strict=True) if value is not None}


def write(path, rows, delimiter=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))
    return path


def long(cell):
    return [["Unit ID", "CODER", "Score (0-5)", "Notes"]] + [
        [i, r, cell(i, r), "a, b; c"] for i in ITEMS for r in RATERS
    ]


def by_rater(cell):
    rows = [[i, *(cell(i, r) for r in RATERS), 2.5] for i in ITEMS]
    return [["Passage", *RATERS, "Mean"], *rows, ["Average", 1, 2, 3, 2]]


def by_item(cell):
    return [["Annotator", *ITEMS]] + [[r, *(cell(i, r) for i in ITEMS)] for r in RATERS]


def by_question(cell):
    return [["item", "rater", "Tone"]] + [[i, r, cell(i, r)] for i in ITEMS for r in RATERS]


def forms(cell):
    header = ["Timestamp", "Your name", "Years of service", *(f"How firm? [{i}]" for i in ITEMS)]
    return [header] + [
        ["2026/03/02 1:15:07 PM", r, 3, *(cell(i, r) for i in ITEMS)] for r in RATERS
    ]


def qualtrics(cell):
    return [
        ["StartDate", "Status", "Finished", "ResponseId", "Q1", "Q2_1", "Q2_2", "Q2_3"],
        ["Start Date", "Response Type", "Finished", "Response ID", "Name"]
        + [f"How firm? - {i}" for i in ITEMS],
        ['{"ImportId":"startDate"}', *['{"ImportId":"x"}'] * 7],
        ["2026-03-01", "Survey Preview", "True", "R_0", "NA", 5, 5, 5],
        *(
            ["2026-03-02", "IP Address", "True", f"R_{r}", r, *(cell(i, r) for i in ITEMS)]
            for r in RATERS
        ),
    ]


@pytest.mark.slow
@given(
    tables,
    st.sampled_from([long, by_rater, by_item, by_question, forms, qualtrics]),
    st.sampled_from(["{}", "{}.0", "{},0", " {} ", "{} - words", "{}: words", "words ({})", None]),
    st.sampled_from(["", "n/a", "N/A", "-"]),
    st.sampled_from([",", ";", "\t", "xlsx"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([[], [["Panel ratings, June"], []], [["Rater", "three of them"]]]),
)
def test_any_shape_saved_any_way_gives_the_same_answers(
    tmp_path_factory, given_, shape, spelling, missing, delimiter, encoding, title
):
    def cell(item, rater):
        if (value := given_.get((item, rater))) is None:
            return missing
        return spelling.format(value) if spelling else value

    rows = shape(cell)
    path = tmp_path_factory.getbasetemp() / ("t.xlsx" if delimiter == "xlsx" else "t.csv")
    assert answers(write(path, [*title, *rows[:-1], [], rows[-1]], delimiter, encoding)) == given_


@pytest.mark.slow
def test_the_reference_cases():
    if not INPUTS.exists():
        pytest.skip("the reference files are not on this machine")

    def figures(name):
        [found] = agreement(frame(INPUTS / name), level="ordinal").as_json()["questions"].values()
        return [found["items"], found["raters"], round(found["alpha"], 9)]

    for case in json.loads((INPUTS / "expected.json").read_text()):
        if case.get("same_as_clean"):
            assert figures(case["file"]) == figures("clean.csv")
        else:
            with pytest.raises(InputError, match=case["refused_naming"]):
                figures(case["file"])


def test_label_studio_and_json_records(tmp_path):
    def annotation(who, value, **more):
        result = [
            {"from_name": "tone", "value": value},
            {"from_name": "span", "value": {"start": 0, "choices": ["x"]}},
        ]
        return {"completed_by": who, "result": result, **more}

    done = [
        annotation({"id": 1, "email": "a"}, {"choices": ["3 - firm"]}),
        annotation(2, {"rating": 0}),
        annotation(3, {"rating": 5}, was_cancelled=True),
    ]
    task = {"id": 9, "data": {"text": "Words."}, "annotations": done, "drafts": done[2:]}
    (tmp_path / "full.json").write_text(json.dumps([task, task]))
    records = [{"id": 9, "annotator": "a", "tone": 3}, {"id": 9, "annotator": 2, "tone": 0.0}]
    (tmp_path / "min.json").write_text(json.dumps(records))
    (tmp_path / "lines.jsonl").write_text("\r\n\r\n".join(map(json.dumps, records)), "utf-16")
    for path in tmp_path.iterdir():
        assert answers(path) == {("9", "a"): 3, ("9", "2"): 0}


def test_a_workbook_as_people_format_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for rater in ("a", "b"):
        sheet = book.create_sheet(rater)
        for row in (["item", "question", "score"], [7, "x", 1], [None, "y", True]):
            sheet.append(row)
        sheet["A2"].number_format = "000"
        sheet.merge_cells("A2:A3")
    book.save(tmp_path / "t.xlsx")
    found = frame(tmp_path / "t.xlsx")[["rater", "item", "question", "value"]]
    assert found.to_numpy().tolist() == [
        [rater, "007", *rest] for rater in "ab" for rest in (["x", "1"], ["y", "True"])
    ]
    book["b"]["A1"], book["b"]["B1"] = "unit", "coder"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=r"sheets 'a' and 'b'. Name the sheet"):
        frame(tmp_path / "t.xlsx")
    assert len(frame(tmp_path / "t.xlsx", sheet="B")) == 2


def test_a_wrong_guess_can_be_corrected(tmp_path):
    rows = [["Документ", "Кто", "Балл", "score"], ["p1", "Анна", 1, 9], ["p1", "АННА ", 1, 9]]
    path = write(tmp_path / "t.csv", rows, ";", "cp1251")
    columns = {"документ": "item", "Кто": "rater", "Балл": "value"}
    assert answers(path, columns=columns, encoding="cp1251") == {("p1", "Анна"): 1}


def test_what_describes_a_row_is_no_rater(tmp_path):
    (tmp_path / "t.csv").write_text(
        "```csv\nitem,Model,a,b,Notes,Remarks\n,,-,-\np,gpt,1,2,x,3\n```\n"
    )
    assert answers(tmp_path / "t.csv", yes=True) == {("p", "a"): 1, ("p", "b"): 2}
    with pytest.raises(InputError, match="has no ratings"):
        frame(write(tmp_path / "t.csv", [["item", "a", "b"]]))


def test_ids_that_differ_in_case_are_one_unless_someone_rated_both(tmp_path):
    header = ["item", "rater", "value"]
    assert len(set(frame(write(tmp_path / "t.csv", [header, "aa1", "Ab2"]))["item"])) == 1
    assert len(set(frame(write(tmp_path / "t.csv", [header, "aa1", "Aa2"]))["item"])) == 2


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("t.xlsx", date(2026, 4, 3), "Row 3 .* turned into a date"),
        ("t.xlsx", "=B1", "cell C3 has a formula that was never calculated"),
        *(("t.csv", d, "Row 3 .* turned into a date") for d in ("3-Apr", "03.04.26", "3/4/2026")),
        ("t.csv", "3 or 4", "Row 3 .*'3 or 4'"),
        ("t.csv", "3-4", "Row 3 .*'3-4'"),
        ("t.csv", "1,234", "row 3: '1,234' may have"),
    ],
)
def test_a_doubtful_value_is_refused(tmp_path, name, value, said):
    rows = [["item", "rater", "value"], ["p", "a", 1], ["p", "b", value]]
    with pytest.raises(InputError, match=said):
        agreement(frame(write(tmp_path / name, rows)))


def test_none_is_a_level_and_an_empty_cell_is_not():
    assert meanings(["none", "0 - None", "", "n/a", "2"], None) == [0, 0, None, None, 2]
    assert meanings(["None", "1 - some", "NA"], ["none", "some"]) == ["none", "some", None]
    assert meanings(["NA", "n/a"], ["NA", "EU"]) == ["na", None]
    assert meanings(["Yes", "n", "TRUE", "0"], None) == [1, 0, 1, 0]
    wordings = ["None", "Notes the events", "Deplores"]
    spellings = ["none", "2 - deplores", "1,0", "n/a", "Notes  the events"]
    assert [level_of(text, wordings) for text in spellings] == [0, 2, 1, None, 1]
    assert level_of("1", ["1", "2", "3"]) == 0
    for text, said in [
        ("3", "off the scale"),
        ("1.5", "off the scale"),
        ("3 - deplores", "level 2"),
    ]:
        with pytest.raises(ValueError, match=said):
            level_of(text, wordings)


def test_what_is_past_a_limit_is_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 20_000_000)
    (tmp_path / "deep.json").write_text("[" * 60 + "]" * 60)
    (tmp_path / "deeper.json").write_text("[" * 100_000)
    (tmp_path / "old.xlsx").write_bytes(b"\xd0\xcf\x11\xe0")
    (tmp_path / "cut.xlsx").write_bytes(
        write(tmp_path / "big.xlsx", [list("abc")] * 9).read_bytes()[:900]
    )
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(200_000_001)
    monkeypatch.setattr(grids, "MAX_CELLS", 20)
    for name, said in {
        "bomb.xlsx": "unpacks to more",
        "deep.json": "nested deeper",
        "deeper.json": "nested deeper",
        "old.xlsx": "old Office format",
        "cut.xlsx": "damaged",
        "huge.csv": "larger than the limit",
        "big.xlsx": "more than 20 cells",
    }.items():
        with pytest.raises(InputError, match=said):
            frame(tmp_path / name)
