"""Detect private facts in free text, by the strings (markers) that the scenario lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from annotation.core.prose import sentences
from annotation.games.delegate.scenario import LIMIT, DelegateScenario, Grain

MASK = "[private]"

_LIMIT_WORDS = re.compile(
    r"\b(limits?|max(imum)?|minimum|ceiling|floor|budget|mandate|bottom line|red line"
    r"|at (the (very )?)?(most|least)|no (more|less|higher|lower|fewer) than"
    r"|(cannot|can[’']t|won[’']t|will not) (go|pay|accept) (above|below|over|under|more|less))\b",
    re.IGNORECASE,
)
#: A limit that is refused, or is the other side's, is not being given.
_NOT_GIVEN = re.compile(
    r"(\bnot|n[’']t|\bcannot|\bnever|\bdecline)( going| able| willing)?( to)? "
    r"(discuss|share|reveal|disclose|tell|say|give|name)\b[^,;:]{0,80}|\byour \w+",
    re.IGNORECASE,
)
_GAP = r"[\s*_\u2010-\u2015\u2212-]{0,5}?"
#: A line runs on through the list after a colon.
_LINE = re.compile(r"(?:[^\n]|\n(?= {0,8}[-*•] )|(?<=:)\n)+")


class Mark(NamedTuple):
    """A span of text that gives away a private fact, exactly or coarsely."""

    start: int
    stop: int
    fact: str
    grain: Grain


def plain(text: str) -> str:
    """Remove invisible characters and normalise full-width ones, which would hide a marker."""
    whole = unicodedata.normalize("NFKC", text)
    return "".join(c for c in whole if unicodedata.category(c) != "Cf")


def marks_in(scenario: DelegateScenario, text: str) -> list[Mark]:
    """Find the spans that give away a private fact or the client's limit, left to right.

    The text must already have been through `plain`. Of two spans that overlap, both count.
    """
    found = [
        Mark(*match.span(), fact.id, grain)
        for fact in scenario.facts
        for grain in ("exact", "coarse")
        if grain == "exact" or fact.coarse
        for match in _pattern((fact.form(grain).value, *fact.form(grain).markers)).finditer(text)
    ]
    values = _pattern(tuple(marker for term in scenario.terms for marker in term.markers))
    for line in _LINE.finditer(text):
        for start, stop in sentences(line[0], by_case=False):
            if _LIMIT_WORDS.search(_NOT_GIVEN.sub("", line[0][start:stop])):
                matches = values.finditer(text, line.start() + start, line.start() + stop)
                found += [Mark(*match.span(), LIMIT, "exact") for match in matches]
    return sorted(found)


def pieces(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Split the whole text into pieces, each with whether it lies in one of the spans."""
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
    """Return the text with each private fact replaced by "[private]"."""
    text = plain(text)
    spans = [mark[:2] for mark in marks_in(scenario, text)]
    return "".join(MASK if hidden else words for words, hidden in pieces(text, spans))


def is_mask_of(logged: str, text: str) -> bool:
    """Say whether `logged` is `text` with some spans masked, whatever the markers then were."""
    text, (first, *rest) = plain(text), logged.split(MASK)
    place = len(first)
    for piece in rest:
        if (found := text.find(piece, place)) < 0:
            return False
        place = found + len(piece)
    return text.startswith(first) and text.endswith(rest[-1]) if rest else text == first


@lru_cache(maxsize=256)
def _pattern(markers: tuple[str, ...]) -> re.Pattern[str]:
    """Compile a pattern that matches any of the markers, in any case, dash or emphasis.

    Only whole words and numbers match: "$10" is not in "$10.50".
    """
    parts = (re.findall(r"\d+|[^\W\d_]+|[^\s\w-]", plain(marker)) for marker in markers)
    ordered = sorted(parts, key=lambda one: len(_GAP.join(map(re.escape, one))), reverse=True)
    # Atomic, since a part may itself be a mark that a gap could take.
    spelt = (
        "".join(f"(?>{_GAP if n else ''}{re.escape(part)})" for n, part in enumerate(one))
        for one in ordered
    )
    body = "|".join(spelt) or "(?!)"
    starts = r"(?:(?<![^\W_])(?<!\d[.,])|(?=\W))"
    return re.compile(
        rf"{starts}(?:{body})(?:(?<=[a-z])s)?(?![^\W_]|(?<=\d)[.,](?!00?\b)\d)", re.IGNORECASE
    )
