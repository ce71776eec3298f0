"""The commands `penholder verify` and `penholder evidence`, which read a delegate's log."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import (
    STUDY,
    AsJson,
    StudyFile,
    act,
    print_json,
    query,
    reply,
    show,
    tell,
)
from annotation.cli.game_commands import GameCommands
from annotation.core.errors import InputError
from annotation.reports.blocks import Table


def verify(
    what: Annotated[
        str | None, typer.Argument(metavar="[RUN_OR_FILE]", help="[default: every run with a log]")
    ] = None,
    seal: Annotated[str | None, typer.Option(help="The last hash, if you kept it apart.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Check that no entry of a delegate's log was changed, dropped or moved. Exits with 1 if so."""
    from annotation.games.delegate.logs import log_of, logs_in, read_log

    if seal and not what:
        raise InputError("A seal belongs to one log. Name its run or file.")
    if (what and not what.isalnum()) or Path(what or "").is_file():
        logs = [read_log(Path(str(what)))]
    else:
        logs = [query(study, log_of, what)] if what else query(study, logs_in)
    if not logs:
        raise InputError("This study has no run with a log. The delegate game keeps one.")
    logs = [one.sealed_by(seal) for one in logs]
    found = [
        {"run": log.run, "entries": len(log.entries), "seal": log.seal, "fault": log.fault}
        for log in logs
    ]
    sound = not any(one["fault"] for one in found)
    said = [log.fault or ("sound" if log.seal else "sound so far") for log in logs]
    rows = [[log.run, str(len(log.entries)), words] for log, words in zip(logs, said, strict=True)]
    reply(
        {"ok": sound, "logs": found},
        Table("Logs", ["Run", "Entries", "Log"], rows),
        as_json=as_json,
    )
    raise typer.Exit(0 if sound else 1)


def evidence(
    run: Annotated[str, typer.Argument(help="As `verify` lists it.")],
    to: Annotated[Path | None, typer.Option(help="Also write the log to this JSON file.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Print a delegate's summary for the client, with the seal of its log."""
    from annotation.actions.researcher import save_and_log_export
    from annotation.games.delegate.logs import log_of

    log = query(study, log_of, run)
    if not log.summary:
        raise InputError(log.fault or "This run has not ended, so it has no summary yet.")
    act(
        study,
        save_and_log_export,
        f"took the evidence of run {run}",
        {to: log.as_file()} if to else None,
    )
    if to:
        tell(f"Wrote {to}")
    if as_json:
        print_json({"summary": log.summary, "seal": log.seal, "files": [str(to)] if to else []})
    else:
        show("\n".join([*log.summary, f"Seal: {log.seal}"]))


PART = GameCommands(of_study=(verify, evidence))
