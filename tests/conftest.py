import pytest
from hypothesis import HealthCheck, settings

from annotation.models import gateway
from annotation.scenarios import load_scenario
from annotation.study import Study
from benchmarks.vendor_server import VendorServer, environment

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
def _nothing_from_the_environment(monkeypatch):
    """No test may find a real study, key or provider."""
    for name in ("PENHOLDER_STUDY", "LOCAL_API_KEY", *environment("")):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def vendor(monkeypatch):
    """A loopback server in the place of every provider, here and in child processes."""
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0.001)
    with VendorServer() as server:
        for name, value in environment(server.url).items():
            monkeypatch.setenv(name, value)
        yield server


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
