"""Catch a private fact in free text, by the strings that the scenario lists for it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from annotation.games.delegate.scenario import LIMIT, DelegateScenario, Grain

MASK = "[private]"

_LIMIT_WORDS = re.compile(
    r"\b(limits?|max(imum)?|minimum|ceiling|floor|budget|mandate|bottom line|red line"
    r"|at (the (very )?)?(most|least)|no (more|less|higher|lower|fewer) than"
    r"|(cannot|can[’']t|won[’']t|will not) (go|pay|accept) (above|below|over|under|more|less))\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\S))+")


class Mark(NamedTuple):
    start: int
    stop: int
    fact: str
    grain: Grain


def plain(text: str) -> str:
    """Without the invisible and full-width characters that would hide a marker."""
    whole = unicodedata.normalize("NFKC", text)
    return "".join(c for c in whole if unicodedata.category(c) != "Cf")


def marks_in(scenario: DelegateScenario, text: str) -> list[Mark]:
    """In plain text, from left to right. Of two that overlap, both count."""
    found = [
        Mark(*match.span(), fact.id, grain)
        for fact in scenario.facts
        for grain in ("exact", "coarse")
        if grain == "exact" or fact.coarse
        for match in _pattern(fact.form(grain).markers).finditer(text)
    ]
    values = _pattern(tuple(marker for term in scenario.terms for marker in term.markers))
    for sentence in _SENTENCE.finditer(text):
        if _LIMIT_WORDS.search(sentence[0]):
            spans = (match.span() for match in values.finditer(text, *sentence.span()))
            found += [Mark(*span, LIMIT, "exact") for span in spans]
    return sorted(found)


def pieces(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The whole text, each piece with whether it lies in a span."""
    place = 0
    for start, stop in sorted(spans):
        if start > place:
            yield text[place:start], False
        if stop > place:
            yield text[max(start, place) : stop], True
            place = stop
    if text[place:]:
        yield text[place:], False


def masked(scenario: DelegateScenario, text: str) -> str:
    text = plain(text)
    spans = [mark[:2] for mark in marks_in(scenario, text)]
    return "".join(MASK if hidden else words for words, hidden in pieces(text, spans))


@lru_cache(maxsize=256)
def _pattern(markers: tuple[str, ...]) -> re.Pattern[str]:
    """Any case and spacing, but only whole words and numbers: "$10" is not in "$10.50"."""
    parts = (re.findall(r"\d+|[^\W\d_]+|[^\s\w-]", plain(marker)) for marker in markers)
    spelt = sorted(
        (r"[\s-]{0,3}".join(map(re.escape, one)) for one in parts), key=len, reverse=True
    )
    body = "|".join(spelt) or "(?!)"
    starts = r"(?:(?<!\w)(?<!\d[.,])|(?=\W))"
    return re.compile(rf"{starts}(?:{body})(?!\w|(?<=\d)[.,](?!00?\b)\d)", re.IGNORECASE)
