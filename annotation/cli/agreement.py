"""`penholder agreement`: on a study, or on any file of ratings."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli.common import (
    STUDY,
    AsJson,
    Columns,
    Encoding,
    SheetName,
    StudyFile,
    hints_from,
    plain,
    print_json,
    print_tables,
    tell,
)
from annotation.errors import InputError
from annotation.spelling import comma_separated

if TYPE_CHECKING:
    from annotation.reports.agreement.result import Agreement
    from annotation.reports.agreement.study_report import StudyAgreement


class LevelName(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"
    RATIO = "ratio"


def agreement(
    file: Annotated[
        Path | None,
        typer.Argument(help="A table or export of ratings. The study, if not given."),
    ] = None,
    level: Annotated[
        LevelName | None, typer.Option(help="[default: ordinal for numbers, nominal for words]")
    ] = None,
    levels: Annotated[str | None, typer.Option(help="The scale, lowest first: a,b,c.")] = None,
    judges: Annotated[str | None, typer.Option(help="The raters that are judges: a,b.")] = None,
    epsilon: Annotated[float, typer.Option(help="0.2 against experts, 0.1 against a crowd.")] = 0.2,
    seed: Annotated[int, typer.Option(help="Changes nothing: no figure is drawn at random.")] = 0,
    columns: Columns = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Every table for every question.")
    ] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Do the raters agree, and may a judge replace them?"""
    if file is None:
        if level or levels or judges or columns or sheet:
            raise InputError(
                "A study knows its own levels and judges. Those options are for a FILE."
            )
        _of_study(study, epsilon, detail=detail, as_json=as_json)
        return
    from annotation.exchange.rating_tables import ratings_of
    from annotation.exchange.sources import Source
    from annotation.exchange.tables import read_table, require_used
    from annotation.reports.agreement import frames

    hints = hints_from(columns, sheet, encoding)
    read = read_table(Source(file, str(file), encoding), hints)
    require_used(hints, [read])
    table = ratings_of(read, str(file))
    options: dict[str, Any] = {
        "level": level and level.value,
        "levels": comma_separated(levels) if levels else None,
    }
    try:
        found = frames.agreement(
            table.for_agreement(),
            judges=table.named(comma_separated(judges or "")) or table.judges,
            epsilon=epsilon,
            **options,
        )
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    tell(plain(" ".join([f"Read as {table.shape}.", *read.notes, *read.ignored])))
    if as_json:
        print_json(found.as_json())
    else:
        _show(found, detail=detail or len(found.questions) == 1)


def _of_study(path: Path, epsilon: float, *, detail: bool, as_json: bool) -> None:
    from annotation.reports.agreement.study_report import study_agreement
    from annotation.study import Study

    with Study.open(path) as opened:
        found = study_agreement(opened, epsilon)
    if as_json:
        print_json(found.as_json())
        return
    _show(found.figures, detail=detail)
    if found.figures.raters:
        _show_consequences(found)


def _show(found: "Agreement", *, detail: bool) -> None:
    from annotation.reports.agreement import tables

    summary = found.summary if found.raters else []
    print(plain("\n".join(filter(None, [*summary, found.waiting_for, found.weighting]))))
    if not found.raters:
        return
    print_tables(
        *(tables.verdicts_table(found, judge) for judge in found.verdicts),
        tables.panel_table(found),
    )
    for question in found.questions.values() if detail else ():
        if question.items:
            print_tables(
                tables.coefficients_table(question),
                tables.pairs_table(question),
                tables.raters_table(question),
                *(tables.judge_table(question, judge) for judge in found.verdicts),
            )
    print_tables(tables.judge_pairs_table(found))


def _show_consequences(found: "StudyAgreement") -> None:
    from annotation.reports.agreement import tables

    print_tables(*(tables.unreadable_table(*one) for one in found.unreadable.items()))
    for judge, flips in found.outcomes.flips.items():
        print(f"\n{tables.flips_in_words(judge, flips)}")
    print_tables(tables.corrected_table(found.outcomes), found.checks.consistency_table())
    if len(found.thrift.options) > 1:
        print_tables(tables.thrift_table(found.thrift))
        print(f"\n{found.thrift.in_words}")
    if found.checks.blind_in_words:
        print(f"\n{found.checks.blind_in_words}")
