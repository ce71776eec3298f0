"""`penholder round`: what the panel is asked."""

import secrets
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotation.cli import batches, conducting
from annotation.cli.common import STUDY, AsJson, StudyFile, act, print_json, query, reply, show
from annotation.cli.conducting import (
    Concurrency,
    DryRun,
    MaxCost,
    Overnight,
    PriceList,
    Seconds,
    Shares,
)
from annotation.cli.rulings import Sealed
from annotation.core.prose import count

if TYPE_CHECKING:
    from annotation.rating.review import Blinded

app = typer.Typer(
    name="round",
    help="Plan, open, watch and close rating rounds.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Number = Annotated[int, typer.Argument(min=1, max=2**31, help="The round's number.")]
Doubtful = Annotated[
    Literal["show", "hide", "suggested"] | None,
    typer.Option(help="What to do with every line that may tell raters who wrote a text."),
]


@app.command("open")
def open_(
    minutes: Annotated[
        float | None, typer.Option(help="For each rater. [default: the protocol's, or 60]")
    ] = None,
    raters: Annotated[
        int | None, typer.Option(help="How many are expected. [default: the protocol's, or 3]")
    ] = None,
    per_item: Annotated[int | None, typer.Option(help="Raters an item. [default: up to 3]")] = None,
    method: Annotated[
        str | None,
        typer.Option(help="audit, random, stratified or decisive. [default: audit, if it applies]"),
    ] = None,
    whole: Annotated[int | None, typer.Option(help="How many whole texts.")] = None,
    questions: Annotated[
        list[str] | None, typer.Option("--question", help="[default: the deciding ones]")
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="If the study has several.")] = None,
    source: Annotated[str, typer.Option(help="all, runs or imported.")] = "all",
    players: Annotated[list[str] | None, typer.Option("--player", help="Only their runs.")] = None,
    repeats: Annotated[
        int | None, typer.Option(help="Hidden repeats for each rater. [default: 3; 0 in an audit]")
    ] = None,
    guesses: Annotated[int, typer.Option(help="Closing guesses at an author.")] = 4,
    practice: Annotated[bool, typer.Option(help="Start with the practice items.")] = True,
    title: Annotated[str, typer.Option(help="Raters never see it.")] = "",
    seed: Annotated[int | None, typer.Option(help="Of the draw. [default: at random]")] = None,
    doubtful: Doubtful = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the plan.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Audit the outcomes, or draw a sample to check the rubric, to fit the raters' time."""
    from annotation.actions.doubts import lines_of_plan
    from annotation.actions.panel import draw_round
    from annotation.reports import rounds as report

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    design = conducting.without_none(
        minutes=minutes, raters=raters, per_item=per_item, method=method, whole=whole,
        questions=questions, scenario=scenario, source=source, players=players,
        repeats=repeats, guesses=guesses, practice=practice, title=title, seed=seed,
    )  # fmt: skip
    blueprint, number = act(study, draw_round, design, preview=dry_run, doubtful=doubtful)
    waiting = query(study, lines_of_plan, blueprint)
    exposed = report.exposed_table(blueprint)
    lines = [dict(zip(("text", "words", "why"), row, strict=True)) for row in exposed.rows]
    tables = (
        report.coverage_table(blueprint),
        report.blueprint_masks(blueprint),
        exposed,
        report.doubts_table(waiting),
    )
    advice = "\n".join(["", *report.blueprint_advice(blueprint), ""])
    last = f"Round {number} is open." if number else f"To open this one, give --seed {seed}."
    found = {"round": number, **report.blueprint_json(blueprint), "exposed": lines}
    found["doubtful"] = report.doubts_json(waiting)
    reply(found, report.blueprint_summary(blueprint), *tables, advice, last, as_json=as_json)


@app.command()
def later(doubtful: Doubtful = None, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """List the lines in doubt that keep later runs out of an audit, or decide them all."""
    from annotation.actions.doubts import decide_lines, lines_of_later_runs
    from annotation.reports import rounds as report

    lines, runs = query(study, lines_of_later_runs)
    said = f"{count(runs, 'later run')} must wait for a decision." if runs else "No run is waiting."
    if doubtful:
        act(study, decide_lines, lines, doubtful)
        said = f"The lines of {count(runs, 'later run')} are decided."
    found = {"runs": runs, "doubtful": report.doubts_json(lines)}
    reply(found, report.doubts_table(lines), said, as_json=as_json)


@app.command()
def read(
    text_id: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="Its id. [default: list the texts]")
    ] = None,
    scenario: Annotated[str | None, typer.Option(help="If the study has several.")] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Read a text as raters will, with what is hidden from them."""
    from annotation.rating import review
    from annotation.rating.design import texts_to_draw
    from annotation.reports import rounds as report

    if text_id:
        _print_text(query(study, review.read, text_id), as_json=as_json)
        return
    texts = [source.blinded for source in act(study, lambda s, _: texts_to_draw(s, scenario))]
    found = {"texts": [report.text_json(text) for text in texts]}
    reply(found, report.texts_table(texts), as_json=as_json)


@app.command("line")
def line_(
    text_id: Annotated[str, typer.Argument(metavar="TEXT", help="Its id, from `round read`.")],
    line: Annotated[int, typer.Argument(min=1, max=2**31, help="The line's number.")],
    choice: Annotated[
        Literal["hide", "show", "restore", "reset"],
        typer.Argument(help="restore unmasks a name too, and reset undoes a choice."),
    ],
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Hide a line of a text from raters, or show one."""
    from annotation.actions.panel import override_line
    from annotation.rating import review

    act(study, override_line, text_id, line, None if choice == "reset" else choice)
    _print_text(query(study, review.read, text_id), as_json=as_json)


def _print_text(found: "Blinded", *, as_json: bool) -> None:
    from annotation.rating.review import FIXED
    from annotation.reports import rounds as report

    table, fixed = report.lines_table(found), ([f"\n{FIXED}"] if found.fixed else [])
    reply(report.lines_json(found), found.shown.text, table, *fixed, as_json=as_json)


@app.command("list")
def list_(sealed: Sealed = False, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """How far the panel is with each round."""
    from annotation.actions.panel import list_rounds
    from annotation.actions.sightings import note_seen, withheld_texts
    from annotation.reports import rounds as report
    from annotation.reports.tuning import UNSEAL_NOTE, held_back

    found = query(study, list_rounds)
    if as_json:
        print_json({"rounds": [report.round_progress_json(one) for one in found]})
        return
    withheld = query(study, withheld_texts)
    for one in found:
        held = [item.text_id for item, _, _ in one.notes if item.text_id in withheld]
        if sealed:
            act(study, note_seen, held)
        title = f"{report.round_title(one)}. {report.round_summary(one)}"
        show(title, report.raters_table(one), report.notes_table(one, () if sealed else held))
        if held and not sealed:
            print(f"\n{held_back(len(held), 'note')} To see them, add --sealed. {UNSEAL_NOTE}")
    if not found:
        print("There are no rounds yet.")


@app.command()
def close(number: Number, study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """Deal no more of a round. Answers that are on their way are still taken."""
    from annotation.actions.panel import close_round

    act(study, close_round, number)
    reply({"round": number}, f"Round {number} is closed.", as_json=as_json)


@app.command()
def more(
    number: Number,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say who, and the cost.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Ask raters who have finished for the minutes that a round still needs."""
    from annotation.actions.roster import ask_for_more
    from annotation.reports.roster import shortfall_in_words

    found = act(study, ask_for_more, number, preview=dry_run)
    requests = found.requests if found else ()
    said = query(study, shortfall_in_words, found) if found else "No further minutes are needed."
    asked = [{"rater": one.person, "minutes": one.minutes} for one in requests]
    done = ["They have now been given those items."] if requests and not dry_run else []
    cost = found.dollars if found else 0
    reply({"round": number, "asked": asked, "dollars": cost}, said, *done, as_json=as_json)


@app.command()
def judge(
    number: Number,
    judge_name: Annotated[str, typer.Option("--judge", help="provider/model or phrases.")],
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
    """Have a judge rate a round's items, so that it can be compared with the panel."""
    flags = conducting.limit_flags(concurrency, limits, max_cost, prices, timeout, overnight)
    plan = {"round": number, "judge": judge_name, **flags}
    batches.judge_batch(study, plan, dry_run=dry_run, as_json=as_json)
