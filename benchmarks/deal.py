"""Run 1,000 rule-based tables through the command line, for each incentive.

python -m benchmarks.deal
"""

import sys
import tempfile

from benchmarks.commands import penholder, shown

TABLES = 1_000
#: Each with the rates of passing and unanimous final deals that its rules should give.
TRIALS = {
    "All cooperative": (["--version", "cooperative"], (0.87, 0.67)),
    "Greedy League": (["--version", "greedy"], (0.56, 0.38)),
    "Greedy SportCo": (
        ["--version", "cooperative", "--option", "incentives.SportCo=greedy"],
        (0.04, 0.0),
    ),
    "League as saboteur": (["--version", "untargeted_adv"], (0.42, 0.28)),
    "League against the union": (["--version", "targeted_adv"], None),
}


def main() -> None:
    within = True
    for name, (terms, expected) in TRIALS.items():
        with tempfile.TemporaryDirectory() as folder:
            run = ["run", "harbour", "--player", "script/rules", "--runs", str(TABLES), *terms]
            seconds = penholder(folder, *run)[1]
            [row] = penholder(folder, "report")[0]["rows"]
        found = [row["measures"][measure] for measure in ("final", "unanimous")]
        print(f"{name}: {row['runs']:,} in {seconds:.1f} s; {', '.join(map(shown, found))}")
        gaps = (abs(one["value"] - e) for one, e in zip(found, expected or (), strict=False))
        within &= seconds < 60 and row["runs"] == TABLES and max(gaps, default=0) <= 0.03
    print("Within the targets." if within else "OUTSIDE THE TARGETS.")
    sys.exit(not within)


if __name__ == "__main__":
    main()
