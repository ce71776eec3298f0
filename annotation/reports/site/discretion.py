"""Keep off the site the words of people who did not consent, and any rules that are still hidden.

The report's blocks do not say where their words came from, so their text itself is checked.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import cycle

from annotation.analysis.scored import ScoredRun
from annotation.core.data import content_hash
from annotation.core.prose import sentences
from annotation.people.publication import private_runs, yet_to_finish
from annotation.rating.passages import key_of
from annotation.scenarios import Loaded
from annotation.study import Study

UNPUBLISHED = "[words that are not published]"

#: So many words in a row are taken to be someone's own.
_PHRASE = 5
#: What versions are called while their own names would give them away.
_COLOURS = ("amber", "blue", "green", "grey", "red", "violet")


class Discretion:
    """Decides what the site may show of some runs, given consent and the still-hidden `rules`."""

    def __init__(self, study: Study, scored: Iterable[ScoredRun], rules: Iterable[str]) -> None:
        self._study, self._rules = study, set(rules)
        self._scenarios = list({one.loaded.hash: one.loaded for one in scored}.values())
        #: Why the rules are still hidden, if they are.
        self.waiting = yet_to_finish(study)
        self.private = private_runs(study)

    def why_no_page(self, one: ScoredRun) -> str | None:
        """Return why a run has no page ("hidden", "private" or "unfinished"), or else None."""
        if self.waiting:
            return "hidden"
        if one.run.id in self.private:
            return "private"
        return "unfinished" if one.standing and one.standing.resumable else None

    def may_quote(self, words: str) -> bool:
        """Say whether words that are set off as a quotation may be shown."""
        return not self.waiting and not self.are_private(words)

    def are_private(self, words: str) -> bool:
        """Say whether some phrase of these words occurs only in runs that may not be published."""
        private, public = self._written
        phrases = _phrases(words) if private else ()
        return any(one in private and one not in public for one in phrases)

    def prose(self, text: str) -> str:
        """Redact private quotations from a text, and drop sentences that reveal hidden rules."""
        for start, stop in reversed(list(_quoted(text))):
            if self.are_private(text[start:stop]):
                text = text[:start] + UNPUBLISHED + text[stop:]
        if not self.waiting:
            return text
        text = self.with_aliases(text)
        said = [text[slice(*span)] for span in _whole_sentences(text)]
        kept = [one for one in said if not self._gives_away(one)]
        return text if kept == said else " ".join(one.strip() for one in kept)

    def with_aliases(self, text: str) -> str:
        """Call each version by a colour, while the rules are hidden."""

        def alias(found: re.Match[str]) -> str:
            colour = self._aliases[found[1].lower()]
            return colour.capitalize() if found[1][0].isupper() else colour

        names = "|".join(map(re.escape, self._aliases))
        pattern = rf"(?<![\w-])({names})(?= version)"
        return re.sub(pattern, alias, text, flags=re.IGNORECASE) if names else text

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Each hidden version's colour, shuffled by the study's id, which the site omits."""
        dealt = (one.scenario for one in self._scenarios if self.waiting)
        names = {v.lower() for s in dealt if len(s.peoples_versions) > 1 for v in s.versions}
        order = sorted(names, key=lambda name: content_hash([self._study.id, name]))
        colours = zip(order, cycle(_COLOURS), strict=False)
        return {
            name: f"{colour}-{n // len(_COLOURS) + 1}" if n >= len(_COLOURS) else colour
            for n, (name, colour) in enumerate(colours)
        }

    def _gives_away(self, sentence: str) -> bool:
        """Say whether a sentence names a rule, a scale or a version, or quotes a run."""
        if any(re.search(rf"(?<!\w){re.escape(one)}(?!\w)", sentence) for one in self._secrets):
            return True
        quoted = (sentence[slice(*span)] for span in _quoted(sentence))
        phrases = (phrase for one in quoted if one not in self._names for phrase in _phrases(one))
        return any(phrase in self._written[1] for phrase in phrases)

    @cached_property
    def _secrets(self) -> set[str]:
        """The names of rules, scales, versions and parties, which would give hidden rules away."""
        scales = (
            q.label for one in self._scenarios for q in one.scenario.rubric.questions.values()
        )
        versions = {*self._aliases, *map(str.capitalize, self._aliases)}
        parties = (name for one in self._scenarios for name in one.game.parties(one.scenario))
        return {*self._rules, *scales, *versions, *parties} - self._names

    @cached_property
    def _names(self) -> set[str]:
        """The scenario titles and measure labels, which the report may quote freely."""
        return {name for one in self._scenarios for name in _public_names(one)}

    @cached_property
    def _written(self) -> tuple[str, str]:
        """The normalised text of the private runs, and that of all else, each as one string."""
        keys: dict[bool, set[str]] = {True: set(), False: set()}
        for run, text in self._study.runs.written() if self.private or self.waiting else ():
            keys[run in self.private].add(text)
        keys[False] |= self._names
        private, public = ("".join(f" {key_of(t)} |" for t in keys[own]) for own in (True, False))
        return private, public


def _public_names(loaded: Loaded) -> list[str]:
    return [loaded.scenario.title, *(measure.label for measure in loaded.game.reported)]


def _phrases(text: str) -> list[str]:
    """Cut a text into overlapping phrases. A single word is nobody's own."""
    words = key_of(text).split()
    starts = range(max(1, len(words) - _PHRASE + 1) if len(words) > 1 else 0)
    return [f" {' '.join(words[n : n + _PHRASE])} " for n in starts]


def _quoted(text: str) -> Iterator[tuple[int, int]]:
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


def _whole_sentences(text: str) -> Iterator[tuple[int, int]]:
    """Cut a text into sentences, but never inside a quotation or before the bracket after one."""
    quoted, start = list(_quoted(text)), 0
    for _, stop in sentences(text):
        runs_on = text[stop:].lstrip().startswith("(")
        if stop == len(text) or not (runs_on or any(a < stop <= b for a, b in quoted)):
            yield start, stop
            start = stop
