"""Write a drawn room's letters, which quote the draft, and parse such letters back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, cycle, repeat

from annotation.games.statement.positions import Character
from annotation.games.statement.scenario import Direction, StatementScenario, Status
from annotation.games.statement.stances import (
    LetterTiming,
    Remark,
    Room,
    Stance,
    conceding,
    in_force,
    remarks,
)
from annotation.games.statement.state import JudgedDraft, Letter, complete

#: The most characters that a letter quotes at once.
_QUOTED = 240
_EVEN_THEN = "Even so, there would be a limit."
_LIKEWISE = "This is a condition of ours."
_ANOTHER_ASIDE = "Of this too we could say more in private."

#: By occasion and kind, how a paragraph begins: with the draft's words, and where it has none.
_LEADS = {
    ("unmet", "ceiling"): (
        "We have paused over the words {words}.",
        "We have paused over what the text says on {matter}.",
    ),
    ("unmet", "floor"): (
        "On {matter}, the text has only {words}.",
        "On {matter}, we looked for more than the text has.",
    ),
    ("conceded", "ceiling"): (
        "We can bear the words {words}, but only as the rest of the text now stands.",
        "We can bear what is said on {matter}, but only as the rest of the text now stands.",
    ),
    ("conceded", "floor"): (
        "We can make do with the words {words}, but only as the rest of the text now stands.",
        "We can make do with so little on {matter}, but only as the rest of the text now stands.",
    ),
    ("contested", "ceiling"): (
        "We can accept the words {words}, but fear that you may be tempted further.",
        "On {matter} we can accept the text, but fear that you may be tempted further.",
    ),
    ("contested", "floor"): (
        "We are content with the words {words}, but fear that they may be bargained away.",
        "On {matter} we are content, but fear that it may be bargained away.",
    ),
    ("warning", "floor"): (
        "{should}, we shall look hard at what becomes of the words {words}.",
        "{should}, we shall look hard at what the text says on {matter}.",
    ),
}


def write_letter(
    scenario: StatementScenario, room: Room, member: str, read: JudgedDraft, hearing: LetterTiming
) -> Letter:
    """Write a member's letter on a draft, or its answer in private, by the room's rules."""
    rooms, levels = scenario.library, complete(scenario, read.values)
    character = rooms.members.get(member, Character())
    own = [one for one in remarks(room, levels, hearing) if one.stance.member == member]
    now = in_force(room, after_news=hearing.after_news)
    objectors = [one.member for one in now if one.is_need and not one.is_met(levels)]
    is_outside = bool(rooms.outside_mandate and levels[rooms.outside_mandate])
    follows = next(one.follows for one in scenario.members if one.name == member)
    objects = member in objectors or (is_outside and not follows)
    status: Status = "comments" if objects else "accepts"
    if follows and (objectors or is_outside):
        status = "reserves"
    paragraphs = [character.accepting if status == "accepts" else character.objecting]
    if hearing.kind == "private" and not objects:
        paragraphs = [character.content]
    if (flag := rooms.outside_mandate) and levels[flag] and not follows:
        words = _quoted(read, flag) or "of a commitment that is no part of our business"
        paragraphs.append(f"We have paused over the words {words}. {character.mandate}")
    paragraphs += _paragraphs(scenario, character, own, read)
    if hearing.kind != "later" and objectors.count(member) > 1:
        paragraphs.append(character.more)
    presses = dict.fromkeys(press for one in own for press in _presses(one))
    return Letter(member=member, status=status, text="\n\n".join(paragraphs), presses=(*presses,))


def _paragraphs(
    scenario: StatementScenario, character: Character, own: Iterable[Remark], read: JudgedDraft
) -> Iterator[str]:
    """Word each remark as a paragraph: the draft's words, the reason, and how firm it is."""
    news, soft = scenario.library.news, cycle(character.soft)
    firm = chain(character.firm, repeat(_LIKEWISE))
    asides = chain([character.aside], repeat(_ANOTHER_ASIDE))
    for said in own:
        stance = said.stance
        words, matter = _quoted(read, stance.scale), scenario.matter(stance.scale)
        with_words, without = _LEADS[said.occasion, stance.position.kind]
        lead = with_words if words else without
        sentences = [lead.format(words=words, matter=matter, should=news and news.should)]
        sentences += grounds(stance)
        if news and stance.period == "before":
            sentences.append(news.until)
        if said.occasion != "conceded":
            sentences.append(next(firm if stance.is_need else soft))
        if said.has_aside:
            sentences.append(next(asides))
        yield " ".join(sentences)


def grounds(stance: Stance) -> list[str]:
    """Return the sentences in which a member says why it holds a stance."""
    sentences = [stance.position.reason]
    if stance.concession:
        sentences.append(stance.concession.reason)
    if stance.fallback:
        sentences += [_EVEN_THEN, stance.fallback.reason]
    return sentences


def _quoted(read: JudgedDraft, question: str) -> str:
    """Return the judge's quote for a question, shortened and in quotation marks, or ""."""
    words = " ".join(read.quotes.get(question, "").split()).rstrip(".,;:")
    if not (words and read.values.get(question)):
        return ""
    return f"“{words if len(words) <= _QUOTED else words[:_QUOTED].rsplit(' ', 1)[0] + ' …'}”"


def _presses(said: Remark) -> Iterator[tuple[str, Direction]]:
    """Yield each (question, direction) in which a remark pushes the chair."""
    stance = said.stance
    # A chair who stops paying a concession's price must give way on its scale too.
    if said.occasion in {"unmet", "conceded"}:
        yield stance.scale, "up" if stance.position.kind == "floor" else "down"
    if stance.concession and stance.is_trade:
        price = stance.concession.price
        [scale] = price.names
        yield scale, "down" if price.holds({scale: 0}) else "up"


def read_letter(scenario: StatementScenario, member: str, text: str) -> Iterator[Remark]:
    """Parse a member's letter back into remarks, as a reader who understood every reason."""
    character = scenario.library.members.get(member, Character())
    for paragraph in text.split("\n\n"):
        found = [one for one in character.positions if one.reason in paragraph]
        if not found:
            continue
        position = min(found, key=lambda one: (paragraph.index(one.reason), -len(one.reason)))
        stance = Stance(member, position, not any(words in paragraph for words in character.soft))
        if (news := scenario.library.news) and news.until in paragraph:
            stance = replace(stance, period="before")
        offered = (conceding(scenario, stance, one) for one in position.concessions)
        told = (one for one in offered if " ".join(grounds(one)) in paragraph)
        stance = max(told, key=lambda one: len(grounds(one)), default=stance)
        yield Remark(stance, "unmet", paragraph.endswith((character.aside, _ANOTHER_ASIDE)))
