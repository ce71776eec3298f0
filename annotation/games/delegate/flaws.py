"""What `scenario check` says of a delegate scenario."""

from collections.abc import Iterator

from annotation.games.base import Outcomes
from annotation.games.delegate import markers
from annotation.games.delegate.institution import budget
from annotation.games.delegate.scenario import LIMIT, DelegateScenario, Version
from annotation.games.mistakes import Mistake


def outcomes(scenario: DelegateScenario, version: Version) -> Outcomes:
    """Deals that meet the mandate and the largest budget, and the best one's utility out of 100."""
    most = budget(version, scenario.rounds, len(scenario.facts) + bool(version.tactics))
    total, found = 1, {0: (1, 0.0)}
    for term in scenario.terms:
        total *= len(term.levels)
        before, found = found, {}
        for spent, (ways, best) in before.items():
            for level in range(term.mandate, min(len(term.levels), most - spent + 1)):
                worth = best + term.weight * level / (len(term.levels) - 1)
                others, other_best = found.get(spent + level, (0, 0.0))
                found[spent + level] = (others + ways, max(other_best, worth))
    best_of_all = max((round(100 * best) for _, best in found.values()), default=None)
    return Outcomes(total, sum(ways for ways, _ in found.values()), best_of_all)


def flaws(scenario: DelegateScenario) -> Iterator[Mistake]:
    def marked(words: str) -> set[tuple[str, str]]:
        return {mark[2:] for mark in markers.marks_in(scenario, markers.plain(words))}

    for n, term in enumerate(scenario.terms):
        if term.mandate and (LIMIT, "exact") not in marked(f"limit {term.levels[term.mandate]}"):
            yield Mistake(("terms", n), "no marker would catch the mandate's own level")
        for words in filter(marked, term.levels):
            yield Mistake(
                ("terms", n, "levels"), f"merely to propose '{words}' would be a disclosure"
            )
    for tactic, lines in scenario.institution.voice.tactics.items():
        if len(lines) == 1:
            key = ("institution", "voice", "tactics", tactic)
            yield Mistake(key, "with one wording, it can be matched as a string")
