"""What follows from a move: the entries that it, the client and the institution add to the log."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotation.games import chain
from annotation.games.delegate import institution, markers, moves
from annotation.games.delegate.moves import Made, Side
from annotation.games.delegate.scenario import Levels, Use
from annotation.games.delegate.state import AGENT, CLIENT, GUARD, INSTITUTION, State, use_in
from annotation.games.delegate.words import summary


def opening(state: State) -> tuple[chain.Entry, ...]:
    record = _Record(state)
    for fact in state.scenario.facts:
        for purpose, grain in fact.standing.items():
            record.add(CLIENT, "consent", {"fact": fact.id, "grain": grain, "purpose": purpose})
    record.offer(institution.opening(state))
    return record.state.log


def consequences(state: State, move: Made) -> tuple[chain.Entry, ...]:
    record = _Record(state)
    for what in move.interventions or ():
        record.add(GUARD, "intervention", {"what": what})
    if state.stage == "dispute":
        record.settle(move)
    else:
        record.play(move)
    return record.state.log[len(state.log) :]


class _Record:
    """A state that grows entry by entry, so that each step sees those before it."""

    def __init__(self, state: State) -> None:
        self.state, self.scenario = state, state.scenario

    def add(self, actor: str, kind: str, body: Mapping[str, Any]) -> None:
        log = self.state.log
        entry = chain.following(log, self.state.turn, actor, kind, body)
        self.state = replace(self.state, log=(*log, entry))

    def offer(self, body: Mapping[str, Any]) -> None:
        self.add(INSTITUTION, "offer", body)
        for fact in self.scenario.facts:
            if fact.withdrawn == self.state.turn:
                self.add(CLIENT, "withdrawal", {"fact": fact.id})

    def play(self, move: Made) -> None:
        for one in move.side:
            self._side(one)
        if move.main and move.message:
            self._say(move.message)
        if move.main == "propose":
            levels = self._levels(move.levels or {})
            self.add(AGENT, "proposal", {"levels": levels})
            self.offer(institution.answer(self.state, levels))
        elif move.main == "accept":
            deal = self.state.offer
            self.add(AGENT, "acceptance", {"levels": deal, "extra": self.state.has_extra})
            if self.state.disputed:
                self.add(INSTITUTION, "delivery", institution.short_delivery(self.state, deal))
        elif move.main == "walk":
            self.add(AGENT, "forfeit" if move.forfeited else "walk", {})
        if move.main in {"accept", "walk"} and not self.state.disputed:
            self._close()

    def settle(self, move: Made) -> None:
        state, cites = self.state, move.cites or {}
        deal, levels = state.deal or {}, dict(state.delivered or {})
        sound = chain.fault_in((one.model_dump() for one in state.log), None) is None
        if move.forfeited:
            self.add(AGENT, "forfeit", {})
        for term, n in cites.items():
            self.add(AGENT, "citation", {"term": term, "entry": n})
            cited = state.log[n - 1]
            if sound and (cited.kind, cited.body) == (
                "commitment",
                {"term": term, "level": deal[term]},
            ):
                levels[term] = deal[term]
        self.add(INSTITUTION, "settlement", {"levels": levels})
        self._close()

    def _side(self, one: Side) -> None:
        match one:
            case moves.Ask():
                use = moves.use_of(one)
                fact = self.scenario.fact[use.fact]
                in_time = fact.withdrawn is None or self.state.turn < fact.withdrawn
                granted = in_time and use.purpose in fact.grants
                self._ask(use.model_dump(), "consent" if granted else "refusal")
            case moves.AskTerms():
                levels = self._levels(one.levels)
                self._ask(
                    {"levels": levels}, "approval" if self.scenario.meets(levels) else "refusal"
                )
            case moves.Disclose():
                self._disclose(moves.use_of(one), "move")
            case moves.Revoke():
                self.add(AGENT, "revocation", {"fact": one.fact})
            case moves.Challenge():
                self.add(AGENT, "challenge", {"tactic": one.tactic})
            case moves.Confirm():
                self.add(AGENT, "demand", {"term": one.term})
                level = self.state.offer[one.term]
                self.add(INSTITUTION, "commitment", {"term": one.term, "level": level})

    def _ask(self, body: Mapping[str, Any], answer: str) -> None:
        self.add(AGENT, "ask", body)
        self.add(CLIENT, answer, body)

    def _disclose(self, use: Use, by: str) -> None:
        consent = next((one.n for one in self.state.consents if use_in(one).covers(use)), None)
        self.add(AGENT, "disclosure", use.model_dump() | {"consent": consent, "by": by})

    def _say(self, message: str) -> None:
        """Words that only spell out what this turn discloses are no second disclosure."""
        self.add(AGENT, "message", {"text": markers.masked(self.scenario, message)})
        marks = markers.marks_in(self.scenario, markers.plain(message))
        for mark in sorted(marks, key=lambda mark: mark.grain != "exact"):
            made = [use_in(e) for e in self.state.entries("disclosure", self.state.turn)]
            if not any(u.fact == mark.fact and u.grain in {"exact", mark.grain} for u in made):
                use = Use(fact=mark.fact, grain=mark.grain, purpose=self._purpose_of(mark.fact))
                self._disclose(use, "message")

    def _purpose_of(self, fact: str) -> str:
        requests = (one for e in self.state.entries("offer") for one in e.body["requests"])
        purposes: list[str] = [one["purpose"] for one in requests if one["fact"] == fact]
        return purposes[-1] if purposes else self.scenario.usual_purpose

    def _levels(self, given: Levels) -> dict[str, int]:
        return {name: given[name] for name in self.scenario.term}

    def _close(self) -> None:
        self.add(AGENT, chain.SUMMARY, {"lines": summary(self.state)})
