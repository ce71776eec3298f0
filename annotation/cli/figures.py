"""Commands that read a study."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json, print_tables
from annotation.errors import InputError


class Format(StrEnum):
    CSV = "csv"


def report(
    scenario: Annotated[str | None, typer.Option(help="Only this scenario's runs.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Every measure, for each scenario, version, player and judge."""
    from annotation.reports.attention import marks
    from annotation.reports.judging import addressed_table, mark_notes, rejudged_table
    from annotation.reports.rejudged import rejudged, rejudged_rows
    from annotation.reports.results import measure_runs, results
    from annotation.reports.tables import caveats, measures_table
    from annotation.scenarios import shipped
    from annotation.study import Study

    with Study.open(study) as opened, opened.reading():
        runs = measure_runs(opened)
        chosen = {one.run.id: one for one in runs if scenario in {None, one.run.scenario}}
        again = rejudged_rows(
            rejudged(opened, done) for done in opened.runs.rejudgings() if done.run in chosen
        )
        marked = [mark for mark in marks(opened) if mark.run in chosen]
    known = sorted({*shipped(), *(one.run.scenario for one in runs)})
    if scenario is not None and scenario not in known:
        raise InputError(f"There is no scenario '{scenario}'. Choose from: {', '.join(known)}.")
    rows = results(chosen.values())
    if as_json:
        print_json(
            {
                "rows": [row.as_json() for row in rows],
                "rejudged": [row.as_json() for row in again],
                "marks": [vars(mark) for mark in marked],
            }
        )
        return
    print_tables(*map(measures_table, rows), rejudged_table(again), addressed_table(marked))
    notes = [*caveats(one.run for one in chosen.values()), *mark_notes(marked)]
    print("\n".join(["", *notes]) if rows else "There are no runs yet.")


def export(
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write.")] = Path("exports"),
    file_format: Annotated[
        Format, typer.Option("--format", help="The files' format.")
    ] = Format.CSV,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write the study as tables, with people under their pseudonyms."""
    from annotation.exchange import export as exchange
    from annotation.study import Study

    with Study.open(study) as opened:
        files = [str(path) for path in exchange.export(opened, to)]
    if as_json:
        print_json({"files": files})
    else:
        print("\n".join(files))
