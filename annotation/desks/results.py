"""The researcher's view of how the players did."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.desks.access import Desk, Role
from annotation.desks.researcher import agreement_of
from annotation.reports.agreement.study_report import study_agreement
from annotation.reports.comparison.gathering import Findings, findings, read
from annotation.reports.progress import Step, progress
from annotation.reports.tables import run_label
from annotation.reports.written.document import Document, document
from annotation.study import Study
from annotation.study.runs import Run


@dataclass(frozen=True)
class Overview:
    demo: bool
    steps: list[Step]


class ResultsDesk(Desk):
    role = Role.RESEARCHER

    def overview(self) -> Overview:
        with self._open() as (study, _), study.reading():
            return Overview(study.is_demo, progress(study, lambda: _verdicts(study)))

    def runs(self) -> list[Run]:
        with self._open() as (study, _):
            return study.runs.all()

    def labels(self, runs: Sequence[Run]) -> dict[str, str]:
        """By id, enough to pick each of these runs from a list."""
        with self._open() as (study, _), study.reading():
            found = {}
            for run in runs:
                measure = study.snapshots.scenario(run.scenario_hash).game.reported[0]
                value = read(study, run).values.get(measure.name) if run.finished_at else None
                found[run.id] = run_label(run, measure, value)
            return found

    def findings(self) -> Findings:
        with self._open() as (study, _), study.reading():
            return findings(study)

    def document(self) -> Document:
        with self._acting("downloaded the report") as (study, _), study.reading():
            return document(findings(study), study_agreement(study))


def _verdicts(study: Study) -> list[str]:
    return agreement_of(study.path, study.revision).figures.summary
