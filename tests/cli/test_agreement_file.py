import json

import pytest
from typer.testing import CliRunner

from annotation.cli import app
from annotation.errors import InputError
from tests.support import ROOT

REFERENCE = ROOT.parent / "shared" / "data" / "agreement"
CLEAN = "item,rater,value\n007,NA,1\n007,b,2\n7,NA,3\n7,b,3\n8,NA,1.5\n8,b,1\n9,b,2\n"


def run(*arguments):
    result = CliRunner().invoke(app, ["agreement", *map(str, arguments)], catch_exceptions=False)
    return (
        json.loads(result.stdout)["questions"]["value"] if "--json" in arguments else result.stdout
    )


def test_every_published_and_reference_value():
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
        ("item,rater,value,value\n1,a,1,2\n", "two columns called 'value'"),
        ("Title\nitem,rater,value\n1,a,1\n\n1,a,2\n", "Row 5 .* second, different answer"),
        ("item,rater,value\n1,a,1,5\n", "row 2: it has more cells"),
        ('item,rater,value\n1,"a,1\n2,b,1\n', "row 2: unexpected end"),
        ("item,rater,value\n1,a,1\n1,b,03-Apr\n", "Row 3 .* turned into a date"),
        ("", "no column 'item'"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_by_row_and_cause(tmp_path, text, said):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=said):
        run(tmp_path / "bad.csv")
