"""Commands that put a study in front of people."""

import os
import socket
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import (
    STUDY,
    AsJson,
    GameOptions,
    StudyFile,
    game_options,
    print_json,
    tell,
)
from annotation.errors import InputError
from annotation.files import HOME, STUDY_VARIABLE

_HOST = "127.0.0.1"
_PORT = 8501

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


class RoleName(StrEnum):
    RATER = "rater"
    CHAIR = "chair"
    RESEARCHER = "researcher"


def demo(
    serve: Annotated[bool, typer.Option(help="Serve the study once it is made.")] = True,
    port: Port = _PORT,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Make a demo study, print a link for each role, and serve it."""
    from annotation.demo import make_demo
    from annotation.study import Study

    if serve:
        _require_free(_HOST, port)
    with Study.open(study, create=True) as opened:
        links = make_demo(opened, f"http://localhost:{port}")
    if as_json:
        print_json({"links": links})
    else:
        print(f"The demo is in {study}: scripted chairs, a practice-grade judge, no people yet.\n")
        for role, link in links.items():
            print(f"  {role:<10}  {link}")
        print(flush=True)
    if serve:
        _serve(study, _HOST, port)
    else:
        tell(f"To serve it: penholder serve --study {study} --port {port}")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = _HOST,
    port: Port = _PORT,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Serve a study until Ctrl-C."""
    from annotation.study import Study

    _require_free(host, port)
    with Study.open(study, create=True) as opened:
        if not opened.people.invitations():
            tell("Nobody is invited yet. For a link: penholder invite NAME --role researcher")
    if as_json:
        print_json({"host": host, "port": port})
    _serve(study, host, port)


def invite(
    name: Annotated[str, typer.Argument(help="The person's name. Exports use a pseudonym.")],
    role: Annotated[RoleName, typer.Option(help="What the link lets them do.")],
    url: Annotated[
        str, typer.Option(help="Where the study is served.")
    ] = f"http://localhost:{_PORT}",
    scenario: Annotated[str | None, typer.Option(help="For a chair: a name or folder.")] = None,
    judge: Annotated[
        str | None, typer.Option(help="For a chair: provider/model, or phrases (the default).")
    ] = None,
    options: GameOptions = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Make a personal link. It is shown only once."""
    from annotation.desks import access
    from annotation.study import Study

    access.check_address(url)
    chosen = game_options(options)
    with Study.open(study, create=True) as opened:
        known = opened.people.pseudonym_of(name)
        link = access.invite(opened, name, access.Role(role), url, scenario, judge, chosen)
        cautions = access.cautions(opened, name)
    if known:
        tell("Someone of this name was invited before. This is another link for the same person.")
    for caution in cautions:
        tell(caution)
    if as_json:
        print_json({"link": link})
    else:
        print(link)


def _require_free(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}:{port}: {cause}. Try another --port.") from error


def _serve(study: Path, host: str, port: int) -> None:
    """Become `streamlit run app.py`, so that there is one way in and one process to stop."""
    tell(f"Serving {study} on {host}:{port}. Stop with Ctrl-C.")
    options = [
        f"--server.address={host}",
        f"--server.port={port}",
        "--logger.hideWelcomeMessage=true",
    ]
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(HOME / "app.py"), *options]
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Standard output is complete.
    os.execve(sys.executable, command, {**os.environ, STUDY_VARIABLE: str(study.resolve())})  # noqa: S606
