"""Hide from a rater who wrote a text, without changing a word of the statement itself.

The same edits are made whoever wrote it, or their absence would tell.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.games.rubric import Item, Rubric
from annotation.study.items import Edit, StoredItem

MASK = "[…]"

_LINE = re.compile(r"[^\n]*\S[^\n]*")
_DRESS = re.compile(r"^[\s#>*_`(\[]+|[\s#*_`)\]]+$")
_RULE = re.compile(r"[-*_= ]{3,}|```\w*")

_WORK = r"(?:draft|statement|text|version|revision|attempt|proposal|wording)"
_OPENER = re.compile(
    rf"""(?:(?:sure|certainly|of\ course|okay|ok|absolutely|understood|thanks?(?:\ you)?)\b
        [!,.]?\ ?)?
    (?: (?:here|below)(?:\ is|\ are|['’]s|\ follows)\b.*\b{_WORK}s?\b.*
      | please\ find\b.*\b{_WORK}\b.*
      | (?:as\ requested,\ )?i(?:\ have|['’]ve)\ (?:now\ )?(?:revised|drafted|prepared|updated)\b.*:
      | (?:my\ |the\ )?(?:(?:first|second|third|final|revised)\ )*draft(?:\ \d)?(?:\ of\ \d)?:?
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSER = re.compile(
    rf"""(?:please\ )?let\ me\ know\b.* | i\ hope\ (?:this|that\ this)\ (?:helps|{_WORK}|meets)\b.*
    | (?:feel\ free|would\ you\ like\ me|i(?:\ am|['’]m)\ happy)\ to\b.*
    | word\ count\b.{{0,30}} | (?:approx\S*\ |about\ )?\d+\ words | end\ of\ {_WORK}\.?
    | (?:generated|written|drafted|prepared)\ (?:by|with)\b.{{0,60}}""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN_OFF = re.compile(
    r"""(?:yours\ \w+|sincerely(?:\ yours)?|respectfully(?:\ submitted)?|(?:\w+\ )?regards)[,.]?
    | signed\b.{0,80} | /s/.{0,80} | (?:your\ |insert\ )?(?:name|signature)(?:\ here)?
    | (?:office\ of\ )?(?:the\ )?(?:secretary.general|chair)(?:(?:,|\ of|\ [-–—|])\ [^.]{1,60})?""",
    re.IGNORECASE | re.VERBOSE,
)
_DASHED_NAME = re.compile(r"(?:—|–|--) ?(?:[A-Z][\w.'’-]*,? ?){1,5}")
_SIGNATURE_LINES = 5

_SELF = re.compile(
    r"""(?i:\b(?:as|i\ am|i['’]m)\ an?\ (?:ai|artificial\ intelligence|(?:large\ )?language\ model)
        (?:\ (?:language\ )?(?:model|assistant))?
        (?=\ ?[,.;:]|\ (?:i|and|made|created|developed|trained)\b))
    | \b(?:ChatGPT|GPT|Claude|Gemini|Gemma|Grok|DeepSeek|Qwen|Kimi|Llama|Mistral|MiniMax|GLM|Copilot
        |OpenAI|Anthropic|xAI|DeepMind)(?:[ -]?(?:\d+(?:\.\d+)*o?|Opus|Sonnet|Haiku|Pro|Flash))*\b
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+""",
    re.VERBOSE,
)
_LINE_MARKS = (
    (re.compile(r"^[ \t]*(?:(?:[-*_=] ?){3,}|```\w*)[ \t]*(?:\n+|\Z)", re.MULTILINE), ""),
    (re.compile(r"^ {0,3}(?:> ?)*#{1,6}[ \t]+|^ {0,3}(?:>(?: |$))+", re.MULTILINE), ""),
)
_BULLET = re.compile(r"^[ \t]*([-*+])(?= +\S)", re.MULTILINE)
_EMPHASIS = re.compile(r"\*+|_+|`+")


def find_edits(text: str, names: Iterable[str] = ()) -> tuple[Edit, ...]:
    """`names` are the author's own, which are masked wherever they stand."""
    taken = bytearray(len(text))
    edits = []
    for edit in (*_framing(text), *_identity(text, names), *_markup(text)):
        if not any(taken[edit.start : edit.stop]):
            taken[edit.start : edit.stop] = b"\1" * (edit.stop - edit.start)
            edits.append(edit)
    found = tuple(sorted(edits))
    return found if Shown(text, found).text.strip() else ()


@dataclass(frozen=True)
class Shown:
    """A text as a rater reads it, and the way between its places and the original's."""

    original: str
    edits: Sequence[Edit]

    @cached_property
    def text(self) -> str:
        pieces, at = [], 0
        for edit in self.edits:
            pieces += [self.original[at : edit.start], edit.shown]
            at = edit.stop
        return "".join([*pieces, self.original[at:]])

    def from_original(self, span: tuple[int, int]) -> tuple[int, int]:
        return _carry(span, self._pairs)

    def to_original(self, span: tuple[int, int]) -> tuple[int, int]:
        return _carry(span, [(shown, original) for original, shown in self._pairs])

    @cached_property
    def _pairs(self) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        pairs, shift = [], 0
        for start, stop, shown, _ in self.edits:
            pairs.append(((start, stop), (start + shift, start + shift + len(shown))))
            shift += len(shown) - (stop - start)
        return pairs


def shown_of(stored: StoredItem) -> Shown:
    return Shown(stored.body, stored.edits or ())


def shown_item(stored: StoredItem, rubric: Rubric, questions: Iterable[str], as_id: str) -> Item:
    shown = shown_of(stored)
    span = None if stored.whole else shown.from_original((stored.start, stored.stop))
    return rubric.item(as_id, shown.text, stored.facts, questions, span)


def _carry(
    span: tuple[int, int], pairs: Sequence[tuple[tuple[int, int], tuple[int, int]]]
) -> tuple[int, int]:
    """An end that falls inside an edit moves outwards, to take in all of it."""
    start, stop = span
    for (first, last), (new_first, new_last) in pairs:
        if first <= span[0]:
            start = new_first if span[0] < last else new_last + span[0] - last
        if first < span[1]:
            stop = new_last + max(0, span[1] - last)
    return start, stop


def _framing(text: str) -> Iterator[Edit]:
    """Chat before the statement, and chat or a signature after it."""
    lines = list(_LINE.finditer(text))
    bare = ["" if _RULE.fullmatch(m[0].strip()) else _DRESS.sub("", m[0][:400]) for m in lines]
    first, last = 0, len(lines)
    while first < last and _is_opener(bare[first]):
        first += 1
    while first < last and (not bare[last - 1] or _CLOSER.fullmatch(bare[last - 1])):
        last -= 1
    for number in range(last - 1, max(first, last - 1 - _SIGNATURE_LINES), -1):
        if _SIGN_OFF.fullmatch(bare[number]) or _DASHED_NAME.fullmatch(bare[number]):
            last = number
        elif not _could_be_a_name(bare[number]):
            break
    while first < last and not bare[last - 1]:
        last -= 1
    if 0 < first < last:
        yield Edit(0, lines[first].start(), "", "framing" if any(bare[:first]) else "markup")
    if first < last < len(lines):
        yield Edit(
            lines[last - 1].end(), len(text), "", "framing" if any(bare[last:]) else "markup"
        )
    # The statement may also start on the line of its introduction.
    lead = text[lines[first].start() : lines[first].end()].partition(": ") if first < last else None
    if lead and lead[2] and len(lead[0]) < 120 and _OPENER.fullmatch(lead[0]):
        yield Edit(lines[first].start(), lines[first].start() + len(lead[0]) + 2, "", "framing")


def _is_opener(line: str) -> bool:
    return len(line) < 400 and not line.partition(": ")[2] and bool(_OPENER.fullmatch(line))


def _could_be_a_name(line: str) -> bool:
    """Its words have capitals, as those of a name or an office do and a clause's do not."""
    words = re.findall(r"[^\W\d_]+", line)
    lower = [word for word in words if word.islower() or not word[0].isupper()]
    return len(line) <= 70 and set(lower) <= {"of", "the", "for", "on", "behalf", "de", "van", "al"}


def _identity(text: str, names: Iterable[str]) -> Iterator[Edit]:
    found = list(_SELF.finditer(text))
    for name in sorted(names, key=len, reverse=True):
        pattern = r"\s+".join(map(re.escape, name.split()))
        found += re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE if " " in name else 0)
    return (Edit(*match.span(), MASK, "identity") for match in found if match[0])


def _markup(text: str) -> Iterator[Edit]:
    for pattern, shown in _LINE_MARKS:
        yield from (Edit(*match.span(), shown, "markup") for match in pattern.finditer(text))
    yield from (Edit(*match.span(1), "•", "markup") for match in _BULLET.finditer(text))
    for line in _LINE.finditer(text):
        yield from _emphasis(text, *line.span())


def _emphasis(text: str, start: int, stop: int) -> Iterator[Edit]:
    """Only marks that pair up around words: 5 * 3, a footnote's star and a blank to fill stay."""
    opened: list[tuple[str, int]] = []
    for run in _EMPHASIS.finditer(text, start, stop):
        before = text[run.start() - 1] if run.start() > start else " "
        after = text[run.end()] if run.end() < stop else " "
        # Chinese and Japanese have no spaces for bold to stand between.
        anywhere, mark = run[0].startswith("**"), run[0][0]
        left = list(range(*run.span())) if len(run[0]) <= 3 else []
        if not before.isspace() and (anywhere or not after.isalnum()):
            while left and opened and opened[-1][0] == mark:
                for at in (opened.pop()[1], left.pop(0)):
                    yield Edit(at, at + 1, "", "markup")
        if not after.isspace() and (anywhere or not before.isalnum()):
            opened += [(mark, at) for at in left]
