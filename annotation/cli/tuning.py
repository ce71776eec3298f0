"""`penholder tune`: align a judge with the panel's ratings, and find the cheapest that will do."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli import batches, conducting
from annotation.cli.common import STUDY, AsJson, StudyFile, act, query, reply, tell
from annotation.cli.conducting import Concurrency, DryRun, MaxCost, Overnight, PriceList
from annotation.cli.rulings import OneScenario
from annotation.core.errors import InputError
from annotation.reports.blocks import Block, Words

if TYPE_CHECKING:
    from annotation.actions.adopting import ImportedScores
    from annotation.actions.tuning import Overview
    from annotation.actions.tuning_work import Tuning
    from annotation.play.batch import Progress
    from annotation.rating.power import Power
    from annotation.study.tuning import SealedTest

app = typer.Typer(name="tune", rich_markup_mode=None)

Judge = Annotated[
    str, typer.Argument(help="provider/model or an imported judge, with any +guide=N.")
]
#: The differences that a terminal shows of each kind. JSON has them all.
_SHOWN = 10
_USUAL_CAP = 10.0


@app.callback(invoke_without_command=True)
def tune(
    context: typer.Context,
    judge: Annotated[str | None, typer.Option(help="[default: the judge in force]")] = None,
    scenario: OneScenario = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Mend a judge with guidance. Alone, list where it differs from the panel's open half."""
    from annotation.actions.tuning import chosen_judge, sealed_power
    from annotation.reports import tuning

    if context.invoked_subcommand:
        source = context.get_parameter_source("study")
        if judge or scenario or as_json or (source and source.name == "COMMANDLINE"):
            raise InputError(f"Put the options after '{context.invoked_subcommand}'.")
        return
    found = _overview(study, [judge or ""], scenario)
    judge = query(study, chosen_judge, found, judge)
    differences = found.differences(judge)
    summary = tuning.disagreement_summary(judge, differences, found.compared(judge))
    steady, wavering = ([one for one in differences if one.wavers is w] for w in (False, True))
    guides = [{"number": one.number, "origin": one.origin} for one in found.guides]
    step = "propose" if found.compared(judge) else "try"
    power = query(study, sealed_power, found.scenario, judge)
    after: list[str | Block] = []
    if found.can_be_guided(judge) and found.compared(judge):
        after += _power(power, judge, scenario)
    if found.seen:
        after.append(f"\n{tuning.seen_note(found.seen)}")
    if guides:
        after.append(f"\nGuidance so far: {', '.join(str(one.number) for one in found.guides)}.")
    if found.is_outside(judge):
        if steady:
            after.append(
                "\nNext, write guidance: penholder tune write FILE\nOr have a model propose it: "
                f"penholder tune propose {shlex.quote(judge)} --writer provider/model"
            )
    elif found.can_be_guided(judge) and (steady or step == "try"):
        after.append(f"\nNext: penholder tune {step} {shlex.quote(judge)}")
    reply(
        {
            "judge": judge,
            "summary": summary,
            "differences": list(map(tuning.difference_json, differences)),
            "guides": guides,
            "tests": list(map(_test_json, found.tests)),
            "sealed_seen": found.seen,
            "power": tuning.power_json(power),
        },
        summary,
        tuning.differences_table("Steady errors, the costliest first", steady[:_SHOWN]),
        tuning.differences_table("Where its own samples wavered", wavering[:_SHOWN]),
        *after,
        as_json=as_json,
    )


def _power(found: "Power", judge: str, scenario: str | None) -> list[str | Block]:
    """Return the blocks that state a sealed test's power, and how to get more ratings."""
    from annotation.reports.tuning import power_blocks

    said: list[str | Block] = [*power_blocks(found)]
    if found.minutes_on_offer:
        which = f" --scenario {shlex.quote(scenario)}" if scenario else ""
        said.append(f"\nTo get those ratings: penholder tune more {shlex.quote(judge)}{which}")
    return said


def _overview(study: Path, judges: list[str], scenario: str | None) -> "Overview":
    """Split any new ratings into halves, and return the scenario's overview for tuning."""
    from annotation.actions import tuning

    scenario = query(study, tuning.scenario_of, judges, scenario)
    act(study, tuning.split_ratings, scenario)
    return query(study, tuning.overview, scenario)


@app.command()
def write(
    file: Annotated[Path, typer.Argument(help="YAML, as `tune show` prints it.")],
    scenario: OneScenario = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Store guidance from a file, and give its number."""
    from annotation.actions.tuning import overview, write_guide
    from annotation.core.files import read_text
    from annotation.core.yaml_text import read_yaml
    from annotation.llm.names import with_guide

    number = act(study, write_guide, scenario, read_yaml(read_text(file), file))
    found = query(study, overview, scenario)
    step = f"try MODEL+guide={number}"
    if found.judges and found.is_outside(found.judges[0]):
        step = f"export {shlex.quote(with_guide(found.judges[0], number))}"
    said = f"This is guidance {number}. Next: penholder tune {step}"
    reply({"guide": number}, said, as_json=as_json)


@app.command()
def show(number: int, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Print guidance as YAML, to read or to edit."""
    import yaml

    guide = query(study, lambda opened: opened.guides.get(number)).model_dump(mode="json")
    text = yaml.safe_dump(guide["questions"], sort_keys=False, allow_unicode=True)
    reply(guide, *text.splitlines(), as_json=as_json)


@app.command()
def export(
    judge: Annotated[
        str | None,
        typer.Argument(help="With +guide=N. [default: the judge in force, the latest guidance]"),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder. [default: guidance-N]", show_default=False)
    ] = None,
    scenario: OneScenario = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Write guidance for your own judge's prompt, and the texts to score, without answers."""
    from annotation.actions.tuning import chosen_judge
    from annotation.actions.tuning_outside import handover
    from annotation.core.files import save
    from annotation.core.prose import count
    from annotation.llm.names import guides_in, with_guide
    from annotation.reports import tuning

    found = _overview(study, [judge or ""], scenario)
    judge = query(study, chosen_judge, found, judge)
    if found.guides and not guides_in(judge):
        judge = with_guide(judge, found.guides[-1].number)
    number, made = next(iter(guides_in(judge)), None), query(study, handover, found.scenario, judge)
    folder = out or Path(f"guidance-{number}" if number else "rulings")
    files = {folder / name: data for name, data in made.files().items()}
    for path, data in files.items():
        if path.is_file() and path.read_bytes() != data:
            raise InputError(
                f"{path} is there already, and may hold your judge's scores.",
                command="Name another folder with --out.",
            )
    save(files, study)
    said = [f"Wrote {folder / tuning.FRAGMENT}, for a judge's prompt."]
    if made.tables:
        said.append(tuning.how_to_score(made.questions))
    steps = {
        tuning.OPEN: ("If you wish, to see what it mends", ["try", judge]),
        tuning.SEALED: ("To test it", ["test", judge]),
        tuning.EVERY: ("To show the results by it", ["adopt", judge, "--yes"]),
    }
    own = "" if study == STUDY else f" --study {shlex.quote(str(study))}"
    commands = []
    for name, (aim, step) in steps.items():
        if name in made.tables and (number or name == tuning.EVERY):
            lines = [
                tuning.import_command((folder / name).as_posix(), found.scenario, judge) + own,
                shlex.join(["penholder", "tune", *step]) + own,
            ]
            texts = count(len(made.tables[name].rows), "text")
            said += [f"\n{aim}, score the {texts} of {folder / name}. Then:"]
            said += [f"  {line}" for line in lines]
            commands += lines
    texts_in = {name: len(table.rows) for name, table in made.tables.items()}
    written = {"judge": judge, "guide": number, "files": list(map(str, files)), "texts": texts_in}
    reply(written | {"next": commands}, *said, as_json=as_json)


def _outside(study: Path, judge: str, scenario: str | None) -> str | None:
    """Return the scenario if this judge's scores of it were imported, and otherwise None."""
    from annotation.actions.tuning import chosen_judge

    found = _overview(study, [judge], scenario)
    return found.scenario if found.is_outside(query(study, chosen_judge, found, judge)) else None


def _conduct(
    study: Path, plan: dict[str, Any], *, dry_run: bool, as_json: bool
) -> tuple["Progress", "Tuning"]:
    """Run a tuning batch and return its progress and work, or estimate it and exit."""
    from annotation.actions.tuning import chosen_judge, sealed_power
    from annotation.actions.tuning_work import TunePlan, Tuning
    from annotation.play.plan import checked
    from annotation.reports.tuning import power_in_words, power_json
    from annotation.study import Study

    found = _overview(study, plan["judges"], plan["scenario"])
    plan["scenario"] = found.scenario
    with Study.open(study) as opened:
        work = Tuning(opened, checked(TunePlan, plan))
        more: dict[str, Any] = {}
        said: list[str | Block] = []
        if plan["step"] == "test":
            judge = chosen_judge(opened, found, plan["judges"][0])
            power = sealed_power(opened, found.scenario, judge)
            more, said = {"power": power_json(power)}, _power(power, judge, None)
            if not dry_run:
                tell(power_in_words(power))
        if dry_run:
            conducting.estimate(opened, work, *said, as_json=as_json, more=more)
            raise typer.Exit
        return conducting.run_batch(opened, work), work


def _end(progress: "Progress", found: dict[str, Any], *shown: str | Block, as_json: bool) -> None:
    """Print a batch's summary and findings, and exit with 130 if it was interrupted."""
    reply(progress.as_json() | found, *conducting.summary(progress), *shown, as_json=as_json)
    conducting.exit_if_interrupted(progress)


def _tried(study: Path, judge: str, scenario: str | None) -> tuple[dict[str, Any], list[Block]]:
    """Return how guidance changed a judge's answers on the open half, as JSON and as blocks."""
    from annotation.actions.tuning import chosen_judge
    from annotation.reports import tuning

    found = _overview(study, [judge], scenario)
    judge = query(study, chosen_judge, found, judge)
    if (tried := found.change(judge)) is None:
        return {"judge": judge}, []
    counts = {
        name: {"compared": len(pairs.rows), "mended": pairs.mended, "broken": pairs.broken}
        for name, pairs in vars(tried[0]).items()
    }
    summary = Words(
        tuning.disagreement_summary(judge, found.differences(judge), found.compared(judge))
    )
    return {"judge": judge, **counts}, [
        summary,
        *(tuning.before_and_after(*tried) if "+guide=" in judge else ()),
    ]


@app.command("try")
def try_(
    judge: Judge,
    scenario: OneScenario = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    overnight: Overnight = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Have a judge read the open half, and show what its guidance mends and breaks."""
    from annotation.actions.tuning_outside import lacking_scores

    if own := _outside(study, judge, scenario):
        if lacking := query(study, lacking_scores, own, judge, sealed=False):
            raise InputError(lacking)
        found, shown = _tried(study, judge, own)
        reply(found, *shown, as_json=as_json)
        return
    plan = conducting.limit_flags(concurrency, None, max_cost, prices, None, overnight)
    plan |= {"step": "try", "judges": [judge], "scenario": scenario}
    progress, _ = _conduct(study, plan, dry_run=dry_run, as_json=as_json)
    found, shown = _tried(study, judge, scenario)
    _end(progress, found, *shown, as_json=as_json)


@app.command()
def propose(
    judge: Judge,
    writer: Annotated[
        str | None, typer.Option(help="The model that writes. [default: the judge]")
    ] = None,
    rounds: Annotated[int, typer.Option(help="How many revisions to try.")] = 3,
    scenario: OneScenario = None,
    concurrency: Concurrency = None,
    max_cost: Annotated[
        float | None, typer.Option(help="US dollars. [default: 10, for paid models]")
    ] = None,
    prices: PriceList = None,
    overnight: Overnight = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Have a model propose guidance from the open half, for you to read and edit."""
    from annotation.llm.names import is_callable, models_in, with_guide
    from annotation.play.plan import is_paid
    from annotation.reports.tuning import guide_table

    models = [m for name in (judge, writer) if name and is_callable(name) for m in models_in(name)]
    max_cost = _USUAL_CAP if max_cost is None and any(map(is_paid, models)) else max_cost
    plan = conducting.limit_flags(concurrency, None, max_cost, prices, None, overnight)
    plan |= {"step": "propose", "judges": [judge], "scenario": scenario}
    progress, work = _conduct(
        study, plan | {"writer": writer, "rounds": rounds}, dry_run=dry_run, as_json=as_json
    )
    if (number := work.proposed) is None:
        _end(progress, {"guide": None}, as_json=as_json)
        return
    found, shown = _tried(study, with_guide(judge, number), scenario)
    table = guide_table(number, query(study, lambda opened: opened.guides.get(number)))
    step = "To test it: penholder tune test"
    if _outside(study, judge, scenario):
        step = "To take it to your judge: penholder tune export"
    more = (
        f"\nTo edit it: penholder tune show {number}, and then penholder tune write FILE"
        f"\n{step} {shlex.quote(found['judge'])}"
    )
    _end(progress, {"guide": number, **found}, table, *shown, more, as_json=as_json)


@app.command("test")
def sealed_test(
    judge: Judge,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    overnight: Overnight = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Test guidance on the sealed half. Every test is counted, and makes the next one harder."""
    if scenario := _outside(study, judge, None):
        _test_imported(study, scenario, judge, dry_run=dry_run, as_json=as_json)
        return
    plan = conducting.limit_flags(concurrency, None, max_cost, prices, None, overnight)
    plan |= {"step": "test", "judges": [judge], "scenario": None}
    progress, _ = _conduct(study, plan, dry_run=dry_run, as_json=as_json)
    found, shown = _tested(study, judge)
    _end(progress, found, *shown, as_json=as_json)


def _test_imported(study: Path, scenario: str, judge: str, *, dry_run: bool, as_json: bool) -> None:
    """Run and print the sealed test of an outside judge, on its imported scores."""
    from annotation.actions.tuning import require_guided, sealed_power
    from annotation.actions.tuning_outside import lacking_scores, run_imported_test
    from annotation.reports.tuning import power_in_words, power_json

    require_guided(judge)
    power = query(study, sealed_power, scenario, judge)
    if dry_run:
        lacking = query(study, lacking_scores, scenario, judge, sealed=True)
        said = [lacking or "Every score that the test needs is here.", *_power(power, judge, None)]
        reply({"power": power_json(power), "lacking": lacking}, *said, as_json=as_json)
        return
    number = act(study, run_imported_test, scenario, judge)
    tell(power_in_words(power))
    found, shown = _tested(study, judge, number)
    reply(found, *shown, as_json=as_json)


def _tested(
    study: Path, judge: str, number: int | None = None
) -> tuple[dict[str, Any], list[str | Block]]:
    """Return as JSON and as blocks a judge's sealed test of this number, or its latest."""
    from annotation.actions.tuning import chosen_judge
    from annotation.reports import tuning

    found = _overview(study, [judge], None)
    judge = query(study, chosen_judge, found, judge)
    own = (one for one in reversed(found.tests) if one.judge == judge)
    latest = next((one for one in own if number in {None, one.number}), None)
    result = tuning.result_of(latest) if latest else None
    shown = tuning.sealed_test(latest, result) if latest and result else []
    gained = result and result.is_gain
    more = [f"\nTo use it: penholder tune adopt {shlex.quote(judge)}"] if gained else []
    return {"test": latest and _test_json(latest)}, [*shown, *more]


def _test_json(one: "SealedTest") -> dict[str, Any]:
    return {"number": one.number, "judge": one.judge, **json.loads(one.result or "{}")}


@app.command("more")
def more_ratings(
    judge: Judge,
    raters: Annotated[
        int | None, typer.Option(min=1, max=500, help="[default: as in the latest round]")
    ] = None,
    scenario: OneScenario = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Open a round of sealed runs alone, to give the sealed test the power that it needs."""
    from annotation.actions.tuning import chosen_judge
    from annotation.actions.tuning_round import open_fresh_round
    from annotation.core.prose import count
    from annotation.reports import tuning

    found = _overview(study, [judge], scenario)
    judge = query(study, chosen_judge, found, judge)
    fresh = act(study, open_fresh_round, found.scenario, judge, raters, preview=dry_run)
    asks = f"{count(fresh.raters, 'rater')} for {count(fresh.minutes, 'minute')} each"
    said = f"Round {fresh.number} is open. It asks" if fresh.number else "The round would ask"
    said += f" {asks}, on sealed runs alone."
    reply(
        {
            "round": fresh.number,
            "raters": fresh.raters,
            "minutes": fresh.minutes,
            "power": tuning.power_json(fresh.power),
        },
        tuning.power_in_words(fresh.power),
        said if fresh.minutes else "No round was opened.",
        as_json=as_json,
    )


@app.command()
def adopt(
    judge: Judge,
    yes: Annotated[
        bool, typer.Option("--yes", help="Rejudge. Without it, only the cost is shown.")
    ] = False,
    final: Annotated[bool, typer.Option("--final", help="Only the deciding texts.")] = False,
    scenario: OneScenario = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    overnight: Overnight = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Put a judge in force, rejudge the runs with it, and list the outcomes that move."""
    from annotation.actions.adopting import adopt_judge, adoption_plan, imported_scores

    if imported := query(study, imported_scores, judge, scenario):
        _adopt_imported(study, imported, yes=yes, as_json=as_json)
        return
    plan = conducting.limit_flags(concurrency, None, max_cost, prices, None, overnight)
    plan |= query(study, adoption_plan, judge, scenario) | {"final": final}
    if yes:
        act(study, adopt_judge, plan)
    batches.judge_batch(study, plan, dry_run=not yes, as_json=as_json)
    if not yes:
        tell("Nothing is rejudged yet. To go ahead, add --yes.")


def _adopt_imported(study: Path, found: "ImportedScores", *, yes: bool, as_json: bool) -> None:
    from annotation.actions.adopting import adopt_imported
    from annotation.reports.as_json import changed_json
    from annotation.reports.comparison.tables import rejudged_table
    from annotation.reports.tuning import moved_in_words

    if yes:
        act(study, adopt_imported, found)
    said: list[str | Block] = [
        f"{found.judge} is the judge in force." if yes else "To adopt it, add --yes."
    ]
    if found.to_import:
        said.append(found.to_import)
    if found.rescored:
        said += [moved_in_words(found.rescored), rejudged_table(found.rescored)]
    changed = [changed_json(one) for one in found.rescored if one.changes]
    counts = {"total": found.outputs, "remaining": found.outputs - found.scored}
    told = {"judge": found.judge, "adopted": yes, **counts, "changed": changed}
    reply(told, *said, as_json=as_json)


@app.command()
def revert(
    scenario: Annotated[str | None, typer.Option(help="[default: every scenario]")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Undo an adoption: go back to the protocol's judge, or the one in play."""
    from annotation.actions.adopting import revert_judge
    from annotation.analysis.in_force import judges_in_force
    from annotation.reports.in_force import in_force_in_words

    act(study, revert_judge, scenario)
    judges = query(study, judges_in_force)
    said = in_force_in_words(judges) or "No run has had a judge."
    reply({"in_force": {name: one.judge for name, one in judges.items()}}, said, as_json=as_json)


@app.command()
def cheapest(
    judges: Annotated[list[str], typer.Argument(help="The candidates. Quote a 'CHEAP>STRONG'.")],
    scenario: OneScenario = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    overnight: Overnight = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Have candidates read the panel's items, and name the cheapest that the evidence supports."""
    from annotation.questions.agreement.of_study import study_agreement
    from annotation.reports import agreement as sections

    plan = conducting.limit_flags(concurrency, None, max_cost, prices, None, overnight)
    plan |= {"step": "compare", "judges": judges, "scenario": scenario}
    progress, _ = _conduct(study, plan, dry_run=dry_run, as_json=as_json)
    costs = query(study, study_agreement).costs
    _end(progress, costs.as_json(), *sections.cheapest(costs), as_json=as_json)
