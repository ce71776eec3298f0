"""Measure what a study of 4,400 runs costs, in CPU seconds.

python -m benchmarks.large
"""

import json
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import quantiles
from urllib.parse import urljoin

import psutil
from playwright.sync_api import Page

from annotation.study import Study
from benchmarks import results
from benchmarks.chromium import chromium
from benchmarks.field import PENHOLDER, Rater, Served

RATERS, PAUSE, WATCHED = 8, 8, 40
_FILLER = "We recall the Charter, and offer our sympathy to the bereaved of district"

Figures = Iterator[tuple[str, float]]


class _Drafts(dict[str, str]):
    """No two are alike, so that nothing is saved by having met one before."""

    numbers = count()

    def __getitem__(self, ending: str) -> str:
        more = (f"{n}. {_FILLER} {next(self.numbers)}." for n in range(2, 6))
        return "\n\n".join([f"1. {super().__getitem__(ending)}", *more])


def _command(folder: Path, *words: str) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    said = subprocess.check_output([PENHOLDER, *words], cwd=folder, text=True)  # noqa: S603
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, said


def _answering(raters: list[Rater], until: threading.Event) -> list[threading.Thread]:
    def work(rater: Rater) -> None:
        while not until.wait(rater.luck.uniform(PAUSE / 2, PAUSE * 3 / 2)):
            rater.answer()

    threads = [threading.Thread(target=work, args=[rater]) for rater in raters]
    for thread in threads:
        thread.start()
    return threads


class _Server(Served):
    def cpu(self) -> float:
        return float(sum(psutil.Process(self._process.pid).cpu_times()[:2]))

    def visit(self, page: Page, address: str, last: str) -> float:
        before = self.cpu()
        page.goto(urljoin(self.url, address))
        page.get_by_text(last, exact=True).filter(visible=True).first.wait_for()
        return self.cpu() - before


def _measure(folder: Path) -> Figures:
    results._DRAFTS = _Drafts(results._DRAFTS)
    results.fill(folder / "study.db", 10)
    yield "export", _command(folder, "export")[0]
    yield (
        "round open",
        _command(folder, "round", "open", "--raters", str(RATERS), "--doubtful", "show")[0],
    )
    with _Server(folder) as server, chromium() as browser, Study.open(folder / "study.db") as study:
        raters = [Rater(study, server.url, f"Rater {n}") for n in range(RATERS)]
        for rater in raters * 20:
            rater.answer()
        yield "agreement", _command(folder, "agreement")[0]
        invite = ("invite", "Researcher", "--role", "researcher", "--url", server.url, "--json")
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(json.loads(_command(folder, *invite)[1])["link"])
        page.get_by_text("Where it stands").wait_for()
        yield "Results page", server.visit(page, "/results", "Download tables and charts")
        yield "Settle disputes page", server.visit(page, "/rulings", "Propose a ruling")

        for rater in raters:
            rater.seconds.clear()
        threads = _answering(raters, done := threading.Event())
        began, before = time.monotonic(), server.cpu()
        page.goto(urljoin(server.url, "/agreement"))
        page.wait_for_timeout(1000 * (WATCHED - (time.monotonic() - began)))
        yield f"Check the judge page, {WATCHED} s while raters answer", server.cpu() - before
        done.set()
        for thread in threads:
            thread.join()
        saves = [seconds for rater in raters for seconds in rater.seconds]
        yield "Those raters' saves, 95th percentile, by the clock", quantiles(saves, n=20)[-1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in _measure(Path(folder)):
            print(f"{name}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
