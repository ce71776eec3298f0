"""Fill the disk, then make the study read-only, under a chair and a rater in a real browser.

python -m benchmarks.storage

It needs root on Linux, to mount a small disk. The server is denied root's right to write anywhere.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, expect

from annotation.actions.desk import Role
from annotation.study import Study
from benchmarks.chromium import chromium
from benchmarks.field import SERVE, Served, add_round, link_for

ORDINARY = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
DRAFT = "We deplore the killings, and call for an inquiry. " * 100


@contextmanager
def full_disk(served: Served, folder: Path) -> Iterator[None]:
    filler = folder / "filler"
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    yield
    filler.unlink()


@contextmanager
def read_only(served: Served, folder: Path) -> Iterator[None]:
    # A process that has the file open may go on writing to it, whatever its mode.
    for mode in (0o400, 0o600):
        served.kill()
        for file in folder.glob("study.db*"):
            file.chmod(mode)
        served.start()
        if mode == 0o400:
            yield


def trial(browser: Browser, folder: Path, name: str) -> None:
    """Fails on the first thing that is not as a person needs it."""
    with Study.open(folder / "study.db", create=True) as study:
        add_round(study)
    with Served(folder, [*ORDINARY, *SERVE]) as served, browser.new_context() as context:
        chair, rater = context.new_page(), context.new_page()
        for page, role, buttons in [
            (chair, Role.CHAIR, ("I agree", "Continue", "Skip it and take the chair")),
            (rater, Role.RATER, ("I agree", "Continue", "Start rating")),
        ]:
            with Study.open(folder / "study.db") as study:
                page.goto(link_for(study, role, role, served.url))
            for button in buttons:
                page.get_by_role("button", name=button).click()
        box = chair.get_by_role("textbox", name="Draft", exact=True)
        box.wait_for()
        rater.locator("[data-question]").wait_for()
        statuses = [page.locator(".root .status") for page in (chair, rater)]
        with FAULTS[name](served, folder):
            box.fill(DRAFT)
            rater.keyboard.press("1")
            for status in statuses:
                expect(status).to_contain_text("Nothing can be stored")
            expect(box).to_have_value(DRAFT)
            print(f"{name}: “{statuses[0].inner_text()}”")
            chair.reload()
            expect(box).to_have_value(DRAFT)
        for status in statuses:
            expect(status).to_have_text("Saved")
        with Study.open(folder / "study.db") as study:
            typed = study.runs.unsent(study.runs.all()[0].id, "chair", 0)
            found = typed.get("draft"), len(study.ratings.history()), study.damage()
    if found != (DRAFT, 1, []):
        sys.exit("The work was not saved afterwards.")
    print("The text stayed, through a reload too. Afterwards it and the answer saved themselves.")


FAULTS = {"Full disk": full_disk, "Read-only file": read_only}


def main() -> None:
    expect.set_options(timeout=30_000)
    with chromium() as browser:
        for name in FAULTS:
            with tempfile.TemporaryDirectory() as folder:
                mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
                subprocess.run(mount, check=True)  # noqa: S603
                try:
                    trial(browser, Path(folder), name)
                finally:
                    subprocess.run(["umount", folder], check=True)  # noqa: S603, S607


if __name__ == "__main__":
    main()
