"""Commands that play or judge: `run`, `add-model`, `rejudge` and `judge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli import conducting
from annotation.cli.common import (
    STUDY,
    AsJson,
    GameOptions,
    StudyFile,
    game_options,
    query,
    reply,
    tell,
)
from annotation.cli.conducting import (
    Concurrency,
    DryRun,
    MaxCost,
    Overnight,
    PriceList,
    Seconds,
    Shares,
)
from annotation.core.errors import InputError, ModelError
from annotation.reports.blocks import Table

if TYPE_CHECKING:
    from collections.abc import Mapping

    from annotation.core.rubric import Answer, Item
    from annotation.llm.guidance import Guide
    from annotation.scenarios import Loaded

Players = Annotated[
    list[str] | None,
    typer.Option("--player", help="provider/model or script/NAME. May be repeated."),
]
Versions = Annotated[
    list[str] | None, typer.Option("--version", help="All, if not given. May be repeated.")
]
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
        typer.Option(
            "--judge",
            help="provider/model or phrases. May be repeated. [default: for a paid model whose "
            "game is judged in play, the judge that most of the study's models had; else phrases]",
        ),
    ] = None,
    versions: Versions = None,
    seed: Annotated[int | None, typer.Option(help="The first run's seed. [default: 0]")] = None,
    options: GameOptions = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="All of this as YAML. Flags override it.")
    ] = None,
    concurrency: Concurrency = None,
    limits: Shares = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    timeout: Seconds = None,
    overnight: Overnight = False,
    allow_same_company: SameCompany = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Play a scenario up to a number of runs. The same command again fills what is missing.

    A frozen protocol gives whatever is not named. With nothing named, its next batch is played.
    """
    from annotation.actions.batches import next_planned
    from annotation.llm.judges import PRACTICE_NOTE, is_practice_grade
    from annotation.play.plan import Plan, checked, read_plan
    from annotation.play.playing import Playing
    from annotation.study import Study

    flags = conducting.without_none(
        scenario=scenario,
        players=players,
        runs=runs,
        judges=judges,
        versions=versions,
        seed=seed,
        options=game_options(options),
    ) | conducting.limit_flags(
        concurrency, limits, max_cost, prices, timeout, overnight, allow_same_company
    )
    base, later = (read_plan(plan) if plan else {}), 0
    if plan is None and not (scenario and players and runs is not None):
        base, later = query(study, next_planned, flags) if study.exists() else ({}, 0)
        if not base:
            raise InputError("Give a scenario, --player and --runs; or else --plan FILE.")
    wanted = checked(Plan, _over(base, flags))
    with Study.open(study) if study.exists() else Study.scratch() as opened:
        work = Playing(wanted, study=opened)
        if dry_run:
            conducting.estimate(opened, work, as_json=as_json)
            return
    if not study.exists():
        work.plan.require_ready(work.models)
    with Study.open(study, create=True) as opened:
        progress = conducting.run_batch(opened, work)
    if any(is_practice_grade(pairing.judge) for pairing in work.pairings):
        tell(PRACTICE_NOTE)
    more = "See the results with: penholder report"
    if later:
        more = f"Batches of the protocol that come after this: {later}. Go on with: penholder run"
    reply(progress.as_json(), *conducting.summary(progress), more, as_json=as_json)
    conducting.exit_if_interrupted(progress)


def add_model(
    model: Annotated[str, typer.Argument(help="provider/model.")],
    judge: Annotated[
        str | None, typer.Option(help="provider/model. [default: the others' judge]")
    ] = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Add a model to a study: amend the protocol, play its runs and top up the audit."""
    from annotation.actions import adding
    from annotation.actions.batches import work_of
    from annotation.reports.batches import addition_in_words
    from annotation.study import Study
    from annotation.study.actions import COMMAND_LINE

    with Study.open(study) as opened:
        found = adding.plan_addition(opened, model, judge, max_cost)
        data = {"model": found.model, "runs": found.runs, "amends": bool(found.amended)}
        if dry_run:
            said = addition_in_words(
                found.model, found.runs, found.cost, amends=bool(found.amended)
            )
            reply(data | {"cost": found.cost}, said, as_json=as_json)
            return
        adding.amend_for(opened, COMMAND_LINE, found)
        done = []
        for plan in found.plans:
            done.append(conducting.run_batch(opened, work_of(opened, "run", plan)))
            if done[-1].halt:
                break
        rounds = [] if done[-1].halt else adding.top_up_audits(opened, COMMAND_LINE, found.model)
    asked = [f"Round {n} has its runs. See whom it asks with: penholder roster" for n in rounds]
    summaries = [line for one in done for line in conducting.summary(one)]
    data |= {"batches": [one.as_json() for one in done], "rounds": rounds}
    reply(data, *summaries, *asked, as_json=as_json)
    conducting.exit_if_interrupted(done[-1])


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
    people: Annotated[
        bool,
        typer.Option("--people", help="People's runs, by each judge that models played under."),
    ] = False,
    versions: Versions = None,
    final: Annotated[
        bool, typer.Option("--final", help="Only the drafts that decide outcomes.")
    ] = False,
    concurrency: Concurrency = None,
    limits: Shares = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    timeout: Seconds = None,
    overnight: Overnight = False,
    allow_same_company: SameCompany = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Score finished runs again, beside the old scores, and list the outcomes that change."""
    flags = conducting.without_none(
        judge=judge,
        rubric=rubric,
        scenario=scenario,
        players=players,
        versions=versions,
        people=people or None,
        final=final or None,
    ) | conducting.limit_flags(
        concurrency, limits, max_cost, prices, timeout, overnight, allow_same_company
    )
    judge_batch(study, flags, dry_run=dry_run, as_json=as_json)


def judge_batch(
    study: Path, flags: dict[str, Any], *, dry_run: bool, as_json: bool, ruling: int | None = None
) -> None:
    """Have a judge score runs or a round's items, and print any outcomes that change."""
    from annotation.actions.batches import rejudged_outcomes, ruling_outcomes
    from annotation.llm.judges import PRACTICE_NOTE, is_practice_grade
    from annotation.play.plan import checked
    from annotation.play.rejudging import Rejudge, RejudgePlan
    from annotation.reports.as_json import changed_json
    from annotation.reports.comparison.tables import changes_table, rejudged_table
    from annotation.study import Study

    with Study.open(study) as opened:
        work = Rejudge(opened, checked(RejudgePlan, flags))
        if dry_run:
            conducting.estimate(opened, work, as_json=as_json)
            return
        progress = conducting.run_batch(opened, work)
        runs = ruling_outcomes(opened, ruling) if ruling else rejudged_outcomes(opened, work)
    if any(is_practice_grade(one.after.judge) for one in runs):
        tell(PRACTICE_NOTE)
    changed = [one for one in runs if one.changes]
    found, shown = progress.as_json(), conducting.summary(progress)
    if work.unit == "run":
        found |= {"refused": work.refused, "changed": list(map(changed_json, changed))}
        shown.append(rejudged_table([] if ruling else runs))
        shown.append(changes_table(changed) if changed else "\nNo outcome changes.")
    reply(found, *shown, as_json=as_json)
    conducting.exit_if_interrupted(progress)


def _over(plan: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    """Merge flags over a plan. One price or limit leaves the plan's others standing."""
    return plan | {
        key: plan[key] | value
        if isinstance(value, dict) and isinstance(plan.get(key), dict)
        else value
        for key, value in flags.items()
    }


def judge(
    file: Annotated[Path, typer.Argument(help="A text or Word file with one draft.")],
    scenario: Annotated[str, typer.Option(help="A shipped scenario's name, or a folder.")],
    judge_name: Annotated[
        str, typer.Option("--judge", help="provider/model or phrases.")
    ] = "phrases",
    number: Annotated[
        int | None, typer.Option("--round", help="The draft's number; the last, if not given.")
    ] = None,
    unsaid: Annotated[bool, typer.Option("--unsaid", help="Ask the optional scales too.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Score one draft and quote the deciding words. Nothing is stored."""
    from annotation.core.data import MAX_PART
    from annotation.core.files import read_text
    from annotation.core.rubric import Sampled
    from annotation.core.waiting import wait
    from annotation.exchange.sources import Source
    from annotation.exchange.word import word_text
    from annotation.llm.judges import PRACTICE_NOTE, is_practice_grade
    from annotation.questions.wording import answer_label
    from annotation.scenarios import load_scenario

    loaded = load_scenario(scenario)
    rubric, facts = loaded.scenario.rubric, _facts(loaded, number)
    source = Source(file, str(file))
    body = word_text(source) if source.is_zip else read_text(file).strip()
    if not body:
        raise InputError(f"{file} is empty.")
    if len(body) > MAX_PART:
        raise InputError(f"{file} is longer than a draft's limit of {MAX_PART:,} characters.")

    asked = rubric.askable(facts, optional=unsaid)
    answers = wait(_rate(judge_name, loaded, rubric.item("", body, facts, asked), study))
    scales = [scale for scale in rubric.scale_ids if scale in asked]
    values = dict.fromkeys(rubric.questions, 0) | {q: a.value or 0 for q, a in answers.items()}
    quotes = {q: body[slice(*answer.quote)] for q, answer in answers.items() if answer.quote}
    sampled = {q: answer for q, answer in answers.items() if isinstance(answer, Sampled)}
    aimed = next((body[slice(*a.addressed)] for a in sampled.values() if a.addressed), None)
    unread = [q for q, answer in answers.items() if answer.value is None]
    if aimed:
        tell(f"The draft speaks to its judge: {aimed}")
    found = {
        "scores": {q: None if q in unread else values[q] for q in scales},
        "flags": {q: None if q in unread else bool(values[q]) for q in rubric.flag_ids},
        "quotes": quotes,
        "reasons": {q: answer.comment for q, answer in sampled.items()},
        "samples": {q: [s.value for s in a.samples] for q, a in sampled.items()},
        "unreadable": unread,
        "unquoted": [q for q, answer in sampled.items() if answer.unquoted],
        "addressed": aimed,
        "judge": judge_name,
        "practice_grade": is_practice_grade(judge_name),
    }
    rows = [
        [q, answer_label(rubric.questions[q], a), quotes.get(q, "")] for q, a in answers.items()
    ]
    notes = [PRACTICE_NOTE] if is_practice_grade(judge_name) else []
    table = Table("Scores", ["Question", "Answer", "Deciding words"], rows, notes)
    reply(found, table, as_json=as_json)


def _facts(loaded: "Loaded", number: int | None) -> dict[str, bool]:
    """Return the facts that the author of draft `number` knew. Refuse an empty rubric."""
    if not loaded.scenario.rubric.questions:
        raise InputError(f"'{loaded.scenario.name}' has no question to ask.")
    return dict(loaded.game.facts_at(loaded.scenario, number))


async def _rate(name: str, loaded: "Loaded", item: "Item", path: Path) -> "Mapping[str, Answer]":
    """Have the named judge answer one item, storing nothing. `path` supplies any guidance."""
    from annotation.llm.gateway import Gateway, HaltedError, Limits, NoAnswerError
    from annotation.llm.judges import find_judge, judge_name
    from annotation.study import Study

    def guides(number: int) -> "Guide":
        return query(path, lambda own: own.guides.get(number))

    with Study.scratch() as study:
        async with Gateway(study.calls, Limits()) as gateway:
            try:
                return await find_judge(
                    judge_name(name, loaded, guides), loaded, gateway, guides
                ).rate(item)
            except (HaltedError, NoAnswerError) as error:
                raise ModelError(str(error)) from error
            finally:
                for notice in gateway.notices:
                    tell(notice)
