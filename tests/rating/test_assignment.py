"""Raters join, skip and quit at random, and work at their own speeds."""

import math
import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.rating.dealing import Chooser, available

ITEMS = 120
#: In items, by raters an item. Three at a time leave fewer ways to even up one pair.
BOUND = {2: 1.5, 3: 7}


def choose(rater, holders, items, per_item, raters, luck):
    item = Chooser(rater, holders, per_item, raters).take(items, luck)
    holders[item].remove(rater)  # They may yet skip it.
    return item


def simulate(raters, per_item, seed, pick=choose):
    """After each step, gives who has rated each item and what each rater was dealt."""
    luck = random.Random(seed)
    holders = {str(n): set() for n in range(ITEMS)}
    share = math.ceil(ITEMS * per_item / raters)
    people = [f"rater {n}" for n in range(raters)]
    joins = {name: luck.choice([0, luck.randrange(ITEMS)]) for name in people}
    quits = {name: luck.choice([share, luck.randrange(1, share)]) for name in people}
    speeds = {name: luck.uniform(1, 3) for name in people}
    dealt = {name: set() for name in people}
    step = 0
    while working := [name for name in people if len(dealt[name]) < quits[name]]:
        step = max(step + 1, min(joins[name] for name in working))
        present = [name for name in working if joins[name] <= step]
        [name] = luck.choices(present, [speeds[name] for name in present])
        items = available(name, holders, dealt[name], per_item)
        if not items:
            quits[name] = 0
            continue
        item = pick(name, holders, items, per_item, raters, luck)
        dealt[name].add(item)
        skipped = luck.random() < 0.1
        abandoned = len(dealt[name]) == quits[name] < share
        if not (skipped or abandoned):
            holders[item].add(name)
        yield holders, dealt


def imbalance(holders, dealt, per_item):
    """How far the worst pair is from its due share of the slower one's items.

    An item that one of them rated and the other refused is a shortfall that no dealing can mend.
    """
    rated = {
        name: {item for item in items if name in holders[item]} for name, items in dealt.items()
    }
    gaps = []
    for a, b in combinations(dealt, 2):
        due = (per_item - 1) / (len(dealt) - 1) * min(len(rated[a]), len(rated[b]))
        shared, met = len(rated[a] & rated[b]), len(dealt[a] & dealt[b] & (rated[a] | rated[b]))
        gaps += [shared - due, due - met]
    return max(gaps)


@pytest.mark.slow
@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(2, 3), st.integers(0, 10**6))
def test_overlap_is_balanced_whenever_people_stop(raters, per_item, seed):
    per_item = min(per_item, raters)
    for holders, dealt in simulate(raters, per_item, seed):
        assert max(map(len, holders.values())) <= per_item
        assert imbalance(holders, dealt, per_item) <= BOUND[per_item]


def test_dealing_at_random_would_fail_that_test():
    def any_item(rater, holders, items, per_item, raters, luck):
        return luck.choice(items)

    assert max(imbalance(*step, 2) for step in simulate(3, 2, 1, any_item)) > 4 * BOUND[2]
