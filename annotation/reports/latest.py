"""A cache of a study's agreement figures, shared by all its open pages."""

import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from annotation.core.errors import PenholderError
from annotation.questions.agreement.of_study import (
    StudyAgreement,
    study_agreement,
)
from annotation.study import Study


class _Latest:
    """One study's cached agreement figures, with the revision of the study that they are of."""

    #: Behind a page, the figures are worked out for at most this share of the time.
    BUSY = 0.1

    def __init__(self) -> None:
        self.working = threading.Lock()
        self.held: tuple[object, StudyAgreement] | None = None
        self.rests_until = 0.0

    def update(self, study: Study) -> StudyAgreement:
        """Return the figures, recomputing them first if the study has changed."""
        with self.working, study.reading():
            if self.held is None or self.held[0] != study.revision:
                began = time.monotonic()
                self.held = study.revision, study_agreement(study)
                self.rests_until = began + (time.monotonic() - began) / self.BUSY
            return self.held[1]

    def update_later(self, path: Path) -> None:
        """Refresh the figures in a thread, unless a refresh is running or ran too recently."""

        def work() -> None:
            with suppress(PenholderError), Study.open(path) as study:
                self.update(study)

        if not self.working.locked() and time.monotonic() > self.rests_until:
            threading.Thread(target=work, daemon=True).start()


@lru_cache(maxsize=2)
def _latest(path: Path, study_id: str) -> _Latest:
    """Return the process's cache for the study with this path and id."""
    return _Latest()


def latest_agreement(study: Study, *, wait: bool = True) -> tuple[StudyAgreement, bool]:
    """Return a study's cached agreement figures, and whether they are out of date.

    With `wait` they are brought up to date first. Without it, they are refreshed in the background.
    """
    latest = _latest(study.path, study.id)
    if wait or latest.held is None:
        return latest.update(study), False
    revision, found = latest.held
    if behind := revision != study.revision:
        latest.update_later(study.path)
    return found, behind


def cached_revision(study: Study, *, wait: bool = False) -> object:
    """Return the study revision behind the cached agreement figures, and refresh them if stale."""
    latest_agreement(study, wait=wait)
    held = _latest(study.path, study.id).held
    return held and held[0]
