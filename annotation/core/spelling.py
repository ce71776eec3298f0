"""What an answer means, however it is spelt in a table: "3", "3,0", "3 - deplores", "Yes"."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

#: Spellings of a missing value. "None" and "no" are answers, so they are not here.
MISSING = {
    "",
    "n/a",
    "n.a.",
    "na",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "missing",
    "-",
    "--",
    "–",
    "—",
    ".",
    "*",
}
CANT_TELL = {
    *("?", "can't tell", "cant tell", "cannot tell", "cant_tell"),
    *("impossible à dire", "impossible a dire", "je ne sais pas", "ne sait pas"),
    *("no se puede saber", "no lo sé", "no lo se", "no sé", "no se", "no sabe"),
}
YES_NO = {
    **dict.fromkeys(["no", "n", "false", "non", "faux", "falso"], 0),
    **dict.fromkeys(["yes", "y", "true", "oui", "vrai", "sí", "si", "verdadero"], 1),
}

AS_DATE = "has a value that a spreadsheet has turned into a date or a time. Type it again as text"

_NUMBER = r"(?P<number>[+-]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[+-]?\d+)?)"
_WORDS = r"(?P<words>[^\W\d].*?)"
_FORMS = [
    re.compile(form, re.DOTALL)
    for form in (
        rf"{_NUMBER}(?:(?: ?[-–—·=:)] ?|(?<=\.) ){_WORDS})?",
        rf"{_NUMBER} \({_WORDS}\)",
        rf"{_WORDS} \({_NUMBER}\)",
    )
]
_MONTH = r"(?:jan|feb|mar|mär|mrz|apr|avr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|janv|févr)\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ t][\d:.]+z?)?|\d{{1,2}}:\d\d:\d\d(?: [ap]m)?"
    rf"|\d{{1,2}}[-./ ]{{1,2}}{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}"
)
_MOMENT = re.compile(r"\s*\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}\D{1,8}\d{1,2}[:.]\d\d")

Key = float | str


class Spelt(NamedTuple):
    """A table's cell, parsed into a number (or None) and words (or "")."""

    number: float | None
    words: str

    @property
    def key(self) -> Key:
        """The cell's number if it has one, and otherwise its words."""
        return self.words if self.number is None else self.number

    @property
    def absent(self) -> bool:
        """Whether the cell is empty, a mark for a missing value, or "can't tell"."""
        return self.key in MISSING or self.key in CANT_TELL


def fold(text: str) -> str:
    """Normalise a text's case, spacing and Unicode forms, for comparison."""
    plain = unicodedata.normalize("NFKC", text).translate({0x2019: "'", 0x2212: "-", 0x200B: ""})
    return " ".join(plain.casefold().split())


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def is_moment(text: str) -> bool:
    """Say whether a text begins with a date and a time of day, in any country's format."""
    return _MOMENT.match(text) is not None


def is_date(text: str) -> bool:
    return _DATE.fullmatch(fold(text)) is not None


@lru_cache(maxsize=4096)
def spelt(text: str) -> Spelt:
    """Parse a table's cell, such as "3 - deplores", into its number and its words."""
    plain = fold(text)
    # A spreadsheet's marks for "keep this as text".
    plain = re.sub(r"""^'(?=[\d+-])|^="(.*)"$""", r"\1", plain)
    for form in () if len(plain) > 500 or is_date(plain) else _FORMS:
        if found := form.fullmatch(plain):
            return Spelt(
                float(found["number"].replace(",", ".")), (found["words"] or "").removesuffix(".")
            )
    return Spelt(None, plain if plain in MISSING else plain.removesuffix("."))


def meanings(spellings: Sequence[str], levels: Sequence[str] | None) -> list[Key | None]:
    """Map each spelling of an answer to its canonical value, or to None if it is no answer.

    Bare words take the number that they are given elsewhere, in the table or in the levels.
    """
    found = [spelt(text) for text in spellings]
    named: dict[Key, Key] = {
        one.words: one.key for one in found if one.words and one.number is not None
    }
    keys = {named.get(one.key, one.key) for one in found if not one.absent}
    declared = [spelt(level) for level in levels or ()]
    if all(key in YES_NO or key in {0, 1} for key in (*keys, *(one.key for one in declared))):
        numeric = any(one.number is not None for one in declared or found)
        pair: list[Key] = [0.0, 1.0] if numeric else ["no", "yes"]
        own = {YES_NO.get(str(one.key), one.key): one.key for one in declared}
        aliases: list[tuple[Key, int]] = [*YES_NO.items(), (0.0, 0), (1.0, 1)]
        named |= {alias: own.get(value, pair[value]) for alias, value in aliases}
    known = {key: one.key for one in declared for key in (one.words, one.key) if key != ""}

    def meaning(one: Spelt) -> Key | None:
        """Return one spelling's canonical value, preferring a declared level's."""
        for key in (one.key, one.words):
            if key in known:
                return known[key]
        return named.get(one.key, None if one.absent else one.key)

    return [meaning(one) for one in found]


def level_of(
    text: str, wordings: Sequence[str], *, yes_or_no: bool = False, first: int = 0
) -> int | None:
    """Read an answer as its level's number, from `first`, or as None if it is no answer.

    Raises ValueError with the cause.
    """
    given, levels = spelt(text), [spelt(wording) for wording in wordings]
    if is_date(text):
        raise ValueError(AS_DATE)
    if all(level.number is not None for level in levels):
        places = [
            n
            for n, level in enumerate(levels, first)
            if given.key in {level.number, level.words or None}
        ]
        scale = ", ".join(wordings)
    else:
        plain = [fold(wording).removesuffix(".") for wording in wordings]
        worded = [n for n, words in enumerate(plain, first) if words in {given.words, fold(text)}]
        if given.words in plain and given.number not in {None, *worded}:
            raise ValueError(f"gives {given.number:g} with the wording of level {worded[0]}")
        number = YES_NO.get(given.words) if yes_or_no and given.number is None else given.number
        numbers = range(first, first + len(levels))
        places = worded or [n for n in numbers if n == number]
        scale = "yes or no" if yes_or_no else f"{first} to {numbers[-1]}, or a level's wording"
    if not places and not given.absent:
        raise ValueError(f"has a value that is off the scale ({scale})")
    return places[0] if places else None
