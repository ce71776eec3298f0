"""The decision diagram, held to brute force and to counts that are known in closed form."""

import json
from itertools import combinations, product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Outcomes
from annotation.core.errors import ScenarioError
from annotation.games.statement import zone
from annotation.games.statement.flaws import flaws
from annotation.games.statement.pages import zone_of
from annotation.games.statement.state import hold_vote, write_comments
from annotation.games.statement.zone import (
    count_outcomes,
    count_without,
    open_levels,
)
from annotation.scenarios import restore
from benchmarks.scenario_check import made_up

SCALES, FLAGS = ["s0", "s1", "s2"], ["f0", "f1"]
_scale, _sign = st.sampled_from(SCALES), st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
_atom = st.sampled_from([*FLAGS, "not f0", "f0 == f1", "0 < s1 <= s2"]) | st.builds(
    "{} {} {}".format, _scale, _sign, _scale | st.integers(0, 3)
)
_condition = st.recursive(
    _atom,
    lambda inner: st.builds(
        "({} {} {})".format, inner, st.sampled_from(["or", "or", "and"]), inner
    ),
    max_leaves=4,
)
_levels = st.lists(st.integers(2, 4), min_size=3, max_size=3)
_members = st.lists(st.lists(_condition, max_size=2), min_size=2, max_size=3)


def scenario_of(data):
    return restore(json.dumps(data)).scenario


def every_case(levels):
    ranges = map(range, [*levels, 2, 2])
    return [dict(zip(SCALES + FLAGS, case, strict=True)) for case in product(*ranges)]


@pytest.mark.slow
@given(_levels, _members, st.lists(_atom, max_size=1), st.integers(-3, 3))
def test_counts_best_scores_and_open_levels_are_those_of_brute_force(levels, members, red, weight):
    data = made_up(levels, 2, members)
    data["weights"]["s0"], data["members"][1]["red_lines"] = weight, red
    scenario = scenario_of(data)
    votes = [(case, hold_vote(scenario, "possible", case).members) for case in every_case(levels)]

    def passing(*names):
        return [case for case, ballots in votes if all(ballots[n].accepts for n in names)]

    def outcomes(cases):
        best = max((scenario.strength(case) for case in cases), default=None)
        return Outcomes(len(votes) // 4, len({tuple(c[s] for s in SCALES) for c in cases}), best)

    first, *rest = names = [member.name for member in scenario.members]
    assert count_outcomes(scenario, "possible") == outcomes(passing(*names))
    assert count_without(scenario, "possible", first) == outcomes(passing(*rest))
    for who, cases in ((None, passing(*names)), (first, passing(first))):
        if cases:
            expected = {scale: sorted({case[scale] for case in cases}) for scale in SCALES}
            assert open_levels(scenario, "possible", who) == expected


@pytest.mark.slow
@given(_levels, _members, _atom, st.sampled_from(["", "not "]), st.integers(0, 3), st.booleans())
def test_a_fragment_is_called_dead_exactly_if_no_scores_fire_it(
    levels, members, atom, no, n, waits
):
    data = made_up(levels, 2, members)
    data["members"][0]["follows"] = waits
    when = f"{atom} and {no}satisfied and others_satisfied == {n}"
    fragment = {"kind": "reminder", "when": when, "text": "Here."}
    data["rounds"][0]["assembled"]["Member 0"]["fragments"] = [fragment]
    scenario = scenario_of(data)
    letters = (write_comments(scenario, "possible", 1, c).letters[0] for c in every_case(levels))
    dead = ("rounds", 0, "assembled", "Member 0", "fragments", 0, "when") in dict(flaws(scenario))
    assert dead != any("Here." in letter.text for letter in letters)


def test_a_chain_through_twelve_scales_and_twenty_two_flags():
    chain = [[f"s{n} <= s{n + 1} or f{n}", f"not f{n} or f{n + 11}"] for n in range(11)]
    scenario = scenario_of(made_up([6] * 12, 22, [*chain, [f"not f{n + 11}" for n in range(11)]]))
    assert count_outcomes(scenario, "possible") == Outcomes(6**12, comb(17, 5), 5 * 78)


def test_a_deadlock_closes_only_its_own_scales():
    scenario = scenario_of(made_up([3] * 3, 0, [["s0 > s1", "s2 > 0"], ["s1 > s0"]]))
    assert open_levels(scenario, "possible") == {"s0": [], "s1": [], "s2": [1, 2]}


def test_rules_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(zone, "MAX_STEPS", 5_000)
    rules = [f"s{a} != s{b}" for a, b in combinations(range(12), 2)]
    with pytest.raises(ScenarioError, match="too tangled to count in 5,000 steps"):
        count_outcomes(scenario_of(made_up([11] * 12, 0, [rules])), "possible")


def test_who_binds(sastos):
    zone = zone_of(sastos.scenario, "possible")
    assert zone.scales.rows[0] == [
        "Attribution",
        "3",
        "Osnesal (0 to 2)\nOgrua (4)\nOgrua, Preasau (5)",
    ]
    assert zone.members.rows[0] == ["Osnesal", "21,600", "300% wider", "186"]
    assert zone.members.rows[-1][:3] == ["Snuania", "5,400", "no change"]
