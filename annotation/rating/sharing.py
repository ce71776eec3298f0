"""The lines and words that several authors have written, which tell a rater nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import TypeVar

from annotation.study import Study

T = TypeVar("T")


_WORD = re.compile(r"\w+")


class Shared:
    """What more than one author has written for a scenario. It is read only when first needed."""

    def __init__(self, study: Study, scenario: str) -> None:
        self._study, self._scenario = study, scenario

    def has_line(self, words: str) -> bool:
        return folded(words) in self._lines

    @cached_property
    def words(self) -> set[str]:
        return _repeated({word for line in own for word in line} for own in self._by_author)

    @cached_property
    def _lines(self) -> set[tuple[str, ...]]:
        return _repeated(self._by_author)

    @cached_property
    def _by_author(self) -> list[set[tuple[str, ...]]]:
        written = defaultdict[str, set[str]](set)
        for author, body in self._study.items.authored(self._scenario):
            written[author].update(body.splitlines())
        return [set(map(folded, own)) for own in written.values()]


def _repeated(sets: Iterable[set[T]]) -> set[T]:
    return {one for one, times in Counter(chain.from_iterable(sets)).items() if times > 1}


def folded(line: str) -> tuple[str, ...]:
    """Give a line's words, without case or marks."""
    return tuple(_WORD.findall(line.replace("_", " ").casefold()))
