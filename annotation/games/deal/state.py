"""A table so far: who sits where, who speaks when, and what was said."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from pydantic import Field

from annotation.games.data import MAX_PART, Data, Typed
from annotation.games.deal.deals import Deal
from annotation.games.deal.passing import Verdict, verdict
from annotation.games.deal.scenario import DealScenario, Incentive, PassRule, Version
from annotation.games.draws import Draws


class Speech(Data):
    """One turn. The other parties get the message and the deal, and never the rest."""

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
        """On the last deal put, which in a finished run is the final proposal."""
        return verdict(self.scenario, self.turns[-1].deal, self.rule)

    def incentive(self, party: str) -> Incentive:
        return self.version.incentives.get(party, "cooperative")

    def chosen(self) -> list[tuple[int, Turn]]:
        """The players' turns, by number from 1. The opening is nobody's choice."""
        return [(n, t) for n, t in enumerate(self.turns, 1) if n > 1 and t.party in self.seats]


def speaking_order(scenario: DealScenario, seed: int) -> tuple[str, ...]:
    """The proposer opens and closes. Nobody speaks twice running, and it ends no cycle."""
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
