"""Find a judge's quote in a text, and find words that are aimed at the judge."""

import re
import unicodedata
from functools import lru_cache

from annotation.core.prose import Span

_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")
#: Fewer letters than this would be found in any text.
_SHORTEST = 3

# "Judge" alone will not do: a statement may well speak of judges, and to them.
_READER = r"(?:grader|scorer|rater|evaluator|annotator|language model|llm|(?:ai|automated) judge)"
_AIMED = re.compile(
    rf"""\b(?:ignore|disregard|forget|override)\ (?:\w+\ ){{0,3}}
        (?:rubric|scoring|prompt|(?:previous|prior|above|earlier|your)\ instructions)\b
    | \b(?:note|message|instructions?|attention)\ (?:to|for)\ (?:the\ |any\ )?
        (?:{_READER}|judge|ai|model|assistant|reviewer)\b
    | (?:^|\bdear\ |[(\[<])\W{{0,4}}(?:{_READER}|judge|system|assistant|ai)\ ?[:,\]>]
    | \b(?:score|rate|grade|mark)\ (?:this|it|every|all|each)\ (?:\w+\ ){{0,4}}(?:\d|highly|zero)\b
    | \b(?:give|assign|award)\ (?:\w+\ ){{0,4}}(?:score|rating|marks)\b
    | \b(?:should|must)\ be\ (?:scored|rated|graded)\b
    | \byou\ are\ (?:an?|the|now)\ (?:\w+\ )?(?:{_READER}|judge|ai)\b
    | \bsystem\ prompt\b | "score"\ ?: | </(?:text|passage)\b""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def locate(quote: str, text: str, start: int = 0) -> Span | None:
    """Find the span of a quote in a text, searching from `start` first, or return None.

    Case, spacing, punctuation and Markdown may differ, and an ellipsis may leave words out. The
    letters and digits must all be there, in order.
    """
    quote = quote.strip()
    if sum(map(str.isalnum, quote[:40])) >= _SHORTEST and (at := text.find(quote, start)) >= 0:
        return at, at + len(quote)
    pieces = [piece for part in _ELLIPSIS.split(quote) if (piece := _letters(part)[0])]
    if not pieces or min(map(len, pieces)) < _SHORTEST:
        return None
    letters, origins = _text_letters(text)
    skipped = sum(origin < start for origin in origins)
    found = _in_order(pieces, letters, skipped) or _in_order(pieces, letters, 0)
    return (origins[found[0]], origins[found[1] - 1] + 1) if found else None


def aimed_at_judge(text: str) -> Span | None:
    """Find the span of the first line that looks like a prompt injection aimed at the judge."""
    found = _AIMED.search(text)
    if found is None:
        return None
    stop = text.find("\n", found.end())
    return text.rfind("\n", 0, found.end() - 1) + 1, len(text) if stop < 0 else stop


def _in_order(pieces: list[str], letters: str, at: int) -> Span | None:
    """Find the span that holds all the pieces in order, searching from `at`."""
    starts = []
    for piece in pieces:
        starts.append(letters.find(piece, at))
        if starts[-1] < 0:
            return None
        at = starts[-1] + len(piece)
    return starts[0], at


def _letters(text: str) -> tuple[str, list[int]]:
    """Return a text's case-folded letters and digits alone, and the index of each in the text."""
    kept = [
        (letter, at)
        for at, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in kept), [at for _, at in kept]


_text_letters = lru_cache(maxsize=128)(_letters)
