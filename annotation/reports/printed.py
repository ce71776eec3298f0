"""A document's content in order, apart from any file format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from annotation.reports.blocks import (
    AnswerBlock,
    Block,
    Chart,
    Detail,
    Quotation,
    RunLinks,
    Table,
    Words,
    unfolded,
)
from annotation.study.store import day_in_words

Printed = Words | Quotation | Table | Chart | AnswerBlock


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Printed]


@dataclass(frozen=True)
class Document:
    """A report or a protocol as sections of blocks, ready to be written in any file format."""

    kind: str
    title: str
    date: str
    sections: Sequence[Section]
    #: A file of its own, whose tables and figures are numbered on from these.
    supplement: Sequence[Section] = ()
    #: By a model's identifier, what its charts call it.
    names: Mapping[str, str] = field(default_factory=dict)
    #: It is of a rehearsal, and says so on every page, table and chart.
    simulated: bool = False
    #: All else, which comes only with the tables and charts as files.
    appendix: Sequence[Section] = ()

    def tables(self) -> list[Table]:
        return tables_in([*self.sections, *self.supplement, *self.appendix])

    def charts(self) -> list[Chart]:
        return charts_in([*self.sections, *self.supplement, *self.appendix])


def tables_in(sections: Iterable[Section]) -> list[Table]:
    return [block for one in sections for block in one.blocks if isinstance(block, Table)]


def charts_in(sections: Iterable[Section]) -> list[Chart]:
    shown = (b.chart if isinstance(b, AnswerBlock) else b for one in sections for b in one.blocks)
    return [block for block in shown if isinstance(block, Chart)]


def words_in(block: Printed) -> str:
    """Give what a reader reads of a block, apart from the labels inside a chart."""
    match block:
        case Words():
            parts = [block.lead, block.text]
        case Quotation():
            parts = [block.words, block.about]
        case Table():
            cells = (cell for row in block.rows for cell in row)
            parts = [block.title, *block.trimmed().header, *cells, *block.notes]
        case Chart():
            parts = [block.table.title, block.caption]
        case AnswerBlock():
            parts = [block.question, block.sentence, block.truth, block.note]
    return " ".join(parts)


def length_of(one: Section) -> int:
    """Count a section's words."""
    return len(" ".join([one.title, *map(words_in, one.blocks)]).split())


def today() -> str:
    return day_in_words(datetime.now(UTC))


def section(
    title: str, blocks: Sequence[Block], terms: str = "", rename: Callable[[str], str] = str
) -> Section:
    """Build a printable section from blocks, without what is folded, and with `rename` applied.

    A table or a chart may be used alone, so `terms` is added to the notes or caption of each.
    """
    return Section(rename(title), [_renamed(block, rename) for block in _printed(blocks, terms)])


def folded_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield what a page folds away: the blocks of each `Detail`, and the table of each chart."""
    for block in (one.chart if isinstance(one, AnswerBlock) else one for one in blocks):
        if isinstance(block, Detail):
            yield from block.blocks
        elif isinstance(block, Chart) and block.draw and not block.repeats:
            yield replace(block.table, notes=["In brackets: 95% intervals."])


def _printed(blocks: Sequence[Block], terms: str) -> Iterator[Printed]:
    """Yield blocks fit to print: no links or folds, wide tables split, undrawn charts as tables."""
    for block in unfolded(blocks, detail=False):
        if isinstance(block, Chart) and block.draw:
            yield replace(block, caption=f"{block.caption} {terms}".strip())
        elif isinstance(block, Chart):
            yield from _printed([replace(block.table, notes=[block.caption])], terms)
        elif isinstance(block, Table):
            yield from replace(block, notes=[*block.notes, *filter(None, [terms])]).parts()
        elif not isinstance(block, RunLinks):
            yield block


def _renamed(block: Printed, rename: Callable[[str], str]) -> Printed:
    def table(one: Table) -> Table:
        header, notes, *rows = ([*map(rename, row)] for row in (one.header, one.notes, *one.rows))
        return Table(rename(one.title), header, rows, notes)

    def chart(one: Chart) -> Chart:
        return replace(one, table=table(one.table), caption=rename(one.caption))

    match block:
        case Words():
            return replace(block, text=rename(block.text))
        case Quotation():
            return replace(block, about=rename(block.about))
        case Table():
            return table(block)
        case Chart():
            return chart(block)
    drawn = chart(block.chart) if block.chart and block.chart.draw else None
    return replace(block.renamed(rename), chart=drawn)
