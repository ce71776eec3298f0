"""Find people's names and addresses in a text, however they are ordered, titled or accented."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

from annotation.core.prose import Span

MARK = "█"

#: Scripts that put no space between words: Thai, Lao, Chinese, Japanese and Korean.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
# A line's end as JSON writes it, and a character as HTML does, are no part of a word.
_WORD = re.compile(rf"\\[nrt]|&#?\w+;|([^\W_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[\u0300-\u036f])*)")
_BETWEEN = re.compile(r",?\s{0,3}|[-‐‑'’]|&#(?:39|x27);|\\n")
_AFTER_SHORT = re.compile(r"\.\s?")
_TITLES = frozenset(
    re.findall(
        r"\w+",
        "amb ambassador dame dr excellency hon lady lord madam miss mme mr mrs ms mx prof "
        "professor sir",
    )
)
#: Each of these tells a person from others only in a name of two words, such as "He Wei".
_PARTICLES = frozenset(re.findall(r"\w+", "al bin da de del der di du el he ibn la le van von"))
#: These may stand in a name, and point to nobody.
_PLAIN = frozenset(
    re.findall(
        r"\w+",
        "and annotator chair coder demo expert jr judge of participant person preview rater "
        "researcher reviewer simulated test the user worker",
    )
)
#: The fewest letters of a word that counts as a name with no other part beside it.
_ALONE = 3


@lru_cache(1 << 16)
def unaccented(word: str) -> str:
    """Return a word without case or accents."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_in(text: str) -> set[str]:
    """Give a text's words, without case or accents."""
    return set(map(unaccented, set(_WORD.findall(text))))


@dataclass(frozen=True)
class _Name:
    """One person's name, as sets of words without case or accents."""

    #: The words that tell the person from others, and all that may stand among them.
    parts: frozenset[str]
    fitting: frozenset[str]


@dataclass(frozen=True)
class Mention:
    """A place in a text where a person's name or address occurs."""

    span: Span
    #: It is an address or more than one word, and so can hardly mean anything else.
    is_sure: bool


class Names:
    """A matcher that finds and masks some people's names and email addresses in texts.

    `is_common` says whether a word, without case or accents, is known to have another meaning,
    and `is_phrase` says the same of several words.
    """

    def __init__(
        self,
        names: Iterable[str],
        addresses: Iterable[str] = (),
        is_common: Callable[[str], bool] = lambda _: False,
        is_phrase: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._is_common, self._is_phrase = is_common, is_phrase
        self._by_part: dict[str, list[_Name]] = defaultdict(list)
        literals = list(map(re.escape, addresses))
        for name in names:
            literals += _literals(name)
            own = _parsed(name)
            for part in own.parts:
                self._by_part[part].append(own)
        literals.sort(key=len, reverse=True)
        self._literal = re.compile("|".join(literals), re.IGNORECASE) if literals else None
        self._hints = frozenset(one[0].lower() for one in map(_hint, literals))

    def __bool__(self) -> bool:
        return bool(self._by_part or self._literal)

    def mentions(self, text: str) -> Iterator[Mention]:
        """Yield each place in a text where one of the names or addresses occurs."""
        if self._literal and (not text.isascii() or any(map(text.__contains__, self._hints))):
            yield from (Mention(found.span(), True) for found in self._literal.finditer(text))
        if not (parts := words_in(text) & self._by_part.keys()):
            return
        words = [found for found in _WORD.finditer(text) if found[1]]
        keys = [unaccented(found[1]) for found in words]
        for at in (at for at, key in enumerate(keys) if key in parts):
            for name in self._by_part[keys[at]]:
                if found := self._mention(name, _run(name, words, at)):
                    yield found

    def masked(self, text: str, *, only_sure: bool = False) -> str:
        """Replace each character of a name with a block, so that all offsets stay valid."""
        spans = [one.span for one in self.mentions(text) if one.is_sure or not only_sure]
        letters = list(text) if spans else []
        for start, stop in spans:
            letters[start:stop] = (c if c == "\n" else MARK for c in text[start:stop])
        return "".join(letters) or text

    def _mention(self, name: _Name, run: Sequence[re.Match[str]]) -> Mention | None:
        """Decide whether a run of adjacent words mentions a name, and how surely."""
        own = [found[1] for found in run if unaccented(found[1]) in name.parts]
        keys, span = set(map(unaccented, own)), (run[0].start(), run[-1].end())
        is_proper = not any(word.islower() for word in own)
        if len(keys) > 1:
            is_name = is_proper or not all(map(self._is_common, keys))
            words = run[0].string[slice(*span)]
            return Mention(span, True) if is_name and not self._is_phrase(words) else None
        if is_proper and any(_is_prefix(found) for found in run[:-1]):
            return Mention(span, True)
        is_name = is_proper and len(own[0]) >= _ALONE and not self._is_common(unaccented(own[0]))
        return Mention(span, False) if is_name else None


def _parsed(name: str) -> _Name:
    """Take a name apart. What is in brackets, such as "(retired)", is no part of it."""
    words = [unaccented(word) for word in _WORD.findall(re.sub(r"\(.*?\)", " ", name)) if word]
    named = [word for word in words if len(word) > 1 and not word.isdecimal()]
    parts = set(named) - _TITLES - _PLAIN
    parts -= _PARTICLES if len(parts) != 2 else set()
    initials = {part[0] for part in parts} | {word for word in words if len(word) == 1}
    return _Name(frozenset(parts), frozenset({*words, *initials} - {*filter(str.isdecimal, words)}))


def _literals(name: str) -> Iterator[str]:
    """Give patterns for a name that has no words to go by: one without spaces, or with a number."""
    pieces = re.findall(f"[{_UNSPACED}]+", name.replace("・", " "))
    if sum(map(len, pieces)) > 1:
        for order in permutations(pieces) if len(pieces) == 2 else [pieces]:
            yield r"[\s·・]?".join("".join(order))
    if re.search(r"\d", name) and _parsed(name).parts:
        yield r"(?<!\w)" + r"\s+".join(map(re.escape, name.split())) + r"(?![\w@])"


def _hint(literal: str) -> str:
    """Return an @ or a digit from a pattern, by which ASCII texts are screened. Else NUL."""
    return next(iter(re.findall(r"[@\d]", literal)), "\0")


def _is_prefix(found: re.Match[str]) -> bool:
    """Say whether a word is a title, or an initial with its full stop."""
    word = found[1]
    is_initial = len(word) == 1 and found.string.startswith(".", found.end())
    return word[0].isupper() and (is_initial or unaccented(word) in _TITLES)


def _run(name: _Name, words: Sequence[re.Match[str]], at: int) -> Sequence[re.Match[str]]:
    """Give the words around one part of a name that could all belong to it."""

    def fits(found: re.Match[str]) -> bool:
        """Say whether a word could be part of the name, or a title or initial before it."""
        is_own = unaccented(found[1]) in name.fitting and (len(found[1]) > 1 or found[1].isupper())
        return is_own or _is_prefix(found)

    def joins(left: re.Match[str], right: re.Match[str]) -> bool:
        """Say whether two neighbouring words could both belong to one mention of the name."""
        gap, is_short = left.string[left.end() : right.start()], len(left[1]) < 5
        is_cut = is_short and unaccented(left[1]) not in name.parts and _AFTER_SHORT.fullmatch(gap)
        return bool(is_cut or _BETWEEN.fullmatch(gap)) and fits(left) and fits(right)

    first = last = at
    while first > max(0, at - 8) and joins(words[first - 1], words[first]):
        first -= 1
    while last < min(len(words) - 1, at + 8) and joins(words[last], words[last + 1]):
        last += 1
    while unaccented(words[last][1]) not in name.parts:
        last -= 1
    while not (unaccented(words[first][1]) in name.parts or _is_prefix(words[first])):
        first += 1
    return words[first : last + 1]
