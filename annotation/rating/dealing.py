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

from annotation.core.catalogue import translatable
from annotation.core.rubric import Level, Question
from annotation.people import shares
from annotation.people.assignments import bank
from annotation.rating import audit_growth, review
from annotation.rating.audit import asking, stored
from annotation.rating.audit.settling import Ask, Audit
from annotation.rating.timing import BLOCK, SECONDS_A_QUESTION
from annotation.study import Study
from annotation.study.people import PERSON, Role, kind_of
from annotation.study.ratings import Asking, Purpose
from annotation.study.rounds import Entered, Entry, Round, Task, asking_for

#: An answer's value is its place here.
KINDS = (PERSON, "model")

AUTHOR = Question(
    id="who_wrote_it",
    kind="flag",
    label=translatable("Who wrote it"),
    ask=translatable("Do you think that a person or a computer model wrote this text?"),
    guide=translatable("A hunch will do."),
    levels=(
        Level(wording=translatable("A person")),
        Level(wording=translatable("A computer model")),
    ),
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
    """Pick items for a rater to guess the author of: one a run, balancing people and models."""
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
    """List the items that still need a rater, less those this rater has had or is barred from."""
    return [
        item
        for item, names in holders.items()
        if len(names) < per_item and rater not in names and item not in barred
    ]


class Chooser:
    """A picker of one rater's next items, which keeps the overlap between raters balanced.

    `holders` has every item, with those who have rated it or hold it.
    """

    def __init__(
        self, rater: str, holders: Mapping[str, set[str]], per_item: int, raters: int
    ) -> None:
        self._rater, self._holders = rater, holders
        self._taken = Counter(chain.from_iterable(holders.values()))
        self._shared = Counter(chain.from_iterable(n for n in holders.values() if rater in n))
        self._share = (per_item - 1) / max(1, raters - 1, len({rater, *self._taken}) - 1)

    def take(self, items: Sequence[str], luck: random.Random, liked: Collection[str] = ()) -> str:
        """Pick the item that best balances overlaps, a `liked` one if tied, and mark it as held."""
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
    """An estimate of the items, and their seconds, that a rater has yet to be dealt."""

    items: int = 0
    seconds: float = 0.0
    #: Beyond their share, items that nobody else has taken.
    spare: int = 0


def lease_start() -> str:
    """Return the time before which a rater's hold on an item has lapsed, in ISO format."""
    return (datetime.now(UTC) - LEASE).isoformat(timespec="milliseconds")


def seconds_for(entry: Entry, questions: Sequence[str]) -> float | None:
    """Return the expected seconds for some of an audit entry's questions. None outside an audit."""
    fewer = len(entry.questions) - len(questions)
    return entry.seconds - SECONDS_A_QUESTION * fewer if entry.audit else None


@dataclass(frozen=True)
class Audits:
    """A snapshot of a study's open audits. `mark` identifies the last task dealt before it."""

    by_round: Mapping[int, stored.RoundAudit]
    same: Mapping[int, Mapping[str, str]]
    mark: int


def read_audits(study: Study) -> Audits:
    """Bring the open audits up to date and read them. It is slow, so call it with no write lock."""
    if not any(one.staffing.audit for one in study.rounds.open_ones()):
        return Audits({}, {}, 0)
    audit_growth.admit_later_runs(study)
    for again in (False, True):
        with study.reading():
            mark, drawn = study.tasks.last(), stored.samples(study, lease_start())
            laid, _ = stored.layouts(study, study.rounds.all())
        if again or not audit_growth.put_to_the_panel(study, drawn):
            break
    audit_growth.widen_shares(study, drawn)
    # Dealing holds the write lock, so it should find these worked out.
    for audit in (one.audit for one in drawn):
        for case in (one for one in audit.cases if audit.is_dealt(one.item)):
            audit.readers(case)
    return Audits({one.round: one for one in drawn}, {n: one.same for n, one in laid.items()}, mark)


def deal(
    study: Study,
    rater: str,
    *,
    more: bool = False,
    hand: float = HAND,
    audits: Audits | None = None,
) -> Outlook:
    """Assign a rater items until they hold a full `hand`, and return what is still to come.

    Whoever calls this in a transaction should read the `audits` first.
    """
    audits = audits or read_audits(study)
    with study.writing():
        shares.allot(study, rater)
        dealers, own = _dealers(study, rater, audits)
        for dealer in dealers:
            dealer.reclaim()
        study.tasks.renew(rater, "")
        extra = MORE if more and not any(task.state == "held" for task in own) else 0
        # What a rater was asked for comes before any round that they have no share of.
        asked = [dealer for dealer in dealers if dealer.is_asked]
        for dealer in asked:
            extra = dealer.fill(extra, hand)
            dealer.resume_share()
            dealer.fit_share()
        offered = []
        if not any(dealer.owes for dealer in asked):
            for dealer in (one for one in dealers if not one.is_asked):
                if more or math.isinf(hand) or dealer.is_taken_up:
                    extra = dealer.fill(extra, hand)
                    asked.append(dealer)
                else:
                    offered.append(Outlook(spare=dealer.on_offer()))
        # Asked any sooner, the question would set the rater wondering about every draft.
        if not any(task.state == "held" and task.asking.purpose != "guess" for task in own):
            for dealer in dealers:
                dealer.add_guesses()
        bank(study, rater, Role.RATER)
    if math.isinf(hand):
        return Outlook()
    outlooks = [dealer.outlook() for dealer in asked]
    outlooks += offered
    return Outlook(
        *(sum(getattr(o, name) for o in outlooks) for name in Outlook.__dataclass_fields__)
    )


def release_the_unneeded(study: Study, audits: Audits) -> None:
    """End the share of each rater who has finished their items, where a round needs no more.

    A rater at the desk learns this by asking for more. One with a workbook never asks.
    """
    for rater in {one.person for one in study.assignments.of(Role.RATER)}:
        for dealer in _dealers(study, rater, audits)[0]:
            if dealer.is_begun and not dealer.needs_more():
                dealer.fit_share()
        bank(study, rater, Role.RATER)


def _dealers(study: Study, rater: str, audits: Audits) -> tuple[list["_Dealer"], list[Task]]:
    """Give a dealer for each open round, and the rater's tasks, which the dealers keep up."""
    rounds = study.rounds.open_ones()
    open_ids = {round_.id for round_ in rounds}
    own = [t for t in study.tasks.of_rater(rater) if t.round in open_ids or t.state == "done"]
    dealers: list[_Dealer] = []
    for round_ in rounds:
        if not round_.staffing.audit:
            dealers.append(_SampleDealer(study, round_, rater, own))
        elif round_.id in audits.by_round:
            dealers.append(_AuditDealer(study, round_, rater, own, audits))
    return dealers, own


class _Dealer(ABC):
    """The assigner of one round's items to one rater.

    `own` is that rater's tasks in all rounds, and is kept up to date.
    """

    def __init__(self, study: Study, round_: Round, rater: str, own: list[Task]) -> None:
        self._study, self._round, self._rater, self._own = study, round_, rater, own
        self._staffing = round_.staffing
        self._purpose: Purpose = "trial" if round_.kind == "trial" else "independent"
        self._luck = random.Random(f"{round_.id} {rater} {len(own)}")  # noqa: S311
        entries = study.rounds.entries(round_.id)
        self._practice = [entry for entry in entries if entry.part == "practice"]
        self._entries = {entry.item: entry for entry in entries if entry.part != "practice"}
        self._rating = self._read_rating()

    def _read_rating(self) -> shares.RaterProgress | None:
        return shares.in_round(shares.progress_of_rater(self._study, self._rater), self._round.id)

    @property
    def is_asked(self) -> bool:
        """Whether the rater has a share of this round. Everyone is asked a trial's few items."""
        return bool(self._rating) or self._round.kind == "trial"

    @property
    def is_taken_up(self) -> bool:
        """Whether the rater has been dealt any item of this round."""
        return any(task.round == self._round.id for task in self._own)

    def on_offer(self) -> int:
        """Say about how many items the round has for a rater who has had none of it."""
        return self.outlook().spare

    @property
    def is_begun(self) -> bool:
        """Whether the rater has done any item toward their share of this round."""
        return bool(self._rating and self._rating.work[self._round.id].items)

    @property
    def owes(self) -> bool:
        """Whether the rater holds items of a share that is not yet met."""
        return self._is_unmet() and bool(self._open_tasks("held"))

    def _is_unmet(self) -> bool:
        return bool(self._rating and self._round.id in self._rating.unmet)

    def _open_tasks(self, *states: str) -> list[Task]:
        return [task for task in self._dealt(self._purpose) if task.state in states]

    @abstractmethod
    def fit_share(self) -> None:
        """Cut the rater's share to what they hold, if that fills it or the round has no more."""

    def resume_share(self) -> None:
        if self.owes and (rating := self._read_rating()):
            shares.resume(self._study, rating, self._round.id)

    def _end_share(self, seconds: float, items: int) -> None:
        if (rating := self._read_rating()) and self._round.id in rating.unmet:
            shares.resize(self._study, rating, self._round.id, seconds, items)
        self._rating = self._read_rating()

    @abstractmethod
    def needs_more(self) -> bool:
        """Whether the round could use more of this rater."""

    @abstractmethod
    def fill(self, extra: int, hand: float) -> int:
        """Deal a full `hand`, going up to `extra` beyond the share. Return the unused `extra`."""

    @abstractmethod
    def outlook(self) -> Outlook: ...

    @abstractmethod
    def _is_taken(self, task: Task) -> bool:
        """Whether others have done or now hold what this task was for."""

    def add_guesses(self) -> None:
        """Ask the rater, once a round, to guess who wrote some of the texts that they rated."""
        if self._staffing.guesses and not self._dealt("guess"):
            rated = [self._entries[t.item] for t in self._dealt(self._purpose) if t.state == "done"]
            for item in texts_to_guess(rated, self._staffing.guesses, self._luck):
                self._study.snapshots.keep_question(AUTHOR)
                self._add(item, "guess", [AUTHOR.id])

    def reclaim(self) -> None:
        """Take back a long-absent rater's unstarted items that others have since taken."""
        ours, since = (self._round.id, self._purpose, "held"), lease_start()
        for place, task in enumerate(self._own):
            lapsed = (task.round, task.asking.purpose, task.state) == ours and task.seen_at < since
            if lapsed and not task.answered and self._is_taken(task):
                self._study.tasks.set_state(task.id, "returned")
                self._own[place] = replace(task, state="returned")

    def _in_hand(self) -> list[Task]:
        return [t for t in self._own if t.state == "held" and t.asking.purpose != "guess"]

    def _dealt(self, purpose: Purpose) -> list[Task]:
        """List the rater's tasks of one purpose in this round, except those taken back."""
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
        """Count the hidden repeats due by now. They are spread over the share's second half."""
        repeats = self._staffing.repeats
        return max(0, min(repeats, math.floor((2 * progress - 1) * (repeats + 1) + 1e-9)))

    def _add_repeat(self, progress: float) -> bool:
        """Deal a short early item again in its old wording, if one is due, and say if it was."""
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
        """Store a task for the rater on an item, crediting it at once if it has no questions."""
        review.refresh_edits(self._study, item)
        asked, round_ = asking_for(self._rater, purpose), self._round
        seconds = seconds_for(self._entries[item], questions) if item in self._entries else None
        self._own.append(
            self._study.tasks.add(
                round_.id, item, asked, rubric_id or round_.rubric_id, questions, seconds
            )
        )
        if not questions:
            shares.credit(self._study, self._rater, round_.id, self._own[-1].id)


class _SampleDealer(_Dealer):
    """The dealer for a round whose items are fixed, where a share is a number of items."""

    @cached_property
    def _share(self) -> int:
        """How many items the rater is to have been dealt in all."""
        if not self._rating:
            return shares.usual_share(self._study, self._round).items
        return len(self._open_tasks("done")) + self._rating.left(self._round.id).items

    def fit_share(self) -> None:
        if self._is_unmet() and not (self._open_tasks("held", "skipped") or self.needs_more()):
            self._end_share(0, 0)

    def on_offer(self) -> int:
        return len(self._available())

    def needs_more(self) -> bool:
        # Unlike `_available`, this counts an item that waits in another round's hand.
        return not {t.item for t in self._own if t.round == self._round.id}.issuperset(self._open)

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        """The raters who have rated each item or hold it."""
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
            items = self._of_this_source(items) or items
            item = chooser.take(items, self._luck, self._of_this_block(items))
            self._add(item, self._purpose, self._unanswered(item))
        return extra

    def outlook(self) -> Outlook:
        items, dealt = self._available(), len(self._dealt(self._purpose))
        coming = max(0, min(len(items), self._share - dealt))
        due = self._repeats_due(self._progress(dealt + coming))
        repeats = max(0, due - len(self._dealt("repeat")))
        each = fmean(self._entries[item].seconds for item in items or self._entries)
        ahead = coming + repeats if len(self._in_hand()) >= HAND else 0
        return Outlook(ahead, ahead * each, len(items) - coming)

    def _progress(self, dealt: int) -> float:
        """Return the fraction of the share that is dealt, or 0 if it is too short for repeats."""
        return dealt / self._share if self._share >= _SHORTEST_WITH_REPEATS else 0

    def _of_this_source(self, items: Sequence[str]) -> list[str]:
        """Find the items that answer the same source as the last that the rater was dealt."""
        last = [self._entries.get(task.item) for task in self._dealt(self._purpose)[-1:]]
        source = last[0].source if last and last[0] else 0
        return [item for item in items if source and self._entries[item].source == source]

    def _of_this_block(self, items: Sequence[str]) -> set[str]:
        """Return the passages on the scale of the rater's unfinished block, if there is one."""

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
        """The items that still need a rater and that this rater may rate."""
        barred = {item for item, entry in self._entries.items() if entry.author == self._rater}
        if self._round.kind == "trial":
            proposer = self._study.proposals.get(self._round.id).proposer
            barred |= set(self._entries) if proposer == self._rater else set()
        return available(self._rater, self._holders, barred, self._staffing.per_item)

    def _unanswered(self, item_id: str) -> list[str]:
        """List an item's questions that the rater has never answered in this wording."""
        rubric = self._study.snapshots.rubric(self._round.rubric_id)
        item = self._study.items.get(item_id).as_item(rubric, self._entries[item_id].questions)
        known = self._study.ratings.answers(Asking(self._rater, 1, self._purpose), item)
        return [question.id for question in item.questions if question.id not in known]


class _AuditDealer(_Dealer):
    """The dealer for an audit, where a share is a time, since what is asked depends on answers."""

    def __init__(
        self, study: Study, round_: Round, rater: str, own: list[Task], audits: Audits
    ) -> None:
        super().__init__(study, round_, rater, own)
        plan, self._same = round_.staffing.audit, audits.same[round_.id]
        self._usual, self._focus = (plan.seconds, plan.focus) if plan else (0.0, {})
        #: The seconds of items that the rater is to have answered in all.
        self._share = self._usual
        if self._rating:
            self._share = self._spent("done") + self._rating.left(round_.id).seconds
        # So that all shares are alike, time that the audit does not need goes to further readings.
        self._fills = bool(
            self._rating and not self._rating.assignment.further and self._is_unmet()
        )
        self._is_dry = True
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
        """Say whether a new rater would no longer be asked any of this task's questions."""
        audit, own = self._audit, self._ask(task)
        wanted = (asking.next_ask(audit, case, "") for case in audit.cases_of[own.item])
        return own not in audit.recurring and not any(
            ask and set(ask.questions) & set(task.questions) for ask in wanted
        )

    def _spent(self, *states: str) -> float:
        """Total the expected seconds of the rater's tasks in these states."""
        return sum(t.expected_seconds for t in self._dealt(self._purpose) if t.state in states)

    def fill(self, extra: int, hand: float) -> int:
        held, done = self._spent("held"), self._spent("done")
        limit, room = self._share, HAND_SECONDS - held
        if math.isinf(hand):
            limit, room = self._workbooks_limit(done), hand
        elif extra and done >= limit:
            limit = done + HAND_SECONDS
        elif any(t.state == "held" and t.round < self._round.id for t in self._own):
            self._is_dry = False
            return extra
        for task in (task for task in self._dealt(self._purpose) if task.state == "held"):
            self._audit.give(self._ask(task), self._rater)
        dealt = [task.item for task in self._dealt(self._purpose)]
        seconds = room, limit - held - done
        asks = asking.deal_blocks(self._audit, self._focus, self._rater, dealt, seconds, self._luck)
        # At the desk these wait for an empty hand, whose answers may call for something else.
        if self._fills and (math.isinf(hand) or not (held or asks)):
            spare = min(seconds) - sum(map(self._audit.seconds, asks))
            asks += asking.further(self._audit, self._rater, spare)
        self._is_dry = not asks
        # A withdrawal may have taken an item away since the audit was read.
        asks = [ask for ask in asks if ask.item in self._entries]
        if asks and not dealt:
            self._add_practice()
        for ask in asks:
            self._add(ask.item, self._purpose, ask.questions)
        if asks and len(dealt) >= _SHORTEST_WITH_REPEATS and self._share:
            self._add_repeat(self._spent("held", "done") / self._share)
        return 0 if asks else extra

    def _workbooks_limit(self, done: float) -> float:
        """Give the seconds that a workbook may fill. A first wave leaves some for disputes."""
        if done >= self._share:
            return max(self._usual, done + 2 * HAND_SECONDS)
        return self._share * 2 / 3 if done < self._share / 3 else self._share

    def fit_share(self) -> None:
        held = self._spent("held")
        is_full = held + self._spent("done") >= self._share
        if self._is_unmet() and (is_full or (self._is_dry and not held)):
            self._end_share(held, 0)

    def needs_more(self) -> bool:
        return any(self._audit.reading(case).needed for case in self._audit.cases)

    def outlook(self) -> Outlook:
        asks = asking.wanted(self._audit, self._focus, self._rater)
        wanted = list(map(self._audit.seconds, islice(asks, math.ceil(self._usual / 60) + MORE)))
        seconds = max(0.0, self._share - self._spent("held", "done")) if self._in_hand() else 0
        if not self._fills:
            seconds = min(seconds, sum(wanted))
        usual = wanted or [task.expected_seconds for task in self._in_hand()]
        coming = math.ceil(seconds / fmean(usual)) if seconds else 0
        return Outlook(coming, seconds, max(0, len(wanted) - coming))
