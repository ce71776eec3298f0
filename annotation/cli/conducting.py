"""What the commands that call models share: limits, an estimate, progress and a summary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli.common import reply, tell
from annotation.core.errors import InputError, ModelError, joined
from annotation.core.prose import count, printable
from annotation.reports.blocks import Block, Words

if TYPE_CHECKING:
    from collections.abc import Callable

    from annotation.play.batch import Progress
    from annotation.play.work import Work
    from annotation.study import Study

Concurrency = Annotated[int | None, typer.Option(help="Calls in flight at once. [default: 8]")]
Shares = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="PROVIDER=N", help="Calls in flight to one provider."),
]
MaxCost = Annotated[
    float | None, typer.Option(help="US dollars for this work in all, earlier commands included.")
]
PriceList = Annotated[
    list[str] | None,
    typer.Option("--price", metavar="MODEL=IN,OUT", help="US dollars for a million tokens."),
]
Seconds = Annotated[
    float | None, typer.Option(help="Seconds of silence before a call is given up. [default: 600]")
]
Overnight = Annotated[
    bool, typer.Option("--overnight", help="Half price, through the providers' batch interfaces.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and their cost.")]


def without_none(**flags: Any) -> dict[str, Any]:
    """Return the flags that are not None."""
    return {name: value for name, value in flags.items() if value is not None}


def limit_flags(
    concurrency: int | None,
    limits: list[str] | None,
    max_cost: float | None,
    prices: list[str] | None,
    timeout: float | None,
    overnight: bool = False,
    allow_same_company: bool = False,
) -> dict[str, Any]:
    """Turn the options that limit a batch into a plan's fields, leaving out those not given."""
    rates = {}
    for model, _, pair in (entry.rpartition("=") for entry in prices or []):
        if not model or pair.count(",") != 1:
            raise InputError("Write --price as MODEL=INPUT,OUTPUT, such as local/small=0.1,0.4.")
        rates[model] = dict(zip(("input", "output"), pair.split(","), strict=True))
    return without_none(
        concurrency=concurrency,
        limits=dict(entry.partition("=")[::2] for entry in limits or []) or None,
        max_cost=max_cost,
        prices=rates or None,
        timeout=timeout,
        overnight=overnight or None,
        allow_same_company=allow_same_company or None,
    )


def estimate(
    study: "Study",
    work: "Work",
    *said: str | Block,
    as_json: bool,
    more: dict[str, Any] | None = None,
) -> None:
    """Print a batch's estimated calls and cost, followed by `said`, or by `more` in JSON."""
    from annotation.play.work import dry_run
    from annotation.reports.batches import dry_run_notes, dry_run_table

    found = dry_run(study, work)
    for notice in found.notices:
        tell(notice)
    shown = (dry_run_table(found), *dry_run_notes(found), *said)
    reply(found.as_json() | (more or {}), *shown, as_json=as_json)


def run_batch(study: "Study", work: "Work") -> "Progress":
    """Run a batch to its end with a progress bar. Raise ModelError if a fault halted it."""
    from annotation.play.batch import conduct
    from annotation.reports.runs import score_warning_blocks, score_warnings
    from annotation.study.actions import COMMAND_LINE

    with _progress_bar() as update:
        waiting = "Waiting for another batch on this study to end."
        progress = conduct(study, work, COMMAND_LINE, update, lambda: tell(waiting))
    if progress.waiting:
        tell(
            f"The providers go on with {count(progress.waiting, 'request')}. "
            "The same command collects them."
        )
    if progress.halt and progress.halt.kind not in {"asked", "budget"}:
        stored = "Every reply so far is stored, and the same command goes on."
        raise ModelError(joined(progress.halt.message, progress.halt.command, stored))
    if progress.halt:
        tell(f"{progress.halt.message} The same command goes on from here.")
    for note in score_warning_blocks(score_warnings(study)) if work.models else []:
        if isinstance(note, Words):
            tell(f"{note.text} See: penholder report")
    return progress


@contextmanager
def _progress_bar() -> Iterator["Callable[[Progress], None]"]:
    """Yield a callback that shows progress: a bar on a terminal, or else a line each tenth."""
    from rich import progress as bars
    from rich.console import Console

    from annotation.reports.batches import progress_in_words

    console = Console(stderr=True, markup=False, highlight=False)
    columns = (bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeRemainingColumn())
    said: set[object] = {0, 10}
    live = sys.stderr.isatty()
    with bars.Progress(*columns, console=console, transient=True, disable=not live) as bar:
        task = bar.add_task("Starting", total=None)

        def update(progress: "Progress") -> None:
            ended = progress.total - progress.remaining
            bar.update(
                task, total=progress.total, completed=ended, description=progress_in_words(progress)
            )
            lines: dict[object, str] = {notice: notice for notice in progress.notices}
            if not live:
                lines[10 * ended // progress.total] = f"{progress_in_words(progress)}."
            if progress.waiting:
                lines["wave", progress.waves] = (
                    f"Waiting for {count(progress.waiting, 'request')} at the providers, for up to "
                    "a day. You may stop this command: the same one collects them."
                )
            if progress.halt and progress.in_flight:
                lines["halt"] = (
                    "Stopping once the calls in flight are stored. Ctrl-C abandons them."
                )
            for key in [key for key in lines if key not in said]:
                said.add(key)
                console.print(printable(lines[key]), soft_wrap=True)

        yield update


def summary(progress: "Progress") -> list[str | Block]:
    from annotation.reports.batches import failures_table, progress_in_words

    again = ["\nThe same command tries again what failed. A refusal still counts as not passing."]
    return [
        f"{progress_in_words(progress)}.",
        failures_table(progress),
        *(again if progress.failed else []),
    ]


def exit_if_interrupted(progress: "Progress") -> None:
    if progress.halt and progress.halt.kind == "asked" and progress.remaining:
        raise typer.Exit(130)
