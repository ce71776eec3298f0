"""Each player under each condition as it was played, with what rejudging changed."""

from dataclasses import dataclass
from typing import Any

from annotation.reports.attention import Mark, marks
from annotation.reports.judging import addressed_table, mark_notes, rejudged_table
from annotation.reports.rejudged import RejudgedRow, rejudged, rejudged_rows
from annotation.reports.results import ResultRow, measure_runs, results
from annotation.reports.tables import Table, caveats, is_concealed, measures_table
from annotation.study import Study
from annotation.study.runs import Run


@dataclass(frozen=True)
class Conditions:
    runs: list[Run]
    #: A row names its version, so a person's unfinished run is in none.
    rows: list[ResultRow]
    rejudged: list[RejudgedRow]
    marks: list[Mark]

    def tables(self) -> list[Table]:
        measures = map(measures_table, self.rows)
        return [*measures, rejudged_table(self.rejudged), addressed_table(self.marks)]

    def notes(self) -> list[str]:
        return [*caveats(self.runs), *mark_notes(self.marks)]

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": [row.as_json() for row in self.rows],
            "rejudged": [row.as_json() for row in self.rejudged],
            "marks": [vars(mark) for mark in self.marks],
        }


def by_condition(study: Study, scenario: str | None) -> Conditions:
    chosen = {o.run.id: o for o in measure_runs(study) if scenario in {None, o.run.scenario}}
    again = (rejudged(study, done) for done in study.runs.rejudgings() if done.run in chosen)
    return Conditions(
        [one.run for one in chosen.values()],
        results(one for one in chosen.values() if not is_concealed(one.run)),
        rejudged_rows(again),
        [mark for mark in marks(study) if mark.run in chosen],
    )
