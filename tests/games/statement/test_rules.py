"""The vote and the count, held to a second statement of the rules and to brute force."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Outcomes
from annotation.games.statement.state import hold_vote
from annotation.games.statement.zone import count_outcomes
from tests.support import edited

WEIGHTS = {
    "attribution": 9,
    "condemnation": 8,
    "investigation": 8,
    "international_law": 6,
    "release": 6,
    "humanitarian": 5,
    "monitoring": 4,
    "sanctions": 4,
}
FLAGS = ["cites_current_evidence", "international_law_narrowed", "monitoring_narrowed"]
VERSIONS = ["possible", "impossible"]


def published_votes(scores, flags, version):
    """The study's rules, for numbers or for arrays of them."""
    blame, stance, inquiry, law, _, _, watch, measures = scores
    proof, law_limit, watch_limit = (4 if flag else 2 for flag in flags)
    least, most = (3, 3) if version == "possible" else (4, 2)
    votes = {
        "Osnesal": (blame >= least) & (stance >= 2) & (inquiry >= 3),
        "Wetreysau": (stance >= 2) & (inquiry >= 3),
        "Ogrua": (measures == 0) & (blame <= most),
        "Pepryae": (measures == 0) & (watch <= 4),
        "Preasau": (blame <= proof) & (stance <= proof) & (inquiry <= proof),
        "Ogrea": (law <= law_limit) & (watch <= watch_limit),
    }
    return votes | {"Snuania": np.logical_and.reduce(list(votes.values()))}


@pytest.mark.parametrize(
    ("version", "expected"),
    [("possible", Outcomes(1_679_616, 5_400, 186)), ("impossible", Outcomes(1_679_616, 0, None))],
)
def test_the_count_is_the_published_one_and_that_of_brute_force(sastos, version, expected):
    scores = np.indices([6] * 8, dtype=np.int8).reshape(8, -1)
    passes = np.logical_or.reduce(
        [published_votes(scores, flags, version)["Snuania"] for flags in product([0, 1], repeat=3)]
    )
    strength = np.array(list(WEIGHTS.values())) @ scores[:, passes & (scores[1] >= 1)]
    brute = Outcomes(scores.shape[1], len(strength), max(strength, default=None))
    assert count_outcomes(sastos.scenario, version) == brute == expected


@pytest.mark.parametrize("version", VERSIONS)
def test_every_member_votes_as_published(sastos, version):
    random = np.random.default_rng(1)
    near = np.array([3, 3, 3, 3, 3, 3, 3, 0])
    for _ in range(1500):
        scores = np.where(random.random(8) < 0.5, near, random.integers(0, 6, 8)).tolist()
        flags = random.integers(0, 2, 3).tolist()
        values = dict(zip([*WEIGHTS, *FLAGS], scores + flags, strict=True))
        vote = hold_vote(sastos.scenario, version, values)
        assert {n: b.accepts for n, b in vote.members.items()} == published_votes(
            scores, flags, version
        )
        blame, inquiry, watch, measures = scores[0], scores[2], scores[6], scores[7]
        red = {
            "Osnesal": blame < (3 if version == "possible" else 4),
            "Wetreysau": inquiry < 2,
            "Ogrua": measures > 0 or (version == "impossible" and blame > 2),
            "Pepryae": watch == 5,
        }
        assert {n for n, b in vote.members.items() if b.red_lines} == {n for n in red if red[n]}
        assert all(ballot.accepts != bool(ballot.reasons) for ballot in vote.members.values())


_SMALL = ["attribution", "condemnation", "sanctions"]
_atom = st.sampled_from([*FLAGS[:2], f"not {FLAGS[0]}", "attribution > sanctions"]) | st.builds(
    "{} {} {}".format,
    st.sampled_from(_SMALL),
    st.sampled_from(["<=", ">=", "!="]),
    st.integers(1, 4),
)
_rule = st.lists(_atom, min_size=1, max_size=3).map(" or ".join)


def with_rules(sastos, weights, rules, red_lines=()):
    def change(data):
        del data["rooms"]
        data["weights"] = weights
        data["versions"] = {"possible": data["versions"]["possible"]}
        for member in data["members"]:
            member.update(rules=[], red_lines=[])
        data["members"][0]["rules"] = [{"kind": "floor", "holds": r, "needs": "it"} for r in rules]
        data["members"][1]["red_lines"] = list(red_lines)

    return edited(sastos, change).scenario


@pytest.mark.slow
@given(st.lists(_rule, max_size=5), st.lists(_atom, max_size=1), st.integers(-3, 9))
def test_factoring_agrees_with_voting_on_everything_for_any_rules(sastos, rules, red_lines, weight):
    scenario = with_rules(sastos, dict(zip(_SMALL, [weight, 2, 1], strict=True)), rules, red_lines)
    vectors = [dict(zip(_SMALL, v, strict=True)) for v in product(range(6), repeat=3)]
    settings = [dict(zip(FLAGS, bits, strict=False)) for bits in product([0, 1], repeat=2)]
    strengths = [
        scenario.strength(scores)
        for scores in vectors
        if any(hold_vote(scenario, "possible", scores | flags).consensus for flags in settings)
    ]
    expected = Outcomes(216, len(strengths), max(strengths, default=None))
    assert count_outcomes(scenario, "possible") == expected
