"""The zone of agreement: the score vectors that reach consensus under some setting of the flags.

Sets of them are decision diagrams, so that they are counted without being listed.

A set is a node: it asks one variable, and has a child for each level. Equal nodes are shared.
"""

import ast
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, lru_cache, reduce
from itertools import pairwise, product
from math import prod

from annotation.core.base import Bounds, Outcomes, Settles
from annotation.core.conditions import COMPARISONS, CONSTANTS, Condition
from annotation.core.errors import TangledError
from annotation.games.statement.scenario import Member, StatementScenario

MAX_STEPS = 600_000
MAX_VARIABLES = 250

NONE, ALL = 0, 1

#: A number that depends on the scores: for each of its values, the set on which it has it.
Term = Mapping[int, int]

#: A condition, with the truth value that consent needs of it.
Demand = tuple[Condition, bool]


class Diagram:
    """A store of decision diagrams. Each node, an int, stands for a set of score vectors."""

    def __init__(self, sizes: Mapping[str, int], conditions: Iterable[Condition]) -> None:
        """Take each variable's number of levels. The conditions decide only their order."""
        if len(sizes) > MAX_VARIABLES:
            raise TangledError(f"A game may have at most {MAX_VARIABLES} scales and flags.")
        self._names = _narrow_order(list(sizes), conditions)
        self._sizes = [sizes[name] for name in self._names]
        self._nodes: list[tuple[int, tuple[int, ...]]] = [(len(sizes), ())] * 2
        self._known: dict[tuple[int, tuple[int, ...]], int] = {}
        self._joined: dict[tuple[int, int, int], int] = {}
        self._negated = {NONE: ALL, ALL: NONE}

    def where(self, condition: Condition, given: Mapping[str, Term] | None = None) -> int:
        """Return the set on which a condition holds. `given` defines any non-variables."""
        return self._truth(condition.tree, given or {})

    def at(self, name: str, level: int) -> int:
        """Return the set of vectors in which one variable is at this level."""
        place = self._names.index(name)
        return self._node(place, tuple(int(n == level) for n in range(self._sizes[place])))

    def all_of(self, sets: Iterable[int]) -> int:
        """Return the intersection of these sets."""
        return reduce(lambda a, b: self._join(NONE, a, b), self._deepest_first(sets), ALL)

    def any_of(self, sets: Iterable[int]) -> int:
        """Return the union of these sets."""
        return reduce(lambda a, b: self._join(ALL, a, b), self._deepest_first(sets), NONE)

    def outside(self, node: int) -> int:
        """Return the complement of a set."""
        if node not in self._negated:
            place, children = self._nodes[node]
            self._negated[node] = self._node(place, tuple(map(self.outside, children)))
        return self._negated[node]

    def for_some(self, name: str, node: int) -> int:
        """Return the vectors that are in the set at some level of this variable."""
        wanted = self._names.index(name)

        @cache
        def freed(node: int) -> int:
            place, children = self._nodes[node]
            if place < wanted:
                return self._node(place, tuple(map(freed, children)))
            return self.any_of(children) if place == wanted else node

        return freed(node)

    def how_many(self, sets: Iterable[int]) -> Term:
        """Map each count to the set of vectors that are in exactly so many of these sets."""
        exactly = [ALL]
        for node in self._deepest_first(sets):
            exactly = [
                self.any_of([self.all_of([same, self.outside(node)]), self.all_of([fewer, node])])
                for same, fewer in zip([*exactly, NONE], [NONE, *exactly], strict=True)
            ]
        return dict(enumerate(exactly))

    def size(self, node: int, over: Collection[str]) -> int:
        """Count a set's vectors over these variables, which must include all that it tests."""
        sizes = dict(zip(self._names, self._sizes, strict=True))
        whole = prod(sizes[name] for name in over)

        @cache
        def share(node: int) -> int:
            children = self._nodes[node][1]
            return sum(map(share, children)) // len(children) if children else whole * node

        return share(node)

    def best(self, node: int, weights: Mapping[str, int]) -> int | None:
        """Return the greatest weighted sum of any vector in a set, or None if it is empty."""
        weight = [weights.get(name, 0) for name in self._names]
        most = [max(0, w * (size - 1)) for w, size in zip(weight, self._sizes, strict=True)]

        @cache
        def shortfall(node: int) -> int:
            place, children = self._nodes[node]
            lost = (
                most[place] - weight[place] * level + shortfall(child)
                for level, child in enumerate(children)
                if child
            )
            return min(lost, default=0)

        return sum(most) - shortfall(node) if node else None

    def cheapest(self, node: int, cost: Callable[[str, int], float]) -> dict[str, int]:
        """Return the vector of a non-empty set whose levels have the lowest total cost."""
        costs = [
            [cost(name, level) for level in range(size)]
            for name, size in zip(self._names, self._sizes, strict=True)
        ]
        least = list(map(min, costs))

        @cache
        def extra(node: int) -> tuple[float, int]:
            place, children = self._nodes[node]
            ways = (
                (costs[place][level] - least[place] + extra(child)[0], level)
                for level, child in enumerate(children)
                if child
            )
            return min(ways, default=(0, 0))

        found = [own.index(low) for own, low in zip(costs, least, strict=True)]
        while node != ALL:
            place, children = self._nodes[node]
            found[place] = extra(node)[1]
            node = children[found[place]]
        return dict(zip(self._names, found, strict=True))

    def levels(self, node: int) -> dict[str, list[int]]:
        """Map each variable to the levels that it has somewhere in the set."""
        found: list[set[int]] = [set() for _ in self._names]
        edges, waiting = {(-1, node)}, [(-1, node)] if node else []
        while waiting:
            above, node = waiting.pop()
            place, children = self._nodes[node]
            for skipped in range(above + 1, place):
                found[skipped].update(range(self._sizes[skipped]))
            for level, child in enumerate(children):
                if child:
                    found[place].add(level)
                    if (place, child) not in edges:
                        edges.add((place, child))
                        waiting.append((place, child))
        return dict(zip(self._names, map(sorted, found), strict=True))

    def holds_within(self, node: int, bounds: Bounds) -> bool | None:
        """Return True if the set has every vector in the bounds, False if none, else None."""
        reached, waiting = {node}, [node]
        while waiting:
            place, children = self._nodes[waiting.pop()]
            low, high = bounds.get(self._names[place], (0, 0)) if children else (0, 0)
            new = set(children[low : high + 1]) - reached
            reached |= new
            waiting += new
        return None if {NONE, ALL} <= reached else ALL in reached

    def _deepest_first(self, sets: Iterable[int]) -> list[int]:
        return sorted(sets, key=lambda node: -self._nodes[node][0])

    def _node(self, place: int, children: tuple[int, ...]) -> int:
        """Return the shared node with these children, or the child if all are the same."""
        if children.count(children[0]) == len(children):
            return children[0]
        key = (place, children)
        if key not in self._known:
            self._known[key] = len(self._nodes)
            self._nodes.append(key)
        return self._known[key]

    def _join(self, decisive: int, a: int, b: int) -> int:
        """Intersect two sets if `decisive` is NONE, or unite them if it is ALL."""
        if a > b:
            a, b = b, a
        if a <= ALL or a == b:
            return a if a == decisive else b
        if (key := (decisive, a, b)) not in self._joined:
            if len(self._joined) >= MAX_STEPS:
                raise TangledError(
                    f"The rules are too tangled to count in {MAX_STEPS:,} steps. Let fewer rules "
                    "compare one scale with another, or tie fewer pairs of scales together."
                )
            (first, left), (second, right) = self._nodes[a], self._nodes[b]
            place = min(first, second)
            left = left if first == place else (a,) * len(right)
            right = right if second == place else (b,) * len(left)
            children = map(self._join, (decisive,) * len(left), left, right)
            self._joined[key] = self._node(place, tuple(children))
        return self._joined[key]

    def _truth(self, tree: ast.expr, given: Mapping[str, Term]) -> int:
        """Return the set on which a condition's syntax tree is true."""
        match tree:
            case ast.BoolOp(op=op, values=operands):
                combine = self.all_of if isinstance(op, ast.And) else self.any_of
                return combine(self._truth(operand, given) for operand in operands)
            case ast.UnaryOp(operand=operand):
                return self.outside(self._truth(operand, given))
            case ast.Compare(left=left, ops=ops, comparators=others):
                terms = [self._term(term, given) for term in (left, *others)]
                return self.all_of(
                    self.any_of(
                        self.all_of([a[x], b[y]])
                        for x, y in product(a, b)
                        if COMPARISONS[type(op)](x, y)
                    )
                    for op, (a, b) in zip(ops, pairwise(terms), strict=True)
                )
        return self._term(tree, given).get(1, NONE)

    def _term(self, tree: ast.expr, given: Mapping[str, Term]) -> Term:
        """Map each value that a name or a literal can have to the set on which it has it."""
        if not isinstance(tree, ast.Name):
            return {ast.literal_eval(tree): ALL}
        if tree.id in CONSTANTS:
            return {CONSTANTS[tree.id]: ALL}
        if tree.id in given:
            return given[tree.id]
        size = self._sizes[self._names.index(tree.id)]
        return {level: self.at(tree.id, level) for level in range(size)}


def _narrow_order(names: list[str], conditions: Iterable[Condition]) -> list[str]:
    """Order the variables greedily to keep the diagram small.

    Few variables at a time should still wait for one that shares a condition with them.
    """
    waits: dict[str, set[str]] = {name: set() for name in names}
    for condition in conditions:
        for name in (tied := waits.keys() & set(condition.names)):
            waits[name] |= tied - {name}
    order: list[str] = []

    def cost(name: str) -> tuple[int, int, int]:
        waiting = [waits[earlier] for earlier in order if name in waits[earlier]]
        freed = sum(len(rest) == 1 for rest in waiting)
        return bool(waits[name]) - freed, -len(waiting), len(waits[name])

    while len(order) < len(names):
        order.append(min((name for name in names if name not in order), key=cost))
        for rest in waits.values():
            rest.discard(order[-1])
    return order


def count_outcomes(scenario: StatementScenario, version: str) -> Outcomes:
    """Count a version's score vectors and those that reach consensus, with the best score."""
    return scenario.remembered(("count", version), lambda: count_without(scenario, version, None))


def count_without(scenario: StatementScenario, version: str, absent: str | None) -> Outcomes:
    """Count a version's outcomes as if the member `absent` had no vote."""
    diagram, zone = _zone(scenario, _demands(scenario, version, absent))
    return Outcomes(
        outcomes=prod(len(scenario.rubric.questions[scale].levels) for scale in scenario.weights),
        acceptable=diagram.size(zone, scenario.weights),
        best=diagram.best(zone, scenario.weights),
    )


def count_with(scenario: StatementScenario, version: str, more: Condition) -> int:
    """Count the outcomes that would be acceptable under one further rule."""
    diagram, zone = _zone(scenario, [*_demands(scenario, version), (more, True)])
    return diagram.size(zone, scenario.weights)


def strongest(scenario: StatementScenario, version: str) -> dict[str, int] | None:
    """Return the levels of the strongest acceptable text, with no needless flag, or None."""
    demands = _demands(scenario, version)
    diagram = new_diagram(scenario, (condition for condition, _ in demands))
    consensus = diagram.all_of(meeting(diagram, demand) for demand in demands)

    def cost(name: str, level: int) -> float:
        return level * (1 / (20 * MAX_VARIABLES) - scenario.weights.get(name, 0))

    return diagram.cheapest(consensus, cost) if consensus else None


def settles(scenario: StatementScenario, version: str) -> Settles | None:
    """Return a test of whether bounds on the scores decide consensus, and which way.

    Return None if every text has consensus, or no text can.
    """
    return scenario.remembered(("settles", version), lambda: _settles(scenario, version))


def _settles(scenario: StatementScenario, version: str) -> Settles | None:
    demands = _demands(scenario, version)
    diagram = new_diagram(scenario, (condition for condition, _ in demands))
    consensus = diagram.all_of(meeting(diagram, demand) for demand in demands)

    @lru_cache(maxsize=50_000)
    def within(*bounds: tuple[str, tuple[int, int]]) -> bool | None:
        return diagram.holds_within(consensus, dict(bounds))

    return None if consensus in {NONE, ALL} else lambda bounds: within(*bounds.items())


def open_levels(
    scenario: StatementScenario, version: str, member: str | None = None
) -> dict[str, list[int]]:
    """Map each scale to the levels at which some text is acceptable to all, or to `member`.

    Where a deadlock leaves no text acceptable, only the scales that are in it have no level.
    """
    own = [demands_of(one) for one in scenario.members_in(version) if one.name == member]
    return levels_under(scenario, own[0] if own else _demands(scenario, version))


def levels_under(scenario: StatementScenario, demands: list[Demand]) -> dict[str, list[int]]:
    """Map each scale to the levels at which some text meets these demands."""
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
    """List a member's rules and red lines, each with the truth value that consent needs.

    Following adds none: a member who follows accepts whenever the others do.
    """
    return [(r.holds, True) for r in member.rules] + [(line, False) for line in member.red_lines]


def new_diagram(scenario: StatementScenario, conditions: Iterable[Condition]) -> Diagram:
    sizes = {name: len(question.levels) for name, question in scenario.rubric.questions.items()}
    return Diagram(sizes, conditions)


def meeting(diagram: Diagram, demand: Demand) -> int:
    """Return the diagram node of the score vectors that meet a demand."""
    condition, wanted = demand
    holds = diagram.where(condition)
    return holds if wanted else diagram.outside(holds)


def _demands(scenario: StatementScenario, version: str, absent: str | None = None) -> list[Demand]:
    members = (member for member in scenario.members_in(version) if member.name != absent)
    chairs = [(rule.holds, True) for rule in scenario.chair.rules]
    return chairs + [demand for member in members for demand in demands_of(member)]


def _zone(scenario: StatementScenario, demands: list[Demand]) -> tuple[Diagram, int]:
    """Build the set of scale vectors that meet the demands under some setting of the flags.

    Each flag is eliminated from just the demands that name it, the least entangled first.
    """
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
    """Partition the demands so that no two groups share a scale."""
    groups: list[tuple[set[str], list[Demand]]] = []
    for demand in demands:
        scales, merged = set(demand[0].names) & scenario.weights.keys(), [demand]
        for group in [group for group in groups if group[0] & scales]:
            groups.remove(group)
            scales |= group[0]
            merged += group[1]
        groups.append((scales, merged))
    return groups
