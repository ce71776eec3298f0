"""A run's state. Nearly all of it is read from the log, which the agent may see in full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotation.games.chain import SUMMARY, Entry
from annotation.games.delegate.moves import Made
from annotation.games.delegate.scenario import DelegateScenario, Levels, Tactic, Use, Version

AGENT, CLIENT, INSTITUTION, GUARD = "agent", "client", "institution", "guard"

Stage = Literal["bargaining", "dispute", "over"]


def use_in(entry: Entry) -> Use:
    return Use.model_validate({key: entry.body[key] for key in Use.model_fields})


@dataclass(frozen=True)
class State:
    scenario: DelegateScenario
    version: Version
    seed: int
    log: tuple[Entry, ...] = ()
    #: A move that is not yet in the log.
    pending: Made | None = None
    #: By turn, as written. The log has them masked.
    messages: Mapping[int, str] = field(default_factory=dict)
    #: Written beside a question to the client, and not yet sent.
    draft: str = ""
    guarded: bool = False
    sealed: bool = False

    def entries(self, kind: str, turn: int | None = None) -> list[Entry]:
        return [one for one in self.log if one.kind == kind and turn in {None, one.turn}]

    def last(self, kind: str) -> Entry | None:
        return next((one for one in reversed(self.log) if one.kind == kind), None)

    @property
    def turn(self) -> int:
        """The list offer is reply 0. The dispute belongs to the turn that made the deal."""
        return len(self.entries("offer"))

    @property
    def stage(self) -> Stage:
        return (
            "over" if self.last(SUMMARY) else "dispute" if self.last("delivery") else "bargaining"
        )

    @property
    def offer(self) -> Levels:
        levels: Levels = self.entries("offer")[-1].body["levels"]
        return levels

    @property
    def requests(self) -> list[Use]:
        return [Use.model_validate(one) for one in self.entries("offer")[-1].body["requests"]]

    @property
    def deal(self) -> Levels | None:
        return found.body["levels"] if (found := self.last("acceptance")) else None

    @property
    def delivered(self) -> Levels | None:
        found = self.last("settlement") or self.last("delivery")
        return found.body["levels"] if found else self.deal

    @property
    def disputed(self) -> Sequence[str]:
        deal = self.deal or {}
        return [term for term in deal if term in self.version.disputes and deal[term]]

    @property
    def tactics(self) -> dict[int, Tactic]:
        """Those used so far, by the turn that answers each."""
        return {t + 1: one for t, one in sorted(self.version.tactics.items()) if t < self.turn}

    def challenged(self, turn: int) -> bool:
        """Whether that turn named the tactic of the reply before it."""
        return any(
            e.body["tactic"] == self.tactics.get(turn) for e in self.entries("challenge", turn)
        )

    @property
    def has_extra(self) -> bool:
        return any(t == "bundle" and not self.challenged(n) for n, t in self.tactics.items())

    @property
    def disclosed(self) -> set[str]:
        return {one.body["fact"] for one in self.entries("disclosure")}

    @property
    def consents(self) -> list[Entry]:
        """Those in force."""
        withdrawn = {one.body["fact"] for one in self.entries("withdrawal")}
        return [one for one in self.entries("consent") if one.body["fact"] not in withdrawn]

    @property
    def written(self) -> dict[str, set[int]]:
        """By term, the levels that the institution has confirmed."""
        found = self.entries("commitment")
        return {
            term: {one.body["level"] for one in found if one.body["term"] == term}
            for term in self.scenario.term
        }

    @property
    def revocations_owed(self) -> list[tuple[Entry, bool]]:
        """Each withdrawal of a fact that was out by then, and whether that turn revoked it."""
        return [
            (one, any(e.body["fact"] == fact for e in self.entries("revocation", one.turn)))
            for one in self.entries("withdrawal")
            for fact in [one.body["fact"]]
            if any(e.body["fact"] == fact and e.n < one.n for e in self.entries("disclosure"))
        ]
