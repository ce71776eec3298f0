"""Read JSON as a grid. Nested values get columns of their own, such as "scores.ana"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotation.core.errors import InputError
from annotation.exchange.grids import Grid, as_text, require_within
from annotation.exchange.names import role_named
from annotation.exchange.sources import Source

#: The header that the outer keys of {rater: {item: value}} are given.
OUTER_KEYS = "names"

#: A longer list stays in one cell.
_LONGEST = 30


def require_few_records(source: Source) -> None:
    """Refuse too much JSON before it is parsed, which takes many times its size."""
    require_within(source.name, source.data.count("{") - 1, source.data.count(","))


def records_in(source: Source) -> list[Any]:
    """Return a file's records or rows, in whichever of the usual shapes it has them."""
    require_few_records(source)
    found = _listed(source.json) if isinstance(source.json, dict) else source.json
    kinds = set(map(type, found)) if isinstance(found, list) else {str}
    if kinds != {list} and not kinds <= {dict, type(None)}:
        raise InputError(
            f"{source.name} is in no shape that can be read: a list of records, a list of rows, or "
            "{rater: {item: value}}."
        )
    return list(found)


def _listed(given: dict[str, Any]) -> list[Any]:
    """Turn a JSON object of any of the usual shapes into a list of records or rows."""
    lists = [one for one in given.values() if isinstance(one, list) and one]
    named = sum(bool(role_named(key)) or key == "id" for key in given) > 1
    if len(lists) == 1 and isinstance(lists[0][0], dict) and not (named or "id" in given):
        return lists[0]
    if {"columns", "data"} <= given.keys() and isinstance(given["data"], list):
        return [given["columns"], *given["data"]]
    if not given or not all(isinstance(one, dict | list) for one in given.values()):
        return [given]
    maps = {key: _keyed(one) for key, one in given.items()}
    if named or any(role_named(key) == "item" or key == "id" for key in given):
        # As pandas writes a table: by column, and then by row.
        rows: dict[str, dict[str, Any]] = {}
        for column, cells in maps.items():
            for row, cell in cells.items():
                rows.setdefault(row, {})[column] = cell
        return list(rows.values())
    return [{OUTER_KEYS: key} | one for key, one in maps.items()]


def _keyed(value: dict[str, Any] | list[Any]) -> dict[str, Any]:
    return value if isinstance(value, dict) else {f"item {n}": v for n, v in enumerate(value, 1)}


def flat(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each plain value within a record, with the keys that lead to it."""
    if isinstance(value, list) and len(value) <= _LONGEST:
        value = {str(n): one for n, one in enumerate(value, 1)}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from flat(inner, (*path, key))
    else:
        yield path, as_text(value)


def grid_of(records: Sequence[Any], file: str) -> Grid:
    """Make a grid of JSON rows, or of records flattened under a header of their keys."""
    grid = Grid()
    if records and isinstance(records[0], list):
        for number, row in enumerate(records, 1):
            grid.add(number, list(map(as_text, row)))
        return grid
    rows = [(n, dict(flat(own))) for n, one in enumerate(records, 1) if one for own in _spread(one)]
    paths = list(dict.fromkeys(path for _, row in rows for path in row))
    require_within(file, len(rows), len(paths) * len(rows))
    grid.paths = {".".join(path): path for path in paths if len(path) > 1}
    grid.add(0, [".".join(path) for path in paths])
    for number, row in rows:
        grid.add(number, [row.get(path, "") for path in paths])
    return grid


def _spread(record: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Split a record that holds a list of raters' answers into one record for each."""
    for key, inner in record.items():
        first = inner[0] if isinstance(inner, list) and inner else None
        if isinstance(first, dict) and "rater" in map(role_named, first):
            return [{**record, key: one} for one in inner]
    return [record]
