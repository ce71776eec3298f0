"""The one table that a file holds, of ratings or of texts."""

from collections.abc import Iterable
from functools import partial

from annotation.errors import InputError
from annotation.exchange.columns import Hints, Table, merit, table_of
from annotation.exchange.grids import Grid, read_grids
from annotation.exchange.label_studio import is_label_studio, label_studio_table
from annotation.exchange.qualtrics import qualtrics_table
from annotation.exchange.sources import Source
from annotation.spelling import fold


def grids_of(source: Source, hints: Hints) -> list[Grid]:
    return read_grids(source, partial(merit, hints=hints))


def is_tabular(source: Source) -> bool:
    return not (source.suffix in {".json", ".jsonl"} and is_label_studio(source))


def read_table(source: Source, hints: Hints, grids: list[Grid] | None = None) -> Table:
    if not is_tabular(source):
        return label_studio_table(source, hints)
    grids = grids or grids_of(source, hints)
    if hints.sheet and source.is_zip:
        names = ", ".join(grid.sheet for grid in grids)
        if not (grids := [grid for grid in grids if fold(grid.sheet) == fold(hints.sheet)]):
            raise InputError(f"{source.name} has no sheet '{hints.sheet}'. It has: {names}.")
    tables = [
        qualtrics_table(grid, hints, source.name) or table_of(grid, hints, source.name)
        for grid in grids or [Grid()]
    ]
    best = max(map(_worth, tables))
    tables = [table for table in tables if _worth(table) == best][: None if best[1] else 1]
    table = tables[0] if len(tables) == 1 else _joined(source, tables)
    if len(grids) > 1:
        table.notes.insert(0, f"Read from the sheet {', '.join(repr(t.sheet) for t in tables)}.")
    for number, row in zip(table.numbers, table.rows, strict=True):
        if len(row) > len(table.header) and "".join(row[len(table.header) :]).strip():
            raise InputError(
                f"{source.name}, row {number}: it has more cells than the header. Does a value "
                "hold an unquoted comma?"
            )
    return table


def require_used(hints: Hints, tables: Iterable[Table]) -> None:
    """A correction that fits no column would otherwise change nothing, and say nothing."""
    known = {fold(header) for table in tables for header in (*table.header, *table.fields)}
    for header in hints.columns:
        if fold(header) not in known:
            raise InputError(f"No table has a column '{header}'.")


def _worth(table: Table) -> tuple[bool, int, bool]:
    roles = set(table.roles)
    keys = len(roles & {"item", "rater", "text"}) + bool("value" in roles or table.answers)
    return "question_hash" in roles, min(keys, 2) // 2 * bool(table.rows), bool(table.rows)


def _joined(source: Source, tables: list[Table]) -> Table:
    """A sheet for each rater. Any other set of sheets could mean several things."""
    first = tables[0]
    alike = all(table.header == first.header for table in tables)
    if not alike or "rater" in first.roles or not {"item", "value"} <= set(first.roles):
        names = ", ".join(f"'{table.sheet}'" for table in tables)
        raise InputError(f"{source.name} has tables on the sheets {names}. Name the sheet to read.")
    rows = [[table.sheet, *row] for table in tables for row in table.rows]
    numbers = [number for table in tables for number in table.numbers]
    note = "Each sheet is one rater's."
    return Table("", ["Sheet", *first.header], ["rater", *first.roles], rows, numbers, [note])
