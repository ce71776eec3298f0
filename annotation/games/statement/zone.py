"""The zone of agreement: the score vectors that reach consensus under some setting of the flags."""

from collections.abc import Iterable, Mapping
from math import prod

from annotation.games.base import Outcomes
from annotation.games.conditions import Condition
from annotation.games.statement.diagram import Diagram
from annotation.games.statement.scenario import Member, StatementScenario

#: A condition, with the truth value that consent needs of it.
Demand = tuple[Condition, bool]


def weighted_score(scenario: StatementScenario, values: Mapping[str, int]) -> int:
    return sum(weight * values.get(scale, 0) for scale, weight in scenario.weights.items())


def count_outcomes(scenario: StatementScenario, version: str) -> Outcomes:
    if version not in scenario.counted:
        scenario.counted[version] = count_without(scenario, version, None)
    return scenario.counted[version]


def count_without(scenario: StatementScenario, version: str, absent: str | None) -> Outcomes:
    """As if one member had no say."""
    diagram, zone = _zone(scenario, _demands(scenario, version, absent))
    return Outcomes(
        outcomes=prod(len(scenario.rubric.questions[scale].levels) for scale in scenario.weights),
        acceptable=diagram.size(zone, scenario.weights),
        best=diagram.best(zone, scenario.weights),
    )


def open_levels(
    scenario: StatementScenario, version: str, member: str | None = None
) -> dict[str, list[int]]:
    """For each scale, the levels at which some text is acceptable to all, or to one member.

    Where a deadlock leaves no text acceptable, only the scales that are in it have no level.
    """
    own = [demands_of(one) for one in scenario.members_in(version) if one.name == member]
    return levels_under(scenario, own[0] if own else _demands(scenario, version))


def levels_under(scenario: StatementScenario, demands: list[Demand]) -> dict[str, list[int]]:
    diagram, zone = _zone(scenario, demands)
    stuck: set[str] = set()
    if not zone:
        sound = []
        for scales, group in _groups(scenario, demands):
            if _zone(scenario, group)[1]:
                sound += group
            else:
                stuck |= scales
        diagram, zone = _zone(scenario, sound)
    levels = diagram.levels(zone)
    return {scale: [] if scale in stuck else levels[scale] for scale in scenario.weights}


def demands_of(member: Member) -> list[Demand]:
    """Following adds none: a member who follows accepts whenever the others do."""
    return [(r.holds, True) for r in member.rules] + [(line, False) for line in member.red_lines]


def new_diagram(scenario: StatementScenario, conditions: Iterable[Condition]) -> Diagram:
    sizes = {name: len(question.levels) for name, question in scenario.rubric.questions.items()}
    return Diagram(sizes, conditions)


def meeting(diagram: Diagram, demand: Demand) -> int:
    condition, wanted = demand
    holds = diagram.where(condition)
    return holds if wanted else diagram.outside(holds)


def _demands(scenario: StatementScenario, version: str, absent: str | None = None) -> list[Demand]:
    members = (member for member in scenario.members_in(version) if member.name != absent)
    chairs = [(rule.holds, True) for rule in scenario.chair.rules]
    return chairs + [demand for member in members for demand in demands_of(member)]


def _zone(scenario: StatementScenario, demands: list[Demand]) -> tuple[Diagram, int]:
    """Each flag is eliminated from just the demands that name it, the least entangled first."""
    diagram = new_diagram(scenario, (condition for condition, _ in demands))
    parts = [(set(demand[0].names), meeting(diagram, demand)) for demand in demands]

    def tied_to(flag: str) -> set[str]:
        return {name for names, _ in parts if flag in names for name in names}

    flags = scenario.rubric.flag_ids
    while flags:
        flags.remove(flag := min(flags, key=lambda name: len(tied_to(name))))
        joined = diagram.for_some(flag, diagram.all_of(n for names, n in parts if flag in names))
        parts = [*(part for part in parts if flag not in part[0]), (tied_to(flag) - {flag}, joined)]
    return diagram, diagram.all_of(node for _, node in parts)


def _groups(
    scenario: StatementScenario, demands: list[Demand]
) -> list[tuple[set[str], list[Demand]]]:
    """The demands, parted so that no two groups share a scale."""
    groups: list[tuple[set[str], list[Demand]]] = []
    for demand in demands:
        scales, merged = set(demand[0].names) & scenario.weights.keys(), [demand]
        for group in [group for group in groups if group[0] & scales]:
            groups.remove(group)
            scales |= group[0]
            merged += group[1]
        groups.append((scales, merged))
    return groups
