"""Published figures, with intervals and rank groups worked out from their own counts."""

from dataclasses import dataclass
from typing import Any

from annotation.games.published import Column, Published
from annotation.reports.comparison.ranking import Ranking, rank
from annotation.reports.tables import Table
from annotation.reports.wording import figure


@dataclass(frozen=True)
class Reference:
    published: Published
    rankings: dict[Column, Ranking]

    @property
    def sentence(self) -> str:
        column, first = next(iter(self.rankings.items()))
        return f"{column.label}, as published. {first.sentence}"

    @property
    def notes(self) -> list[str]:
        return [
            f"Source: {self.published.source} {self.published.caution}",
            "The counts are the source's. The 95% intervals and the rank groups are worked out "
            "here from those counts alone. In a column, players who share a letter cannot be told "
            "apart.",
        ]

    def table(self) -> Table:
        columns = [{row.label: row for row in one.rows} for one in self.rankings.values()]
        rows = [
            [
                player,
                *(
                    f"{row.score} · {' '.join(row.letters)}\n{figure(row.estimate, percent=True)}"
                    for row in (column[player] for column in columns)
                ),
            ]
            for player in self.published.rows
        ]
        return Table("Published figures", ["Player", *(c.label for c in self.rankings)], rows)

    def as_json(self) -> dict[str, Any]:
        columns = [
            {
                **column.model_dump(),
                "summary": found.sentence,
                "players": {r.label: {**vars(r.estimate), "groups": r.letters} for r in found.rows},
            }
            for column, found in self.rankings.items()
        ]
        cited = self.published.model_dump(include={"source", "caution"})
        return {**cited, "columns": columns}


def reference(published: Published) -> Reference:
    rankings = {
        column: rank(
            {
                player: [1.0] * counts[place] + [0.0] * (column.of - counts[place])
                for player, counts in published.rows.items()
            }
        )
        for place, column in enumerate(published.columns)
    }
    return Reference(published, rankings)
