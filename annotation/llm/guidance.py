"""Guidance: advice and precedents that one judge is given, and that no rater ever sees."""

import re
from collections.abc import Callable, Iterable
from typing import Self

from pydantic import Field, model_validator

from annotation.core.data import Data, Id, Typed
from annotation.core.errors import InputError
from annotation.core.rubric import MAX_COMMENT, Rubric

MAX_ADVICE, MAX_WORDS, MAX_PRECEDENTS = 2_000, 2_000, 12
#: The number of words in a row that counts as a quotation.
_QUOTED = 8


class Precedent(Data):
    """A few-shot example for a judge: a passage, the panel's level and a rater's reason."""

    words: Typed = Field(min_length=1, max_length=MAX_WORDS)
    level: int = Field(ge=0, strict=True)
    reason: Typed = Field(default="", max_length=MAX_COMMENT)


class Advice(Data):
    """A judge's guidance on one question: written advice and few-shot examples."""

    advice: Typed = Field(default="", max_length=MAX_ADVICE)
    precedents: tuple[Precedent, ...] = Field(default=(), max_length=MAX_PRECEDENTS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Refuse two precedents with the same words."""
        if len({plain_words(one.words) for one in self.precedents}) < len(self.precedents):
            raise ValueError("two precedents have the same words")
        return self


class Guide(Data):
    """A judge's guidance for one scenario, by question id."""

    scenario: str
    questions: dict[Id, Advice] = Field(default_factory=dict)

    def tidied(self) -> "Guide":
        """Return it sorted and without empty parts, so that equal guidance compares equal."""
        kept = {q: one for q, one in sorted(self.questions.items()) if one.advice or one.precedents}
        return Guide(scenario=self.scenario, questions=kept)

    def require_fit(self, rubric: Rubric) -> None:
        """Raise InputError if the guidance names a question or a level that the rubric lacks."""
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


def plain_words(text: str) -> str:
    """Reduce a text to its lower-case words, without punctuation or Markdown."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def stands_in(words: str, text: str) -> bool:
    """Say whether `words` occur as whole words in `text`. Both must be `plain_words`."""
    return f" {words} " in f" {text} "


def phrases_of(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """Return every run of consecutive words in the texts that is long enough to be a quote."""
    each = (plain_words(text).split() for text in texts)
    return {tuple(w[n : n + _QUOTED]) for w in each for n in range(len(w) - _QUOTED + 1)}
