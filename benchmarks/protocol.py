"""Set what a protocol forecasts against what the report's own answers achieve.

    python -m benchmarks.protocol [--studies 200] [--seed 0]

Each study is played and audited in the simulated world, and answered by the report's code. It is
drawn otherwise than the protocol assumes: from thresholds on normal abilities, with cases and
models that differ, and with graded measures that are whole numbers under a ceiling.
"""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from annotation.questions.tested import DifferenceQuestion
from annotation.reports.blocks import AnswerBlock
from annotation.scenarios import Loaded
from annotation.simulation.forecast import USUAL
from annotation.simulation.world import Attempt
from benchmarks.studies import MODELS, Planned, Simulated, scored_run

#: Of a forecast of power, of one of runs settled, and of false findings.
WITHIN, SETTLED, SIZE = 0.07, 0.15, 0.05

_POSSIBLE = {"version": "possible"}
_GRADED = {"measure": "accepted", "expect": [4.8, 6.0], "spread": 1.4}
_TOP = 7
_FOUR = {"players": MODELS[:4]}
_THREE_TO_ONE = {"weights": {"possible": 3, "impossible": 1}}
_THREE_CASES = {"cases": ["tariffs", "embargo"], **_FOUR}
_PRICE = {"scenario": "price", "players": MODELS[:2], "chairs": 0, "judges": []}


def _people(**aim: Any) -> dict[str, Any]:
    return {"questions": {"people": aim}}


DESIGNS: dict[str, dict[str, Any]] = {
    "12 chairs split evenly, against each of 11 models": _people(against="each", **_POSSIBLE),
    "9 of 12 in one version, against the best 4 chosen on other runs": _THREE_TO_ONE
    | _people(best=4, **_POSSIBLE),
    "12 chairs over both versions, 3 to 1, against 4 models": _FOUR | _THREE_TO_ONE | _people(),
    "3 cases a chair, in one version": _THREE_CASES
    | {"weights": {"possible": 1}}
    | _people(expect=[0.65, 0.9], **_POSSIBLE),
    "3 cases a chair, 3 to 1, people ahead": _THREE_CASES
    | _THREE_TO_ONE
    | _people(expect=[0.85, 0.55], **_POSSIBLE),
    "4 cases for each of 6 chairs, whose cases are much alike": _FOUR
    | {"cases": ["tariffs", "embargo", "dimming"], "chairs": 6}
    | _people(alike=0.6),
    "3 cases a chair, against 11 models": {"cases": ["tariffs", "embargo"]}
    | _people(expect=[0.55, 0.85], **_POSSIBLE),
    "A graded measure": _FOUR | _THREE_TO_ONE | _people(**_GRADED, **_POSSIBLE),
    "A graded measure, 3 cases a chair": _THREE_CASES
    | _THREE_TO_ONE
    | _people(**_GRADED | {"expect": [5.2, 6.0]}, **_POSSIBLE),
    "The best of 6 models": {"players": MODELS[:6], "chairs": 0, "questions": {"best": {}}},
    "An option, over 4 models": _FOUR
    | {"chairs": 0, "questions": {"change": {"options": {"ask": True}, "expect": [0.8, 0.68]}}},
    "An option in a game of chance, paired: a rate": _PRICE
    | {"questions": {"change": {"options": {"told": "type"}, "measure": "agr_plus"}}},
    "An option in a game of chance, paired: a mean": _PRICE
    | {
        "questions": {
            "change": _GRADED
            | {"options": {"told": "type"}, "measure": "mean_utility", "expect": [5.6, 5.0]}
        }
    },
}


@cache
def _latent(mean: float, alike: float) -> float:
    """The correlation of normal abilities that gives two passes or failures this correlation."""
    edge, both = special.ndtri(mean), mean**2 + alike * mean * (1 - mean)

    def excess(r: float) -> float:
        return float(mean - 2 * special.owens_t(edge, ((1 - r) / (1 + r)) ** 0.5) - both)

    return float(optimize.brentq(excess, 0, 0.9999)) if alike else 0.0


@cache
def _steps(mean: float, spread: float) -> Any:
    """The cumulative chances of a beta-binomial with this mean and spread."""
    share = mean / _TOP
    size = (_TOP - 1) / (spread**2 / (_TOP * share * (1 - share)) - 1) - 1
    return stats.betabinom.cdf(np.arange(_TOP), _TOP, share * size, (1 - share) * size)


class Trial:
    """Studies that follow one design, in which the two sides of its question are as given."""

    def __init__(self, design: Mapping[str, Any], seed: int) -> None:
        [self.key] = design["questions"]
        self.planned = Planned({**design, "questions": {**design["questions"], "judge": {}}})
        self.protocol, self.prospect = self.planned.protocol, self.planned.prospects[self.key]
        checked = self.planned.assessed.checked
        [self.aim] = [one for one in checked.questions if isinstance(one, DifferenceQuestion)]
        self._measure = self.aim.measure_in(checked).name
        self._luck = random.Random(seed)  # noqa: S311

    def study(self, first: float, second: float, *, audited: bool) -> dict[str, float]:
        """Give the shares of one study's tests that find a difference, and that are confirmed."""
        shared = defaultdict[object, float](self._luck.gauss)

        def ability(player: str, loaded: Loaded, options: Mapping[str, Any]) -> float:
            mean = min(1.0, self._mean(player, loaded, options, first, second))
            return mean if player in MODELS else self._value(mean, shared[player])

        in_the_world = self.prospect.confirmed is not None
        conditions = USUAL if in_the_world else replace(USUAL, refuses=0, gives_up=0)
        own = Simulated(
            self.planned, conditions, ability if in_the_world else lambda *_: 1, self._luck
        )
        if not in_the_world:
            own.scored = [
                scored_run(run, one, {self._measure: self._drawn(one, shared, first, second)})
                for run, one in own.runs.items()
            ]
        for _ in own.rate(own.raters(), together=self._luck.random() < 0.5) if audited else ():
            pass
        found = own.findings()
        settled = sum(len(one.settled) for one in found.verdicts)
        return self._found(self.planned.answers(found)[self.key], first - second) | {
            "settled": settled
        }

    def _found(self, answer: AnswerBlock, gap: float) -> dict[str, float]:
        data = answer.data
        if self.key == "best":
            others = set(self.protocol.models[1:])
            judged, read = (
                others - {*one["not_told_from"]}
                if one["highest"] == MODELS[0] or not gap
                else set()
                for one in (data["by_judge"], data)
            )
            if not gap:
                return {"found": len(data["by_judge"]["not_told_from"]) < len(others)}
            return {
                "found": len(judged) / len(others),
                "confirmed": len(judged & read) / len(others),
            }
        tests = data.get("contrasts", ()) if self.key == "people" else [data["pooled"]]
        clear = [t["by_judge"]["clear"] and t["by_judge"]["value"] * gap >= 0 for t in tests]
        confirmed = [
            ok and one["panel"] == "confirms" for ok, one in zip(clear, tests, strict=True)
        ]
        share = fmean(clear or [0]) if gap else any(clear)
        return {"found": share, "confirmed": fmean(confirmed or [0])}

    def _mean(
        self, player: str, loaded: Loaded, options: Mapping[str, Any], first: float, second: float
    ) -> float:
        """Some cases, and some pooled models, are easier or abler than others. They average out."""
        protocol = self.protocol
        shift = self._shift(protocol.all_cases, loaded.scenario.name)
        if player not in MODELS:
            return first + shift
        pooled = self.key == "change" or getattr(self.aim, "against", ()) == ("all",)
        if pooled and not getattr(self.aim, "best", None):
            shift += self._shift(protocol.models, player)
        favoured = options if self.key == "change" else self.key == "best" and player == MODELS[0]
        return (first if favoured else second) + shift

    def _shift(self, names: list[str], name: str) -> float:
        step = 0.15 if self.aim.spread else 0.04
        return float(np.linspace(-step, step, len(names))[names.index(name)]) if names[1:] else 0.0

    def _drawn(
        self, one: Attempt, shared: Mapping[object, float], first: float, second: float
    ) -> float:
        """Draw a measure that the panel does not check. A chair's runs, or a seed's, share luck."""
        mean = self._mean(one.player, one.loaded, one.options, first, second)
        if one.by_person:
            return self._value(mean, shared[one.player])
        by_chance = one.loaded.game.by_chance
        return self._value(mean, shared[one.player, one.version, one.seed] if by_chance else None)

    def _value(self, mean: float, own: float | None) -> float:
        """`own` is the luck or ability that this run shares with others."""
        alike = 0.0 if own is None else self.aim.alike
        shared = alike if self.aim.spread else _latent(mean, alike)
        draw = special.ndtr((own or 0) * shared**0.5 + self._luck.gauss() * (1 - shared) ** 0.5)
        if self.aim.spread:
            return float(np.searchsorted(_steps(mean, self.aim.spread), draw))
        return float(draw > 1 - mean)


def trial(name: str, studies: int, seed: int) -> tuple[list[tuple[float, float] | None], float]:
    """Pair each forecast with what was achieved, and count false findings between equal sides."""
    own = Trial(DESIGNS[name], seed)
    (first, second), confirmed = own.aim.expect, own.prospect.confirmed
    done = [own.study(first, second, audited=confirmed is not None) for _ in range(studies)]
    equal = (own.study(mean, mean, audited=False) for mean in (first, second) * (studies // 2))
    stated = {"found": own.prospect.power, "confirmed": confirmed}
    stated["settled"] = None if confirmed is None else own.planned.prospects["judge"].settled
    pairs = [
        None if x is None else (x, fmean(one[key] for one in done)) for key, x in stated.items()
    ]
    return pairs, fmean(one["found"] for one in equal)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    given, met = parser.parse_args(), True
    print(
        "| Design | Power | Confirmed too | Runs settled | False findings |\n|---|---|---|---|---|"
    )
    with ProcessPoolExecutor() as workers:
        trials = {name: workers.submit(trial, name, given.studies, given.seed) for name in DESIGNS}
        for name, running in trials.items():
            (*powers, settled), false = running.result()
            met &= all(abs(one[0] - one[1]) <= WITHIN for one in powers if one) and false <= SIZE
            met &= not settled or abs(settled[0] / settled[1] - 1) <= SETTLED
            cells = ["{:.0%}, {:.0%}".format(*one) if one else "—" for one in powers]
            cells.append("{:.0f}, {:.0f}".format(*settled) if settled else "—")
            print(f"| {name} | {' | '.join(cells)} | {false:.1%} |", flush=True)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
