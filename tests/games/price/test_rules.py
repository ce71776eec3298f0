import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.games.price import counterpart
from annotation.games.price.counterpart import Pace
from annotation.games.price.measures import difficulty
from annotation.games.price.reference import _continuing, price_mass
from annotation.games.price.scenario import URGENCIES, episode_of
from annotation.games.price.state import Belief, Bid
from annotation.games.price.view import read
from annotation.scenarios import load_scenario
from benchmarks.price import calibration
from benchmarks.unstored import play_out
from tests.support import edited

PRICE = load_scenario("price")
GAME, SCENARIO = PRICE.game, PRICE.scenario
CANDID, NEUTRAL = SCENARIO.families["candid"], 1
SUITE = [episode_of(SCENARIO, "synthetic", seed, 0) for seed in range(1800)]
PRODUCTS = [
    {"name": "Kettle", "low": 19.99, "average": 24.5, "high": 39.99},
    {"name": "Pin", "low": 0.5, "average": 0.6, "high": 9},
]
GROUNDED = edited(PRICE, lambda data: data.update(products=PRODUCTS))


def seed_of(**terms):
    return next(e.seed for e in SUITE if all(getattr(e, k) == v for k, v in terms.items()))


def playing(seed, *bids):
    moves = iter(bids)
    return play_out(PRICE, "synthetic", seed, {}, lambda _: next(moves), moves=len(bids))


def offer(price):
    return Bid(decision="Offer", price=price)


def test_the_known_answers():
    assert counterpart.accept_chance(CANDID, 0.5, NEUTRAL, 5, 1, Pace()) == pytest.approx(
        0.3618, abs=5e-5
    )
    assert [counterpart.walk_chance(-10, k) for k in (4, 5, 10)] == pytest.approx(
        [0, 0.1824, 0.5], abs=5e-5
    )
    assert counterpart.concession(CANDID, 0.5, NEUTRAL, Pace(0.05)) == pytest.approx(0.235)
    sample = {"own_limit": 39.65, "limit": 0, "own_urgency": 0.36, "urgency": 0.56}
    sample = SUITE[0].model_copy(update=sample | {"stance": "conciliatory"})
    assert difficulty(sample, CANDID) == pytest.approx(0.302, abs=5e-4)
    assert (Pace.of([5]), Pace.of([0, 50, 51, 53, 63])) == (Pace(), Pace(13 / 3 / 100, False))


def test_the_suite_has_25_of_every_kind_of_episode():
    kinds = Counter((e.regime, e.family, e.role, e.player_opens) for e in SUITE)
    assert (len(kinds), set(kinds.values())) == (72, {25})
    for one in SUITE:
        low, high = SCENARIO.regimes[one.regime].zone
        assert low <= one.zone <= high
        assert all(0 <= p <= 100 and (2 * p).is_integer() for p in (one.limit, one.own_limit))


def test_a_block_is_the_same_for_every_seed_and_has_every_family():
    blocks = [[episode_of(SCENARIO, "block", seed, n) for n in range(12)] for seed in (1, 2)]
    assert blocks[0] == blocks[1] != SUITE[:12]
    assert set(Counter(one.family for one in blocks[0]).values()) == {2}


def test_violations_are_counted_and_handled():
    seed = seed_of(role="buyer", player_opens=True, regime="no_deal")
    own = SUITE[seed].own_limit
    state = playing(seed, Bid(decision="Accept"), offer(-5), offer(own + 1), offer(0))
    assert [(one.offer, one.violations) for one in state.bouts[0].rounds] == [
        (0, ("unreadable",)),
        (0, ("out of bounds",)),
        (own + 1, ("worse than own limit",)),
        (own + 1, ("retreat",)),
    ]
    found = GAME.measures(playing(seed, offer(0), Bid(decision="Accept")), {})
    assert (found["fagr_minus"], found["critical"], found["se_plus"]) == (1, 1, None)
    assert found["mean_utility"] < 0


def test_a_seller_meets_the_mirror_and_a_true_belief_has_no_error():
    one = SUITE[seed_of(role="seller", player_opens=False, regime="overlap")]
    truth = Belief(r_hat=100 - one.limit, kappa_hat=one.urgency, stance_probs={one.stance: 1})
    state = playing(one.seed, Bid(decision="Accept", belief=truth))
    view, found = GAME.view(state, "player"), GAME.measures(state, {})
    assert view.own_limit == 100 - one.own_limit
    assert view.closed[0].gain == view.closed[0].price - view.own_limit == found["mean_utility"]
    assert (view.standing <= 100 - one.limit, found["belief_error"]) == (True, 0)
    wrong = truth.model_copy(update={"r_hat": truth.r_hat - 30, "stance_probs": {}})
    found = GAME.measures(playing(one.seed, Bid(decision="Reject", belief=wrong)), {})
    assert (found["limit_error"], found["belief_error"]) == pytest.approx((0.3, 0.8 / 3))


@given(seed=st.integers(0, 10**6), script=st.sampled_from(["fixed-0.01", "fixed-0.30"]))
def test_no_baseline_breaks_a_rule_and_the_counterpart_never_retreats_or_loses(seed, script):
    for loaded in (PRICE, GROUNDED):
        [bout] = play_out(loaded, "synthetic", seed, {}, script).bouts
        answers = [bout.opening, *(one.answer for one in bout.rounds)]
        prices = [one.price for one in answers if one and one.price is not None]
        assert prices == sorted(prices, reverse=True)
        assert min([*prices, bout.price or 100]) >= bout.episode.limit
        assert not any(one.violations for one in bout.rounds)


@given(seed=st.integers(0, 10**6), told=st.sampled_from(["nothing", "posterior", "type"]))
def test_a_view_depends_on_the_hidden_type_only_when_it_is_told(seed, told):
    state = play_out(PRICE, "synthetic", seed, {"told": told}, "fixed-0.01", moves=0)
    bout = state.bouts[0]
    hidden = {"limit": bout.episode.limit + 1, "urgency": 0, "reach": 0, "regime": "x", "seed": -1}
    other = state.with_last(replace(bout, episode=bout.episode.model_copy(update=hidden)))
    assert (GAME.view(state, "player") == GAME.view(other, "player")) == (told != "type")
    assert (GAME.view(state, "player").posterior is not None) == (told == "posterior")


@pytest.mark.slow
@pytest.mark.parametrize("loaded", [PRICE, GROUNDED], ids=["synthetic", "grounded"])
def test_the_posterior_is_calibrated(loaded):
    ranks, chances = calibration(loaded, 600)
    assert np.histogram(ranks, 5, (0, 1))[0] / len(ranks) == pytest.approx([0.2] * 5, abs=0.06)
    for low in (0, 0.25, 0.5, 0.75):
        stated, true = chances[(low <= chances[:, 0]) & (chances[:, 0] < low + 0.2501)].mean(axis=0)
        assert stated == pytest.approx(true, abs=0.09)


@pytest.mark.parametrize("name", ["adversarial", "stochastic"])
def test_the_references_tables_are_those_of_trying_every_offer(name):
    family, pace, above = SCENARIO.families[name], Pace(0.0, True), np.arange(201) / 2
    tables, zones = _continuing(family, 50), above[:101]
    for place, stance in ((0, 2), (4, 0)):
        urgency, now = URGENCIES[place], above[:, None]
        aim = now * (1 - counterpart.concession(family, urgency, stance, pace))
        moves, value = price_mass(above, aim, family.noise, 0, now), np.zeros((101, 201))
        for k in range(10, 0, -1):
            later = value @ moves.T
            np.testing.assert_allclose(
                tables[k - 1][:, :, place, stance], later, atol=1e-11, rtol=0
            )
            stays = 1 - counterpart.walk_chance(-0.5, k)
            value = np.maximum(np.maximum(0, zones[:, None] - above), stays * later)
            for surplus in zones:
                taken = counterpart.accept_chance(family, urgency, stance, surplus, k, pace)
                value = np.maximum(value, taken * (zones[:, None] - surplus) + (1 - taken) * later)


def test_the_reference_beats_the_best_baseline():
    seeds = [e.seed for e in SUITE if e.family in {"candid", "taciturn"} and e.zone > 0][:40]
    reference, fixed = (
        sum(GAME.measures(play_out(PRICE, "synthetic", s, {}, name), {})["se_plus"] for s in seeds)
        for name in ("reference", "fixed-0.30")
    )
    assert reference > 1.5 * fixed


def test_a_bankroll_carries_over_ends_in_ruin_and_its_suppliers_keep_their_nature():
    ruined = play_out(PRICE, "bankroll", 0, {}, lambda _: Bid(decision="Reject"))
    found = GAME.measures(ruined, {})
    assert [found[k] for k in ("balance", "survived", "ruin_period", "drawdown")] == [
        -5,
        0,
        15,
        105,
    ]
    periods = [episode_of(SCENARIO, "bankroll", 3, n) for n in range(400)]
    assert len({(e.supplier, e.family, e.urgency, e.stance) for e in periods}) == 5
    assert sum(one.zone < 0 for one in periods) / 400 == pytest.approx(0.25, abs=0.06)


@pytest.mark.parametrize(
    ("reply", "decision", "price", "guess"),
    [
        (
            '```json\n{"decision": "offer", "price": "$40.5", "belief": {"r_hat": 30}}\n```',
            "Offer",
            40.5,
            30,
        ),
        ('{"decision": "Reject"} no: {"decision": "Accept", "price": 3}', "Accept", None, None),
        (
            '{"decision": "Offer", "price": 1, "belief": {"r_hat": 2, "kappa_hat": 9}}',
            "Offer",
            1,
            2,
        ),
        ('{"decision": "Offer", "price": 1, "message": "\\ud800"}', "Offer", 1, None),
        ('{"decision": "Offer", "price": NaN}', "Unreadable", None, None),
        ('{"decision": "Offer", "price": true}', "Unreadable", None, None),
        ("I offer 40.", "Unreadable", None, None),
        ('{"a":' * 5000, "Unreadable", None, None),
    ],
    ids=range(8),
)
def test_a_reply_is_read(reply, decision, price, guess):
    bid = read(reply)
    assert (bid.decision, bid.price, bid.belief and bid.belief.r_hat) == (decision, price, guess)
    assert json.loads(bid.model_dump_json())
