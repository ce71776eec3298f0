"""Every player in one table, and what it matters if they did not all have the same judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from annotation.analysis.scored import PEOPLE, Pool, pool
from annotation.core.base import Measure, RatingsNeeded
from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.llm.costs import Prices
from annotation.llm.judges import judge_label
from annotation.llm.names import parse_model
from annotation.play.plan import judge_apart
from annotation.play.playing import rehearse
from annotation.play.work import likely_cost
from annotation.reports.audit.judges import passed
from annotation.reports.blocks import Chart, Table
from annotation.reports.comparison.corrected import Corrected, corrected
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.gathering import Comparison, Findings
from annotation.reports.comparison.ranking import Ranking, ranking
from annotation.reports.comparison.tables import NO_RUN, difference_cell, judges_cell
from annotation.reports.naming import readable_names
from annotation.reports.wording import dollars, measure_figure
from annotation.stats.contrast import of_pairs
from annotation.stats.difference import Difference
from annotation.stats.estimate import Estimate


def by_panel(found: Comparison, measure: Measure, version: str | None) -> Corrected | None:
    """The panel's reading, where it has one that can differ from the judge's."""
    read = corrected(found, measure, version)
    return read if read and not read.fixed else None


def standing(found: Comparison, measure: Measure, version: str | None) -> Ranking:
    read = by_panel(found, measure, version)
    return read.ranking if read else ranking(found, measure, version)


def basis(found: Comparison, measure: Measure) -> str:
    if by_panel(found, measure, None):
        return "panel"
    return "several judges" if len(found.judges) > 1 else "one judge"


def league_chart(found: Comparison, measure: Measure, version: str | None) -> Chart:
    by = ", by the panel" * bool(by_panel(found, measure, version))
    return interval_chart(
        f"league-{found.key}",
        f"{measure.label}, {found.cut_label(version)}{by}",
        f"{measure.label}{by}",
        {row.label: row.estimate for row in standing(found, measure, version).rows},
        percent=measure.aggregate == "rate",
        apart=[PEOPLE],
    )


def league_table(found: Comparison, measure: Measure, first: str | None) -> Table:
    """A column for each version, in the order of the ranking in `first`."""
    columns = {v: _figures(found, measure, v) for v in found.versions}
    rows = [
        [
            one.label,
            *(_cell(measure, columns[v].get(one.label), one.of_version(v)) for v in columns),
            judges_cell(one.judges()) if found.judge else "",
        ]
        for one in _in_order(found, measure, first)
        if one.runs
    ]
    rows += [[one.label, NO_RUN, *[""] * len(columns)] for one in found.absent]
    header = ["Player", *(found.cut_label(v).capitalize() for v in columns), "Judge"]
    note = "In brackets: 95% intervals."
    if basis(found, measure) == "panel":
        note += " Where a result rests on scores, it is the panel's reading and not the judge's."
    return Table(
        f"{measure.label}: every player in {found.loaded.scenario.title}", header, rows, [note]
    )


def _in_order(found: Comparison, measure: Measure, version: str | None) -> list[Pool]:
    places = {row.label: n for n, row in enumerate(standing(found, measure, version).rows)}
    players = [one for one in (*found.players, *found.absent) if one.kind != "practice"]
    return sorted(players, key=lambda one: places.get(one.label, len(places)))


def _figures(found: Comparison, measure: Measure, version: str | None) -> dict[str, Estimate]:
    return {row.label: row.estimate for row in standing(found, measure, version).rows}


def _cell(measure: Measure, own: Estimate | None, runs: Pool) -> str:
    return f"{measure_figure(measure, own)}, n = {len(runs.values(measure)):,}" if own else "—"


def league_json(found: Comparison, measure: Measure) -> Iterator[dict[str, Any]]:
    cuts = {
        v: {r.label: r for r in standing(found, measure, v).rows} for v in (None, *found.versions)
    }
    players = _in_order(found, measure, None)
    names, read_by = readable_names(one.label for one in players), basis(found, measure)

    def figure(one: Pool, version: str | None) -> dict[str, Any]:
        row = cuts[version].get(one.label)
        own = vars(row.estimate if row else Estimate(0, note=NO_RUN))
        runs = len(one.of_version(version).runs)
        return {**own, "runs": runs, "groups": row.letters if row else ()}

    for one in players:
        judges = one.judges() or Counter([one.first.judge])
        yield {
            "player": one.label,
            "name": names[one.label],
            "kind": one.kind,
            "scenario": found.loaded.scenario.name,
            "scenario_hash": found.loaded.hash,
            "options": dict(found.options),
            "practice_letters": found.practice_letters,
            "judge": judges.most_common(1)[0][0],
            "judges": dict(one.judges()),
            "basis": read_by,
            "measure": measure.name,
            **figure(one, None),
            "versions": {version: figure(one, version) for version in found.versions},
        }


@dataclass(frozen=True)
class Gap:
    """Between two judges, on the runs that both have read."""

    judges: tuple[str, str]
    runs: int
    differ: int
    #: In the rate of passes, the first less the second.
    difference: Difference


@dataclass(frozen=True)
class Split:
    """A league whose results rest on the scores of several judges."""

    league: Comparison
    gaps: Sequence[Gap]
    #: A judge from none of the players' companies, the runs that it has yet to read, and its price.
    judge: str | None
    runs: int
    cost: float | None

    @property
    def in_words(self) -> str:
        judges, measure = self.league.judges, self.league.reported[0]
        said = [f"The players had different judges ({listed(map(judge_label, judges))})."]
        for gap in (gap for gap in self.gaps if gap.runs):
            first, second = map(judge_label, gap.judges)
            said.append(
                f"Of {count(gap.runs, 'run')} that both {first} and {second} read, they differ on "
                f"the outcome of {gap.differ:,}. In points of the pass rate, the first less the "
                f"second is {difference_cell(measure, gap.difference)}."
            )
        if len(said) == 1:
            said.append("No run was read by two of them, so how far they differ is not known.")
        if self.judge:
            price = "its price is not known" if self.cost is None else f"about {dollars(self.cost)}"
            said.append(
                f"To settle it, {self.judge} could read the final texts of "
                f"{count(self.runs, 'run')} ({price}), or the panel could audit them."
            )
        return " ".join(said)

    @property
    def command(self) -> str:
        scenario = self.league.loaded.scenario.name
        return f"penholder rejudge --final --scenario {scenario} --judge {self.judge or 'JUDGE'}"

    def as_json(self) -> dict[str, Any]:
        return {
            "scenario": self.league.loaded.scenario.name,
            "options": dict(self.league.options),
            "summary": self.in_words,
            "pairs": [{**vars(gap), "difference": vars(gap.difference)} for gap in self.gaps],
            "settle": {key: getattr(self, key) for key in ("judge", "runs", "cost", "command")},
        }


def split(found: Findings, league: Comparison) -> Split | None:
    loaded, own = league.loaded, {one.run.id for one in league.runs}
    at_stake = [v for v in league.versions if loaded.game.settles(loaded.scenario, v)]
    judges = list(dict.fromkeys(str(one.judge) for one in league.runs if one.version in at_stake))
    if len(judges) < 2:
        return None
    read: dict[str, dict[str, bool]] = defaultdict(dict)
    for one in (one for each in pool(found.scored, "judge") for one in each.runs):
        if one.run.scenario_hash == loaded.hash:
            read[str(one.judge)] |= {one.run.id: passed(one)} if one.version in at_stake else {}
    gaps = []
    for first, second in combinations(judges, 2):
        nets = [read[first][run] - read[second][run] for run in read[first] if run in read[second]]
        gap = of_pairs(nets, range(len(nets)), is_rate=True)
        gaps.append(Gap((first, second), len(nets), sum(map(abs, nets)), gap))
    judge = judge_apart([one.label for one in league.of_kind("model")], judges)
    runs = len(own - {one.run.id for one in found.scored if one.judge == judge})
    return Split(league, gaps, judge, runs, (judge and _cost(league, judge, runs)) or None)


def _cost(league: Comparison, judge: str, runs: int) -> float | None:
    try:
        needs = rehearse(league.loaded, league.options, league.versions[0])
        model = parse_model(judge)
    except InputError:
        return None
    *_, last = (prompt for _, need, prompt in needs if isinstance(need, RatingsNeeded))
    each = likely_cost(Prices({}), model, last)
    return each and each * model.settings.samples * runs
