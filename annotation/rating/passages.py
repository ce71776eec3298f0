"""Cut a text into passages, and choose the questions that bear on each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from annotation.games.rubric import Rubric

# A title or heading: one short line, neither numbered nor punctuated like a clause.
_HEADING = re.compile(r"(?!\d{1,2}[.)]\s|[-*•]\s)[^\n]{0,119}[^\n.,;:!?\"”)]")
_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:\d{1,2}[.)]|[-*•])\s)")


@dataclass(frozen=True)
class Passage:
    start: int
    stop: int
    questions: tuple[str, ...]


def passages(text: str, rubric: Rubric, askable: Iterable[str]) -> list[Passage]:
    """Each paragraph that touches a scale's topics. No judge has a say in the choice."""
    allowed = set(askable)
    topics = {
        scale.id: re.compile(r"\b(?:" + "|".join(map(re.escape, scale.topics)) + ")", re.IGNORECASE)
        for scale in rubric.scales
        if scale.topics and scale.id in allowed
    }
    found = []
    for start, stop in _paragraphs(text):
        words = text[start:stop]
        questions = tuple(scale for scale, topic in topics.items() if topic.search(words))
        if questions and not _HEADING.fullmatch(words):
            found.append(Passage(start, stop, questions))
    return found


def _paragraphs(text: str) -> Iterable[tuple[int, int]]:
    edges = [0, *(edge for gap in _BREAK.finditer(text) for edge in gap.span()), len(text)]
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        words = text[start:stop]
        yield start + len(words) - len(words.lstrip()), start + len(words.rstrip())
