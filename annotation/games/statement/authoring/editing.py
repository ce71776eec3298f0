"""The transaction around each edit of a draft: derived parts are removed, then derived again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from annotation.core.errors import InputError, TangledError
from annotation.core.rubric_editing import Draft, put
from annotation.games.statement.authoring.derived import PARTS, derived
from annotation.games.statement.authoring.prose import PLAIN, ProseField, boxes
from annotation.games.statement.authoring.sentences import RuleParser
from annotation.games.statement.scenario import StatementScenario


@dataclass(frozen=True)
class _Known:
    """A validated draft, with its editable passages and the parts derived from it."""

    scenario: StatementScenario
    boxes: list[ProseField]
    derived: dict[str, Any]


@lru_cache(maxsize=8)
def _know(content: str) -> _Known:
    """Validate a draft given as JSON, and cache what is computed from it."""
    scenario = _checked(json.loads(content))
    return _Known(scenario, boxes(RuleParser(scenario)), _derived(scenario))


def scenario_of(draft: Draft) -> StatementScenario:
    return _know(json.dumps(draft)).scenario


def boxes_of(draft: Draft) -> list[ProseField]:
    """List every passage of a draft scenario that its author can reword."""
    return _know(json.dumps(draft)).boxes


def by_hand(draft: Draft) -> list[str]:
    """List the draft's keys that could be derived, but that someone wrote instead."""
    own = _know(json.dumps(draft)).derived
    groups = (keys for keys in PARTS if any(k in draft and draft[k] != own.get(k) for k in keys))
    return [key for keys in (*groups, ("phrases",)) for key in keys if draft.get(key)]


@contextmanager
def editing(draft: Draft, *, afresh: bool = False) -> Iterator[RuleParser]:
    """Wrap an edit of a draft: derive its generated parts afterwards, or roll back on error.

    Yields the scenario as it was. With `afresh`, even what was written by hand is derived.

    If the change is refused, the draft is as it was.
    """
    content = json.dumps(draft)
    known, kept = _know(content), [] if afresh else by_hand(draft)
    try:
        for box in (box for box in known.boxes if box.text == box.plain):
            put(draft, box.key, PLAIN)
        for key in {"phrases", *(key for keys in PARTS for key in keys)} - set(kept):
            draft.pop(key, None)
        yield RuleParser(known.scenario)
        _fill(draft, kept)
    except BaseException:
        draft.clear()
        draft |= json.loads(content)
        raise


def _fill(draft: Draft, kept: list[str]) -> None:
    """Restore default wording, and derive the generated keys that are not in `kept`."""
    for box in boxes(RuleParser(_checked(draft))):
        if box.text == PLAIN:
            put(draft, box.key, box.plain or "We have a difficulty with this draft.")
    own = _derived(_checked(draft))
    for keys in (keys for keys in PARTS if own and not set(keys) & set(kept)):
        draft |= {key: own[key] for key in keys}


def _derived(scenario: StatementScenario) -> dict[str, Any]:
    with suppress(TangledError):  # The check says so.
        return derived(scenario)
    return {}


def _checked(draft: Draft) -> StatementScenario:
    """Validate a draft as a scenario, raising InputError for the first problem."""
    try:
        return StatementScenario.model_validate(draft)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise InputError(f"That cannot be done: {cause}.") from error
