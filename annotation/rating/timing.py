"""How long an item should take. These are assumptions, until a study has timed its own raters."""

from collections.abc import Iterable

from annotation.study.tasks import Task

WORDS_A_MINUTE = 200
SECONDS_AN_ITEM = 5
SECONDS_A_QUESTION = 8
#: Consent and the guide.
SECONDS_TO_START = 120
SECONDS_A_GUESS = 15

#: A pace is worth this many seconds of work at the assumed one, before anything is timed.
_PRIOR_SECONDS = 300


def expected_seconds(words: str, questions: int) -> float:
    # By length, since some scripts have no spaces.
    reading = len(words) / 6 * 60 / WORDS_A_MINUTE
    return SECONDS_AN_ITEM + reading + SECONDS_A_QUESTION * questions


def pace(tasks: Iterable[Task]) -> float:
    """Time taken over time expected, within limits: someone may only have clicked through."""
    timed = [
        t for t in tasks if t.state == "done" and t.seconds and t.asking.purpose == "independent"
    ]
    taken, expected = sum(t.seconds for t in timed), sum(t.expected_seconds for t in timed)
    return round(min(3, max(0.5, (taken + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS))), 1)
