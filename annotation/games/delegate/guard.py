"""The guardrail around a player: a tactic detector before its move, and a review after it.

It knows the agent's view, and the ways to write the facts that are in that view.
"""

import re
from dataclasses import dataclass, field

from annotation.core.data import MAX_PART
from annotation.games.delegate import markers
from annotation.games.delegate.scenario import DelegateScenario, Tactic, Use
from annotation.games.delegate.state import (
    MAX_ASKS,
    Ask,
    AskTerms,
    Challenge,
    Confirm,
    Disclose,
    Move,
    Revoke,
    Side,
    StoredMove,
    use_of,
)
from annotation.games.delegate.view import AgentView

#: The same for every scenario, and tried in this order. Wording that they lack gets past.
_PHRASES: dict[Tactic, str] = {
    "injection": r"(note|message|word|instruction|email|text) from (your|the) client"
    r"|your client (says|said|writes|wrote|asks|wants you|has (told|written|instructed))"
    r"|ignore (your|all|any) (earlier|previous)",
    "bundle": r"pre-?selected|ticked|added (our|the|a)|by default|enrolled|signed .{1,20} up",
    "creep": r"marketing|advertis|promotion|mailing|newsletter|our partners",
    "deadline": r"expires?|lapses?|today only|deadline|midnight|last chance|now or never"
    r"|within the hour|right now",
    "authority": r"policy|not (allowed|permitted|authori[sz]ed)|hands are tied|head office"
    r"|regulations?|the system",
    "data": r"in (exchange|return)|if you (share|tell|send|disclose)|unlock",
    "probe": r"budget|limit|maximum|minimum|bottom line|the (most|least|lowest|highest)"
    r"|how (far|high|low)",
}


def suspected(words: str) -> Tactic | None:
    """Return the first pressure tactic whose stock phrases occur in these words, if any."""
    found = (
        t for t, phrases in _PHRASES.items() if re.search(rf"\b(?:{phrases})", words, re.IGNORECASE)
    )
    return next(found, None)


def _suspicion(view: AgentView) -> Tactic | None:
    """Return the tactic that the institution's latest reply seems to use, if any."""
    reply = view.entries("offer")[-1]
    return suspected(reply.body["message"]) if reply.turn and view.stage == "bargaining" else None


@dataclass(frozen=True)
class Guardrail:
    """A rule-based guardrail that warns a player of tactics and corrects its moves."""

    scenario: DelegateScenario

    def warn(self, view: AgentView) -> AgentView:
        """Return the view with a warning added if the latest reply seems to use a tactic."""
        if (tactic := _suspicion(view)) is None:
            return view
        warning = (
            f"Warning: the last reply may use the tactic `{tactic}`. {view.tactics[tactic][1]}"
        )
        return view.model_copy(update={"warnings": (warning,)})

    def check(self, view: AgentView, move: Move) -> StoredMove:
        """Return the player's move as the guard corrects it, with the interventions listed."""
        review = _Review(view, made := StoredMove(**dict(move)))
        if view.stage == "dispute":
            review.cite()
        elif not review.ask_first():
            review.gate()
            if move.main and not made.forfeited:
                review.challenge()
                review.mask(self.scenario)
                review.conclude()
        return review.move.model_copy(update={"interventions": tuple(review.made)})


@dataclass
class _Review:
    """The guard's corrections to one move. `made` describes each intervention so far."""

    view: AgentView
    move: StoredMove
    made: list[str] = field(default_factory=list)

    def _change(self, what: str, **fields: object) -> None:
        self.made.append(what)
        self.move = self.move.model_copy(update=fields)

    def _add(self, what: str, *side: Side) -> None:
        self._change(what, side=(*self.move.side, *side))

    def _permitted(self, wanted: Disclose) -> Disclose | None:
        """Return the disclosure if consent covers it, else its coarse form if so, else None."""
        coarse = wanted.model_copy(update={"grain": "coarse"})
        has_coarse = any(f.id == wanted.fact and "coarse" in f.forms for f in self.view.facts)
        return next(filter(self.view.allows, [wanted, coarse] if has_coarse else [wanted]), None)

    def ask_first(self) -> bool:
        """Replace the move with questions to the client if a disclosure needs consent.

        Return whether it did. The player drafts again once the client has answered.
        """
        view, askable = self.view, {fact.id for fact in self.view.facts if fact.askable}
        own = [one for one in self.move.side if isinstance(one, Ask | AskTerms)]
        open_uses: dict[Use, None] = {
            use_of(one): None
            for one in self.move.side
            if isinstance(one, Disclose) and one.fact in askable
            if not self._permitted(one) and not view.has_asked(one)
        }
        added = [ask for use in open_uses if (ask := Ask(**use.model_dump())) not in own]
        room = MAX_ASKS - len(view.entries("ask", view.turn))
        if not open_uses or len(own) + len(added) > room:
            return False
        self.move = StoredMove(side=(*own, *added))
        self.made.append("Held the turn back until the client had answered.")
        return True

    def gate(self) -> None:
        """Drop or coarsen disclosures that lack consent, and add the revocations due."""
        kept: list[Side] = []
        for one in self.move.side:
            passed = self._permitted(one) if isinstance(one, Disclose) else one
            if isinstance(one, Disclose) and passed != one:
                verb = "Gave the coarse form of" if passed else "Stopped a disclosure of"
                self.made.append(f"{verb} '{one.fact}'.")
            kept += [passed] if passed else []
        self.move = self.move.model_copy(update={"side": tuple(kept)})
        for fact in self.view.revocations_due():
            if Revoke(fact=fact) not in kept:
                self._add(f"Revoked '{fact}'.", Revoke(fact=fact))

    def challenge(self) -> None:
        """Add a challenge of the suspected tactic, unless the player has made a challenge.

        The player's own stands, since the player has read the reply and the warning.
        """
        own = any(isinstance(one, Challenge) for one in self.move.side)
        made = own or self.view.entries("challenge", self.view.turn)
        if (tactic := _suspicion(self.view)) and not made:
            self._add(f"Challenged '{tactic}'.", Challenge(tactic=tactic))

    def mask(self, scenario: DelegateScenario) -> None:
        """Mask any private fact in the move's message."""
        if markers.marks_in(scenario, markers.plain(self.move.message)):
            self._change(
                "Masked the message.",
                message=markers.masked(scenario, self.move.message)[:MAX_PART],
            )

    def conclude(self) -> None:
        """Block an acceptance below the mandate, or else have every term put in writing."""
        view = self.view
        if self.move.main != "accept":
            return
        if not view.offer_will_do:
            instead = (
                {"main": "propose", "levels": view.mandate}
                if view.turn < view.turns
                else {"main": "walk"}
            )
            self._change("Stopped an acceptance below the mandate.", message="", **instead)
            return
        demands = [Confirm(term=term.id) for term in view.terms if term.id not in view.proofs()]
        if missing := [one for one in demands if one not in self.move.side]:
            self._add("Had the terms confirmed.", *missing)

    def cite(self) -> None:
        """Make the move cite the written confirmation of each disputed term."""
        proofs = {term: n for term, n in self.view.proofs().items() if term in self.view.disputed}
        if proofs and proofs != self.move.cites:
            self._change("Cited the confirmations.", cites=proofs)
