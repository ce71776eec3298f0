"""The seeds of a study's runs. Those of its drawn rooms are its own secret."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from annotation.core.scenario import DRAWN
from annotation.scenarios import Loaded
from annotation.study import Study

#: A secret seed's last two digits count up, so that a game can balance its rooms on them.
_CYCLE = 100
#: The seed of a practice run's room is from here up, above every secret one.
PRACTICE = 2**52


def seeds(secret: str, first: int, *, drawn: bool) -> Iterator[int]:
    """List the seeds that every player meets, in order.

    They count up from a plan's `first`. Where that is 0, the seeds of drawn rooms come from the
    study's secret, and none of them gives away another.
    """
    if first or not drawn:
        return count(first)

    def hashed(number: int) -> int:
        """Derive a 40-bit number from the study's secret and `number`."""
        return int.from_bytes(hashlib.sha256(f"{secret}/{number}".encode()).digest()[:5], "big")

    return (hashed(n) * _CYCLE + (hashed(-1) + n) % _CYCLE for n in count())


def peoples_rooms(study: Study, loaded: Loaded, options: Mapping[str, Any]) -> list[int]:
    """List the seeds of the rooms that people have drawn for the baseline, the oldest first."""
    own = (run for run in study.runs.all() if run.by_person and run.scenario_hash == loaded.hash)
    drawn = [run for run in own if (run.terms.version, run.terms.options) == (DRAWN, options)]
    return list(dict.fromkeys(run.terms.seed for run in drawn if run.terms.seed < PRACTICE))
