"""Cut prose into sentences, and put names and numbers into one."""

import re
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_TITLES = ("m[rs]|dr|lt|st", "mrs|mme|amb|hon|gen|col|rev|sen", "prof|capt|mlle", "messrs")
_ABBREVIATIONS = (*_TITLES, "art|max|min", "para", "approx")
_TITLE = re.compile(rf"\b(?:{'|'.join(_TITLES)}|art|para|h\. ?e)\.$", re.IGNORECASE)
# Only the first of a row of marks may start a match, so a row is scanned once.
_END = re.compile(
    r"(?=[.!?؟])(?<![.!?؟])(?:[!?؟]|(?<!\b[^\W\d])(?<!^\d)(?<!^\d\d)"
    + "".join(rf"(?<!\b(?:{words}))" for words in _ABBREVIATIONS)
    + r"""\.)[.!?؟]*+["”’')]?(\s++)|[。！？।]++(\s*+)""",
    re.IGNORECASE | re.MULTILINE,
)
# A wrapped line ends in a word, and the next goes on in lower case but not with "b)" or "iv.".
_LINE = re.compile(r"\S(?:[^\n]|(?<=\w)\n(?=[a-z])(?![a-z][).]|[ivx]{2,4}[).]))*+")


def sentences(text: str, *, by_case: bool = True) -> Iterator[Span]:
    """Each with its closing marks. With `by_case`, one runs on into a word in lower case."""
    start = 0
    for end in _END.finditer(text):
        if not (by_case and end[1] and text[end.end() : end.end() + 1].islower()):
            yield start, end.start(1 if end[1] else 2)
            start = end.end()
    if start < len(text):
        yield start, len(text)


def sentences_by_line(text: str) -> Iterator[Span]:
    """Cut as `sentences` does, and also where a line ends, unless it was plainly only wrapped.

    These are what a rater can tap and a report can quote. Each has a word, and no outer space.
    """
    for line in _LINE.finditer(text):
        for start, stop in sentences(line[0].rstrip()):
            if any(map(str.isalnum, line[0][start:stop])):
                yield line.start() + start, line.start() + stop


def ends_in_title(words: str) -> bool:
    """Such as "Mr.", which a name or a number must follow."""
    return _TITLE.search(words) is not None


def listed(names: Iterable[str], joint: str = "and") -> str:
    """As in "a, b and c"."""
    *most, last = list(names) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Without control codes, which could steer a terminal, and which XML and TeX refuse."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
