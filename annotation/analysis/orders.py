"""The authors of imported outputs in the panel's order, and how far each judge's order matches."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from annotation.analysis.findings import Findings
from annotation.analysis.ranking import Ranked, Ranking, Sourced, sourced_p, with_letter_groups
from annotation.analysis.scored import ScoredRun, in_play
from annotation.core.base import Measure
from annotation.stats import clustered
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import Floats

K = TypeVar("K")

_RESAMPLES = 1_000
#: Resampling fewer sources than this gives no interval worth having.
_FEWEST = 5


@dataclass(frozen=True)
class RankAgreement:
    """How well one judge's ranking of authors matches the panel's, on outputs that both scored."""

    judge: str
    #: Kendall's tau-b between the authors' means.
    tau: Estimate
    #: The pairs of authors, and those that it puts in the panel's order.
    pairs: int
    alike: int
    #: The pairs that the panel tells apart and the judge turns round, the panel's higher first.
    reversed: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class AuthorRankings:
    """The panel's ranking of authors on one measure, and how well each judge's matches it."""

    measure: Measure
    by_panel: Ranking
    matches: Sequence[RankAgreement]
    #: How many outputs the panel has rated, and how many sources those answer.
    outputs: int
    sources: int


def orders(found: Findings, scenario: str, name: str | None) -> AuthorRankings | None:
    """Rank a scenario's authors by the panel's mean, or return None until it has rated two."""
    runs = [one for one in in_play(found.scored) if one.run.scenario == scenario]
    reported = runs[0].loaded.game.reported
    measure = next((one for one in reported if one.name == name), reported[0])
    rated = {
        one.run.id: (one, value)
        for one in runs
        if (value := found.by_people.get(one.run.id, {}).get(measure.name)) is not None
    }
    sides: dict[str, Sourced] = defaultdict(list)
    for one, value in rated.values():
        sides[one.player].append((one.cluster, value))
    if len(sides) < 2:
        return None
    rows = (
        Ranked(author, clustered.mean([v for _, v in own], [s for s, _ in own]), (), False)
        for author, own in sides.items()
    )
    ranking = with_letter_groups(
        rows, sides, lambda a, b: sourced_p(sides[a], sides[b], is_rate=False)
    )
    judged: dict[str, dict[str, tuple[ScoredRun, float, float]]] = defaultdict(dict)
    for one in (one for one in found.scored if one.run.id in rated and one.judge):
        if (value := one.measures.get(measure.name)) is not None:
            judged[str(one.judge)][one.run.id] = one, value, rated[one.run.id][1]
    matches = (_match(judge, list(own.values()), ranking) for judge, own in judged.items())
    sources = len({one.cluster for one, _ in rated.values()})
    return AuthorRankings(
        measure, ranking, [one for one in matches if one.pairs], len(rated), sources
    )


def _match(
    judge: str, both: Sequence[tuple[ScoredRun, float, float]], panel: Ranking
) -> RankAgreement:
    """Compare a judge's order with the panel's. `both` has each output with their two values."""
    authors = _numbered([one.player for one, *_ in both])
    sources = _numbered([one.cluster for one, *_ in both])
    totals = np.zeros((3, len(sources), len(authors)))
    for one, *values in both:
        totals[:, sources[one.cluster], authors[one.player]] += 1, *values
    its, theirs = _signs(totals, np.ones((1, len(sources))))
    pairs = list(combinations(authors, 2))
    turned = [
        pair if panel_sign > 0 else (pair[1], pair[0])
        for pair, sign, panel_sign in zip(pairs, its[0], theirs[0], strict=True)
        if sign * panel_sign < 0
    ]
    tau = Estimate(len(both), note="One side gives every author the same mean.")
    if not np.isnan(value := float(_tau(its, theirs)[0])):
        tau = Estimate(len(both), value, note=f"An interval needs {_FEWEST} sources.")
    if tau.value is not None and len(sources) >= _FEWEST:
        evenly = np.full(len(sources), 1 / len(sources))
        drawn = np.random.default_rng(0).multinomial(len(sources), evenly, _RESAMPLES)
        low, high = np.nanpercentile(_tau(*_signs(totals, drawn.astype(float))), [2.5, 97.5])
        tau = Estimate(len(both), value, (min(float(low), value), max(float(high), value)))
    alike = int((its == theirs).sum())
    return RankAgreement(
        judge, tau, len(pairs), alike, [one for one in turned if one in panel.apart]
    )


def _numbered(keys: Sequence[K]) -> Mapping[K, int]:
    return {key: place for place, key in enumerate(dict.fromkeys(keys))}


def _signs(totals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Say which of each pair is higher, by judge and by panel, for each weighting of sources."""
    counts, *sums = weights @ totals
    first, second = np.triu_indices(totals.shape[2], 1)
    with np.errstate(invalid="ignore"):
        its, theirs = (own / counts for own in sums)
    gaps = (np.round(means[:, first] - means[:, second], 9) for means in (its, theirs))
    by_judge, by_panel = (np.nan_to_num(np.sign(one)) for one in gaps)
    return by_judge, by_panel


def _tau(its: Floats, theirs: Floats) -> Floats:
    """Return Kendall's tau-b for each row of the judge's and the panel's pairwise signs."""
    with np.errstate(invalid="ignore"):
        spread = np.sqrt(np.abs(its).sum(axis=1) * np.abs(theirs).sum(axis=1))
        return np.asarray((its * theirs).sum(axis=1) / spread)
