"""The speed and memory of the agreement figures, from a file and on the page.

python -m benchmarks.agreement
"""

import resource
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

import krippendorff
import numpy as np
import pandas as pd

from annotation.actions.desk import Role
from annotation.core.rubric import Answer
from annotation.exchange.texts import ImportedText, import_texts
from annotation.people.links import invite
from annotation.scenarios import load_scenario
from annotation.stats.alpha import alpha
from annotation.stats.jackknife import AnswerScale, Ints
from annotation.study import Study
from annotation.study.ratings import Asking
from benchmarks.chromium import chromium
from benchmarks.field import PENHOLDER, Served

RATINGS, RATERS = 1_000_000, 200

_LUCK = np.random.default_rng(0)


def answers(items: int, raters: int) -> Ints:
    given = _LUCK.integers(0, 6, (items, 1)) + _LUCK.integers(-1, 2, (items, raters))
    return np.asarray(np.clip(given, 0, 5), dtype=np.intp)


def against_a_bootstrap() -> bool:
    table = answers(1_000, 5)
    scale = AnswerScale("ordinal", tuple("012345"), np.arange(6.0))

    def ours() -> None:
        alpha((table[:, :, None] == scale.values).sum(axis=1, dtype=float), scale, np.arange(1_000))

    def loop() -> None:
        for _ in range(2_000):
            resample = table[_LUCK.integers(0, 1_000, 1_000)].T
            krippendorff.alpha(resample, level_of_measurement="ordinal")

    quick, slow = median(timeit.repeat(ours, number=1, repeat=21)), timeit.timeit(loop, number=1)
    print(f"Alpha and interval: {quick * 1e3:.1f} ms. The loop: {slow:.2f} s, {slow / quick:.0f}×")
    return slow >= 50 * quick


def from_a_file(folder: Path, per_item: int) -> bool:
    items = RATINGS // per_item
    raters = (_LUCK.integers(0, RATERS, (items, 1)) + _LUCK.permutation(RATERS)[:per_item]) % RATERS
    item = np.repeat(np.arange(items), per_item)
    columns = {"item": item, "rater": raters.ravel(), "value": answers(items, per_item).ravel()}
    pd.DataFrame({**columns, "draft": item // 5}).to_csv(folder / "ratings.csv", index=False)
    command = [PENHOLDER, "agreement", str(folder / "ratings.csv"), "--judges", "0", "--json"]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)  # noqa: S603
    taken = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    print(
        f"A file of a million, {per_item} raters an item: {taken:.1f} s; peak so far {peak:.0f} MB"
    )
    return taken < 60 and peak < 2_000


def fill(path: Path, ratings: int) -> str:
    """A study of about so many ratings, five to a question, and a researcher's link."""
    loaded = load_scenario("sastos")
    rubric, questions = loaded.scenario.rubric, loaded.scenario.rubric.scale_ids
    with Study.open(path, create=True) as study, study.writing():
        texts = ratings // len(questions) // 5
        import_texts(study, loaded, [ImportedText(str(n), f"Draft {n}.") for n in range(texts)])
        study.snapshots.keep_rubric("sastos", rubric)
        raters = [Asking(f"person/{n}") for n in range(RATERS)]
        for asking in raters:
            study.people.enrol(asking.rater)
        levels = [Answer(value=value) for value in range(6)]
        for number, stored in enumerate(study.items.all()):
            item = stored.as_item(rubric, questions)
            for question, row in zip(item.questions, answers(len(questions), 5), strict=True):
                for rater, value in enumerate(row.clip(max=len(question.levels) - 1), number):
                    study.ratings.add(raters[rater % RATERS], item, question, levels[value])
        return invite(study, "Researcher", Role.RESEARCHER, "http://localhost")


def on_the_page(folder: Path) -> bool:
    link = fill(folder / "study.db", RATINGS)
    times: dict[str, list[float]] = {"Agreement": [], "Batches": []}
    with Served(folder) as served, chromium() as browser:
        page = browser.new_page()
        page.goto(link.replace("localhost", f"localhost:{served.port}"))
        for _ in range(8):
            for name, last in {
                "Agreement": "Every coefficient",
                "Batches": "Estimate the cost",
            }.items():
                page.wait_for_timeout(1_000)
                page.get_by_role("link", name=name, exact=True).click()
                start = time.perf_counter()
                page.wait_for_function(
                    "words => document.body.innerText.includes(words)", arg=last, timeout=300_000
                )
                times[name].append(time.perf_counter() - start)
    again, other = (median(taken[1:]) for taken in times.values())
    print(
        f"The page on a million ratings: {times['Agreement'][0]:.1f} s at first, then {again:.2f} s"
    )
    print(f"A page that computes nothing: {other:.2f} s")
    return again <= 2 * other


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        within = [
            against_a_bootstrap(),
            from_a_file(folder, 5),
            from_a_file(folder, RATERS),
            on_the_page(folder),
        ]
    print("Within the targets." if all(within) else "OUTSIDE THE TARGETS.")
    sys.exit(not all(within))


if __name__ == "__main__":
    main()
