"""Keep private words, and any rules that are still hidden, off the site."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import cycle

from annotation.analysis.scored import ScoredRun
from annotation.core.data import content_hash
from annotation.core.prose import sentences
from annotation.people.publication import yet_to_finish
from annotation.reports.private_words import PrivateWords, quoted
from annotation.study import Study

#: What versions are called while their own names would give them away.
_COLOURS = ("amber", "blue", "green", "grey", "red", "violet")


class Redactor:
    """Decides what the site may show of some runs, given consent and the still-hidden `rules`."""

    def __init__(self, study: Study, scored: Iterable[ScoredRun], rules: Iterable[str]) -> None:
        self._study, self._rules = study, set(rules)
        self._scenarios = list({one.loaded.hash: one.loaded for one in scored}.values())
        #: Why the rules are still hidden, if they are.
        self.waiting = yet_to_finish(study)
        self.private = PrivateWords(study, self._scenarios)

    def why_no_page(self, one: ScoredRun) -> str | None:
        """Return why a run has no page ("hidden", "private" or "unfinished"), or else None."""
        if self.waiting:
            return "hidden"
        if one.run.id in self.private.runs:
            return "private"
        return "unfinished" if one.standing and one.standing.resumable else None

    def may_quote(self, words: str) -> bool:
        """Say whether words that are set off as a quotation may be shown."""
        return not self.waiting and not self.private.are_in(words)

    def prose(self, text: str) -> str:
        """Redact private quotations from a text, and drop sentences that reveal hidden rules."""
        text = self.private.concealed(text)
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
        quotations = (sentence[slice(*span)] for span in quoted(sentence))
        return any(map(self.private.is_from_a_public_run, quotations))

    @cached_property
    def _secrets(self) -> set[str]:
        """The names of rules, scales, versions and parties, which would give hidden rules away."""
        scales = (
            q.label for one in self._scenarios for q in one.scenario.rubric.questions.values()
        )
        versions = {*self._aliases, *map(str.capitalize, self._aliases)}
        parties = (name for one in self._scenarios for name in one.game.parties(one.scenario))
        return {*self._rules, *scales, *versions, *parties} - self.private.titles


def _whole_sentences(text: str) -> Iterator[tuple[int, int]]:
    """Cut a text into sentences, but never inside a quotation or before the bracket after one."""
    quotations, start = list(quoted(text)), 0
    for _, stop in sentences(text):
        runs_on = text[stop:].lstrip().startswith("(")
        if stop == len(text) or not (runs_on or any(a < stop <= b for a, b in quotations)):
            yield start, stop
            start = stop
