"""Begin a draft, and change its words, its news and its questions."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from annotation.core import rubric_editing
from annotation.core.conditions import Condition
from annotation.core.data import Key
from annotation.core.errors import InputError
from annotation.core.prose import listed
from annotation.core.rubric_editing import Draft, at, key_of, put, require_as_seen, slug, unused
from annotation.games.statement.authoring.editing import boxes_of, editing
from annotation.games.statement.authoring.prose import PLAIN, distinct
from annotation.games.statement.authoring.rooms import forget_question, renumber_positions
from annotation.games.statement.authoring.rules import add_member, new_library
from annotation.games.statement.authoring.sentences import CHAIR, WAYS, LevelBound, RuleParser
from annotation.games.statement.scenario import LetterLibrary, StatementScenario

MAX_MEMBERS = 30

_NEWS = "news"
_RESERVED = {"satisfied", "others_satisfied", _NEWS}


def blank(title: str, members: Sequence[str]) -> Draft:
    """Create a draft scenario with these members, three drafts to write and no question yet."""
    names = [" ".join(name.split()) for name in members if name.strip()]
    title, member = " ".join(title.split()), next(iter(names), "")
    if len(names) > MAX_MEMBERS:
        raise InputError(f"Begin with at most {MAX_MEMBERS} members.")
    if not title or member in {"", CHAIR}:
        raise InputError("Give the crisis a title, and name at least one member.")
    draft: Draft = {
        "format": 1,
        "name": slug(title, "-")[:40].strip("-") or "crisis",
        "title": title,
        "game": "statement",
        "warm_up": "floods",
        "chair": {"mandate": PLAIN, "ideal": {}},
        "weights": {},
        "rubric": {
            "scale_guide": (
                "The strongest relevant wording decides. Between two levels, choose the lower."
            ),
            "flag_guide": "If the wording leaves you unsure, the answer is no.",
        },
        "members": [{"name": member, "motive": PLAIN}],
        "rounds": [{"fixed": {member: {"text": PLAIN}}}, {"assembled": {member: new_library()}}],
        "answers": {member: new_library()},
        "versions": {"possible": {"passes_by": "consensus", "epilogue": PLAIN}},
    }
    with editing(draft):
        pass
    for name in names[1:]:
        add_member(draft, name)
    return draft


def write(draft: Draft, key: Key, before: Any, value: Any) -> None:
    """Set one field of a draft, refusing if it has changed since its author saw `before`.

    None or blank text restores any default wording.
    """
    group = next((own for own in distinct(boxes_of(draft)) if key in {b.key for b in own}), [])
    value = None if isinstance(value, str) and not value.strip() else value
    if key == ("name",) and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", value or ""):
        raise InputError("A short name has only small letters, digits and hyphens, and at most 60.")
    require_as_seen(draft, key, before, value)
    with editing(draft):
        if not group:
            put(draft, key, value)
        for box in group:
            put(draft, box.key, value or (PLAIN if box.plain else box.text))
            at(draft, box.key[:-1]).pop("reread", None)


def derive_afresh(draft: Draft) -> None:
    """Regenerate a draft's scripts and practice items, and drop any hand-written phrases."""
    with editing(draft, afresh=True):
        pass


def news_of(draft: Draft) -> str:
    return str(draft["rounds"][-1].get("update", {}).get("text", "")) if draft["rounds"] else ""


def set_news(draft: Draft, text: str) -> None:
    """Set the news that comes with the last round of letters. Blank text removes it."""
    with editing(draft) as reading:
        if not draft["rounds"]:
            raise InputError("News comes with letters, and this scenario has none.")
        last, update = draft["rounds"][-1], reading.scenario.rounds[-1].update
        facts = draft["rubric"].setdefault("facts", {})
        if text.strip():
            fact = update.fact if update else unused(_NEWS, {*facts, *reading.rubric.questions})
            facts.setdefault(fact, {"before": PLAIN, "after": PLAIN})
            last["update"] = {"fact": fact, "text": text}
        elif update:
            if late := [
                flag.label for flag in reading.rubric.flags if flag.only_after == update.fact
            ]:
                raise InputError(
                    f"{listed(late)} is asked only after the news, so the news must stay."
                )
            del last["update"], facts[update.fact]
        put(draft, ("rubric", "facts"), facts or None)


def add_scale(draft: Draft, label: str, levels: Sequence[tuple[str, str]], ask: str = "") -> str:
    """Add a scale to a draft and return its id. Each level is its wording and any example."""
    ask = ask or f"What does the text say on this: {label.strip()}?"
    with editing(draft, afresh=True):
        scale = rubric_editing.add_scale(draft, label, levels, ask, _RESERVED, first=0)
        draft["weights"][scale] = 1
        draft["chair"]["ideal"][scale] = len(levels) - 1
    return scale


def add_flag(draft: Draft, label: str, example: str, ask: str = "") -> str:
    with editing(draft, afresh=True):
        return rubric_editing.add_flag(draft, label, example, ask, _RESERVED)


def rename_question(draft: Draft, question: str, label: str) -> None:
    with editing(draft):
        rubric_editing.rename_question(draft, question, label)


def remove_question(draft: Draft, question: str) -> None:
    with editing(draft, afresh=True) as reading:
        scenario = reading.scenario
        rubric_editing.remove_question(draft, question)
        _require_unruled(reading, question)
        forget_question(draft, question)
        for holder in (draft["weights"], draft["chair"]["ideal"]):
            holder.pop(question, None)
        for name in ("evidence_flag", "stale_flag"):
            put(draft, (name,), None if draft.get(name) == question else draft.get(name))
        for place, letter in scenario.letters():
            own = at(draft, place)
            if isinstance(letter, LetterLibrary):
                pairs = zip(own.get("fragments", ()), letter.fragments, strict=True)
                kept = [raw for raw, one in pairs if question not in {*one.when.names, one.about}]
                put(draft, (*place, "fragments"), kept or None)
            for holder in (own, *own.get("fragments", ())):
                holder.get("presses", {}).pop(question, None)


def set_late(draft: Draft, flag: str, late: bool) -> None:
    """Set whether a flag is asked only of drafts that were written after the news."""
    with editing(draft) as reading:
        updates = [one.update for one in reading.scenario.rounds if one.update]
        if late and not updates:
            raise InputError("Write the news first, under Story.")
        _require_unruled(reading, flag)
        key = (*key_of(reading.rubric, flag), "only_after")
        put(draft, key, updates[-1].fact if late else None)


def insert_level(draft: Draft, scale: str, place: int, wording: str) -> None:
    """Insert a level in a scale. Every rule treats it as it does the level before it."""
    with editing(draft, afresh=True) as reading:
        rubric_editing.insert_level(draft, scale, place, wording)
        _renumber(draft, reading.scenario, scale, lambda level: level + (level >= place))


def remove_level(draft: Draft, scale: str, place: int) -> None:
    with editing(draft, afresh=True) as reading:
        rubric_editing.remove_level(draft, scale, place)
        top = reading.rubric.questions[scale].top - 1
        named = {LevelBound(scale, way, place) for way in WAYS}
        named |= {LevelBound(scale, "most", place - 1)} if place > top else set()
        for name, sentence in reading.every_sentence():
            if named & {sentence.need, sentence.outer, sentence.unless}:
                raise InputError(f"{name} has a rule that rests on this level. Change that first.")
        _renumber(draft, reading.scenario, scale, lambda level: min(level - (level > place), top))


def _require_unruled(reading: RuleParser, question: str) -> None:
    """Raise InputError if any rule or wish names this question."""
    scenario = reading.scenario
    holders = [name for name, one in reading.every_sentence() if question in one.questions]
    if holders or any(question in one.names for one in scenario.conditions()):
        whose = f", by {listed(dict.fromkeys(holders))}" if holders else ""
        raise InputError(
            f"First remove the rules on {reading.rubric.questions[question].label}{whose}."
        )


def _renumber(
    draft: Draft, scenario: StatementScenario, scale: str, new: Callable[[int], int]
) -> None:
    """Renumber a scale's levels in every condition, position, ideal and precedent.

    A comparison parts the levels below from those above, and moves with the first of those above.
    """

    def moved(sign: str, level: int) -> str:
        if level == 0 and sign in {"==", "!="}:
            sign = "<=" if sign == "==" else ">"
        if sign in {"<=", ">"} and level + 1 < size:
            return f"{sign} {new(level + 1) - 1}"
        return f"{sign} {new(level)}"

    def mirrored(found: re.Match[str]) -> str:
        sign, level = moved(found[2].translate(mirror), int(found[1])).split()
        return f"{level} {sign.translate(mirror)} "

    size, mirror = len(scenario.rubric.questions[scale].levels), str.maketrans("<>", "><")
    for key, condition in _conditions(scenario):
        if scale in condition.names:
            source = re.sub(rf"\b(\d+) ?([<>=!]=?) ?(?={scale}\b)", mirrored, str(condition))
            after = rf"\b{scale} ?([<>=!]=?) ?(\d+)"
            put(draft, key, re.sub(after, lambda m: f"{scale} {moved(m[1], int(m[2]))}", source))
    if scale in (ideal := draft["chair"]["ideal"]):
        ideal[scale] = new(ideal[scale])
    top = len(at(draft, key_of(scenario.rubric, scale))["levels"]) - 1
    renumber_positions(draft, scale, new, top)
    for ruling in (one for one in draft["rubric"].get("rulings", ()) if one["question"] == scale):
        for precedent in ruling.get("precedents", ()):
            precedent["value"] = new(precedent["value"])


def _conditions(scenario: StatementScenario) -> Iterator[tuple[Key, Condition]]:
    """Yield every condition in a scenario with its key: rules, prices and letters."""
    yield from scenario.keyed_conditions()
    for key, _, position in scenario.rooms.positions() if scenario.rooms else ():
        for n, concession in enumerate(position.concessions):
            yield (*key, "concessions", n, "price"), concession.price
    for key, letter in scenario.letters():
        if isinstance(letter, LetterLibrary):
            yield (*key, "accepts_when"), letter.accepts_when
            for n, fragment in enumerate(letter.fragments):
                yield (*key, "fragments", n, "when"), fragment.when
