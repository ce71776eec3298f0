"""Time the desk from an answer to the next item and to "Saved", beside a bare Streamlit page.

python -m benchmarks.desk

The clock runs in the page: from the input event to the first animation frame that has the change.
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from annotation.actions.desk import Role
from annotation.core.rubric import Answer
from annotation.people.links import invite
from annotation.scenarios import load_scenario
from annotation.study import Study
from annotation.study.ratings import Asking
from benchmarks.chromium import chromium
from benchmarks.delay_proxy import delayed
from benchmarks.field import BARE, Served, add_round

SIZES = (100, 200_000)
DELAYS = (0, 150)
TIMED = 30

_CLOCK = """
const times = (window.times = []);
window.showing = () => document.querySelector("[data-item]")?.dataset.item
  ?? document.querySelector('[data-testid="stText"]')?.textContent;
const saved = () => document.querySelector(".status")?.textContent === "Saved";
for (const kind of ["keydown", "click"]) {
  addEventListener(kind, (event) => times.push({ start: event.timeStamp, from: showing() }), true);
}
(function frame() {
  const last = times.at(-1);
  if (last && showing() && showing() !== last.from) last.next ??= performance.now() - last.start;
  if (last?.next && saved()) last.saved ??= performance.now() - last.start;
  requestAnimationFrame(frame);
})();
"""


def build(path: Path, ratings: int) -> None:
    """An hour's round of one-question passages, in a study that has this many ratings."""
    rubric = load_scenario("sastos").scenario.rubric
    with Study.open(path, create=True) as study, study.writing():
        add_round(study)
        items = [stored.as_item(rubric, rubric.questions) for stored in study.items.all()]
        raters = [f"benchmark/{n}" for n in range(100)]
        for rater in raters:
            study.people.enrol(rater)
        for rater, item, question in islice(
            product(raters, items, rubric.questions.values()), ratings
        ):
            study.ratings.add(Asking(rater), item, question, Answer(value=0))
        if sum(study.ratings.counts().values()) != ratings:
            sys.exit("The study is not of the size that would be reported.")


@contextmanager
def visiting(browser: Browser, port: int, delay: int, path: str) -> Iterator[Page]:
    with delayed(port, delay / 1000) as far, browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_CLOCK)
        page.goto(f"http://localhost:{far.port if delay else port}{path}", timeout=120_000)
        yield page


def time_bare(page: Page) -> float:
    for _ in range(TIMED + 1):
        page.wait_for_timeout(500)
        page.get_by_role("button", name="Next").click()
        page.wait_for_function("times.at(-1).next")
    return float(median(one["next"] for one in page.evaluate("times")[1:]))


def time_desk(page: Page) -> tuple[float, float]:
    for name in ("I agree", "Continue", "Start rating"):
        page.get_by_role("button", name=name).press("Enter")
    page.wait_for_function("showing()")
    # Only an item's last answer brings the next item, and the one whole draft has several.
    while len(moved := [one for one in page.evaluate("times") if "saved" in one]) <= TIMED + 1:
        page.wait_for_timeout(500)
        page.keyboard.press("1")
        page.locator(".status.good").wait_for()
        page.wait_for_timeout(100)
    return median(one["next"] for one in moved[-TIMED:]), median(
        one["saved"] for one in moved[-TIMED:]
    )


def main() -> None:
    within = True
    with tempfile.TemporaryDirectory() as temporary, chromium() as browser:
        floor = {}
        with Served(Path(temporary), BARE) as served:
            for delay in DELAYS:
                with visiting(browser, served.port, delay, "/") as page:
                    floor[delay] = time_bare(page)
                print(f"Bare page, {delay} ms of delay: next item in {floor[delay]:.0f} ms")
        for size in SIZES:
            folder = Path(temporary) / str(size)
            folder.mkdir()
            build(folder / "study.db", size)
            with Served(folder) as served, Study.open(folder / "study.db") as study:
                for delay in DELAYS:
                    link = invite(study, f"Rater {delay}", Role.RATER, "http://localhost")
                    with visiting(
                        browser, served.port, delay, link.removeprefix("http://localhost")
                    ) as page:
                        shown, saved = time_desk(page)
                    print(
                        f"Desk, {size:,} ratings, {delay} ms of delay: next item in {shown:.0f} ms "
                        f"({shown / floor[delay]:.2f}× bare), saved in {saved:.0f} ms "
                        f"({saved / floor[delay]:.2f}× bare)"
                    )
                    within &= shown <= floor[0] / 4 and (bool(delay) or saved <= 1.5 * floor[0])
    print("Within the targets." if within else "OUTSIDE THE TARGETS.")
    sys.exit(not within)


if __name__ == "__main__":
    main()
