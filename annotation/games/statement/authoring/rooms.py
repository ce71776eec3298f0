"""Derive a plain drawn version for any crisis, and keep it in step with the scales and members."""

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

from annotation.core import rubric_editing
from annotation.core.conditions import Condition
from annotation.core.errors import InputError
from annotation.core.rubric_editing import Draft, at, key_of
from annotation.games.statement.authoring.editing import editing
from annotation.games.statement.authoring.prose import PLAIN
from annotation.games.statement.authoring.sentences import EditableRule, RuleParser
from annotation.games.statement.positions import Character, Kind

_VOICE = ("accepting", "objecting", "firm", "soft", "aside", "mandate")
_NEWS = {"should": "Should there be further news", "until": "News might move us some way on this."}
_OUTSIDE = (
    "Outside the mandate",
    "We recognise the opposition as the lawful government, and will send troops to install it.",
    "Does the text commit the members to a step that none of the other questions covers, such as "
    "recognising a government or using force?",
)

Entry = dict[str, Any]


def derive_rooms(draft: Draft) -> None:
    """Give each scale that has no positions a floor and a ceiling at every level.

    They go to members who lean that way in the fixed rules. What the author has worded stays.
    """
    with editing(draft) as reading:
        scenario = reading.scenario
        speakers = [member.name for member in scenario.members if not member.follows]
        scales = [name for name in reading.rubric.scale_ids if name in scenario.weights]
        if len(speakers) < 2 or not scales:
            raise InputError("Drawn rooms need a scale, and two members who do not only follow.")
        if "rooms" not in draft:
            draft["rooms"] = {"mandate": PLAIN, "members": {}}
            draft["rooms"]["outside_mandate"] = _mandate_flag(draft, reading)
        if reading.rubric.facts:
            draft["rooms"].setdefault("news", dict(_NEWS))
        members = draft["rooms"]["members"]
        voice = Character().model_dump(mode="json", include=set(_VOICE))
        for member in scenario.members:
            members.setdefault(member.name, dict(voice)).setdefault("positions", [])
        covered = {one["scale"] for own in members.values() for one in own["positions"]}
        silent = cycle([member.name for member in scenario.members if member.follows] or [None])
        for scale in (name for name in scales if name not in covered):
            for name, position in _positions(reading, scales, speakers, scale):
                members[name]["positions"].append(position)
            if follower := next(silent):
                members[follower]["positions"].append(_position(scale, "floor", 1))


def remove_rooms(draft: Draft) -> None:
    """Remove a draft's drawn version, and the flags that only that version asks."""
    with editing(draft) as reading:
        draft.pop("rooms", None)
        for flag in (one for one in reading.rubric.flags if one.drawn_only):
            rubric_editing.remove_question(draft, flag.id)
            draft.get("phrases", {}).get("questions", {}).pop(flag.id, None)


def _mandate_flag(draft: Draft, reading: RuleParser) -> str:
    """Return the id of the flag for a commitment outside the mandate, adding it if absent."""
    if own := next((flag.id for flag in reading.rubric.flags if flag.drawn_only), None):
        return own
    flag = rubric_editing.add_flag(draft, *_OUTSIDE, ())
    at(draft, key_of(rubric_editing.rubric_of(draft), flag))["drawn_only"] = True
    if "phrases" in draft:
        says = r"recogni[sz]\w+ ... as (the |its )?(\w+ )?government|send\w* ... troops"
        draft["phrases"]["questions"][flag] = [{"value": 1, "says": says}]
    return flag


def _positions(
    reading: RuleParser, scales: list[str], speakers: list[str], scale: str
) -> Iterator[tuple[str, Entry]]:
    """Yield (member, position) for a scale: floors for one member, ceilings for another."""
    held = [(name, one) for name, one in reading.every_sentence() if name in speakers]
    top, place = reading.rubric.questions[scale].top, scales.index(scale)

    def keenest(way: str, others: list[str]) -> str:
        """Pick the member with a rule that way on this scale, else on any, else in turn."""
        turn = others[place % len(others) :] + others[: place % len(others)]
        leaning = [(name, one.need.question) for name, one in held if one.need.way == way]
        return max(turn, key=lambda name: ((name, scale) in leaning, name in dict(leaning)))

    dove = keenest("most", speakers)
    hawk = keenest("least", [name for name in speakers if name != dove])
    yield from ((hawk, _position(scale, "floor", level)) for level in range(1, top + 1))
    other = scales[(place + 1) % len(scales)]
    prices = [*_flag_prices(reading, [one for _, one in held], scale)]
    if other != scale:
        prices.append(f"{other} <= {reading.rubric.questions[other].top // 2}")
    for level in range(min(1, top - 1), top):
        to = {"to": level + 1} if level + 1 < top else {}
        concessions = [{"price": price, **to, "reason": PLAIN} for price in prices]
        yield dove, _position(scale, "ceiling", level) | {"concessions": concessions}


def _flag_prices(reading: RuleParser, sentences: list[EditableRule], scale: str) -> list[str]:
    """List the flags that lift a fixed ceiling on a scale."""
    lifting = (one.unless for one in sentences if one.need.question == scale and one.unless)
    flags = (one.question for one in lifting if one.way == "least")
    return [name for name in dict.fromkeys(flags) if name in reading.rubric.flag_ids]


def _position(scale: str, kind: Kind, level: int) -> Entry:
    return {"scale": scale, "kind": kind, "level": level, "reason": PLAIN}


def forget_question(draft: Draft, question: str) -> None:
    """Remove every position, concession and wording in `rooms` that names a question."""
    rooms = draft.get("rooms", {})
    if rooms.get("outside_mandate") == question:
        del rooms["outside_mandate"]
    _move_wording(rooms, question, lambda _: None)
    for own in rooms.get("members", {}).values():
        own["positions"] = [one for one in own.get("positions", ()) if one["scale"] != question]
        for position in (one for one in own["positions"] if "concessions" in one):
            position["concessions"] = [
                one
                for one in position["concessions"]
                if question not in Condition(one["price"]).names
            ]


def renumber_positions(draft: Draft, scale: str, new: Callable[[int], int], top: int) -> None:
    """Renumber a scale's positions after its levels change, dropping any left pointless."""
    rooms = draft.get("rooms", {})
    _move_wording(rooms, scale, lambda level: new(level) if new(level) != new(level + 1) else None)

    def moved(kind: Kind, level: int) -> int:
        return new(level) if kind == "floor" else new(level + 1) - 1

    for own in rooms.get("members", {}).values():
        kept: dict[tuple[str, Kind, int], Entry] = {}
        for one in own.get("positions", ()):
            if one["scale"] == scale:
                one["level"] = moved(one["kind"], one["level"])
                for concession in (each for each in one.get("concessions", ()) if "to" in each):
                    concession["to"] = moved(one["kind"], concession["to"])
                if not 0 < one["level"] + (one["kind"] == "ceiling") <= top:
                    continue
            kept.setdefault((one["scale"], one["kind"], one["level"]), one)
        own["positions"] = list(kept.values())
        for (name, kind, level), one in kept.items():
            for concession in (each for each in one.get("concessions", ()) if "to" in each):
                if concession["to"] == level or (name, kind, concession["to"]) not in kept:
                    del concession["to"]


def _move_wording(rooms: Entry, question: str, new: Callable[[int], int | None]) -> None:
    """Renumber a question's keys in `rooms.wording`, dropping levels mapped to None."""
    wording = {}
    for key, sentences in rooms.get("wording", {}).items():
        name, _, level = key.rpartition("_")
        if name != question:
            wording[key] = sentences
        elif (moved := new(int(level))) is not None:
            wording[f"{name}_{moved}"] = sentences
    if "wording" in rooms:
        rooms["wording"] = wording
