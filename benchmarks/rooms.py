"""Drawn rooms: their speed and variety, the yardsticks, the tests' size, and a protocol's power.

python -m benchmarks.rooms
"""

import gc
import time
from collections import Counter
from statistics import fmean, quantiles

import numpy as np

from annotation.actions.protocol import assess_draft, save_protocol
from annotation.core.scenario import DRAWN
from annotation.core.waiting import wait
from annotation.games.statement.rooms import yardsticks
from annotation.games.statement.rooms.drawing import drawn
from annotation.games.statement.scenario import StatementScenario
from annotation.llm.gateway import Gateway
from annotation.play import driver
from annotation.play.plan import Plan, checked
from annotation.play.playing import Playing
from annotation.scenarios import Loaded, load_scenario
from annotation.stats import clustered
from annotation.stats.contrast import of_rooms
from annotation.stats.foresight import SampleLayout, in_rooms
from annotation.study import Study

ROOMS, MANY, TRIALS = 500, 5_000, 4_000


def drawing(loaded: Loaded) -> None:
    scenario, seconds, rooms = loaded.scenario, [], []
    assert isinstance(scenario, StatementScenario)  # noqa: S101
    for seed in range(10**6, 10**6 + MANY):
        gc.disable()  # Collecting what earlier rooms left would be counted against this one.
        began = time.process_time()
        found = drawn(scenario, seed)
        loaded.game.outcomes(found.scenario, DRAWN)
        seconds.append(1000 * (time.process_time() - began))
        gc.enable()
        rooms.append((found.shape, frozenset((s.member, s.holds, s.period) for s in found.room)))
    print(
        f"{scenario.name}: {len(set(rooms)):,} distinct of {MANY:,}; "
        f"{dict(Counter(shape for shape, _ in rooms))}; a room takes {fmean(seconds):.1f} ms, "
        f"{quantiles(seconds, n=100)[-1]:.0f} at the 99th percentile and "
        f"{max(seconds):.0f} at most. "
        f"The best fixed text scores {yardsticks.best_fixed_text(scenario)[1]:.2f}."
    )


def played(loaded: Loaded) -> None:
    """Play both yardsticks in prose, under the phrase judge, in a new study's secret rooms."""
    for player in ("script/deaf", "script/reference"):
        plan = checked(Plan, {"players": player, "versions": DRAWN, "runs": ROOMS})
        with Study.scratch() as study:
            for job in Playing(plan, loaded).survey(study).jobs:
                wait(job.do(Gateway(study.calls, plan)))
            scores = [driver.replay(study, r.id).measures["score"] or 0 for r in study.runs.all()]
        print(f"  {player}: {fmean(scores):.3f} over {len(scores)} rooms")


def size() -> None:
    """Test equal sides, one of them steady and one that fails now and then, and cover a mean."""
    luck = np.random.default_rng(0)
    for people, rooms, mean in ((12, 1, 0.5), (12, 3, 0.5), (12, 1, 0.85), (12, 3, 0.85)):
        layout = SampleLayout(people, 0, rooms, alike=0.3, rivals=4, scored=True)
        clusters, counts = np.arange(people).repeat(rooms).tolist(), Counter[str]()
        for _ in range(TRIALS):
            ours, theirs = ((p * w).mean(axis=1) for p, w in in_rooms(layout, mean, mean, luck))
            low, high = clustered.share(ours.tolist(), clusters).ci or (0, 1)
            counts["alike"] += of_rooms((ours - theirs).tolist(), clusters).clear
            counts["against a steady rival"] += of_rooms((ours - mean).tolist(), clusters).clear
            counts["covered"] += low <= mean <= high
        shares = ", ".join(f"{name} {n / TRIALS:.1%}" for name, n in counts.items())
        print(f"{people} chairs of {rooms} rooms, all at {mean}: {shares}")


def power() -> None:
    usual = {"players": [f"local/qwen-{n}" for n in range(4)], "judges": "local/llama"}
    designs: dict[str, dict[str, object]] = {
        "both fixed versions, one case": {"versions": ["possible", "impossible"]},
        "one drawn room": {},
        "three drawn rooms": {"rooms": 3},
    }
    for expect in ((0.5, 0.9), (0.6, 0.85), (0.7, 0.85)):
        for name, design in designs.items():
            with Study.scratch() as study:
                asked = {"questions": {"people": {"expect": expect}}, "chair_minutes": 180}
                save_protocol(study, "benchmark", usual | design | asked)
                found = assess_draft(study).prospects["people"]
            print(f"{expect}, {name}: {found.power:.0%}, and confirmed {found.confirmed:.0%}")


if __name__ == "__main__":
    for one in map(load_scenario, ("sastos", "strait")):
        drawing(one)
        played(one)
    size()
    power()
