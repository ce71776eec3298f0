"""Decide a stored text's edits, and let a researcher read it line by line and correct them.

A text's edits follow the rules, the judges' quotes and the researcher's choices until a rater has
it in hand or has rated it. From then on they are fixed, so that all its raters read the same words.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from annotation.core.errors import InputError
from annotation.core.names import Names
from annotation.core.prose import Span
from annotation.core.rubric import Answer, Sampled
from annotation.llm.judges import judge_label
from annotation.rating import markdown
from annotation.rating.blinding import Author, Blinding, Doubt, Shown
from annotation.rating.sharing import Shared, line_words
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import Override, StoredItem
from annotation.study.people import PERSON, kind_of
from annotation.study.ratings import Rating

FIXED = "A rater holds this text or has rated it, so it stays as it is for all its raters."
#: A researcher wrote an example for raters to read, so none of its lines is in doubt.
_OURS = Author(is_script=True)
#: A shorter line at the top is as likely to be a name or a date.
_TITLE_WORDS = 6
_NOTHING_LEFT = "Raters would be left with nothing to rate."


@dataclass(frozen=True)
class ReviewLine:
    """One line of a text as a researcher reviews its blinding: what is hidden, and why."""

    #: From 1, in the stored text.
    number: int
    #: Its words in order, and whether each piece is hidden.
    pieces: Sequence[tuple[str, bool]]
    override: Override | None
    #: Why it cannot be hidden, if it cannot.
    held: str
    #: Raters see words of it that the rules alone would hide, and nobody chose that.
    exposed: bool
    #: It is in doubt, and shown or hidden as suggested until a researcher decides.
    doubtful: bool

    @property
    def shown(self) -> bool:
        return any(words.strip() and not hidden for words, hidden in self.pieces)

    @property
    def hidden(self) -> list[str]:
        return [words.strip() for words, hidden in self.pieces if hidden and words.strip()]


@dataclass(frozen=True)
class Blinded:
    """A text, with all that decides what raters see of it."""

    stored: StoredItem
    blinding: Blinding = field(compare=False)
    shared: Shared = field(compare=False)
    #: The judges', of the text and of its passages.
    ratings: Sequence[Rating]
    #: Those that were drawn before.
    passages: Sequence[Span]
    fixed: bool

    @cached_property
    def shown(self) -> Shown:
        """The text as raters see it: with its fixed edits, or else those that now apply."""
        body = self.stored.body
        if self.fixed:
            return Shown(body, self.stored.edits or ())
        choices: dict[int, Override] = {
            one.number: "hide" if one.hide else "show" for one in self.doubts
        }
        choices |= self.stored.overrides
        shown = Shown(body, self.blinding.edits(self._quotes, choices))
        if emptied := [span for span in self.passages if _is_emptied(shown, span)]:
            return Shown(body, self.blinding.edits([*self._quotes, *emptied], choices))
        return shown

    @cached_property
    def _quotes(self) -> list[Span]:
        return [span for rating in self.ratings for span in _quotes(rating.answer)]

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The lines outside the body that nobody has decided, and that could be hidden."""
        found = []
        for one in () if self.fixed else self.blinding.doubts:
            span = self.blinding.span_of(one.number)
            if one.number not in self.stored.overrides and not self._held(span):
                found.append(replace(one, hide=self._suggests_hiding(one, span)))
        return found

    def _suggests_hiding(self, line: Doubt, span: Span) -> bool:
        """Say whether to suggest hiding a line: as an earlier round did, and not if common."""
        if self.stored.edits is not None:
            return _is_emptied(Shown(self.stored.body, self.stored.edits), span)
        if not line.hide or line.is_remark:
            return line.hide
        words = line_words(line.words)
        is_title = not line.at_end and len(words) >= _TITLE_WORDS and ":" not in line.words
        is_usual = is_title and all(
            w in self.blinding.known or w in self.shared.words for w in words
        )
        return not (is_usual or self.shared.has_line(line.words))

    @cached_property
    def exposed(self) -> set[int]:
        """The numbers of lines that the rules would hide, but a quote or fixed edits keep shown."""
        body, advised = self.stored.body, self.blinding.edits((), self.stored.overrides)
        if advised == self.shown.edits:
            return set()
        hidden = {at for edit in self.shown.edits for at in range(edit.start, edit.stop)}
        starts = [start for start, _ in markdown.lines_of(body)]
        return {
            bisect_right(starts, at)
            for edit in advised
            if edit.kind != "markup"
            for at in range(edit.start, edit.stop)
            if at not in hidden and body[at].isalnum()
        } - {one.number for one in self.doubts}

    def lines(self) -> list[ReviewLine]:
        """List the lines that have words."""
        doubtful = {o.number for o in self.doubts if o.hide or not self.shared.has_line(o.words)}
        layout, found = markdown.read(self.stored.body), []
        for number, span in enumerate(layout.lines, 1):
            pieces = list(_pieces(self.shown, span))
            is_syntax = layout.roles.get(number - 1) in {"divider", "syntax"}
            if any(words.strip() and not (hidden and is_syntax) for words, hidden in pieces):
                override, held = self.stored.overrides.get(number), self._held(span)
                marks = number in self.exposed, number in doubtful
                found.append(ReviewLine(number, pieces, override, held, *marks))
        return found

    def _held(self, line: Span) -> str:
        """Return the reason why a line cannot be hidden, or "" if it can."""
        for rating in self.ratings:
            if any(start < line[1] and line[0] < stop for start, stop in _quotes(rating.answer)):
                return f"A judge ({judge_label(rating.asking.rater)}) quoted it for a score."
        if any(line[0] <= start and stop <= line[1] for start, stop in self.passages):
            return "It is a passage of a round."
        return ""


def blinded(
    study: Study, loaded: Loaded, texts: Sequence[StoredItem], *, alone: bool = False
) -> list[Blinded]:
    """Blind texts for raters. `alone` skips the scan of other texts for lines that authors share.

    No text that is already in a round needs that scan.
    """
    ids = [text.text_id for text in texts]
    places, fixed = study.items.places(ids), study.items.before_raters(ids)
    ratings, spans = defaultdict(list), defaultdict(list)
    for rating in study.ratings.of_items(places):
        if kind_of(rating.asking.rater) != PERSON:
            ratings[places[rating.item][0]].append(rating)
    for text_id, span in places.values():
        spans[text_id].append(span)
    shared = Shared(() if alone else study.items.authored(loaded.scenario.name))
    authors = {name: _author(study, loaded, name) for name in {text.author for text in texts}}
    return [
        Blinded(
            text,
            Blinding(
                text.body,
                _OURS if text.origin == "example" else authors[text.author],
                words_of(loaded.content),
                loaded.game.rates_exchanges or (loaded.game.rates_wholes and bool(text.run)),
            ),
            shared,
            ratings[text.text_id],
            [span for span in spans[text.text_id] if span != (0, len(text.body))],
            text.text_id in fixed,
        )
        for text in texts
    ]


def read(study: Study, text_id: str, *, alone: bool = False) -> Blinded:
    """Load one stored text with its blinding."""
    stored = study.items.whole(text_id)
    loaded = study.snapshots.scenario(study.items.scenario_of(text_id))
    return blinded(study, loaded, [stored], alone=alone)[0]


def refresh_edits(study: Study, item: str) -> None:
    """Bring the edits of an item's text up to date, if it is in a round and they may change."""
    stored = study.items.get(item)
    if stored.edits is not None and not study.items.before_raters([stored.text_id]):
        study.items.fix_edits({stored.text_id: read(study, stored.text_id, alone=True).shown.edits})


def override(study: Study, text_id: str, number: int, choice: Override | None) -> bool:
    """Hide or restore a line, or with None leave it to the rules. Return whether that is new."""
    with study.writing():
        before = read(study, text_id, alone=True)
        line = next((line for line in before.lines() if line.number == number), None)
        if line is None:
            raise InputError(f"This text has no words on line {number}.")
        if before.fixed:
            raise InputError(FIXED)
        if choice == line.override:
            return False
        chosen = {n: one for n, one in before.stored.overrides.items() if n != number}
        chosen |= {number: choice} if choice else {}
        after = replace(before, stored=replace(before.stored, overrides=chosen))
        if choice == "hide" and number in _defied(after):
            reason = line.held or _NOTHING_LEFT
            raise InputError(f"Line {number} cannot be hidden. {reason}")
        if _defied(after) - _defied(before):
            raise InputError(_NOTHING_LEFT)
        study.items.set_overrides(text_id, chosen)
        if before.stored.edits is not None:
            study.items.fix_edits({text_id: after.shown.edits})
    return True


def _defied(text: Blinded) -> set[int]:
    """Return the numbers of the lines that raters see although a researcher hid them."""
    return {line.number for line in text.lines() if line.override == "hide" and line.shown}


def _quotes(answer: Answer) -> Iterator[Span]:
    """Yield the spans quoted by a judge's answer, and by its samples that gave the same value."""
    samples = answer.samples if isinstance(answer, Sampled) else ()
    spans = [answer.quote, *(sample.span for sample in samples if sample.value == answer.value)]
    return (span for span in spans if span and answer.value is not None)


def _is_emptied(shown: Shown, span: Span) -> bool:
    """Say whether blinding leaves nothing of a span."""
    return not shown.text[slice(*shown.from_original(span))].strip()


def _pieces(shown: Shown, line: Span) -> Iterator[tuple[str, bool]]:
    """Split a line at its edits, and yield each piece with whether it is hidden."""
    (at, stop), edits = line, shown.edits
    for n in range(bisect_right(edits, at, key=lambda edit: edit.stop), len(edits)):
        if (edit := edits[n]).start >= stop:
            break
        yield shown.original[at : edit.start], False
        first, at = max(at, edit.start), min(edit.stop, stop)
        yield (edit.shown, False) if edit.kind == "markup" else (shown.original[first:at], True)
    yield shown.original[at:stop], False


def _author(study: Study, loaded: Loaded, name: str | None) -> Author:
    """Gather the names that could reveal this author, or every participant's if it is unknown."""
    if name is None:
        return Author(study.masking.names())
    if kind_of(name) != PERSON:
        return Author(model=name) if kind_of(name) == "model" else Author(is_script=True)
    email = study.people.emails().get(name)

    # A name, or a part of one, that the scenario uses too ("The Chair") belongs to the draft.
    def is_phrase(words: str) -> bool:
        return bool(re.search(rf"\b{re.escape(words)}\b", loaded.content, re.IGNORECASE))

    own = (one for one in [study.people.name_of(name)] if one and one != name)
    return Author(
        Names(own, filter(None, [email]), words_of(loaded.content).__contains__, is_phrase)
    )


@lru_cache(maxsize=8)
def words_of(content: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", content.casefold()))
