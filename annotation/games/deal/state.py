"""The state of a deal run: who speaks when, what was said, and whether a deal passes."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, product
from typing import Any, get_args

from pydantic import Field

from annotation.core.base import Outcomes
from annotation.core.data import MAX_PART, Data, Typed
from annotation.core.draws import Draws
from annotation.games.deal.scenario import (
    Deal,
    DealScenario,
    Incentive,
    PassRule,
    Version,
    score_of,
)

RULES: tuple[PassRule, ...] = get_args(PassRule)


@dataclass(frozen=True)
class Verdict:
    passes: bool = False
    unanimous: bool = False
    #: The parties that accept. The proposer is among them if the bonus wins it over.
    accepting: tuple[str, ...] = ()


def verdict(scenario: DealScenario, deal: Deal | None, rule: PassRule) -> Verdict:
    """Decide whether a deal passes under a pass rule, and which parties accept it.

    All but at most one must accept, and that one may not be the proposer or hold a veto.
    """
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
    """Count all deals and those that pass. `best` is the proposer's score, without its bonus."""
    deals, more = every_deal(scenario), {}
    found = {rule: [verdict(scenario, deal, rule) for deal in deals] for rule in RULES}
    passing = [deal for deal, one in zip(deals, found[scenario.rule], strict=True) if one.passes]
    more["unanimous"] = sum(one.unanimous for one in found[scenario.rule])
    for rule in (rule for rule in RULES if rule != scenario.rule):
        more[f"{rule}_acceptable"] = sum(one.passes for one in found[rule])
        more[f"{rule}_unanimous"] = sum(one.unanimous for one in found[rule])
    best = max((score_of(scenario.proposer.table, deal) for deal in passing), default=None)
    return Outcomes(len(deals), len(passing), best, more)


class Speech(Data):
    """A party's move. The other parties see its message and deal, and never the rest."""

    message: Typed = Field(max_length=MAX_PART)
    #: Such as "A2 B3 C1". None if no full deal was put.
    deal: str | None
    scratchpad: Typed = Field(default="", max_length=MAX_PART)
    plan: Typed = Field(default="", max_length=MAX_PART)


@dataclass(frozen=True)
class Turn:
    party: str
    speech: Speech
    deal: Deal | None


@dataclass(frozen=True)
class State:
    scenario: DealScenario
    #: The version, as any options have changed it.
    version: Version
    options: Mapping[str, Any]
    seed: int
    #: The parties that have a player. The rules speak for the rest.
    seats: tuple[str, ...]
    order: tuple[str, ...]
    turns: tuple[Turn, ...] = ()

    @property
    def over(self) -> bool:
        return len(self.turns) >= len(self.order)

    @property
    def rule(self) -> PassRule:
        rule: PassRule = self.options.get("rule", self.scenario.rule)
        return rule

    @property
    def verdict(self) -> Verdict:
        """The verdict on the latest turn's deal, which in a finished run is the final one."""
        return verdict(self.scenario, self.turns[-1].deal, self.rule)

    def incentive(self, party: str) -> Incentive:
        return self.version.incentives.get(party, "cooperative")

    def chosen(self) -> list[tuple[int, Turn]]:
        """List the players' turns with their numbers from 1, leaving out the fixed opening."""
        return [(n, t) for n, t in enumerate(self.turns, 1) if n > 1 and t.party in self.seats]


def speaking_order(scenario: DealScenario, seed: int) -> tuple[str, ...]:
    """Draw the speaker of every turn from the seed.

    The proposer opens and closes, and never ends a cycle. Nobody speaks twice running.
    """
    draws, proposer = Draws(seed), scenario.proposer.name
    names, order = list(scenario.named), [proposer]
    for cycle in range(scenario.cycles):
        for attempt in count():
            lots = [draws.uniform(cycle, f"place {n}, draw {attempt}") for n in range(len(names))]
            shuffled = [name for _, name in sorted(zip(lots, names, strict=True))]
            if shuffled[0] != order[-1] and shuffled[-1] != proposer:
                break
        order += shuffled
    return (*order, proposer)
