"""Detect a judge's bias for or against an author, among outputs that the panel finds alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from annotation.stats.difference import ALPHA
from annotation.stats.leaning import Count, leaning_p


class Settled(NamedTuple):
    """An output's author, and whether the panel and the judge each passed it."""

    author: str
    by_panel: bool
    by_judge: bool


@dataclass(frozen=True)
class AuthorBias:
    """A judge's bias for or against one author, with the counts and p-value that show it."""

    author: str
    favours: bool
    #: If it `favours` them, the judge's passes of what the panel failed. Otherwise, its failures
    #: of what the panel passed. Of this author's outputs, and of everyone else's.
    own: Count
    others: Count
    #: Two-sided, and allowing for the number of authors.
    p: float

    @property
    def gap(self) -> float:
        """The judge's error rate on the author's texts, less its rate on everyone else's."""
        own, others = (errors / max(1, texts) for errors, texts in (self.own, self.others))
        return own - others


def leanings(outputs: Iterable[Settled]) -> list[AuthorBias]:
    """Return the authors whom a judge treats significantly unlike the rest, the clearest first.

    A favoured author makes the others look harshly treated, so it is left out of their tests.
    """
    tally, found = Counter(outputs), list[AuthorBias]()
    authors = {one.author for one in tally}
    tests = len(authors)
    while len(authors) > 1:
        each = (_leaning(tally, author, authors - {author}, tests) for author in sorted(authors))
        clearest = min(each, key=lambda one: (round(one.p, 12), not one.favours))
        if clearest.p >= ALPHA:
            break
        found.append(clearest)
        authors.remove(clearest.author)
    return found


def _leaning(tally: Counter[Settled], author: str, rest: set[str], tests: int) -> AuthorBias:
    """Test whether a judge passes one author more or less than the rest.

    It must be so both among texts that the panel finds alike and among texts that the judge does.
    The first alone takes the raters' slips on a strong author for favour, and the second alone
    does so with the judge's slips on a weak author.
    """

    def counts(hit: tuple[bool, bool], miss: tuple[bool, bool]) -> tuple[Count, Count]:
        """Count hits out of hits and misses, for the author and for the rest.

        `hit` and `miss` each say whether the panel passed a text, and whether the judge did.
        """
        own, others = (
            [sum(tally[Settled(one, *outcomes)] for one in side) for outcomes in (hit, miss)]
            for side in ([author], rest)
        )
        return (own[0], sum(own)), (others[0], sum(others))

    bad, good = (counts((by_panel, True), (by_panel, False)) for by_panel in (False, True))
    panel_fails = [counts((False, by_judge), (True, by_judge)) for by_judge in (False, True)]
    too_many, too_few = map(max, leaning_p([bad, good]), leaning_p(panel_fails))
    p = min(1.0, 2 * tests * min(too_many, too_few))
    if too_many <= too_few:
        return AuthorBias(author, True, *bad, p)
    own, others = ((texts - passed, texts) for passed, texts in good)
    return AuthorBias(author, False, own, others, p)
