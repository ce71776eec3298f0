"""One question's ratings, taken from a DataFrame into the arrays that the statistics use."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.errors import InputError
from annotation.stats.table import Floats, Ints, Scale, Table

#: Ratings times levels. A million ratings may have 50 levels.
MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Asked:
    """A question, as the figures need to know it."""

    name: str
    label: str
    scale: Scale
    deciding: bool = True


@dataclass(frozen=True)
class Sheet:
    asked: Asked
    table: Table
    #: The panel's items, with their `draft`, `weight`, `author`, `length` and `shaped`.
    items: pd.DataFrame
    #: Each judge's code for each of those; -1 where it has none, or the item shaped a ruling.
    judged: dict[str, Ints]
    #: The judges' own ratings, of any item.
    bench: pd.DataFrame
    times: Floats
    again: Floats
    cant_tell: int


#: The optional columns, and what stands in for each.
_DEFAULTS = {
    "weight": 1.0,
    "author": None,
    "length": np.nan,
    "shaped": False,
    "time": np.nan,
    "again": np.nan,
}


def sheet_of(asked: Asked, ratings: pd.DataFrame, judges: Collection[str]) -> Sheet:
    """`ratings` has `item`, `rater`, `draft` and `code`, which is -1 where there is no value."""
    if len(ratings) * len(asked.scale) > MAX_CELLS:
        raise InputError(
            f"'{asked.name}' has {len(asked.scale):,} levels and {len(ratings):,} ratings. Their "
            f"product may be at most {MAX_CELLS:,}: round the values to fewer levels."
        )
    ratings = ratings.assign(**{name: v for name, v in _DEFAULTS.items() if name not in ratings})
    by_judge, valued = ratings["rater"].isin(judges), ratings["code"] >= 0
    panel, bench = ratings[~by_judge & valued], ratings[by_judge & valued & ~ratings["shaped"]]
    item, ids = pd.factorize(panel["item"])
    rater, names = pd.factorize(panel["rater"], sort=True)
    items = panel.drop_duplicates("item").set_index("item")
    table = Table(
        scale=asked.scale,
        raters=tuple(names),
        item=item,
        rater=rater,
        code=panel["code"].to_numpy(np.intp),
        drafts=pd.factorize(items["draft"])[0],
        weights=items["weight"].to_numpy(float),
    )
    judged = {
        str(name): own.set_index("item")["code"].reindex(ids, fill_value=-1).to_numpy(np.intp)
        for name, own in bench.groupby("rater")
    }
    return Sheet(
        asked=asked,
        table=table,
        items=items,
        judged=judged,
        bench=bench,
        times=panel["time"].to_numpy(float),
        again=panel["again"].to_numpy(float),
        cant_tell=int((~by_judge & ~valued).sum()),
    )
