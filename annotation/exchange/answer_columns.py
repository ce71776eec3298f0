"""Which of a table's unnamed columns hold answers, and whether any cell strays from their scale.

A column is left out unasked only if it cannot hold answers, or its header says that it is
something else. Any other that differs from the rest is a doubt, which the user settles.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from annotation.core.errors import Message
from annotation.core.spelling import YES_NO, Key, fold, is_date, is_moment, spelt
from annotation.exchange.columns import ANSWERS, IGNORE, HeadedTable, Hints, simple
from annotation.llm.names import model_likeness

#: Of a respondent, or of what was rated.
_BACKGROUND = re.compile(
    r"""(?x)\b(?:age|how\ old|gender|sex|years?|experience|education|degree|birth|born|country
    |nationality|language|occupation|profession|role|affiliation|income|ethnicity|consent|agree\ to
    |condition|group|batch|session|duration|seconds|minutes|time\ (?:taken|spent)|attention\ check
    |(?:participant|respondent|subject|worker|rater|row|trial)\ (?:number|no|nr|id|code)|order
    |alter|geschlecht|âge|edad|età|idade|leeftijd|geslacht)\b"""
)
_DESCRIBING = {
    "model", "system", "source", "player", "category", "topic", "type", "domain", "dataset",
    "split", "url", "image", "prompt", "gold", "truth", "groundtruth", "goldlabel", "confidence",
    "trial",
}  # fmt: skip
#: The numbers that rating scales are usually made of.
_USUAL = (-5, 10)
_CODES = re.compile(r"-(?:9+|[678]{2,})|9{3,}8?")


@dataclass(frozen=True)
class _Values:
    """Of one column or several, without what is missing."""

    counts: Counter[Key]

    @classmethod
    def of(cls, cells: Iterable[str]) -> "_Values":
        counts = Counter[Key]()
        for cell, number in Counter(cells).items():
            if not (found := spelt(cell)).absent:
                counts[found.key] += number
        return cls(counts)

    @cached_property
    def size(self) -> int:
        return self.counts.total()

    @cached_property
    def numbers(self) -> list[float]:
        return sorted(key for key in self.counts if isinstance(key, float))

    @cached_property
    def numeric(self) -> bool:
        return 2 * sum(self.counts[number] for number in self.numbers) > self.size

    @cached_property
    def middle(self) -> float:
        """The lower median of its numbers."""
        below = list(accumulate(self.counts[number] for number in self.numbers))
        return self.numbers[bisect_left(below, below[-1] / 2)]

    def share(self, keys: Iterable[Key]) -> float:
        return sum(self.counts[key] for key in keys) / self.size

    @property
    def examples(self) -> str:
        keys = (key for key, _ in self.counts.most_common(3))
        return ", ".join(f"{key:g}" if isinstance(key, float) else f"'{key[:30]}'" for key in keys)


def choose_answers(table: HeadedTable, hints: Hints) -> None:
    """Give each column that is still `ANSWERS` by default its role, or a doubt."""
    said = hints.of(table)
    values = {place: _Values.of(table.filled(place)) for place in table.answers}
    free = [place for place in values if place not in said]
    for place in free:
        if not values[place].size:
            table.roles[place] = IGNORE
    if "value" in table.roles:
        _beside_the_value(table, values, free, hints)
    elif {"item", "rater"} <= set(table.roles):
        _as_questions(table, values, free)
    else:
        _on_one_scale(table, values, free, hints)


def _is_described(table: HeadedTable, place: int) -> bool:
    names = table.names(place)
    spaced = (re.sub(r"[\W_]+", " ", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", n))) for n in names)
    return any(simple(name) in _DESCRIBING for name in names) or any(
        map(_BACKGROUND.search, spaced)
    )


def _follows(table: HeadedTable, place: int, key: Sequence[str]) -> bool:
    """Whether it has one value for each of the key's, of which some come twice."""
    pairs = [(k, cell) for k, cell in zip(key, table.column(place), strict=True) if cell.strip()]
    return len(set(pairs)) == len({k for k, _ in pairs}) < len(pairs)


def _beside_the_value(
    table: HeadedTable, values: Mapping[int, _Values], free: Sequence[int], hints: Hints
) -> None:
    """With one rating a row, another column of answers would be lost."""
    main = _Values.of(table.of("value"))
    header = table.header[table.roles.index("value")]
    chosen = "value" in hints.of(table).values()
    for place in (place for place in free if table.roles[place] == ANSWERS):
        table.roles[place], own = IGNORE, values[place]
        alike = own.share(main.counts) > 0.5 or (own.numeric and len(own.counts) <= 11)
        keys = (table.of(role) for role in ("item", "rater", "value", "question"))
        if chosen or not alike or len(own.counts) < 2 or _is_described(table, place):
            continue
        if not any(_follows(table, place, key) for key in keys):
            name = table.header[place]
            table.doubt(
                place,
                f"may hold answers too ({own.examples}), beside '{header}'",
                Message(
                    "If each is a question, give",
                    command=f'--column "{header}={ANSWERS}" --column "{name}={ANSWERS}".',
                    page="both the role “Answers” below.",
                ),
            )


def _as_questions(table: HeadedTable, values: Mapping[int, _Values], free: Sequence[int]) -> None:
    """Each has a scale of its own. One that only describes the item or the rater is none."""
    items, raters, left = table.of("item"), table.of("rater"), len(table.answers)
    for place in (place for place in free if table.roles[place] == ANSWERS):
        own = values[place]
        of_item, of_rater = _follows(table, place, items), _follows(table, place, raters)
        worded = not own.numeric and not own.counts.keys() <= YES_NO.keys()
        ids = (
            worded
            and len(own.counts) > 2
            and len(own.counts) in {own.size, of_item * len({*items})}
        )
        dates = all(is_date(cell) or is_moment(cell) for cell in table.filled(place))
        described = _is_described(table, place) and left > 1
        constant = worded and len(own.counts) == 1 and left > 1
        off = own.numeric and not all(map(_is_usual, own.numbers))
        if dates or constant or (described and (of_item or of_rater or off)):
            table.roles[place] = IGNORE
        elif left > 1 and (ids or (off and (of_item or of_rater))):
            table.doubt(place, f"seems to describe its row ({own.examples})")
        elif of_rater and len(own.counts) > 1 and own.size >= 3 * len({*raters}) > 3:
            table.doubt(place, f"has one value for each rater ({own.examples})")
        left -= table.roles[place] != ANSWERS


def _on_one_scale(
    table: HeadedTable, values: Mapping[int, _Values], free: Sequence[int], hints: Hints
) -> None:
    """Items' or raters' columns share a scale; in a survey's grids, each question's do."""
    declared = {
        key for level in hints.levels or () for key in spelt(level) if key not in {None, ""}
    }
    _leave_out_background(table, free)
    groups: dict[str | None, list[int]] = defaultdict(list)
    for place in table.answers:
        groups[table.parts[place][0] if place in table.parts else None].append(place)
    if table.parts:
        for place in groups.pop(None, ()):
            table.doubt(place, "is in none of the survey's grids of questions and items")
    for places in groups.values():
        places = [place for place in places if values[place].size]
        scale = _Scale([values[place] for place in places])
        odd = _unlike_headers(table, places, hints)
        for place in (place for place in places if place in free):
            own = values[place]
            if declared:
                why = None if own.share(declared) > 0.5 else "is off the levels given"
            else:
                why = scale.against(own, continuous=hints.level in {"interval", "ratio"})
            # The same word in every row of a table of numbers is a mark, such as "checked".
            mark = not own.numeric and len(own.counts) == 1 < own.size == len(table.rows)
            if why and (place in table.aside or (mark and "among numbers" in why)):
                table.roles[place] = IGNORE
            elif why := why or _counts_rows(table, place) or odd.get(place):
                table.doubt(place, f"{why} ({own.examples})")
            elif place in table.aside:
                table.doubt(
                    place, f"is no question of the survey, but fits its scale ({own.examples})"
                )


def _leave_out_background(table: HeadedTable, free: Sequence[int]) -> None:
    """A statement to rate may speak of age or of a country too, but it is long, or one of many."""
    described = [n for n in free if n not in table.parts and _is_described(table, n)]
    for place in described if 2 * len(described) < len(table.answers) or table.parts else ():
        if len(table.header[place]) <= 60 or "consent" in fold(table.header[place]):
            table.roles[place] = IGNORE


class _Scale:
    """What a group of columns has in common."""

    def __init__(self, columns: Sequence[_Values]) -> None:
        self._all, self._columns = Counter[Key](), len(columns)
        #: In how many columns each value stands.
        self._spread = Counter(key for one in columns for key in one.counts)
        for one in columns:
            self._all.update(one.counts)
        self._numeric = sum(one.numeric for one in columns)
        self._whole = sum(one.numeric and _fractions(one) < 0.5 for one in columns)
        self._middles = sorted(one.middle for one in columns if one.numeric)
        self._usual = sum(map(_is_usual, self._middles))
        #: The numbers of a usual scale that two columns or more have.
        self._common = [
            n for n, k in self._spread.items() if isinstance(n, float) and _is_usual(n) and k > 1
        ]
        self._shared = sum(n for key, n in self._all.items() if self._spread[key] > 1)
        self._cells = self._all.total()

    def against(self, own: _Values, *, continuous: bool) -> str | None:
        """Why a column of the group does not belong with the others."""
        others = self._columns - 1
        if others < 1:
            return None
        alike = (self._numeric if own.numeric else self._columns - self._numeric) - 1
        binary = self._all.keys() <= {*YES_NO, 0.0, 1.0}
        if 2 * alike < others and not binary:
            return "has numbers among words" if own.numeric else "has words among numbers"
        if others < 2 or binary:
            return None
        if not own.numeric:
            closed = self._shared >= 0.8 * (self._cells - own.size) and own.size > 1
            apart = all(self._spread[key] == 1 for key in own.counts)
            return "shares no answer with the others" if closed and apart else None
        return None if continuous or self._numeric < 3 else self._off(own)

    def _off(self, own: _Values) -> str | None:
        if _fractions(own) >= 0.5 and self._whole == self._numeric - 1:
            return "has fractions among whole numbers"
        # By the columns' middles, since there may be several strays, and codes in any column.
        if self._usual > 1 and 3 * self._usual >= self._numeric:
            low, high = min(self._common, default=_USUAL[0]), max(self._common, default=_USUAL[1])
            # Of 0 to 7, any may be an answer that only one item gets.
            low, high = (
                (min(0, low - 2), max(7, high + 2)) if self._cells - own.size >= 12 else _USUAL
            )
            off = not (_is_usual(own.middle) and low <= own.middle <= high)
            unusual = [n for n in own.numbers if not (_is_usual(n) or _CODES.fullmatch(f"{n:g}"))]
            off = (off and not _CODES.fullmatch(f"{own.middle:g}")) or len(unusual) > 1
        else:
            skip = max(1, (self._numeric - 1) // 3)
            low, high = (
                self._middles[skip - 1 + (own.middle == self._middles[0])],
                self._middles[-skip - 1],
            )
            off = abs(own.middle - (low + high) / 2) > 5 * max(high - low, abs(high), 1)
        return "has values off the scale of the others" if off else None


def _is_usual(number: float) -> bool:
    return _USUAL[0] <= number <= _USUAL[1]


def _fractions(own: _Values) -> float:
    return own.share(number for number in own.numbers if not number.is_integer())


def _counts_rows(table: HeadedTable, place: int) -> str | None:
    numbers = [spelt(cell).number for cell in table.column(place)]
    counts = len(numbers) > 4 and numbers[0] in {0, 1}
    counts = counts and all(b == (numbers[0] or 0) + n for n, b in enumerate(numbers))
    return "only counts the rows" if counts else None


def _unlike_headers(table: HeadedTable, places: Sequence[int], hints: Hints) -> dict[int, str]:
    """Where most headers differ only by a number, those that have little in common with them."""

    def words(place: int) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\W\d_]+", fold(table.header[place][:300])))

    [(usual, number)] = Counter(map(words, places)).most_common(1) or [((), 0)]
    if table.parts or number < 3 or 3 * number < 2 * len(places):
        return {}
    named = set(map(fold, (*hints.judges, *hints.people)))
    return {
        place: "is headed unlike the others"
        for place in places
        if 2 * len({*words(place)} & {*usual}) < max(len({*usual}), len({*words(place)}))
        and not (model_likeness(table.header[place]) or fold(table.header[place]) in named)
    }


def stray_values(cells: Iterable[str], hints: Hints) -> list[Key]:
    """Of one question's answers, those that lie far from the rest: mostly codes for "missing"."""
    found = _Values.of(cells)
    numbers = found.numbers
    if hints.levels or not found.numeric or len(numbers) < 2:
        return []
    below = [0, *accumulate(found.counts[number] for number in numbers)]
    first = last = numbers.index(found.middle)
    # The scale grows from its middle for as long as the next number is near, or most are still out.
    while first > 0 or last < len(numbers) - 1:
        gaps = {first - 1: numbers[first] - numbers[first - 1]} if first else {}
        gaps |= {last + 1: numbers[last + 1] - numbers[last]} if last < len(numbers) - 1 else {}
        nearest = min(gaps, key=gaps.__getitem__)
        inside = (below[last + 1] - below[first]) / below[-1]
        span = (numbers[first], numbers[last])
        if _is_far(numbers[nearest], gaps[nearest], span, inside, below[-1], hints):
            return [*numbers[:first], *numbers[last + 1 :]]
        first, last = min(first, nearest), max(last, nearest)
    return []


def _is_far(
    number: float, gap: float, span: tuple[float, float], inside: float, cells: int, hints: Hints
) -> bool:
    width = max(span[1] - span[0], 3)
    if _CODES.fullmatch(f"{number:g}") and gap > width and abs(number) > 9:
        return True
    if inside < 0.6 or hints.level in {"interval", "ratio"}:
        return False
    if not all(map(_is_usual, span)):
        return gap > 10 * width
    if _is_usual(number):
        return number == 9 and span[1] <= 5 and cells >= 30 and inside > 0.8
    return gap > width
