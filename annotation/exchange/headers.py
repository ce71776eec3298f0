"""Find a table's header, and make the table under it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest

from annotation.core.errors import InputError
from annotation.core.spelling import fold, spelt
from annotation.exchange import grids
from annotation.exchange.columns import Column, HeadedTable, Hints
from annotation.exchange.grids import HEADER_WITHIN, Grid
from annotation.exchange.names import role_named, simple


def header_score(row: Sequence[str], hints: Hints) -> int:
    """Count the main roles that a row's cells would name, as a header."""
    roles = {hints.role_of(Column(cell, [])) or role_named(cell) for cell in row[:200]}
    return len(roles & {"item", "rater", "value", "text", "answers"})


def row_with(grid: Grid, fits: Callable[[list[str]], bool]) -> int | None:
    """Find the first row whose simplified cells fit a program's header."""
    tops = ([simple(cell) for cell in row] for row in grid.rows[: HEADER_WITHIN + 1])
    return next((n for n, keys in enumerate(tops) if fits(keys)), None)


def table_below(grid: Grid, at: int, file: str) -> HeadedTable:
    """Make a table of the rows below header row `at`, less ruled lines and repeated headers.

    With `at` of -1 there is no header.
    """
    top = grid.rows[at] if 0 <= at < len(grid.rows) else []
    below = zip(grid.numbers[at + 1 :], grid.rows[at + 1 :], strict=True)
    kept = [(n, row) for n, row in below if row != top and "".join(row).strip(" -:")]
    for number, row in kept if top and not grid.sheet else ():
        if "".join(row[len(top) :]).strip():
            raise InputError(
                f"{file}, row {number}: it has more cells than the header. Does a value hold an "
                "unquoted separator, such as a comma?"
            )
    rows = [top, *(row for _, row in kept)]
    grids.require_within(file, len(kept), len(kept) * max(map(len, rows)))
    columns = [
        Column(" ".join(name.split()), cells, parts=grid.paths.get(name, ()))
        for name, *cells in zip_longest(*rows, fillvalue="")
        if name or any(cells) or not top
    ]
    notes = [f"The header is in row {grid.numbers[at]}."] if at > 0 else []
    return HeadedTable(file, columns, [number for number, _ in kept], notes, bare=at < 0)


def table_of(grid: Grid, hints: Hints, file: str) -> HeadedTable:
    """Make a table whose header is the first row that names roles, or else is of full width."""
    top = grid.rows[: 3 * HEADER_WITHIN]
    widths = [1 + sum(map(bool, map(str.strip, row[1:]))) for row in top]
    several = sorted(width for width in widths if width > 1) or [1]
    full = several[len(several) // 2]
    others = Counter(cell for row in set(map(tuple, top)) for cell in enumerate(row))

    def rank(n: int) -> tuple[int, int, int]:
        # A line such as "Rater:, Amber" is a title, and a row that names a "Judge" is ratings.
        apart = all(others[cell] == 1 and cell[1][-1:] != ":" for cell in enumerate(top[n]))
        named = min(2, header_score(top[n], hints))
        named = named if named > 1 or (apart and widths[n] >= full) else 0
        return named, widths[n] if named == 1 else widths[n] >= full, -n

    at = max(range(min(len(top), HEADER_WITHIN + 1)), key=rank, default=0)
    first = next((n for n, width in enumerate(widths) if width > 1), 0)
    if top and not header_score(top[at], hints) and _is_answers(top[first], top[first + 1 :]):
        return table_below(Grid(grid.sheet, grid.rows[first:], grid.numbers[first:]), -1, file)
    return table_below(grid, at, file)


def _is_answers(row: list[str], below: Sequence[list[str]]) -> bool:
    """Say whether a first row is like those below it. Headers may be numbers that count up."""
    own = [found for cell in row[1:] if not (found := spelt(cell)).absent]
    keys = {spelt(cell).key for other in below for cell in other[1:]}
    counting = ([str(start + n) for n in range(len(row) - 1)] for start in (0, 1))
    if row[1:] in counting and len(row) > 2 and spelt(row[0]).number in {None, 0}:
        return False
    numeric = 2 * sum(isinstance(key, float) for key in keys) > len(keys)
    return 2 * sum(one.key in keys or (numeric and one.words == "") for one in own) > len(own)


def tell_apart(columns: Sequence[Column]) -> None:
    """Give every column a name of its own. pandas writes a second "Ana" as "Ana.1"."""
    first: dict[str, Column] = {}
    seen = Counter[str]()
    for place, column in enumerate(columns, 1):
        column.name, column.unheaded = column.name or f"column {place}", not column.name
        key = fold(column.name)
        column.twin = first.get(key) or first.get(key.removesuffix(".1"))
        first.setdefault(key, column)
        seen[key] += 1
        if seen[key] > 1:
            column.name += f" ({column.alias if column.alias not in {'', key} else seen[key]})"
