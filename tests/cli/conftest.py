import json
import subprocess

import pytest

from tests.forks import Forked
from tests.support import PENHOLDER


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    """Start a command in a forked process or, if `cold`, as the installed program."""
    processes = []

    def start(command, *, cold=False):
        if cold:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen([PENHOLDER, *command.split()], cwd=tmp_path, **pipes)
        else:
            output = tmp_path_factory.mktemp("output")
            process = Forked(command.split(), tmp_path, output / "out", output / "err")
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def finish(start):
    """Run a command to its end. Gives its JSON or text, and its standard error."""

    def finish(command, code=0, *, cold=False):
        process = start(command, cold=cold)
        out, err = process.communicate(timeout=120)
        assert (process.returncode, "Traceback" in err) == (code, False), err
        return (json.loads(out) if "--json" in command else out), err

    return finish
