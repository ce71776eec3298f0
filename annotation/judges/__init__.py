"""Raters that are not people."""

from collections.abc import Mapping
from typing import Protocol

from annotation.errors import InputError
from annotation.games.rubric import Answer, Item
from annotation.judges.phrases.judge import PHRASES, phrase_judge
from annotation.scenarios import Loaded

DEFAULT_JUDGE = PHRASES

PRACTICE_NOTE = (
    "The phrase judge is practice-grade: it matches set patterns of English wording and can "
    "misread a draft. Do not publish results that rest on it."
)


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def rate(self, item: Item) -> Mapping[str, Answer]:
        """Answers by question id. A question left out keeps the run waiting for it."""


def find_judge(name: str, loaded: Loaded) -> Judge:
    if name != PHRASES:
        raise InputError(f"There is no judge '{name}'. The one available is '{PHRASES}'.")
    return phrase_judge(loaded)


def is_practice_grade(name: str | None) -> bool:
    return name == PHRASES


def judge_label(name: str | None) -> str:
    """A judge's name as it must stand beside its scores."""
    return f"{name} (practice-grade)" if is_practice_grade(name) else name or "none"
