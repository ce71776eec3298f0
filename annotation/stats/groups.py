"""Rank groups: those who share a letter cannot be told apart."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    adjusted, floor = [1.0] * len(ps), 0.0
    for place, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, ps[index] * (len(ps) - place)))
    return adjusted


def letters(size: int, apart: Iterable[tuple[int, int]]) -> list[tuple[str, ...]]:
    """Each place's letters, by Piepho's insertion and absorption. The first place has "a"."""
    groups = {frozenset(range(size))}
    for pair in apart:
        split = {group for group in groups if group.issuperset(pair)}
        groups -= split
        halves = {group - {one} for group in split for one in pair}
        groups |= {half for half in halves if not any(half < other for other in groups | halves)}
    ordered = sorted(groups, key=sorted)
    return [
        tuple(_letter(number) for number, group in enumerate(ordered) if place in group)
        for place in range(size)
    ]


def _letter(number: int) -> str:
    again, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(again + 1) if again else "")
