"""The `penholder` command. Commands import the library when they run, so `--help` is instant."""

import gc
import io
import json
import sys

import typer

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
from annotation.core.errors import PenholderError
from annotation.games.registry import GAMES, part_of

app = typer.Typer(
    help="People and models take the same seat in a negotiation, and people check the judges.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    hosting.demo,
    hosting.serve,
    hosting.service,
    upkeep.rehearse,
    people.invite,
    people.reissue,
    people.remind,
    people.revoke,
    people.people,
    people.roster,
    people.withdraw,
    upkeep.backup,
    upkeep.doctor,
    upkeep.log,
    batches.run,
    batches.add_model,
    batches.rejudge,
    batches.judge,
    figures.agreement,
    people.baseline,
    figures.compare,
    figures.failures,
    figures.plan,
    exchange.export,
    exchange.workbook,
    exchange.imports,
    exchange.mark,
):
    app.command()(command)
app.command(cls=figures.HtmlCommand)(protocol.protocol)
app.command(cls=figures.HtmlCommand)(figures.report)
app.command("import")(exchange.import_)
app.add_typer(rounds.app, name="round")
app.add_typer(rulings.app, name="ruling")
app.add_typer(tuning.app, name="tune")
app.add_typer(scenario.app, name="scenario")
for game in GAMES:
    part_of(game, "commands")  # It adds its own.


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
