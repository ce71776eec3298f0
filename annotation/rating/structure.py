"""Find a text's body by its structure, in any language, and give the lines that lie outside it.

Where most of a text is one numbered list, the body is that list with any preamble. Otherwise it is
prose, whose ends are peeled for as long as a line is unlike a clause.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from annotation.core.prose import Span
from annotation.rating.markdown import Role

#: A line of prose is unlike a clause if it is shorter than this share of the usual one.
_SHORT = 0.5
#: No line of this size is short.
PARAGRAPH = 160
#: A line that ends in a comma is a preamble's from this size, and below it may be a greeting.
_PREAMBLE = 45

_TAGGED = re.compile(
    r"<!--|[<\[](/?)(think|thinking|thought|reasoning|scratchpad)[>\]]", re.IGNORECASE
)
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\r?\n(?:[a-z][\w-]*+ ?[:=].*+\n(?:[ \t-]++\w.*+\n)*+)+\1(?=\s|\Z)"
)
_NUMERALS = "一二三四五六七八九十"
_NUMBERED = re.compile(rf"[(（]?(\d{{1,3}}|[{_NUMERALS}]{{1,3}})(?:[.．](?!\d)|[)）、])")
_SUBITEM = re.compile(r"•|\(?(?:[^\W\d_]|[ivx]{1,4}|\d+(?:\.\d+)+)[.)]?\s(?<=[.)\d]\s)")
_CLOSERS = r"[\s\"'”’»)\]）」]*$"
_STOPPED = re.compile(rf"[.。．।۔።;；؛]{_CLOSERS}")
_LEADS_ON = re.compile(r"[,，،、;；؛]$")
_LABEL = re.compile(r"\W{0,3}((?:\w+[ '’]?){1,3}+) ?[:：]|\W{0,3}(?:\w\.){2}")
_ASIDE = re.compile(r"^[(\[（【].*[)\]）】]\W?$|[!?！？؟\U0001f300-\U0001faff]|[.。] ?[—–] ?\w")
_WIDE = re.compile("[\u2e80-\ud7ff]")


@dataclass(frozen=True)
class Row:
    """A text's line that has words, with the features that tell a clause from a title or note."""

    #: From 1, in the stored text.
    number: int
    words: str
    role: Role
    #: How many rules or fences come before it.
    section: int
    #: It follows the line before with no blank one between, or it is indented.
    is_joined: bool

    @cached_property
    def size(self) -> int:
        """The line's length in letters. A Chinese character counts as three."""
        return len(self.words) + 2 * len(_WIDE.findall(self.words))

    @cached_property
    def ordinal(self) -> int | None:
        """The line's number in a numbered list, if it begins with one."""
        if not (found := _NUMBERED.match(self.words)):
            return None
        return int(found[1]) if found[1].isdecimal() else _NUMERALS.index(found[1][-1]) + 1

    @property
    def is_item(self) -> bool:
        return self.ordinal is not None or bool(_SUBITEM.match(self.words))

    @property
    def is_sentence(self) -> bool:
        return self.role != "heading" and bool(_STOPPED.search(self.words))

    @property
    def is_heading(self) -> bool:
        is_bare = self.size < _PREAMBLE and self.words[0].isupper() and self.words[-1].isalnum()
        return self.role == "heading" or (is_bare and self.role == "text")

    @property
    def is_aside(self) -> bool:
        """Whether the line exclaims, asks, is in brackets or ends in a dash and a name."""
        return bool(_ASIDE.search(self.words))

    @property
    def is_preamble(self) -> bool:
        """Whether the line is a long clause that leads on with a comma or a semicolon."""
        return bool(_LEADS_ON.search(self.words)) and self.size >= _PREAMBLE and not self.is_aside

    @cached_property
    def label(self) -> str | None:
        """The line's opening label, such as "Note:" or "P.S.", if it has one."""
        return found[0] if (found := _LABEL.match(self.words)) else None


def set_apart(text: str) -> Iterator[Span]:
    """Yield the spans of a text's front matter, HTML comments and model reasoning tags."""
    if found := _FRONT_MATTER.match(text):
        yield found.span()
    at, lower = 0, text.lower() if len(text.lower()) == len(text) else text
    while found := _TAGGED.search(text, at):
        closer = f"{found[0][0]}/{found[0][1:]}".lower() if found[2] else "-->"
        if found[1]:
            # Some servers leave out the tag that opens a model's thinking.
            yield (found.start() if at else 0), (at := found.end())
        elif (stop := lower.find(closer, found.end())) >= 0:
            yield found.start(), (at := stop + len(closer))
        else:
            return


def body_of(rows: Sequence[Row], is_remark: Callable[[Row], bool]) -> range:
    """Return the index range of the rows that form a text's body: at least one, if it has any."""
    if not rows:
        return range(0)
    prose = [
        place
        for place, row in enumerate(rows)
        if row.is_sentence and not (row.is_item or row.is_aside or is_remark(row))
    ]
    # A list that a remark brings in after the text has begun is of the drafter's notes.
    begun = min([*prose, *(n for n, row in enumerate(rows) if row.is_item), len(rows)])
    lists = (
        one for one in _lists(rows) if one.start <= begun or not is_remark(rows[one.start - 1])
    )
    if items := max(lists, key=lambda own: _size(rows, own), default=None):
        own = {rows[place].section for place in items}
        rest = (place for place in prose if place not in items and rows[place].section in own)
        if _size(rows, items) >= _size(rows, rest):
            return _around_list(rows, items, is_remark)
    sizes = Counter[int]()
    for place in prose or range(len(rows)):
        sizes[rows[place].section] += rows[place].size
    [(section, _)] = sizes.most_common(1)
    return _of_prose(rows, [n for n, row in enumerate(rows) if row.section == section], is_remark)


def _size(rows: Sequence[Row], places: Iterable[int]) -> int:
    return sum(rows[place].size for place in places)


def _lists(rows: Sequence[Row]) -> Iterator[range]:
    """Find each run of rising numbers, from its first item to its last."""
    numbered = [(place, row.ordinal) for place, row in enumerate(rows) if row.ordinal is not None]
    # Markdown lets every item be numbered 1, and the Chinese for eleven ends in its one.
    starts = [
        after
        for (before, a), (after, b) in pairwise(numbered)
        if (b < a or (b == a and after > before + 1)) and (a, b) != (10, 1)
    ]
    edges = [*(place for place, _ in numbered[:1]), *starts, len(rows)]
    places = [place for place, _ in numbered]
    for start, stop in pairwise(edges):
        yield range(start, places[bisect_left(places, stop) - 1] + 1)


def _around_list(rows: Sequence[Row], items: range, is_remark: Callable[[Row], bool]) -> range:
    """Extend a numbered list's range to take in its preamble and the rest of its last item."""
    start, stop = items.start, items.stop
    while stop < len(rows) and _goes_on(rows[stop - 1], rows[stop]):
        stop += 1
    # A short line such as "Declare as follows:" may stand between a preamble and its list.
    is_led_in = start > 1 and rows[start - 2].is_preamble and rows[start - 1].words[-1] in ":："
    if is_led_in and not is_remark(rows[start - 1]):
        start -= 1
    while start and rows[start - 1].is_preamble and not is_remark(rows[start - 1]):
        start -= 1
    return range(start, stop)


def _goes_on(last: Row, row: Row) -> bool:
    """Say whether a row is part of the same item as the one before."""
    if row.section != last.section or row.ordinal is not None:
        return False
    is_open = not last.is_sentence or bool(_LEADS_ON.search(last.words))
    if row.is_item:
        return last.words[-1] in ":：" or (
            last.ordinal is None and last.is_item and (row.is_joined or is_open)
        )
    return is_open and row.is_joined and row.words[0].islower()


def _of_prose(rows: Sequence[Row], main: Sequence[int], is_remark: Callable[[Row], bool]) -> range:
    """Find the body among the `main` rows, which no rule divides."""
    start, stop = main[0], main[-1] + 1
    sizes = [rows[place].size for place in main if rows[place].is_sentence]
    least, labels = min(PARAGRAPH, _SHORT * median(sizes or [0])), Counter(r.label for r in rows)

    def wraps(place: int) -> bool:
        row, rest = rows[place], rows[place + 1 : min(stop, place + 2)]
        is_open = row.size >= _PREAMBLE and not row.is_sentence
        return is_open and any(one.is_joined and one.words[0].islower() for one in rest)

    def is_clause(place: int) -> bool:
        row = rows[place]
        # A label that recurs is a speaker's, or a paragraph's own.
        is_labelled = row.label is not None and labels[row.label] == 1
        if row.role in {"heading", "row"} or row.is_aside or is_labelled or is_remark(row):
            return False
        # A paragraph may be wrapped over several lines.
        is_wrapped = wraps(place) or (place > start and wraps(place - 1))
        return (row.is_sentence and row.size >= least) or row.is_preamble or is_wrapped

    if not (clauses := [place for place in main if is_clause(place)]):
        longest = max(main, key=lambda place: (not is_remark(rows[place]), rows[place].size))
        return range(longest, longest + 1)
    start, stop = clauses[0], clauses[-1] + 1
    # One heading in a text that has no other begins an annex, or the drafter's notes.
    inner = [n for n in range(start + 1, stop) if not (rows[n].is_sentence or rows[n].is_item)]
    headings = [n for n in inner if rows[n].is_heading]
    cuts = [n for n in inner if is_remark(rows[n]) or headings == [n]]
    return range(start, cuts[0] if cuts else stop)
