"""The blocks that findings are made of, which a page, a terminal and the report each render."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import altair as alt

    from annotation.questions.result import Intervals
    from annotation.study.runs import Run

#: As many columns as fit across a terminal or a printed page, beside the first.
_COLUMNS = 4
ADVICE = "advice"

#: On every chart of a rehearsal, in Vega-Lite's terms.
SIMULATED_TITLE = {"text": "Simulated", "anchor": "end", "color": "#9a4300", "fontSize": 11}


@dataclass(frozen=True)
class Words:
    """A heading or a paragraph of text."""

    text: str
    style: Literal["heading", "plain", "note", "finding", "caution"] = "plain"
    #: Of a finding on a judge, its verdict. `ADVICE` is for the researcher, and is in no report.
    tone: str = ""
    #: A heading that the paragraph runs on from.
    lead: str = ""


@dataclass(frozen=True)
class Quotation:
    """Words that are set off as a quotation, with a line `about` where they come from."""

    words: str
    about: str


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    #: It may have more columns than fit.
    wide: bool = False

    def trimmed(self) -> "Table":
        """Return this table without the columns that are empty in every row."""
        return self._of([n for n in range(len(self.header)) if any(row[n] for row in self.rows)])

    def parts(self) -> Iterator["Table"]:
        """Split a wide table into parts that fit a page, each repeating the first column."""
        last = len(self.header)
        starts = range(1, last, _COLUMNS if self.wide else last)
        for number, start in enumerate(starts, 1):
            which = f" ({number} of {len(starts)})" if len(starts) > 1 else ""
            yield self._of([0, *range(start, min(last, start + starts.step))], which)

    def _of(self, columns: Sequence[int], more: str = "") -> "Table":
        """Return a table of just these columns, with `more` added to its title."""
        header, *rows = ([row[n] for n in columns] for row in (self.header, *self.rows))
        return Table(self.title + more, header, rows, self.notes, self.wide)


@dataclass(frozen=True)
class BarRuns:
    """The runs behind one bar of a chart, which a click on the bar lists."""

    label: str
    runs: Sequence["Run"]


@dataclass(frozen=True)
class Chart:
    """A chart that is drawn on demand, with its figures as a table, which a terminal shows."""

    #: Unique among those shown together.
    name: str
    table: Table
    caption: str
    #: None if there is nothing to draw. Altair is slow to load, so it is drawn only if shown.
    draw: "Callable[[], alt.LayerChart] | None"
    #: By the marks' field `bar`.
    bars: Mapping[str, BarRuns] = field(default_factory=dict)
    #: A table that follows has the same figures, so its own is not shown.
    repeats: bool = False


@dataclass(frozen=True)
class AnswerBlock:
    """The answer to one research question. Its sentence stands without the note and the chart."""

    key: str
    question: str
    sentence: str
    note: str = ""
    chart: Chart | None = None
    #: Its figures, as JSON data.
    data: Mapping[str, Any] = field(default_factory=dict)
    #: In a rehearsal, what is really so.
    truth: str = ""
    #: What the chart draws, with the runs behind each row.
    figure: "Intervals | None" = None

    def renamed(self, rename: Callable[[str], str]) -> "AnswerBlock":
        """Return a copy with `rename` applied to its sentence, note and truth."""
        sentence, note, truth = map(rename, (self.sentence, self.note, self.truth))
        return replace(self, sentence=sentence, note=note, truth=truth)

    def as_json(self) -> dict[str, Any]:
        said = {"question": self.key, "asks": self.question, "summary": self.sentence}
        return {**self.data, **said, "note": self.note, "truth": self.truth or None}


@dataclass(frozen=True)
class RunLinks:
    run_ids: Sequence[str]


@dataclass(frozen=True)
class Detail:
    """Blocks that are shown on request: folded on a page, and left out of the report's body."""

    title: str
    blocks: Sequence["Block"]


Block = Words | Quotation | Table | Chart | AnswerBlock | RunLinks | Detail


def unfolded(
    blocks: Sequence[Block], *, detail: bool
) -> Iterator[Words | Quotation | Table | Chart | AnswerBlock | RunLinks]:
    """Yield the blocks less empty tables, opening each `Detail` if `detail`, else dropping it."""
    for block in blocks:
        if isinstance(block, Detail):
            yield from unfolded(block.blocks if detail else (), detail=detail)
        elif not isinstance(block, Table) or block.rows:
            yield block
