"""Set the power that a protocol states against what the report's own answers achieve.

    python -m benchmarks.protocol [--studies 1000] [--seed 0]

Each study's outcomes are simulated, pooled as real runs are, and answered by the report's code.
They are drawn otherwise than the protocol assumes: from thresholds on normal abilities, with cases
and models that differ, and with graded measures that are whole numbers under a ceiling.
"""

import argparse
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count, product
from typing import Any, cast

import numpy as np
from scipy import optimize, special, stats

from annotation.actions.protocol import as_frozen
from annotation.analysis.panel import Panel
from annotation.analysis.scored import ScoredRun
from annotation.people.baseline import BLOCKS, Standing
from annotation.play.protocol import Aim, Frozen, Protocol
from annotation.play.scoring import Score
from annotation.reports.agreement.study_report import study_agreement
from annotation.reports.answers import answers
from annotation.reports.comparison.gathering import Findings, comparisons
from annotation.reports.protocol.checking import measure_of
from annotation.reports.protocol.document import assess
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.runs import Run, Seated, Terms

WITHIN, SIZE = 0.05, 0.05

_MODELS = [f"local/stand-in-{n}" for n in range(11)]
_POSSIBLE = {"version": "possible"}
_GRADED = {"measure": "accepted", "expect": [4.8, 6.0], "spread": 1.4}
_TOP = 7
_FOUR = {"players": _MODELS[:4]}
_THREE_TO_ONE = {"weights": {"possible": 3, "impossible": 1}}
_THREE_CASES = {"cases": ["tariffs", "embargo"], **_FOUR}
_PRICE = {"scenario": "price", "players": _MODELS[:2], "chairs": 0, "judges": []}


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
    "A graded measure": _FOUR | _THREE_TO_ONE | _people(**_GRADED, **_POSSIBLE),
    "A graded measure, 3 cases a chair": _THREE_CASES
    | _THREE_TO_ONE
    | _people(**_GRADED | {"expect": [5.2, 6.0]}, **_POSSIBLE),
    "The best of 6 models": {"players": _MODELS[:6], "chairs": 0, "questions": {"best": {}}},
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


class Simulated:
    """Studies that follow one protocol."""

    def __init__(self, design: Mapping[str, Any], seed: int) -> None:
        given = {"players": _MODELS, "judges": "local/llama", "chair_minutes": 600, **design}
        with Study.scratch() as study:
            found = assess(study, Protocol.checked(given))
            self.frozen: Frozen = as_frozen(study, found)
            self._agreement = study_agreement(study)
        [prospect], self._checked = found.prospects, found.checked
        self.key, self.stated = prospect.key, prospect.power or 0.0
        self.aim: Aim = getattr(self.frozen.protocol.questions, self.key)
        self._measure = measure_of(found.checked.loaded, self.aim).name
        self._luck, self._ids = np.random.default_rng(seed), count()

    def finds(self, first: float, second: float) -> float:
        """In one study: the share of its tests that find a difference, the right way if any is."""
        scored = [*self._chairs(first), *self._models(first, second)]
        found = Findings(scored, comparisons(scored, Panel(), {}), {}, {}, Panel(), {}, ())
        [answer] = answers(found, self._agreement, self.frozen)
        data = answer.data
        if self.key == "best":
            others = len(self.frozen.protocol.players) - 1
            apart = 1 - len(data["not_told_from"]) / others
            return float(apart > 0) if first == second else apart * (data["highest"] == _MODELS[0])
        tests = data.get("contrasts", ()) if self.key == "people" else [data["pooled"]]
        clear = [one["clear"] and one["value"] * (first - second) >= 0 for one in tests] or [False]
        return float(any(clear) if first == second else np.mean(clear))

    def _value(self, mean: float, own: float, alike: float) -> float:
        """`own` is the luck or ability that this run shares with others."""
        shared = alike if self.aim.spread else _latent(mean, alike)
        draw = special.ndtr(own * shared**0.5 + self._luck.normal() * (1 - shared) ** 0.5)
        if self.aim.spread:
            return float(np.searchsorted(_steps(mean, self.aim.spread), draw))
        return float(draw > 1 - mean)

    def _shifts(self, cases: int) -> list[float]:
        """Some cases, and some models, are easier or abler than others. They average out."""
        step = 0.15 if self.aim.spread else 0.04
        return list(np.linspace(-step, step, cases)) if cases > 1 else [0.0]

    def _chairs(self, mean: float) -> Iterator[ScoredRun]:
        protocol = self.frozen.protocol
        abilities = self._luck.normal(size=protocol.chairs)
        for case, shift in zip(
            protocol.all_cases, self._shifts(len(protocol.all_cases)), strict=True
        ):
            loaded, dealt = self._checked.scenarios[case], list[str]()
            while len(dealt) < protocol.chairs:
                dealt += list(
                    self._luck.permutation(protocol.dealt(loaded) * self._luck.choice(BLOCKS))
                )
            for n, (own, version) in enumerate(zip(abilities, dealt, strict=False)):
                value = self._value(mean + shift, own, self.aim.alike)
                yield self._run(loaded, f"person/{n}", str(version), n, {}, value)

    def _models(self, first: float, second: float) -> Iterator[ScoredRun]:
        protocol, played = self.frozen.protocol, set()
        shifts = dict(zip(protocol.all_cases, self._shifts(len(protocol.all_cases)), strict=True))
        # A ranking, or a test against each, is of models that are just as the protocol says.
        pooled = self.key == "change" or getattr(self.aim, "against", ()) == ("all",)
        unlike = pooled and not getattr(self.aim, "best", None)
        ablest = self._shifts(len(protocol.models)) if unlike else [0.0] * len(protocol.models)
        lucks: dict[object, float] = {}
        for _, plan in protocol.batches():
            loaded = self._checked.scenarios[plan.scenario]
            versions, alike = (
                self._checked.versions(self.aim),
                self.aim.alike * loaded.game.by_chance,
            )
            for (n, player), version, seed in product(
                enumerate(protocol.models), versions, range(plan.runs)
            ):
                if (key := (plan.scenario, str(plan.options), player, version, seed)) not in played:
                    played.add(key)
                    favoured = (
                        plan.options if self.key == "change" else self.key == "best" and not n
                    )
                    mean = (first if favoured else second) + shifts[plan.scenario] + ablest[n]
                    own = lucks.setdefault((player, version, seed), self._luck.normal())
                    yield self._run(
                        loaded, player, version, seed, plan.options, self._value(mean, own, alike)
                    )

    def _run(
        self,
        loaded: Loaded,
        player: str,
        version: str,
        seed: int,
        options: Mapping[str, Any],
        value: float,
    ) -> ScoredRun:
        terms = Terms(version, seed, {"seat": Seated(player)}, "local/llama", options)
        run = Run(
            str(next(self._ids)), loaded.scenario.name, loaded.hash, 1, 1, terms, "", "", None, 0
        )
        standing = None
        if player.startswith("person/"):
            standing = Standing(
                run, player, "counts", (), True, False, None, "none", "", None, False, None
            )
        measures = dict.fromkeys((one.name for one in loaded.game.reported), 0.0) | {
            self._measure: value
        }
        return ScoredRun(
            run, loaded, terms.judge, 1, False, standing, cast(Score, {"measures": measures}), ()
        )


def trial(name: str, studies: int, seed: int) -> tuple[float, float, list[float]]:
    """The power that is stated and achieved, and false findings with both sides at each value."""
    simulated = Simulated(DESIGNS[name], seed)
    first, second = simulated.aim.expect
    achieved, *false = (
        float(np.mean([simulated.finds(*truth) for _ in range(studies)]))
        for truth in ((first, second), (first, first), (second, second))
    )
    return simulated.stated, achieved, false


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    given, met = parser.parse_args(), True
    print("| Design | Stated power | Achieved | False findings |\n|---|---|---|---|")
    with ProcessPoolExecutor() as workers:
        trials = {name: workers.submit(trial, name, given.studies, given.seed) for name in DESIGNS}
        for name, running in trials.items():
            stated, achieved, false = running.result()
            met &= abs(stated - achieved) <= WITHIN and max(false) <= SIZE
            print(
                f"| {name} | {stated:.0%} | {achieved:.0%} | {false[0]:.1%}, {false[1]:.1%} |",
                flush=True,
            )
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
