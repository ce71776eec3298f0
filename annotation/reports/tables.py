"""Figures as tables of plain text, which a page and a terminal show alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotation.games.base import Measure
from annotation.games.options import in_words
from annotation.judges import PRACTICE_NOTE, is_practice_grade, judge_label
from annotation.reports.rejudged import Rejudged
from annotation.reports.results import Measured, ResultRow
from annotation.reports.wording import (
    FAILED_NOTE,
    SAME_COMPANY_NOTE,
    SCRIPT_NOTE,
    cost_of,
    count,
    is_script,
    measure_figure,
    measure_value,
    player_label,
)
from annotation.stats.estimate import Estimate
from annotation.study.people import PERSON, kind_of
from annotation.study.runs import Run


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def trimmed(self) -> "Table":
        """Without the columns that are empty in every row."""
        kept = [n for n in range(len(self.header)) if any(row[n] for row in self.rows)]
        rows = [[row[n] for n in kept] for row in self.rows]
        return Table(self.title, [self.header[n] for n in kept], rows)


def measures_table(row: ResultRow) -> Table:
    title = f"{describe(row.first)}. Runs: {_runs(row)}.{_effort(row)}"
    body = [
        [m.label, measure_figure(m, found), str(found.n), _note(found)]
        for m, found in row.measures.items()
    ]
    return Table(title, ["Measure", "Value (95% interval)", "n", "Note"], body)


def run_table(one: Measured, rejudged: Sequence[Rejudged]) -> Table:
    others = [f"By {judge_label(r.done.judge)}, rubric {r.rubric_number}" for r in rejudged]
    readings = [one, *(again.after for again in rejudged)]
    body = [[m.label, *(measure_value(m, r.values[m]) for r in readings)] for m in one.values]
    return Table("Measures", ["Measure", "As played" if others else "Value", *others], body)


def run_label(run: Run, measure: Measure, value: float | None) -> str:
    """Enough to pick a run from a list."""
    if run.finished_at:
        outcome = f"{measure.label.lower()}: {measure_value(measure, value)}"
    else:
        outcome = "failed" if run.failure else "unfinished"
    return f"{run.player} · {run.scenario}, {shown_version(run)} · {outcome} · {run.id[:6]}"


def describe(run: Run) -> str:
    return (
        f"{player_label(run.player, privileged=run.privileged)} in {run.scenario} "
        f"({run.scenario_hash[:8]}), version {shown_version(run)}, rubric {run.rubric_number}, "
        f"judge {judge_label(run.terms.judge)}{in_words(run.terms.options)}"
    )


def is_concealed(run: Run) -> bool:
    """A researcher may be in touch with a person who is still playing, or may be that person."""
    return run.finished_at is None and any(
        kind_of(seated.player) == PERSON for seated in run.terms.seats.values()
    )


def caveats(runs: Iterable[Run]) -> list[str]:
    """What must be said beside the results of these runs."""
    notes = {}
    for run in runs:
        if any(is_script(seated.player) for seated in run.terms.seats.values()):
            notes[SCRIPT_NOTE] = True
        if is_practice_grade(run.terms.judge):
            notes[PRACTICE_NOTE] = True
        if run.terms.same_company:
            notes[SAME_COMPANY_NOTE] = True
        if run.failure:
            notes[FAILED_NOTE] = True
    return list(notes)


def shown_version(run: Run) -> str:
    return "concealed" if is_concealed(run) else run.terms.version


def _note(estimate: Estimate) -> str:
    return estimate.note or ""


def _runs(row: ResultRow) -> str:
    others = {"failed": row.failed, "unfinished": row.unfinished}
    rest = " and ".join(f"{number} {what}" for what, number in others.items() if number)
    return f"{row.runs} (and {rest})" if rest else str(row.runs)


def _effort(row: ResultRow) -> str:
    if not row.spent.calls:
        return ""
    retried = f" {count(row.retried, 'run')} finished only when tried again." if row.retried else ""
    return (
        f" Cost: {cost_of(row.spent)}. Unusable replies: {row.player_redos} by the player, "
        f"{row.judge_redos} by the judge.{retried}"
    )
