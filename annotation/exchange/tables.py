"""Read the one table that a file holds, of ratings or of texts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import PurePath

from annotation.core.errors import InputError, Message
from annotation.core.prose import listed
from annotation.core.spelling import fold
from annotation.exchange import headers, platforms, records
from annotation.exchange.columns import ANSWERS, FILE, IGNORE, Column, HeadedTable, Hints
from annotation.exchange.grids import Grid, read_grids
from annotation.exchange.layouts import TableLayout
from annotation.exchange.names import SUMMARIES, role_named, simple
from annotation.exchange.roles import assign_roles
from annotation.exchange.sources import Source
from annotation.exchange.surveys import survey_in


def sheets_of(source: Source, hints: Hints) -> list[Grid]:
    """Return a workbook's sheets, or a text file as one. JSON has none."""
    is_json = source.suffix in {".json", ".jsonl"}
    return (
        []
        if is_json
        else read_grids(source, partial(headers.header_score, hints=hints)) or [Grid()]
    )


def read_table(
    source: Source, hints: Hints, layouts: Mapping[str, TableLayout], sheets: Sequence[Grid] = ()
) -> HeadedTable:
    """Read a file's table, and set every column's role. `layouts` are those known, by signature."""
    file = source.name
    if sheets := sheets or sheets_of(source, hints):
        table = _of_sheets(sheets, hints, file)
    elif signed := platforms.platform_records(found := records.records_in(source), hints, file):
        table = signed
    else:
        table = _table_in(grid := records.grid_of(found, file), hints, file)
        if grid.paths and not table.program:
            table.doubts.append("Its nested fields are made into columns.")
    table.notes += source.notes
    table.columns.append(Column(FILE, [PurePath(file).stem] * len(table.numbers), IGNORE))
    headers.tell_apart(table.columns)
    if layout := layouts.get(TableLayout.of(table).signature):
        layout.apply(table)
        said = "Its columns have the roles that were chosen for these headers."
        table.notes.append(Message(said, command="To change one, give --column HEADER=ROLE."))
    assign_roles(table, hints, settled=layout is not None)
    return table


def _table_in(grid: Grid, hints: Hints, file: str) -> HeadedTable:
    """Make a grid's table, less the means and footnotes under it."""
    table = survey_in(grid, file) or platforms.platform_in(grid, hints, file)
    table = table or headers.table_of(grid, hints, file)
    end, role = len(table.numbers), role_named(table.columns[0].name) if table.columns else ""
    summaries = {*SUMMARIES, "min", "max"} if role == "item" else SUMMARIES
    while end and len(table.columns) > 1 and role != "text":
        filled = [cell for column in table.columns if (cell := column.cells[end - 1].strip())]
        footnote = filled == [table.columns[0].cells[end - 1].strip()] and " " in filled[0]
        if not footnote and simple("".join(filled[:1])) not in summaries:
            break
        end -= 1
    table.notes += [f"Row {n} holds no rating, and is left out." for n in table.numbers[end:][:5]]
    table.keep(n < end for n in range(len(table.numbers)))
    return table


def _of_sheets(sheets: Sequence[Grid], hints: Hints, file: str) -> HeadedTable:
    """Return the one sheet that holds a table, or else join a sheet for each rater."""
    names = [sheet.sheet for sheet in sheets]
    if hints.sheet and names[0]:
        sheets = [sheet for sheet in sheets if fold(sheet.sheet) == fold(hints.sheet)]
    if not sheets:
        raise InputError(f"{file} has no sheet '{hints.sheet}'. It has: {', '.join(names)}.")
    tables = {sheet.sheet: _table_in(sheet, hints, file) for sheet in sheets}
    worths = {name: _worth(table) if sheets[1:] else () for name, table in tables.items()}
    tables = {name: tables[name] for name in tables if worths[name] == max(worths.values())}
    table, *others = tables.values()
    quoted, own = listed(f"'{name}'" for name in tables), [c.name for c in table.columns]
    if len(names) > 1:
        table.notes.insert(0, f"Read from the sheet {quoted}.")
    if others:
        alike = all([column.name for column in other.columns] == own for other in others)
        if not alike or table.program or "rater" in map(role_named, own):
            raise InputError(f"{file} has tables on the sheets {quoted}. Name the sheet to read.")
        raters = Column("Sheet", [name for name in tables for _ in tables[name].numbers], "rater")
        for other in others:
            table.numbers += other.numbers
            for column, more in zip(table.columns, other.columns, strict=True):
                column.cells = column.cells + more.cells
                vars(column).pop("counts", None)
        table.columns.insert(0, raters)
        if "value" not in map(role_named, own):
            table.doubts.append("Each sheet seems to be one rater's.")
    return table


def _worth(table: HeadedTable) -> tuple[bool, ...]:
    """Rank a sheet: our own ratings, then a table with a known header, then any with answers."""
    roles = {role_named(column.name) for column in table.columns}
    rated = any(column.numbers or not column.is_unique for column in table.columns[1:])
    headed = bool(table.program or roles & {"item", "rater"}) and (rated or "text" in roles)
    return any(column.name == "question_hash" for column in table.columns), headed, rated


def require_used(hints: Hints, tables: Iterable[HeadedTable]) -> None:
    """Refuse a role for a column that no table has, which would otherwise change nothing."""
    columns = [column for table in tables for column in table.columns]
    for header in hints.columns:
        if not any(hints.means(header, column) for column in columns):
            raise InputError(f"No table has a column '{header}'.")


def tell_files_apart(tables: Sequence[HeadedTable], hints: Hints) -> None:
    """Propose the files' names as raters, where all name one rater and their answers differ."""
    stems = Counter(PurePath(file).stem for file in {table.file for table in tables})
    for table in (table for table in tables if stems[PurePath(table.file).stem] > 1):
        table.columns[-1].cells = [table.file] * len(table.numbers)
    rated = [t for t in tables if t.having("rater") and not hints.role_of(t.columns[-1])]
    if len(rated) < 2 or len(raters := {name for t in rated for name in t.of("rater")}) != 1:
        return
    given = {
        (column.name, *row)
        for table in rated
        for column in table.having("value", ANSWERS)
        for row in zip(table.of("item"), table.of("question"), column.cells, strict=True)
    }
    for table in rated if len({row[:3] for row in given}) < len(given) else ():
        for column in table.having("rater"):
            column.role = IGNORE
        table.columns[-1].role = "rater"
        table.doubts.append(
            f"Every file calls its rater '{min(raters)}', and their answers differ."
        )
