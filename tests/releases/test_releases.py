"""A study that a release stored opens, whole, in this one."""

import gzip
import json

import pytest

from annotation.desks.seat import SeatDesk
from annotation.doctor import examine
from annotation.evidence import logs_in
from annotation.study import Study
from annotation.study.file import FORMAT
from tests.releases.freeze import HERE, contents, play_on

FROZEN = sorted(file.name.partition(".")[0] for file in HERE.glob("*.sqlite.gz"))


def test_todays_format_is_frozen():
    assert f"format-{FORMAT}" in FROZEN


@pytest.mark.parametrize("name", FROZEN)
def test_it_reports_the_same_and_its_links_and_runs_go_on(name, path):
    path.write_bytes(gzip.decompress((HERE / f"{name}.sqlite.gz").read_bytes()))
    path.chmod(0o600)
    expected, found = (
        json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes())),
        contents(path),
    )
    assert {row["scenario"] for row in expected["rows"]} >= {
        "sastos",
        "harbour",
        "price",
        "cloud-storage",
    }
    for then, now in zip(expected["rows"], found["rows"], strict=True):
        assert {key: now[key] for key in then} == pytest.approx(then)
    assert (found["answers"], found["sizes"]) == (expected["answers"], expected["sizes"])
    assert found["alphas"] == pytest.approx(expected["alphas"])
    assert [check for check in examine(path) if check.status == "problem"] == []

    with Study.open(path) as study:
        for token in expected["tokens"]:
            desk = SeatDesk(path, token)
            assert play_on(study, desk, desk.turn()).stage == "declaring"
        assert {log.fault for log in logs_in(study)} == {None}
