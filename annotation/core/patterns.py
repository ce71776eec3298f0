"""A scenario's regular expressions, matched within a number of steps that grows with the text.

PCRE2 has look-arounds, which linear engines lack, and it counts its steps. So a match gives up at
the same point on any machine, however busy.
"""

import re
import sys
from collections.abc import Iterator
from typing import Any

import pcre2

from annotation.core.errors import ScenarioError

STEPS_PER_CHARACTER = 1_000

_LEAST_LENGTH = 64
_HEAP_KIB = 65_536


class TooSlowError(ScenarioError):
    """A pattern would take more steps than a text of that length is allowed."""


class Bounded:
    """A regular expression with a limit on its steps. `name` is for messages.

    Making one raises ValueError if the source is no valid pattern.
    """

    def __init__(self, source: str, name: str, *, anchored: bool = False) -> None:
        # PCRE2 would count afresh from each starting place, so the pattern skips to them itself.
        self._source = rf"\G(?:{source})" if anchored else rf"\G(?s:.*?)\K(?:{source})"
        self._name = name
        self._compiled: dict[int, Any] = {}
        try:
            self._for(0)
        except pcre2.PatternError as error:
            raise ValueError(f"'{name}' is no pattern: {error.msg.rpartition('; ')[2]}") from error

    def find(self, text: str, start: int = 0, stop: int = sys.maxsize) -> re.Match[str] | None:
        return next(self.finditer(text, start, stop), None)

    def finditer(
        self, text: str, start: int = 0, stop: int = sys.maxsize
    ) -> Iterator[re.Match[str]]:
        try:
            yield from self._for(min(stop, len(text)) - start).finditer(text, start, stop)
        except pcre2.LibraryError as error:
            raise TooSlowError(
                f"The pattern '{self._name}' has too many ways to try a text. Give each repeat a "
                r"limit and one way to match, as in (\w+ ){0,5} and not (\w+ ?)+."
            ) from error

    def _for(self, length: int) -> Any:
        """Return the pattern compiled with the step limit for a text of this length.

        The limit is part of a compiled pattern, so lengths are rounded up to a power of two.
        """
        size = max(length, _LEAST_LENGTH).bit_length()
        if size not in self._compiled:
            steps = min(STEPS_PER_CHARACTER << size, 2**31)
            source = f"(*LIMIT_MATCH={steps})(*LIMIT_HEAP={_HEAP_KIB}){self._source}"
            # Machine code and short cuts would leave steps uncounted.
            self._compiled[size] = pcre2.compile(source, pcre2.NOOPT, jit=False)
        return self._compiled[size]
