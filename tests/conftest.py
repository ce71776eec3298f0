import gc
import hashlib
import shutil

import pytest
from hypothesis import HealthCheck, settings

from annotation.llm import gateway, keys, offered
from annotation.scenarios import load_scenario
from annotation.study import Study
from tests.vendor_server import VendorServer, environment

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


#: The fixtures that start a server or another process.
SERVERS = {"vendor", "start"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no browser, server or slow test")


def pytest_configure(config):
    config.addinivalue_line("markers", "cold: `server` is the installed program, not a fork")
    config.addinivalue_line("markers", "slow: it rehearses a study, or takes over half a second")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.name == "browser":
        return True
    return None


def pytest_collection_modifyitems(config, items):
    def is_quick(item):
        return not (item.get_closest_marker("slow") or SERVERS & set(item.fixturenames))

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[one for one in items if not is_quick(one)])
        items[:] = filter(is_quick, items)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays for good, so the garbage collector need never walk it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.fixture(autouse=True)
def _nothing_from_the_environment(monkeypatch):
    """No test may find a real study, key or provider."""
    for name in ("PENHOLDER_STUDY", "LOCAL_API_KEY", "ANTHROPIC_WORKSPACE_ID", *environment("")):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(keys, "_in_use", [])
    monkeypatch.setattr(offered, "_lists", {})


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


@pytest.fixture(scope="session")
def empty_study_file(tmp_path_factory):
    """Copying a study takes a fraction of the time that its migrations do."""
    with Study.open(tmp_path_factory.mktemp("empty") / "study.db", create=True) as opened:
        return opened.path


@pytest.fixture
def study(path, empty_study_file, request):
    """Its id decides which texts are sealed, so each test always has the same one."""
    with Study.open(shutil.copy(empty_study_file, path)) as opened:
        opened.set("id", hashlib.sha256(request.node.nodeid.encode()).hexdigest()[:12])
        yield opened
