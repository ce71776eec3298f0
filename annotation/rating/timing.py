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
    """All of a rater's time that is not spent on the round's own items."""
    others = (2 * practice + repeats) * TYPICAL_SECONDS + guesses * SECONDS_A_GUESS
    return SECONDS_TO_START + _to_learn(questions) + others


def _to_learn(questions: Iterable[Question]) -> float:
    """To read each question's own words once: its levels, their examples and its guidance."""
    words = []
    for one in questions:
        words += [one.ask, one.guide, *one.rulings, *(p.words for p in one.precedents or ())]
        words += [f"{level.wording} {level.example or ''}" for level in one.levels]
    return to_read(" ".join(words))


def pace(tasks: Iterable[Task]) -> float:
    """Time taken over time expected, within limits: someone may only have clicked through."""
    timed = [
        t for t in tasks if t.state == "done" and t.seconds and t.asking.purpose == "independent"
    ]
    taken, expected = sum(t.seconds for t in timed), sum(t.expected_seconds for t in timed)
    return round(min(3, max(0.5, (taken + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS))), 1)


def to_read(words: str) -> float:
    # By length, since some scripts have no spaces.
    return len(words) / 6 * 60 / WORDS_A_MINUTE
