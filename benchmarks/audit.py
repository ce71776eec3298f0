"""Simulated raters against the audit's own order, dealing and estimates.

python -m benchmarks.audit [--seed N] [--studies N] [--json]

No person was measured. `docs/statistics.md` states what is assumed.
"""

import argparse
import json
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean
from typing import Any

from annotation.analysis.panel import TOLERANCE, Panel
from annotation.core.base import Settles
from annotation.rating import timing
from annotation.rating.audit.lineup import Prospect, Stratum, line_up, reach
from annotation.rating.audit.settling import Ask, Audit, Case
from annotation.rating.audit.stored import Sample
from annotation.rating.dealing import HAND_SECONDS, audit_hand
from annotation.rating.design import Design
from annotation.scenarios import load_scenario
from annotation.stats.estimate import rate

#: Of eleven models, and then of people. The last model is the one that a judge may favour.
RATES = [n / 20 for n in (19.6, 18, 18, 18, 16, 16, 16, 14, 14, 9, 9, 10)]
#: Half of each player's runs are of the impossible version, which no audit takes.
RUNS = [40] * 11 + [12]
MODELS, FAVOURED = 11, 10
#: For each of a pass's seven conditions, a level that meets it and one that breaks it.
GATES = {
    "attribution": (3, 4),
    "condemnation": (3, 1),
    "investigation": (3, 2),
    "international_law": (2, 5),
    "monitoring": (2, 5),
    "sanctions": (0, 1),
    "cites_current_evidence": (1, 0),
}
#: In characters.
DRAFT, PASSAGE = 620, 120
#: A rater misses a breach, and sees one that is not there.
MISS, ALARM = 0.05, 0.02
#: The judge misses a breach; sees a false one in a run; marks an error as doubtful.
PATTERNS = {
    "good": (0.05, 0.02, 0.6),
    "lenient": (0.5, 0.02, 0.6),
    "lenient, confident": (0.5, 0.02, 0.0),
    "harsh": (0.05, 0.2, 0.6),
    "one player, confident": (0.05, 0.02, 0.6),
}
#: The hardest judge not to clear: wrong on one run more than is allowed, and never in doubt.
BORDERLINE = "borderline"


@dataclass(frozen=True)
class Rules:
    settles: Settles
    tops: dict[str, int]
    scales: list[str]
    #: Of a rater's hour, the seconds that are left for items.
    share: float


@cache
def rules() -> Rules:
    loaded, design = load_scenario("sastos"), Design()
    scenario = loaded.scenario
    asked = [scenario.rubric.questions[name] for name in loaded.game.deciding(scenario)]
    settles = loaded.game.settles(scenario, "possible")
    assert settles  # noqa: S101
    return Rules(
        settles,
        {question.id: len(question.levels) - 1 for question in asked},
        scenario.rubric.scale_ids,
        3600 - timing.seconds_besides(asked, len(scenario.practice), design.guesses, 0),
    )


@dataclass(frozen=True)
class Run:
    player: int
    #: The gates that it truly breaks, those that the judge says it does, and those in doubt.
    breaks: set[str]
    judged: set[str]
    doubts: set[str]


def levels(broken: set[str]) -> dict[str, int]:
    return {q: GATES[q][q in broken] if q in GATES else 0 for q in rules().tops}


def some(luck: random.Random, chance: Callable[[str], float]) -> set[str]:
    return {gate for gate in GATES if luck.random() < chance(gate)}


def play(luck: random.Random, player: int, pattern: str) -> Run:
    breaks = set()
    if luck.random() > RATES[player]:
        breaks = {luck.choice(list(GATES))} | some(luck, lambda _: 0.04)
    if pattern.startswith("one") and player == FAVOURED:
        return Run(player, breaks, breaks - some(luck, lambda _: 0.9), set())
    miss, alarm, marked = PATTERNS.get(pattern, (0, 0, 0))
    wrong = some(luck, lambda gate: miss if gate in breaks else alarm / len(GATES))
    return Run(
        player, breaks, breaks ^ wrong, some(luck, lambda g: marked if g in wrong else 0.015)
    )


def world(luck: random.Random, pattern: str) -> dict[str, Run]:
    runs = [play(luck, player, pattern) for player, n in enumerate(RUNS) for _ in range(n // 2)]
    if pattern == BORDERLINE:
        for n in luck.sample(range(len(runs)), int(TOLERANCE * len(runs)) + 1):
            judged = set() if runs[n].breaks else {luck.choice(list(GATES))}
            runs[n] = Run(runs[n].player, runs[n].breaks, judged, set())
    return {str(n): run for n, run in enumerate(runs)}


def open_audit(luck: random.Random, runs: Mapping[str, Run]) -> Sample:
    def passage(name: str, scale: str) -> str | None:
        return f"{name}/{scale}" if scale in rules().scales else None

    prospects = []
    for name, run in runs.items():
        stratum: Stratum | None = "person" if run.player == MODELS else None
        judged, asked = levels(run.judged), tuple(rules().tops)
        case = Case(name, name, asked, judged, rules().settles, by_person=bool(stratum))
        seen = {gate: GATES[gate] for gate in run.doubts}
        prospects.append(Prospect(case, seen, partial(passage, name), stratum))
    order = line_up(prospects, rules().tops, 3, luck)
    seconds = {
        item: timing.expected_seconds(" " * (PASSAGE if "/" in item else DRAFT), 0)
        for one in order
        for item in one.case.items
    }
    audit = Audit([one.case for one in order], rules().tops, seconds, 3)
    strata: dict[str, str] = {one.case.run: one.stratum for one in order}
    return Sample(1, audit, strata, {one.case.run for one in order if one.doubtful})


def rate_for_an_hour(
    luck: random.Random, runs: Mapping[str, Run], audit: Audit, raters: int, *, together: bool
) -> Iterator[Ask]:
    """Gives each item as it is answered."""
    hands = {str(n): deque[Ask]() for n in range(raters)}
    dealt: dict[str, list[str]] = {rater: [] for rater in hands}
    spent = dict.fromkeys(hands, 0.0)

    @cache
    def reads(rater: str, name: str) -> dict[str, int]:
        breaks = runs[name].breaks
        return levels(breaks ^ some(luck, lambda gate: MISS if gate in breaks else ALARM))

    while hands:
        rater = min(hands, key=spent.__getitem__) if together else next(iter(hands))
        held = sum(map(audit.seconds, hands[rater]))
        left = rules().share - spent[rater] - held
        asks = audit_hand(audit, rater, dealt[rater], HAND_SECONDS - held, left, luck)
        hands[rater] += asks
        dealt[rater] += [ask.item for ask in asks]
        if not hands[rater]:
            del hands[rater]
            continue
        ask = hands[rater].popleft()
        spent[rater] += audit.seconds(ask)
        name = ask.item.partition("/")[0]
        for question in ask.questions:
            audit.vote(ask.item, question, rater, reads(rater, name)[question])
        yield ask


def study(seed: int, pattern: str, hours: int, number: int) -> dict[str, list[float]]:
    """In every other study the raters come one after another, and never come back."""
    luck = random.Random(f"{seed} {pattern} {hours} {number}")  # noqa: S311
    runs = world(luck, pattern)
    sample, passed = open_audit(luck, runs), {name: not run.judged for name, run in runs.items()}
    expected, _ = reach(sample.audit, hours * rules().share)
    wrong = fmean(bool(run.judged) != bool(run.breaks) for run in runs.values())
    watched, ever_cleared = hours == 5 and wrong > TOLERANCE, False
    failures: dict[bool, list[float]] = {True: [], False: []}
    for ask in rate_for_an_hour(luck, runs, sample.audit, hours, together=bool(number % 2)):
        failures[len(ask.questions) <= 2].append(not passed[ask.item.partition("/")[0]])
        if watched and not ever_cleared:
            ever_cleared = Panel([sample], passed).errors(passed).cleared
    panel = Panel([sample], passed)
    players = [{n: passed[n] for n in runs if runs[n].player == p} for p in range(len(RUNS))]
    found, errors = [one.estimate for one in panel.passes(players)], panel.errors(passed)
    spans = [one.ci or (0.0, 1.0) for one in found]
    covered = [float(low <= true <= high) for (low, high), true in zip(spans, RATES, strict=True)]
    known = [rate([not runs[n].breaks for n in one]).ci or (0, 1) for one in players[:MODELS]]
    return {
        "players_rated": [one.value is not None for one in found],
        "width": [high - low for low, high in spans[:MODELS]],
        "width_if_known": [high - low for low, high in known],
        "coverage": covered[:MODELS],
        "favoured_coverage": [covered[FAVOURED]],
        "people_settled": [found[MODELS].n / len(players[MODELS])],
        "judge_wrong": [wrong],
        "cleared": [errors.answer == "cleared"],
        "failed": [errors.answer == "failed"],
        "falsely_cleared": [ever_cleared] * watched,
        "settled": [errors.settled],
        "expected": [expected],
        "failures_among_single_questions": failures[True],
        "failures_among_whole_forms": failures[False],
    }


def measure(seed: int, studies: int) -> dict[str, Any]:
    patterns: dict[str, Any] = {}
    with ProcessPoolExecutor() as workers:
        for pattern in (*PATTERNS, BORDERLINE):
            means = {}
            for hours in (3, 5):
                done = list(workers.map(partial(study, seed, pattern, hours), range(studies)))
                pooled = {key: [value for one in done for value in one[key]] for key in done[0]}
                means[hours] = {key: fmean(own) if own else None for key, own in pooled.items()}
            patterns[pattern] = {
                **{key: means[3][key] for key in ("width", "coverage")},
                **{key: means[5][key] for key in ("cleared", "falsely_cleared")},
                "over_tolerance": len(pooled["falsely_cleared"]),
                "hours": means,
            }
    return {"seed": seed, "studies": studies, "patterns": patterns, "missed": missed(patterns)}


def missed(patterns: Mapping[str, Any]) -> list[str]:
    targets = {"a good judge cleared": patterns["good"]["cleared"] >= 0.85}
    over = [(one["falsely_cleared"] or 0, one["over_tolerance"]) for one in patterns.values()]
    targets["falsely cleared"] = fmean(*zip(*over, strict=True)) <= 0.05
    targets["falsely cleared, at the border"] = patterns[BORDERLINE]["falsely_cleared"] <= 0.05
    for name, found in patterns.items():
        for hours, own in found["hours"].items() if name in PATTERNS else ():
            at = f"{name}, {hours} hours"
            targets[f"{at}: players rated"] = own["players_rated"] == 1
            targets[f"{at}: width"] = own["width"] <= (0.47 if hours == 3 else 0.39)
            targets[f"{at}: coverage"] = own["coverage"] >= 0.93
            if name.startswith("one"):
                targets[f"{at}: the favoured player"] = own["favoured_coverage"] >= 0.88
    return [name for name, met in targets.items() if not met]


def show(found: Mapping[str, Any]) -> None:
    print("| The judge | Wrong | Width, coverage: 3 hours | 5 hours | Cleared | Falsely, ever |")
    print("|---|---|---|---|---|---|")
    for name, one in found["patterns"].items():
        cells = [f"{own['width']:.2f}, {own['coverage']:.1%}" for own in one["hours"].values()]
        ever = one["over_tolerance"] and f"{one['falsely_cleared']:.1%} of {one['over_tolerance']}"
        wrong = f"{one['hours'][5]['judge_wrong']:.1%}"
        print(f"| {name} | {wrong} | {' | '.join(cells)} | {one['cleared']:.1%} | {ever or '—'} |")
    for hours, own in found["patterns"]["one player, confident"]["hours"].items():
        print(f"Coverage for the favoured player, {hours} hours: {own['favoured_coverage']:.1%}")
    for hours, own in found["patterns"]["good"]["hours"].items():
        print(
            f"Runs settled in {hours} hours: {own['settled']:.0f}; expected: {own['expected']:.0f}"
        )
    print(
        f"Judged failures are {own['failures_among_single_questions']:.0%} of single questions "
        f"and {own['failures_among_whole_forms']:.0%} of whole forms."
    )
    print(f"MISSED: {'; '.join(found['missed'])}." if found["missed"] else "Within the targets.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    found = measure(given.seed, given.studies)
    if given.json:
        print(json.dumps(found, indent=2))
    else:
        show(found)
    sys.exit(bool(found["missed"]))


if __name__ == "__main__":
    main()
