"""Comparisons and rejudgings as tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.analysis.corrected import CorrectedRate
from annotation.analysis.findings import Comparison
from annotation.analysis.league import CorrectedLeague
from annotation.analysis.ranking import PeopleVersusRival, Ranking
from annotation.analysis.scored import JUDGED_BY, SETTING, Pool, Rescored, ScoredRun, pool
from annotation.core.base import Measure
from annotation.core.options import in_words
from annotation.core.prose import count
from annotation.llm.judges import judge_label
from annotation.questions.leads import GROUPS_NOTE, YARDSTICKS, yardsticks_in_words
from annotation.questions.wording import (
    cost_of,
    figure,
    head_count,
    measure_figure,
    measure_value,
    out_of,
)
from annotation.reports.blocks import Table
from annotation.stats.difference import Difference
from annotation.stats.estimate import Estimate

NO_RUN = "No finished run."
_UNEVEN = (
    "The players did not play the versions in the same proportions, so a difference here may come "
    "from the mix. Compare them within a version."
)
_ALL_READ = "Every run is settled, so the rates by the panel are plain counts."
_PART_READ = (
    "A player's runs that the panel has not settled are filled in from its own that it has, and "
    "the interval allows for that. A result that no score can change counts as settled."
)
LATER_NOTE = "A row with a date was played later than the others."
JUDGE_ONLY = "by the judge: too few read"


def ranks_table(
    found: Comparison,
    ranked: Ranking,
    measure: Measure,
    version: str | None,
    by_panel: CorrectedLeague | None = None,
) -> Table:
    """Tabulate the players' figures and rank groups, by the judge and by any `by_panel`.

    The judge's highest comes first, and players that are in no test come last.
    """
    letters = {row.label: " ".join(row.letters) for row in ranked.rows}
    panel = _by_panel(by_panel) if by_panel else {}
    places = {label: place for place, label in enumerate(letters)}
    mixed = any(one.run.terms.judge != one.judge for one in found.runs)
    rows, notes = [], [GROUPS_NOTE]
    if said := yardsticks_in_words(found, measure):
        notes += [f"{said} {YARDSTICKS}"]
    for one in sorted(found.playing(version), key=lambda c: places.get(c.label, len(places))):
        own, people = one.estimate(measure), len({each.run.player for each in one.runs})
        rows.append(
            [
                one.label,
                measure_figure(measure, own),
                _n(measure, own) + (f", by {head_count(people)}" if one.kind == "practice" else ""),
                letters.get(one.label, ""),
                *panel.get(one.label, ["", "", ""] if panel else []),
                judges_cell(one.judges()) if len(found.judges) > 1 else "",
                judges_cell(one.judges_in_play()) if mixed else "",
                played_cell(found, one.label),
                " ".join(filter(None, [own.note, dropouts_cell(one, measure)])),
            ]
        )
    rows += [[one.label, *[""] * (len(rows[0]) - 2), NO_RUN] for one in found.absent if rows]
    if mixed:
        notes.append(
            (
                f"Every score here is by {judge_label(found.judge)}. "
                if len(found.judges) == 1
                else ""
            )
            + "The judge in play is the one whose scores drove the replies that a player read."
        )
    shares = (
        [len(one.of_version(each).runs) / len(one.runs) for one in found.players]
        for each in found.versions
    )
    if version is None and any(max(column) - min(column) > 0.1 for column in shares):
        notes.append(_UNEVEN)
    if found.latecomers:
        notes.append(LATER_NOTE)
    own_columns = [f"{measure.label} (95% interval)", "Runs", "Group"]
    if by_panel:
        own_columns = ["By the judge (95% interval)", "Runs", "Group by the judge"]
        own_columns += ["By the panel (95% interval)", "Runs settled", "Group by the panel"]
        notes.insert(0, _ALL_READ if by_panel.complete else _PART_READ)
    header = ["Player", *own_columns, "Judge", "Judge in play", "Played", "Note"]
    return Table(f"{measure.label}, {found.cut_label(version)}", header, rows, notes)


def played_cell(found: Comparison, player: str) -> str:
    """Date a player's runs, if they were played later than the others'."""
    return " to ".join(dict.fromkeys(found.latecomers.get(player, ())))


def _setting(one: ScoredRun) -> str:
    """Name a run's scenario and options."""
    return one.run.scenario + in_words(one.run.terms.options)


def dropouts_cell(player: Pool, measure: Measure) -> str:
    """Say how many attempts were refused or given up, and give the figure without them."""
    if not player.dropouts:
        return ""
    said = f"{len(player.dropouts):,} {player.dropouts[0].dropout}."
    without = player.finished.estimate(measure)
    if measure.forfeit is None or not without.n:
        return said
    return f"{said} Without them: {measure_figure(measure, without)}."


def panel_cell(rate: CorrectedRate) -> str:
    """Word a panel-corrected rate, saying so if too few runs were read and it is the judge's."""
    said = figure(rate.estimate, percent=not rate.is_graded)
    return said if rate.by_panel else f"{said}, {JUDGE_ONLY}"


def _by_panel(found: CorrectedLeague) -> dict[str, list[str]]:
    """Map each player to the panel's cells of `ranks_table`: rate, runs settled and rank group."""
    return {
        row.label: [
            panel_cell(rate := found.rates[row.label]),
            f"{rate.passes.known:,} of {rate.passes.runs:,}",
            " ".join(row.letters),
        ]
        for row in found.ranking.rows
    }


def every_measure_table(found: Comparison, version: str | None) -> Table:
    players = found.playing(version)
    measures = [m for m in found.measures if any(one.values(m) for one in players)]
    rows = [[one.label, *(_cell(m, one.estimate(m)) for m in measures)] for one in players]
    header = ["Player", *(measure.label for measure in measures)]
    title = f"Every measure, {found.cut_label(version)}"
    return Table(title, header, rows, ["In brackets: 95% intervals."], wide=True)


def effort_table(pools: Sequence[Pool]) -> Table:
    """Tabulate each player's finished and failed runs, cost and unusable replies.

    A player with no call to a model and no failed or unfinished run is left out.
    """
    rows = []
    for one in pools:
        first, spent, retried = one.first, one.spent(), one.retried
        if spent.calls or one.failed or one.unfinished:
            redos = one.redos(judging=False), one.redos(judging=True)
            rows.append(
                [
                    f"{one.label} in {_setting(first)}\n{judge_label(first.judge)}",
                    f"{len(one.runs):,}"
                    + (f" ({retried} only when tried again)" if retried else ""),
                    *(f"{len(others):,}" for others in (one.failed, one.unfinished)),
                    cost_of(spent) if spent.calls else "",
                    "{} by the player, {} by the judge".format(*redos),
                ]
            )
    header = ["Player and judge", "Finished", "Failed", "Unfinished", "Cost", "Unusable replies"]
    return Table("What the runs took", header, rows)


@dataclass(frozen=True)
class RejudgedPool:
    """The same runs, as they were played and as one rejudging read them."""

    before: Pool
    after: Pool
    changed: int


def rejudged_pools(runs: Sequence[Rescored], player: str = "player") -> list[RejudgedPool]:
    """Group rejudged runs by setting, judges, version and the attribute that `player` names."""
    by_after = {id(one.after): one for one in runs}
    keys = (*SETTING, *JUDGED_BY, "run.terms.judge", "run.rubric_id", "version", player)
    return [
        RejudgedPool(
            Pool([one.before for one in own]), after, sum(bool(one.changes) for one in own)
        )
        for after in pool((one.after for one in runs), *keys)
        for own in [[by_after[id(one)] for one in after.runs]]
    ]


def rejudged_table(runs: Sequence[Rescored]) -> Table:
    """Tabulate each player's first measure before and after rejudging."""

    def cell(one: Pool) -> str:
        first, measure = one.first, one.first.loaded.game.reported[0]
        figure = measure_figure(measure.over(one.values(measure)), one.estimate(measure))
        own = ", the player's own company" if first.same_company else ""
        by = f"{judge_label(first.judge)}, rubric {first.rubric_number}{own}"
        return f"{measure.label}: {figure}\n{by}"

    rows = [
        [
            f"{one.after.label}\n{_setting(one.after.first)}, {one.after.first.version}",
            str(len(one.after.runs)),
            cell(one.before),
            cell(one.after),
            str(one.changed),
        ]
        for one in rejudged_pools(runs)
    ]
    who, before = ("Author", "At first") if _are_outputs(runs) else ("Player", "As played")
    return Table("Rejudged", [who, "Runs", before, "Rejudged", "Outcomes changed"], rows)


def _are_outputs(runs: Sequence[Rescored]) -> bool:
    return bool(runs) and all(one.after.is_output for one in runs)


def changes_table(runs: Sequence[Rescored]) -> Table:
    """List the runs whose outcome rejudging changed, with each measure before and after."""
    rows = [
        [
            one.after.run.id,
            f"{one.after.run.player}\n{_setting(one.after)}, {one.after.version}",
            "\n".join(
                f"{m.label}: {measure_value(m, before)} → {measure_value(m, after)}"
                for m, (before, after) in one.changes.items()
            ),
        ]
        for one in runs
        if one.changes
    ]
    who = "Author" if _are_outputs(runs) else "Player"
    return Table("Outcomes that change", ["Run", who, "Change"], rows)


def _cell(measure: Measure, found: Estimate) -> str:
    """Word a figure with its interval and n, or say why either is missing."""
    if found.value is None:
        return "does not apply"
    if found.ci is None:
        why = "one run" if found.n == 1 else "all alike" if "differ" in str(found.note) else ""
        return f"{found.value:z.2f} ({why or 'one person'})\n{_n(measure, found)}"
    return f"{measure_figure(measure, found)}\n{_n(measure, found)}"


def contests_table(
    found: Comparison,
    contests: Sequence[PeopleVersusRival],
    measure: Measure,
    version: str | None,
    by: str = "",
) -> Table:
    """Tabulate the difference between people and each other player, with its corrected p-value.

    `by` says whose reading it is, "judge" or "panel", once there are both.
    """

    def cell(own: Estimate) -> str:
        return f"{own.value:.0%}" if by == "panel" else _n(measure, own, with_mean=True)

    rows = [
        [
            one.rival.label,
            cell(one.people),
            cell(one.other),
            difference_cell(measure, one.difference),
            p_value(one.difference.adjusted_p),
            _finding(one),
        ]
        for one in contests
    ]
    rival = "Model" if found.of_kind("model") else "Script"
    header = ["Against", "People", rival, "Difference (95% interval)", "Corrected p", "Finding"]
    title = f"People against each {rival.lower()}: {measure.label}, {found.cut_label(version)}"
    title += f", by the {by}" if by else ""
    unit = ", in percentage points" if measure.aggregate == "rate" else ""
    note = (
        f"The difference is people less the other player{unit}. Intervals and p-values are both "
        f"corrected for {count(len(contests), 'comparison')} (Bonferroni), so an interval leaves "
        "out 0 exactly when p is below 0.05. The rank groups correct for every pair of players, "
        "and can be more cautious."
    )
    return Table(title, header, rows, [note])


def _n(measure: Measure, found: Estimate, *, with_mean: bool = False) -> str:
    """Word an estimate's sample size: as a count out of n for a rate, and otherwise as "n = 12"."""
    if measure.aggregate == "rate" and found.n:
        return out_of(found)
    return f"{found.value:z.2f}, n = {found.n:,}" if with_mean else f"n = {found.n:,}"


def judges_cell(judges: Counter[str | None]) -> str:
    """List judges one to a line, each with its count of runs if there are several."""
    return "\n".join(
        judge_label(judge) + (f": {runs:,}" if len(judges) > 1 else "")
        for judge, runs in judges.most_common()
    )


def difference_cell(measure: Measure, found: Difference) -> str:
    """Word a signed difference with its interval, in percentage points if the measure is a rate."""

    def signed(value: float) -> str:
        text = f"{value * 100:+.1f}" if measure.aggregate == "rate" else f"{value:+.2f}"
        return text.replace("-", "−") if value else "0"

    if found.value is None:
        return "—"
    span = f"{signed(found.ci[0])} to {signed(found.ci[1])}" if found.ci else "no interval"
    return f"{signed(found.value)} ({span})"


def p_value(p: float | None) -> str:
    """Format a p-value for a table, with an extra digit near 0.05."""
    if p is None:
        return "—"
    if p > 0.99:
        return "above 0.99"
    return "below 0.001" if p < 0.001 else f"{p:.4f}" if abs(p - 0.05) < 0.001 else f"{p:.3f}"


def _finding(found: PeopleVersusRival) -> str:
    """Say whether people are higher or lower than the other player, or cannot be told apart."""
    if not found.difference.clear:
        return found.difference.note or "Cannot be told apart"
    return f"People are {'higher' if (found.difference.value or 0) > 0 else 'lower'}"
