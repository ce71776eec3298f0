"""Cut a text into passages, and find the scales whose topics each touches."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from annotation.core.prose import Span, ends_in_title, sentences
from annotation.core.rubric import Rubric

#: Prose longer than this is cut between sentences.
_LONG = 450

_NUMBER = r"(?:(?:[OP]P ?)?\d{1,2}(?:\.\d{1,2})*[.)]|\(\d{1,2}\)|[IVX]{1,4}\.|[•–-])[ \t]"
_SUB_ITEM = r"\(?(?:[a-z]|[ivx]{1,4})\)[ \t]"
_RECITAL = (
    r"(?:(?:[A-Z][a-z]+ly|Further|Also) [a-z]+(?:ing|ed|s)|[A-Z][a-z]+ing"
    r"|[A-Z][a-z]+ed(?= (?:by|at|about|that) )"
    r"|Whereas|Alarmed|Concerned|Guided|Mindful|Aware|Convinced) [a-z]"
)
_BREAKS = (
    rf"(?<!\s)(?:[^\S\n]*+\n){{2}}\s*+(?!{_SUB_ITEM})",
    rf"\n(?=[ \t]*{_NUMBER})",
    # A clause to a line. A line that was only wrapped ends in no mark, or goes on in lower case.
    rf"(?<=[,;:.؛،。])[ \t]*\n(?![ \t]*{_SUB_ITEM})(?=[ \t]*[^\sa-z])",
    rf"(?<=[,;]) +(?={_RECITAL})",
    r"(?<=[.;:]) +(?=\d{1,2}[.)] +[A-Z])",
)
_BREAK = re.compile(rf"(?=\s)(?:{'|'.join(_BREAKS)})")
_OPENS = re.compile(rf"{_NUMBER}|{_RECITAL}")
_DANGLING = re.compile(
    r"\b(?:the|an?|of|by|to|in|on|at|for|with|from|and|or|that|its|their|against|is|are)$|^We "
)
# A title or heading: one short line, neither numbered nor punctuated like a clause.
_HEADING = re.compile(rf"(?!{_NUMBER})[^\n]{{0,119}}[^\n.,;:!?\"”)。؟،؛।]")


def cut(text: str) -> list[Span]:
    """Split a text into passages, and return their spans. Every word is in one of them.

    A passage is a numbered paragraph with its sub-items, a preambular clause, a piece of prose or a
    heading.
    """
    spans: list[Span] = []
    spaced = "\n\n" in text
    for start, stop in _split(text):
        if spans and _goes_on(text, spans[-1], start, spaced=spaced):
            start = spans.pop()[0]
        spans.append((start, stop))
    return [piece for span in spans for piece in _shorten(text, span)]


def is_heading(words: str) -> bool:
    return _HEADING.fullmatch(words) is not None


def _goes_on(text: str, before: Span, start: int, *, spaced: bool) -> bool:
    """Whether a break is only a line's or a page's, in the middle of a clause."""
    opening, end = (
        text[before[0] : before[0] + 80],
        text[max(before[0], before[1] - 40) : before[1]],
    )
    after, wrapped = text[start : start + 80], text.count("\n", before[1], start) == 1
    if _OPENS.match(after):
        return False
    if end.endswith("."):
        return ends_in_title(end) or (
            wrapped and len(list(sentences(f"{end} X"))) == len(list(sentences(end)))
        )
    if end.endswith(","):
        # Where paragraphs stand apart, a line's end inside one is no clause's.
        return (
            wrapped and spaced and _OPENS.match(opening) is not None and not after.startswith("We ")
        )
    unclosed = end[-1].isalnum() or end[-1] in "-–"
    return unclosed and bool(after[0].islower() or _OPENS.match(opening) or _DANGLING.search(end))


def topics_of(words: str, rubric: Rubric) -> Counter[str]:
    """Count, by scale id, how many of that scale's topic words occur in the words."""
    folded = words.casefold()
    found = ((s.id, t) for s in rubric.scales for t in s.topics if t.casefold() in folded)
    return Counter(s for s, t in found if re.search(rf"\b{re.escape(t.casefold())}", folded))


def without_number(words: str) -> str:
    """Strip a leading paragraph number or bullet."""
    return re.sub(rf"^{_NUMBER}\s*", "", words)


def key_of(words: str) -> str:
    """Reduce a wording to its words, without case, punctuation, markup or a paragraph's number."""
    return " ".join(re.findall(r"\w+", without_number(words.replace("*", "")).casefold()))


def _shorten(text: str, span: Span) -> Iterator[Span]:
    """Split a long passage between sentences, and yield the pieces' spans."""
    start, stop = span
    # A numbered paragraph is a unit that its drafter chose, so it may run to twice the length.
    if stop - start <= _LONG * (2 if re.match(_NUMBER, text[start:stop]) else 1):
        yield span
        return
    last = origin = start
    for first, end in sentences(text[start:stop]):
        if origin + end - start > _LONG and last > start:
            yield start, last
            start = origin + first
        last = origin + end
    yield start, stop


def _split(text: str) -> Iterator[Span]:
    """Yield the spans between a text's possible passage breaks, trimmed of white space."""
    edges = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    for first, last in pairwise(edges):
        words = text[first:last]
        if words.strip():
            yield first + len(words) - len(words.lstrip()), first + len(words.rstrip())
