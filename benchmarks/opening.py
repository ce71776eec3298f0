"""Time a first visit on a slow line, from the link to the first item, beside bare Streamlit.

python -m benchmarks.opening

Each visit is a new person's, in a new browser profile. The time includes agreeing to take part and
leaving the guide, by buttons that are pressed as soon as they appear.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from annotation.actions.demo import make_demo
from annotation.actions.desk import Role
from annotation.study import Study
from benchmarks.chromium import chromium
from benchmarks.delay_proxy import delayed
from benchmarks.field import BARE, Served, link_for

ROUND_TRIP, BITS_A_SECOND = 0.15, 1_600_000
VISITS = 3
TIMES_SOONER, MAX_BYTES = 6, 200_000
#: For each role, the buttons on the way, and what is waited for.
JOURNEYS = {
    Role.RATER: (("I agree", "Continue", "Start rating"), "[data-question]"),
    Role.CHAIR: (("I agree", "Continue", "Skip it and take the chair"), "textarea.draft"),
}
#: In the page, so that the driver's own delays are not timed.
_PRESS = """(names) => setInterval(() => {
  const found = [...document.querySelectorAll("button")].find((b) => b.textContent === names[0]);
  if (found && !found.disabled && names.shift()) found.click();
}, 10)"""


def visit(
    browser: Browser, port: int, path: str, buttons: Sequence[str], goal: str
) -> tuple[float, int]:
    """Seconds until the goal is shown, and the bytes that had arrived once all was quiet."""
    with delayed(port, ROUND_TRIP, BITS_A_SECOND) as line, browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(f"({_PRESS})({list(buttons)})")
        began = time.perf_counter()
        page.goto(f"http://localhost:{line.port}{path}", wait_until="commit")
        page.wait_for_function("(goal) => document.querySelector(goal)", arg=goal, timeout=120_000)
        seconds = time.perf_counter() - began
        page.wait_for_timeout(2000)
        return seconds, line.received


def summary(name: str, visits: Sequence[tuple[float, int]]) -> tuple[float, float]:
    seconds, size = (median(column) for column in zip(*visits, strict=True))
    print(f"{name}: {seconds:.2f} s, {size / 1000:,.0f} kB")
    return seconds, size


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary, chromium() as browser:
        folder = Path(temporary)
        with Served(folder, BARE) as bare:
            visits = [
                visit(browser, bare.port, "/", (), "[data-testid=stRadio]") for _ in range(VISITS)
            ]
        floor, _ = summary("Bare Streamlit", visits)
        found = {}
        with Served(folder) as served, Study.open(folder / "study.db", create=True) as study:
            make_demo(study, served.url)
            for role, journey in JOURNEYS.items():
                links = [link_for(study, f"{role} {n}", role, served.url) for n in range(VISITS)]
                paths = [link.removeprefix(served.url) for link in links]
                visits = [visit(browser, served.port, path, *journey) for path in paths]
                found[role] = summary(f"A {role}'s link", visits)
    sooner = floor / found[Role.RATER][0]
    print(f"The first item comes {sooner:.1f} times sooner.")
    within = sooner >= TIMES_SOONER and all(size <= MAX_BYTES for _, size in found.values())
    print("Within the targets." if within else "OUTSIDE THE TARGETS.")
    sys.exit(not within)


if __name__ == "__main__":
    main()
