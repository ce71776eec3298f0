"""Count the score vectors that reach consensus, without listing them.

Consensus is a conjunction, so scales that share no rule can be counted apart. Flags tie those
groups together, since one setting of the flags must serve them all. So each group is tallied by
the set of settings under which it passes, held as a bit mask, and groups combine by intersection.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod
from operator import and_, or_

from annotation.errors import ScenarioError
from annotation.games.base import Outcomes
from annotation.games.conditions import Condition
from annotation.games.statement.scenario import StatementScenario

MAX_CASES = 2_000_000

#: For each set of flag settings: how many vectors pass under exactly those, and the best score.
_Tally = dict[int, tuple[int, int]]


@dataclass
class _Group:
    scales: set[str]
    #: Each condition, with the truth value that consensus needs of it.
    demands: list[tuple[Condition, bool]]


def weighted_score(scenario: StatementScenario, values: Mapping[str, int]) -> int:
    return sum(weight * values.get(scale, 0) for scale, weight in scenario.weights.items())


def count_outcomes(scenario: StatementScenario, version: str) -> Outcomes:
    if version not in scenario.counted:
        scenario.counted[version] = _count(scenario, version)
    return scenario.counted[version]


def open_levels(
    scenario: StatementScenario, version: str, member: str | None = None
) -> dict[str, list[int]]:
    """For each scale, the levels at which some text is acceptable to all, or to one member.

    Where a deadlock leaves no text acceptable, only the scales that are in it have no level.
    """
    groups = _groups(scenario, version, member)
    settings = _settings(scenario, groups)
    masks: list[dict[tuple[str, int], int]] = []
    for group in groups:
        masks.append(defaultdict(int))
        for scores, mask in _cases(scenario, group, settings):
            for level in scores.items():
                masks[-1][level] |= mask
    passable = (reduce(or_, found.values(), 0) for found in masks)
    shared = reduce(and_, filter(None, passable), -1)
    reached = sorted(level for found in masks for level, mask in found.items() if mask & shared)
    return {scale: [n for name, n in reached if name == scale] for scale in scenario.weights}


def _levels(scenario: StatementScenario, scale: str) -> int:
    return len(scenario.rubric.questions[scale].levels)


def _settings(scenario: StatementScenario, groups: list[_Group]) -> list[dict[str, int]]:
    named = {name for group in groups for condition, _ in group.demands for name in condition.names}
    flags = [flag for flag in scenario.rubric.flag_ids if flag in named]
    for group in groups:
        if prod(_levels(scenario, scale) for scale in group.scales) * 2 ** len(flags) > MAX_CASES:
            raise ScenarioError(
                f"The rules tie {', '.join(sorted(group.scales))} and {len(flags)} flags into more "
                f"than {MAX_CASES:,} cases. Split a rule that names many scales into several."
            )
    return [dict(zip(flags, bits, strict=True)) for bits in product((0, 1), repeat=len(flags))]


def _count(scenario: StatementScenario, version: str) -> Outcomes:
    groups = _groups(scenario, version)
    settings = _settings(scenario, groups)
    total: _Tally = {2 ** len(settings) - 1: (1, 0)}
    for group in groups:
        cases = _cases(scenario, group, settings)
        part = _tally((mask, 1, weighted_score(scenario, scores)) for scores, mask in cases)
        total = _tally(
            (mask & other, count * more, best + extra)
            for mask, (count, best) in total.items()
            for other, (more, extra) in part.items()
        )
    return Outcomes(
        outcomes=prod(_levels(scenario, scale) for scale in scenario.weights),
        acceptable=sum(count for count, _ in total.values()),
        best=max((best for _, best in total.values()), default=None),
    )


def _groups(scenario: StatementScenario, version: str, only: str | None = None) -> list[_Group]:
    # A member who follows adds nothing by following: it accepts whenever the others do.
    demands = [(rule.holds, True) for rule in scenario.chair.rules if only is None]
    for member in (m for m in scenario.members_in(version) if only in {None, m.name}):
        demands += [(rule.holds, True) for rule in member.rules]
        demands += [(line, False) for line in member.red_lines]
    groups = [_Group({scale}, []) for scale in scenario.weights]
    for condition, wanted in demands:
        merged = _Group(set(condition.names) & scenario.weights.keys(), [(condition, wanted)])
        for group in [group for group in groups if group.scales & merged.scales]:
            groups.remove(group)
            merged.scales |= group.scales
            merged.demands += group.demands
        groups.append(merged)
    return groups


def _cases(
    scenario: StatementScenario, group: _Group, settings: list[dict[str, int]]
) -> Iterator[tuple[dict[str, int], int]]:
    scales = sorted(group.scales)
    for vector in product(*(range(_levels(scenario, scale)) for scale in scales)):
        scores = dict(zip(scales, vector, strict=True))
        mask = sum(
            1 << bit
            for bit, flags in enumerate(settings)
            if all(rule.holds(scores | flags) == wanted for rule, wanted in group.demands)
        )
        yield scores, mask


def _tally(cases: Iterator[tuple[int, int, int]]) -> _Tally:
    tally: _Tally = {}
    for mask, count, best in cases:
        if mask:
            counted, top = tally.get(mask, (0, best))
            tally[mask] = (counted + count, max(top, best))
    return tally
