"""Other programs' exports are read right, or the reader names what it cannot know."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from annotation.cli.common import hints_from
from annotation.core.errors import InputError
from annotation.exchange import grids
from annotation.questions.agreement.frames import agreement
from tests.exchange.test_tables import answers, frame, write

SAMPLES = Path(__file__).with_name("samples")
WHEN = "2026-03-02 09:10:00"


@pytest.mark.parametrize(
    ("number", "raters", "alpha"),
    [
        ("01", 3, 0.808989),
        ("02", 3, 0.727564),
        ("03", 3, 0.907609),
        ("04", 18, 0.920785),
        ("05", 3, 0.896799),
        ("06", 3, 0.803636),
        ("07", 3, 0.51449),
        ("08", 3, 0.738225),
        ("09", 3, 0.680974),
        ("11", 3, 0.758688),
    ],
)
def test_each_sample_gives_the_krippendorff_packages_alpha(number, raters, alpha):
    [path], level = SAMPLES.glob(f"{number}_*"), "nominal" if number == "01" else None
    [found] = agreement(frame(path, level=level), level=level).as_json()["questions"].values()
    assert (found["items"], found["raters"], found["cant_tell"]) == (6, raters, 0)
    assert found["alpha"] == pytest.approx(alpha, abs=1e-6)


def test_the_cause_of_a_refusal_is_named():
    with pytest.raises(InputError, match="all 3 responses are previews, tests or spam"):
        frame(SAMPLES / "10_only_test_responses.csv")
    with pytest.raises(InputError, match=r"Row 3 .*value '3'.* a number among words"):
        agreement(frame(SAMPLES / "01_stray_number.csv"))
    path = SAMPLES / "02_qualtrics_participant_id.csv"
    assert frame(path, columns={"participant_id": "ignore"})["rater"].nunique() == 6


# Each layout takes rows by rater, with their items, and gives a header, rows and how a place reads.


def by_item(items, table):
    return ["Annotator", *items], [[rater, *row] for rater, row in table.items()]


def by_rater(items, table):
    return ["Item", *table], [list(row) for row in zip(items, *table.values(), strict=True)]


def one_a_row(items, table):
    rows = [[i, r, v] for r, row in table.items() for i, v in zip(items, row, strict=True)]
    return ["item", "rater", "score"], rows


def google(items, table):
    header, rows = by_item(items, table)
    return ["Zeitstempel", "Ihr Name", *header[1:]], [["02.03.2026 09:10:00", *row] for row in rows]


def google_grid(items, table):
    header, rows = google(items, table)
    return [*header[:2], *(f"How firm? [{item}]" for item in items)], rows


def microsoft(items, table):
    header = ["ID", "Heure de début", "Heure de fin", "Adresse de messagerie", "Nom", *items]
    rows = by_item(items, table)[1]
    return header, [[n, WHEN, WHEN, "anonymous", *row] for n, row in enumerate(rows, 1)]


def qualtrics(items, table):
    header = ["StartDate", "Status", "Finished", "ResponseId", "RecipientEmail", *items]
    rows = by_item(items, table)[1]
    rows = [[WHEN, 0, 1, f"R_{n}", *row] for n, row in enumerate(rows)]
    return header, [*rows, [WHEN, 1, 1, "R_x", "", *[5] * len(items)]]


def qualtrics_legacy(items, table):
    header = [*(f"V{n}" for n in range(1, 11)), *items]
    rows = by_item(items, table)[1]
    return header, [
        [f"R_{n}", "Default", "", "", rater, "", 0, WHEN, WHEN, 1, *row]
        for n, (rater, *row) in enumerate(rows)
    ]


def mturk(items, table):
    header = ["HITId", "Title", "WorkerId", "AssignmentStatus", "Answer.firmness"]
    rows = [[i, "Rate", r, "Approved", v] for i, r, v in one_a_row(items, table)[1]]
    return header, [*rows, [items[0], "Rate", "cheat", "Rejected", 1]]


def label_studio(items, table):
    rows = one_a_row(items, table)[1]
    cells = [[n, r, i, v and json.dumps([{"rating": v}])] for n, (i, r, v) in enumerate(rows)]
    return ["annotation_id", "annotator", "id", "firmness"], cells


LAYOUTS = [
    by_item, by_rater, one_a_row, google, google_grid, microsoft, qualtrics, qualtrics_legacy,
    mturk, label_studio,
]  # fmt: skip
STRAYS = {
    "What is your age?": lambda n: 23 + 7 * n,
    "Gender": lambda n: 1 + n % 2,
    "Wie lange im Amt": lambda n: 12 + 9 * n,
    "Nummer": lambda n: 101 + n,
    "Ward": lambda n: ["North", "South"][n % 2],
    "Elapsed": lambda n: 3.25 + n,
    "Anything else?": lambda n: f"I found statement {n} rather hard to read, and longer than most.",
    "Blank": lambda _: "",
}


def saved(folder, layout, header, rows, suffix):
    """Qualtrics has more rows of header: the wording, in Dutch, and import ids."""
    if layout in {qualtrics, qualtrics_legacy}:
        own = 5 if layout is qualtrics else 10
        tags = [*header[:own], *(f"Q{n}" for n in range(len(header) - own))]
        ids = [json.dumps({"ImportId": f"QID{tag}"}) for tag in tags]
        worded = [*(f"Veld {'x' * n}" for n in range(own)), *header[own:]]
        header, rows = tags, [worded, *[ids] * (layout is qualtrics and suffix == "csv"), *rows]
    return write(folder / f"t.{suffix}", [header, *rows])


def advised(message):
    """The options that a refusal offers for leaving something out, as the command reads them."""
    columns = [shlex.split(one)[0] for one in re.findall(r'--column ("[^"]*=ignore")', message)]
    missing = re.search(r"--missing=(\S*\d)", message)
    return vars(hints_from(columns, {"missing": missing and missing[1]}))


@settings(max_examples=300)
@given(
    st.randoms(use_true_random=False),
    st.sampled_from(LAYOUTS),
    st.lists(st.sampled_from(list(STRAYS)), unique=True, max_size=2),
    st.sampled_from([None, None, -999, 99, 45]),
    st.sampled_from(["csv", "xlsx"]),
)
def test_a_known_table_comes_back_or_the_stray_is_named(
    tmp_path_factory, luck, layout, strays, code, suffix
):
    luck = random.Random(luck.random())
    items = [f"Statement {n}" for n in range(luck.randint(4, 7))]
    truth = [luck.randint(1, 5) for _ in items]
    table = {
        rater: [luck.choice([one, one, max(1, one - 1), min(5, one + 1)]) for one in truth]
        for rater in ["amber", "birch", "cedar", "dell", "elm"][: luck.randint(3, 5)]
    }
    table["birch"][1] = ""
    known = {(i, r): v for r, row in table.items() for i, v in zip(items, row, strict=True) if v}
    table["birch"][1] = code or ""
    header, rows = layout(items, table)
    for name in strays:
        header, rows = [*header, name], [[*row, STRAYS[name](n)] for n, row in enumerate(rows)]
    path, hints = saved(tmp_path_factory.getbasetemp(), layout, header, rows, suffix), {}

    def read():
        found = frame(path, **hints)
        if "question" in found and found["question"].nunique() > 1:
            found = found[found["question"] == "firmness"]  # Any other is reported by itself.
        return {(i, r): float(v) for i, r, v in found[["item", "rater", "value"]].to_numpy() if v}

    for _ in range(3):
        try:
            found = read()
        except InputError as error:
            named = set(re.findall(r"The column '(.*?)' |'(-?\d+)' lies off", str(error)))
            assert named
            assert {a or b for a, b in named} <= {*strays, str(code)}
            said = advised(str(error))
            hints["columns"] = hints.get("columns", {}) | said["columns"]
            hints["missing"] = said["missing"] or hints.get("missing", ())
        else:
            event("asked" if hints else "read at once")
            assert found == known
            return
    pytest.fail("Its advice did not work.")


MATRIX = [[1, 1, 2, 2, 4, 4, 5, 5], [1, 2, 2, 2, 4, 5, 5, 5], [1, 1, 2, "NA", 4, 4, 5, 5]]


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
@pytest.mark.parametrize("rows", [MATRIX, list(zip(*MATRIX, strict=True))])
def test_a_bare_matrix_keeps_its_first_row_either_way_round(tmp_path, rows, delimiter):
    found = frame(write(tmp_path / "t.csv", rows, delimiter))
    assert (found["item"].nunique(), found["rater"].nunique(), len(found)) == (8, 3, 24)


def test_a_matrix_may_begin_with_a_gap_and_a_form_may_end_with_its_means(tmp_path):
    assert len(frame(write(tmp_path / "t.csv", [["", *MATRIX[0][1:]], *MATRIX[1:]]))) == 23
    rows = [["Timestamp", "p", "q"], ["-", "-", "-"], [WHEN, 1, 2], [WHEN, 3, 2], ["Mean", 2, 2]]
    assert list(frame(write(tmp_path / "t.csv", rows))["value"]) == list("1232")


def test_a_matrix_that_could_be_either_way_round_is_asked_about(tmp_path):
    path = write(tmp_path / "t.csv", [row[1:5] for row in MATRIX])
    with pytest.raises(InputError, match="--rows items or --rows raters"):
        frame(path)
    assert [frame(path, rows=rows)["rater"].nunique() for rows in ("items", "raters")] == [4, 3]


@pytest.mark.parametrize(
    "data",
    [
        {"a": {"p": 1, "q": 2, "r": None}, "b": {"p": 3}},
        {"a": {"p": {"tone": 1}, "q": {"tone": 2}}, "b": {"p": {"tone": 3}}},
        {"item": {"0": "p", "1": "q", "2": "p"}, "rater": dict(zip("012", "aab", strict=True))}
        | {"value": {"0": 1, "1": 2, "2": 3}},
        {"item": list("pqp"), "rater": list("aab"), "value": [1, 2, 3]},
        {"columns": ["item", "a", "b"], "data": [["p", 1, 3], ["q", 2, None]]},
    ],
)
def test_json_in_the_shapes_that_people_write(tmp_path, data):
    (tmp_path / "t.json").write_text(json.dumps(data))
    assert answers(tmp_path / "t.json") == {("p", "a"): 1, ("q", "a"): 2, ("p", "b"): 3}


def test_mturk_with_several_texts_to_a_hit_or_with_radio_buttons(tmp_path):
    header = ["HITId", "WorkerId", "Input.text1", "Input.text2", "Answer.tone1", "Answer.tone2"]
    path = write(tmp_path / "t.csv", [header, ["h", "w", "a", "b", 1, 2]])
    assert answers(path) == {("h/1", "w"): 1, ("h/2", "w"): 2}
    form = json.dumps([{"tone": {"firm": True, "soft": False}}])
    path = write(path, [["HITId", "WorkerId", "Answer.taskAnswers"], ["h", "w", form]])
    assert answers(path) == {("h", "w"): "firm"}


def test_no_column_of_answers_is_dropped_for_its_name(tmp_path):
    rows = [["item", "Max", "Judge", "Ann"], ["p", 1, 2, 3], ["q", 4, 4, 5]]
    assert set(frame(write(tmp_path / "t.csv", rows))["rater"]) == {"Max", "Judge", "Ann"}
    rows = [["item", "rater", "Tone", "Length"], ["p", "a", 1, 2], ["p", "b", 2, 4]]
    assert set(frame(write(tmp_path / "t.csv", rows))["question"]) == {"Tone", "Length"}
    rows = [["item", "rater", "score", "fluency"], *(["p", "a", 1, 2], ["p", "b", 1, 3])]
    path = write(tmp_path / "t.csv", [*rows, ["q", "a", 2, 3], ["q", "b", 3, 3]])
    with pytest.raises(InputError, match="'fluency' may hold answers too"):
        frame(path)
    both = frame(path, columns={"score": "answers", "fluency": "answers"})
    assert set(both["question"]) == {"score", "fluency"}


def test_a_slider_is_not_taken_for_strays(tmp_path):
    rows = [["rater", "p1", "p2", "p3", "p4"], ["a", 5, 20, 90, 55], ["b", 10, 15, 100, 40]]
    assert len(frame(write(tmp_path / "t.csv", rows))) == 8


def test_the_limits_are_where_they_are_said_to_be(tmp_path, monkeypatch):
    rows = [["item", "a", "b"], ["p", 1, 2], ["q", 2, 2]]
    assert len(frame(write(tmp_path / "t.csv", [["A title"]] * grids.HEADER_WITHIN + rows))) == 4
    monkeypatch.setattr(grids, "MAX_RATINGS", 3)
    for many in (rows, [["item", "rater", "value"], *(["p", r, 1] for r in "abcd")]):
        with pytest.raises(InputError, match="more than 3 ratings"):
            frame(write(tmp_path / "t.csv", many))


@pytest.mark.parametrize(
    ("name", "encoding"), [("Иванов", "cp1251"), ("Müller", "cp1252"), ("José", "utf-16-le")]
)
def test_an_encoding_need_not_be_named(tmp_path, name, encoding):
    path = write(tmp_path / "t.csv", [["item", "value", "rater"], ["p", 1, name]], ",", encoding)
    assert answers(path) == {("p", name): 1}
