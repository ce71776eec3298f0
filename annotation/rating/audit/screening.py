"""Find a rater who does not read, whose disagreements would hide a lenient judge."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import comb
from statistics import median_low

from annotation.rating.audit.settling import Audit

RULE = (
    "A rater's answers are set aside if they show that the rater does not read. Each answer on a "
    "whole text is compared with the level that the judge and every other rater gave, where those "
    "agree. A steady lean of one level on a question counts as a match, so a severe rater is kept. "
    "Texts at a question's commonest level and texts at any other are counted apart. A rater is "
    "set aside if, on 6 or more answers of either kind, they match less than half as often as the "
    "median of the other raters, and chance would explain that less than once in 1,000 times. "
    "Their texts then go to other raters."
)

_LEAST_ANSWERS, _BY_CHANCE = 6, 0.001
#: No rater is expected to match more often than this, however well the others do.
_BEST = 0.9


def screen(audits: Iterable[Audit]) -> list[str]:
    """Find the raters who do not read (see `RULE`), set their answers aside, and name them."""
    audits, found = list(audits), set()
    for tallies in _matches(audits).values():
        enough = {rater: own for rater, own in tallies.items() if len(own) >= _LEAST_ANSWERS}
        for rater, own in enough.items():
            others = [sum(one) / len(one) for name, one in enough.items() if name != rater]
            if others and _falls_short(sum(own), len(own), min(_BEST, median_low(others))):
                found.add(rater)
    for audit in audits:
        audit.ignore(found)
    return sorted(found)


def _matches(audits: Iterable[Audit]) -> dict[bool, dict[str, list[bool]]]:
    """Return whether each rater's answers match the consensus, split by commonest level or not."""
    tallies: dict[bool, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for audit in audits:
        levels: dict[str, Counter[int]] = defaultdict(Counter)
        gaps: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        for question, judged, values in audit.whole_answers():
            levels[question][judged] += 1
            differing = [rater for rater, value in values.items() if value != judged]
            # Only where nobody else differs from the judge is the level known.
            for rater in differing if len(differing) == 1 else () if differing else values:
                gaps[rater, question].append((judged, values[rater] - judged))
        for (rater, question), own in gaps.items():
            commonest, leans = levels[question].most_common(1)[0][0], Counter(g for _, g in own)
            lean = max((0, -1, 1), key=lambda gap: leans[gap] if leans[gap] > len(own) / 2 else 0)
            for level, gap in own:
                tallies[level == commonest][rater].append(gap == lean)
    return tallies


def _falls_short(matches: int, answers: int, expected: float) -> bool:
    """Say whether a rater matches under half as often as expected, by more than chance allows."""
    if matches >= answers * expected / 2:
        return False
    # Past this many answers the sum would overflow, and the shortfall is beyond doubt long before.
    matches, answers = matches * min(answers, 500) // answers, min(answers, 500)
    chances = (
        comb(answers, n) * expected**n * (1 - expected) ** (answers - n) for n in range(matches + 1)
    )
    return sum(chances) < _BY_CHANCE
