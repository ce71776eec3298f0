"""Another study's published figures, ranked as ours are."""

from dataclasses import dataclass
from typing import Any

from annotation.analysis.ranking import (
    Ranking,
    rank,
)
from annotation.core.scenario import Column, Published
from annotation.questions.leads import format_row, ranking_in_words
from annotation.questions.wording import figure
from annotation.reports.blocks import Table


@dataclass(frozen=True)
class PublishedRanking:
    """Another study's published figures, with a ranking for each column that gives counts."""

    published: Published
    rankings: dict[Column, Ranking]

    @property
    def sentence(self) -> str:
        for column, first in self.rankings.items():
            return f"{column.label}, as published. {ranking_in_words(first)}"
        return "The source gives no counts, so these figures have no intervals here."

    @property
    def notes(self) -> list[str]:
        worked_out = (
            "The counts are the source's. The 95% intervals and the rank groups are worked out "
            "here from those counts alone. In a column, players who share a letter cannot be told "
            "apart."
        )
        source = f"Source: {self.published.source} {self.published.caution}"
        return [source, worked_out] if self.rankings else [source]

    def table(self) -> Table:
        columns = self.published.columns
        rows = [
            [player, *(self._cell(player, *pair) for pair in zip(columns, row, strict=True))]
            for player, row in self.published.rows.items()
        ]
        return Table(
            "Published figures",
            ["Player", *(c.label for c in columns)],
            rows,
            self.notes,
            wide=True,
        )

    def _cell(self, player: str, column: Column, value: float | None) -> str:
        if column not in self.rankings:
            return "—" if value is None else f"{value:g}"
        row = next(row for row in self.rankings[column].rows if row.label == player)
        return f"{format_row(row)} · {' '.join(row.letters)}\n{figure(row.estimate, percent=True)}"

    def as_json(self) -> dict[str, Any]:
        columns = [
            {
                **column.model_dump(),
                "summary": ranking_in_words(found),
                "players": {r.label: {**vars(r.estimate), "groups": r.letters} for r in found.rows},
            }
            for column, found in self.rankings.items()
        ]
        columns += [
            {
                **column.model_dump(),
                "players": {name: {"value": row[n]} for name, row in self.published.rows.items()},
            }
            for n, column in enumerate(self.published.columns)
            if column not in self.rankings
        ]
        cited = self.published.model_dump(include={"source", "caution"})
        return {**cited, "columns": columns}


def rank_published(published: Published) -> PublishedRanking:
    """Rank another study's players in each published column that gives counts."""
    rankings = {
        column: rank(
            {
                player: [1.0] * count + [0.0] * (column.of - count)
                for player, count in published.counts(column).items()
            }
        )
        for column in published.columns
        if column.of
    }
    return PublishedRanking(published, rankings)
