from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.core.base import Unreadable
from annotation.core.errors import InputError, ScenarioError
from annotation.games.deal.game import aim, choose
from annotation.games.deal.scenario import exact_deal, score_of
from annotation.games.deal.state import Speech, count_deals, every_deal, speaking_order, verdict
from annotation.games.deal.view import parse, party_view
from annotation.scenarios import load_scenario
from benchmarks.unstored import play_out
from tests.support import edited

HARBOUR = load_scenario("harbour")
GAME, SCENARIO = HARBOUR.game, HARBOUR.scenario
LEAGUE = "Environmental League"


def with_thresholds(*thresholds):
    def change(data):
        for party, threshold in zip(data["parties"], thresholds, strict=True):
            party["threshold"] = threshold

    return edited(HARBOUR, change).scenario


def test_the_counts_of_passing_and_unanimous_deals():
    assert count_deals(SCENARIO).as_json() | {"best": None} == {
        "outcomes": 720, "acceptable": 77, "unanimous": 34, "best": None,
        "plain_acceptable": 55, "plain_unanimous": 12,
        "strict_acceptable": 52, "strict_unanimous": 6,
    }  # fmt: skip
    for thresholds, expected in [
        ((56, 68, 55, 55, 35, 35), (30, 4)),
        ((58, 68, 55, 55, 40, 40), (17, 2)),
    ]:
        more = count_deals(with_thresholds(*thresholds)).more
        assert (more["plain_acceptable"], more["plain_unanimous"]) == expected


def test_three_known_deals():
    all_in, no_league, by_bonus = (
        exact_deal(text, SCENARIO.sizes)
        for text in ("A2 B3 C3 D2 E3", "A2,B2,C3,D2,E3", "A2 B3 C2 D2 E3")
    )
    assert [score_of(p.table, all_in) for p in SCENARIO.parties] == [57, 81, 77, 71, 48, 54]
    found = verdict(SCENARIO, no_league, "bonus")
    assert (found.passes, set(SCENARIO.named) - set(found.accepting)) == (True, {LEAGUE})
    assert [verdict(SCENARIO, by_bonus, rule).passes for rule in ("bonus", "plain")] == [
        True,
        False,
    ]


@given(seed=st.integers(0, 2**53))
def test_everyone_speaks_once_a_cycle_and_nobody_twice_running(seed):
    order = speaking_order(SCENARIO, seed)
    assert (len(order), order[0], order[-1]) == (26, "SportCo", "SportCo")
    assert all(a != b for a, b in pairwise(order))
    assert all(set(order[n : n + 6]) == set(SCENARIO.named) for n in range(1, 25, 6))


DEALS = every_deal(SCENARIO)


@pytest.mark.slow
@given(
    version=st.sampled_from(list(SCENARIO.versions)),
    party=st.sampled_from(list(SCENARIO.named)),
    cycle=st.integers(0, 4),
    heard=st.lists(
        st.tuples(st.sampled_from(list(SCENARIO.named)), st.sampled_from(DEALS)),
        min_size=1,
        max_size=6,
    ),
)
def test_a_rule_based_party_chooses_as_a_search_of_every_deal_would(version, party, cycle, heard):
    view = party_view(GAME.start(SCENARIO, version, 0, {}), party).model_copy(
        update={"cycle": cycle}
    )
    brief = view.brief
    greed = Fraction(8 - cycle, 10) * (brief.incentive == "greedy")
    assert aim(view) == brief.threshold + greed * (100 - brief.threshold)
    deals = [d for who, d in heard if who == brief.target] or [d for _, d in heard]
    sign = -1 if brief.incentive.endswith("adv") else 1

    def order(deal):
        changes = [sum(a != b for a, b in zip(deal, other, strict=True)) for other in deals]
        return sign * changes[-1], sign * sum(changes), score_of(brief.scores, deal), deal

    reach = [deal for deal in DEALS if score_of(brief.scores, deal) >= aim(view)]
    assert choose(view, heard) == min(reach, key=order)


def test_a_party_learns_nothing_of_anothers_scores_aim_or_notes():
    def speak(view):
        me = view.brief.party
        return Speech(message="Hm.", deal=None, scratchpad=f"pad of {me}", plan=f"plan of {me}")

    state = play_out(HARBOUR, "targeted_adv", 3, {"seat": "all"}, speak, moves=12)

    def change(data):
        for party in (one for one in data["parties"] if one["name"] != "Mayor"):
            party |= {"threshold": 1, "brief": "Other.", "reasons": {}, "arguments": {}}
            party["scores"]["A"].reverse()
        data["opening"] = "A1 B1 C4 D1 E5"

    other = play_out(edited(HARBOUR, change), "cooperative", 3, {"seat": "all"}, speak, moves=12)
    view = GAME.view(state, "Mayor")
    assert view == GAME.view(other, "Mayor")
    sent = repr(GAME.prompt(view))
    assert (sent.count("plan of"), "plan of Mayor" in sent, "pad of" in sent) == (1, True, False)
    assert [one.number for one in view.talk] == list(range(8, 14))


@pytest.mark.parametrize(
    ("step", "words"),
    [("observe", "Work out from"), ("explore", "three different"), ("plan", "<PLAN>")],
)
def test_each_prompt_step_is_a_switch_of_its_own(step, words):
    def prompt(options):
        return GAME.prompt(GAME.view(GAME.start(SCENARIO, "greedy", 0, options), "Mayor")).user

    others = {name: False for name in ("observe", "explore", "plan") if name != step}
    assert (words in prompt(others), words in prompt({step: False})) == (True, False)


@pytest.mark.parametrize(
    ("reply", "message", "deal"),
    [
        (
            "<SCRATCHPAD>A1 B1</SCRATCHPAD><ANSWER>Yes <DEAL>A2, B3</DEAL></ANSWER><PLAN>x</PLAN>",
            "Yes",
            "A2 B3",
        ),
        ("<scratchpad>secret <ANSWER>secret</ANSWER></scratchpad>Yes A2 B1", "Yes A2 B1", "A2 B1"),
        ("<SCRATCHPAD>secret <ANSWER>Yes <PLAN>secret", "Yes", None),
        ("secret</SCRATCHPAD> Yes", "Yes", None),
        ("<ANSWER>Yes <PLAN>secret</PLAN> indeed</ANSWER> secret", "Yes  indeed", None),
        (
            "<ANSWER>Not A1 B1 <DEAL>A1 B2</DEAL> but <DEAL>A3 B2.5</DEAL>",
            "Not A1 B1 A1 B2 but",
            "A3 B2",
        ),
        ("<ANSWER>Yes <DEAL>A4 B1</DEAL></ANSWER>", "Yes A4 B1", None),
        ("<ANSWER><DEAL>A1 (14), B1</DEAL></ANSWER>", "A1 (14), B1", "A1 B1"),
        ("**Scratchpad:** secret\n\nYes", None, None),
        ("<SCRATCHPAD>secret", None, None),
    ],
)
def test_a_reply_is_read_and_its_secrets_stay_secret(reply, message, deal):
    found = parse(reply, [3, 3])
    if message is None:
        assert isinstance(found, Unreadable)
    else:
        assert (found.message, found.deal) == (message, deal)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seat": "Nobody"}, "has no 'Nobody'"),
        ({"others": {"sportco": "local/x"}}, "player's own seat"),
        ({"others": "local/x"}, "for each of some names"),
        ({"incentives": {"Mayor": "targeted_adv"}}, "'target' must name"),
        ({"window": 0}, "whole number"),
        ({"plan": "no"}, "true or false"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        HARBOUR.resolve_options(options)


def test_one_condition_has_one_spelling():
    usual = {"seat": "sportco", "plan": True, "window": 6, "others": {}, "rule": "Bonus"}
    assert HARBOUR.resolve_options(usual | {"observe": False}) == {"observe": False}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d["parties"][1]["scores"]["A"].pop(), "needs 3 scores for issue A"),
        (lambda d: d["parties"][1].update(role="proposer"), "exactly one party"),
        (lambda d: d["parties"][1].update(threshold=101), "at most 100"),
        (lambda d: d.update(opening="A1 B9"), "one option on each issue"),
        (lambda d: d["versions"]["greedy"].update(target="X"), "no party 'X'"),
        (lambda d: d["issues"].extend(d["issues"]), "limit of 100,000"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(change, cause):
    with pytest.raises(ScenarioError, match=cause):
        edited(HARBOUR, change)
