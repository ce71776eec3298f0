"""Guidance: advice and precedents that one judge is given, and that no rater ever sees."""

import re
from collections.abc import Callable, Iterable
from typing import Self

from pydantic import Field, model_validator

from annotation.core.data import Data, Id, Typed
from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT, Rubric

MAX_ADVICE, MAX_WORDS, MAX_PRECEDENTS = 2_000, 2_000, 12
#: So many words in a row are taken for a quotation.
_QUOTED = 8


class Precedent(Data):
    """A passage, the panel's level for it, and a rater's reason."""

    words: Typed = Field(min_length=1, max_length=MAX_WORDS)
    level: int = Field(ge=0, strict=True)
    reason: Typed = Field(default="", max_length=MAX_COMMENT)


class Advice(Data):
    advice: Typed = Field(default="", max_length=MAX_ADVICE)
    precedents: tuple[Precedent, ...] = Field(default=(), max_length=MAX_PRECEDENTS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({folded(one.words) for one in self.precedents}) < len(self.precedents):
            raise ValueError("two precedents have the same words")
        return self


class Guide(Data):
    scenario: str
    questions: dict[Id, Advice] = Field(default_factory=dict)

    def tidied(self) -> "Guide":
        """In one order and without empty parts, so that the same guidance gets the same number."""
        kept = {q: one for q, one in sorted(self.questions.items()) if one.advice or one.precedents}
        return Guide(scenario=self.scenario, questions=kept)

    def require_fit(self, rubric: Rubric) -> None:
        for name, one in self.questions.items():
            if name not in rubric.questions:
                known = ", ".join(rubric.questions)
                raise InputError(f"There is no question '{name}'. Choose from: {known}.")
            numbers = rubric.questions[name].numbers
            if any(precedent.level not in numbers for precedent in one.precedents):
                span = f"{numbers[0]} to {numbers[-1]}"
                raise InputError(f"A precedent for '{name}' needs a level from {span}.")


#: Gives the guidance of a number, or raises `InputError`.
Guides = Callable[[int], Guide]


def folded(text: str) -> str:
    """Wordings that differ only in case, spacing, punctuation or Markdown are the same."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def stands_in(words: str, text: str) -> bool:
    """Of two `folded` wordings."""
    return f" {words} " in f" {text} "


def phrases_of(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Every stretch of these texts that is long enough to be a quotation."""
    each = (folded(text).split() for text in texts)
    return {tuple(w[n : n + _QUOTED]) for w in each for n in range(len(w) - _QUOTED + 1)}
