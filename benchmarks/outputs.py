"""Audit simulated policy briefs many times over, and compare each finding with the known truth.

    python -m benchmarks.outputs [STUDIES]

Three simulated raters work for an hour each at the real desk, on 300 briefs of 2,000 characters by
five authors. One of them is severe, and all share some misreadings.
"""

import random
import sys
from collections import Counter
from dataclasses import replace
from statistics import fmean

from annotation.actions.example import audit
from annotation.analysis.findings import findings
from annotation.analysis.league import corrected
from annotation.simulation import briefs
from annotation.simulation.world import Conditions
from annotation.study import Study

STUDIES, COVERAGE = 100, 0.92
_FAVOURING = replace(Conditions(), favoured=briefs.FAVOURED)
#: Each has its conditions, its sources, and each author's outputs for a source.
DESIGNS = {
    "a judge that favours one author": (_FAVOURING, 60, 1),
    "the same, with three repeats": (_FAVOURING, 20, 3),
    "an even-handed judge": (Conditions(), 60, 1),
}


def one_study(conditions: Conditions, sources: int, repeats: int, seed: int) -> dict[str, float]:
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


def main(studies: int) -> bool:
    least = 1.0
    for title, design in DESIGNS.items():
        totals = Counter[str]()
        for seed in range(studies):
            totals.update(one_study(*design, seed))
        covered = [totals.pop(author, 0) / studies for author in briefs.ABILITY]
        print(f"{title}: {totals.pop('settled') / studies:.0f} outputs settled")
        print("  " + "; ".join(f"{what} {n / studies:.0%}" for what, n in totals.items()))
        each = ", ".join(f"{one:.0%}" for one in covered)
        print(f"  intervals that hold the truth: {each}; in all {fmean(covered):.1%}", flush=True)
        least = min(least, *covered)
    return least >= COVERAGE


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else STUDIES))
