"""Commands that give figures: `report`, `compare`, `failures`, `agreement` and `plan`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from annotation.cli.common import (
    STUDY,
    AsJson,
    Columns,
    Encoding,
    Headers,
    Judges,
    Missing,
    People,
    Rows,
    SheetName,
    StudyFile,
    Yes,
    act,
    hints_from,
    print_json,
    query,
    reply,
    show,
    showing_proposals,
    tell,
)
from annotation.core.errors import InputError


class HtmlCommand(TyperCommand):
    """A command whose bare `--html` means `--html=<command>.html`.

    Typer has no option whose value may be left out.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            f"--html={self.name}.html" if word == "--html" and following.startswith("-") else word
            for word, following in zip(args, [*args[1:], "-"], strict=False)
        ]
        return super().parse_args(ctx, filled)


def report(
    scenario: Annotated[str | None, typer.Option(help="Only this scenario's runs.")] = None,
    measure: Annotated[
        str | None, typer.Option(help="Rank and compare by this, and not the game's first.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="[FILE]",
            help="Write the report, by default to report.html, and its supplement.",
        ),
    ] = None,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write the report, and each table and chart of it."),
    ] = None,
    site: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write a static site, in place of any earlier one."),
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """How people and models compare, every measure, and the report to publish."""
    from annotation.reports.as_json import report_json
    from annotation.reports.document import terminal_results

    files = _write_report(study, scenario, measure, html, to) if html or to else []
    pages = _write_site(study, site, scenario, measure) if site else []
    if as_json:
        print_json(query(study, report_json, scenario, measure) | {"files": [*files, *pages]})
    elif files or pages:
        print("\n".join([*files, *pages[:1]]))
    else:
        show(*query(study, terminal_results, scenario, measure))


def _write_site(study: Path, folder: Path, scenario: str | None, measure: str | None) -> list[str]:
    from annotation.actions.site import take_site

    made = act(study, take_site, folder, scenario, measure)
    for note in made.notes:
        tell(note)
    return [str(folder / name) for name in made.files]


def _write_report(
    study: Path, scenario: str | None, measure: str | None, html: Path | None, to: Path | None
) -> list[str]:
    from annotation.actions.researcher import take_report
    from annotation.reports import report_files
    from annotation.reports.document import document

    written = query(study, document, scenario, measure)
    contents = (
        {to / name: data for name, data in report_files.bundle(written).items()} if to else {}
    )
    if html:
        pages = {
            report_files.REPORT: report_files.html,
            report_files.SUPPLEMENT: report_files.supplement,
        }
        paths = (html, html.parent / f"{html.stem}-supplement{html.suffix}")
        for path, (name, write) in zip(paths, pages.items(), strict=True):
            contents[path] = contents[to / name] if to else write(written)
    if any(report_files.UNDRAWN.encode() in data for data in contents.values()):
        tell(report_files.UNDRAWN)
    act(study, take_report, contents)
    return [str(path) for path in contents]


def compare(
    first: Annotated[
        str | None, typer.Argument(help="A scenario, an option, a judge, or several: sastos,ask.")
    ] = None,
    second: Annotated[str | None, typer.Argument(help="Likewise. 'none' is no option.")] = None,
    measure: Annotated[str | None, typer.Option(help="[default: the game's first]")] = None,
    version: Annotated[str | None, typer.Option(help="[default: all that both have]")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Set two conditions against each other, for each player and pooled. With none, list them."""
    from annotation.analysis import conditions
    from annotation.analysis.findings import findings
    from annotation.questions.contrasts import compared_json
    from annotation.reports.comparison import choosing
    from annotation.reports.comparison.contrasts import compared_blocks

    found = query(study, findings)
    if first is None:
        listed = [{"key": one.key, "title": one.title} for one in found.conditions]
        table = choosing.conditions_table(found) if listed else "No run is finished yet."
        reply({"conditions": listed}, table, as_json=as_json)
    elif second is None:
        raise InputError(f"Name two conditions, as in: penholder compare ask none. {choosing.HOW}")
    else:
        compared = conditions.compare(
            *choosing.choose_conditions(found, first, second), measure, version
        )
        reply(compared_json(compared), *compared_blocks(compared), as_json=as_json)


def failures(
    scenario: Annotated[str | None, typer.Option(help="Only this scenario's runs.")] = None,
    player: Annotated[str | None, typer.Option(help="Only this player's, or People.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Each rule that runs broke: how often for each player, and in what words."""
    from annotation.reports import failures as report

    rules = query(study, report.failures_of, scenario, player)
    reply(report.as_json(rules), *report.overview(rules), as_json=as_json)


def plan(
    first: Annotated[float, typer.Argument(help="One rate, such as 0.7: people's, say.")],
    second: Annotated[float, typer.Argument(help="The other, such as 0.9.")],
    power: Annotated[float, typer.Option(help="The chance of finding the difference.")] = 0.8,
    comparisons: Annotated[int, typer.Option(help="How many are corrected for.")] = 1,
    ratio: Annotated[
        float | None, typer.Option(help="Runs at the second rate for each at the first.")
    ] = None,
    fixed: Annotated[
        int | None, typer.Option(metavar="RUNS", help="All the runs at the second rate.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """How many runs, or people, it takes to tell two rates apart. It needs no study."""
    from annotation.reports.comparison import planner

    sizing = planner.sample_size(
        planner.PlannerInput(first, second, power, comparisons, ratio, fixed)
    )
    reply(sizing.as_json(), sizing.sentence, planner.PLANNER_NOTE, as_json=as_json)


def agreement(
    file: Annotated[
        Path | None,
        typer.Argument(help="A table or export of ratings. The study, if not given."),
    ] = None,
    level: Annotated[
        Literal["nominal", "ordinal", "interval", "ratio"] | None,
        typer.Option(help="[default: ordinal for numbers, nominal for words]"),
    ] = None,
    levels: Annotated[str | None, typer.Option(help="The scale, lowest first: a,b,c.")] = None,
    judges: Judges = "",
    people: People = "",
    epsilon: Annotated[float, typer.Option(help="0.2 against experts, 0.1 against a crowd.")] = 0.2,
    columns: Columns = None,
    rows: Rows = None,
    headers: Headers = None,
    yes: Yes = False,
    missing: Missing = "",
    sheet: SheetName = None,
    encoding: Encoding = None,
    detail: Annotated[
        bool, typer.Option("--detail", help="Every table, and not just the findings.")
    ] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """How many outcomes did a judge get wrong, and do the raters agree?"""
    if file is None:
        if any((level, levels, judges, people, columns, rows, headers, missing, sheet, encoding)):
            raise InputError(
                "A study knows its own levels and judges. Those options are for a FILE."
            )
        _of_study(study, epsilon, detail=detail, as_json=as_json)
        return
    from annotation.actions.exchange import read_file
    from annotation.exchange.sources import Source
    from annotation.questions.agreement import frames
    from annotation.reports import agreement as sections

    lists = {"levels": levels, "judges": judges, "people": people, "missing": missing}
    said = {"sheet": sheet, "encoding": encoding, "rows": rows, "headers": headers, "yes": yes}
    hints = hints_from(columns, lists, level=level, **said)
    with showing_proposals():
        table, notes = read_file(study, Source(file, str(file), encoding), hints)
    try:
        found = frames.agreement(
            table.for_agreement(),
            judges=table.judges,
            epsilon=epsilon,
            level=level,
            levels=hints.levels,
        )
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    tell(" ".join(notes))
    if as_json:
        print_json(found.as_json())
    else:
        show(*sections.ratings_blocks(found, by_question=detail or len(found.questions) == 1))


def _of_study(path: Path, epsilon: float, *, detail: bool, as_json: bool) -> None:
    """Print a study's agreement figures, in brief or in `detail`."""
    from annotation.questions.agreement.of_study import study_agreement
    from annotation.reports import agreement as sections

    found = query(path, study_agreement, epsilon)
    more = ["\nFor the tables and every coefficient, add --detail."] if found.figures.raters else []
    said = (
        sections.of_study(found, by_question=True) if detail else [*sections.in_brief(found), *more]
    )
    reply(found.as_json(), *said, as_json=as_json)
