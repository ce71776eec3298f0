"""Run `penholder` in a real process of its own, without the seconds that its imports take.

The process is forked from an idle parent that has imported `tests/preloaded.py`. It sees the
test's environment and none of its patches.
"""

import multiprocessing
import os
import pkgutil
import signal
import sys
from pathlib import Path

from annotation.cli import main

# The system libraries of macOS do not survive a fork, so there each process starts afresh.
_CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_CONTEXT.set_forkserver_preload([__name__, "tests.preloaded"])


class Forked:
    """Like a `subprocess.Popen` whose output is appended to the files `out` and `err`."""

    def __init__(self, arguments, cwd, out, err, killed_at=None):
        """It gets SIGKILL on reaching the function that `killed_at` names, as `module:name`."""
        self._files = Path(out), Path(err)
        for file in self._files:
            file.touch()
        self._process = _CONTEXT.Process(
            target=_run,
            args=(arguments, cwd, self._files, dict(os.environ), killed_at),
            daemon=True,
        )
        self._process.start()

    @property
    def pid(self):
        return self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self._process.pid, number)

    def kill(self):
        self._process.kill()

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise TimeoutError(self._files[1].read_text())
        return self.returncode

    def communicate(self, timeout=None):
        self.wait(timeout)
        return tuple(file.read_text() for file in self._files)


def _run(arguments, cwd, files, environment, killed_at):
    if killed_at:
        module, _, name = killed_at.partition(":")
        owner, _, name = name.rpartition(".")
        target = pkgutil.resolve_name(f"{module}:{owner}")
        setattr(target, name, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
    for stream, file in zip((sys.stdout, sys.stderr), files, strict=True):
        with file.open("a") as opened:
            os.dup2(opened.fileno(), stream.fileno())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["penholder", *arguments]
    main()
