"""Test the difference between two experimental conditions, for each player and pooled."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from annotation.analysis.contrast import (
    Observation,
    TestedDifference,
    Valued,
    observe,
    tested_difference,
)
from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.scored import Kind, ScoredRun
from annotation.core.base import Measure
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.prose import listed
from annotation.llm.judges import judge_label
from annotation.stats.contrast import MATCHED, Contrast, Observed, contrast, of_pairs


@dataclass(frozen=True)
class ConditionDifference:
    """The tested difference between two conditions on one measure, by player and pooled."""

    first: Comparison
    second: Comparison
    measure: Measure
    version: str | None
    #: By player. Their intervals and p-values are corrected for one another.
    players: dict[str, TestedDifference]
    #: Those in `pooled`: the models, or failing them the scripts, or failing them the people.
    pooled_over: Sequence[str]
    pooled: TestedDifference
    #: The players who are on one side only, and those who had other judges on the two.
    alone: Sequence[str]
    unlike: Sequence[str]

    @property
    def labels(self) -> tuple[str, str]:
        """Name each side by the terms in which it differs from the other."""
        ours, theirs = _facets(self.first), _facets(self.second)
        differing = [name for name in ours if ours[name] != theirs[name]]
        if "scenario" in differing:
            differing = [name for name in differing if name != "content"]
        first, second = (", ".join(own[name] for name in differing) for own in (ours, theirs))
        return first or self.first.key, second or self.second.key


def _facets(found: Comparison) -> dict[str, str]:
    """Describe in words each term in which one condition can differ from another."""
    return {
        "scenario": found.loaded.scenario.name,
        "content": found.edition or "",
        "rooms": "drawn rooms" if found.is_drawn else "fixed versions",
        "options": in_words(found.options).removeprefix(", ") or "as usual",
        "judge": listed(sorted(map(judge_label, found.judges))),
        "rubric": f"rubric {found.rubric_number}",
        "letters": "letters by the phrase judge"
        if found.practice_letters
        else "letters by a model",
    }


def differing(first: Comparison, second: Comparison) -> set[str]:
    """Name the terms in which two conditions differ, such as "scenario", "options" or "judge"."""
    ours, theirs = _facets(first), _facets(second)
    found = {name for name in ours if ours[name] != theirs[name]}
    return found - {"content", "rubric"} if "scenario" in found else found


def compare(
    first: Comparison, second: Comparison, name: str | None = None, version: str | None = None
) -> ConditionDifference:
    """Test two conditions' difference, by default on the first measure and all shared versions."""
    measure = _measure(first, second, name)
    if version and not (version in first.versions and version in second.versions):
        shared = ", ".join(v for v in first.versions if v in second.versions) or "none"
        raise InputError(f"The two do not share a version '{version}'. They share: {shared}.")
    others = {one.label: one for one in second.playing(version)}
    both = [(one, others[one.label]) for one in first.playing(version) if one.label in others]
    both = [
        (a, b) for a, b in both if a.kind != "practice" and a.values(measure) and b.values(measure)
    ]
    of_judges = differing(first, second) <= {"judge", "rubric", "letters"}
    panel = not of_judges and any(one.panel_on(measure) for one in (first, second))
    panel = panel and any(run.rests_on_scores for pair in both for one in pair for run in one.runs)
    sides = [
        observe(
            one.panel.for_judge(one.judge) if panel else None, [p[n].runs for p in both], measure
        )
        for n, one in enumerate((first, second))
    ]
    versions = not set(first.versions).isdisjoint(second.versions)
    own = {
        pair[0].label: [_keyed(pair[0].label, seen, versions=versions) for seen in found]
        for pair, *found in zip(both, *sides, strict=True)
    }
    kinds: tuple[Kind, ...] = ("model", "script", "people")
    kind = next((kind for kind in kinds if any(one.kind == kind for one, _ in both)), None)
    unlike = [a.label for a, b in both if a.judges().keys() != b.judges().keys()]
    if of_judges or panel:
        unlike = []
    over = [one.label for one, _ in both if one.kind == kind]
    over = [label for label in over if label not in unlike] or over
    by_chance, is_rate = (
        first.loaded.game.by_chance or (first.is_drawn and second.is_drawn),
        measure.aggregate == "rate",
    )

    cleared = first.verdict == second.verdict == "cleared"

    def tested(labels: Sequence[str], comparisons: int) -> TestedDifference:
        ours, theirs = ([run for label in labels for run in own[label][n]] for n in (0, 1))
        test = partial(_tested, by_chance=by_chance, is_rate=is_rate, comparisons=comparisons)
        return tested_difference(ours, theirs, measure, test, cleared=cleared)

    players, pooled = {label: tested([label], len(own)) for label in own}, tested(over, 1)
    alone = sorted({one.label for one in (*first.playing(version), *others.values())} - own.keys())
    return ConditionDifference(
        first, second, measure, version, players, over, pooled, alone, unlike
    )


def _measure(first: Comparison, second: Comparison, name: str | None) -> Measure:
    """Return the measure to compare two conditions on. Raise InputError if there can be none."""
    if first.key == second.key:
        raise InputError("Those are the same condition. Choose two that differ.")
    if first.loaded.scenario.game != second.loaded.scenario.game:
        raise InputError("Those are scenarios of different games, which have no measure in common.")
    known = [one.name for one in first.reported if second.measure(one.name).name == one.name]
    if (name := name or known[0]) not in known:
        raise InputError(f"There is no measure '{name}'. Choose from: {', '.join(known)}.")
    # A rate that is a share of episodes on either side is a mean on both.
    return min(first.measure(name), second.measure(name), key=lambda one: one.aggregate == "rate")


def _keyed(player: str, seen: Sequence[Observation], *, versions: bool) -> list[Observation]:
    """Stratify observations by player, and by scenario version too if `versions` is set."""
    return [one.within((player, one.run.version if versions else "")) for one in seen]


def _tested(
    first: Sequence[Valued],
    second: Sequence[Valued],
    *,
    by_chance: bool,
    is_rate: bool,
    comparisons: int,
) -> Contrast:
    """Contrast two sets of runs, paired where they are the same runs or share random seeds."""

    def plain(ours: Sequence[Valued], theirs: Sequence[Valued]) -> Contrast:
        sides = [one for _, one in ours], [one for _, one in theirs]
        return contrast(*sides, is_rate=is_rate, comparisons=comparisons)

    def luck(run: ScoredRun, one: Observed) -> tuple[Hashable, Hashable]:
        return one.stratum, run.run.terms.seed

    def same(run: ScoredRun, one: Observed) -> tuple[Hashable, Hashable]:
        return run.run.id, one.cluster or (run.run.terms.seed if by_chance else run.run.id)

    twice = not {run.run.id for run, _ in first}.isdisjoint(run.run.id for run, _ in second)
    if not twice and all(run.is_drawn for run, _ in (*first, *second)):
        return plain(first, second)
    ours, theirs = (_by(side, same if twice else luck) for side in (first, second))
    keys = [key for key in ours if key in theirs]
    matched = [[run for key in keys for run in side[key]] for side in (ours, theirs)]
    single = len(matched[0]) == len(matched[1]) == len(keys)
    if not (
        twice or (by_chance and single and len(keys) >= MATCHED * max(len(first), len(second)) > 0)
    ):
        return plain(first, second)
    nets = [a.value - b.value for (_, a), (_, b) in zip(*matched, strict=True)]
    found = of_pairs(
        nets, (cluster for _, cluster in keys), is_rate=is_rate, comparisons=comparisons
    )
    left_out = len(first) + len(second) - 2 * len(keys)
    return replace(plain(*matched), difference=found, paired=True, left_out=left_out)


def _by(
    runs: Sequence[Valued], key: Callable[[ScoredRun, Observed], tuple[Hashable, Hashable]]
) -> dict[tuple[Hashable, Hashable], list[Valued]]:
    found = defaultdict(list)
    for run in runs:
        found[key(*run)].append(run)
    return found


def natural_pairs(found: Findings) -> list[tuple[Comparison, Comparison]]:
    """Pair the main league table with each other one that has different options or scenario."""
    return [
        (one, main)
        for main in found.leagues[:1]
        for one in found.leagues[1:]
        if differing(one, main) - {"judge"} in ({"options"}, {"scenario"})
        and one.loaded.scenario.game == main.loaded.scenario.game
        and {player.label for player in one.players} & {player.label for player in main.players}
    ]
