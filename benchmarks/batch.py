"""Play the published study's 440 runs against the loopback server: once whole, once with kills.

python -m benchmarks.batch [speed|kills]
"""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

from annotation.study import Study
from annotation.study.calls import StoredCall
from benchmarks.field import PENHOLDER
from benchmarks.vendor_server import VendorServer, environment

PLAN = Path(__file__).parent.parent / "docs" / "published-study.yaml"
LATENCY = 0.2
CONCURRENCY = 32
RUNS = 440
CALLS = RUNS * 3 * (1 + 3)
KILLS = 10


def _start(server: VendorServer, study: Path) -> "subprocess.Popen[bytes]":
    options = ["--concurrency", str(CONCURRENCY), "--study", str(study), "--json"]
    return subprocess.Popen(  # noqa: S603
        [PENHOLDER, "run", "--plan", PLAN, *options],
        env=os.environ | environment(server.url),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _calls(path: Path) -> list[StoredCall]:
    with Study.open(path) as study:
        return [call for run in study.runs.all() for call in study.calls.of_run(run.id)]


def speed(server: VendorServer, study: Path) -> bool:
    arrivals = server.arrivals
    result = json.loads(_start(server, study).communicate()[0])
    with Study.open(study) as opened:
        last = max(str(run.finished_at) for run in opened.runs.all())
    taken = datetime.fromisoformat(last).timestamp() - arrivals[0]
    ideal = len(arrivals) * LATENCY / CONCURRENCY
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{result['completed']} runs, {len(arrivals):,} calls, at most {server.peak['']} at once")
    print(f"From the first call to the last run's end: {taken:.1f} s, {taken / ideal:.3f}× ideal")
    print(f"CPU: {usage.ru_utime + usage.ru_stime:.1f} s. Peak memory: {megabytes:.0f} MB")
    whole = (result["completed"], len(arrivals)) == (RUNS, CALLS)
    return whole and taken <= 1.15 * ideal and megabytes < 500


def kills(server: VendorServer, study: Path) -> bool:
    arrivals = server.arrivals
    luck = random.Random(0)  # noqa: S311
    for point in sorted(luck.sample(range(1, CALLS), KILLS)):
        process = _start(server, study)
        target = max(point, len(arrivals) + 1)
        while len(arrivals) < target and process.poll() is None:
            time.sleep(0.001)
        time.sleep(luck.uniform(0, LATENCY))
        process.kill()
        process.communicate()
    result = json.loads(_start(server, study).communicate()[0])

    calls = _calls(study)
    replies = Counter(stored.call.key for stored in calls if stored.reply)
    lost = sum(stored.ending is None for stored in calls)
    with Study.open(study) as opened:
        runs = opened.runs.all()
    finished = sum(run.finished_at is not None for run in runs)
    repeated = len(arrivals) - CALLS
    print(f"After {KILLS} kills: {len(runs)} runs, {finished} finished, {result['failed']} failed")
    print(f"{replies.total():,} replies stored, to {len(replies):,} different calls")
    print(f"{repeated} calls reached the server again; {lost} had been in flight")
    exact = (len(runs), finished, len(replies), replies.total()) == (RUNS, RUNS, CALLS, CALLS)
    return exact and repeated <= lost <= KILLS * CONCURRENCY


def main() -> None:
    trials = {"speed": speed, "kills": kills}
    passed = []
    for name in sys.argv[1:] or trials:
        with VendorServer(LATENCY, keep=False) as server, tempfile.TemporaryDirectory() as folder:
            passed.append(trials[name](server, Path(folder) / "study.db"))
            print("Within the targets.\n" if passed[-1] else "OUTSIDE THE TARGETS.\n")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
