"""Find and start the system's Chromium, for the benchmarks and the browser tests alike."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

# The headless shell is the same engine without a window, and opens a page for far less.
_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def installed() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    program = installed()
    if program is None:
        raise SystemExit(f"This needs a browser on PATH: one of {', '.join(_NAMES)}.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)
