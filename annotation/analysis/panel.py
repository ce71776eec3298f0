"""From the runs that the panel has read to a judge's errors and each player's passes."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

from annotation.llm.names import guides_in
from annotation.rating.audit.lineup import TAKEN_FIRST
from annotation.rating.audit.settling import Case, Reading
from annotation.rating.audit.stored import Sample, readings
from annotation.stats.audit import (
    Checked,
    Draw,
    Passes,
    Stratum,
    least_wrong,
    most_wrong,
    overturned,
)
from annotation.stats.estimate import Estimate

#: The share of outcomes that a judge may get wrong and still be cleared.
TOLERANCE = 0.10

#: By run, whether a judge passed it.
Outcomes = Mapping[str, bool]

_UNREAD = Reading()
#: Where few runs are settled, the time still needed is worked out as if so many more had been,
#: with errors at half of the tolerance.
_IMAGINED = 4


@dataclass(frozen=True)
class Errors:
    """Of one judge, among the runs that could have been drawn."""

    runs: int
    settled: int
    #: Of the settled runs, how many it passed, and those that the panel overturned.
    successes: int
    false_successes: list[str]
    false_failures: list[str]
    strata: Sequence[Stratum]
    draws: Sequence[Draw]
    #: How many judges had the same chance to be cleared by luck.
    tried: int = 1

    @cached_property
    def least(self) -> int:
        """This and `most` are each a 95% bound, however often they are looked at."""
        return least_wrong(self.strata, self.draws)

    @cached_property
    def most(self) -> int:
        return most_wrong(self.strata, self.draws, self.tried)

    @property
    def share(self) -> Estimate:
        """Each stratum's errors are scaled up to its size. The interval is the two bounds."""
        if not self.settled:
            return Estimate(0, note="The panel has settled none of its runs.")
        read = [one for one in self.strata if one.wrong + one.right]
        scaled = sum(one.size * one.wrong / (one.wrong + one.right) for one in read)
        low, high = self.least / self.runs, self.most / self.runs
        value = scaled / sum(one.size for one in read)
        return Estimate(self.settled, min(max(value, low), high), (low, high))

    @property
    def cleared(self) -> bool:
        return self.most <= TOLERANCE * self.runs + 1e-9

    @property
    def wrong(self) -> list[str]:
        return [*self.false_successes, *self.false_failures]

    @property
    def answer(self) -> Literal["cleared", "failed", "open"]:
        if self.cleared:
            return "cleared"
        return "failed" if self.least > TOLERANCE * self.runs + 1e-9 else "open"


@dataclass(frozen=True)
class _Kind:
    #: By the judge in question, and by the judge in play, which decided how soon it came up.
    passed: bool
    played: bool
    doubtful: bool


@dataclass(frozen=True)
class Panel:
    samples: Sequence[Sample] = ()
    #: As played, of every run whose result rests on scores.
    played: Outcomes = field(default_factory=dict)
    #: The runs of the open half, and how many guided judges have read the sealed one.
    open_runs: Collection[str] = ()
    guided: int = 0
    #: Those that say nothing of the judge in question, since its guidance may come from them.
    learnt: Collection[str] = ()

    def for_judge(self, judge: str | None) -> "Panel":
        return replace(self, learnt=self.open_runs) if guides_in(judge) else self

    @cached_property
    def read(self) -> dict[str, tuple[Case, Reading]]:
        return readings(self.samples)

    def reading(self, run: str) -> Reading:
        return self.read[run][1] if run in self.read else _UNREAD

    def rests_on_scores(self, run: str) -> bool:
        return run in self.played

    def errors(
        self,
        passed: Outcomes,
        imagined: Mapping[str, bool] | None = None,
        among: Iterable[str] = (),
    ) -> Errors:
        """`imagined` are runs to take for settled, with whether the judge was wrong on each.

        The bounds also cover any runs `among` these that the judge has not read.
        """
        runs = (run for run in dict.fromkeys([*passed, *among]) if run not in self.learnt)
        cells = {run: tuple(one.strata.get(run) for one in self.samples) for run in runs}
        cells = {run: cell for run, cell in cells.items() if any(one is not None for one in cell)}
        settled = {run: o for run in cells if (o := self.reading(run).outcome) is not None}
        wrong = {run: outcome != passed[run] for run, outcome in settled.items() if run in passed}
        wrong |= imagined or {}
        sizes, known = Counter(cells.values()), Counter((cells[r], w) for r, w in wrong.items())
        places = {cell: place for place, cell in enumerate(sizes)}
        strata = [Stratum(n, known[cell, True], known[cell, False]) for cell, n in sizes.items()]
        draws: list[Draw] = [
            (places[cells[run]], wrong.get(run))
            for run in dict.fromkeys(self._drawn(wrong, settled.keys() - passed.keys()))
            if run in cells
        ]
        return Errors(
            runs=len(cells),
            settled=len(wrong),
            successes=sum(passed[run] for run in wrong),
            false_successes=[run for run in wrong if wrong[run] and passed[run]],
            false_failures=[run for run in wrong if wrong[run] and not passed[run]],
            strata=strata,
            draws=draws,
            tried=max(1, self.guided) if self.learnt else 1,
        )

    def _drawn(self, settled: Mapping[str, bool], unjudged: Collection[str]) -> Iterator[str]:
        """In the recorded order, as far as it has been followed, so that each is a fair draw.

        A run that is merely in a rater's hand is passed over. One that is in dispute or unclear is
        not, since those are likelier to be errors.
        """
        for sample in self.samples:
            ended: set[str] = set(TAKEN_FIRST)
            for run in (case.run for case in sample.audit.cases):
                state = "settled" if run in settled else self.reading(run).state
                state = "unread" if run in unjudged else state
                if state == "unread" and not sample.audit.in_full:
                    ended.add(sample.strata[run])
                elif state not in {"unread", "dealt"} and sample.strata[run] not in ended:
                    yield run

    def minutes_to_settle(self, passed: Outcomes) -> float | None:
        """Of rating in all, if the judge goes on erring as it has. None if no audit could tell."""
        audit = next((s.audit for s in reversed(self.samples) if not s.audit.in_full), None)
        left = [c for c in audit.cases if c.run in passed] if audit else []
        left = [
            case for case in left if self.reading(case.run).needed and case.run not in self.learnt
        ]
        if not (audit and left):
            return None
        imagined = list(zip((c.run for c in left), self._likely_errors(left, passed), strict=True))

        def settles(runs: int) -> bool:
            return self.errors(passed, dict(imagined[:runs])).answer != "open"

        needed = bisect_left(range(len(left) + 1), True, 1, key=settles)
        texts = {case.item: audit.seconds_left(case) for case in left[:needed]}
        return sum(texts.values()) / 60 if needed <= len(left) else None

    def _likely_errors(self, cases: Sequence[Case], passed: Outcomes) -> list[bool]:
        """Evenly spread among the passes, the failures and the runs in dispute."""
        seen: dict[object, list[bool]] = defaultdict(list)
        for run, (_, reading) in self.read.items():
            if run in passed and run not in self.learnt and reading.outcome is not None:
                for kind in (passed[run], *["disputed"] * reading.contested):
                    seen[kind].append(reading.outcome != passed[run])
        kinds = ["disputed" if self.reading(c.run).contested else passed[c.run] for c in cases]
        due = {}
        for kind, runs in Counter(kinds).items():
            prior = 0.5 if kind == "disputed" else TOLERANCE / 2
            rate = (sum(seen[kind]) + _IMAGINED * prior) / (len(seen[kind]) + _IMAGINED)
            totals = [round(total) for total in accumulate([rate] * runs, initial=0.0)]
            due[kind] = iter([after > before for before, after in pairwise(totals)])
        return [next(due[kind]) for kind in kinds]

    def passes(self, players: Sequence[Outcomes]) -> list[Passes]:
        """Each player's unsettled runs are filled in from its own settled ones of the same kind."""
        sorted_ = [self._by_kind(passed) for passed in players]
        everyone: dict[_Kind, list[Reading]] = defaultdict(list)
        for kind, own in (pair for kinds in sorted_ for pair in kinds.items()):
            everyone[kind] += own
        found = []
        for passed, kinds in zip(players, sorted_, strict=True):
            known, unknown = [passed[run] for run in passed if not self.rests_on_scores(run)], []
            known += [bool(self.reading(run).outcome) for run in passed if self._is_learnt(run)]
            for kind, own in kinds.items():
                known += [one.outcome for one in own if one.outcome is not None]
                mine, all_ = _checked(kind, own), _checked(kind, everyone[kind])
                others = Checked(all_.runs - mine.runs, all_.overturned - mine.overturned)
                # A split between two raters says about as little as no answer at all.
                disputed = sum(one.state == "disputed" and not one.split for one in own)
                unread, alarms = len(own) - mine.runs - disputed, self._alarms[kind.played]
                flips = overturned(unread, mine, others, disputed, alarms)
                unknown.append(flips[::-1] if kind.played else flips)
            found.append(Passes.of(known, unknown))
        return found

    def _is_learnt(self, run: str) -> bool:
        """The panel's outcome of such a run counts, but nothing is filled in from it."""
        return run in self.learnt and self.reading(run).outcome is not None

    def _by_kind(self, passed: Outcomes) -> dict[_Kind, list[Reading]]:
        kinds = defaultdict(list)
        for run in (r for r in passed if self.rests_on_scores(r) and not self._is_learnt(r)):
            doubtful = any(run in sample.doubtful for sample in self.samples)
            kinds[_Kind(passed[run], self.played[run], doubtful)].append(self.reading(run))
        return kinds

    @cached_property
    def _alarms(self) -> dict[bool, float]:
        """Of the passes that stand, and of the failures, the share that some rater went against."""
        stand: dict[bool, list[bool]] = {True: [], False: []}
        for case, reading in self.read.values():
            if reading.split or reading.outcome == case.passed:
                stand[case.passed].append(reading.contested)
        return {played: (sum(own) + 0.5) / (len(own) + 2) for played, own in stand.items()}


def _checked(kind: _Kind, readings: Sequence[Reading]) -> Checked:
    outcomes = [one.outcome for one in readings if one.outcome is not None]
    return Checked(len(outcomes), outcomes.count(not kind.played))
