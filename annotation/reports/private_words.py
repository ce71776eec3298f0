"""Find the words of people who did not consent to publication, for the report and the site.

A report's blocks do not say where their words came from, so their text itself is checked.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from annotation.people.publication import private_runs
from annotation.rating.passages import key_of
from annotation.scenarios import Loaded
from annotation.study import Study

UNPUBLISHED = "[words that are not published]"

#: So many words in a row are taken to be someone's own.
_PHRASE = 5


class PrivateWords:
    """What was written in a study's private runs, and in no other."""

    def __init__(self, study: Study, scenarios: Iterable[Loaded]) -> None:
        self._study = study
        #: The ids of the private runs.
        self.runs = private_runs(study)
        #: What a report puts in quotation marks that no run is the source of.
        self.titles = {
            title
            for one in {one.hash: one for one in scenarios}.values()
            for title in (one.scenario.title, *(measure.label for measure in one.game.reported))
        }

    def are_in(self, words: str) -> bool:
        """Say whether some phrase of these words was written only in a private run."""
        return bool(self.runs) and any(
            one in self._private and one not in self._public for one in _phrases(words)
        )

    def is_from_a_public_run(self, words: str) -> bool:
        """Say whether some phrase of these words was written in a run that may be shown."""
        return words not in self.titles and any(one in self._public for one in _phrases(words))

    def concealed(self, text: str) -> str:
        """Replace each quotation in a text that has private words."""
        for start, stop in reversed(list(quoted(text))):
            if self.are_in(text[start:stop]):
                text = text[:start] + UNPUBLISHED + text[stop:]
        return text

    @cached_property
    def _private(self) -> str:
        return _joined(text for run, text in self._study.runs.written() if run in self.runs)

    @cached_property
    def _public(self) -> str:
        written = (text for run, text in self._study.runs.written() if run not in self.runs)
        return _joined([*written, *self.titles])


def quoted(text: str) -> Iterator[tuple[int, int]]:
    """Find what stands inside each outermost pair of quotation marks, or after one left open."""
    depth = start = 0
    for mark in re.finditer("[“”]", text):
        if mark[0] == "“":
            start, depth = start if depth else mark.end(), depth + 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, mark.start()
    if depth:
        yield start, len(text)


def _joined(texts: Iterable[str]) -> str:
    """Join the bare words of texts, so that a phrase can be looked for in all at once."""
    return "".join(f" {key_of(text)} |" for text in set(texts))


def _phrases(text: str) -> list[str]:
    """Cut a text into overlapping phrases. A single word is nobody's own."""
    words = key_of(text).split()
    starts = range(max(1, len(words) - _PHRASE + 1) if len(words) > 1 else 0)
    return [f" {' '.join(words[n : n + _PHRASE])} " for n in starts]
