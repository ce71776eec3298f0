"""Forecast by simulation how many runs a protocol's raters will audit, and the resulting power.

The draws are the same every time, so a protocol always gets the same figures.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from math import ceil, sqrt
from statistics import fmean
from typing import Any

import numpy as np

from annotation.core.scenario import TYPICAL_ROOMS
from annotation.play.protocol import CHAIRS, LEADER, OTHERS, Cell, Workplan
from annotation.rating.audit.settling import TWICE
from annotation.scenarios import Loaded
from annotation.simulation import world
from annotation.simulation.auditing import panel_of, rounds_of
from annotation.simulation.world import Assumptions, Attempt, World
from annotation.stats.contrast import Observed, of_rooms, side_of
from annotation.stats.difference import ALPHA, Difference, Worth, melded_p
from annotation.stats.excess import Excess, TwoReadings
from annotation.stats.foresight import SampleLayout, in_rooms, values_of
from annotation.stats.jackknife import Floats, Ints
from annotation.stats.passes import Passes, SettledTexts, Unsettled, differ_p

USUAL = Assumptions()

_AUDITS, _TRIALS = 6, 800
_MIDDLING = 0.7
#: The texts that each rater reads too late for the verdict: out of turn, or with no second opinion.
_LEFT_HANGING = 2
#: A larger study is tried at this size, in runs and in minutes of rating, and scaled up.
_MOST_RUNS, _MOST_MINUTES = 600, 600


@dataclass(frozen=True)
class AuditForecast:
    """A forecast of how many runs the raters will settle, over all of a protocol's cases."""

    #: Of the runs whose result rests on scores.
    runs: int
    settled: int
    #: By side, the share of those runs whose own text it reads.
    read: Mapping[str, float]
    #: How many separate texts the verdict rests on, and some texts' true and first two outcomes.
    texts: int
    readings: Sequence[tuple[bool, bool, bool]]
    #: The shares of true failures, and of true passes, that the panel itself gets wrong.
    misread: tuple[float, float]

    def clears(self, tried: int) -> float:
        """Simulate the chance that the audit clears a typical judge, as one of `tried` judges."""
        luck, cleared = random.Random(0), 0  # noqa: S311
        for _ in range(_TRIALS):
            pairs = []
            for true, first, second in luck.choices(self.readings, k=min(self.texts, _MOST_RUNS)):
                played = true != (luck.random() < (USUAL.harsh if true else USUAL.lenient))
                pairs.append(TwoReadings(played, first, second, (luck.random() < TWICE) / TWICE))
            cleared += Excess(pairs, [pair.played for pair in pairs], tried).answer == "cleared"
        return cleared / _TRIALS


def reach(plan: Workplan, scenarios: Mapping[str, Loaded]) -> AuditForecast | None:
    """Forecast how far the raters get, from a few simulated audits. None if there is no audit."""
    sizes = {"players", "versions", "options", "scenario", "cases", "chairs", "rooms", "weights"}
    design: dict[str, Any] = {"protocol": sizes | {"raters", "rater_minutes"}}
    design |= dict.fromkeys(["batches", "tested", "ranked", "expected"], True)
    key = plan.model_dump_json(include=design), *(one.hash for one in scenarios.values())
    if key not in _reached:
        if len(_reached) > 64:
            _reached.clear()
        _reached[key] = _reach(plan, scenarios) if plan.protocol.raters else None
    return _reached[key]


_reached: dict[object, AuditForecast | None] = {}


def _reach(plan: Workplan, scenarios: Mapping[str, Loaded]) -> AuditForecast | None:
    """Run the simulated audits on a scaled-down study, and scale the results back up."""
    protocol, runs = plan.protocol, _at_stake(plan, scenarios)
    if not runs:
        return None
    raters = min(protocol.raters, max(3, _MOST_MINUTES // protocol.rater_minutes))
    times, fewer = protocol.raters / raters, min(raters / protocol.raters, _MOST_RUNS / runs)
    people = protocol.model_copy(update={"chairs": ceil(protocol.chairs * fewer), "raters": raters})
    batches = tuple(one.model_copy(update={"runs": ceil(one.runs * fewer)}) for one in plan.batches)
    small = plan.model_copy(update={"protocol": people, "batches": batches})
    sizes_of, read = Counter[str](), Counter[str]()
    settled, texts, readings, panel_errs = [], [], [], (list[bool](), list[bool]())
    for number in range(_AUDITS):
        own = World(USUAL, random.Random(number))  # noqa: S311
        attempts = own.attempts(small, scenarios, lambda *terms: expected_rate(plan, *terms))
        played = {str(n): one for n, one in enumerate(attempts)}
        rounds = rounds_of(own, small, scenarios, played)
        panel = world.panel([str(n) for n in range(raters)], USUAL, own.luck)
        for round_ in rounds:
            for _ in round_.sit(panel, together=bool(number % 2)):
                pass
        found = panel_of(rounds)
        done = {run for run in found.played if found.reading(run).outcome is not None}
        settled.append(len(done) * times)
        models = {run for run in found.played if not played[run].by_person}
        unread = len(found.played) - len(done)
        in_turn = len({found.reading(run).source for run in done & models}) / (len(models) or 1)
        texts.append((in_turn * len(found.played) - min(unread, _LEFT_HANGING * raters)) * times)
        for run in found.played:
            sizes_of[side := _side(plan, played[run])] += 1
            read[side] += run in done
        for run in done:
            true = played[run].passes
            panel_errs[true].append(found.reading(run).outcome != true)
        readings += _readings(own, [played[run] for run in found.played], panel)
    if not readings:
        return None
    most = min(runs, round(fmean(settled)))
    scale = most / runs / (read.total() / sizes_of.total() or 1)
    shares = {side: min(1.0, scale * read[side] / n) for side, n in sizes_of.items()}
    misread = fmean(panel_errs[False] or [0]), fmean(panel_errs[True] or [0])
    return AuditForecast(
        runs, most, shares, max(0, min(most, round(fmean(texts)))), readings, misread
    )


def share_at_stake(loaded: Loaded, version: str) -> float:
    """Give the share of a version's runs whose result rests on scores."""
    seeds = range(TYPICAL_ROOMS if loaded.scenario.is_drawn(version) else 1)
    return fmean(loaded.settles(version, seed) is not None for seed in seeds)


def _at_stake(plan: Workplan, scenarios: Mapping[str, Loaded]) -> int:
    """Count the runs that should be finished with a result that rests on scores."""
    protocol, models, people = plan.protocol, dict[Cell, float](), 0.0
    for case in protocol.all_cases:
        loaded = scenarios[case]
        stake = partial(share_at_stake, loaded)
        people += protocol.chairs * protocol.rooms_each * fmean(map(stake, protocol.dealt(loaded)))
        for batch in (one for one in plan.batches if one.scenario == case):
            runs = {cell: batch.runs * stake(cell[2]) for cell in batch.cells(loaded)}
            models |= {cell: max(own, models.get(cell, 0)) for cell, own in runs.items()}
    return round(sum(models.values()) * (1 - USUAL.refusals) + people * (1 - USUAL.gives_up))


def _side(plan: Workplan, attempt: Attempt) -> str:
    """Say which side of a test a run is on: the chairs, the leading model or the others."""
    if attempt.by_person:
        return CHAIRS
    return LEADER if attempt.player in (plan.ranked or plan.protocol.models)[:1] else OTHERS


def expected_rate(plan: Workplan, player: str, *_: Any) -> float:
    """Give the rate that the protocol expects of a player, or one near the middle."""
    if player not in plan.protocol.models:
        return plan.expected.get(CHAIRS, _MIDDLING)
    others = plan.expected.get(OTHERS, _MIDDLING)
    return plan.expected.get(LEADER, others) if player in plan.ranked[:1] else others


def _readings(
    own: World, attempts: Sequence[Attempt], panel: Sequence[world.Rater]
) -> list[tuple[bool, bool, bool]]:
    """Return each draft's true outcome, with its outcomes by two raters picked at random."""
    found = []
    for one in attempts:
        if one.draft and (writer := own.writer(one.loaded, one.version, one.seed)):
            pair = own.luck.sample([*panel, *panel][: max(2, len(panel))], 2)
            first, second = (writer.outcome(rater.read(one.draft, writer.tops)) for rater in pair)
            found.append((one.passes, first, second))
    return found


@dataclass(frozen=True)
class Arm:
    """One side of a simulated test: its true pass rate, and how its runs are lost or read."""

    rate: float
    #: The shares of its runs that drop out, that rest on scores, and of those that are read.
    dropouts: float
    at_stake: float
    read: float
    #: As in `AuditForecast`.
    misread: tuple[float, float]


@lru_cache(maxsize=64)
def power(layout: SampleLayout, first: Arm, second: Arm, *, ranked: bool) -> tuple[float, float]:
    """Simulate the chances that the judge finds a difference, and that the panel confirms it too.

    In a ranking, each player's runs of all cases are filled in together, and tested exactly.
    """
    if layout.rivals:
        return _power_in_rooms(layout, first, second)
    luck, found, confirmed = np.random.default_rng(0), 0, 0
    for _ in range(_TRIALS):
        values = values_of(layout, first.rate, None, luck)
        taken = int(layout.players * layout.share + luck.random())
        chosen = [
            (p, c) for c in range(layout.cases) for p in luck.permutation(layout.players)[:taken]
        ]
        ours = _Drawn(first, np.array([values[one] for one in chosen], dtype=bool), luck, chosen)
        theirs = _Drawn(second, luck.random(layout.others) < second.rate, luck, cases=layout.cases)
        high, low = (ours, theirs) if first.rate > second.rate else (theirs, ours)
        level = ALPHA / layout.comparisons
        if _is_clear(high, low, level, by_panel=False, ranked=False):
            found += 1
            confirmed += _is_clear(high, low, level, by_panel=True, ranked=ranked)
    return found / _TRIALS, confirmed / _TRIALS


def _power_in_rooms(layout: SampleLayout, first: Arm, second: Arm) -> tuple[float, float]:
    """Simulate the same two chances as `power`, for runs that are paired by room."""
    luck, found = np.random.default_rng(0), [0, 0]
    players = np.arange(layout.players).repeat(layout.cases)
    for _ in range(_TRIALS):
        drawn = in_rooms(layout, first.rate, second.rate, luck)
        sides = [
            (_Drawn(arm, passes.ravel() > 0, luck), worth)
            for arm, (passes, worth) in zip((first, second), drawn, strict=True)
        ]
        for by_panel in (False, True):
            gaps = _gaps_in_rooms(sides, players, layout.comparisons, by_panel=by_panel)
            way = first.rate > second.rate
            if not all(gap.clear and ((gap.value or 0) > 0) == way for gap in gaps):
                break
            found[by_panel] += 1
    return found[0] / _TRIALS, found[1] / _TRIALS


def _gaps_in_rooms(
    sides: Sequence[tuple["_Drawn", Floats]], players: Ints, comparisons: int, *, by_panel: bool
) -> Iterator[Difference]:
    """Test two sides room by room, with the dropouts and then without them."""
    read = [side.values(by_panel=by_panel) for side, _ in sides]
    for dropouts in (True, False):
        kept = [(side.finished | dropouts).reshape(worth.shape) for side, worth in sides]
        shared = kept[0].any(axis=1) & kept[1].any(axis=1)
        if not shared.any():
            yield Difference()
            return
        means, doubt = [], 0.0
        for (_, worth), (values, doubts), own in zip(sides, read, kept, strict=True):
            weights = (worth * own / own.sum(axis=1, keepdims=True).clip(1))[shared]
            means.append((weights * values.reshape(own.shape)[shared]).sum(axis=1))
            doubt += (weights**2 * doubts.reshape(own.shape)[shared]).sum() / shared.sum() ** 2
        nets = (means[0] - means[1]).tolist()
        yield of_rooms(nets, players[shared].tolist(), doubt, comparisons)


class _Drawn:
    """One side's simulated runs in one trial. `places` has each run's player and case."""

    def __init__(
        self,
        arm: Arm,
        true: np.ndarray[Any, Any],
        luck: np.random.Generator,
        places: Sequence[tuple[int, int]] = (),
        cases: int = 1,
    ) -> None:
        def some(chance: Any) -> Any:
            return luck.random(len(true)) < chance

        self.finished = ~some(arm.dropouts)
        at_stake = self.finished & some(arm.at_stake)
        true, self._read = true & self.finished, at_stake & some(arm.read)
        self._unread, self._late = at_stake & ~self._read, some(USUAL.late)
        self._judged = true ^ (at_stake & some(np.where(true, USUAL.harsh, USUAL.lenient)))
        self._settled = true ^ (at_stake & some(np.take(arm.misread, true.astype(int))))
        self._cases = np.array([case for _, case in places] or np.arange(len(true)) % cases)
        self._players = [player for player, _ in places] if len(set(self._cases)) > 1 else []

    def _groups(self) -> list[tuple[Any, Unsettled]]:
        """Group the unread runs into strata, each as a mask and the counts to impute it from."""
        found = []
        for case, passed, late in product(set(self._cases), (True, False), (True, False)):
            kind = (self._cases == case) & (self._judged == passed) & (self._late == late)
            if left := int((kind & self._unread).sum()):
                read, copies = kind & self._read, int(left * USUAL.repeats)
                overturned = int((self._settled[read] != passed).sum())
                own = SettledTexts(
                    max(overturned, round(read.sum() * (1 - USUAL.repeats))), overturned
                )
                texts = (2,) * copies + (1,) * (left - 2 * copies)
                group = Unsettled(passed, texts, own=own, others=SettledTexts(20, 1))
                found.append((kind & self._unread, group))
        return found

    def passes(self, kept: Any) -> Passes:
        """Return the panel's outcomes on the `kept` runs, with the unread ones to be imputed."""
        return Passes(self._settled[kept & ~self._unread].tolist(), [g for _, g in self._groups()])

    def values(self, *, by_panel: bool) -> tuple[Floats, Floats]:
        """Give each run's outcome or its chance of a pass, and its share of that variance."""
        values = (self._settled if by_panel else self._judged).astype(float)
        doubts = np.zeros(len(values))
        for runs, group in self._groups() if by_panel else ():
            values[runs], doubts[runs] = group.expected[0], group.variance / group.runs
        return values, doubts

    def worth(self, kept: Any, *, by_panel: bool) -> Worth:
        """Return the effective numbers of passes and of runs, among the `kept` runs."""
        values, doubts = self.values(by_panel=by_panel)
        if not (runs := int(kept.sum())):
            return 0, 0
        mean, effective = values[kept].mean(), float(runs)
        if self._players:
            seen = [
                Observed(values[n], self._cases[n], self._players[n], doubts[n])
                for n in np.flatnonzero(kept)
            ]
            side = side_of(seen, Counter(one.stratum for one in seen), is_rate=True)
            mean, effective = side.mean, side.effective
        elif spread := mean * (1 - mean):
            effective = 1 / (1 / runs + doubts.sum() / runs**2 / spread)
        return mean * effective, effective


def _is_clear(high: _Drawn, low: _Drawn, level: float, *, by_panel: bool, ranked: bool) -> bool:
    """Say whether `high` is significantly above `low`, both with the dropouts and without them."""
    for ours, theirs in (
        (high.finished, low.finished),
        (np.ones_like(high.finished), np.ones_like(low.finished)),
    ):
        if not (ours.any() and theirs.any()):
            return False
        if ranked:
            a, b = high.passes(ours), low.passes(theirs)
            if a.rate <= b.rate or differ_p(a, b) >= level:
                return False
        elif not _is_higher(
            high.worth(ours, by_panel=by_panel), low.worth(theirs, by_panel=by_panel), level
        ):
            return False
    return True


def _is_higher(first: Worth, second: Worth, level: float) -> bool:
    """Say whether the first rate is significantly higher. A gap under one standard error is not."""
    both = (first[0] + second[0]) / (first[1] + second[1])
    gap = first[0] / first[1] - second[0] / second[1]
    if gap <= sqrt(max(0, both * (1 - both)) * (1 / first[1] + 1 / second[1])):
        return False
    return 2 * melded_p(first, second) < level
