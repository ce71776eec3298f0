"""Audit simulated policy briefs many times over, and compare each finding with the known truth.

    python -m benchmarks.outputs [STUDIES]

Three simulated raters work for an hour each at the real desk, on 300 briefs of 2,000 characters by
five authors. One of them is severe, and all share some misreadings. First, 10,000 briefs with
their sources and scores are imported and an audit is opened, by command, against 30 CPU seconds.
"""

import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from annotation.actions.example import audit
from annotation.analysis.findings import findings
from annotation.analysis.league import corrected
from annotation.core.files import save
from annotation.simulation import briefs
from annotation.simulation.world import Assumptions
from annotation.study import Study

STUDIES, COVERAGE, MOST_SECONDS = 100, 0.92, 30
_FAVOURING = replace(Assumptions(), favoured=briefs.FAVOURED)
#: Each has its conditions, its sources, and each author's outputs for a source.
DESIGNS = {
    "a judge that favours one author": (_FAVOURING, 60, 1),
    "the same, with three repeats": (_FAVOURING, 20, 3),
    "an even-handed judge": (Assumptions(), 60, 1),
}


def one_study(conditions: Assumptions, sources: int, repeats: int, seed: int) -> dict[str, float]:
    luck = random.Random(seed)  # noqa: S311
    with Study.scratch() as study:
        audit(study, briefs.write(conditions, luck, sources, repeats), conditions, luck)
        found = findings(study)
    league, [verdict] = found.leagues[0], found.verdicts
    read, named = corrected(league, league.reported[0], None), {o.author for o in verdict.leanings}
    result: dict[str, float] = {
        "settled": len(verdict.settled),
        "favoured author named": briefs.FAVOURED in named,
        "another author named": bool(named - {briefs.FAVOURED}),
        "cleared": verdict.answer == "cleared",
        "failed": verdict.answer == "failed",
    }
    for author, rate in read.rates.items() if read else ():
        low, high = rate.estimate.ci or (0, 0)
        result[author] = low <= briefs.ABILITY[author] <= high
    pairs = read.ranking.apart if read else ()
    result["false lead"] = any(briefs.ABILITY[a] < briefs.ABILITY[b] for a, b in pairs)
    return result


def seconds_to_open(sources: int = 2_000) -> float:
    """Give the CPU seconds that the three commands take, their start included."""
    commands = (
        "import briefs.csv --scenario briefs/",
        "import scores.csv --scenario briefs/ --judges my-judge",
        "round open --raters 3 --minutes 60",
    )
    with TemporaryDirectory() as folder:
        files = briefs.files(briefs.write(Assumptions(), random.Random(0), sources))  # noqa: S311
        save({Path(folder, name): data for name, data in files.items()})
        taken = [sum(os.times()[2:4])]
        for command in commands:
            program = [sys.executable, "-m", "annotation.cli", *command.split()]
            subprocess.run(program, cwd=folder, check=True, stdout=subprocess.DEVNULL)  # noqa: S603
            taken.append(sum(os.times()[2:4]))
            print(f"{taken[-1] - taken[-2]:5.1f} CPU seconds: {command}", flush=True)
    return taken[-1] - taken[0]


def main(studies: int) -> bool:
    least, seconds = 1.0, seconds_to_open()
    for title, design in DESIGNS.items() if studies else ():
        totals = Counter[str]()
        for seed in range(studies):
            totals.update(one_study(*design, seed))
        covered = [totals.pop(author, 0) / studies for author in briefs.ABILITY]
        print(f"{title}: {totals.pop('settled') / studies:.0f} outputs settled")
        print("  " + "; ".join(f"{what} {n / studies:.0%}" for what, n in totals.items()))
        each = ", ".join(f"{one:.0%}" for one in covered)
        print(f"  intervals that hold the truth: {each}; in all {fmean(covered):.1%}", flush=True)
        least = min(least, *covered)
    return least >= COVERAGE and seconds < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else STUDIES))
