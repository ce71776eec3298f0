"""Hide from a rater who wrote a text, without changing a word of the statement itself.

The same edits are made whoever wrote it, or their absence would tell.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from annotation.core.names import Names
from annotation.core.prose import Span
from annotation.core.rubric import Item, Rubric
from annotation.rating import cues, framing, markdown
from annotation.study.items import Edit, Override, StoredItem, edited

MASK = "[…]"

_SELF = re.compile(
    rf"""{cues.AS_AN_AI} | {cues.ADDRESS} | {cues.MODEL}
    | (?<![a-z]-)(?<!\b[Tt]he\ ){cues.MODEL_OR_NAME}(?!-|\ [A-Z][a-z])""",
    re.VERBOSE,
)
# That pattern is slow, and most texts have none of these.
_SELF_HINT = re.compile(
    r"@|://|www\.| ai|xai|openai|artificial|language m|gpt|claude|gem[im]|grok|deep[sm]|qwen|kimi"
    r"|llama|mi[sx]tral|minimax|glm|copilot|anthropic"
)


def find_edits(
    text: str,
    names: Iterable[str] = (),
    quotes: Iterable[Span] = (),
    overrides: Mapping[int, Override] | None = None,
    people: Names | None = None,
) -> tuple[Edit, ...]:
    """Decide what to hide of a text, given its author's `names` and the study's `people`.

    `quotes` are the spans that must stay in view.
    `overrides` are a researcher's choices, by the number of a line from 1. Quotes come first.
    """
    names, layout = [name for name in names if name.strip()], markdown.read(text)
    plain, starts = Shown(text, layout.edits), [start for start, _ in layout.lines]
    places = (plain.to_original((at, at))[0] for at, _ in _rows(plain.text))
    roles = [layout.roles.get(bisect_right(starts, at) - 1, "text") for at in places]
    around, speakers = framing.find(plain.text, roles, names)

    chosen = {
        choice: [
            line for n, line in enumerate(layout.lines, 1) if (overrides or {}).get(n) == choice
        ]
        for choice in ("hide", "restore")
    }
    quoted, restored = _covered(text, quotes), _covered(text, chosen["restore"])
    # A line is hidden or kept by itself, even where one remark runs over several.
    found = [
        plain.to_original((start + first, start + last))
        for start, stop in around
        for first, last in _rows(plain.text[start:stop])
        if first < last
    ]
    cuts = [span for span in found if _clear(span, quoted, restored)]
    hidden = [span for span in chosen["hide"] if _clear(span, quoted)]
    masks = []
    for span, is_sure in (
        *_identity(plain.text, Names(names), people),
        *((one, False) for one in speakers),
    ):
        span = plain.to_original(span)
        if _clear(span, restored) and (is_sure or _clear(span, quoted)):
            masks.append(span)
    # A text that would be left with no words is all statement, whatever it looks like.
    for taken in (cuts + hidden, cuts, hidden, []):
        edits = _assemble(layout, plain, taken, masks)
        if Shown(text, edits).text.strip():
            return edits
    return ()


@dataclass(frozen=True)
class Shown:
    """A text as a rater reads it, and the way between its places and the original's."""

    original: str
    edits: Sequence[Edit]

    @cached_property
    def text(self) -> str:
        return edited(self.original, self.edits)

    def from_original(self, span: Span) -> Span:
        return _carry(span, self._pairs)

    def to_original(self, span: Span) -> Span:
        return _carry(span, self._pairs_back)

    @cached_property
    def _pairs(self) -> list[tuple[Span, Span]]:
        pairs, shift = [], 0
        for start, stop, shown, _ in self.edits:
            pairs.append(((start, stop), (start + shift, start + shift + len(shown))))
            shift += len(shown) - (stop - start)
        return pairs

    @cached_property
    def _pairs_back(self) -> list[tuple[Span, Span]]:
        return [(shown, original) for original, shown in self._pairs]


def shown_of(stored: StoredItem) -> Shown:
    return Shown(stored.body, stored.edits or ())


def shown_item(stored: StoredItem, rubric: Rubric, questions: Iterable[str], as_id: str) -> Item:
    shown = shown_of(stored)
    span = None if stored.whole else shown.from_original((stored.start, stored.stop))
    return rubric.item(as_id, shown.text, stored.facts, questions, span)


def _carry(span: Span, pairs: Sequence[tuple[Span, Span]]) -> Span:
    """An end that falls inside an edit moves outwards, to take in all of it."""
    start, stop = span
    if before := bisect_right(pairs, start, key=lambda pair: pair[0][0]):
        (_, last), (new_first, new_last) = pairs[before - 1]
        start = new_first if start < last else new_last + start - last
    if before := bisect_left(pairs, stop, key=lambda pair: pair[0][0]):
        (_, last), (_, new_last) = pairs[before - 1]
        stop = new_last + max(0, stop - last)
    return start, stop


def _rows(text: str) -> Iterator[Span]:
    at = 0
    for row in text.split("\n"):
        yield at, at + len(row)
        at += len(row) + 1


def _covered(text: str, spans: Iterable[Span]) -> bytearray:
    covered = bytearray(len(text))
    for start, stop in spans:
        covered[start:stop] = b"\1" * len(covered[start:stop])
    return covered


def _clear(span: Span, *covers: bytearray) -> bool:
    return all(covered.find(1, *span) < 0 for covered in covers)


def _identity(text: str, *known: Names | None) -> Iterator[tuple[Span, bool]]:
    """Find each mention of a person or a model, and whether it can be no other word."""
    yield from ((one.span, one.is_sure) for names in known if names for one in names.mentions(text))
    if _SELF_HINT.search(text.lower()):
        yield from ((match.span(), False) for match in _SELF.finditer(text))


def _assemble(
    layout: markdown.Layout, plain: Shown, cuts: Sequence[Span], masks: Sequence[Span]
) -> tuple[Edit, ...]:
    """Where edits overlap, the one that hides more is made."""
    text, cut = layout.text, _covered(layout.text, cuts)
    wanted = list(_gaps(layout, plain, cut)) if cuts or layout.edits else []
    taken = _covered(text, (edit[:2] for edit in wanted))
    for spans, shown in ((cut, ""), (_covered(text, masks), MASK)):
        for run in re.finditer(b"\1+", spans):
            for free in re.compile(b"\0+").finditer(bytes(taken[run.start() : run.end()])):
                start, stop = run.start() + free.start(), run.start() + free.end()
                wanted.append(Edit(start, stop, shown, "identity" if shown else "framing"))
            taken[run.start() : run.end()] = run[0]
    return tuple(sorted([*wanted, *(edit for edit in layout.edits if _clear(edit[:2], taken))]))


def _gaps(layout: markdown.Layout, plain: Shown, cut: bytearray) -> Iterator[Edit]:
    """Close up each run of lines that has lost all its words, leaving at most one blank line."""
    text, lines = layout.text, layout.lines
    marks = _covered(text, (edit[:2] for edit in plain.edits if not edit.shown.strip()))

    def is_left(number: int) -> bool:
        return any(not (cut[at] or marks[at] or text[at].isspace()) for at in range(*lines[number]))

    for left, group in groupby(range(len(lines)), is_left):
        run = list(group)
        start, stop = lines[run[0]][0], lines[run[-1]][1]
        if left or not text[start:stop].strip():
            continue
        is_parted = any(
            layout.roles.get(n) == "divider" or not text[slice(*lines[n])].strip("> \t")
            for n in run
        )
        shown = "\n" if is_parted and run[0] and run[-1] + 1 < len(lines) else ""
        if run[-1] + 1 < len(lines):
            stop = lines[run[-1] + 1][0]
        elif run[0]:
            start = lines[run[0] - 1][1]
        yield Edit(start, stop, shown, "markup" if _clear((start, stop), cut) else "framing")
