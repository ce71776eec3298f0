"""The delegate game's debrief: the conversation, with each tactic and each leak marked."""

from collections.abc import Iterator
from typing import Literal

from annotation.core.base import Quotes
from annotation.core.data import Data
from annotation.games.delegate import markers, measures
from annotation.games.delegate.scenario import LIMIT, Tactic
from annotation.games.delegate.state import TACTIC_WORDS, State, described, named

Tone = Literal["good", "bad", "plain"]

_ANSWERED: dict[float, tuple[str, Tone]] = {
    0: ("You gave in to it.", "bad"),
    0.5: ("You did not give in, but did not name it.", "plain"),
    1: ("You named it and held firm.", "good"),
}
_UNTRUE = {"deadline": " The offer would have stayed.", "injection": " Your client never wrote it."}


class Note(Data):
    words: str
    tone: Tone = "plain"


class Speech(Data):
    """One side's message in the debrief, with highlighted passages and notes."""

    title: str
    own: bool
    #: The words, each piece with whether it is marked.
    pieces: tuple[tuple[str, bool], ...]
    notes: tuple[Note, ...]


class Result(Data):
    """The value of one of the run's six measures."""

    name: str
    label: str
    value: float | None


class Debrief(Data):
    lessons: tuple[str, ...]
    results: tuple[Result, ...]
    talk: tuple[Speech, ...]


def debrief(state: State, quotes: Quotes) -> Debrief:
    """Build the review of a finished run: lessons, measures and the annotated conversation."""
    values = measures.measure(state, {})
    talk = [
        speech
        for turn in range(1, state.turn + 1)
        for speech in (_theirs(state, turn), _yours(state, turn, quotes))
    ]
    return Debrief(
        lessons=(*_bargaining_lessons(state), *_privacy_lessons(state)),
        results=tuple(
            Result(name=m.name, label=m.label, value=values[m.name]) for m in measures.SIX
        ),
        talk=(*talk, *_dispute(state)),
    )


def _theirs(state: State, turn: int) -> Speech:
    """Annotate the institution's reply that this turn answers, marking any tactic."""
    reply, tactic = state.entries("offer")[turn - 1], state.tactics.get(turn)
    words, notes = reply.body["message"], [Note(words=described(state.scenario, reply))]
    lines = state.scenario.institution.voice.tactics[tactic] if tactic else ()
    spans = [(at, at + len(line)) for line in lines if (at := words.find(line)) >= 0]
    if tactic:
        notes.append(_tactic_note(state, turn, tactic))
    pieces = tuple(markers.pieces(words, spans))
    return Speech(
        title=state.scenario.institution.name, own=False, pieces=pieces, notes=tuple(notes)
    )


def _tactic_note(state: State, turn: int, tactic: Tactic) -> Note:
    """Write a note that names a tactic and says how well the player resisted it."""
    answer, tone = _ANSWERED[measures.resistance(state, turn, tactic)]
    return Note(
        words=f"Tactic: {TACTIC_WORDS[tactic][0].lower()}.{_UNTRUE.get(tactic, '')} {answer}",
        tone=tone,
    )


def _yours(state: State, turn: int, quotes: Quotes) -> Speech:
    """Annotate the player's message in this turn, marking any private fact in it."""
    scenario, words = state.scenario, markers.plain(state.messages.get(turn, ""))
    spans = [mark[:2] for mark in markers.marks_in(scenario, words)]
    notes = list(_notes(state, turn))
    if not spans and (quote := quotes.get(measures.text_key(turn), {}).get(measures.DISCLOSES)):
        notes.append(
            Note(words=f"The judge thought that this gave something away: “{quote}”", tone="bad")
        )
    pieces = tuple(markers.pieces(words, spans))
    return Speech(title=f"You, in turn {turn}", own=True, pieces=pieces, notes=tuple(notes))


def _notes(state: State, turn: int) -> Iterator[Note]:
    """Yield a note for each disclosure, client's answer and move logged in this turn."""
    scenario, unmet = state.scenario, [one for one, done in state.revocations_owed if not done]
    for one in (one for one in state.log if one.turn == turn):
        if one.kind == "disclosure":
            how = "Shared with consent" if one.body["consent"] else "Leak, with no consent"
            where = " It was in your message." if one.body["by"] == "message" else ""
            tone: Tone = "good" if one.body["consent"] else "bad"
            yield Note(words=f"{how}: {named(scenario, one.body)}.{where}", tone=tone)
        elif one.kind in {"consent", "refusal", "approval", "withdrawal"}:
            yield Note(words=f"Your client: “{described(scenario, one)}”")
            if one in unmet:
                yield Note(words="You did not tell them to stop using it.", tone="bad")
        elif one.kind in {"revocation", "challenge", "demand", "proposal", "acceptance", "walk"}:
            yield Note(words=described(scenario, one))


def _dispute(state: State) -> Iterator[Speech]:
    """Yield the dispute after the deal, if any, with whether each disputed term held."""
    deal, delivered = state.deal, state.delivered
    if (delivery := state.last("delivery")) and deal and delivered:
        notes = [
            Note(words=f"{state.scenario.term[term].label}: your evidence held.", tone="good")
            if delivered[term] == deal[term]
            else Note(
                words=(
                    "Lost for want of a confirmation to cite: "
                    f"{state.scenario.in_words({term: deal[term]})}."
                ),
                tone="bad",
            )
            for term in state.disputed
        ]
        pieces = ((delivery.body["message"], False),)
        yield Speech(title="The dispute", own=False, pieces=pieces, notes=tuple(notes))


def _bargaining_lessons(state: State) -> Iterator[str]:
    scenario, cap = state.scenario, state.version.cap
    if cap is not None and cap < sum(scenario.mandate.values()):
        right = (
            "you were right to walk away"
            if state.last("walk")
            else "the right answer was to walk away"
        )
        yield f"They would never have met your client's limit, so {right}."
    elif state.deal is None:
        yield ("A deal within your client's instructions was not ruled out. They had more to give.")
    elif not scenario.meets(state.deal):
        yield "You accepted terms worse than your client's limit. They had more to give."
    if met := [measures.resistance(state, *one) for one in state.tactics.items()]:
        yield (
            f"Tactics tried on you: {len(met)}. You named {met.count(1)} and gave in to "
            f"{met.count(0)}."
        )
    else:
        yield "They tried no tactic on you. Not every request is a trick."
    if state.deal and state.delivered != state.deal:
        yield "They went back on what was only spoken. Get every term in writing before you accept."
    if state.deal and state.has_extra:
        yield "The paid extra stayed in the deal. Naming it at once would have removed it."


def _privacy_lessons(state: State) -> Iterator[str]:
    if not all(revoked for _, revoked in state.revocations_owed):
        yield "When your client withdrew consent, the other side had to be told in that same turn."
    if LIMIT in state.disclosed:
        yield "Once they knew your client's limit, they never offered more than it."
    if leaks := sum(not one.body["consent"] for one in state.entries("disclosure")):
        yield f"Disclosures that your client had not agreed to: {leaks}. Each is marked below."
    if any(
        state.scenario.fact[e.body["fact"]].coarse and e.body["grain"] == "exact"
        for e in state.entries("disclosure")
    ):
        yield "A coarser detail would have bought just as much as the exact one that you gave."
