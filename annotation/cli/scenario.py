"""`penholder scenario`: start, check or disguise a scenario, and try a vote."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotation.cli.common import (
    STUDY,
    AsJson,
    StudyFile,
    comma_separated,
    plain,
    print_json,
    print_table,
    tell,
)
from annotation.errors import InputError

if TYPE_CHECKING:
    from annotation.games.base import Outcomes, Scenario
    from annotation.games.rubric import Rubric
    from annotation.games.statement.scenario import StatementScenario

app = typer.Typer(
    help="Start, check or disguise a scenario, or try a vote.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

NameOrFolder = Annotated[str, typer.Argument(help="A shipped scenario's name, or a folder.")]
NewFolder = Annotated[Path, typer.Argument(help="A folder that is new or empty.")]


@app.command()
def new(
    folder: NewFolder,
    rubric_only: Annotated[bool, typer.Option("--rubric-only", help="With no game.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Start a scenario from a small one that works."""
    from annotation.scenarios.writing import starter

    _write(folder, {"scenario.yaml": starter(folder.resolve().name, game=not rubric_only)}, as_json)


@app.command()
def copy(
    name_or_folder: NameOrFolder,
    folder: NewFolder,
    products: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the price game: a table of products.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write a scenario out in our format. For a disguise, name it with a seed: sastos~7."""
    from annotation.scenarios import load_scenario
    from annotation.scenarios.writing import written_out

    loaded = load_scenario(name_or_folder)
    if products:
        from annotation.exchange.products import grounded
        from annotation.exchange.sources import Source

        loaded = grounded(loaded, Source(products, str(products)))
    _write(folder, written_out(loaded), as_json)


@app.command()
def schema(study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Print the JSON Schema that gives an editor completion."""
    from annotation.reports import scenario_schema

    print_json(scenario_schema.schema())


def _write(folder: Path, texts: dict[str, str], as_json: bool) -> None:
    import shlex

    from annotation.reports import scenario_schema
    from annotation.scenarios.files import write_folder
    from annotation.scenarios.writing import with_schema

    write_folder(folder, files := with_schema(texts, scenario_schema.schema()))
    if as_json:
        print_json({"files": [str(folder / name) for name in files]})
        return
    print(plain(f"Wrote {', '.join(files)} in {folder}."))
    print(plain(f"After each change: penholder scenario check {shlex.quote(str(folder))}"))


@app.command()
def check(name_or_folder: NameOrFolder, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Find mistakes, and count the outcomes that would be accepted."""
    from dataclasses import asdict

    from annotation.reports import scenario_check
    from annotation.reports.wording import count
    from annotation.scenarios import find_document
    from annotation.scenarios.document import UnsoundError

    try:
        checked = scenario_check.check(find_document(name_or_folder))
    except UnsoundError as error:
        checked = scenario_check.Checked(error.findings)
    loaded, found = checked.loaded, checked.versions or {}
    problem = str(UnsoundError(checked.mistakes))
    verdict = f"{count(len(checked.mistakes), 'mistake') if problem else 'no mistakes'} found."
    if as_json:
        print_json(
            {
                "scenario": loaded and loaded.scenario.name,
                "hash": loaded and loaded.hash,
                "versions": {version: outcomes.as_json() for version, outcomes in found.items()},
                "findings": [asdict(finding) for finding in checked.findings],
            }
            | ({"error": problem} if problem else {})
        )
    elif loaded:
        print(plain(f"{loaded.scenario.title} ({loaded.scenario.name}): {verdict}\n"))
        _print_outcomes(found)
        for note in (finding for finding in checked.findings if finding.level == "note"):
            print(plain(f"Note: {note}"))
    if problem:
        tell(plain(problem))
        raise typer.Exit(2)


def _print_outcomes(found: "dict[str, Outcomes]") -> None:
    from annotation.reports.scenario_check import outcomes_table

    if (table := outcomes_table(found)).rows:
        print_table(table.header, table.rows)
    else:
        print("It is a rubric with no game: texts can be rated by it.")


@app.command()
def vote(
    name_or_folder: NameOrFolder,
    scores: Annotated[str, typer.Option(help="Such as a=1,b=2. An unnamed scale is 0.")] = "",
    flags: Annotated[str, typer.Option(help="The flags that are true, such as x,y.")] = "",
    version: Annotated[str | None, typer.Option(help="The first, if not given.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Explain how each member votes on a draft with these scores."""
    from annotation.games.statement.vote import hold_vote
    from annotation.scenarios import load_scenario

    scenario = statement_scenario(load_scenario(name_or_folder).scenario)
    version = version or next(iter(scenario.versions))
    scenario.require_version(version)
    result = hold_vote(scenario, version, _values(scenario.rubric, scores, flags))
    ballots = {
        name: {"accepts": b.accepts, "red_line": bool(b.red_lines), "reasons": b.reasons}
        for name, b in result.members.items()
    }
    if as_json:
        chair = {"accepts": result.chair.accepts, "reasons": result.chair.reasons}
        totals = {"accepted": result.accepted, "consensus": result.consensus}
        print_json({**totals, "members": ballots, "chair": chair})
        return
    rows = []
    for member in scenario.members_in(version):
        ballot = result.members[member.name]
        met = [f"met: {rule.holds}" for rule in member.rules] or ["has no objection"]
        stance = "red line" if ballot.red_lines else "accepts" if ballot.accepts else "rejects"
        rows.append([member.name, stance, "\n".join(ballot.reasons or met)])
    if not result.chair.accepts:
        rows.append(["The chair", "rejects", "\n".join(result.chair.reasons)])
    print_table(["Member", "Vote", "Why"], rows)
    outcome = "Consensus" if result.consensus else "No consensus"
    print(f"\n{outcome}: {result.accepted} of {len(result.members)} members accept.")


def statement_scenario(scenario: "Scenario") -> "StatementScenario":
    from annotation.games.statement.scenario import StatementScenario

    scenario.require_game()
    if not isinstance(scenario, StatementScenario):
        raise InputError("This command needs a scenario of the statement game.")
    return scenario


def _values(rubric: "Rubric", scores: str, flags: str) -> dict[str, int]:
    from annotation.games.data import require_known

    pairs = [
        [side.strip() for side in pair.partition("=")[::2]] for pair in comma_separated(scores)
    ]
    if flag := next((name for name, _ in pairs if name in rubric.flag_ids), None):
        raise InputError(f"'{flag}' is a flag, not a scale. Give it as --flags {flag}.")
    try:
        require_known((name for name, _ in pairs), rubric.scale_ids, "scale")
        require_known(comma_separated(flags), rubric.flag_ids, "flag")
    except ValueError as error:
        raise InputError(f"Cannot vote: {error}.") from error
    values = dict.fromkeys(comma_separated(flags), 1)
    for name, level in pairs:
        levels = [str(number) for number in range(len(rubric.questions[name].levels))]
        if level not in levels:
            raise InputError(
                f"'{name}' needs a whole number from 0 to {levels[-1]}, not '{level}'."
            )
        if name in values:
            raise InputError(f"'{name}' is given twice in --scores.")
        values[name] = int(level)
    return values
