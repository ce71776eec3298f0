"""Two wordings of one text, word by word: what changed, and how two sets of edits merge."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import LCSseq

from annotation.core.errors import InputError

Tracked = tuple[Literal["kept", "removed", "added"], str]

#: In characters. A comparison takes time and memory in proportion to the two lengths' product.
MAX_MERGED = 30_000

_WORD = re.compile(r"\s*(?:\w+|\S)|\s+")
#: Fewer words than this between two edits are a coincidence, as "of the" in a rewritten clause.
_APART = 4


class _Splice(NamedTuple):
    """One edit: the words from `start` to `stop` are replaced by `words`."""

    start: int
    stop: int
    words: Sequence[str]


@dataclass(frozen=True)
class Edit:
    """A person's new text for a field, with the texts that they saw there, the earliest first."""

    text: str
    seen: Sequence[str]

    def onto(self, stands: str) -> str:
        """Merge this edit with the field's present text. Raises InputError on a conflict."""
        if stands.split() in (one.split() for one in (*self.seen, self.text)):
            return self.text
        if (merged := merge(self.seen[0], self.text, stands)) is None:
            raise InputError("This was changed elsewhere, so your words are not saved.")
        return merged


def tracked_changes(before: str, after: str) -> list[Tracked]:
    """Diff two texts word by word, into kept, removed and added pieces."""
    old, at = _WORD.findall(before), 0
    pieces: list[Tracked] = []
    for start, stop, words in _edits(old, _WORD.findall(after), apart=2):
        pieces.append(("kept", "".join(old[at:start])))
        pieces += [("removed", "".join(old[start:stop])), ("added", "".join(words))]
        at = stop
    pieces.append(("kept", "".join(old[at:])))
    return [piece for piece in pieces if piece[1]]


def merge(original: str, one: str, other: str) -> str | None:
    """Merge two edited copies of a text, word by word. Return None if their edits touch."""
    if original in {one, other} or one == other:
        return other if one == original else one
    if max(len(original), len(one), len(other)) > MAX_MERGED:
        return None
    old = _WORD.findall(original)
    ours, theirs = (_edits(old, _WORD.findall(text), _APART) for text in (one, other))
    theirs = [edit for edit in theirs if edit not in ours]
    reached = {place for edit in ours for place in _reach(old, edit)}
    if any(place in reached for edit in theirs for place in _reach(old, edit)):
        return None
    for start, stop, words in sorted([*ours, *theirs], reverse=True):
        old[start:stop] = words
    return "".join(old)


def _edits(old: Sequence[str], new: Sequence[str], apart: int) -> list[_Splice]:
    """List the edits from `old` to `new`, joining those fewer than `apart` words apart."""
    spans: list[list[int]] = []
    for kind, start, stop, first, last in LCSseq.opcodes(old, new).as_list():
        if kind != "equal":
            if spans and start - spans[-1][1] < apart:
                spans[-1][1::2] = stop, last
            else:
                spans.append([start, stop, first, last])
    return [_Splice(start, stop, new[first:last]) for start, stop, first, last in spans]


def _reach(old: Sequence[str], edit: _Splice) -> Iterator[int]:
    """Yield the gaps between words that an edit touches, or could equally be placed at.

    A paragraph that is put before one with the same opening words could as well stand after them.
    """
    start, stop, words = edit
    yield from range(start, stop + 1)
    moved = words if start == stop else () if words else old[start:stop]
    for step, at, turn in ((1, stop, 0), (-1, start - 1, -1)) if moved else ():
        while 0 <= at < len(old) and old[at].strip() == moved[turn % len(moved)].strip():
            yield at + (step > 0)
            at, turn = at + step, turn + step
