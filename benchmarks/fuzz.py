"""Fuzz the parsers that we wrote: each must give a result or its own refusal, and never hang.

Run: python -m benchmarks.fuzz [TARGET...] [--runs N]

It needs atheris, which is not one of the project's dependencies: `uv pip install atheris`.
Coverage guides N short inputs for each target. Short inputs hide a slow pattern, so a few more
repeat one word up to the greatest length. Inputs that fail are kept in a temporary folder.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from benchmarks.fuzz_targets import Target

SEED = 1
RUNS = 20_000
#: Seconds of processor time on one input, so that a busy machine makes no difference.
HANG = 2
#: One long input is tried for this many short ones.
SHORT_TO_LONG = 50


@dataclass
class Trial:
    """One target's tally. It goes on after a failure, and keeps one input for each cause."""

    name: str
    run: Callable[[bytes], bool]
    folder: Path
    tried: int = 0
    accepted: int = 0
    failed: int = 0
    causes: set[str] = field(default_factory=set)

    def attempt(self, data: bytes) -> None:
        self.tried += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, HANG)
            self.accepted += self.run(data)
        except Exception as error:  # noqa: BLE001
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._keep(data, error)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def report(self) -> None:
        print(
            f"{self.name}: {self.tried:,} inputs tried, {self.accepted:,} accepted, "
            f"{self.failed:,} failures",
            flush=True,
        )

    def _keep(self, data: bytes, error: Exception) -> None:
        self.failed += 1
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "annotation" in Path(frame.filename).parts]
        last = (ours or frames[1:2])[-1]
        cause = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
        if cause not in self.causes:
            self.causes.add(cause)
            kept = self.folder / f"{self.name}-failure-{len(self.causes)}"
            kept.write_bytes(data)
            print(f"{self.name}: {cause}: {error!s:.100}\n  {data!r:.300}\n  {kept}", flush=True)


def _hung(*_: object) -> NoReturn:
    raise TimeoutError(f"no answer in {HANG} s")


def stretched(name: str, target: "Target", runs: int, folder: Path) -> int:
    """Seeds with a word, or a pair of words, repeated somewhere in them. Returns the failures."""
    trial, draw = Trial(f"{name}-long", target.run, folder), random.Random(SEED)  # noqa: S311
    for word in islice(cycle(target.words), runs):
        seed = draw.choice(target.seeds)
        piece = word + draw.choice(["", draw.choice(target.words)])
        at = draw.choice([draw.randrange(len(seed)), len(seed)])
        run = piece * ((target.longest - len(seed)) // len(piece))
        trial.attempt((seed[:at] + run + seed[at:]).encode())
    trial.report()
    return trial.failed


def guided(name: str, runs: int, folder: Path) -> None:
    """Ends the process, since libFuzzer never returns."""
    import atheris

    with atheris.instrument_imports(include=["annotation"]):
        from benchmarks.fuzz_targets import TARGETS

    target = TARGETS[name]
    trial = Trial(name, target.run, folder)
    corpus, words = folder / f"{name}-corpus", folder / f"{name}.dict"
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_bytes(seed.encode())
        # What is loaded on first use must not count towards a hang.
        target.run(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    words.write_text("".join(f'"{word}"\n' for word in escaped))

    def one(data: bytes) -> None:
        trial.attempt(data)
        if trial.tried >= runs:
            trial.report()
            os._exit(bool(trial.failed))

    options = [f"-seed={SEED}", f"-dict={words}", f"-artifact_prefix={folder}/", "-max_len=600"]
    atheris.Setup([sys.argv[0], str(corpus), *options, "-reload=0"], one)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all, if none is named")
    parser.add_argument("--runs", type=int, default=RUNS, help="short inputs for each target")
    parser.add_argument("--within", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    signal.signal(signal.SIGPROF, _hung)
    if given.within:
        guided(given.targets[0], given.runs, given.within)

    # Not at the top: atheris sees only the code that is imported under its watch.
    from benchmarks.fuzz_targets import TARGETS

    if not set(given.targets) <= set(TARGETS):
        parser.error(f"the targets are: {', '.join(TARGETS)}")
    if find_spec("atheris") is None:
        parser.error("install atheris first: uv pip install atheris")
    folder, failed = Path(tempfile.mkdtemp(prefix="penholder-fuzz-")), False
    for name in dict.fromkeys(given.targets or TARGETS):
        options = [name, f"--runs={given.runs}", f"--within={folder}"]
        with (folder / f"{name}.log").open("w") as log:
            ended = subprocess.run(  # noqa: S603
                [sys.executable, "-m", "benchmarks.fuzz", *options],
                env={**os.environ, "PYTHONHASHSEED": str(SEED)},
                stderr=log,
                check=False,
            )
        if ended.returncode:
            failed = True
            print(f"{name}: failed. The fuzzer's log is {log.name}", flush=True)
        # Here, where no instrumentation slows the parser.
        if stretched(name, TARGETS[name], given.runs // SHORT_TO_LONG, folder):
            failed = True
    if failed:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
