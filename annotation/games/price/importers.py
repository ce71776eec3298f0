"""Ground a price scenario in a researcher's table of products."""

import json
import re
from collections.abc import Sequence

from pydantic import ValidationError

from annotation.core.data import explain
from annotation.core.errors import InputError
from annotation.exchange.counts import Importers
from annotation.exchange.grids import HEADER_WITHIN, read_grids
from annotation.exchange.sources import Source
from annotation.games.price.scenario import MAX_PRODUCTS, Product
from annotation.scenarios import Loaded, from_data

_HEADERS = {
    "name": r"(product|item)?(name|title)|product|item",
    "category": r"(product)?(category|type)",
    "low": r"(low|lowest|min|minimum)(price)?",
    "average": r"(average|avg|mean)(price)?",
    "high": r"(high|highest|max|maximum)(price)?",
}
_PRICES = ("low", "average", "high")
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|average|mean):?", re.IGNORECASE)


def with_products(loaded: Loaded, source: Source) -> Loaded:
    """Return a copy of a price scenario that trades the products in a spreadsheet."""
    products = [product.model_dump() for product in read_products(source)]
    family = loaded.scenario.family or loaded.scenario.name
    named = {"name": f"{family}-products", "family": family, "products": products}
    return from_data(json.loads(loaded.content) | named)


def read_products(source: Source) -> list[Product]:
    for grid in read_grids(source, lambda row: len(_columns(row))):
        for place, row in enumerate(grid.rows[:HEADER_WITHIN]):
            if {"name", *_PRICES} <= (columns := _columns(row)).keys():
                rows = dict(zip(grid.numbers[place + 1 :], grid.rows[place + 1 :], strict=True))
                return _products(source.name, columns, len(row), rows)
    raise InputError(f"{source.name} needs the columns name, category, low, average and high.")


def _columns(row: Sequence[str]) -> dict[str, int]:
    """Map each product field that a header row names to its column's index."""
    plain = [re.sub(r"\(.*\)|[^a-z]", "", cell[:80].lower()) for cell in row]
    return {
        key: place
        for place, cell in reversed(list(enumerate(plain)))
        for key, pattern in _HEADERS.items()
        if re.fullmatch(pattern, cell)
    }


def _products(
    file: str, columns: dict[str, int], width: int, rows: dict[int, list[str]]
) -> list[Product]:
    """Parse numbered rows into products, skipping a last row of totals."""
    if not 0 < len(rows) <= MAX_PRODUCTS:
        raise InputError(f"{file} must have from 1 to {MAX_PRODUCTS:,} products.")
    cells = {
        number: {key: row[n].strip() if n < len(row) else "" for key, n in columns.items()}
        for number, row in rows.items()
    }
    if len(cells) > 1 and _TOTAL.fullmatch(cells[max(cells)]["name"]):
        del cells[max(cells)]
    mark = _decimal_mark([row[key] for row in cells.values() for key in _PRICES])
    products = []
    for number, row in cells.items():
        try:
            if "".join(rows[number][width:]).strip():
                raise ValueError("it has more cells than the header. Is a comma unquoted?")
            products.append(
                Product.model_validate(row | {k: _money(row[k], mark) for k in _PRICES})
            )
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else str(error)
            raise InputError(
                f"{file}, row {number}: {cause.rstrip('.')}.".replace("?.", "?")
            ) from error
    return products


def _decimal_mark(cells: Sequence[str]) -> str | None:
    """Infer a table's decimal mark from the first unambiguous number, or return None."""
    telling = (re.search(r"([.,])(\d{1,2}|\d{4,})\D*$", cell[:80]) for cell in cells)
    return next((found[1] for found in telling if found), None)


def _money(cell: str, mark: str | None) -> float:
    """Parse a price cell with this decimal mark, raising ValueError if it is bad or ambiguous."""
    digits = re.sub(r"[\s'’$€£¥]|USD|EUR|GBP", "", cell)
    if re.fullmatch(r"\d[.,]\d{1,17}[eE][+-]\d{1,2}", digits):
        return float(digits.replace(",", "."))
    if mark is None and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        raise ValueError(f"'{cell}' may be thousands or decimals. Write it with its cents")
    point, group = (",", r"\.") if mark == "," else (r"\.", ",")
    if not re.fullmatch(rf"(\d{{1,3}}({group}\d{{3}})+|\d{{1,15}})({point}\d*)?", digits):
        raise ValueError(f"'{cell[:40]}' is not a price")
    return float(re.sub(group, "", digits).replace(",", "."))


PART = Importers(with_products=with_products)
