"""The league table of every player, and how much it matters if their judges differed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from annotation.analysis.findings import Comparison, Findings
from annotation.analysis.league import by_panel
from annotation.analysis.ranking import ranking
from annotation.analysis.scored import Pool, pool
from annotation.core.base import Measure, RatingsNeeded
from annotation.core.errors import InputError
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.costs import Prices
from annotation.llm.judges import judge_label
from annotation.llm.names import parse_model
from annotation.play.plan import judge_apart
from annotation.play.playing import rehearse
from annotation.play.work import likely_cost
from annotation.questions.contrasts import format_value
from annotation.questions.leads import YARDSTICKS, league_intervals
from annotation.questions.wording import dollars, measure_figure
from annotation.reports.blocks import Chart, Table
from annotation.reports.comparison.exhibits import interval_chart
from annotation.reports.comparison.tables import (
    LATER_NOTE,
    NO_RUN,
    difference_cell,
    dropouts_cell,
    judges_cell,
    panel_cell,
    played_cell,
)
from annotation.reports.naming import readable_names
from annotation.stats.contrast import of_pairs
from annotation.stats.difference import Difference
from annotation.stats.estimate import Estimate

TOO_FEW_READ = "Too few read"


def scoring_basis(found: Comparison, measure: Measure) -> str:
    """Say what a league's figures rest on: "panel", "one judge" or "several judges"."""
    if by_panel(found, measure, None):
        return "panel"
    return "several judges" if len(found.judges) > 1 else "one judge"


def league_chart(found: Comparison, measure: Measure, version: str | None) -> Chart:
    return interval_chart(league_intervals(found, measure, version))


def league_table(whole: Findings, found: Comparison, measure: Measure, first: str | None) -> Table:
    """Tabulate every player's figure in each version, by the judge and by the panel.

    The rows follow the judge's ranking in the version `first`, or with None in all versions.
    """
    columns: dict[str, dict[str, str]] = {}
    for version in found.versions:
        name, read = found.cut_label(version).capitalize(), by_panel(found, measure, version)
        players = [one for one in found.playing(version) if one.kind != "practice"]
        columns[f"{name}, by the judge" if read else name] = {
            one.label: _cell(measure, one) for one in players
        }
        if read:
            cells = {
                label: panel_cell(rate) if rate.by_panel else TOO_FEW_READ
                for label, rate in read.rates.items()
            }
            columns[f"{name}, by the panel"] = cells
        if read and whole.truth:
            columns[f"{name}, in truth" if len(found.versions) > 1 else "In truth"] = {
                p.label: format_value(measure, whole.true_mean(p.runs, measure)) for p in players
            }
    rows = [
        [
            one.label,
            *(own.get(one.label, "—") for own in columns.values()),
            played_cell(found, one.label),
            judges_cell(one.judges()) if len(found.judges) > 1 else "",
        ]
        for one in _in_order(found, measure, first)
        if one.runs
    ]
    rows += [[one.label, NO_RUN, *[""] * (len(columns) + 1)] for one in found.absent]
    blank = [""] * (len(columns) + 1)
    rows += [
        [f"{name} (yardstick)", f"{measure_figure(measure, own)}, n = {own.n:,}", *blank]
        for name, own in found.yardsticks(measure).items()
    ]
    notes = ["In brackets: 95% intervals.", *([YARDSTICKS] if found.yardsticks(measure) else [])]
    if len(found.judges) == 1 and found.judge:
        notes.append(f"The judge is {judge_label(found.judge)}.")
    if measure.forfeit is not None and any(one.dropouts for one in found.players):
        notes.append("A refusal or a give-up counts as an attempt that did not pass.")
    if found.latecomers:
        notes.append(LATER_NOTE)
    edition = f" ({found.edition})" if found.edition else ""
    case = f"{found.loaded.scenario.title}{edition}{in_words(found.options)}"
    title = f"{measure.label}: every player in {case}"
    return Table(title, ["Player", *columns, "Played", "Judge"], rows, [" ".join(notes)])


def shown_values(found: Comparison) -> dict[str, float | None]:
    """Map each run's id to the value that it adds to its player's figure in `league_table`.

    That is the panel-corrected value where its version has one, and otherwise the judge's.
    """
    measure = found.reported[0]
    values = {one.run.id: one.measures.get(measure.name) for one in found.runs}
    for read in filter(None, (by_panel(found, measure, version) for version in found.versions)):
        values |= {run: rate.shown(run) for rate in read.rates.values() for run in rate.values}
    return values


def _in_order(found: Comparison, measure: Measure, version: str | None) -> list[Pool]:
    """Return the players, less practice runs, in the judge's ranking, with the unranked last."""
    places = {row.label: n for n, row in enumerate(ranking(found, measure, version).rows)}
    players = [one for one in (*found.players, *found.absent) if one.kind != "practice"]
    return sorted(players, key=lambda one: places.get(one.label, len(places)))


def _cell(measure: Measure, player: Pool) -> str:
    own = player.estimate(measure)
    said = f"{measure_figure(measure, own)}, n = {own.n:,}" if own.n else "—"
    return "\n".join(filter(None, [said, dropouts_cell(player, measure)]))


def league_json(found: Comparison, measure: Measure) -> Iterator[dict[str, Any]]:
    """Yield a row of JSON data for each player of a league, overall and by version."""
    read = {cut: by_panel(found, measure, cut) for cut in (None, *found.versions)}
    cuts = {
        cut: {row.label: row for row in (own.ranking if own else ranking(found, measure, cut)).rows}
        for cut, own in read.items()
    }
    players = _in_order(found, measure, None)
    names = readable_names(one.label for one in players)
    judged = "several judges" if len(found.judges) > 1 else "one judge"

    def figure(one: Pool, version: str | None) -> dict[str, Any]:
        row, own, panel = cuts[version].get(one.label), one.of_version(version), read[version]
        return {
            **vars(row.estimate if row else Estimate(0, note=NO_RUN)),
            "runs": len(own.runs),
            "groups": row.letters if row else (),
            "basis": "panel" if row and panel and panel.rates[one.label].by_panel else judged,
            "by_judge": vars(own.estimate(measure)),
            "dropouts": len(own.dropouts),
            "without_dropouts": vars(own.finished.estimate(measure)),
        }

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
            "measure": measure.name,
            "yardsticks": {name: vars(own) for name, own in found.yardsticks(measure).items()},
            **figure(one, None),
            "versions": {version: figure(one, version) for version in found.versions},
        }


@dataclass(frozen=True)
class JudgeGap:
    """How far two judges' outcomes differ on the runs that both have read."""

    judges: tuple[str, str]
    runs: int
    differ: int
    #: In the rate of passes, the first less the second.
    difference: Difference


@dataclass(frozen=True)
class JudgeSplit:
    """A league whose players had different judges: how those differ, and how to settle it."""

    league: Comparison
    gaps: Sequence[JudgeGap]
    #: A judge from none of the players' companies, the runs that it has yet to read, and its price.
    judge: str | None
    runs: int
    cost: float | None

    @property
    def in_words(self) -> str:
        judges, measure = self.league.judges, self.league.loaded.game.reported[0]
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
        """The command line that would rejudge the league's final texts with a single judge."""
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


def judge_split(found: Findings, league: Comparison) -> JudgeSplit | None:
    """Measure how far a league's judges disagree, or return None if it has fewer than two."""
    loaded, own = league.loaded, {one.run.id for one in league.runs if one.score}
    judges = list(dict.fromkeys(str(one.judge) for one in league.runs if one.rests_on_scores))
    if len(judges) < 2:
        return None
    read: dict[str, dict[str, bool]] = defaultdict(dict)
    for one in (one for each in pool(found.scored, "judge") for one in each.runs):
        is_here = one.run.scenario_hash == loaded.hash and one.version in league.versions
        if is_here and loaded.settles(one.version, one.run.terms.seed):
            read[str(one.judge)][one.run.id] = one.passed
    gaps = []
    for first, second in combinations(judges, 2):
        nets = [read[first][run] - read[second][run] for run in read[first] if run in read[second]]
        gap = of_pairs(nets, range(len(nets)), is_rate=True)
        gaps.append(JudgeGap((first, second), len(nets), sum(map(abs, nets)), gap))
    judge = judge_apart([one.label for one in league.of_kind("model")], judges)
    runs = len(own - {one.run.id for one in found.scored if one.judge == judge})
    return JudgeSplit(league, gaps, judge, runs, _cost(league, judge, runs) if judge else None)


def _cost(league: Comparison, judge: str, runs: int) -> float | None:
    """Estimate the dollars for `judge` to read the final texts of so many runs. None if unknown."""
    try:
        needs = rehearse(league.loaded, league.options, league.versions[0])
        model = parse_model(judge)
    except InputError:
        return None
    *_, last = (prompt for _, need, prompt in needs if isinstance(need, RatingsNeeded))
    each = likely_cost(Prices({}), model, last)
    return each and each * model.settings.samples * runs
