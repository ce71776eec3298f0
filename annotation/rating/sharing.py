"""The lines and words that several authors have written, which tell a rater nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import TypeVar

T = TypeVar("T")


_WORD = re.compile(r"\w+")


class Shared:
    """The lines and words that more than one author has written, from (author, text) pairs."""

    def __init__(self, texts: Iterable[tuple[str, str]] = ()) -> None:
        self._texts = texts

    def has_line(self, words: str) -> bool:
        return line_words(words) in self._lines

    @cached_property
    def words(self) -> set[str]:
        return _repeated({word for line in own for word in line} for own in self._by_author)

    @cached_property
    def _lines(self) -> set[tuple[str, ...]]:
        return _repeated(self._by_author)

    @cached_property
    def _by_author(self) -> list[set[tuple[str, ...]]]:
        written = defaultdict[str, set[str]](set)
        for author, body in self._texts:
            written[author].update(body.splitlines())
        return [set(map(line_words, own)) for own in written.values()]


def _repeated(sets: Iterable[set[T]]) -> set[T]:
    return {one for one, times in Counter(chain.from_iterable(sets)).items() if times > 1}


def line_words(line: str) -> tuple[str, ...]:
    """Give a line's words, without case or marks."""
    return tuple(_WORD.findall(line.replace("_", " ").casefold()))
