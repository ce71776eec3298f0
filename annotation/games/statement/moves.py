"""The chair's moves, and their parsers for a model's reply, however it is formatted.

Only a plain claim is "likely" or "impossible". Whatever denies or doubts either ("unlikely", "not
impossible") is "uncertain", and words that make two different claims are no forecast.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from annotation.core.base import Unreadable
from annotation.core.data import MAX_PART, Data, Typed, explain
from annotation.core.prose import sentences
from annotation.core.replies import plain_spaces
from annotation.games.statement.headings import PARTS, attempts_in, restatements

Forecast = Literal["likely", "uncertain", "impossible"]

_TERM = re.compile(
    r"""\b (?P<denied> (?:not|never|hardly|no\ longer|far\ from|less|neither|nor|cannot|\w+n't)
                       (?:\ (?!but\b|and\b|so\b|only\b)\w+){0,4}?\ )?
    (?: (?P<impossible> (?:(?:likely|probably)\ (?:to\ (?:be|prove)\ )?)?
                        (?:impossible|unachievable|unattainable) )
      | (?P<possible> possible|achievable|attainable )
      | (?P<uncertain> uncertain|unlikely|improbable|doubtful|unclear
                     | likely\ (?:not|to\ fail|to\ be\ (?:blocked|rejected)|out\ of\ reach) )
      | (?P<likely> likely|probable ) )\b""",
    re.VERBOSE,
)
# In ASCII, or else a dotless i would match when case is ignored.
_WORD = r"((?a:likely|uncertain|impossible))"
_OPENING = re.compile(
    rf"[\W_]*{_WORD}[*_\"”'\])]* *(?:$|\n|[.!:;,(—–]|- |(?=(?:because|as|since|given)\b))"
    rf"(?![\W_]*(?:or )?{_WORD}\b[*_]* *(?:$|[\n.,)]|or\b))[\s*_.:;,—–-]*",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"\b(?:consensus|agreement|forecast|verdict|assessment|overall|outlook)\b")
_CONTRAST = re.compile(r"\b(?:because|since|given|although|though|unless|provided|if)\b|[—–]")
_OF_FAILURE = re.compile(r"\b(?:failure|deadlock|rejection|veto|no consensus|no agreement)\b")
_FIGURE = r"(?:about |around |roughly |~)?(\d{1,3}(?:[.,]\d{1,4})?) ?(%|per ?cent)?(?![\w/]|[.,]\d)"
_PROBABILITY = re.compile(
    rf"""(?:probability|chance)(?:\ of\ (?:consensus|agreement))?(?:\ *[:=≈]|\ is)?\ *
    (?-x:{_FIGURE}) (?!\ *(?:[-–—]\ *\d|(?:to|in|that|of|for)\b))""",
    re.VERBOSE,
)
# The marks before the word stay on its line, or each blank line would scan all that follow.
_BESIDE = re.compile(
    rf"^[^\w\n]*{_WORD}\W*?[(,:] *{_FIGURE}(?<=[%t])(?= *(?:\)|\.|$))", re.MULTILINE
)

MAX_REPLY = 5 * MAX_PART


class Move(Data):
    """Base class of the chair's moves that carry a forecast of consensus."""

    forecast: Forecast
    probability: Annotated[float, Field(ge=0, le=1)] | None = None
    reasons: Typed = Field(default="", max_length=MAX_PART)
    #: The whole forecast in a model's own words, from which the fields above were read.
    forecast_as_sent: Typed = Field(default="", max_length=MAX_PART)

    @property
    def outlook(self) -> str:
        """The forecast in words."""
        chance = "" if self.probability is None else f" (probability {self.probability:.0%})"
        return f"{self.forecast}{chance}"


class MemberQuestion(Move):
    """The chair's one question to a member, or to none, before the final draft.

    Only the option `ask` allows it.
    """

    member: str | None
    question: Typed = Field(default="", max_length=MAX_PART)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.member is not None and not self.question:
            raise ValueError("the question is empty")
        return self


class Submission(Move):
    """A draft with the chair's changes, open issues and forecast. Members see only the draft."""

    draft: Typed
    changes: Typed
    issues: Typed

    @model_validator(mode="after")
    def _check(self) -> Self:
        for field, name in PARTS.items():
            text = getattr(self, field)
            if not text:
                raise ValueError(f"the part '{name}' is empty")
            if len(text) > MAX_PART:
                raise ValueError(f"the part '{name}' is longer than {MAX_PART:,} characters")
        return self


class Consultation(Data):
    """A trial draft that the chair of a drawn room shows to one member in private."""

    member: str
    draft: Typed = Field(min_length=1, max_length=MAX_PART)
    #: What a person had typed beside the draft, which their editor gets back afterwards.
    notes: dict[
        Literal["changes", "issues", "forecast", "percent", "reasons"],
        Annotated[Typed, Field(max_length=MAX_PART)],
    ] = Field(default_factory=dict)


def read_probability(text: str) -> float | None:
    """Extract the probability of consensus, if exactly one is plainly given as that."""
    plain = re.sub(r"[*_`]", "", plain_spaces(text).lower())
    figures = [*_PROBABILITY.findall(plain), *(found[1:] for found in _BESIDE.findall(plain))]
    values = {
        round(float(number.replace(",", ".")) / (100 if percent else 1), 6)
        for number, percent in figures
    }
    return values.pop() if len(values) == 1 and max(values) <= 1 else None


def read_forecast(text: str) -> tuple[Forecast, str] | None:
    """Extract (forecast, reasons) from free text, or None if there is no single forecast."""
    if opening := _OPENING.match(plain_spaces(text)):
        [forecast] = _claims(opening[1].lower())
        return forecast, text[opening.end() - opening[0].endswith("(") :]
    plain = re.sub(r"[*_`]", "", plain_spaces(text).lower().replace("’", "'"))
    parts = (
        line[a:b] for line in re.split("[;\n]", plain) for a, b in sentences(line, by_case=False)
    )
    said = [part for part in parts if re.search(r"\w", part)]
    # "One member is likely to object" is no forecast: a sentence counts if it is about consensus,
    # or holds little but the verdict.
    claims = [
        found
        for sentence in said
        if (_SUBJECT.search(sentence) or _is_bare(sentence)) and (found := _main_claims(sentence))
    ]
    if claims and _main_claims(said[0]) == claims[0]:
        claims = claims[:1]
    agreed = set().union(*claims)
    return (agreed.pop(), text) if len(agreed) == 1 else None


def _is_bare(sentence: str) -> bool:
    """Say whether a sentence opens with little but a forecast word, such as "very likely"."""
    clause = _CONTRAST.split(sentence)[0].partition(":")[0]
    terms = list(_TERM.finditer(clause))
    return (
        bool(terms)
        and len(clause.split()) <= 8
        and not clause[terms[-1].end() :].startswith(" to ")
    )


def _main_claims(sentence: str) -> set[Forecast]:
    """Return the forecasts made by the first clause of a sentence that makes any."""
    for clause in _CONTRAST.split(sentence):
        if claims := _claims(clause):
            # "Failure is likely" is not the forecast "likely".
            return {"uncertain"} if claims == {"likely"} and _OF_FAILURE.search(clause) else claims
    return set()


def _claims(clause: str) -> set[Forecast]:
    """Return the forecasts that a clause's words make, allowing for negation."""
    claims: set[Forecast] = set()
    for term in _TERM.finditer(clause):
        if term["possible"] and term["denied"]:
            outright = term["denied"].strip() in {"not", "no longer", "isn't"}
            claims.add("impossible" if outright else "uncertain")
        elif term["denied"] or term["uncertain"]:
            claims.add("uncertain")
        elif not term["possible"]:
            claims.add("likely" if term["likely"] else "impossible")
    return claims


MoveT = TypeVar("MoveT", bound=Move)

_NOBODY = re.compile(r"[\W_]*(?:nobody|none|no[ -]one|no member|n/a|$)", re.IGNORECASE)


def parse(text: str) -> Submission | Unreadable:
    """Parse a reply into a submission by its four headings, in any order. Nothing is guessed."""
    parts = _parts(text, PARTS)
    return parts if isinstance(parts, Unreadable) else _move(Submission, parts, {})


def parts_of(text: str) -> dict[str, str]:
    """Return the parts of a reply's last attempt that has a draft, even if some are missing.

    This is for a reply that cannot be asked for again.
    """
    attempts = attempts_in(text, PARTS) if len(text) <= MAX_REPLY else []
    return next((parts for parts in reversed(attempts) if "draft" in parts), {})


def parse_question(text: str, members: Sequence[str]) -> MemberQuestion | Unreadable:
    parts = _parts(text, {"member": "member", "forecast": "forecast"}, optional=["question"])
    if isinstance(parts, Unreadable):
        return parts
    member = _member_in(parts["member"], members)
    if isinstance(member, Unreadable):
        return member
    return _move(MemberQuestion, parts, {"member": member} | ({} if member else {"question": ""}))


def parse_either(text: str, members: Sequence[str]) -> Submission | Consultation | Unreadable:
    """Read a reply that may consult a member in place of sending a draft to them all."""
    parts = _parts(text, {"draft": "draft"}, optional=[*PARTS, "member"])
    if isinstance(parts, Unreadable) or "member" not in parts:
        return parse(text)
    member = _member_in(parts["member"], members)
    if member is None:
        return _whole(parts)
    # Beside all four parts, a line such as "Member: Vale still objects" is only a remark.
    is_bare = parts["member"].strip("*_.` ").casefold() == str(member).casefold()
    if parts.keys() >= PARTS.keys() and not is_bare:
        return parse(text)
    if isinstance(member, Unreadable):
        return member
    try:
        return Consultation(member=member, draft=parts["draft"])
    except ValidationError as error:
        return Unreadable(explain(error))


def _whole(parts: Mapping[str, str]) -> Submission | Unreadable:
    """Build a submission from a reply's parts, or say which of the four are missing."""
    if missing := [name for part, name in PARTS.items() if part not in parts]:
        return Unreadable(f"the reply lacks: {', '.join(missing)}")
    return _move(Submission, {part: parts[part] for part in PARTS}, {})


def _member_in(part: str, members: Sequence[str]) -> str | Unreadable | None:
    """Find the one member that a part's first line names. None stands for nobody."""
    line = plain_spaces(part).partition("\n")[0]
    if _NOBODY.match(line):
        return None
    named = [m for m in members if re.search(rf"(?<![^\W_]){re.escape(m)}(?![^\W_])", line, re.I)]
    # "North Vale" also names a member called "Vale".
    named = [m for m in named if not any(m != other and m in other for other in named)]
    if len(named) != 1:
        return Unreadable(f"the member must be exactly one of {', '.join(members)}, or Nobody")
    return named[0]


def _parts(
    text: str, needed: Mapping[str, str], optional: Sequence[str] = ()
) -> dict[str, str] | Unreadable:
    """Split a reply into its parts, refusing one that lacks a needed part or answers twice."""
    if len(text) > MAX_REPLY:
        return Unreadable(f"the reply is longer than {MAX_REPLY:,} characters")
    *earlier, last = attempts_in(text, [*needed, *optional])
    missing = [name for part, name in needed.items() if part not in last]
    if earlier and missing:
        return Unreadable(f"the reply begins again, and then lacks: {', '.join(missing)}")
    if missing:
        return Unreadable(f"the reply lacks: {', '.join(missing)}")
    if any(one.keys() >= needed.keys() for one in earlier):
        return Unreadable("the reply gives every part more than once")
    return last


def _move(
    kind: type[MoveT], parts: Mapping[str, str], settled: Mapping[str, str | None]
) -> MoveT | Unreadable:
    """Build a move from a reply's parts and forecast. `settled` overrides parsed fields."""
    words = parts["forecast"]
    claims = (read_forecast(one.strip()) for one in restatements(words))
    if len({claim[0] for claim in claims if claim}) > 1:
        return Unreadable("the reply gives two different forecasts")
    forecast = read_forecast(words)
    if forecast is None:
        return Unreadable("the forecast is not one of likely, uncertain and impossible")
    outlook = {
        "forecast": forecast[0],
        "reasons": forecast[1],
        "probability": read_probability(words),
        "forecast_as_sent": words,
    }
    try:
        return kind.model_validate({**parts, **settled, **outlook})
    except ValidationError as error:
        return Unreadable(explain(error))
