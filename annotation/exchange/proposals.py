"""Show the user how a table would be read, and wait for their acceptance if it is in doubt."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from annotation.core.errors import InputError, Message, joined
from annotation.core.prose import count
from annotation.core.spelling import meanings
from annotation.exchange import rating_tables
from annotation.exchange.columns import ANSWERS, FILE, IGNORE, HeadedTable, Hints
from annotation.exchange.layouts import TableLayout
from annotation.exchange.names import role_named
from annotation.exchange.rating_tables import ONLY_QUESTION, RatingTable, UnsureRaterError
from annotation.exchange.sources import Source
from annotation.exchange.tables import read_table, require_used
from annotation.reports.blocks import Table

SHOWN = 5
_UNUSED = (FILE, IGNORE)


@dataclass
class TableReading:
    """A table's first rows and roles, and what follows from them. With doubts, it is a proposal."""

    file: str
    doubts: list[str]
    columns: dict[str, str]
    first_rows: list[list[str]]
    layout: TableLayout
    items: int = 0
    raters: int = 0
    ratings: int = 0
    #: Each question's levels.
    questions: dict[str, list[str]] = field(default_factory=dict)
    #: Why nothing follows, if the ratings cannot be read in this way.
    problem: str = ""
    #: Each row is an output, so each column of answers is a question.
    of_outputs: bool = False

    @classmethod
    def of(cls, table: HeadedTable) -> "TableReading":
        rows = zip(*(column.cells[:SHOWN] for column in table.columns), strict=True)
        first = [[" ".join(cell[:200].split())[:60] for cell in row] for row in rows]
        roles = {column.name: column.role for column in table.columns}
        return cls(table.file, table.doubts, roles, first, TableLayout.of(table))

    @property
    def why(self) -> str:
        """The first few doubts about the table, as one text."""
        more = [f"And {count(len(self.doubts) - 6, 'more doubt')}."] if self.doubts[6:] else []
        return " ".join([*self.doubts[:6], *more])

    @property
    def sentence(self) -> str:
        """The counts and levels that this reading gives, in words."""

        def scale(levels: list[str]) -> str:
            shown = levels if len(levels) <= 12 else [*levels[:3], "…", *levels[-3:]]
            return ", ".join(level[:40] for level in shown)

        numbers = {"item": self.items, "rater": self.raters, "question": len(self.questions)}
        sizes = ", ".join(count(number, noun) for noun, number in numbers.items())
        asked = list(self.questions.items())[:8]
        levels = (f"The levels of '{name[:60]}' are {scale(own)}." for name, own in asked)
        return " ".join([f"That gives {sizes} and {count(self.ratings, 'rating')}.", *levels])

    @property
    def message(self) -> Message:
        return joined(f"{self.file} is not read yet.", self.why, self.problem or self.sentence)

    @property
    def named(self) -> dict[str, str]:
        """The roles that must be named, for the table to be read in this way with no doubt."""
        own = {header: role for header, role in self.columns.items() if (header, role) != _UNUSED}
        if list(own.values()).count(ANSWERS) > 12:
            return {header: role for header, role in own.items() if role != ANSWERS} | {
                "*": ANSWERS
            }
        return {
            header: role for header, role in own.items() if role != IGNORE or role_named(header)
        }

    @property
    def command(self) -> list[str]:
        """The command-line options that would read the table in this way."""
        options = [word for h, role in self.named.items() for word in ("--column", f"{h}={role}")]
        for name, value in (("--rows", self.layout.rows), ("--headers", self.layout.headers)):
            options += [name, value] if value else []
        return options

    def table(self) -> Table:
        """Tabulate the first rows under their roles. The file's name is a column only if read."""
        places = [n for n, column in enumerate(self.columns.items()) if column != _UNUSED]
        rows = [list(self.columns.values()), [h[:60] for h in self.columns], *self.first_rows]
        roles, *rest = ([row[n] for n in places[:21]] for row in rows)
        notes = [f"And {count(len(places) - 21, 'more column')}."] if len(places) > 21 else []
        return Table(f"A proposal for {self.file}", roles, rest, notes, wide=True)

    def as_json(self) -> dict[str, Any]:
        own = {
            name: value
            for name, value in vars(self).items()
            if name not in {"layout", "of_outputs"}
        }
        return own | {"problem": self.problem or None, "options": self.command}


def summarise_table(table: HeadedTable, hints: Hints) -> tuple[TableReading, RatingTable | None]:
    """Return a summary of how a table reads, and its ratings.

    The ratings are None if a table in doubt cannot be read, and the summary then says why.
    """
    reading = TableReading.of(table)
    try:
        found = rating_tables.ratings_of(table, hints)
    except InputError as error:
        if not table.doubts or (hints.yes and isinstance(error, UnsureRaterError)):
            raise
        return replace(reading, problem=error.message), None
    rows = found.for_agreement()
    rows = rows if "question" in rows else rows.assign(question=ONLY_QUESTION)
    for question, own in rows.groupby("question", sort=False)["value"]:
        cells = own.value_counts()
        keys = meanings(list(cells.index), hints.levels)
        reading.ratings += sum(n for n, key in zip(cells, keys, strict=True) if key is not None)
        levels = sorted({*keys} - {None}, key=lambda key: (isinstance(key, str), key))
        reading.questions[str(question)] = [k if isinstance(k, str) else f"{k:g}" for k in levels]
    return replace(reading, items=rows["item"].nunique(), raters=rows["rater"].nunique()), found


class ProposalError(InputError):
    """An import that waits for the user to accept or correct how its tables would be read."""

    def __init__(self, readings: Sequence[TableReading], how: str = "") -> None:
        """Word the proposals. `how` says how to go on, in place of a command's options."""
        self.readings = list(readings)
        page = joined(*(one.message for one in readings[:SHOWN]), "Check each role below.").on_page
        super().__init__(
            command=f"{self.readings[0].message} {how}" if how else self.command(), page=page
        )

    def command(self) -> str:
        """Word the proposals for the command line, each with the options that would confirm it."""
        lines = []
        for one in self.readings[:SHOWN]:
            lines += [one.message, f"As options: {' '.join(map(_quoted, one.command))}"]
        if self.readings[SHOWN:]:
            lines.append(f"And {count(len(self.readings) - SHOWN, 'more file')}.")
        fine = not any(one.problem for one in self.readings)
        accept = "If that is right, add --yes. " if fine else ""
        return "\n".join([*lines, f"{accept}To correct it, give those options with your changes."])

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"proposals": [one.as_json() for one in self.readings]}


def _quoted(word: str) -> str:
    """Quote a word for a shell, in double quotes where those are safe, since Windows needs them."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`!\\') else f'"{word}"'


def ratings_in(
    source: Source, hints: Hints, layouts: Mapping[str, TableLayout]
) -> tuple[HeadedTable, RatingTable]:
    """Read one file's ratings with no study, or raise the proposal for them."""
    table = read_table(source, hints, layouts)
    require_used(hints, [table])
    reading, found = summarise_table(table, hints)
    if found is None or (table.doubts and not hints.yes):
        raise ProposalError([reading])
    rating_tables.require_raters(hints, found.raters)
    return table, found


def require_agreed(readings: Sequence[TableReading], hints: Hints) -> None:
    """Raise ProposalError for tables in doubt that are not accepted, or that give no ratings."""
    if waiting := [one for one in readings if one.doubts and (one.problem or not hints.yes)]:
        raise ProposalError(waiting)
