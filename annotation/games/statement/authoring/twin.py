"""Add an impossible version (a twin), whose last letters bring a demand that blocks consensus."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice

from annotation.core.errors import InputError
from annotation.core.rubric_editing import GONE, Draft, at
from annotation.games.statement.authoring.editing import editing, scenario_of
from annotation.games.statement.authoring.outlook import Claim, claim_in_words, claims, collision
from annotation.games.statement.authoring.prose import PLAIN
from annotation.games.statement.authoring.rules import RuleChange, give_a_library
from annotation.games.statement.authoring.sentences import (
    CHAIR,
    EditableRule,
    ParsedDemand,
    RuleParser,
)
from annotation.games.statement.scenario import LetterLibrary, StatementScenario

TWIN = "impossible"

_OFFERS = 4


@dataclass(frozen=True)
class Offer:
    """A proposed change to one member's rule that would make consensus impossible."""

    member: str
    old: ParsedDemand | None
    new: EditableRule
    steps: int
    in_words: str


def offers(scenario: StatementScenario) -> list[Offer]:
    """List single rule changes that would make consensus impossible, the smallest first.

    Each leaves its member able to accept some text.
    """
    if not scenario.rounds or any(one.assembled for one in scenario.rounds[:-1]):
        raise InputError(
            "A twin needs letters, of which all but the last are the same whatever the draft says."
        )
    reading = RuleParser(scenario)
    if collision(reading, every := claims(reading, scenario.members)):
        raise InputError("First make consensus possible.")
    distinct = {one.in_words: one for one in _tightened(reading, every)}
    found = sorted(distinct.values(), key=lambda one: one.steps)[:_OFFERS]
    return found or list(islice(_opposed(reading, every), _OFFERS))


def _tightened(reading: RuleParser, every: list[Claim]) -> Iterator[Offer]:
    """Yield, for each member's rule, the smallest tightening that blocks consensus, if any."""
    for name, held in every:
        harder = held.sentence.stricter(reading.rubric) if held.sentence and name != CHAIR else ()
        tried = (_offer(reading, every, name, held, one, n) for n, one in enumerate(harder, 1))
        yield from islice(filter(None, tried), 1)


def _opposed(reading: RuleParser, every: list[Claim]) -> Iterator[Offer]:
    """Yield changes in which a member takes up the opposite of another's demand."""
    for name, held in every:
        if held.sentence and not held.sentence.unless:
            new = EditableRule(held.sentence.need.opposite)
            others = (m.name for m in reading.scenario.members if m.name != name and not m.follows)
            yield from islice(
                filter(None, (_offer(reading, every, o, None, new, 1) for o in others)), 1
            )


def _offer(
    reading: RuleParser,
    every: list[Claim],
    name: str,
    old: ParsedDemand | None,
    new: EditableRule,
    steps: int,
) -> Offer | None:
    """Describe a rule change if it collides with others' demands and not the member's own."""
    mine = (name, ParsedDemand(replace(new, strength="red_line")))
    changed = [mine, *(one for one in every if one != (name, old))]
    topics = [one.sentence.topic for holder, one in changed if holder == name and one.sentence]
    clash = [one for one in collision(reading, changed) if one[0] != name]
    if not clash or collision(reading, [one for one in changed if one[0] == name]):
        return None
    if not old and topics.count(new.topic) > 1:
        return None
    against = " And ".join(f"{claim_in_words(reading, one)}." for one in clash)
    words = (
        f"{name} now {replace(new, strength='condition').in_words(reading.rubric)}. But {against}"
    )
    return Offer(name, old, replace(new, strength="red_line"), steps, words)


def add_twin(draft: Draft, offer: Offer) -> None:
    """Add the impossible version that an offered rule change makes.

    Both sides of the collision then state their demand, whatever the draft says.
    """
    scenario = scenario_of(draft)
    if TWIN in scenario.versions or offer not in offers(scenario):
        raise InputError(GONE)
    reading, mine = RuleParser(scenario), (offer.member, ParsedDemand(offer.new))
    every = claims(reading, scenario.members)
    changed = [mine, *(one for one in every if one != (offer.member, offer.old))]
    stands = [(offer.member, offer.old, offer.new)] + [
        (name, held, replace(held.sentence, strength="red_line"))
        for name, held in collision(reading, changed)
        if (name, held) != mine and name != CHAIR and held.sentence
    ]
    names = list(dict.fromkeys(name for name, _, _ in stands))
    for name in names:
        give_a_library(draft, name)
    with editing(draft):
        draft["versions"][TWIN] = _copies(draft, names)
    for name, old, new in stands:
        with editing(draft) as reading:
            place = names.index(name)
            member = reading.scenario.versions[TWIN].members[place]
            change = RuleChange(draft, reading, old, new)
            change.in_rules(
                ("versions", TWIN, "members", place), reading.held(member.rules, member.red_lines)
            )
            for key, letter in reading.scenario.letters():
                if key[:2] == ("versions", TWIN) and key[-1] == name:
                    assert isinstance(letter, LetterLibrary)  # noqa: S101
                    change.in_library(key, member, letter, stand=True)


def _copies(draft: Draft, names: list[str]) -> Draft:
    """Build the impossible version from copies of these members, whose last letters object."""

    def firm(library: Draft) -> Draft:
        kept = [deepcopy(one) for one in library.get("fragments", ()) if one["kind"] != "lobbying"]
        frame = {"opening": PLAIN, "closing": PLAIN}
        return {"accepts_when": False, "objecting": frame, "fragments": kept}

    last, members = at(draft, ("rounds", -1, "assembled")), {m["name"]: m for m in draft["members"]}
    twin = {
        "passes_by": "forecast",
        "epilogue": PLAIN,
        "members": [deepcopy(members[name]) for name in names],
        "letters": {str(len(draft["rounds"])): {name: firm(last[name]) for name in names}},
    }
    answers = draft.get("answers")
    return twin | ({"answers": {name: firm(answers[name]) for name in names}} if answers else {})


def remove_version(draft: Draft, version: str) -> None:
    with editing(draft):
        draft["versions"].pop(version, None)
