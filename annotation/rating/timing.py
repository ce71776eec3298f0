"""How long rating takes. Every figure here is an assumption, until a study has timed its raters."""

from collections.abc import Iterable

from annotation.core.rubric import Question
from annotation.study.rounds import Task

WORDS_A_MINUTE = 200
SECONDS_AN_ITEM = 5
SECONDS_A_QUESTION = 8
#: Consent and the guide.
SECONDS_TO_START = 120
SECONDS_A_GUESS = 15
TYPICAL_SECONDS = 30
#: How many items in a row ask about one scale.
BLOCK = 8

#: A pace is worth this many seconds of work at the assumed one, before anything is timed.
_PRIOR_SECONDS = 300


def expected_seconds(words: str, questions: int) -> float:
    return SECONDS_AN_ITEM + to_read(words) + SECONDS_A_QUESTION * questions


def seconds_besides(
    questions: Iterable[Question], practice: int, guesses: int, repeats: int
) -> float:
    """Estimate a rater's overhead in seconds: starting, practice, repeats and author guesses."""
    others = (2 * practice + repeats) * TYPICAL_SECONDS + guesses * SECONDS_A_GUESS
    return SECONDS_TO_START + _to_learn(questions) + others


def _to_learn(questions: Iterable[Question]) -> float:
    """Estimate the seconds to read each question once, with its levels, examples and guidance."""
    words = []
    for one in questions:
        words += [one.ask, one.guide, *one.rulings, *(p.words for p in one.precedents or ())]
        words += [f"{level.wording} {level.example or ''}" for level in one.levels]
    return to_read(" ".join(words))


def pace(tasks: Iterable[Task]) -> float:
    """Return raters' time taken over time expected, clamped in case someone clicked through."""
    timed = [
        t for t in tasks if t.state == "done" and t.seconds and t.asking.purpose == "independent"
    ]
    taken, expected = sum(t.seconds for t in timed), sum(t.expected_seconds for t in timed)
    return round(min(3, max(0.5, (taken + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS))), 1)


def to_read(words: str) -> float:
    """Estimate the seconds that it takes to read some words."""
    # By length, since some scripts have no spaces.
    return len(words) / 6 * 60 / WORDS_A_MINUTE
