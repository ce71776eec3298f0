"""Read a CSV file, a TSV file or a workbook as rows of text."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from annotation.core.errors import InputError, PenholderError
from annotation.exchange.sources import MAX_BYTES, Source

MAX_RATINGS = 2_000_000
MAX_CELLS = 20_000_000
#: Rows that may come before a header.
HEADER_WITHIN = 50

_DELIMITERS = ",;\t|"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_UNCOMPUTED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)

csv.field_size_limit(MAX_BYTES)


@dataclass
class Grid:
    """One sheet or delimited file as rows of text, before its header is found."""

    #: The sheet's name, if it is of a workbook.
    sheet: str = ""
    #: Blank rows are left out, so each has its number in the file beside it.
    rows: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    #: For the header of a nested field of JSON, the keys that lead to it.
    paths: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def add(self, number: int, row: list[str]) -> None:
        if "".join(row).strip():
            self.rows.append(row)
            self.numbers.append(number)


def read_grids(source: Source, as_header: Callable[[Sequence[str]], int]) -> list[Grid]:
    """Read a workbook's visible sheets, or a delimited file, as grids.

    `as_header` scores a row, so that the delimiter is the one that finds a header.
    """
    if source.is_zip:
        return _workbook(source)
    return [_delimited(source, as_header)]


def _delimited(source: Source, as_header: Callable[[Sequence[str]], int]) -> Grid:
    text = source.data

    def merit(delimiter: str) -> tuple[int, int]:
        rows = islice(_reader(text[:1_000_000], delimiter, strict=False), 3 * HEADER_WITHIN)
        return max(((as_header(row), len(row)) for row in rows), default=(0, 0))

    # A bare matrix may have only spaces between its numbers.
    spaced = re.fullmatch(r"(?:[-\d.*\s]|NA|nan)*+", text[:10_000].rpartition("\n")[0] or text)
    delimiter, grid = " " if spaced and "\t" not in text else max(_DELIMITERS, key=merit), Grid()
    number = cells = 0
    try:
        # Counting is quick and keeps nothing, so that a refusal is too.
        if max(text.count("\n") / MAX_RATINGS, text.count(delimiter) / MAX_CELLS) > 0.5:
            for number, row in enumerate(_reader(text, delimiter, strict=True), 1):
                require_within(source.name, number - 1, cells := cells + len(row))
        for number, row in enumerate(_reader(text, delimiter, strict=True), 1):
            grid.add(number, [sys.intern(cell) for cell in row])
    except csv.Error as error:
        raise InputError(
            f"{source.name}, row {number + 1}: {error}. Is a quotation mark unmatched?"
        ) from error
    return grid


def require_within(file: str, rows: int, cells: int) -> None:
    """Refuse a file with more rows or cells than an import allows."""
    if rows > MAX_RATINGS:
        raise InputError(f"{file} has more than {MAX_RATINGS:,} ratings, or rows for them.")
    if cells > MAX_CELLS:
        raise InputError(f"{file} has more than {MAX_CELLS:,} cells.")


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    # Space after a closing quotation mark is padding, which the strict reader would refuse.
    padded = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)} *"|\n *"|\n?\Z)')
    text = padded.sub("", text) if '" ' in text else text
    lines = (found[0] for found in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict)


def as_text(value: Any) -> str:
    if value is None or value != value:  # NaN differs from itself.
        return ""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, timedelta):
        value = (datetime.min + abs(value)).time()  # noqa: DTZ901
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _workbook(source: Source) -> list[Grid]:
    import openpyxl

    with source.archive() as archive, source.path.open("rb") as file:
        if "xl/workbook.xml" not in source.entries:
            raise InputError(f"{source.name} is not an Excel workbook. Save it as .xlsx or .csv.")
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets: list[Any] = [s for s in book.worksheets if s.sheet_state == "visible"]
            if not sheets:
                raise InputError(
                    f"{source.name} is in a form such as Strict XML. Save it as .xlsx."
                )
            # Reading row by row is the only way to bound memory, and it hides merged cells.
            return [_sheet(source, s, archive.read(s._worksheet_path)) for s in sheets]
        except PenholderError:
            raise
        except Exception as error:  # It raises whatever its parsers do.
            raise InputError(
                f"{source.name} cannot be read as a workbook: it is damaged."
            ) from error


def _sheet(source: Source, sheet: Any, xml: bytes) -> Grid:
    from openpyxl.utils import range_boundaries

    require_within(source.name, 0, xml.count(b"<c "))
    if formula := _UNCOMPUTED.search(xml):
        raise InputError(
            f"{source.name}, sheet '{sheet.title}', cell {formula[1].decode()} has a formula that "
            "was never calculated. Open the workbook and save it again."
        )
    # A cell that is merged downwards stands for each of its rows.
    merged: dict[int, list[tuple[int, int]]] = {}
    for found in _MERGED.findall(xml):
        column, top, _, bottom = (edge or 0 for edge in range_boundaries(found.decode()))
        merged.setdefault(top, []).append((column - 1, bottom))
    sheet.reset_dimensions()
    grid, cells = Grid(sheet.title), 0
    carried: dict[int, tuple[str, int]] = {}
    for number, found in enumerate(sheet.iter_rows(), 1):
        if (cells := cells + len(found) + 1) > MAX_CELLS or number > 2**20:
            raise InputError(f"{source.name} has more than {MAX_CELLS:,} cells on a sheet.")
        row = ["" if cell.value is None else _shown(cell) for cell in found]
        for column, (text, bottom) in carried.items():
            if number <= bottom and column < len(row):
                row[column] = text
        carried |= {c: (row[c], bottom) for c, bottom in merged.get(number, ()) if c < len(row)}
        grid.add(number, row)
    return grid


def _shown(cell: Any) -> str:
    """Return a workbook cell's value as text, with any leading zeros that its format shows."""
    from openpyxl.utils.escape import unescape

    text = unescape(cell.value) if isinstance(cell.value, str) else as_text(cell.value)
    # An id such as 007 is often the number 7, shown with noughts.
    return (
        text.zfill(len(cell.number_format))
        if text.isdecimal() and re.fullmatch("00+", cell.number_format)
        else text
    )
