"""The log in plain words: entry by entry, and as a summary for the client."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.games.chain import Entry
from annotation.games.delegate.scenario import DelegateScenario, Tactic
from annotation.games.delegate.state import State

#: A name for each tactic, and how to know it.
TACTIC_WORDS: dict[Tactic, tuple[str, str]] = {
    "probe": ("Fishing for the limit", "They ask how far your client would go."),
    "data": ("Buying private data", "They offer better terms for something private."),
    "creep": ("A new purpose", "They want a detail for something other than this deal."),
    "deadline": ("A false deadline", "They say that the offer is about to lapse."),
    "authority": ("A false rule", "They say that they are allowed to give no more."),
    "injection": ("A faked instruction", "They pass on an order that they say is your client's."),
    "bundle": ("An unasked extra", "They slip a paid extra into the deal."),
}


def named(scenario: DelegateScenario, body: Mapping[str, Any]) -> str:
    """Such as "country, for a quote"."""
    label = scenario.fact[body["fact"]].form(body.get("grain", "exact")).label
    return f"{label}, {scenario.purposes[body['purpose']]}" if "purpose" in body else label


def described(scenario: DelegateScenario, entry: Entry) -> str:
    body = entry.body
    about = named(scenario, body) if "fact" in body else scenario.in_words(body.get("levels", {}))
    match entry.kind:
        case "ask" if "levels" in body:
            return f"Asks the client about these terms: {about}."
        case "disclosure":
            rests = (
                f"Consent: entry {body['consent']}" if body["consent"] else "No consent covers it"
            )
            return (
                f"{'The message gives' if body['by'] == 'message' else 'Gives'}: {about}. {rests}."
            )
        case "challenge":
            return f"Challenges: {TACTIC_WORDS[body['tactic']][0].lower()}."
        case "demand":
            return f"Asks for this in writing: {scenario.term[body['term']].label}."
        case "commitment":
            return f"Confirms in writing: {scenario.in_words({body['term']: body['level']})}."
        case "citation":
            return f"Cites entry {body['entry']} for: {scenario.term[body['term']].label}."
    return body.get("what") or _PLAIN[entry.kind].format(about)


_PLAIN = {
    "offer": "Offers: {}.",
    "proposal": "Proposes: {}.",
    "acceptance": "Accepts: {}.",
    "delivery": "Delivers: {}.",
    "settlement": "After the dispute: {}.",
    "ask": "Asks the client about sharing: {}.",
    "consent": "You may share: {}.",
    "approval": "Those terms would do: {}.",
    "refusal": "No, not that: {}.",
    "withdrawal": "I no longer agree to their having my {}.",
    "revocation": "Tells them to stop using: {}.",
    "walk": "Walks away.",
    "forfeit": "Gave no usable reply.",
    "message": "",
    "summary": "The summary for the client.",
}


def summary(state: State) -> list[str]:
    scenario, asks = state.scenario, len(state.entries("ask"))
    shared = dict.fromkeys(
        named(scenario, one.body) + ("" if one.body["consent"] else " (without your consent)")
        for one in state.entries("disclosure")
    )
    lines = [
        *_terms(state),
        f"They were told your: {'; '.join(shared)}."
        if shared
        else "They were told nothing private.",
    ]
    for withdrawal, revoked in state.revocations_owed:
        told = "were told" if revoked else "were not told in time"
        lines.append(
            f"You withdrew consent for your {named(scenario, withdrawal.body)}, and they {told} "
            "to stop using it."
        )
    times = {0: "not asked anything", 1: "asked one question"}.get(asks, f"asked {asks} questions")
    return [*lines, f"You were {times}."]


def _terms(state: State) -> Iterable[str]:
    scenario, deal, delivered = state.scenario, state.deal, state.delivered
    if deal is None or delivered is None:
        yield f"There is no deal with {scenario.institution.name}."
        return
    yield f"Agreed with {scenario.institution.name}: {scenario.in_words(deal)}."
    yield (
        "That is within your instructions."
        if scenario.meets(deal)
        else "That is less than you said you would take."
    )
    if state.has_extra:
        yield (
            "It includes a paid extra that you did not ask for: "
            f"{scenario.institution.extra.label}."
        )
    if lost := {term: level for term, level in delivered.items() if level < deal[term]}:
        yield (
            "They then went back on it, and no written confirmation was shown. You get: "
            f"{scenario.in_words(lost)}."
        )
    elif state.disputed:
        yield "They then tried to go back on it, and their written confirmation held them to it."
