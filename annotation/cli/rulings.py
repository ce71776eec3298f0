"""`penholder ruling`: from a disagreement to a ruling, and what it changes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Concatenate

import typer

from annotation.cli import batches, conducting
from annotation.cli.common import (
    STUDY,
    AsJson,
    P,
    R,
    StudyFile,
    act,
    print_json,
    query,
    reply,
    show,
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
from annotation.core.errors import InputError

if TYPE_CHECKING:
    from annotation.core.rubric import Answer
    from annotation.rating.rulings import RulingTrial
    from annotation.study import Study

app = typer.Typer(
    name="ruling",
    help="Settle wording that the rubric leaves open.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Trial = Annotated[int, typer.Argument(min=1, max=2**31, help="The ruling's number.")]
QuestionId = Annotated[str, typer.Argument(help="Its id in the rubric.")]
OneScenario = Annotated[str | None, typer.Option(help="If the study has several.")]
Sealed = Annotated[
    bool,
    typer.Option("--sealed", help="Show sealed texts too. A sealed test will report that."),
]
Signer = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who you are, if there are several researchers.")
]


@app.command()
def disputes(
    question: Annotated[str | None, typer.Option(help="Only this question's.")] = None,
    scenario: OneScenario = None,
    sealed: Sealed = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """List the items that split the panel or the judges. Those that change a vote come first."""
    from annotation.actions.panel import list_disputes
    from annotation.actions.sightings import note_seen
    from annotation.analysis.quoting import shortened
    from annotation.reports.rounds import dispute_causes, dispute_table, disputes_summary
    from annotation.reports.tuning import UNSEAL_NOTE, held_back

    everything = query(study, list_disputes, scenario, question, sealed=sealed)
    found, held = everything.shown, everything.held_back
    act(study, note_seen, [one.item.text_id for one in found if one.panel])
    if as_json:
        listed = [
            {
                "item": one.item.id,
                "question": one.question.id,
                "words": one.item.body[one.item.start : one.item.stop],
                "source": one.item.source,
                "causes": one.causes,
                "changes_vote": one.changes_vote,
                "panel": _answers_json(one.panel),
                "judges": _answers_json(one.judges),
                "adjudicated": one.adjudicated and one.adjudicated.value,
            }
            for one in found
        ]
        print_json({"disputes": listed, "held_back": held})
        return
    print(disputes_summary(found, held))
    if held:
        print(f"{held_back(held, 'dispute')} To see them, add --sealed. {UNSEAL_NOTE}")
    for one in found:
        heading = f"\nItem {one.item.id}, {one.question.id}. {dispute_causes(one)}\n"
        source = [f"The source: {shortened(one.item.source)}\n"] if one.item.source else []
        show(heading, *source, one.item.body[one.item.start : one.item.stop], dispute_table(one))


@app.command()
def adjudicate(
    item: Annotated[str, typer.Argument(help="Its id, from `ruling disputes`.")],
    question: QuestionId,
    value: Annotated[int, typer.Argument(help="The level's number. No is 0, and yes is 1.")],
    by: Signer = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Record a settled answer. It is kept apart, and is in no figure of agreement."""
    from annotation.actions.panel import adjudicate_item

    _act_as(by, study, adjudicate_item, item, question, value)
    found = {"item": item, "question": question, "value": value}
    reply(found, f"On item {item}, {question} is adjudicated as {value}.", as_json=as_json)


@app.command()
def propose(
    question: QuestionId,
    text: Annotated[str, typer.Argument(help="The ruling.")],
    items: Annotated[
        list[str] | None,
        typer.Option("--item", metavar="ITEM=VALUE", help="An item, and what the ruling makes it."),
    ] = None,
    examples: Annotated[
        list[str] | None,
        typer.Option("--example", metavar="WORDS=VALUE", help="The same, in your own words."),
    ] = None,
    scenario: OneScenario = None,
    by: Signer = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Try a ruling's examples on the raters, who do not see the ruling."""
    from annotation.actions.panel import propose_ruling
    from annotation.rating.rulings import Example

    given = [Example(value, item=item) for item, value in map(_valued, items or [])]
    given += [Example(value, words=words) for words, value in map(_valued, examples or [])]
    trial = _act_as(by, study, propose_ruling, scenario, question, text, given)
    _print_tallies(study, trial, as_json=as_json)


@app.command("list")
def list_(study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """List the rulings, with how the raters read their examples."""
    _print_tallies(study, None, as_json=as_json)


@app.command()
def adopt(
    number: Trial,
    reword: Annotated[str | None, typer.Option(help="What the panel found, if otherwise.")] = None,
    by: Signer = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Make the next rubric, once the panel has a reading of every example."""
    from annotation.actions.panel import adopt_ruling

    _act_as(by, study, adopt_ruling, number, reword)
    _print_tallies(study, number, as_json=as_json)


@app.command()
def withdraw(number: Trial, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """End the trial of a ruling that is not adopted."""
    from annotation.actions.panel import withdraw_ruling

    act(study, withdraw_ruling, number)
    _print_tallies(study, number, as_json=as_json)


@app.command()
def rejudge(
    number: Trial,
    concurrency: Concurrency = None,
    limits: Shares = None,
    max_cost: MaxCost = None,
    prices: PriceList = None,
    timeout: Seconds = None,
    overnight: Overnight = False,
    dry_run: DryRun = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Have the judge in force answer under a ruling, and list the outcomes that change."""
    from annotation.actions.batches import ruling_plan

    flags = conducting.limit_flags(concurrency, limits, max_cost, prices, timeout, overnight)
    plan = query(study, ruling_plan, number) | flags
    batches.judge_batch(study, plan, dry_run=dry_run, as_json=as_json, ruling=number)


@app.command()
def ask_again(number: Trial, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Put an adopted ruling's question to the raters anew."""
    from annotation.actions import panel

    opened = act(study, panel.ask_again, number)
    said = " ".join(f"Round {one} is open." for one in opened) or "No round is left to ask again."
    reply({"rounds": opened}, said, as_json=as_json)


def _act_as(
    name: str | None,
    path: Path,
    action: Callable[Concatenate["Study", str, P], R],
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """Run an action under the named researcher's pseudonym, and not as the command line.

    A rating or a proposal is a person's, and whoever proposes a ruling has no vote on it.
    """
    from annotation.people.links import find_researcher

    return act(path, lambda study, _: action(study, find_researcher(study, name), *args, **kwargs))


def _valued(given: str) -> tuple[str, int]:
    """Split "WORDS=VALUE" into the words and a level's number."""
    what, _, value = (part.strip() for part in given.rpartition("="))
    if not (what and value.isdecimal() and len(value) < 9):
        raise InputError(f"End '{given}' with = and the number of the level that it is to have.")
    return what, int(value)


def _answers_json(answers: "dict[str, Answer]") -> dict[str, Any]:
    return {name: {"value": one.value, "comment": one.comment} for name, one in answers.items()}


def _tally_json(found: "RulingTrial") -> dict[str, Any]:
    proposal = found.proposal
    return {
        "ruling": proposal.trial,
        "scenario": proposal.scenario,
        "question": proposal.question,
        "text": (proposal.ruling or proposal).text,
        "state": "adopted" if proposal.ruling else "withdrawn" if found.closed else "proposed",
        "verdict": found.verdict,
        "rubric": found.rubric_number,
        "examples": [
            {"item": one.item.id, "words": one.words, "proposed": one.proposed}
            | {"answers": _answers_json(one.answers)}
            for one in found.examples
        ],
    }


def _print_tallies(study: Path, only: int | None, *, as_json: bool) -> None:
    from annotation.actions.panel import list_tallies
    from annotation.reports.rounds import VERDICTS, tally_table

    found = [one for one in query(study, list_tallies) if only in {None, one.proposal.trial}]
    if as_json:
        print_json(_tally_json(found[0]) if only else {"rulings": list(map(_tally_json, found))})
        return
    for one in found:
        heading = "Ruling {ruling}, on {question}, is {state}: {text}".format(**_tally_json(one))
        made = f" It made rubric {one.rubric_number}." if one.rubric_number else ""
        show(heading, VERDICTS[one.verdict] + made, tally_table(one), "")
    if not found:
        print("There are no rulings yet.")
