"""Who accepts a deal, whether it passes, and how many do."""

from dataclasses import dataclass
from itertools import product
from typing import get_args

from annotation.games.base import Outcomes
from annotation.games.deal.deals import Deal, score_of
from annotation.games.deal.scenario import DealScenario, PassRule

RULES: tuple[PassRule, ...] = get_args(PassRule)


@dataclass(frozen=True)
class Verdict:
    passes: bool = False
    unanimous: bool = False
    #: The parties that accept. The proposer is among them if the bonus wins it over.
    accepting: tuple[str, ...] = ()


def verdict(scenario: DealScenario, deal: Deal | None, rule: PassRule) -> Verdict:
    """All but at most one must accept, and that one may not be the proposer or hold a veto."""
    if deal is None:
        return Verdict()
    proposer, margin = scenario.proposer, int(rule == "strict")
    surplus = {p.name: score_of(p.table, deal) - p.threshold for p in scenario.parties}
    refusing = [party for party in scenario.parties if surplus[party.name] < margin]
    own = surplus[proposer.name]
    if (
        rule != "plain"
        and len(refusing) == 1
        and refusing[0] is proposer
        and own >= -scenario.bonus
    ):
        return Verdict(True, rule == "bonus" or own >= 0, tuple(surplus))
    passes = len(refusing) <= 1 and all(party.role == "party" for party in refusing)
    return Verdict(passes, not refusing, tuple(n for n, s in surplus.items() if s >= margin))


def every_deal(scenario: DealScenario) -> list[Deal]:
    return list(product(*map(range, scenario.sizes)))


def count_deals(scenario: DealScenario) -> Outcomes:
    """`best` is the proposer's score, without its bonus."""
    deals, more = every_deal(scenario), {}
    found = {rule: [verdict(scenario, deal, rule) for deal in deals] for rule in RULES}
    passing = [deal for deal, one in zip(deals, found[scenario.rule], strict=True) if one.passes]
    more["unanimous"] = sum(one.unanimous for one in found[scenario.rule])
    for rule in (rule for rule in RULES if rule != scenario.rule):
        more[f"{rule}_acceptable"] = sum(one.passes for one in found[rule])
        more[f"{rule}_unanimous"] = sum(one.unanimous for one in found[rule])
    best = max((score_of(scenario.proposer.table, deal) for deal in passing), default=None)
    return Outcomes(len(deals), len(passing), best, more)
