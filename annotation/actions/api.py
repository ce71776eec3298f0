"""The public functions that read a study's file, or a file of ratings."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from annotation.actions.exchange import import_sources
from annotation.exchange.columns import Hints, Rows
from annotation.exchange.importing import Choices
from annotation.exchange.proposals import ProposalError, ratings_in
from annotation.exchange.sources import Source
from annotation.exchange.tidy import tidy_tables
from annotation.reports.as_json import report_json
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE
from annotation.study.file import FOR_OUTPUTS, PURPOSE


def report(
    study: str | PathLike[str], *, scenario: str | None = None, measure: str | None = None
) -> dict[str, Any]:
    """Return the study's results: what `penholder report --json` prints, less its `files`.

    Args:
        study: The study's file.
        scenario: Only the runs of the scenario of this name.
        measure: Rank and compare by this measure, and not by each game's first.

    Raises:
        PenholderError: The file is no study, or it has no such scenario or measure.
    """
    with Study.open(Path(study)) as opened, opened.reading():
        return report_json(opened, scenario, measure)


def tables(study: str | PathLike[str]) -> dict[str, pd.DataFrame]:
    """Return by name the tables that `penholder export` writes, with people under pseudonyms.

    Text is as it was written, with no apostrophe in front to guard a spreadsheet. The tables hold
    the sealed half too, so the study records that it was seen, and a sealed test reports that.

    Args:
        study: The study's file.

    Raises:
        PenholderError: The file is no study.
    """
    with Study.open(Path(study)) as opened:
        opened.halves.note_export()
        found = tidy_tables(opened)
    return {one.name: pd.DataFrame(list(one.rows), columns=list(one.columns)) for one in found}


def read_ratings(
    file: str | PathLike[str],
    *,
    yes: bool = False,
    columns: Mapping[str, str] | None = None,
    rows: Rows | None = None,
    headers: str | None = None,
    missing: Sequence[object] = (),
    levels: Sequence[object] | None = None,
    judges: Sequence[str] = (),
    people: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table or an export as `penholder agreement FILE` does, into a frame for `agreement`.

    The frame has one rating a row. Its column `judge` is true where the rater is a judge.

    Args:
        file: A CSV, TSV, xlsx, JSON or JSONL file.
        yes: Accept the proposal, if the file is not read at once.
        columns: A role for each of these headers, such as {"Who": "rater"}.
        rows: "items" or "raters", where no column says what the rows are.
        headers: What headers of two parts name, such as "question,item"; or "whole".
        missing: Codes that stand for no answer.
        levels: The whole scale, if some answers lie far from the others.
        judges: The raters that are judges, besides those with a model's name.
        people: The raters that are people, whatever they are called.
        sheet: Which of a workbook's sheets to read.
        encoding: Such as "cp1250", if letters come out wrong.

    Raises:
        PenholderError: The file cannot be read, or waits for its proposal to be accepted. Then
            the message has the proposal, and `as_json()["proposals"]` has its parts.
    """
    codes, scale = list(map(str, missing)), None if levels is None else list(map(str, levels))
    hints = Hints(
        columns or {},
        sheet,
        encoding,
        rows,
        headers,
        codes,
        levels=scale,
        judges=judges,
        people=people,
        yes=yes,
    )
    try:
        _, found = ratings_in(Source(Path(file), str(file), encoding), hints, {})
    except ProposalError as error:
        [own] = error.readings
        said = f"columns={own.named!r}, rows={own.layout.rows!r}, headers={own.layout.headers!r}"
        raise ProposalError([own], f"Pass yes=True to accept that, or correct: {said}") from None
    ratings = found.for_agreement()
    return ratings.assign(judge=ratings["rater"].isin(found.judges))


def import_outputs(
    study: str | PathLike[str],
    outputs: pd.DataFrame,
    *,
    scenario: str | PathLike[str] | None = None,
    judge: str | None = None,
) -> dict[str, Any]:
    """Add outputs and their scores to a study, all or none, as `penholder import` does.

    It gives what that command prints with `--json`. A second import adds nothing.

    Args:
        study: The study's file, which is made if there is none.
        outputs: A row for each output, with the columns `id`, `author`, `source` and `text`.
            Scores are in a column for each question, and their reasons in `<question>_reason`.
            For outputs that the study has, `id` and the scores are enough.
        scenario: The rubric's folder or file, or the name of one that the study has.
        judge: Whose scores they are.

    Raises:
        PenholderError: A row cannot be read, or contradicts the study.
    """
    path, named = Path(study), None if scenario is None else str(scenario)
    choices = Choices(Hints(judges=[judge] if judge else []), named)
    with (
        TemporaryDirectory() as folder,
        Study.open(path) if path.exists() else Study.scratch() as opened,
    ):
        outputs.to_csv(file := Path(folder, "outputs.csv"), index=False)
        with opened.writing():
            if not (opened.setting(PURPOSE) or opened.runs.ids()):
                opened.set(PURPOSE, FOR_OUTPUTS)
        found = import_sources(opened, COMMAND_LINE, [Source(file, file.name, "utf-8")], choices)
        if not path.exists():
            opened.save_as(path)
    return found.as_json()
