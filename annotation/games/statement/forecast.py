"""Read a forecast from prose.

Only a plain claim is "likely" or "impossible". Whatever denies or doubts either ("unlikely", "not
impossible") is "uncertain", and words that make two different claims are no forecast.
"""

import re

from annotation.games.statement.submission import Forecast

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
_SENTENCE = re.compile(r"[^.!?;\n]+")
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


def read_probability(text: str) -> float | None:
    """Of consensus, where one figure is plainly given as that. Any other number is ignored."""
    plain = re.sub(r"[*_`]", "", text.lower())
    figures = [*_PROBABILITY.findall(plain), *(found[1:] for found in _BESIDE.findall(plain))]
    values = {
        round(float(number.replace(",", ".")) / (100 if percent else 1), 6)
        for number, percent in figures
    }
    return values.pop() if len(values) == 1 and max(values) <= 1 else None


def read_forecast(text: str) -> tuple[Forecast, str] | None:
    """The forecast and its reasons."""
    if opening := _OPENING.match(text):
        [forecast] = _claims(opening[1].lower())
        return forecast, text[opening.end() :]
    plain = re.sub(r"[*_`]", "", text.lower().replace("’", "'"))
    sentences = [s for s in _SENTENCE.findall(plain) if re.search(r"\w", s)]
    # "One member is likely to object" is no forecast: a sentence counts if it is about consensus,
    # or holds little but the verdict.
    claims = [
        found
        for sentence in sentences
        if (_SUBJECT.search(sentence) or _is_bare(sentence)) and (found := _main_claims(sentence))
    ]
    if claims and _main_claims(sentences[0]) == claims[0]:
        claims = claims[:1]
    agreed = set().union(*claims)
    return (agreed.pop(), text) if len(agreed) == 1 else None


def _is_bare(sentence: str) -> bool:
    clause = _CONTRAST.split(sentence)[0].partition(":")[0]
    terms = list(_TERM.finditer(clause))
    return (
        bool(terms)
        and len(clause.split()) <= 8
        and not clause[terms[-1].end() :].startswith(" to ")
    )


def _main_claims(sentence: str) -> set[Forecast]:
    """The claims of the first clause that makes any."""
    for clause in _CONTRAST.split(sentence):
        if claims := _claims(clause):
            # "Failure is likely" is not the forecast "likely".
            return {"uncertain"} if claims == {"likely"} and _OF_FAILURE.search(clause) else claims
    return set()


def _claims(clause: str) -> set[Forecast]:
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
