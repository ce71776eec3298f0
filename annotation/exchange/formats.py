"""Tidy tables as CSV, a workbook or JSON Lines, with no cell that would run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.core.errors import InputError

#: Excel's own limits.
_CELL, _ROWS = 32_767, 1_048_576
_CUT = " [cut short]"
_RISKY = re.compile(r"""[\t\r]|\s*[=+\-@'＝＋－＠]""")
# What XML cannot hold, a carriage return (which it drops), and whatever looks like such an escape.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


@dataclass(frozen=True)
class ExportTable:
    """A named table to export, with each row a mapping from column to value."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Mapping[str, object]]

    def cells(self) -> Iterable[Sequence[object]]:
        """Return the rows as cells that are safe in a spreadsheet.

        They are converted by column, since most columns have few values.
        """
        columns = []
        for name in self.columns:
            values = [row.get(name) for row in self.rows]
            columns.append(map({value: _cell(value) for value in set(values)}.get, values))
        return zip(*columns, strict=True)


def _cell(value: Any) -> object:
    if isinstance(value, str):
        # An apostrophe keeps a spreadsheet from running text as a formula. Text that starts with
        # one gets another, so that `unescape_cell` can always undo it.
        return f"'{value}" if _RISKY.match(value) else value
    whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return int(value) if whole else value


def unescape_cell(cell: str) -> str:
    """Remove the apostrophe that an export put before a cell to keep it from being a formula."""
    return cell.removeprefix("'")


def as_csv(table: ExportTable) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(table.columns)
    writer.writerows(table.cells())
    # Without the byte-order mark, Excel misreads everything outside ASCII.
    return text.getvalue().encode("utf-8-sig")


def as_jsonl(table: ExportTable) -> bytes:
    """Return a table as JSON Lines, escaped as the CSV is, since a spreadsheet can load both."""
    records = (dict(zip(table.columns, cells, strict=True)) for cells in table.cells())
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def as_workbook(tables: Iterable[ExportTable]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    book.properties.creator = "Penholder"
    tables = list(tables)
    if long := next((table for table in tables if len(table.rows) >= _ROWS), None):
        raise InputError(f"The {long.name} are more than a sheet can hold. Export as csv or jsonl.")
    for table in tables:
        sheet = book.create_sheet(table.name)
        sheet.freeze_panes = "A2"
        sheet.append(list(table.columns))
        for cells in table.cells():
            sheet.append(
                [text_cell(WriteOnlyCell(sheet), c) if isinstance(c, str) else c for c in cells]
            )
    book.save(file := io.BytesIO())
    return file.getvalue()


def text_cell(cell: Any, text: str) -> Any:
    """Make a workbook's cell hold these very words, whatever they look like."""
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell.value = text if len(text) <= _CELL else text[: _CELL - len(_CUT)] + _CUT
    cell.data_type = "s"
    return cell
