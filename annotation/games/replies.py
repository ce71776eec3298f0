"""Find the JSON in a model's reply, whatever prose or fences stand around it."""

import json
from collections.abc import Iterator
from typing import Any

from annotation.games.data import MAX_PART

_TRIES = 100


def objects_in(text: str) -> Iterator[dict[str, Any]]:
    """Those near the end, the one that starts last first."""
    text = text[-MAX_PART:]
    starts = [n for n, character in enumerate(text) if character == "{"]
    for start in reversed(starts[-_TRIES:]):
        try:
            yield json.JSONDecoder(strict=False).raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            continue


def words_of(value: Any) -> str:
    """Text as it can be stored, since JSON can spell half of a character. Else nothing."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
