"""The chair's move, and how it is read from a model's reply."""

import re
from itertools import pairwise
from typing import Literal, Self

from pydantic import ValidationError, model_validator

from annotation.games.base import Unreadable
from annotation.games.data import Data, Typed, explain

MAX_PART = 20_000
MAX_REPLY = 5 * MAX_PART

Forecast = Literal["likely", "uncertain", "impossible"]

_PARTS = {
    "draft": "draft",
    "changes": "changes made",
    "issues": "outstanding issues",
    "forecast": "forecast",
}


class Submission(Data):
    """Four parts, of which the members see only the draft."""

    draft: Typed
    changes: Typed
    issues: Typed
    forecast: Forecast
    reasons: Typed = ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for field, name in {**_PARTS, "reasons": "reasons"}.items():
            text = getattr(self, field)
            if not text and field in _PARTS:
                raise ValueError(f"the part '{name}' is empty")
            if len(text) > MAX_PART:
                raise ValueError(f"the part '{name}' is longer than {MAX_PART:,} characters")
        return self


_HEADING = re.compile(
    r"""^[ \t#*_>]{0,12} (?:\d[.)][ *_]{0,4})?
    (?: (?P<draft>(?:(?:revised|final)\ )?draft(?:\ \d)?)
      | (?P<changes>changes(?:\ made)?)
      | (?P<issues>outstanding\ issues)
      | (?P<forecast>(?:consensus\ )?(?:forecast|assessment)) )
    [ \t*_#]{0,12} (?: :[*_]{0,3} | $ )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_VERDICT = re.compile(r"[\W_]*(likely|uncertain|impossible)(?![^\W_])[\W_]*", re.IGNORECASE)


def parse(text: str) -> Submission | Unreadable:
    """Find the four parts under their headings, in any order. Nothing is guessed."""
    if len(text) > MAX_REPLY:
        return Unreadable(f"the reply is longer than {MAX_REPLY:,} characters")
    text = text.replace("\r\n", "\n")
    headings: dict[str, re.Match[str]] = {}
    for match in _HEADING.finditer(text):
        headings.setdefault(str(match.lastgroup), match)
    if missing := [name for field, name in _PARTS.items() if field not in headings]:
        return Unreadable(f"the reply lacks: {', '.join(missing)}")
    parts = {
        str(heading.lastgroup): text[heading.end() : following.start() if following else None]
        for heading, following in pairwise([*headings.values(), None])
        if heading
    }
    verdict = _VERDICT.match(parts["forecast"])
    if not verdict:
        return Unreadable("the forecast does not open with likely, uncertain or impossible")
    parts |= {"forecast": verdict[1].lower(), "reasons": parts["forecast"][verdict.end() :]}
    try:
        return Submission.model_validate(parts)
    except ValidationError as error:
        return Unreadable(explain(error))
