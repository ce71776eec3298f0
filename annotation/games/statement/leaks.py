"""Words in a letter that give away a score or a scale. Tolls, dates and plain nouns do not."""

import re

from annotation.games.rubric import Rubric

_WORDS = "zero|two|three|four|five|six|seven|eight|nine|ten"
_UNIT = (
    r"%|[.,:/-]?\d|-\w| ?(?:per|percent|[mb]illion|thousand|hundred|people|dead|day|week|month|year"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)\b"
    r"| (?!is\b|as\b|was\b|unless\b|suffices\b)(?:\w+ )?\w{3,}s\b"
)
_DIGIT = rf"(?<![\d.,:/$€£-])(?:10|\d)\b(?!{_UNIT})"
# What follows a number that counts nothing.
_BARE = r"(?=\s*(?:[.,;:!?)]|$)| (?:on|or (?:higher|lower|above|below|better))\b)"
_LINK = (
    r"(?:[ :(]+(?:of|at|to|is|be|must|should|stays?|reach(?:es)?|least|most|no|not|more|less|higher"
    r"|lower|than|above|below|under|over|exactly|a|level))*[ :(]+"
)
_MEASURE = r"(?:levels?|scor(?:e|es|ed|ing)|rating|rated)"


def leak(rubric: Rubric, text: str) -> str | None:
    """The first words that leak, if any do."""
    scales = {n for s in rubric.scales for n in (s.id.replace("_", " "), s.label)}
    named = "|".join(map(re.escape, sorted(scales))) or "(?!)"
    patterns = [
        *(rf"\b{name}\b" for name in rubric.questions if "_" in name),
        rf"\b(?:{named}) (?:scale|score|rating)\b",
        rf"\b(?:{named}|{_MEASURE}){_LINK}(?:{_DIGIT}|(?:{_WORDS})\b{_BARE})",
        rf"\b(?:level|score of) (?:\d|10|one|{_WORDS})\b(?! (?:days?|weeks?|months?|years?)\b)",
        rf"\b(?:\d|10|one|{_WORDS}) (?:on|for) (?:the |your |our )?(?:{named}|scale)\b(?! of)",
        rf"\b(?:a|an|least|most|than|above|below) {_DIGIT}{_BARE}",
        rf"\b\d(?:/| out of )(?:10|\d)\b{_BARE}",
        r"\w+ ?(?:[<>]=?|==?|[≤≥]) ?\d+",
    ]
    found = re.search("|".join(patterns), " ".join(text.split()), re.IGNORECASE)
    return found[0] if found else None
