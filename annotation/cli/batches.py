"""Commands that do many runs' work under limits: `run` and `rejudge`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, plain, print_json, print_table, tell
from annotation.errors import InputError, ModelError

if TYPE_CHECKING:
    from collections.abc import Callable

    from annotation.runner.batch import Progress
    from annotation.runner.work import Work
    from annotation.study import Study

Players = Annotated[
    list[str] | None,
    typer.Option("--player", help="provider/model or script/NAME. May be repeated."),
]
Versions = Annotated[
    list[str] | None, typer.Option("--version", help="All, if not given. May be repeated.")
]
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
Seconds = Annotated[float | None, typer.Option(help="Seconds for one call. [default: 600]")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and their cost.")]
SameCompany = Annotated[
    bool, typer.Option("--allow-same-company", help="Let a judge rate its own company's model.")
]


def run(
    scenario: Annotated[
        str | None, typer.Argument(help="A shipped scenario's name, or a folder.")
    ] = None,
    players: Players = None,
    runs: Annotated[int | None, typer.Option(help="The target for each version.")] = None,
    judges: Annotated[
        list[str] | None,
        typer.Option("--judge", help="provider/model or phrases (the default). May be repeated."),
    ] = None,
    versions: Versions = None,
    seed: Annotated[int | None, typer.Option(help="The first run's seed. [default: 0]")] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="All of this as YAML. Flags override it.")
    ] = None,
    concurrency: Concurrency = None,
    limits: Shares = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    timeout: Seconds = None,
    allow_same_company: SameCompany = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Play a scenario up to a number of runs. The same command again fills what is missing."""
    from annotation.judges import PRACTICE_NOTE, is_practice_grade
    from annotation.runner.plan import Plan, checked, read_plan
    from annotation.runner.playing import Playing
    from annotation.study import Study

    if plan is None and not (scenario and players and runs is not None):
        raise InputError("Give a scenario, --player and --runs; or else --plan FILE.")
    flags = _given(
        scenario=scenario, players=players, runs=runs, judges=judges, versions=versions, seed=seed
    ) | _limits(concurrency, limits, max_cost, prices, timeout, allow_same_company)
    work = Playing(checked(Plan, _over(read_plan(plan) if plan else {}, flags)))
    if dry_run:
        with Study.open(study) if study.exists() else Study.scratch() as opened:
            _estimate(opened, work, as_json=as_json)
        return
    if not study.exists():
        work.plan.require_ready(work.models)
    with Study.open(study, create=True) as opened:
        progress = _conduct(opened, work)
    if any(is_practice_grade(pairing.judge) for pairing in work.pairings):
        tell(PRACTICE_NOTE)
    if as_json:
        print_json(progress.as_json())
    else:
        _summarise(progress)
        print("See the results with: penholder report")
    _exit_if_interrupted(progress)


def rejudge(
    judge: Annotated[
        str | None, typer.Option(help="provider/model or phrases. [default: each run's own]")
    ] = None,
    rubric: Annotated[
        str | None,
        typer.Option(help="A stored rubric's number, or a scenario folder with a new one."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="Only this scenario's runs.")] = None,
    players: Players = None,
    versions: Versions = None,
    concurrency: Concurrency = None,
    limits: Shares = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    timeout: Seconds = None,
    allow_same_company: SameCompany = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Score finished runs again, beside the old scores, and list the outcomes that change."""
    from annotation.judges import PRACTICE_NOTE, is_practice_grade
    from annotation.reports.judging import changes_table, rejudged_table
    from annotation.reports.rejudged import rejudged, rejudged_rows
    from annotation.runner.plan import checked
    from annotation.runner.rejudging import Rejudge, RejudgePlan
    from annotation.study import Study

    flags = _given(
        judge=judge, rubric=rubric, scenario=scenario, players=players, versions=versions
    ) | _limits(concurrency, limits, max_cost, prices, timeout, allow_same_company)
    with Study.open(study) as opened:
        work = Rejudge(opened, checked(RejudgePlan, flags))
        if dry_run:
            _estimate(opened, work, as_json=as_json)
            return
        progress = _conduct(opened, work)
        runs = [rejudged(opened, done) for done in work.covers(opened)]
    if any(is_practice_grade(one.done.judge) for one in runs):
        tell(PRACTICE_NOTE)
    changed = [one for one in runs if one.changes]
    if as_json:
        found = {"refused": work.refused, "changed": [one.as_json() for one in changed]}
        print_json(progress.as_json() | found)
    else:
        _summarise(progress)
        for table in (rejudged_table(rejudged_rows(runs)), changes_table(changed)):
            if table.rows:
                print(f"\n{table.title}\n")
                print_table(table.header, table.rows)
        if not changed:
            print("\nNo outcome changes.")
    _exit_if_interrupted(progress)


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _limits(
    concurrency: int | None,
    limits: list[str] | None,
    max_cost: float | None,
    prices: list[str] | None,
    timeout: float | None,
    allow_same_company: bool,
) -> dict[str, Any]:
    rates = {}
    for model, _, given in (entry.rpartition("=") for entry in prices or []):
        if not model or given.count(",") != 1:
            raise InputError("Write --price as MODEL=INPUT,OUTPUT, such as local/small=0.1,0.4.")
        rates[model] = dict(zip(("input", "output"), given.split(","), strict=True))
    return _given(
        concurrency=concurrency,
        limits=dict(entry.partition("=")[::2] for entry in limits or []) or None,
        max_cost=max_cost,
        prices=rates or None,
        timeout=timeout,
        allow_same_company=allow_same_company or None,
    )


def _over(plan: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    """One price or limit on the command line leaves the plan's others standing."""
    return plan | {
        key: plan[key] | value
        if isinstance(value, dict) and isinstance(plan.get(key), dict)
        else value
        for key, value in flags.items()
    }


def _estimate(study: "Study", work: "Work", *, as_json: bool) -> None:
    from annotation.runner.dry_run import dry_run
    from annotation.runner.wording import dry_run_notes, dry_run_table

    found = dry_run(study, work)
    for notice in work.notices:
        tell(notice)
    if as_json:
        print_json(found.as_json())
        return
    if (table := dry_run_table(found)).rows:
        print_table(table.header, table.rows)
        print()
    print("\n".join(dry_run_notes(found)))


def _conduct(study: "Study", work: "Work") -> "Progress":
    from annotation.reports.attention import marks
    from annotation.reports.judging import mark_notes
    from annotation.runner.batch import conduct

    with _progress_bar() as show:
        progress = conduct(
            study, work, show, lambda: tell("Waiting for another batch on this study to end.")
        )
    if progress.halt and progress.halt.kind not in {"asked", "budget"}:
        raise ModelError(
            f"{progress.halt.message} Every reply so far is stored, and the same command goes on."
        )
    if progress.halt:
        tell(f"{progress.halt.message} The same command goes on from here.")
    for note in mark_notes(marks(study)) if work.models else []:
        tell(f"{note} See: penholder report")
    return progress


@contextmanager
def _progress_bar() -> Iterator["Callable[[Progress], None]"]:
    """A bar on a terminal. In a log, a line for each tenth of the way."""
    from rich import progress as bars
    from rich.console import Console

    from annotation.runner.wording import standing

    console = Console(stderr=True, markup=False, highlight=False)
    columns = (bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeRemainingColumn())
    said: set[object] = {0, 10}
    live = sys.stderr.isatty()
    with bars.Progress(*columns, console=console, transient=True, disable=not live) as bar:
        task = bar.add_task("Starting", total=None)

        def show(progress: "Progress") -> None:
            ended = progress.total - progress.remaining
            bar.update(task, total=progress.total, completed=ended, description=standing(progress))
            lines: dict[object, str] = {notice: notice for notice in progress.notices}
            if not live:
                lines[10 * ended // progress.total] = f"{standing(progress)}."
            if progress.halt and progress.in_flight:
                lines["halt"] = (
                    "Stopping once the calls in flight are stored. Ctrl-C abandons them."
                )
            for key in [key for key in lines if key not in said]:
                said.add(key)
                console.print(plain(lines[key]), soft_wrap=True)

        yield show


def _summarise(progress: "Progress") -> None:
    from annotation.runner.wording import failures_table, standing

    print(f"{standing(progress)}.")
    if progress.failed:
        table = failures_table(progress)
        print()
        print_table(table.header, table.rows)
        print("\nA failed run is in no figure. The same command tries it again.")


def _exit_if_interrupted(progress: "Progress") -> None:
    if progress.halt and progress.halt.kind == "asked" and progress.remaining:
        raise typer.Exit(130)
