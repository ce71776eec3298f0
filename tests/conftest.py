import pytest
from hypothesis import HealthCheck, settings

from annotation.scenarios import load_scenario
from annotation.study import Study

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_study_from_the_environment(monkeypatch):
    monkeypatch.delenv("PENHOLDER_STUDY", raising=False)


@pytest.fixture(scope="session")
def sastos():
    return load_scenario("sastos")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.db"


@pytest.fixture
def study(path):
    with Study.open(path, create=True) as opened:
        yield opened
