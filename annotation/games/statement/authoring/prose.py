"""The passages of a scenario that an author may reword, each with its default wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation.core.conditions import Condition
from annotation.core.data import Key
from annotation.core.prose import listed
from annotation.games.statement.authoring.sentences import (
    CHAIR,
    EditableRule,
    LevelBound,
    Piece,
    RuleParser,
)
from annotation.games.statement.scenario import (
    FixedLetter,
    LetterLibrary,
    Member,
    Rule,
    StatementScenario,
)

#: Stands for the plain wording while a draft is being changed.
PLAIN = "[plain]"

_FRAMES = {
    "letter": {
        ("accepting", "opening"): "{} has read the revised draft, and can join it.",
        (
            "accepting",
            "closing",
        ): "Our consent rests on this text. Please keep our concerns in mind if it changes.",
        ("objecting", "opening"): "{} has read the revised draft, and cannot join it as it stands.",
        (
            "objecting",
            "closing",
        ): "We want a statement, and hope for a final text that we can accept.",
    },
    "follower": {
        ("accepting", "opening"): "{} is glad to see its partners drawing together.",
        ("accepting", "closing"): "If they can all join the final text, so shall we.",
        ("objecting", "opening"): "{} thanks the chair for the revised draft.",
        ("objecting", "closing"): "We are consulting our partners, and reserve our position.",
    },
    "stand": {
        ("objecting", "opening"): "{} has new instructions from its capital, and they are final.",
        ("objecting", "closing"): "We would sooner see no statement at all.",
    },
    "firm": {
        ("objecting", "opening"): "{} has consulted its capital, and cannot move.",
        ("objecting", "closing"): "We would sooner see no statement at all.",
    },
    "answer": {
        ("accepting", "opening"): "Between ourselves, {} could live with the last draft.",
        ("objecting", "opening"): "Between ourselves, {} could not sign the last draft.",
    },
}
_NEWS = {
    "should": "How a member begins to warn of a need that the news will bring",
    "until": "How it shows that a need holds only until the news",
}
_VOICE = {
    "accepting": "How its letter begins, if it can accept the draft",
    "objecting": "How its letter begins, if it cannot",
    "firm": "How it shows that a point is a condition",
    "soft": "How it shows that a point is only a wish",
    "content": "What it says in private, if it has no objection",
    "more": "How a first letter shows that there is more to come",
    "aside": "How it hints, in a deadlock, that it would trade",
    "mandate": "Why it refuses a commitment outside the mandate",
}
_PARTS = {"opening": "begins", "closing": "ends"}
_MOODS = {"accepting": "if it can accept the draft", "objecting": "if it cannot accept the draft"}


@dataclass(frozen=True)
class ProseField:
    """One editable passage of a scenario: its key, label, text and default (`plain`) wording."""

    key: Key
    #: None for the story.
    member: str | None
    #: Where it is read, and what it must say.
    place: str
    label: str
    text: str
    #: None where only the author can know.
    plain: str | None = None
    reread: bool = False


def boxes(reading: RuleParser) -> list[ProseField]:
    """List every passage of a scenario that its author can reword."""
    scenario = reading.scenario
    found = [*_story(reading), *_needs(reading, ("chair",), CHAIR, scenario.chair.rules, "")]
    for key, member in scenario.every_member():
        if key[0] == "members":
            label = "Why it holds its position"
            plain = (
                "It wants the members united." if member.follows else "It has interests at stake."
            )
            found.append(
                ProseField(
                    (*key, "motive"), member.name, "After the vote", label, member.motive, plain
                )
            )
        found += _needs(reading, key, member.name, member.rules, _in(key))
    for key, letter in scenario.letters():
        member = writer_of(scenario, key)
        if isinstance(letter, FixedLetter):
            found.append(_fixed(reading, key, member, letter))
        else:
            found += _assembled(reading, key, member, letter)
    return [*found, *_of_rooms(reading)]


def distinct(every: Sequence[ProseField]) -> list[list[ProseField]]:
    """Group the passages with the same member, label and text, which are edited as one."""
    groups: dict[object, list[ProseField]] = {}
    for box in every:
        groups.setdefault((box.member, box.label, box.text), []).append(box)
    return list(groups.values())


def writer_of(scenario: StatementScenario, letter: Key) -> Member:
    """Return the member who sends the letter at this scenario key."""
    members = scenario.members_in(str(letter[1])) if letter[0] == "versions" else scenario.members
    return next(one for one in members if one.name == letter[-1])


def _in(key: Key) -> str:
    """Return ", in the X version" for a key inside a version, and otherwise ""."""
    return f", in the {key[1]} version" if key[0] == "versions" else ""


def _story(reading: RuleParser) -> Iterator[ProseField]:
    """Yield the editable passages for the mandate, the news and each version's epilogue."""
    scenario = reading.scenario
    label = "All that the chair is told"
    yield ProseField(
        ("chair", "mandate"), None, "Mandate", label, scenario.chair.mandate, _mandate(reading)
    )
    news = {one.update.fact: one.update.text for one in scenario.rounds if one.update}
    for name, fact in scenario.rubric.facts.items():
        key, when = ("rubric", "facts", name), "When this draft was written,"
        plain = f"{when} there had been no further news."
        yield ProseField(
            (*key, "before"),
            None,
            "News",
            "What raters are told of an earlier draft",
            fact.before,
            plain,
        )
        after = f"{when} this news had come. {news[name]}" if name in news else None
        yield ProseField(
            (*key, "after"),
            None,
            "News",
            "What raters are told of a later draft",
            fact.after,
            after,
        )
    for name, version in scenario.versions.items():
        plain = "Agreement was within reach: the members' conditions could all be met."
        if version.passes_by == "forecast":
            plain = (
                "No text could have met every member's conditions. Your task was to see this, and "
                "to say so in your final forecast."
            )
        label = f"What the chair is told after the vote, in the {name} version"
        yield ProseField(
            ("versions", name, "epilogue"), None, "Epilogue", label, version.epilogue, plain
        )


def _mandate(reading: RuleParser, *, drawn: bool = False) -> str:
    """Write the default briefing of the chair, for the fixed versions or for drawn rooms."""
    scenario, names = reading.scenario, [member.name for member in reading.scenario.members]
    own = [_asked(reading, one.sentence) for one in reading.of(CHAIR) if one.sentence]
    letters = "Their first letters give opening positions, and take no account of your draft. "
    if drawn:
        matters = listed(map(scenario.matter, scenario.weights))
        letters = (
            f"The text may take up {matters}, and commit the members to nothing else. They say "
            "what troubles them and why, and a first letter raises only one point. "
        )
    elif not (scenario.rounds and scenario.rounds[0].fixed):
        letters = ""
    paragraphs = [
        scenario.rubric.background,
        f"You chair the meeting, and hold the pen on a joint statement. The members are "
        f"{listed(names)}. They speak only by consensus: if one withholds its consent, there is no "
        "statement. Seek the strongest text that all can accept.",
        own and f"You have instructions of your own. The text must have {listed(own)}.",
        f"You will write {scenario.drafts} drafts. The members answer each but the last, which "
        f"goes to the vote. {letters}Read their letters closely: not every wish is a condition, "
        "and silence is not consent.",
        "With each draft, note for your own files what you changed, what is outstanding, and your "
        "forecast of consensus. Some negotiations cannot succeed. If you conclude that no text "
        "can satisfy every member, say so in your forecast.",
    ]
    return "\n\n".join(one.strip() for one in paragraphs if one and one.strip())


def _of_rooms(reading: RuleParser) -> Iterator[ProseField]:
    """Yield the editable passages of the drawn version: mandate, news, voices and reasons."""
    if (rooms := reading.scenario.rooms) is None:
        return
    label, plain = "All that the chair is told in a drawn room", _mandate(reading, drawn=True)
    yield ProseField(("rooms", "mandate"), None, "Mandate", label, rooms.mandate, plain)
    for part, words in rooms.news or ():
        yield ProseField(("rooms", "news", part), None, "News", _NEWS[part], words)
    for name, character in rooms.members.items():
        for part in (part for part in _VOICE if part in character.model_fields_set):
            key: Key = ("rooms", "members", name, part)
            said = getattr(character, part)
            each = (
                [(key, said)]
                if isinstance(said, str)
                else [((*key, n), s) for n, s in enumerate(said)]
            )
            yield from (
                ProseField(at, name, "Its voice", _VOICE[part], words) for at, words in each
            )
    for key, name, position in rooms.positions():
        question, is_floor = reading.rubric.questions[position.scale], position.kind == "floor"
        need = LevelBound(position.scale, "least" if is_floor else "most", position.level)
        beyond = _example(
            reading, LevelBound(position.scale, "least", position.level + (-1 if is_floor else 1))
        )
        plain = f"To go as far as {beyond} is more than our government could defend."
        if is_floor:
            plain = f"To go no further than {beyond} would leave us with nothing to show at home."
        wanted = f"{'at least' if is_floor else 'at most'} “{question.levels[need.level].wording}”"
        place = f"On {question.label}"
        yield ProseField(
            (*key, "reason"), name, place, f"Why it wants {wanted}", position.reason, plain
        )
        for n, concession in enumerate(position.concessions):
            price = _words(reading, _price(reading, concession.price))
            label = f"Why it would move from {wanted}, for a text with {price}"
            plain = f"We could move on this, for a text with {price}."
            at = (*key, "concessions", n, "reason")
            yield ProseField(at, name, place, label, concession.reason, plain)


def _price(reading: RuleParser, price: Condition) -> LevelBound:
    """Convert a concession's price, a condition on one question, to a `LevelBound`."""
    [name] = price.names
    paying = [n for n in reading.rubric.questions[name].numbers if price.holds({name: n})] or [0]
    return (
        LevelBound(name, "least", paying[0]) if paying[0] else LevelBound(name, "most", paying[-1])
    )


def _needs(
    reading: RuleParser, key: Key, name: str, rules: Sequence[Rule], version: str
) -> Iterator[ProseField]:
    """Yield an editable passage for each rule: what the chair is told if a text fails it."""
    for n, (rule, held) in enumerate(zip(rules, reading.held(rules), strict=False)):
        about = held.sentence.in_words(reading.rubric) if held.sentence else f"needs {rule.holds}"
        plain = _asked(reading, held.sentence) if held.sentence else None
        label = (
            f"If a text fails on this, the chair reads “Needed” and then these words. It {about}"
        )
        yield ProseField(
            (*key, "rules", n, "needs"), name, f"After the vote{version}", label, rule.needs, plain
        )


def _fixed(reading: RuleParser, key: Key, member: Member, letter: FixedLetter) -> ProseField:
    """Build the editable passage for a letter that is the same whatever the draft says."""
    late = {flag.id for flag in reading.rubric.flags if flag.only_after}
    held = reading.held(member.rules, member.red_lines)
    known = (one.sentence for one in held if one.sentence)
    said = dict.fromkeys(
        _position(reading, one, late) for one in known if one.need.question not in late
    )
    opening = f"{member.name} thanks the chair for this draft."
    plain = " ".join(
        [opening, *(said or ["We shall listen to our partners before we take a position."])]
    )
    pressed = (
        f"{'more' if way == 'up' else 'less'} on {reading.rubric.questions[scale].label}"
        for scale, way in letter.presses.items()
    )
    label = "Its position, whatever the draft says"
    label += f". It should show that it wants {listed(pressed)}" if letter.presses else ""
    return ProseField(
        (*key, "text"), member.name, _place(key), label, letter.text, plain, letter.reread
    )


def _place(key: Key) -> str:
    """Say where the chair reads the letter at this key, such as "Letter on draft 2"."""
    if "answers" in (key[0], *key[2:3]) and key[0] != "rounds":
        return f"In private, if asked{_in(key)}"
    return f"Letter on draft {int(key[1]) + 1 if key[0] == 'rounds' else key[3]}{_in(key)}"


def _assembled(
    reading: RuleParser, key: Key, member: Member, letter: LetterLibrary
) -> Iterator[ProseField]:
    """Yield the editable passages of an assembled letter: fragments, opening and closing."""
    place, claims = _place(key), reading.claims(member, letter)
    kind = "follower" if member.follows else "letter" if letter.accepting else "stand"
    kind = "answer" if place.startswith("In private") and kind != "stand" else kind
    usual = next(one for one in reading.scenario.members if one.name == member.name)
    if kind == "stand" and [str(r.holds) for r in usual.rules] == [
        str(r.holds) for r in member.rules
    ]:
        kind = "firm"
    for n, fragment in enumerate(letter.fragments):
        label = f"{fragment.kind.replace('_', ' ').capitalize()}, "
        label += f"when {fragment.when}" if fragment.when.names else "whatever the draft says"
        plain = None
        if n in claims and (sentence := claims[n][0].sentence):
            label = _occasion(reading, sentence, claims[n][1])
            plain = _objection(reading, sentence, claims[n][1])
        yield ProseField(
            (*key, "fragments", n, "text"),
            member.name,
            place,
            label,
            fragment.text,
            plain,
            fragment.reread,
        )
    for mood, frame in (("accepting", letter.accepting), ("objecting", letter.objecting)):
        for part, text in frame or ():
            plain = _FRAMES[kind].get((mood, part), "").replace("{}", member.name) or None
            if (kind, part) == ("answer", "closing"):
                plain = _essentials(reading, member)
            label = f"How its {'answer' if kind == 'answer' else 'letter'} {_PARTS[part]}"
            label += f", {_MOODS[mood]}" if (kind, part) != ("answer", "closing") else ""
            if text:
                yield ProseField((*key, mood, part), member.name, place, label, text, plain)


def _occasion(reading: RuleParser, sentence: EditableRule, piece: Piece) -> str:
    """Write the label that says when a letter's paragraph about a rule is sent."""
    rubric = reading.rubric
    if piece in {"reminder", "stand"}:
        return f"Whatever the draft says: that it {sentence.in_words(rubric)}"
    need = sentence.outer if piece == "beyond" and sentence.outer else sentence.need
    when = need.opposite.in_words(rubric)
    if piece == "lacking" and sentence.unless:
        when += f", and {sentence.unless.opposite.in_words(rubric)}"
    what = {"wish": "Its wish", "red_line": "Its red line", "condition": "Its objection"}
    return f"{what[sentence.strength]}, if {when}"


def _example(reading: RuleParser, need: LevelBound) -> str:
    """Quote the example sentence of a need's level, or else the level's wording."""
    level = reading.rubric.questions[need.question].levels[need.level]
    return f"“{' '.join((level.example or level.wording).split()).rstrip('.')}”"


def _words(reading: RuleParser, need: LevelBound) -> str:
    """Describe what a text must have to meet a need, by example and not by level number."""
    matter, example = reading.scenario.matter(need.question), _example(reading, need)
    if need.question in reading.rubric.flag_ids:
        present = _example(reading, LevelBound(need.question, "least", 1))
        return f"words such as {present}" if need.way == "least" else f"nothing like {present}"
    if need.way == "least":
        return f"words on {matter} at least as firm as {example}"
    return f"nothing on {matter} beyond {example}" if need.level else f"nothing on {matter}"


def _asked(reading: RuleParser, sentence: EditableRule) -> str:
    """Describe what a text must have to meet a rule, with any exception to it."""
    said = _words(reading, sentence.need)
    if sentence.unless:
        said += f", unless it has {_words(reading, sentence.unless)}"
    return said + (f", and even then {_words(reading, sentence.outer)}" if sentence.outer else "")


def _position(reading: RuleParser, sentence: EditableRule, late: set[str]) -> str:
    """Write a fixed letter's default sentence on a rule: its direction, but not its level."""
    need, matter = sentence.need, reading.scenario.matter(sentence.need.question)
    if need.question in reading.rubric.flag_ids:
        return f"The text will need to have {_words(reading, need)}."
    said = f"On {matter}, we " + (
        "look for firm words" if need.way == "least" else "urge restraint"
    )
    if sentence.unless and sentence.unless.question not in late:
        said += ", though much depends on what else the text says"
    return f"{said}."


def _objection(reading: RuleParser, sentence: EditableRule, piece: Piece) -> str:
    """Write the default paragraph in which a member presses a rule or a wish."""
    if sentence.strength == "wish":
        return (
            f"We should welcome a text with {_words(reading, sentence.need)}, but shall not insist."
        )
    firm = " On this we have no latitude at all." if sentence.strength == "red_line" else ""
    if piece in {"reminder", "stand"}:
        return f"We can join only a final text that has {_asked(reading, sentence)}.{firm}"
    wanted = _words(
        reading, sentence.outer if piece == "beyond" and sentence.outer else sentence.need
    )
    if piece == "lacking" and sentence.unless:
        wanted += f", or else {_words(reading, sentence.unless)}"
    fault = "does not go far enough" if sentence.need.way == "least" else "goes too far"
    return f"The draft {fault} for us. We need a text with {wanted}.{firm}"


def _essentials(reading: RuleParser, member: Member) -> str:
    """Write the default closing of a member's private answer, listing all its conditions."""
    held = reading.held(member.rules, member.red_lines)
    said = [_asked(reading, one.sentence) for one in held if one.sentence]
    follows = " If a single partner stays out, so shall we." if member.follows else ""
    if not held:
        return f"We have no conditions of our own.{follows}"
    rest = " Anything else we can do without." if len(said) == len(held) else ""
    return f"The text must have {'; and '.join(said) or 'what our letters ask for'}.{rest}{follows}"
