"""The words that a rater meets, in each language that `annotation/locale/` has a `.po` file for."""

import gettext
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from annotation.core.errors import InputError

ENGLISH = "en"
FOLDER = Path(__file__).parents[1] / "locale"

#: No plural rule of gettext's tells a number above this from the one that is 100 less.
_PLURALS_REPEAT = 200


def translatable(words: str) -> str:
    """Mark words for the catalogue, where they are translated later."""
    return words


@dataclass(frozen=True)
class _Entry:
    #: The translation in each plural form.
    forms: tuple[str, ...]
    files: frozenset[str]


@dataclass(frozen=True)
class Catalogue:
    """One language's translations. English has no entries, since its words are the keys."""

    language: str
    entries: Mapping[str, _Entry]
    #: By number, which plural form it takes.
    plurals: str

    def gettext(self, words: str, /, **values: object) -> str:
        """Translate a message, or keep it if it has no entry, and fill in its placeholders."""
        found = self.entries[words].forms[0] if words in self.entries else words
        return found.format(**values) if values else found

    def ngettext(self, one: str, many: str, n: int, /, **values: object) -> str:
        """Translate a message in the plural form for `n`, which fills `{n}`."""
        form = int(self.plurals[n if n < _PLURALS_REPEAT else 100 + n % 100])
        found = self.entries[one].forms[form] if one in self.entries else (one, many)[n != 1]
        return found.format(n=n, **values)

    def gettext_or(self, words: str, otherwise: str) -> str:
        """Translate a message, or the general message `otherwise` if it has no entry."""
        is_known = self.language == ENGLISH or words in self.entries
        return self.gettext(words if is_known else otherwise)

    @property
    def credit(self) -> str:
        """The catalogue's credit to its translator. English has none."""
        key = translatable("translator-credits")
        return self.gettext(key) if key in self.entries else ""

    @property
    def direction(self) -> str:
        """The language's writing direction: "ltr" or "rtl"."""
        from babel import Locale

        return Locale.parse(self.language, sep="-").text_direction

    def day(self, day: date) -> str:
        """Format a date in this language's long form."""
        from babel.dates import format_date

        locale = "en_GB" if self.language == ENGLISH else self.language.replace("-", "_")
        return format_date(day, "long", locale)

    def used_in(self, files: Collection[str]) -> dict[str, tuple[str, ...]]:
        """Give the entries that these files use. Each is named from the package's folder down."""
        return {
            words: entry.forms
            for words, entry in self.entries.items()
            if not entry.files.isdisjoint(files)
        }


@cache
def languages() -> dict[str, str]:
    """Give each language's name in itself, by its code. English is first."""
    from babel import Locale

    codes = [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))]
    names = {code: Locale.parse(code, sep="-").get_display_name() or code for code in codes}
    return {code: name[:1].upper() + name[1:] for code, name in names.items()}


@cache
def catalogue(language: str = ENGLISH) -> Catalogue:
    """Load a language's translations from its `.po` file, without the fuzzy entries."""
    if language == ENGLISH:
        return Catalogue(ENGLISH, {}, _plurals("n != 1"))
    if language not in languages():
        known = ", ".join(languages())
        raise InputError(f"There is no language '{language[:20]}'. There are: {known}.")
    from babel.messages.pofile import read_po

    with (FOLDER / f"{language}.po").open("rb") as file:
        messages = read_po(file)
    entries = {}
    for one in messages:
        key = one.id if isinstance(one.id, str) else one.id[0]
        forms = (one.string,) if isinstance(one.string, str) else tuple(one.string or [""])
        if key and all(forms) and not one.fuzzy:
            entries[key] = _Entry(forms, frozenset(name for name, _ in one.locations))
    return Catalogue(language, entries, _plurals(messages.plural_expr))


def catalogues() -> list[Catalogue]:
    return [catalogue(language) for language in languages()]


def preferred(accept_language: str) -> Catalogue:
    """Choose the catalogue that best fits a browser's `Accept-Language`, or else English."""
    ranges = re.findall(r"([a-z][a-z0-9-]*)\s*(?:;\s*q=([01](?:\.\d*)?))?", accept_language.lower())
    known = {code.lower(): code for code in languages()}
    for tag, weight in sorted(ranges, key=lambda one: -float(one[1] or 1)):
        if float(weight or 1) and (code := known.get(tag) or known.get(primary(tag))):
            return catalogue(code)
    return catalogue()


def primary(language: str) -> str:
    """Give a language without its region or script: `fr` for `fr-CA`."""
    return language.partition("-")[0]


def _plurals(expression: str) -> str:
    """Tabulate a gettext plural rule, as one digit for each number from 0 to 199."""
    form = gettext.c2py(expression)
    return "".join(str(form(n)) for n in range(_PLURALS_REPEAT))
