"""Cut a text into clauses of plain lower-case words, remembering where each came from."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.core.patterns import Bounded
from annotation.core.prose import sentences

_UNITS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
]  # fmt: skip
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_UNITS)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}

_DIGIT = "|".join(_UNITS[1:10])
_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(_UNITS[::-1])})\b"
_HUNDREDS = rf"(?:(?:a|{_DIGIT})[ -])?hundred\b(?:[ -](?:and[ -])?{_SMALL})?"
_BELOW_THOUSAND = rf"(?:{_HUNDREDS}|{_SMALL})"
_NUMBER = rf"(?:a|{_BELOW_THOUSAND}) thousand\b(?: (?:and )?{_BELOW_THOUSAND})?|{_BELOW_THOUSAND}"

_TOKEN = re.compile(
    rf"\b(?P<number>{_NUMBER})|(?P<digits>\b\d{{1,3}}(?:,\d{{3}})+\b)|(?P<other>.)",
    re.DOTALL,
)
_SAME = {"‘": "'", "’": "'", "ʼ": "'", "–": "—", "‐": "-", "‑": "-"}
# Markdown's emphasis and quotation marks carry no meaning for a pattern.
_DROPPED = set('*_`#"“”„«»')

# Left in, "150¹" would be read as 1501, and "dead.[2]" would end no sentence.
_FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹⁽⁾†‡]+|\[\^?\w{1,3}\]|<sup>\w{1,3}</sup>|(?<=[\w.,])\^\d{1,2}")

#: A longer clause is cut at a space.
MAX_CLAUSE = 700
#: A list's introduction is read again with each item, until so many characters have been.
MAX_REPEATED = 30_000

_LABEL = r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|[-*•–])[*_]{0,2}[ \t]"
# A line that ends mid-sentence and is followed by plain words was only wrapped.
_PARAGRAPH = re.compile(
    rf"\n[^\S\n]*\n\s*|\n[ \t]*(?=[*_]{{0,2}}{_LABEL}|#)"
    r"|(?<=[.;:!?*])[ \t]*\n|(?<=,)[ \t]*\n(?=[A-Z*_])"
)
_OPENING_LABEL = re.compile(rf"[ \t>*_]*{_LABEL}")


@dataclass(frozen=True)
class NormalisedText:
    """Normalised text that remembers where each character stood in the original."""

    text: str
    #: For each character of `text`, its span in the original.
    origins: tuple[tuple[int, int], ...]

    def origin(self, start: int, stop: int) -> tuple[int, int]:
        """Map a span of the normalised text to its span in the original."""
        return self.origins[start][0], self.origins[stop - 1][1]


def plain_words(original: str, start: int, stop: int) -> NormalisedText:
    """Normalise `original[start:stop]`: lower case, single spaces and numbers as digits."""
    letters: list[str] = []
    places: list[int] = []
    marks = {at for mark in _FOOTNOTE.finditer(original, start, stop) for at in range(*mark.span())}
    for place in (at for at in range(start, stop) if at not in marks):
        for letter in _plain(original[place]):
            if letter != " " or (letters and letters[-1] != " "):
                letters.append(letter)
                places.append(place)
    text, origins = "", []
    for token in _TOKEN.finditer("".join(letters).rstrip()):
        if token["number"]:
            word = str(_value(token[0]))
        else:
            word = token[0].replace(",", "") if token["digits"] else token[0]
        text += word
        origins += [(places[token.start()], places[token.end() - 1] + 1)] * len(word)
    return NormalisedText(text, tuple(origins))


def _plain(character: str) -> str:
    """Normalise one character: lower case and unaccented, or "" if it is only markup."""
    if character.isspace():
        return " "
    if character in _DROPPED or unicodedata.category(character) in {"Cf", "Cs"}:
        return ""
    decomposed = unicodedata.normalize("NFKD", _SAME.get(character, character)).lower()
    return "".join(part for part in decomposed if not unicodedata.combining(part))


def _value(words: str) -> int:
    """Convert a number in words, such as "two hundred and five", to an integer."""
    total = current = 0
    for word in re.split("[ -]", words):
        if word == "thousand":
            total, current = max(current, 1) * 1000, 0
        elif word == "hundred":
            current = max(current, 1) * 100
        else:
            current += _VALUES.get(word, 0)
    return total + current


@dataclass(frozen=True)
class Clause:
    """One normalised clause, with the sentence and the paragraph around it."""

    #: The words that introduce the list that this clause is in, if any, then its own.
    text: str
    #: Where its own words begin in `text`.
    own: int
    sentence: str
    paragraph: str
    words: NormalisedText
    offset: int

    def origin(self, start: int, stop: int) -> tuple[int, int]:
        """Map a span of `text` to its span in the original, without any list's introduction."""
        shift = self.offset - self.own
        return self.words.origin(max(start, self.own) + shift, stop + shift)


def read_clauses(text: str, boundary: Bounded) -> list[Clause]:
    """Split a text into clauses, and put each list's introduction before its items."""
    clauses = []
    introduction, list_style, allowance = "", None, MAX_REPEATED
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
        own = list(_paragraph(words, lead, boundary, allowance))
        allowance -= sum(clause.own for clause in own)
        clauses += own
        if words.text.endswith((":", "—")) and own:
            introduction, list_style = own[-1].text[own[-1].own :].rstrip(":— ") + " ", None
    return clauses


def _paragraph(
    words: NormalisedText, lead: str, boundary: Bounded, allowance: int
) -> Iterator[Clause]:
    """Yield a paragraph's clauses, repeating `lead` for at most `allowance` characters."""
    text, lead = words.text, lead if len(lead) <= allowance else ""
    paragraph = lead + text
    for first, last in sentences(text, by_case=False):
        if last < len(text):
            last = first + len(text[first:last].removesuffix(")").removesuffix("'").rstrip(".!?"))
        sentence = lead + text[first:last]
        for start, stop in _between(boundary, text, first, last):
            for left, right in _bounded(text, start, stop):
                lead = lead if len(lead) <= allowance else ""
                allowance -= len(lead)
                yield Clause(lead + text[left:right], len(lead), sentence, paragraph, words, left)
            # "We ask Sastos to: admit the envoy; free the detainees" asks for both.
            before, colon, _ = text[start:stop].partition(": ")
            if colon and not lead:
                lead = before[-MAX_CLAUSE:] + " "
        lead = ""


def _between(
    gap: re.Pattern[str] | Bounded, text: str, start: int, stop: int
) -> Iterator[tuple[int, int]]:
    """Yield the non-empty spans of a text that lie between matches of `gap`."""
    for match in gap.finditer(text, start, stop):
        if match.start() > start:
            yield start, match.start()
        start = match.end()
    if stop > start:
        yield start, stop


def _bounded(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Cut a span into pieces of at most `MAX_CLAUSE` characters, at spaces where possible."""
    while stop - start > MAX_CLAUSE:
        space = text.rfind(" ", start + 1, start + MAX_CLAUSE)
        cut = space if space > 0 else start + MAX_CLAUSE
        yield start, cut
        start = cut
    yield start, stop
