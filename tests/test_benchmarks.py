"""The benchmarks are too slow for the suite, so their studies are built here, small."""

import pytest

from annotation.simulation.forecast import USUAL
from annotation.study import Study
from benchmarks import agreement, audit, desk
from benchmarks.chromium import chromium


@pytest.mark.slow
@pytest.mark.parametrize("build", [agreement.fill, desk.build])
def test_a_benchmark_study_holds_the_ratings_asked_for(build, tmp_path):
    build(tmp_path / "study.db", 900)
    with Study.open(tmp_path / "study.db") as study:
        assert len(study.ratings.current()) == 900


@pytest.mark.slow
def test_the_audit_benchmark_reads_a_figure_for_every_player():
    found = audit.pooled(audit.study(2, "good", USUAL, number) for number in range(10))
    assert 0 < found["judge_only"] < 0.5 < found["coverage"]


def test_a_missing_browser_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="needs a browser on PATH"), chromium():
        pass
