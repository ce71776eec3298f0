"""One difference between two groups of runs, over several strata, in clusters or in pairs.

Each side is reduced to a mean and the number of independent runs that it is worth. Rates then get
Fisher's test and the melded interval on those effective counts, and means get Welch's test.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from annotation.stats import clustered
from annotation.stats.difference import ALPHA, Difference, of_rates, on_its_side, t_test
from annotation.stats.estimate import Estimate, t_quantile, wilson
from annotation.stats.paired import flip_p, gain

#: Runs are paired only if at least this share of them have a partner.
MATCHED = 0.8

_NOTHING = "One side has no runs that this applies to."


@dataclass(frozen=True)
class Observed:
    """One run's value, with the stratum, cluster and room that it belongs to."""

    value: float
    #: Only runs of one stratum are compared with one another: one case and version, say.
    stratum: Hashable = None
    #: Runs of one cluster, such as a person's, may be alike. None for a run that stands alone.
    cluster: Hashable = None
    #: Its share of the variance in its stratum's total that comes from outcomes yet to be read.
    doubt: float = 0.0
    #: The drawn room that it was played in. The two sides are compared room by room.
    room: Hashable = None


@dataclass(frozen=True)
class Side:
    """A summary of one group's runs: their mean, variance and effective number."""

    #: The mean, with the strata weighted as on the other side.
    mean: float
    runs: int
    clusters: int
    #: The variance of one run, within its stratum.
    variance: float
    effective: float

    def estimate(self, *, is_rate: bool) -> Estimate:
        """Return the mean, with Wilson's interval for a rate and otherwise Student's."""
        if is_rate:
            return Estimate(self.runs, self.mean, wilson(self.mean, self.effective))
        if self.clusters < 2 or not self.variance:
            return Estimate(self.runs, self.mean, note="An interval needs values that differ.")
        half = t_quantile(self.clusters - 1) * math.sqrt(self.variance / self.effective)
        return Estimate(self.runs, self.mean, (self.mean - half, self.mean + half))


@dataclass(frozen=True)
class Contrast:
    """The comparison of two groups of runs: each one's estimate, and their difference."""

    first: Estimate
    second: Estimate
    difference: Difference
    paired: bool = False
    #: Runs that had nothing on the other side to be compared with.
    left_out: int = 0


def contrast(
    first: Sequence[Observed], second: Sequence[Observed], *, is_rate: bool, comparisons: int = 1
) -> Contrast:
    """Compare two groups of runs, with Mantel and Haenszel's weights on the strata.

    With one stratum and no clusters, the test of rates is exact. Runs in drawn rooms are paired, if
    the side with fewer rooms shares nearly all of them.
    """
    if paired := _by_room(first, second, is_rate=is_rate, comparisons=comparisons):
        return paired
    ours, theirs = (Counter(one.stratum for one in side) for side in (first, second))
    weights = {s: ours[s] * theirs[s] / (ours[s] + theirs[s]) for s in ours if s in theirs}
    if not weights:
        nothing = Estimate(0, note=_NOTHING)
        return Contrast(nothing, nothing, Difference(note=_NOTHING), False, len([*first, *second]))
    a, b = (side_of(side, weights, is_rate=is_rate) for side in (first, second))
    if is_rate:
        counts = [(side.mean * side.effective, side.effective) for side in (a, b)]
        found = of_rates(counts[0], counts[1], comparisons)
    else:
        found = of_sides(a, b, comparisons)
    left_out = len(first) + len(second) - a.runs - b.runs
    return Contrast(
        a.estimate(is_rate=is_rate), b.estimate(is_rate=is_rate), found, False, left_out
    )


def _by_room(
    first: Sequence[Observed], second: Sequence[Observed], *, is_rate: bool, comparisons: int
) -> Contrast | None:
    """Compare the two sides room by room, or return None if they share too few rooms."""
    sides = [defaultdict[Hashable, list[Observed]](list) for _ in range(2)]
    for side, runs in zip(sides, (first, second), strict=True):
        for one in (one for one in runs if one.room is not None):
            side[one.stratum, one.room].append(one)
    shared = [key for key in sides[0] if key in sides[1]]
    if not shared or len(shared) < MATCHED * min(map(len, sides)):
        return None
    rooms = [[side[key] for key in shared] for side in sides]
    means = [[fmean(one.value for one in room) for room in side] for side in rooms]
    doubts = [
        sum(one.doubt / (len(room) * len(shared)) ** 2 for room in side for one in room)
        for side in rooms
    ]
    own = [[room[0].cluster or room[0].room for room in side] for side in rooms]
    clusters = min(own, key=lambda side: len(set(side)))
    nets = [ours - theirs for ours, theirs in zip(*means, strict=True)]
    if is_rate and not any(doubts) and all(net % 1 == 0 for net in nets):
        found = of_pairs(nets, clusters, is_rate=True, comparisons=comparisons)
    else:
        found = of_rooms(nets, clusters, sum(doubts), comparisons)
    estimates = []
    for played, values, keys, doubt in zip(rooms, means, own, doubts, strict=True):
        is_share = all(0 <= value <= 1 for value in values)
        estimate = (
            clustered.share(values, keys, doubt) if is_share else clustered.mean(values, keys)
        )
        estimates.append(replace(estimate, n=sum(map(len, played))))
    left_out = len(first) + len(second) - sum(one.n for one in estimates)
    return Contrast(estimates[0], estimates[1], found, True, left_out)


def of_rooms(
    nets: Sequence[float], clusters: Sequence[Hashable], doubt: float = 0.0, comparisons: int = 1
) -> Difference:
    """Test the mean of the rooms' differences by Student's t, adding the variance `doubt`."""
    variance, degrees = clustered.cautious_variance(nets, clusters)
    if not degrees:
        return Difference(fmean(nets), note="A test needs two rooms, and two people.")
    return t_test(fmean(nets), math.sqrt(variance + doubt), degrees, comparisons)


def side_of(runs: Sequence[Observed], weights: Mapping[Hashable, float], *, is_rate: bool) -> Side:
    """Summarise a group's runs, with weighted strata and Korn and Graubard's effective number."""
    runs = [one for one in runs if one.stratum in weights]
    strata: dict[Hashable, list[float]] = defaultdict(list)
    for one in runs:
        strata[one.stratum].append(one.value)
    shares = np.array([weights[one.stratum] / len(strata[one.stratum]) for one in runs])
    shares /= shares.sum()
    values = np.array([one.value for one in runs])
    mean = float(np.clip(shares @ values, values.min(), values.max()))
    means = {stratum: fmean(own) for stratum, own in strata.items()}
    free = len(runs) - len(strata)
    variance = sum((one.value - means[one.stratum]) ** 2 for one in runs) / free if free else 0.0
    numbers: dict[Hashable, int] = {}
    keys = (("run", n) if one.cluster is None else one.cluster for n, one in enumerate(runs))
    places = [numbers.setdefault(key, len(numbers)) for key in keys]
    size, effective = len(numbers), 1 / float(shares @ shares)
    spread = mean * (1 - mean) if is_rate else variance
    if size < len(runs):
        least = 1 / float((np.bincount(places, shares) ** 2).sum())
        totals = np.bincount(places, shares * (values - mean))
        between = float(totals @ totals) * size / max(1, size - 1)
        worth = min(effective, spread / between) if between > 1e-18 else effective
        # The clusters' spread is itself an estimate. For means, the degrees of freedom say so.
        worth *= (t_quantile(math.inf) / t_quantile(max(1, size - 1))) ** 2 if is_rate else 1
        effective = max(least, worth) if spread and size > 1 else least
    if spread and (doubt := float(shares**2 @ np.array([one.doubt for one in runs]))):
        effective = 1 / (1 / effective + doubt / spread)
    return Side(mean, len(runs), size, variance, effective)


def of_sides(first: Side, second: Side, comparisons: int) -> Difference:
    """Compare two means by Welch's test, giving neither side less than the pooled variance.

    A few runs of a measure with a ceiling often all lie near it, and Welch's test alone would
    take that for precision.
    """
    value, sides = first.mean - second.mean, (first, second)
    if min(first.clusters, second.clusters) < 2:
        return Difference(value, note="A test needs two runs a side.")
    pooled = sum(side.variance * (side.runs - 1) for side in sides) / (first.runs + second.runs - 2)
    if not pooled:
        # With no spread there are only two values, which Fisher's test can tell apart.
        apart = first.clusters * (abs(value) > 1e-12)
        p = of_rates((apart, first.clusters), (0, second.clusters), comparisons)
        return Difference(value, None, p.p, p.adjusted_p, "Neither side's runs vary.")
    parts = [(max(side.variance, pooled) / side.effective, side.clusters - 1) for side in sides]
    error = math.sqrt(sum(part for part, _ in parts))
    degrees = error**4 / sum(part**2 / free for part, free in parts)
    return t_test(value, error, degrees, comparisons)


def of_pairs(
    nets: Sequence[float], clusters: Iterable[Hashable], *, is_rate: bool, comparisons: int = 1
) -> Difference:
    """Test paired differences: by an exact sign-flip test on clusters for rates, or else by t."""
    if not nets:
        return Difference(note=_NOTHING)
    groups, keys = defaultdict(list), list(clusters)
    for net, cluster in zip(nets, keys, strict=True):
        groups[cluster].append(net)
    value, tail = fmean(nets), ALPHA / comparisons / 2
    if is_rate:
        totals = [(round(sum(own)), len(own)) for own in groups.values()]
        p = min(1.0, 2 * min(flip_p([sign * net for net, _ in totals]) for sign in (1, -1)))
        low, high = gain(totals, tail).ci or (-1.0, 1.0)
        adjusted = min(1.0, p * comparisons)
        return Difference(value, on_its_side(value, low, high, adjusted), p, adjusted)
    if (found := clustered.mean(nets, keys).ci) is None:
        p = min(1.0, 2 * 0.5 ** len(groups)) if value else 1.0
        return Difference(value, None, p, min(1.0, p * comparisons), "The pairs do not vary.")
    degrees = len(groups) - 1
    return t_test(value, (found[1] - value) / t_quantile(degrees), degrees, comparisons)
