"""The lines that a researcher must decide before raters read their texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from annotation.core.data import content_hash
from annotation.core.errors import InputError
from annotation.core.prose import count, printable
from annotation.rating.cues import unknown_words
from annotation.rating.review import Blinded, words_of
from annotation.rating.sharing import line_words
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import Override

#: One decision for every line in doubt.
Choice = Literal["show", "hide", "suggested"]


#: How the log's entry for a decision begins.
DECIDED = "decided lines in doubt"
#: Lines are alike if they begin with so many of the same words.
_OPENING = 2


@dataclass(frozen=True)
class DoubtfulLine:
    """One line that may reveal its author, with every place where those exact words occur."""

    key: str
    words: str
    #: Each text's id, and the line's number in it.
    places: Sequence[tuple[str, int]]
    #: Whether it is suggested to hide it.
    hide: bool
    at_end: bool
    #: Its words that are not in the scenario and that no second author has used.
    rare: Sequence[str]


def undecided(study: Study, loaded: Loaded, texts: Iterable[Blinded]) -> list[DoubtfulLine]:
    """List the lines of these texts that a researcher has yet to show or hide.

    A line that several authors share reveals nothing, and is left out unless it reads like a remark
    on the draft.
    """
    own = {text.stored.text_id: text for text in texts if text.doubts}
    decided, places = study.items.overrides(own), defaultdict(list)
    for text_id, text in own.items():
        for one in (one for one in text.doubts if one.number not in decided.get(text_id, ())):
            places[one.words, one.hide, one.at_end].append((text_id, one.number))
    if not places:
        return []
    shared = next(iter(own.values())).shared
    asked = {key: at for key, at in places.items() if key[1] or not shared.has_line(key[0])}
    known = shared.words | words_of(loaded.content) if asked else set()
    return [
        DoubtfulLine(
            content_hash([said, hide, at_end])[:12],
            said,
            at,
            hide,
            at_end,
            unknown_words(said, known),
        )
        for (said, hide, at_end), at in asked.items()
    ]


def grouped(wordings: Iterable[DoubtfulLine]) -> list[list[DoubtfulLine]]:
    """Put like lines together, those that may betray an author first."""
    groups = defaultdict(list)
    for one in sorted(wordings, key=lambda one: (not one.rare, -len(one.places), one.words)):
        groups[not one.hide, one.at_end, line_words(one.words)[:_OPENING]].append(one)
    return [groups[key] for key in sorted(groups)]


def decide(
    study: Study,
    by: str | None,
    wordings: Sequence[DoubtfulLine],
    choices: Choice | Mapping[str, bool],
) -> bool:
    """Store whether to hide each line: one choice for all, or a Boolean by each line's key.

    Return whether any differs from its suggestion, so that a round must be planned again.
    """
    how = "one by one"
    if isinstance(choices, str):
        how = "as suggested" if choices == "suggested" else "all at once"
        choices = {o.key: o.hide if choices == "suggested" else choices == "hide" for o in wordings}
    wordings = [one for one in wordings if one.key in choices]
    overrides: dict[str, dict[int, Override]] = defaultdict(dict)
    for one in wordings:
        for text_id, number in one.places:
            overrides[text_id][number] = "hide" if choices[one.key] else "show"
    made = Counter(choice for own in overrides.values() for choice in own.values())
    with study.writing():
        study.items.add_overrides(overrides)
        if by and made:
            did = f"hid {made['hide']} and showed {made['show']}"
            study.actions.add(by, f"{DECIDED} {how}: {did}")
    return any(choices[one.key] != one.hide for one in wordings)


def refusal(wordings: Sequence[DoubtfulLine]) -> InputError:
    """Give the error that keeps a round from opening, which lists the lines."""
    lines = sum(len(one.places) for one in wordings)
    listed = []
    for one in chain.from_iterable(grouped(wordings)):
        (text, line), *others = one.places
        where = f"text {text}, line {line}" + (f", and {len(others)} more" if others else "")
        listed.append(
            f"  {'hide' if one.hide else 'show'}?  {printable(one.words[:200])}  ({where})\n"
        )
    return InputError(
        f"{count(lines, 'line')} at the ends of these texts may be part of them, or may tell a "
        "rater who wrote them.",
        command=f"Here is each, with a suggestion.\n{''.join(listed)}To settle them all, add "
        "--doubtful show, hide or suggested. To settle one, run: penholder round line TEXT LINE "
        "show (or hide)",
        page="Decide them under Rating rounds.",
    )
