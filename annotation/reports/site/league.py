"""A league as a table that sorts, in which every figure leads to its runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.analysis.findings import Comparison
from annotation.analysis.league import by_panel
from annotation.analysis.ranking import ranking
from annotation.analysis.scored import Pool
from annotation.core.base import Measure
from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.judges import judge_label
from annotation.questions.caveats import grave_caveats
from annotation.questions.leads import YARDSTICKS, yardsticks_in_words
from annotation.reports.comparison.tables import dropouts_cell
from annotation.reports.site.bars import Axis, Bar
from annotation.reports.site.catalogue import RunIndex, days_played
from annotation.stats.estimate import Estimate


@dataclass(frozen=True)
class Cell:
    """One player's figure in one column of a league, with a link to the runs behind it."""

    bar: Bar
    note: str
    page: str


@dataclass(frozen=True)
class LeagueRow:
    """One player's row of a league on the site."""

    player: str
    is_people: bool
    page: str
    runs: int
    #: In words, and the last day as an ISO date.
    played: tuple[str, str]
    #: Named only where the players had different judges.
    judge: str
    cells: Sequence[Cell | None]


@dataclass(frozen=True)
class League:
    """The site's sortable table of every player of one scenario and its options."""

    title: str
    measure: str
    columns: Sequence[str]
    rows: Sequence[LeagueRow]
    notes: Sequence[str]


@dataclass(frozen=True)
class _Column:
    """The players' figures in one version, by the judge or by the panel."""

    version: str
    title: str
    #: By player.
    figures: dict[str, Estimate]
    by_panel: bool = False


def league(catalogue: RunIndex, found: Comparison, name: str | None) -> League:
    """Build the site's table of every player on the measure `name`, in the judge's order.

    Each version has a column by the judge, and one by the panel where that can differ.
    """
    measure, rename = found.measure(name), catalogue.rename
    columns = _columns(catalogue, found, measure)
    figures = (one for column in columns for one in column.figures.values())
    axis = Axis.holding(figures, percent=measure.aggregate == "rate")
    title = found.loaded.scenario.title + in_words(found.options)
    title += f" ({found.edition})" if found.edition else ""
    places = {row.label: n for n, row in enumerate(ranking(found, measure, None).rows)}
    players = [one for one in found.players if one.kind != "practice"]

    def cell(player: Pool, column: _Column) -> Cell | None:
        own = player.of_version(column.version)
        if not (estimate := column.figures.get(player.label)) or estimate.value is None:
            return None
        runs = [one for one in own.runs if one.measures.get(measure.name) is not None]
        bar = axis.bar(estimate, by_panel=column.by_panel)
        about = f"{title}. {column.title}. {measure.label}: {bar.words} {bar.interval}."
        page = catalogue.list_of(rename(player.label), about, runs, measure.name)
        note = f"{estimate.n:,} read" if column.by_panel else count(estimate.n, "run")
        dropouts = "" if column.by_panel else dropouts_cell(own, measure)
        return Cell(bar, "\n".join(filter(None, [note, dropouts])), page)

    rows = [
        LeagueRow(
            player=rename(one.label),
            is_people=one.kind == "people",
            page=catalogue.list_of(rename(one.label), f"{title}.", one.runs, measure.name),
            runs=len(one.runs),
            played=days_played(one.runs),
            judge=rename(listed(map(judge_label, one.judges()))) if len(found.judges) > 1 else "",
            cells=[cell(one, column) for column in columns],
        )
        for one in sorted(players, key=lambda one: places.get(one.label, len(places)))
    ]
    notes = [rename(note) for note in _notes(found, measure, columns)]
    return League(title, measure.label, [one.title for one in columns], rows, notes)


def _columns(catalogue: RunIndex, found: Comparison, measure: Measure) -> list[_Column]:
    columns, alias = [], catalogue.discretion.with_aliases
    names = {version: alias(found.cut_label(version).capitalize()) for version in found.versions}
    # The scenario's own order would tell the colours apart.
    for version in sorted(names, key=names.__getitem__) if catalogue.discretion.waiting else names:
        name, read = names[version], by_panel(found, measure, version)
        judged = {one.label: one.estimate(measure) for one in found.playing(version)}
        columns.append(_Column(version, f"{name}, by the judge" if read else name, judged))
        if read:
            rates = {label: rate.estimate for label, rate in read.rates.items() if rate.by_panel}
            columns.append(_Column(version, f"{name}, by the panel", rates, by_panel=True))
    return columns


def _notes(found: Comparison, measure: Measure, columns: Sequence[_Column]) -> list[str]:
    notes = ["In brackets, and as lines: 95% intervals. A higher row may be higher by chance."]
    if len(found.judges) == 1 and found.judge:
        notes.append(f"The judge is {judge_label(found.judge)}.")
    if any(one.by_panel for one in columns):
        notes.append("The panel has no figure for a player of whose runs it has read too few.")
    if measure.forfeit is not None and any(one.dropouts for one in found.players):
        notes.append("A refusal or a give-up counts as an attempt that did not pass.")
    if said := yardsticks_in_words(found, measure):
        notes += [said, YARDSTICKS]
    if absent := [one.label for one in found.absent if one.kind != "practice"]:
        notes.append(f"No run was finished by {listed(absent)}.")
    return [*notes, *grave_caveats(found)]
