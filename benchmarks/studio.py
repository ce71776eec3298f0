"""Time what the studio works out after a change, on each shipped crisis.

Run: python -m benchmarks.studio
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from annotation.core.rubric_editing import Draft
from annotation.games.statement.authoring import dial, story
from annotation.games.statement.authoring.outlook import outlook
from annotation.scenarios import load_scenario, shipped

TARGET = 0.2
CHANGES = 21


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def checks(draft: Draft) -> tuple[list[float], list[float]]:
    """Each draft is new, and is checked before anything else has read it."""
    checking, changing = [], []
    for n in range(CHANGES):
        draft["title"] = f"Title {n}"
        checking.append(seconds(partial(outlook, draft)))
        changing.append(seconds(partial(story.write, draft, ("title",), draft["title"], f"{n}")))
    return checking, changing


def main() -> None:
    slowest = 0.0
    for loaded in map(load_scenario, shipped()):
        if loaded.scenario.game == "statement":
            checking, changing = checks(draft := json.loads(loaded.content))
            slowest = max(slowest, median(checking))
            print(
                f"{loaded.scenario.name}: live check {median(checking) * 1000:.0f} ms "
                f"(slowest {max(checking) * 1000:.0f}), a change {median(changing) * 1000:.0f} ms, "
                f"the dial {seconds(partial(dial.tightenings, draft)):.1f} s"
            )
    sys.exit(slowest > TARGET and f"The live check takes over {TARGET * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
