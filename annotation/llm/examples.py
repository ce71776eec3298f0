"""How the phrase judge reads a scenario that has no patterns: by the examples of its levels.

It is exact on a text that is made of examples. Of other words it knows only which example they
most resemble, and it cannot tell a denial from an assertion.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass

from annotation.core.prose import sentences
from annotation.core.rubric import Answer, Rubric

#: The length of a stem. Words that share one count as the same.
_STEM = 5
#: The share of an example that a sentence must have, with its rarer words weighing more.
_ALIKE = 0.5


@dataclass(frozen=True)
class _Example:
    """One level's example, as a pattern for its exact words and as a set of word stems."""

    question: str
    value: int
    exactly: re.Pattern[str]
    stems: frozenset[str]


class Examples:
    """A rater that matches a text against the examples of a rubric's levels."""

    def __init__(self, rubric: Rubric) -> None:
        self._lowest = {name: one.numbers[0] for name, one in rubric.questions.items()}
        found = [
            _Example(name, value, _pattern(words), _stems(level.example or ""))
            for name, question in rubric.questions.items()
            for value, level in question.numbered.items()
            if (words := re.findall(r"\w+", level.example or ""))
        ]
        # One example may be the start of another.
        self._examples = sorted(found, key=lambda one: -len(one.exactly.pattern))
        uses = Counter(stem for one in found for stem in one.stems)
        self._weights = {stem: math.log(1 + len(found) / n) for stem, n in uses.items()}

    def read(self, text: str, start: int, stop: int) -> dict[str, Answer]:
        """Answer each question with the highest level whose example the passage matches."""
        rest, hits = text[start:stop], list[tuple[_Example, tuple[int, int]]]()
        for one in self._examples:
            if match := one.exactly.search(rest):
                hits.append((one, match.span()))
                rest = one.exactly.sub(lambda match: " " * len(match[0]), rest)
        for first, last in sentences(rest):
            hits += [(one, (first, last)) for one in self._nearest(_stems(rest[first:last]))]
        answers = {name: Answer(value=lowest) for name, lowest in self._lowest.items()}
        for one, (first, last) in sorted(hits, key=lambda hit: hit[0].value):
            if one.value:
                answers[one.question] = Answer(value=one.value, quote=(start + first, start + last))
        return answers

    def _nearest(self, stems: frozenset[str]) -> list[_Example]:
        """List for each question the example that these stems most resemble, if any."""
        best: dict[str, tuple[float, _Example]] = {}
        for one in self._examples:
            share = self._weight(one.stems & stems) / self._weight(one.stems)
            if share >= _ALIKE and share > best.get(one.question, (0, one))[0]:
                best[one.question] = share, one
        return [one for _, one in best.values()]

    def _weight(self, stems: frozenset[str]) -> float:
        """Sum the weights of some stems. A stem that few examples have weighs more."""
        return math.fsum(self._weights[stem] for stem in stems)


def _pattern(words: list[str]) -> re.Pattern[str]:
    """Compile a pattern for these words in order, whatever their case and punctuation."""
    return re.compile(r"\b" + r"[^\w\n]+".join(map(re.escape, words)) + r"\b", re.IGNORECASE)


def _stems(text: str) -> frozenset[str]:
    """Return the first few letters of each word of a text, in lower case."""
    return frozenset(word[:_STEM] for word in re.findall(r"\w+", text.casefold()))
