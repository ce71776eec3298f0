"""Options and output that commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, Literal, ParamSpec, TypeVar

import typer

from annotation.core.errors import InputError
from annotation.core.files import DEFAULT_STUDY, STUDY_VARIABLE
from annotation.core.prose import printable
from annotation.reports.blocks import AnswerBlock, Block, Chart, Table, Words, unfolded

if TYPE_CHECKING:
    from annotation.exchange.columns import Hints
    from annotation.study import Study

P = ParamSpec("P")
R = TypeVar("R")


def _with_its_keys(study: Path) -> Path:
    """Use the API keys stored beside a study, and return its path unchanged."""
    from annotation.llm import keys

    keys.use_those_of(study)
    return study


StudyFile = Annotated[
    Path,
    typer.Option(
        "--study",
        envvar=STUDY_VARIABLE,
        metavar="FILE",
        help="The study file.",
        callback=_with_its_keys,
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME[=VALUE]", help="A game's option, such as ask."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADER=ROLE",
        help="A role is item, rater, question, value, answers, text or ignore. Repeat it.",
    ),
]
SheetName = Annotated[str | None, typer.Option(help="A workbook's sheet, if several have tables.")]
Encoding = Annotated[str | None, typer.Option(help="Such as cp1250, if letters come out wrong.")]
Rows = Annotated[
    Literal["items", "raters"] | None, typer.Option(help="What each row is, in a bare matrix.")
]
Headers = Annotated[
    str | None,
    typer.Option(help="What the answers' headers name, such as question,item. Or: whole."),
]
Yes = Annotated[bool, typer.Option("--yes", help="Accept the proposal for how to read a table.")]
Missing = Annotated[str, typer.Option(help="Codes that stand for no answer: -999,99.")]
Judges = Annotated[str, typer.Option(help="The raters that are judges: a,b.")]
People = Annotated[str, typer.Option(help="The raters that are people, whatever they are called.")]
STUDY = Path(DEFAULT_STUDY)


def act(
    path: Path, action: Callable[Concatenate["Study", str, P], R], *args: P.args, **kwargs: P.kwargs
) -> R:
    """Open a study and run an action on it as the command line, which needs no link."""
    from annotation.study import Study
    from annotation.study.actions import COMMAND_LINE

    with Study.open(path) as study:
        return action(study, COMMAND_LINE, *args, **kwargs)


def query(
    path: Path, ask: Callable[Concatenate["Study", P], R], *args: P.args, **kwargs: P.kwargs
) -> R:
    """Open a study, and run a query on it as it is at one moment."""
    from annotation.study import Study
    from annotation.study.file import SIMULATED_NOTE

    with Study.open(path) as study, study.reading():
        if study.is_rehearsal:
            tell(SIMULATED_NOTE)
        return ask(study, *args, **kwargs)


def hints_from(columns: list[str] | None, lists: dict[str, str | None], **more: Any) -> "Hints":
    """Build the hints for reading tables from options. Each of `lists` is comma-separated."""
    from annotation.core.spelling import comma_separated
    from annotation.exchange.columns import ROLES, Hints

    roles: dict[str, str] = {}
    for given in columns or []:
        header, _, role = (part.strip() for part in given.rpartition("="))
        # Either way round is plain enough.
        roles |= (
            {role: header}
            if role.lower() not in ROLES and header in ROLES
            else {header: role.lower()}
        )
    more |= {name: comma_separated(one) for name, one in lists.items() if one}
    return Hints(roles, **more)


@contextmanager
def showing_proposals() -> Iterator[None]:
    """Print the first rows of tables whose reading awaits acceptance, above the error."""
    from annotation.exchange.proposals import SHOWN, ProposalError

    try:
        yield
    except InputError as error:
        if isinstance(proposal := error.__cause__ or error, ProposalError):
            with redirect_stdout(sys.stderr):
                show(*(reading.table() for reading in proposal.readings[:SHOWN]), "")
        raise


def game_options(given: list[str] | None) -> dict[str, Any] | None:
    from annotation.play.plan import options_from_words

    return options_from_words(given or []) or None


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def reply(value: dict[str, Any], *shown: str | Block, as_json: bool) -> None:
    """Print a command's result: `value` if `as_json`, and otherwise the blocks `shown`."""
    if as_json:
        print_json(value)
    else:
        show(*shown)


def tell(message: str) -> None:
    """Print progress or an aside to standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def show(*blocks: str | Block) -> None:
    """Print report blocks as text, with details unfolded and each chart as its table."""
    said = set()
    parts = (p for b in blocks for p in ([b] if isinstance(b, str) else unfolded([b], detail=True)))
    for number, block in enumerate(parts):
        shown = block.table if isinstance(block, Chart) and not block.repeats else block
        if isinstance(shown, str):
            print(printable(shown))
        elif isinstance(shown, AnswerBlock):
            answer = " ".join(filter(None, [shown.sentence, shown.truth, shown.note]))
            print(("\n" if number > 0 else "") + printable(f"{shown.question}\n{answer}"))
        elif isinstance(shown, Words):
            print(("\n" if number > 0 else "") + printable(shown.text))
        elif isinstance(shown, Table):
            for part in shown.trimmed().parts():
                _print_table(part)
            if notes := [note for note in shown.notes if note not in said]:
                print(f"\n{printable(' '.join(notes))}")
                said.update(notes)


def _print_table(shown: Table) -> None:
    import rich.box
    import rich.table
    from rich.console import Console
    from rich.text import Text

    table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in shown.header:
        table.add_column(Text(title), overflow="fold")
    for row in shown.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    print(f"\n{printable(shown.title)}\n")
    Console(width=None if sys.stdout.isatty() else 140).print(table)
