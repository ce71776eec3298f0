"""Another study's figures for a scenario: a reference to cite, never to pool."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from annotation.games.data import Data, Id, Prose


class Column(Data):
    label: Prose
    #: Our measure that it corresponds to, in one version or (with none) over them all.
    measure: Id
    version: str | None = None
    #: The runs that each count is out of. Without it, the figures are shown as they are.
    of: PositiveInt | None = None


class Published(Data):
    source: Prose
    #: Why these figures cannot be compared with ours.
    caution: Prose
    columns: tuple[Column, ...] = Field(min_length=1)
    #: By player, a figure for each column, or null where none was published.
    rows: Mapping[str, tuple[int | float | None, ...]] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        for player, counts in self.rows.items():
            if len(counts) != len(self.columns):
                raise ValueError(f"'{player}' needs a count for each of the columns")
            for found, column in zip(counts, self.columns, strict=True):
                if column.of and not (isinstance(found, int) and 0 <= found <= column.of):
                    raise ValueError(f"'{player}' cannot have {found} of {column.of}")
        return self

    def counts(self, column: Column) -> dict[str, int]:
        """By player, of a column that has `of`."""
        place = self.columns.index(column)
        return {player: int(row[place] or 0) for player, row in self.rows.items()}
