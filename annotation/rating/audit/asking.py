"""What an audit asks a rater next, and how long the rest should take."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice, product

from annotation.rating.audit.settling import Ask, Audit, Case, in_order
from annotation.rating.timing import BLOCK
from annotation.stats.excess import Excess

#: By player, its claim on the panel's time once there is a verdict on the judge. The usual is 1.
Focus = Mapping[str, float]

#: A text that so many runs share has two raters, since one slip would misread them all.
_COPIES = 3
#: How far down the order a block may reach for items of its kind.
_WINDOW = 24
#: A text comes back to a rater only after this many other items.
_RECENT = 3
#: Second opinions and overturned failures, over the time that first readings take.
_FURTHER = 0.25


def next_ask(audit: Audit, case: Case, rater: str, least: int = 0) -> Ask | None:
    """Return what to ask this rater about a run now, if anything, to give it `least` readers."""
    if audit.is_barred(case.item, rater):
        return None
    reading, readers, had = audit.reading(case), audit.readers(case), audit.had(case.item, rater)
    rest = Ask(case.item, tuple(question for question in case.questions if question not in had))
    breach = case.breach if case.breach and not audit.had(case.breach.item, rater) else None
    if not rest.questions:
        return None
    if reading.outcome is None or reading.source in case.items or case.twice:
        own = next((one for one in readers if one.rater == rater), None)
        if own and own.outcome is None and own.objects and own in readers[:2]:
            return rest
        is_due = not own and len(readers) < max(least, _readers_due(audit, case))
        if is_due and (form := tuple(q for q in audit.form(case).questions if q not in had)):
            decoy = case.opening if case.passed and not readers else None
            if decoy and not audit.is_dealt(decoy.item) and not audit.had(decoy.item, rater):
                return decoy
            return breach or Ask(case.item, form)
    if any(map(audit.in_hand, case.items)):
        return None
    needed = reading.needed or _lacks_a_voice(audit, case)
    if breach and needed == breach.questions and reading.split:
        return breach
    fresh = tuple(question for question in needed if question not in had)
    return Ask(case.item, fresh) if fresh else None


def _readers_due(audit: Audit, case: Case) -> int:
    """Count the raters due to read a run: two if it is so drawn, much copied or objected to."""
    if audit.reading(case).state == "unclear" and not audit.reading(case).needed:
        return 0
    readers = audit.readers(case)
    again = case.twice or len(audit.cases_of[case.item]) >= _COPIES
    return min(audit.per_item, 2 if again or (readers and readers[0].objects) else 1)


def _lacks_a_voice(audit: Audit, case: Case) -> tuple[str, ...]:
    """Give the questions that overturned a text with copies, until a quorum has answered them."""
    reading = audit.reading(case)
    if reading.outcome in {None, case.passed} or reading.source != case.item:
        return ()
    return tuple(
        question
        for question, (low, high) in reading.bounds.items()
        if len(audit.cases_of[case.item]) > 1
        and not low <= case.judged[question] <= high
        and not audit.is_quorum(audit.votes(case.item, question))
    )


def wanted(audit: Audit, focus: Focus, rater: str) -> Iterator[Ask]:
    """Yield all that a rater could be asked, the most pressing first and each item once."""
    for ask in audit.recurring:
        if not (audit.had(ask.item, rater) or audit.is_barred(ask.item, rater)):
            yield ask
    seen = set[str]()
    for case in _by_urgency(audit, focus):
        if seen.issuperset(case.items):
            continue
        if (asked := next_ask(audit, case, rater)) and asked.item not in seen:
            seen.add(asked.item)
            yield asked


def further(audit: Audit, rater: str, seconds: float) -> list[Ask]:
    """Deal a rater `seconds` of extra ratings that no run needs, of the least read texts first."""
    asks = []
    by_source = [case for cases in audit.of_source.values() for case in cases]
    for least, case in product(range(2, audit.per_item + 1), by_source):
        if seconds <= 0:
            break
        if ask := next_ask(audit, case, rater, least):
            audit.give(ask, rater)
            asks.append(ask)
            seconds -= audit.seconds(ask)
    return asks


def _by_urgency(audit: Audit, focus: Focus) -> Iterator[Case]:
    """Yield the runs to ask about: those begun first, then in the random order the verdict needs.

    People's runs, and those with a sentence that the judge misread, take every other turn. Once
    there is a verdict they take every turn, and the rest go by `focus`. With time for every run,
    second readings that nobody's objection calls for are left for whoever comes last.
    """
    begun, pressing, rest = [], [], []
    for case in audit.cases:
        first = case.breach and audit.cases_of[case.breach.item][0] is case
        if any(map(audit.is_dealt, case.items if first else [case.item])):
            begun.append(case)
        elif case.by_person or audit.flagged_by(case):
            pressing.append(case)
        else:
            rest.append(case)
    if audit.has_room:
        yield from (case for case in begun if not _is_undisputed(audit, case))
        yield from (*pressing, *rest, *begun)
        return
    yield from begun
    if _has_a_verdict(audit, audit.cases[: 2 * len(begun)]):
        yield from pressing
        yield from _by_focus(rest, Counter(case.player for case in begun), focus)
        return
    early = {case.item: bool(case.by_person or audit.flagged_by(case)) for case in begun}
    ahead = 2 * sum(early.values()) - len(early)
    places = {case.run: place for place, case in enumerate(audit.cases)}
    while pressing and rest:
        turn = pressing if ahead <= 0 or places[pressing[0].run] < places[rest[0].run] else rest
        ahead += 1 if turn is pressing else -1
        yield turn.pop(0)
    yield from pressing or rest


def _is_undisputed(audit: Audit, case: Case) -> bool:
    readers = audit.readers(case)
    return bool(readers) and not any(one.objects for one in readers)


def _has_a_verdict(audit: Audit, first: Sequence[Case]) -> bool:
    """Whether these first cases of the order clear or fail the judge in play."""
    pairs = in_order((audit.reading(case).source, audit.pair(case)) for case in first)
    return Excess(pairs, [pair.played for pair in pairs]).answer != "open"


def _by_focus(cases: Sequence[Case], read: Counter[str], focus: Focus) -> list[Case]:
    """Order runs so that each player's are read in proportion to its weight in `focus`."""
    turns, taken = {}, defaultdict(int, read)
    for case in cases:
        taken[case.player] += 1
        turns[case.run] = taken[case.player] / focus.get(case.player, 1.0)
    return sorted(cases, key=lambda case: turns[case.run])


def deal_blocks(
    audit: Audit,
    focus: Focus,
    rater: str,
    dealt: Sequence[str],
    seconds: tuple[float, float],
    luck: random.Random,
) -> list[Ask]:
    """Choose a rater's next items in shuffled blocks, and mark them as held by that rater.

    `seconds` are how much more work the rater may hold at once, and what is left of their share.
    """
    asks, (room, left) = list[Ask](), seconds
    while room > 0:
        recent = [*dealt[-_RECENT:], *(ask.item for ask in asks)][-_RECENT:]
        if not (block := _block(audit, focus, rater, (room, left), recent)):
            break
        taken = sum(map(audit.seconds, block))
        asks, room, left = asks + luck.sample(block, len(block)), room - taken, left - taken
    return asks


def _block(
    audit: Audit, focus: Focus, rater: str, seconds: tuple[float, float], recent: Collection[str]
) -> list[Ask]:
    """Take the next items, all on one scale or all whole forms.

    Single questions are short, so a block of them may overfill the hand. A text among the `recent`
    items waits if anything else can be asked, so that nobody wonders why it has come back.
    """
    room, left = seconds
    if left <= 0:
        return []
    window = list(islice(wanted(audit, focus, rater), _WINDOW))
    lately = {case.item for item in recent for case in audit.cases_of[item][:1]}
    window = [ask for ask in window if ask.item not in lately] or window
    if window and (source := audit.cases_of[window[0].item][0].source):
        return _of_source(audit, rater, window[0], source, left)
    asks: list[Ask] = []
    for ask in window:
        # An earlier one of this block may have been for the same text.
        still = ask in audit.recurring or any(
            next_ask(audit, case, rater) == ask for case in audit.cases_of[ask.item]
        )
        if still and _kind(ask) == _kind(window[0]):
            audit.give(ask, rater)
            asks.append(ask)
            room, left = room - audit.seconds(ask), left - audit.seconds(ask)
            if left <= 0 or len(asks) == BLOCK or (room <= 0 and not _kind(ask)):
                break
    return asks


def _of_source(audit: Audit, rater: str, first: Ask, source: int, left: float) -> list[Ask]:
    """Deal an item with the others that answer its source, so that the source is read once."""
    others = (next_ask(audit, case, rater) for case in audit.of_source[source])
    asks = []
    for ask in chain([first], filter(None, others)):
        audit.give(ask, rater)
        asks.append(ask)
        left -= audit.seconds(ask)
        if left <= 0 or len(asks) == BLOCK:
            break
    return asks


def _kind(ask: Ask) -> str | None:
    """Return the question by which a short ask is grouped in a block, or None for a full form."""
    return ask.questions[0] if len(ask.questions) <= 2 else None


def seconds_left(audit: Audit, case: Case) -> float:
    """Say about how long the panel will yet spend on a run."""
    if audit.reading(case).state not in {"unread", "dealt"}:
        ask = next_ask(audit, case, "")
        return audit.seconds(ask) if ask else 0.0
    asks = [case.breach or audit.form(case)] * _readers_due(audit, case)
    if case.opening and case.passed:
        asks.append(case.opening)
    return sum(map(audit.seconds, asks)) * (1 + _FURTHER)
