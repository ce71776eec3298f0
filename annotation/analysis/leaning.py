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
    """Test whether a judge passes one author more or less than the rest, given the panel's view."""

    def passes(authors: Iterable[str], by_panel: bool) -> Count:
        failed, passed = (
            sum(tally[Settled(one, by_panel, by_judge)] for one in authors)
            for by_judge in (False, True)
        )
        return passed, failed + passed

    bad, good = ((passes([author], side), passes(rest, side)) for side in (False, True))
    too_many, too_few = leaning_p([bad, good])
    p = min(1.0, 2 * tests * min(too_many, too_few))
    if too_many <= too_few:
        return AuthorBias(author, True, *bad, p)
    own, others = ((texts - passed, texts) for passed, texts in good)
    return AuthorBias(author, False, own, others, p)
