"""The front page: the report's own sections, with bars and quotations that lead to their runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from annotation.analysis.scored import ScoredRun
from annotation.analysis.verdict import Judged
from annotation.llm.judges import judge_label
from annotation.questions.result import Intervals
from annotation.reports.blocks import AnswerBlock, Chart, Quotation, Table, Words
from annotation.reports.comparison.league import league_table
from annotation.reports.printed import Document, Printed
from annotation.reports.site.bars import Axis, Bar
from annotation.reports.site.catalogue import RunIndex
from annotation.reports.site.league import League, league


@dataclass(frozen=True)
class FigureRow:
    """One row of a front-page chart, with a link to the runs behind it."""

    label: str
    apart: bool
    #: The judge's, and any of the panel's.
    bars: Sequence[Bar]
    #: Empty for a figure that is not made of runs.
    page: str


@dataclass(frozen=True)
class Figure:
    """A bar chart on the front page, beside the answer to a research question."""

    title: str
    caption: str
    axis: Axis
    #: Where the dashed line is, along the axis.
    line: float | None
    rows: Sequence[FigureRow]
    by_panel: bool


@dataclass(frozen=True)
class SiteFinding:
    """The answer to a research question on the front page, with its chart."""

    answer: AnswerBlock
    figure: Figure | None


@dataclass(frozen=True)
class Quoted:
    """A quotation on the front page, with the path of its run's page."""

    quotation: Quotation
    page: str


Shown = Words | Table | SiteFinding | Quoted | League


@dataclass(frozen=True)
class Part:
    """A section of the front page."""

    title: str
    blocks: list[Shown]

    @property
    def quotes(self) -> bool:
        """Whether the section has any quotation."""
        return any(isinstance(block, Quoted) for block in self.blocks)


class FrontPage:
    """Turns the report's sections into those of the site's front page."""

    def __init__(self, catalogue: RunIndex, measure: str | None) -> None:
        self._catalogue, self._discretion = catalogue, catalogue.discretion
        found = catalogue.found
        #: Each under the title of the report's table that it stands in for.
        self._leagues = [
            (
                catalogue.rename(league_table(found, one, one.measure(measure), None).title),
                league(catalogue, one, measure),
            )
            for one in found.leagues
        ]

    def parts(self, document: Document) -> list[Part]:
        """Return the front page's sections: the report's, with any leagues that it left out."""
        parts = [Part(one.title, self._section(one.blocks)) for one in document.sections]
        rest = [one for _, one in self._leagues if one.rows]
        for part in (one for one in reversed(parts) if League in map(type, one.blocks)):
            part.blocks.extend(rest)
            break
        else:
            parts.insert(1, Part("Every player", [*rest]))
        return [one for one in parts if one.blocks]

    def _section(self, blocks: Sequence[Printed]) -> list[Shown]:
        """Convert a report section's blocks, dropping prose that would give hidden rules away."""
        shown = [one for block in blocks for one in self._shown(block)]
        kinds = {*map(type, blocks), *map(type, shown)}
        if self._discretion.waiting and kinds & {Quotation, League} and AnswerBlock not in kinds:
            # The words around quotations and leagues explain them, and so give the rules away.
            return [one for one in shown if isinstance(one, League)]
        return shown

    def _shown(self, block: Printed) -> Iterator[Shown]:
        """Yield the front page's form of one block of the report, redacted, or nothing."""
        prose = self._discretion.prose
        match block:
            case Words():
                if text := prose(block.text):
                    yield replace(block, text=text)
            case AnswerBlock():
                yield SiteFinding(block.renamed(prose), self._figure(block))
            case Quotation():
                yield from self._quoted(block)
            case Table() if block.title in (titles := [title for title, _ in self._leagues]):
                yield self._leagues.pop(titles.index(block.title))[1]
            case Table():
                yield from self._table(block.trimmed())
            case Chart():
                yield from self._table(replace(block.table, notes=[block.caption]).trimmed())

    def _table(self, table: Table) -> Iterator[Table]:
        """Yield a table less the rows that reveal hidden rules, or nothing if its header does."""
        prose, alias = self._discretion.prose, self._discretion.with_aliases

        def is_whole(row: Sequence[str]) -> bool:
            return not self._discretion.waiting or all(prose(one) == alias(one) for one in row)

        rows = [list(map(prose, row)) for row in table.rows if is_whole(row)]
        if rows and is_whole([table.title, *table.header]):
            header, notes = list(map(prose, table.header)), list(map(prose, table.notes))
            yield Table(prose(table.title), header, rows, notes)

    def _quoted(self, block: Quotation) -> Iterator[Quoted]:
        """Give a quotation with its run's page, unless that run or those words are private."""
        runs = self._catalogue.runs
        starts = tuple(re.findall(r"\brun ([\w-]{6,})", block.about))
        named = [one for run, one in runs.items() if run.startswith(starts)]
        pages = [self._catalogue.page_of(one) for one in named]
        if all(pages) and self._discretion.may_quote(block.words):
            about = self._discretion.prose(block.about)
            yield Quoted(replace(block, about=about), pages[0] if pages else "")

    def _figure(self, answer: AnswerBlock) -> Figure | None:
        if not (given := answer.figure):
            return None
        lines = [] if given.line is None else [given.line]
        figures = [*given.figures.values(), *given.by_panel.values()]
        axis = Axis.holding(figures, *lines, percent=given.percent)
        rows = [
            self._row(answer, given, axis, label)
            for label, one in given.figures.items()
            if one.value is not None and self._words(label)
        ]
        line = axis.place(lines[0]) if lines else None
        title, caption = self._words(given.title), self._words(given.caption)
        return Figure(title, caption, axis, line, rows, bool(given.by_panel)) if rows else None

    def _row(self, answer: AnswerBlock, given: Intervals, axis: Axis, label: str) -> FigureRow:
        catalogue, bars = self._catalogue, [axis.bar(given.figures[label])]
        if label in given.by_panel:
            bars.append(axis.bar(given.by_panel[label], by_panel=True))
        name, page = self._words(label), ""
        if runs := self._runs(given, label):
            about = f"{self._words(given.title)}: {bars[0].words} {bars[0].interval}."
            about += "".join(f" By the panel: {one.words} {one.interval}." for one in bars[1:])
            page = catalogue.list_of(name, about, runs, answer.data.get("measure"))
        return FigureRow(name, label in given.apart, bars, page)

    def _runs(self, given: Intervals, label: str) -> list[ScoredRun]:
        """Give the runs of a row. A judge's own row has them as that judge read them."""
        runs = self._catalogue.runs
        for verdict in self._catalogue.found.verdicts:
            if verdict.estimate == given.figures[label] and judge_label(verdict.judge) in label:
                own = (run for run in given.runs.get(label, verdict.order) if run in runs)
                return [_as_read(runs[run], verdict.judged.get(run)) for run in own]
        return [runs[run] for run in given.runs.get(label, ())]

    def _words(self, words: str) -> str:
        """Return a label with models under their readable names, redacted for the site."""
        return self._discretion.prose(self._catalogue.rename(words))


def _as_read(one: ScoredRun, judged: Judged | None) -> ScoredRun:
    """Give a run with another judge's outcome, or with none if that judge has not read it."""
    measures = {one.loaded.game.reported[0].name: float(judged.passed) if judged else None}
    return replace(one, score=one.score and one.score | {"measures": measures})
