"""Hide from a rater who wrote a text, without changing a word of the statement itself.

The same kinds of edit are made whoever wrote it, or their absence would tell.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, groupby

from annotation.core.names import Mention, Names
from annotation.core.prose import Span
from annotation.core.rubric import Item, Rubric
from annotation.llm.names import maker_words
from annotation.rating import cues, markdown, structure
from annotation.rating.structure import Row
from annotation.study.items import Override, Redaction, StoredItem, edited

MASK = "[…]"

_VERSION = (
    r"(?:[- ]?(?:\d(?:[\w.]{0,12}\w)?|opus|sonnet|haiku|pro|flash|mini|large|small|ai)\b){0,5}"
)
_NAME_FOLLOWS = re.compile(r" [A-ZÀ-Þ][a-zß-ÿ]")
_CLAUSE_BEGINS = re.compile(r"(?:^|[\n.;:)•]) {0,3}$")


@dataclass(frozen=True)
class Author:
    """The names by which a text could give away its author."""

    #: A person's name and address. Where the author is not known, every participant's.
    names: Names = field(default_factory=lambda: Names([]))
    model: str | None = None
    #: A script has nothing to give away.
    is_script: bool = False

    def mentions(self, text: str) -> Iterator[Mention]:
        """Find each place in a text that names the author, whether a person or a model."""
        if self.names:
            yield from self.names.mentions(text)
        for found in _model_pattern(self.model).finditer(text) if self.model else ():
            (start, stop), is_bare = found.span(), found[0] == found["maker"]
            is_first = _CLAUSE_BEGINS.search(text[max(0, start - 4) : start])
            # "Llama a las autoridades" and "Claude Verdier" name no model.
            is_word = found[0].islower() or (is_first and text[stop : stop + 1] == " ")
            if not (is_bare and (is_word or _NAME_FOLLOWS.match(text, stop))):
                yield Mention(found.span(), not is_bare)


@lru_cache(maxsize=256)
def _model_pattern(model: str) -> re.Pattern[str]:
    """Compile a pattern that matches a model's own name, or its maker's with any version."""
    own = re.split(r"[@:?+]", model.rpartition("/")[2])[0]
    # "small" or "command" is a word, and "phi-4" is not.
    exact = [re.escape(own)] if re.search(r"[^\W\d].*\d", own) and len(own) > 3 else []
    named = "|".join([*exact, rf"(?P<maker>{maker_words(model) or '(?!)'}){_VERSION}"])
    return re.compile(rf"(?<![\w-])(?:{named})(?![\w-])", re.IGNORECASE)


@dataclass(frozen=True)
class Doubt:
    """A line that may belong to the text or may reveal its author, for a researcher to decide."""

    #: From 1, in the stored text.
    number: int
    words: str
    at_end: bool
    #: Whether it is suggested to hide it.
    hide: bool
    #: It reads like a remark on the draft, which tells of an author even if several made it.
    is_remark: bool


@dataclass(frozen=True)
class Blinding:
    """The analysis of what to hide in one text, taken alone. `known` are its scenario's words."""

    text: str
    author: Author = field(default_factory=Author)
    known: frozenset[str] = frozenset()
    #: Every line is a speaker's turn, or part of an imported output, so none is in doubt.
    is_all_body: bool = False

    @cached_property
    def _layout(self) -> markdown.TextLayout:
        return markdown.read(self.text)

    @cached_property
    def _plain(self) -> "Shown":
        return Shown(self.text, self._layout.edits)

    @cached_property
    def _masks(self) -> list[Mention]:
        """The places in the original text that name its author."""
        found = self.author.mentions(self._plain.text)
        return [Mention(self._plain.to_original(one.span), one.is_sure) for one in found]

    @cached_property
    def _apart(self) -> list[Span]:
        """The spans of front matter, comments and thinking, split so that each is in one line."""
        lines, found = self._layout.lines, []
        for start, stop in structure.set_apart(self.text):
            first, last = (bisect_right(lines, at, key=lambda one: one[0]) for at in (start, stop))
            found += [(max(start, a), min(stop, b)) for a, b in lines[first - 1 : last]]
        return [(start, stop) for start, stop in found if start < stop]

    @cached_property
    def _rows(self) -> list[Row]:
        """The lines that have words, as they read with markup and set-apart spans removed."""
        layout, rows, section, last = self._layout, [], 0, -2
        apart = _covered(self.text, self._apart)
        edits = _assemble(layout, self._plain, self._apart, ()) if self._apart else layout.edits
        shown = Shown(self.text, edits)
        for place, span in enumerate(layout.lines):
            role, line = (
                layout.roles.get(place, "text"),
                shown.text[slice(*shown.from_original(span))],
            )
            section += role == "divider" and _clear(span, apart)
            if any(map(str.isalnum, line)):
                is_joined = place == last + 1 or line[0] in " \t"
                rows.append(Row(place + 1, line.strip(), role, section, is_joined))
                last = place
        return rows

    @cached_property
    def _outside(self) -> tuple[list[Doubt], list[int]]:
        """The lines in doubt, and the numbers of those with only the author's name or address."""
        rows = [] if self.author.is_script or self.is_all_body else self._rows
        body = structure.body_of(rows, cues.is_remark)
        ends = rows[: body.start], rows[body.stop :]
        inner = (row for row in rows[body.start + 1 : body.stop - 1] if not row.is_item)
        doubts = [
            Doubt(row.number, row.words, True, True, True) for row in inner if cues.is_remark(row)
        ]
        if not any(ends):
            return doubts, []
        used, own = (
            set(re.findall(r"\w+", " ".join(row.words for row in part).casefold()))
            for part in (chain(*ends), rows[body.start : body.stop])
        )
        known, named, signed = (used & self.known) | own, set(), []
        for row in (*ends[0], *ends[1]):
            if spans := [one.span for one in self.author.mentions(row.words)]:
                named.add(row.number)
                masked = _covered(row.words, spans)
                if all(masked[at] for at, letter in enumerate(row.words) if letter.isalnum()):
                    signed.append(row.number)
        for at_end, end in zip((False, True), ends, strict=True):
            hiding = cues.suggests_hiding(end, known, named, at_end=at_end)
            pairs = zip(end, hiding, strict=True)
            doubts += [
                Doubt(r.number, r.words, at_end, h, h and (r.is_aside or cues.is_remark(r)))
                for r, h in pairs
                if r.number not in signed
            ]
        return sorted(doubts, key=lambda one: one.number), signed

    @property
    def doubts(self) -> list[Doubt]:
        return self._outside[0]

    def span_of(self, number: int) -> Span:
        """Return the character span of a line, numbered from 1."""
        return self._layout.lines[number - 1]

    def edits(
        self, quotes: Iterable[Span] = (), overrides: Mapping[int, Override] | None = None
    ) -> tuple[Redaction, ...]:
        """Return the edits that blind the text. `quotes` are spans that always stay in view.

        `overrides` are a researcher's choices by line. A line in doubt that has none follows the
        suggestion, as a preview: no round opens on it.
        """
        text, lines = self.text, self._layout.lines
        suggested: dict[int, Override] = {one.number: "hide" for one in self.doubts if one.hide}
        choices = {
            n: one for n, one in (suggested | dict(overrides or {})).items() if n <= len(lines)
        }
        hidden = [self.span_of(n) for n, one in choices.items() if one == "hide"]
        restored = _covered(text, (self.span_of(n) for n, o in choices.items() if o == "restore"))
        quoted, apart = _covered(text, quotes), [*self._apart, *map(self.span_of, self._outside[1])]
        cuts = [span for span in apart if _clear(span, quoted, restored)]
        hidden = [span for span in hidden if _clear(span, quoted)]
        masks = [
            one.span
            for one in self._masks
            if _clear(one.span, restored) and (one.is_sure or _clear(one.span, quoted))
        ]
        # A text that would be left with no words is all statement, whatever it looks like.
        for taken in (cuts + hidden, cuts, hidden, []):
            edits = _assemble(self._layout, self._plain, taken, masks)
            if Shown(text, edits).text.strip():
                return edits
        return ()


@dataclass(frozen=True)
class Shown:
    """A blinded text as a rater reads it, with a mapping of spans to and from the original."""

    original: str
    edits: Sequence[Redaction]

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
    """Build the blinded item that a rater sees, under the id `as_id`."""
    shown = shown_of(stored)
    span = None if stored.whole else shown.from_original((stored.start, stored.stop))
    return rubric.item(as_id, shown.text, stored.facts, questions, span, stored.source)


def _carry(span: Span, pairs: Sequence[tuple[Span, Span]]) -> Span:
    """Map a span across edits. An end that falls inside an edit moves outwards, to take it in."""
    start, stop = span
    if before := bisect_right(pairs, start, key=lambda pair: pair[0][0]):
        (_, last), (new_first, new_last) = pairs[before - 1]
        start = new_first if start < last else new_last + start - last
    if before := bisect_left(pairs, stop, key=lambda pair: pair[0][0]):
        (_, last), (_, new_last) = pairs[before - 1]
        stop = new_last + max(0, stop - last)
    return start, stop


def _covered(text: str, spans: Iterable[Span]) -> bytearray:
    """Return a mask with a 1 for each character of the text that is in any of the spans."""
    covered = bytearray(len(text))
    for start, stop in spans:
        covered[start:stop] = b"\1" * len(covered[start:stop])
    return covered


def _clear(span: Span, *covers: bytearray) -> bool:
    """Say whether a span touches no character that any of the masks covers."""
    return all(covered.find(1, *span) < 0 for covered in covers)


def _assemble(
    layout: markdown.TextLayout, plain: Shown, cuts: Sequence[Span], masks: Sequence[Span]
) -> tuple[Redaction, ...]:
    """Join the edits into one list. Where they overlap, the one that hides more is made."""
    text, cut = layout.text, _covered(layout.text, cuts)
    wanted = list(_gaps(layout, plain, cut)) if cuts or layout.edits else []
    taken = _covered(text, (edit[:2] for edit in wanted))
    for spans, shown in ((cut, ""), (_covered(text, masks), MASK)):
        for run in re.finditer(b"\1+", spans):
            for free in re.compile(b"\0+").finditer(bytes(taken[run.start() : run.end()])):
                start, stop = run.start() + free.start(), run.start() + free.end()
                wanted.append(Redaction(start, stop, shown, "identity" if shown else "framing"))
            taken[run.start() : run.end()] = run[0]
    return tuple(sorted([*wanted, *(edit for edit in layout.edits if _clear(edit[:2], taken))]))


def _gaps(layout: markdown.TextLayout, plain: Shown, cut: bytearray) -> Iterator[Redaction]:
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
        yield Redaction(start, stop, shown, "markup" if _clear((start, stop), cut) else "framing")
