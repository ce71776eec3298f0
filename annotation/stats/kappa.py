"""Cohen's (1960, 1968) kappa for each pair of raters who share an item.

Weights follow the levels' values, so a level that nobody used keeps its gap.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from annotation.stats.alpha import ONE_VALUE
from annotation.stats.coefficients import UNORDERED
from annotation.stats.estimate import Estimate
from annotation.stats.jackknife import divide, interval, leave_out
from annotation.stats.table import Floats, Table

KINDS = ("kappa", "kappa_linear", "kappa_quadratic")
#: Beyond this many pairs, their intervals would take longer than everything else together.
MAX_WITH_INTERVALS = 200

_MANY = f"Intervals are given for at most {MAX_WITH_INTERVALS} pairs."


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    n: int
    kappas: dict[str, Estimate]


def pairs(table: Table) -> list[Pair]:
    """In the order of the table's raters."""
    q, raters = len(table.scale), len(table.raters)
    if raters < 2:
        return []
    # One product gives every pair's table of answer against answer.
    given = sparse.csr_array((np.ones(len(table.item)), (table.item, table.rater * q + table.code)))
    cells = sparse.coo_array(given.T @ given)
    (a, row), (b, column) = (np.divmod(axis.astype(np.intp), q) for axis in cells.coords)
    upper = a < b
    names, pair = np.unique((a * raters + b)[upper], return_inverse=True)
    row, column, times = row[upper], column[upper], cells.data[upper]
    penalties = _penalties(table)
    observed = [
        np.bincount(pair, times * penalty[row, column], len(names)) for penalty in penalties
    ]
    margins = [
        np.bincount(pair * q + side, times, len(names) * q).reshape(-1, q) for side in (row, column)
    ]
    sums = np.column_stack([*observed, *margins])
    sizes, points = margins[0].sum(axis=1), _kappas(sums, penalties)

    found = []
    for number, (first, second) in enumerate(zip(*np.divmod(names, raters), strict=True)):
        n, few = int(sizes[number]), len(names) <= MAX_WITH_INTERVALS
        values = _kappas(_left_out(table, first, second, penalties), penalties) if few else None
        kappas = {
            kind: _estimate(
                float(points[place, number]), None if values is None else values[place], n
            )
            if table.scale.ordered or kind == "kappa"
            else Estimate(n, note=UNORDERED)
            for place, kind in enumerate(KINDS)
        }
        found.append(Pair(table.raters[first], table.raters[second], n, kappas))
    return found


def _penalties(table: Table) -> list[Floats]:
    values = table.scale.values
    gaps = np.abs(values[:, None] - values) / (np.ptp(values) or 1)
    return [1 - np.eye(len(values)), gaps, gaps**2]


def _kappas(sums: Floats, penalties: list[Floats]) -> Floats:
    """Each row of `sums` has the three observed penalties and then the two raters' margins."""
    one, other = np.split(sums[:, len(penalties) :], 2, axis=1)
    expected = np.array([((one @ penalty) * other).sum(axis=1) for penalty in penalties])
    return 1 - divide(sums[:, : len(penalties)].T * one.sum(axis=1), expected)


def _left_out(table: Table, first: int, second: int, penalties: list[Floats]) -> Floats:
    mine, theirs = table.by_rater[first], table.by_rater[second]
    items, i, j = np.intersect1d(table.item[mine], table.item[theirs], return_indices=True)
    row, column, levels = table.code[mine][i], table.code[theirs][j], np.eye(len(table.scale))
    features = [*(penalty[row, column] for penalty in penalties), levels[row], levels[column]]
    return leave_out(np.column_stack(features), table.drafts[items])


def _estimate(value: float, replicates: Floats | None, n: int) -> Estimate:
    if n < 2:
        return Estimate(n, note="The pair shares only one item.")
    if replicates is not None:
        return interval(replicates, n, "correlation", ONE_VALUE)
    return Estimate(n, value, note=_MANY) if math.isfinite(value) else Estimate(n, note=ONE_VALUE)
