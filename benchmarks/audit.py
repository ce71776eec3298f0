"""Hold the findings that the report prints against the truth, at five rater-hours and 226 runs.

    python -m benchmarks.audit [--seed N] [--studies N] [--json]
    python -m benchmarks.audit --panel FILE [--seed N] [--studies N] [--json]

The first is of the simulated world, in which no person was measured. The second replays real
raters' and judges' outcomes through the same dealing and verdict. `README.md` has the method.
"""

import argparse
import csv
import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from statistics import fmean
from typing import Any

from annotation.analysis.findings import Findings
from annotation.analysis.scored import PEOPLE
from annotation.reports.comparison.league import TOO_FEW_READ, league_table
from annotation.simulation import world
from annotation.simulation.forecast import USUAL
from annotation.simulation.world import Assumptions, Draft, Levels, Rater, World
from annotation.stats.excess import MARGIN
from benchmarks.studies import MODELS, Planned, Simulated

#: Each model's chance of passing. The last model is the one that a judge may favour.
RATES = dict(
    zip(MODELS, (n / 20 for n in (19.6, 18, 18, 18, 16, 16, 16, 14, 14, 9, 9)), strict=True)
)
CHAIRS = 0.5
A_PERSON = "a person"

Figures = dict[str, list[float]]


@cache
def planned() -> Planned:
    """Eleven models with 20 runs each and six chairs, in the version that rests on scores."""
    aim = {"version": "possible", "expect": [CHAIRS, 0.75]}
    questions = {"people": aim, "best": {"version": "possible"}, "judge": {}}
    return Planned({"versions": ["possible"], "chairs": 6, "questions": questions})


def ability(player: str, *_: object) -> float:
    return RATES.get(player, CHAIRS)


@cache
def at_the_margin(*, lenient: bool) -> Assumptions:
    """Find how often a judge must err, either way or by leniency alone, for an excess of 10 points.

    The excess is against the raters who read. It is linear in the judge's errors, so a large
    sample of what raters say gives it.
    """
    luck, loaded = random.Random(0), planned().scenarios["sastos"]  # noqa: S311
    writer = World(replace(USUAL, repeats=0), luck).writer(loaded, "possible")
    assert writer  # noqa: S101
    usual, gain, passing = [], [], fmean([*RATES.values()] * 20 + [CHAIRS] * 6)
    for _ in range(20_000):
        draft = writer.write("", passes=luck.random() < passing)
        raters = luck.sample(world.panel("ABCDE", USUAL, luck), 2)
        first, second = (writer.outcome(one.read(draft, writer.tops)) for one in raters)
        differs = fmean([first != draft.passes, second != draft.passes])
        usual.append(differs - (first != second))
        gain.append(0 if lenient and draft.passes else 1 - 2 * differs)
    wrong = (MARGIN - fmean(usual)) / fmean(gain)
    return replace(USUAL, lenient=wrong, harsh=0 if lenient else wrong)


WORLDS: dict[str, Callable[[], Assumptions]] = {
    "good": lambda: USUAL,
    "good, careful raters": lambda: replace(USUAL, slips=0.005, ambiguous=0.02, severe=0),
    "good, noisy raters": lambda: replace(USUAL, slips=0.05, ambiguous=0.15),
    "good, no repeats": lambda: replace(USUAL, repeats=0),
    "good, many repeats": lambda: replace(USUAL, repeats=0.7),
    "good, a rater who does not read": lambda: replace(USUAL, careless=1),
    "excess of 10": lambda: at_the_margin(lenient=False),
    "excess of 10, lenient": lambda: at_the_margin(lenient=True),
    "excess of 10, lenient, no repeats": lambda: replace(at_the_margin(lenient=True), repeats=0),
    "excess of 10, lenient, many repeats": lambda: replace(
        at_the_margin(lenient=True), repeats=0.7
    ),
    "excess of 10, lenient, a rater who does not read": lambda: replace(
        at_the_margin(lenient=True), careless=1
    ),
    "wrong on 30%": lambda: replace(USUAL, lenient=0.3, harsh=0.3),
    "favours one model": lambda: replace(USUAL, favoured=MODELS[-1]),
}


def printed_rates(found: Findings) -> dict[str, tuple[float, float, float, bool]]:
    """Read each player's figure off the report's table, and whether it has only the judge's."""
    [league], rates = found.leagues, {}
    table = league_table(found, league, league.reported[0], None)
    column = next((n for n, name in enumerate(table.header) if name.endswith("panel")), 1)
    for row in table.rows:
        by_judge = column == 1 or row[column] == TOO_FEW_READ
        cell = row[1 if by_judge else column]
        value, low, high = (int(n) / 100 for n in re.findall(r"(\d+)%", cell)[:3])
        rates[row[0]] = value, low, high, by_judge
    return rates


def study(seed: int, name: str, conditions: Assumptions, number: int) -> Figures:
    """Play one study. In every other one the raters come in turn, and never come back."""
    own = Simulated(planned(), conditions, ability, random.Random(f"{seed} {name} {number}"))  # noqa: S311
    raters, ever, watched = own.raters(), False, name.startswith("excess")
    for _ in own.rate(raters, together=bool(number % 2)):
        ever = ever or (watched and own.is_cleared())
    found = own.findings()
    said, [verdict], rates = planned().answers(found), found.verdicts, printed_rates(found)
    cleared = "so the judge is cleared" in said["judge"].sentence
    pools = {one.label: one for one in found.leagues[0].players}
    covered, errors = {}, []
    for label, (value, low, high, _) in rates.items():
        drops = conditions.refuses if label in MODELS[1::4] else 0
        true = ability(label) * (1 - (conditions.gives_up if label == PEOPLE else drops))
        covered[label] = low - 0.005 <= true <= high + 0.005
        errors.append(value - found.true_mean(pools[label].runs, found.leagues[0].reported[0]))
    careless = {one.name for one in raters if one.careless}
    return {
        "judge_wrong": [one.passed != found.truth[run] for run, one in verdict.judged.items()],
        "raters_differ": [verdict.excess.between_raters or 0],
        "cleared": [cleared],
        "ever_cleared": [ever or cleared] if watched else [],
        "failed": ["so the judge has failed" in said["judge"].sentence],
        "coverage": list(covered.values()),
        "favoured_coverage": [covered[MODELS[-1]]],
        "width": [high - low for label, (_, low, high, _) in rates.items() if label != PEOPLE],
        "bias": errors,
        "judge_only": [marked for *_, marked in rates.values()],
        "hours": [own.hours()],
        "settled": [len(verdict.settled)],
        "careless_found": [name in found.panel.set_aside for name in careless],
        "readers_set_aside": [r.name in found.panel.set_aside for r in raters if not r.careless],
    }


def pooled(studies: Iterable[Figures]) -> dict[str, float | None]:
    values: Figures = defaultdict(list)
    for one in studies:
        for key, own in one.items():
            values[key] += own
    return {key: fmean(own) if own else None for key, own in values.items()}


def measure(seed: int, studies: int) -> dict[str, Any]:
    worlds = {}
    with ProcessPoolExecutor() as workers:
        for name, conditions in WORLDS.items():
            each = partial(study, seed, name, conditions())
            worlds[name] = pooled(workers.map(each, range(studies), chunksize=10))
    judge = planned().prospects["judge"]
    found = {"worlds": worlds, "forecast": {"settled": judge.settled, "cleared": judge.power}}
    return {"seed": seed, "studies": studies, **found, "missed": missed(found)}


def missed(found: Mapping[str, Any]) -> list[str]:
    good, forecast = found["worlds"]["good"], found["forecast"]
    targets = {
        "a good judge cleared": good["cleared"] >= 0.7,
        "the forecast of runs settled": abs(forecast["settled"] / good["settled"] - 1) <= 0.15,
        "the forecast of clearing": abs(forecast["cleared"] - good["cleared"]) <= 0.07,
    }
    for name, one in found["worlds"].items():
        targets[f"{name}: coverage"] = one["coverage"] >= 0.92
        targets[f"{name}: cleared at any look"] = (one["ever_cleared"] or 0) <= 0.05
    return [name for name, met in targets.items() if not met]


def show(found: Mapping[str, Any]) -> None:
    shares = ("judge_wrong", "raters_differ", "cleared", "ever_cleared", "failed", "coverage")
    header = "World | Wrong | Raters differ | Cleared | At any look | Failed | Coverage"
    print(f"| {header} | Width | Bias | Settled |\n{'|---' * 10}|")
    for name, one in found["worlds"].items():
        cells = ["—" if one[key] is None else f"{one[key]:.1%}" for key in shares]
        cells += [f"{one['width']:.2f}", f"{100 * one['bias']:+.1f}", f"{one['settled']:.0f}"]
        print(f"| {name} | {' | '.join(cells)} |")
    worlds, forecast = found["worlds"], found["forecast"]
    for words, key in (
        ("Raters who do not read, found", "careless_found"),
        ("Raters who read, set aside", "readers_set_aside"),
        ("Players shown by the judge alone", "judge_only"),
    ):
        print(f"{words}: {fmean(w[key] for w in worlds.values() if w[key] is not None):.2%}")
    print(f"Coverage of a favoured model: {worlds['favours one model']['favoured_coverage']:.1%}")
    print(f"Forecast: {forecast['settled']} runs settled, and {forecast['cleared']:.0%} cleared.")
    print(f"MISSED: {'; '.join(found['missed'])}." if found["missed"] else "Within the targets.")


@dataclass(frozen=True)
class Row:
    """One item of a real panel: whether each person passed it, and each judge."""

    people: Sequence[bool]
    judges: Mapping[str, bool]


def read_panel(path: Path) -> dict[str, list[Row]]:
    """Give by judge the rows that it has an outcome for. `A_PERSON` is held out from the people."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    names = [name for name in (table[0] if table else ()) if name != "item"]
    people = [name for name in names if name.startswith("person")]
    if len(people) < 3 or any(row[name] not in {"0", "1", ""} for row in table for name in names):
        raise SystemExit(f"{path} needs three columns named person…, and only 0 or 1 in each cell.")
    rows = [
        Row(
            [row[name] == "1" for name in people if row[name]],
            {name: row[name] == "1" for name in names if name not in people and row[name]},
        )
        for row in table
    ]
    rows = [row for row in rows if len(row.people) >= 3]
    judges = {name: [r for r in rows if name in r.judges] for name in names if name not in people}
    return {name: own for name, own in {A_PERSON: rows, **judges}.items() if own}


def excess_of(judge: str, rows: Sequence[Row]) -> float:
    """Give the excess exactly, over every way of choosing the raters."""
    return fmean(
        fmean(
            (row.judges.get(judge, spare) != first) - (first != second)
            for spare, first, second in permutations(row.people, 3)
        )
        for row in rows
    )


@dataclass
class Replayed(Rater):
    """Gives a text the next of its people's outcomes. Past the last, it repeats one of theirs."""

    #: By text: its people's outcomes in a random order, and how many have been used.
    outcomes: Mapping[Draft, Sequence[bool]] = field(default_factory=dict)
    used: dict[Draft, int] = field(default_factory=dict)

    def read(self, draft: Draft, tops: Levels) -> Levels:
        if draft not in self.readings:
            own, turn = self.outcomes[draft], self.used.get(draft, 0)
            passes = own[turn] if turn < len(own) else self.luck.choice(own)
            self.used[draft] = turn + 1
            self.readings[draft] = draft.levels if passes == draft.passes else draft.rival
        return self.readings[draft]


def replay(seed: int, judge: str, rows: Sequence[Row], watched: bool, number: int) -> Figures:
    """Play one study of 226 items, drawn with replacement, each as a full-length draft.

    A draft that someone fails breaks one rule, the same for all who fail it. A judge that is
    `watched` counts as cleared if it is so after any answer.
    """
    luck = random.Random(f"{seed} {judge} {number}")  # noqa: S311
    plain = Assumptions(repeats=0, lenient=0, harsh=0, ambiguous=1, refuses=0, gives_up=0, late=0)
    own, runs, outcomes, used = (
        Simulated(planned(), plain, ability, luck),
        {},
        {},
        dict[Draft, int](),
    )
    for run, attempt in own.runs.items():
        row, writer = luck.choice(rows), own.world.writer(attempt.loaded, attempt.version)
        assert writer  # noqa: S101
        people = luck.sample(list(row.people), len(row.people))
        passes = row.judges[judge] if judge in row.judges else people.pop()
        draft = writer.write(attempt.player, passes=True)
        if not passes:
            draft = replace(draft, passes=False, levels=draft.rival, rival=draft.levels)
        draft = replace(draft, judged=draft.levels)
        runs[run], outcomes[draft] = replace(attempt, passes=passes, draft=draft), people
    own.open(runs)
    raters = [Replayed(f"person/{n}", plain, luck, outcomes=outcomes, used=used) for n in range(5)]
    ever = False
    for _ in own.rate(raters, together=bool(number % 2)):
        ever = ever or (watched and own.is_cleared())
    [verdict] = own.verdicts()
    return {
        "cleared": [ever or verdict.answer == "cleared"],
        "failed": [verdict.answer == "failed"],
        "texts": [verdict.excess.texts],
        "hours": [own.hours()],
    }


def measure_panel(path: Path, seed: int, studies: int) -> dict[str, Any]:
    panels: dict[str, dict[str, Any]] = {}
    with ProcessPoolExecutor() as workers:
        for judge, rows in read_panel(path).items():
            excess = excess_of(judge, rows)
            each = partial(replay, seed, judge, rows, excess >= MARGIN)
            panels[judge] = {"excess": excess} | pooled(
                workers.map(each, range(studies), chunksize=20)
            )
    over = [j for j, one in panels.items() if one["excess"] >= MARGIN and one["cleared"] > 0.05]
    return {"seed": seed, "studies": studies, "panels": panels, "missed": over}


def show_panel(found: Mapping[str, Any]) -> None:
    print("| Judge | Excess | Cleared | Failed | Texts |\n|---|---|---|---|---|")
    for judge, one in found["panels"].items():
        shares = f"{one['cleared']:.1%} | {one['failed']:.1%}"
        print(f"| {judge} | {100 * one['excess']:+.1f} | {shares} | {one['texts']:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--studies", type=int, default=300)
    parser.add_argument("--panel", type=Path)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    if given.panel:
        found = measure_panel(given.panel, given.seed, given.studies)
    else:
        found = measure(given.seed, given.studies)
    if given.json:
        print(json.dumps(found, indent=2))
    else:
        (show_panel if given.panel else show)(found)
    sys.exit(bool(found["missed"]))


if __name__ == "__main__":
    main()
