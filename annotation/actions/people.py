"""The researcher's dealings with people: their links, their runs, and their withdrawal."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from annotation.core.errors import InputError
from annotation.core.prose import count
from annotation.core.wordings import Edit
from annotation.llm.gateway import Limits
from annotation.people import baseline, consent, links
from annotation.people.allowance import paid_models
from annotation.people.assignments import progress_of
from annotation.people.baseline import Standing, standings
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE
from annotation.study.people import Role
from annotation.study.withdrawal import Withdrawn, finish_withdrawal, withdraw


@dataclass(frozen=True)
class Chairs:
    """The people who were invited to chair, and how their runs stand."""

    standings: list[Standing]
    #: Real names, by pseudonym.
    names: dict[str, str]
    #: People with a chair's link who have begun no run.
    awaited: list[str]
    #: Whether each scenario's debriefs are released.
    released: dict[str, bool]


def list_chairs(study: Study) -> Chairs:
    found, invitations = list(standings(study).values()), study.people.invitations()
    begun = {one.person for one in found}
    invited = (i for i in invitations if i.scenario and not i.revoked)
    return Chairs(
        found,
        {invitation.pseudonym: invitation.name for invitation in invitations},
        list(dict.fromkeys(i.name for i in invited if i.pseudonym not in begun)),
        baseline.releases(study),
    )


def invite_person(
    study: Study,
    by: str,
    name: str,
    role: Role,
    url: str | None = None,
    chair: Mapping[str, Any] | None = None,
    days: float | None = None,
) -> links.Issued:
    """Issue a person a link for a role. `chair` holds the arguments of `links.chair_grant`."""
    with study.writing():
        issued = links.issue(study, name, role, url, chair or {}, days)
        if by != COMMAND_LINE:  # A page's process is the one that will call them.
            Limits().require_ready(paid_models(issued.grant))
        study.actions.add(by, f"invited {study.people.pseudonym_of(name)} as {role}")
    return issued


def own_link(study: Study, name: str) -> str:
    """Make a researcher's link for whoever starts the server. Their earlier ones stop."""
    with study.writing():
        if study.people.pseudonym_of(name):
            revoke_links(study, COMMAND_LINE, name, Role.RESEARCHER)
        return invite_person(study, COMMAND_LINE, name, Role.RESEARCHER).link


def reissue_link(
    study: Study,
    by: str,
    name: str,
    role: Role | None,
    url: str | None = None,
    days: float | None = None,
    limits: Mapping[str, Any] | None = None,
    link: int | None = None,
) -> links.Issued:
    """Issue a new link on the terms of the `link` with this id, or of the person's latest."""
    with study.writing():
        old = links.latest_link(study, name, role, link)
        if old.role is not Role.RESEARCHER:
            study.require_real("make a link")
        if (old.pseudonym, old.role) == (by, Role.RESEARCHER):
            raise InputError("Your own link is reissued from the command line.")
        new = links.reissue(study, old, url, days, limits)
        study.actions.add(by, f"reissued the {old.role}'s link of {old.pseudonym}")
        return links.Issued(old.name, new, old, links.judge_notes(study, old, named=True))


def revoke_links(
    study: Study, by: str, name: str, role: Role | None = None, link: int | None = None
) -> int:
    """Revoke all of a person's links, those of a role, or one by id. Return how many."""
    with study.writing():
        person = links.find_person(study, name)
        number = links.revoke(study, person, role, link)
        left = {(one.role, one.state) for one in study.people.invitations(person)}
        if person == by and (Role.RESEARCHER, "live") not in left:
            raise InputError("You cannot revoke the link that you are using.")
        if number:
            study.actions.add(by, f"revoked {count(number, 'link')} of {person}")
    return number


def withdraw_person(study: Study, by: str, name: str, *, preview: bool = False) -> Withdrawn:
    """Withdraw a person from the study, or with `preview` report what that would remove.

    Run again after a kill, it finishes the work, though the name is no longer known.
    """
    try:
        person = links.find_person(study, name)
    except InputError:
        if unfinished := finish_withdrawal(study, preview=preview):
            return unfinished
        raise
    if person == by:
        raise InputError("You cannot withdraw yourself here. Use the command line.")
    work = (one for role in (Role.CHAIR, Role.RATER) for one in progress_of(study, person, role))
    owed = round(sum(one.owed for one in work), 2)
    return replace(withdraw(study, person, by, preview=preview), owed=owed)


def change_consent(study: Study, by: str, text: str | Edit, role: Role) -> None:
    with study.writing():
        text = text if isinstance(text, str) else text.onto(consent.consent_text(study, role))
        changed = text.strip() != consent.consent_text(study, role)
        consent.set_consent_text(study, text, role)
        if changed:
            study.actions.add(by, f"changed the consent text of {role}s")


def release_debriefs(study: Study, by: str, family: str, released: bool) -> None:
    """Let chairs read the debriefs of a family of scenarios, or hold the debriefs back."""
    with study.writing():
        if baseline.releases(study).get(family) != released:
            baseline.release(study, family, released=released)
            did = "released" if released else "held back"
            study.actions.add(by, f"{did} the debriefs of {family}")


def exclude_run(study: Study, by: str, run_id: str, reason: str | None) -> None:
    """Leave a person's run out of the baseline for a reason, or with None take it back in."""
    with study.writing():
        if baseline.exclude(study, run_id, reason):
            study.actions.add(by, f"{'left out' if reason else 'took back'} run {run_id}")
