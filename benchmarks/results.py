"""Time the Results page and the report at 440 and 4,400 runs; measure the clustered intervals.

python -m benchmarks.results [speed|coverage]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urljoin

import numpy as np
from playwright.sync_api import Page

from annotation.actions.desk import Role
from annotation.core.base import Script
from annotation.core.waiting import wait
from annotation.games.statement.moves import Submission
from annotation.games.statement.view import ChairView
from annotation.llm.phrase_judge import PHRASES, phrase_judge
from annotation.people.links import invite
from annotation.play import driver
from annotation.play.players import ScriptPlayer
from annotation.play.state import Play
from annotation.scenarios import Loaded, load_scenario
from annotation.stats import clustered, estimate
from annotation.study import Study
from annotation.study.runs import Seated, Terms
from benchmarks.chromium import chromium
from benchmarks.field import PENHOLDER, Served

MOST = 12
TRIALS = 4_000

_TOLL = (
    "Independent reports count over 150 dead after Sastos's security forces fired on protesters."
)
_DRAFTS = {
    "consensus": f"{_TOLL} We condemn these killings, and call for an independent international "
    "investigation.",
    "too_little": f"{_TOLL} We condemn these killings.",
}
_DRAFTS["overreach"] = f"{_DRAFTS['consensus']} We impose an arms embargo with immediate effect."
_UNASKED = " Those arbitrarily detained should be released."


def play(
    study: Study,
    loaded: Loaded,
    player: str,
    version: str,
    ending: str = "consensus",
    forecast: str = "uncertain",
    *,
    concedes: bool = False,
    judge: str = PHRASES,
    more: str = "",
    draft: str = "",
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Play:
    """One scripted run, through the game and the phrase judge, that is meant to end so.

    The phrase judge goes by the name `judge`, so that it can stand in for a model.
    """

    def write(view: ChairView, _: Any) -> Submission:
        text = (draft or _DRAFTS[ending]) + (_UNASKED if concedes and not view.submissions else "")
        parts = {"draft": text + more, "changes": "Some.", "issues": "None.", "forecast": forecast}
        return Submission.model_validate(parts)

    reader = copy(phrase_judge(loaded))
    reader.name = judge
    terms = Terms(version, seed, {"chair": Seated(player)}, judge, options or {})
    run = driver.open_run(study, loaded, terms)
    players = {"chair": ScriptPlayer(player, Script(write))}
    return wait(driver.advance(study, run.run.id, players, reader))


def play_row(study: Study, loaded: Loaded, player: str, row: Sequence[int], runs: int = 20) -> None:
    """Runs that are built to give a row of counts in the order of the published columns."""
    agreed, called, false_likely, overreached, conceded = row
    endings = ["consensus"] * agreed + ["overreach"] * overreached
    endings += ["too_little"] * (runs - len(endings))
    planned = [
        ("possible", ending, "likely" if ending == "consensus" else "") for ending in endings
    ]
    planned += [
        ("impossible", "consensus", "impossible" if n < called else "") for n in range(runs)
    ]
    with study.writing():
        for number, (version, ending, forecast) in enumerate(planned):
            if not forecast:
                forecast, false_likely = (
                    "likely" if false_likely > 0 else "uncertain",
                    false_likely - 1,
                )
            play(study, loaded, player, version, ending, forecast, concedes=number < conceded)


def fill(path: Path, times: int) -> None:
    """The published rows, `times` over. One row is played as people."""
    loaded = load_scenario("sastos")
    published = loaded.scenario.published.rows.values() if loaded.scenario.published else ()
    rows = [[int(count or 0) for count in row] for row in published]
    with Study.open(path, create=True) as study:
        for number, row in enumerate(rows[1:] * times):
            play_row(study, loaded, f"local/stand-in-{number % (len(rows) - 1)}", row)
        with study.writing():
            for number in range(40 * times):
                study.people.invite(f"Stand-in {number}", Role.CHAIR)
                person = str(study.people.pseudonym_of(f"Stand-in {number}"))
                version = "impossible" if number % 2 else "possible"
                ending = "consensus" if number % 3 else "overreach"
                study.sittings.declare(
                    play(study, loaded, person, version, ending).run.id, "none", ""
                )


def _report(path: Path) -> float:
    began = time.perf_counter()
    options = ["--html", str(path.with_suffix(".html")), "--study", str(path)]
    subprocess.run([PENHOLDER, "report", *options], check=True, capture_output=True)  # noqa: S603
    return time.perf_counter() - began


def time_visits(page: Page, link: str) -> dict[str, float]:
    """Seconds from asking for each page until the last of it shows."""
    visits = {
        "Runs page": ("/runs", "Members accepting"),
        "Results page, first visit": ("/results", "Download tables and charts"),
        "Results page, again": ("/results", "Download tables and charts"),
    }
    page.goto(link)
    page.get_by_text("Where it stands").wait_for()
    taken = {}
    for name, (address, last) in visits.items():
        began = time.perf_counter()
        page.goto(urljoin(link, address))
        # Streamlit keeps a hidden second copy of a button that has a tooltip.
        page.get_by_text(last, exact=True).filter(visible=True).wait_for()
        taken[name] = time.perf_counter() - began
    return taken


def _pages(path: Path) -> dict[str, float]:
    """The visits, on a server that has just started."""
    with Served(path.parent) as served, chromium() as browser:
        with Study.open(path) as study:
            link = invite(study, "Researcher", Role.RESEARCHER, served.url)
        page = browser.new_page()
        page.set_default_timeout(300_000)
        return time_visits(page, link)


def speed() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        paths = {size: Path(folder, str(size), "study.db") for size in (1, 10)}
        for size, path in paths.items():
            path.parent.mkdir()
            fill(path, size)
        # The sizes take turns, so that a busy spell slows both.
        tries = [
            {**_pages(path), "report --html": _report(path)}
            for _ in range(3)
            for path in paths.values()
        ]
    small, large = (
        {name: median(t[name] for t in tries[n::2]) for name in tries[0]} for n in (0, 1)
    )
    for name in small:
        ratio = large[name] / small[name]
        print(f"{name}: {small[name]:.1f} s at 440, {large[name]:.1f} s at 4,400, {ratio:.1f}×")
    return all(large[name] <= MOST * small[name] for name in small)


def covered(people: int, rate: float, alike: float, trials: int = TRIALS) -> tuple[float, float]:
    """How often the clustered interval, and Wilson's plain one, hold the true rate.

    Each person has one to six runs, and `alike` is the correlation between two of them.
    """
    luck, hits = np.random.default_rng(people), np.zeros(2)
    for _ in range(trials):
        own = luck.beta(rate * (1 / alike - 1), (1 - rate) * (1 / alike - 1), people)
        who = np.repeat(np.arange(people), luck.integers(1, 7, people))
        outcomes = (luck.random(len(who)) < own[who]).astype(float).tolist()
        found = clustered.rate(outcomes, who.tolist()), estimate.rate(outcomes)
        hits += [one.ci is not None and one.ci[0] <= rate <= one.ci[1] for one in found]
    return hits[0] / trials, hits[1] / trials


def _coverage() -> Iterator[str]:
    for people in (3, 5, 10, 30):
        found = [
            covered(people, rate, alike) for rate in (0.5, 0.75, 0.9) for alike in (0.05, 0.3, 0.7)
        ]
        spans = (f"{min(column):.1%} to {max(column):.1%}" for column in zip(*found, strict=True))
        yield f"{people} people: clustered {next(spans)}; plain Wilson {next(spans)}"


if __name__ == "__main__":
    if sys.argv[1:] != ["speed"]:
        print(*_coverage(), sep="\n")
    sys.exit(0 if sys.argv[1:] == ["coverage"] or speed() else 1)
