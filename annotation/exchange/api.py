"""The public functions that read a study's file."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from annotation.exchange.tidy import tidy_tables
from annotation.reports.as_json import report_json
from annotation.study import Study


def report(
    study: str | PathLike[str], *, scenario: str | None = None, measure: str | None = None
) -> dict[str, Any]:
    """How the players did: what `penholder report --json` prints, without its `files`.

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
    """By name, the tables that `penholder export` writes, with people under pseudonyms.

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
