"""A deal is one option on each issue, and is written "A2 B3 C1"."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

#: Each issue's option, counted from 0.
Deal = tuple[int, ...]

LETTERS = ascii_uppercase


def written(deal: Deal) -> str:
    return " ".join(f"{letter}{option + 1}" for letter, option in zip(LETTERS, deal, strict=False))


def find_deal(text: str, sizes: Sequence[int]) -> Deal | None:
    """For each issue, the first of its capital letter and a digit. None unless all are there."""
    found = [re.search(f"{letter}([1-9])", text) for letter in LETTERS[: len(sizes)]]
    deal = tuple(int(one[1]) - 1 for one in found if one)
    full = len(deal) == len(sizes) and all(o < n for o, n in zip(deal, sizes, strict=True))
    return deal if full else None


def exact_deal(text: str, sizes: Sequence[int]) -> Deal:
    """Raises ValueError unless the text is a full deal and nothing else."""
    deal = find_deal(text, sizes)
    if deal is None or sorted(re.split(r"[,\s]+", text.strip())) != written(deal).split():
        choices = ", ".join(
            f"{letter}1–{letter}{n}" for letter, n in zip(LETTERS, sizes, strict=False)
        )
        raise ValueError(f"'{text[:80]}' is not one option on each issue ({choices})")
    return deal


def score_of(scores: Sequence[Sequence[int]], deal: Deal) -> int:
    return sum(row[option] for row, option in zip(scores, deal, strict=True))
