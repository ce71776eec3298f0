"""`penholder scenario`: start, check or disguise a scenario."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json, reply, show, tell
from annotation.core.errors import InputError
from annotation.games.registry import part_of

app = typer.Typer(
    name="scenario",
    help="Start, check or disguise a scenario, or try a vote.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

NameOrFolder = Annotated[str, typer.Argument(help="A shipped scenario's name, or a folder.")]
NewFolder = Annotated[Path, typer.Argument(help="A folder that is new or empty.")]


@app.command()
def new(
    folder: NewFolder,
    rubric_only: Annotated[bool, typer.Option("--rubric-only", help="With no game.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Start a scenario from a small one that works."""
    from annotation.scenarios.files import starter

    _write(folder, {"scenario.yaml": starter(folder.resolve().name, game=not rubric_only)}, as_json)


@app.command()
def copy(
    name_or_folder: NameOrFolder,
    folder: NewFolder,
    products: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the price game: a table of products.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write a scenario out in our format. For a disguise, name it with a seed: sastos~7."""
    from annotation.scenarios import load_scenario
    from annotation.scenarios.files import written_out

    loaded = load_scenario(name_or_folder)
    if products:
        from annotation.exchange.counts import Importers
        from annotation.exchange.sources import Source

        importers = part_of(loaded.scenario.game, Importers)
        if not (importers and importers.with_products):
            raise InputError("Only a scenario of the price game takes products.")
        loaded = importers.with_products(loaded, Source(products, str(products)))
    _write(folder, written_out(loaded), as_json)


@app.command()
def schema(study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Print the JSON Schema that gives an editor completion."""
    from annotation.reports import scenario_check

    print_json(scenario_check.schema())


def _write(folder: Path, texts: dict[str, str], as_json: bool) -> None:
    import shlex

    from annotation.reports import scenario_check
    from annotation.scenarios.files import with_schema, write_folder

    write_folder(folder, files := with_schema(texts, scenario_check.schema()))
    wrote = f"Wrote {', '.join(files)} in {folder}."
    then = f"After each change: penholder scenario check {shlex.quote(str(folder))}"
    reply({"files": [str(folder / name) for name in files]}, wrote, then, as_json=as_json)


@app.command()
def check(name_or_folder: NameOrFolder, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Find mistakes, and count the outcomes that would be accepted."""
    from dataclasses import asdict

    from annotation.core.prose import count
    from annotation.reports import scenario_check
    from annotation.scenarios import find_document
    from annotation.scenarios.document import UnsoundError

    try:
        checked = scenario_check.check(find_document(name_or_folder))
    except UnsoundError as error:
        checked = scenario_check.CheckedScenario(error.findings)
    loaded, found = checked.loaded, checked.versions or {}
    problem = str(UnsoundError(checked.mistakes))
    verdict = f"{count(len(checked.mistakes), 'mistake') if problem else 'no mistakes'} found."
    is_drawable = loaded and loaded.scenario.has_rooms and checked.usable
    rooms = scenario_check.survey_rooms(loaded) if loaded and is_drawable else None
    if as_json:
        print_json(
            {
                "scenario": loaded and loaded.scenario.name,
                "hash": loaded and loaded.hash,
                "versions": {version: outcomes.as_json() for version, outcomes in found.items()},
                "rooms": rooms and asdict(rooms),
                "findings": [asdict(finding) for finding in checked.findings],
            }
            | ({"error": problem} if problem else {})
        )
    elif loaded:
        table = scenario_check.outcomes_table(found)
        show(f"{loaded.scenario.title} ({loaded.scenario.name}): {verdict}")
        show(table if table.rows else "It is a rubric with no game: texts can be rated by it.")
        show(*([rooms.in_words] if rooms else []))
        show(*(f"Note: {finding}" for finding in checked.findings if finding.level == "note"))
    if problem:
        tell(problem)
        raise typer.Exit(2)
