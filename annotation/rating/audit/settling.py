"""What the answers so far say of a run: by the panel, and by each of its first two raters.

The answers give each question a lowest and a highest level. A run is settled when its game gives
one outcome for all of the levels within those.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_high, median_low
from typing import Literal, NamedTuple

from annotation.core.base import Bounds, Settles
from annotation.rating.timing import SECONDS_A_QUESTION
from annotation.stats.excess import TwoReadings

#: The share of an audit's texts that two raters read regardless.
TWICE = 0.08

#: No question is put to more raters than this, nor to another once two could not tell.
_MOST_VALUES, _MOST_UNSURE = 3, 2
#: Among a question's answers, the name of the whole panel's reading of a recurring sentence.
_PANEL = ""

#: In order of progress. A run is `disputed` while an answer stands against the judge in play, and
#: `unclear` if a rater skipped it or could not tell.
State = Literal["unread", "dealt", "unclear", "disputed", "settled"]


class Ask(NamedTuple):
    """Some questions to put to a rater about one item."""

    item: str
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """A run whose result rests on the scores of one text. Runs with the same text share an item."""

    run: str
    item: str
    #: The deciding ones.
    questions: tuple[str, ...]
    #: The values that it was played under.
    judged: Mapping[str, int]
    settles: Settles
    #: One question to ask before the rest, on a passage where that is enough.
    opening: Ask | None = None
    #: Two raters get every question, whatever they answer.
    twice: bool = False
    #: It counts toward the human baseline.
    by_person: bool = False
    #: Empty for a person.
    player: str = ""
    #: Cases that answer the same source have the same number here. It is 0 for one with none.
    source: int = 0

    @cached_property
    def passed(self) -> bool:
        """Whether the run passed by the judge's scores."""
        return self.outcome({})

    def outcome(self, changes: Mapping[str, int]) -> bool:
        """Say whether the run would pass with these changes to the judge's scores."""
        return bool(self.settles(exact_bounds({**self.judged, **changes})))

    @cached_property
    def items(self) -> tuple[str, ...]:
        """The ids of the run's whole text and of any passage that is asked about first."""
        return tuple(dict.fromkeys([self.item, self.opening.item if self.opening else self.item]))

    @property
    def breach(self) -> Ask | None:
        """The one question by which a rater can confirm a failure. None for a pass."""
        return None if self.passed else self.opening


@dataclass(frozen=True)
class Reading:
    """What the raters' answers so far establish about one run's outcome."""

    state: State = "unread"
    #: Whether the panel passes it, once it is settled.
    outcome: bool | None = None
    #: Some answer would have changed the judge's outcome, however that ended.
    contested: bool = False
    bounds: Bounds = field(default_factory=dict)
    #: The fewest questions that are likely to settle it.
    needed: tuple[str, ...] = ()
    #: In dispute, with a rater on each side.
    split: bool = False
    #: The item whose answers it rests on. Runs that share one are a single piece of evidence.
    source: str = ""


def exact_bounds(values: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    """Turn each question's value into bounds that allow only that value."""
    return {question: (value, value) for question, value in values.items()}


def sufficient(settles: Settles, bounds: Bounds, likely: Mapping[str, int]) -> tuple[str, ...]:
    """Find as few questions as would settle a run at their `likely` values. Empty if none do."""

    def settled(questions: Iterable[str]) -> bool:
        return settles({**bounds, **exact_bounds({q: likely[q] for q in questions})}) is not None

    if not settled(likely):
        return ()
    if alone := next((question for question in likely if settled([question])), None):
        return (alone,)
    kept = list(likely)
    for question in reversed(list(likely)):
        if settled(rest := [other for other in kept if other != question]):
            kept = rest
    return tuple(kept)


def to_blame(case: Case, reading: Reading, values: Mapping[str, int]) -> list[tuple[str, int]]:
    """Return the questions that a judge's wrong outcome is due to, each with the panel's level.

    These are the corrections that overturn the run by themselves, or else all that it needs.
    """
    nearest = {q: min(max(values[q], low), high) for q, (low, high) in reading.bounds.items()}
    differing = [(q, level) for q, level in nearest.items() if level != values[q]]
    alone = [(q, n) for q, n in differing if case.outcome({**values, q: n}) == reading.outcome]
    needed = [
        (q, n) for q, n in differing if case.outcome(nearest | {q: values[q]}) != reading.outcome
    ]
    return alone or needed or differing


class Reader(NamedTuple):
    """One rater's own reading of a run."""

    rater: str
    #: By their answers alone, once those allow only one.
    outcome: bool | None
    #: It is not the judge's outcome, or one of their answers so far goes against that.
    objects: bool


class Audit:
    """The state of an audit: its runs in random order, and what raters have answered or hold.

    `tops` has each question's highest level, and `seconds` the time to read each item. In an audit
    one rater who agrees with the judge is enough. With `in_full`, it takes most of `per_item`.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        tops: Mapping[str, int],
        seconds: Mapping[str, float],
        per_item: int,
        *,
        in_full: bool = False,
    ) -> None:
        self.cases, self._tops, self._seconds = cases, tops, dict(seconds)
        self.per_item, self.in_full = per_item, in_full
        #: The panel's time is enough for every run.
        self.has_room = False
        #: The raters whose answers count for nothing.
        self.set_aside: AbstractSet[str] = frozenset()
        #: Each sentence that is put to the whole panel, with the runs that have it.
        self.recurring: dict[Ask, Collection[str]] = {}
        self._votes: dict[tuple[str, str], dict[str, int | None]] = {}
        #: By item and rater: the questions in hand, and all that they have ever been given.
        self._held: dict[str, dict[str, set[str]]] = {}
        self._had: dict[str, dict[str, set[str]]] = {}
        self._turns: dict[tuple[str, str], int] = {}
        self._barred: set[tuple[str, str]] = set()
        self._skipped: set[str] = set()
        self._recurring_in: dict[str, list[Ask]] = defaultdict(list)
        self._readings: dict[str, Reading] = {}
        self._readers: dict[str, list[Reader]] = {}
        self._pairs: dict[str, TwoReadings] = {}
        self._forms: dict[str, Ask] = {}
        self.cases_of: dict[str, list[Case]] = defaultdict(list)
        self.of_source: dict[int, list[Case]] = defaultdict(list)
        for case in cases:
            self.of_source[case.source].append(case)
            for item in case.items:
                self.cases_of[item].append(case)

    def meet(self, item: str, rater: str) -> None:
        """Record that a rater has reached an item, to keep the order in which raters read it."""
        self._turns.setdefault((item, rater), len(self._turns))

    def give(self, ask: Ask, rater: str, *, held: bool = True) -> None:
        """Record that a rater was asked this. Unless it is `held`, others may be asked the same."""
        self.meet(ask.item, rater)
        self._had.setdefault(ask.item, {}).setdefault(rater, set()).update(ask.questions)
        if held:
            self._held.setdefault(ask.item, {}).setdefault(rater, set()).update(ask.questions)
        self._forget(ask.item)

    def vote(self, item: str, question: str, rater: str, value: int | None) -> None:
        """Record a rater's answer. A value of None is "can't tell"."""
        self._votes.setdefault((item, question), {})[rater] = value
        self._held.get(item, {}).get(rater, set()).discard(question)
        self.give(Ask(item, (question,)), rater, held=False)

    def release(self, rater: str) -> None:
        """Free the items that a rater holds, so that others may be asked about them."""
        for item, holders in self._held.items():
            if holders.pop(rater, None):
                self._forget(item)

    def bar(self, item: str, rater: str, *, skipped: bool = False) -> None:
        """Keep a rater from being asked about this item, or its whole text, again."""
        texts = [] if self._is_recurring(item) else [case.item for case in self.cases_of[item]]
        self._barred.update((one, rater) for one in (item, *texts))
        if skipped:
            self._skipped.add(item)
        self._forget(item)

    def put_to_all(self, ask: Ask, seconds: float, runs: Collection[str]) -> None:
        """Add a sentence that these runs share, for every rater. The answer holds for each run."""
        self.recurring[ask], self._seconds[ask.item] = runs, seconds
        for case in self.cases:
            if case.run in runs:
                self._recurring_in[case.run].append(ask)
                self.cases_of[ask.item].append(case)
        self._forget(ask.item)

    def ignore(self, raters: AbstractSet[str]) -> None:
        """Leave out the answers of exactly these raters, restoring those of any others."""
        if raters != self.set_aside:
            self.set_aside = raters
            for item in self._had:
                self._forget(item)

    def _is_recurring(self, item: str) -> bool:
        return any(ask.item == item for ask in self.recurring)

    def _forget(self, item: str) -> None:
        """Clear the cached readings of every run that has this item."""
        for case in self.cases_of[item]:
            for kept in (self._readings, self._readers, self._pairs):
                kept.pop(case.run, None)

    def votes(self, item: str, question: str) -> Mapping[str, int | None]:
        """Return the answers to a question on an item, by rater, less those of raters set aside."""
        given = self._votes.get((item, question), {})
        if not self.set_aside:
            return given
        return {rater: value for rater, value in given.items() if rater not in self.set_aside}

    def whole_answers(self) -> Iterator[tuple[str, int, dict[str, int]]]:
        """Give each question answered of a whole text, with the judge's value and the raters'."""
        for (item, question), given in self._votes.items():
            case = next(iter(self.cases_of[item]), None)
            if case and case.item == item and question in case.judged:
                values = {rater: value for rater, value in given.items() if value is not None}
                yield question, case.judged[question], values

    def had(self, item: str, rater: str) -> Collection[str]:
        """Return the questions that a rater has ever been given on an item."""
        return self._had.get(item, {}).get(rater, ())

    def is_barred(self, item: str, rater: str) -> bool:
        return (item, rater) in self._barred

    def is_dealt(self, item: str) -> bool:
        """Say whether an item was ever given to a rater who is not set aside."""
        return item in self._had and not self._had[item].keys() <= self.set_aside

    def in_hand(self, item: str) -> bool:
        """Say whether a rater who is not set aside holds unanswered questions on an item."""
        holders = self._held.get(item, {}).items()
        return any(held and rater not in self.set_aside for rater, held in holders)

    def form(self, case: Case) -> Ask:
        """Return what to ask of a run's whole text. Of a pass read once, only what it rests on."""
        if case.run not in self._forms:
            unknown = {question: (0, self._tops[question]) for question in case.questions}
            fewer = (
                case.passed and not case.twice and sufficient(case.settles, unknown, case.judged)
            )
            self._forms[case.run] = Ask(case.item, fewer or case.questions)
        return self._forms[case.run]

    def seconds(self, ask: Ask) -> float:
        """Return how long a rater should take to read the item and answer the questions."""
        return self._seconds[ask.item] + SECONDS_A_QUESTION * len(ask.questions)

    def recurring_level(self, ask: Ask) -> int | None:
        """Return the panel's median level for a shared sentence. None if tied or too few rated."""
        values = _values(self.votes(ask.item, ask.questions[0]))
        if len(values) < min(2, self.per_item) or median_low(values) != median_high(values):
            return None
        return median_low(values)

    def flagged_by(self, case: Case) -> Ask | None:
        """Return a shared sentence whose level by the panel goes against this run's outcome."""
        for ask in self._recurring_in.get(case.run, ()):
            level = self.recurring_level(ask)
            if level is not None and case.outcome({ask.questions[0]: level}) != case.passed:
                return ask
        return None

    def reading(self, case: Case) -> Reading:
        """Return what the raters' answers so far establish about a run's outcome."""
        if case.run not in self._readings:
            self._readings[case.run] = self._read(case)
        return self._readings[case.run]

    def _read(self, case: Case) -> Reading:
        """Bound each question's level by the answers, and see whether that settles the run."""
        dealt = any(map(self.is_dealt, case.items))
        if not (dealt or case.run in self._recurring_in):
            unknown = {question: (0, self._tops[question]) for question in case.questions}
            return Reading(bounds=unknown, needed=case.questions, source=case.item)
        bounds, likely, doubts = {}, {}, exact_bounds(case.judged)
        contested, split, unsure = False, False, not self._skipped.isdisjoint(case.items)
        for question in case.questions:
            judged, whole = case.judged[question], self.votes(case.item, question)
            said, floor = self._said(case, question)
            low, high = self._span(said, judged, self._tops[question])
            bounds[question] = low, high = max(low, floor), max(high, floor)
            if values := [least for rater, (least, _) in said.items() if rater != _PANEL]:
                near = [judged, max(low, min(values)), min(high, max(values))]
                doubts[question] = min(near), max(near)
                sides = {case.outcome({question: value}) for value in values}
                contested |= sides != {case.passed}
                split |= len(sides) > 1
            unsure |= bool(whole) and not values
            if low < high and self._is_open(whole):
                middle = median_low(values if len(values) % 2 else [*values, judged])
                likely[question] = max(floor, middle)
        source = self._source(case)
        if (outcome := case.settles(bounds)) is not None:
            contested |= outcome != case.passed
            return Reading("settled", outcome, contested, bounds, source=source)
        disputed = case.settles(doubts) is None
        state: State = "dealt" if dealt else "unread"
        state = "disputed" if disputed else "unclear" if unsure else state
        needed = sufficient(case.settles, bounds, likely) or _long_shots(case, bounds, likely)
        return Reading(state, None, disputed, bounds, needed, split and disputed, source)

    def _said(self, case: Case, question: str) -> tuple[dict[str, tuple[int, int]], int]:
        """Give the levels that each rater allows, and the least that recurring sentences do.

        A passage can show that a text reaches a level, but not that it goes no higher.
        """
        judged, top, floor, parts = case.judged[question], self._tops[question], 0, {}
        if case.opening and case.opening.item != case.item:
            parts = dict(self.votes(case.opening.item, question))
        for ask in self._recurring_in.get(case.run, ()):
            if ask.questions == (question,) and (level := self.recurring_level(ask)) is not None:
                floor = max(floor, level)
                if parts and level < judged:
                    parts[_PANEL] = level
        said = {
            rater: (value, top)
            for rater, value in parts.items()
            if value is not None and (value > judged or not case.passed)
        }
        for rater, value in self.votes(case.item, question).items():
            if value is not None:
                said[rater] = value, value
        return said, floor

    def _span(self, said: Mapping[str, tuple[int, int]], judged: int, top: int) -> tuple[int, int]:
        """Give the median of what the raters allow. A tie keeps both of its sides."""
        spans = list(said.values())
        if self.in_full:
            spans += [(0, top)] * (self.per_item - len(spans))
        elif len(spans) == 1 and self.per_item > 1:
            spans.append((judged, judged))
        lows, highs = zip(*spans or [(0, top)], strict=True)
        return median_low(lows), median_high(highs)

    def _is_open(self, votes: Mapping[str, int | None]) -> bool:
        """Say whether a question with these answers may still be put to another rater."""
        values = len(_values(votes))
        return values < min(_MOST_VALUES, self.per_item) and len(votes) - values < _MOST_UNSURE

    def _source(self, case: Case) -> str:
        """Return the id of the item whose answers a run's reading rests on."""
        if flagged := self.flagged_by(case):
            return flagged.item
        if any(self.votes(case.item, question) for question in case.questions):
            return case.item
        proofs = [*filter(None, [case.breach]), *self._recurring_in.get(case.run, ())]
        answered = (ask.item for ask in proofs if self.votes(ask.item, ask.questions[0]))
        return next(answered, case.item) if not case.passed else case.item

    def readers(self, case: Case) -> list[Reader]:
        """List the raters who have decided a run, objected to it or hold it, the earliest first."""
        if case.run not in self._readers:
            items = [case.item, *([case.breach.item] if case.breach else ())]
            turns = sorted(
                (self._turns[item, rater], rater)
                for item in items
                for rater in self._had.get(item, ())
                if rater not in self.set_aside
            )
            found = (self._reader(case, rater) for rater in dict.fromkeys(r for _, r in turns))
            self._readers[case.run] = [
                one
                for one in found
                if one.outcome is not None
                or one.objects
                or any(self._held.get(item, {}).get(one.rater) for item in items)
            ]
        return self._readers[case.run]

    def _reader(self, case: Case, rater: str) -> Reader:
        """Work out a run's outcome from one rater's answers alone."""
        bounds, values = {}, {}
        for question in case.questions:
            top, value = self._tops[question], self.votes(case.item, question).get(rater)
            bounds[question] = (0, top) if value is None else (value, value)
            if value is None and case.breach:
                value = self.votes(case.breach.item, question).get(rater)
                bounds[question] = value or 0, top
            if value is not None:
                values[question] = value
        outcome = case.settles(bounds)
        if outcome is not None:
            return Reader(rater, outcome, outcome != case.passed)
        # They have answered all that should have confirmed the judge, and it has not.
        answered = values.keys() >= set((case.breach or self.form(case)).questions)
        return Reader(rater, None, answered or case.outcome(values) != case.passed)

    def pair(self, case: Case) -> TwoReadings:
        """Return a run's outcome by its first two raters, or else by a sentence that it shares."""
        if case.run not in self._pairs:
            self._pairs[case.run] = self._pair(case)
        return self._pairs[case.run]

    def _pair(self, case: Case) -> TwoReadings:
        reading, readers = self.reading(case), self.readers(case)
        first, second = [*(one.outcome for one in readers), None, None][:2]
        voices = {rater for q in case.questions for rater in self.votes(reading.source, q)}
        voices.update(one.rater for one in readers)
        if reading.source not in case.items and reading.outcome is not None:
            first, second = (reading.outcome if one is None else one for one in (first, second))
        weight = 0.0
        if self.in_full or case.twice:
            weight = 1 / self._share_twice
        unanimous = first == second == reading.outcome and self.is_quorum(voices)
        waiting = reading.state == "dealt" and first is None and not any(r.objects for r in readers)
        return TwoReadings(case.passed, first, second, weight, unanimous=unanimous, waiting=waiting)

    def is_quorum(self, raters: Collection[str]) -> bool:
        """Whether these are enough raters to speak for the panel on words that many runs share."""
        return len(raters) >= min(_MOST_VALUES, self.per_item)

    @cached_property
    def _share_twice(self) -> float:
        """The share of texts that two raters read whatever they answer."""
        texts = {case.item: case.twice for case in self.cases}
        return 1.0 if self.in_full else max(TWICE, sum(texts.values()) / len(texts))


def in_order(pairs: Iterable[tuple[str, TwoReadings]]) -> list[TwoReadings]:
    """Return the pairs, marking as not `fresh` each that rests on an earlier pair's item."""
    seen, found = set(), []
    for source, pair in pairs:
        found.append(pair._replace(fresh=False) if source in seen else pair)
        seen.add(source)
    return found


def _long_shots(case: Case, bounds: Bounds, open_ones: Iterable[str]) -> tuple[str, ...]:
    """Find the questions on which an unlikely answer would settle what the likely ones do not."""
    return tuple(
        question
        for question in open_ones
        if any(
            case.settles({**bounds, question: (level, level)}) is not None
            for level in range(bounds[question][0], bounds[question][1] + 1)
        )
    )


def _values(votes: Mapping[str, int | None]) -> list[int]:
    return [value for value in votes.values() if value is not None]
