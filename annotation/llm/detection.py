"""Tell when a text is plainly in another language than the one expected."""

import re
from functools import cache, lru_cache
from typing import Any

from annotation.core.catalogue import ENGLISH, primary

#: English words that are rare in other languages. A text with enough of them needs no model.
_PLAINLY_ENGLISH = re.compile(
    r"the|of|and|to|we|that|this|these|those|with|for|its?|is|are|be|will|must|our|by|from|not"
)
_ENOUGH = 0.1
#: What English is taken for when it is terse, full of names, or fond of Latin.
_MISTAKEN = {"la", "pcm", "zxx"}
#: A language is named only on this many different words, or letters of a script without spaces.
_FEWEST_WORDS, _FEWEST_LETTERS = 4, 6
#: It must be this likely, and this many times likelier than the expected one.
_LIKELY, _LIKELIER = 0.4, 20
_READ = 2_000


@lru_cache(maxsize=256)
def other_language(text: str, expected: str) -> str | None:
    """Give the code of the text's language, if there is no doubt that it is not `expected`."""
    words, expected = re.findall(r"[^\W\d_]+", text.casefold()), primary(expected)
    english = sum(bool(_PLAINLY_ENGLISH.fullmatch(word)) for word in words)
    if expected == ENGLISH and english >= _ENOUGH * len(words):
        return None
    # Each counts once, or one odd word that is repeated would look like proof.
    distinct = [word for word in dict.fromkeys(words) if len(word) > 1]
    sample = " ".join(distinct)[:_READ]
    unspaced = {letter for letter in sample if letter >= "\u0e00"}
    if len(distinct) < _FEWEST_WORDS and len(unspaced) < _FEWEST_LETTERS:
        return None
    chances: dict[str, float] = dict(_identifier().rank(sample))
    found = max(chances, key=chances.__getitem__)
    needed = max(_LIKELY, _LIKELIER * chances.get(expected, 1))
    return found if chances[found] >= needed and found not in _MISTAKEN else None


def name_of(language: str) -> str:
    """Give a language's name in English."""
    from babel import Locale

    return str(Locale(ENGLISH).languages.get(primary(language), f"'{language}'"))


@cache
def _identifier() -> Any:
    """Load the language identification model."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
