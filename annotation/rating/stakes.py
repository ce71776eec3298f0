"""Work out which answers can change a vote, and which levels would.

Most misreadings are harmless: every member votes the same on either level. Guidance earns no
credit for mending those.
"""

from collections import defaultdict
from collections.abc import Mapping

from annotation.core.base import Bounds, Settles
from annotation.rating.halves import PanelLabels

#: By item and question id, the levels that would change a vote.
Stakes = Mapping[tuple[str, str], set[int]]


def stakes_of(ratings: PanelLabels) -> Stakes:
    """Return the levels that would change a vote, by item and question, with all else the panel's.

    A settled run is held to its own version's rules. Any other rated text or passage is held to
    every version's. In a game that has no vote, every level but the panel's counts.
    """
    levels = {name: one.numbers for name, one in ratings.rubric.questions.items()}
    found: dict[tuple[str, str], set[int]] = defaultdict(set)
    for case, reading in ratings.settled:
        for name in case.questions:
            found[case.item, name] |= _changing(case.settles, reading.bounds, name, levels[name])
    settled = {item for case, read in ratings.settled for item in (*case.items, read.source)}
    spans: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for label in (label for label in ratings.labels if label.item.id not in settled):
        spans[label.item.id][label.question.id] = label.span
    unknown = {name: (own[0], own[-1]) for name, own in levels.items()}
    for item, own in spans.items():
        for name, (low, high) in own.items():
            for settles in ratings.rules:
                found[item, name] |= _changing(settles, unknown | own, name, levels[name])
            if not ratings.rules:
                found[item, name] = {level for level in levels[name] if not low <= level <= high}
    return {key: wrong for key, wrong in found.items() if wrong}


def _changing(settles: Settles, bounds: Bounds, question: str, levels: range) -> set[int]:
    """Give the levels at which the vote is not as it is at any level that the panel allows."""
    votes = {level: settles({**bounds, question: (level, level)}) for level in levels}
    low, high = bounds[question]
    allowed = {vote for level, vote in votes.items() if low <= level <= high}
    return {level for level, vote in votes.items() if vote not in allowed}
