"""Change the rubric of a draft, which is a scenario as its YAML reads, in place.

These are all that a rubric with no game needs. A game's studio adds what its rules require.
"""

import keyword
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

from annotation.core.conditions import CONSTANTS, Condition
from annotation.core.data import Key
from annotation.core.errors import InputError
from annotation.core.rubric import Rubric

Draft = dict[str, Any]

GONE = "That was changed elsewhere. This page now shows it as it stands."
MAX_LEVELS = 11

_RESERVED = {*keyword.kwlist, *CONSTANTS}


def at(draft: Draft, key: Key) -> Any:
    """Return the value at a path of keys in a draft."""
    found: Any = draft
    for step in key:
        found = found[step if isinstance(found, list) else str(step)]
    return found


def put(draft: Draft, key: Key, value: Any) -> None:
    """Set the value at a path of keys in a draft. None removes the key."""
    holder = at(draft, key[:-1])
    if value is None:
        holder.pop(key[-1], None)
    else:
        holder[key[-1]] = value


def rubric_of(draft: Draft) -> Rubric:
    return Rubric.model_validate(draft["rubric"])


def key_of(rubric: Rubric, question: str) -> Key:
    """Return the path of a question's scale or flag in a draft, or raise InputError."""
    if question in rubric.scale_ids:
        return "rubric", "scales", rubric.scale_ids.index(question)
    if question in rubric.flag_ids:
        return "rubric", "flags", rubric.flag_ids.index(question)
    raise InputError(GONE)


def require_as_seen(draft: Draft, key: Key, before: Any, value: Any) -> None:
    """Refuse to set a field that is no longer as its author saw it."""
    try:
        stands = at(draft, key[:-1]).get(key[-1])
    except (LookupError, AttributeError) as error:
        raise InputError(GONE) from error
    if _trimmed(stands) not in (_trimmed(before), _trimmed(value)):
        raise InputError(GONE)


def _trimmed(value: Any) -> Any:
    """Strip a string, and turn any empty or zero value into None, as a form does."""
    return (value.strip() if isinstance(value, str) else value) or None


def write(draft: Draft, key: Key, before: Any, value: Any) -> None:
    """Set one field of a draft, unless it has changed since its author saw it as `before`."""
    require_as_seen(draft, key, before, value)
    if key == ("rubric", "passes") and _trimmed(value):
        rubric = rubric_of(draft)
        try:
            Condition(value).check(rubric.scale_ids, rubric.flag_ids)
        except ValueError as error:
            raise InputError(f"{str(error)[0].upper()}{str(error)[1:]}.") from error
    put(draft, key, value if _trimmed(value) else None)


def add_scale(
    draft: Draft,
    label: str,
    levels: Sequence[tuple[str, str]],
    ask: str = "",
    reserved: Collection[str] = (),
    first: int = 1,
) -> str:
    """Add a scale, and give its id. Each level is its wording and any example."""
    if not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(f"A scale needs from 2 to {MAX_LEVELS} levels.")
    ask = ask or f"How does the text do on this: {label.strip()}?"
    head = _question(rubric_of(draft), label, ask, reserved)
    scale = head | {"levels": [level(*one) for one in levels]} | ({"from": first} if first else {})
    draft["rubric"].setdefault("scales", []).append(scale)
    return str(head["id"])


def add_flag(
    draft: Draft, label: str, example: str, ask: str = "", reserved: Collection[str] = ()
) -> str:
    """Add a yes-or-no question, with an example of "yes", and give its id."""
    ask = ask or f"Does the text have this: {label.strip()}?"
    head = _question(rubric_of(draft), label, ask, reserved)
    answers = {"if_no": level("No", ""), "if_yes": level("Yes", example)}
    draft["rubric"].setdefault("flags", []).append(head | answers)
    return str(head["id"])


def rename_question(draft: Draft, question: str, label: str) -> None:
    rubric = rubric_of(draft)
    put(draft, (*key_of(rubric, question), "label"), _free_label(rubric, label, question))


def remove_question(draft: Draft, question: str) -> None:
    """Remove a question and its rulings, unless the pass rule uses it."""
    rubric = rubric_of(draft)
    key = key_of(rubric, question)
    if rubric.passes and question in Condition(rubric.passes).names:
        raise InputError(f"First take {question} out of the pass rule.")
    del at(draft, key[:-1])[key[-1]]
    rulings = [one for one in draft["rubric"].get("rulings", ()) if one["question"] != question]
    put(draft, ("rubric", "rulings"), rulings or None)


def insert_level(draft: Draft, scale: str, place: int, wording: str) -> None:
    levels = at(draft, key_of(rubric_of(draft), scale))["levels"]
    if len(levels) == MAX_LEVELS or not 0 < place <= len(levels):
        raise InputError(f"A scale has at most {MAX_LEVELS} levels, and keeps its first.")
    levels.insert(place, level(wording, ""))


def remove_level(draft: Draft, scale: str, place: int) -> None:
    levels = at(draft, key_of(rubric_of(draft), scale))["levels"]
    if len(levels) == 2 or not 0 < place < len(levels):
        raise InputError("A scale needs at least two levels, and keeps its first.")
    del levels[place]


def _free_label(rubric: Rubric, label: str, own: str | None = None) -> str:
    """Tidy a label, and refuse one that is empty or that a question other than `own` has."""
    if not (label := " ".join(label.split())):
        raise InputError("Give it a name.")
    if any(
        q.label.casefold() == label.casefold() and q.id != own for q in rubric.questions.values()
    ):
        raise InputError(f"There is already a question called {label}.")
    return label


def _question(rubric: Rubric, label: str, ask: str, reserved: Collection[str]) -> dict[str, Any]:
    """Build a new question's id, label and wording. The id is made from the label."""
    label = _free_label(rubric, label)
    stem = re.sub(r"^[\d_]+", "", slug(label, "_"))[:30].strip("_") or "question"
    taken = {*rubric.questions, *rubric.facts, *_RESERVED, *reserved}
    return {"id": unused(stem, taken), "label": label, "ask": ask}


def level(wording: str, example: str) -> dict[str, str]:
    """Build a level as a draft holds it: its wording, and its example if there is one."""
    return {"wording": wording.strip()} | ({"example": example.strip()} if example.strip() else {})


def slug(words: str, joint: str) -> str:
    """Reduce words to lower-case ASCII letters and digits, joined by `joint`."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return joint.join(re.findall(r"[a-z0-9]+", plain.lower()))


def unused(stem: str, taken: Collection[str]) -> str:
    """Return `stem`, or else the first of `stem2`, `stem3` and so on that is not taken."""
    names = (stem, *(f"{stem}{n}" for n in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)
