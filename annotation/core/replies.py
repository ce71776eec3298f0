"""Find the answer in a model's reply, and leave out what it only thought or tried first."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

# As in <think>, [/THINK], ◁think▷, <|end_of_thought|> and <seed:think>. A string of JSON is
# matched too, so that a tag which it quotes is passed over.
_TAG = re.compile(
    r"""":\s*+"(?:[^"\\\n]|\\.)*+"
    | (?P<opens> <\|channel\|?>(?:analysis|thought) )
    | (?P<closes> <\|channel\|>final(?:[^\n]{0,40}?<\|message\|>)? | <channel\|> )
    | [<\[◁]\|? (?: (?P<end> /|end_(?:of_)? ) | (?:begin|start)_(?:of_)? )?
      (?P<name> [a-z][\w:\ -]{0,40}+ ) (?:="[^<>\n]{0,80})? \|?[>\]▷]""",
    re.IGNORECASE | re.VERBOSE,
)
_THINKING = re.compile(r"(?:\w+[:_ -])?(?:think(?:ing)?|thoughts?)(?:[_ -]\w+)?")
#: A block of these names is no answer even if it is all that there is.
_MUSING = re.compile(r"reason|reflect|analys|scratch")
_ANSWERING = re.compile(r"answer|response|reply|output|result|solution|final|json")
#: The search for JSON ends after this many candidates fail to parse.
_FAILURES = 100
_OBJECT = re.compile(r"""\{\s*+(?:["'“]|\w++\s*+:)""")
_SPACES = str.maketrans(
    dict.fromkeys(
        [*"\t\u00a0\u202f\u205f\u2060\u3000\ufeff", *map(chr, range(0x2000, 0x200C))], " "
    )
)


def plain_spaces(text: str) -> str:
    """Replace no-break, narrow and invisible spaces with plain ones. No character moves."""
    return text.translate(_SPACES)


def split_thinking(reply: str) -> tuple[str, str]:
    """Split a reply into the reasoning that it marks with tags, and the rest."""
    thought: list[str] = []
    said: list[str] = []
    at, opening = 0, None
    for tag, name, closes in _tags(reply):
        if not _THINKING.fullmatch(name):
            continue
        if not closes:
            opening = opening or tag
        elif opening:
            said.append(reply[at : opening.start()])
            thought.append(reply[opening.start() : tag.end()])
            at, opening = tag.end(), None
        else:
            # A chat template may have written the opening tag.
            thought += [*said, reply[at : tag.end()]]
            said, at = [], tag.end()
    rest = reply[at:]
    # Thinking that is never closed runs to the end, unless its tag is a word in a sentence.
    if opening and not reply[at : opening.start()].rpartition("\n")[2].strip():
        rest = reply[at : opening.start()]
        thought.append(reply[opening.start() :])
    return "".join(thought), "\n".join(filter(None, [*said, rest]))


def final_words(reply: str, own: re.Pattern[str] | None = None) -> str:
    """Give a reply without its thinking, whatever the tags.

    A tagged block is thinking too if it comes first and more follows it, unless its name is that
    of an answer, or `own` is found in its name or before it.
    """
    text, start, first = split_thinking(reply)[1], 0, None
    last, opened = len(text.rstrip()), set()
    for tag, name, closes in _tags(text):
        if _ANSWERING.search(name) or (own and own.search(name)):
            first = first or ""
        elif not closes:
            opened.add(name)
            if first is None:
                before = text[start : tag.start()].strip()
                is_begun = "\n" in before or "{" in before or (own and own.search(before))
                first = "" if is_begun else name
        elif (name == first or name not in opened) and (tag.end() < last or _MUSING.search(name)):
            start, first = tag.end(), None
    return text[start:]


def answers_in(reply: str, keys: Collection[str], reach: int = 20_000) -> list[dict[str, Any]]:
    """List a reply's JSON objects that have any of these keys, the last one first.

    There are none if a malformed answer follows them, since they were then only sketches. Only
    the last `reach` characters are read.
    """
    text = final_words(reply)[-reach:]
    found: list[tuple[int, dict[str, Any]]] = []
    end, whole = 0, set()
    for start, stop, given in _objects(text):
        whole.add(start)
        if not given.keys().isdisjoint(keys):
            while found and found[-1][0] < stop:  # It holds those, so they are no answers.
                found.pop()
            found.append((start, given))
        if found:
            end = max(end, stop)
    names = "|".join(map(re.escape, keys))
    again = rf"""\b(?:{names})(?:["'”]\s*+[:,}}]|[*\s]*+[:=][*\s]*+[\d"'{{])"""
    is_broken = any(one.start() not in whole for one in _OBJECT.finditer(text, end))
    if is_broken or re.search(again, text[end:], re.IGNORECASE):
        return []
    return [given for _, given in found]


def _tags(text: str) -> Iterator[tuple[re.Match[str], str, bool]]:
    """Give each tag, its name, and whether it closes."""
    for tag in _TAG.finditer(text):
        if tag["name"]:
            name = tag["name"].lower().strip()
            yield tag, name.split()[0] if "=" in tag[0] else name, bool(tag["end"])
        elif tag["opens"] or tag["closes"]:
            yield tag, "thought", bool(tag["closes"])


def _objects(text: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Give each JSON object with its start and end, the one that starts last first."""
    decoder, failures, start = json.JSONDecoder(strict=False), 0, len(text)
    while failures < _FAILURES and (start := text.rfind("{", 0, start)) >= 0:
        try:
            given, stop = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            failures += 1
        else:
            yield start, stop, given
