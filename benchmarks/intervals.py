"""How often the 95% intervals cover the truth, and a bad judge passes, in seeded simulations.

python -m benchmarks.intervals
"""

import sys
from collections.abc import Iterator

import numpy as np

from annotation.stats import coefficients
from annotation.stats.alpha import alpha
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import AnswerScale, Coded, Ints
from annotation.stats.versus import alt_test, versus

TRIALS = 2_000
#: Items, and the drafts that they are cut from.
DESIGNS = ((100, 100), (30, 30), (100, 20))

_RATERS = 3
_SCALE = AnswerScale("ordinal", tuple("012345"), np.arange(6.0))


def simulate(luck: np.random.Generator, items: int, drafts: int) -> tuple[Coded, Ints]:
    """Three raters and a noisier judge.

    A draft's passages share a level, a difficulty, and each rater's own reading of the draft.
    """
    draft = np.arange(items) % drafts
    truth = 2.5 + luck.normal(0, 1.1, drafts)[draft] + luck.normal(0, 0.9, items)
    errors = luck.normal(0, 0.3, (drafts, _RATERS + 1))[draft] + luck.normal(
        0, 0.55, (items, _RATERS + 1)
    )
    errors *= luck.lognormal(0, 0.25, (drafts, 1))[draft] * [*[1] * _RATERS, 1.3]
    codes = np.clip(np.rint(truth[:, None] + errors), 0, 5).astype(np.intp)
    item, rater = np.divmod(np.arange(items * _RATERS), _RATERS)
    return Coded(
        _SCALE, tuple("abc"), item, rater, codes[:, :-1].ravel(), draft, np.ones(items)
    ), codes[:, -1]


def figures(table: Coded, judged: Ints) -> dict[str, Estimate]:
    against = versus(table, judged, 0.2)
    return {
        "Alpha": alpha(table.counts, table.scale, table.clusters),
        "Exact agreement": coefficients.exact(table),
        "Fleiss's kappa": coefficients.fleiss_kappa(table),
        "Gwet's AC2": coefficients.gwet_ac(table),
        "ICC(2,1)": coefficients.icc(table)["2,1"],
        "Cohen's kappa, quadratic": coefficients.pairs(table)[0].kappas["kappa_quadratic"],
        "Judge less person": against.difference,
        "Judge's bias": against.bias,
    }


def covers(found: Estimate, truth: float) -> bool:
    """A missing interval counts as a miss."""
    return found.ci is not None and found.ci[0] <= truth <= found.ci[1]


def agreement_rows(luck: np.random.Generator) -> Iterator[tuple[str, list[float]]]:
    truth = {name: e.value or 0.0 for name, e in figures(*simulate(luck, 400_000, 400_000)).items()}
    trials = [[figures(*simulate(luck, *design)) for _ in range(TRIALS)] for design in DESIGNS]
    for name, value in truth.items():
        yield (
            f"{name} ({value:z.2f})",
            [float(np.mean([covers(one[name], value) for one in t])) for t in trials],
        )


def false_passes(luck: np.random.Generator, weight: float) -> tuple[float, float]:
    """Of a judge that is exactly epsilon behind each person: by the test alone, and by the verdict.

    Both are looked at after every five items, from 30 to 200. With a `weight`, half of the items
    were favoured by that much, and the judge's errors all lie among the others.
    """
    test = verdicts = 0
    item, rater = np.divmod(np.arange(200 * _RATERS), _RATERS)
    for _ in range(TRIALS // 4):
        truth, heavy = luck.integers(0, 5, 200), luck.random(200) < 0.5
        weights = np.where(heavy, weight, 1.0)
        chance = heavy * 0.2 * (weight + 1) / weight
        judged, passed = truth + (luck.random(200) < chance), np.zeros(2, bool)
        for n in range(30, 201, 5):
            own = slice(n * _RATERS)
            codes = truth[item[own]]
            table = Coded(
                _SCALE, tuple("abc"), item[own], rater[own], codes, item[::3][:n], weights[:n]
            )
            found = alt_test(table, judged[:n], 0.2)
            published = (found.winning_rate or 0) >= 0.5
            passed |= (published, published and found.evidence >= 20)
        test, verdicts = test + passed[0], verdicts + passed[1]
    return test / (TRIALS // 4), verdicts / (TRIALS // 4)


def main() -> None:
    luck, within = np.random.default_rng(1), True
    print(
        "| Figure (its true value) | 100 items | 30 items | 100 in 20 clusters |\n|---|---|---|---|"
    )
    for name, shares in agreement_rows(luck):
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |")
        within &= all(0.93 <= share <= 0.97 for share in shares)
    print("\n| Weights | The test alone passes | With the evidence that a verdict needs |")
    print("|---|---|---|")
    for weight in (1, 8):
        test, verdicts = false_passes(luck, weight)
        print(f"| {weight}:1 | {test:.1%} | {verdicts:.1%} |")
        within &= verdicts <= 0.05
    print("\nWithin the targets." if within else "\nOUTSIDE THE TARGETS.")
    sys.exit(not within)


if __name__ == "__main__":
    main()
