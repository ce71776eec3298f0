import csv
import io

from hypothesis import example, given
from hypothesis import strategies as st

from annotation.desks.access import Role
from annotation.exchange.export import TABLES
from tests.support import give, rater_desk, scripted_runs, seat_person, token_for


def read(study, name):
    return list(csv.DictReader(io.StringIO(TABLES[name](study).decode("utf-8-sig"), newline="")))


def test_the_tables_join_and_name_nobody(study, sastos):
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
    assert not any(b"Secret" in build(study) for build in TABLES.values())


def test_a_comment_comes_back_as_text_and_never_as_a_formula(study, sastos):
    scripted_runs(study, sastos, queue=True)
    desk = rater_desk(study, "Rater")
    sheet = desk.worklist().sheets[0]

    @given(st.text("=+-@'\",;\n\t a1é🕊", max_size=8).map(str.strip))
    @example('=HYPERLINK("x")')
    def check(comment):
        give(desk, sheet, sheet.item.questions[0].id, state="cant_tell", comment=comment)
        [row] = [row for row in read(study, "ratings") if row["rater_kind"] == "person"]
        assert not row["comment"].startswith(("=", "+", "-", "@", "\t"))
        assert (row["comment"].removeprefix("'"), row["value"]) == (comment, "")

    check()
