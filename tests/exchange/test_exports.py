"""Other programs' exports are read right, or the reader names what it cannot know."""

import json
from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    ("number", "said", "items", "alpha"),
    [
        ("20", {}, 8, 0.166667),
        (
            "21",
            {"columns": {"idx": "item", "annotator*": "answers"}, "level": "nominal"},
            8,
            0.265957,
        ),
        ("22", {"yes": True}, 20, 0.540601),
        ("23", {}, 8, 0.361111),
        ("24", {}, 8, 0.821798),
        ("25", {"yes": True}, 8, 0.894593),
        ("26", {"yes": True}, 8, 0.872222),
        ("27", {}, 8, 0.911847),
        ("28", {}, 8, 0.520833),
        ("41", {}, 8, 0.842871),
        ("42", {"yes": True}, 8, 0.378378),
        ("43", {}, 8, 0.761424),
    ],
)
def test_a_sample_gives_its_alpha_at_once_or_only_when_accepted(number, said, items, alpha):
    [path] = SAMPLES.glob(f"{number}_*")
    figures = agreement(frame(path, **said), level=said.get("level")).as_json()
    [found] = figures["questions"].values()
    assert (found["items"], found["raters"]) == (items, 3)
    assert found["alpha"] == pytest.approx(alpha, abs=1e-6)
    if "yes" in said:
        with pytest.raises(InputError, match=f"is not read yet.* {items} items, 3 raters, 1 q"):
            frame(path)


@pytest.mark.parametrize("said", [{}, {"yes": True}, {"columns": {"*r*": "answers"}}])
def test_a_repeated_header_is_never_a_second_rater(said):
    with pytest.raises(InputError, match="two columns called 'kestrel'"):
        frame(SAMPLES / "45_same_header_twice.csv", **said)


def test_the_cause_of_a_refusal_is_named():
    with pytest.raises(InputError, match="all 3 responses are previews, tests or spam"):
        frame(SAMPLES / "10_only_test_responses.csv")
    with pytest.raises(InputError, match=r"Row 3 .*value '3'.* a number among words"):
        agreement(frame(SAMPLES / "01_stray_number.csv"))
    path = SAMPLES / "02_qualtrics_participant_id.csv"
    assert frame(path, columns={"participant_id": "ignore"})["rater"].nunique() == 6


MATRIX = [[1, 1, 2, 2, 4, 4, 5, 5], [1, 2, 2, 2, 4, 5, 5, 5], [1, 1, 2, "NA", 4, 4, 5, 5]]


@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
@pytest.mark.parametrize("rows", [MATRIX, list(zip(*MATRIX, strict=True))])
def test_a_bare_matrix_keeps_its_first_row_either_way_round(tmp_path, rows, delimiter):
    found = frame(write(tmp_path / "t.csv", rows, delimiter), yes=True)
    assert (found["item"].nunique(), found["rater"].nunique(), len(found)) == (8, 3, 24)


def test_a_matrix_may_begin_with_a_gap_and_a_form_may_end_with_its_means(tmp_path):
    assert (
        len(frame(write(tmp_path / "t.csv", [["", *MATRIX[0][1:]], *MATRIX[1:]]), yes=True)) == 23
    )
    rows = [["Timestamp", "p", "q"], ["-", "-", "-"], [WHEN, 1, 2], [WHEN, 3, 2], ["Mean", 2, 2]]
    assert list(frame(write(tmp_path / "t.csv", rows))["value"]) == list("1232")


def test_a_matrix_that_could_be_either_way_round_is_asked_about(tmp_path):
    path = write(tmp_path / "t.csv", [row[1:5] for row in MATRIX])
    with pytest.raises(InputError, match=r"(?s)No header says what the rows are.*--rows raters"):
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
    assert answers(tmp_path / "t.json", yes=True) == {("p", "a"): 1, ("q", "a"): 2, ("p", "b"): 3}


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
    with pytest.raises(InputError, match="No role is known for 'fluency'"):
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


GIVEN = [("p", "a", 1), ("p", "b", 2), ("q", "a", 3), ("q", "b", 3)]
HASHES = {"_input_hash": 1, "_task_hash": 2}


def by_record(make):
    return [make(item, [(r, v) for i, r, v in GIVEN if i == item]) for item in "pq"]


@pytest.mark.parametrize(
    "records",
    [
        by_record(
            lambda item, own: {
                "id": item,
                "fields": {"text": "Words."},
                "suggestions": {"tone": {"value": 5}},
                "responses": {
                    "tone": [{"value": v, "user_id": r} for r, v in own],
                    "spans": [{"value": [{"start": 0, "end": 2}], "user_id": "a"}],
                    "why": [{"value": f"I found {item} hard to read.", "user_id": "a"}],
                },
            }
        ),
        by_record(
            lambda item, own: {
                "id": item,
                "_server_id": "x",
                "tone.responses": [*(v for _, v in own), 5],
                "tone.responses.users": [*(r for r, _ in own), "c"],
                "tone.responses.status": ["submitted", "submitted", "draft"],
            }
        ),
        [
            {
                "id": i,
                "user_id": r,
                "label_annotations": {"tone": {f"scale_{v}": "on"}, "why": {"text_box": "Hm"}},
                "span_annotations": {},
            }
            for i, r, v in GIVEN
        ],
        [
            {"instance_id": i, "user_id": r, "labels": {"tone": {v: v}}, "spans": {}, "links": {}}
            for i, r, v in GIVEN
        ],
        [
            HASHES | {"id": i, "_session_id": r, "accept": [v], "answer": button}
            for i, r, v, button in [*((*one, "accept") for one in GIVEN), ("p", "c", 5, "ignore")]
        ],
    ],
    ids=["Argilla", "Argilla flattened", "Potato 1", "Potato 2", "Prodigy"],
)
def test_a_platforms_records_are_read_at_once(tmp_path, records):
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert answers(tmp_path / "t.jsonl") == {(item, rater): v for item, rater, v in GIVEN}


def test_prodigys_buttons_answer_a_label_and_are_no_rating_of_marked_spans(tmp_path):
    def saved(**more):
        buttons = {"a": "accept", "b": "reject", "c": "ignore"}
        tasks = [HASHES | more | {"_annotator_id": r, "answer": b} for r, b in buttons.items()]
        (tmp_path / "t.json").write_text(json.dumps(tasks))
        return tmp_path / "t.json"

    assert answers(saved(label="FIRM")) == {("1", "a"): "yes", ("1", "b"): "no"}
    with pytest.raises(InputError, match="only free text or marked spans"):
        frame(saved(_view_id="ner_manual"))
    with pytest.raises(InputError, match="several choices in one answer"):
        frame(saved(accept=["y", "x"]))
    assert answers(saved(accept=["y", "x"]), yes=True) == {("1", "a"): "x + y"}


def test_a_column_for_each_choice_is_one_answer(tmp_path):
    rows = [["instance_id", "user_id", "tone.firm", "tone.soft", "tone._spans"]]
    rows += [["p", "a", "firm", "", "[]"], ["p", "b", "", "2", "[]"]]
    assert answers(write(tmp_path / "t.csv", rows)) == {("p", "a"): "firm", ("p", "b"): "soft"}
    rows = [["Respondent ID", "Collector ID", "p", "", "q", ""], ["", "", *["Firm", "Soft"] * 2]]
    rows += [[1, 9, "Firm", "", "", "Soft"], [2, 9, "", "Soft", "", "Soft"]]
    assert list(answers(write(tmp_path / "t.csv", rows)).values()) == ["firm", *["soft"] * 3]


def test_a_table_with_potatos_first_headers_is_not_read_as_potatos(tmp_path):
    rows = [["instance_id", "user_id", "answer.tone"], *GIVEN]
    assert answers(write(tmp_path / "t.csv", rows)) == {(i, r): v for i, r, v in GIVEN}
