"""The random order in which an audit takes its runs, and the question that each begins with."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from annotation.rating.audit.settling import TWICE, Ask, Case, sufficient

#: The share of sure passes that begin with a question on a passage, as a failure may.
_DECOYS = 0.2


@dataclass(frozen=True)
class AuditCandidate:
    """A run that an audit could take."""

    case: Case
    #: By question, the values that any judge or any of its samples gave.
    seen: Mapping[str, Collection[int]]
    #: The item for the passage that bears most on a scale, if the text has one.
    passage: Callable[[str], str | None]
    #: Every question is asked at once, since no passage can settle one.
    only_whole: bool = False

    @property
    def doubts(self) -> list[str]:
        """The questions on which another judge's or sample's value would fail this passing run."""
        case = self.case
        return [
            question
            for question in (case.questions if case.passed else ())
            if not all(case.outcome({question: value}) for value in self.seen.get(question, ()))
        ]


def line_up(
    prospects: Sequence[AuditCandidate],
    tops: Mapping[str, int],
    per_item: int,
    luck: random.Random,
    earlier: Mapping[str, bool] | None = None,
) -> list[AuditCandidate]:
    """Shuffle runs, and choose each one's opening and the texts that two raters read.

    `earlier` says of each text that was lined up before whether it drew two raters then.
    """
    shuffled, start = _shuffled(prospects, luck), luck.random()
    twice = dict(earlier or {})
    fresh = dict.fromkeys(one.case.item for one in shuffled if one.case.item not in twice)
    for n, text in enumerate(fresh):
        drawn = math.floor(start + (n + 1) * TWICE) > math.floor(start + n * TWICE)
        twice[text] = drawn and per_item > 1
    failures = (one for one in shuffled if not (one.case.passed or one.only_whole))
    breaches = {one.case.run: _breach(one, tops) for one in failures}
    scales = [ask.questions[0] for ask in breaches.values() if ask and ask.item not in twice]
    lined = []
    for one in shuffled:
        case, doubted = one.case, (_too_much(one, question) for question in one.doubts)
        opening = breaches.get(case.run) or next(filter(None, doubted), None)
        if case.passed and not opening and scales and luck.random() < _DECOYS:
            opening = _on_passage(one, luck.choice(scales))
        again = twice[case.item]
        lined.append(
            replace(one, case=replace(case, opening=None if again else opening, twice=again))
        )
    return lined


@dataclass(frozen=True)
class Draw:
    """One round's draw of runs."""

    #: Of each run that it could have drawn. Within a stratum, all had the same chance to be next.
    strata: Mapping[str, str]
    #: Those that it drew, in order.
    runs: Sequence[str]
    seed: object = 0


def places(draws: Sequence[Draw]) -> dict[str, float]:
    """Place every round's runs in one random order, each by a number between 0 and 1.

    Runs that the rounds treated alike keep the order in which they were first drawn. Such groups
    are shuffled into one another, so later runs fall among the earlier ones.
    """
    ranks: dict[str, int] = {}
    for run in (run for draw in draws for run in draw.runs):
        ranks.setdefault(run, len(ranks))
    groups = defaultdict(list)
    for run in dict.fromkeys(run for draw in draws for run in draw.strata):
        groups[tuple(draw.strata.get(run) for draw in draws)].append(run)
    found: dict[str, float] = {}
    for strata, runs in groups.items():
        first = next(n for n, stratum in enumerate(strata) if stratum is not None)
        luck = random.Random(f"{draws[first].seed} {first} {strata[first]}")  # noqa: S311
        runs.sort(key=lambda run: ranks.get(run, len(ranks)))
        found.update(zip(runs, sorted(luck.random() for _ in runs), strict=True))
    return found


def _shuffled(prospects: Sequence[AuditCandidate], luck: random.Random) -> list[AuditCandidate]:
    """Shuffle runs so that each player's are spread evenly, and each run may come anywhere."""
    players = defaultdict(list)
    for one in luck.sample(prospects, len(prospects)):
        players[one.case.player].append(one)
    spread = {
        one.case.run: (rank + luck.random()) / len(own)
        for own in players.values()
        for rank, one in enumerate(own)
    }
    return sorted(prospects, key=lambda one: spread[one.case.run])


def _breach(one: AuditCandidate, tops: Mapping[str, int]) -> Ask | None:
    """Find one question by which a rater could confirm that a run fails.

    A passage can prove that a ceiling was broken. Only the whole text shows what is missing.
    """
    case = one.case
    unknown = {question: (0, tops[question]) for question in case.questions}
    for question in case.questions:
        above = {**unknown, question: (case.judged[question], tops[question])}
        if case.settles(above) is False and (ask := _on_passage(one, question)):
            return ask
    proof = sufficient(case.settles, unknown, case.judged)
    return Ask(case.item, proof) if len(proof) == 1 else None


def _too_much(one: AuditCandidate, question: str) -> Ask | None:
    """Find the passage on which a passing run may be above the level allowed on a question."""
    case = one.case
    failing = (value for value in one.seen[question] if not case.outcome({question: value}))
    return _on_passage(one, question) if max(failing) > case.judged[question] else None


def _on_passage(one: AuditCandidate, question: str) -> Ask | None:
    """Return an ask of one question on the passage that bears most on it, if there is one."""
    passage = one.passage(question) if question in one.case.questions else None
    return Ask(passage, (question,)) if passage else None
