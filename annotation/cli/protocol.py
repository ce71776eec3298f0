"""`penholder protocol`: what a study will ask and how, before it has any data."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli import batches, conducting
from annotation.cli.common import STUDY, AsJson, StudyFile, reply
from annotation.reports.blocks import Block, Words

if TYPE_CHECKING:
    from annotation.study import Study


def protocol(
    file: Annotated[
        Path | None, typer.Argument(help="A protocol or a plan, as YAML. It replaces the draft.")
    ] = None,
    questions: Annotated[
        list[str] | None,
        typer.Option("--question", help="Such as people, best or judge. May be repeated."),
    ] = None,
    players: batches.Players = None,
    judges: Annotated[
        list[str] | None, typer.Option("--judge", help="provider/model, or phrases.")
    ] = None,
    runs: Annotated[int | None, typer.Option(help="By each model, of each version.")] = None,
    chairs: Annotated[int | None, typer.Option(help="How many people will play.")] = None,
    raters: Annotated[int | None, typer.Option(help="How many people will rate.")] = None,
    budget: Annotated[float | None, typer.Option(help="US dollars, for everything.")] = None,
    freeze: Annotated[bool, typer.Option("--freeze", help="Record it, with its hash.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="[FILE]", help="Write its document, by default to protocol.html."),
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Plan a study: its questions, what each can detect, and the cost. Then freeze it."""
    from annotation.play.protocol import read_protocol
    from annotation.study import Study

    flags = conducting.without_none(
        questions=questions, players=players, judges=judges, runs=runs, chairs=chairs,
        raters=raters, budget=budget,
    )  # fmt: skip
    given = read_protocol(file) if file else None
    writes = bool(file or flags or freeze)
    if writes and not study.exists():
        # Tried in memory first, so that a refusal leaves no empty study behind.
        with Study.scratch() as empty:
            _change(empty, given, flags, freeze=freeze)
    with Study.open(study, create=True) if writes or study.exists() else Study.scratch() as opened:
        if writes:
            _change(opened, given, flags, freeze=freeze)
        found, said = _describe(opened, html)
    reply(found, *said, as_json=as_json)


def _change(
    study: "Study", given: dict[str, Any] | None, flags: dict[str, Any], *, freeze: bool
) -> None:
    """Save `given`, or the present draft, with the flags applied, and freeze it if asked."""
    from annotation.actions.protocol import freeze_protocol, save_protocol
    from annotation.play.protocol import draft_of
    from annotation.questions.catalogue import with_questions
    from annotation.study.actions import COMMAND_LINE

    with study.writing():
        data = draft_of(study).data if given is None else given
        if names := flags.get("questions"):
            questions = {name: data["questions"].get(name) for name in names}
            data = with_questions(data, questions) if given is None else data
            flags = flags | {"questions": questions}
        saved = save_protocol(study, COMMAND_LINE, data | flags)
        if freeze:
            freeze_protocol(study, COMMAND_LINE, saved)


def _describe(study: "Study", html: Path | None) -> tuple[dict[str, Any], list[str | Block]]:
    """Return the protocol's assessment as JSON and as blocks, and write its HTML if asked."""
    from annotation.actions import protocol as actions
    from annotation.core.files import save
    from annotation.reports.protocol.document import cost_blocks, power_blocks

    found = actions.assess_draft(study)
    if html:
        save({html: actions.protocol_file(study, found)}, study.path)
    same = actions.matching_frozen(study, found)
    frozen = [
        {"number": p.number, "at": p.frozen_at, "hash": p.hash} for p in study.protocols.all()
    ]
    notes = [
        *found.cautions,
        actions.standing_in_words(study, found),
        *([f"Wrote {html}."] if html else []),
    ]
    more = {"hash": same and same.hash, "frozen": frozen, "files": ([str(html)] if html else [])}
    return found.as_json() | more, [
        *power_blocks(found),
        *cost_blocks(found.costs),
        *map(Words, notes),
    ]
