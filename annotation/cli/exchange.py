"""Commands that import and export files."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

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
)
from annotation.core.prose import count
from annotation.reports.blocks import Table

if TYPE_CHECKING:
    from annotation.exchange.counts import ImportResult

_LISTED = 12

Format = Literal["csv", "xlsx", "jsonl"]


def import_(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip files.")],
    scenario: Annotated[
        str | None, typer.Option(help="Whose rubric texts and ratings go by: a name or a folder.")
    ] = None,
    question: Annotated[str | None, typer.Option(help="What a table's ratings answer.")] = None,
    levels: Annotated[
        str | None, typer.Option(help="For ratings by no scenario's rubric, lowest first: a,b,c.")
    ] = None,
    judges: Judges = "",
    people: People = "",
    before: Annotated[
        list[str] | None,
        typer.Option(metavar="FACT", help="For texts: a fact not yet known to their authors."),
    ] = None,
    columns: Columns = None,
    rows: Rows = None,
    headers: Headers = None,
    yes: Yes = False,
    missing: Missing = "",
    sheet: SheetName = None,
    encoding: Encoding = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "--preview", help="Only show what was understood.")
    ] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Add runs, texts, ratings or a scenario: all or none. A second import adds nothing."""
    from annotation.actions.exchange import import_sources
    from annotation.exchange.importing import Choices
    from annotation.exchange.sources import Source
    from annotation.study import Study
    from annotation.study.actions import COMMAND_LINE

    sources = [Source(path, str(path), encoding) for path in paths]
    lists = {"levels": levels, "judges": judges, "people": people, "missing": missing}
    said = {"sheet": sheet, "encoding": encoding, "rows": rows, "headers": headers, "yes": yes}
    hints = hints_from(columns, lists, **said)
    choices = Choices(hints, scenario, question, before or ())
    # A refusal leaves no new study behind.
    with showing_proposals(), Study.open(study) if study.exists() else Study.scratch() as opened:
        result = import_sources(opened, COMMAND_LINE, sources, choices, preview=dry_run)
        if not (dry_run or study.exists()):
            opened.save_as(study)
    if as_json:
        print_json(result.as_json())
    else:
        _show(result, preview=dry_run)


def _show(result: "ImportResult", *, preview: bool) -> None:
    many = len(result.files) > _LISTED
    for kind, number in Counter(one.kind for one in result.files).items() if many else ():
        print(f"{number:,} × {kind}")
    for one in result.files:
        if many and not one.columns and (one.sample or not one.notes):
            continue
        show(" ".join([f"{one.file}: {one.kind}.", *one.notes]))
        if one.reading and one.reading.ratings:
            show(f"{one.reading.why} {one.reading.sentence}".strip())
        for role in dict.fromkeys(one.columns.values()):
            headers = [header for header, own in one.columns.items() if own == role]
            more = f", and {len(headers) - 6} more" if len(headers) > 6 else ""
            show(f"  {role}: {', '.join(header[:60] for header in headers[:6])}{more}")
        if preview:
            show(one.sample_table())
    show(result.differences_table(), "", *result.summary(preview=preview))
    if result.number:
        print(f"To take it back: penholder imports --undo {result.number}")


def imports(
    undo: Annotated[
        int | None, typer.Option(min=1, max=2**31, metavar="NUMBER", help="Take this one back.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """List what was imported, or undo an import."""
    from annotation.actions.exchange import list_imports, undo_import
    from annotation.exchange.counts import KINDS, undone_in_words

    if undo:
        gone = act(study, undo_import, undo)
        found = {"removed": {kind: gone[kind] for kind in KINDS}, "kept": {"items": gone["kept"]}}
        reply(found, undone_in_words(gone), as_json=as_json)
        return
    every = query(study, list_imports)
    rows = [
        [
            str(one.id),
            one.at[:16],
            ", ".join(one.files[:5]),
            "Undone" if one.undone_at else one.summary,
        ]
        for one in every
    ]
    table = Table("Imports", ["Number", "When (UTC)", "Files", "What it added"], rows)
    reply(
        {"imports": list(map(vars, every))},
        table if rows else "Nothing is imported.",
        as_json=as_json,
    )


def mark(
    name: Annotated[str, typer.Argument(help="A rater from an imported table.")],
    kind: Annotated[Literal["person", "judge"], typer.Argument(help="What they are.")],
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Say whether an imported rater is a person on the panel, or a judge."""
    from annotation.actions.exchange import mark_rater

    changed = act(study, mark_rater, name, kind)
    found = {"rater": name, "kind": kind, "changed": changed}
    reply(found, f"{name} is {'now' if changed else 'already'} a {kind}.", as_json=as_json)


def export(
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write.")] = Path("exports"),
    file_format: Annotated[Format, typer.Option("--format", help="Of the tables.")] = "csv",
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write the study's tables, their codebook and a replication bundle, under pseudonyms."""
    from annotation.actions.researcher import export_study

    files = [str(to / name) for name in act(study, export_study, file_format, to)]
    reply({"files": files}, "\n".join(files), as_json=as_json)


def workbook(
    name: Annotated[str, typer.Argument(help="The rater. They need no link.")],
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: named after their pseudonym]")
    ] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Though it makes their run in the chair practice.")
    ] = False,
    new: Annotated[bool, typer.Option("--new", help="The name is no slip for another.")] = False,
    release: Annotated[
        bool, typer.Option("--release", help="Write none, and let others have what theirs holds.")
    ] = False,
    language: Annotated[str, typer.Option(help="Of its words: en, es or fr.")] = "en",
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write a rater's share as a blinded workbook. Import it when it comes back."""
    from annotation.actions.exchange import make_workbook, release_workbook

    if release:
        items = act(study, release_workbook, name)
        reply({"released": items}, f"Released: {count(items, 'item')}.", as_json=as_json)
        return
    usual, _ = act(
        study,
        make_workbook,
        name,
        anyway,
        lambda usual: to or Path(usual),
        new=new,
        language=language,
    )
    reply({"files": [str(to or usual)]}, str(to or usual), as_json=as_json)
