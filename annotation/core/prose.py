"""Cut prose into sentences, and put names and numbers into one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

Span = tuple[int, int]

_TITLES = ("m[rs]|dr|lt|st", "mrs|mme|amb|hon|gen|col|rev|sen", "prof|capt|mlle", "messrs")
_ABBREVIATIONS = (*_TITLES, "art|max|min|mgr|emb", "para|mmes", "excma", "approx")
# The word before a full stop, if it has the shape of a title: "Dra", "Excmo", or "MM" for several.
_SHORT_WORD = re.compile(r"\b(?:[A-ZÀ-Þ][a-zß-ÿ]{1,5}|([A-Z])\1)(?=\.$)")
#: Abbreviations to sentencex, which as often end an English sentence.
_ALSO_WORDS = {"May", "No"}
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
    """Yield the span of each sentence, with its closing marks.

    With `by_case`, a sentence does not end where the next word is in lower case.
    """
    start = 0
    for end in _END.finditer(text):
        runs_on = by_case and end[1] and text[end.end() : end.end() + 1].islower()
        stop = end.start(1) if end[1] else 0
        if not (runs_on or _ends_in_abbreviation(text[max(0, stop - 8) : stop])):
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
    """Say whether words end in an abbreviation such as "Mr.", which ends no sentence."""
    return _TITLE.search(words) is not None or _ends_in_abbreviation(words[-8:])


def _ends_in_abbreviation(words: str) -> bool:
    found = _SHORT_WORD.search(words)
    return found is not None and found[0] not in _ALSO_WORDS and _is_abbreviation(found[0])


@lru_cache(maxsize=4096)
def _is_abbreviation(word: str) -> bool:
    """Ask sentencex whether a sentence goes on after this word, in English, French or Spanish.

    It is given only the word. On a whole text it needs the language, cuts after "1." and "para.",
    and takes time that grows with the square of the unclosed quotation marks.
    """
    from sentencex import segment

    return any(len(segment(one, f"Vu {word}. Olen")) == 1 for one in ("en", "fr", "es"))


def listed(names: Iterable[str], joint: str = "and") -> str:
    """Join names into a phrase, as in "a, b and c"."""
    *most, last = list(names) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def count(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 run" or "1,200 runs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Replace control codes with spaces, since terminals obey them and XML and TeX refuse them."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
