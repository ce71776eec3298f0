"""Invite a list of people, keep their terms, get them going again, and settle their pay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.actions import seat_models
from annotation.actions.people import invite_person
from annotation.actions.researcher import save_and_log_export
from annotation.analysis.shortfall import Shortfall, shortfalls
from annotation.core.errors import InputError
from annotation.core.wordings import Edit
from annotation.exchange.formats import ExportTable, as_csv
from annotation.people import allowance, assignments, links
from annotation.people.roster import Invitee, distinct, namesakes, require_fit
from annotation.rating.audit_growth import admit_later_runs
from annotation.reports.roster import roster
from annotation.study import Study
from annotation.study.assignments import Fee
from annotation.study.people import Role

_PAYMENT = (
    "name",
    "email",
    "role",
    "finished",
    "active_minutes",
    "dollars",
    "for_each",
    "owed",
    "to_decide",
)


@dataclass(frozen=True)
class Invited:
    """The result of inviting a list: the new links, and who had a link already."""

    #: By pseudonym.
    issued: dict[str, links.Issued]
    #: The names of those who had a live link for the same already, and were given no other.
    already: list[str]


def invite_list(
    study: Study,
    by: str,
    invitees: Sequence[Invitee],
    role: Role,
    url: str | None = None,
    chair: Mapping[str, Any] | None = None,
    days: float | None = None,
) -> Invited:
    """Invite everyone listed or nobody. A repeat makes no second link, but can add an address."""
    found = Invited({}, [])
    require_fit(invitees := distinct(invitees))
    with study.writing():
        known = study.people.emails()
        owners = {email.casefold(): person for person, email in known.items()}
        for one in invitees:
            name, person = one.name, study.people.pseudonym_of(one.name)
            if one.email and (owner := owners.get(one.email.casefold())):
                name = str(study.people.name_of(owner))
            elif one.email and person in known:
                raise InputError(namesakes(name))
            if _has_link(study, name, role, chair or {}):
                found.already.append(name)
            else:
                issued = invite_person(study, by, name, role, url, chair, days)
                found.issued[str(study.people.pseudonym_of(name))] = issued
            if one.email:
                study.people.set_email(str(study.people.pseudonym_of(name)), one.email)
    return found


def correct_address(study: Study, by: str, person: str, edit: Edit) -> None:
    """Change a person's email address, or remove it if the new one is empty."""
    with study.writing():
        known = study.people.emails()
        email = edit.onto(known.get(person, "")).strip()
        require_fit([Invitee(study.people.name_of(person) or person, email or None)])
        if any(email.casefold() == one.casefold() for who, one in known.items() if who != person):
            raise InputError(f"{email} is someone else's address.")
        if email != known.get(person, ""):
            study.people.set_email(person, email or None)
            study.actions.add(by, f"changed the address of {person}")


def _has_link(study: Study, name: str, role: Role, chair: Mapping[str, Any]) -> bool:
    """Say whether the person has a live link for this role and, as a chair, this scenario."""
    person = study.people.pseudonym_of(name)
    live = (
        [one for one in study.people.invitations(person) if (one.role, one.state) == (role, "live")]
        if person
        else []
    )
    if not live or role is not Role.CHAIR:
        return bool(live)
    wanted = links.chair_grant(study, **chair, person=person)
    return any(one.scenario == wanted.scenario for one in live)


def still_live(study: Study, issued: Mapping[Any, links.Issued]) -> dict[Any, links.Issued]:
    """Return those of the issued links that still sign someone in."""
    return {k: one for k, one in issued.items() if study.people.holder(one.link.rpartition("#")[2])}


def offer_fee(study: Study, by: str, role: Role, fee: Fee) -> None:
    """Set the fee of new links. Those who are invited already keep theirs."""
    with study.writing():
        if fee != assignments.fee_on_offer(study, role):
            study.set(f"rate/{role}", fee.model_dump_json())
            study.actions.add(by, f"changed the fee for new {role}s")


def amend_terms(study: Study, by: str, role: Role, people: Sequence[str]) -> None:
    """Put these people on the terms that a new link would have."""
    with study.writing():
        for person in people:
            if assignments.amend(study, person, role):
                study.actions.add(by, f"put {person} on today's terms as {role}")


def decide_pay(study: Study, by: str, person: str, role: Role, dollars: float) -> None:
    """Record the dollars that the researcher has decided to pay a person for a role."""
    with study.writing():
        if assignments.agree_on(study, person, role, dollars):
            study.actions.add(by, f"decided the pay of {person} as {role}")


def admit_new_runs(study: Study, _: str) -> None:
    """Have open audits take in later runs, which otherwise waits for a rater's next visit."""
    admit_later_runs(study)


def ask_for_more(study: Study, by: str, number: int, *, preview: bool = False) -> Shortfall | None:
    """Ask the raters who can finish a round for the minutes that it needs, if it needs any."""
    study.rounds.get(number)
    admit_later_runs(study)
    with study.reading():
        before = len(study.assignments.of(Role.RATER))
        found = next((one for one in shortfalls(study) if one.round.id == number), None)
    with study.writing():
        # Otherwise a second click, or another researcher, has got there first.
        if found and not preview and len(study.assignments.of(Role.RATER)) == before:
            for request in found.requests:
                study.assignments.keep(request)
                study.actions.add(by, f"asked {request.person} for more of round {number}")
    return found


def unblock_chair(study: Study, by: str, link: int) -> None:
    """Raise a stuck chair's spending cap as their cases need, and retry any model that failed."""
    with study.writing():
        own = (one for one in study.people.invitations() if one.id == link)
        if not (found := next((allowance.stuck(study, one) for one in own), None)):
            return
        person = found.link.pseudonym
        if found.cap:
            study.people.regrant(link, allowance.raised(found.link, found.cap))
            study.actions.add(by, f"raised the cap of {person} to {found.cap_in_words}")
        if found.run:
            study.runs.retry(found.run)
            study.actions.add(by, f"asked the models of run {found.run} again")
    for invitation in study.people.invitations(person):
        if found.run and invitation.id == link:
            seat_models.advance_run(study, study.runs.get(found.run), invitation)


def payment_sheet(study: Study, by: str) -> bytes:
    """Return a CSV of what is owed, by real name alone, so no key joins it to research data."""
    rows = [
        {
            "name": row.name,
            "email": row.email,
            "role": role.value,
            "finished": "yes" if row.finished else "no",
            "active_minutes": row.minutes if row.fee.per == "hour" else None,
            "dollars": row.fee.dollars,
            "for_each": row.fee.per,
            "owed": row.owed,
            "to_decide": row.question and row.question.why,
        }
        for role in (Role.CHAIR, Role.RATER)
        for row in sorted(roster(study, role), key=lambda row: row.name.casefold())
    ]
    save_and_log_export(study, by, "took the sheet for payment")
    return as_csv(ExportTable("payment", _PAYMENT, rows))
