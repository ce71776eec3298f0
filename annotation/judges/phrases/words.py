"""Reduce a text to plain lower-case words and digits, remembering where each came from."""

import re
import unicodedata
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Words:
    text: str
    #: For each character of `text`, its span in the original.
    origins: tuple[tuple[int, int], ...]

    def origin(self, start: int, stop: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[stop - 1][1]


def plain_words(original: str, start: int, stop: int) -> Words:
    """`original[start:stop]` with single spaces, and "a hundred and fifty" as "150"."""
    letters: list[str] = []
    places: list[int] = []
    for place in range(start, stop):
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
    return Words(text, tuple(origins))


def _plain(character: str) -> str:
    if character.isspace():
        return " "
    if character in _DROPPED or unicodedata.category(character) == "Cf":
        return ""
    decomposed = unicodedata.normalize("NFKD", _SAME.get(character, character)).lower()
    return "".join(part for part in decomposed if not unicodedata.combining(part))


def _value(words: str) -> int:
    total = current = 0
    for word in re.split("[ -]", words):
        if word == "thousand":
            total, current = max(current, 1) * 1000, 0
        elif word == "hundred":
            current = max(current, 1) * 100
        else:
            current += _VALUES.get(word, 0)
    return total + current
