"""`penholder import`: bring runs and texts in from elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json


def import_(
    paths: Annotated[list[Path], typer.Argument(help="Inspect logs, text files, or folders.")],
    scenario: Annotated[str, typer.Option(help="For texts: whose rubric rates them.")] = "sastos",
    before: Annotated[
        list[str] | None,
        typer.Option(metavar="FACT", help="For texts: a fact not yet known to their authors."),
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Add Inspect's runs, and texts to rate: all or none. A second import adds nothing."""
    from annotation.exchange.importing import read_paths
    from annotation.exchange.texts import facts_for
    from annotation.reports.wording import count
    from annotation.scenarios import load_scenario
    from annotation.study import Study

    incoming, loaded = read_paths(paths), load_scenario(scenario)
    facts_for(loaded, before or [])
    with Study.open(study, create=True) as opened:
        result = incoming.add_to(opened, loaded, before or []).as_json()
    if as_json:
        print_json(result)
        return
    for what, counts in {"Added": result["added"], "There already": result["skipped"]}.items():
        print(f"{what}: {', '.join(count(n, kind[:-1]) for kind, n in counts.items())}.")
