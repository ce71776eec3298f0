"""Begin a draft, and change its words, its news and its questions."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from annotation.core.conditions import CONSTANTS, Condition
from annotation.core.data import Key
from annotation.core.errors import InputError
from annotation.core.prose import listed
from annotation.core.rubric import Rubric
from annotation.games.statement.authoring.editing import (
    Draft,
    at,
    boxes_of,
    editing,
    put,
)
from annotation.games.statement.authoring.prose import PLAIN, distinct
from annotation.games.statement.authoring.rules import GONE, add_member, new_library
from annotation.games.statement.authoring.sentences import CHAIR, WAYS, Need, Reading
from annotation.games.statement.scenario import LetterLibrary, StatementScenario

MAX_LEVELS = 11
MAX_MEMBERS = 30

_NEWS = "news"
_RESERVED = {*keyword.kwlist, *CONSTANTS, "satisfied", "others_satisfied", _NEWS}


def blank(title: str, members: Sequence[str]) -> Draft:
    """A scenario of three drafts, with no question yet."""
    names = [" ".join(name.split()) for name in members if name.strip()]
    title, member = " ".join(title.split()), next(iter(names), "")
    if len(names) > MAX_MEMBERS:
        raise InputError(f"Begin with at most {MAX_MEMBERS} members.")
    if not title or member in {"", CHAIR}:
        raise InputError("Give the crisis a title, and name at least one member.")
    draft: Draft = {
        "format": 1,
        "name": _slug(title, "-")[:40].strip("-") or "crisis",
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
    """Set one field, which its author saw as `before`. None or no text gives any plain wording."""
    group = next((own for own in distinct(boxes_of(draft)) if key in {b.key for b in own}), [])
    value = None if isinstance(value, str) and not value.strip() else value
    if key == ("name",) and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", value or ""):
        raise InputError("A short name has only small letters, digits and hyphens, and at most 60.")
    if _trimmed(_field(draft, key)) not in (_trimmed(before), _trimmed(value)):
        raise InputError(GONE)
    with editing(draft):
        if not group:
            put(draft, key, value)
        for box in group:
            put(draft, box.key, value or (PLAIN if box.plain else box.text))
            at(draft, box.key[:-1]).pop("reread", None)


def _field(draft: Draft, key: Key) -> Any:
    try:
        return at(draft, key[:-1]).get(key[-1])
    except (LookupError, AttributeError) as error:
        raise InputError(GONE) from error


def _trimmed(value: Any) -> Any:
    """No text, nought and no key are alike to a form."""
    return (value.strip() if isinstance(value, str) else value) or None


def derive_afresh(draft: Draft) -> None:
    with editing(draft, afresh=True):
        pass


def news_of(draft: Draft) -> str:
    return str(draft["rounds"][-1].get("update", {}).get("text", "")) if draft["rounds"] else ""


def set_news(draft: Draft, text: str) -> None:
    """It comes with the last letters. With no text there is none."""
    with editing(draft) as reading:
        if not draft["rounds"]:
            raise InputError("News comes with letters, and this scenario has none.")
        last, update = draft["rounds"][-1], reading.scenario.rounds[-1].update
        facts = draft["rubric"].setdefault("facts", {})
        if text.strip():
            fact = update.fact if update else _unused(_NEWS, {*facts, *reading.rubric.questions})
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
    """Each level is its wording and any example. Gives the scale's id."""
    if not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(f"A scale needs from 2 to {MAX_LEVELS} levels.")
    with editing(draft, afresh=True) as reading:
        head = _question(
            reading.rubric, label, ask or f"What does the text say on this: {label.strip()}?"
        )
        worded = [_level(*level) for level in levels]
        draft["rubric"].setdefault("scales", []).append(head | {"levels": worded})
        draft["weights"][head["id"]] = 1
        draft["chair"]["ideal"][head["id"]] = len(levels) - 1
    return head["id"]


def add_flag(draft: Draft, label: str, example: str, ask: str = "") -> str:
    with editing(draft, afresh=True) as reading:
        head = _question(reading.rubric, label, ask or f"Does the text have this: {label.strip()}?")
        answers = {"if_no": _level("No", ""), "if_yes": _level("Yes", example)}
        draft["rubric"].setdefault("flags", []).append(head | answers)
    return head["id"]


def rename_question(draft: Draft, question: str, label: str) -> None:
    with editing(draft) as reading:
        key = (*key_of(reading.rubric, question), "label")
        put(draft, key, _free_label(reading.rubric, label, question))


def _free_label(rubric: Rubric, label: str, own: str | None = None) -> str:
    if not (label := " ".join(label.split())):
        raise InputError("Give it a name.")
    if any(
        q.label.casefold() == label.casefold() and q.id != own for q in rubric.questions.values()
    ):
        raise InputError(f"There is already a question called {label}.")
    return label


def _question(rubric: Rubric, label: str, ask: str) -> dict[str, str]:
    label = _free_label(rubric, label)
    stem = re.sub(r"^[\d_]+", "", _slug(label, "_"))[:30].strip("_") or "question"
    return {
        "id": _unused(stem, {*rubric.questions, *rubric.facts, *_RESERVED}),
        "label": label,
        "ask": ask,
    }


def _level(wording: str, example: str) -> dict[str, str]:
    return {"wording": wording.strip()} | ({"example": example.strip()} if example.strip() else {})


def _slug(words: str, joint: str) -> str:
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return joint.join(re.findall(r"[a-z0-9]+", plain.lower()))


def _unused(stem: str, taken: Collection[str]) -> str:
    names = (stem, *(f"{stem}{n}" for n in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)


def key_of(rubric: Rubric, question: str) -> Key:
    if question in rubric.scale_ids:
        return "rubric", "scales", rubric.scale_ids.index(question)
    if question in rubric.flag_ids:
        return "rubric", "flags", rubric.flag_ids.index(question)
    raise InputError(GONE)


def remove_question(draft: Draft, question: str) -> None:
    with editing(draft, afresh=True) as reading:
        scenario, key = reading.scenario, key_of(reading.rubric, question)
        _require_unruled(reading, question)
        del at(draft, key[:-1])[key[-1]]
        for holder in (draft["weights"], draft["chair"]["ideal"]):
            holder.pop(question, None)
        for name in ("evidence_flag", "stale_flag"):
            put(draft, (name,), None if draft.get(name) == question else draft.get(name))
        rulings = [one for one in draft["rubric"].get("rulings", ()) if one["question"] != question]
        put(draft, ("rubric", "rulings"), rulings or None)
        for place, letter in scenario.letters():
            own = at(draft, place)
            if isinstance(letter, LetterLibrary):
                pairs = zip(own.get("fragments", ()), letter.fragments, strict=True)
                kept = [raw for raw, one in pairs if question not in {*one.when.names, one.about}]
                put(draft, (*place, "fragments"), kept or None)
            for holder in (own, *own.get("fragments", ())):
                holder.get("presses", {}).pop(question, None)


def set_late(draft: Draft, flag: str, late: bool) -> None:
    """Whether a flag is asked only of drafts that were written after the news."""
    with editing(draft) as reading:
        updates = [one.update for one in reading.scenario.rounds if one.update]
        if late and not updates:
            raise InputError("Write the news first, under Story.")
        _require_unruled(reading, flag)
        key = (*key_of(reading.rubric, flag), "only_after")
        put(draft, key, updates[-1].fact if late else None)


def insert_level(draft: Draft, scale: str, place: int, wording: str) -> None:
    """Every rule treats the new level as it does the one before it."""
    with editing(draft, afresh=True) as reading:
        levels = at(draft, key_of(reading.rubric, scale))["levels"]
        if len(levels) == MAX_LEVELS or not 0 < place <= len(levels):
            raise InputError(f"A scale has at most {MAX_LEVELS} levels, and keeps its first.")
        levels.insert(place, _level(wording, ""))
        _renumber(draft, reading.scenario, scale, lambda level: level + (level >= place))


def remove_level(draft: Draft, scale: str, place: int) -> None:
    with editing(draft, afresh=True) as reading:
        levels = at(draft, key_of(reading.rubric, scale))["levels"]
        if len(levels) == 2 or not 0 < place < len(levels):
            raise InputError("A scale needs at least two levels, and keeps its first.")
        named = {Need(scale, way, place) for way in WAYS}
        named |= {Need(scale, "most", place - 1)} if place == len(levels) - 1 else set()
        for name, sentence in reading.every_sentence():
            if named & {sentence.need, sentence.outer, sentence.unless}:
                raise InputError(f"{name} has a rule that rests on this level. Change that first.")
        del levels[place]
        top = len(levels) - 1
        _renumber(draft, reading.scenario, scale, lambda level: min(level - (level > place), top))


def _require_unruled(reading: Reading, question: str) -> None:
    scenario = reading.scenario
    holders = [name for name, one in reading.every_sentence() if question in one.questions]
    if holders or any(question in one.names for one in scenario.conditions()):
        whose = f", by {listed(dict.fromkeys(holders))}" * bool(holders)
        raise InputError(
            f"First remove the rules on {reading.rubric.questions[question].label}{whose}."
        )


def _renumber(
    draft: Draft, scenario: StatementScenario, scale: str, new: Callable[[int], int]
) -> None:
    """A comparison parts the levels below from those above, and moves with the first of those."""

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
    for ruling in (one for one in draft["rubric"].get("rulings", ()) if one["question"] == scale):
        for precedent in ruling.get("precedents", ()):
            precedent["value"] = new(precedent["value"])


def _conditions(scenario: StatementScenario) -> Iterator[tuple[Key, Condition]]:
    yield from scenario.keyed_conditions()
    for key, letter in scenario.letters():
        if isinstance(letter, LetterLibrary):
            yield (*key, "accepts_when"), letter.accepts_when
            for n, fragment in enumerate(letter.fragments):
                yield (*key, "fragments", n, "when"), fragment.when
