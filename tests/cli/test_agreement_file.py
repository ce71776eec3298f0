import json

import pytest
from typer.testing import CliRunner

from annotation.cli import app
from annotation.core.errors import InputError
from tests.support import ROOT

REFERENCE = ROOT.parent / "shared" / "data" / "agreement"
CLEAN = "item,rater,value\n007,NA,1\n007,b,2\n7,NA,3\n7,b,3\n8,NA,1.5\n8,b,1\n9,b,2\n"


def run(*arguments):
    result = CliRunner().invoke(app, ["agreement", *map(str, arguments)], catch_exceptions=False)
    return (
        json.loads(result.stdout)["questions"]["value"] if "--json" in arguments else result.stdout
    )


def published(tmp_path, rows, level):
    """The figures for a table that has a row for each item and a column for each rater."""
    cells = (f"{i},r{r},{v}\n" for i, row in enumerate(rows) for r, v in enumerate(row) if v != ".")
    (tmp_path / "table.csv").write_text("item,rater,value\n" + "".join(cells))
    return run(tmp_path / "table.csv", "--level", level, "--json")


# Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: the binary example, and that of
# four observers with missing data. Each string is an observer.
TWO_OBSERVERS = ["0100000010", "1110010000"]
FOUR_OBSERVERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


@pytest.mark.parametrize(
    ("observers", "level", "alpha"),
    [
        (TWO_OBSERVERS, "nominal", 0.095),
        (FOUR_OBSERVERS, "nominal", 0.743),
        (FOUR_OBSERVERS, "ordinal", 0.815),
        (FOUR_OBSERVERS, "interval", 0.849),
        (FOUR_OBSERVERS, "ratio", 0.797),
    ],
)
def test_krippendorffs_examples(tmp_path, observers, level, alpha):
    assert round(published(tmp_path, zip(*observers, strict=True), level)["alpha"], 3) == alpha


def test_gwets_examples(tmp_path):
    """Gwet (2014), Handbook of Inter-Rater Reliability, as the R package irrCAC has them."""
    rows = list(zip(*FOUR_OBSERVERS, strict=True))
    found = [published(tmp_path, rows, level)["gwet_ac"] for level in ("nominal", "interval")]
    assert [round(value, 3) for value in found] == [0.775, 0.914]
    abstractors = ["11"] * 13 + ["22"] * 20 + ["23"] * 7 + ["32"] * 4 + ["33"] * 56
    [pair] = published(tmp_path, abstractors, "ordinal")["pairs"]
    kappas = [round(pair[name], 3) for name in ("kappa", "kappa_linear", "kappa_quadratic")]
    assert kappas == [0.796, 0.843, 0.892]


def test_the_worked_example_of_fleisss_kappa(tmp_path):
    """From Wikipedia's "Fleiss's kappa": how many of 14 raters chose each of five categories."""
    counts = [
        (0, 0, 0, 0, 14), (0, 2, 6, 4, 2), (0, 0, 3, 5, 6), (0, 3, 9, 2, 0), (2, 2, 8, 1, 1),
        (7, 7, 0, 0, 0), (3, 2, 6, 3, 0), (2, 5, 3, 2, 2), (6, 5, 2, 1, 0), (0, 2, 2, 3, 7),
    ]  # fmt: skip
    rows = ["".join(str(k) * n for k, n in enumerate(row, 1)) for row in counts]
    assert round(published(tmp_path, rows, "nominal")["fleiss_kappa"], 3) == 0.210


def test_shrout_and_fleisss_example(tmp_path):
    """Shrout and Fleiss (1979): six targets by four raters."""
    rows = [(9, 2, 5, 8), (6, 1, 3, 2), (8, 4, 6, 8), (7, 1, 2, 6), (10, 5, 6, 9), (6, 2, 4, 7)]
    expected = {"1,1": 0.17, "2,1": 0.29, "3,1": 0.71, "1,k": 0.44, "2,k": 0.62, "3,k": 0.91}
    found = published(tmp_path, rows, "interval")["icc"]
    assert {form: round(found[form], 2) for form in expected} == expected


@pytest.mark.slow
def test_outside_data_sets_where_this_machine_has_them():
    if not REFERENCE.exists():
        pytest.skip("the reference tables are not on this machine")
    for case in json.loads((REFERENCE / "expected.json").read_text()):
        found = run(REFERENCE / case["file"], *case["args"], "--json")
        for expected in case["expect"]:
            value = found
            for step in expected["path"]:
                value = value[step]
            assert value == pytest.approx(expected["value"], abs=expected["tolerance"]), expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace(",", ";").replace("1.5", "1,5").replace("\n", "\r\n"), "utf-16"),
        (
            "Panel ratings, June\n\n" + CLEAN.replace("item,rater,value", '"Unit", Coder ,SCORE'),
            "utf-8-sig",
        ),
        (CLEAN.replace(",", "\t").replace("\t3", "\t3 - déplore") + "\t\t\n9\tNA\tn/a\n", "cp1252"),
        (CLEAN.replace("\n", ",\n").replace("2,", "2.0,") + "item,rater,value,\n7,b,3\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / "saved.csv").write_bytes(text.encode(encoding))
    clean, saved = (
        run(tmp_path / name, "--json") | {"cant_tell": 0} for name in ("clean.csv", "saved.csv")
    )
    assert (saved, clean["items"], clean["pairs"][0]["a"]) == (clean, 4, "NA")
    assert "Cohen's kappa" in run(tmp_path / "saved.csv")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("item,rater\n1,a\n", "no column 'value'"),
        ("item,rater,value,value\n1,a,1,2\n", "header 'value' is repeated"),
        ("Title\nitem,rater,value\n1,a,1\n\n1,a,2\n", "Row 5 .* second, different answer"),
        ("item,rater,value\n1,a,1,5\n", "row 2: it has more cells"),
        ('item,rater,value\n1,"a,1\n2,b,1\n', "row 2: unexpected end"),
        ("item,rater,value\n1,a,1\n1,b,03-Apr\n", "Row 3 .* turned into a date"),
        ("", "has no ratings"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_by_row_and_cause(tmp_path, text, said):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        run(tmp_path / "bad.csv")
