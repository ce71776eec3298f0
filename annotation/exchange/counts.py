"""What an import did and made of each file, and what a game's importer is handed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotation.core.prose import count
from annotation.exchange.columns import FILE, IGNORE, HeadedTable
from annotation.exchange.proposals import TableReading
from annotation.exchange.sources import Source
from annotation.games.registry import Part
from annotation.reports.blocks import Table
from annotation.scenarios import Loaded
from annotation.study import Study

KINDS = ("runs", "items", "ratings")


@dataclass
class FileReport:
    """How an import read one file, for the user to check."""

    file: str
    kind: str
    notes: list[str] = field(default_factory=list)
    #: A table's headers, each with its role.
    columns: dict[str, str] = field(default_factory=dict)
    #: Its first few ratings or texts, as they were read.
    sample: list[dict[str, str]] = field(default_factory=list)
    #: The first few cells under each header.
    cells: dict[str, list[str]] = field(default_factory=dict)
    #: Each is a "person" or a "judge", or "" until the user says.
    raters: dict[str, str] = field(default_factory=dict)
    reading: TableReading | None = None

    def describe(self, table: HeadedTable) -> None:
        """Record a table's roles and its first cells."""
        self.reading = TableReading.of(table)
        own = [c for c in table.columns if (c.name, c.role) != (FILE, IGNORE)]
        self.columns = {column.name: column.role for column in own}
        self.cells = {column.name: [cell[:60] for cell in column.sample[:3]] for column in own}

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"reading": self.reading and self.reading.as_json()}

    def sample_table(self) -> Table:
        header = [name.capitalize() for name in self.sample[0]] if self.sample else []
        return Table("It begins", header, [list(row.values()) for row in self.sample])


@dataclass(frozen=True)
class Discrepancy:
    """A figure that a file states, and that came out otherwise here."""

    file: str
    run: str
    measure: str
    stated: Any
    recomputed: Any


@dataclass
class ImportResult:
    """The result of an import: what it added or skipped, and how each file was read."""

    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    files: list[FileReport] = field(default_factory=list)
    differences: list[Discrepancy] = field(default_factory=list)
    #: Files of runs that were cut short. They count as skipped.
    left_out: list[str] = field(default_factory=list)
    #: Workbooks' answers that replaced earlier ones, and those that wait for a rater's choice.
    replaced: int = 0
    offered: int = 0
    #: It changed the study in any way, if only a rater's kind.
    wrote: bool = False
    #: A bundle changed runs that the study had, so it cannot be undone.
    merged: bool = False
    #: By which it can be undone.
    number: int | None = None

    def leave_out(self, file: str) -> None:
        """Record that a file's run was skipped because it was cut short."""
        self.left_out.append(file)
        self.tally("runs", new=False)

    def tally(self, kind: str, *, new: bool, number: int = 1) -> None:
        """Count records of a kind as added if `new`, and otherwise as skipped."""
        (self.added if new else self.skipped)[kind] += number

    def summary(self, *, preview: bool) -> list[str]:
        there = self.skipped - Counter(runs=len(self.left_out))
        said = {"Would add" if preview else "Added": self.added, "There already": there}
        lines = [f"{what}: {in_words(found)}." for what, found in said.items()]
        if self.replaced:
            lines.append(
                f"{'Would replace' if preview else 'Replaced'}: {count(self.replaced, 'rating')}."
            )
        if self.offered:
            lines.append(f"For their rater to choose: {count(self.offered, 'rating')}.")
        if self.left_out:
            lines.append(f"Left out as cut short: {', '.join(self.left_out)}.")
        return lines

    def differences_table(self) -> Table:
        rows = [[d.file, d.measure, str(d.stated), str(d.recomputed)] for d in self.differences]
        header = ["File", "Figure", "The file says", "Recomputed"]
        return Table("Where the recomputed results differ from the files' own", header, rows)

    def as_json(self) -> dict[str, Any]:
        return {
            "import": self.number,
            "added": {kind: self.added[kind] for kind in KINDS},
            "skipped": {kind: self.skipped[kind] for kind in KINDS},
            "replaced": {"ratings": self.replaced},
            "offered": {"ratings": self.offered},
            "left_out": self.left_out,
            "files": [one.as_json() for one in self.files],
            "differences": [vars(one) for one in self.differences],
        }


@dataclass(frozen=True)
class CandidateScenarios:
    """The scenarios that a run from elsewhere might be scored by."""

    #: The name that the user gave, and its scenario.
    asked: str | None
    named: Loaded | None
    brought: Sequence[Loaded]


@dataclass(frozen=True)
class RunFormat:
    """A reader for another study's format, in which a JSON file holds one run."""

    label: str
    holds: Callable[[Any], bool]
    read: Callable[[Source], Any]
    #: Adds what was read, and gives notes on what had to be assumed.
    add: Callable[[Study, Any, CandidateScenarios, ImportResult], list[str]]
    #: How the names begin of files that only repeat another.
    twins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Importers(Part):
    """What a game can import."""

    module = "importers"

    runs: RunFormat | None = None
    #: Gives a scenario with the products that a table lists.
    with_products: Callable[[Loaded, Source], Loaded] | None = None


def in_words(found: Counter[str]) -> str:
    """Word the counts of runs, items and ratings, as in "1 run, 2 items, 6 ratings"."""
    return ", ".join(count(found[kind], kind[:-1]) for kind in KINDS)


def undone_in_words(gone: Counter[str]) -> str:
    """Say what undoing an import removed, and what it kept."""
    if not gone:
        return "That import was undone already."
    said = f"Removed: {in_words(gone)}."
    kept = f" Kept, since they are in use: {count(gone['kept'], 'item')}."
    return said + kept if gone["kept"] else said
