"""Change the members and their rules, and with them every letter and answer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from annotation.core.data import Key
from annotation.core.errors import InputError
from annotation.core.rubric import Rubric
from annotation.core.rubric_editing import GONE, Draft, at, put
from annotation.games.statement.authoring.editing import editing, scenario_of
from annotation.games.statement.authoring.prose import PLAIN, writer_of
from annotation.games.statement.authoring.sentences import (
    CHAIR,
    EditableRule,
    ParsedDemand,
    Piece,
    RuleParser,
)
from annotation.games.statement.scenario import FixedLetter, LetterLibrary, Member

#: The keys that hold prose.
_PROSE = {
    *("title", "mandate", "background", "before", "after", "label", "ask", "wording", "example"),
    *("motive", "needs", "text", "opening", "closing", "epilogue", "passage", "explanation"),
    *("reason", "accepting", "objecting", "content", "more", "aside"),
}


def new_library(*, follows: bool = False) -> dict[str, Any]:
    """Return a blank assembled letter, with default openings and closings."""
    frames = {mood: {"opening": PLAIN, "closing": PLAIN} for mood in ("accepting", "objecting")}
    return frames | ({"otherwise": "reserves"} if follows else {})


def add_member(draft: Draft, name: str) -> None:
    with editing(draft) as reading:
        name = _free(reading, name)
        draft["members"].append({"name": name, "motive": PLAIN})
        for round_ in draft["rounds"]:
            fixed = round_ is not draft["rounds"][-1]
            letters = round_.setdefault("fixed" if fixed else "assembled", {})
            letters[name] = {"text": PLAIN} if fixed else new_library()
        if draft.get("answers"):
            draft["answers"][name] = new_library()


def rename_member(draft: Draft, old: str, new: str) -> None:
    """Rename a member throughout a draft, prose included.

    The old name stays where it is a part of another member's name.
    """
    if (new := " ".join(new.split())) == old:
        return
    with editing(draft) as reading:
        _require(reading, old)
        _free(reading, new)
        for key, _ in _records(reading, old):
            at(draft, key)["name"] = new
        for key in _keyed_by(reading, old):
            letters = at(draft, key[:-1])
            renamed = {new if name == old else name: one for name, one in letters.items()}
            letters.clear()
            letters |= renamed
        names = sorted((one.name for one in reading.scenario.members), key=len, reverse=True)
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
        _reword(draft, partial(pattern.sub, lambda found: new if found[0] == old else found[0]))


def _reword(part: object, change: Callable[[str], str]) -> None:
    """Apply `change` in place to every prose string nested in a part of a draft."""
    for one in part if isinstance(part, list) else ():
        _reword(one, change)
    if isinstance(part, dict):
        for key, value in part.items():
            if key in _PROSE and isinstance(value, str) and value != PLAIN:
                part[key] = change(value)
            elif key in {"firm", "soft"}:
                part[key] = list(map(change, value))
            _reword(value, change)


def remove_member(draft: Draft, name: str) -> None:
    with editing(draft) as reading:
        _require(reading, name)
        if len(draft["members"]) == 1:
            raise InputError("A scenario needs a member. Add another before you remove this one.")
        for key, _ in _records(reading, name):
            del at(draft, key[:-1])[key[-1]]
        for key in _keyed_by(reading, name):
            put(draft, key, None)


def set_follows(draft: Draft, name: str, follows: bool) -> None:
    """Set whether a member accepts only when all the members who do not follow accept."""
    with editing(draft) as reading:
        _require(reading, name)
        for key, _ in _records(reading, name):
            put(draft, (*key, "follows"), follows or None)
        for key, letter in reading.scenario.letters():
            if key[-1] == name and key[0] != "versions":
                field = "status" if isinstance(letter, FixedLetter) else "otherwise"
                put(draft, (*key, field), "reserves" if follows else None)


def set_rule(draft: Draft, name: str, old: ParsedDemand | None, new: EditableRule | None) -> None:
    """Add, change or remove a rule of a member or the chair, and update the letters to match.

    `old` is None to add, and `new` is None to remove. Every version that has the rule is changed.
    """
    if new and name != CHAIR:
        give_a_library(draft, name)
    with editing(draft) as reading:
        _require(reading, name)
        own = reading.of(name)
        if old and not any(_same(one, old) for one in own):
            raise InputError(GONE)
        others = [one.sentence for one in own if one.sentence and not (old and _same(one, old))]
        if new:
            _require_sound(reading.rubric, name, new)
            changes_topic = not (old and old.sentence and old.sentence.topic == new.topic)
            if changes_topic and new.topic in {one.topic for one in others}:
                label = reading.rubric.questions[new.need.question].label
                raise InputError(f"{name} has such a rule on {label} already. Change that one.")
        change = RuleChange(draft, reading, old, new)
        if name == CHAIR:
            change.in_rules(("chair",), own)
        for key, member in _records(reading, name):
            change.in_member(key, member)


@dataclass(frozen=True)
class RuleChange:
    """The replacement of one demand in a draft. `reading` is of the scenario as it was."""

    draft: Draft
    reading: RuleParser
    old: ParsedDemand | None
    new: EditableRule | None

    def in_member(self, key: Key, member: Member) -> None:
        """Apply the change to one member's rules and letters.

        A version in which the demand already differs keeps its own.
        """
        held, old, new = self.reading.held(member.rules, member.red_lines), self.old, self.new
        was_wish = bool(old and old.sentence and old.sentence.strength == "wish")
        if key[0] == "versions":
            taken = new and new.topic in {one.sentence.topic for one in held if one.sentence}
            if not any(_same(one, old) for one in held) if old and not was_wish else taken:
                return
        self.in_rules(key, held)
        scenario = self.reading.scenario
        for place, letter in scenario.letters():
            if place[-1] == member.name and writer_of(scenario, place) is member:
                if isinstance(letter, FixedLetter):
                    self._in_fixed(place, held)
                else:
                    self.in_library(place, member, letter)

    def in_rules(self, key: Key, held: list[ParsedDemand]) -> None:
        """Apply the change to the `rules` and `red_lines` under this key."""
        holder, new = at(self.draft, key), self.new
        own = next((one for one in held if self.old and _same(one, self.old)), ParsedDemand(None))
        rules, lines = holder.get("rules", []), holder.get("red_lines", [])
        lines = [line for n, line in enumerate(lines) if n not in own.red_lines]
        place = len(rules) if own.rule is None else own.rule
        written = []
        if new and new.strength != "wish":
            kind = "floor" if new.need.way == "least" else "ceiling"
            needs = rules[place]["needs"] if own.rule is not None and not self._alters else PLAIN
            written = [{"kind": kind, "holds": new.holds(self.reading.rubric), "needs": needs}]
            lines += [new.broken(self.reading.rubric)] if new.strength == "red_line" else []
        put(self.draft, (*key, "rules"), [*rules[:place], *written, *rules[place + 1 :]] or None)
        put(self.draft, (*key, "red_lines"), lines or None)

    def in_library(
        self, key: Key, member: Member, letter: LetterLibrary, *, stand: bool = False
    ) -> None:
        """Replace an assembled letter's paragraphs on the old demand with ones on the new.

        The author's words are kept, and marked to be read again. With `stand`, the demand is
        instead stated in default words, whatever the draft says.
        """
        fragments, texts = at(self.draft, key).get("fragments", []), dict[Piece, list[Any]]()
        claims = self.reading.claims(member, letter).items()
        own = {n: piece for n, (held, piece) in claims if self.old and _same(held, self.old)}
        for n, piece in own.items():
            texts.setdefault(piece, []).append(fragments[n])
        written, new = [], self.new
        if new and not (new.strength == "wish" and (key[0] != "rounds" and not own)):
            stands = (stand or "stand" in texts) and new.strength != "wish"
            pieces: dict[Piece, str] = (
                {"stand": "true"} if stands else new.pieces(self.reading.rubric)
            )
            strays = [one for piece in texts.keys() - pieces.keys() for one in texts[piece]]
            for piece, when in pieces.items():
                earlier = [] if stand else [*texts.get(piece, []), *strays]
                written.append(
                    _fragment(self.reading.rubric, new, piece, when) | self._words(earlier)
                )
                strays = []
        place = min(own, default=len(fragments))
        rest = [one for n, one in enumerate(fragments) if n > place and n not in own]
        put(self.draft, (*key, "fragments"), [*fragments[:place], *written, *rest] or None)

    @property
    def _alters(self) -> bool:
        """Whether what is demanded changes, and not only how firmly."""
        old = self.old and self.old.sentence
        return not (old and self.new and replace(old, strength=self.new.strength) == self.new)

    def _words(self, earlier: list[Any]) -> dict[str, Any]:
        """Return a fragment's text: the author's earlier words, or else the default."""
        own = [one for one in earlier if one["text"] != PLAIN]
        if not own:
            return {"text": PLAIN}
        same = (
            self.old and self.old.sentence == self.new and not any("reread" in one for one in own)
        )
        text = "\n\n".join(one["text"].strip() for one in own)
        return {"text": text} | ({} if same else {"reread": True})

    def _in_fixed(self, key: Key, held: list[ParsedDemand]) -> None:
        """Update the scales that a fixed letter presses, and mark it to be reread if needed."""
        letter, scales = at(self.draft, key), self.reading.rubric.scale_ids
        old, new = (
            one.need if one and one.strength != "wish" else None
            for one in (self.old and self.old.sentence, self.new)
        )
        presses = dict(letter.get("presses", {}))
        if spoke := bool(old and presses.get(old.question) == old.direction):
            del presses[old.question]  # type: ignore[union-attr]
            rest = (o.sentence.need for o in held if o.sentence and not _same(o, self.old))
            presses |= {n.question: n.direction for n in rest if old and n.question == old.question}
        if new and new.question in scales and (spoke or not old or letter["text"] == PLAIN):
            presses[new.question], spoke = new.direction, True
        put(self.draft, (*key, "presses"), presses or None)
        if spoke and letter["text"] != PLAIN and (self._alters or not (old and new)):
            letter["reread"] = True


def _fragment(rubric: Rubric, sentence: EditableRule, piece: Piece, when: str) -> dict[str, Any]:
    """Build a letter fragment for one piece of a rule, without its text."""
    need, always = sentence.need, piece in {"reminder", "stand"}
    kinds = {"wish": "lobbying", "red_line": "red_line", "condition": "objection"}
    kind = "reminder" if piece == "reminder" else kinds[sentence.strength]
    found: dict[str, Any] = {"kind": kind} | (
        {"about": need.question} if always else {"when": when}
    )
    if need.question in rubric.scale_ids:
        found["presses"] = {need.question: need.direction}
    return found


def _same(one: ParsedDemand, other: ParsedDemand | None) -> bool:
    if other is None or one.sentence != other.sentence:
        return False
    return one.sentence is not None or one.source == other.source


def _records(reading: RuleParser, name: str) -> Iterator[tuple[Key, Member]]:
    """Yield a member's definition and each version's override of it, with their keys."""
    return ((key, one) for key, one in reading.scenario.every_member() if one.name == name)


def _require(reading: RuleParser, name: str) -> None:
    """Raise InputError unless the name is the chair's or a member's."""
    if name != CHAIR and not any(_records(reading, name)):
        raise InputError(GONE)


def _free(reading: RuleParser, name: str) -> str:
    """Return a new member's name tidied, raising InputError if it is blank or taken."""
    taken = [CHAIR, *(member.name for member in reading.scenario.members)]
    if not (name := " ".join(name.split())):
        raise InputError("Give the member a name.")
    if name.casefold() in map(str.casefold, taken):
        raise InputError(f"There is already a member called {name}.")
    return name


def _require_sound(rubric: Rubric, name: str, new: EditableRule) -> None:
    """Raise InputError unless a new rule fits the rubric and is one its holder may have."""
    if not new.fits(rubric):
        raise InputError("A rule must name a scale of this scenario, and rule some text out.")
    if new.unless and new.unless.question == new.need.question:
        raise InputError("An exception must be about another scale.")
    if new.outer and new.outer not in new.limits(rubric):
        raise InputError("With its exception met, a rule must ask less than it does without.")
    if name == CHAIR and new.strength != "condition":
        raise InputError("The chair has conditions only.")
    if new.strength == "wish" and "short" not in new.pieces(rubric):
        raise InputError("A wish can have no exception, and cannot be about the news.")


def give_a_library(draft: Draft, name: str) -> None:
    """Turn a member's last letter from fixed to assembled, so that it can object.

    The fixed text becomes one paragraph of the assembled letter.
    """
    rounds = scenario_of(draft).rounds
    if rounds and name in rounds[-1].fixed:
        with editing(draft):
            last = draft["rounds"][-1]
            fixed = last["fixed"].pop(name)
            kept = {"kind": "reminder", "text": rounds[-1].fixed[name].text}
            kept |= {"presses": fixed["presses"]} if "presses" in fixed else {}
            library = new_library(follows=fixed.get("status") == "reserves")
            last.setdefault("assembled", {})[name] = library | {"fragments": [kept]}


def _keyed_by(reading: RuleParser, name: str) -> list[Key]:
    """List the keys of a member's letters and answers, and of its entry in `rooms`."""
    scenario = reading.scenario
    keys = [key for key, _ in scenario.letters() if key[-1] == name]
    if scenario.rooms and name in scenario.rooms.members:
        keys.append(("rooms", "members", name))
    return keys
