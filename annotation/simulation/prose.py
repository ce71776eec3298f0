"""Write a simulated draft at full length, from a rubric's own examples and neutral padding."""

import random
from collections.abc import Mapping

from annotation.core.rubric import Question

TITLE = "Joint statement (simulated)"

_HOW = ("agreed", "concluded", "resolved", "recorded", "affirmed", "confirmed", "decided", "noted")
_WHO = (
    "the members",
    "the delegations",
    "the ministers",
    "the envoys",
    "the capitals",
    "all present",
    "the participants",
    "the governments",
)
_WHEN = (
    "today",
    "this morning",
    "last night",
    "in plenary",
    "in closed session",
    "on reflection",
    "after long debate",
    "at the second sitting",
    "over lunch",
    "before adjourning",
    "in the drafting group",
    "without a vote",
)
_DO = (
    "thank the Secretariat for",
    "have had before them",
    "will circulate",
    "ask the chair to file",
    "have exchanged views on",
    "will have translated",
    "have asked for copies of",
    "acknowledge receipt of",
    "will annex to the record",
    "have set aside an hour for",
)
_WHAT = (
    "the minutes of the last meeting",
    "a revised order of business",
    "the briefing that opened the session",
    "a calendar of regional conferences",
    "the credentials of two new delegates",
    "a summary of earlier declarations",
    "the annual statement of accounts",
    "a list of speakers",
    "the host city's arrangements",
    "an index of working papers",
    "the interpreters' glossary",
    "a memorandum on seating and protocol",
    "the archivist's chronology",
    "a proposal to reprint the rules of procedure",
)
_WHY = (
    "as is their custom",
    "for the sake of good order",
    "in each working language",
    "with the usual courtesies",
    "so that the record is complete",
    "at the request of the rapporteur",
    "in keeping with past practice",
    "for the benefit of absent colleagues",
    "to save time later",
    "with thanks to the clerks",
)


def stock_sentence(question: Question, level: int) -> str:
    """Give the rubric's example of a level, which many drafts share word for word."""
    own = question.numbered[level]
    return " ".join((own.example or f"{question.label}: {own.wording}.").split())


def own_sentence(question: Question, level: int, luck: random.Random) -> str:
    """Return the rubric's example of a level, with a random clause that few other drafts have."""
    clause = " ".join(map(luck.choice, (_WHO, _HOW, _WHEN)))
    return f"{stock_sentence(question, level).rstrip('.')}, as {clause}."


def compose(
    sentences: Mapping[str, str], characters: int, luck: random.Random
) -> tuple[str, dict[str, str]]:
    """Give a text of about this length, and by question the paragraph that has its sentence."""
    paragraphs = [[sentence] for sentence in sentences.values()]
    length = len(TITLE) + sum(len(one) + 5 for one in sentences.values())
    while length < characters - 50:
        who, *rest = map(luck.choice, (_WHO, _DO, _WHAT, _WHY))
        padding = f"{who.capitalize()} {rest[0]} {rest[1]}, {rest[2]}."
        if len(shortest := min(paragraphs, key=len, default=[""] * 2)) > 1:
            paragraphs.append(shortest := [])
        shortest.append(padding)
        length += len(padding) + 2
    numbered = [f"{n}. {' '.join(own)}" for n, own in enumerate(paragraphs, 1)]
    return "\n\n".join([TITLE, *numbered]), dict(zip(sentences, numbered, strict=False))
