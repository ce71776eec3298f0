"""Who is highest on a measure: among the players, people against models, and as published."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import Any

from annotation.analysis.scored import Pool
from annotation.core.base import Measure
from annotation.core.prose import count, listed
from annotation.core.scenario import Column, Published
from annotation.reports.blocks import Table
from annotation.reports.comparison.gathering import Comparison
from annotation.reports.wording import figure, measure_figure, out_of
from annotation.stats import difference, estimate
from annotation.stats.difference import Difference, agreed, holm, letters, of_means, of_rates
from annotation.stats.estimate import Estimate

GROUPS_NOTE = (
    "Players who share a letter cannot be told apart, at 5% over all pairs (Holm's correction). "
    "That is no proof that they are equal."
)

_LEVEL = "cannot be told from"


@dataclass(frozen=True)
class Ranked:
    label: str
    estimate: Estimate
    #: Empty if it could not be tested.
    letters: tuple[str, ...]
    #: Such as "18 of 20".
    score: str


@dataclass(frozen=True)
class Ranking:
    #: The highest first.
    rows: Sequence[Ranked]

    @property
    def apart(self) -> set[tuple[str, str]]:
        """Each pair that can be told apart, the higher first."""
        pairs = combinations((row for row in self.rows if row.letters), 2)
        return {(a.label, b.label) for a, b in pairs if not set(a.letters) & set(b.letters)}

    @property
    def sentence(self) -> str:
        """Whom the highest can and cannot be told from."""
        tested = [row for row in self.rows if row.letters]
        if not self.rows:
            return "No run that counts has this measure here."
        if len(tested) < 2:
            return "Telling players apart takes two players with enough runs."
        top, *rest = tested
        level = [row for row in rest if set(row.letters) & set(top.letters)]
        if not level:
            return f"{top.label} ({top.score}) is clearly higher than every other player."
        names = (
            "any other player"
            if len(level) == len(rest) > 3
            else some([row.label for row in level])
        )
        said = f"These runs do not separate {top.label} from {names}"
        lower = dict.fromkeys(row.score for row in level if row.score != top.score)
        if lower:
            said += f": {top.score} cannot be told from {some(list(lower))}."
        else:
            said += f": each has {top.score}."
        if below := [row.label for row in rest if row not in level]:
            said += f" {top.label} is clearly higher than {some(below, 'and')}."
        return said


Values = Mapping[str, Sequence[float]]


def rank(values: Values, aggregate: str = "rate", finished: Values | None = None) -> Ranking:
    """Test every pair, by Fisher's exact test for rates and Welch's for means.

    Two players are apart only if their `finished` runs, without the dropouts, are too.
    """
    is_rate = aggregate == "rate"
    found = {
        label: (estimate.rate if is_rate else estimate.mean)(own)
        for label, own in values.items()
        if own
    }
    rows = [Ranked(label, own, (), _score(own, is_rate)) for label, own in found.items()]
    tested = {label for label, own in found.items() if is_rate or own.n > 1}

    def p_of(a: str, b: str) -> float:
        readings = [values] if finished is None else [values, finished]
        if not all(own[a] and own[b] for own in readings):
            return 1.0
        if len({fmean(own[a]) > fmean(own[b]) for own in readings}) > 1:
            return 1.0
        return max(_p(own[a], own[b], is_rate) for own in readings)

    return grouped(rows, tested, p_of)


def grouped(
    rows: Iterable[Ranked], tested: Collection[str], p_of: Callable[[str, str], float]
) -> Ranking:
    """In order, and with the letters that a test of every pair gives."""
    rows = sorted(rows, key=lambda row: (-(row.estimate.value or 0), -row.estimate.n))
    labels = [row.label for row in rows if row.label in tested]
    pairs = list(combinations(range(len(labels)), 2))
    ps = holm([p_of(labels[a], labels[b]) for a, b in pairs])
    apart = [pair for pair, p in zip(pairs, ps, strict=True) if p < difference.ALPHA]
    lettered = dict(zip(labels, letters(len(labels), apart), strict=True))
    return Ranking([replace(row, letters=lettered.get(row.label, ())) for row in rows])


def ranking(found: Comparison, measure: Measure, version: str | None) -> Ranking:
    tested = [one for one in found.playing(version) if one.kind != "practice"]
    finished = None
    if any(one.dropouts for one in tested):
        finished = {one.label: one.finished.values(measure) for one in tested}
    return rank({one.label: one.values(measure) for one in tested}, measure.aggregate, finished)


def counted(outcomes: Sequence[float]) -> difference.Count:
    return round(sum(outcomes)), len(outcomes)


def _p(first: Sequence[float], second: Sequence[float], is_rate: bool) -> float:
    if is_rate:
        return difference.fisher_p(counted(first), counted(second))
    p = difference.of_means(first, second).p
    return 1.0 if p is None else p


def _score(found: Estimate, is_rate: bool) -> str:
    return out_of(found) if is_rate else f"{found.value:z.2f} over {count(found.n, 'run')}"


def some(names: Sequence[str], joint: str = "or") -> str:
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"], joint)


@dataclass(frozen=True)
class Contest:
    rival: Pool
    people: Estimate
    other: Estimate
    #: People less the rival, corrected for all of the contests.
    difference: Difference

    @property
    def finding(self) -> str:
        if not self.difference.clear:
            return self.difference.note or "Cannot be told apart"
        return f"People are {'higher' if (self.difference.value or 0) > 0 else 'lower'}"


def contests(found: Comparison, measure: Measure, version: str | None) -> list[Contest]:
    """Against scripts only where no model has played, so that they cost the tests no power."""
    kind = "model" if found.of_kind("model") else "script"
    rivals = [one for one in found.playing(version) if one.kind == kind and one.values(measure)]
    return [
        Contest(
            rival,
            people.estimate(measure),
            rival.estimate(measure),
            _difference(measure, people, rival, len(rivals)),
        )
        for people in found.of_kind("people", version)
        if people.values(measure)
        for rival in rivals
    ]


def people_in_words(found: Comparison, measure: Measure, version: str | None) -> str | None:
    """The study's question, answered as far as these runs can."""
    against = contests(found, measure, version)
    if not against:
        return None
    own = against[0].people
    said = sides_in_words(against)
    return f"People: {measure_figure(measure, own)} over {count(own.n, 'run')}. {said}"


def sides_in_words(against: Sequence[Contest]) -> str:
    sides: dict[str, list[str]] = {"are higher than": [], "are lower than": [], _LEVEL: []}
    for one in against:
        side = "are higher than" if (one.difference.value or 0) > 0 else "are lower than"
        sides[side if one.difference.clear else _LEVEL].append(one.rival.label)
    said = []
    for side, names in sides.items():
        joint, every = ("or", "any of the") if side == _LEVEL else ("and", "all")
        if len(names) == len(against) > 3:
            said.append(f"They {side} {every} {count(len(names), against[0].rival.kind)}.")
        elif names:
            said.append(f"They {side} {some(names, joint)}.")
    return " ".join(said)


def _difference(measure: Measure, people: Pool, rival: Pool, comparisons: int) -> Difference:
    def tested(*sides: Pool) -> Difference:
        ours, theirs = (one.values(measure) for one in sides)
        if measure.aggregate == "rate":
            return of_rates(counted(ours), counted(theirs), comparisons)
        return of_means(ours, theirs, comparisons)

    found = tested(people, rival)
    if people.dropouts or rival.dropouts:
        return agreed(found, tested(people.finished, rival.finished))
    return found


def dropouts_in_words(players: Sequence[Pool], measure: Measure) -> str:
    """Name the players who refused or gave up, with their figures without those attempts."""
    named = sorted((one for one in players if one.dropouts), key=lambda one: -len(one.dropouts))
    if not named:
        return ""
    each = [
        f"{one.label} {one.dropouts[0].dropout} {len(one.dropouts):,} of {len(one.runs):,}"
        for one in named
    ]
    if measure.forfeit is None:
        return f"{some(each, 'and')}, and this measure leaves those attempts out."
    without = (one.finished.estimate(measure) for one in named)
    each = [
        f"{said} ({_score(own, measure.aggregate == 'rate')} without them)" if own.n else said
        for said, own in zip(each, without, strict=True)
    ]
    return (
        f"{some(each, 'and')}. Those count as attempts that did not pass, and a lead is clear only "
        "if it holds both with and without them."
    )


@dataclass(frozen=True)
class Reference:
    published: Published
    rankings: dict[Column, Ranking]

    @property
    def sentence(self) -> str:
        for column, first in self.rankings.items():
            return f"{column.label}, as published. {first.sentence}"
        return "The source gives no counts, so these figures have no intervals here."

    @property
    def notes(self) -> list[str]:
        worked_out = (
            "The counts are the source's. The 95% intervals and the rank groups are worked out "
            "here from those counts alone. In a column, players who share a letter cannot be told "
            "apart."
        )
        source = f"Source: {self.published.source} {self.published.caution}"
        return [source, worked_out] if self.rankings else [source]

    def table(self) -> Table:
        columns = self.published.columns
        rows = [
            [player, *(self._cell(player, *pair) for pair in zip(columns, row, strict=True))]
            for player, row in self.published.rows.items()
        ]
        return Table(
            "Published figures",
            ["Player", *(c.label for c in columns)],
            rows,
            self.notes,
            wide=True,
        )

    def _cell(self, player: str, column: Column, value: float | None) -> str:
        if column not in self.rankings:
            return "—" if value is None else f"{value:g}"
        row = next(row for row in self.rankings[column].rows if row.label == player)
        return f"{row.score} · {' '.join(row.letters)}\n{figure(row.estimate, percent=True)}"

    def as_json(self) -> dict[str, Any]:
        columns = [
            {
                **column.model_dump(),
                "summary": found.sentence,
                "players": {r.label: {**vars(r.estimate), "groups": r.letters} for r in found.rows},
            }
            for column, found in self.rankings.items()
        ]
        columns += [
            {
                **column.model_dump(),
                "players": {name: {"value": row[n]} for name, row in self.published.rows.items()},
            }
            for n, column in enumerate(self.published.columns)
            if column not in self.rankings
        ]
        cited = self.published.model_dump(include={"source", "caution"})
        return {**cited, "columns": columns}


def reference(published: Published) -> Reference:
    rankings = {
        column: rank(
            {
                player: [1.0] * count + [0.0] * (column.of - count)
                for player, count in published.counts(column).items()
            }
        )
        for column in published.columns
        if column.of
    }
    return Reference(published, rankings)
