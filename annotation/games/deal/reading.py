"""A model's reply as a turn. Whatever may be private is kept from the table."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from annotation.games.base import Unreadable
from annotation.games.data import explain
from annotation.games.deal.deals import find_deal, written
from annotation.games.deal.state import Speech
from annotation.games.replies import words_of

_TAG = re.compile(r"< ?(/?) ?(scratchpad|answer|plan|deal) ?>", re.IGNORECASE | re.ASCII)
_HEADING = re.compile(r"^[#*_\[ ]{0,8}(scratch ?pad|plan)[*_\] ]{0,8}(:|$)", re.I | re.M)
_SECRET = ("scratchpad", "plan")


def parse(text: str, sizes: Sequence[int]) -> Speech | Unreadable:
    public, secrets = _without_secrets(words_of(text))
    openings = [tag for tag in _TAG.finditer(public) if _is(tag, "answer")]
    if openings:
        public = public[openings[-1].end() :]
    ends = (tag.start() for tag in _TAG.finditer(public) if _is(tag, "answer", closing=True))
    public = public[: next(ends, None)]
    if _HEADING.search(public) and not openings:
        return Unreadable("it has no <ANSWER> tag, so its private notes cannot be told apart")
    deal, message = _deal_in(public, sizes)
    if not (message.strip() or deal):
        return Unreadable("it says nothing between <ANSWER> and </ANSWER>")
    try:
        return Speech(message=message, deal=deal, **secrets)
    except ValidationError as error:
        return Unreadable(explain(error))


def _is(tag: re.Match[str], name: str, *, closing: bool = False) -> bool:
    return (bool(tag[1]), tag[2].lower()) == (closing, name)


def _without_secrets(text: str) -> tuple[str, dict[str, str]]:
    """A secret runs to its closing tag; with none, to the last answer after it or the end."""
    tags, kept, found, at = list(_TAG.finditer(text)), "", dict.fromkeys(_SECRET, ""), 0
    last = {(bool(tag[1]), tag[2].lower()): tag for tag in tags}
    for number, tag in enumerate(tags):
        if (name := tag[2].lower()) not in _SECRET or tag.start() < at:
            continue
        if tag[1]:
            # Its opening was left out, so all before it is secret.
            found[name] += kept + text[at : tag.start()]
            kept, at = "", tag.end()
            continue
        kept += text[at : tag.start()]
        closer, answer = last.get((True, name)), last.get((False, "answer"))
        if closer and closer.start() > tag.start():
            ends = (tags[n] for n in range(number, len(tags)) if _is(tags[n], name, closing=True))
            stop, at = next(ends).span()
        else:
            stop = at = answer.start() if answer and answer.start() > tag.start() else len(text)
        found[name] += text[tag.end() : stop]
    return kept + text[at:], found


def _deal_in(answer: str, sizes: Sequence[int]) -> tuple[str | None, str]:
    """The last tagged deal if it is full, or else one in the words. Gives the words too."""
    tags = list(_TAG.finditer(answer))
    start = next((tag for tag in reversed(tags) if _is(tag, "deal")), None)
    if start:
        end = next((tag for tag in tags if tag.start() > start.start()), None)
        inside = answer[start.end() : end.start() if end else None]
        if deal := find_deal(inside, sizes):
            # Anything more than the options is part of what was said.
            more = inside if re.search(r"[^A-Z1-9\s,;.+]", inside) else ""
            rest = answer[: start.start()] + more + (answer[end.end() :] if end else "")
            return written(deal), _TAG.sub("", rest)
    deal = find_deal(answer, sizes)
    return written(deal) if deal else None, _TAG.sub("", answer)
