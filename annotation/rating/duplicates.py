"""Find the texts that are the same or nearly so, in time that grows about linearly.

Comparing every pair is too slow for thousands of drafts. So the texts are sorted many times by
their MinHash signatures, which puts alike ones side by side, and only neighbours are compared.
"""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from annotation.llm.guidance import plain_words

#: Near-duplicates share this percentage of their words, in order. It is taken over the whole of
#: both texts, so a title or a stock sentence in common is far too little. A model's last revision
#: of its own draft keeps about 85%, and its first about half.
ALIKE = 80

#: A signature's length, how many sortings there are, and how many hashes each goes by.
_HASHES, _SORTINGS, _DEPTH = 128, 48, 16
_NEIGHBOURS = 4
#: Near-duplicates agree on two thirds of their hashes or more, give or take 4 points.
_LEAST_AGREEMENT = 0.55


def duplicates(texts: Mapping[str, str], apart: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Yield pairs of names that, joined up, connect each text with its near-duplicates.

    Two texts that are both set `apart` are not compared, since their places are settled.
    """
    firsts: dict[tuple[int, ...], str] = {}
    lines = {name: [_words(line) for line in body.splitlines()] for name, body in texts.items()}
    for name, own in lines.items():
        if (first := firsts.setdefault(tuple(chain(*own)), name)) != name:
            yield first, name
    # Sorted, so that the answer does not depend on the order in which the texts came.
    written = sorted(words for words in firsts if words)
    names = [firsts[words] for words in written]
    # Paragraphs that were moved, and so renumbered, are still the same paragraphs.
    moved = (chain(*sorted(lines[name], key=lambda line: line[::-1])) for name in names)
    forms = [list(map(_spelt, written)), list(map(_spelt, moved))]
    for one, other in _neighbours(written):
        if not (names[one] in apart and names[other] in apart) and any(
            fuzz.ratio(form[one], form[other], score_cutoff=ALIKE) for form in forms
        ):
            yield names[one], names[other]


def _words(line: str) -> list[int]:
    """Hash each of a line's normalised words to an integer."""
    return [crc32(word.encode()) for word in plain_words(line).split()]


def _spelt(words: Iterable[int]) -> str:
    """Write each word as one character, which rapidfuzz compares far faster than a list's item."""
    return "".join([chr(word % sys.maxunicode) for word in words])


def _neighbours(texts: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Yield, once each, the pairs of text indexes whose MinHash signatures are close."""
    if len(texts) < 2:
        return
    luck = np.random.default_rng(0)
    factors = luck.integers(0, 2**64, _HASHES, dtype=np.uint64) | np.uint64(1)
    signatures = np.array([_signature(words, factors) for words in texts])
    found = []
    for _ in range(_SORTINGS):
        order = np.lexsort(signatures[:, luck.permutation(_HASHES)[:_DEPTH]].T)
        lined = signatures[order]
        for step in range(1, _NEIGHBOURS + 1):
            close = (lined[step:] == lined[:-step]).mean(axis=1) >= _LEAST_AGREEMENT
            one, other = order[:-step][close], order[step:][close]
            found.append(np.minimum(one, other) * len(texts) + np.maximum(one, other))
    for pair in np.unique(np.concatenate(found)).tolist():
        yield divmod(pair, len(texts))


def _signature(words: Sequence[int], factors: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Hash a text's words so that two texts agree on a hash as often as they share a word."""
    # Each use of a word is a token of its own, or all drafts on one crisis would look alike.
    tokens = [hash((word, use)) for word, n in Counter(words).items() for use in range(n)]
    hashes = np.array(tokens, dtype=np.int64).view(np.uint64)[:, None] * factors
    least: NDArray[np.uint64] = hashes.min(axis=0)
    return (least >> np.uint64(32)).astype(np.uint32)
