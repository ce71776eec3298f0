"""The `penholder` command. Commands import the library when they run, so `--help` is instant."""

import gc
import io
import json
import sys
from collections.abc import Callable
from itertools import chain
from typing import Any

import typer
from typer.core import TyperGroup

from annotation.cli import (
    batches,
    exchange,
    figures,
    hosting,
    people,
    protocol,
    rounds,
    rulings,
    scenario,
    tuning,
    upkeep,
)
from annotation.cli.common import tell
from annotation.cli.game_commands import GameCommands
from annotation.core.errors import PenholderError
from annotation.games.registry import parts

for game in parts(GameCommands):
    for own in game.of_scenario:
        scenario.app.command()(own)

#: The commands by job, in the order of a study.
JOBS: dict[str, list[Callable[..., None] | typer.Typer]] = {
    "Try it": [hosting.demo, upkeep.rehearse],
    "Plan a study": [protocol.protocol, figures.plan, scenario.app],
    "Run the models": [batches.run, batches.add_model, batches.rejudge, batches.judge],
    "Invite people": [
        *(people.invite, people.reissue, people.remind, people.revoke),
        *(people.people, people.roster, people.baseline, people.withdraw),
    ],
    "Check and align a judge": [
        *(rounds.app, exchange.workbook, figures.agreement, rulings.app, tuning.app)
    ],
    "Read the findings": [
        *(figures.report, figures.compare, figures.failures),
        *(command for game in parts(GameCommands) for command in game.of_study),
    ],
    "Import and export": [exchange.import_, exchange.imports, exchange.mark, exchange.export],
    "Serve and look after a study": [
        *(hosting.serve, hosting.service, upkeep.backup, upkeep.doctor, upkeep.log)
    ],
}


def _name_of(command: Callable[..., None] | typer.Typer) -> str:
    if isinstance(command, typer.Typer):
        return str(command.info.name)
    return command.__name__.strip("_").replace("_", "-")


class _ByJob(TyperGroup):
    """Lists the commands in `--help` under their jobs."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, commands in JOBS.items():
            names = map(_name_of, commands)
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{n:9}", self.commands[n].get_short_help_str(200)) for n in names]
                )


app = typer.Typer(
    cls=_ByJob,
    help="People and models take the same seat in a negotiation, and people check the judges.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in chain(*JOBS.values()):
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:
        writes_html = command in (protocol.protocol, figures.report)
        app.command(_name_of(command), cls=figures.HtmlCommand if writes_html else None)(command)


def main() -> None:
    # A study's records are many and live long, so looking often for garbage finds none.
    gc.set_threshold(100_000)
    # Windows would write to a file or a pipe in a code page that lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app()
    except PenholderError as error:
        tell(str(error))
        if "--json" in sys.argv:
            print(json.dumps(error.as_json()))
        sys.exit(2)
