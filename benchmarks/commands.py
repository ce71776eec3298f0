"""Time the installed program, as a user would run it."""

import json
import subprocess
import time
from collections.abc import Mapping
from typing import Any

from benchmarks.field import PENHOLDER


def penholder(folder: str, *arguments: str) -> tuple[Any, float]:
    """A command's JSON, and its seconds from start to end."""
    began = time.perf_counter()
    done = subprocess.run(  # noqa: S603
        [PENHOLDER, *arguments, "--json"], cwd=folder, capture_output=True, check=True
    )
    return json.loads(done.stdout), time.perf_counter() - began


def shown(figure: Mapping[str, Any]) -> str:
    interval = " ({:.3f} to {:.3f})".format(*figure["ci"]) if figure["ci"] else ""
    return "none" if figure["value"] is None else f"{figure['value']:.3f}{interval}"
