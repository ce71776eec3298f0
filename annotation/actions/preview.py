"""Let a researcher try the real rater's or chair's page, on a study in memory."""

import json
import secrets
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from annotation.actions.desk import Desk, Role
from annotation.actions.seat import SeatDesk
from annotation.core.errors import AccessError
from annotation.core.options import OTHERS
from annotation.llm.phrase_judge import PHRASES
from annotation.people import links
from annotation.people.baseline import family_of, release
from annotation.people.consent import consent_text, set_consent_text
from annotation.play.protocol import Protocol, draft_of, in_force, keep_draft
from annotation.scenarios import Loaded, restore
from annotation.study import Study
from annotation.study.people import Background, Grant
from annotation.study.snapshots import handle
from annotation.study.store import Row

DeskT = TypeVar("DeskT", bound=Desk)

#: The oldest preview ends when there would be more.
_KEPT = 8
#: What dealing needs. With no tasks or ratings, the rounds are as their first rater finds them.
_OF_ROUNDS = (
    *("participants", "scenarios", "rubrics", "questions", "runs", "texts", "items"),
    *("rounds", "entries", "proposals"),
)


class _Preview:
    """An in-memory study with one participant's token, on which a researcher tries a page."""

    def __init__(self, real: Study, role: Role, tables: Mapping[str, Iterator[Row]]) -> None:
        self._lock, self._stack, self.token = threading.Lock(), ExitStack(), ""
        self.study = self._stack.enter_context(Study.scratch(tables=tables))
        # So that the sample is known for the sample, with its particulars, and is translated.
        frozen = in_force(real)
        keep_draft(
            self.study, Protocol(about=(frozen.protocol if frozen else draft_of(real)).about)
        )
        set_consent_text(self.study, consent_text(real, role), role)

    @contextmanager
    def open(self) -> Iterator[Study]:
        with self._lock:
            yield self.study

    def close(self) -> None:
        with self._lock:
            self._stack.close()


_previews: dict[str, _Preview] = {}


def preview_rating(study: Study) -> str | None:
    """Start a preview of rating the open rounds, and return its key. None if no round is open."""
    if not study.rounds.open_ones():
        return None
    tables = {name: study.transfer.rows(name) for name in _OF_ROUNDS}
    return _keep(_Preview(study, Role.RATER, tables), Role.RATER, Grant())


def preview_seat(study: Study, scenario: str, options: Mapping[str, Any]) -> str:
    """Start a preview of chairing a scenario, and return its key. It calls no model."""
    return _seat(study, study.snapshots.own().values(), scenario, options)


def preview_draft(study: Study, loaded: Loaded, version: str, options: Mapping[str, Any]) -> str:
    """Start a preview of one version of a draft, past consent and warm-up. Return its key."""
    data = json.loads(loaded.content)
    data |= {"versions": {version: data["versions"][version]}, "warm_up": None, "published": None}
    alone = restore(json.dumps(data))
    key = _seat(study, [alone], handle(alone.scenario.name, alone.hash), options)
    desk = preview_desk(study, key, SeatDesk)
    desk.consent(consent_text(study, Role.CHAIR))
    desk.describe(Background())
    return key


def _seat(study: Study, own: Iterable[Loaded], scenario: str, options: Mapping[str, Any]) -> str:
    """Start a chair's preview under the phrase judge, with `own` scenarios. Return its key."""
    preview = _Preview(study, Role.CHAIR, {})
    for loaded in own:
        preview.study.snapshots.keep_scenario(loaded)
    free = {name: value for name, value in options.items() if name != OTHERS}
    grant = links.chair_grant(preview.study, scenario, PHRASES, free)
    key = _keep(preview, Role.CHAIR, grant)
    release(preview.study, family_of(preview.study, str(grant.scenario)), released=True)
    return key


def preview_desk(study: Study, key: str, kind: type[DeskT]) -> DeskT:
    """Return the desk of the preview with this key.

    It takes the study as a query does, so that only a researcher reaches it.
    """
    if (preview := _previews.get(key)) is None:
        raise AccessError("This preview has ended. Press “Start again”.")
    return kind(preview.open, preview.token)


def _keep(preview: _Preview, role: Role, grant: Grant) -> str:
    """Register a preview under a new key, close any that are too old, and return the key."""
    preview.token = links.enlist(preview.study, "Preview", role, grant)
    _previews[key := secrets.token_hex(8)] = preview
    for old in list(_previews)[:-_KEPT]:
        _previews.pop(old).close()
    return key
