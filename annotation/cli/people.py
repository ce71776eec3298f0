"""Commands about people: their links, their withdrawal, and whose runs count."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotation.cli.common import (
    STUDY,
    AsJson,
    GameOptions,
    StudyFile,
    act,
    game_options,
    print_json,
    query,
    reply,
    tell,
)
from annotation.cli.conducting import PriceList, limit_flags
from annotation.core.catalogue import ENGLISH, catalogue
from annotation.core.errors import InputError
from annotation.reports.blocks import Table

if TYPE_CHECKING:
    from annotation.people.links import Issued


RoleName = Literal["rater", "chair", "researcher"]
Person = Annotated[str, typer.Argument(help="The person's name or pseudonym.")]
OneRole = Annotated[RoleName | None, typer.Option(help="If they have several.")]
Url = Annotated[str | None, typer.Option(help="[default: that of serve --url, else localhost]")]
Days = Annotated[float | None, typer.Option(help="Until the link expires.")]
Letter = Annotated[str | None, typer.Option(help="Print the invitation in it too: en, es or fr.")]
Cap = Annotated[
    float | None, typer.Option(help="For a chair: US dollars for all their runs. [default: 5]")
]


def invite(
    name: Annotated[str, typer.Argument(help="The person's name. Exports use a pseudonym.")],
    role: Annotated[RoleName, typer.Option(help="What the link lets them do.")],
    url: Url = None,
    days: Days = None,
    scenario: Annotated[str | None, typer.Option(help="For a chair: a name or folder.")] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            help="For a chair: provider/model, or phrases. [default: in a game that is judged in "
            "play, the judge that most of the study's models had; else phrases]"
        ),
    ] = None,
    options: GameOptions = None,
    max_cost: Cap = None,
    prices: PriceList = None,
    language: Letter = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Make a personal link. It is shown only once."""
    from annotation.actions.people import invite_person
    from annotation.people import links
    from annotation.study import Study
    from annotation.study.actions import COMMAND_LINE
    from annotation.study.people import Role

    catalogue(language or ENGLISH)  # A link is shown only once, so refuse before making it.
    if url:
        links.check_address(url)
    chair = {
        "scenario": scenario,
        "judge": judge,
        "options": game_options(options),
        "limits": limit_flags(None, None, max_cost, prices, None),
    }
    if role != "chair" and any(chair.values()):
        raise InputError("Only a chair is invited to a scenario, under a judge, options and a cap.")
    if not study.exists():
        # Tried in memory first, so that a refusal leaves no empty study behind.
        with Study.scratch() as empty:
            links.issue(empty, name, Role(role), url, chair, days)
    with Study.open(study, create=True) as opened:
        issued = invite_person(opened, COMMAND_LINE, name, Role(role), url, chair, days)
    _give(issued, study, language, as_json=as_json)


def reissue(
    name: Person,
    role: OneRole = None,
    url: Url = None,
    days: Days = None,
    max_cost: Cap = None,
    prices: PriceList = None,
    language: Letter = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Replace a lost or expired link, your own too. The old one stops working."""
    from annotation.actions.people import reissue_link
    from annotation.study.people import Role

    catalogue(language or ENGLISH)
    limits = limit_flags(None, None, max_cost, prices, None)
    issued = act(study, reissue_link, name, Role(role) if role else None, url, days, limits)
    _give(issued, study, language, as_json=as_json)


def _give(issued: "Issued", study: Path, language: str | None, *, as_json: bool) -> None:
    """Print a new link with its cautions, within an invitation if a language is given."""
    from annotation.actions.desk import sign_in
    from annotation.reports.letters import letter_to

    for caution in issued.cautions:
        tell(caution)
    if language and (holder := sign_in(study, issued.link.rpartition("#")[2])):
        letter = query(study, letter_to, holder.name, holder.role, issued.link, language)
        _print_letter(*letter, {"link": issued.link}, as_json=as_json)
    else:
        reply({"link": issued.link}, issued.link, as_json=as_json)


def remind(
    name: Person,
    role: Annotated[
        Literal["rater", "chair"], typer.Option(help="What they are awaited as.")
    ] = "rater",
    language: Annotated[str, typer.Option(help="Of the letter: en, es or fr.")] = ENGLISH,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Print a reminder, to send from your own mail program."""
    from annotation.reports.letters import letter_to
    from annotation.study.people import Role

    _print_letter(*query(study, letter_to, name, Role(role), None, language), {}, as_json=as_json)


def _print_letter(subject: str, text: str, more: dict[str, str], *, as_json: bool) -> None:
    if as_json:
        print_json({**more, "subject": subject, "letter": text})
    else:
        print(subject, text, sep="\n\n")


def revoke(
    name: Person, role: OneRole = None, study: StudyFile = STUDY, as_json: AsJson = False
) -> None:
    """Stop a person's links, in their open pages too. Their work is kept."""
    from annotation.actions.people import revoke_links
    from annotation.study.people import Role

    number = act(study, revoke_links, name, Role(role) if role else None)
    reply({"revoked": number}, f"Links revoked: {number}.", as_json=as_json)


def people(study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """List every link, under real names."""
    keys = ("name", "pseudonym", "role", "state", "expires_at")
    links = query(study, lambda opened: opened.people.invitations())
    rows = [[getattr(link, key) for key in keys] for link in links]
    header = ["Name", "Pseudonym", "Role", "Link", "Expires"]
    table = Table("Links", header, [[*row[:-1], (row[-1] or "never")[:10]] for row in rows])
    reply({"links": [dict(zip(keys, row, strict=True)) for row in rows]}, table, as_json=as_json)


def roster(study: StudyFile = STUDY, as_json: AsJson = False) -> None:
    """List each chair and rater under their real name, with their progress and what is owed."""
    from annotation.questions.wording import dollars
    from annotation.reports.roster import roster as rows_of
    from annotation.study.people import Role

    rows = query(study, lambda opened: [*rows_of(opened, Role.CHAIR), *rows_of(opened, Role.RATER)])
    keys = ("name", "role", "state", "progress", "owed")
    notes = [f"{row.name}: {row.stuck.cause}" for row in rows if row.stuck]
    notes += [f"{row.name}'s pay is undecided. {row.question.why}" for row in rows if row.question]
    cells = [[row.name, row.role, row.state, row.progress, dollars(row.owed)] for row in rows]
    table = Table("The roster", [key.capitalize() for key in keys], cells)
    found = {"people": [{key: getattr(row, key) for key in keys} for row in rows], "notes": notes}
    reply(found, table, *notes, as_json=as_json)


def withdraw(
    name: Person,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Erase a person and all that they wrote. It cannot be undone."""
    from annotation.actions.people import withdraw_person

    if sys.stdin.isatty() and not (yes or dry_run):
        found = act(study, withdraw_person, name, preview=True)
        typer.confirm(f"This erases {found.in_words} Go on?", abort=True, err=True)
    found = act(study, withdraw_person, name, preview=dry_run)
    tell(found.caution)
    said = f"{'Would erase' if dry_run else 'Erased'} {found.in_words}"
    reply(vars(found), said, as_json=as_json)


def baseline(
    release: Annotated[
        str | None, typer.Option(metavar="SCENARIO", help="Let people read their debriefs.")
    ] = None,
    hold: Annotated[
        str | None, typer.Option(metavar="SCENARIO", help="Hold the debriefs back again.")
    ] = None,
    consent: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The text that chairs consent to.")
    ] = None,
    exclude: Annotated[
        str | None, typer.Option(metavar="RUN", help="Leave a run out, with --reason.")
    ] = None,
    reason: Annotated[str, typer.Option(help="It is printed in the report.")] = "",
    include: Annotated[
        str | None, typer.Option(metavar="RUN", help="Withdraw your reason for leaving it out.")
    ] = None,
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """List people's runs, with the reason for each that does not count."""
    from annotation.actions import people
    from annotation.core.files import read_text
    from annotation.reports import baseline as report
    from annotation.study import Study
    from annotation.study.actions import COMMAND_LINE
    from annotation.study.people import Role

    if reason and not exclude:
        raise InputError("--reason goes with --exclude RUN.")
    text = read_text(consent) if consent else None
    if consent or release or hold or exclude or include:
        with Study.open(study, create=text is not None) as opened, opened.writing():
            if text is not None:
                people.change_consent(opened, COMMAND_LINE, text, Role.CHAIR)
            for family, released in ((release, True), (hold, False)):
                if family:
                    people.release_debriefs(opened, COMMAND_LINE, family, released)
            for run_id, why in ((exclude, reason), (include, None)):
                if run_id:
                    people.exclude_run(opened, COMMAND_LINE, run_id, why)
    chairs = query(study, people.list_chairs)
    found, debriefs = chairs.standings, chairs.released
    tables = (
        report.status_counts_table(found),
        report.person_runs_table(found, {}),
        report.backgrounds_table(found),
    )
    notes = [report.attrition_note(found) if found else "No person has begun a run yet."]
    notes += [
        f"Debriefs of {name}: {'' if out else 'not '}released." for name, out in debriefs.items()
    ]
    listed = report.baseline_json(found) | {"released": debriefs}
    reply(listed, *tables, "", *filter(None, notes), as_json=as_json)
