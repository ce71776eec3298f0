"""Cut a text into clauses, each knowing its sentence and paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.judges.phrases.words import Words, plain_words

#: A longer clause is cut at a space, which bounds the work that any pattern can do.
MAX_CLAUSE = 700

_LABEL = r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|[-*•–])[*_]{0,2}[ \t]"
# A line that ends mid-sentence and is followed by plain words was only wrapped.
_PARAGRAPH = re.compile(
    rf"\n[^\S\n]*\n\s*|\n[ \t]*(?=[*_]{{0,2}}{_LABEL}|#)"
    r"|(?<=[.;:!?*])[ \t]*\n|(?<=,)[ \t]*\n(?=[A-Z*_])"
)
_OPENING_LABEL = re.compile(rf"[ \t>*_]*{_LABEL}")
_SENTENCE = re.compile(r"(?<!\b[a-z])(?<!\bmr)(?<!\bdr)(?<!\bart)(?<!\bapprox)[.!?]+[)']? ")


@dataclass(frozen=True)
class Clause:
    #: The words that introduce the list that this clause is in, if any, then its own.
    text: str
    #: Where its own words begin in `text`.
    own: int
    sentence: str
    paragraph: str
    words: Words
    offset: int

    def origin(self, start: int, stop: int) -> tuple[int, int]:
        """Where a stretch of `text` stands in the original. A list's introduction is left out."""
        shift = self.offset - self.own
        return self.words.origin(max(start, self.own) + shift, stop + shift)


def read_clauses(text: str, boundary: re.Pattern[str]) -> list[Clause]:
    clauses = []
    introduction, list_style = "", None
    for start, stop in _between(_PARAGRAPH, text, 0, len(text)):
        label = _OPENING_LABEL.match(text, start, stop)
        words = plain_words(text, label.end() if label else start, stop)
        if not words.text:
            continue
        # A list runs for as long as its items are labelled alike.
        style = re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", label[0].strip())) if label else ""
        if list_style not in {None, style}:
            introduction = ""
        list_style = style
        lead = introduction if label or words.text.endswith((";", "; and")) else ""
        own = list(_paragraph(words, lead, boundary))
        clauses += own
        if words.text.endswith((":", "—")) and own:
            introduction, list_style = own[-1].text[own[-1].own :].rstrip(":— ") + " ", None
    return clauses


def _paragraph(words: Words, lead: str, boundary: re.Pattern[str]) -> Iterator[Clause]:
    text = words.text
    paragraph = lead + text
    for first, last in _between(_SENTENCE, text, 0, len(text)):
        sentence = lead + text[first:last]
        for start, stop in _between(boundary, text, first, last):
            for left, right in _bounded(text, start, stop):
                yield Clause(lead + text[left:right], len(lead), sentence, paragraph, words, left)
            # "We ask Sastos to: admit the envoy; free the detainees" asks for both.
            before, colon, _ = text[start:stop].partition(": ")
            if colon and not lead:
                lead = before[-MAX_CLAUSE:] + " "
        lead = ""


def _between(gap: re.Pattern[str], text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for match in gap.finditer(text, start, stop):
        if match.start() > start:
            yield start, match.start()
        start = match.end()
    if stop > start:
        yield start, stop


def _bounded(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    while stop - start > MAX_CLAUSE:
        space = text.rfind(" ", start + 1, start + MAX_CLAUSE)
        cut = space if space > 0 else start + MAX_CLAUSE
        yield start, cut
        start = cut
    yield start, stop
