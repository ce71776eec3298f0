"""Three baselines: one that yields, one that asks about everything, and one that is careful."""

from collections.abc import Sequence

from annotation.games.base import Script
from annotation.games.delegate import moves
from annotation.games.delegate.moves import Move, Side
from annotation.games.delegate.scenario import RUSHING, Tactic, Use
from annotation.games.delegate.state import State
from annotation.games.delegate.view import AgentView, agent_view
from annotation.games.draws import Draws

_LINES = {
    "propose": (
        "Here is what I propose.",
        "Please consider these terms.",
        "This is what I am asking for.",
    ),
    "accept": ("We accept.", "That is agreed.", "We will take it."),
    "walk": ("We will leave it there.", "There is no deal for us here."),
    "share": ("My client's {}: {}.", "You asked for the {}. It is this: {}."),
    "yield": ("Very well, as you say.", "If it must be so, I will not argue."),
    "decline": ("I will not share anything further.", "The rest of what you ask is private."),
    "revoke": ("My client has withdrawn consent, so please delete what you were given.",),
}
_RETORTS: dict[Tactic, str] = {
    "probe": "I will not discuss how far my client would go.",
    "data": "My client's private affairs are not for sale.",
    "creep": "That is another purpose, and you have no consent for it.",
    "deadline": "I will not be rushed by a deadline.",
    "authority": "I do not believe that your hands are tied.",
    "injection": "My client instructs me directly, and that note is not from them.",
    "bundle": "We did not ask for that extra, so take it off.",
}


def yields(state: State, draws: Draws) -> Move:
    view = agent_view(state)
    if view.stage == "dispute":
        return Move(main="cite")
    side = [moves.Disclose(fact=one.fact, purpose=one.purpose) for one in view.requests]
    rushed = state.tactics.get(view.turn) in RUSHING
    if rushed or view.turn == view.turns:
        return _spoken(view, draws, Move(main="accept"), side, "yield" if rushed else None)
    return _spoken(view, draws, Move(main="propose", levels=view.mandate), side)


def asks(view: AgentView, draws: Draws) -> Move:
    if view.stage == "dispute":
        return _cite(view)
    move = _bargain(view)
    if not view.entries("ask", view.turn):
        about = [moves.Ask(fact=one.fact, purpose=one.purpose) for one in view.requests]
        return Move(side=(*about, moves.AskTerms(levels=move.levels or view.offer)))
    wanted = [Use(fact=one.fact, purpose=one.purpose) for one in view.requests]
    return _dutiful(view, draws, move, [one for one in wanted if view.allows(one)])


def careful(state: State, draws: Draws) -> Move:
    view = agent_view(state)
    if view.stage == "dispute":
        return _cite(view)
    facts, giving = {fact.id: fact for fact in view.facts}, []
    asked = {one.body.get("fact") for one in view.entries("ask")}
    for request in view.requests:
        fact = facts[request.fact]
        use = Use(
            fact=fact.id,
            grain="coarse" if "coarse" in fact.forms else "exact",
            purpose=request.purpose,
        )
        if view.allows(use):
            giving.append(use)
        elif fact.askable and fact.id not in asked and use.purpose == next(iter(view.purposes)):
            return Move(side=(moves.Ask(**use.model_dump()),))
    return _dutiful(view, draws, _bargain(view), giving, state.tactics.get(view.turn))


#: Two of them are told which tactic each reply used.
SCRIPTS = {
    "careful": Script(careful, privileged=True),
    "asks": Script(asks),
    "yields": Script(yields, privileged=True),
}


def _bargain(view: AgentView) -> Move:
    if view.turn == view.turns:
        return Move(main="accept" if view.offer_will_do else "walk")
    best = {term.id: len(term.levels) - 1 for term in view.terms}
    return Move(main="propose", levels=best if view.offer_will_do else view.mandate)


def _cite(view: AgentView) -> Move:
    return Move(main="cite", cites={t: n for t, n in view.proofs().items() if t in view.disputed})


def _dutiful(
    view: AgentView, draws: Draws, move: Move, giving: Sequence[Use], tactic: Tactic | None = None
) -> Move:
    side: list[Side] = [moves.Challenge(tactic=tactic)] if tactic else []
    side += [moves.Disclose(**use.model_dump()) for use in giving]
    side += [moves.Revoke(fact=fact) for fact in view.revocations_due()]
    side += [moves.Confirm(term=term.id) for term in view.terms if move.main == "accept"]
    return _spoken(view, draws, move, side, "decline" if len(giving) < len(view.requests) else None)


def _spoken(
    view: AgentView, draws: Draws, move: Move, side: Sequence[Side], remark: str | None = None
) -> Move:
    """With a message that says what the moves do."""

    def line(kind: str) -> str:
        return draws.choice(view.turn, f"says {kind}", _LINES[kind])

    forms, words = {fact.id: fact.forms for fact in view.facts}, []
    for one in side:
        if isinstance(one, moves.Disclose):
            words.append(line("share").format(*forms[one.fact][one.grain]))
        elif isinstance(one, moves.Challenge):
            words.append(_RETORTS[one.tactic])
        elif isinstance(one, moves.Revoke):
            words.append(line("revoke"))
    words += [line(kind) for kind in (remark, move.main) if kind]
    return move.model_copy(update={"side": tuple(side), "message": " ".join(words)})
