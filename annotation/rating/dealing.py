"""Choose which items a rater meets next, and deal them.

In an audit, `audit.asking` chooses. In any other round, the items are known from the start.
With k raters an item and R raters, a balanced design has each pair share (k − 1)/(R − 1) of one
rater's items. Nobody knows who will come or how long they will stay, so each choice steers towards
that share of what the slower of each pair has taken.
"""

import math
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import chain, islice, takewhile, zip_longest
from statistics import fmean

from annotation.core.rubric import Level, Question
from annotation.rating import review
from annotation.rating.audit import asking, growing, stored
from annotation.rating.audit.settling import Ask, Audit
from annotation.rating.timing import BLOCK, SECONDS_A_QUESTION
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Asking, Purpose
from annotation.study.rounds import Entered, Entry, Round, Task, asking_for

#: An answer's value is its place here.
KINDS = (PERSON, "model")

AUTHOR = Question(
    id="who_wrote_it",
    kind="flag",
    label="Who wrote it",
    ask="Do you think that a person or a computer model wrote this text?",
    guide="A hunch will do.",
    levels=(Level(wording="A person"), Level(wording="A computer model")),
    rulings=(),
)

#: How many unanswered items a rater holds. It is what they can do without a connection.
HAND = 10
#: In an audit they hold this many seconds of work, so that what is dealt can follow what is said.
HAND_SECONDS = 300
#: After this long without a sign of a rater, others may be dealt what they hold.
LEASE = timedelta(minutes=30)
#: How many items "I have time for more" adds to a share.
MORE = 10
#: In a shorter share than this, a repeat would be noticed.
_SHORTEST_WITH_REPEATS = 12


def texts_to_guess(rated: Sequence[Entered], count: int, luck: random.Random) -> list[str]:
    """Items from different runs, by people and by models in turn while there are both."""
    shuffled = luck.sample(list(rated), len(rated))
    by_run = {entry.run: entry for entry in shuffled if entry.author}
    people, models = (
        [entry.item for entry in by_run.values() if kind_of(str(entry.author)) == kind]
        for kind in KINDS
    )
    in_turn = [item for pair in zip_longest(people, models) for item in pair if item][:count]
    return luck.sample(in_turn, len(in_turn))


def available(
    rater: str, holders: Mapping[str, Collection[str]], barred: Collection[str], per_item: int
) -> list[str]:
    return [
        item
        for item, names in holders.items()
        if len(names) < per_item and rater not in names and item not in barred
    ]


class Chooser:
    """For one rater. `holders` has every item, with those who have rated it or hold it."""

    def __init__(
        self, rater: str, holders: Mapping[str, set[str]], per_item: int, raters: int
    ) -> None:
        self._rater, self._holders = rater, holders
        self._taken = Counter(chain.from_iterable(holders.values()))
        self._shared = Counter(chain.from_iterable(n for n in holders.values() if rater in n))
        self._share = (per_item - 1) / max(1, raters - 1, len({rater, *self._taken}) - 1)

    def take(self, items: Sequence[str], luck: random.Random, liked: Collection[str] = ()) -> str:
        """One of `items`, which the rater then holds. It is a `liked` one, if that does as well."""
        # The fall in the sum of squares of what is owed, in whole numbers so that ties are exact.
        own = self._taken[self._rater] + 1
        gain = {
            name: round(1e9 * (self._share * min(own, taken) - self._shared[name] - 0.5))
            for name, taken in self._taken.items()
        }.__getitem__
        # Among equals, finish what is begun.
        merits = [
            (sum(map(gain, names)), len(names)) if names else (0, 0)
            for names in map(self._holders.__getitem__, items)
        ]
        best = max(merits)
        equals = [one for one, merit in zip(items, merits, strict=True) if merit == best]
        item = luck.choice([one for one in equals if one in liked] or equals)
        self._holders[item].add(self._rater)
        self._taken[self._rater] += 1
        self._shared.update(self._holders[item])
        return item


@dataclass(frozen=True)
class Outlook:
    """What a rater has yet to be dealt."""

    items: int = 0
    seconds: float = 0.0
    #: Beyond their share, items that nobody else has taken.
    spare: int = 0


def lease_start() -> str:
    return (datetime.now(UTC) - LEASE).isoformat(timespec="milliseconds")


def seconds_for(entry: Entry, questions: Sequence[str]) -> float | None:
    """An audit asks only some of an entry's questions."""
    fewer = len(entry.questions) - len(questions)
    return entry.seconds - SECONDS_A_QUESTION * fewer if entry.audit else None


@dataclass(frozen=True)
class Audits:
    """A study's open audits, as they stood when a task of this `mark` was the last to be dealt."""

    by_round: Mapping[int, stored.Sample]
    same: Mapping[int, Mapping[str, str]]
    mark: int


def read_audits(study: Study) -> Audits:
    """Bring the open audits up to date and read them. It takes long, and needs no write lock."""
    if not any(one.staffing.audit for one in study.rounds.open_ones()):
        return Audits({}, {}, 0)
    growing.admit_later_runs(study)
    for again in (False, True):
        with study.reading():
            mark, drawn = study.tasks.last(), stored.samples(study, lease_start())
            laid, _ = stored.layouts(study, study.rounds.all())
        if again or not growing.put_to_the_panel(study, drawn):
            break
    return Audits({one.round: one for one in drawn}, {n: one.same for n, one in laid.items()}, mark)


def deal(
    study: Study,
    rater: str,
    *,
    more: bool = False,
    hand: float = HAND,
    audits: Audits | None = None,
) -> Outlook:
    """Fill a rater's hand. Whoever calls this in a transaction should read the `audits` first."""
    audits = audits or read_audits(study)
    with study.writing():
        rounds = study.rounds.open_ones()
        open_ids = {round_.id for round_ in rounds}
        own = [t for t in study.tasks.of_rater(rater) if t.round in open_ids or t.state == "done"]
        dealers: list[_Dealer] = []
        for round_ in rounds:
            if not round_.staffing.audit:
                dealers.append(_SampleDealer(study, round_, rater, own))
            elif round_.id in audits.by_round:
                dealers.append(_AuditDealer(study, round_, rater, own, audits))
        for dealer in dealers:
            dealer.reclaim()
        study.tasks.renew(rater, "")
        extra = MORE if more and not any(task.state == "held" for task in own) else 0
        for dealer in dealers:
            extra = dealer.fill(extra, hand)
        # Asked any sooner, the question would set the rater wondering about every draft.
        if not any(task.state == "held" and task.asking.purpose != "guess" for task in own):
            for dealer in dealers:
                dealer.add_guesses()
    outlooks = [dealer.outlook() for dealer in dealers]
    return Outlook(
        *(sum(getattr(o, name) for o in outlooks) for name in Outlook.__dataclass_fields__)
    )


class _Dealer(ABC):
    """For one rater in one round. `own` is that rater's tasks in all rounds, and is kept up."""

    def __init__(self, study: Study, round_: Round, rater: str, own: list[Task]) -> None:
        self._study, self._round, self._rater, self._own = study, round_, rater, own
        self._staffing = round_.staffing
        self._purpose: Purpose = "trial" if round_.kind == "trial" else "independent"
        self._luck = random.Random(f"{round_.id} {rater} {len(own)}")  # noqa: S311
        entries = study.rounds.entries(round_.id)
        self._practice = [entry for entry in entries if entry.part == "practice"]
        self._entries = {entry.item: entry for entry in entries if entry.part != "practice"}

    @abstractmethod
    def fill(self, extra: int, hand: float) -> int:
        """Fill the hand, going up to `extra` items beyond the share. Gives what is left of that."""

    @abstractmethod
    def outlook(self) -> Outlook: ...

    @abstractmethod
    def _is_taken(self, task: Task) -> bool:
        """Whether others have done or now hold what this task was for."""

    def add_guesses(self) -> None:
        if self._staffing.guesses and not self._dealt("guess"):
            rated = [self._entries[t.item] for t in self._dealt(self._purpose) if t.state == "done"]
            for item in texts_to_guess(rated, self._staffing.guesses, self._luck):
                self._study.snapshots.keep_question(AUTHOR)
                self._add(item, "guess", [AUTHOR.id])

    def reclaim(self) -> None:
        """Leave a rater who was long away only what they began or nobody else has taken."""
        ours, since = (self._round.id, self._purpose, "held"), lease_start()
        for place, task in enumerate(self._own):
            lapsed = (task.round, task.asking.purpose, task.state) == ours and task.seen_at < since
            if lapsed and not task.answered and self._is_taken(task):
                self._study.tasks.set_state(task.id, "returned")
                self._own[place] = replace(task, state="returned")

    def _in_hand(self) -> list[Task]:
        return [t for t in self._own if t.state == "held" and t.asking.purpose != "guess"]

    def _dealt(self, purpose: Purpose) -> list[Task]:
        return [
            task
            for task in self._own
            if (task.round, task.asking.purpose) == (self._round.id, purpose)
            and task.state != "returned"
        ]

    def _add_practice(self) -> None:
        for entry in self._practice:
            if not any(task.item == entry.item for task in self._own):
                self._add(entry.item, "practice", entry.questions)

    def _repeats_due(self, progress: float) -> int:
        """They are spread over the second half of the share."""
        repeats = self._staffing.repeats
        return max(0, min(repeats, math.floor((2 * progress - 1) * (repeats + 1) + 1e-9)))

    def _add_repeat(self, progress: float) -> bool:
        """If one is due: one of the shorter items from early on, in the words that it had then."""
        dealt, repeated = (
            self._dealt(self._purpose),
            {t.item for t in self._own if t.asking.showing > 1},
        )
        early = [
            task
            for task in dealt[: max(1, len(dealt) // 3)]
            if task.questions and task.state != "skipped" and task.item not in repeated
        ]
        if not early or len(self._dealt("repeat")) >= self._repeats_due(progress):
            return False
        early.sort(key=lambda task: task.expected_seconds)
        task = self._luck.choice(early[: math.ceil(len(early) / 2)])
        self._add(task.item, "repeat", task.questions, task.rubric_id)
        return True

    def _add(
        self, item: str, purpose: Purpose, questions: Sequence[str], rubric_id: int | None = None
    ) -> None:
        review.settle(self._study, item)
        asked, round_ = asking_for(self._rater, purpose), self._round
        seconds = seconds_for(self._entries[item], questions) if item in self._entries else None
        self._own.append(
            self._study.tasks.add(
                round_.id, item, asked, rubric_id or round_.rubric_id, questions, seconds
            )
        )


class _SampleDealer(_Dealer):
    @cached_property
    def _share(self) -> int:
        return math.ceil(len(self._entries) * self._staffing.per_item / self._staffing.raters)

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        holders: dict[str, set[str]] = {item: set() for item in self._entries}
        for item, holder in self._study.tasks.holders(self._round.id, self._purpose, lease_start()):
            holders[item].add(holder)
        return holders

    def _is_taken(self, task: Task) -> bool:
        return len(self._holders[task.item] - {self._rater}) >= self._staffing.per_item

    def fill(self, extra: int, hand: float) -> int:
        for task in (task for task in self._dealt(self._purpose) if task.state == "held"):
            self._holders[task.item].add(self._rater)
        if self._available() and len(self._dealt(self._purpose)) < self._share:
            self._add_practice()
        staffing = self._staffing
        chooser = Chooser(self._rater, self._holders, staffing.per_item, staffing.raters)
        while sum(task.state == "held" for task in self._own) < hand:
            dealt = len(self._dealt(self._purpose))
            if self._add_repeat(self._progress(dealt)):
                continue
            items = self._available()
            if not items or (dealt >= self._share and not extra):
                break
            extra -= dealt >= self._share
            item = chooser.take(items, self._luck, self._of_this_block(items))
            self._add(item, self._purpose, self._unanswered(item))
        return extra

    def outlook(self) -> Outlook:
        items, dealt = self._available(), len(self._dealt(self._purpose))
        coming = max(0, min(len(items), self._share - dealt))
        due = self._repeats_due(self._progress(dealt + coming))
        repeats = max(0, due - len(self._dealt("repeat")))
        each = fmean(self._entries[item].seconds for item in items or self._entries)
        full = len(self._in_hand()) >= HAND
        return Outlook(
            (coming + repeats) * full, (coming + repeats) * full * each, len(items) - coming
        )

    def _progress(self, dealt: int) -> float:
        return dealt / self._share if self._share >= _SHORTEST_WITH_REPEATS else 0

    def _of_this_block(self, items: Sequence[str]) -> set[str]:
        """The passages on the scale that the rater is in the middle of, if they are."""

        def scale(item: str) -> str | None:
            entry = self._entries[item]
            return entry.questions[0] if entry.part == "passage" else None

        latest = [scale(task.item) for task in reversed(self._dealt(self._purpose))]
        run = len(list(takewhile(lambda one: one == latest[0], latest)))
        return {item for item in items if run % BLOCK and latest[0] and scale(item) == latest[0]}

    def _available(self) -> list[str]:
        # One that is in hand from another round waits, since its answers may carry over.
        own = {t.item for t in self._own if t.round == self._round.id or t.state == "held"}
        return [item for item in self._open if item not in own]

    @cached_property
    def _open(self) -> list[str]:
        barred = {item for item, entry in self._entries.items() if entry.author == self._rater}
        if self._round.kind == "trial":
            proposer = self._study.proposals.get(self._round.id).proposer
            barred |= set(self._entries) if proposer == self._rater else set()
        return available(self._rater, self._holders, barred, self._staffing.per_item)

    def _unanswered(self, item_id: str) -> list[str]:
        """An answer in the same words, from any round, is never asked for again."""
        rubric = self._study.snapshots.rubric(self._round.rubric_id)
        item = self._study.items.get(item_id).as_item(rubric, self._entries[item_id].questions)
        known = self._study.ratings.answers(Asking(self._rater, 1, self._purpose), item)
        return [question.id for question in item.questions if question.id not in known]


class _AuditDealer(_Dealer):
    """A share is a length of time, since nobody knows beforehand what will be asked."""

    def __init__(
        self, study: Study, round_: Round, rater: str, own: list[Task], audits: Audits
    ) -> None:
        super().__init__(study, round_, rater, own)
        plan, self._same = round_.staffing.audit, audits.same[round_.id]
        self._share, self._focus = (plan.seconds, plan.focus) if plan else (0.0, {})
        self._audit: Audit = audits.by_round[round_.id].audit
        for task in study.tasks.since(audits.mark):
            if (task.round, task.asking.purpose) == (round_.id, self._purpose):
                self._audit.give(self._ask(task), task.asking.rater)
        # One that is in hand from another round waits, since its answers may carry over.
        for task in (t for t in own if t.state == "held" and t.round != round_.id):
            self._audit.bar(self._ask(task).item, rater)

    def _ask(self, task: Task) -> Ask:
        return Ask(self._same.get(task.item, task.item), task.questions)

    def _is_taken(self, task: Task) -> bool:
        """Whether a newcomer would not be given it."""
        audit, own = self._audit, self._ask(task)
        wanted = (asking.wants(audit, case, "") for case in audit.cases_of[own.item])
        return own not in audit.recurring and not any(
            ask and set(ask.questions) & set(task.questions) for ask in wanted
        )

    def _spent(self, *states: str) -> float:
        return sum(t.expected_seconds for t in self._dealt(self._purpose) if t.state in states)

    def fill(self, extra: int, hand: float) -> int:
        held, done = self._spent("held"), self._spent("done")
        limit, room = self._share, HAND_SECONDS - held
        if math.isinf(hand):
            # A workbook's first wave leaves time for the second opinions that it will call for.
            first = done < self._share / 3
            limit, room = (
                self._share * 2 / 3 if first else max(limit, done + 2 * HAND_SECONDS),
                hand,
            )
        elif extra and done >= limit:
            limit = done + HAND_SECONDS
        elif any(t.state == "held" and t.round < self._round.id for t in self._own):
            return extra
        for task in (task for task in self._dealt(self._purpose) if task.state == "held"):
            self._audit.give(self._ask(task), self._rater)
        dealt = [task.item for task in self._dealt(self._purpose)]
        seconds = room, limit - held - done
        asks = asking.hand(self._audit, self._focus, self._rater, dealt, seconds, self._luck)
        # A withdrawal may have taken an item away since the audit was read.
        asks = [ask for ask in asks if ask.item in self._entries]
        if asks and not dealt:
            self._add_practice()
        for ask in asks:
            self._add(ask.item, self._purpose, ask.questions)
        if asks and len(dealt) >= _SHORTEST_WITH_REPEATS:
            self._add_repeat(self._spent("held", "done") / self._share)
        return 0 if asks else extra

    def outlook(self) -> Outlook:
        asks = asking.wanted(self._audit, self._focus, self._rater)
        wanted = list(map(self._audit.seconds, islice(asks, math.ceil(self._share / 60) + MORE)))
        seconds = min(sum(wanted), max(0.0, self._share - self._spent("held", "done")))
        if not self._in_hand():
            seconds = 0
        coming = math.ceil(seconds / fmean(wanted)) if seconds else 0
        return Outlook(coming, seconds, max(0, len(wanted) - coming))
