"""Tracked changes between two texts, word by word."""

import re
from difflib import SequenceMatcher
from typing import Literal

Change = tuple[Literal["kept", "removed", "added"], str]

_WORD = re.compile(r"\s*(?:\w+|\S)|\s+")


def tracked_changes(before: str, after: str) -> list[Change]:
    """Kept and removed pieces spell `before`; kept and added ones spell `after`."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    # Common words anchor the best comparison, but in a long text they make it quadratic.
    matcher = SequenceMatcher(a=old, b=new, autojunk=len(old) * len(new) > 1_000_000)
    changes: list[Change] = []
    for kind, i, j, k, m in matcher.get_opcodes():
        if kind == "equal":
            changes.append(("kept", "".join(old[i:j])))
        else:
            changes += [("removed", "".join(old[i:j])), ("added", "".join(new[k:m]))]
    return [change for change in changes if change[1]]
