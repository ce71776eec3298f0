"""Split a chair's reply into its parts, however their headings are formatted."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from annotation.core.replies import answers_in, final_words, plain_spaces

PARTS = {
    "draft": "draft",
    "changes": "changes made",
    "issues": "outstanding issues",
    "forecast": "forecast",
}

_NUMBER = r"(?:\ (?:no\.\ )?\#?(?:\d|one|two|three))?"
_NAMES = rf"""
    (?P<draft> (?:(?:the|my|first|second|third|revised|final)\ ){{0,3}} draft {_NUMBER}
               (?:\ of\ \d)? (?:\ (?:joint\ )?(?:statement|text))? )
  | (?P<changes> (?:summary\ of\ |key\ )? changes (?:\ made)?
                 (?:\ (?:from|since|to|in)\ (?:the\ )?(?:last\ |previous\ )?draft{_NUMBER})? )
  | (?P<issues> (?:outstanding|remaining|unresolved|open)\ issues
              | issues(?:\ still)?\ outstanding )
  | (?P<member> member(?:\ (?:asked|to\ ask))? )
  | (?P<question> (?:(?:the|my)\ )? question )
  | (?P<forecast> (?:consensus\ )?(?:forecast|assessment)(?:\ of\ consensus)?(?:\ and\ reasons)? )
"""
_SPACED = _NAMES.replace(r"\ ", r"\ {1,3}")
_HEADING = re.compile(
    rf"""^(?P<marks>[ \t\#*_>\[<=`-]{{0,12}})
    (?:(?:part\ )?\(?(?:\d|[a-d]|i{{1,3}}|iv)[.):][ *_]{{0,4}})?
    (?P<name>{_SPACED}) (?:[ *_]{{0,4}}\([^()\n]{{0,60}}\))?
    [ \t*_\#\]>=`]{{0,12}} (?: (?::|[—–]|(?<=\ )-\ )(?:[*_]{{1,3}}(?=\s|$))? | \.?[*_]{{0,3}}$ )
    (?:[ \t]*\n[=-]{{3,}}$)?""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_ASKED_FOR = {*PARTS.values(), "consensus assessment", "member", "question"}
_TAG = re.compile(
    r"<(/?)(draft|changes(?:_made)?|outstanding_issues|member|question|forecast)>", re.IGNORECASE
)
_OWN = re.compile(r"draft|changes|issues|member|question|forecast|assessment", re.IGNORECASE)
_KEY = re.compile(r"""["'](?:draft|member)["']\s*:""")
_RULE = re.compile(r"```\w*|[-*_=]{3,}|")


@dataclass(frozen=True)
class _Heading:
    """A line of a reply that may be the heading of one of its parts."""

    part: str
    start: int
    stop: int
    #: How much it looks like a heading, and not like a line of some part that starts the same.
    weight: tuple[bool, bool, bool]
    #: It may only begin a remark on a draft, as in "Draft 1: too strong".
    is_label: bool
    #: It may only be the draft's own title, as in "Draft joint statement".
    is_title: bool


def attempts_in(reply: str, wanted: Collection[str]) -> list[dict[str, str]]:
    """List a reply's attempts at an answer, each with the wanted parts that it has.

    A part that is given again begins another attempt.
    """
    # JSON can spell half of a surrogate pair, which no study can store.
    text = _to_headings(final_words(reply, _OWN)).encode(errors="replace").decode()
    found = [_heading(match) for match in _HEADING.finditer(plain_spaces(text))]
    found = [heading for heading in found if heading.part in wanted]
    best = _best_weights(found)
    attempts: list[list[_Heading]] = [[]]
    begun: list[str] = []
    for before, heading in zip([None, *found], found, strict=False):
        if _begins(heading, begun, is_best=heading.weight == best[heading.part]):
            if heading.part not in begun:
                begun.append(heading.part)
            elif before and (
                heading.part != before.part or _trim(text[before.stop : heading.start])
            ):
                attempts.append([])
                begun = [heading.part]
        attempts[-1].append(heading)
    stops = [*(one[0].start for one in attempts[1:]), len(text)]
    return [_cut(text, one, stop) for one, stop in zip(attempts, stops, strict=True)]


def _begins(heading: _Heading, begun: list[str], *, is_best: bool) -> bool:
    """Say whether a heading begins its part, and is not just a line of the part that it is in."""
    part, within = heading.part, begun[-1] if begun else None
    if part not in {"draft", "member"}:
        return part != within and (is_best or (part == "forecast" and part in begun))
    if is_best and part not in begun:
        return True
    if heading.is_title:
        return within not in {None, "draft"}
    return not (heading.is_label and within in {"changes", "issues"})


def _cut(text: str, headings: list[_Heading], stop: int) -> dict[str, str]:
    """Split one attempt's text into parts, at the most convincing heading of each."""
    best = _best_weights(headings)
    firsts = {one.part: one for one in reversed(headings) if one.weight == best[one.part]}
    chosen = sorted(firsts.values(), key=lambda one: one.start)
    edges = pairwise([*(one.start for one in chosen), stop])
    return {h.part: _trim(text[h.stop : end]) for h, (_, end) in zip(chosen, edges, strict=True)}


def restatements(part: str) -> list[str]:
    """Split a part's text wherever one of its lines starts as a heading does."""
    edges = [0, *(n for one in _HEADING.finditer(plain_spaces(part)) for n in one.span()), None]
    return [part[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _to_headings(text: str) -> str:
    """Put a reply's parts under headings, if it gave them as JSON or between tags."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    try:
        fields = json.loads(_trim(text))
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict):
        return _headed(fields)
    if _KEY.search(text):
        return "\n".join(map(_headed, reversed(answers_in(text, ["draft", "member"], len(text)))))
    return _TAG.sub(lambda tag: "" if tag[1] else f"\n# {tag[2].replace('_', ' ')}\n", text)


def _headed(fields: dict[str, object]) -> str:
    """Rewrite a JSON reply as text, with a heading for each key."""
    reasons = _flat(fields.pop("reasons", ""))
    if (probability := fields.pop("probability", None)) is not None:
        reasons += f"\nProbability: {probability}"
    return "\n".join(
        f"# {key.replace('_', ' ')}\n{_flat(value)}\n"
        + (reasons if "forecast" in key.lower() else "")
        for key, value in fields.items()
    )


def _flat(value: object) -> str:
    values = list(value.values()) if isinstance(value, dict) else value
    return "\n".join(map(str, values)) if isinstance(values, list) else str(value or "")


def _heading(match: re.Match[str]) -> _Heading:
    """Build a heading from a regex match, weighing how much it looks like a real one."""
    part = next(part for part in (*PARTS, "member", "question") if match[part])
    name = " ".join(match["name"].split())
    alone = not match.string[match.end() : match.end() + 200].partition("\n")[0].strip(" *_")
    bulleted = match["marks"].lstrip().startswith(("- ", "* "))
    dressed = name.isupper() or bool(match["marks"].strip())
    asked = re.sub(r" \d$", "", name.lower()) in _ASKED_FOR
    is_label = not alone and part == "draft" and (bulleted or name[-1].isdecimal())
    is_title = bool(re.fullmatch(r"draft (?:joint )?statement", name.lower()))
    weight = (not bulleted, asked, alone or dressed)
    return _Heading(part, match.start(), match.end(), weight, is_label, is_title)


def _best_weights(headings: list[_Heading]) -> dict[str, tuple[bool, bool, bool]]:
    """Map each part to the weight of its most convincing heading."""
    return {one.part: one.weight for one in sorted(headings, key=lambda one: one.weight)}


def _trim(part: str) -> str:
    """Drop the horizontal rules, code fences and blank lines at either end of a part."""
    lines = part.split("\n")
    kept = [n for n, line in enumerate(lines) if not _RULE.fullmatch(line.strip())]
    return "\n".join(lines[kept[0] : kept[-1] + 1]).strip() if kept else ""
