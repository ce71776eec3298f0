"""Time a deal in an audit, and how long it holds the write lock, as the study grows.

python -m benchmarks.dealing
"""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from unittest.mock import patch

from annotation.actions.protocol import save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.rating import dealing
from annotation.study import Study
from benchmarks.studies import JUDGE, MODELS

_DEALS = 9


def measure(runs: int, folder: Path) -> tuple[int, float, float]:
    """Deal to newcomers after five rater-hours. Gives the audit's runs, and two medians in ms."""
    with Study.open(folder / f"{runs}.db", create=True) as real:
        design = {"players": MODELS, "judges": JUDGE, "runs": runs, "versions": ["possible"]}
        save_protocol(real, "benchmark", design | {"chairs": 6})
        file, _ = rehearse(real, real.path)
    whole, locked = [], list[float]()
    with Study.open(file) as study:
        writing = study.writing

        @contextmanager
        def timed() -> Iterator[None]:
            with writing():
                began = time.perf_counter()
                yield
                locked[-1] += time.perf_counter() - began

        for number in range(_DEALS):
            study.people.enrol(rater := f"person/newcomer-{number}")
            locked.append(0)
            began = time.perf_counter()
            with patch.object(study, "writing", timed):
                dealing.deal(study, rater)
            whole.append(time.perf_counter() - began)
        [round_] = study.rounds.all()
    return len(round_.staffing.frame), 1000 * median(whole), 1000 * median(locked)


def main() -> None:
    print("| Runs in the audit | A deal | Of that, under the write lock |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for runs in (20, 130):
            print("| {:,} | {:.0f} ms | {:.0f} ms |".format(*measure(runs, Path(folder))))


if __name__ == "__main__":
    main()
